//! The second line of a cap: when a Pod is created, the Pods that its workload really has are summed with it.
//!
//! This knows no operator, so it holds for all of them. It refuses as a ResourceQuota does, and a failed read stops no Pod.

mod allowance;
pub mod census;
pub mod lineage;
mod members;
#[cfg(feature = "offline")]
pub mod survey;

use std::cell::OnceCell;
use std::rc::Rc;

use allowance::Allowance;
use census::{Census, LivePod};
use lineage::Lineage;
use members::Members;

use super::cap::Cap;
use super::ceiling;
use super::cluster::Cluster;
use super::counter::Counter;
use super::rule::{self, Denial, Rule};
use super::selection::{self, Matches, Overrides};
use super::usage::Usage;
use crate::admission::access::Ask;
use crate::admission::exceptions::{self, Outcome};
use crate::admission::{Context, Failure, Findings, Mode};
use crate::interpreter::Interpreters;
use crate::json::{Document, Node};
use crate::k8s::core;
use crate::kinds::{self, Owner, Pods, Size};

pub const SECTION: &str = "runningPods";

/// Argo Workflows and Tekton wait and try again if a 403 has these words.
const REFUSAL: &str = "exceeded quota";

/// Judges a Pod that is being created, as earlier parts have left it.
pub fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    admit_among(cx, None, out)
}

/// The same. The Pods of its workload are listed, unless they are `known`.
pub fn admit_among(
    cx: Context<'_>,
    known: Option<&[LivePod<'_>]>,
    out: &mut Findings,
) -> Result<(), Failure> {
    if cx.settings.section(super::SECTION).is_empty() {
        return Ok(());
    }
    let mode = cx.settings.section(SECTION).decode::<Option<Mode>>()?.unwrap_or_default();
    let Ok(sent) = cx.request.object() else { return Ok(()) };
    if mode == Mode::Ignore
        || !Owner::of(sent).is_some_and(|owner| is_summed(&owner))
        || !census::holds_devices(sent)
    {
        return Ok(());
    }
    let mut rules = Rule::all(cx, None, &|rule| rule.caps.iter().any(Cap::is_on_devices))?;
    // A Pod that is too large by itself never fits, so it must not be told to wait.
    rule::keep_judging(&mut rules, |rule| {
        rule.caps.iter().any(Cap::is_on_devices) && !out.has_denials_of(&rule.id)
    });
    if rules.is_empty() {
        return Ok(());
    }
    let translated = out.mutated().map(|json| Document::parse(json.to_owned())).transpose()?;
    let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
    let cluster = Cluster::new(cx, &interpreters)?;
    let pod = translated.as_ref().map_or(sent, Document::root);
    let weighs_basics =
        rules.iter().flat_map(|rule| &rule.caps).any(|cap| cap.is_on_devices() && cap.is_on_basics());
    let check = Check {
        cluster: &cluster,
        overrides: Overrides::new(&Vec::from_iter(&rules)),
        pod,
        known,
        weighs_basics,
        lineage: OnceCell::new(),
        members: OnceCell::new(),
    };
    for rule in rules.iter().filter(|rule| !rule.only_overrides) {
        out.run_rule(&rule.id, rule.spec.mode.max(mode), |out| {
            if let Err(failure) = check.apply(rule, out) {
                rule.warn(out, "", &format!("the running Pods of the workload were not counted: {failure}"));
            }
            Ok(())
        });
    }
    Ok(())
}

/// Whether the Pods of this owner are summed. A DaemonSet's Pods and a kubelet's mirror Pods belong to their nodes.
pub fn is_summed(owner: &Owner) -> bool {
    let runs_on_each_node =
        || kinds::workload(&owner.api_version, &owner.kind).is_some_and(|row| row.runs_on_each_node);
    owner.is_controller && !owner.is_node() && !runs_on_each_node()
}

/// What all rules share. Each part is read when a rule first needs it.
struct Check<'a> {
    cluster: &'a Cluster<'a>,
    overrides: Overrides<'a>,
    pod: Node<'a>,
    known: Option<&'a [LivePod<'a>]>,
    /// Whether a budget combines devices with CPU or the like.
    weighs_basics: bool,
    lineage: OnceCell<Lineage<'a>>,
    /// With the reads that failed while they were looked for.
    members: OnceCell<(Members<'a>, Vec<Failure>)>,
}

