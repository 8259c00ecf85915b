//! FPGA translation beyond the recorded vectors.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::*;

fn settings() -> Value {
    json!({"fpga": {"mappings": [function("fixed", "af", AFU), function("loop", "region", AFU), region("bare")]}})
}

fn pair(n: u32, afu_id: &str) -> [Value; 2] {
    [
        json!({"name": format!("FPGA_REGION_{n}"), "value": INTERFACE}),
        json!({"name": format!("FPGA_AFU_{n}"), "value": afu_id}),
    ]
}

fn pod_with_env(amounts: &Value, env: &Value) -> Value {
    pod_of(&[merged(&container(amounts), &json!({"env": env}))])
}

#[rstest]
#[case::negative(json!({"fpga.intel.com/fixed": "-1"}), "negative")]
#[case::beyond_int64(json!({"fpga.intel.com/fixed": "10E"}), "too large")]
#[case::sum_overflows(json!({"fpga.intel.com/fixed": "5E", AF: "5E"}), "too large")]
#[case::over_the_cap(json!({"fpga.intel.com/loop": 65}), "maxRegionsPerContainer")]
#[case::regiondevel_over_the_cap(json!({"fpga.intel.com/bare": 33, REGION: 32}), "maxRegionsPerContainer")]
#[case::real_region_beside_alias(json!({"fpga.intel.com/loop": 1, REGION: 1}), "real name")]
#[case::real_af_beside_region_alias(json!({"fpga.intel.com/loop": 1, AF: 1}), "mixes FPGA modes")]
#[case::typo(json!({"fpga.intel.com/lop": 1}), "nearest being fpga.intel.com/loop,")]
#[case::wrong_case(json!({"fpga.intel.com/LOOP": 1}), "nearest being fpga.intel.com/loop,")]
fn denied(#[case] amounts: Value, #[case] why: &str) {
    validate(&create(&pod(&amounts)), &settings()).is_denied(403, why);
}

#[rstest]
#[case::by_value(json!({"limits": {"fpga.intel.com/fixed": "1Ki"}, "requests": {"fpga.intel.com/fixed": 1024}}), AF, "1024", 0)]
#[case::limits_only(json!({"limits": {"fpga.intel.com/fixed": 2}}), AF, "2", 0)]
#[case::zero(json!({"limits": {"fpga.intel.com/loop": "0"}, "requests": null}), REGION, "0", 0)]
#[case::at_the_cap(json!({"limits": {"fpga.intel.com/loop": 64}}), REGION, "64", 128)]
#[case::regiondevel_sum(json!({"limits": {"fpga.intel.com/bare": 1, REGION: 2}}), REGION, "3", 0)]
fn translated(#[case] resources: Value, #[case] real: &str, #[case] count: &str, #[case] variables: usize) {
    let response = validate(&create(&pod_of(&[json!({"name": "app", "resources": resources})])), &settings());
    let container = &response.mutated()["spec"]["containers"][0];
    assert_eq!(container["resources"], json!({"limits": {real: count}, "requests": {real: count}}));
    assert_eq!(container["env"].as_array().map_or(0, Vec::len), variables);
    validate(&create(response.mutated()), &settings()).passes();
}

#[rstest]
#[case::granted_pair(json!({REGION: 1}), json!(pair(1, AFU)), None)]
#[case::no_region(json!({AF: 1}), json!(pair(1, OTHER_AFU)), None)]
#[case::other_function(json!({REGION: 1}), json!(pair(1, OTHER_AFU)), Some("match no region-mode"))]
#[case::too_few_pairs(json!({REGION: 2}), json!(pair(1, AFU)), Some("exactly one"))]
#[case::too_many_pairs(json!({REGION: 1}), json!([pair(1, AFU), pair(2, AFU)].concat()), Some("exactly one"))]
#[case::half_a_pair(json!({REGION: 1}), json!([pair(1, AFU)[0]]), Some("has no FPGA_AFU_1"))]
#[case::repeated(json!({REGION: 1}), json!([pair(1, AFU), pair(1, OTHER_AFU)].concat()), Some("appear once"))]
#[case::unseen_by_the_hook(json!({REGION: 1}), json!([{"name": "FPGA_REGIONX", "value": INTERFACE}, {"name": "FPGA_AFUX", "value": AFU}]), Some("FPGA_AFUX is reserved"))]
#[case::indirect(json!({REGION: 1}), json!([pair(1, AFU)[0], {"name": "FPGA_AFU_1", "valueFrom": {}}]), Some("literal"))]
#[case::beside_region_alias(json!({"fpga.intel.com/loop": 1}), json!(pair(1, OTHER_AFU)), Some("reserved"))]
#[case::beside_regiondevel_alias(json!({"fpga.intel.com/bare": 1}), json!([{"name": "FPGA_AFUX"}]), Some("remove FPGA_AFUX"))]
fn reserved_env(#[case] amounts: Value, #[case] env: Value, #[case] denial: Option<&str>) {
    let response = validate(&create(&pod_with_env(&amounts, &env)), &settings());
    denial.map_or_else(|| response.passes(), |why| response.is_denied(403, why));
    assert!(!response.text.contains(OTHER_AFU), "an env value was echoed");
}

