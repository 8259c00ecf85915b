//! What a policy changed in an object: as an object, a patch and a diff.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use similar::TextDiff;

use super::encode::{Raw, to_json};
use super::yaml;
use crate::json::{Document, Error, Kind, Node};

/// Applies the policy's changes to the object as the user wrote it.
///
/// `sent` is `written` with the API server's defaults, and `changed` is `sent` as the policy returned it.
/// The defaults are left out of the result: a `replicas: 1` that nobody wrote would override an autoscaler.
pub fn without_defaults(written: Node<'_>, sent: Node<'_>, changed: Node<'_>) -> Result<String, Error> {
    match merge(written, sent, changed)? {
        Merged::Whole(Raw(json)) => Ok(json.into()),
        merged => to_json(&merged),
    }
}

/// A JSON value that is put together from parts of other values.
enum Merged<'a> {
    Whole(Raw<'a>),
    Object(Vec<(Cow<'a, str>, Merged<'a>)>),
    List(Vec<Merged<'a>>),
}

impl Serialize for Merged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole(json) => json.serialize(serializer),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

fn merge<'a>(written: Node<'a>, sent: Node<'a>, changed: Node<'a>) -> Result<Merged<'a>, Error> {
    let whole = |node: Node<'a>| Merged::Whole(Raw(node.raw()));
    if sent.raw() == changed.raw() {
        return Ok(whole(written));
    }
    if written.raw() == sent.raw() || written.kind() != changed.kind() || sent.kind() != changed.kind() {
        return Ok(whole(changed));
    }
    match changed.kind() {
        Kind::Object => {
            let written: BTreeMap<_, _> = written.entries()?.collect();
            let sent: BTreeMap<_, _> = sent.entries()?.collect();
            let mut members = Vec::new();
            for (key, value) in changed.entries()? {
                let merged = match (written.get(&key), sent.get(&key)) {
                    (Some(written), Some(sent)) => merge(*written, *sent, value)?,
                    (None, Some(default)) if default.same_as(value) => continue,
                    _ => whole(value),
                };
                members.push((key, merged));
            }
            Ok(Merged::Object(members))
        }
        Kind::List if written.items()?.count() == changed.items()?.count() => {
            let triples = written.items()?.zip(sent.items()?).zip(changed.items()?);
            let items = triples.map(|((written, sent), changed)| merge(written, sent, changed));
            Ok(Merged::List(items.collect::<Result<_, _>>()?))
        }
        _ => Ok(whole(changed)),
    }
}

/// The RFC 6902 patch from one JSON text to another.
pub fn patch(before: &str, after: &str) -> serde_json::Result<Box<RawValue>> {
    #[derive(Serialize)]
    struct Operation<'a> {
        op: &'a str,
        path: &'a str,
        value: Raw<'a>,
    }
    match (serde_json::from_str::<Value>(before), serde_json::from_str::<Value>(after)) {
        (Ok(before), Ok(after)) => to_raw_value(&json_patch::diff(&before, &after)),
        // `Value` cannot hold a number such as 1e999, so the patch replaces the whole object.
        _ => to_raw_value(&[Operation { op: "replace", path: "", value: Raw(after) }]),
    }
}

/// The hunks of a unified diff between two JSON texts, written as YAML.
pub fn diff(before: &str, after: &str) -> String {
    TextDiff::from_lines(to_yaml(before), to_yaml(after)).unified_diff().to_string()
}

/// A JSON text as YAML. A text that is nested too deeply to parse is returned as it is, since JSON is YAML.
pub fn to_yaml(json: &str) -> String {
    Document::parse(json).map_or_else(|_| format!("{json}\n"), |parsed| yaml::write(parsed.root()))
}
