//! No sequence of edits runs more than twice a cap, and no clamp or check leaves a workload stuck.

use rstest::rstest;
use serde_json::{Value, json};
use tidewaiter::host::ReadError;

use super::workload_budgets::ray_scripts;
use super::workload_sizes::{GPU, cap, gpus, object, ray, rule, scale_of};
use crate::support::*;

/// A workload whose rollout is finished.
fn settled(kind: &str, replicas: i64, each: i64) -> Value {
    let status = json!({"observedGeneration": 2, "replicas": replicas, "updatedReplicas": replicas, "availableReplicas": replicas});
    let workload = object("apps/v1", kind, json!({"replicas": replicas, "template": gpus(each)}));
    merged(&workload, &json!({"metadata": {"generation": 2}, "status": status}))
}

fn web(replicas: i64, each: i64) -> Value {
    settled("Deployment", replicas, each)
}

fn with_spec(workload: &Value, spec: Value) -> Value {
    merged(workload, &json!({"spec": spec}))
}

fn surging(replicas: i64, surge: &Value) -> Value {
    with_spec(&web(replicas, 1), json!({"strategy": {"rollingUpdate": {"maxSurge": surge}}}))
}

#[rstest]
#[case(json!(4), true)]
#[case(json!("100%"), true)]
#[case(json!(5), false)]
#[case(json!("101%"), false)]
fn a_surge_may_add_one_copy(
    #[case] surge: Value,
    #[case] passes: bool,
    #[values(cap(GPU, 4), rule(&json!({"maxReplicas": 4})))] settings: Value,
) {
    let response = validate(&create(&surging(4, &surge)), &settings);
    if passes {
        response.passes()
    } else {
        response.is_denied(403, "spec.strategy.rollingUpdate.maxSurge: a rollout could run")
    };
    validate(&update(&surging(4, &surge), &surging(3, &surge)), &settings).passes();
}

#[test]
fn a_surge_cannot_wait_at_zero_replicas() {
    let waiting = surging(0, &json!(30));
    validate(&create(&waiting), &rule(&json!({"maxReplicas": 4}))).is_denied(403, "4 + 30 Pods");
    validate(&create(&waiting), &cap(GPU, 4)).passes();
    validate_in(std::slice::from_ref(&waiting), &scale_of(&waiting, "deployments", 0, 4), &cap(GPU, 4))
        .is_denied(403, "34 of nvidia.com/gpu");
}

#[rstest]
#[case("argoproj.io/v1alpha1", "Rollout", json!({"strategy": {"blueGreen": {"previewReplicaCount": 9}}}))]
#[case("argoproj.io/v1alpha1", "Rollout", json!({"strategy": {"canary": {"steps": [{"setCanaryScale": {"replicas": 9}}]}}}))]
#[case("apps.kruise.io/v1alpha1", "CloneSet", json!({"updateStrategy": {"maxSurge": 9}}))]
#[case("apps.kruise.io/v1beta1", "CloneSet", json!({"updateStrategy": {"rollingUpdate": {"maxSurge": "900%"}}}))]
fn operators_surge_too(#[case] api_version: &str, #[case] kind: &str, #[case] strategy: Value) {
    let workload = with_spec(&object(api_version, kind, json!({"template": gpus(4)})), strategy);
    validate(&create(&workload), &cap(GPU, 4)).is_denied(403, "1 + 9 Pods");
}

fn revision(kind: &str, name: &str, rest: Value) -> Value {
    let metadata = json!({"name": name, "namespace": "demo", "creationTimestamp": name, "ownerReferences": [{"uid": "u"}]});
    merged(&json!({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata}), &rest)
}

fn replica_set(name: &str, replicas: i64, each: i64) -> Value {
    revision("ReplicaSet", name, json!({"spec": {"replicas": replicas, "template": gpus(each)}}))
}

