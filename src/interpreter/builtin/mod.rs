//! The interpreters that need no script: those of the table of kinds and of `workloadKinds`.

mod aggregate;
mod native;
mod retain;

pub use native::Native;

use super::results::Component;
use super::{Operation, Replicas};
use crate::admission::Failure;
use crate::k8s::pod_resources::PodResources;
use crate::kinds::{Kind, NoReads, Shape, Workload};

/// Whether `operation` needs no script for `kind`.
pub fn supports(kind: &Kind<'_>, operation: Operation) -> bool {
    let native = || Native::of(&kind.resource);
    match operation {
        Operation::InterpretReplica | Operation::InterpretDependency => true,
        Operation::InterpretComponent => !has_one_template(kind),
        Operation::ReviseReplica => kind.count_path().is_some(),
        Operation::Retain => matches!(native(), Some(Native::Pod | Native::Deployment | Native::Job)),
        Operation::InterpretHealth => !matches!(native(), None | Some(Native::Job | Native::CronJob)),
        Operation::InterpretStatus | Operation::AggregateStatus => native().is_some(),
    }
}

fn has_one_template(kind: &Kind<'_>) -> bool {
    kind.only_pod_set().is_some_and(|paths| paths.template.shape == Shape::Template)
}

/// The most Pods that run at once: for a DaemonSet on each node, for a CronJob in each Job.
/// Only a kind with one Pod template has requirements here.
pub fn replicas(workload: &Workload<'_>) -> Result<Replicas, Failure> {
    let count = workload.size(&NoReads)?.pods();
    Ok(match workload.sets.first().filter(|_| has_one_template(&workload.kind)) {
        Some(set) => {
            let spec = set.template().spec()?;
            Replicas::of_pod(count, &PodResources::read(spec)?, spec)?
        }
        None => Replicas::requesting(count, Default::default(), Default::default()),
    })
}

pub fn components(workload: &Workload<'_>) -> Result<Vec<Component>, Failure> {
    let components = workload.size(&NoReads)?.sets.into_iter().map(|set| Component {
        replicas: Replicas::requesting(set.count, set.pod.requests(), Default::default()),
        name: set.name,
    });
    Ok(components.collect())
}
