//! The `podList` query.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::*;

fn list(extra: &Value) -> Response {
    let pod = |name: &str, namespace: &str, day: u8, rest: Value| {
        let metadata = json!({"name": name, "namespace": namespace, "uid": name, "creationTimestamp": format!("2026-01-0{day}T00:00:00Z")});
        merged(&json!({"metadata": metadata, "status": {"phase": "Running"}}), &rest)
    };
    let pods = [
        pod(
            "web-1",
            "a",
            1,
            json!({"metadata": {"labels": {"app": "web"}, "ownerReferences": [{"kind": "ReplicaSet", "uid": "rs"}]}, "spec": {"nodeName": "n"}}),
        ),
        pod(
            "web-2",
            "b",
            3,
            json!({"metadata": {"labels": {"app": "web"}, "annotations": {"kubesphere.io/alias-name": "front"}}, "status": {"podIP": "10.1.2.3"}}),
        ),
        pod(
            "db",
            "a",
            3,
            json!({"spec": {"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]}, "status": {"phase": "Failed", "reason": "Evicted"}}),
        ),
    ];
    let services =
        json!([{"metadata": {"name": "web", "namespace": "a"}, "spec": {"selector": {"app": "web"}}}]);
    query(&merged(&json!({"query": "podList", "pods": pods, "services": services}), extra))
}

#[rstest]
#[case(json!({}), "web-2 db web-1", 3)]
#[case(json!({"ascending": "t"}), "web-1 db web-2", 3)]
#[case(json!({"ascending": "yes", "sortBy": "name"}), "web-2 web-1 db", 3)]
#[case(json!({"limit": "2", "page": "2"}), "web-1", 3)]
#[case(json!({"limit": "2", "page": "x"}), "web-2 db", 3)]
#[case(json!({"limit": "-1", "page": "9"}), "web-2 db web-1", 3)]
#[case(json!({"limit": "0"}), "", 3)]
#[case(json!({"limit": "1", "page": "0"}), "", 3)]
#[case(json!({"limit": "4294967296", "page": "9223372036854775807"}), "", 3)]
#[case(json!({"name": "eb-", "namespace": "a"}), "web-1", 1)]
#[case(json!({"names": "db, web-1,web-2"}), "web-2 db", 2)]
#[case(json!({"nodeName": ""}), "web-2 db", 2)]
#[case(json!({"status": "Waiting"}), "db", 1)]
#[case(json!({"status": "Evicted", "phase": "Failed", "failing": "true", "uid": "db", "pvcName": "data"}), "db", 1)]
#[case(json!({"serviceName": "web"}), "web-1", 1)]
#[case(json!({"serviceName": "other"}), "", 0)]
#[case(json!({"ownerKind": "ReplicaSet", "ownerReference": "rs"}), "web-1", 1)]
#[case(json!({"labelSelector": "app=web", "annotation": "!kubesphere.io/alias-name"}), "web-1", 1)]
#[case(json!({"label": "app!=web"}), "db", 1)]
#[case(json!({"alias": "ron", "nameAndAlias": "front", "podIP": "10.1."}), "web-2", 1)]
fn filters_sorts_and_pages(#[case] params: Value, #[case] names: &str, #[case] total: usize) {
    let answer = list(&json!({"params": params})).answer();
    let found: Vec<_> = answer["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pod| pod["metadata"]["name"].as_str().unwrap())
        .collect();
    assert_eq!((&*found.join(" "), &answer["totalItems"]), (names, &json!(total)));
}

#[test]
fn the_namespace_narrows_the_list() {
    assert_eq!(list(&json!({"namespace": "a"})).answer()["totalItems"], 2);
}

#[rstest]
#[case(json!({"params": {"labelSelector": "a in b"}}), "params.labelSelector: invalid label selector")]
#[case(json!({"params": {"label": "=="}}), "params.label: invalid label selector")]
#[case(json!({"params": {"nodename": "n"}}), "did you mean \"nodeName\"?")]
#[case(json!({"params": {"limit": 1}}), "params.limit: expected a string")]
#[case(json!({"pods": [null]}), "pods[0]: expected a Pod")]
#[case(json!({"pods": null}), "\"pods\" is required")]
#[case(json!({"query": "podlist"}), "did you mean \"podList\"?")]
fn bad_queries(#[case] extra: Value, #[case] why: &str) {
    list(&extra).is_denied(400, why);
}

#[test]
fn queries_are_off_by_default() {
    validate(&json!({"query": "podList", "pods": []}), &json!({})).is_denied(403, "queries: true");
}
