//! A CustomResourceDefinition and its versions.

use std::collections::BTreeSet;

use super::Change;
use crate::json::{Error, Node};

/// The `spec` of one of the two CRDs.
pub struct Definition<'a> {
    pub spec: Node<'a>,
    pub versions: Vec<Version<'a>>,
    /// The position of the storage version.
    storage: Option<usize>,
    /// Whether a webhook converts between the versions.
    pub converts: bool,
    /// `spec.preserveUnknownFields`, which only a CRD from before Kubernetes 1.16 has.
    pub keeps_unknown: bool,
}

pub struct Version<'a> {
    pub name: String,
    pub location: String,
    pub node: Node<'a>,
    pub schema: Node<'a>,
    /// Whether objects may be stored in it.
    pub is_stored: bool,
    /// That of its CRD.
    pub keeps_unknown: bool,
}

impl<'a> Definition<'a> {
    pub fn read(crd: Node<'a>) -> Result<Self, Error> {
        let (spec, mut versions, mut stored) = (crd.require("spec")?, Vec::new(), BTreeSet::new());
        stored.extend(
            crd.get("status").get("storedVersions").items_or_empty().filter_map(|name| name.text().ok()),
        );
        let keeps_unknown = spec.get("preserveUnknownFields").is_true();
        for (position, node) in spec.field("versions")?.items()?.enumerate() {
            let name = node.require("name")?.text()?;
            versions.push(Version {
                is_stored: node.get("storage").is_true() || stored.contains(&name),
                name: name.into(),
                location: format!("spec.versions[{position}]"),
                schema: node.at_path("schema.openAPIV3Schema")?,
                node,
                keeps_unknown,
            });
        }
        Ok(Self {
            spec,
            storage: versions.iter().position(|version| version.node.get("storage").is_true()),
            versions,
            converts: spec.get("conversion").get("strategy").is("Webhook"),
            keeps_unknown,
        })
    }

    pub fn storage(&self) -> Option<&Version<'a>> {
        self.versions.get(self.storage?)
    }

    /// A name under `spec.names`, with the API server's default.
    pub fn name(&self, key: &str) -> String {
        let name = |key| self.spec.get("names").get(key).text_or_empty();
        match (key, name(key)) {
            ("singular", stated) if stated.is_empty() => name("kind").to_ascii_lowercase(),
            ("listKind", stated) if stated.is_empty() => [&name("kind"), "List"].concat(),
            (_, stated) => stated.into(),
        }
    }
}

impl Version<'_> {
    pub fn is_served(&self) -> bool {
        self.node.get("served").raw() != "false"
    }

    pub fn is_alpha(&self) -> bool {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let numbers = self.name.strip_prefix('v').and_then(|name| name.split_once("alpha"));
        numbers.is_some_and(|(major, minor)| is_number(major) && is_number(minor))
    }

    /// Makes `change` one of this version. Its location so far starts at `holder`, which is a version of the new CRD.
    pub fn own(&self, change: Change, holder: &Self) -> Change {
        let location = [&holder.location, ".", &change.location].concat();
        Change { version: self.name.clone(), is_alpha: self.is_alpha(), location, ..change }
    }
}
