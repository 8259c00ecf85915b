//! The syntax of names, selectors and quantities for a JSON Schema. Go's and JavaScript's regular expressions read these alike.

use schemars::{Schema, SchemaGenerator, json_schema};

pub const DNS_LABEL: &str = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";
pub const DNS_SUBDOMAIN: &str = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";
/// A label's value that is not empty.
pub const NAME: &str = "[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?";
pub const DURATION: &str = r"\+?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)";
/// A date, or an RFC 3339 timestamp. It takes every year for a leap year.
pub const DATE_OR_TIME: &str = concat!(
    r"\d{4}-((0[1-9]|1[0-2])-(0[1-9]|[12]\d)|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)",
    r"([Tt ]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[-+]([01]\d|2[0-3]):[0-5]\d))?"
);
/// Text on one line that is not blank.
pub const LINE: &str = r"[^\x00-\x1f]*[^\x00-\x20][^\x00-\x1f]*";

pub const QUOTA_SPELLING: &str = r"^(requests|limits)\.|\.deviceclass\.resource\.k8s\.io/devices$";
/// Found in each name that a Pod can request.
pub const REQUESTABLE: &str = "/|^hugepages-|^(cpu|memory|ephemeral-storage)$";

/// A pattern that the whole text must match.
pub fn whole(pattern: impl std::fmt::Display) -> String {
    format!("^({pattern})$")
}

/// The same, but the text may be empty.
pub fn optional(pattern: impl std::fmt::Display) -> String {
    format!("^({pattern})?$")
}

pub fn qualified_name() -> String {
    format!("({DNS_SUBDOMAIN}/)?{NAME}")
}

/// A qualified name that has a domain.
pub fn resource_name() -> String {
    format!("{DNS_SUBDOMAIN}/{NAME}")
}

/// Holds for an object whose member `key` is a string that is not empty.
pub fn has_text(key: &str) -> serde_json::Value {
    serde_json::json!({"required": [key], "properties": {key: {"type": "string", "minLength": 1}}})
}

/// Holds for an object whose member `key` is `value`.
pub fn has_value(key: &str, value: impl serde::Serialize) -> serde_json::Value {
    serde_json::json!({"required": [key], "properties": {key: {"const": value}}})
}

pub fn selector() -> String {
    let (key, blank) = (qualified_name(), r"[ \t\r\n]");
    let value = format!("{blank}*({NAME}{blank}*)?");
    let test = format!(
        r"{blank}*(!=|==?){value}|{blank}*[<>]{blank}*[0-9]+|{blank}+(not)?in{blank}*\({value}(,{value})*\)"
    );
    let requirement = format!("{blank}*(!{blank}*{key}|{key}({test})?){blank}*");
    whole(format_args!("{blank}*|{requirement}(,{requirement})*"))
}

/// A map from resource names to quantities of 0 or more. A ResourceQuota's spellings are no resource names.
pub fn quantities(_: &mut SchemaGenerator) -> Schema {
    let quantity = whole(r"\s*\+?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]+)?\s*");
    json_schema!({
        "type": "object",
        "propertyNames": {"pattern": whole(qualified_name()), "not": {"pattern": QUOTA_SPELLING}},
        "additionalProperties": {"type": ["string", "number"], "pattern": quantity, "minimum": 0},
    })
}

/// A map of labels.
pub fn labels(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "propertyNames": {"pattern": whole(qualified_name())},
        "additionalProperties": {"type": "string", "pattern": optional(NAME)},
    })
}

/// A list of objects that may have more members than `properties`.
pub fn objects(properties: serde_json::Value, required: &[&str]) -> Schema {
    json_schema!({"type": "array", "items": {"type": "object", "properties": properties, "required": required}})
}
