//! What is wrong with a piece of JSON, and where.

use std::fmt;

use serde::de::{Expected, Unexpected};

use super::Node;
use crate::suggest;

/// A value that cannot be read, with its path. The message never repeats free text from the input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<Inner>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Inner {
    path: Option<String>,
    message: String,
}

impl Error {
    pub(super) fn new(path: Option<String>, message: String) -> Self {
        Self(Box::new(Inner { path, message }))
    }

    /// The path from the document's root, such as `spec.containers[0].name`. Empty at the root.
    pub fn path(&self) -> &str {
        self.0.path.as_deref().unwrap_or_default()
    }

    /// The path from `ancestor`, if the faulty value lies inside that value.
    pub fn path_from(&self, ancestor: Node<'_>) -> Option<&str> {
        match ancestor.path() {
            _ if ancestor.is_absent() => None,
            root if root.is_empty() => Some(self.path()),
            start => self.path().strip_prefix(&start)?.strip_prefix('.'),
        }
    }

    /// What is wrong, without the path.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Sets the path if there is none yet. An error from a serde visitor thus gets the innermost value's path.
    pub(super) fn located(mut self, path: impl FnOnce() -> String) -> Self {
        self.0.path.get_or_insert_with(path);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            "" => f.write_str(self.message()),
            path => write!(f, "{path}: {}", self.message()),
        }
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(None, message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(_) => "a boolean",
            Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => "a number",
            Unexpected::Str(_) => "a string",
            Unexpected::Seq => "a list",
            Unexpected::Map => "an object",
            _ => "null",
        };
        Self::new(None, format!("expected {expected}, found {found}"))
    }

    fn invalid_value(_found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(None, format!("expected {expected}"))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        let hint = suggest::hint(variant, expected);
        Self::new(None, format!("unknown value {}; {hint}", suggest::quoted(variant)))
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::new(None, format!("unknown key; {}", suggest::hint(field, expected)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(None, format!("the key \"{field}\" is required"))
    }
}
