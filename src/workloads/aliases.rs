//! A workload's device aliases, and the aliases under which a cap counts a real resource.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use super::counter::Counter;
use super::usage::{Amount, Name};
use crate::admission::Failure;
use crate::devices::{self, Meaning, Target, fpga};
use crate::json::Embedded;
use crate::k8s::claims::Classes;
use crate::k8s::names::MAX_CLAIM_DEVICES;
use crate::k8s::pod_resources::{Claim, Container, PodResources};
use crate::k8s::{Format, Quantity};

#[derive(Default)]
pub struct Aliases {
    /// Those that the workload asks for and its namespace may use.
    asked: BTreeMap<String, Meaning>,
    /// Those that a cap names, by what they give.
    capped: BTreeMap<Target, Vec<Name>>,
}

impl Aliases {
    /// `asked` are the resource names in the workload, which may also ask for devices in `other_ways`.
    /// `aliasMode` and `fpga.mode` do not matter here.
    pub fn new<'n>(
        counter: &Counter<'_>,
        asked: impl Iterator<Item = &'n str>,
        other_ways: bool,
    ) -> Result<Self, Failure> {
        let (mut aliases, mut devices) = (Self::default(), BTreeSet::new());
        devices.extend(asked.filter(|name| name.contains('/')));
        if !other_ways && devices.is_empty() {
            return Ok(aliases);
        }
        let catalog = &counter.cluster.catalog;
        for name in catalog.names() {
            if devices.contains(name) {
                aliases.asked.extend(catalog.meaning(name)?.map(|meaning| (name.into(), meaning)));
            }
            if counter.needs(|cap| cap.names(name)) {
                let others =
                    factors(counter, name)?.into_iter().filter(|(target, _)| target.resource() != Some(name));
                aliases.add_capped(name, others);
            }
        }
        if devices.iter().any(|name| name.starts_with(fpga::PREFIX))
            && counter.needs(|cap| cap.overlaps(fpga::ANY))
        {
            for (name, meaning) in counter.cluster.fpga_aliases()? {
                aliases.add_capped(name, [(meaning.target.clone(), meaning.factor)]);
                aliases.asked.insert(name.clone(), meaning.clone());
            }
        }
        Ok(aliases)
    }

    fn add_capped(&mut self, name: &str, factors: impl IntoIterator<Item = (Target, i64)>) {
        for (target, factor) in factors {
            self.capped.entry(target).or_default().push(Name { text: name.into(), factor, is_alias: true });
        }
    }

    /// The aliases that a cap names and that give `target`, in any namespace.
    pub fn giving(&self, target: &Target) -> &[Name] {
        self.capped.get(target).map_or(&[], Vec::as_slice)
    }

    /// An amount of a real resource: under its own name, the one that `classes` give it, and the aliases of both.
    pub fn amount(&self, resource: String, quantity: Quantity, classes: &Classes) -> Amount {
        let mut names = Vec::new();
        for real in
            [classes.other_name(&resource).map(String::from), Some(resource)].into_iter().rev().flatten()
        {
            let aliases =
                if self.capped.is_empty() { &[] } else { self.giving(&Target::Resource(real.clone())) };
            names.extend([Name::real(real)].into_iter().chain(aliases.iter().cloned()));
        }
        Amount { names, quantity }
    }

    /// Makes `pod` what it will be after its translation, and returns the maps in the settings that give it annotations.
    pub fn translate(&self, pod: &mut Cow<'_, PodResources>) -> Vec<Embedded> {
        let has_alias =
            |container: &Container| container.amounts().any(|(name, _)| self.asked.contains_key(name));
        if self.asked.is_empty() || !pod.all_containers().any(has_alias) {
            return Vec::new();
        }
        let (pod, mut claims, mut annotations) = (pod.to_mut(), Vec::new(), Vec::new());
        let mut runtime_class = None;
        for container in pod.all_containers_mut() {
            // A Pod that asks for a fraction of an alias is never admitted, so rounding up changes no verdict.
            let asked =
                container.amounts().filter_map(|(name, amount)| Some((self.asked.get(name)?, amount.ceil())));
            let own = |name: &str| Ok::<_, Infallible>(container.amount(name).map_or(0, Quantity::ceil));
            let asked = Vec::from_iter(asked);
            let Ok(totals) = devices::expand(&asked, own);
            for (meaning, _) in asked.iter().filter(|(_, count)| *count > 0) {
                runtime_class =
                    runtime_class.or(Some(&meaning.runtime_class).filter(|name| !name.is_empty()));
                annotations.extend(&meaning.annotations);
            }
            for list in [&mut container.requests, &mut container.limits] {
                list.retain(|name, _| self.asked.get(name).is_none_or(|meaning| meaning.keeps_name));
            }
            for (target, units) in totals {
                match target {
                    Target::Resource(name) => {
                        let amount =
                            Quantity::from_nanos(units.saturating_mul(Quantity::ONE), Format::Decimal);
                        container.requests.insert(name, amount);
                    }
                    // A Pod with more than the limit is never admitted.
                    Target::ClaimTemplate(name) => claims.extend(
                        (0..units.min(i128::from(MAX_CLAIM_DEVICES) + 1))
                            .map(|_| Claim::Template(name.clone())),
                    ),
                }
            }
        }
        pod.claims.append(&mut claims);
        if let Some(name) = runtime_class {
            pod.runtime_class.clone_from(name);
        }
        annotations
    }
}

/// What the entries of an alias give. If they differ in the factor for one target, that of the namespace's own entry
/// counts, or else the lowest, by which the fewest real units fill a cap.
fn factors(counter: &Counter<'_>, alias: &str) -> Result<BTreeMap<Target, i64>, Failure> {
    let (catalog, mut factors, mut differ) = (&counter.cluster.catalog, BTreeMap::new(), false);
    for (target, factor) in catalog.targets_with_classes(alias)? {
        let lowest = factors.entry(target).or_insert(factor);
        differ |= *lowest != factor;
        *lowest = factor.min(*lowest);
    }
    if differ {
        factors.extend(catalog.meaning(alias)?.map(|own| (own.target, own.factor)));
    }
    Ok(factors)
}
