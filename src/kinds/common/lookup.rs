//! What a reader takes from other objects, and from other parts of the workload.

use std::cell::Cell;

use super::size::SizeError;
use crate::json::Node;
use crate::k8s::ApiResource;
use crate::k8s::pod_resources::Container;
use crate::suggest::quoted;

/// What is read once may be counted many times. Counting takes up to thirty times as much memory as the text, and an update
/// counts the workload twice.
const MAX_BYTES: usize = 3 << 20;

/// A resource takes as much memory with a short name as with a usual one, so a key or a value counts at least this much.
const MIN_TOKEN_BYTES: usize = 12;

type Found<'a> = Result<Option<Node<'a>>, SizeError>;

/// The cluster, as the caller of a reader lets it be seen.
pub trait Source<'a> {
    /// With no `namespace`, it looks in the workload's own.
    fn get(&self, resource: &ApiResource<'_>, namespace: Option<&str>, name: &str) -> Found<'a>;

    fn list(&self, resource: &ApiResource<'_>) -> Result<Vec<Node<'a>>, SizeError>;

    /// Whether the caller needs a resource that `container` does not name. If not, a read can be saved.
    fn needs_more_than(&self, container: &Container) -> bool;
}

/// For a caller that wants only the number of Pods, and reads nothing from the cluster.
pub struct NoReads;

impl<'a> Source<'a> for NoReads {
    fn get(&self, resource: &ApiResource<'_>, _: Option<&str>, _: &str) -> Found<'a> {
        self.list(resource).map(|_| None)
    }

    fn list(&self, ApiResource { kind, .. }: &ApiResource<'_>) -> Result<Vec<Node<'a>>, SizeError> {
        Err(SizeError::Read(format!("the size depends on a {kind}, and a query does not read the cluster")))
    }

    fn needs_more_than(&self, _: &Container) -> bool {
        false
    }
}

/// The reads of one count, with a limit on all that they bring in.
pub struct Lookup<'a, 's> {
    pub source: &'s dyn Source<'a>,
    bytes: Cell<usize>,
}

impl<'a, 's> Lookup<'a, 's> {
    pub fn new(source: &'s dyn Source<'a>) -> Self {
        Self { source, bytes: Cell::new(0) }
    }

    /// Counts one more use of `part` toward the limit. A reader calls this before it copies a part into a Pod set.
    pub fn reuse(&self, part: Node<'a>) -> Result<Node<'a>, SizeError> {
        self.bytes.update(|bytes| bytes + part.raw().len().max(part.tokens() * MIN_TOKEN_BYTES));
        if self.bytes.get() <= MAX_BYTES {
            return Ok(part);
        }
        Err(SizeError::TooLarge(format!(
            "what the workload refers to or inherits comes to more than the limit of {} MiB, counting each use; use fewer",
            MAX_BYTES >> 20
        )))
    }

    /// A container with `resources` that several Pod sets or steps inherit.
    pub fn inherit(&self, resources: Node<'a>) -> Result<Container, SizeError> {
        Ok(Container::with_resources(self.reuse(resources)?)?)
    }

    /// Whether the caller needs the Pods' requests, and not only their number.
    pub fn needs_requests(&self) -> bool {
        self.source.needs_more_than(&Container::default())
    }

    pub fn get(&self, resource: &ApiResource<'_>, namespace: Option<&str>, name: &str) -> Found<'a> {
        self.source.get(resource, namespace, name)?.map(|object| self.reuse(object)).transpose()
    }

    pub fn list(&self, resource: &ApiResource<'_>) -> Result<Vec<Node<'a>>, SizeError> {
        self.source.list(resource)?.into_iter().map(|object| self.reuse(object)).collect()
    }

    /// Gets the object that `field` names and reads it with `read`. It is an error if there is none.
    pub fn read_reference<T, E: Into<SizeError>>(
        &self,
        field: &str,
        resource: &ApiResource<'_>,
        name: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, E>,
    ) -> Result<T, SizeError> {
        let object = || format!("the {} {}", resource.kind, quoted(name));
        let Some(found) = self.get(resource, None, name)? else {
            return Err(SizeError::Missing { field: field.into(), object: object() });
        };
        read(found).map_err(|error| match error.into() {
            SizeError::Unreadable(error) => SizeError::Reference {
                field: field.into(),
                message: format!("{} cannot be counted ({error}); correct it", object()),
            },
            error => error,
        })
    }
}
