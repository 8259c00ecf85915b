//! The workload kinds that the policy knows. Each framework has one file, with its rows and their readers.
//!
//! A row says where a kind keeps its Pod sets. [`Kind::read`] follows those paths and gives a [`Workload`], from which
//! the device checks, the dependencies and the [`Size`] all start. After changing a row, run `make generate`.

mod aibrix;
mod app_wrapper;
mod argo;
mod argo_workflows;
mod common;
mod dynamo;
mod flink;
mod grove;
mod job_set;
mod katib;
mod keda;
mod knative;
mod kruise;
mod kserve;
mod kubeflow;
mod kubernetes;
mod kubevirt;
mod leader_worker;
mod nim;
mod ray;
#[cfg(test)]
mod recorded_owners;
mod spark;
mod tekton;
mod trainer;
mod volcano;

pub use common::custom::{CustomKind, Kinds};
pub use common::ending::{Deadline, QUEUE_LABEL, RunTime, TIME_LABEL};
pub use common::field::Field;
pub use common::lookup::{Lookup, NoReads, Source};
pub use common::owners::{self, Owner};
pub use common::row::{GpuAlias, Kind, Reference, Revision};
pub use common::search::{Requests, find_members};
pub use common::size::{Note, NoteKind, Pods, Size, SizeError};
pub use common::template::{Shape, Template};
pub use common::workload::{PodSet, Workload};
pub use kubernetes::{ROLLBACK_ANNOTATION, STATEFUL_SET};

use crate::k8s::ApiResource;

/// How the keys start of the annotations on a workload itself that can change its size.
pub const COUNTED_ANNOTATIONS: &[&str] = &["autoscaling.knative.dev/", "gpu-", "serving.kserve.io/"];

/// Kubernetes' own kinds come first, since most requests are for them.
static FRAMEWORKS: &[&[Kind<'static>]] = &[
    kubernetes::KINDS,
    ray::KINDS,
    kubeflow::KINDS,
    trainer::KINDS,
    job_set::KINDS,
    leader_worker::KINDS,
    volcano::KINDS,
    spark::KINDS,
    flink::KINDS,
    argo::KINDS,
    knative::KINDS,
    kserve::KINDS,
    kruise::KINDS,
    app_wrapper::KINDS,
    keda::KINDS,
    kserve::llm::KINDS,
    dynamo::KINDS,
    nim::KINDS,
    grove::KINDS,
    aibrix::KINDS,
    katib::KINDS,
    kubevirt::KINDS,
    argo_workflows::KINDS,
    tekton::KINDS,
];

/// Every kind with a Pod template that the policy knows without being told.
pub fn all() -> impl Iterator<Item = &'static Kind<'static>> {
    FRAMEWORKS.iter().copied().flatten()
}

/// The rows of the kinds that run Pods.
pub fn workloads() -> impl Iterator<Item = &'static Kind<'static>> {
    all().filter(|row| row.is_workload)
}

/// The row of a kind, whatever its version.
pub fn find(group: &str, kind: &str) -> Option<&'static Kind<'static>> {
    all().find(|row| row.resource.is(group, kind))
}

/// A kind that stands between some workload and its Pods, whatever its version.
pub fn between(group: &str, kind: &str) -> Option<&'static ApiResource<'static>> {
    workloads().flat_map(|row| row.creates).find(|child| child.is(group, kind))
}

/// The row of a workload kind in a version that it lists.
pub fn workload(api_version: &str, kind: &str) -> Option<&'static Kind<'static>> {
    workloads().find(|row| row.resource.kind == kind && row.resource.has_version(api_version))
}
