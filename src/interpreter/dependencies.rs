//! The objects that a workload needs: their checks, their order, and which of them are optional.

use std::collections::BTreeMap;

use crate::json::{self, Error, Kind, Node};
use crate::k8s::Selector;

/// An object that a workload needs, or a set of them.
#[derive(Debug, Clone)]
pub struct Dependency {
    pub api_version: String,
    pub kind: String,
    /// Empty if the interpreter names none.
    pub namespace: String,
    /// Empty if there is a selector instead.
    pub name: String,
    pub selector: Option<Selector>,
    /// Whether each of the workload's references to it says `optional: true`.
    pub optional: bool,
    selector_json: Option<String>,
}

impl Dependency {
    /// An object of the core group.
    pub(super) fn core(kind: &str, namespace: &str, name: &str) -> Self {
        Self {
            api_version: "v1".into(),
            kind: kind.into(),
            namespace: namespace.into(),
            name: name.into(),
            selector: None,
            optional: false,
            selector_json: None,
        }
    }

    /// Checks an entry that conforms to its schema, where an empty string is absent.
    pub(super) fn read(entry: Node<'_>) -> Result<Self, Error> {
        let [namespace, name, selector] = entry.fields(["namespace", "name", "labelSelector"])?;
        let (api_version, kind) = (entry.require("apiVersion")?, entry.require("kind")?);
        if name.is_null() && selector.is_null() {
            return Err(entry.error("a name or a labelSelector is required"));
        }
        let selector = Some(selector).filter(|selector| !selector.is_null());
        Ok(Self {
            api_version: api_version.text()?.into(),
            selector: selector.map(Selector::read).transpose()?,
            selector_json: selector.map(|selector| selector.raw().into()),
            ..Self::core(&kind.text()?, &namespace.text()?, &name.text()?)
        })
    }

    pub(super) fn to_json(&self) -> String {
        let names = ["apiVersion", "kind", "namespace", "name"].into_iter().zip(self.identity());
        let names = names.filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key, json::quote(text)));
        json::object(names.chain(self.selector_json.clone().map(|selector| ("labelSelector", selector))))
    }

    fn identity(&self) -> [&str; 4] {
        [&self.api_version, &self.kind, &self.namespace, &self.name]
    }
}

/// Sorts the dependencies of `object`, drops duplicates and marks the optional ones.
pub fn normalize(found: Vec<Dependency>, object: Node<'_>) -> Vec<Dependency> {
    let mut references = References::new();
    for (key, member) in object.entries_or_empty().filter(|(key, _)| key != "status") {
        note_references(member, &key, &mut references);
    }
    let mut sorted = BTreeMap::new();
    for (position, dependency) in found.iter().enumerate() {
        // As in Karmada, entries with a selector never count as duplicates.
        sorted.insert((dependency.identity(), dependency.selector.is_some().then_some(position)), dependency);
    }
    let marked = sorted.into_values().map(|dependency| Dependency {
        optional: references.get(&format!("{}/{}", dependency.kind, dependency.name)) == Some(&true),
        ..dependency.clone()
    });
    marked.collect()
}

/// For each `Kind/name`, whether all references to it are optional.
type References = BTreeMap<String, bool>;

/// Finds references by Kubernetes' conventions, since an interpreter does not say which are optional:
/// `secretName: x`, `secretRef: {name: x}` and `{kind: Secret, name: x}`, and the same for ConfigMaps.
fn note_references(value: Node<'_>, parent_key: &str, references: &mut References) {
    if value.kind() == Kind::List {
        value.items_or_empty().for_each(|item| note_references(item, parent_key, references));
    }
    if value.kind() != Kind::Object
        || ["metadata", "annotations", "labels", "matchLabels", "nodeSelector"].contains(&parent_key)
    {
        return;
    }
    let Ok([stated_kind, optional]) = value.fields(["kind", "optional"]) else { return };
    for (key, member) in value.entries_or_empty() {
        if member.kind() != Kind::String {
            note_references(member, &key, references);
            continue;
        }
        let context = if key == "name" { parent_key } else { &key }.to_ascii_lowercase();
        for (kind, word) in [("Secret", "secret"), ("ConfigMap", "configmap")] {
            if context.contains(word) || (key == "name" && stated_kind.is(kind)) {
                let name = member.text_or_empty();
                *references.entry(format!("{kind}/{name}")).or_insert(true) &= optional.is_true();
            }
        }
    }
}
