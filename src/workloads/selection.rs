//! Which rules apply to a workload: `match.labelSelector`, `match.requests` and `overrides`.

use std::collections::BTreeMap;

use super::counter::Counter;
use super::rule::Rule;
use super::usage::Usage;
use crate::admission::{Context, Failure};
use crate::json::{Error, Node};
use crate::k8s::vendors::{NVIDIA_GPU, Share};
use crate::kinds::{Kind, NoteKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Matches {
    No,
    /// Not by what can be seen, and a part of the workload cannot be seen.
    NotVisibly,
    /// It depends on an object that is missing. The rule then applies, and overrides nothing.
    Perhaps,
    Yes,
}

/// Whether a workload with the labels of `object` meets the rule's `match`. `gets` answers for `match.requests`.
pub fn matches(
    rule: &Rule,
    (kind, object): (Option<Kind<'_>>, Node<'_>),
    gets: impl FnOnce() -> Result<Matches, Failure>,
) -> Result<Matches, Failure> {
    if !rule.labels.is_empty() && !rule.labels.unmet(&|key| Ok(label(kind, object, key)?.1))?.is_empty() {
        return Ok(Matches::No);
    }
    if rule.wanted.is_empty() { Ok(Matches::Yes) } else { gets() }
}

/// A label of the workload, with the path of the labels in which it is or should be. Those that a CronJob gives its Jobs
/// count too, and they win.
pub fn label<'k, 'a>(
    kind: Option<Kind<'k>>,
    object: Node<'a>,
    key: &str,
) -> Result<(&'k str, Node<'a>), Error> {
    const OWN: &str = "metadata.labels";
    let path = kind.and_then(|kind| kind.ending).map(|ending| ending.queue_labels);
    let path = path.filter(|path| !path.is_empty()).unwrap_or(OWN);
    let (inner, own) = (object.at_path(path)?.field(key)?, object.at_path(OWN)?.field(key)?);
    Ok(if inner.is_null() && !own.is_null() { (OWN, own) } else { (path, inner) })
}

/// Whether a Pod of `usage` gets one of the resources that `counter` counts.
pub fn gets(counter: &Counter<'_>, usage: &Usage<'_>) -> Matches {
    let has_share = || usage.size.sets.iter().any(|set| Share::is_asked(&set.annotations));
    let has_note = |kind| usage.notes.iter().any(|note| note.kind == kind);
    if counter.needs(|cap| usage.total(cap).nanos > 0) {
        Matches::Yes
    } else if !usage.is_complete()
        || has_note(NoteKind::Missing)
        || usage.with_unrequested_gpus() > 0
        || has_share() && has_note(NoteKind::Uncounted) && counter.covers(NVIDIA_GPU)
    {
        Matches::Perhaps
    } else if has_note(NoteKind::Uncounted) {
        Matches::NotVisibly
    } else {
        Matches::No
    }
}

/// The rules that override others, by the name of each rule that they override.
pub struct Overrides<'r>(BTreeMap<&'r str, Vec<&'r Rule>>);

impl<'r> Overrides<'r> {
    pub fn new(all: &[&'r Rule]) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for rule in all {
            rule.spec.overrides.iter().for_each(|name| by_name.entry(name.as_str()).or_default().push(*rule));
        }
        Self(by_name)
    }

    /// Like `matches` for `rule`, but `No` if it is overridden. A rule that is itself overridden still overrides others.
    pub fn applies(
        &self,
        cx: Context<'_>,
        rule: &'r Rule,
        matches: &mut dyn FnMut(&'r Rule) -> Result<Matches, Failure>,
    ) -> Result<Matches, Failure> {
        // A rule is lifted only where the other one surely holds.
        let holds = |other: &&'r Rule| {
            other.scope(cx).surely_includes(cx).unwrap_or(false)
                && matches(other).is_ok_and(|found| found == Matches::Yes)
        };
        if rule.only_overrides || self.0.get(&*rule.spec.name).into_iter().flatten().any(holds) {
            return Ok(Matches::No);
        }
        matches(rule)
    }
}
