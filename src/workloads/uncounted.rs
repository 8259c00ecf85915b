//! Warnings about what a rule covers and did not count. A cap must not pass anything in silence.

use std::collections::BTreeMap;

use super::cap::Cap;
use super::cluster::Cluster;
use super::counter::Counter;
use super::limits;
use super::rule::Rule;
use super::selection::{self, Matches};
use super::usage::Usage;
use crate::admission::{Failure, Findings, Request};
use crate::interpreter::Interpreter;
use crate::json::Node;
use crate::k8s::pod_resources::{Container, PodResources};
use crate::k8s::split_api_version;
use crate::kinds::{self, Kind, NoteKind, Owner, Pods, Requests, Size};

/// One Pod that asks for all that an object of an unknown kind seems to ask for. `None` if that is nothing.
fn guess<'a>(counter: &Counter<'a>, object: Node<'_>) -> Result<Option<(Usage<'a>, bool)>, Failure> {
    let requests = Requests::anywhere_in(object);
    if requests.is_empty() {
        return Ok(None);
    }
    let container =
        requests.names.iter().fold(Container::default(), |container, name| container.with(name, 1));
    let size = Size::of(vec![Pods::one("", PodResources::of_container(container), String::new())]);
    Ok(Some((counter.stated_usage(size)?, requests.has_claims)))
}

/// `match.requests`, for a kind that cannot be measured.
pub fn seems_to_get(cluster: &Cluster<'_>, rule: &Rule, object: Node<'_>) -> Result<Matches, Failure> {
    let counter = Counter::new(cluster, Some(&rule.wanted));
    Ok(match guess(&counter, object)? {
        Some((usage, has_claims)) => {
            selection::gets(&counter, &usage).max(if has_claims { Matches::Perhaps } else { Matches::No })
        }
        None => Matches::No,
    })
}

/// For a workload that does not meet `match.requests` by what could be counted.
pub fn may_match(rule: &Rule, usage: &Usage<'_>, out: &mut Findings) {
    for note in usage.notes.iter().filter(|note| note.kind == NoteKind::Uncounted) {
        out.warn(&note.field, format!("{rule} may apply, and was not checked: {}", note.message));
    }
}

/// For a kind that cannot be measured.
pub fn unknown_kind(
    cluster: &Cluster<'_>,
    rule: &Rule,
    object: Node<'_>,
    out: &mut Findings,
) -> Result<(), Failure> {
    let request = cluster.cx.request;
    if rule.caps.is_empty() && rule.checks.is_empty() || is_counted_elsewhere(request, object) {
        return Ok(());
    }
    let Some((usage, has_claims)) = guess(&rule.counter(cluster), object)? else { return Ok(()) };
    let mut warn = |what: &str| {
        let (api_version, kind) = (request.api_version(), &request.kind);
        let message = format!(
            "{what} because {api_version} {kind} is not a known kind; describe the kind in workloadKinds"
        );
        rule.warn(out, "kind", &message);
    };
    for cap in rule.caps.iter().filter(|cap| usage.total(cap).nanos > 0) {
        warn(&format!("the object requests {}, which was not counted", cap.name));
    }
    if has_claims && rule.caps.iter().any(|cap| cap.is_on_devices()) {
        warn("the object has resource claims, which were not counted");
    }
    if !rule.checks.is_empty() {
        let keys = Vec::from_iter(rule.checks.iter().map(|(key, _)| key.name)).join(" and ");
        warn(&format!("the object seems to run Pods, and was not checked for {keys}"));
    }
    Ok(())
}

/// For a kind that the rule covers only in another version. `covered` has each `apiVersion` and `kind` that it does cover.
pub fn other_version<'a>(
    rule: &Rule,
    request: &Request<'_>,
    mut covered: impl Iterator<Item = (&'a str, &'a str)>,
    out: &mut Findings,
) {
    let Some((api_version, kind)) = covered
        .find(|(version, kind)| *kind == request.kind && split_api_version(version).0 == request.group)
    else {
        return;
    };
    let message = format!(
        "this was not checked, because {kind} is covered only as {api_version}; an API server converts it first, so check it in that version"
    );
    rule.warn(out, "apiVersion", &message);
}

/// A runtime starts no Pod by itself, and what an owner creates is counted with that owner.
pub fn is_counted_elsewhere(request: &Request<'_>, object: Node<'_>) -> bool {
    let has_owner = !object.get("metadata").get("ownerReferences").is_empty();
    let mut counted =
        kinds::workloads().flat_map(|row| row.gets.iter().chain(if has_owner { row.creates } else { &[] }));
    counted.any(|resource| resource.is(&request.group, &request.kind))
}

