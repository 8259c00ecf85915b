//! Requests and clusters that could exhaust the module's memory. Each must end in its verdict, and not in a trap.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::loads::Load;
use crate::meter::{Meter, Objects};
use crate::{MIB, target};

type Case = fn() -> (Value, Objects);

const CASES: [(&str, Case, &str); 6] = [
    ("A scale-up beside 9,000 ReplicaSets", || scale_up(9_000), "an older template can still run"),
    ("The same beside 40,000", || scale_up(40_000), "more than the limit of 64 MiB"),
    ("200,000 Ray groups", ray_groups, "more than the limit of 20000 Pod sets"),
    ("3,000 Rollouts that name one Deployment", rollouts, "more than the limit of 3 MiB"),
    ("An update of canaries that inherit 3 MiB", || canaries(129), "maxResources"),
    ("The same with 18,000 canaries", || canaries(18_000), "more than the limit of 3 MiB"),
];

pub fn run(meter: &Meter) -> Result<()> {
    for (name, case, verdict) in CASES {
        let (request, objects) = case();
        let settings = json!({"workloadRules": [{"name": "gpus", "maxResources": {"nvidia.com/gpu": 8}}]});
        let reading = meter.validate_in(&objects, &Load { request, settings }.payload())?;
        ensure!(reading.response.contains(verdict), "{name}: {:.500}", reading.response);
        target(&format!("{name}: MiB of memory"), reading.memory as f64 / MIB, 256.0);
    }
    Ok(())
}

fn create(group: &str, version: &str, kind: &str, spec: Value) -> Value {
    json!({"operation": "CREATE", "namespace": "ml", "kind": {"group": group, "version": version, "kind": kind},
        "object": {"metadata": {"name": "web", "uid": "web", "generation": 2}, "spec": spec}})
}

fn template(containers: usize, gpus: usize) -> Value {
    let container = |n| json!({"name": format!("c{n}"), "resources": {"limits": {"nvidia.com/gpu": gpus}}});
    json!({"spec": {"containers": Value::from_iter((0..containers).map(container))}})
}

/// In the middle of a rollout from 8 GPUs a Pod to 1. Each ReplicaSet has 2 kB after the field masks.
fn scale_up(sets: usize) -> (Value, Objects) {
    let mut request = create("apps", "v1", "Deployment", json!({"replicas": 1, "template": template(1, 1)}));
    request["object"]["status"] = json!({"observedGeneration": 2, "replicas": 2, "updatedReplicas": 1});
    (request["operation"], request["oldObject"]) = (json!("UPDATE"), request["object"].clone());
    request["object"]["spec"]["replicas"] = json!(8);
    let labels =
        Value::from_iter((0..45).map(|n| (format!("app.example.com/label-{n:02}"), json!("some-value"))));
    let set = |n| {
        let owner = if n == 0 { "web".into() } else { format!("other-{n}") };
        json!({"kind": "ReplicaSet", "metadata": {"name": format!("set-{n}"), "labels": labels, "ownerReferences": [{"uid": owner}]},
            "spec": {"replicas": 1, "template": template(1, 8)}})
    };
    (request, (0..sets).map(set).collect())
}

fn ray_groups() -> (Value, Objects) {
    (
        create("ray.io", "v1", "RayCluster", json!({"workerGroupSpecs": vec![json!({}); 200_000]})),
        Objects::default(),
    )
}

fn canaries(count: usize) -> (Value, Objects) {
    let limits =
        Value::from_iter((0..1_000).map(|n| (format!("r{n}"), 1)).chain([("nvidia.com/gpu".into(), 1)]));
    let predictor = json!({"containers": [{"resources": {"limits": limits}}]});
    let spec = json!({"predictor": predictor, "canary": vec![json!({"predictor": {}}); count]});
    let mut request = create("serving.kserve.io", "v1beta1", "InferenceService", spec);
    (request["operation"], request["oldObject"]) = (json!("UPDATE"), request["object"].clone());
    request["object"]["spec"]["canary"][0]["predictor"]["minReplicas"] = json!(2);
    (request, Objects::default())
}

fn rollouts() -> (Value, Objects) {
    let reference = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "large"});
    let rollout = json!({"template": {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "spec": {"workloadRef": reference}}});
    let large = json!({"kind": "Deployment", "metadata": {"name": "large"}, "spec": {"template": template(10_000, 1)}});
    let request = create(
        "workload.codeflare.dev",
        "v1beta2",
        "AppWrapper",
        json!({"components": vec![rollout; 3_000]}),
    );
    (request, Objects::from_iter([large]))
}
