//! A Lua state, the data that the engine keeps beside it, and calls into it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rilua::vm::callinfo::LUA_MULTRET;
use rilua::vm::metatable::type_tag;
use rilua::vm::state::LuaState;
use rilua::vm::value::Userdata;

use super::hook::{self, PendingAction};
use super::table::TableInfo;
use super::{Error, Library, NativeFunction, Result, TableRef, Value, VmError, internal_error};
use crate::lua::limits::{self, Limit};
use crate::lua::{costs, number};

/// The stack slot that holds the [`Context`]. It is below the first call frame, so no script can read it.
pub(super) const CONTEXT_SLOT: usize = 0;

/// What the engine knows about one run of a script, besides the Lua state.
#[derive(Default)]
pub(super) struct Context {
    steps_left: Cell<usize>,
    /// The limit that has stopped the script.
    pub reached: Cell<Option<Limit>>,
    /// Seconds since the Unix epoch.
    now: i64,
    extension: Library,
    /// The line of the latest instruction.
    pub line: Cell<u32>,
    /// The position in its function of the instruction that ran last.
    pub position: Cell<usize>,
    pub pending_action: Cell<Option<PendingAction>>,
    /// Each native function that has been made. Making one costs steps, which bounds this list.
    pub functions: RefCell<Vec<(&'static str, NativeFunction)>>,
    /// Indexed by the table's own index.
    pub tables: RefCell<Vec<Option<Box<TableInfo>>>>,
    /// The text of input integers that a double cannot hold. The key is the bits of the nearest double.
    pub large_integers: RefCell<BTreeMap<u64, String>>,
    /// How many long strings have each hash.
    pub strings_per_hash: RefCell<BTreeMap<u32, usize>>,
    /// The size of the heap when allocations were last charged.
    pub charged_bytes: Cell<usize>,
    /// The size of the heap after the last garbage collection.
    pub live_bytes: Cell<usize>,
}

impl Context {
    /// Finds the context in a callback, to which rilua passes only the state.
    #[inline(always)]
    pub fn of(lua: &LuaState) -> Result<Rc<Self>> {
        if let Value::Userdata(holder) = lua.stack_get(CONTEXT_SLOT)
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
    /// Runs `work` on a new Lua state, which has no libraries yet. What it spends is taken from `steps_left`.
    pub fn run<T>(
        steps_left: &Cell<usize>,
        now: i64,
        extension: Library,
        work: impl FnOnce(&mut Vm<'_>) -> Result<T>,
    ) -> Result<T, Error> {
        let context =
            Rc::new(Context { steps_left: steps_left.clone(), now, extension, ..Context::default() });
        let mut lua = LuaState::new();
        let holder = lua.gc.alloc_userdata(Userdata::new(Box::new(Rc::clone(&context))));
        lua.stack_set(CONTEXT_SLOT, Value::Userdata(holder));
        lua.rng_state = now as u64;
        let mut vm = Vm { lua: &mut lua, context: &context };
        vm.disable_automatic_collection();
        hook::install(vm.lua);
        let result = work(&mut vm).map_err(|error| vm.report(error));
        steps_left.set(vm.steps_left());
        result
    }

    pub fn steps_left(&self) -> usize {
        self.context.steps_left.get()
    }

    /// Subtracts a cost from [`costs`]. Stops the script if no step is left.
    #[inline(always)]
    pub fn charge(&self, steps: usize) -> Result<()> {
        let left = self.context.steps_left.get().saturating_sub(steps);
        self.context.steps_left.set(left);
        self.require(left > 0, Limit::Steps)
    }

    /// Stops the script unless it is within `limit`.
    #[inline(always)]
    pub fn require(&self, is_within: bool, limit: Limit) -> Result<()> {
        if is_within { Ok(()) } else { Err(self.stop(limit)) }
    }

    /// Records the limit, and returns the error that stops the script.
    pub fn stop(&self, limit: Limit) -> VmError {
        self.context.reached.set(Some(limit));
        VmError::Limit
    }

    /// Seconds since the Unix epoch. The time does not change while a script runs.
    pub fn now(&self) -> i64 {
        self.context.now
    }

    /// The library that the sandbox's caller passed in.
    pub fn extension(&self) -> Library {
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
        self.lua.global
    }

    /// A table that scripts cannot reach.
    pub fn registry(&self) -> TableRef {
        self.lua.registry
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
        self.lua.gc.type_metatables[type_tag(key)] = Some(metatable);
        Ok(())
    }

    /// A number, or a string that can be read as one.
    pub fn to_number(&self, value: Value) -> Result<Option<f64>> {
        if let Value::Num(number) = value {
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
        self.require(self.lua.call_depth <= limits::CALLBACKS, Limit::Callbacks)?;
        let slot = self.lua.top;
        self.lua.push(function);
        for argument in arguments {
            self.lua.push(*argument);
        }
        self.lua.call_function(slot, LUA_MULTRET).map_err(VmError::from_raw)?;
        let results = (slot..self.lua.top).map(|slot| self.lua.stack_get(slot)).collect();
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
            Err(VmError::Runtime(message)) if self.context.reached.get().is_none() => message,
            Err(fatal) => return Err(fatal),
        };
        self.lua.close_upvalues(top);
        (self.lua.ci, self.lua.base, self.lua.top) = (frame, base, top);
        self.context.pending_action.set(None);
        self.charge(costs::CATCH_ERROR)?;
        if let Some(raised) = self.lua.error_object.take() {
            return Ok(Err(raised));
        }
        self.charge(costs::describe_error(message.len(), self.context.position.get()))?;
        Ok(Err(self.new_string(message.as_bytes())?))
    }
}
