//! A workload's DRA claims, counted by device class as a ResourceQuota charges them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::aliases::Aliases;
use super::cap::Cap;
use super::counter::Counter;
use super::rule::{Denial, Rule};
use super::usage::{Amount, ClaimDemand, Demand, Usage};
use crate::admission::Findings;
use crate::admission::access::Ask;
use crate::devices::Target;
use crate::k8s::Quantity;
use crate::k8s::claims::{ANY_CLASS, CLASS, Classes, is_class};
use crate::k8s::pod_resources::{Claim, PodResources, ResourceList};
use crate::kinds::{Lookup, Note, Pods, SizeError};

/// A claim or a claim template that does not exist.
#[derive(Debug, Clone)]
pub struct Missing {
    pub field: String,
    /// Such as `the ResourceClaim "a"`.
    pub object: String,
}

impl Missing {
    pub fn for_workload(&self) -> String {
        format!("{} does not exist yet, so its devices were not counted; the Pods wait for it", self.object)
    }

    pub fn for_pod(&self) -> String {
        format!(
            "{} does not exist yet, so the Pod cannot be counted; it is admitted once that exists",
            self.object
        )
    }
}

/// Reads the device classes, and each claim of a workload, once.
pub struct Claims<'r, 'a> {
    counter: &'r Counter<'a>,
    aliases: &'r Aliases,
    classes: Classes,
    /// Whether a cap counts the devices of some class, under either of its names.
    are_capped: bool,
    read: BTreeMap<Claim, Rc<ClaimDemand>>,
}

impl<'r, 'a> Claims<'r, 'a> {
    /// `pods` has one Pod of each set of `usage`, with its requests.
    pub fn new(
        counter: &'r Counter<'a>,
        aliases: &'r Aliases,
        pods: &[(ResourceList, Cow<'_, PodResources>)],
        usage: &mut Usage<'a>,
    ) -> Self {
        let mut claims =
            Self { counter, aliases, classes: Classes::default(), are_capped: false, read: BTreeMap::new() };
        let asks = |test: fn(&str) -> bool| {
            pods.iter().position(|(requests, _)| requests.keys().any(|name| test(name)))
        };
        let with_class = pods.iter().position(|(_, pod)| !pod.claims.is_empty()).or_else(|| asks(is_class));
        let with_device = with_class.or_else(|| asks(|name| name.contains('/')));
        let Some(position) = with_device.filter(|_| counter.needs(Cap::is_on_devices)) else { return claims };
        claims.are_capped = counter.covers(ANY_CLASS);
        if with_class.is_none() && !claims.are_capped {
            return claims;
        }
        match counter.cluster.list(&CLASS, Ask::Always) {
            Ok(classes) => claims.classes = Classes::new(&classes),
            // With no DRA, an extended resource has no other name.
            Err(SizeError::NotServed(_)) if with_class.is_none() => {}
            Err(cause) => {
                let message =
                    format!("these devices may be capped under another name, which was not checked: {cause}");
                usage.notes.extend(
                    usage.size.sets.get(position).map(|set| Note::uncounted(&set.claims_field(), message)),
                );
            }
        }
        claims.are_capped |= claims.classes.extended_names().any(|name| counter.covers(name));
        claims
    }

    /// An amount of a real resource, with all its names.
    pub fn amount(&self, resource: String, quantity: Quantity) -> Amount {
        self.aliases.amount(resource, quantity, &self.classes)
    }

    /// The claims that each Pod of `set` gets for itself. Shared and missing ones go into `usage`.
    pub fn of(
        &mut self,
        set: &Pods<'a>,
        claims: &[Claim],
        usage: &mut Usage<'a>,
    ) -> Result<Vec<Rc<ClaimDemand>>, SizeError> {
        let mut own = Vec::new();
        for claim in claims.iter().filter(|_| set.count > 0) {
            if !self.read.contains_key(claim) {
                let demand = Rc::new(self.demand(set, claim, usage)?);
                if let Claim::Shared(name) = claim {
                    let shared = Pods::one(
                        format!("shared claim {name}"),
                        PodResources { claims: vec![claim.clone()], ..PodResources::default() },
                        set.claims_field(),
                    );
                    usage
                        .shared_claims
                        .push((shared, Demand { claims: vec![Rc::clone(&demand)], ..Demand::default() }));
                }
                self.read.insert(claim.clone(), demand);
            }
            own.extend(self.read.get(claim).filter(|_| matches!(claim, Claim::Template(_))).cloned());
        }
        Ok(own)
    }

    fn demand(&self, set: &Pods<'a>, claim: &Claim, usage: &mut Usage<'a>) -> Result<ClaimDemand, SizeError> {
        let aliases = match claim {
            Claim::Template(name) => self.aliases.giving(&Target::ClaimTemplate(name.clone())),
            Claim::Shared(_) => &[],
        };
        let mut demand = ClaimDemand {
            whole: Amount { names: aliases.into(), quantity: Quantity::count(1) },
            requests: None,
        };
        if !self.are_capped {
            return Ok(demand);
        }
        let (resource, name) = claim.source();
        let requests = match usage.size.own_object(resource, name) {
            Some(source) => claim.requests(source).map_err(SizeError::from),
            None => Lookup::new(self.counter)
                .read_reference(&set.claims_field(), resource, name, |source| claim.requests(source)),
        };
        match requests {
            Ok(requests) => {
                let amount = |(class, count)| self.amount(class, Quantity::count(count));
                demand.requests = Some(
                    requests.into_iter().map(|request| request.into_iter().map(amount).collect()).collect(),
                );
            }
            Err(SizeError::Missing { field, object }) => {
                usage.missing_claims.insert(claim.clone(), Missing { field, object });
                demand.requests = Some(Vec::new());
            }
            Err(SizeError::NotServed(cause)) => {
                usage.notes.push(Note::uncounted(
                    &set.claims_field(),
                    format!("the devices of these claims were not counted: {cause}"),
                ));
                demand.requests = Some(Vec::new());
            }
            Err(error) => return Err(error),
        }
        Ok(demand)
    }
}

/// A workload may come before its claims, since its Pods are counted when they are created. A new Pod with no owner
/// has no such second chance.
pub fn missing_denials(
    rule: &Rule,
    is_new_bare_pod: bool,
    usage: &Usage<'_>,
    out: &mut Findings,
) -> Vec<Denial> {
    let missing = usage.missing_claims.values();
    if is_new_bare_pod {
        return missing.map(|missing| (missing.field.clone(), missing.for_pod())).collect();
    }
    missing.for_each(|missing| rule.warn(out, &missing.field, &missing.for_workload()));
    Vec::new()
}