#[rstest]
#[case::paused_at_zero(json!({"spec": {"paused": true, "replicas": 0}, "status": {"replicas": 0}}), vec![replica_set("1", 0, 1), replica_set("2", 0, 50)], Some("50 each"))]
#[case::paused_on_a_small_one(json!({"spec": {"paused": true, "replicas": 0}, "status": {"replicas": 0}}), vec![replica_set("1", 0, 50), replica_set("2", 0, 1)], None)]
#[case::paused_with_none_found(json!({"spec": {"paused": true, "replicas": 0}, "status": {"replicas": 0}}), vec![], Some("finish the rollout first"))]
#[case::stuck_rollout(json!({"status": {"replicas": 2}}), vec![replica_set("1", 1, 4), replica_set("2", 1, 1)], Some("20 of nvidia.com/gpu"))]
#[case::not_yet_observed(json!({"metadata": {"generation": 3}}), vec![replica_set("1", 1, 4)], Some("4 each"))]
#[case::ordinary_rollout(json!({"status": {"replicas": 2}}), vec![replica_set("0", 0, 4), replica_set("1", 1, 1), replica_set("2", 1, 1)], None)]
fn growth_counts_the_templates_that_can_still_run(
    #[case] state: Value,
    #[case] mut cluster: Vec<Value>,
    #[case] denial: Option<&str>,
) {
    let stored = merged(&web(1, 1), &state);
    cluster.extend([
        stored.clone(),
        merged(&replica_set("other", 1, 99), &json!({"metadata": {"ownerReferences": [{"uid": "x"}]}})),
    ]);
    let from = stored["spec"]["replicas"].as_i64().unwrap();
    for request in [
        update(&stored, &with_spec(&stored, json!({"replicas": 4}))),
        scale_of(&stored, "deployments", from, 4),
    ] {
        let response = validate_in(&cluster, &request, &cap(GPU, 4));
        denial.map_or_else(|| response.passes(), |fragment| response.is_denied(403, fragment));
    }
}

