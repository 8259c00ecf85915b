//! `spec.scope`: its roles, and why one selects no host.

use std::net::IpAddr;

use super::{Cluster, Phase};
use crate::suggest::quoted;

/// A message names at most this many roles.
pub const MAX_ROLES_IN_MESSAGE: usize = 8;

/// The roles of a scope, left to right.
pub fn roles(scope: &str) -> impl Iterator<Item = &str> {
    scope.split('|').map(str::trim).filter(|role| !role.is_empty())
}

/// The message for a host phase without a scope.
pub fn missing(phase: Phase) -> String {
    format!(
        "the scope is empty, so the host phase {phase} runs on no host; \
         set scope to roles, such as \"master|node\""
    )
}

/// The message for a cluster phase with a scope.
pub fn ignored(phase: Phase) -> String {
    format!("the cluster phase {phase} ignores the scope and runs on master0 only")
}

/// Advice if `role` looks like a mistake, such as a wildcard, an address or a label.
pub fn advice_for_role(role: &str) -> Option<&'static str> {
    let is_address = |text: &str| text.parse::<IpAddr>().is_ok();
    Some(match role {
        "all" | "*" => "there is no wildcard, so list the roles, such as \"master|node\"",
        "master0" => "for master0 alone use a cluster phase, such as post-install",
        _ if role.split([',', '-', '/']).next().is_some_and(is_address) => {
            "addresses select nothing, so give those hosts a role and name it"
        }
        _ if role.contains('=') => "labels select nothing, so give those hosts a role and name it",
        _ if role.contains([',', ' ', ';']) => "separate roles with \"|\"",
        "master" | "node" => return None,
        _ if role.eq_ignore_ascii_case("master") || role.eq_ignore_ascii_case("node") => {
            "letter case counts, and the usual roles are \"master\" and \"node\""
        }
        _ => return None,
    })
}

/// A warning about the roles of `scope` that no host has.
///
/// `master` and `node` are not reported if another role selects a host, because one image serves many clusters.
pub fn unmatched_roles(scope: &str, cluster: &Cluster<'_>) -> Option<String> {
    let selects_a_host = roles(scope).any(|role| cluster.has_role(role));
    let unmatched = roles(scope).filter(|role| !cluster.has_role(role));
    let faults: Vec<_> = unmatched
        .filter(|role| !(selects_a_host && matches!(*role, "master" | "node")))
        .take(MAX_ROLES_IN_MESSAGE)
        .map(|role| match advice_for_role(role) {
            Some(advice) => format!("no host has the role {} ({advice})", quoted(role)),
            None => format!("no host has the role {}", quoted(role)),
        })
        .collect();
    (!faults.is_empty()).then(|| {
        let known: Vec<_> = cluster.roles().take(MAX_ROLES_IN_MESSAGE).map(quoted).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        let effect =
            if selects_a_host { "part of the scope selects nothing" } else { "the scope selects no host" };
        format!("{effect}: {}; roles in the cluster: {known}", faults.join(", "))
    })
}