#[test]
fn env_that_is_already_right_is_not_added_twice() {
    let response = validate(
        &create(&pod_with_env(&json!({"fpga.intel.com/loop": 1}), &json!(pair(1, AFU)))),
        &settings(),
    );
    assert_eq!(response.mutated(), &pod_with_env(&json!({REGION: "1"}), &json!(pair(1, AFU))));
}

#[test]
fn a_bare_region_needs_an_fpga_region() {
    let request = create(&pod(&json!({REGION: 1})));
    validate(&request, &settings()).passes();
    validate(&request, &json!({"fpga": {"mappings": [function("loop", "region", AFU)]}}))
        .is_denied(403, "only an FpgaRegion");
}

#[test]
fn all_problems_are_listed_in_order() {
    let containers = [
        container(&json!({"fpga.intel.com/b": 1, "fpga.intel.com/a": 1})),
        container(&json!({"fpga.intel.com/fixed": "0.5"})),
    ];
    let response = validate(&create(&pod_of(&containers)), &settings());
    let fields: Vec<_> = response.json["message"]
        .as_str()
        .unwrap()
        .split("spec.")
        .skip(1)
        .map(|rest| rest.split(": ").next().unwrap())
        .collect();
    let expected = [
        "containers[0].resources.limits[fpga.intel.com/a]",
        "containers[0].resources.limits[fpga.intel.com/b]",
        "containers[1].resources.limits[fpga.intel.com/fixed]",
    ];
    assert_eq!(fields, expected);
}

#[test]
fn with_no_mappings_the_denial_says_how_to_supply_them() {
    validate(&create(&pod(&json!({"fpga.intel.com/loop": 1}))), &json!({})).is_denied(403, "fpga.mappings");
}

#[test]
fn settings_for_the_namespace_then_the_cluster_then_settings_for_all() {
    let afu_of = |mappings: Value, cluster: &[Value]| {
        let response = validate_in(
            cluster,
            &create(&pod(&json!({"fpga.intel.com/x": 1}))),
            &json!({"fpga": {"fromCluster": true, "mappings": mappings}}),
        );
        (response.mutated()["spec"]["containers"][0]["env"][1]["value"].clone(), response.reads.len())
    };
    let [own, stored, shared] =
        ["11111111", "22222222", "33333333"].map(|afu_id| function("x", "region", afu_id));
    let cluster = [in_namespace("demo", &stored)];
    assert_eq!(afu_of(json!([shared, in_namespace("demo", &own)]), &cluster), (json!("11111111"), 0));
    assert_eq!(afu_of(json!([shared, in_namespace("other", &own)]), &cluster), (json!("22222222"), 2));
    assert_eq!(afu_of(json!([shared]), &[in_namespace("other", &stored)]), (json!("33333333"), 2));
}

/// The first alias is looked up in the settings' text, and the others in their index.
#[rstest]
fn an_alias_gets_its_own_mapping_among_similar_ones(
    #[values(["x"; 2], ["x", "xx"], ["xx", "x"], ["region", "x"])] aliases: [&str; 2],
    #[values("x", "},{", "]", "\"x\"")] note: &str,
) {
    let afu_ids = [("xx", "11111111"), ("x", "22222222"), ("region", "33333333"), ("xxx", "44444444")];
    let noted = json!({"metadata": {"annotations": {"a": note, "z": note}}});
    let mappings = afu_ids.map(|(name, afu_id)| merged(&function(name, "region", afu_id), &noted));
    let containers = aliases.map(|alias| container(&json!({format!("fpga.intel.com/{alias}"): 1})));
    let response = validate(&create(&pod_of(&containers)), &json!({"fpga": {"mappings": mappings}}));
    for (position, alias) in aliases.into_iter().enumerate() {
        let (_, afu_id) = afu_ids.into_iter().find(|(name, _)| *name == alias).unwrap();
        assert_eq!(response.mutated()["spec"]["containers"][position]["env"][1]["value"], afu_id);
    }
}

#[test]
fn a_clash_denies_the_alias_and_the_second_object() {
    let cluster =
        [function("x", "af", AFU), region("x"), region("y")].map(|object| in_namespace("demo", &object));
    let settings = json!({"fpga": {"fromCluster": true}});
    validate_in(&cluster, &create(&pod(&json!({"fpga.intel.com/x": 1}))), &settings)
        .is_denied(403, "clashes");
    validate_in(&cluster, &create(&pod(&json!({"fpga.intel.com/y": 1}))), &settings).mutated();
    validate_in(&cluster[..1], &create(&cluster[1]), &settings)
        .is_denied(403, "clashes with the AcceleratorFunction");
    validate_in(&cluster[..1], &create(&cluster[2]), &settings).passes();
}

