//! The bounds on a script. Reaching one ends the script, and `pcall` cannot catch that.

use std::cell::Cell;
use std::fmt;

use rilua::{LuaError, LuaResult};

/// Steps for all Lua of one request. A step is one instruction, or library work that takes as long.
pub const STEPS: usize = 1_000_000;
/// Bytes of live Lua values.
pub const MEMORY: usize = 32 << 20;
/// Calls in progress.
pub const FRAMES: usize = 256;
/// Calls in progress that pass through Rust, each of which takes native stack.
pub const CALLBACKS: u16 = 64;
/// Arguments or results of one call.
pub const VALUES: usize = 8000;
/// Bytes of one script.
pub const SCRIPT: usize = 256 << 10;
/// Operators and brackets on the way to the innermost part of an expression.
pub const EXPRESSION: usize = 1000;
/// Bytes of the JSON text of a result.
pub const RESULT: usize = 8 << 20;
/// Levels of a result, which must still fit into a response.
pub const LEVELS: usize = crate::json::MAX_DEPTH - 2;
/// Repetitions and captures of a pattern that are open at once.
pub const PATTERN: usize = 200;

/// The bytes that one step pays for, when they are only allocated or copied.
pub const COPIED_PER_STEP: usize = 256;
/// The bytes that one step pays for, when each of them is looked at.
pub const SCANNED_PER_STEP: usize = 16;

/// A bound that a script has reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Matching,
    Memory,
    Frames,
    Callbacks,
    Values,
    Script,
    Expression,
    Result,
    Levels,
    Pattern,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, limit, unit) = match self {
            Self::Steps => ("the step budget is spent", STEPS, "steps for all Lua in one request"),
            Self::Matching => {
                ("a pattern match spent the step budget", STEPS, "steps for all Lua in one request")
            }
            Self::Memory => ("out of memory", MEMORY >> 20, "MiB"),
            Self::Frames => ("stack overflow, the recursion is too deep", FRAMES, "call frames"),
            Self::Callbacks => (
                "stack overflow, the recursion is too deep",
                CALLBACKS.into(),
                "call frames through pcall, sort and iterators",
            ),
            Self::Values => ("stack overflow, too many values in one call", VALUES, "values"),
            Self::Script => ("the script is too large", SCRIPT >> 10, "KiB"),
            Self::Expression => {
                ("the expression is too large or nested too deeply", EXPRESSION, "operators and 200 levels")
            }
            Self::Result => ("the result is too large", RESULT >> 20, "MiB"),
            Self::Levels => ("the result is nested too deeply", LEVELS, "levels"),
            Self::Pattern => ("the pattern is too complex", PATTERN, "repetitions and captures"),
        };
        write!(f, "{what}: the limit is {limit} {unit}")
    }
}

/// The steps that a script has left, and the limit that ended it.
pub struct Budget {
    steps_left: Cell<usize>,
    reached: Cell<Option<Limit>>,
}

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self { steps_left: Cell::new(steps), reached: Cell::new(None) }
    }

    pub fn steps_left(&self) -> usize {
        self.steps_left.get()
    }

    pub fn reached(&self) -> Option<Limit> {
        self.reached.get()
    }

    #[inline(always)]
    pub fn charge(&self, steps: usize) -> LuaResult<()> {
        let left = self.steps_left.get().saturating_sub(steps);
        self.steps_left.set(left);
        if left == 0 { Err(self.stop(Limit::Steps)) } else { Ok(()) }
    }

    /// Ends the script. The error only unwinds it: the cause is kept here, out of a script's reach.
    pub fn stop(&self, limit: Limit) -> LuaError {
        self.reached.set(Some(limit));
        LuaError::Memory
    }

    /// Ends the script unless `within` holds.
    #[inline(always)]
    pub fn require(&self, within: bool, limit: Limit) -> LuaResult<()> {
        if within { Ok(()) } else { Err(self.stop(limit)) }
    }
}
