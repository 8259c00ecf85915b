//! Every case under `e2e-tests/cases`.

use serde_json::{Value, json};

use crate::support::*;

fn cases(name: &str) -> Vec<Value> {
    serde_json::from_str(&read_case(name)).unwrap()
}

#[test]
fn fpga_vectors_from_settings_and_from_the_cluster() {
    let cases = cases("fpga.json");
    assert_eq!(cases.len(), 36);
    for case in cases {
        let (pod, expect) = (&case["pod"], &case["expect"]);
        let request = if case["operation"] == "UPDATE" { update(pod, pod) } else { create(pod) };
        let sources = [
            (json!({"mappings": case["mappings"]}), &[][..]),
            (json!({"fromCluster": true}), case["mappings"].as_array().unwrap()),
        ];
        for (fpga, cluster) in sources {
            let settings = json!({"fpga": fpga});
            let response = validate_in(cluster, &request, &settings);
            assert_eq!(response.accepted(), expect["allowed"], "{}: {}", case["name"], response.text);
            if response.accepted() {
                assert_eq!(
                    response.json.get("mutated_object").unwrap_or(pod),
                    &expect["pod"],
                    "{}",
                    case["name"]
                );
                if case["operation"] == "CREATE" {
                    validate_in(cluster, &create(&expect["pod"]), &settings).passes();
                }
            } else {
                response.is_denied(403, "ontainers[0]");
            }
        }
    }
}

#[track_caller]
fn assert_approval(case: &Value, state: &str, annotation: &str, condition: &Value) {
    let mut answer = query(
        &json!({"query": "crdApproval", "crd": crd(case["group"].as_str().unwrap(), &case[annotation])}),
    )
    .answer();
    assert_eq!(answer["state"], case[state], "{case}");
    assert_eq!(answer["condition"].is_null(), case[state] == "NotProtected", "{case}");
    if !condition.is_null() {
        assert_eq!(
            answer["condition"].take(),
            merged(condition, &json!({"type": "KubernetesAPIApprovalPolicyConformant"}))
        );
    }
}

#[track_caller]
fn assert_admission(case: &Value, request: &Value) {
    let response = validate(request, &json!({}));
    assert_eq!(response.accepted(), case["apiserver_admits"], "{case}");
    assert_eq!(response.json["message"], case["apiserver_error"]);
}

#[test]
fn crd_creates() {
    let cases = cases("crd-approval.json");
    assert!(cases.len() > 150);
    for case in cases {
        assert_approval(&case, "state", "annotation", &case["condition"]);
        assert_admission(&case, &create(&crd(case["group"].as_str().unwrap(), &case["annotation"])));
    }
}

#[test]
fn crd_updates_directly_and_through_status() {
    let cases = cases("crd-approval-updates.json");
    assert_eq!(cases.len(), 34);
    for case in cases {
        assert_approval(&case, "old_state", "old_annotation", &case["old_condition"]);
        assert_approval(
            &case,
            "state",
            "annotation",
            if case["apiserver_admits"] == true { &case["condition"] } else { &Value::Null },
        );
        let group = case["group"].as_str().unwrap();
        let request = update(&crd(group, &case["old_annotation"]), &crd(group, &case["annotation"]));
        assert_admission(&case, &request);
        assert_admission(&case, &merged(&request, &json!({"subResource": "status"})));
    }
}

#[test]
fn pod_status_columns() {
    let cases = read_case("pod-status.jsonl");
    assert_eq!(cases.lines().count(), 295);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let answer = query(&json!({"query": "podStatus", "pod": case["pod"]})).answer();
        for column in ["status", "ready", "restarts"] {
            assert_eq!(answer[column], case["expect"][column], "{column} of {}", case["name"]);
        }
    }
}

#[test]
fn admission_reviews_under_default_settings() {
    assert_eq!(recorded_names().len(), 30);
    for name in recorded_names() {
        let response = validate(&recorded(&name), &json!({}));
        match &*name {
            "crd-status-update-changes-annotation" => response.is_denied(403, "api-approved.kubernetes.io"),
            _ => response.passes(),
        };
    }
}

#[test]
fn admission_reviews_under_a_rule_for_every_pod() {
    let settings = json!({"crdApproval": {"mode": "ignore"}, "podRules": [
        {"name": "all", "operations": ["delete", "evict", "exec", "attach", "portforward", "debug"]}]});
    for name in recorded_names() {
        let request = recorded(&name);
        let stored = merged(&pod(&json!({})), &json!({"metadata": {"name": request["name"]}}));
        let response = validate_in(&[stored], &request, &settings);
        match &*name {
            "pod-delete-final" => response.passes(),
            _ if name.starts_with("pod-delete") => response.is_denied(403, "delete Pod demo/"),
            _ if name.starts_with("pod-eviction") => response.is_denied(429, "evict Pod demo/evictee"),
            "pod-exec-connect" => response.is_denied(403, "exec into Pod demo/web"),
            "pod-attach-connect" => response.is_denied(403, "attach to Pod demo/web"),
            "pod-ephemeralcontainers-update" => response.is_denied(403, "debug Pod demo/web"),
            _ => response.passes(),
        };
    }
}
