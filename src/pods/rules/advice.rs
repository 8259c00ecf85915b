//! Pointing out rules that can hold a controller for ever, or that never match.

use super::settings::{Controllers, Operation, PodRule};
use super::users::WORKLOAD_CONTROLLERS;
use crate::admission::{Mode, Scope, Settings, Subjects};
use crate::json::Node;
use crate::k8s::Selector;
use crate::kinds;
use crate::suggest;

/// The groups of every workload controller's account.
const CONTROLLER_GROUPS: [&str; 3] =
    ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"];

/// The STATUS texts that Kubernetes itself gives, and KubeSphere's types. A runtime or a controller may add others.
#[rustfmt::skip]
const STATUSES: [&str; 26] = [
    "Completed", "ContainerCannotRun", "ContainerCreating", "ContainerStatusUnknown", "CrashLoopBackOff",
    "CreateContainerConfigError", "CreateContainerError", "DeadlineExceeded", "ErrImageNeverPull", "ErrImagePull", "Error",
    "Evicted", "Failed", "ImagePullBackOff", "InvalidImageName", "NotReady", "OOMKilled", "Pending", "PodInitializing",
    "RunContainerError", "Running", "SchedulingGated", "StartError", "Terminating", "Unknown", "Waiting",
];

pub fn advice(settings: Settings<'_>) -> Vec<String> {
    let mut advice = Vec::new();
    for source in settings.section(super::SECTION).items_or_empty() {
        let Ok(rule) = source.decode::<PodRule>() else { continue };
        let found = never_matches(&rule, source).into_iter().chain(holds_for_ever(&rule, source));
        advice.extend(found.map(|what| format!("the Pod rule {} {what}", suggest::quoted(&rule.name))));
    }
    advice
}

fn never_matches(rule: &PodRule, source: Node<'_>) -> Vec<String> {
    let mut found = Vec::new();
    let mut misspelt = |key: &str, value: &str, meant: Option<&str>| {
        let value = suggest::quoted(value);
        found.extend(meant.map(|meant| format!("never matches the {key} {value}; write {meant}")));
    };
    for status in &rule.matcher.status {
        let is_init = status.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("Init:"));
        let known = STATUSES.map(|known| [if is_init { "Init:" } else { "" }, known].concat());
        let known = known.each_ref().map(String::as_str);
        let is_typo = |meant: &&str| (1..=2).contains(&strsim::osa_distance(status, meant));
        let nearest = suggest::nearest(status, &known, 1).pop().filter(is_typo);
        misspelt("status", status, suggest::in_other_case(status, &known).or(nearest));
    }
    let owners = Vec::from_iter(kinds::workloads().map(|row| row.resource.kind));
    for owner in &rule.matcher.owner_kind {
        // Such a workload makes its Pods through another kind.
        let native = kinds::workloads().find(|row| row.resource.is_native() && row.resource.kind == owner);
        let direct = native.and_then(|row| row.creates.last()).map(|child| child.kind);
        misspelt("ownerKind", owner, direct.or(suggest::in_other_case(owner, &owners)));
    }
    if rule.matcher.label_selector.parse().is_ok_and(|selector: Selector| selector.is_contradictory()) {
        found.push("matches no Pod, because its labelSelector contradicts itself".into());
    }
    found.extend(Scope::of_match(source).is_empty().then(|| Scope::MATCHES_NOTHING.into()));
    found.extend(rule.exempt.includes_everyone().then(|| Subjects::EXEMPTS_EVERYONE.into()));
    found
}

fn holds_for_ever(rule: &PodRule, source: Node<'_>) -> Option<String> {
    let owners = &rule.matcher.owner_kind;
    let is_held = |(account, owner): &(&str, &str)| {
        (owners.is_empty() || owners.iter().any(|kind| kind == owner))
            && !rule.exempt.names(account, &CONTROLLER_GROUPS)
    };
    let holds_for_ever = rule.mode == Mode::Enforce
        && rule.operations.contains(&Operation::Delete)
        && rule.controllers == Controllers::Hold
        && rule.keep_for(source).ok()?.is_none()
        && WORKLOAD_CONTROLLERS.iter().any(is_held);
    let advice = "can hold a controller for ever, so that a rollout or a Job never ends; give it a keepFor, or set `controllers: pass`";
    holds_for_ever.then(|| advice.into())
}