impl<'a> Check<'a> {
    fn apply(&self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        let (cx, counter) = (self.cluster.cx, rule.counter(self.cluster));
        let own = counter.stated_usage(Size::of(vec![Pods::of_pod(self.pod)?]))?;
        let caps =
            Vec::from_iter(rule.caps.iter().filter(|cap| cap.is_on_devices() && own.total(cap).nanos > 0));
        if caps.is_empty() && own.is_complete() && own.notes.is_empty() || !rule.scope(cx).includes(cx)? {
            return Ok(());
        }
        let lineage = get_or_try_init(&self.lineage, || Lineage::read(self.cluster, self.pod))?;
        if self.overrides.applies(cx, rule, &mut |rule| self.matches(rule, lineage))? < Matches::Perhaps {
            return Ok(());
        }
        own.notes.iter().for_each(|note| rule.warn(out, &note.field, &note.message));
        // The Pod could not start without its claim. If it were admitted now, nothing would count it later.
        let waiting = own
            .missing_claims
            .values()
            .map(|missing| (missing.field.clone(), format!("{REFUSAL}: {}", missing.for_pod())));
        let mut denials = Vec::from_iter(waiting);
        if denials.is_empty() && !caps.is_empty() {
            denials = self.refusals(rule, lineage, &own, &caps, out)?;
        }
        let count = |counter: &Counter<'a>| {
            let Some((members, _)) = self.members.get() else {
                return counter.stated_usage(Rc::clone(&own.size));
            };
            // What has become of the other Pods' claims is no reason to refuse this one.
            let mut all = counter.stated_usage(Rc::clone(&members.size))?;
            all.missing_claims.clear();
            Ok(all)
        };
        let excess = |ceiling: Node<'_>| ceiling::excess(self.cluster, (ceiling, room(lineage)), count);
        let exception = (!denials.is_empty())
            .then(|| exceptions::find(cx, &lineage.subjects(), &rule.id, Some(&excess)))
            .flatten();
        if let Some(Outcome::Unknown(failure)) = exception {
            return Err(failure);
        }
        denials.into_iter().for_each(|denial| rule.deny_unless(exception.as_ref(), out, denial));
        Ok(())
    }

    /// An owner of an unknown kind cannot be read, so the highest object that can stands in for its labels.
    fn matches(&self, rule: &'a Rule, lineage: &Lineage<'a>) -> Result<Matches, Failure> {
        if !lineage.workload().is_some_and(|link| rule.spec.covers(&link.owner.api_version, &link.owner.kind))
        {
            return Ok(Matches::No);
        }
        let highest = lineage.links.iter().rev().find_map(|link| Some((link, link.stored?)));
        selection::matches(
            rule,
            highest.map_or((None, self.pod), |(link, stored)| (link.kind(), stored)),
            || {
                let counter = Counter::new(self.cluster, Some(&rule.wanted));
                let gets = |size| counter.stated_usage(size).map(|usage| selection::gets(&counter, &usage));
                let own = gets(Size::of(vec![Pods::of_pod(self.pod)?]))?;
                let Some((link, stored)) = highest.filter(|(link, _)| own < Matches::Yes && link.has_size())
                else {
                    return Ok(own);
                };
                Ok(own.max(gets(counter.size(&link.interpreter, stored)?)?))
            },
        )
    }

    /// For each of `caps` that the workload's Pods would pass. `own` is what the new Pod uses.
    fn refusals(
        &self,
        rule: &'a Rule,
        lineage: &Lineage<'a>,
        own: &Usage<'a>,
        caps: &[&Cap],
        out: &mut Findings,
    ) -> Result<Vec<Denial>, Failure> {
        let counter = rule.counter(self.cluster);
        let (members, gaps) = get_or_try_init(&self.members, || self.find_members(lineage))?;
        let all = counter.stated_usage(Rc::clone(&members.size))?;
        let gone = all.missing_claims.values().map(|missing| format!("{} is gone", missing.object));
        for gap in gaps.iter().map(Failure::to_string).chain(gone) {
            let message = format!("some running Pods of the workload may not have been counted: {gap}");
            rule.warn(out, "", &message);
        }
        let times = room(lineage);
        let (allowance, mut denials) = (OnceCell::new(), Vec::new());
        for cap in caps {
            let total = all.total(cap).nanos;
            if total <= cap.limit.nanos().saturating_mul(times) {
                continue;
            }
            let read = || Allowance::read(rule, counter, lineage, self.pod);
            let allowance = get_or_try_init(&allowance, read)?;
            let (allowed, left_over) =
                (allowance.cap(cap), allowance.left_over(cap, &all, &members.relations));
            // What is left over counts as at most one cap, so that the edit which fixes a violation can roll out.
            let counted = total.saturating_sub(left_over).saturating_add(left_over.min(allowed));
            let times = if left_over > 0 && lineage.rollout().is_some() { 2 } else { times };
            if counted > allowed.saturating_mul(times) {
                denials.push(refusal(rule, lineage, (cap, allowed, times), (own, &all)));
            }
        }
        Ok(denials)
    }

    fn find_members(&self, lineage: &Lineage<'a>) -> Result<(Members<'a>, Vec<Failure>), Failure> {
        if let Some(pods) = self.known {
            return Ok((Members::new(lineage, self.pod, pods, self.weighs_basics)?, Vec::new()));
        }
        let listed = self.cluster.list(&core::POD, Ask::Always)?;
        let read = Vec::from_iter(lineage.links.iter().filter_map(|link| Some((&link.owner, link.stored?))));
        let Census { pods, gaps } =
            Census::take(self.cluster, listed, &read, &|owner| lineage.may_include(owner));
        Ok((Members::new(lineage, self.pod, &pods, self.weighs_basics)?, gaps))
    }
}

