//! From the events of a YAML parser to documents.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::tree::{Entry, Tree, Value};
use super::{Document, Error, lenient, scalar};
use crate::json::MAX_DEPTH;

/// Each repair of a text means reading it again. This many bytes may be read in all.
const MAX_REPARSED: usize = 64 << 20;

/// The documents of a YAML text that starts on `first_line`. Its aliases have this `share` of what the file's may add.
pub fn yaml(text: &str, first_line: usize, share: usize) -> Result<Vec<Document>, Error> {
    let (mut text, mut budget) = (Cow::Borrowed(text), MAX_REPARSED);
    loop {
        budget = budget.saturating_sub(text.len());
        let (result, syntax_error) = {
            let mut reader = Reader::new(&text, first_line, share);
            (reader.documents(), reader.syntax_error)
        };
        match syntax_error.filter(|_| budget > 0).and_then(|error| lenient::repaired(&text, &error)) {
            Some(repaired) => text = repaired.into(),
            None => return result,
        }
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    first_line: usize,
    syntax_error: Option<ScanError>,
    /// Where the latest event starts.
    at: Marker,
    anchors: HashMap<usize, Tree<'a>>,
    /// How many more bytes the expansion of aliases may add.
    allowance: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, first_line: usize, share: usize) -> Self {
        let parser =
            Parser::new_from_str_with_options(text, granit_parser::options! { emit_comments: false });
        let by_size = text.len().saturating_mul(200).clamp(256 << 10, 16 << 20);
        let allowance = by_size.min(share.max(text.len().saturating_mul(10)));
        let (at, anchors) = (Marker::new(0, 1, 0), HashMap::new());
        Self { parser, first_line, syntax_error: None, at, anchors, allowance }
    }

    fn documents(&mut self) -> Result<Vec<Document>, Error> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                Event::StreamEnd { .. } => return Ok(documents),
                Event::DocumentStart { .. } => {
                    let event = self.next()?;
                    documents.extend(self.tree(event, 0)?.to_document());
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                self.at = span.start;
                Ok(event)
            }
            Some(Err(error)) => {
                self.syntax_error = Some(error.clone());
                Err(self.error(*error.marker(), format!("invalid YAML: {}", error.info())))
            }
            None => Err(self.error(self.at, "invalid YAML: the text ends too early")),
        }
    }

    fn line(&self, at: Marker) -> usize {
        self.first_line + at.line().saturating_sub(1)
    }

    fn error(&self, at: Marker, message: impl Into<String>) -> Error {
        Error { line: self.line(at), column: at.col() + 1, message: message.into() }
    }

    fn check_depth(&self, depth: usize) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return Err(self.error(self.at, format!("nested deeper than the limit of {MAX_DEPTH} levels")));
        }
        Ok(())
    }

    /// The value that `event` starts, inside `depth` lists and mappings.
    fn tree(&mut self, event: Event<'a>, depth: usize) -> Result<Tree<'a>, Error> {
        let (start, mut block_start) = (self.at, None);
        let (value, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                if matches!(style, ScalarStyle::Literal { .. }) {
                    // The event starts at the first line that is not blank.
                    block_start =
                        self.line(start).checked_sub(value.bytes().take_while(|byte| *byte == b'\n').count());
                }
                let value =
                    scalar::resolve(value, matches!(style, ScalarStyle::Plain { .. }), tag.as_deref());
                (value.map_err(|message| self.error(start, message))?, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } => (self.list(depth + 1)?, anchor_id),
            Event::MappingStart { anchor_id, .. } => (self.map(depth + 1)?, anchor_id),
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, depth),
            _ => return Err(self.error(start, "invalid YAML: expected a value")),
        };
        let tree = Tree { block_start, ..Tree::new(value, self.line(start)) };
        if anchor != 0 {
            self.anchors.insert(anchor, tree.clone());
        }
        Ok(tree)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Tree<'a>, Error> {
        let Some(tree) = self.anchors.get(&anchor) else {
            return Err(self.error(self.at, "this alias lies inside its own anchor"));
        };
        self.check_depth(depth + tree.height)?;
        let tree = Tree { line: self.line(self.at), ..tree.clone() };
        self.expand(tree.size).map(|()| tree)
    }

    fn expand(&mut self, bytes: usize) -> Result<(), Error> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| {
            self.error(self.at, "aliases expand past the limit of 200 times the document's size, or 16 MiB, or its share of 64 MiB for the whole file")
        })?;
        Ok(())
    }

    fn list(&mut self, depth: usize) -> Result<Value<'a>, Error> {
        self.check_depth(depth)?;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(Value::List(items.into())),
                event => items.push(self.tree(event, depth)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Value<'a>, Error> {
        self.check_depth(depth)?;
        let mut entries = Vec::new();
        loop {
            let event = self.next()?;
            let merges = match &event {
                Event::MappingEnd { .. } => return Ok(Value::Map(entries.into())),
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, tag, .. } => {
                    value == "<<" && tag.as_ref().is_none_or(|tag| tag.suffix() == "merge")
                }
                _ => false,
            };
            let start = self.at;
            let key = match self.tree(event, depth)?.value {
                Value::Literal(text) if text == "null" => {
                    return Err(self.error(start, "a key is null or missing"));
                }
                Value::Text(text) | Value::Literal(text) => text,
                Value::List(_) | Value::Map(_) => {
                    let message = "a key is a list or a mapping; if this is a template, render it first";
                    return Err(self.error(start, message));
                }
            };
            let event = self.next()?;
            let value = Tree { line: self.line(start), ..self.tree(event, depth)? };
            if merges {
                let before = entries.len();
                merge(&value, &mut entries)
                    .ok_or_else(|| self.error(start, "`<<` takes a mapping or a list of mappings"))?;
                // An alias shares its anchor's value, but a merge copies each entry.
                self.expand((entries.len() - before) * size_of::<Entry<'_>>())?;
            } else {
                entries.push(Entry { key, value, merged: false });
            }
        }
    }
}

/// As with kubectl, a merge replaces the keys before it, and of several mappings the first wins.
fn merge<'a>(value: &Tree<'a>, entries: &mut Vec<Entry<'a>>) -> Option<()> {
    let sources = match &value.value {
        Value::List(items) => items,
        _ => std::slice::from_ref(value),
    };
    for source in sources.iter().rev() {
        let Value::Map(source) = &source.value else { return None };
        entries.extend(source.iter().map(|entry| Entry { merged: true, ..entry.clone() }));
    }
    Some(())
}
