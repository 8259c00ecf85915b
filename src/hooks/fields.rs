//! Reading a document the way sealer's decoder does.

use std::borrow::Cow;

use crate::json::{Error, Kind, Node};

/// Members of an object, whatever the letter case of their keys.
///
/// If a key has several spellings, the last in byte order wins (`type` over `Type`), as in sealer.
pub fn members<'a, const N: usize>(object: Node<'a>, keys: [&str; N]) -> Result<[Node<'a>; N], Error> {
    let mut found = object.fields(keys)?;
    let mut spellings = [const { Cow::Borrowed("") }; N];
    for (key, value) in object.entries()? {
        if let Some(at) = keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(&key))
            && !value.is_null()
            && key >= spellings[at]
        {
            (found[at], spellings[at]) = (value, key);
        }
    }
    Ok(found)
}

/// One member of an object, whatever the letter case of its key.
pub fn member<'a>(object: Node<'a>, key: &str) -> Result<Node<'a>, Error> {
    members(object, [key]).map(|[value]| value)
}

/// A string. A number or a boolean counts as its text, as in `port: 22`.
pub fn text(value: Node<'_>) -> Result<Cow<'_, str>, Error> {
    let text = match value.kind() {
        Kind::Number | Kind::Bool => Cow::Borrowed(value.raw()),
        _ => value.text()?,
    };
    if text.contains('\0') {
        return Err(value.error("holds a NUL character, which no command line can carry; remove it"));
    }
    Ok(text)
}

/// The `kind` of a document, as sealer reads it.
pub fn kind_of(document: Node<'_>) -> Result<Cow<'_, str>, Error> {
    text(member(document, "kind")?)
}

/// The `metadata.name` of a document, as sealer reads it.
pub fn name_of(document: Node<'_>) -> Result<Cow<'_, str>, Error> {
    text(member(member(document, "metadata")?, "name")?)
}

/// An error about the input as a whole.
pub fn error(message: impl std::fmt::Display) -> Error {
    serde::de::Error::custom(message)
}
