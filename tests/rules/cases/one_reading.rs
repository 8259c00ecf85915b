//! The caps and the device checks read a workload in the same places.

use std::collections::BTreeSet;
use std::fs;

use rstest::rstest;
use serde_json::{Value, json};

use super::workload_sizes::{cap, object, recorded_sizes, rule};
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

#[test]
fn a_share_that_an_alias_adds_counts_in_a_template_as_in_its_pod() {
    let alias = json!({"name": "example.com/half", "resource": "example.com/slot", "annotations": {"gpu-fraction": "0.5"}});
    let settings = merged(&cap("nvidia.com/gpu", 8), &json!({"deviceAliases": [alias]}));
    let judge = |replicas, count| {
        validate(&create(&deployment(replicas, &pod(&json!({"example.com/half": count})))), &settings)
    };
    judge(16, 1).passes();
    judge(18, 0).passes();
    judge(18, 1).is_denied(403, "request 9 of nvidia.com/gpu");
}

fn secret_env(name: &str) -> Value {
    json!([{"name": "A", "valueFrom": {"secretKeyRef": {"name": name, "key": "a"}}}])
}

#[rstest]
#[case("tekton.dev/v1", "TaskRun", json!({"taskSpec": {"steps": [{"env": secret_env("gone")}]}}))]
#[case("tekton.dev/v1", "TaskRun", json!({"taskSpec": {"sidecars": [{"env": secret_env("gone")}]}}))]
#[case("tekton.dev/v1", "TaskRun", json!({"taskSpec": {"stepTemplate": {"env": secret_env("gone")}}}))]
#[case("tekton.dev/v1", "TaskRun", json!({"podTemplate": {"imagePullSecrets": [{"name": "gone"}]}}))]
#[case("argoproj.io/v1alpha1", "Workflow", json!({"templateDefaults": {"script": {"env": secret_env("gone")}}}))]
#[case("argoproj.io/v1alpha1", "Workflow", json!({"templates": [{"volumes": [{"secret": {"secretName": "gone"}}]}]}))]
#[case("argoproj.io/v1alpha1", "CronWorkflow", json!({"workflowSpec": {"imagePullSecrets": [{"name": "gone"}]}}))]
#[case("ray.io/v1", "RayCluster", json!({"autoscalerOptions": {"env": secret_env("gone")}}))]
#[case("apps.nvidia.com/v1alpha1", "NIMService", json!({"authSecret": "gone"}))]
#[case("apps.nvidia.com/v1alpha1", "NIMPipeline", json!({"services": [{"enabled": true, "spec": {"authSecret": "gone"}}]}))]
#[case("nvidia.com/v1alpha1", "DynamoGraphDeployment", json!({"services": {"a": {"envFromSecret": "gone"}}}))]
#[case("nvidia.com/v1alpha1", "DynamoComponentDeployment", json!({"envs": secret_env("gone")}))]
fn a_secret_beside_a_counted_place_must_exist(
    #[case] api_version: &str,
    #[case] kind: &str,
    #[case] spec: Value,
) {
    let (request, settings) =
        (create(&object(api_version, kind, spec)), rule(&json!({"requireDependencies": true})));
    validate_in(&[], &request, &settings).is_denied(403, "needs the Secret gone");
}

#[rstest]
#[case::a_parameter(object("tekton.dev/v1", "TaskRun", json!({"taskSpec": {"steps": [{"env": secret_env("$(params.a)")}]}})))]
#[case::a_service_that_is_off(object("apps.nvidia.com/v1alpha1", "NIMPipeline", json!({"services": [{"spec": {"env": secret_env("gone")}}]})))]
#[case::optional_outside_spec(merged(&object("example.com/v1", "Fleet", json!({})), &json!({"main": {"envFrom": [{"secretRef": {"name": "gone", "optional": true}}]}})))]
fn a_secret_that_is_not_needed_may_be_missing(#[case] object: Value) {
    let kind = json!({"apiVersion": "example.com/v1", "kind": "Fleet", "resource": "fleets", "podSets": [{"container": "main"}]});
    let settings = merged(&rule(&json!({"requireDependencies": true})), &json!({"workloadKinds": [kind]}));
    validate_in(&[], &create(&object), &settings).passes();
}

fn wrapper(spec: Value, paths: &[&str]) -> Value {
    let sets = Value::from_iter(paths.iter().map(|path| json!({"path": path})));
    let component = json!({"template": object("example.com/v1", "Fleet", spec), "podSets": sets});
    object("workload.codeflare.dev/v1beta2", "AppWrapper", json!({"components": [component]}))
}

#[rstest]
#[case::requests_that_two_steps_share("tekton.dev/v1", "TaskRun", json!({
    "computeResources": {"requests": {"example.com/gpu": 2}, "limits": {"example.com/gpu": 1}}, "taskSpec": {"steps": [{}, {}]},
}))]
#[case::a_default_variable_beside_a_request("argoproj.io/v1alpha1", "Workflow", json!({
    "templateDefaults": {"container": {"env": [{"name": "NVIDIA_VISIBLE_DEVICES", "value": "all"}]}},
    "templates": [{"container": container(&json!({"example.com/gpu": 1}))}],
}))]
#[case::a_collector_that_is_not_used("kubeflow.org/v1beta1", "Experiment", json!({
    "metricsCollectorSpec": {"collector": {"kind": "StdOut", "customCollector": container(&json!({"example.com/typo": 1}))}},
}))]
fn a_part_of_a_valid_pod_is_not_judged_alone(
    #[case] api_version: &str,
    #[case] kind: &str,
    #[case] spec: Value,
) {
    let alias = json!({"name": "example.com/gpu", "resource": "nvidia.com/gpu", "exclusive": true});
    let settings = json!({"aliasDomains": ["example.com"], "deviceAliases": [alias]});
    validate(&create(&object(api_version, kind, spec)), &settings).passes();
}

#[test]
fn a_declared_pod_set_is_read_like_any_other() {
    let typo = wrapper(json!({"a": [pod(&json!({TYPO: 1}))]}), &["template.spec.gone", "template.spec.a[0]"]);
    validate(&create(&typo), &json!({"aliasDomains": ["typo.example"]}))
        .is_denied(403, "spec.components[0].template.spec.a[0].spec.containers[0]");

    let template = json!({"spec": {"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]}});
    let judge = |own: &str| {
        let spec = json!({"a": template, "volumeClaimTemplates": [{"metadata": {"name": own}}]});
        validate_in(
            &[],
            &create(&wrapper(spec, &["template.spec.a"])),
            &rule(&json!({"requireDependencies": true})),
        )
    };
    judge("data").passes();
    judge("other").is_denied(403, "PersistentVolumeClaim data");

    let with_sets = |count| create(&wrapper(json!({"a": {}}), &vec!["template.spec.a"; count]));
    assert!(validate(&with_sets(32), &cap(TYPO, 0)).accepted());
    validate(&with_sets(33), &cap(TYPO, 0)).is_denied(400, "at most 32 Pod sets");
}

#[test]
fn a_stored_workload_that_cannot_be_read_can_lose_its_finalizer() {
    let run = object("tekton.dev/v1", "TaskRun", json!({"taskSpec": {"steps": {"a": {}}}}));
    let held = merged(&run, &json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    validate(&create(&run), &json!({})).is_denied(400, "spec.taskSpec.steps: expected a list");
    validate(&update(&held, &run), &json!({})).passes();
    validate(&update(&run, &merged(&run, &json!({"spec": {"retries": 1}}))), &json!({}))
        .is_denied(400, "expected a list");
}
