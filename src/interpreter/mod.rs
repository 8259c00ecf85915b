//! Karmada's resource interpreters: what a workload of any kind asks for, depends on and reports.
//!
//! A `ResourceInterpreterCustomization` holds one Lua script for each [`Operation`]. The kinds in the
//! table of workload kinds have built-in interpreters, which a script overrides one operation at a time.

mod admission;
mod builtin;
mod catalog;
mod customization;
mod dependencies;
#[cfg(feature = "offline")]
mod inspection;
mod kube;
mod operation;
mod query;
mod references;
mod resolved;
mod results;
mod schema;
mod script;
mod settings;
mod size;
#[cfg(feature = "offline")]
mod testdata;

pub(crate) use admission::PART;
use admission::SECTION;
pub(crate) use catalog::{Interpreters, Target};
pub(crate) use dependencies::Dependency;
#[cfg(feature = "offline")]
pub use inspection::Inspection;
pub use operation::Operation;
pub(crate) use references::dependencies_of;
pub(crate) use resolved::Interpreter;
use results::Replicas;
#[cfg(feature = "offline")]
pub(crate) use script::script_title;
use settings::Settings;
#[cfg(feature = "offline")]
pub use testdata::TestCase;
