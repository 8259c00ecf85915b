//! `match.namespace` and `match.namespaceSelector`, in workload rules and Pod rules.

use rstest::rstest;
use serde_json::{Value, json};
use tidewaiter::host::ReadError;

use crate::support::*;

/// The Namespace `demo`.
pub fn demo(labels: &Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "demo", "labels": labels}})
}

fn web(replicas: i64) -> Value {
    deployment(replicas, &pod(&json!({})))
}

/// Two rules of each sort, which deny [`requests`] in their scope.
fn settings(matcher: &Value) -> Value {
    let both =
        |rule: Value| ["one", "two"].map(|name| merged(&rule, &json!({"name": name, "match": matcher})));
    json!({
        "workloadRules": both(json!({"maxReplicas": 1})),
        "podRules": both(json!({"operations": ["delete", "evict", "exec"]})),
    })
}

fn requests() -> [Value; 5] {
    let scale = json!({"oldObject": {"spec": {"replicas": 1}}, "object": {"spec": {"replicas": 9}}});
    let on_web = |name| merged(&recorded(name), &json!({"name": "web"}));
    [
        create(&web(9)),
        merged(&recorded("deployment-scale-update"), &scale),
        recorded("pod-delete-crashloop"),
        on_web("pod-eviction-create"),
        on_web("pod-exec-connect"),
    ]
}

#[rstest]
#[case(json!({}), true, 0)]
#[case(json!({"namespace": [], "namespaceSelector": ""}), true, 0)]
#[case(json!({"namespace": ["a", "demo"]}), true, 0)]
#[case(json!({"namespace": ["a"]}), false, 0)]
#[case(json!({"namespaceSelector": "kubernetes.io/metadata.name in (demo)"}), true, 0)]
#[case(json!({"namespaceSelector": "kubernetes.io/metadata.name!=demo"}), false, 0)]
#[case(json!({"namespaceSelector": "env=prod,kubernetes.io/metadata.name!=demo"}), false, 0)]
#[case(json!({"namespace": ["a"], "namespaceSelector": "env=prod"}), false, 0)]
#[case(json!({"namespace": ["demo"], "namespaceSelector": "env=prod,!tier"}), true, 1)]
#[case(json!({"namespaceSelector": "env=prod,kubernetes.io/metadata.name=demo"}), true, 1)]
#[case(json!({"namespaceSelector": "env notin (prod)"}), false, 1)]
fn a_rule_applies_in_its_scope_and_reads_only_labels_that_matter(
    #[case] matcher: Value,
    #[case] applies: bool,
    #[case] reads: usize,
) {
    let settings = settings(&matcher);
    assert_eq!(validate_settings(&settings), Ok(()));
    for request in requests() {
        let response = validate_in(&[demo(&json!({"env": "prod"})), pod(&json!({}))], &request, &settings);
        assert_eq!(response.accepted(), !applies, "{}", response.text);
        let of_namespace = response.reads.iter().filter(|read| read["kind"] == "Namespace").count();
        assert_eq!(of_namespace, reads);
        assert!(applies || response.reads.len() == reads, "{:?}", response.reads);
    }
}

#[rstest]
#[case::refused(Some(Err(ReadError::Forbidden)))]
#[case::malformed(Some(Ok(r#"{"metadata": {"name": "demo", "labels": []}}"#)))]
#[case::missing(None)]
fn a_failed_read_admits_nothing(
    #[case] answer: Option<Result<&str, ReadError>>,
    #[values("env=prod", "env!=prod")] selector: &str,
) {
    let judge = |request: &Value| {
        let mut cluster = Cluster::of(&[pod(&json!({}))]);
        if let Some(answer) = answer.clone() {
            cluster = cluster.with_broken("Namespace", answer);
        }
        call(&payload(request, &settings(&json!({"namespaceSelector": selector}))), cluster)
    };
    for request in requests() {
        judge(&request).is_denied(500, "Namespace");
    }
    // No rule would stop this, whatever the labels are.
    judge(&update(&web(9), &web(8))).passes().warns("was not checked");
}

#[rstest]
#[case(json!({"namespace": ["Team A"]}), "match.namespace: \"Team A\" is no valid name")]
#[case(json!({"namespaceSelector": "env in prod"}), "match.namespaceSelector: invalid label selector")]
#[case(json!({"namespaces": ["a"]}), "match.namespaces: unknown key")]
fn a_bad_scope_is_a_settings_error(#[case] matcher: Value, #[case] expected: &str) {
    let problems = validate_settings(&settings(&matcher)).unwrap_err();
    for section in ["workloadRules", "podRules"] {
        assert!(problems.contains(&format!("{section}[1].{expected}")), "{problems}");
    }
}

#[test]
fn a_workload_rules_message_ends_its_denial() {
    let settings =
        json!({"workloadRules": [{"name": "caps", "maxReplicas": 1, "message": "Ask in #platform"}]});
    for request in &requests()[..2] {
        assert!(validate(request, &settings).message().ends_with(". Ask in #platform"));
    }
}
