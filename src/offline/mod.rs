//! Loading and judging files with no cluster: all that the command and the playground share. It does no I/O.
//!
//! ```
//! use tidewaiter::offline::{self, Options, Status};
//!
//! let settings = b"deviceAliases: [{name: example.com/small, resource: nvidia.com/mig-1g.5gb}]";
//! let pod = b"
//! apiVersion: v1
//! kind: Pod
//! metadata: {name: train}
//! spec: {containers: [{name: main, resources: {limits: {example.com/small: 1}}}]}";
//! let run = offline::check(("settings.yaml", settings), &[("pod.yaml", pod)], &[], Options::default());
//! assert_eq!(run.results[0].status, Status::Changed);
//! assert!(run.results[0].diff().contains("+        nvidia.com/mig-1g.5gb"));
//! ```

mod apply;
pub mod audit;
mod change;
mod checker;
mod cluster;
pub mod clusterfile;
pub mod crd_diff;
mod customizations;
mod defaults;
mod discovery;
mod executor;
pub mod holders;
mod kinds;
mod manifest;
pub mod overview;
pub mod pods;
mod policy;
mod policy_files;
pub mod query;
mod report;
mod request;
mod request_host;
mod response;
mod run;
mod scope;
mod scripts;
pub mod size;
mod values;
pub mod yaml;

use checker::Checker;
pub use checker::Module;
pub use executor::{Executor, Sequential};
pub use manifest::{Inputs, Manifest};
pub use policy::Policy;
pub use report::{Finding, Note, Problem, Report, Run, Severity, Status, Summary};
pub use request::{Operation, Options, parse_namespace};
pub use run::{Check, Loaded};
pub use scripts::Location;

/// The name of a file, for messages, and its bytes.
pub type File<'a> = (&'a str, &'a [u8]);

/// Judges all `inputs` under `settings`, which may be empty. `old` holds the objects that they update.
pub fn check(settings: File<'_>, inputs: &[File<'_>], old: &[File<'_>], options: Options) -> Run {
    let mut results = Vec::new();
    let run = load(settings, inputs, old, options).run(
        None,
        &Sequential,
        |_| (),
        |report, ()| results.push(report),
    );
    Run { results, ..run }
}

/// Measures the workloads among `inputs`, with the kinds, aliases and interpreters of `settings`.
pub fn sizes(settings: File<'_>, inputs: &[File<'_>], options: Options) -> size::SizeTable {
    load(settings, inputs, &[], options).sizes(&Sequential)
}

fn load(settings: File<'_>, inputs: &[File<'_>], old: &[File<'_>], options: Options) -> Check {
    let read = |files: &[File<'_>]| files.iter().map(|&file| Inputs::read(file)).collect::<Inputs>();
    let input_names = inputs.iter().map(|&(name, _)| name.into()).collect();
    let loaded = Loaded { inputs: read(inputs), input_names, old: read(old), ..Loaded::default() };
    Check::new(Policy::read(settings), loaded, options)
}

/// The values among `results`. The errors are added to `problems`.
fn keep_ok<T>(results: impl IntoIterator<Item = Result<T, Problem>>, problems: &mut Vec<Problem>) -> Vec<T> {
    results.into_iter().filter_map(|result| result.map_err(|problem| problems.push(problem)).ok()).collect()
}

/// The argument of a policy's `validate`, from the JSON texts of a request and of the settings.
fn payload(request: &str, settings: &str) -> String {
    crate::json::object([("request", request), ("settings", settings)])
}
