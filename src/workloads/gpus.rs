//! The devices that a cap on accelerators does not see: those of a variable, of another vendor, and of claims.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::cap::Cap;
use super::cluster::Cluster;
use super::rule::{Denial, Rule};
use super::usage::{Amount, Usage};
use crate::admission::Findings;
use crate::k8s::claims::{ANY_CLASS, is_class};
use crate::k8s::names::DEVICE_CLASS_PREFIX;
use crate::k8s::vendors;

const ADVICE: &str = "in maxResources or in combinedResources";

/// For containers that get GPUs by a variable alone. It is a warning beside a request, and if the stored workload
/// has as many such containers.
pub fn variable_denials(
    rule: &Rule,
    before: Option<&Usage<'_>>,
    after: &Usage<'_>,
    out: &mut Findings,
) -> Vec<Denial> {
    let is_new = after.with_unrequested_gpus() > before.map_or(0, Usage::with_unrequested_gpus);
    let mut denials = Vec::new();
    for visible in after.demands.iter().flat_map(|demand| &demand.visible) {
        let message = visible.message(&format!("the cap of {rule}"));
        if is_new && !visible.has_request {
            denials.push((visible.field.clone(), message));
        } else {
            out.warn(&visible.field, message);
        }
    }
    denials
}

/// Whether any rule counts a resource. All rules ask that about the same few names.
#[derive(Default)]
pub struct Uncapped(RefCell<BTreeMap<String, bool>>);

impl Uncapped {
    /// Warns of the accelerators and the device classes that none of `rules` counts.
    pub fn warn<'a>(
        &self,
        cluster: &'a Cluster<'a>,
        rules: &[&'a Rule],
        rule: &'a Rule,
        usage: &Usage<'_>,
        out: &mut Findings,
    ) {
        let is_covered = |pattern: &str| {
            let by_any = || rules.iter().any(|rule| rule.counter(cluster).covers(pattern));
            *self.0.borrow_mut().entry(pattern.into()).or_insert_with(by_any)
        };
        let caps_accelerators =
            || vendors::accelerators().any(|pattern| rule.counter(cluster).covers(pattern));
        let mut seen = BTreeSet::new();
        for (set, demand) in
            usage.rows().filter(|(set, _)| set.count > 0 && rule.caps.iter().any(Cap::is_on_devices))
        {
            let mut warn = |field: &str, amount: &Amount| {
                let name = amount
                    .real_names()
                    .next()
                    .filter(|name| is_class(name) || vendors::is_accelerator(name))?;
                if !seen.insert([field, name].concat()) || amount.real_names().any(is_covered) {
                    return None;
                }
                let what = if is_class(name) {
                    "the claims for"
                } else {
                    caps_accelerators().then_some("the requests for")?
                };
                rule.warn(out, field, &format!("no cap counts {what} {name}; name it {ADVICE}"));
                Some(())
            };
            // A container can also ask for a class by name, and the scheduler then makes the claim.
            demand.resources.iter().for_each(|amount| _ = warn(&set.pod_field, amount));
            let claims = || demand.claims.iter().filter(|claim| claim.whole.names.is_empty());
            claims()
                .flat_map(|claim| claim.amounts())
                .for_each(|amount| _ = warn(&set.claims_field(), amount));
            if claims().any(|claim| claim.requests.is_none()) && !is_covered(ANY_CLASS) {
                let message = format!(
                    "the devices of these claims were not counted; name their class as {DEVICE_CLASS_PREFIX}<class> {ADVICE}"
                );
                rule.warn(out, &set.claims_field(), &message);
            }
        }
    }
}
