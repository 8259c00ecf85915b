//! Children follow their owner: what a controller makes for an admitted workload must not be refused.

use std::borrow::Cow;
use std::rc::Rc;

use super::meter::Meter;
use super::rule::Rule;
use super::usage::Usage;
use crate::admission::Request;
use crate::json::Node;
use crate::k8s::kinds::{self, Kinds, Sizing, WorkloadKind};
use crate::k8s::{ApiResource, core, split_api_version};

/// The longest chain is from a Pod through a Knative Service to an AppWrapper's InferenceService.
pub const MAX_OWNERS: usize = 7;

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

/// An entry of `metadata.ownerReferences`.
pub struct Owner<'a> {
    api_version: Cow<'a, str>,
    pub kind: Cow<'a, str>,
    reference: Node<'a>,
}

impl<'a> Owner<'a> {
    /// The controlling owner. Some operators do not set that flag, so any workload will do if there is none.
    pub fn of(object: Node<'a>) -> Option<Self> {
        let owners = object.get("metadata").get("ownerReferences").items().ok()?.filter_map(|reference| {
            Some(Self {
                api_version: reference.get("apiVersion").text().ok()?,
                kind: reference.get("kind").text().ok()?,
                reference,
            })
        });
        owners
            .clone()
            .find(Self::is_controller)
            .or_else(|| owners.into_iter().find(|owner| owner.row().is_some()))
    }

    /// The owner for which one of Kubernetes' own controllers makes the request. Anyone can write an owner
    /// reference, so with no read it counts only from those controllers.
    pub fn trusted(request: &Request<'_>, object: Node<'a>) -> Option<&'static WorkloadKind<'static>> {
        let row = Self::of(object).filter(Self::is_controller)?.row()?;
        (row.controller.is_some() && is_by_controller(request)).then_some(row)
    }

    fn is_controller(&self) -> bool {
        self.reference.get("controller").bool() == Ok(Some(true))
    }

    fn row(&self) -> Option<&'static WorkloadKind<'static>> {
        kinds::workload(&self.api_version, &self.kind)
    }
}

/// Whether `object` has an owner that the rule covers and that is at least as large. That owner was admitted,
/// perhaps as exempt or before the rule existed. `child` is `None` if the rule has no limit on size.
pub fn follows_owner(meter: &Meter<'_>, rule: &Rule, object: Node<'_>, child: Option<&Usage>) -> bool {
    // The kind of the object itself is covered, so an owner needs a second one.
    rule.spec.kinds.len() != 1 && search(meter, rule, object, child, MAX_OWNERS).is_some()
}

/// Goes up the chain of owners. If one cannot be read or measured, the child is judged on its own.
fn search(
    meter: &Meter<'_>,
    rule: &Rule,
    object: Node<'_>,
    child: Option<&Usage>,
    reads_left: usize,
) -> Option<()> {
    let owner = Owner::of(object).filter(|owner| reads_left > 0 && !owner.reference.get("uid").is_null())?;
    let interpreter = meter.interpreters.for_kind(&owner.api_version, &owner.kind).ok()?;
    let is_candidate = interpreter.exists()
        && rule.spec.covers(&owner.api_version, &owner.kind)
        && interpreter.kind().is_none_or(|kind| creates(&kind, meter.cx.request));
    let group = split_api_version(&owner.api_version).0;
    let covered =
        kinds::workloads().filter(|row| rule.spec.covers(row.resource.api_version, row.resource.kind));
    if !is_candidate && !covered.flat_map(|row| row.creates).any(|between| between.is(group, &owner.kind)) {
        return None;
    }
    let gauge = meter.for_caps(&rule.caps);
    let name = owner.reference.get("name").text().ok()?;
    let stored = gauge.get(&ApiResource::new(&owner.api_version, &owner.kind, ""), true, &name).ok()??;
    let stored = Some(stored.root())
        .filter(|stored| stored.get("metadata").get("uid").same_as(owner.reference.get("uid")))?;
    let is_large_enough = |child: &Usage| {
        let usage = gauge.template_usage(Rc::new(interpreter.size(stored, &gauge).ok()?.at_peak())).ok()?;
        let is_counted = child.missing_claims.len() <= usage.missing_claims.len();
        let pods_fit = rule
            .spec
            .max_replicas
            .is_none_or(|limit| child.size.pods() <= usage.size.pods().max(limit.into()));
        Some(
            is_counted
                && pods_fit
                && rule
                    .caps
                    .iter()
                    .all(|cap| child.total(cap).nanos <= usage.total(cap).nanos.max(cap.limit.nanos())),
        )
    };
    if is_candidate && child.is_none_or(|child| is_large_enough(child) == Some(true)) {
        return Some(());
    }
    search(meter, rule, stored, child, reads_left - 1)
}

/// Whether an autoscaler may be scaling the child of an operator's workload beyond the rule's `maxReplicas`.
/// Only the child itself names its owner, so it has to be read.
pub fn may_scale_a_child(request: &Request<'_>, known: &Kinds, rule: &Rule, replicas: i64) -> bool {
    rule.spec.max_replicas.is_some_and(|limit| replicas > limit.into())
        && rule.spec.kinds.len() != 1
        && request.user_info.get("username").text().is_ok_and(|user| user.starts_with("system:"))
        && known.iter().any(|kind| {
            kind.controller.is_none()
                && rule.spec.covers(kind.resource.api_version, kind.resource.kind)
                && creates(&kind, request)
        })
}

/// Whether the request may be one that the controller of `kind` makes, directly or through its children.
fn creates(kind: &WorkloadKind<'_>, request: &Request<'_>) -> bool {
    let mut children = kind.creates.iter().chain([&core::POD]);
    let is_subject = |child: &ApiResource<'_>| match &*request.subresource {
        "scale" => {
            request.resource.get("group").is(split_api_version(child.api_version).0)
                && request.resource.get("resource").is(child.plural)
        }
        _ => child.is(&request.group, &request.kind),
    };
    match kind.controller {
        _ if kind.resource == core::POD => false,
        // Its direct children have passed already, without a read.
        Some(_) => !kind.creates.is_empty() && is_by_controller(request),
        None => kind.creates_any_kind() || children.any(is_subject),
    }
}
