//! What the parts declare, as data for the chart, the metadata and the offline checker.

use std::collections::BTreeMap;

use serde::Serialize;

use super::PARTS;
use crate::admission::{Call, Denies, Operation, Part, Read, Resources, Route, Scope};
use crate::k8s::ApiResource;
use crate::kinds::{self, Kind, Shape};

/// What a deployment of the policy has to know about it. `make generate` writes the chart's data from it.
#[derive(Debug, Clone)]
pub struct Facts {
    /// The table of workload kinds.
    pub kinds: Vec<KindFacts>,
    /// For each member of `spec.customizations`, the function that its script must define.
    pub functions: BTreeMap<&'static str, &'static str>,
    /// The parts, in the order in which they judge.
    pub parts: Vec<PartFacts>,
    /// Every resource that some part judges.
    pub resources: Vec<ApiResource<'static>>,
    /// The names of the raw queries.
    pub queries: Vec<&'static str>,
}

/// One kind with a Pod template.
#[derive(Debug, Clone)]
pub struct KindFacts {
    /// Its names and versions.
    pub resource: ApiResource<'static>,
    /// Whether it runs Pods, so that workload rules cover it.
    pub workload: bool,
    /// Whether it has a `scale` subresource.
    pub scale: bool,
    /// Whether it ends, so that rules on run time cover it.
    pub ends: bool,
    /// Whether its count may depend on another object.
    pub has_references: bool,
    /// Where it describes its Pods.
    pub templates: Vec<TemplateFacts>,
    /// Whether it can also name devices where those paths do not lead.
    pub has_other_devices: bool,
    /// Whether it holds whole objects of any kind.
    pub wraps: bool,
    /// The ServiceAccount in kube-system that creates its children.
    pub controller: Option<&'static str>,
}

/// One place where a kind describes its Pods.
#[derive(Debug, Clone)]
pub struct TemplateFacts {
    /// The path of a list or a map, at whose items `path` starts. Empty if it starts at the object.
    pub each: &'static str,
    /// A dotted path.
    pub path: &'static str,
    /// What is there, named as the keys of a Pod set in `workloadKinds`.
    pub shape: &'static str,
}

/// What one part wants and needs.
#[derive(Debug, Clone, Serialize)]
pub struct PartFacts {
    /// Its key under `parts` in the chart's values.
    #[serde(skip)]
    pub name: &'static str,
    /// Its top-level keys in the settings.
    pub sections: Vec<&'static str>,
    /// Those of them that an exception may name. The value says whether the section holds named rules.
    pub denying: BTreeMap<&'static str, bool>,
    /// The requests that it judges, by the name of each route.
    pub routes: BTreeMap<&'static str, Vec<WebhookRule>>,
    /// For each settings key, the names of the reads that it causes.
    pub keys: BTreeMap<&'static str, Vec<&'static str>>,
    /// The grants that each read needs.
    pub reads: BTreeMap<&'static str, Vec<Grant>>,
    /// For each settings key, the members of `spec.customizations` whose scripts it may run.
    pub scripts: BTreeMap<&'static str, Vec<&'static str>>,
    /// Named lists of users that it treats specially.
    pub accounts: BTreeMap<&'static str, Vec<String>>,
    /// Other named lists that its template needs.
    pub names: BTreeMap<&'static str, Vec<&'static str>>,
}

/// A rule of an admission webhook.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WebhookRule {
    /// One group.
    pub api_groups: [&'static str; 1],
    /// Its versions, or `*`.
    pub api_versions: Vec<&'static str>,
    /// Plural names, each perhaps with a subresource.
    pub resources: Vec<String>,
    /// Such as `CREATE`.
    pub operations: Vec<&'static str>,
}

/// The right to read one kind.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: &'static str,
    /// The plural name.
    pub resource: &'static str,
    /// For the RBAC.
    pub verbs: Vec<&'static str>,
    /// Whether the module asks RBAC before it lists the kind.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub asks: bool,
    /// Kubewarden's names for the host calls.
    #[serde(skip)]
    pub capabilities: Vec<&'static str>,
    /// The workload kind for whose requests alone this is read.
    #[serde(skip)]
    pub of: Option<ApiResource<'static>>,
}

/// The facts of this build.
pub fn facts() -> Facts {
    Facts {
        kinds: kinds::all().map(kind_facts).collect(),
        functions: crate::interpreter::Operation::ALL
            .map(|operation| (operation.field(), operation.function()))
            .into(),
        parts: PARTS.iter().map(part_facts).collect(),
        resources: judged_resources().collect(),
        queries: PARTS.iter().flat_map(|part| part.queries).map(|query| query.name).collect(),
    }
}

