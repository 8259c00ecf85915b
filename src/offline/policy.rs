//! The settings to judge by: plain ones, or those of Kubewarden policy resources.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::customizations::ByKind;
use super::scope::Scope;
use super::scripts::Scripts;
use super::values::{self, FpgaDefault};
use crate::PartFacts;
use crate::json::{self, Document, Kind, Node};

const CUSTOMIZATIONS: &[&str] = &["interpreters", "customizations"];

/// Valid settings, and how they are deployed. The default is `{}`.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// In the order that the API server calls them: the mutating ones first.
    pub(super) resources: Vec<PolicyResource>,
}

/// A ClusterAdmissionPolicy or an AdmissionPolicy. Plain settings count as a mutating policy that gets
/// every request and may read every kind.
#[derive(Debug, Clone)]
pub(super) struct PolicyResource {
    pub name: String,
    /// The parts that the chart deploys it for. Empty if it is not the chart's.
    pub parts: Vec<String>,
    pub settings: Document<'static>,
    pub mutating: bool,
    pub is_monitor_mode: bool,
    /// If not empty, Kubewarden sends this instead of the policy's own denial message.
    pub message: String,
    pub scope: Scope,
    /// The `apiVersion` and `kind` of what it may read; `None` for anything.
    pub grants: Option<Vec<(String, String)>>,
    pub scripts: Scripts,
    /// For the chart's values. It depends on what the cluster serves.
    pub fpga_default: Option<FpgaDefault>,
    /// If there are many customizations: the settings without them, and the customizations.
    pub divided: Option<(Document<'static>, ByKind)>,
}

impl Policy {
    /// The JSON text of all policies' sections, with `queries: true`, which a local query does not need to set.
    pub fn for_queries(&self) -> Result<String, json::Error> {
        merged_settings(&self.resources)?.root().with_member("queries", "true".into())
    }

    /// The JSON text of the settings, once for each policy resource.
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.resources.iter().map(|resource| resource.settings.root().raw())
    }
}

/// The settings of all policies as one. Lists are joined, a switch is on if any policy has it on, and any other
/// section comes from the first policy that has it.
pub(super) fn merged_settings(resources: &[PolicyResource]) -> Result<Document<'static>, json::Error> {
    if let [only] = resources {
        return Ok(only.settings.clone());
    }
    let mut merged = serde_json::Map::new();
    for resource in resources {
        for (key, section) in resource.settings.root().entries()?.filter(|(_, section)| !section.is_null()) {
            match (merged.get_mut(&*key), to_value(section)?) {
                (None, section) => _ = merged.insert(key.into(), section),
                (Some(Value::Bool(on)), Value::Bool(also)) => *on |= also,
                (Some(Value::Array(items)), Value::Array(mut more)) => {
                    more.retain(|item| !items.contains(item));
                    items.append(&mut more);
                }
                // The chart switches off what a policy carries only for another part's sake.
                (Some(first), section) if first["mode"] == "ignore" && section["mode"] != "ignore" => {
                    *first = section
                }
                _ => {}
            }
        }
    }
    Document::parse(Value::Object(merged).to_string())
}

impl PolicyResource {
    pub fn plain(settings: Node<'_>) -> Result<Self, json::Error> {
        Ok(Self {
            name: String::new(),
            parts: Vec::new(),
            settings: Document::parse(if settings.is_null() { "{}" } else { settings.raw() }.to_owned())?,
            mutating: true,
            is_monitor_mode: false,
            message: String::new(),
            scope: Scope::default(),
            grants: None,
            scripts: Scripts::default(),
            fpga_default: None,
            divided: None,
        })
    }

