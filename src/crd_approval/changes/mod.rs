//! The breaking changes between two revisions of a CustomResourceDefinition.
//!
//! A change is breaking if an object or a request that was valid is now refused, or if stored data is lost or changes its
//! meaning. What cannot be proved harmless counts too. The API server has validated both CRDs, so a value of the wrong
//! type is taken for absent.

mod cel;
mod constraints;
mod pattern;
mod schema;

use serde::Serialize;

use self::schema::Effect;
use crate::json::{Error, Node, canonical};

/// One breaking change.
#[derive(Debug, Clone, Serialize)]
pub struct Change {
    /// Empty if it concerns all versions.
    pub version: String,
    /// In an object, such as `spec.ports[].name`. Empty for the whole object or the whole version.
    pub field: String,
    /// The old and the new constraint, and who breaks.
    pub message: String,
    /// The path in the new CRD.
    #[serde(skip)]
    pub location: String,
    /// Whether only alpha versions are affected, which promise no compatibility.
    #[serde(skip)]
    pub is_alpha: bool,
}

/// The work that one comparison may spend on proofs. Past it, a changed pattern or alternative is only reported.
struct Budget(usize);

impl Budget {
    /// `None` if too little is left.
    fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

/// The `spec` of one of the two CRDs.
struct Definition<'a> {
    spec: Node<'a>,
    versions: Vec<Version<'a>>,
    /// `spec.preserveUnknownFields`, which only a CRD from before Kubernetes 1.16 has.
    keeps_unknown: bool,
}

struct Version<'a> {
    name: String,
    location: String,
    node: Node<'a>,
    schema: Node<'a>,
}

impl<'a> Definition<'a> {
    fn read(crd: Node<'a>) -> Result<Self, Error> {
        let (spec, mut versions) = (crd.require("spec")?, Vec::new());
        for (position, node) in spec.field("versions")?.items()?.enumerate() {
            versions.push(Version {
                name: node.require("name")?.text()?.into(),
                location: format!("spec.versions[{position}]"),
                schema: node.at_path("schema.openAPIV3Schema")?,
                node,
            });
        }
        Ok(Self { spec, versions, keeps_unknown: is_true(spec.get("preserveUnknownFields")) })
    }

    fn storage(&self) -> Option<&Version<'a>> {
        self.versions.iter().find(|version| is_true(version.node.get("storage")))
    }

    fn converts(&self) -> bool {
        self.spec.get("conversion").get("strategy").is("Webhook")
    }

    /// A name under `spec.names`, with the API server's default.
    fn name(&self, key: &str) -> String {
        let name = |key| self.spec.get("names").get(key).text().unwrap_or_default();
        match (key, name(key)) {
            ("singular", stated) if stated.is_empty() => name("kind").to_ascii_lowercase(),
            ("listKind", stated) if stated.is_empty() => [&name("kind"), "List"].concat(),
            (_, stated) => stated.into(),
        }
    }
}

impl Version<'_> {
    fn is_served(&self) -> bool {
        self.node.get("served").raw() != "false"
    }

    fn is_alpha(&self) -> bool {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let numbers = self.name.strip_prefix('v').and_then(|name| name.split_once("alpha"));
        numbers.is_some_and(|(major, minor)| is_number(major) && is_number(minor))
    }

    fn change(&self, field: &str, location: String, message: String) -> Change {
        Change {
            version: self.name.clone(),
            field: field.into(),
            message,
            location,
            is_alpha: self.is_alpha(),
        }
    }
}

fn is_true(value: Node<'_>) -> bool {
    value.raw() == "true"
}

fn items(list: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    list.items().into_iter().flatten()
}

/// The items of `list` that `other` lacks, as JSON text.
fn missing_items(list: Node<'_>, other: Node<'_>) -> Vec<String> {
    let mut present = std::collections::BTreeSet::new();
    present.extend(items(other).map(canonical));
    items(list).map(canonical).filter(|item| present.insert(item.clone())).collect()
}

/// All breaking changes from `old` to `new`: those of the whole CRD first, and then those of each old version.
pub fn compare(old: Node<'_>, new: Node<'_>) -> Result<Vec<Change>, Error> {
    let stored = old.get("status").get("storedVersions");
    let (old, new, budget) = (&Definition::read(old)?, &Definition::read(new)?, &mut Budget(500_000));
    let (mut changes, mut by_name) = (whole_definition(old, new), std::collections::BTreeMap::new());
    by_name.extend(new.versions.iter().map(|version| (&version.name, version)));
    for before in &old.versions {
        let is_stored =
            is_true(before.node.get("storage")) || items(stored).any(|name| name.is(&before.name));
        let Some(after) = by_name.get(&before.name) else {
            let who = match (is_stored, before.is_served()) {
                (true, _) => "the objects that are stored in it cannot be read",
                (false, true) => "its clients get 404",
                (false, false) => continue,
            };
            changes.push(before.change("", "spec.versions".into(), format!("the version is removed; {who}")));
            continue;
        };
        if before.is_served() && !after.is_served() {
            let message = "the version was served and is no longer served; its clients get 404".into();
            changes.push(before.change("", after.location.clone() + ".served", message));
        } else if before.is_served() {
            changes.extend(endpoints(before, after));
        }
        // The schema of a version that no client can use matters only for what is stored in it.
        let is_served = before.is_served() && after.is_served();
        if is_served || is_stored {
            let found = schema::compare(
                (before.schema, old.keeps_unknown),
                (after.schema, new.keeps_unknown),
                budget,
            );
            for found in found.into_iter().filter(|found| is_served || found.effect != Effect::Refuses) {
                changes.push(found.in_version(before, after));
            }
        }
        if is_served {
            let mut lost = lost_in_storage(before, old, new, budget);
            lost.retain(|lost| {
                !changes.iter().any(|known| known.version == lost.version && known.field == lost.field)
            });
            changes.append(&mut lost);
        }
    }
    Ok(changes)
}

