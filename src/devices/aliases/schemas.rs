//! The JSON Schemas of an alias's names, and of what it puts into a Pod. `validation` has the whole check.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::validation::{HOST_PATH_TYPES, MOUNT_KEYS, TAINT_EFFECTS, VOLUME_SOURCES};
use crate::k8s::schema::{
    DNS_LABEL, DNS_SUBDOMAIN, NAME, has_text, has_value, objects, optional, qualified_name, quantities,
    resource_name, whole,
};

/// Kubernetes' own domains, and that of `fpga.mappings`.
const RESERVED: &str = r"kubernetes\.io/|^requests\.|^fpga\.intel\.com/";

fn real_name() -> Value {
    let class = whole(format_args!(r"deviceclass\.resource\.kubernetes\.io/{NAME}"));
    json!({"pattern": optional(resource_name()), "anyOf": [{"not": {"pattern": RESERVED}}, {"pattern": class}]})
}

pub fn alias_name(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "string", "pattern": whole(resource_name()), "not": {"pattern": RESERVED}})
}

pub fn resource(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "string", "allOf": [{"if": {"type": "string"}, "then": real_name()}]})
}

pub fn extra_resources(generator: &mut SchemaGenerator) -> Schema {
    let mut amounts = quantities(generator);
    amounts.insert("propertyNames".into(), real_name());
    amounts
}

/// A list in which each object also passes `rule`.
fn with_rule(mut list: Schema, rule: Value) -> Schema {
    list.get_mut("items").into_iter().for_each(|items| items["allOf"] = json!([rule]));
    list
}

pub fn tolerations(_: &mut SchemaGenerator) -> Schema {
    let text = |pattern: String| json!({"type": "string", "pattern": optional(pattern)});
    let properties = json!({
        "key": text(qualified_name()),
        "operator": text("Equal|Exists|Lt|Gt".into()),
        "value": text("[-_.A-Za-z0-9]+".into()),
        "effect": text(TAINT_EFFECTS.join("|")),
        "tolerationSeconds": {"type": "integer"},
    });
    let rule = json!({"if": has_value("operator", "Exists"), "then": {"not": has_text("value")}, "else": has_text("key")});
    with_rule(objects(properties, &[]), rule)
}

pub fn volumes(_: &mut SchemaGenerator) -> Schema {
    let kind = json!({"type": "string", "pattern": optional(HOST_PATH_TYPES.join("|"))});
    let host_path = json!({"type": "object", "properties": {"path": {"type": "string", "minLength": 1}, "type": kind}, "required": ["path"]});
    let properties = json!({"name": {"type": "string", "pattern": whole(DNS_LABEL)}, "hostPath": host_path});
    let sources = VOLUME_SOURCES.iter().map(
        |(key, required)| json!({"required": [key], "properties": {*key: {"type": "object", "required": required}}}),
    );
    with_rule(objects(properties, &["name"]), json!({"oneOf": Value::from_iter(sources)}))
}

pub fn volume_mounts(_: &mut SchemaGenerator) -> Schema {
    let properties = json!({"name": {"type": "string", "pattern": whole(DNS_LABEL)}, "mountPath": {"type": "string", "minLength": 1}});
    with_rule(objects(properties, &["name", "mountPath"]), json!({"propertyNames": {"enum": MOUNT_KEYS}}))
}

pub fn env(_: &mut SchemaGenerator) -> Schema {
    objects(
        json!({"name": {"type": "string", "pattern": whole("[ -<>-~]+")}, "value": {"type": "string"}}),
        &["name"],
    )
}

pub fn domains(_: &mut SchemaGenerator) -> Schema {
    let reserved = r"kubernetes\.io$|^requests\.|^fpga\.intel\.com$";
    let domain = json!({"type": "string", "pattern": whole(DNS_SUBDOMAIN), "not": {"pattern": reserved}});
    json_schema!({"type": ["array", "null"], "items": domain})
}
