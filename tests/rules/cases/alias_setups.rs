//! What an alias sets up besides its resource, its move to DRA, and the check of its settings.

use rstest::rstest;
use serde_json::{Value, json};

use super::scopes::demo;
use super::workload_sizes::{GPU, object, rule};
use crate::support::*;

pub const LARGE: &str = "example.com/large";
const CLASS: &str = "deviceclass.resource.kubernetes.io/gpu.example.com";

pub fn large(keys: &Value) -> Value {
    let alias = json!({
        "name": LARGE, "resource": GPU, "factor": 4, "extraResources": {"rdma/ib": 1}, "runtimeClassName": "nvidia",
        "schedulerName": "gang", "annotations": {"example.com/net": "fast"}, "nodeSelector": {"pool": "large"},
        "tolerations": [{"key": "gpu", "operator": "Exists"}], "env": [{"name": "NCCL", "value": "ib"}],
        "volumes": [{"name": "shm", "emptyDir": {"medium": "Memory"}}], "volumeMounts": [{"name": "shm", "mountPath": "/dev/shm"}],
    });
    merged(&alias, keys)
}

pub fn aliases(entries: &[Value]) -> Value {
    json!({"deviceAliases": entries})
}

fn by_claim() -> Value {
    aliases(&[json!({"name": LARGE, "claimTemplate": "one"})])
}

#[test]
fn an_alias_sets_up_the_whole_pod() {
    let settings = aliases(&[large(&json!({}))]);
    assert_eq!(validate_settings(&settings), Ok(()));
    let asking = [container(&json!({LARGE: 2})), container(&json!({"cpu": 1}))];
    let spec = json!({"initContainers": [container(&json!({LARGE: 1, "rdma/ib": 3}))], "schedulerName": "default-scheduler"});
    let response = validate(&create(&merged(&pod_of(&asking), &json!({"spec": spec}))), &settings);
    let set_up = |amounts| {
        let lists = json!({"env": [{"name": "NCCL", "value": "ib"}], "volumeMounts": [{"name": "shm", "mountPath": "/dev/shm"}]});
        merged(&container(&amounts), &lists)
    };
    let expected = json!({
        "metadata": {"annotations": {"example.com/net": "fast"}},
        "spec": {
            "initContainers": [set_up(json!({GPU: "4", "rdma/ib": 3}))],
            "runtimeClassName": "nvidia", "schedulerName": "gang", "nodeSelector": {"pool": "large"},
            "tolerations": [{"key": "gpu", "operator": "Exists"}], "volumes": [{"name": "shm", "emptyDir": {"medium": "Memory"}}],
        },
    });
    let containers = [set_up(json!({GPU: "8", "rdma/ib": "1"})), asking[1].clone()];
    assert_eq!(response.mutated(), &merged(&pod_of(&containers), &expected));
    assert_eq!(response.warnings(), "");
}

#[rstest]
#[case(json!({"spec": {"runtimeClassName": "kata"}}), r#"needs runtimeClassName "nvidia", and the Pod's runtimeClassName has another value, "kata""#)]
#[case(json!({"spec": {"schedulerName": "own"}}), r#""gang", and the Pod's schedulerName has another value, "own""#)]
#[case(json!({"spec": {"nodeSelector": {"pool": "small"}}}), r#"pool=large, and the Pod's nodeSelector has another value, "small""#)]
#[case(json!({"metadata": {"annotations": {"example.com/net": "slow"}}}), r#""fast", and the Pod's annotation has another value, "slow""#)]
fn a_conflict_with_the_pod_shows_both_values(#[case] own: Value, #[case] expected: &str) {
    let (pod, settings) = (merged(&pod(&json!({LARGE: 1})), &own), aliases(&[large(&json!({}))]));
    validate(&create(&pod), &settings).is_denied(403, expected);
    let with_template = |pod: &Value| {
        merged(&deployment(1, pod), &json!({"spec": {"template": {"metadata": pod["metadata"]}}}))
    };
    let sound = with_template(&crate::support::pod(&json!({LARGE: 1})));
    validate(&update(&sound, &with_template(&pod)), &settings).is_denied(403, expected);
}

#[rstest]
#[case(json!({"runtimeClassName": "kata"}), r#""kata", and example.com/large needs runtimeClassName "nvidia""#)]
#[case(json!({"annotations": {"example.com/net": "slow"}}), r#""slow", and example.com/large needs the annotation example.com/net: "fast""#)]
#[case(json!({"volumes": [{"name": "shm", "emptyDir": {}}]}), r#"{"emptyDir":{},"name":"shm"}, and example.com/large needs {"emptyDir":{"medium""#)]
#[case(json!({"volumeMounts": [{"name": "shm", "mountPath": "/dev/shm", "readOnly": true}]}), r#"true}, and example.com/large needs {"mountPath""#)]
fn so_does_one_between_two_aliases(#[case] keys: Value, #[case] expected: &str) {
    let other = merged(&large(&keys), &json!({"name": "example.com/other"}));
    let request = create(&pod(&json!({LARGE: 1, "example.com/other": 1})));
    validate(&request, &aliases(&[large(&json!({})), other])).is_denied(403, expected);
}

