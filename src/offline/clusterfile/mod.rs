//! A Clusterfile and the files of a plugin folder: loaded as sealer loads them, linted and planned.

mod diagnostic;
mod kinds;
mod lint;
mod plan;
mod sources;
mod table;

pub use diagnostic::{Diagnostic, Severity};
pub(super) use kinds::intended_kind;
pub use plan::{PlanError, PlanRequest};
pub use sources::Sources;
pub use table::{HookPlan, HookStep, plan_table};
