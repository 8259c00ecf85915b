//! The plan of one file, with each step's script and line, as the playground shows it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{PlanError, PlanRequest, Sources};
use crate::hooks::{self, Plan, Plugin};
use crate::json::Node;
use crate::k8s::split_api_version;
use crate::offline::{File, Problem, yaml};

/// Far more than anyone reads in a table.
const MAX_PLAN_MIB: usize = 16;

/// What `tidewaiter hooks plan -o json` prints, and what a table needs besides.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct HookPlan {
    /// In the order in which they run.
    pub steps: Vec<HookStep>,
    /// Hooks that never run or reach no host, and other things that their author may not expect.
    pub warnings: Vec<String>,
    /// Why there is no plan.
    #[serde(skip_deserializing)]
    pub errors: Vec<Problem>,
}

/// One hook on one host.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct HookStep {
    /// Such as `pre-install`.
    pub phase: String,
    /// The name of the hook.
    pub hook: String,
    /// The IP address of the host.
    pub host: String,
    /// A whole bash command line.
    pub command: String,
    /// The hook's own part of `command`.
    #[serde(skip_deserializing)]
    pub script: String,
    /// The first line of `script` that does more than set the shell's options.
    #[serde(skip_deserializing)]
    pub summary: String,
    /// Where the hook starts in the Clusterfile.
    #[serde(skip_deserializing)]
    pub line: usize,
}

/// Plans `operation` for a file that may hold any manifests. `None` if it has no Cluster of sealer's.
pub fn plan_table(file: File<'_>, operation: &str, hosts: &[String]) -> Option<HookPlan> {
    let (name, bytes) = file;
    let result = match yaml::read(bytes) {
        Ok(documents) if !documents.iter().any(is_sealer_cluster) => return None,
        Ok(_) => plan(file, operation, hosts),
        Err(error) => Err(vec![Problem::unreadable(name, error)]),
    };
    Some(result.unwrap_or_else(|errors| HookPlan { errors, ..HookPlan::default() }))
}

/// Cluster API and Karmada have a kind Cluster too. sealer itself needs no `apiVersion`.
/// Any letter case counts here, so that the plan can report the wrong one.
fn is_sealer_cluster(document: &yaml::Document) -> bool {
    document.parse().is_ok_and(|parsed| {
        let api_version = parsed.root().field("apiVersion").and_then(Node::text).unwrap_or_default();
        hooks::kind_of(parsed.root()).is_ok_and(|kind| super::correct_spelling(&kind) == Some("Cluster"))
            && (api_version.is_empty() || hooks::is_sealer_group(split_api_version(&api_version).0))
    })
}

fn plan(file: File<'_>, operation: &str, hosts: &[String]) -> Result<HookPlan, Vec<Problem>> {
    let address = |host: &String| host.parse().map_err(|_| problem(format!("{host:?} is no IP address")));
    let request = PlanRequest {
        operation: Some(operation.parse().map_err(problem)?),
        hosts: hosts.iter().map(address).collect::<Result<_, _>>()?,
        ..PlanRequest::default()
    };
    let mut sources = Sources::default();
    sources.add_clusterfile(file);
    match sources.with_plan(&request, |plan, _, plugins| table(plan, plugins, &sources)) {
        Ok(table) => table,
        Err(PlanError::Invalid(diagnostics) | PlanError::NoCluster(diagnostics)) => {
            Err(diagnostics.iter().map(Problem::from).collect())
        }
        Err(error) => Err(problem(error)),
    }
}

fn table(plan: &Plan<'_>, plugins: &[Plugin<'_>], sources: &Sources) -> Result<HookPlan, Vec<Problem>> {
    let json = plan.to_json(MAX_PLAN_MIB).map_err(problem)?;
    let mut table: HookPlan = serde_json::from_str(&json).map_err(problem)?;
    for (row, step) in table.steps.iter_mut().zip(plan.steps()) {
        let source =
            plugins.iter().zip(&sources.plugins).find(|(plugin, _)| std::ptr::eq(*plugin, step.hook()));
        row.script = step.hook().data().into();
        row.summary = step.hook().telling_lines().next().unwrap_or_default().into();
        row.line = source.map_or(1, |(_, source)| source.document.line());
    }
    Ok(table)
}

/// An error that has no place in the file.
fn problem(message: impl ToString) -> Vec<Problem> {
    vec![Problem::general(message)]
}
