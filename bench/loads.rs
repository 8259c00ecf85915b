//! The requests and settings that are measured.

use serde_json::{Value, json};

/// A request with its settings.
pub struct Load {
    pub request: Value,
    pub settings: Value,
}

impl Load {
    /// What the host hands to `validate`.
    pub fn payload(&self) -> Vec<u8> {
        json!({"request": self.request, "settings": self.settings}).to_string().into_bytes()
    }

    /// What the API server sends to policy-server.
    pub fn review(&self) -> String {
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": self.request})
            .to_string()
    }
}

fn request_of(review: &str) -> Value {
    serde_json::from_str::<Value>(review).unwrap_or_default()["request"].take()
}

fn alias(n: usize) -> String {
    format!("arria10.dcp1.2-function{n}-orchestrated")
}

/// Settings with `count` region-mode and af-mode mappings in turn.
pub fn mappings(count: usize) -> Value {
    let mapping = |n: usize| {
        let spec = json!({"afuId": format!("{:032x}", n * 4), "interfaceId": "69528db6eb31577a8c3668f9faa081f6", "mode": if n % 2 == 1 { "af" } else { "region" }});
        json!({"apiVersion": "fpga.intel.com/v2", "kind": "AcceleratorFunction", "metadata": {"name": alias(n)}, "spec": spec})
    };
    json!({"fpga": {"mappings": Value::from_iter((0..count).map(mapping))}})
}

/// The recorded 2 kB request for a Pod.
pub fn plain_pod() -> Load {
    Load {
        request: request_of(include_str!("../e2e-tests/cases/admission/pod-create.json")),
        settings: mappings(21),
    }
}

/// That Pod with `containers` containers, each with one alias and `variables` env entries.
pub fn device_pod(containers: usize, variables: usize) -> Load {
    let mut load = plain_pod();
    let list = &mut load.request["object"]["spec"]["containers"];
    let container = |n: usize| {
        let mut container = list[0].clone();
        container["name"] = json!(format!("web{n}"));
        for side in ["limits", "requests"] {
            container["resources"][side][format!("fpga.intel.com/{}", alias(n % 21))] = json!("1");
        }
        if variables > 0 {
            container["env"] = (0..variables).map(|n| json!({"name": format!("SERVICE_SETTING_{n}"), "value": "https://service.example.com:8443"})).collect();
        }
        container
    };
    *list = (0..containers).map(container).collect();
    load
}

/// The three Pods of the latency targets.
pub fn pods() -> [(&'static str, Load); 3] {
    [
        ("2 kB Pod, no device", plain_pod()),
        ("2 kB Pod, one alias", device_pod(1, 0)),
        ("27 kB Pod, ten aliases", device_pod(10, 28)),
    ]
}

/// An approved CRD of 700 kB, most of it short keys and values, which cost the most fuel to read.
pub fn large_crd() -> Load {
    let mut request = request_of(include_str!("../e2e-tests/cases/admission/crd-create.json"));
    let leaf = json!({"type": "object", "description": "Selects a \"key\" of a Secret.", "required": ["key"],
        "properties": {"key": {"type": "string"}, "name": {"type": "string"}, "optional": {"type": "boolean"}}});
    let properties = Value::from_iter((0..3_700).map(|n| (format!("field{n}"), leaf.clone())));
    request["object"]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] = properties;
    request["object"]["metadata"]["annotations"]["api-approved.kubernetes.io"] =
        json!("https://example.com/1");
    Load { request, settings: mappings(21) }
}

/// An update of a CRD with `fields` objects, under `breakingChanges`. Every object has changed, and one breaks.
pub fn crd_update(fields: usize) -> Load {
    let mut load = large_crd();
    let request = &mut load.request;
    let leaves = "/spec/versions/0/schema/openAPIV3Schema/properties";
    if let Some(Value::Object(leaves)) = request["object"].pointer_mut(leaves) {
        *leaves = std::mem::take(leaves).into_iter().take(fields).collect();
    }
    (request["operation"], request["oldObject"]) = (json!("UPDATE"), request["object"].clone());
    if let Some(Value::Object(leaves)) = request["object"].pointer_mut(leaves) {
        leaves.values_mut().for_each(|leaf| leaf["properties"]["optional"]["nullable"] = json!(true));
        leaves["field0"]["required"] = json!(["key", "name"]);
    }
    Load { settings: json!({"crdApproval": {"breakingChanges": "deny"}}), ..load }
}

