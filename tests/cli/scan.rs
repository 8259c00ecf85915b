//! `tidewaiter scan` on clusters that a real control plane cannot easily be made into. See e2e-tests/cluster/scan.bats for the rest.

use rstest::rstest;
use serde_json::{Value, json};

use crate::CAPS;
use crate::api_server::{answer, cluster, failure, kubeconfig, object, serve};

fn deployment(name: &str, replicas: u32) -> Value {
    let template = json!({"spec": {"volumes": [{"name": "a", "configMap": {"name": "config"}}]}});
    object("apps/v1", "Deployment", name, json!({"replicas": replicas, "template": template}))
}

const SCAN: &str = "scan -s settings.yaml --kubeconfig kubeconfig";

#[test]
fn the_workloads_of_an_unknown_operator_are_each_reported_and_its_pods_once() {
    let owned = |mut child: Value| {
        child["metadata"]["ownerReferences"] = json!([{"apiVersion": "example.com/v1", "kind": "Shop", "name": "shop", "uid": "shop", "controller": true}]);
        child
    };
    let pod =
        |name| object("v1", "Pod", name, json!({"containers": [{"resources": {"requests": {"cpu": 9}}}]}));
    let objects = [deployment("api", 30), deployment("worker", 40), pod("one"), pod("two")].map(owned);
    cluster(CAPS, objects.into(), &[])
        .run(SCAN)
        .says(1, &["demo/api", "demo/worker", "demo/one", "3 denied"]);
}

#[test]
fn a_refused_read_is_an_error_and_no_denial() {
    let settings = "workloadRules: [{name: a, maxReplicas: 4, requireDependencies: true}]";
    let objects =
        vec![deployment("small", 1), deployment("large", 9), object("v1", "ConfigMap", "config", json!({}))];
    let output = cluster(settings, objects, &[("configmaps", 403)]).run(SCAN);
    output.says(
        2,
        &["demo/large", " 1 denied", "the kind ConfigMap: status 403", "1 object could not be judged"],
    );
    assert!(!output.out.contains("demo/small"), "{output:?}");
}

#[test]
fn a_namespace_whose_labels_are_refused_is_named_once() {
    let values = "{namespaceExpressions: [{key: a, operator: Exists}], settings: {workloadRules: [{name: a, maxReplicas: 4}]}}";
    let objects =
        vec![deployment("one", 9), deployment("two", 9), object("v1", "Namespace", "demo", json!({}))];
    let output = cluster(values, objects, &[("/api/v1/namespaces/demo", 403)]).run(SCAN);
    output.says(2, &[]);
    assert_eq!((&*output.out, output.err.matches("the objects in demo were not judged").count()), ("", 1));
}

#[test]
fn a_kind_that_is_served_only_in_another_version_gets_a_warning() {
    let rollout = object("argoproj.io/v9", "Rollout", "web", json!({"replicas": 50}));
    cluster(CAPS, vec![rollout], &[]).run(SCAN).says(0, &["Rollout is covered only as argoproj.io/v1alpha1"]);
}

#[test]
fn a_group_that_is_unavailable_is_named_and_the_rest_goes_on() {
    let folder = cluster(CAPS, vec![deployment("large", 9)], &[("/apis/ray.io", 503)]);
    folder.run(SCAN).says(2, &["the RayJob objects were not scanned: status 503", "demo/large"]);
}

#[test]
fn an_empty_cluster_is_not_passed_in_silence() {
    cluster(CAPS, Vec::new(), &[]).run(SCAN).says(0, &["0 objects checked"]);
}

#[rstest]
#[case("/apis/apps/v1/deployments", (200, json!({"kind": "Status"})), 2, "missing field `items`")]
#[case("/apis/apps/v1/deployments", (200, json!({"items": null})), 0, "0 objects checked")]
#[case("/apis/apps/v1/deployments", (200, json!({"items": [], "metadata": {"continue": "a"}})), 2, "repeats a continue token")]
#[case("/apis/apps/v1/deployments", (302, json!({"items": []})), 2, "answered 302")]
#[case("/apis/apps/v1/deployments", failure(404), 2, "404 for /apis/apps/v1/deployments")]
#[case("/apis/apps/v1", failure(404), 2, "the Deployment objects were not scanned")]
#[case("/apis/apps/v1", (200, json!({})), 2, "/apis/apps/v1 is no list of resources")]
#[case("/api/v1", (200, json!({})), 2, "/api/v1 is no list of resources")]
#[case("/apis", failure(404), 2, "404 for /apis")]
#[case("/api/v1", failure(404), 2, "404 for /api/v1")]
fn an_odd_answer_is_not_taken_for_an_empty_cluster(
    #[case] odd_path: &'static str,
    #[case] odd: (u16, Value),
    #[case] status: i32,
    #[case] text: &str,
) {
    let address = serve(move |request| match request.split([' ', '?']).nth(1).unwrap() {
        path if path == odd_path => odd.clone(),
        path => answer(&[deployment("small", 1)], path, None).map_or(failure(404), |body| (200, body)),
    });
    let config = kubeconfig(json!({"server": address.to_string()}));
    crate::Folder::new(&[("settings.yaml", CAPS), ("kubeconfig", &config)]).run(SCAN).says(status, &[text]);
}