/// Every resource that some part judges.
pub fn judged_resources() -> impl Iterator<Item = ApiResource<'static>> {
    PARTS.iter().flat_map(|part| part.routes).flat_map(resources)
}

/// Each section that has a `fromCluster` key, with what it then reads.
pub fn cluster_sources() -> impl Iterator<Item = (&'static str, &'static [ApiResource<'static>])> {
    let reads = PARTS.iter().flat_map(|part| (part.reads)());
    reads.filter_map(|(key, read)| Some((key.strip_suffix(".fromCluster")?, read.resources)))
}

fn kind_facts(row: &Kind<'static>) -> KindFacts {
    let mut templates = Vec::new();
    let mut has_other_devices = row.other_devices.is_some();
    for (each, place) in
        row.pod_sets.iter().flat_map(|paths| paths.templates().map(move |place| (paths.each, place)))
    {
        // The chart's conditions follow one list, not a list in each item of another.
        if place.is_list && !each.is_empty() {
            has_other_devices = true;
            continue;
        }
        let (each, path) = if place.is_list { (place.path, "") } else { (each, place.path) };
        let shape = match place.shape {
            Shape::Template => "template",
            Shape::PodSpec => "podSpec",
            Shape::Container => "container",
            Shape::Resources | Shape::Shares | Shape::NamedDevice => "resources",
        };
        templates.push(TemplateFacts { each, path, shape });
    }
    KindFacts {
        resource: row.resource,
        workload: row.is_workload,
        scale: row.scale.is_some(),
        ends: row.ending.is_some(),
        has_references: !row.gets.is_empty(),
        templates,
        has_other_devices,
        wraps: row.wraps.is_some(),
        controller: row.controller,
    }
}

fn part_facts(part: &Part) -> PartFacts {
    let (mut keys, mut reads) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    // Any part's exceptions may have a selector.
    for (key, read) in (part.reads)().into_iter().chain([("namespaceSelector", &Scope::READ)]) {
        keys.entry(key).or_default().push(read.name);
        reads.insert(read.name, grants(read));
    }
    PartFacts {
        name: part.name,
        sections: part.sections.iter().map(|section| section.key).collect(),
        denying: (part.sections.iter())
            .filter(|section| section.denies != Denies::Never)
            .map(|section| (section.key, section.denies == Denies::ByRule))
            .collect(),
        routes: part.routes.iter().map(|route| (route.name, webhook_rules(route))).collect(),
        keys,
        reads,
        scripts: (part.scripts)().into_iter().collect(),
        names: (part.names)().into_iter().collect(),
        accounts: (part.accounts)().into_iter().collect(),
    }
}

pub(super) fn resources(route: &Route) -> Vec<ApiResource<'static>> {
    match route.resources {
        Resources::These(resources) => resources.to_vec(),
        Resources::Workloads(wanted) => {
            kinds::all().filter(|row| wanted(row)).map(|row| row.resource).collect()
        }
        Resources::Others => Vec::new(),
    }
}

/// One rule for the resources that share a group and its versions.
fn webhook_rules(route: &Route) -> Vec<WebhookRule> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for resource in resources(route) {
        let name = match route.subresource {
            "" => resource.plural.into(),
            subresource => format!("{}/{subresource}", resource.plural),
        };
        names.entry((resource.group(), Vec::from_iter(resource.versions()))).or_default().push(name);
    }
    let rules = names.into_iter().map(|((group, api_versions), mut resources)| {
        resources.sort();
        let operations = route.operations.iter().copied().map(Operation::name).collect();
        WebhookRule { api_groups: [group], api_versions, resources, operations }
    });
    rules.collect()
}

fn grants(read: &Read) -> Vec<Grant> {
    let mut resources: Vec<_> = read.resources.iter().map(|resource| (*resource, None)).collect();
    for row in kinds::workloads() {
        resources.extend((read.for_kind)(row).into_iter().map(|resource| (resource, Some(row.resource))));
    }
    // The host serves a list from a watch.
    let (mut verbs, capabilities): (Vec<&[_]>, Vec<_>) = (read.calls.iter())
        .map(|call| match call {
            Call::Get => (&["get"][..], "get_resource"),
            Call::ListNamespace => (&["list", "watch"][..], "list_resources_by_namespace"),
            Call::ListAll => (&["list", "watch"][..], "list_resources_all"),
            Call::CanI => (&[][..], "can_i"),
        })
        .unzip();
    verbs.dedup();
    let mut grants = Vec::new();
    for (resource, of) in resources {
        grants.extend(resource.versions().map(|version| Grant {
            api_version: crate::k8s::api_version(resource.group(), version),
            kind: resource.kind,
            resource: resource.plural,
            verbs: verbs.concat(),
            asks: read.calls.contains(&Call::CanI),
            capabilities: capabilities.clone(),
            of,
        }));
    }
    grants
}
