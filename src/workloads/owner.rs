//! Children follow their owner: what a controller makes for an admitted workload must not be refused.

use std::cell::OnceCell;

use super::cluster::Cluster;
use super::review::Subject;
use super::rule::Rule;
use super::usage::Usage;
use crate::admission::{Code, Failure, Request};
use crate::interpreter::Interpreter;
use crate::json::Node;
use crate::k8s::{ApiResource, core, names, split_api_version};
use crate::kinds::{self, Kind, Kinds, Owner, STATEFUL_SET, owners};

const ACCOUNT_PREFIX: &str = "system:serviceaccount:kube-system:";
/// All controllers have this user where the controller manager does not use ServiceAccount credentials.
const CONTROLLER_MANAGER: &str = "system:kube-controller-manager";

/// The users as whom Kubernetes' own workload controllers write.
pub fn controller_accounts() -> Vec<String> {
    let accounts = kinds::workloads().filter_map(|row| row.controller);
    accounts.map(|name| [ACCOUNT_PREFIX, name].concat()).chain([CONTROLLER_MANAGER.into()]).collect()
}

/// Whether one of those controllers makes the request. The audit scanner sends no user, and must not blame
/// what such a controller made, so it counts as one.
pub fn is_by_controller(request: &Request<'_>) -> bool {
    match request.user_info.get("username").text().as_deref() {
        Ok("" | CONTROLLER_MANAGER) => true,
        Ok(user) => user
            .strip_prefix(ACCOUNT_PREFIX)
            .is_some_and(|name| kinds::workloads().any(|row| row.controller == Some(name))),
        Err(_) => false,
    }
}

/// The kind of the owner for which one of Kubernetes' own controllers makes the request. Anyone can write an owner
/// reference, so with no read it counts only from those controllers.
pub fn trusted(request: &Request<'_>, object: Node<'_>) -> Option<&'static Kind<'static>> {
    let owner = Owner::of(object).filter(|owner| owner.is_controller)?;
    kinds::workload(&owner.api_version, &owner.kind)
        .filter(|row| row.controller.is_some() && is_by_controller(request))
}

/// Whether a program in the cluster makes the request. It may be an operator, whose account is not known.
pub fn is_by_program(request: &Request<'_>) -> bool {
    let user = request.user_info.get("username").text_or_empty();
    names::account_namespace(&user).is_some() || user.starts_with("system:node:") || is_by_controller(request)
}

/// Who has to give a workload its labels and its time limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Whoever writes the object.
    Own,
    /// A controller made it for an owner, which was asked.
    Judged,
    /// A controller made it for an owner of an unknown kind, which no rule has seen.
    Unjudged,
}

/// The owner of `object`. With no read, a reference is believed only from a program, or if the stored object has it too.
pub fn believed(request: &Request<'_>, (stored, object): (Option<Node<'_>>, Node<'_>)) -> Option<Owner> {
    let is_stored = |owner: &Owner| stored.and_then(Owner::of).is_some_and(|old| old.is_same(owner));
    Owner::of(object).filter(|owner| is_by_program(request) || is_stored(owner))
}

pub fn origin(
    cluster: &Cluster<'_>,
    rule: &Rule,
    subject: &Subject,
    objects: (Option<Node<'_>>, Node<'_>),
) -> Result<Origin, Failure> {
    let Some(owner) = believed(cluster.cx.request, objects) else { return Ok(Origin::Own) };
    let (api_version, kind) = (&*owner.api_version, &*owner.kind);
    let interpreter = cluster.interpreters.for_kind(api_version, kind)?;
    // A notebook or a launcher also names itself as the owner of what it submits, so that this is deleted with it.
    let is_made_for_it = |row: Kind<'_>| match row.is_pod {
        true => owner.is_controller && [core::POD, STATEFUL_SET].iter().any(|child| subject.is(child)),
        false => {
            owner.is_controller && (subject.is(&core::POD) || row.creates_any_kind())
                || (owner.is_controller || row.controller.is_none())
                    && row.creates.iter().any(|child| subject.is(child))
        }
    };
    if !interpreter.kind().filter(|_| kinds::workload(api_version, kind).is_some()).is_none_or(is_made_for_it)
    {
        return Ok(Origin::Own);
    }
    let is_known = owner.is_node()
        || kinds::between(split_api_version(api_version).0, kind).is_some()
        || interpreter.exists();
    Ok(match subject.is(&core::POD) || rule.spec.covers(api_version, kind) || is_between(rule, &owner) {
        true if is_known => Origin::Judged,
        true if api_version.contains('.') => Origin::Unjudged,
        _ => Origin::Own,
    })
}

