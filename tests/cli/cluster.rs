//! The inputs as a cluster: namespaces, defaults, operations and users.

use rstest::rstest;
use serde_json::json;

use crate::{Folder, MAPPING, pod};

const RULES: &str = "
podRules:
- name: keep
  operations: [delete, evict, exec, attach, portforward, debug]
  match: {failing: true}
  keepFor: 1h
  exempt: {users: [root], groups: ['system:serviceaccounts:ops', admins]}";

const FAILED: &str = "
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: main}]}
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-01T10:00:00Z}}}]";

fn deployment(spec: &str) -> String {
    format!("apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec: {spec}")
}

#[test]
fn a_mapping_serves_the_namespace_that_it_lands_in() {
    let folder = Folder::new(&[("m.yaml", MAPPING), ("p.yaml", &pod("a\n  namespace: ml", "board"))]);
    assert_eq!(folder.last("m.yaml p.yaml")["status"], "denied");
    assert_eq!(folder.last("-n ml m.yaml p.yaml")["status"], "changed");
    folder.run("check -n ml --cluster m.yaml p.yaml").says(0, &["1 object checked: 0 unchanged, 1 changed"]);
}

#[test]
fn settings_that_would_not_read_the_cluster_are_pointed_out() {
    let folder = Folder::new(&[("m.yaml", MAPPING), ("p.yaml", &pod("a", "board"))]);
    folder.pipe("mutate: true", "check -s - .").says(0, &["1 changed", "takes fpga.fromCluster: true"]);
    folder.pipe("fpga: {fromCluster: false}", "check -s - .").says(1, &["fpga.fromCluster is false"]);
}

#[rstest]
fn pod_rules_are_reached(
    #[values("delete", "evict", "exec", "attach", "portforward", "DEBUG")] operation: &str,
) {
    let folder = Folder::new(&[("s.yaml", RULES), ("p.yaml", FAILED), ("m.yaml", MAPPING)]);
    let check =
        |more: &str| folder.last(&format!("-s s.yaml m.yaml p.yaml --operation {operation} --now {more}"));
    let denied = check("2026-01-01T10:30:00Z");
    assert_eq!(denied["code"], if operation == "evict" { 429 } else { 403 });
    assert_eq!(denied["findings"][0]["rule"], "podRules/keep");
    assert_eq!(check("2026-01-01T11:30:00Z")["status"], "accepted");
    for who in ["--user root", "--group a --group admins", "--user system:serviceaccount:ops:bot"] {
        assert_eq!(check(&format!("2026-01-01T10:30:00Z {who}"))["status"], "accepted");
    }
}

#[test]
fn a_recorded_request_finds_its_pod_among_the_inputs() {
    let request = json!({
        "operation": "CONNECT", "subResource": "exec", "name": "a", "namespace": "default",
        "kind": {"group": "", "version": "v1", "kind": "PodExecOptions"},
        "resource": {"group": "", "version": "v1", "resource": "pods"},
        "userInfo": {"username": "alice"}, "object": {},
    });
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    for recorded in [review, json!({"request": request}), request] {
        let folder = Folder::new(&[("s.yaml", RULES), ("p.yaml", FAILED), ("r.json", &recorded.to_string())]);
        let check = |more: &str| folder.last(&format!("-s s.yaml --now 2026-01-01T10:30:00Z {more}r.json"));
        assert_eq!(json!([check("p.yaml ")["code"], check("p.yaml ")["operation"]]), json!([403, "exec"]));
        assert_eq!(check("")["status"], "accepted");
        assert_eq!(check("--user root p.yaml ")["status"], "accepted");
    }
}

#[test]
fn an_old_object_makes_an_update() {
    let (old, new) = (deployment("{replicas: 9}"), deployment("{replicas: 8}"));
    let folder = Folder::new(&[
        ("s.yaml", "workloadRules: [{name: cap, maxReplicas: 5}]"),
        ("old", &old),
        ("new", &new),
    ]);
    assert_eq!(folder.last("-s s.yaml new")["status"], "denied");
    let lessened = folder.last("-s s.yaml new --old old");
    assert_eq!(json!([lessened["operation"], lessened["status"]]), json!(["update", "accepted"]));
    assert_eq!(folder.last("-s s.yaml old --old new --operation update")["status"], "denied");
}

