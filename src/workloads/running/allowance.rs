//! What the owners' own specs allow a workload whose Pods are past the usual limit.

use super::super::cap::Cap;
use super::super::counter::Counter;
use super::super::owner::is_by_controller;
use super::super::rule::Rule;
use super::super::usage::Usage;
use super::lineage::Lineage;
use super::members::Relation;
use crate::admission::{Code, Failure};
use crate::json::Node;
use crate::kinds::Revision;

pub struct Allowance<'a> {
    /// What each owner's spec asks for, in the order of the lineage. `None` if that is not known.
    specs: Vec<Option<Usage<'a>>>,
    /// What they asked for as far as a rule could see when they were applied.
    admitted: Vec<Usage<'a>>,
    /// How many Pods more than its spec the nearest owner may run. An operator may start a Pod before it stops the old one.
    spare: i128,
    /// Whether the nearest owner's controller makes a missing Pod before it deletes surplus ones.
    fills_gaps_first: bool,
    /// Whether the new Pod comes from an older revision, to which a partition holds it.
    is_held_back: bool,
}

impl<'a> Allowance<'a> {
    pub fn read(
        rule: &Rule,
        counter: Counter<'a>,
        lineage: &Lineage<'a>,
        pod: Node<'_>,
    ) -> Result<Self, Failure> {
        let oldest = lineage.links.iter().rev().find_map(|link| link.stored);
        let at_apply = oldest.map_or(counter, |oldest| counter.before(oldest));
        let too_new = counter.cluster.too_new.get();
        let (mut specs, mut admitted) = (Vec::new(), Vec::new());
        let (mut is_trusted, mut is_below_a_total) = (true, false);
        for link in lineage.links.iter().rev() {
            let is_measured = link.has_size() && !link.interpreter.is_pod();
            let count = |counter: Counter<'a>| {
                let count = |stored| counter.stated_usage(counter.size(&link.interpreter, stored)?);
                match link.stored.filter(|_| is_measured).map(count).transpose() {
                    Err(failure) if failure.code() == Code::ClusterRead => Err(failure),
                    usage => Ok(usage.unwrap_or_default()),
                }
            };
            specs.push(count(counter)?);
            // The rule has seen a spec if it covers that kind, or has counted the total of an owner above it.
            let is_covered = rule.spec.covers(&link.owner.api_version, &link.owner.kind);
            if is_trusted && (is_covered || is_below_a_total) {
                admitted.extend(count(at_apply)?);
            }
            is_below_a_total |= is_covered && link.is_counted_at_apply();
            // A child shows what a script or a later runtime kept from the count of its owner. No rule has admitted that.
            is_trusted &= !link.interpreter.has_size_script() && counter.cluster.too_new.get() == too_new;
        }
        specs.reverse();
        let nearest = lineage.links.first().and_then(|link| Some((link.kind()?, link.stored?.get("status"))));
        let is_held_back = nearest.is_some_and(|(kind, status)| {
            let Some(Revision::Label(key)) = kind.revision else { return false };
            let (own, current) = (pod.get("metadata").get("labels").get(key), status.get("currentRevision"));
            !own.is_null() && own.same_as(current) && !own.same_as(status.get("updateRevision"))
        });
        let fills_gaps_first = nearest.is_some_and(|(kind, _)| kind.history.is_some())
            && is_by_controller(counter.cluster.cx.request);
        let spare = nearest.is_some_and(|(kind, _)| !kind.resource.is_native()).into();
        Ok(Self { specs, admitted, spare, fills_gaps_first, is_held_back })
    }

    /// The cap, or the most that an owner asks for if that is more. Such an owner was exempt, or is older than the rule.
    pub fn cap(&self, cap: &Cap) -> i128 {
        self.admitted.iter().map(|spec| spec.total(cap).nanos).fold(cap.limit.nanos(), i128::max)
    }

    /// How much of `members` is left over from older templates, and is on its way out.
    ///
    /// Anyone can write labels and owner references. So this is 0 unless the nearest owner's spec calls for the new Pod,
    /// and no owner asks for more than is allowed.
    pub fn left_over(&self, cap: &Cap, members: &Usage<'_>, relations: &[Relation]) -> i128 {
        let Some(Some(nearest)) = self.specs.first() else { return 0 };
        let allowed = self.cap(cap);
        if self.specs.iter().flatten().any(|spec| spec.total(cap).nanos > allowed) {
            return 0;
        }
        let sets = || {
            let amounts = members.size.sets.iter().zip(relations).enumerate();
            amounts.map(|(position, (set, relation))| {
                (i128::from(set.count), members.per_pod(position, cap), relation)
            })
        };
        let siblings: i128 = sets()
            .filter(|(_, each, relation)| *each > 0 && relation.is_sibling)
            .map(|(count, ..)| count)
            .sum();
        let (places, new) = (places(nearest, cap), members.per_pod(0, cap));
        if siblings > places + self.spare && !self.fills_gaps_first {
            return 0;
        }
        // What a webhook or a LimitRange has added to the new Pod, it has added to the others of this template too.
        let added = if self.is_held_back { 0 } else { new.saturating_sub(largest_pod(nearest, cap)).max(0) };
        let described = nearest.total(cap).nanos.saturating_add(added.saturating_mul(places));
        let largest = self
            .specs
            .last()
            .into_iter()
            .flatten()
            .map(|spec| largest_pod(spec, cap))
            .find(|largest| new <= *largest);
        let (mut own, mut older) = (0_i128, 0_i128);
        for (count, each, relation) in sets() {
            let sum = match relation {
                Relation { is_other_revision: true, .. } => &mut older,
                Relation { is_sibling: true, .. } => &mut own,
                // No template of the workload gives such a Pod any more.
                _ if largest.is_some_and(|largest| each > largest) => &mut older,
                _ => continue,
            };
            *sum = sum.saturating_add(each.saturating_mul(count));
        }
        older.saturating_add(own.saturating_sub(described).max(0))
    }
}

fn largest_pod(spec: &Usage<'_>, cap: &Cap) -> i128 {
    spec.demands.iter().map(|demand| cap.amount(demand)).max().unwrap_or(0)
}

/// How many Pods with the capped device a spec calls for, its surge included. If it gives none a device, all count.
fn places(spec: &Usage<'_>, cap: &Cap) -> i128 {
    let has_none = largest_pod(spec, cap) == 0;
    let sets =
        spec.size.sets.iter().zip(&spec.demands).filter(|(_, demand)| has_none || cap.amount(demand) > 0);
    sets.map(|(set, _)| i128::from(set.count) + i128::from(set.surge_pods())).sum()
}
