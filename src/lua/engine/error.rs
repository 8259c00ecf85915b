//! Errors while a script runs: how they pass through rilua, and how they are reported.

use rilua::LuaError;

use super::{CHUNK_NAME, Value, Vm};
use crate::lua::number;

/// A longer error message is cut to this many characters.
const MAX_MESSAGE_CHARS: usize = 400;

/// rilua reports a reference to a freed object as an ordinary error, with one of these messages.
const DANGLING_REFERENCE_MESSAGES: [&str; 4] =
    ["invalid closure", "invalid function reference", "invalid string reference", "invalid table reference"];

pub type Result<T, E = VmError> = std::result::Result<T, E>;

/// Why a script has no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The script did not compile, raised an error or reached a limit.
    #[error("{0}")]
    Script(String),
    /// The engine failed, and the script is not the cause.
    #[error("internal error in the Lua engine: {0}; this is a bug in tidewaiter, not in the script")]
    Internal(String),
}

impl Error {
    /// An error in a script. `line` counts from its first line, and is zero if the error belongs to none.
    pub fn at(line: u32, message: String) -> Self {
        Self::Script(if line == 0 { message } else { format!("line {line}: {message}") })
    }
}

/// An error that is unwinding a script.
#[derive(Debug)]
pub enum VmError {
    /// An ordinary Lua error. This is the only kind that `pcall` catches.
    Runtime(String),
    /// The script has reached a limit. The context records which one.
    Limit,
    /// An invariant of the engine is broken. This is a bug here or in rilua, not in the script.
    Internal(String),
}

/// An error that the script caused and may catch.
pub fn runtime_error(message: impl Into<String>) -> VmError {
    VmError::Runtime(message.into())
}

/// A broken invariant.
#[cold]
pub fn internal_error(problem: &str) -> VmError {
    VmError::Internal(problem.into())
}

impl VmError {
    /// rilua has no variant for a host's own errors, so this uses two that it never makes here: `Memory`
    /// needs rilua's own memory limit, which is not set, and `Io` needs its `io` library.
    #[cold]
    pub(super) fn into_raw(self) -> LuaError {
        match self {
            Self::Runtime(message) => rilua::runtime_error(message),
            Self::Limit => LuaError::Memory,
            Self::Internal(problem) => LuaError::Io(std::io::Error::other(problem)),
        }
    }

    #[cold]
    pub(super) fn from_raw(raw: LuaError) -> Self {
        match raw {
            LuaError::Runtime(error) if DANGLING_REFERENCE_MESSAGES.contains(&error.message.as_str()) => {
                Self::Internal(error.message)
            }
            LuaError::Runtime(error) => Self::Runtime(error.message),
            LuaError::Syntax(error) => Self::Runtime(format!("syntax error: {}", error.message)),
            LuaError::Memory => Self::Limit,
            LuaError::Io(_) | LuaError::ErrorHandler | LuaError::Yield(_) => Self::Internal(raw.to_string()),
        }
    }
}

impl Vm<'_> {
    /// The error that raises a Lua value, as `error(value)` does.
    pub fn raise(&mut self, value: Value) -> VmError {
        self.lua.error_object = Some(value);
        runtime_error("")
    }

    /// What to tell the user about the error that ended the script.
    pub(super) fn report(&self, error: VmError) -> Error {
        let message = match (error, self.context.reached.get()) {
            (VmError::Internal(problem), _) => return Error::Internal(problem),
            (_, Some(limit)) => limit.to_string(),
            (VmError::Limit, None) => {
                return Error::Internal("the script was stopped before any limit".into());
            }
            (VmError::Runtime(message), None) => self.raised_message().unwrap_or(message),
        };
        let (line, message) = split_position(&message).unwrap_or((self.line(), &message));
        Error::at(line, one_short_line(message))
    }

    /// The value that was passed to [`Self::raise`], as text.
    fn raised_message(&self) -> Option<String> {
        Some(match self.lua.error_object? {
            string @ Value::Str(_) => String::from_utf8_lossy(self.bytes(string)).into(),
            Value::Num(value) => number::to_text(value),
            other => format!("the script raised a {} value as its error", other.type_name()),
        })
    }
}

/// Splits `<string>:12: message` into the line and the message.
fn split_position(message: &str) -> Option<(u32, &str)> {
    let (line, rest) = message.strip_prefix(CHUNK_NAME)?.strip_prefix(':')?.split_once(": ")?;
    Some((line.parse().ok()?, rest))
}

fn one_short_line(message: &str) -> String {
    let mut line: String =
        message.chars().take(MAX_MESSAGE_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if message.chars().nth(MAX_MESSAGE_CHARS).is_some() {
        line.push_str("...");
    }
    line
}
