//! The chart's row for each kind. `templates/_kinds.tpl` explains the keys, and writes such rows for custom kinds.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tidewaiter::{Grant, KindFacts, PartFacts};

pub fn group(kind: &KindFacts) -> &str {
    kind.api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// The row, with its key. `workloads` is the part that has the workload rules.
pub fn row(kind: &KindFacts, workloads: &PartFacts) -> (String, Value) {
    let (group, name) = (group(kind), format!("{} {}", kind.api_version, kind.kind));
    let rule = |versions: &[&str], resource: &str, operations: &[&str]| json!({"apiGroups": [group], "apiVersions": versions, "resources": [resource], "operations": operations});
    let writes = |versions: &[&str]| rule(versions, kind.resource, &["CREATE", "UPDATE"]);

    let version = |version: &&str| {
        let api_version = if group.is_empty() { version.to_string() } else { format!("{group}/{version}") };
        json!({"name": format!("{api_version} {}", kind.kind), "audit": writes(&[version])})
    };
    let mut subresources = Vec::new();
    for route in workloads.routes.values().flatten().filter(|route| route.api_groups == [group]) {
        let own = route.resources.iter().filter(|name| name.starts_with(&format!("{}/", kind.resource)));
        subresources.extend(own.map(|name| rule(&route.api_versions, name, &route.operations)));
    }
    let mut reads = BTreeMap::<_, Vec<&Grant>>::new();
    for (read, grants) in &workloads.reads {
        for grant in grants.iter().filter(|grant| grant.of.as_ref() == Some(&name)) {
            reads.entry(read).or_default().push(grant);
        }
    }
    // An operator that takes less than a whole template fills in the rest, and may add a device.
    let is_partial = kind.templates.iter().all(|place| place.shape != "template");
    let row = json!({
        "resource": format!("{group}/{}", kind.resource),
        "source": if kind.native { "native" } else { "operator" },
        "workload": kind.workload,
        "ends": kind.ends,
        "unseen": is_partial || kind.has_other_devices || kind.has_references,
        "trustedOwner": kind.controller.map(|_| &name),
        "rule": if kind.native { writes(&kind.versions) } else { rule(&kind.versions, kind.resource, &["*"]) },
        "versions": Value::from_iter(kind.versions.iter().map(version)),
        "subresources": subresources,
        "reads": reads,
    });
    (name, row)
}
