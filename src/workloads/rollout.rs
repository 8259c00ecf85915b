//! A rollout may run a second copy of a workload, and no more.
//!
//! A controller never has more Pods than the replicas plus the surge, but any of them may come from an
//! older template. So that number, times the largest template that can still run, must fit twice the cap.
//! The user's edit is refused, because refusing the controller's writes would leave the rollout stuck.

use super::cap::Cap;
use super::counter::Counter;
use super::rule::{Denial, Rule};
use super::usage::Usage;
use crate::admission::{Code, Failure};
use crate::json::{Error, Node};
use crate::k8s::ApiResource;
use crate::kinds::{Kind, Pods, Size};

/// The annotation by which `object` asks its controller for an older template. It is absent if the kind has none.
pub fn rollback_annotation<'o>(kind: &Kind<'_>, object: Node<'o>) -> Node<'o> {
    kind.rollback_annotation.map_or(object.absent(), |key| object.get("metadata").get("annotations").get(key))
}

/// For an update that sets that annotation.
pub fn rollback_denial(
    rule: &Rule,
    kind: &Kind<'_>,
    (stored, proposed): (Node<'_>, Node<'_>),
) -> Option<Denial> {
    let (key, new) = (kind.rollback_annotation?, rollback_annotation(kind, proposed));
    let is_set = !rule.caps.is_empty() && !new.is_null() && !new.same_as(rollback_annotation(kind, stored));
    is_set.then(|| {
        let problem = format!("the controller would restore a template that {rule} has not checked");
        (format!("metadata.annotations[{key}]"), problem + "; use `kubectl rollout undo` instead")
    })
}

/// The one set of a kind that has rollouts.
fn only_set<'u>(usage: &'u Usage<'_>) -> Option<&'u Pods<'u>> {
    usage.size.sets.first().filter(|_| usage.size.sets.len() == 1)
}

fn most_pods(set: &Pods<'_>) -> i128 {
    i128::from(set.count) + i128::from(set.surge_pods())
}

/// For a surge that could add more than the limit itself.
pub fn surge_denials(rule: &Rule, before: Option<&Usage<'_>>, after: &Usage<'_>) -> Vec<Denial> {
    let mut denials = Vec::new();
    for (position, set) in after.size.sets.iter().enumerate() {
        let Some(surge) = &set.surge else { continue };
        let old_set = before.and_then(|before| before.size.sets.get(position));
        let mut deny = |peak: String, limit: String| {
            let message = format!(
                "a rollout could run {peak}, more than twice the {limit} that {rule} allows; lower the surge to 100% or less"
            );
            denials.push((surge.field.clone(), message));
        };
        // A Scale is judged without the workload, so the surge has to fit at every count that is allowed.
        if let Some(limit) = rule.spec.max_replicas {
            let count = set.count.max(limit.into());
            let old_surge = old_set.and_then(|old| old.surge.as_ref()).map_or(0, |old| old.pods(count));
            if surge.pods(count) > count.max(old_surge) {
                deny(format!("{count} + {} Pods", surge.pods(count)), limit.to_string());
            }
        }
        for cap in rule.caps.iter().filter(|_| set.surge_pods() > set.count) {
            let peak = most_pods(set).saturating_mul(after.per_pod(position, cap));
            let old_peak = before
                .zip(old_set)
                .map_or(0, |(before, old)| most_pods(old).saturating_mul(before.per_pod(position, cap)));
            if peak > cap.limit.nanos().saturating_mul(2).max(old_peak) {
                let pods = format!("{} + {} Pods", set.count, set.surge_pods());
                deny(format!("{pods} with {} of {}", cap.shown(peak), cap.name), cap.shown_limit());
            }
        }
    }
    denials
}

/// For a workload that gains Pods while an older and larger template can still run.
/// `revisions` is the kind that keeps those templates.
pub fn old_template_denials(
    counter: &Counter<'_>,
    rule: &Rule,
    revisions: &ApiResource<'_>,
    (stored, proposed): (Node<'_>, Option<Node<'_>>),
    (before, after): (&Usage<'_>, &Usage<'_>),
) -> Result<Vec<Denial>, Failure> {
    let (Some(old_set), Some(set)) = (only_set(before), only_set(after)) else { return Ok(Vec::new()) };
    if rule.caps.is_empty() || most_pods(set) <= most_pods(old_set) {
        return Ok(Vec::new());
    }
    let progress = Progress::of(stored)?;
    // An edit that changes the template and holds the rollout at once gives the new Pods an older template.
    let starts_held = proposed.is_some_and(|proposed| {
        let (old, new) = (stored.get("spec"), proposed.get("spec"));
        (is_paused(new) || is_partitioned(new)) && !new.get("template").same_as(old.get("template"))
    });
    // A workload with no device should cost no list. If an older template had some, the check on running Pods holds those.
    let is_idle =
        |cap: &Cap| cap.is_on_devices() && before.per_pod(0, cap) == 0 && after.per_pod(0, cap) == 0;
    if !progress.is_held && !starts_held && rule.caps.iter().all(is_idle) {
        return Ok(Vec::new());
    }
    let mut templates = Vec::new();
    if progress.is_unfinished || starts_held && !progress.has_pods {
        let live = live_templates(counter.cluster.children(revisions, stored)?, stored)?;
        if live.is_empty() && progress.is_held {
            let message = format!(
                "the rollout is paused or partitioned, and no {} shows which template new Pods would get ({rule}); finish the rollout first",
                revisions.kind
            );
            return Ok(vec![(set.count_field.clone(), message)]);
        }
        for template in live {
            let size = Size::of(vec![Pods::of_pod(template)?]);
            match counter.usage(size) {
                Err(failure) if failure.code() == Code::ClusterRead => return Err(failure),
                // If it is malformed or its claim template is gone, no Pod of that revision can start.
                usage => templates.extend(usage.ok().filter(Usage::is_complete)),
            }
        }
    }
    let stored_template = (progress.has_pods || progress.is_held || starts_held).then_some(before);
    let mut denials = Vec::new();
    for cap in &rule.caps {
        let largest =
            templates.iter().chain(stored_template).map(|usage| usage.per_pod(0, cap)).max().unwrap_or(0);
        let peak = most_pods(set).saturating_mul(largest);
        if largest > after.per_pod(0, cap)
            && peak > cap.limit.nanos().max(before.total(cap).nanos).saturating_mul(2)
        {
            let message = format!(
                "an older template can still run, and {} Pods of it would request {} of {} ({} each), more than twice the {} that {rule} allows; \
                 let the rollout of the smaller template finish, and then add replicas",
                most_pods(set),
                cap.shown(peak),
                cap.name,
                cap.shown(largest),
                cap.shown_limit()
            );
            denials.push((set.count_field.clone(), message));
        }
    }
    Ok(denials)
}

