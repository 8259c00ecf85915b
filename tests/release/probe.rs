//! Finds out from the policy itself which requests it judges and what it reads.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::{Value, json};
use tidewaiter::host::{Host, Place, ReadError};
use tidewaiter::k8s::ApiResource;

use crate::{document, items, text};

/// Settings under which every part has work, and makes every read that it can.
pub fn busiest_settings() -> Value {
    document(
        "
        fpga: {fromCluster: true}
        podRules:
          - {name: all, operations: [delete, evict, exec, attach, portforward, debug], match: {serviceName: [web]}}
        interpreters: {fromCluster: true}
        workloadRules:
          - {name: all, maxReplicas: 1, requireDependencies: true}
        ",
    )
}

/// One kind of request.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub group: String,
    /// Such as `pods` or `pods/exec`.
    pub resource: String,
    pub operation: &'static str,
    kind: String,
    kind_group: String,
}

impl Route {
    fn new(group: &str, resource: &ApiResource<'_>, operation: &'static str) -> Self {
        let (kind, resource) = (resource.kind.into(), resource.plural.into());
        Self { group: group.into(), resource, operation, kind, kind_group: group.into() }
    }

    fn subresource(self, subresource: &str, kind_group: &str, kind: &str) -> Self {
        let resource = format!("{}/{subresource}", self.resource);
        Self { resource, kind: kind.into(), kind_group: kind_group.into(), ..self }
    }

    /// Whether a policy with these webhook rules gets the request.
    pub fn is_sent_to(&self, policy: &Value) -> bool {
        let lists = |list: &Value, wanted: &str| items(list).any(|item| item == wanted || item == "*");
        items(&policy["rules"]).any(|rule| {
            lists(&rule["apiGroups"], &self.group)
                && lists(&rule["resources"], &self.resource)
                && lists(&rule["operations"], self.operation)
        })
    }

    fn request(&self, object: &Value, old: &Value) -> Value {
        let (resource, subresource) = self.resource.split_once('/').unwrap_or((&self.resource, ""));
        json!({
            "operation": self.operation, "name": "x", "namespace": "demo", "userInfo": {"username": "someone"},
            "kind": {"group": self.kind_group, "version": "v1", "kind": self.kind},
            "resource": {"group": self.group, "version": "v1", "resource": resource}, "subResource": subresource,
            "object": object, "oldObject": if self.operation == "CREATE" { &Value::Null } else { old },
        })
    }

    /// Whether the policy looks at such a request: it then objects to a malformed object, or reads the cluster.
    pub fn is_judged(&self, settings: &Value) -> bool {
        let host = Recorder::default();
        let request = self.request(&json!({"spec": 1, "template": 1}), &json!({"spec": 2, "metadata": 2}));
        !host.accepts(&request, settings) || !host.reads.borrow().is_empty()
    }

    /// Sends a well-formed request that needs all that the policy could read for it.
    pub fn exercise(&self, settings: &Value, host: &Recorder) {
        let old = json!({"metadata": {"name": "x"}, "spec": {"replicas": 1}});
        host.accepts(&self.request(&needy_object(), &old), settings);
    }
}

/// Passes for a Pod, any workload, a Scale or a mapping.
fn needy_object() -> Value {
    let pod = json!({
        "containers": [{"name": "main", "resources": {"limits": {"fpga.intel.com/nlb0": 1}}}],
        "serviceAccountName": "x",
        "volumes": [{"configMap": {"name": "x"}}, {"secret": {"secretName": "x"}}, {"persistentVolumeClaim": {"claimName": "x"}}],
    });
    let mut spec = pod.clone();
    spec["replicas"] = 2.into();
    spec["template"] = json!({"spec": pod});
    json!({"metadata": {"name": "x", "namespace": "demo"}, "spec": spec})
}