fn whole_definition(old: &Definition<'_>, new: &Definition<'_>) -> Vec<Change> {
    let mut found = Vec::new();
    for key in ["group", "scope"].into_iter().filter(|key| !old.spec.get(key).same_as(new.spec.get(key))) {
        let (before, after) = (canonical(old.spec.get(key)), canonical(new.spec.get(key)));
        found.push((
            format!("spec.{key}"),
            format!("the {key} changes from {before} to {after}; every client uses the wrong URL"),
        ));
    }
    let is_renamed = old.name("kind") != new.name("kind");
    for key in if is_renamed { &["kind", "plural"][..] } else { &["plural", "singular", "listKind"] } {
        let (before, after) = (old.name(key), new.name(key));
        if before != after {
            let message =
                format!("the {key} changes from {before} to {after}; manifests and clients that use it fail");
            found.push((format!("spec.names.{key}"), message));
        }
    }
    let short_names = |definition: &Definition<'_>| {
        Vec::from_iter(items(definition.spec.get("names").get("shortNames")).map(canonical))
    };
    for name in short_names(old).into_iter().filter(|name| !short_names(new).contains(name)) {
        found.push((
            "spec.names.shortNames".into(),
            format!("the short name {name} is dropped; kubectl commands that use it fail"),
        ));
    }
    let differ = |pair: &[Version<'_>]| matches!(pair, [a, b] if !a.schema.same_as(b.schema));
    if old.converts() && !new.converts() && new.versions.windows(2).any(differ) {
        let message = "the conversion changes from Webhook to None; objects that are stored in another version are read unconverted";
        found.push(("spec.conversion".into(), message.into()));
    }
    if old.keeps_unknown && !new.keeps_unknown {
        let message = "preserveUnknownFields changes from true to false, which switches pruning on; stored fields that the schema lacks are lost";
        found.push(("spec.preserveUnknownFields".into(), message.into()));
    }
    let is_alpha = old.versions.iter().all(Version::is_alpha);
    let change = |(location, message)| Change {
        version: String::new(),
        field: String::new(),
        message,
        location,
        is_alpha,
    };
    found.into_iter().map(change).collect()
}

/// The subresources and field selectors of a version that stays served.
fn endpoints(before: &Version<'_>, after: &Version<'_>) -> Vec<Change> {
    let mut found = Vec::new();
    let (old, new) = (before.node.get("subresources"), after.node.get("subresources"));
    for (name, who) in [
        ("status", "controllers that write the status get 404"),
        ("scale", "autoscalers and kubectl scale get 404"),
    ] {
        if !old.get(name).is_null() && new.get(name).is_null() {
            found.push(("subresources", format!("the {name} subresource is dropped; {who}")));
        }
    }
    for key in ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"]
        .into_iter()
        .filter(|_| !new.get("scale").is_null())
    {
        let (old, new) = (old.get("scale").get(key), new.get("scale").get(key));
        if !old.is_null() && !old.same_as(new) {
            let (old, new) = (canonical(old), constraints::shown(new));
            found.push((
                "subresources.scale",
                format!(
                    "the scale subresource's {key} changes from {old} to {new}; autoscalers use another field"
                ),
            ));
        }
    }
    for field in missing_items(before.node.get("selectableFields"), after.node.get("selectableFields")) {
        found.push((
            "selectableFields",
            format!("the selectable field {field} is dropped; lists that select by it are refused"),
        ));
    }
    found
        .into_iter()
        .map(|(place, message)| before.change("", format!("{}.{place}", after.location), message))
        .collect()
}

/// With no conversion webhook, an object of any version is pruned and defaulted by the schema of the storage version.
fn lost_in_storage(
    version: &Version<'_>,
    old: &Definition<'_>,
    new: &Definition<'_>,
    budget: &mut Budget,
) -> Vec<Change> {
    let mut pruned = |definition: &Definition<'_>| {
        let storage =
            definition.storage().filter(|storage| storage.name != version.name && !definition.converts());
        let compare = |storage: &Version<'_>| {
            schema::compare(
                (version.schema, old.keeps_unknown),
                (storage.schema, definition.keeps_unknown),
                budget,
            )
        };
        let mut found = storage.map(compare).unwrap_or_default();
        found.retain(|found| matches!(found.effect, Effect::Prunes | Effect::AddsDefault));
        found
    };
    let (mut lost, Some(storage)) = (pruned(new), new.storage()) else { return Vec::new() };
    if !lost.is_empty() {
        let mut lost_before = std::collections::BTreeSet::new();
        lost_before.extend(pruned(old).into_iter().map(|found| (found.field, found.effect)));
        lost.retain(|found| !lost_before.contains(&(found.field.clone(), found.effect)));
    }
    let change = |found: schema::Found| {
        let (does, result) = match found.effect {
            Effect::AddsDefault => {
                ("has a default for this", "objects that leave it out change their meaning")
            }
            _ => ("does not keep this", "what clients write here is lost"),
        };
        let message = format!(
            "the storage version {} {does}, and there is no conversion webhook; {result}",
            storage.name
        );
        Change { message, ..found.in_version(version, storage) }
    };
    lost.into_iter().map(change).collect()
}