#[test]
fn the_pods_own_volume_and_mount_are_kept_with_a_warning() {
    let own = json!({"volumes": [{"name": "shm", "hostPath": {"path": "/a"}}]});
    let mut pod = merged(&pod(&json!({LARGE: 1})), &json!({"spec": own}));
    pod["spec"]["containers"][0]["volumeMounts"] = json!([{"name": "mine", "mountPath": "/dev/shm"}]);
    let response = validate(&create(&pod), &aliases(&[large(&json!({}))]));
    let spec =
        &response.warns("own volume shm is kept").warns("own mount at /dev/shm is kept").mutated()["spec"];
    assert_eq!(
        (&spec["volumes"], &spec["containers"][0]["volumeMounts"]),
        (&own["volumes"], &pod["spec"]["containers"][0]["volumeMounts"])
    );
}

#[test]
fn each_unit_of_each_container_gets_a_claim_of_its_own() {
    let named = |name: &str, amounts| merged(&container(&amounts), &json!({"name": name}));
    let long = "a".repeat(63);
    let containers = [
        named("main", json!({LARGE: 2, "cpu": 1})),
        named(&long, json!({LARGE: 1})),
        named(&long[1..], json!({LARGE: 1})),
    ];
    let own = json!({"resourceClaims": [{"name": "large-main-0", "resourceClaimName": "mine"}], "initContainers": [named("init", json!({LARGE: 0}))]});
    let response = validate(&create(&merged(&pod_of(&containers), &json!({"spec": own}))), &by_claim());
    let spec = &response.mutated()["spec"];
    let claims = json!([{"name": "large-main-1"}, {"name": "large-main-2"}]);
    assert_eq!(
        spec["containers"][0]["resources"],
        json!({"limits": {"cpu": 1}, "requests": {"cpu": 1}, "claims": claims})
    );
    assert_eq!(spec["initContainers"][0]["resources"], json!({"limits": {}, "requests": {}}));
    assert_eq!(
        spec["resourceClaims"][1],
        json!({"name": "large-main-1", "resourceClaimTemplateName": "one"})
    );
    let [third, fourth] = [3, 4].map(|position| spec["resourceClaims"][position]["name"].as_str().unwrap());
    assert!(third != fourth && tidewaiter::k8s::names::is_dns_label(third), "{third} {fourth}");
    validate(&create(response.mutated()), &by_claim()).passes();
}

#[rstest]
#[case(by_claim(), 32, "limit of 32")]
#[case(aliases(&[json!({"name": LARGE, "resource": CLASS, "factor": 4})]), 8, "limit of 32")]
#[case(aliases(&[large(&json!({}))]), i64::MAX / 4, "limit of 9223372036854775807")]
fn a_count_past_the_limit_is_denied_with_it(
    #[case] settings: Value,
    #[case] most: i64,
    #[case] expected: &str,
) {
    assert_eq!(validate_settings(&settings), Ok(()));
    validate(&create(&pod(&json!({LARGE: most}))), &settings).mutated();
    validate(&create(&pod(&json!({LARGE: most + 1}))), &settings).is_denied(403, expected);
}

#[rstest]
#[case("demo", "gold", "listed.example/gpu", 0)]
#[case("other", "gold", "gold.example/gpu", 1)]
#[case("other", "iron", "any.example/gpu", 1)]
fn a_listed_namespace_wins_over_a_selector_and_that_over_all(
    #[case] namespace: &str,
    #[case] tier: &str,
    #[case] expected: &str,
    #[case] reads: usize,
) {
    let settings = aliases(&[
        json!({"name": LARGE, "resource": "any.example/gpu"}),
        json!({"name": LARGE, "resource": "gold.example/gpu", "namespaceSelector": "tier=gold"}),
        json!({"name": LARGE, "resource": "listed.example/gpu", "namespaces": ["demo"]}),
    ]);
    assert_eq!(validate_settings(&settings), Ok(()));
    let cluster = [merged(&demo(&json!({"tier": tier})), &json!({"metadata": {"name": namespace}}))];
    let response =
        validate_in(&cluster, &create(&in_namespace(namespace, &pod(&json!({LARGE: 1})))), &settings);
    assert_eq!(
        (&response.mutated()["spec"]["containers"][0]["resources"]["limits"], response.reads.len()),
        (&json!({expected: "1"}), reads)
    );
    validate(&create(&in_namespace(namespace, &pod(&json!({GPU: 1})))), &settings).passes();
    validate_in(&[], &create(&in_namespace("gone", &pod(&json!({LARGE: 1})))), &settings)
        .is_denied(500, "Namespace");
}

