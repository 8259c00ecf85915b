//! The chart's row for each kind. `templates/_kinds.tpl` explains the keys, and writes such rows for custom kinds.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tidewaiter::k8s::api_version;
use tidewaiter::{Grant, KindFacts, PartFacts};

/// The row, with its key. `workloads` is the part that has the workload rules.
pub fn row(kind: &KindFacts, workloads: &PartFacts) -> (String, Value) {
    let resource = kind.resource;
    let (group, name) = (resource.group(), format!("{} {}", resource.api_version, resource.kind));
    let versions = Vec::from_iter(resource.versions());
    let rule = |versions: &[&str], resource: &str, operations: &[&str]| json!({"apiGroups": [group], "apiVersions": versions, "resources": [resource], "operations": operations});
    let writes = |versions: &[&str]| rule(versions, resource.plural, &["CREATE", "UPDATE"]);

    let version = |version: &&str| json!({"name": format!("{} {}", api_version(group, version), resource.kind), "audit": writes(&[version])});
    let mut subresources = Vec::new();
    for route in workloads.routes.values().flatten().filter(|route| route.api_groups == [group]) {
        let own = route.resources.iter().filter(|name| name.starts_with(&format!("{}/", resource.plural)));
        subresources.extend(own.map(|name| rule(&route.api_versions, name, &route.operations)));
    }
    let mut reads = BTreeMap::<_, Vec<&Grant>>::new();
    for (read, grants) in &workloads.reads {
        for grant in grants.iter().filter(|grant| grant.of == Some(resource)) {
            reads.entry(read).or_default().push(grant);
        }
    }
    // An operator that takes less than a whole template fills in the rest, and may add a device.
    let is_partial = kind.templates.iter().all(|place| place.shape != "template");
    let row = json!({
        "resource": format!("{group}/{}", resource.plural),
        "source": if resource.is_native() { "native" } else { "operator" },
        "workload": kind.workload,
        "ends": kind.ends,
        "unseen": is_partial || kind.has_other_devices || kind.has_references,
        "trustedOwner": kind.controller.map(|_| &name),
        "rule": if resource.is_native() { writes(&versions) } else { rule(&versions, resource.plural, &["*"]) },
        "versions": Value::from_iter(versions.iter().map(version)),
        "subresources": subresources,
        "reads": reads,
    });
    (name, row)
}