#[test]
fn a_clamp_shows_as_the_only_change() {
    let settings = "workloadRules: [{name: cap, maxReplicas: 5, overMaxReplicas: clamp}]";
    let folder = Folder::new(&[("s.yaml", settings), ("d.yaml", &deployment("{replicas: 8}"))]);
    let patch = json!([{"op": "replace", "path": "/spec/replicas", "value": 5}]);
    assert_eq!(folder.last("-s s.yaml d.yaml")["patch"], patch);
}

#[test]
fn dependencies_are_looked_for_among_the_inputs() {
    let spec = "{template: {spec: {serviceAccount: bot, volumes: [{name: v, configMap: {name: kube-root-ca.crt}}]}}}";
    let folder = Folder::new(&[
        ("s.yaml", "workloadRules: [{name: needs, requireDependencies: true}]"),
        ("d.yaml", &deployment(spec)),
        ("a.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: bot}}"),
    ]);
    folder.run("check -s s.yaml d.yaml").says(1, &["ServiceAccount", "bot"]);
    folder.run("check -s s.yaml d.yaml a.yaml").says(0, &["2 unchanged"]);
}

#[test]
fn a_custom_resource_gets_its_interpreter_scope_and_defaults_from_the_inputs() {
    let cluster = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: herds.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Herd, plural: herds}
  versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {default: {}, properties: {size: {default: 7}}}}}}}]
---
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: herd}
spec:
  target: {apiVersion: example.com/v1, kind: Herd}
  customizations: {replicaResource: {luaScript: 'function GetReplicas(herd) return herd.spec.size, nil end'}}
---
{apiVersion: example.com/v1, kind: Herd, metadata: {name: goats}}";
    let folder = Folder::new(&[("c.yaml", cluster)]);
    folder
        .pipe("workloadRules: [{name: cap, maxReplicas: 6}]", "check -s - c.yaml")
        .says(1, &["denied Herd goats"]);
    folder
        .pipe("workloadRules: [{name: cap, maxReplicas: 7}]", "check -s - c.yaml")
        .says(0, &["3 unchanged"]);
}

/// Each input gets only the customizations that can matter to it, and those of its owners are among them.
#[rstest]
fn a_child_follows_its_owners_among_many_customizations(#[values(true, false)] in_settings: bool) {
    let customization = |kind: String| {
        let script =
            json!({"replicaResource": {"luaScript": "function GetReplicas(o) return o.spec.replicas end"}});
        let spec =
            json!({"target": {"apiVersion": "example.com/v1", "kind": kind}, "customizations": script});
        json!({"apiVersion": "config.karmada.io/v1alpha1", "kind": "ResourceInterpreterCustomization",
            "metadata": {"name": kind.to_lowercase()}, "spec": spec})
    };
    let mut others = Vec::from_iter((0..40).map(|n| customization(format!("Kind{n}"))));
    let mut settings = json!({"workloadRules": [{"name": "cap", "maxReplicas": 4}]});
    if in_settings {
        settings["interpreters"] = json!({"customizations": std::mem::take(&mut others)});
    }
    let object = |kind: &str, replicas: u32, owner: &str| {
        let owner = json!({"apiVersion": "example.com/v1", "kind": owner, "name": "a", "uid": owner, "controller": true});
        json!({"apiVersion": "example.com/v1", "kind": kind, "spec": {"replicas": replicas},
            "metadata": {"name": "a", "uid": kind, "ownerReferences": [owner]}})
    };
    others.extend([object("Kind1", 1, "Kind2"), object("Kind2", 9, "Gone")]);
    let folder = Folder::new(&[("s.json", &settings.to_string()), ("c.json", &json!(others).to_string())]);
    let check =
        |child: serde_json::Value| folder.pipe(&child.to_string(), "check -s s.json --cluster c.json -");
    check(object("Kind0", 9, "Kind1")).says(0, &["1 unchanged"]);
    check(object("Kind0", 10, "Kind1")).says(1, &["1 denied"]);
}