#[test]
fn a_name_under_an_alias_domain_is_an_alias_or_a_typo() {
    let entry =
        json!({"name": LARGE, "resource": "example.com/real", "extraResources": {"example.com/nic": 1}});
    let settings = merged(&aliases(&[entry]), &json!({"aliasDomains": ["example.com"]}));
    let typo = pod(&json!({"example.com/larg": 1}));
    for request in [create(&typo), create(&deployment(1, &typo))] {
        validate(&request, &settings).is_denied(403, "no such device alias in namespace demo; use one that is available here, the nearest being example.com/large");
        validate(&request, &json!({"aliasDomains": ["example.com"]})).is_denied(403, "check its spelling");
        validate(&request, &merged(&settings, &json!({"aliasMode": "warn"})))
            .passes()
            .warns("no such device alias");
    }
    let others = json!({"example.com/real": 1, "example.com/nic": 1, "notexample.com/a": 1, "example.com.example/a": 1});
    validate(&create(&pod(&others)), &settings).passes();
}

#[test]
fn the_templates_of_every_kind_are_checked() {
    let forbidden =
        json!({"deviceAliases": [{"name": "vendor.example/gpu", "resource": GPU, "namespaces": ["other"]}]});
    let every_part: Value = serde_json::from_str(&read_case("every-part.json")).unwrap();
    let settings = merged(&forbidden, &json!({"workloadKinds": every_part["workloadKinds"]}));
    let objects: Vec<Value> = serde_json::from_str(&read_case("every-kind.json")).unwrap();
    // These hold no Pod template.
    let others = ["Runtime", "Claim", "LimitRange", "Rollout"];
    for object in objects
        .iter()
        .filter(|object| !others.iter().any(|other| object["kind"].as_str().unwrap().contains(other)))
    {
        let response = validate(&create(object), &settings);
        let field = response
            .is_denied(403, "[vendor.example/gpu]: the alias is not available")
            .message()
            .split("[vendor")
            .next()
            .unwrap();
        let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
        let named = object.pointer(&pointer).unwrap_or_else(|| panic!("{field}"));
        assert!(
            named["vendor.example/gpu"] == 1
                || !field.contains("resources") && named.to_string().contains("vendor.example"),
            "{field}"
        );
        validate(&update(object, &merged(object, &json!({"spec": {"suspend": true}}))), &settings).passes();
    }
}

#[rstest]
#[case::factor(large(&json!({})), GPU, 24)]
#[case::extra(large(&json!({})), "rdma/ib", 3)]
#[case::own_name(large(&json!({"factor": 3})), LARGE, 6)]
#[case::class(json!({"name": LARGE, "resource": CLASS, "factor": 2}), CLASS, 12)]
#[case::claims(json!({"name": LARGE, "claimTemplate": "two", "factor": 2}), CLASS, 24)]
#[case::claims_by_own_name(json!({"name": LARGE, "claimTemplate": "two", "factor": 2}), LARGE, 6)]
fn a_cap_counts_what_the_alias_becomes(#[case] alias: Value, #[case] capped: &str, #[case] total: i64) {
    let devices =
        json!({"devices": {"requests": [{"exactly": {"deviceClassName": "gpu.example.com", "count": 2}}]}});
    let mut template = object("resource.k8s.io/v1", "ResourceClaimTemplate", json!({"spec": devices}));
    template["metadata"]["name"] = json!("two");
    let asking = pod(&json!({LARGE: 2}));
    for (workload, total) in [(deployment(3, &asking), total), (asking, total / 3)] {
        let judge = |limit: i64| {
            let settings = merged(
                &aliases(std::slice::from_ref(&alias)),
                &rule(&json!({"maxResources": {capped: limit}})),
            );
            validate_in(std::slice::from_ref(&template), &create(&workload), &settings)
        };
        assert!(judge(total).accepted() && judge(total).warnings().is_empty(), "{}", judge(total).text);
        judge(total - 1).is_denied(403, &format!("request {total} of {capped}"));
    }
}

