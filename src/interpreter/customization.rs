//! Reading a `ResourceInterpreterCustomization`.

use std::borrow::Cow;

use super::script::Script;
use super::{Operation, Target};
use crate::json::{Error, Kind, Node};
use crate::k8s::ApiResource;

pub const RESOURCE: ApiResource<'_> = ApiResource::new(
    "config.karmada.io/v1alpha1",
    "ResourceInterpreterCustomization",
    "resourceinterpretercustomizations",
)
.cluster_wide();

/// A customization whose scripts are still to be read.
#[derive(Debug, Clone)]
pub struct Customization<'a> {
    pub name: Cow<'a, str>,
    pub target: Target<'a>,
    scripts: Node<'a>,
}

impl<'a> Customization<'a> {
    pub fn read(object: Node<'a>) -> Result<Self, Error> {
        let [kind, metadata] = object.fields(["kind", "metadata"])?;
        if !kind.is_null() && !kind.is(RESOURCE.kind) {
            return Err(kind.error("expected ResourceInterpreterCustomization"));
        }
        let spec = object.require("spec")?;
        let target = spec.require("target")?;
        let required = |key| {
            let value = target.require(key)?;
            value.text().and_then(|text| {
                if text.is_empty() { Err(value.error("may not be empty")) } else { Ok(text) }
            })
        };
        Ok(Self {
            name: metadata.field("name")?.text()?,
            target: Target { api_version: required("apiVersion")?, kind: required("kind")? },
            scripts: spec.field("customizations")?,
        })
    }

    pub fn is_for(&self, api_version: &str, kind: &str) -> bool {
        self.target.api_version == api_version && self.target.kind == kind
    }

    /// The script of `operation`, unless it is unset or empty.
    pub fn script(&self, operation: Operation) -> Result<Option<Script<'a>>, Error> {
        let source = self.scripts.at(&[operation.field(), "luaScript"])?;
        match source.kind() {
            Kind::Null => Ok(None),
            Kind::String if source.raw() == r#""""# => Ok(None),
            Kind::String => Ok(Some(Script { operation, source, customization: self.name.clone() })),
            _ => Err(source.mistyped("a string")),
        }
    }
}

/// The JSON Schema of the customizations in the settings.
#[cfg(feature = "offline")]
pub fn schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    use serde_json::{Value, json};

    let name = json!({"type": "string", "minLength": 1});
    let target = json!({"type": "object", "properties": {"apiVersion": name, "kind": name}, "required": ["apiVersion", "kind"]});
    let script = json!({"type": "object", "properties": {"luaScript": {"type": "string"}}});
    let scripts = Value::from_iter(Operation::ALL.map(|operation| (operation.field(), script.clone())));
    let members = json!({"target": target, "customizations": {"type": "object", "properties": scripts}});
    let spec = json!({"type": "object", "properties": members, "required": ["target"]});
    crate::k8s::schema::objects(json!({"kind": {"enum": [RESOURCE.kind, null]}, "spec": spec}), &["spec"])
}
