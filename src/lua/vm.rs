//! A Lua state together with the books that are kept on it: strings, memory, calls and errors.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rilua::vm::callinfo::LUA_MULTRET;
use rilua::vm::gc::collector::{EST_CLOSURE_SIZE, EST_STRING_SIZE, EST_TABLE_SIZE, EST_UPVALUE_SIZE};
use rilua::vm::state::LuaState;
use rilua::vm::value::Userdata;
use rilua::{LuaError, LuaResult, Val, runtime_error};

use super::limits::{self, Budget, COPIED_PER_STEP, Limit};
use super::number;
use super::table::Shape;
use super::watch::FollowUp;
use super::{Fault, Library};

/// The name that error values give the script, as in Karmada.
pub const CHUNK: &str = "<string>";
/// Garbage may grow to this many bytes before the first collection, which most scripts never reach.
const SLACK: usize = 4 << 20;
/// rilua hashes only some of the bytes of a string that is at least this long.
const LONG_STRING: usize = 32;
/// A script's own error message is cut to this many characters.
const LONGEST_MESSAGE: usize = 400;

/// All that is known about one run of a script, besides the Lua state.
pub struct Run {
    pub budget: Budget,
    /// Seconds since the Unix epoch.
    pub now: i64,
    pub library: &'static Library,
    /// The line of the latest instruction.
    pub line: Cell<u32>,
    pub follow_up: Cell<Option<FollowUp>>,
    /// By the index of their table.
    pub shapes: RefCell<Vec<Option<Box<Shape>>>>,
    /// The digits of input integers that a double cannot hold, by the bits of the nearest double.
    pub digits: RefCell<BTreeMap<u64, String>>,
    /// How many long strings have each hash.
    alike: RefCell<BTreeMap<u32, usize>>,
    /// The size of the heap that has been paid for, and its size after the last collection.
    paid: Cell<usize>,
    live: Cell<usize>,
}

impl Run {
    pub fn new(steps: usize, now: i64, library: &'static Library) -> Self {
        Self {
            budget: Budget::new(steps),
            now,
            library,
            line: Cell::default(),
            follow_up: Cell::default(),
            shapes: RefCell::default(),
            digits: RefCell::default(),
            alike: RefCell::default(),
            paid: Cell::default(),
            live: Cell::default(),
        }
    }

    /// The run that a state belongs to. It lies at the bottom of the stack, where no script can look.
    #[inline(always)]
    pub fn of(lua: &LuaState) -> LuaResult<Rc<Self>> {
        let Val::Userdata(holder) = lua.stack_get(0) else { return Err(LuaError::ErrorHandler) };
        let run = lua.gc.userdata.get(holder).and_then(Userdata::downcast_ref::<Rc<Self>>);
        run.cloned().ok_or(LuaError::ErrorHandler)
    }
}

/// A Lua state and its run.
pub struct Vm<'a> {
    pub lua: &'a mut LuaState,
    pub run: &'a Run,
}

impl<'a> Vm<'a> {
    pub fn attach(lua: &'a mut LuaState, run: &'a Rc<Run>) -> Self {
        let holder = lua.gc.alloc_userdata(Userdata::new(Box::new(Rc::clone(run))));
        lua.stack_set(0, Val::Userdata(holder));
        // Values that only Rust holds are no roots, so garbage is collected between instructions alone.
        lua.gc.gc_state.gc_threshold = usize::MAX;
        lua.rng_state = run.now as u64;
        Self { lua, run }
    }

    #[inline(always)]
    pub fn charge(&self, steps: usize) -> LuaResult<()> {
        self.run.budget.charge(steps)
    }

    /// The bytes of a string. Any other value has none.
    pub fn bytes(&self, value: Val) -> &[u8] {
        match value {
            Val::Str(string) => self.lua.gc.string_arena.get(string).map_or(&[], |string| string.data()),
            _ => &[],
        }
    }

    pub fn new_string(&mut self, bytes: &[u8]) -> LuaResult<Val> {
        let strings = self.lua.gc.string_arena.len();
        let string = Val::Str(self.lua.gc.intern_string(bytes));
        self.pay_for_interning(string, strings)?;
        Ok(string)
    }

    /// A string is compared with all others of its hash, and long ones that differ little share one.
    pub fn pay_for_interning(&self, string: Val, strings_before: u32) -> LuaResult<()> {
        let Some(hash) = self.long_hash(string) else { return Ok(()) };
        let mut alike = self.run.alike.borrow_mut();
        let count = alike.entry(hash).or_default();
        *count += usize::from(self.lua.gc.string_arena.len() > strings_before);
        let compared = self.bytes(string).len() + LONG_STRING;
        let others = count.saturating_sub(usize::from(self.lua.gc.string_arena.len() > strings_before));
        self.charge(others.saturating_mul(compared) / 48)
    }

    /// Keys with one hash also share a chain in a table.
    pub fn pay_for_lookup(&self, key: Val) -> LuaResult<()> {
        let alike = self.long_hash(key).and_then(|hash| self.run.alike.borrow().get(&hash).copied());
        self.charge(alike.unwrap_or(0) / 8)
    }

    fn long_hash(&self, value: Val) -> Option<u32> {
        let Val::Str(string) = value else { return None };
        let string = self.lua.gc.string_arena.get(string)?;
        (string.len() >= LONG_STRING).then(|| string.hash())
    }

