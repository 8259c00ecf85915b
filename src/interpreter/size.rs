//! The size of a workload according to its scripts.

use super::{Interpreter, Operation, Replicas};
use crate::admission::Failure;
use crate::json::Node;
use crate::k8s::pod_resources::{Container, PodResources};
use crate::kinds::{Pods, Size};

impl Interpreter<'_> {
    /// Whether a script decides the size, in place of the built-in count.
    pub fn has_size_script(&self) -> bool {
        self.has_script(Operation::InterpretReplica) || self.has_script(Operation::InterpretComponent)
    }

    /// The count comes from InterpretReplica and the requests from InterpretComponent. Each stands in
    /// where the other is missing.
    pub fn scripted_size<'o>(&self, object: Node<'o>) -> Result<Size<'o>, Failure> {
        let field = if object.get("spec").get("replicas").is_null() { "spec" } else { "spec.replicas" };
        let has_components = self.has_script(Operation::InterpretComponent);
        let components = if has_components { self.components(object)? } else { Vec::new() };
        let sets = components.into_iter().map(|component| pod_set(component.name, component.replicas, field));
        let mut size = Size { is_scripted: true, ..Size::of(sets.collect()) };
        // As in Karmada, only Kubernetes' own kinds mix a script with the built-in count.
        if !has_components || self.has_script(Operation::InterpretReplica) || self.is_karmada_native() {
            let whole = self.replicas(object)?;
            size.reported_pods = Some(whole.count.max(0));
            if size.sets.is_empty() {
                size.sets.push(pod_set(String::new(), whole, field));
            }
        }
        Ok(size)
    }

    /// Whether Karmada itself has a built-in interpreter for the kind.
    pub fn is_karmada_native(&self) -> bool {
        self.kind()
            .is_some_and(|kind| kind.resource.is_native() && kind.resource.kind != "ReplicationController")
    }
}

/// A script may report negative figures, and those must not offset others.
fn pod_set<'o>(name: String, mut replicas: Replicas, field: &str) -> Pods<'o> {
    replicas.requests.retain(|_, amount| amount.nanos() > 0);
    let pod = PodResources::of_container(Container { requests: replicas.requests, ..Container::default() });
    let count = replicas.count.max(0);
    Pods {
        count,
        factors: vec![(count, "")],
        count_field: field.into(),
        ..Pods::one(name, pod, "spec".into())
    }
}
