//! Input that cannot be read, and the limits of one request.

use rstest::rstest;
use serde_json::{Value, json};

use super::workload_sizes::{GPU, cap, object, rule};
use crate::support::*;

#[rstest]
#[case(b"", "truncated")]
#[case(b"null", "\"request\" is required")]
#[case(b"[]", "expected an object, found a list")]
#[case(b"{\"request\": 1}", "request: expected an object, found a number")]
#[case(b"{\"request\": {}}", "not an admission request")]
#[case(b"{\"request\": \"\xff\"}", "not UTF-8")]
#[case(b"{\"request\": {}} x", "invalid JSON")]
#[case(b"{\"request\": {}, \"settings\": 1}", "settings: expected an object")]
fn payloads(#[case] payload: &[u8], #[case] why: &str) {
    call(payload, Cluster::default()).is_denied(400, why);
}

#[rstest]
#[case("pod-create", json!({"object": null}), "object is null or missing")]
#[case("pod-create", json!({"object": "hunter2"}), "object: expected an object, found a string")]
#[case("pod-create", json!({"operation": "PATCH"}), "operation: unknown value")]
#[case("pod-create", json!({"object": {"spec": {"containers": {}}}}), "spec.containers: expected a list, found an object")]
#[case("pod-create", json!({"object": {"spec": {"containers": [{"resources": {"limits": []}}]}}}), "spec.containers[0].resources.limits: expected an object")]
#[case("pod-create", json!({"object": pod(&json!({"fpga.intel.com/x": "hunter2"}))}), "[fpga.intel.com/x]: expected a quantity")]
#[case("deployment-create", json!({"object": {"spec": {"template": 1}}}), "spec.template: expected an object")]
#[case("crd-create", json!({"object": {"spec": null}}), "\"spec\" is required")]
#[case("crd-create", json!({"object": {"metadata": {"annotations": {"api-approved.kubernetes.io": 1}}}}), "annotations[api-approved.kubernetes.io]: expected a string")]
#[case("crd-update", json!({"oldObject": null}), "oldObject is null or missing")]
#[case("pod-delete", json!({"oldObject": null}), "oldObject is null or missing")]
#[case("pod-delete", json!({"oldObject": {"status": {"containerStatuses": [{"restartCount": "hunter2"}]}}}), "restartCount: expected a whole number")]
#[case("pod-exec-connect", json!({"name": null}), "name is missing")]
fn mistyped_requests(#[case] base: &str, #[case] patch: Value, #[case] why: &str) {
    let settings = json!({"podRules": [{"name": "a", "operations": ["delete", "exec"]}]});
    let response = validate(&merged(&recorded(base), &patch), &settings);
    assert!(!response.is_denied(400, why).text.contains("hunter2"));
}

#[test]
fn truncation_anywhere() {
    let whole = payload(&recorded("pod-create"), &json!({}));
    for end in (0..whole.len()).step_by(7) {
        call(&whole[..end], Cluster::default()).is_denied(400, "truncated");
    }
}

/// A payload with `filler` as a member of a Pod that needs translating.
pub fn payload_with(filler: &str) -> Vec<u8> {
    let request = create(&merged(&pod(&json!({"fpga.intel.com/x": 1})), &json!({"filler": "FILLER"})));
    let text = String::from_utf8(payload(&request, &json!({"fpga": {"mappings": [region("x")]}}))).unwrap();
    text.replace("\"FILLER\"", filler).into_bytes()
}

#[test]
fn size_just_under_and_over_8_mib() {
    let room = (8 << 20) - payload_with("\"\"").len();
    call(&payload_with(&format!("\"{}\"", "x".repeat(room))), Cluster::default()).mutated();
    call(&payload_with(&format!("\"{}\"", "x".repeat(room + 1))), Cluster::default()).is_denied(400, "8 MiB");
}

#[test]
fn depth_just_under_and_over_128_levels() {
    // The payload, the request and the Pod are the first three.
    let nested = |levels: usize| payload_with(&("[".repeat(levels - 3) + &"]".repeat(levels - 3)));
    call(&nested(128), Cluster::default()).mutated();
    call(&nested(129), Cluster::default()).is_denied(400, "128 levels");
    call(&nested(1_000_000), Cluster::default()).is_denied(400, "128 levels");
}

#[test]
fn the_message_has_a_size_limit() {
    let containers: Vec<_> =
        (0..20_000).map(|n| container(&json!({format!("fpga.intel.com/a{n}"): 1}))).collect();
    let response = validate(&create(&pod_of(&containers)), &json!({"fpga": {"mappings": [region("x")]}}));
    assert!(response.is_denied(403, " more").text.len() < 70_000);
}

