//! The interpreters that need no script: those of the table of kinds and of `workloadKinds`.

mod aggregate;
mod dependencies;
mod edit;
mod native;
mod status;

use std::rc::Rc;

pub use native::Native;

use super::pod::{self, Counting};
use super::results::Component;
use super::{Error, Operation, Replicas};
use crate::json::{self, Document, Edits, Node};
use crate::k8s::ApiResource;
use crate::k8s::kinds::{Kinds, SizeError, Sizing, WorkloadKind};
use crate::k8s::pod_resources::Container;

/// The built-in interpreter of one kind.
#[derive(Clone, Copy)]
pub struct Builtin<'a> {
    pub kind: WorkloadKind<'a>,
    /// Only Kubernetes' own kinds have a status that the policy understands.
    pub native: Option<Native>,
    /// For the objects that an AppWrapper holds.
    kinds: &'a Kinds,
}

impl<'a> Builtin<'a> {
    pub fn of(kinds: &'a Kinds, api_version: &str, kind: &str) -> Option<Self> {
        let kind = kinds.find(api_version, kind)?;
        Some(Self { kind, native: Native::of(&kind.resource), kinds })
    }

    pub fn supports(self, operation: Operation) -> bool {
        match operation {
            Operation::InterpretReplica | Operation::InterpretDependency => true,
            Operation::InterpretComponent => self.kind.only_pod_set().is_none(),
            Operation::ReviseReplica => self.count_path().is_some(),
            _ => self.native.is_some_and(|native| native.supports(operation)),
        }
    }

    /// The most Pods that run at once: for a DaemonSet on each node, for a CronJob in each Job.
    /// Only a kind with one Pod template has requirements here.
    pub fn replicas(self, object: Node<'_>) -> Result<Replicas, Error> {
        let count = self.kind.size(object, &self)?.pods();
        Ok(match self.kind.only_pod_set() {
            Some(paths) => {
                pod::replicas(count, object.at_path(paths.template)?.field("spec")?, Counting::Kubernetes)?
            }
            None => Replicas::requesting(count, Default::default(), Default::default()),
        })
    }

    pub fn components(self, object: Node<'_>) -> Result<Vec<Component>, Error> {
        let sets = self.kind.size(object, &self)?.sets.into_iter();
        let components = sets.map(|set| Component {
            replicas: Replicas::requesting(set.count, set.pod.requests(), Default::default()),
            name: set.name,
        });
        Ok(components.collect())
    }

    pub fn revise_replica(self, object: Node<'_>, replicas: i64) -> Result<String, json::Error> {
        let mut edits = Edits::default();
        if let Some(path) = self.count_path() {
            edits.set_path(object, &Vec::from_iter(path.split('.')), &replicas.to_string())?;
        }
        Ok(edits.apply(object))
    }

    /// The one field that holds the number of Pods, if there is such a field.
    fn count_path(self) -> Option<&'a str> {
        self.kind.only_pod_set().map(|paths| paths.count).filter(|path| !path.is_empty())
    }
}

/// A query never reads the cluster, so it finds nothing there.
impl Sizing for Builtin<'_> {
    fn get(
        &self,
        resource: &ApiResource<'_>,
        _: bool,
        _: &str,
    ) -> Result<Option<Rc<Document<'static>>>, SizeError> {
        self.list(resource, false).map(Some)
    }

    fn list(&self, resource: &ApiResource<'_>, _: bool) -> Result<Rc<Document<'static>>, SizeError> {
        Err(SizeError::Read(format!(
            "the size depends on a {}, and a query does not read the cluster",
            resource.kind
        )))
    }

    fn needs_more_than(&self, _: &Container) -> bool {
        false
    }

    fn kinds(&self) -> &Kinds {
        self.kinds
    }
}
