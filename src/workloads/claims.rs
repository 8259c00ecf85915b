//! DRA claims, counted by device class as a ResourceQuota charges them.
//!
//! See `pkg/quota/v1/evaluator/core/resource_claims.go` in Kubernetes.

use std::collections::BTreeMap;

use super::rule::{Denial, Rule};
use super::usage::Usage;
use crate::admission::Findings;
use crate::json::{Error, Node};
use crate::k8s::kinds::{PodSet, SizeError, Sizing};
pub(super) use crate::k8s::names::DEVICE_CLASS_PREFIX as PREFIX;
use crate::k8s::names::MAX_CLAIM_DEVICES;
use crate::k8s::pod_resources::{self, Claim, PodResources, ResourceList};
use crate::k8s::{ApiResource, Format, Quantity};

const CLAIM: ApiResource<'_> = ApiResource::new("resource.k8s.io/v1", "ResourceClaim", "resourceclaims");
const TEMPLATE: ApiResource<'_> =
    ApiResource::new("resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates");
pub const RESOURCES: &[ApiResource<'_>] = &[CLAIM, TEMPLATE];

/// A claim or a claim template that cannot be counted, usually because it does not exist.
#[derive(Debug, Clone)]
pub struct Missing {
    claim: Claim,
    pub field: String,
    pub message: String,
    /// How many times the workload's Pods ask for it.
    uses: i64,
}

/// Adds the devices of each Pod's own claims to its requests, and each shared claim once.
pub fn add(sizing: &dyn Sizing, usage: &mut Usage) -> Result<(), SizeError> {
    let mut read = BTreeMap::new();
    for (set, requests) in usage.size.sets.iter().zip(&mut usage.requests).filter(|(set, _)| set.count > 0) {
        let field = field_of(set);
        for claim in &set.pod.claims {
            if !read.contains_key(claim) {
                let found = match read_devices(sizing, &field, claim) {
                    Ok(devices) => devices,
                    Err(SizeError::Reference { field, message }) => {
                        usage.missing_claims.push(Missing { claim: claim.clone(), field, message, uses: 0 });
                        ResourceList::new()
                    }
                    Err(error) => return Err(error),
                };
                if let Claim::Shared(name) = claim {
                    let shared =
                        PodSet::one(format!("shared claim {name}"), PodResources::default(), field.clone());
                    usage.shared_claims.push((shared, found.clone()));
                }
                read.insert(claim, found);
            }
            if let (Claim::Template(_), Some(devices)) = (claim, read.get(claim)) {
                devices.iter().for_each(|(class, count)| pod_resources::add(requests, class, *count));
            }
            if let Some(missing) = usage.missing_claims.iter_mut().find(|missing| missing.claim == *claim) {
                missing.uses = missing.uses.saturating_add(set.count);
            }
        }
    }
    Ok(())
}

fn read_devices(sizing: &dyn Sizing, field: &str, claim: &Claim) -> Result<ResourceList, SizeError> {
    let (resource, name, path) = match claim {
        Claim::Template(name) => (&TEMPLATE, name, "spec.spec"),
        Claim::Shared(name) => (&CLAIM, name, "spec"),
    };
    sizing.read_reference(field, (resource, true), name, |object| devices(object.at_path(path)?))
}

/// A missing claim denies the request. It is only a warning if the stored workload asks for it at least as often.
pub fn missing_denials(
    rule: &Rule,
    before: Option<&Usage>,
    after: &Usage,
    out: &mut Findings,
) -> Vec<Denial> {
    let mut denials = Vec::new();
    for missing in &after.missing_claims {
        let mut stored = before.into_iter().flat_map(|before| &before.missing_claims);
        if stored.any(|stored| stored.claim == missing.claim && stored.uses >= missing.uses) {
            rule.warn(out, &missing.field, &missing.message);
        } else {
            denials.push((missing.field.clone(), missing.message.clone()));
        }
    }
    denials
}

/// The field that lists the claims of a set.
pub fn field_of(set: &PodSet) -> String {
    match set.pod_field.strip_suffix("containers") {
        Some(spec) => [spec, "resourceClaims"].concat(),
        None => set.pod_field.clone(),
    }
}

/// The devices of a `ResourceClaimSpec`, by class.
fn devices(spec: Node<'_>) -> Result<ResourceList, Error> {
    let mut total = ResourceList::new();
    for request in spec.at_path("devices.requests")?.items()? {
        let [exactly, alternatives] = request.fields(["exactly", "firstAvailable"])?;
        // In v1beta1 the fields of `exactly` are on the request itself.
        let only = alternatives.is_empty().then_some(if exactly.is_null() { request } else { exactly });
        // Any alternative may be chosen, so each class counts with its largest one.
        let mut largest = ResourceList::new();
        for alternative in alternatives.items()?.chain(only) {
            let class = [PREFIX, &alternative.require("deviceClassName")?.text()?].concat();
            pod_resources::raise(
                &mut largest,
                &class,
                Quantity::from_units(count(alternative)?, Format::Decimal),
            );
        }
        largest.iter().for_each(|(class, count)| pod_resources::add(&mut total, class, *count));
    }
    Ok(total)
}

fn count(request: Node<'_>) -> Result<i64, Error> {
    let [mode, count] = request.fields(["allocationMode", "count"])?;
    match (&*mode.text()?, count.int()?.unwrap_or(1)) {
        ("All", _) => Ok(MAX_CLAIM_DEVICES),
        ("" | "ExactCount", devices @ 0..) => Ok(devices.max(1)),
        ("" | "ExactCount", _) => Err(count.error("expected a count of 1 or more")),
        _ => Err(mode.error("expected ExactCount or All")),
    }
}
