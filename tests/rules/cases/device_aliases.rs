//! `deviceAliases`.

use serde_json::{Value, json};

use crate::support::*;

fn settings() -> Value {
    json!({"deviceAliases": [
        {"name": "example.com/small", "resource": "vendor.example/slice", "namespaces": ["demo"], "nodeSelector": {"gpu": "a"},
         "tolerations": [{"key": "gpu", "value": "yes"}], "env": [{"name": "SIZE", "value": "small"}]},
        {"name": "example.com/small", "resource": "vendor.example/shared"},
        {"name": "example.com/large", "resource": "vendor.example/gpu", "nodeSelector": {"gpu": "b"}},
        {"name": "example.com/smell", "resource": "vendor.example/gpu", "namespaces": ["ml"]},
    ]})
}

fn small() -> Value {
    pod(&json!({"example.com/small": 1}))
}

#[test]
fn renames_sums_and_adds_scheduling_fields() {
    assert_eq!(validate_settings(&settings()), Ok(()));
    let first = container(&json!({"example.com/small": 1, "vendor.example/slice": "2", "cpu": 1}));
    let response =
        validate(&create(&pod_of(&[first, container(&json!({"example.com/small": 1}))])), &settings());
    let env = json!({"env": [{"name": "SIZE", "value": "small"}]});
    let containers = [json!({"vendor.example/slice": "3", "cpu": 1}), json!({"vendor.example/slice": "1"})]
        .map(|amounts| merged(&container(&amounts), &env));
    let placed =
        json!({"spec": {"nodeSelector": {"gpu": "a"}, "tolerations": [{"key": "gpu", "value": "yes"}]}});
    assert_eq!(response.mutated(), &merged(&pod_of(&containers), &placed));
    validate(&create(response.mutated()), &settings()).passes();
}

#[test]
fn what_the_pod_has_is_kept_and_not_repeated() {
    let own = json!({"nodeSelector": {"zone": "z"}, "tolerations": [{"key": "gpu", "operator": "Equal", "value": "yes"}]});
    let mut pod = merged(&small(), &json!({"spec": own}));
    pod["spec"]["containers"][0]["env"] = json!([{"name": "SIZE", "value": "mine"}]);
    let response = validate(&create(&pod), &settings());
    let spec = &response.warns("own SIZE is kept").mutated()["spec"];
    assert_eq!(spec["nodeSelector"], json!({"zone": "z", "gpu": "a"}));
    assert_eq!(
        (&spec["tolerations"], &spec["containers"][0]["env"]),
        (&own["tolerations"], &pod["spec"]["containers"][0]["env"])
    );
}

#[test]
fn a_count_of_zero_adds_no_scheduling_fields() {
    assert_eq!(
        validate(&create(&pod(&json!({"example.com/small": 0}))), &settings()).mutated(),
        &pod(&json!({"vendor.example/slice": "0"}))
    );
}

#[test]
fn namespaces_decide_which_entry_applies() {
    let elsewhere = validate(&create(&in_namespace("other", &small())), &settings());
    assert_eq!(elsewhere.mutated()["spec"], pod(&json!({"vendor.example/shared": "1"}))["spec"]);
    validate(&create(&pod(&json!({"example.com/smell": 1}))), &settings()).is_denied(
        403,
        "namespace demo; use one that is available here, the nearest being example.com/small",
    );
}

#[test]
fn node_selector_conflicts_are_denied() {
    let pinned = merged(&small(), &json!({"spec": {"nodeSelector": {"gpu": "b"}}}));
    validate(&create(&pinned), &settings()).is_denied(403, "nodeSelector has another value");
    validate(&update(&deployment(1, &small()), &deployment(1, &pinned)), &settings())
        .is_denied(403, "nodeSelector has another value");
    validate(&update(&deployment(1, &pinned), &deployment(2, &pinned)), &settings()).passes();
    let both =
        pod_of(&[container(&json!({"example.com/small": 1})), container(&json!({"example.com/large": 1}))]);
    validate(&create(&both), &settings()).is_denied(403, "only one of them");
    let mut added = both.clone();
    added["spec"]["containers"][1]["name"] = json!("second");
    validate(&update(&deployment(1, &small()), &deployment(1, &added)), &settings())
        .is_denied(403, "only one of them");
}

#[test]
fn works_beside_fpga_and_without_it() {
    let request = create(&pod(&json!({"example.com/large": 1, "fpga.intel.com/x": 1})));
    let limits = |fpga: Value| {
        validate(&request, &merged(&settings(), &json!({"fpga": fpga}))).mutated()["spec"]["containers"][0]["resources"]["limits"].clone()
    };
    assert_eq!(
        limits(json!({"mappings": [function("x", "af", AFU)]})),
        json!({"vendor.example/gpu": "1", AF: "1"})
    );
    assert_eq!(limits(json!({"mode": "ignore"})), json!({"vendor.example/gpu": "1", "fpga.intel.com/x": 1}));
}

#[test]
fn a_validating_deployment_denies_the_alias() {
    validate(&create(&small()), &merged(&settings(), &json!({"mutate": false})))
        .is_denied(403, "not been translated");
}

#[test]
fn a_limit_range_that_adds_the_alias_again_is_named() {
    let note = "LimitRanger plugin set: cpu, example.com/small limit for container app";
    let defaulted =
        merged(&small(), &json!({"metadata": {"annotations": {"kubernetes.io/limit-ranger": note}}}));
    validate(&create(&defaulted), &merged(&settings(), &json!({"mutate": false})))
        .is_denied(403, "a LimitRange adds");
}

#[test]
fn a_daemon_set_must_repeat_where_its_alias_runs() {
    let daemon_set = |pod: &Value| create(&merged(&deployment(1, pod), &json!({"kind": "DaemonSet"})));
    validate(&daemon_set(&small()), &settings())
        .warns("spec.template.spec.nodeSelector: the DaemonSet makes Pods for nodes that its device alias rules out")
        .warns(r#"add {"key":"gpu","value":"yes"} here"#);
    let placed =
        json!({"spec": {"nodeSelector": {"gpu": "a"}, "tolerations": [{"key": "gpu", "value": "yes"}]}});
    assert_eq!(validate(&daemon_set(&merged(&small(), &placed)), &settings()).passes().warnings(), "");
    assert_eq!(validate(&create(&deployment(1, &small())), &settings()).passes().warnings(), "");
}
