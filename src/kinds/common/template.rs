//! A place where a workload describes its Pods.

use super::field::Field;
use crate::json::{Error, Node};
use crate::k8s::Quantity;
use crate::k8s::names::DEVICE_CLASS_PREFIX;
use crate::k8s::pod_resources::{Container, PodResources, add};

/// A Pod, or what a workload says about its Pods.
#[derive(Debug, Clone)]
pub struct Template<'a> {
    pub node: Node<'a>,
    /// From the root of the object. Empty for a Pod.
    pub path: String,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It has `metadata` and `spec`, like a Pod.
    Template,
    /// A bare `PodSpec`.
    PodSpec,
    /// One container. The operator supplies the rest of the Pod.
    Container,
    /// Only the `limits` and `requests` of one container.
    Resources,
    /// The same for several containers, each of which gets the limits and a share of the requests.
    Shares,
    /// The `limits` of one container, written out from a device that the workload names in a form of its own. No row has this shape.
    NamedDevice,
}

impl<'a> Template<'a> {
    pub fn of_pod(pod: Node<'a>) -> Self {
        Self { node: pod, path: String::new(), shape: Shape::Template }
    }

    pub fn field(&self) -> Field<'a> {
        Field { node: self.node, path: self.path.clone() }
    }

    /// Whether it describes a whole Pod, and not only one container.
    pub fn has_spec(&self) -> bool {
        matches!(self.shape, Shape::Template | Shape::PodSpec)
    }

    /// The `PodSpec`, which is absent if it has none.
    pub fn spec(&self) -> Result<Node<'a>, Error> {
        match self.shape {
            Shape::Template => self.node.field("spec"),
            Shape::PodSpec => Ok(self.node),
            _ => Ok(self.node.absent()),
        }
    }

    /// The path of a field of the `PodSpec`, or of the one container.
    pub fn spec_path(&self, field: &str) -> String {
        let dot = if self.path.is_empty() { "" } else { "." };
        [&*self.path, dot, if self.shape == Shape::Template { "spec." } else { "" }, field].concat()
    }

    /// The path of the field that holds its requests.
    pub fn requests_path(&self) -> String {
        match self.shape {
            Shape::Template | Shape::PodSpec => self.spec_path("containers"),
            Shape::Container => self.spec_path("resources"),
            Shape::Resources | Shape::Shares | Shape::NamedDevice => self.path.clone(),
        }
    }

    /// A Pod that has only what is written here.
    pub fn pod(&self) -> Result<PodResources, Error> {
        match self.shape {
            Shape::Template | Shape::PodSpec => PodResources::read(self.spec()?),
            Shape::Container => Container::read(self.node).map(PodResources::of_container),
            Shape::Resources | Shape::Shares | Shape::NamedDevice => {
                Container::with_resources(self.node).map(PodResources::of_container)
            }
        }
    }
}

/// Adds devices of a DRA class, for which the operator writes the claim.
pub fn add_devices(pod: &mut PodResources, class: &str, count: i64) {
    if pod.containers.is_empty() {
        pod.containers.push(Container::default());
    }
    let (name, amount) = ([DEVICE_CLASS_PREFIX, class].concat(), Quantity::count(count));
    pod.containers.iter_mut().take(1).for_each(|first| add(&mut first.requests, &name, amount));
}
