//! The released items of `tidewaiter::json`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tidewaiter::json;
use tidewaiter::json::{Edits, Embedded, Kind, MAX_DEPTH, Node};

use super::AutoTraits;

implements!(json::Document<'static>: Clone + Debug + AutoTraits);

fn json_document_parse<'a>(text: impl Into<Cow<'a, str>>) -> Result<json::Document<'a>, json::Error> {
    json::Document::parse(text)
}

fn json_document_from_bytes<'a>(bytes: &'a [u8]) -> Result<json::Document<'a>, json::Error> {
    json::Document::from_bytes(bytes)
}

fn json_document_root<'a, 'this>(this: &'this json::Document<'a>) -> Node<'this> {
    json::Document::root(this)
}

implements!(Edits: Debug + Default + AutoTraits);

fn edits_is_empty(this: &Edits) -> bool {
    Edits::is_empty(this)
}

fn edits_added(this: &Edits) -> usize {
    Edits::added(this)
}

fn edits_replace(this: &mut Edits, value: Node<'_>, json: String) {
    Edits::replace(this, value, json)
}

fn edits_set(this: &mut Edits, object: Node<'_>, key: &str, json: String) -> Result<(), json::Error> {
    Edits::set(this, object, key, json)
}

fn edits_append(
    this: &mut Edits,
    object: Node<'_>,
    key: &str,
    elements: &[String],
) -> Result<(), json::Error> {
    Edits::append(this, object, key, elements)
}

fn edits_apply(this: &Edits, value: Node<'_>) -> String {
    Edits::apply(this, value)
}

implements!(Embedded: Clone + Copy + Debug + Default + JsonSchema + for<'de> Deserialize<'de> + AutoTraits);

fn embedded_node(this: Embedded, source: Node<'_>) -> Node<'_> {
    Embedded::node(this, source)
}

implements!(json::Error: Clone + Debug + Display + Eq + PartialEq + serde::de::Error + std::error::Error + AutoTraits);

fn json_error_path(this: &json::Error) -> &str {
    json::Error::path(this)
}

fn json_error_message(this: &json::Error) -> &str {
    json::Error::message(this)
}

implements!(Kind: Clone + Copy + Debug + Display + Eq + PartialEq + AutoTraits);

fn kind_variants(this: Kind) {
    match this {
        Kind::Null => {}
        Kind::Bool => {}
        Kind::Number => {}
        Kind::String => {}
        Kind::List => {}
        Kind::Object => {}
    }
}

const _: usize = MAX_DEPTH;

implements!(Node<'static>: Clone + Copy + Debug + AutoTraits);

fn node_decode<'a, T: Deserialize<'a>>(this: Node<'a>) -> Result<T, json::Error> {
    Node::decode(this)
}

fn node_decode_strictly<'a, T: Deserialize<'a>>(
    this: Node<'a>,
    problems: &mut Vec<json::Error>,
) -> Option<T> {
    Node::decode_strictly(this, problems)
}

fn node_kind<'a>(this: Node<'a>) -> Kind {
    Node::kind(this)
}

fn node_is_null<'a>(this: Node<'a>) -> bool {
    Node::is_null(this)
}

fn node_is_absent<'a>(this: Node<'a>) -> bool {
    Node::is_absent(this)
}

fn node_is_empty<'a>(this: Node<'a>) -> bool {
    Node::is_empty(this)
}

fn node_unless_empty<'a>(this: Node<'a>) -> Node<'a> {
    Node::unless_empty(this)
}

fn node_raw<'a>(this: Node<'a>) -> &'a str {
    Node::raw(this)
}

fn node_field<'a>(this: Node<'a>, key: &str) -> Result<Node<'a>, json::Error> {
    Node::field(this, key)
}

fn node_fields<'a, const N: usize>(this: Node<'a>, keys: [&str; N]) -> Result<[Node<'a>; N], json::Error> {
    Node::fields(this, keys)
}

fn node_at<'a>(this: Node<'a>, keys: &[&str]) -> Result<Node<'a>, json::Error> {
    Node::at(this, keys)
}

fn node_require<'a>(this: Node<'a>, key: &str) -> Result<Node<'a>, json::Error> {
    Node::require(this, key)
}

fn node_items<'a>(this: Node<'a>) -> Result<impl Iterator<Item = Node<'a>> + Clone + use<'a>, json::Error> {
    Node::items(this)
}

fn node_entries<'a>(
    this: Node<'a>,
) -> Result<impl Iterator<Item = (Cow<'a, str>, Node<'a>)> + use<'a>, json::Error> {
    Node::entries(this)
}

fn node_sorted<'a>(this: Node<'a>) -> Result<BTreeMap<Cow<'a, str>, Node<'a>>, json::Error> {
    Node::sorted(this)
}

fn node_text<'a>(this: Node<'a>) -> Result<Cow<'a, str>, json::Error> {
    Node::text(this)
}

fn node_is<'a>(this: Node<'a>, text: &str) -> bool {
    Node::is(this, text)
}

fn node_int<'a>(this: Node<'a>) -> Result<Option<i64>, json::Error> {
    Node::int(this)
}

fn node_bool<'a>(this: Node<'a>) -> Result<Option<bool>, json::Error> {
    Node::bool(this)
}

fn node_same_as<'a>(this: Node<'a>, other: Node<'_>) -> bool {
    Node::same_as(this, other)
}

fn node_path<'t>(this: Node<'t>) -> String {
    Node::path(this)
}

fn node_error<'t>(this: Node<'t>, message: impl Display) -> json::Error {
    Node::error(this, message)
}

fn node_error_at<'t>(this: Node<'t>, key: &str, message: impl Display) -> json::Error {
    Node::error_at(this, key, message)
}

fn node_mistyped<'t>(this: Node<'t>, expected: &str) -> json::Error {
    Node::mistyped(this, expected)
}

fn quote(text: &str) -> String {
    json::quote(text)
}

fn to_text<T: Serialize + ?Sized>(value: &T) -> String {
    json::to_text(value)
}
