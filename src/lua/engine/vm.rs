//! A Lua state, the data that the engine keeps beside it, and calls into it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rilua::Val;
use rilua::vm::callinfo::LUA_MULTRET;
use rilua::vm::metatable::type_tag;
use rilua::vm::state::LuaState;
use rilua::vm::value::Userdata;

use super::hook::{self, PendingAction};
use super::table::TableInfo;
use super::{Budget, Library, Result, TableRef, Value, VmError, internal_error};
use crate::lua::limits::{self, Limit};
use crate::lua::{costs, number};

/// The stack slot that holds the [`Context`]. It is below the first call frame, so no script can read it.
pub(super) const CONTEXT_SLOT: usize = 0;

/// What the engine knows about one run of a script, besides the Lua state.
pub struct Context {
    pub(super) budget: Budget,
    /// Seconds since the Unix epoch.
    now: i64,
    extension: &'static Library,
    /// The line of the latest instruction.
    pub(super) line: Cell<u32>,
    /// The position in its function of the instruction that ran last.
    pub(super) position: Cell<usize>,
    pub(super) pending_action: Cell<Option<PendingAction>>,
    /// The libraries that functions have been made from.
    pub(super) libraries: RefCell<Vec<&'static Library>>,
    /// Indexed by [`TableRef::id`].
    pub(super) tables: RefCell<Vec<Option<Box<TableInfo>>>>,
    /// The text of input integers that a double cannot hold. The key is the bits of the nearest double.
    pub(super) large_integers: RefCell<BTreeMap<u64, String>>,
    /// How many long strings have each hash.
    pub(super) strings_per_hash: RefCell<BTreeMap<u32, usize>>,
    /// The size of the heap when allocations were last charged.
    pub(super) charged_bytes: Cell<usize>,
    /// The size of the heap after the last garbage collection.
    pub(super) live_bytes: Cell<usize>,
}

impl Context {
    pub fn new(steps: usize, now: i64, extension: &'static Library) -> Self {
        Self {
            budget: Budget::new(steps),
            now,
            extension,
            line: Cell::default(),
            position: Cell::default(),
            pending_action: Cell::default(),
            libraries: RefCell::default(),
            tables: RefCell::default(),
            large_integers: RefCell::default(),
            strings_per_hash: RefCell::default(),
            charged_bytes: Cell::default(),
            live_bytes: Cell::default(),
        }
    }

    /// Finds the context in a callback, to which rilua passes only the state.
    #[inline(always)]
    pub(super) fn of(lua: &LuaState) -> Result<Rc<Self>> {
        if let Val::Userdata(holder) = lua.stack_get(CONTEXT_SLOT)
            && let Some(context) = lua.gc.userdata.get(holder).and_then(Userdata::downcast_ref::<Rc<Self>>)
        {
            return Ok(Rc::clone(context));
        }
        Err(internal_error("the context is missing from the stack"))
    }
}

/// A Lua state and its context.
pub struct Vm<'a> {
    pub(super) lua: &'a mut LuaState,
    pub(super) context: &'a Context,
}

