//! The caps and the device checks read a workload in the same places.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::workload_sizes::{cap, object, recorded_sizes};
use crate::support::*;

const TYPO: &str = "typo.example/gpu";

/// The objects of the table of sizes, of `every-kind.json`, and of the operators' recordings.
fn samples() -> Vec<Value> {
    let files = fs::read_dir(project_file("e2e-tests/operators/recorded")).unwrap();
    let text = String::from_iter(files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()));
    let cases = text.lines().map(|line| serde_json::from_str(line).unwrap()).chain(recorded_sizes());
    let every_kind: Vec<Value> = serde_json::from_str(&read_case("every-kind.json")).unwrap();
    cases.map(|mut case| case["object"].take()).chain(every_kind).collect()
}

/// Adds the pointer of each container and of each object with limits or requests, with a patch that asks for [`TYPO`] there.
fn places(value: &Value, pointer: String, found: &mut Vec<(String, Value)>) {
    let limits = json!({"limits": {TYPO: 1}});
    let list = pointer.rsplit('/').nth(1).unwrap_or_default().to_lowercase();
    if value["limits"].is_object() || value["requests"].is_object() {
        found.push((pointer.clone(), limits));
    } else if value.is_object() && (list.ends_with("containers") || list == "sidecars") {
        found.push((pointer.clone(), json!({"resources": limits})));
    }
    let items = value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
    let members =
        value.as_object().into_iter().flatten().map(|(key, member)| (key.replace('/', "~1"), member));
    items.chain(members).for_each(|(key, inner)| places(inner, format!("{pointer}/{key}"), found));
}

#[test]
fn a_misspelt_alias_is_denied_wherever_a_cap_would_count_it() {
    let (mut tried, mut counted, mut unchecked) = (BTreeSet::new(), 0, Vec::new());
    for sample in samples() {
        let mut found = Vec::new();
        places(&sample, String::new(), &mut found);
        for (pointer, patch) in found {
            let place = format!("{} {}", sample["kind"], pointer.replace(char::is_numeric, ""));
            if !tried.insert(place.clone()) {
                continue;
            }
            let mut object = sample.clone();
            let target = object.pointer_mut(&pointer).unwrap();
            *target = merged(target, &patch);
            let names_it = |settings| validate_in(&[], &create(&object), &settings).message().contains(TYPO);
            if names_it(cap(TYPO, 0)) {
                counted += 1;
                unchecked.extend((!names_it(json!({"aliasDomains": ["typo.example"]}))).then_some(place));
            }
        }
    }
    assert!(counted > 100 && unchecked.is_empty(), "of {counted} places: {unchecked:#?}");
}

#[test]
fn a_denial_names_the_resources_of_rays_autoscaler_only_if_it_runs() {
    for (is_on, field) in [(true, "spec.autoscalerOptions.resources"), (false, "containers[0].resources")] {
        let spec = json!({
            "enableInTreeAutoscaling": is_on,
            "autoscalerOptions": {"resources": {"limits": {"cpu": 8}}},
            "headGroupSpec": {"template": {"spec": pod(&json!({"cpu": 2}))["spec"]}},
        });
        let cluster = object("ray.io/v1", "RayCluster", spec);
        validate(&create(&cluster), &cap("cpu", 1)).is_denied(403, &format!("{field}.limits.cpu: "));
    }
}
