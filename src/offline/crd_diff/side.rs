//! The CRDs of the old or of the new side of a comparison.

use std::collections::BTreeMap;

use super::API_VERSION;
use crate::crd_approval::changes::Definition;
use crate::json::{self, Kind, Node};
use crate::offline::{Inputs, Manifest, Problem};

#[derive(Default)]
pub struct Side {
    pub crds: BTreeMap<Box<str>, Manifest>,
    /// Documents of the kind of a CRD that only patch one, as those for Kustomize do.
    patches: Vec<Manifest>,
    problems: Vec<Problem>,
}

impl Side {
    pub fn read(Inputs { manifests, mut problems }: Inputs) -> Self {
        problems.retain(|problem| !problem.is_foreign);
        let mut side = Self { problems, ..Self::default() };
        for manifest in manifests.iter().filter(|manifest| manifest.is_crd() && !manifest.is_request) {
            if let Err(error) = side.add(manifest) {
                side.problems.push(manifest.problem(error.path(), &error));
            }
        }
        side
    }

    fn add(&mut self, manifest: &Manifest) -> Result<(), json::Error> {
        let parsed = manifest.document.parse()?;
        let (crd, spec) = (parsed.root(), parsed.root().field("spec")?);
        if spec.fields(["group", "names", "versions"])?.iter().all(|value| value.is_null()) {
            self.patches.push(manifest.clone());
            return Ok(());
        }
        if *manifest.api_version != *API_VERSION {
            let message = format!("expected {API_VERSION}; Kubernetes serves no other since 1.22");
            return Err(crd.error_at("apiVersion", message));
        }
        check(crd)?;
        let Some(first) = self.crds.get(&manifest.name) else {
            self.crds.insert(manifest.name.clone(), manifest.clone());
            return Ok(());
        };
        if first.document.parse()?.root().get("spec").same_as(spec) {
            return Ok(());
        }
        let (name, file, line) = (&manifest.name, &first.file, first.document.line());
        let message = format!("{file}:{line} defines {name} in another way; name only one of the two");
        Err(crd.error_at("metadata.name", message))
    }

    /// A patch is an error if `other` has its CRD and this side does not. It may be a CRD that was cut short.
    pub fn errors(&self, other: &Self) -> Vec<Problem> {
        let is_alone = |patch: &&Manifest| {
            !self.crds.contains_key(&patch.name)
                && (other.crds.contains_key(&patch.name) || self.crds.is_empty())
        };
        let problem = |patch: &Manifest| {
            let message = format!(
                "the CRD {} has no group, names or versions; if this is a patch, compare the built manifests",
                patch.name
            );
            patch.problem("", message)
        };
        self.problems.iter().cloned().chain(self.patches.iter().filter(is_alone).map(problem)).collect()
    }

    pub fn note(&self) -> Option<String> {
        let patch = self.patches.iter().find(|patch| self.crds.contains_key(&patch.name))?;
        Some(format!(
            "patches such as {} are not applied; if one adds a conversion webhook, compare the output of `kubectl kustomize`",
            patch.file
        ))
    }
}

/// No API server has seen a file. The comparison would take a part that is missing or mistyped for one that allows anything.
fn check(crd: Node<'_>) -> Result<(), json::Error> {
    let (spec, definition) = (crd.require("spec")?, Definition::read(crd)?);
    crd.require("metadata")?.require("name")?;
    spec.require("group")?.text()?;
    spec.require("names")?.require("kind")?.text()?;
    if !["", "Namespaced", "Cluster"].contains(&&*spec.get("scope").text()?) {
        return Err(spec.error_at("scope", "expected Namespaced or Cluster"));
    }
    if definition.versions.is_empty() {
        return Err(spec.error_at("versions", "a CRD needs at least one version"));
    }
    for version in &definition.versions {
        version.node.fields(["served", "storage"])?.into_iter().try_for_each(|flag| flag.bool().map(drop))?;
        if !definition.keeps_unknown {
            check_schema(version.node.require("schema")?.require("openAPIV3Schema")?)?;
        }
    }
    Ok(())
}

fn check_schema(schema: Node<'_>) -> Result<(), json::Error> {
    let [kind, properties, items, additional, required, choices, rules] = schema.fields([
        "type",
        "properties",
        "items",
        "additionalProperties",
        "required",
        "enum",
        "x-kubernetes-validations",
    ])?;
    kind.text()?;
    [required, choices, rules].into_iter().try_for_each(|list| list.items().map(drop))?;
    let below =
        [items, additional].into_iter().filter(|schema| !matches!(schema.kind(), Kind::Null | Kind::Bool));
    properties.entries()?.map(|(_, schema)| schema).chain(below).try_for_each(check_schema)
}
