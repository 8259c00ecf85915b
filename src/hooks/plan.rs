//! Which hook runs on which host, in sealer's order.

use std::net::IpAddr;

use super::fields::error;
use super::lint::lint_action;
use super::plugin::about;
use super::warnings::Warnings;
use super::{Cluster, Phase, Plugin, scope, shell};
use crate::json::Error;

/// Limits the work of matching scopes to hosts. Without it, a small input could cost hooks times hosts.
const MAX_MATCHES: usize = 2_000_000;

/// A [`Run`] takes about as much memory as this many matched hosts.
const MATCHES_PER_RUN: usize = 16;

/// The part of a cluster's life to plan.
#[derive(Debug, Clone, Copy)]
pub struct Selection<'a> {
    /// The phases, in order.
    pub phases: &'a [Phase],
    /// The hosts that host phases cover; `None` for all.
    pub hosts: Option<&'a [IpAddr]>,
}

/// The steps of some phases. Commands are made on demand, so a plan is small whatever its scripts.
pub struct Plan<'a> {
    pub(super) cluster: &'a Cluster<'a>,
    pub(super) runs: Vec<Run<'a>>,
    warnings: Warnings,
}

/// One hook in one phase, with the positions of its hosts in the cluster.
pub(super) struct Run<'a> {
    pub phase: Phase,
    pub plugin: &'a Plugin<'a>,
    pub hosts: Vec<usize>,
}

impl<'a> Plan<'a> {
    /// Plans `plugins`, which are in load order: an image's first, then the Clusterfile's.
    pub(crate) fn new(
        cluster: &'a Cluster<'a>,
        plugins: &'a [Plugin<'a>],
        selection: Selection<'_>,
    ) -> Result<Self, Error> {
        let mut plan = Self { cluster, runs: Vec::new(), warnings: Warnings::default() };
        let mut matcher = Matcher::new(cluster, selection.hosts)?;
        for plugin in plugins {
            if !plan.warnings.is_full() {
                for finding in lint_action(&plugin.action) {
                    plan.warn_about(plugin, &finding.message);
                }
            }
        }

        let mut by_name: Vec<_> = plugins.iter().collect();
        by_name.sort_by_key(|plugin| plugin.name());
        for &phase in selection.phases {
            for &plugin in &by_name {
                let times = plugin.phases().filter(|named| *named == phase).count();
                for time in 0..times {
                    let run = Run { phase, plugin, hosts: matcher.hosts(phase, &plugin.scope)? };
                    if time == 0 && !plan.warnings.is_full() {
                        plan.warn_about_hosts(&run);
                        plan.warn_about_script(&run);
                    }
                    if run.hosts.is_empty() {
                        break;
                    }
                    plan.runs.push(run);
                }
            }
        }
        plan.warn_about_env();
        Ok(plan)
    }

    /// Warnings about hooks that run on no host, and about other behaviour that may surprise their author.
    pub fn warnings(&self) -> &[String] {
        self.warnings.as_slice()
    }

    /// The host of each step.
    pub(super) fn used_hosts(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(|run| run.hosts.iter().copied())
    }

    /// Adds a warning of the caller's own.
    pub(crate) fn warn(&mut self, warning: String) {
        self.warnings.add(warning);
    }

    fn warn_about(&mut self, plugin: &Plugin<'_>, message: &str) {
        self.warn(about(plugin.name(), message));
    }

    fn warn_about_hosts(&mut self, &Run { phase, plugin, ref hosts }: &Run<'_>) {
        let has_scope = scope::roles(&plugin.scope).next().is_some();
        let warning = match (phase.is_host_phase(), has_scope) {
            (false, _) if hosts.is_empty() => Some(format!(
                "{phase} runs on no host: there is no master0, as no host has the role \"master\""
            )),
            (false, true) => Some(scope::ignored(phase)),
            (false, false) => None,
            (true, false) => Some(scope::missing(phase)),
            (true, true) => {
                if hosts.is_empty() && scope::roles(&plugin.scope).any(|role| self.cluster.has_role(role)) {
                    let scope = crate::suggest::quoted(&plugin.scope);
                    let why = format!("none of the hosts in this operation has a role in the scope {scope}");
                    self.warn_about(plugin, &format!("{phase} runs on no host: {why}"));
                }
                scope::unmatched_roles(&plugin.scope, self.cluster)
            }
        };
        if let Some(warning) = warning {
            self.warn_about(plugin, &warning);
        }
        if plugin.has_old_selector {
            self.warn_about(plugin, "\"on\" is from before sealer 0.9 and is ignored; use \"scope\"");
        }
    }

    fn warn_about_script(&mut self, &Run { plugin, ref hosts, .. }: &Run<'_>) {
        if let Err(fault) = plugin.hook_type.check(plugin.data()) {
            self.warn_about(plugin, fault);
        }
        if hosts.iter().all(|&host| self.cluster.login(host).user == "root") {
            return;
        }
        let script = plugin.hook_type.script(plugin.data());
        if shell::expands(&script) {
            self.warn_about(
                plugin,
                "for a non-root user, sealer would expand the script's $, backticks and backslashes before \
                 sudo and outside the working directory; here the script arrives unexpanded",
            );
        }
        if script.split('\n').skip(1).any(|line| line == "EOF") {
            self.warn_about(
                plugin,
                "for a non-root user, sealer would end the script early at its line \"EOF\"; here it runs whole",
            );
        }
    }

    fn warn_about_env(&mut self) {
        let cluster = self.cluster;
        for warning in cluster.warnings.as_slice() {
            self.warn(warning.clone());
        }
        if !self.runs.is_empty() {
            cluster.warn_about_expansion(&mut self.warnings);
        }
        let mut is_used = vec![false; cluster.groups.len()];
        for host in self.used_hosts() {
            is_used[cluster.hosts[host].group] = true;
        }
        for (group, _) in cluster.groups.iter().zip(is_used).filter(|(_, is_used)| *is_used) {
            group.env.warn_about_expansion(&mut self.warnings);
        }
    }
}