fn is_paused(spec: Node<'_>) -> bool {
    spec.get("paused").is_true()
}

fn is_partitioned(spec: Node<'_>) -> bool {
    let strategy = spec.get("updateStrategy");
    let partitions = [strategy, strategy.get("rollingUpdate")].map(|node| node.get("partition"));
    partitions.iter().any(|partition| !partition.is_null() && partition.raw() != "0")
}

/// How far the stored workload's rollout has come.
struct Progress {
    has_pods: bool,
    /// Whether a template other than the stored one may run.
    is_unfinished: bool,
    /// Whether the controller has been told to keep such a template.
    is_held: bool,
}

impl Progress {
    fn of(stored: Node<'_>) -> Result<Self, Error> {
        let [metadata, spec, status] = stored.fields(["metadata", "spec", "status"])?;
        let [observed, pods, updated, current, latest] = status.fields([
            "observedGeneration",
            "replicas",
            "updatedReplicas",
            "currentRevision",
            "updateRevision",
        ])?;
        let (pods, updated, generation) =
            (pods.int()?.unwrap_or(0), updated.int()?.unwrap_or(0), metadata.field("generation")?);
        // Argo writes the observed generation as a string.
        let is_stale = !observed.is_null() && observed.raw().trim_matches('"') != generation.raw();
        let has_old_revision = !current.is_null() && !current.same_as(latest);
        // With no Pods, the status does not show whether a paused workload's template has changed.
        let may_lag = generation.raw() != "1" && (pods == 0 || updated < pods);
        let is_held = is_paused(spec) && may_lag || is_partitioned(spec) && has_old_revision;
        Ok(Self {
            has_pods: pods > 0,
            is_unfinished: is_held || is_stale || has_old_revision || updated < pods,
            is_held,
        })
    }
}

/// The Pod templates in a list of ReplicaSets or ControllerRevisions from which `owner` may create Pods.
fn live_templates<'a>(list: Vec<Node<'a>>, owner: Node<'_>) -> Result<Vec<Node<'a>>, Error> {
    let [name, uid] = owner.field("metadata")?.fields(["name", "uid"])?;
    let (key, id) = if uid.is_null() { ("name", name) } else { ("uid", uid) };
    let is_owned = |revision: &Node<'_>| {
        let mut references = revision.get("metadata").get("ownerReferences").items_or_empty();
        references.any(|reference| reference.get(key).same_as(id))
    };
    let owned: Vec<_> = list.into_iter().filter(is_owned).collect();
    if owned.iter().any(|revision| !revision.get("data").is_null()) {
        let number = |revision: &Node<'_>| revision.get("revision").int().ok().flatten().unwrap_or(0);
        let [current, latest] = owner.field("status")?.fields(["currentRevision", "updateRevision"])?;
        let current = owned.iter().find(|revision| {
            revision.get("metadata").get("name").same_as(current) && !current.same_as(latest)
        });
        // After a rollback, the numbers no longer tell which revisions have Pods.
        let is_rolled_back =
            owner.at_path("status.updatedReplicas")?.int()? < owner.at_path("status.replicas")?.int()?;
        let newest = owned.iter().map(number).max().filter(|_| !is_rolled_back);
        let oldest = current.map(number).or(newest).unwrap_or(0);
        return owned
            .iter()
            .filter(|revision| number(revision) >= oldest)
            .map(|revision| revision.at_path("data.spec.template"))
            .collect();
    }
    // The controller scales the ReplicaSets that have Pods, or else the one that was created last.
    let has_pods = |set: &&Node<'_>| set.get("spec").get("replicas").raw() != "0";
    let created = |set: &Node<'a>| set.get("metadata").get("creationTimestamp").raw();
    let last = owned.iter().map(created).max().filter(|_| !owned.iter().any(|set| has_pods(&set)));
    owned
        .iter()
        .filter(|set| has_pods(set) || Some(created(set)) == last)
        .map(|set| set.at_path("spec.template"))
        .collect()
}
