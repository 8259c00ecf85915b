//! The settings to judge by: plain ones, or those of Kubewarden policy resources.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::customizations::ByKind;
use super::scope::Scope;
use super::scripts::Scripts;
use super::{File, Inputs, Problem, values, yaml};
use crate::json::{self, Document, Edits, Kind, Node};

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
    pub settings: Document<'static>,
    pub mutating: bool,
    pub is_monitor_mode: bool,
    /// If not empty, Kubewarden sends this instead of the policy's own denial message.
    pub message: String,
    pub scope: Scope,
    /// The `apiVersion` and `kind` of what it may read; `None` for anything.
    pub grants: Option<Vec<(String, String)>>,
    pub scripts: Scripts,
    /// If there are many customizations: the settings without them, and the customizations.
    pub divided: Option<(Document<'static>, ByKind)>,
}

impl Policy {
    /// Reads several files. Those with the chart's values are merged as by Helm, and each of the others is a policy of its own.
    pub fn read_all(files: &[File<'_>]) -> Result<Self, Vec<Problem>> {
        let values_in = |(_, bytes): &File<'_>| {
            let document = yaml::read_one(bytes).ok()??;
            values::are_values(document.parse().ok()?.root())
                .then(|| serde_json::from_str::<Value>(document.json()).ok())?
        };
        let (mut files, mut merged) = (files.to_vec(), Value::Null);
        let names =
            Vec::from_iter(files.iter().filter(|file| values_in(file).is_some()).map(|(name, _)| *name));
        if names.len() > 1 {
            files.retain(|file| {
                values_in(file).map(|values| json_patch::merge(&mut merged, &values)).is_none()
            });
        }
        let (name, merged) = (names.join(" with "), merged.is_object().then(|| merged.to_string()));
        let (mut resources, mut problems) = (Vec::new(), Vec::new());
        for file in files.into_iter().chain(merged.as_ref().map(|merged| (&*name, merged.as_bytes()))) {
            match Self::read(file) {
                Ok(policy) => resources.extend(policy.resources),
                Err(found) => problems.extend(found),
            }
        }
        resources.sort_by_key(|resource| !resource.mutating);
        if problems.is_empty() { Ok(Self { resources }) } else { Err(problems) }
    }

    /// Reads a file of settings, of the chart's values, or with policy resources such as `helm template` prints.
    pub fn read((file, bytes): File<'_>) -> Result<Self, Vec<Problem>> {
        let documents = yaml::read(bytes).map_err(|error| vec![Problem::unreadable(file, error)])?;
        let has_kind = |document: &yaml::Document| {
            let is_object = |node: Node<'_>| !node.get("kind").is_null();
            document.parse().is_ok_and(|parsed| {
                is_object(parsed.root()) || parsed.root().items().is_ok_and(|mut items| items.any(is_object))
            })
        };
        let mut resources = match &documents[..] {
            _ if documents.iter().any(has_kind) => read_resources(file, Inputs::read((file, bytes)))?,
            [] => Vec::new(),
            [one] if one.parse().is_ok_and(|parsed| values::are_values(parsed.root())) => {
                vec![read_and_validate(file, one, "settings", PolicyResource::of_values)?]
            }
            [settings] => vec![read_and_validate(file, settings, "", PolicyResource::plain)?],
            [_, second, ..] => {
                let message = "settings are one document, and here is a second";
                return Err(vec![Problem::new(file, Some(second.line()), message)]);
            }
        };
        resources.sort_by_key(|resource| !resource.mutating);
        Ok(Self { resources })
    }

