//! Why a script has no result.

use std::fmt;

/// What went wrong in a script.
#[derive(Debug)]
pub struct Fault {
    /// Counted from the script's first line. Zero if no line is to blame.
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