#[test]
fn lists_that_would_fill_the_memory_are_refused() {
    let status = |count: usize| {
        query(
            &json!({"query": "podStatus", "pod": {"status": {"containerStatuses": vec![json!({}); count]}}}),
        )
    };
    status(50_000).answer();
    status(50_001).is_denied(400, "limit of 50000");

    let asking =
        |count: usize| create(&pod_of(&vec![json!({"resources": {"limits": {"example.com/a": 1}}}); count]));
    let alias = |env: Value| json!({"deviceAliases": [{"name": "example.com/a", "resource": "example.com/b", "env": env}]});
    validate(&asking(50_000), &alias(json!([]))).mutated();
    validate(&asking(50_001), &alias(json!([]))).is_denied(400, "limit of 50000");
    validate(&asking(32_000), &alias(json!([{"name": "A", "value": "x".repeat(9_000)}])))
        .is_denied(400, "8 MiB");
}

#[test]
fn pod_sets_just_under_and_over_the_limit() {
    let cluster = |groups| {
        object(
            "ray.io/v1",
            "RayCluster",
            json!({"headGroupSpec": {}, "workerGroupSpecs": vec![json!({}); groups]}),
        )
    };
    assert!(validate(&create(&cluster(19_999)), &cap(GPU, 4)).accepted());
    validate(&create(&cluster(20_000)), &cap(GPU, 4)).is_denied(400, "limit of 20000 Pod sets");
}

#[test]
fn each_copy_of_an_inherited_part_counts_toward_that_limit_too() {
    let large = json!({"annotations": {"a": "x".repeat(1_000_000)}});
    let service = |uses| json!({"predictor": large, "canary": vec![json!({"predictor": {}}); uses]});
    let workflow = |uses| json!({"podMetadata": large, "templates": vec![json!({"container": {}}); uses]});
    let resources = json!({"limits": {"cpu": 1}, "claims": [{"name": "x".repeat(1_000_000)}]});
    let steps = |uses| vec![json!({}); uses];
    let run = |uses| json!({"computeResources": resources, "taskSpec": {"steps": steps(uses)}});
    let task =
        |uses| json!({"taskSpec": {"stepTemplate": {"computeResources": resources}, "steps": steps(uses)}});
    let experiment = |uses| {
        let trial =
            object("batch.volcano.sh/v1alpha1", "Job", json!({"tasks": vec![json!({"template": {}}); uses]}));
        let collector = json!({"kind": "Custom", "customCollector": {"resources": resources}});
        json!({"trialTemplate": {"trialSpec": trial}, "metricsCollectorSpec": {"collector": collector}})
    };
    let defaults = |uses| json!({"templateDefaults": {"script": {"resources": resources}}, "templates": vec![json!({"script": {}}); uses]});
    let ray = |uses: usize| json!({"historyServerOptions": {"collectorOptions": {"resources": resources}}, "workerGroupSpecs": steps(uses - 1)});
    let wrapper = |uses| {
        let unknown = object("example.com/v1", "Fleet", json!({"template": {"metadata": large}}));
        json!({"components": [{"template": unknown, "podSets": vec![json!({"path": "template.spec.template"}); uses]}]})
    };
    for (api_version, kind, specs) in [
        ("argoproj.io/v1alpha1", "Workflow", [3, 4].map(defaults)),
        ("ray.io/v1", "RayCluster", [3, 4].map(ray)),
        ("workload.codeflare.dev/v1beta2", "AppWrapper", [3, 4].map(wrapper)),
        ("tekton.dev/v1", "TaskRun", [3, 4].map(run)),
        ("tekton.dev/v1", "TaskRun", [3, 4].map(task)),
        ("kubeflow.org/v1beta1", "Experiment", [3, 4].map(experiment)),
        ("serving.kserve.io/v1beta1", "InferenceService", [3, 4].map(service)),
        ("argoproj.io/v1alpha1", "Workflow", [3, 4].map(workflow)),
    ] {
        let [fits, over] =
            specs.map(|spec| validate(&create(&object(api_version, kind, spec)), &cap(GPU, 4)));
        assert!(fits.accepted(), "{kind}: {}", fits.text);
        over.is_denied(403, "limit of 3 MiB, counting each use");
    }
}