    /// The JSON text of all policies' sections, with `queries: true`, which a local query does not need to set.
    pub fn for_queries(&self) -> Result<String, json::Error> {
        let (parsed, mut edits) = (merged_settings(&self.resources)?, Edits::default());
        edits.set(parsed.root(), "queries", "true".into())?;
        Ok(edits.apply(parsed.root()))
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
            let section: Value = serde_json::from_str(section.raw()).map_err(serde::de::Error::custom)?;
            match (merged.get_mut(&*key), section) {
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

/// The policy resources among `inputs`. If any names this module, those of other modules are left out.
fn read_resources(file: &str, inputs: Inputs) -> Result<Vec<PolicyResource>, Vec<Problem>> {
    let is_policy =
        |kind| matches!(kind, ("policies.kubewarden.io", "ClusterAdmissionPolicy" | "AdmissionPolicy"));
    let is_ours = |document: &&yaml::Document| {
        let names_us =
            |parsed: Document<'_>| Ok(parsed.root().at(&["spec", "module"])?.text()?.contains("tidewaiter"));
        document.parse().and_then(names_us).unwrap_or(false)
    };
    let policies = inputs.manifests.iter().filter(|manifest| is_policy(manifest.group_kind()));
    // The chart's shortcuts give the verdicts of its other policies, for the requests that their conditions select.
    let is_shortcut = |parsed: Document<'_>| {
        parsed.root().get("metadata").get("annotations").get("tidewaiter/shortcut").is("true")
    };
    let mut documents: Vec<_> = policies.map(|manifest| &manifest.document).collect();
    if documents.iter().any(is_ours) {
        documents.retain(is_ours);
    }
    let (mut resources, mut problems) = (Vec::new(), inputs.problems.clone());
    if documents.is_empty() && problems.is_empty() {
        let message = "expected settings, a ClusterAdmissionPolicy or an AdmissionPolicy; other objects, \
                       such as mappings, go among the inputs";
        problems.push(Problem::new(
            file,
            inputs.manifests.first().map(|first| first.document.line()),
            message,
        ));
    }
    for document in documents {
        match read_and_validate(file, document, "spec.settings", PolicyResource::read) {
            Ok(_) if document.parse().is_ok_and(is_shortcut) => {}
            Ok(resource) => resources.push(resource),
            Err(found) => problems.extend(found),
        }
    }
    if problems.is_empty() { Ok(resources) } else { Err(problems) }
}

/// Reads a policy resource and validates its settings, which are at `path` in the document.
fn read_and_validate(
    file: &str,
    document: &yaml::Document,
    path: &str,
    read: fn(Node<'_>) -> Result<PolicyResource, json::Error>,
) -> Result<PolicyResource, Vec<Problem>> {
    let resource = document.parse().and_then(|parsed| read(parsed.root()));
    let mut resource = resource.map_err(|error| vec![Problem::in_document(file, document, &error)])?;
    resource.scripts.add(file, document);
    let repeated = document.repeated_keys().iter().map(|key| {
        let message = format!("{}: the key is also on line {}; keep one", key.path, key.earlier_line);
        Problem::new(file, Some(key.line), message)
    });
    let invalid =
        crate::validate_settings(resource.settings.root().raw().as_bytes()).err().unwrap_or_default();
    let invalid = invalid.iter().map(|error| {
        let dot = if path.is_empty() || error.path().starts_with('[') { "" } else { "." };
        let mut message = error.to_string();
        let in_script = resource.scripts.locate(&mut message).map(|place| place.line);
        Problem::new(
            file,
            in_script.or_else(|| Some(document.line_of(&[path, dot, error.path()].concat()))),
            message,
        )
    });
    let problems: Vec<_> = repeated.chain(invalid).collect();
    if problems.is_empty() { Ok(resource) } else { Err(problems) }
}

impl PolicyResource {
    pub fn plain(settings: Node<'_>) -> Result<Self, json::Error> {
        Ok(Self {
            name: String::new(),
            settings: Document::parse(if settings.is_null() { "{}" } else { settings.raw() }.to_owned())?,
            mutating: true,
            is_monitor_mode: false,
            message: String::new(),
            scope: Scope::default(),
            grants: None,
            scripts: Scripts::default(),
            divided: None,
        })
    }

    fn read(resource: Node<'_>) -> Result<Self, json::Error> {
        let [settings, mutating, mode, message, grants] = resource.require("spec")?.fields([
            "settings",
            "mutating",
            "mode",
            "message",
            "contextAwareResources",
        ])?;
        if !matches!(&*mode.text()?, "" | "protect" | "monitor") {
            return Err(mode.error("expected protect or monitor"));
        }
        let grant = |grant: Node<'_>| {
            Ok((grant.require("apiVersion")?.text()?.into(), grant.require("kind")?.text()?.into()))
        };
        Ok(Self {
            name: resource.at(&["metadata", "name"])?.text()?.into(),
            mutating: mutating.bool()?.unwrap_or(true),
            is_monitor_mode: mode.is("monitor"),
            message: message.text()?.into(),
            scope: Scope::read(resource)?,
            grants: Some(grants.items()?.map(grant).collect::<Result<_, json::Error>>()?),
            ..Self::plain(settings)?
        })
    }

    /// The chart's values, as one policy. The keys under `parts` are not applied.
    fn of_values(values: Node<'_>) -> Result<Self, json::Error> {
        let all: Value = serde_json::from_str(values.raw()).map_err(serde::de::Error::custom)?;
        let resource = json!({"spec": {"namespaceSelector": values::namespace_selector(&all)}});
        let mut policy = Self {
            name: "of the chart".into(),
            is_monitor_mode: values.get("mode").is("monitor"),
            scope: Scope::read(Document::parse(resource.to_string())?.root())?,
            ..Self::plain(values.field("settings")?)?
        };
        let (root, mut edits) = (policy.settings.root(), Edits::default());
        if policy.is_monitor_mode && root.kind() == Kind::Object && root.get("mutate").raw() != "false" {
            edits.set(root, "monitor", "true".into())?;
            policy.settings = Document::parse(edits.apply(root))?;
        }
        Ok(policy)
    }

    /// Prepares [`Self::settings_for`].
    pub fn divide_customizations(&mut self) -> Result<(), json::Error> {
        let (root, mut by_kind) = (self.settings.root(), ByKind::default());
        if customizations(root).items()?.count() > 32 {
            customizations(root).items()?.for_each(|customization| by_kind.add(customization));
            self.divided = Some((with_customizations(root, "[]".into())?, by_kind));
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
            list => with_customizations(rest.root(), list).map(Cow::Owned),
        }
    }

    /// The value of `fromCluster` in a settings section. `None` if it is not set.
    pub fn reads_cluster(&self, section: &str) -> Option<bool> {
        self.settings.root().at(&[section, "fromCluster"]).and_then(Node::bool).ok()?
    }

    /// Switches on `fromCluster` in a section.
    pub fn enable_from_cluster(&mut self, section: &str) -> Result<(), json::Error> {
        let (root, mut edits) = (self.settings.root(), Edits::default());
        match root.field(section)? {
            node if node.kind() == Kind::Object => edits.set(node, "fromCluster", "true".into())?,
            _ => edits.set(root, section, json!({"fromCluster": true}).to_string())?,
        }
        self.settings = Document::parse(edits.apply(root))?;
        Ok(())
    }
}

fn customizations(settings: Node<'_>) -> Node<'_> {
    settings.get("interpreters").get("customizations")
}

fn with_customizations(settings: Node<'_>, list: String) -> Result<Document<'static>, json::Error> {
    let mut edits = Edits::default();
    edits.replace(customizations(settings), list);
    Document::parse(edits.apply(settings))
}
