//! Lua values.

use rilua::Val;
use rilua::vm::closure::Closure;
use rilua::vm::gc::arena::GcRef;
use rilua::vm::string::LuaString;
use rilua::vm::table::Table;

/// A Lua value. Strings, tables and functions are references into the heap of one [`Vm`](super::Vm).
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Number(f64),
    String(StringRef),
    Table(TableRef),
    Function(FunctionRef),
}

/// Strings are interned, so equal strings have equal references.
#[derive(Clone, Copy, PartialEq)]
pub struct StringRef(pub(super) GcRef<LuaString>);

#[derive(Clone, Copy, PartialEq)]
pub struct TableRef(pub(super) GcRef<Table>);

#[derive(Clone, Copy, PartialEq)]
pub struct FunctionRef(pub(super) GcRef<Closure>);

impl TableRef {
    /// A number that no other live table has.
    pub fn id(self) -> u32 {
        self.0.index()
    }
}

impl FunctionRef {
    /// A number that no other live function has.
    pub fn id(self) -> u32 {
        self.0.index()
    }
}

impl Value {
    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil)
    }

    pub fn is_string(self) -> bool {
        matches!(self, Self::String(_))
    }

    /// Whether `if` takes the value as true.
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// What `type` returns for the value.
    pub fn type_name(self) -> &'static str {
        self.to_raw().type_name()
    }

    #[inline(always)]
    pub(super) fn from_raw(raw: Val) -> Self {
        match raw {
            Val::Bool(value) => Self::Bool(value),
            Val::Num(value) => Self::Number(value),
            Val::Str(string) => Self::String(StringRef(string)),
            Val::Table(table) => Self::Table(TableRef(table)),
            Val::Function(function) => Self::Function(FunctionRef(function)),
            // A script never holds userdata or a thread, because a library has no way to return one.
            Val::Nil | Val::Userdata(_) | Val::Thread(_) | Val::LightUserdata(_) => Self::Nil,
        }
    }

    #[inline(always)]
    pub(super) fn to_raw(self) -> Val {
        match self {
            Self::Nil => Val::Nil,
            Self::Bool(value) => Val::Bool(value),
            Self::Number(value) => Val::Num(value),
            Self::String(string) => Val::Str(string.0),
            Self::Table(table) => Val::Table(table.0),
            Self::Function(function) => Val::Function(function.0),
        }
    }
}
