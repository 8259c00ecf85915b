//! The arguments and results of one call of a library function.

use std::borrow::Cow;

use rilua::{LuaError, LuaResult, Val, runtime_error};

use crate::lua::limits::{self, COPIED_PER_STEP, Limit, SCANNED_PER_STEP};
use crate::lua::number;
use crate::lua::table::TableRef;
use crate::lua::vm::Vm;

/// Karmada's string functions refuse a longer argument.
const LONGEST_SUBJECT: usize = 1_000_000;

/// A call in progress. Arguments count from 1, and results go on the stack above them.
pub struct Call<'a> {
    pub vm: Vm<'a>,
    pub name: &'static str,
    /// The number of arguments.
    pub count: usize,
    base: usize,
}

impl<'a> Call<'a> {
    pub fn new(vm: Vm<'a>, name: &'static str) -> Self {
        Self { name, count: vm.lua.top.saturating_sub(vm.lua.base), base: vm.lua.base, vm }
    }

    /// The number of results so far.
    pub fn results(&self) -> u32 {
        self.vm.lua.top.saturating_sub(self.base + self.count) as u32
    }

    /// An argument, or nil if there is none.
    pub fn get(&self, position: usize) -> Val {
        if position <= self.count { self.vm.lua.stack_get(self.base + position - 1) } else { Val::Nil }
    }

    /// The arguments from `position` on.
    pub fn rest(&self, position: usize) -> Vec<Val> {
        (position..=self.count).map(|position| self.get(position)).collect()
    }

    /// An argument that may be nil, but not missing.
    pub fn any(&self, position: usize) -> LuaResult<Val> {
        if position <= self.count { Ok(self.get(position)) } else { Err(self.mistyped(position, "value")) }
    }

    pub fn table(&self, position: usize) -> LuaResult<TableRef> {
        match self.get(position) {
            Val::Table(table) => Ok(table),
            _ => Err(self.mistyped(position, "table")),
        }
    }

    pub fn function(&self, position: usize) -> LuaResult<Val> {
        match self.get(position) {
            function @ Val::Function(_) => Ok(function),
            _ => Err(self.mistyped(position, "function")),
        }
    }

    pub fn number(&self, position: usize) -> LuaResult<f64> {
        self.vm.to_number(self.get(position))?.ok_or_else(|| self.mistyped(position, "number"))
    }

    /// A number without its fraction, kept far enough from the ends of `i64` for sums of a few.
    pub fn integer(&self, position: usize) -> LuaResult<i64> {
        Ok((self.number(position)? as i64).clamp(-(1 << 53), 1 << 53))
    }

    pub fn optional_integer(&self, position: usize) -> LuaResult<Option<i64>> {
        (!self.get(position).is_nil()).then(|| self.integer(position)).transpose()
    }

    /// A string, or the text of a number.
    pub fn string(&self, position: usize) -> LuaResult<Cow<'_, [u8]>> {
        match self.get(position) {
            string @ Val::Str(_) => Ok(self.vm.bytes(string).into()),
            Val::Num(value) => {
                self.vm.charge(number::SPELLING_STEPS)?;
                Ok(number::to_text(value).into_bytes().into())
            }
            _ => Err(self.mistyped(position, "string")),
        }
    }

    /// A string of a length that Karmada's string functions accept.
    pub fn subject(&self, position: usize) -> LuaResult<Cow<'_, [u8]>> {
        let string = self.string(position)?;
        if string.len() > LONGEST_SUBJECT {
            return Err(
                self.bad(position, &format!("the string is too long: the limit is {LONGEST_SUBJECT} bytes"))
            );
        }
        Ok(string)
    }

    /// The same, with the steps paid for looking at each of its bytes.
    pub fn scanned(&self, position: usize) -> LuaResult<Vec<u8>> {
        let string = self.subject(position)?;
        self.vm.charge(1 + string.len() / SCANNED_PER_STEP)?;
        Ok(string.into_owned())
    }

    pub fn give(&mut self, value: Val) -> LuaResult<()> {
        self.vm.run.budget.require((self.results() as usize) < limits::VALUES, Limit::Values)?;
        self.vm.lua.push(value);
        self.vm.charge(usize::from(self.results().is_multiple_of(2)))
    }

    pub fn give_all(&mut self, values: impl IntoIterator<Item = Val>) -> LuaResult<()> {
        values.into_iter().try_for_each(|value| self.give(value))
    }

    pub fn give_number(&mut self, value: f64) -> LuaResult<()> {
        self.give(Val::Num(value))
    }

    pub fn give_string(&mut self, bytes: impl AsRef<[u8]>) -> LuaResult<()> {
        let bytes = bytes.as_ref();
        self.vm.reserve(bytes.len())?;
        self.vm.charge(1 + bytes.len() / COPIED_PER_STEP)?;
        let string = self.vm.new_string(bytes)?;
        self.give(string)
    }

    pub fn bad(&self, position: usize, problem: &str) -> LuaError {
        runtime_error(format!("bad argument #{position} to {} ({problem})", self.name))
    }

    pub fn mistyped(&self, position: usize, expected: &str) -> LuaError {
        let found = if position <= self.count { self.get(position).type_name() } else { "no value" };
        self.bad(position, &format!("{expected} expected, got {found}"))
    }
}
