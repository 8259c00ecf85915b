//! Seeded corruptions of the recorded requests, with every part switched on.
//!
//! `TIDEWAITER_CORRUPTIONS` sets how many; `make corruptions` runs 100,000.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

fn everything() -> Value {
    serde_json::from_str(&read_case("every-part.json")).unwrap()
}

/// The recorded requests, and others for the parts that they do not reach.
fn originals() -> Vec<Value> {
    let devices = pod(&json!({"fpga.intel.com/loop": "2", "example.com/gpu": "1"}));
    let workload = |replicas: i64| fleet(&deployment(replicas, &devices)["spec"]);
    let plugin = json!({"apiVersion": "sealer.io/v1", "kind": "Plugin", "metadata": {"name": "a"},
        "spec": {"type": "SHELL", "action": "pre-init-host|post-install", "scope": "master", "data": "echo $A"}});
    let cluster = json!({"kind": "Cluster", "metadata": {"name": "c"}, "spec": {"env": ["A=b"], "hosts": [{"ips": ["127.0.0.2"], "roles": ["master"]}]}});
    let stored = recorded("pod-delete-crashloop")["oldObject"].take();
    let autoscaler = |api_version: &str, kind: &str, mut spec: Value| {
        let target = recorded("deployment-update")["oldObject"]["metadata"].take();
        spec["scaleTargetRef"] =
            json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": target["name"]});
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", "namespace": target["namespace"]}, "spec": spec})
    };
    let mut requests = vec![
        create(&devices),
        update(&deployment(1, &pod(&json!({"fpga.intel.com/gone": "1"}))), &deployment(2, &devices)),
        create(&function("x", "af", AFU)),
        create(&everything()["interpreters"]["customizations"][0]),
        update(&workload(1), &workload(9)),
        create(&plugin),
        create(&autoscaler("autoscaling/v2", "HorizontalPodAutoscaler", json!({"maxReplicas": 40}))),
        create(&autoscaler(
            "keda.sh/v1alpha1",
            "ScaledObject",
            json!({"maxReplicaCount": 4, "fallback": {"replicas": 40}}),
        )),
        json!({"query": "podList", "pods": [stored], "params": {"limit": "1", "page": "1", "labelSelector": "app in (web)"}}),
        json!({"query": "interpret", "operation": "InterpretReplica", "observedObj": workload(2)}),
        json!({"query": "hookPlan", "operation": "install", "cluster": cluster, "plugins": [plugin]}),
    ];
    requests.extend(recorded_names().iter().map(|name| recorded(name)));
    requests
}

/// Replaces or removes a value somewhere below `value`.
fn corrupt_value(random: &mut Rng, value: &mut Value) {
    let descend = random.u8(..8) > 0;
    match value {
        Value::Object(members) if descend && !members.is_empty() => {
            // Most of a recorded request is managedFields and short members; go where the parts read.
            let favourites = members.keys().filter(|key| {
                ["object", "oldObject", "spec", "status", "template", "containers", "resources"]
                    .contains(&key.as_str())
            });
            let keys: Vec<_> = members.keys().chain(favourites.flat_map(|key| [key; 4])).cloned().collect();
            let key = random.choice(keys).unwrap();
            if random.u8(..12) == 0 {
                drop(members.remove(&key))
            } else {
                corrupt_value(random, &mut members[&key])
            }
        }
        Value::Array(items) if descend && !items.is_empty() => {
            let at = random.usize(..items.len());
            corrupt_value(random, &mut items[at]);
        }
        _ => {
            let odd = [
                json!(null),
                json!(true),
                json!(-1),
                json!(i64::MAX),
                json!(i64::MIN),
                json!(1e308),
                json!(0.5),
                json!(""),
                json!("é\u{0}"),
                json!("9223372036854775807"),
                json!("1e29"),
                json!("9999-12-31T23:59:59Z"),
                json!([]),
                json!([null]),
                json!({}),
                json!([value, value]),
            ];
            *value = random.choice(odd).unwrap();
        }
    }
}

fn corrupt_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    let at = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        2 => bytes[at] = random.alphanumeric() as u8,
        _ => drop(bytes.drain(at..bytes.len().min(at + random.usize(..40)))),
    }
}

