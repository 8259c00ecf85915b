//! JSON that is checked once and then read lazily, in place.
//!
//! Every request gets a fresh instance of the module, so nothing that is parsed can be cached. A [`Document`]
//! makes one pass over the text and records the position of each value. A [`Node`] then skips any value in
//! constant time, decodes only what the caller reads, and knows its own path for error messages.
//! `Edits` splice new text into the original, so every other byte stays the same.
//!
//! As in Kubernetes, a null member reads like an absent one, and the last value of a repeated key wins.

mod bytes;
mod decode;
mod edit;
mod error;
mod node;
mod path;
mod scan;
#[cfg(test)]
mod tests;

use std::borrow::Borrow;

pub(crate) use bytes::Key;
pub(crate) use decode::Embedded;
pub(crate) use edit::Edits;
pub use error::Error;
pub use node::{Kind, Node};
pub(crate) use path::push_key;
pub use scan::Document;
pub(crate) use scan::MAX_DEPTH;

/// `text` as a JSON string, quotes included.
pub(crate) fn quote(text: &str) -> String {
    if scan::needs_no_escape(text) { ["\"", text, "\""].concat() } else { to_text(text) }
}

/// `value` as compact JSON. It is meant for derived `Serialize` types, which cannot fail.
pub fn to_text<T: serde::Serialize + ?Sized>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".into())
}

/// The JSON text of a list, given that of its items.
pub(crate) fn list(items: impl IntoIterator<Item = impl Borrow<str>>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

/// The JSON text of an object, given its keys and the JSON text of their values.
pub(crate) fn object(members: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let mut text = String::from('{');
    for (position, (key, value)) in members.into_iter().enumerate() {
        text.extend([if position == 0 { "" } else { "," }, &quote(key.as_ref()), ":", value.as_ref()]);
    }
    text + "}"
}

/// The JSON text of a value with no blanks and with sorted keys, so that equal values have equal text.
pub(crate) fn canonical(value: Node<'_>) -> String {
    match value.kind() {
        Kind::String => quote(&value.text_or_empty()),
        Kind::List => list(value.items_or_empty().map(canonical)),
        Kind::Object => {
            object(value.sorted().into_iter().flatten().map(|(key, member)| (key, canonical(member))))
        }
        Kind::Null | Kind::Bool | Kind::Number => value.raw().into(),
    }
}