/// Turns scopes into hosts.
struct Matcher<'a> {
    cluster: &'a Cluster<'a>,
    /// For each host, whether it is in the operation and the current scope has not selected it yet.
    is_available: Vec<bool>,
    matches: usize,
}

impl<'a> Matcher<'a> {
    fn new(cluster: &'a Cluster<'a>, covered: Option<&[IpAddr]>) -> Result<Self, Error> {
        let mut is_available = vec![covered.is_none(); cluster.hosts.len()];
        for &address in covered.unwrap_or_default() {
            let host = cluster.position(address).ok_or_else(|| {
                error(format_args!(
                    "the host {address} is not in the Cluster; list it in spec.hosts with its roles, \
                     whether it is being added or removed"
                ))
            })?;
            is_available[host] = true;
        }
        Ok(Self { cluster, is_available, matches: 0 })
    }

    fn hosts(&mut self, phase: Phase, scope: &str) -> Result<Vec<usize>, Error> {
        let cluster = self.cluster;
        self.spend(MATCHES_PER_RUN)?;
        if !phase.is_host_phase() {
            return Ok(cluster.hosts_with("master").take(1).collect());
        }
        self.spend(scope.len())?;
        let mut hosts = Vec::new();
        for host in scope::roles(scope).flat_map(|role| cluster.hosts_with(role)) {
            self.spend(1)?;
            if self.is_available[host] {
                self.is_available[host] = false;
                hosts.push(host);
            }
        }
        for &host in &hosts {
            self.is_available[host] = true;
        }
        Ok(hosts)
    }

    fn spend(&mut self, matches: usize) -> Result<(), Error> {
        self.matches += matches;
        if self.matches > MAX_MATCHES {
            return Err(error(format_args!(
                "the plan is too large: the limit is about {MAX_MATCHES} pairs of hook and host; \
                 plan fewer hooks at a time"
            )));
        }
        Ok(())
    }
}
