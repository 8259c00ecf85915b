//! `exclusive`: a real resource is allowed only in a form that one of the namespace's aliases would yield.
//!
//! The Pod is judged as translated, so a second pass over it comes to the same result.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Catalog;
use super::settings::DeviceAlias;
use super::{ContainerList, describe};
use crate::admission::Failure;
use crate::devices::container::Container;
use crate::devices::pod::Pod;
use crate::devices::problem::{Cause, Problem};
use crate::devices::{Meaning, Target};
use crate::json::{Error, canonical};

/// The search for a sum of factors tries at most this many totals.
const MAX_TRIES: usize = 10_000;

pub fn check(
    catalog: &Catalog<'_>,
    namespace: &str,
    pod: &Pod<'_>,
    problems: &mut Vec<Problem>,
) -> Result<(), Failure> {
    let (claims, mut used) = (claim_targets(pod)?, BTreeSet::new());
    let mut candidates = BTreeMap::new();
    for container in &pod.containers {
        let amounts = amounts(container, &claims, &mut used)?;
        let reserved =
            amounts.iter().filter(|(real, count)| **count != 0 && catalog.exclusive.contains(real));
        for (real, &count) in reserved {
            if !candidates.contains_key(real) {
                candidates.insert(real.clone(), Candidate::all(catalog, pod, real)?);
            }
            let candidates = candidates.get(real).map_or(&[][..], Vec::as_slice);
            let advice = match options(catalog, container, &amounts, (real, count), candidates)? {
                None => continue,
                Some(options) if options.is_empty() => format!(
                    "none that gives it is available in namespace {namespace}, so ask the cluster's administrators"
                ),
                Some(options) => format!("ask for {} instead", options.join(" or ")),
            };
            let device = container.devices.iter().find(|device| real.resource() == Some(&device.name));
            let field = device.map_or("resources.claims".into(), |device| device.field());
            problems.push(denial(real, field, &advice).sized(count).of(pod, container));
        }
    }
    // A claim gets its devices even if no container lists it.
    for (name, target) in &claims {
        if !used.contains(name) && catalog.exclusive.contains(target) {
            let advice = "ask for an alias in a container's limits";
            problems.push(denial(target, "resourceClaims".into(), advice).sized(1).of_pod(pod));
        }
    }
    Ok(())
}

fn denial(real: &Target, field: String, advice: &str) -> Problem {
    let message = format!("{real} is reserved for device aliases; {advice}");
    Problem::new(Cause::Reserved(real.clone()), field, message)
}

/// An alias that can give a reserved resource, and what the Pod lacks of it outside its containers.
struct Candidate {
    alias: DeviceAlias,
    meaning: Meaning,
    pod_lacks: Vec<String>,
    /// False if an operator supplies most of the container, so that only the count can be judged.
    is_whole: bool,
}

impl Candidate {
    fn all(catalog: &Catalog<'_>, pod: &Pod<'_>, real: &Target) -> Result<Vec<Self>, Failure> {
        let (mut candidates, is_whole) = (Vec::new(), pod.template.has_spec());
        for alias in catalog.giving(real)? {
            let missing = alias.additions(catalog.section).missing_from(pod)?;
            let values = missing.values.iter().map(|(slot, value)| describe(slot, value));
            let tolerations =
                missing.tolerations.iter().map(|one| format!("the toleration {}", canonical(*one)));
            let volumes =
                missing.volumes.iter().map(|one| format!("the volume {}", canonical(one.get("name"))));
            let pod_lacks = values.chain(tolerations).chain(volumes).collect();
            candidates.push(Self { meaning: alias.meaning(catalog.section)?, alias, pod_lacks, is_whole });
        }
        Ok(candidates)
    }

    /// All that the alias would have added and is not there.
    fn lacks(
        &self,
        catalog: &Catalog<'_>,
        container: &Container<'_>,
        amounts: &Amounts,
    ) -> Result<Vec<String>, Error> {
        let mut lacks = self.pod_lacks.clone();
        for (name, least) in &self.meaning.extras {
            if amounts.get(&Target::Resource(name.clone())).unwrap_or(&0) < least {
                lacks.push(format!("{least} of {name}"));
            }
        }
        for list in ContainerList::of(&self.alias) {
            let own = list.own(container)?;
            for entry in list.entries {
                let key = list.key_of(entry.node(catalog.section))?;
                lacks.extend((!own.contains_key(&key)).then(|| format!("{} {key}", list.noun)));
            }
        }
        Ok(if self.is_whole { lacks } else { Vec::new() })
    }
}

