//! Pointing out a rule that can hold a controller for ever.

use super::settings::{Controllers, Operation, PodRule};
use super::users::WORKLOAD_CONTROLLERS;
use crate::admission::{Mode, Settings};
use crate::json::{Error, Node};
use crate::suggest;

/// The groups of every workload controller's account.
const CONTROLLER_GROUPS: [&str; 3] =
    ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"];

/// One note for each such rule.
pub fn advice(settings: Settings<'_>) -> Vec<String> {
    let rules = settings.section(super::SECTION).items().into_iter().flatten();
    rules.filter_map(|source| note(source).ok()?).collect()
}

fn note(source: Node<'_>) -> Result<Option<String>, Error> {
    let rule: PodRule = source.decode()?;
    let owners = &rule.matcher.owner_kind;
    let is_held = |(account, owner): &(&str, &str)| {
        (owners.is_empty() || owners.iter().any(|kind| kind == owner))
            && !rule.exempt.names(account, &CONTROLLER_GROUPS)
    };
    let holds_for_ever = rule.mode == Mode::Enforce
        && rule.operations.contains(&Operation::Delete)
        && rule.controllers == Controllers::Hold
        && rule.keep_for(source)?.is_none()
        && WORKLOAD_CONTROLLERS.iter().any(is_held);
    Ok(holds_for_ever.then(|| {
        format!(
            "the Pod rule {} can hold a controller for ever, so that a rollout or a Job never ends; \
             give it a keepFor, or set `controllers: pass`",
            suggest::quoted(&rule.name)
        )
    }))
}
