//! The interpreters of Kubernetes' own workloads.

mod aggregate;
mod edit;
mod status;

use std::collections::BTreeSet;

use super::pod::{self, Counting};
use super::{Dependency, Operation, Replicas, Target};
use crate::json::{Error, Node};
use crate::k8s::kinds::{self, KINDS, WorkloadKind};

/// A kind with a built-in interpreter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Pod,
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
}

use Builtin::{CronJob, DaemonSet, Deployment, Job, Pod, ReplicaSet, StatefulSet};

impl Builtin {
    pub fn of(api_version: &str, kind: &str) -> Option<Self> {
        let row = kinds::workload(api_version, kind)?;
        [Pod, Deployment, ReplicaSet, StatefulSet, DaemonSet, Job, CronJob]
            .into_iter()
            .find(|builtin| builtin.row().resource == row.resource)
    }

    pub fn targets<'a>() -> impl Iterator<Item = Target<'a>> {
        kinds::workloads().map(|row| Target {
            api_version: row.resource.api_version.into(),
            kind: row.resource.kind.into(),
        })
    }

    /// The first rows of the table are these kinds, in this order.
    fn row(self) -> &'static WorkloadKind<'static> {
        &KINDS[self as usize]
    }

    pub fn supports(self, operation: Operation) -> bool {
        match operation {
            Operation::Retain => matches!(self, Pod | Deployment | Job),
            Operation::InterpretComponent => false,
            Operation::ReviseReplica => !matches!(self, Pod | DaemonSet),
            Operation::InterpretHealth => !matches!(self, Job | CronJob),
            _ => true,
        }
    }

    /// The most Pods that run at once: for a DaemonSet on each node, for a CronJob in each Job.
    pub fn replicas(self, object: Node<'_>) -> Result<Replicas, Error> {
        let paths = self.row().pod_sets[0];
        let read = |path: &str| if path.is_empty() { Ok(None) } else { object.at_path(path)?.int() };
        let count = read(paths.count)?.unwrap_or(1);
        let count = count.min(read(paths.completions)?.unwrap_or(count));
        pod::replicas(count, self.pod_spec(object)?, Counting::Kubernetes)
    }

    pub fn dependencies(self, object: Node<'_>) -> Result<Vec<Dependency>, Error> {
        let namespace = object.at(&["metadata", "namespace"])?.text()?;
        let mut found = pod::dependencies(self.pod_spec(object)?, &namespace)?;
        if self == StatefulSet {
            // The controller makes these claims itself.
            let mut own = BTreeSet::new();
            for template in object.at(&["spec", "volumeClaimTemplates"])?.items()? {
                own.insert(template.at(&["metadata", "name"])?.text()?);
            }
            found.retain(|other| other.kind != "PersistentVolumeClaim" || !own.contains(&*other.name));
        }
        Ok(found)
    }

    fn pod_spec(self, object: Node<'_>) -> Result<Node<'_>, Error> {
        object.at_path(self.row().pod_sets[0].template)?.field("spec")
    }
}

/// A counter, which is zero when it is absent.
fn count(object: Node<'_>, key: &str) -> Result<i64, Error> {
    Ok(object.field(key)?.int()?.unwrap_or(0))
}

/// Whether `status` has the condition `name`, and it is true.
fn has_condition(status: Node<'_>, name: &str) -> Result<bool, Error> {
    for condition in status.field("conditions")?.items()? {
        let [kind, state] = condition.fields(["type", "status"])?;
        if kind.is(name) && state.is("True") {
            return Ok(true);
        }
    }
    Ok(false)
}
