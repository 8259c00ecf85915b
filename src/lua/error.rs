//! Why a script has no result.

use std::fmt;

/// Why a script has no result.
#[derive(Debug)]
pub enum Error {
    /// The script did not compile, raised an error or reached a limit.
    Script(Fault),
    /// The engine failed, and the script is not the cause.
    Internal(InternalError),
}

/// An error in a script, and its line.
#[derive(Debug)]
pub struct Fault {
    /// Counted from the script's first line. Zero if the error belongs to no line.
    pub line: u32,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.message),
            line => write!(f, "line {line}: {}", self.message),
        }
    }
}

/// A broken invariant of the engine.
#[derive(Debug, thiserror::Error)]
#[error("internal error in the Lua engine: {0}; this is a bug in tidewaiter, not in the script")]
pub struct InternalError(pub(super) String);
