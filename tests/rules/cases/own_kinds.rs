//! The language of `workloadKinds`.

use rstest::rstest;
use serde_json::{Value, json};

use super::workload_sizes::{GPU, cap, gpus, scale_of};
use crate::support::*;

fn kinds(pod_sets: &Value, scale: &Value) -> Value {
    let kind = json!({"apiVersion": "example.com/v1", "kind": "Fleet", "resource": "fleets", "scale": scale, "podSets": pod_sets});
    json!({"workloadKinds": [kind]})
}

fn under(rule: &Value, pod_sets: &Value, scale: &Value) -> Value {
    let settings = merged(rule, &kinds(pod_sets, scale));
    assert_eq!(validate_settings(&settings), Ok(()));
    settings
}

fn described(pod_set: Value, limit: i64) -> Value {
    under(&cap(GPU, limit), &json!([pod_set]), &json!(true))
}

fn max_replicas(limit: i64, excess: &str) -> Value {
    json!({"workloadRules": [{"name": "cap", "maxReplicas": limit, "overMaxReplicas": excess}]})
}

fn autoscaler(target: &Value, ceiling: i64) -> Value {
    let reference = json!({"apiVersion": target["apiVersion"], "kind": target["kind"], "name": target["metadata"]["name"]});
    create(&json!({
        "apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": target["metadata"],
        "spec": {"maxReplicas": ceiling, "scaleTargetRef": reference},
    }))
}

#[rstest]
#[case::container(json!({"container": "spec.main", "count": "spec.n"}), json!({"n": 3, "main": container(&json!({GPU: 2}))}), 6)]
#[case::resources(json!({"resources": "spec.each"}), json!({"each": {"limits": {GPU: 2}}}), 2)]
#[case::a_missing_factor(json!({"podSpec": "spec", "count": ["spec.a", "spec.b"]}), merged(&gpus(1)["spec"], &json!({"b": 5})), 5)]
#[case::default_count(json!({"template": "spec.t", "count": "spec.n", "defaultCount": 3}), json!({"t": gpus(2)}), 6)]
#[case::a_ceiling_on_the_first_count(
    json!({"template": "spec.t", "count": ["spec.groups", "spec.size"], "maxCount": "spec.most"}),
    json!({"t": gpus(1), "groups": 2, "size": 4, "most": 3}), 12)]
#[case::copies(
    json!({"each": "spec.roles", "template": "t", "count": "n", "defaultCount": 0, "copies": "spec.replicas"}),
    json!({"replicas": 2, "roles": {"a": {"n": 3, "t": gpus(1)}, "b": {"t": gpus(9)}}}), 6)]
fn a_pod_set_counts(#[case] pod_set: Value, #[case] spec: Value, #[case] total: i64) {
    let request = create(&fleet(&spec));
    assert_eq!(validate(&request, &described(pod_set.clone(), total)).passes().warnings(), "");
    validate(&request, &described(pod_set, total - 1)).is_denied(403, &format!("request {total} of"));
}

#[rstest]
#[case("spec.replcas", "spec.replicas")]
#[case("spec.Replicas", "spec.replicas")]
#[case("spec.worker.count", "spec.workers.count")]
#[case("replicas", "spec.replicas")]
#[case("/spec/replicas", "spec.replicas")]
#[case("spec.maxReplicas", "")]
#[case("spec.replicasMax", "")]
#[case("spec.size", "")]
fn a_count_that_is_missing_beside_a_near_one_gets_a_warning(#[case] path: &str, #[case] near: &str) {
    let request = create(&fleet(
        &json!({"replicas": 9, "minReplicas": 9, "replicasMin": 9, "workers": {"count": 9}, "t": gpus(1)}),
    ));
    let warnings =
        validate(&request, &described(json!({"template": "spec.t", "count": path}), 8)).passes().warnings();
    assert_eq!(warnings.split(':').next(), Some(near));
}