#[rstest]
#[case(function("x", "afx", AFU), "spec.mode")]
#[case(function("x", "regiondevel", AFU), "create an FpgaRegion")]
#[case(function("x", "region", "D8424DC4"), "spec.afuId")]
#[case(function("x", "af", "d8424dc4a"), "even number")]
#[case(function("x", "af", "40007c0623210742000ebc58df6f5343e668b03e"), "ends in '-' or '_'")]
#[case(function(&"x".repeat(64), "af", AFU), "metadata.name")]
#[case(function("region-12345678", "af", AFU), "never translated")]
#[case(merged(&region("x"), &json!({"spec": {"interfaceId": null}})), "spec.interfaceId")]
fn bad_mappings_are_refused_and_stay_removable(#[case] mapping: Value, #[case] why: &str) {
    validate(&create(&mapping), &json!({})).is_denied(403, why);
    assert!(validate_settings(&json!({"fpga": {"mappings": [mapping]}})).unwrap_err().contains(why));
    validate(&update(&merged(&mapping, &json!({"metadata": {"finalizers": ["a"]}})), &mapping), &json!({}))
        .passes();
}

#[test]
fn a_mapping_may_be_fixed_in_steps_but_not_broken() {
    validate(&update(&function("x", "bad", "bad"), &function("x", "bad", AFU)), &json!({})).passes();
    validate(&update(&function("x", "af", AFU), &function("x", "af", "bad")), &json!({}))
        .is_denied(403, "spec.afuId");
}

#[test]
fn modes_and_mutate() {
    let request = create(&pod_of(&[
        container(&json!({"fpga.intel.com/fixed": 1})),
        container(&json!({"fpga.intel.com/nope": 1})),
    ]));
    let with = |patch: Value| validate(&request, &merged(&settings(), &patch));
    let warned = with(json!({"fpga": {"mode": "warn"}}));
    assert_eq!(
        warned.warns("containers[1]").mutated(),
        &pod_of(&[container(&json!({AF: "1"})), container(&json!({"fpga.intel.com/nope": 1}))])
    );
    assert_eq!(
        warned.json["audit_annotations"],
        json!({"translated": "fpga.intel.com/fixed", "warned-by": "fpga"})
    );
    assert_eq!(with(json!({"fpga": {"mode": "ignore"}})).json, json!({"accepted": true}));
    with(json!({"mutate": false}))
        .is_denied(403, "[fpga.intel.com/fixed]: the alias has not been translated");
    with(json!({"mutate": false, "fpga": {"mode": "warn"}})).passes().warns("not been translated");
    validate(&create(&pod(&json!({AF: 1}))), &merged(&settings(), &json!({"mutate": false}))).passes();
}

#[test]
fn templates_are_checked_and_never_changed() {
    for mutate in [true, false] {
        validate(
            &create(&deployment(1, &pod(&json!({"fpga.intel.com/loop": 1})))),
            &merged(&settings(), &json!({"mutate": mutate})),
        )
        .passes();
    }
    let mut cron_job = recorded("cronjob-create");
    cron_job["object"]["spec"]["jobTemplate"]["spec"]["template"]["spec"] =
        pod(&json!({"fpga.intel.com/nope": 1}))["spec"].take();
    validate(&cron_job, &settings()).is_denied(
        403,
        "spec.jobTemplate.spec.template.spec.containers[0].resources.limits[fpga.intel.com/nope]",
    );
}

#[test]
fn a_template_may_keep_or_lessen_an_old_violation() {
    let asking = |amounts: Value| deployment(1, &pod(&amounts));
    let old = asking(json!({"fpga.intel.com/gone": 2, "fpga.intel.com/lost": 1}));
    validate(
        &update(&old, &merged(&old, &json!({"spec": {"replicas": 5}}))),
        &json!({"fpga": {"fromCluster": true}}),
    )
    .passes();
    let (smaller, from_cluster) =
        (update(&old, &asking(json!({"fpga.intel.com/gone": 1}))), json!({"fpga": {"fromCluster": true}}));
    validate_in(&[], &smaller, &from_cluster)
        .passes()
        .warns("the Pods of the new template will be denied: no mapping");
    let unreadable =
        Cluster::default().with_broken("FpgaRegion", Err(tidewaiter::host::ReadError::Forbidden));
    call(&payload(&smaller, &from_cluster), unreadable).passes();
    let mut renamed = old.clone();
    renamed["spec"]["template"]["spec"]["containers"][0]["name"] = json!("other");
    validate(&update(&old, &renamed), &settings()).passes();
    validate(&update(&old, &asking(json!({"fpga.intel.com/gone": 3}))), &settings())
        .is_denied(403, "fpga.intel.com/gone");
    validate(&update(&old, &asking(json!({"fpga.intel.com/new": 1}))), &settings())
        .is_denied(403, "fpga.intel.com/new");
}

#[test]
fn a_translation_that_would_outgrow_a_request_is_refused() {
    let containers = vec![container(&json!({"fpga.intel.com/loop": 64})); 1200];
    validate(&create(&pod_of(&containers)), &settings()).is_denied(400, "8 MiB");
}
