//! What CEL needs to find the Pod templates of a workload, for the chart's `_templates.tpl`.
//!
//! There, `kind` is such as `apps/Deployment`, and `side` is the new or the old object.

use serde_json::{Value, json};
use tidewaiter::{KindFacts, TemplateFacts};

/// The branches for Kubernetes' own kinds, and for each operator's kind the `[each, path, shape]` of its templates.
pub fn facts(kinds: &[KindFacts]) -> Value {
    // A Pod has a condition of its own.
    let kinds =
        || kinds.iter().filter(|kind| (kind.resource.api_version, kind.resource.kind) != ("v1", "Pod"));
    let with_paths = || kinds().filter(|kind| !kind.templates.is_empty());
    json!({
        "nativeKinds": branches(with_paths().filter(|kind| kind.resource.is_native())),
        "places": Value::from_iter(with_paths().filter(|kind| !kind.resource.is_native()).map(|kind| (name(kind), places(kind)))),
        "wrappers": Value::from_iter(kinds().filter(|kind| kind.wraps).map(name)),
        "kindsWithOtherDevices": Value::from_iter(kinds().filter(|kind| kind.has_other_devices).map(name)),
    })
}

fn name(kind: &KindFacts) -> String {
    format!("{}/{}", kind.resource.group(), kind.resource.kind)
}

/// Lines of the form `test ? templates :`. Kinds with the same paths share one.
fn branches<'a>(kinds: impl Iterator<Item = &'a KindFacts>) -> Vec<String> {
    let mut branches = Vec::<(Vec<String>, String)>::new();
    for kind in kinds {
        let templates = Vec::from_iter(kind.templates.iter().map(template_at)).join(" + ");
        match branches.iter_mut().find(|(_, known)| *known == templates) {
            Some((names, _)) => names.push(name(kind)),
            None => branches.push((vec![name(kind)], templates)),
        }
    }
    let line =
        |(names, templates): &(Vec<_>, _)| format!("kind in ['{}'] ? {templates} :", names.join("', '"));
    branches.iter().map(line).collect()
}

fn template_at(place: &TemplateFacts) -> String {
    assert!(place.each.is_empty() && place.shape == "template", "no CEL for {}", place.path);
    let indexes = String::from_iter(place.path.split_terminator('.').map(|key| format!("[?'{key}']")));
    format!("[optional.of(side){indexes}]")
}

fn places(kind: &KindFacts) -> Value {
    kind.templates.iter().map(|place| json!([place.each, place.path, place.shape])).collect()
}