/// Deleting a crashed Pod under `count` rules that all match it.
pub fn pod_rules(count: usize) -> Load {
    let rule = |n| json!({"name": format!("rule-{n}"), "operations": ["delete"], "match": {"failing": true, "labelSelector": "app=web"}});
    let request = request_of(include_str!("../e2e-tests/cases/admission/pod-delete-crashloop.json"));
    Load { request, settings: json!({"podRules": Value::from_iter((0..count).map(rule))}) }
}

/// The same for a Pod with 10,000 crashed containers, under rules that also need its status and its last crash.
pub fn rules_on_large_pod(count: usize) -> Load {
    let mut load = pod_rules(count);
    for list in ["/oldObject/spec/containers", "/oldObject/status/containerStatuses"] {
        if let Some(list) = load.request.pointer_mut(list) {
            *list = vec![list[0].clone(); 10_000].into();
        }
    }
    for rule in load.settings["podRules"].as_array_mut().into_iter().flatten() {
        (rule["match"]["status"], rule["keepFor"]) = (json!(["CrashLoopBackOff"]), json!("1000000h"));
    }
    load
}

/// Creating a Deployment under `rules` rules, with `customizations` interpreters. One of them is for Deployments.
pub fn workload(rules: usize, customizations: usize) -> Load {
    let rule = |n| json!({"name": format!("rule-{n}"), "maxReplicas": 20, "maxResources": {"cpu": "64"}});
    let customization = |n: usize| {
        let target = json!({"apiVersion": "apps/v1", "kind": if n == 0 { "Deployment".into() } else { format!("Kind{n}") }});
        let scripts =
            json!({"replicaResource": {"luaScript": "function GetReplicas(o) return o.spec.replicas end"}});
        json!({"apiVersion": "config.karmada.io/v1alpha1", "kind": "ResourceInterpreterCustomization",
            "metadata": {"name": format!("c{n}")}, "spec": {"target": target, "customizations": scripts}})
    };
    let settings = json!({"workloadRules": Value::from_iter((0..rules).map(rule)),
        "interpreters": {"customizations": Value::from_iter((0..customizations).map(customization))}});
    Load {
        request: request_of(include_str!("../e2e-tests/cases/admission/deployment-create.json")),
        settings,
    }
}

/// The recorded Deployment and a RayCluster of the same Pods, each under one cap that it meets.
pub fn capped() -> [(&'static str, Load); 2] {
    let settings = json!({"workloadRules": [{"name": "cap", "maxResources": {"cpu": "64"}}]});
    let deployment = workload(0, 0).request;
    let (mut ray, template) = (deployment.clone(), &deployment["object"]["spec"]["template"]);
    ray["kind"] = json!({"group": "ray.io", "version": "v1", "kind": "RayCluster"});
    ray["object"]["spec"] = json!({"headGroupSpec": {"template": template},
        "workerGroupSpecs": [{"groupName": "workers", "replicas": 2, "template": template}]});
    [
        ("Deployment under a cap", Load { request: deployment, settings: settings.clone() }),
        ("RayCluster under a cap", Load { request: ray, settings }),
    ]
}

/// A RayCluster with `groups` worker groups, which is over its cap.
pub fn ray_groups(groups: usize) -> Load {
    let [_, (_, mut load)] = capped();
    let list = &mut load.request["object"]["spec"]["workerGroupSpecs"];
    *list = vec![list[0].clone(); groups].into();
    load.settings["workloadRules"][0]["maxResources"]["cpu"] = json!("1");
    load
}

/// A plan for `hosts` hosts and 50 hooks.
pub fn hook_plan(hosts: usize) -> Load {
    let ips = Value::from_iter((0..hosts).map(|n| format!("127.1.{}.{}", n / 250, n % 250 + 1)));
    let plugin = |n| {
        json!({"kind": "Plugin", "metadata": {"name": format!("hook-{n}")},
        "spec": {"type": "SHELL", "action": "pre-init-host", "scope": "master", "data": "echo $HostIP"}})
    };
    let cluster = json!({"kind": "Cluster", "metadata": {"name": "c"}, "spec": {"hosts": [{"ips": ips, "roles": ["master"]}]}});
    let request = json!({"query": "hookPlan", "operation": "install", "cluster": cluster, "plugins": Value::from_iter((0..50).map(plugin))});
    Load { request, settings: json!({"queries": true}) }
}