#[rstest]
#[case(json!({"resource": null}), "or claimTemplate in its place")]
#[case(json!({"claimTemplate": "one"}), "not both")]
#[case(json!({"resource": null, "claimTemplate": "One"}), "claimTemplate: \"One\" is no valid name")]
#[case(json!({"resource": "deviceclass.resource.kubernetes.io/Gpu"}), "no extended resource name")]
#[case(json!({"name": CLASS}), "no extended resource name")]
#[case(json!({"factor": 0}), "factor: expected a whole number from 1")]
#[case(json!({"resource": CLASS, "factor": 33}), "from 1 to 32")]
#[case(json!({"extraResources": {"rdma/ib": "500m"}}), "whole number of 1 or more")]
#[case(json!({"extraResources": {"memory": 1}}), "no extended resource name")]
#[case(json!({"extraResources": {GPU: 1}}), "use factor")]
#[case(json!({"extraResources": {LARGE: 1}}), "is itself an alias")]
#[case(json!({"namespaceSelector": "a in b"}), "invalid label selector")]
#[case(json!({"runtimeClassName": "NVIDIA"}), "runtimeClassName")]
#[case(json!({"schedulerName": "a b"}), "schedulerName")]
#[case(json!({"annotations": {"a b": "c"}}), "no valid key")]
#[case(json!({"tolerations": [{"key": "a", "operator": "Gt", "value": "abc"}]}), "tolerations[0].value: expected a whole number")]
#[case(json!({"tolerations": [{"key": "a", "operator": "Lt", "value": "007"}]}), "no leading zero")]
#[case(json!({"tolerations": [{"operator": "Gt", "value": "1"}]}), "must be Exists")]
#[case(json!({"env": [{"name": "A", "valueFrom": {"fieldref": {}}}]}), "name a source")]
#[case(json!({"env": [{"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodename"}}}]}), "did you mean \"spec.nodeName\"")]
#[case(json!({"env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "a"}}}]}), "\"key\" is required")]
#[case(json!({"env": [{"name": "A", "valueFrom": {"resourceFieldRef": {"resource": "limits.nvidia.com/gpu"}}}]}), "limits.cpu")]
#[case(json!({"volumes": [{"name": "shm", "hostpath": {"path": "/a"}}]}), "name a source")]
#[case(json!({"volumes": [{"name": "shm", "emptyDir": {}, "hostPath": {"path": "/a"}}]}), "only one")]
#[case(json!({"volumes": [{"name": "shm", "hostPath": {"path": "/a/../b"}}]}), "must not contain")]
#[case(json!({"volumes": [{"name": "shm", "hostPath": {"path": "/a", "type": "Folder"}}]}), "hostPath.type: unknown value")]
#[case(json!({"volumes": [{"name": "shm", "emptyDir": {}}, {"name": "shm", "emptyDir": {}}]}), "duplicate volume")]
#[case(json!({"volumes": [{"name": "Shm", "emptyDir": {}}]}), "lower-case")]
#[case(json!({"volumes": []}), "one of the alias's volumes")]
#[case(json!({"volumeMounts": [{"name": "shm"}]}), "expected a path")]
#[case(json!({"volumeMounts": [{"name": "shm", "mountPath": "/a", "subPath": "../b"}]}), "relative path")]
#[case(json!({"volumes": [{"name": "shm", "emptyDir": {"sizeLimit": "16GB"}}]}), "emptyDir.sizeLimit")]
#[case(json!({"volumes": [{"name": "shm", "nfs": {"server": "a", "path": "b"}}]}), "nfs.path: expected an absolute path")]
#[case(json!({"volumes": [{"name": "shm", "configMap": {"name": "a", "items": [{"key": "b"}]}}]}), "items[0].path: expected a relative")]
#[case(json!({"volumeMounts": [{"name": "shm", "mountPath": "/a", "readonly": true}]}), "readonly: unknown key")]
#[case(json!({"volumeMounts": [{"name": "shm", "mountPath": "/a", "readOnly": "yes"}]}), "readOnly")]
fn settings_that_would_give_a_refused_pod_are_refused(#[case] keys: Value, #[case] expected: &str) {
    let problems = validate_settings(&aliases(&[large(&keys)])).unwrap_err();
    assert!(problems.contains(expected), "{problems}");
}

#[rstest]
#[case(json!({"tolerations": [{"key": "a", "operator": "Gt", "value": "-5"}]}))]
#[case(json!({"env": [{"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "metadata.labels['a.io/b']"}}}]}))]
#[case(json!({"env": [{"name": "A", "valueFrom": {"resourceFieldRef": {"resource": "requests.hugepages-2Mi"}}}]}))]
#[case(json!({"volumes": [{"name": "shm", "ephemeral": {"volumeClaimTemplate": {"spec": {}}}}]}))]
fn unusual_settings_that_the_api_server_takes_are_valid(#[case] keys: Value) {
    assert_eq!(validate_settings(&aliases(&[large(&keys)])), Ok(()));
}