/// The notes that were made while measuring.
pub fn notes(rule: &Rule, usage: &Usage<'_>, out: &mut Findings) {
    for note in &usage.notes {
        let is_held = |cap: &Cap| note.kind == NoteKind::Steps && cap.is_on_devices();
        if ![NoteKind::Repeat, NoteKind::Steps].contains(&note.kind)
            || rule.spec.max_replicas.is_some()
            || rule.caps.iter().any(|cap| !is_held(cap) && usage.total(cap).nanos > 0)
        {
            rule.warn(out, &note.field, &note.message);
        }
    }
}

/// For an update that passes because the stored workload has no ceiling either.
pub fn no_ceiling(rule: &Rule, usage: &Usage<'_>, out: &mut Findings) {
    let Some(any) = usage.size.unbounded() else { return };
    let by_cap = rule.caps.iter().find_map(|cap| Some(usage.total(cap).unbounded()?.count_field.clone()));
    if let Some(field) = by_cap.or(rule.spec.max_replicas.map(|_| any.count_field.clone())) {
        let message = format!("the workload can grow without limit; {}", limits::SET_A_CEILING);
        rule.warn(out, &field, &message);
    }
}

/// For a workload that its script lets through, and that the built-in count would deny.
pub fn script_counts_less(
    cluster: &Cluster<'_>,
    interpreter: &Interpreter<'_>,
    rule: &Rule,
    (stored, proposed): (Option<Node<'_>>, Node<'_>),
    scripted: &Usage<'_>,
    out: &mut Findings,
) {
    let Some(kind) =
        interpreter.kind().filter(|_| interpreter.has_size_script() && !interpreter.is_karmada_native())
    else {
        return;
    };
    let counter = rule.counter(cluster);
    let measure = |object| counter.usage(counter.built_in_size(kind, object).ok()?).ok();
    let Some(after) = measure(proposed) else { return };
    let before = stored.and_then(measure);
    let mut warn = |field: &str, by_script: String, built_in: String| {
        let message = format!(
            "the script for {} counts {by_script}, and the built-in count is {built_in}, which would be denied; \
             remove the script's replicaResource and componentResource to use the built-in count",
            kind.resource.kind
        );
        rule.warn(out, field, &message);
    };
    if limits::allowed_if_over(rule, before.as_ref().map(|before| &*before.size), &after.size).is_some() {
        let pods =
            if after.size.unbounded().is_some() { "unbounded".into() } else { after.size.pods().to_string() };
        warn(limits::count_field(&after.size), format!("{} replicas", scripted.size.pods()), pods);
    }
    for cap in &rule.caps {
        let total = after.total(cap);
        if limits::is_new_excess(cap, before.as_ref(), &total) {
            warn(
                total.field(),
                format!("{} of {}", scripted.total(cap).amount(), cap.name),
                format!("{} ({})", total.amount(), total.arithmetic()),
            );
        }
    }
}

/// For a template that shrinks in a kind that has no rollouts. Its Pods stay as they are, and no revision records
/// their size.
pub fn kept_pods(
    rule: &Rule,
    kind: &Kind<'_>,
    (stored, proposed): (Node<'_>, Node<'_>),
    (before, after): (&Usage<'_>, &Usage<'_>),
    out: &mut Findings,
) {
    let Some(advice) = (kind.keeps_pods)(stored, proposed) else { return };
    let mut positions = BTreeMap::new();
    positions.extend(
        before.size.sets.iter().zip(0..).filter(|(set, _)| set.count > 0).map(|(set, at)| (&set.name, at)),
    );
    for (position, set) in after.size.sets.iter().enumerate().filter(|(_, set)| set.count > 0) {
        let Some(&earlier) = positions.get(&set.name) else { continue };
        if rule.caps.iter().any(|cap| after.per_pod(position, cap) < before.per_pod(earlier, cap)) {
            let template = set.templates.first().map_or(&set.pod_field, |template| &template.path);
            let message =
                format!("the running Pods keep the larger template and were not counted by it; {advice}");
            rule.warn(out, template, &message);
        }
    }
}

/// For a Pod that is resized beyond its workload's template. Refusing that would stop a vertical autoscaler.
pub fn resize(rule: &Rule, pod: Node<'_>, before: Option<&Usage<'_>>, after: &Usage<'_>, out: &mut Findings) {
    let Some((owner, before)) = Owner::of(pod).zip(before) else { return };
    for cap in rule.caps.iter().filter(|cap| after.total(cap).nanos > before.total(cap).nanos) {
        let message = format!(
            "only this Pod's {} was counted, not the total of its {}; change the workload's template instead",
            cap.name, owner.kind
        );
        rule.warn(out, "spec.containers", &message);
    }
}
