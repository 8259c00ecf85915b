//! The `kube` library.

use rstest::rstest;
use serde_json::{Value, json};

use crate::{assert_fails, returned};

#[rstest]
#[case("kube.resourceAdd('100m', '0.2', nil)", json!("300m"))]
#[case("kube.resourceAdd('1Gi', '512Mi')", json!("1536Mi"))]
#[case("kube.resourceAdd('9007199254740993', '2')", json!("9007199254740995"))]
#[case("kube.resourceAdd()", json!("0"))]
#[case("kube.getResourceQuantity('1.5Gi')", json!(1_610_612_736))]
#[case("kube.getResourceQuantity('250m')", json!(0.25))]
#[case("kube.getResourceQuantity(nil)", json!(0))]
#[case("kube.accuratePodRequirements({spec = {containers = {{name = 'a'}}}}) == nil", json!(true))]
#[case("kube.getPodDependencies({spec = {serviceAccountName = 'default'}}, 'a') == nil", json!(true))]
fn values(#[case] expression: &str, #[case] expected: Value) {
    assert_eq!(returned(&format!("return {expression}"), Value::Null), Ok(json!([expected])));
}

#[rstest]
#[case("kube.resourceAdd('1', 2)", "bad argument #2 to resourceAdd (string expected, got number)")]
#[case("kube.resourceAdd('lots')", "expected a quantity")]
#[case("kube.getResourceQuantity('-1')", "negative")]
#[case("kube.getPodDependencies({})", "getPodDependencies takes two arguments")]
#[case("kube.accuratePodRequirements(nil)", "table expected, got nil")]
#[case(
    "kube.accuratePodRequirements({spec = {overhead = {cpu = 'x'}}})",
    "spec.overhead.cpu: expected a quantity"
)]
fn errors(#[case] expression: &str, #[case] expected: &str) {
    assert_fails(returned(&format!("return {expression}"), Value::Null), expected);
}

#[test]
fn pod_requirements_count_a_sidecar_as_an_init_container_as_karmada_does() {
    let spec = json!({
        "priorityClassName": "high",
        "overhead": {"cpu": "10m"},
        "tolerations": [{"key": "gpu", "operator": "Exists", "unknown": 1}],
        "initContainers": [{"restartPolicy": "Always", "resources": {"requests": {"cpu": "1", "memory": "1Mi"}}}],
        "containers": [
            {"resources": {"requests": {"cpu": "0.0001", "plain": "1"}, "limits": {"cpu": "8", "memory": "1073741824"}}},
            {"resources": {"requests": {"cpu": "1", "example.com/gpu": "0.5", "ephemeral-storage": "0"}}},
        ],
    });
    let expected = json!({
        "nodeClaim": {"tolerations": [{"key": "gpu", "operator": "Exists"}]},
        "resourceRequest": {"cpu": "1011m", "memory": "1Gi", "example.com/gpu": "1"},
    });
    assert_eq!(returned("return kube.accuratePodRequirements({spec = spec})", spec), Ok(json!([expected])));
}

#[test]
fn pod_dependencies_cover_every_kind_of_reference() {
    let spec = json!({
        "serviceAccountName": "runner",
        "imagePullSecrets": [{"name": "pull"}],
        "initContainers": [{"envFrom": [{"configMapRef": {"name": "env"}}]}],
        "containers": [{"env": [{"valueFrom": {"secretKeyRef": {"name": "pull"}}}, {"value": "x"}]}],
        "volumes": [
            {"projected": {"sources": [{"configMap": {"name": "ca"}}, {"secret": {"name": "tls"}}]}},
            {"csi": {"nodePublishSecretRef": {"name": "csi"}}},
            {"persistentVolumeClaim": {"claimName": "data"}},
        ],
    });
    let body = "local all = {} for i, d in ipairs(kube.getPodDependencies({spec = spec}, nil)) do \
                all[i] = d.namespace .. '/' .. d.kind .. '/' .. d.name end return unpack(all)";
    let expected = [
        "ConfigMap/ca",
        "ConfigMap/env",
        "PersistentVolumeClaim/data",
        "Secret/csi",
        "Secret/pull",
        "Secret/tls",
        "ServiceAccount/runner",
    ];
    assert_eq!(returned(body, spec), Ok(json!(expected.map(|name| format!("default/{name}")))));
}