#[test]
fn no_corruption_of_a_request_traps() {
    let cluster = ["pod-delete", "deployment-update"].map(|name| recorded(name)["oldObject"].take());
    assert_no_trap(&originals(), &cluster);
}

#[test]
fn no_corruption_of_an_operators_workload_traps() {
    let workloads: Vec<Value> = serde_json::from_str(&read_case("every-kind.json")).unwrap();
    let listed = |kind: &tidewaiter::k8s::ApiResource<'_>| {
        workloads.iter().any(|object| object["apiVersion"] == kind.api_version && object["kind"] == kind.kind)
    };
    let kinds = tidewaiter::facts().kinds.into_iter().map(|kind| kind.resource);
    let missing: Vec<_> =
        kinds.filter(|kind| !kind.is_native() && !listed(kind)).map(|kind| kind.kind).collect();
    assert_eq!(missing, [""; 0], "add these to every-kind.json");
    let requests = workloads.iter().flat_map(|object| [create(object), update(object, object)]);
    assert_no_trap(&Vec::from_iter(requests), &workloads);
}

/// Adds the JSON pointer of `value` and of all below it. A random descent would seldom reach a schema.
fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    let members =
        value.as_object().into_iter().flatten().map(|(key, member)| (key.replace('/', "~1"), member));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
    members.chain(items).for_each(|(key, below)| pointers(below, format!("{pointer}/{key}"), all));
    all.push(pointer);
}

#[test]
fn no_corruption_of_a_schema_or_a_cel_rule_traps() {
    let original = serde_json::from_str::<Value>(&read_case("crd-upgrade.json")).unwrap()["request"].take();
    let (mut all, mut random, mut compared) = (Vec::new(), Rng::with_seed(7), 0);
    ["object", "oldObject"]
        .iter()
        .for_each(|key| pointers(&original[key]["spec"], format!("/{key}/spec"), &mut all));
    let texts = all.iter().filter(|pointer| pointer.ends_with("/rule") || pointer.ends_with("/pattern"));
    let (all, settings, rounds) =
        (Vec::from_iter(all.iter().chain(texts.flat_map(|text| [text; 8]))), everything(), count() / 5);
    for _ in 0..rounds {
        let mut request = original.clone();
        for _ in 0..3 {
            match request.pointer_mut(random.choice(&all).unwrap()) {
                Some(Value::String(text)) if !text.is_empty() && random.u8(..4) > 0 => {
                    let mut bytes = text.clone().into_bytes();
                    corrupt_bytes(&mut random, &mut bytes);
                    *text = String::from_utf8_lossy(&bytes).into();
                }
                Some(value) => corrupt_value(&mut random, value),
                None => {}
            }
        }
        compared += usize::from(validate(&request, &settings).text.contains("[dataLoss"));
    }
    assert!(compared > rounds / 2, "only {compared} of the CRDs were compared");
}

fn count() -> usize {
    std::env::var("TIDEWAITER_CORRUPTIONS").map_or(3_000, |count| count.parse().unwrap())
}

/// `cluster` is corrupted too, now and then, since a workload's size may depend on the objects that it names.
fn assert_no_trap(originals: &[Value], cluster: &[Value]) {
    let count = count();
    let (settings, mut random) = (everything(), Rng::with_seed(7));
    assert_eq!(validate_settings(&settings), Ok(()));
    let mut codes = BTreeMap::new();
    for round in 0..count {
        let mut request = originals[round % originals.len()].clone();
        for _ in 0..random.u8(1..4) {
            corrupt_value(&mut random, &mut request);
        }
        let mut bytes = payload(&request, &settings);
        if random.u8(..5) == 0 {
            corrupt_bytes(&mut random, &mut bytes);
        }
        let mut cluster = cluster.to_vec();
        if random.u8(..4) == 0 {
            cluster.iter_mut().for_each(|object| corrupt_value(&mut random, &mut object["spec"]));
        }
        let response = call(&bytes, Cluster::of(&cluster));
        assert!(response.accepted() || !response.message().is_empty(), "round {round}: {}", response.text);
        *codes.entry(response.json["code"].as_u64().unwrap_or(200)).or_insert(0) += 1;
    }
    println!("verdicts by code: {codes:?}");
    assert!(
        [200, 400, 403].iter().all(|code| codes[code] > count / 100),
        "the corruptions miss the parts: {codes:?}"
    );
}