#[rstest]
#[case::another_role(json!({"resources": "spec.a"}), json!({"a": one_gpu(), "b": {"resources": one_gpu()}}), "spec.b.resources.limits[nvidia.com/gpu]: no Pod set leads to these devices")]
#[case::a_sidecar(json!({"container": "spec"}), json!({"resources": one_gpu(), "sidecars": [{"resources": one_gpu()}]}), "spec.sidecars[0].resources.limits[")]
#[case::no_limits(json!({"resources": "spec.resources"}), json!({"resources": {GPU: 1}}), "spec.resources[nvidia.com/gpu]")]
#[case::inside_a_pod_spec(json!({"podSpec": "spec"}), merged(&gpus(1)["spec"], &json!({"b": gpus(1)})), "spec.b.spec.containers: no Pod set leads to these containers")]
#[case::a_wrong_shape(json!({"container": "spec.a"}), json!({"a": gpus(1)["spec"]}), "spec.a.containers:")]
#[case::claims(json!({"container": "spec"}), json!({"resourceClaims": [{"name": "a"}]}), "spec.resourceClaims: no Pod set leads to these claims")]
#[case::each_container(json!({"each": "spec.containers", "resources": "resources"}), json!({"containers": [{"resources": one_gpu()}, {}]}), "")]
#[case::a_volume(json!({"template": "spec.t"}), json!({"t": gpus(1), "disk": {"resources": {"requests": {"storage": "1Gi"}}}}), "")]
fn what_the_paths_miss_gets_a_warning(#[case] pod_set: Value, #[case] spec: Value, #[case] start: &str) {
    let warnings = validate(&create(&fleet(&spec)), &described(pod_set, 8)).passes().warnings();
    assert!(warnings.starts_with(start) && warnings.is_empty() == start.is_empty(), "{warnings}");
}

fn one_gpu() -> Value {
    json!({"limits": {GPU: 1}})
}

#[rstest]
#[case::a_role_that_asks_for_nothing(json!({"resources": "spec.b.resources", "count": "spec.b.n"}), json!({"b": {"n": 1}}), 3)]
#[case::items_that_ask_for_nothing(json!({"each": "spec.b", "resources": "resources"}), json!({"b": [{}, {}]}), 4)]
#[case::copies_of_nothing(json!({"template": "spec.b", "copies": "spec.replicas"}), json!({}), 2)]
#[case::a_default_for_nothing(json!({"template": "spec.b.t", "count": "spec.b.n", "defaultCount": 2}), json!({}), 2)]
fn a_set_with_no_template_counts_if_the_object_has_it(
    #[case] second: Value,
    #[case] spec: Value,
    #[case] pods: i64,
) {
    let request = create(&fleet(&merged(&spec, &json!({"replicas": 2, "t": gpus(1)}))));
    let sets = json!([{"template": "spec.t", "count": "spec.replicas"}, second]);
    let settings = |limit| under(&max_replicas(limit, "deny"), &sets, &json!(false));
    assert_eq!(validate(&request, &settings(pods)).passes().warnings(), "");
    validate(&request, &settings(pods - 1)).is_denied(403, &format!("{pods} replicas"));
}

/// `most` is the largest count that fits 8 GPUs. A guess between fields that both could be the scaled one is named.
#[rstest]
#[case::one_count(json!("spec.a"), json!(true), 8, "")]
#[case::the_first_factor(json!(["spec.a", "spec.b"]), json!(true), 4, "spec.a")]
#[case::the_usual_name(json!(["spec.a", "spec.replicas"]), json!(true), 4, "spec.replicas")]
#[case::named(json!(["spec.one", "spec.b"]), json!("spec.b"), 8, "")]
fn a_scale_and_an_autoscaler_set_one_count(
    #[case] count: Value,
    #[case] scale: Value,
    #[case] most: i64,
    #[case] guess: &str,
) {
    let stored = [fleet(&json!({"replicas": 2, "a": 2, "b": 2, "one": 1, "t": gpus(1)}))];
    let settings = under(&cap(GPU, 8), &json!([{"template": "spec.t", "count": count}]), &scale);
    let scale: fn(&Value, i64) -> Value = |stored, count| scale_of(stored, "fleets", 2, count);
    for request in [scale, autoscaler] {
        let warnings = validate_in(&stored, &request(&stored[0], most), &settings).passes().warnings();
        assert_eq!(warnings.is_empty(), guess.is_empty(), "{warnings}");
        assert!(warnings.contains(guess), "{warnings}");
        validate_in(&stored, &request(&stored[0], most + 1), &settings).is_denied(403, GPU);
    }
}

