//! What a workload asks for.

use super::schema::Object;
use crate::json::{self, Error, Node};
use crate::k8s::Quantity;
use crate::k8s::pod_resources::ResourceList;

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
    /// `node_claim` holds the members of Karmada's `NodeClaim`.
    pub(super) fn requesting(count: i64, requests: ResourceList, node_claim: Object) -> Self {
        let mut requirements = Object::default();
        if !node_claim.is_empty() {
            requirements.add("nodeClaim", &node_claim.finish());
        }
        if !requests.is_empty() {
            let mut list = Object::default();
            requests.iter().for_each(|(name, amount)| list.add(name, &json::quote(&amount.to_string())));
            requirements.add("resourceRequest", &list.finish());
        }
        Self { count, requests, requirements: (!requirements.is_empty()).then(|| requirements.finish()) }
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
        let mut object = Object::default();
        object.add("name", &json::quote(&self.name));
        object.add("replicas", &self.replicas.count.to_string());
        if let Some(requirements) = &self.replicas.requirements {
            object.add("replicaRequirements", requirements);
        }
        object.finish()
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
