//! The limits on a script. Reaching one ends the script, and `pcall` cannot catch that.

use std::fmt;

/// Steps for all Lua of one request. [`costs`](super::costs) says what each kind of work costs.
pub const STEPS: usize = 1_000_000;
/// Bytes of live Lua values.
pub const MEMORY: usize = 32 << 20;
/// Nested calls.
pub const FRAMES: usize = 256;
/// Nested calls from Rust back into Lua, as in `pcall`. Each of them uses native stack.
pub const CALLBACKS: u16 = 64;
/// Arguments or results of one call.
pub const VALUES: usize = 8000;
/// Bytes of one script.
pub const SCRIPT: usize = 256 << 10;
/// The height of an expression's syntax tree, counted in operators and brackets.
pub const EXPRESSION: usize = 1000;
/// Bytes of the JSON text of a result.
pub const RESULT: usize = 8 << 20;
/// Nesting levels of a result. Two are kept free for the response around it.
pub const LEVELS: usize = crate::json::MAX_DEPTH - 2;
/// Repetitions and captures of a pattern that are open at once.
pub const PATTERN: usize = 200;

/// A limit that a script has reached.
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
