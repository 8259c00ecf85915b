//! The objects of a file as slices of its text, so that a huge JSON list is never parsed whole.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::json::{self, Document, Kind, Node};
use crate::k8s::split_api_version;
use crate::offline::{Executor, File, Problem, kinds, yaml};

const EXPECTED: &str = "expected what `kubectl get pods -o json` prints";

/// A file of Pods and other objects.
pub struct Source<'a> {
    name: &'a str,
    text: Cow<'a, str>,
    /// The documents of a YAML file. `None` for a JSON file.
    yaml: Option<Vec<Result<yaml::Document, yaml::Error>>>,
    /// For a JSON file, where each value at its top level lies in `text`.
    values: Vec<Range<usize>>,
    /// The offset of each newline in `text`. It is filled when a line number is first needed.
    newlines: OnceLock<Vec<usize>>,
}

/// One object, alone or from a list.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub json: &'a str,
    /// Its kind if it states none: that of a typed list, or else Pod.
    implied_kind: &'static str,
    /// The YAML document that `json` is a slice of. `None` if it is a slice of a JSON file.
    document: Option<&'a yaml::Document>,
}

/// The objects in the order of the file, and the documents that could not be read.
#[derive(Default)]
pub(super) struct Items<'a> {
    pub items: Vec<Item<'a>>,
    pub problems: Vec<Problem>,
}

/// The members of an object that show whether it is a list.
#[derive(Deserialize)]
struct ListHeader<'a> {
    #[serde(borrow)]
    kind: Option<&'a RawValue>,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

impl<'a> Source<'a> {
    /// Reads YAML or JSON. It fails only if nothing in the file can be used.
    pub fn read((name, bytes): File<'a>, executor: &impl Executor) -> Result<Self, Problem> {
        let text = yaml::decode(bytes).map_err(|error| Problem::unreadable(name, error))?;
        let (yaml, values) = match looks_like_json(&text).then(|| json_values(&text)) {
            Some(Ok(values)) => (None, values),
            None => (Some(read_yaml(&text, executor)), Vec::new()),
            // YAML's flow style starts like JSON. A text that only ends too early is not YAML either.
            Some(Err(error)) => match (!error.is_eof()).then(|| read_yaml(&text, executor)) {
                Some(documents) if documents.iter().all(Result::is_ok) => (Some(documents), Vec::new()),
                _ => return Err(Problem::new(name, Some(error.line()), format!("invalid JSON: {error}"))),
            },
        };
        if yaml.as_ref().is_some_and(Vec::is_empty) {
            return Err(Problem::new(name, None, format!("is empty; {EXPECTED}")));
        }
        Ok(Self { name, text, yaml, values, newlines: OnceLock::new() })
    }

    pub(super) fn items(&self) -> Items<'_> {
        let whole = |json, document| Item { json, implied_kind: "Pod", document };
        let from_json = self.values.iter().map(|range| Ok(whole(&self.text[range.clone()], None)));
        let from_yaml = self.yaml.iter().flatten().map(|document| match document {
            Ok(document) => Ok(whole(document.json(), Some(document))),
            Err(error) => Err(Problem::unreadable(self.name, error.clone())),
        });
        let mut found = Items::default();
        for document in from_json.chain(from_yaml) {
            match document {
                Ok(document) => self.unpack(document, 0, &mut found),
                Err(problem) => found.problems.push(problem),
            }
        }
        found
    }

    /// Adds the objects of `item` if it is a list, or else `item` itself. It is inside `depth` lists.
    fn unpack<'s>(&self, item: Item<'s>, depth: usize, found: &mut Items<'s>) {
        let mut refuse =
            |message| found.problems.push(Problem::new(self.name, Some(self.line(&item)), message));
        if depth >= json::MAX_DEPTH {
            return refuse("the lists are nested too deeply");
        }
        let header = if item.json.starts_with('[') {
            serde_json::from_str(item.json).ok().map(|items| ListHeader { kind: None, items })
        } else if depth == 0 || memmem::find(item.json.as_bytes(), b"List\"").is_some() {
            // Most items of a list are Pods, and the search saves reading their header.
            serde_json::from_str(item.json).ok()
        } else {
            None
        };
        match header {
            None if depth == 0 => refuse(EXPECTED),
            None | Some(ListHeader { items: None, .. }) => found.items.push(item),
            Some(ListHeader { kind, items: Some(listed) }) => {
                let kind = kind.and_then(|kind| serde_json::from_str::<String>(kind.get()).ok());
                let implied_kind = match kind.as_deref() {
                    None | Some("List" | "PodList") => "Pod",
                    Some("ServiceList") => "Service",
                    Some(_) => "",
                };
                found.items.reserve(listed.len());
                for inner in listed {
                    self.unpack(Item { json: inner.get(), implied_kind, ..item }, depth + 1, found);
                }
            }
        }
    }

    /// The line on which `item` starts.
    pub(super) fn line(&self, item: &Item<'_>) -> usize {
        if let Some(document) = item.document {
            return document.line_of_slice(item.json);
        }
        let newlines =
            self.newlines.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        let start = yaml::offset(&self.text, item.json).unwrap_or(0);
        newlines.partition_point(|&newline| newline < start) + 1
    }

    /// An error about a value of `item`, with the line of that value.
    pub(super) fn problem(&self, item: &Item<'_>, error: &json::Error) -> Problem {
        let line = match item.document {
            Some(document) => {
                Document::parse(item.json).ok().map(|parsed| document.line_under(parsed.root(), error.path()))
            }
            None => {
                let alone = yaml::read_one(item.json.as_bytes()).ok().flatten();
                alone.map(|alone| self.line(item) + alone.line_of(error.path()) - 1)
            }
        };
        Problem::new(self.name, Some(line.unwrap_or_else(|| self.line(item))), error.to_string())
    }
}

fn looks_like_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix(['{', '[']).unwrap_or_default();
    inside.trim_start().starts_with(['"', '{']) && yaml::sections(text).len() == 1
}

/// Where each value of a JSON stream lies in `text`.
fn json_values(text: &str) -> serde_json::Result<Vec<Range<usize>>> {
    let range = |value: &RawValue| {
        let start = yaml::offset(text, value.get()).unwrap_or(0);
        start..start + value.get().len()
    };
    serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().map(|value| value.map(range)).collect()
}

/// The documents of a YAML text. A List is read item by item if each item can be read alone.
fn read_yaml(text: &str, executor: &impl Executor) -> Vec<Result<yaml::Document, yaml::Error>> {
    let read = |section: &yaml::Section<'_>| match section.read() {
        Ok(documents) => documents.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    };
    yaml::read_sections(text, executor, read)
}

impl Item<'_> {
    /// Whether the item, which is parsed as `root`, is of `kind` in the core group.
    /// A misspelling of `kind` is an error, so that the object is not left out in silence.
    pub fn is(&self, kind: &str, root: Node<'_>) -> Result<bool, json::Error> {
        let [api_version, stated] = root.fields(["apiVersion", "kind"])?;
        if stated.is_null() {
            root.require("metadata")?;
            return Ok(self.implied_kind == kind);
        }
        let is_admission_request = stated.kind() == Kind::Object && api_version.is_null();
        if is_admission_request {
            return Ok(false);
        }
        let text = stated.text()?;
        if kinds::is_well_formed(&text) && !text.eq_ignore_ascii_case(kind) {
            return Ok(false);
        }
        match kinds::misspelling(split_api_version(&api_version.text()?).0, &text) {
            Some(message) => Err(stated.error(message)),
            None => Ok(stated.is(kind) && (api_version.is_null() || api_version.is("v1"))),
        }
    }
}
