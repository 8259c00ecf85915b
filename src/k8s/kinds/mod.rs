//! The workload kinds that the policy knows, and where each keeps its Pods.

mod table;

pub use table::KINDS;

use super::ApiResource;

/// One row of [`KINDS`].
#[derive(Debug, Clone, Copy)]
pub struct WorkloadKind<'a> {
    pub resource: ApiResource<'a>,
    pub pod_sets: &'a [PodSetPaths<'a>],
    /// The field that the `scale` subresource sets, if the kind has one.
    pub scale: Option<&'a str>,
    /// The ServiceAccount in kube-system that creates the kind's children. An operator's is not known.
    pub controller: Option<&'a str>,
    /// False for a kind that only stores a template.
    pub is_workload: bool,
}

/// Where a workload describes a set of identical Pods. Paths are dotted, and an empty one is unused.
#[derive(Debug, Clone, Copy)]
pub struct PodSetPaths<'a> {
    /// The `PodTemplateSpec`. Empty if the object itself has that shape.
    pub template: &'a str,
    /// The number of Pods, which is 1 if it is missing.
    pub count: &'a str,
    /// A Job's `completions`. No more Pods than that run at once.
    pub completions: &'a str,
}

/// The row of a kind, whatever its version.
pub fn find(group: &str, kind: &str) -> Option<&'static WorkloadKind<'static>> {
    KINDS.iter().find(|row| row.resource.is(group, kind))
}

/// The row of a workload kind in a version that the table lists.
pub fn workload(api_version: &str, kind: &str) -> Option<&'static WorkloadKind<'static>> {
    workloads().find(|row| row.resource.kind == kind && row.resource.has_version(api_version))
}

/// The rows of the kinds that run Pods.
pub fn workloads() -> impl Iterator<Item = &'static WorkloadKind<'static>> {
    KINDS.iter().filter(|row| row.is_workload)
}

impl<'a> WorkloadKind<'a> {
    /// The path of the one Pod template of a kind that Kubernetes itself serves. A Pod has none.
    pub fn native_template(&self) -> Option<&'a str> {
        let template = self.pod_sets.first()?.template;
        (self.resource.is_native() && !template.is_empty()).then_some(template)
    }
}
