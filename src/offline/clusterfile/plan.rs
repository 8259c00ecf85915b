//! From the loaded files to a [`Plan`].

use std::net::IpAddr;
use std::slice;

use super::{Diagnostic, Severity, Source, Sources};
use crate::hooks::{Cluster, ExtraEnv, Operation, Phase, Plan, Plugin, Selection};
use crate::json;

/// What to plan.
#[derive(Default)]
pub struct PlanRequest {
    /// The operation whose phases to plan.
    pub operation: Option<Operation>,
    /// Plan only this phase.
    pub phase: Option<Phase>,
    /// The hosts that are added or removed. With no operation, the hosts to which the phase is limited.
    pub hosts: Vec<IpAddr>,
    /// Variables from outside the Clusterfile.
    pub env: ExtraEnv,
}

/// Why there is no plan.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    /// The operation adds or removes hosts, and none were given.
    #[error("{} needs hosts: the IPs that are added or removed", .0.name())]
    HostsMissing(Operation),
    /// Hosts were given for an operation on the whole cluster.
    #[error("{} concerns the whole cluster, and takes no hosts", .0.name())]
    HostsForWholeCluster(Operation),
    /// Hosts were given for a phase that always runs on the first master.
    #[error("{0} runs on master0, and takes no hosts")]
    HostsForClusterPhase(Phase),
    /// The phase is not one of the operation's.
    #[error("{} has no phase {}", .0.name(), .1)]
    PhaseNotInOperation(Operation, Phase),
    /// sealer would fail on these files or documents.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Invalid(Vec<Diagnostic>),
    /// No document is a Cluster. The diagnostics may say why, as for a misspelt kind.
    #[error("no document of kind Cluster, so there are no hosts")]
    NoCluster(Vec<Diagnostic>),
    /// The documents are valid, but the plan is too large or names an unknown host.
    #[error(transparent)]
    Planning(#[from] json::Error),
}

impl PlanRequest {
    fn selection(&self) -> Result<Selection<'_>, PlanError> {
        let hosts = (!self.hosts.is_empty()).then_some(&self.hosts[..]);
        match (self.operation, &self.phase) {
            (None, Some(phase)) if hosts.is_some() && !phase.is_host_phase() => {
                Err(PlanError::HostsForClusterPhase(*phase))
            }
            (None, phase) => Ok(Selection { phases: phase.as_slice(), hosts }),
            (Some(operation), _) if operation.scales() && hosts.is_none() => {
                Err(PlanError::HostsMissing(operation))
            }
            (Some(operation), _) if !operation.scales() && hosts.is_some() => {
                Err(PlanError::HostsForWholeCluster(operation))
            }
            (Some(operation), None) => Ok(Selection { phases: operation.phases(), hosts }),
            (Some(operation), Some(phase)) if operation.phases().contains(phase) => {
                Ok(Selection { phases: slice::from_ref(phase), hosts })
            }
            (Some(operation), Some(phase)) => Err(PlanError::PhaseNotInOperation(operation, *phase)),
        }
    }
}

impl Sources {
    /// Plans the hooks. A plan borrows from the parsed documents, so it is passed to `then` and not
    /// returned. `then` also gets the Cluster, and the hooks in load order.
    pub fn with_plan<T>(
        &self,
        request: &PlanRequest,
        then: impl FnOnce(&Plan<'_>, &Cluster<'_>, &[Plugin<'_>]) -> T,
    ) -> Result<T, PlanError> {
        let selection = request.selection()?;
        let is_fatal = |diagnostic: &&Diagnostic| diagnostic.severity >= Severity::Fatal;
        let fatal: Vec<_> = self.diagnostics.iter().filter(is_fatal).cloned().collect();
        if !fatal.is_empty() {
            return Err(PlanError::Invalid(fatal));
        }
        let invalid = |source: &Source, error| PlanError::Invalid(vec![source.error(&error)]);

        let source = self.cluster.as_ref().ok_or_else(|| PlanError::NoCluster(self.diagnostics.clone()))?;
        let parsed = source.document.parse()?;
        let cluster = Cluster::read(parsed.root(), &request.env).map_err(|error| invalid(source, error))?;

        let parsed =
            self.plugins.iter().map(|source| source.document.parse()).collect::<Result<Vec<_>, _>>()?;
        let mut plugins = Vec::new();
        for (source, parsed) in self.plugins.iter().zip(&parsed) {
            plugins.push(source.plugin(parsed.root()).map_err(|error| invalid(source, error))?);
        }

        let mut plan = Plan::new(&cluster, &plugins, selection)?;
        for diagnostic in &self.diagnostics {
            plan.warn(diagnostic.to_string());
        }
        if let Some(warning) = request.operation.and_then(|operation| skipped_by_sealer(operation, &plan)) {
            plan.warn(warning.into());
        }
        Ok(then(&plan, &cluster, &plugins))
    }
}

/// A warning if the plan has hooks that sealer itself may not load for this operation.
fn skipped_by_sealer(operation: Operation, plan: &Plan<'_>) -> Option<&'static str> {
    match operation {
        Operation::Rollback if plan.steps().any(|step| !step.hook().is_from_folder) => {
            Some("sealer's own rollback drops the Clusterfile's hooks; move them to the plugin folder")
        }
        Operation::ScaleDown if plan.steps().any(|step| step.hook().is_from_folder) => Some(
            "sealer's own scale-down loads the plugin folder only if a master is among the removed hosts; \
             hooks in the Clusterfile always run",
        ),
        _ => None,
    }
}