type Amounts = BTreeMap<Target, i64>;

/// The aliases to ask for in place of `count` of `real`. `None` if the candidates that the container conforms to can yield
/// that many.
fn options(
    catalog: &Catalog<'_>,
    container: &Container<'_>,
    amounts: &Amounts,
    (real, count): (&Target, i64),
    candidates: &[Candidate],
) -> Result<Option<Vec<String>>, Error> {
    let (mut factors, mut options) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let (alias, lacks) = (&candidate.alias, candidate.lacks(catalog, container, amounts)?);
        let Meaning { target, factor, extras, .. } = &candidate.meaning;
        let is_extra = || extras.iter().any(|(name, least)| *least == count && real.resource() == Some(name));
        if lacks.is_empty() && target == real {
            factors.push(*factor);
        } else if lacks.is_empty() && amounts.get(target).is_some_and(|count| *count > 0) && is_extra() {
            return Ok(None);
        }
        options.push(match (lacks.is_empty(), target == real) {
            (true, true) => format!("{} (it gives multiples of {factor})", alias.name),
            (true, false) => alias.name.clone(),
            (false, _) => format!("{} (it also adds {})", alias.name, lacks.join(", ")),
        });
    }
    Ok((!is_sum_of(count, &factors)).then_some(options))
}

/// The claim template of each entry of `spec.resourceClaims`, by the entry's name.
fn claim_targets(pod: &Pod<'_>) -> Result<BTreeMap<String, Target>, Error> {
    let mut targets = BTreeMap::new();
    for claim in pod.claims.items()? {
        let [name, template] = claim.fields(["name", "resourceClaimTemplateName"])?;
        targets.insert(name.text()?.into(), Target::ClaimTemplate(template.text()?.into()));
    }
    Ok(targets)
}

/// What a container asks for. The names of its claims are added to `used`.
fn amounts(
    container: &Container<'_>,
    claims: &BTreeMap<String, Target>,
    used: &mut BTreeSet<String>,
) -> Result<Amounts, Error> {
    let (mut amounts, mut own) = (Amounts::new(), BTreeSet::new());
    for device in &container.devices {
        // No alias yields a count that is not valid.
        amounts.insert(Target::Resource(device.name.to_string()), device.count().unwrap_or(-1));
    }
    for claim in container.resources.field("claims")?.items()? {
        let name = String::from(claim.field("name")?.text()?);
        if let Some(target) = claims.get(&name).filter(|_| own.insert(name.clone())) {
            *amounts.entry(target.clone()).or_default() += 1;
            used.insert(name);
        }
    }
    Ok(amounts)
}

/// Whether `count` is a sum of these factors, each taken any number of times.
fn is_sum_of(count: i64, factors: &[i64]) -> bool {
    let Some(&least) = factors.iter().min() else { return false };
    // Totals are tried from the smallest up. Of those with one remainder, only the first can lead further.
    let (mut totals, mut remainders) = (BTreeSet::from([0]), BTreeSet::new());
    while let Some(total) = totals.pop_first().filter(|total| *total <= count && remainders.len() < MAX_TRIES)
    {
        if (count - total) % least == 0 {
            return true;
        }
        if remainders.insert(total % least) {
            totals.extend(factors.iter().filter_map(|factor| total.checked_add(*factor)));
        }
    }
    false
}

#[test]
fn sums_of_factors() {
    let sums = |factors: &[i64]| Vec::from_iter((-1..14).filter(|count| is_sum_of(*count, factors)));
    assert_eq!(sums(&[]), [0; 0]);
    assert_eq!(sums(&[4]), [0, 4, 8, 12]);
    assert_eq!(sums(&[5, 4]), [0, 4, 5, 8, 9, 10, 12, 13]);
    assert!(is_sum_of(i64::MAX, &[2, 3]) && !is_sum_of(i64::MAX, &[1 << 40, 6]));
}
