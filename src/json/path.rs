//! A value's path, which is worked out only when a message needs it.

use std::fmt;

use super::scan::ROOT;
use super::{Error, Kind, Node};

impl Node<'_> {
    /// The way from the root to this value, such as `spec.containers[0]`. An absent one has none.
    pub fn path(self) -> String {
        self.path_from(self.sibling(ROOT))
    }

    /// The way from `ancestor`, a value that holds this one, to this value.
    pub fn path_from(self, ancestor: Self) -> String {
        let (mut path, mut here) = (String::new(), ancestor);
        let holds = |child: &Self| (child.index..child.end()).contains(&self.index);
        while here.index != self.index {
            let Some((position, child)) = here.contents().enumerate().find(|(_, child)| holds(child)) else {
                break;
            };
            if here.kind() == Kind::List {
                path += &format!("[{position}]");
            } else {
                push_key(&mut path, &self.sibling(child.index - 1).unescaped());
            }
            here = child;
        }
        path
    }

    /// An error about this value.
    pub fn error(self, message: impl fmt::Display) -> Error {
        Error::new(Some(self.path()), message.to_string())
    }

    /// An error about the member `key` of this value, whether or not it is there.
    pub fn error_at(self, key: &str, message: impl fmt::Display) -> Error {
        let mut path = self.path();
        key.split('.').for_each(|key| push_key(&mut path, key));
        Error::new(Some(path), message.to_string())
    }

    /// The error for a value that is not `expected`.
    pub fn mistyped(self, expected: &str) -> Error {
        self.error(format_args!("expected {expected}, found {}", self.kind()))
    }
}

/// Appends a key to a path the way Kubernetes writes it: `a.b`, or `a[example.com/b]`.
pub fn push_key(path: &mut String, key: &str) {
    if !key.is_empty() && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_' || b == b'-') {
        if !path.is_empty() {
            path.push('.');
        }
        path.push_str(key);
    } else {
        *path += &format!("[{key}]");
    }
}
