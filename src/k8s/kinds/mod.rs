//! The workload kinds that the policy knows, and how many Pods each can run.

mod custom;
mod field;
mod paths;
mod readers;
mod search;
mod size;
mod table;
mod templates;

pub use custom::{CustomKind, Kinds};
pub use paths::{PodSetPaths, PodSets};
pub use readers::app_wrapper::wrapped_objects;
pub use readers::kserve::DEPLOYMENT_MODE;
pub use search::{ANY_CLAIM, requested_names};
pub use size::{PodSet, Size, SizeError, Sizing, Surge};
pub use table::KINDS;
pub use templates::{Shape, Template};

use self::field::Field;
use super::ApiResource;
use crate::json::Node;

/// One row of [`KINDS`], or an entry of `workloadKinds`.
#[derive(Clone, Copy)]
pub struct WorkloadKind<'a> {
    pub resource: ApiResource<'a>,
    /// False for a kind that only stores a template.
    pub is_workload: bool,
    pub pod_sets: PodSets<'a>,
    /// The paths of a container's `limits` and `requests` that lie outside the Pod templates.
    pub resources: &'a [&'a str],
    /// Works out the size where the paths alone cannot.
    reader: Option<Reader>,
    /// The field that the `scale` subresource sets, if the kind has one. Empty if the field is not known.
    pub scale: Option<&'a str>,
    /// The ServiceAccount in kube-system that creates the kind's children. An operator's is not known.
    pub controller: Option<&'a str>,
    /// The kinds between a workload and its Pods, in the chain of owners.
    pub creates: &'a [ApiResource<'a>],
    /// The kind that keeps older Pod templates, which can still run during a rollout.
    pub revisions: Option<ApiResource<'a>>,
    /// The kinds that the reader gets by name.
    pub gets: &'a [ApiResource<'a>],
    /// The kinds that the reader lists.
    pub lists: &'a [ApiResource<'a>],
    /// References to other objects outside the Pod templates, by path. A path passes through lists.
    pub references: &'a [(&'a str, Reference)],
}

type Reader = fn(&WorkloadKind<'_>, &Field<'_>, &dyn Sizing) -> Result<Size, SizeError>;

/// What a path in [`WorkloadKind::references`] leads to.
#[derive(Debug, Clone, Copy)]
pub enum Reference {
    /// An object with `env` and `envFrom`, as in a container.
    Container,
    Volume,
    /// The name of an object of this kind in the core group.
    Name(&'static str),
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
    /// The most that `object` can run by its own spec.
    pub fn size(&self, object: Node<'_>, sizing: &dyn Sizing) -> Result<Size, SizeError> {
        self.size_at(&Field::root(object), sizing)
    }

    fn size_at(&self, object: &Field<'_>, sizing: &dyn Sizing) -> Result<Size, SizeError> {
        match self.reader {
            Some(reader) => reader(self, object, sizing),
            None => Ok(self.pod_sets.size(object)?),
        }
    }

    /// The paths of a kind that has one Pod template and at most one count.
    pub fn only_pod_set(&self) -> Option<PodSetPaths<'a>> {
        let mut all = self.pod_sets.iter();
        all.next().filter(|paths| all.next().is_none() && paths.is_plain())
    }

    /// Whether the count in a Scale is the number of Pods, so that the workload need not be read for it.
    pub fn scales_pods(&self) -> bool {
        self.only_pod_set().is_some_and(|paths| self.scale == Some(paths.count) && !paths.count.is_empty())
    }

    /// Whether `workloadKinds` describes it.
    pub fn is_custom(&self) -> bool {
        matches!(self.pod_sets, PodSets::Custom(_))
    }

    /// Whether its children may be of any kind, so that `creates` cannot list them.
    pub fn creates_any_kind(&self) -> bool {
        self.is_custom() || self.resource == readers::app_wrapper::RESOURCE
    }

    /// The path of the one Pod template of a kind that Kubernetes itself serves. A Pod has none.
    pub fn native_template(&self) -> Option<&'a str> {
        let template = self.pod_sets.iter().next()?.template;
        (!template.is_empty() && self.resource.is_native()).then_some(template)
    }
}
