//! What a workload asks for.

use super::schema;
use crate::json::{self, Error, Node};
use crate::k8s::Quantity;
use crate::k8s::pod_resources::{PodResources, ResourceList};

/// A number of identical Pods.
#[derive(Debug, Clone)]
pub struct Replicas {
    pub count: i64,
    /// What each of them requests.
    pub requests: ResourceList,
    /// Karmada's `ReplicaRequirements` as JSON text, with the requests among them.
    pub(super) requirements: Option<String>,
}

impl Replicas {
    /// `count` Pods with this `spec`. `pod` has been read from it.
    pub(super) fn of_pod(count: i64, pod: &PodResources, spec: Node<'_>) -> Result<Self, Error> {
        let [affinity, selector, tolerations] = spec.fields(["affinity", "nodeSelector", "tolerations"])?;
        let required = affinity.at(&["nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"])?;
        let mut claim = Vec::new();
        for (key, value, schema) in [
            ("hardNodeAffinity", required, schema::NODE_SELECTOR),
            ("nodeSelector", selector, schema::LABELS),
            ("tolerations", tolerations, schema::TOLERATIONS),
        ] {
            claim.extend(schema.conform_member(value)?.map(|json| (key, json)));
        }
        Ok(Self::requesting(count, pod.requests(), claim))
    }

    /// `node_claim` holds the members of Karmada's `NodeClaim`.
    pub(super) fn requesting(count: i64, requests: ResourceList, node_claim: Vec<(&str, String)>) -> Self {
        let mut requirements = Vec::new();
        if !node_claim.is_empty() {
            requirements.push(("nodeClaim", json::object(node_claim)));
        }
        if !requests.is_empty() {
            let amounts = requests.iter().map(|(name, amount)| (name, json::quote(&amount.to_string())));
            requirements.push(("resourceRequest", json::object(amounts)));
        }
        Self { count, requests, requirements: (!requirements.is_empty()).then(|| json::object(requirements)) }
    }

    /// `requirements` is null or conforms to its schema.
    pub(super) fn read(count: i64, requirements: Node<'_>) -> Result<Self, Error> {
        Ok(Self {
            count,
            requests: resources(requirements.field("resourceRequest")?)?,
            requirements: (!requirements.is_null()).then(|| requirements.raw().into()),
        })
    }
}

/// One of the kinds of Pod that make up a workload.
#[derive(Debug, Clone)]
pub struct Component {
    pub name: String,
    pub replicas: Replicas,
}

impl Component {
    /// `component` conforms to its schema.
    pub(super) fn read(component: Node<'_>) -> Result<Self, Error> {
        let [name, count, requirements] = component.fields(["name", "replicas", "replicaRequirements"])?;
        let number = i32::try_from(count.int()?.unwrap_or(0));
        let number = number.map_err(|_| count.error("expected a whole number that fits 32 bits"))?;
        Ok(Self { name: name.text()?.into(), replicas: Replicas::read(number.into(), requirements)? })
    }

    pub(super) fn to_json(&self) -> String {
        let mut members =
            vec![("name", json::quote(&self.name)), ("replicas", self.replicas.count.to_string())];
        members.extend(self.replicas.requirements.clone().map(|json| ("replicaRequirements", json)));
        json::object(members)
    }
}

/// A Kubernetes `ResourceList`.
pub(super) fn resources(list: Node<'_>) -> Result<ResourceList, Error> {
    let mut resources = ResourceList::new();
    for (name, amount) in list.sorted()? {
        resources.insert(name.into(), Quantity::read(amount)?);
    }
    Ok(resources)
}