    /// Ends the script unless `bytes` more would fit.
    pub fn reserve(&self, bytes: usize) -> LuaResult<()> {
        let fits = self.run.live.get().saturating_add(bytes) <= limits::MEMORY
            && self.lua.gc.total_alloc().saturating_add(bytes) <= 2 * limits::MEMORY;
        self.run.budget.require(fits, Limit::Memory)
    }

    /// Pays for new allocations, and collects garbage when enough of them have come together.
    #[inline(always)]
    pub fn settle_memory(&mut self) -> LuaResult<()> {
        let (heap, live) = (self.lua.gc.total_alloc(), self.run.live.get());
        let unpaid = heap.saturating_sub(self.run.paid.get());
        if unpaid < 16 * COPIED_PER_STEP {
            return Ok(());
        }
        self.run.paid.set(heap);
        self.charge(unpaid / COPIED_PER_STEP)?;
        if heap > live + SLACK.max(live / 2) { self.collect() } else { Ok(()) }
    }

    fn collect(&mut self) -> LuaResult<()> {
        self.charge(self.lua.gc.count_blocks())?;
        self.lua.full_gc()?;
        let gc = &self.lua.gc;
        let mut live =
            gc.closures.len() as usize * EST_CLOSURE_SIZE + gc.upvalues.len() as usize * EST_UPVALUE_SIZE;
        for (_, table, _) in &gc.tables {
            live += EST_TABLE_SIZE + table.estimated_memory();
        }
        let tables = live;
        let mut alike = self.run.alike.borrow_mut();
        alike.clear();
        for (_, string, _) in &gc.string_arena {
            live += EST_STRING_SIZE + string.len();
            if string.len() >= LONG_STRING {
                *alike.entry(string.hash()).or_default() += 1;
            }
        }
        let state = &mut self.lua.gc.gc_state;
        (state.total_bytes, state.gc_threshold) = (live, usize::MAX);
        self.run.paid.set(live);
        self.run.live.set(live);
        self.reserve(0)?;
        self.charge(tables / COPIED_PER_STEP)
    }

    /// Calls a function and returns all its results.
    pub fn call(&mut self, function: Val, arguments: &[Val]) -> LuaResult<Vec<Val>> {
        self.run.budget.require(self.lua.call_depth <= limits::CALLBACKS, Limit::Callbacks)?;
        let slot = self.lua.top;
        self.lua.push(function);
        arguments.iter().for_each(|argument| self.lua.push(*argument));
        self.lua.call_function(slot, LUA_MULTRET)?;
        let results = self.lua.stack.get(slot..self.lua.top).unwrap_or_default().to_vec();
        self.lua.top = slot;
        Ok(results)
    }

    /// Calls a function and catches what it raises, unless that is a limit.
    pub fn try_call(&mut self, function: Val, arguments: &[Val]) -> LuaResult<Result<Vec<Val>, Val>> {
        let (frame, base, top) = (self.lua.ci, self.lua.base, self.lua.top);
        match self.call(function, arguments) {
            Ok(results) => Ok(Ok(results)),
            Err(error) if self.run.budget.reached().is_some() => Err(error),
            Err(error) => {
                self.lua.close_upvalues(top);
                (self.lua.ci, self.lua.base, self.lua.top) = (frame, base, top);
                self.run.follow_up.set(None);
                self.charge(16)?;
                if let Some(raised) = self.lua.error_object.take() {
                    return Ok(Err(raised));
                }
                let message = error.to_string();
                self.charge(message.len() / limits::SCANNED_PER_STEP)?;
                self.new_string(message.as_bytes()).map(Err)
            }
        }
    }

    /// Raises `value` as it is.
    pub fn raise(&mut self, value: Val) -> LuaError {
        self.lua.error_object = Some(value);
        runtime_error("")
    }

    /// What to tell the user about the error that ended the script.
    pub fn explain(&self, error: &LuaError) -> Fault {
        let mut line = self.run.line.get();
        let message = match (self.run.budget.reached(), error, self.lua.error_object) {
            (Some(limit), ..) => limit.to_string(),
            (_, LuaError::Syntax(error), _) => {
                line = error.line;
                format!("syntax error: {}", error.message)
            }
            (.., Some(raised @ Val::Str(_))) => String::from_utf8_lossy(self.bytes(raised)).into(),
            (.., Some(Val::Num(raised))) => number::to_text(raised),
            (.., Some(raised)) => format!("the script raised a {} value as its error", raised.type_name()),
            _ => error.to_string(),
        };
        let (line, message) = split_position(&message).unwrap_or((line, &message));
        let mut shown: String =
            message.chars().take(LONGEST_MESSAGE).map(|c| if c.is_control() { ' ' } else { c }).collect();
        if message.chars().nth(LONGEST_MESSAGE).is_some() {
            shown.push_str("...");
        }
        Fault { line, message: shown }
    }
}

/// The line and the rest of `<string>:12: rest`.
fn split_position(message: &str) -> Option<(u32, &str)> {
    let (line, rest) = message.strip_prefix(CHUNK)?.strip_prefix(':')?.split_once(": ")?;
    Some((line.parse().ok()?, rest))
}