fn get_or_try_init<T>(cell: &OnceCell<T>, read: impl FnOnce() -> Result<T, Failure>) -> Result<&T, Failure> {
    match cell.get() {
        Some(value) => Ok(value),
        None => read().map(|value| cell.get_or_init(|| value)),
    }
}

/// How many times its cap the workload may run: twice if its total was counted at apply, or if the Pod's owner surges.
fn room(lineage: &Lineage<'_>) -> i128 {
    // The Pods that a Pod makes, as a Spark driver does, are in no spec.
    let is_counted = lineage
        .workload()
        .is_some_and(|workload| workload.is_counted_at_apply() && !workload.interpreter.is_pod());
    let surges = lineage.links.iter().any(|link| link.kind().is_some_and(|kind| kind.surges));
    if is_counted || surges { 2 } else { 1 }
}

fn refusal(
    rule: &Rule,
    lineage: &Lineage<'_>,
    (cap, allowed, times): (&Cap, i128, i128),
    (own, all): (&Usage<'_>, &Usage<'_>),
) -> Denial {
    let (kind, name) = lineage.workload().map(|link| link.subject()).unwrap_or_default();
    let (own, total) = (own.total(cap), all.total(cap));
    let rule = rule.limit(cap);
    let limit = match allowed > cap.limit.nanos() {
        true => format!("the {} of its own spec, which is already over {rule}", cap.shown(allowed)),
        false => rule,
    };
    let message = format!(
        "{REFUSAL}: with this Pod's {}, the Pods of {kind} {} would hold {} of {}, more than {}{limit}; \
         wait for some of them to end, or make the workload smaller",
        own.amount(),
        crate::suggest::quoted(name),
        total.amount(),
        cap.name,
        if times > 1 { "twice " } else { "" },
    );
    (own.field().into(), message)
}