/// Whether `owner` stands between a kind that the rule covers and its Pods.
fn is_between(rule: &Rule, owner: &Owner) -> bool {
    let covered =
        kinds::workloads().filter(|row| rule.spec.covers(row.resource.api_version, row.resource.kind));
    covered
        .flat_map(|row| row.creates)
        .any(|between| between.is(split_api_version(&owner.api_version).0, &owner.kind))
}

/// Whether `object` has a stored owner that the rule covers, that makes such objects, and that passes `test`. That owner was
/// admitted, perhaps as exempt or before the rule existed. If no owner is such and one could not be read, this fails.
pub fn any_parent<'a>(
    cluster: &'a Cluster<'a>,
    rule: &Rule,
    (subject, object): (&Subject, Node<'a>),
    test: &mut dyn FnMut(&Interpreter<'a>, Node<'a>) -> Result<bool, Failure>,
) -> Result<bool, Failure> {
    let failure = OnceCell::new();
    let note = |error: Failure| {
        if error.code() == Code::ClusterRead {
            _ = failure.set(error);
        }
    };
    let parent = |owner: &Owner| {
        let interpreter = cluster.interpreters.for_kind(&owner.api_version, &owner.kind).ok()?;
        let is_parent = interpreter.exists()
            && rule.spec.covers(&owner.api_version, &owner.kind)
            && interpreter.kind().is_none_or(|kind| creates(&kind, cluster.cx.request, subject));
        is_parent.then_some(interpreter)
    };
    let read = |owner: &Owner| {
        let is_wanted = !owner.uid.is_empty() && (is_between(rule, owner) || parent(owner).is_some());
        is_wanted.then(|| cluster.owner(owner).map_err(|error| note(error.into())).ok()?)?
    };
    let mut passes =
        |(owner, stored): (Owner, Option<Node<'a>>)| test(&parent(&owner)?, stored?).map_err(note).ok();
    // The kind of the object itself is covered, so an owner needs a second one.
    let follows =
        rule.spec.kinds.len() != 1 && owners::chain(object, read).any(|link| passes(link) == Some(true));
    failure.into_inner().filter(|_| !follows).map_or(Ok(follows), Err)
}

/// Whether such an owner is at least as large as `child`, which is `None` if the rule has no limit on size.
pub fn follows_owner<'a>(
    cluster: &'a Cluster<'a>,
    rule: &'a Rule,
    object: (&Subject, Node<'a>),
    child: Option<&Usage<'_>>,
) -> Result<bool, Failure> {
    any_parent(cluster, rule, object, &mut |interpreter, stored| {
        let (Some(child), counter) = (child, rule.counter(cluster)) else { return Ok(true) };
        let usage = counter.usage(counter.size(interpreter, stored)?.at_peak())?;
        Ok(child.missing_claims.len() <= usage.missing_claims.len()
            && child.with_unrequested_gpus() <= usage.with_unrequested_gpus()
            && rule
                .spec
                .max_replicas
                .is_none_or(|limit| child.size.pods() <= usage.size.pods().max(limit.into()))
            && rule
                .caps
                .iter()
                .all(|cap| child.total(cap).nanos <= usage.total(cap).nanos.max(cap.limit.nanos())))
    })
}

/// Whether an autoscaler may be scaling the child of an operator's workload beyond the rule's `maxReplicas`.
/// Only the child itself names its owner, so it has to be read.
pub fn may_scale_a_child(
    request: &Request<'_>,
    known: &Kinds<'_>,
    rule: &Rule,
    subject: &Subject,
    replicas: i64,
) -> bool {
    rule.spec.max_replicas.is_some_and(|limit| replicas > limit.into())
        && rule.spec.kinds.len() != 1
        && request.user_info.get("username").text().is_ok_and(|user| user.starts_with("system:"))
        && known.workloads().any(|kind| {
            kind.controller.is_none()
                && rule.spec.covers(kind.resource.api_version, kind.resource.kind)
                && creates(&kind, request, subject)
        })
}

/// Whether the request may be one that the controller of `kind` makes, directly or through its children.
fn creates(kind: &Kind<'_>, request: &Request<'_>, subject: &Subject) -> bool {
    let mut children = kind.creates.iter().chain([&core::POD]);
    let is_subject = |child: &ApiResource<'_>| subject.is(child);
    match kind.controller {
        _ if kind.is_pod => false,
        // What its controller makes for it directly has passed already, without a read.
        Some(_) if is_by_controller(request) => !kind.creates.is_empty(),
        Some(_) => kind.has_manual_children && kind.creates.iter().any(is_subject),
        None => kind.creates_any_kind() || children.any(is_subject),
    }
}
