//! A parsed document, in which aliases still share their anchor's value, and its JSON text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::{Document, RepeatedKey};
use crate::json::{push_key, quote};

#[derive(Clone)]
pub enum Value<'a> {
    Text(Cow<'a, str>),
    /// JSON text, such as that of a number.
    Literal(Cow<'a, str>),
    List(Rc<[Tree<'a>]>),
    Map(Rc<[Entry<'a>]>),
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub value: Tree<'a>,
    /// Whether it came from a merge key (`<<`). Overriding such an entry does not count as a repeated key.
    pub merged: bool,
}

#[derive(Clone)]
pub struct Tree<'a> {
    pub value: Value<'a>,
    /// For a member of a mapping, the line of its key.
    pub line: usize,
    /// For a literal block (`|`), the line of the file that has the first line of the text.
    pub block_start: Option<usize>,
    /// About how many bytes of JSON it makes.
    pub size: usize,
    /// How many levels of lists and mappings it has.
    pub height: usize,
}

impl<'a> Tree<'a> {
    pub fn new(value: Value<'a>, line: usize) -> Self {
        let grow = |(size, height): (usize, usize), child: &Tree<'_>, key: &str| {
            (size.saturating_add(child.size).saturating_add(key.len()), height.max(child.height + 1))
        };
        let (size, height) = match &value {
            Value::Text(text) | Value::Literal(text) => (text.len() + 4, 0),
            Value::List(items) => items.iter().fold((4, 1), |sum, item| grow(sum, item, "")),
            Value::Map(entries) => entries.iter().fold((4, 1), |sum, e| grow(sum, &e.value, &e.key)),
        };
        Self { value, line, block_start: None, size, height }
    }

    /// `None` for an empty document.
    pub fn to_document(&self) -> Option<Document> {
        if matches!(&self.value, Value::Literal(text) if text == "null") {
            return None;
        }
        let mut document = Document { json: String::with_capacity(self.size), ..Document::default() };
        self.write(&mut document, &Path::Root);
        document.json.shrink_to_fit();
        document.marks.shrink_to_fit();
        Some(document)
    }

    fn write(&self, out: &mut Document, path: &Path<'_>) {
        out.mark(self.line);
        match &self.value {
            Value::Text(text) => {
                // A mark inside a string is for `Document::line_in_text`.
                out.marks.extend(self.block_start.map(|line| (out.json.len() as u32 + 1, line as u32)));
                push_string(&mut out.json, text);
            }
            Value::Literal(text) => out.json.push_str(text),
            Value::List(items) => {
                out.json.push('[');
                for (position, item) in items.iter().enumerate() {
                    out.json.push_str(if position == 0 { "" } else { "," });
                    item.write(out, &Path::Item(path, position));
                }
                out.json.push(']');
            }
            Value::Map(entries) => {
                let entries = distinct(entries, path, out);
                out.json.push('{');
                for (position, entry) in entries.iter().enumerate() {
                    out.json.push_str(if position == 0 { "" } else { "," });
                    push_string(&mut out.json, &entry.key);
                    out.json.push(':');
                    entry.value.write(out, &Path::Key(path, &entry.key));
                }
                out.json.push('}');
            }
        }
    }
}

/// Removes repeated keys. A key keeps its first position and its last value.
fn distinct<'e, 'a>(entries: &'e [Entry<'a>], path: &Path<'_>, out: &mut Document) -> Cow<'e, [Entry<'a>]> {
    let is_new = |(at, entry): (usize, &Entry<'_>)| entries[..at].iter().all(|other| other.key != entry.key);
    if entries.len() <= 16 && entries.iter().enumerate().all(is_new) {
        return Cow::Borrowed(entries);
    }
    let mut kept: Vec<Entry<'a>> = Vec::new();
    let mut places = HashMap::new();
    for entry in entries {
        let place = *places.entry(&*entry.key).or_insert(kept.len());
        let Some(earlier) = kept.get_mut(place) else {
            kept.push(entry.clone());
            continue;
        };
        if !earlier.merged && !entry.merged {
            let path = Path::Key(path, &entry.key).to_text();
            let (line, earlier_line) = (entry.value.line, earlier.value.line);
            out.repeated.push(RepeatedKey { path, line, earlier_line, offset: out.json.len() });
        }
        *earlier = entry.clone();
    }
    Cow::Owned(kept)
}

pub fn push_string(json: &mut String, text: &str) {
    if text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        json.push_str(&quote(text));
    } else {
        json.push('"');
        json.push_str(text);
        json.push('"');
    }
}

enum Path<'p> {
    Root,
    Item(&'p Path<'p>, usize),
    Key(&'p Path<'p>, &'p str),
}

impl Path<'_> {
    fn to_text(&self) -> String {
        match *self {
            Self::Root => String::new(),
            Self::Item(parent, position) => format!("{}[{position}]", parent.to_text()),
            Self::Key(parent, key) => {
                let mut path = parent.to_text();
                push_key(&mut path, key);
                path
            }
        }
    }
}