    pub fn read(resource: Node<'_>) -> Result<Self, json::Error> {
        let [settings, mutating, mode, message, grants] = resource.require("spec")?.fields([
            "settings",
            "mutating",
            "mode",
            "message",
            "contextAwareResources",
        ])?;
        let grant = |grant: Node<'_>| {
            Ok((grant.require("apiVersion")?.text()?.into(), grant.require("kind")?.text()?.into()))
        };
        let part = resource.at(&["metadata", "annotations", "tidewaiter/part"])?.text()?;
        Ok(Self {
            name: resource.at(&["metadata", "name"])?.text()?.into(),
            parts: part.split_whitespace().map(String::from).collect(),
            mutating: mutating.bool()?.unwrap_or(true),
            is_monitor_mode: is_monitor_mode(mode)?,
            message: message.text()?.into(),
            scope: Scope::read(resource)?,
            grants: Some(grants.items()?.map(grant).collect::<Result<_, json::Error>>()?),
            ..Self::plain(settings)?
        })
    }

    /// The chart's values, as one policy for each group of parts that share their options.
    pub fn of_values(values: Node<'_>) -> Result<Vec<Self>, json::Error> {
        values::check_keys(values)?;
        for options in values.get("parts").entries()?.map(|(_, options)| options).chain([values]) {
            is_monitor_mode(options.get("mode"))?;
            for list in options.fields(["excludedNamespaces", "namespaceExpressions"])? {
                list.items().map(drop)?;
            }
        }
        let tree = to_value(values)?;
        let policy = |(parts, spec): (Vec<PartFacts>, Value)| {
            let mut policy = Self {
                name: "of the chart".into(),
                parts: parts.iter().map(|part| part.name.into()).collect(),
                is_monitor_mode: spec["mode"] == "monitor",
                scope: Scope::read(Document::parse(json!({"spec": spec}).to_string())?.root())?,
                fpga_default: Some(FpgaDefault::of(&tree)),
                ..Self::plain(values.field("settings")?)?
            };
            let root = policy.settings.root();
            if policy.is_monitor_mode && root.kind() == Kind::Object && root.get("mutate").raw() != "false" {
                policy.set(&["monitor"], "true")?;
            }
            Ok(policy)
        };
        values::groups(&tree).into_iter().map(policy).collect()
    }

    /// Leaves each of the `deployed` parts to its own policies, as the webhooks' rules do in a cluster.
    pub fn switch_off_other_parts(&mut self, deployed: &[String]) -> Result<(), json::Error> {
        let is_other = |name: &String| deployed.contains(name) && !self.parts.contains(name);
        if self.parts.is_empty() || !deployed.iter().any(is_other) {
            return Ok(());
        }
        let others =
            Vec::from_iter(crate::facts().parts.into_iter().filter(|part| is_other(&part.name.into())));
        for (section, has_rules) in others.into_iter().flat_map(|part| part.denying) {
            match section {
                _ if has_rules => self.set(&[section], "null")?,
                "deviceAliases" => self.set(&["aliasMode"], r#""ignore""#)?,
                _ => self.set(&[section, "mode"], r#""ignore""#)?,
            }
        }
        Ok(())
    }

    /// Prepares [`Self::settings_for`].
    pub fn divide_customizations(&mut self) -> Result<(), json::Error> {
        let (root, mut by_kind) = (self.settings.root(), ByKind::default());
        let customizations = root.get("interpreters").get("customizations").items()?;
        if customizations.clone().count() > 32 {
            customizations.for_each(|customization| by_kind.add(customization));
            self.divided = Some((Document::parse(with_value(root, CUSTOMIZATIONS, "[]")?)?, by_kind));
        }
        Ok(())
    }

    /// The settings, perhaps with only the customizations for `kinds`.
    pub fn settings_for(
        &self,
        kinds: Option<&BTreeSet<String>>,
    ) -> Result<Cow<'_, Document<'static>>, json::Error> {
        let Some(((rest, by_kind), kinds)) = self.divided.as_ref().zip(kinds) else {
            return Ok(Cow::Borrowed(&self.settings));
        };
        match by_kind.list(kinds) {
            list if list == "[]" => Ok(Cow::Borrowed(rest)),
            list => Document::parse(with_value(rest.root(), CUSTOMIZATIONS, &list)?).map(Cow::Owned),
        }
    }

    /// The value of `fromCluster` in a settings section. `None` if it is not set.
    pub fn reads_cluster(&self, section: &str) -> Option<bool> {
        self.settings.root().at(&[section, "fromCluster"]).and_then(Node::bool).ok()?
    }

    /// Gives the member at `path` in the settings the value `json`.
    pub fn set(&mut self, path: &[&str], json: &str) -> Result<(), json::Error> {
        self.settings = Document::parse(with_value(self.settings.root(), path, json)?)?;
        Ok(())
    }
}

/// The text of `node` with `json` at `path`. Whatever is no object on the way, such as a section that is `[]`, becomes one.
fn with_value(node: Node<'_>, path: &[&str], json: &str) -> Result<String, json::Error> {
    let [key, rest @ ..] = path else { return Ok(json.into()) };
    let member = with_value(node.get(key), rest, json)?;
    if node.kind() == Kind::Object {
        node.with_member(key, member)
    } else {
        Ok(json::object([(key, member)]))
    }
}

fn to_value(node: Node<'_>) -> Result<Value, json::Error> {
    serde_json::from_str(node.raw()).map_err(serde::de::Error::custom)
}

fn is_monitor_mode(mode: Node<'_>) -> Result<bool, json::Error> {
    match &*mode.text()? {
        "" | "protect" => Ok(false),
        "monitor" => Ok(true),
        _ => Err(mode.error("expected protect or monitor")),
    }
}
