//! `workloadKinds`: kinds that the settings describe by paths.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::field::Field;
use super::search::other_containers;
use super::{PodSetPaths, PodSets, Size, SizeError, Sizing, WorkloadKind};
use crate::json::{Error, Node};
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::k8s::{ApiResource, names, split_api_version};

/// A workload kind of your own, described without Lua.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CustomKind {
    /// Such as `media.example.com/v1`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(format_args!(r"{0}\.{0}/{1}", schema::DNS_SUBDOMAIN, schema::DNS_LABEL)))))]
    pub api_version: String,
    /// Such as `Renderer`.
    #[cfg_attr(
        feature = "offline",
        schemars(pattern(schema::whole("[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?")))
    )]
    pub kind: String,
    /// The plural name, such as `renderers`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(schema::DNS_LABEL))))]
    resource: String,
    /// Whether it has a scale subresource.
    #[serde(default)]
    scale: bool,
    /// Where it describes its Pods.
    #[cfg_attr(feature = "offline", schemars(length(min = 1)))]
    pod_sets: Vec<CustomPodSet>,
}

#[cfg(feature = "offline")]
const PATH: &str = r"[^.\[\]*${} ]+(\.[^.\[\]*${} ]+)*";

/// A number of identical Pods. Paths are dotted, such as `spec.template`.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CustomPodSet {
    /// A list or a map with one Pod set in each item. The other paths then start at the item.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    each: String,
    /// The Pod template.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(PATH))))]
    template: String,
    /// The number of Pods. With no path, or no value there, it is 1.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    count: String,
    /// An autoscaler's ceiling, which counts if it is above `count`.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    max_count: String,
}

/// The workload kinds that one request knows: those of the settings, then those of the table.
#[derive(Debug, Default)]
pub struct Kinds(Vec<CustomKind>);

impl Kinds {
    /// The key of the section in the settings.
    pub const SECTION: &str = "workloadKinds";

    pub fn read(section: Node<'_>) -> Result<Self, Error> {
        Ok(Self(if section.is_null() { Vec::new() } else { section.decode()? }))
    }

    pub fn find(&self, api_version: &str, kind: &str) -> Option<WorkloadKind<'_>> {
        let custom = self.0.iter().find(|custom| custom.kind == kind && custom.api_version == api_version);
        custom.map(CustomKind::row).or_else(|| super::workload(api_version, kind).copied())
    }

    pub fn iter(&self) -> impl Iterator<Item = WorkloadKind<'_>> {
        self.0.iter().map(CustomKind::row).chain(super::workloads().map(|row| *row as WorkloadKind<'_>))
    }
}

impl CustomKind {
    fn row(&self) -> WorkloadKind<'_> {
        WorkloadKind {
            reader: Some(size),
            scale: self.scale.then_some(""),
            ..WorkloadKind::new(
                ApiResource::new(&self.api_version, &self.kind, &self.resource),
                PodSets::Custom(&self.pod_sets),
            )
        }
    }

    /// Adds what is wrong with the entry, which lies at `source` in the settings.
    pub fn check(&self, source: Node<'_>, problems: &mut Vec<Error>) {
        let (group, version) = split_api_version(&self.api_version);
        let is_kind = self.kind.starts_with(char::is_alphabetic)
            && names::is_dns_label(&self.kind.to_ascii_lowercase());
        let checks = [
            (
                "apiVersion",
                group.contains('.') && names::is_dns_subdomain(group) && names::is_dns_label(version),
                "expected the group and version of a custom resource, such as media.example.com/v1",
            ),
            ("kind", is_kind, "expected a kind, such as Renderer"),
            (
                "resource",
                names::is_dns_label(&self.resource),
                "expected the plural name in lower case, such as renderers",
            ),
            (
                "podSets",
                !self.pod_sets.is_empty(),
                "list at least one Pod set, such as {template: spec.template}",
            ),
        ];
        problems.extend(
            checks.iter().filter(|(_, holds, _)| !holds).map(|(key, _, advice)| source.error_at(key, advice)),
        );
        for (source, set) in source.get("podSets").items().into_iter().flatten().zip(&self.pod_sets) {
            let paths = [
                ("each", &set.each),
                ("template", &set.template),
                ("count", &set.count),
                ("maxCount", &set.max_count),
            ];
            for (key, path) in paths.into_iter().filter(|(key, path)| *key == "template" || !path.is_empty())
            {
                if path
                    .split('.')
                    .any(|key| key.is_empty() || key.contains(['[', ']', '*', '$', '{', '}', ' ']))
                {
                    let advice = "expected keys joined by dots, such as spec.template; for a list or a map, use `each`";
                    problems.push(source.error_at(key, advice));
                }
            }
        }
    }
}

impl CustomPodSet {
    pub(super) fn paths(&self) -> PodSetPaths<'_> {
        let label = if self.each.is_empty() {
            &self.template
        } else {
            self.each.rsplit('.').next().unwrap_or_default()
        };
        let (each, count, max_count) = (&*self.each, &*self.count, &*self.max_count);
        PodSetPaths { label, each, count, max_count, ..PodSetPaths::new(&self.template) }
    }
}

/// A set that the object leaves out has no Pods. A path may also be wrong, so that is not passed in silence.
fn size(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let (mut size, mut counted) = (Size::default(), BTreeSet::new());
    for paths in kind.pod_sets.iter() {
        for (name, item) in paths.items(object)? {
            let (set, template) = (paths.pod_set(name, &item)?, item.at(paths.template)?);
            let has_count = set.count > 1;
            if template.node.get("spec").is_null() && (template.is_set() || has_count) {
                size.note_uncounted(&template.path, "there is no Pod template here, so the requests of these Pods were not counted; check the paths in workloadKinds");
            }
            counted.insert(template.node.id());
            size.sets.extend((template.is_set() || has_count).then_some(set));
        }
    }
    if size.sets.is_empty() {
        size.note_uncounted(
            "",
            "no Pod template was found, so nothing was counted; check the paths in workloadKinds",
        );
    } else if let Some(missed) = other_containers(object.node, &counted) {
        size.note_uncounted(
            &object.path_of(&missed.path_from(object.node)),
            "no Pod set leads to these containers, so they were not counted; check the paths in workloadKinds",
        );
    }
    Ok(size)
}