#[test]
fn so_do_the_resources_that_each_job_of_a_runtime_gets() {
    let resources = json!({"limits": {"cpu": 1}, "claims": [{"name": "x".repeat(1_000_000)}]});
    let spec = json!({"runtimeRef": {"name": "web", "kind": "TrainingRuntime"}, "trainer": {"resourcesPerNode": resources}});
    let version = "trainer.kubeflow.org/v1alpha1";
    let with_jobs = |count| {
        let labels = json!({"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"});
        let jobs =
            json!({"replicatedJobs": vec![json!({"template": {"metadata": {"labels": labels}}}); count]});
        let runtime = object(version, "TrainingRuntime", json!({"template": {"spec": jobs}}));
        validate_in(&[runtime], &create(&object(version, "TrainJob", spec.clone())), &cap(GPU, 4))
    };
    with_jobs(3).passes();
    with_jobs(4).is_denied(403, "limit of 3 MiB, counting each use");
}

#[test]
fn many_short_names_count_as_much_as_usual_ones() {
    let limits = Value::from_iter(('a'..='t').map(|name| (name.to_string(), 1)));
    let options = json!({"collectorOptions": {"resources": {"limits": limits}}});
    let [stored, fits, over] = [6_239, 6_240, 19_000].map(|groups| {
        let spec = json!({"historyServerOptions": options, "workerGroupSpecs": vec![json!({}); groups]});
        object("ray.io/v1", "RayCluster", spec)
    });
    let settings = rule(&json!({"maxResources": {GPU: 4}, "maxPodResources": {"cpu": 1}}));
    validate(&update(&stored, &fits), &settings).passes();
    validate(&update(&over, &merged(&over, &json!({"spec": {"rayVersion": "3"}}))), &settings)
        .is_denied(403, "limit of 3 MiB");
}

#[test]
fn inline_steps_just_under_and_over_the_limits() {
    let workflow = |depth, innermost: Value| {
        let template = (0..depth).fold(innermost, |inner, _| json!({"dag": {"tasks": [{"inline": inner}]}}));
        create(&object("argoproj.io/v1alpha1", "Workflow", json!({"templates": [template]})))
    };
    let tasks = json!({"dag": {"tasks": vec![json!({}); 450_000]}});
    validate(&workflow(9, tasks.clone()), &json!({})).passes();
    validate(&workflow(10, tasks), &json!({})).is_denied(400, "limit of 200 characters");
    let sidecars = |count| json!({"sidecars": vec![json!({}); count]});
    validate(&workflow(9, sidecars(19_988)), &json!({})).passes();
    validate(&workflow(9, sidecars(19_989)), &json!({})).is_denied(400, "limit of 20000 Pod sets");
}

#[test]
fn the_steps_of_a_task_run_just_under_and_over_the_limit() {
    let run = |steps| {
        let spec =
            json!({"computeResources": {"limits": {"a": 1}}, "taskSpec": {"steps": vec![json!({}); steps]}});
        object("tekton.dev/v1", "TaskRun", spec)
    };
    validate(&update(&run(19_997), &run(19_998)), &cap(GPU, 4)).passes();
    validate(&update(&run(140_000), &run(140_001)), &cap(GPU, 4)).is_denied(400, "limit of 20000 Pod sets");
}

#[test]
fn the_defaults_of_a_limit_range_just_under_and_over_the_limit() {
    let range =
        object("v1", "LimitRange", json!({"limits": [{"type": "Container", "default": {"cpu": "1m"}}]}));
    let [stored, fits, over] =
        [99_999, 100_000, 100_001].map(|count| deployment(1, &pod_of(&vec![json!({}); count])));
    let judge = |new| validate_in(std::slice::from_ref(&range), &update(&stored, new), &cap("cpu", 100));
    judge(&fits).passes();
    judge(&over).is_denied(403, "limit of 100000 defaults");
}

#[test]
fn each_use_of_a_reference_counts_toward_its_limit() {
    let large = merged(&deployment(1, &pod(&json!({}))), &json!({"filler": "x".repeat(1_000_000)}));
    let reference = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": large["metadata"]["name"]});
    let rollout =
        json!({"template": object("argoproj.io/v1alpha1", "Rollout", json!({"workloadRef": reference}))});
    let wrap = |uses| {
        let wrapper = object(
            "workload.codeflare.dev/v1beta2",
            "AppWrapper",
            json!({"components": vec![&rollout; uses]}),
        );
        validate_in(std::slice::from_ref(&large), &create(&wrapper), &cap(GPU, 4))
    };
    wrap(3).passes();
    assert!(wrap(4).message().contains("limit of 3 MiB, counting each use"));
}
