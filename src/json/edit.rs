//! Changing a few values of a document and leaving the rest of its text alone.

use std::collections::BTreeMap;

use super::{Error, Node, quote};

/// Changes to values of one document. A change must not be inside a value that another change replaces.
#[derive(Debug, Default)]
pub struct Edits {
    /// Keyed by the offset in the original text at which the replaced range starts.
    splices: BTreeMap<usize, Splice>,
    added: usize,
}

/// New text, and the offset at which the text that it replaces ends.
#[derive(Debug)]
struct Splice {
    text: String,
    end: usize,
}

impl Node<'_> {
    /// The text of this object, with `json` as the value of its member `key`.
    pub(crate) fn with_member(self, key: &str, json: String) -> Result<String, Error> {
        let mut edits = Edits::default();
        edits.set(self, key, json)?;
        Ok(edits.apply(self))
    }

    /// The same for a dotted path. It creates the objects on the way that are missing.
    pub(crate) fn with_path(self, path: &str, json: &str) -> Result<String, Error> {
        let mut edits = Edits::default();
        edits.set_path(self, &Vec::from_iter(path.split('.')), json)?;
        Ok(edits.apply(self))
    }
}

impl Edits {
    /// Whether nothing would change.
    pub fn is_empty(&self) -> bool {
        self.splices.is_empty()
    }

    /// How many bytes of new text the changes hold.
    pub fn added(&self) -> usize {
        self.added
    }

    /// Puts `json` in the place of `value`, which must not be absent.
    pub fn replace(&mut self, value: Node<'_>, json: String) {
        let span = value.span();
        self.added += json.len();
        self.splices.insert(span.start, Splice { text: json, end: span.end });
    }

    /// Gives the member `key` of `object` the value `json`.
    pub fn set(&mut self, object: Node<'_>, key: &str, json: String) -> Result<(), Error> {
        let value = object.field(key)?;
        if value.is_absent() {
            self.insert(object, &format!("{}:{json}", quote(key)));
        } else {
            self.replace(value, json);
        }
        Ok(())
    }

    /// Gives the member at `path` the value `json`, and creates the objects on the way that are missing.
    pub fn set_path(&mut self, object: Node<'_>, path: &[&str], json: &str) -> Result<(), Error> {
        let [key, rest @ ..] = path else { return Ok(()) };
        let member = object.field(key)?;
        if !rest.is_empty() && !member.is_null() {
            return self.set_path(member, rest, json);
        }
        let nested = rest.iter().rfold(json.to_owned(), |inner, key| format!("{{{}:{inner}}}", quote(key)));
        self.set(object, key, nested)
    }

    /// Adds `elements` to the end of the list `key` of `object`. It creates the list if there is none.
    pub fn append(&mut self, object: Node<'_>, key: &str, elements: &[String]) -> Result<(), Error> {
        let list = object.field(key)?;
        match elements {
            [] => {}
            _ if list.items()?.next().is_none() => {
                self.set(object, key, format!("[{}]", elements.join(",")))?
            }
            _ => self.insert(list, &elements.join(",")),
        }
        Ok(())
    }

    /// Adds text before the closing bracket of a container.
    fn insert(&mut self, container: Node<'_>, json: &str) {
        let at = container.span().end.saturating_sub(1);
        let text = &mut self.splices.entry(at).or_insert(Splice { text: String::new(), end: at }).text;
        if !text.is_empty() || !container.is_empty() {
            text.push(',');
        }
        text.push_str(json);
        self.added += json.len() + 1;
    }

    /// The text of `value` with the changes that lie inside it.
    pub fn apply(&self, value: Node<'_>) -> String {
        let (span, original) = (value.span(), value.raw());
        let mut result = String::with_capacity(original.len() + self.added);
        let mut done = 0;
        for (start, Splice { text, end }) in self.splices.range(span.clone()) {
            result.push_str(original.get(done..start - span.start).unwrap_or_default());
            result.push_str(text);
            done = end - span.start;
        }
        result.push_str(original.get(done..).unwrap_or_default());
        result
    }
}