/// Every pairing of the groups and kinds that the parts declare, and the subresources that Kubernetes has for them.
/// Most are requests that no part declares, so a check that went beyond its declaration would show.
pub fn candidates() -> BTreeSet<Route> {
    let facts = tidewaiter::facts();
    let groups: BTreeSet<_> = facts.resources.iter().map(ApiResource::group).collect();
    let mut routes = BTreeSet::new();
    for group in groups {
        for resource in &facts.resources {
            routes.extend(
                ["CREATE", "UPDATE", "DELETE"].map(|operation| Route::new(group, resource, operation)),
            );
            routes.insert(Route::new(group, resource, "UPDATE").subresource("status", group, resource.kind));
        }
    }
    for kind in facts.kinds.iter().filter(|kind| kind.scale) {
        let resource = ApiResource::new(kind.api_version, kind.kind, kind.resource);
        routes.insert(Route::new(resource.group(), &resource, "UPDATE").subresource(
            "scale",
            "autoscaling",
            "Scale",
        ));
    }
    let pods = ApiResource::new("v1", "Pod", "pods");
    let of_pods = [
        ("CONNECT", "attach", "", "PodAttachOptions"),
        ("CONNECT", "exec", "", "PodExecOptions"),
        ("CONNECT", "portforward", "", "PodPortForwardOptions"),
        ("CONNECT", "proxy", "", "PodProxyOptions"),
        ("CREATE", "binding", "", "Binding"),
        ("CREATE", "eviction", "policy", "Eviction"),
        ("UPDATE", "ephemeralcontainers", "", "Pod"),
        ("UPDATE", "resize", "", "Pod"),
    ];
    routes.extend(of_pods.map(|(operation, name, group, kind)| {
        Route::new("", &pods, operation).subresource(name, group, kind)
    }));
    routes
}

/// The requests that the policy judges under `settings`.
pub fn judged(settings: &Value) -> Vec<Route> {
    // A rule for every kind asks the cluster about any kind at all, and custom kinds cannot be listed beforehand.
    let mut settings = settings.clone();
    settings["interpreters"]["fromCluster"] = false.into();
    candidates().into_iter().filter(|route| route.is_judged(&settings)).collect()
}

/// Every group and resource in a policy's rules.
pub fn resources_in(policy: &Value) -> BTreeSet<(&str, &str)> {
    let mut pairs = BTreeSet::new();
    for rule in items(&policy["rules"]) {
        for group in items(&rule["apiGroups"]) {
            pairs.extend(items(&rule["resources"]).map(|resource| (text(group), text(resource))));
        }
    }
    pairs
}

/// A cluster that has every object which is asked for by name, and notes each read.
#[derive(Default)]
pub struct Recorder {
    /// Kubewarden's name for the call, and "apiVersion kind".
    pub reads: RefCell<BTreeSet<(&'static str, String)>>,
}

impl Recorder {
    fn accepts(&self, request: &Value, settings: &Value) -> bool {
        let payload = json!({"request": request, "settings": settings});
        tidewaiter::evaluate(payload.to_string().as_bytes(), self).accepted()
    }

    fn note(&self, call: &'static str, place: Place<'_>) {
        self.reads.borrow_mut().insert((call, format!("{} {}", place.api_version, place.kind)));
    }

    pub fn kinds(&self) -> BTreeSet<String> {
        self.reads.borrow().iter().map(|(_, kind)| kind.clone()).collect()
    }
}

impl Host for Recorder {
    fn now(&self) -> i64 {
        0
    }

    fn get(&self, place: Place<'_>, _: &str, _: bool) -> Result<Option<String>, ReadError> {
        self.note("get_resource", place);
        Ok(Some(needy_object().to_string()))
    }

    fn list(&self, place: Place<'_>) -> Result<String, ReadError> {
        self.note(
            if place.namespace.is_some() { "list_resources_by_namespace" } else { "list_resources_all" },
            place,
        );
        Ok(r#"{"items": []}"#.into())
    }
}
