//! What a workload uses, and the arithmetic that a denial shows.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use super::aliases::Aliases;
use super::cap::Cap;
use super::claims::Missing;
use crate::k8s::kinds::{PodSet, Size};
use crate::k8s::pod_resources::ResourceList;

/// A denial shows the largest terms of a sum, and counts the rest.
const MAX_TERMS: usize = 8;

/// A workload's size in the resources that its Pods will really request.
#[derive(Debug, Clone)]
pub struct Usage {
    /// With its aliases translated.
    pub size: Rc<Size>,
    /// What one Pod of each set requests, with its own claims.
    pub requests: Vec<ResourceList>,
    /// Each ResourceClaim that Pods share, as a set of one.
    pub shared_claims: Vec<(PodSet, ResourceList)>,
    /// The claims that add nothing to the above, because they could not be counted.
    pub missing_claims: Vec<Missing>,
    /// Those that it asks for or that a cap names.
    pub aliases: Rc<Aliases>,
}

/// How much of one cap a workload uses.
pub struct Total<'u> {
    cap: &'u Cap,
    /// The sets that use any, each with the amount for one Pod. The largest term is first.
    terms: Vec<(&'u PodSet, i128)>,
    /// In billionths. It saturates.
    pub nanos: i128,
}

impl Usage {
    /// Whether all of its claims were counted.
    pub fn is_complete(&self) -> bool {
        self.missing_claims.is_empty()
    }

    /// Each set of Pods or shared claim, with what one of them requests.
    pub fn rows(&self) -> impl Iterator<Item = (&PodSet, &ResourceList)> {
        self.size
            .sets
            .iter()
            .zip(&self.requests)
            .chain(self.shared_claims.iter().map(|(set, devices)| (set, devices)))
    }

    /// How much of `cap` one Pod of the set at `position` uses.
    pub fn per_pod(&self, position: usize, cap: &Cap) -> i128 {
        self.requests.get(position).map_or(0, |requests| cap.by_real_names(&self.aliases).amount(requests))
    }

    pub fn total<'u>(&'u self, cap: &'u Cap) -> Total<'u> {
        let translated = (!self.aliases.is_empty()).then(|| cap.by_real_names(&self.aliases));
        let amounts =
            self.rows().map(|(set, requests)| (set, translated.as_ref().unwrap_or(cap).amount(requests)));
        let mut terms: Vec<_> = amounts.filter(|(set, each)| set.count > 0 && *each > 0).collect();
        if terms.len() > 1 {
            let mut by_size = BTreeMap::new();
            by_size.extend(
                terms
                    .iter()
                    .enumerate()
                    .map(|(position, term)| ((term.0.has_ceiling, -product(term), position), *term)),
            );
            terms = by_size.into_values().collect();
        }
        Total { cap, nanos: terms.iter().map(product).fold(0, i128::saturating_add), terms }
    }
}

fn product((set, each): &(&PodSet, i128)) -> i128 {
    each.saturating_mul(set.count.into())
}

impl Total<'_> {
    /// A set that uses the resource and has no ceiling.
    pub fn unbounded(&self) -> Option<&PodSet> {
        self.terms.first().map(|(set, _)| *set).filter(|set| !set.has_ceiling)
    }

    pub fn is_over_cap(&self) -> bool {
        self.nanos > self.cap.limit.nanos() || self.unbounded().is_some()
    }

    /// The field to change: the count of the largest set, or its requests if one Pod alone is too large.
    pub fn field(&self) -> &str {
        match self.terms.first() {
            Some((set, _)) if !set.has_ceiling => &set.count_field,
            Some((set, each))
                if set.count > 1 && *each <= self.cap.limit.nanos() && !set.count_field.is_empty() =>
            {
                &set.count_field
            }
            Some((set, _)) => &set.pod_field,
            None => "spec",
        }
    }

    /// Such as `42`, or `an unbounded amount`.
    pub fn amount(&self) -> String {
        match self.unbounded() {
            Some(_) => "an unbounded amount".into(),
            None => self.shown(self.nanos),
        }
    }

    fn shown(&self, nanos: i128) -> String {
        if nanos == i128::MAX { "too much to count".into() } else { self.cap.quantity(nanos).to_string() }
    }

    /// Such as `group big: 3 × 2 hosts × 7 = 42, head: 1 × 1 = 1`.
    pub fn arithmetic(&self) -> String {
        sum(self.terms.iter().map(|term @ (set, each)| {
            let total =
                if set.has_ceiling { format!(" = {}", self.shown(product(term))) } else { String::new() };
            format!("{} × {}{total}", named_count(set), self.shown(*each))
        }))
    }
}

/// The arithmetic behind the number of Pods, such as `head: 1, group big: 3 × 2 hosts`.
pub fn pod_arithmetic(size: &Size) -> String {
    sum(size.sets.iter().filter(|set| set.count > 0).map(named_count))
}

fn sum(mut terms: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(terms.by_ref().take(MAX_TERMS)).join(", ");
    match terms.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

fn named_count(set: &PodSet) -> String {
    if set.name.is_empty() { count_text(set) } else { format!("{}: {}", set.name, count_text(set)) }
}

/// Such as `3 × 2 hosts`.
pub fn count_text(set: &PodSet) -> String {
    let mut text = String::from(if set.has_ceiling { "" } else { "no ceiling" });
    for (factor, unit) in set.factors.iter().filter(|(factor, _)| *factor != 1) {
        let (times, space) =
            (if text.is_empty() { "" } else { " × " }, if unit.is_empty() { "" } else { " " });
        _ = write!(text, "{times}{factor}{space}{unit}");
    }
    if text.is_empty() { "1".into() } else { text }
}
