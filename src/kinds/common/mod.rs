//! The language in which a kind is described, and what reading an object of it gives.

pub mod custom;
mod custom_size;
pub mod ending;
pub mod field;
pub mod layers;
pub mod lookup;
pub mod owners;
pub mod paths;
pub mod row;
pub mod search;
pub mod size;
pub mod template;
pub mod workload;

/// What the file of a framework needs.
pub mod prelude {
    pub use super::ending::{Ending, Notation, QUEUED, deadline, with_retries};
    pub use super::field::Field;
    pub use super::layers::{Layers, merged};
    pub use super::lookup::Lookup;
    pub use super::paths::{PodSetPaths, pods};
    pub use super::row::{GpuAlias, NamedDevice, Reference, Revision, Row, kind, of};
    pub use super::size::{Pods, Size, SizeError, Surge, div_ceil, largest};
    pub use super::template::{Shape, Template, add_devices};
    pub use super::workload::{Budget, PodSet, Workload};
    pub use crate::json::{Error, Node};
    pub use crate::k8s::ApiResource;
    pub use crate::k8s::pod_resources::{Container, PodResources};

    /// What a reader returns.
    pub type Counted<'a> = Result<Size<'a>, SizeError>;
}
