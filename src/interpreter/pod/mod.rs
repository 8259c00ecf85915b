//! What a Pod's `spec` requires and refers to. The built-in interpreters and `kube` both use this.

mod references;
mod requirements;

pub use references::{References, dependencies};
pub use requirements::{Counting, replicas};
