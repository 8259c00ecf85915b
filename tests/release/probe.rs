//! Finds out from the policy itself which requests it judges and what it reads.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tidewaiter::host::{Access, Host, Place, ReadError, View};
use tidewaiter::k8s::ApiResource;

use crate::{document, items, text};

/// Settings under which every part has work, and makes every read that it can.
pub fn busiest_settings() -> Value {
    document(
        "
        fpga: {fromCluster: true}
        podRules:
          - {name: all, operations: [delete, evict, exec, attach, portforward, debug], match: {serviceName: [web], namespaceSelector: '!absent'}}
        interpreters: {fromCluster: true}
        hooks: {mode: enforce}
        crdApproval: {breakingChanges: deny, deletion: deny}
        crdChanges: {mode: enforce}
        workloadRules:
          - {name: all, maxReplicas: 0, maxResources: {cpu: 100, deviceclass.resource.kubernetes.io/a: 100}, requireDependencies: true}
          - {name: roomy, maxResources: {cpu: 100}}
          - {name: tight, maxResources: {a.io/a: 1}}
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
    version: String,
    kind: String,
    kind_group: String,
}

impl Route {
    fn new(group: &str, resource: &ApiResource<'_>, operation: &'static str) -> Self {
        let version = resource.versions().next().unwrap().into();
        let (kind, resource) = (resource.kind.into(), resource.plural.into());
        Self { group: group.into(), resource, operation, version, kind, kind_group: group.into() }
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
            "kind": {"group": self.kind_group, "version": self.version, "kind": self.kind},
            "resource": {"group": self.group, "version": self.version, "resource": resource}, "subResource": subresource,
            "object": object, "oldObject": if self.operation == "CREATE" { &Value::Null } else { old },
        })
    }

    /// Whether the policy looks at such a request: it then objects to a malformed object, or reads the cluster.
    pub fn is_judged(&self, settings: &Value) -> bool {
        let host = Recorder::default();
        let request = self.request(&json!({"spec": 1, "template": 1}), &json!({"spec": 2, "metadata": 2}));
        !host.accepts(&request, settings) || !host.reads.borrow().is_empty()
    }

    /// Sends well-formed requests that between them need all that the policy could read.
    pub fn exercise(&self, settings: &Value, host: &Recorder) {
        for patch in references() {
            let mut object = needy_object();
            json_patch::merge(&mut object, &patch);
            let mut old = object.clone();
            old["spec"]["replicas"] = 1.into();
            host.accepts(&self.request(&object, &old), settings);
        }
        if ["horizontalpodautoscalers", "scaledobjects"].contains(&&*self.resource) {
            for target in OWNERS.iter() {
                let object =
                    json!({"metadata": {"name": "x"}, "spec": {"scaleTargetRef": target, "maxReplicas": 2}});
                host.accepts(&self.request(&object, &json!({})), settings);
            }
        }
        if (&*self.resource, self.operation) == ("pods", "CREATE") {
            OWNERS.iter().for_each(|owner| self.exercise_child(owner, settings, host));
        }
    }

    /// A user's Pod with a controlling owner, and a controller's Pod with an owner that is further away.
    fn exercise_child(&self, owner: &Value, settings: &Value, host: &Recorder) {
        for (user, is_controller) in [("someone", true), ("system:kube-controller-manager", false)] {
            let mut request = self.request(&needy_object(), &Value::Null);
            request["userInfo"]["username"] = user.into();
            request["object"]["metadata"]["ownerReferences"] = json!([owner]);
            request["object"]["metadata"]["ownerReferences"][0]["controller"] = is_controller.into();
            host.accepts(&request, settings);
        }
        // The owner's spec is counted once its running Pods are past the cap.
        for patch in references() {
            host.patch.replace(Some(patch));
            for count in [1, 2] {
                let mut pod = running_pod("new", owner);
                pod["spec"]["containers"][0]["resources"]["limits"]["a.io/a"] = count.into();
                host.accepts(&self.request(&pod, &Value::Null), settings);
            }
        }
        host.patch.take();
    }
}

/// Passes for a Pod, a workload in the middle of a rollout, a Scale, a mapping or a claim.
fn needy_object() -> Value {
    let pod = json!({
        "containers": [{"name": "main", "resources": {"limits": {"fpga.intel.com/nlb0": 1}}}],
        "serviceAccountName": "x", "runtimeClassName": "x",
        "volumes": [{"configMap": {"name": "x"}}, {"secret": {"secretName": "x"}}, {"persistentVolumeClaim": {"claimName": "x"}}],
        "resourceClaims": [{"resourceClaimName": "x"}, {"resourceClaimTemplateName": "x"}],
    });
    let mut spec = pod.clone();
    (spec["replicas"], spec["paused"]) = (2.into(), true.into());
    spec["template"] = json!({"spec": pod});
    json!({"metadata": {"name": "x", "namespace": "demo"}, "spec": spec, "status": {"replicas": 1}})
}