#[test]
fn an_older_template_whose_claim_cannot_be_read_is_not_passed_over() {
    let stored = merged(&web(1, 0), &json!({"spec": {"paused": true}, "status": {"replicas": 2}}));
    let claims = json!({"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "eight"}]});
    let cluster = [with_spec(&replica_set("1", 1, 0), json!({"template": {"spec": claims}}))];
    let request = update(&stored, &with_spec(&stored, json!({"replicas": 4})));
    let growth = payload(&request, &cap("deviceclass.resource.kubernetes.io/gpu.nvidia.com", 4));
    // With its claim template gone, that revision can start no Pod.
    call(&growth, Cluster::of(&cluster)).passes();
    let forbidden = Cluster::of(&cluster).with_broken("ResourceClaimTemplate", Err(ReadError::Forbidden));
    call(&growth, forbidden).is_denied(500, "ResourceClaimTemplate");
}

#[test]
fn an_older_template_that_is_malformed_does_not_hold_back_its_fix() {
    let stored = merged(&web(1, 1), &json!({"status": {"replicas": 2}}));
    let template = json!({"template": {"metadata": {"annotations": {"gpu-fraction": "half"}}}});
    let request = update(&stored, &with_spec(&stored, json!({"replicas": 2})));
    validate_in(&[with_spec(&replica_set("1", 1, 0), template)], &request, &cap(GPU, 4)).passes();
}

#[test]
fn a_finished_rollout_costs_no_read_but_its_template_counts() {
    validate(&update(&web(1, 1), &with_spec(&web(4, 1), json!({"paused": true}))), &cap(GPU, 4)).passes();
    validate(&update(&web(1, 4), &web(1, 1)), &cap(GPU, 4)).passes();
    validate(&update(&web(4, 1), &web(1, 4)), &cap(GPU, 4)).passes();
    // The controller scales the old ReplicaSet before it starts the rollout.
    validate(&update(&web(1, 4), &web(4, 1)), &cap(GPU, 4)).is_denied(403, "an older template can still run");
}

#[rstest]
#[case("Deployment", json!({"paused": true}))]
#[case("StatefulSet", json!({"updateStrategy": {"rollingUpdate": {"partition": 4}}}))]
fn one_edit_cannot_shrink_the_template_hold_the_rollout_and_grow(#[case] kind: &str, #[case] hold: Value) {
    let (large, grown) = (settled(kind, 0, 50), settled(kind, 4, 1));
    validate(&update(&large, &grown), &cap(GPU, 4)).passes();
    let held = with_spec(&grown, hold);
    validate_in(&[], &update(&large, &held), &cap(GPU, 4)).is_denied(403, "50 each");
    validate_in(&[], &update(&settled(kind, 0, 2), &held), &cap(GPU, 5)).passes();
}

#[test]
fn a_paused_deployment_scales_its_newest_replica_set_after_a_rollback() {
    let (cluster, grown) =
        ([replica_set("1", 0, 2), replica_set("2", 0, 50)], with_spec(&web(4, 1), json!({"paused": true})));
    validate_in(&cluster, &update(&web(0, 2), &grown), &cap(GPU, 5)).is_denied(403, "50 each");
}

#[test]
fn a_denial_names_the_surge_beside_the_size() {
    validate(&create(&surging(5, &json!(30))), &cap(GPU, 4))
        .is_denied(403, "request 5 of")
        .is_denied(403, "5 + 30 Pods");
}

#[test]
fn a_ray_cluster_keeps_the_pods_of_a_larger_template() {
    let cluster = |replicas, each| {
        ray(json!({"workerGroupSpecs": [{"groupName": "a", "replicas": replicas, "template": gpus(each)}]}))
    };
    validate(&update(&cluster(1, 8), &cluster(2, 4)), &cap(GPU, 8))
        .warns("spec.workerGroupSpecs[0].template: the running Pods keep the larger template");
    let recreated = with_spec(&cluster(2, 4), json!({"upgradeStrategy": {"type": "Recreate"}}));
    for (old, new) in
        [(cluster(1, 8), recreated), (cluster(0, 8), cluster(2, 4)), (cluster(1, 4), cluster(2, 4))]
    {
        assert_eq!(validate(&update(&old, &new), &cap(GPU, 8)).passes().warnings(), "");
    }
}

#[test]
fn a_partition_cannot_start_pods_of_an_old_revision() {
    let state = json!({"spec": {"updateStrategy": {"rollingUpdate": {"partition": 9}}}, "status": {"currentRevision": "2", "updateRevision": "3"}});
    let stored = merged(&settled("StatefulSet", 0, 1), &state);
    let history = |each: [i64; 3]| -> Vec<Value> {
        let entry = |(number, each): (i64, i64)| {
            revision(
                "ControllerRevision",
                &number.to_string(),
                json!({"revision": number, "data": {"spec": {"template": gpus(each)}}}),
            )
        };
        (1..).zip(each).map(entry).collect()
    };
    let request = update(&stored, &with_spec(&stored, json!({"replicas": 4})));
    validate_in(&history([1, 50, 1]), &request, &cap(GPU, 4)).is_denied(403, "200 of nvidia.com/gpu");
    validate_in(&history([50, 2, 1]), &request, &cap(GPU, 4)).passes();
}

#[test]
fn the_rollback_annotation_is_refused_from_the_user_and_not_from_the_controller() {
    let asking =
        merged(&web(1, 1), &json!({"metadata": {"annotations": {"deprecated.deployment.rollback.to": "1"}}}));
    validate(&update(&web(1, 1), &asking), &cap(GPU, 4)).is_denied(403, "kubectl rollout undo");
    let restore = update(&asking, &web(1, 50));
    validate(&restore, &cap(GPU, 4)).is_denied(403, "request 50");
    let controller =
        json!({"userInfo": {"username": "system:serviceaccount:kube-system:deployment-controller"}});
    validate(&merged(&restore, &controller), &cap(GPU, 4)).passes();
}

#[rstest]
#[case::negative([5, 5, 0], "g[1].replicas, g[2].replicas, g[3].replicas = 2, 2, -1", Some("make one negative"))]
#[case::starts_a_group([10, 10, 0], "g[1].replicas, g[2].replicas, g[3].replicas = 1, 1, 1", Some("raise a count"))]
#[case::starts_a_group_with_no_count([10, 10, -9], "g[1].replicas, g[2].replicas, g[3].replicas = 1, 1, 1", Some("start more Pods in a group"))]
#[case::sound([5, 5, 0], "g[1].replicas, g[2].replicas = 2, 1", None)]
fn a_harmful_clamp_is_a_denial(#[case] counts: [i64; 3], #[case] revision: &str, #[case] harm: Option<&str>) {
    let scripts = ray_scripts(&json!({
        "replicaResource": "function GetReplicas(o) local n = 1 for _, g in ipairs(o.spec.workerGroupSpecs) do n = n + (g.replicas or 0) end return n end",
        "replicaRevision": format!("function ReviseReplica(o, n) local g = o.spec.workerGroupSpecs {revision} return o end"),
    }));
    let groups = counts.map(|count| json!({"replicas": (count >= 0).then_some(count), "template": gpus(1)}));
    let settings = merged(&rule(&json!({"maxReplicas": 4, "overMaxReplicas": "clamp"})), &scripts);
    let response = validate(&create(&ray(json!({"workerGroupSpecs": groups}))), &settings);
    harm.map_or_else(|| response.warns("clamped 11 replicas to 4"), |why| response.is_denied(403, why));
}

#[test]
fn an_elastic_indexed_job_is_not_clamped() {
    let job = |count: i64| {
        object(
            "batch/v1",
            "Job",
            json!({"completionMode": "Indexed", "parallelism": count, "completions": count}),
        )
    };
    let settings = rule(&json!({"maxReplicas": 4, "overMaxReplicas": "clamp"}));
    validate(&update(&job(2), &job(9)), &settings).is_denied(403, "together with its parallelism");
    assert_eq!(validate(&create(&job(9)), &settings).mutated()["spec"]["parallelism"], 4);
}

#[rstest]
#[case(json!({"type": "OnDelete"}), 0, 3, true)]
#[case(json!({"rollingUpdate": {"partition": 2}}), 1, 3, true)]
#[case(json!({"rollingUpdate": {"partition": 1}}), 1, 3, false)]
#[case(json!({"type": "OnDelete"}), 0, 2, false)]
fn pods_that_the_strategy_leaves_alone_are_healthy(
    #[case] strategy: Value,
    #[case] updated: i64,
    #[case] available: i64,
    #[case] passes: bool,
) {
    let state = json!({"spec": {"updateStrategy": strategy}, "status": {"updatedReplicas": updated, "availableReplicas": available}});
    let stored = merged(&settled("StatefulSet", 3, 1), &state);
    let response = validate(
        &update(&stored, &with_spec(&stored, json!({"replicas": 4}))),
        &rule(&json!({"requireHealthyToGrow": true})),
    );
    assert_eq!(response.accepted(), passes, "{}", response.text);
}

#[test]
fn waking_a_workload_warns_that_its_health_is_not_known() {
    let settings = rule(&json!({"requireHealthyToGrow": true}));
    validate(&update(&web(0, 1), &web(9, 1)), &settings).warns("its health is not known");
    assert_eq!(validate(&update(&web(0, 1), &web(1, 1)), &settings).passes().warnings(), "");
}

fn fleet_rule(scripts: Value, keys: Value) -> Value {
    let listed = merged(&keys, &json!({"kinds": [{"apiVersion": "example.com/v1", "kind": "Fleet"}]}));
    let settings =
        merged(&rule(&listed), &json!({"interpreters": {"customizations": [customization(&scripts)]}}));
    assert_eq!(validate_settings(&settings), Ok(()));
    settings
}

#[test]
fn a_health_script_needs_no_count() {
    let settings = fleet_rule(
        json!({"healthInterpretation": "function InterpretHealth() return false end"}),
        json!({"requireHealthyToGrow": true}),
    );
    let change = |old: Value, new: Value| validate(&update(&fleet(&old), &fleet(&new)), &settings);
    change(json!({"replicas": 2, "image": "a"}), json!({"replicas": 2, "image": "b"})).passes();
    change(json!({"replicas": 2}), json!({"replicas": 3})).is_denied(403, "not healthy");
    change(json!({"workers": 2}), json!({"workers": 3})).warns("its growth was not checked");
    let stored = fleet(&json!({"workers": 2}));
    validate_in(std::slice::from_ref(&stored), &scale_of(&stored, "fleets", 2, 3), &settings)
        .is_denied(403, "not healthy");
}

#[test]
fn a_script_may_return_nil_for_no_dependencies() {
    let settings = fleet_rule(
        json!({"dependencyInterpretation": "function GetDependencies() return nil end"}),
        json!({"requireDependencies": true}),
    );
    validate(&create(&fleet(&json!({}))), &settings).passes();
}

#[rstest]
#[case("ReplicaSet", 1, true)]
#[case("ReplicaSet", 4, false)]
#[case("Deployment", 1, false)]
fn pods_that_keep_a_larger_template_get_a_warning(
    #[case] kind: &str,
    #[case] each: i64,
    #[case] warns: bool,
) {
    let response = validate(&update(&settled(kind, 1, 4), &settled(kind, 1, each)), &cap(GPU, 4));
    assert_eq!(response.passes().warnings().contains("keep the larger template"), warns);
}

#[test]
fn a_rollout_with_no_device_lists_nothing_unless_it_is_held() {
    let stored = merged(&web(1, 0), &json!({"status": {"replicas": 2}}));
    let cluster = [replica_set("1", 1, 4), replica_set("2", 1, 0)];
    let grow = |stored: &Value| {
        validate_in(&cluster, &update(stored, &with_spec(stored, json!({"replicas": 4}))), &cap(GPU, 4))
    };
    assert!(grow(&stored).passes().reads.iter().all(|read| read["kind"] != "ReplicaSet"));
    grow(&with_spec(&stored, json!({"paused": true}))).is_denied(403, "4 each");
}
