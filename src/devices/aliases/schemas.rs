//! The JSON Schemas of what an alias puts into a Pod. `validation` has the whole check.

use schemars::{Schema, SchemaGenerator};
use serde_json::json;

use super::validation::{HOST_PATH_TYPES, TAINT_EFFECTS};
use crate::k8s::schema::{DNS_LABEL, objects, optional, qualified_name, whole};

pub fn tolerations(_: &mut SchemaGenerator) -> Schema {
    let text = |pattern: String| json!({"type": "string", "pattern": optional(pattern)});
    let properties = json!({
        "key": text(qualified_name()),
        "operator": text("Equal|Exists|Lt|Gt".into()),
        "value": text("[-_.A-Za-z0-9]+".into()),
        "effect": text(TAINT_EFFECTS.join("|")),
        "tolerationSeconds": {"type": "integer"},
    });
    objects(properties, &[])
}

pub fn volumes(_: &mut SchemaGenerator) -> Schema {
    let kind = json!({"type": "string", "pattern": optional(HOST_PATH_TYPES.join("|"))});
    let host_path = json!({"type": "object", "properties": {"path": {"type": "string", "minLength": 1}, "type": kind}, "required": ["path"]});
    objects(
        json!({"name": {"type": "string", "pattern": whole(DNS_LABEL)}, "hostPath": host_path}),
        &["name"],
    )
}

pub fn volume_mounts(_: &mut SchemaGenerator) -> Schema {
    let properties = json!({"name": {"type": "string", "pattern": whole(DNS_LABEL)}, "mountPath": {"type": "string", "minLength": 1}});
    objects(properties, &["name", "mountPath"])
}

pub fn env(_: &mut SchemaGenerator) -> Schema {
    objects(
        json!({"name": {"type": "string", "pattern": whole("[ -<>-~]+")}, "value": {"type": "string"}}),
        &["name"],
    )
}

pub fn domains(_: &mut SchemaGenerator) -> Schema {
    schemars::json_schema!({"type": ["array", "null"], "items": {"type": "string", "pattern": whole(crate::k8s::schema::DNS_SUBDOMAIN)}})
}