#[test]
fn an_autoscaler_may_scale_any_of_several_sets_and_shrinks_none() {
    let stored = [fleet(&json!({"heads": 1, "head": gpus(0), "workers": 2, "t": gpus(1), "big": 5}))];
    let sets = |count: &str| json!([{"template": "spec.head", "count": "spec.heads"}, {"template": "spec.t", "count": count}]);
    let judge = |count, scale, ceiling| {
        validate_in(&stored, &autoscaler(&stored[0], ceiling), &under(&cap(GPU, 4), &sets(count), &scale))
    };
    judge("spec.workers", json!(true), 50).is_denied(403, "set this to 4 or less");
    judge("spec.big", json!(true), 2).is_denied(403, "request 5 of");
    assert_eq!(judge("spec.workers", json!("spec.heads"), 50).passes().warnings(), "");
    assert!(judge("spec.workers", json!(false), 50).passes().warnings().contains("has no `scale`"));
}

#[rstest]
#[case("spec.copies", true)]
#[case("spec.roles.worker.n", true)]
#[case("n", false)]
#[case(".spec.copies", false)]
#[case("", false)]
fn the_scaled_field_is_one_of_the_counts(#[case] path: &str, #[case] is_valid: bool) {
    let sets = json!([{"each": "spec.roles", "template": "t", "count": "n", "copies": "spec.copies"}]);
    let message = validate_settings(&kinds(&sets, &json!(path))).err().unwrap_or_default();
    assert_eq!(message.contains("scale: expected the path of a count"), !is_valid, "{message}");
    assert_eq!(message.is_empty(), is_valid);
}

#[test]
fn a_single_count_is_clamped_in_any_shape() {
    let sets = json!([{"podSpec": "spec.pod", "count": "spec.size"}]);
    let request = create(&fleet(&json!({"size": 20, "pod": gpus(1)["spec"]})));
    let response = validate(&request, &under(&max_replicas(8, "clamp"), &sets, &json!(false)));
    assert_eq!(response.mutated()["spec"]["size"], 8);
}

#[test]
fn a_scale_is_clamped_to_the_most_that_fits_also_below_a_ceiling() {
    let stored = [fleet(&json!({"replicas": 1, "most": 6, "t": gpus(1)}))];
    let sets = json!([{"template": "spec.t", "count": "spec.replicas", "maxCount": "spec.most"}]);
    let settings = under(&max_replicas(8, "clamp"), &sets, &json!(true));
    let response = validate_in(&stored, &scale_of(&stored[0], "fleets", 1, 20), &settings);
    assert_eq!(response.mutated()["spec"]["replicas"], 8);
}

#[rstest]
fn an_alias_is_checked_in_every_shape(#[values("podSpec", "container", "resources")] shape: &str) {
    let asking = container(&json!({"example.com/gpuu": 1}));
    let spec =
        json!({"podSpec": {"containers": [asking]}, "container": asking, "resources": asking["resources"]});
    let settings = merged(
        &described(json!({shape: format!("spec.{shape}")}), 8),
        &json!({"aliasDomains": ["example.com"]}),
    );
    validate(&create(&fleet(&spec)), &settings).is_denied(403, &format!("spec.{shape}."));
}

#[rstest]
#[case(json!({"template": "a", "podSpec": "b"}), "set exactly one of")]
#[case(json!({"template": "a", "defaultCount": 2}), "defaultCount: this stands for a missing count")]
#[case(json!({"count": "a"}), "set exactly one of")]
#[case(json!({"template": "a", "count": ["a", "b[0]"]}), "count: expected keys joined by dots")]
#[case(json!({"template": "a", "copies": 2}), "copies: expected a path or a list of paths")]
fn a_bad_pod_set_is_a_settings_error(#[case] pod_set: Value, #[case] why: &str) {
    let message = validate_settings(&kinds(&json!([pod_set]), &Value::Null)).unwrap_err();
    assert!(message.contains(why), "{message}");
}