fn running_pod(name: &str, owner: &Value) -> Value {
    let spec = json!({"containers": [{"resources": {"limits": {"a.io/a": 1}}}]});
    json!({"metadata": {"name": name, "ownerReferences": [owner]}, "spec": spec})
}

/// Each way in which a workload can take its template from another object.
fn references() -> [Value; 3] {
    let spec = |runtime_kind: &str, (api_version, kind): (&str, &str), runtime: Option<&str>| {
        json!({"spec": {
            "runtimeRef": {"name": "x", "kind": runtime_kind},
            "workloadRef": {"apiVersion": api_version, "kind": kind, "name": "x"},
            "predictor": {"model": {"runtime": runtime}, "workerSpec": {}},
            "baseRefs": [{"name": "x"}],
            "instancetype": {"name": "x"},
        }})
    };
    let mut all = [
        spec("ClusterTrainingRuntime", ("apps/v1", "Deployment"), Some("x")),
        spec("TrainingRuntime", ("apps/v1", "ReplicaSet"), None),
        spec("TrainingRuntime", ("v1", "PodTemplate"), None),
    ];
    // A config is read in the version of the service that names it.
    all[0]["apiVersion"] = "serving.kserve.io/v1alpha1".into();
    all[0]["spec"]["instancetype"]["kind"] = "VirtualMachineInstancetype".into();
    all
}

/// An owner reference to each workload kind, and to each kind that some read names.
static OWNERS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let facts = tidewaiter::facts();
    let grants = facts.parts.iter().flat_map(|part| part.reads.values().flatten());
    let kinds: BTreeSet<_> = (grants.map(|grant| (&*grant.api_version, grant.kind)))
        .chain(facts.kinds.iter().map(|kind| (kind.resource.api_version, kind.resource.kind)))
        .collect();
    kinds
        .iter()
        .map(|(api_version, kind)| json!({"apiVersion": api_version, "kind": kind, "name": "x", "uid": "u", "controller": true}))
        .collect()
});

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
    for resource in facts.kinds.iter().filter(|kind| kind.scale).map(|kind| kind.resource) {
        let scale =
            Route::new(resource.group(), &resource, "UPDATE").subresource("scale", "autoscaling", "Scale");
        routes.extend(
            resource.versions().map(|version| Route { version: version.to_string(), ..scale.clone() }),
        );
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

/// A cluster that has nearly every object which is asked for by name, and notes each read.
#[derive(Default)]
pub struct Recorder {
    /// Kubewarden's name for the call, and "apiVersion kind".
    pub reads: RefCell<BTreeSet<(&'static str, String)>>,
    /// Whether the policy has asked RBAC.
    pub asks: Cell<bool>,
    /// If it is set, every object is an owner with this change.
    patch: RefCell<Option<Value>>,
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

    fn get(&self, place: Place<'_>, _: &str, _: View<'_>) -> Result<Option<String>, ReadError> {
        self.note("get_resource", place);
        let mut object = needy_object();
        if let Some(patch) = &*self.patch.borrow() {
            json_patch::merge(&mut object, patch);
            object["metadata"]["uid"] = "u".into();
        }
        // Without the first a Pod is denied, and without the second the cluster-wide runtime is tried.
        Ok((!["ConfigMap", "ServingRuntime"].contains(&place.kind)).then(|| object.to_string()))
    }

    fn list(&self, place: Place<'_>, _: View<'_>) -> Result<String, ReadError> {
        self.note(
            if place.namespace.is_some() { "list_resources_by_namespace" } else { "list_resources_all" },
            place,
        );

        let items = match place.kind {
            "Pod" => {
                OWNERS.iter().flat_map(|owner| ["a", "b"].map(|name| running_pod(name, owner))).collect()
            }
            "DeviceClass" => json!([{"metadata": {"name": "a"}, "spec": {"extendedResourceName": "a.io/a"}}]),
            _ => json!([]),
        };
        Ok(json!({"items": items}).to_string())
    }

    fn can_i(&self, _: Access<'_>) -> Result<bool, ReadError> {
        self.asks.set(true);
        Ok(true)
    }
}