impl Vm<'_> {
    /// Runs `work` on a new Lua state, which has no libraries yet.
    pub fn run<T>(context: Context, work: impl FnOnce(&mut Vm<'_>) -> T) -> T {
        let context = Rc::new(context);
        let mut lua = LuaState::new();
        let holder = lua.gc.alloc_userdata(Userdata::new(Box::new(Rc::clone(&context))));
        lua.stack_set(CONTEXT_SLOT, Val::Userdata(holder));
        lua.rng_state = context.now as u64;
        let mut vm = Vm { lua: &mut lua, context: &context };
        vm.disable_automatic_collection();
        hook::install(vm.lua);
        work(&mut vm)
    }

    #[inline(always)]
    pub fn budget(&self) -> &Budget {
        &self.context.budget
    }

    /// Short for [`Budget::charge`].
    #[inline(always)]
    pub fn charge(&self, steps: usize) -> Result<()> {
        self.budget().charge(steps)
    }

    /// Seconds since the Unix epoch. The time does not change while a script runs.
    pub fn now(&self) -> i64 {
        self.context.now
    }

    /// The library that the sandbox's caller passed in.
    pub fn extension(&self) -> &'static Library {
        self.context.extension
    }

    /// The line of the latest instruction, or zero.
    pub fn line(&self) -> u32 {
        self.context.line.get()
    }

    /// Reports errors with no line, until the next instruction runs.
    pub fn clear_line(&self) {
        self.context.line.set(0);
    }

    pub fn globals(&self) -> TableRef {
        TableRef(self.lua.global)
    }

    /// A table that scripts cannot reach.
    pub fn registry(&self) -> TableRef {
        TableRef(self.lua.registry)
    }

    /// The state of the random number generator. It starts as [`Self::now`].
    pub fn random_state(&mut self) -> &mut u64 {
        &mut self.lua.rng_state
    }

    /// Makes `text:name()` call `methods.name(text)`. This creates the only metatable in the state.
    ///
    /// rilua reads `methods` without the hook, so it must not be a lazy table.
    pub fn set_string_methods(&mut self, methods: TableRef) -> Result<()> {
        let metatable = self.new_table(1);
        let key = self.new_string(b"__index")?;
        self.set(metatable, key, Value::Table(methods))?;
        let string_type = type_tag(key.to_raw());
        self.lua.gc.type_metatables[string_type] = Some(metatable.0);
        Ok(())
    }

    /// A number, or a string that can be read as one.
    pub fn to_number(&self, value: Value) -> Result<Option<f64>> {
        if let Value::Number(number) = value {
            return Ok(Some(number));
        }
        let text = self.bytes(value);
        self.charge(costs::coerce_to_number(text.len().min(number::MAX_TEXT_BYTES)))?;
        Ok(number::coerce(text))
    }

    /// Calls a function and returns all its results.
    ///
    /// Garbage may be collected during the call. Use [`Self::keep_alive`] for values that only Rust holds.
    pub fn call(&mut self, function: Value, arguments: &[Value]) -> Result<Vec<Value>> {
        self.budget().require(self.lua.call_depth <= limits::CALLBACKS, Limit::Callbacks)?;
        let slot = self.lua.top;
        self.lua.push(function.to_raw());
        for argument in arguments {
            self.lua.push(argument.to_raw());
        }
        self.lua.call_function(slot, LUA_MULTRET).map_err(VmError::from_raw)?;
        let results = (slot..self.lua.top).map(|slot| self.stack_value(slot)).collect();
        self.lua.top = slot;
        Ok(results)
    }

    /// Calls a function as `pcall` does. The inner `Err` is the value that it raised.
    ///
    /// A limit or an internal error is not caught.
    pub fn protected_call(
        &mut self,
        function: Value,
        arguments: &[Value],
    ) -> Result<Result<Vec<Value>, Value>> {
        let (frame, base, top) = (self.lua.ci, self.lua.base, self.lua.top);
        let message = match self.call(function, arguments) {
            Ok(results) => return Ok(Ok(results)),
            Err(VmError::Runtime(message)) if self.budget().reached().is_none() => message,
            Err(fatal) => return Err(fatal),
        };
        self.lua.close_upvalues(top);
        (self.lua.ci, self.lua.base, self.lua.top) = (frame, base, top);
        self.context.pending_action.set(None);
        self.charge(costs::CATCH_ERROR)?;
        if let Some(raised) = self.lua.error_object.take() {
            return Ok(Err(Value::from_raw(raised)));
        }
        self.charge(costs::describe_error(message.len(), self.context.position.get()))?;
        Ok(Err(self.new_string(message.as_bytes())?))
    }

    #[inline(always)]
    pub(super) fn stack_value(&self, slot: usize) -> Value {
        Value::from_raw(self.lua.stack_get(slot))
    }
}
