//! Applying the keys of [`crate::workloads::checks`]: only what is new is denied, and children follow their owner.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::checks::{Check, Reading, Violation, default_run_time};
use super::super::keys::{self, Concern, Key};
use super::super::owner::{self, Origin};
use super::super::rule::Rule;
use super::Review;
use crate::admission::{Failure, Findings, Mode, Request};
use crate::interpreter::Interpreter;
use crate::json::Node;
use crate::k8s::time::format_duration;
use crate::kinds::{Note, NoteKind, Owner, QUEUE_LABEL, RunTime, Size};

type Checks<'a> = Vec<&'a (&'static Key, Box<dyn Check>)>;

/// Each violation with its key.
type Found = Vec<(&'static Key, Violation)>;

impl<'a> Review<'a, '_> {
    fn origin(&self, rule: &Rule, object: Node<'_>) -> Result<Origin, Failure> {
        owner::origin(self.cluster, rule, &self.subject, (self.change.stored(), object))
    }

    fn run_time(
        &self,
        interpreter: &Interpreter<'a>,
        object: Node<'a>,
    ) -> Result<Option<RunTime<'a>>, Failure> {
        let Some(kind) = interpreter.kind().filter(|kind| kind.ending.is_some()) else { return Ok(None) };
        Ok(self.cluster.cx.workload(kind, object)?.run_time()?)
    }

    /// Whether the object would get the rule's default, if it had no limit.
    fn takes_default(&self, rule: &Rule, object: Node<'_>) -> Result<bool, Failure> {
        let is_controlled_pod =
            self.interpreter.is_pod() && Owner::of(object).is_some_and(|owner| owner.is_controller);
        Ok(self.cluster.cx.request.subresource.is_empty()
            && !is_controlled_pod
            && self.origin(rule, object)? != Origin::Judged)
    }

    pub(super) fn default_run_time(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        let Some((default, object)) = rule.default_seconds.zip(self.change.proposed()) else { return Ok(()) };
        let Some(time) = self.run_time(self.interpreter, object)? else { return Ok(()) };
        if !self.takes_default(rule, object)? {
            return Ok(());
        }
        let stored = self.baseline(rule).and_then(|stored| self.run_time(self.interpreter, stored).ok()?);
        if stored.is_none() && time.limit.is_none() && time.deadlines.is_empty() && time.label.is_none() {
            rule.warn(out, "kind", "this kind has no field for a time limit, so it did not get the default");
        }
        let Some(json) = default_run_time::apply((object, &time), stored.as_ref(), default)? else {
            return Ok(());
        };
        if self.is_excepted(rule) {
            return Ok(());
        }
        let field =
            default_run_time::empty_fields(&time, stored.is_some()).first().map_or("", |one| &one.field);
        let settings = self.cluster.cx.settings;
        if settings.monitor || rule.spec.mode != Mode::Enforce {
            let message = format!(
                "{rule} is only tried out, and would set a time limit of {}",
                format_duration(default)
            );
            out.warn(field, message);
            // The other keys judge what an enforcing rule would store.
            self.defaulted.insert(&rule.id, self.cluster.keep(json)?);
        } else if settings.mutate {
            if stored.is_some() {
                rule.warn(out, field, "a time limit cannot be removed, so the stored one was kept");
            } else if let Some(reference) = &time.template_reference {
                rule.warn(
                    out,
                    field,
                    &format!(
                        "the default time limit replaces any that {reference} brings; set your own here"
                    ),
                );
            }
            self.change.replace(self.cluster.keep(json)?);
            out.annotate_change("defaulted", &rule.spec.name);
        }
        Ok(())
    }

    /// What `checks` need of `object`.
    fn read(
        &self,
        (rule, checks): (&'a Rule, &Checks<'a>),
        (interpreter, object): (&Interpreter<'a>, Node<'a>),
        size: impl FnOnce() -> Result<Rc<Size<'a>>, Failure>,
    ) -> Result<Reading<'a>, Failure> {
        let looks_at = |wanted: [Concern; 2]| checks.iter().any(|(key, _)| wanted.contains(&key.concern));
        let run_time = looks_at([Concern::Time, Concern::SizeAndTime])
            .then(|| self.run_time(interpreter, object))
            .transpose()?
            .flatten();
        let (mut usage, mut pods) = Default::default();
        if looks_at([Concern::Pods, Concern::SizeAndTime]) && keys::MAX_RESOURCES.works_with(interpreter) {
            let (size, counter) = (size()?, rule.check_counter(self.cluster));
            let each_once = size.with_each_set();
            usage = Rc::new(counter.usage_as(interpreter, size)?);
            pods = each_once
                .map(|size| counter.usage_as(interpreter, size))
                .transpose()?
                .map_or_else(|| Rc::clone(&usage), Rc::new);
        }
        Ok(Reading { cluster: self.cluster, object, kind: interpreter.kind(), run_time, usage, pods })
    }

    pub(super) fn apply_checks(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        let Some(object) = self.change.proposed() else { return Ok(()) };
        let object = self.defaulted.get(&*rule.id).copied().unwrap_or(object);
        let (origin, is_scale) = (self.origin(rule, object)?, self.change.scale().is_some());
        let mut checks = Vec::from_iter(&rule.checks);
        checks.retain(|(key, _)| {
            (!is_scale || key.judges_a_scale())
                && !self.skips(rule, key)
                && (key.concern == Concern::Pods || origin != Origin::Judged)
        });
        if checks.is_empty() {
            return Ok(());
        }
        let counter = rule.check_counter(self.cluster);
        let reading =
            self.read((rule, &checks), (self.interpreter, object), || Ok(self.sizes(&counter)?.1))?;
        let mut found = violations(rule, &checks, &reading)?;
        if let Some(stored) =
            self.baseline(rule).filter(|_| !found.is_empty() && !self.outgrows_exception(rule))
        {
            let size = || Ok(self.sizes(&counter)?.0.unwrap_or_default());
            let old = self.read((rule, &checks), (self.interpreter, stored), size);
            let old = old.and_then(|old| violations(rule, &checks, &old)).unwrap_or_default();
            remove_known(&mut found, &old, |violation| &violation.set);
        }
        if self
            .change
            .stored()
            .is_some_and(|stored| is_started_by_a_queue(self.cluster.cx.request, stored, object))
        {
            found.retain(|(key, _)| key.name != keys::RESERVED_TAINTS.name);
        }
        if origin == Origin::Unjudged {
            for (_, Violation { field, message, .. }) in
                found.extract_if(.., |(key, _)| key.concern != Concern::Pods)
            {
                let advice = "this is only a warning, because a controller of an unknown kind made it; describe that kind in workloadKinds";
                out.warn(&field, format!("{message} ({advice})"));
            }
        }
        if let Err(failure) = self.remove_inherited((rule, &checks), object, &mut found) {
            super::denials::owner_was_not_checked(&failure, out);
        }
        let is_bare =
            self.interpreter.is_pod() && self.change.stored().is_none() && Owner::of(object).is_none();
        let mut denials =
            Vec::from_iter(found.into_iter().map(|(_, found)| self.blame((found.field, found.message))));
        denials.extend(crate::workloads::claims::missing_denials(rule, is_bare, &reading.pods, out));
        if denials.is_empty() {
            warn_of_gaps(rule, &checks, &reading, out);
        }
        self.deny(rule, denials, out);
        Ok(())
    }

    /// Takes out what an admitted owner explains. The owner is read, so this is only done for what would be denied.
    fn remove_inherited(
        &self,
        checks: (&'a Rule, &Checks<'a>),
        object: Node<'a>,
        found: &mut Found,
    ) -> Result<(), Failure> {
        if found.is_empty() || Owner::of(object).is_none() {
            return Ok(());
        }
        let (rule, is_by_program) = (checks.0, owner::is_by_program(self.cluster.cx.request));
        let explains = &mut |interpreter: &Interpreter<'a>, stored| {
            found.retain(|(key, _)| key.concern == Concern::Pods);
            let size = || Ok(rule.check_counter(self.cluster).size(interpreter, stored)?.at_peak().into());
            let owner = self.read(checks, (interpreter, stored), size)?;
            // What its operator or a webhook adds to a spec that was judged whole is not the user's edit.
            let is_whole = !owner.pods.notes.iter().any(is_a_gap);
            found.retain(|(_, violation)| violation.counts_devices || !is_whole || !is_by_program);
            remove_known(found, &violations(rule, checks.1, &owner)?, |_| "");
            Ok(found.is_empty())
        };
        owner::any_parent(self.cluster, rule, (&self.subject, object), explains).map(drop)
    }
}

fn violations(rule: &Rule, checks: &Checks<'_>, reading: &Reading<'_>) -> Result<Found, Failure> {
    let (name, mut found) = (rule.to_string(), Vec::new());
    for (key, check) in checks.iter().copied() {
        found.extend(check.violations(reading, &name)?.into_iter().map(|violation| (*key, violation)));
    }
    Ok(found)
}

/// Kueue adds the tolerations of a flavor in the update that lets a workload start. To refuse that would leave it waiting.
fn is_started_by_a_queue(request: &Request<'_>, stored: Node<'_>, object: Node<'_>) -> bool {
    let holds = |object: Node<'_>| {
        let spec = object.get("spec");
        let suspended =
            [spec, spec.get("runPolicy")].iter().filter(|holder| holder.get("suspend").is_true()).count();
        suspended + spec.get("schedulingGates").items().map_or(0, Iterator::count)
    };
    owner::is_by_program(request) && holds(object) < holds(stored)
}

/// Takes out each violation that `known` has in the same `place`, and at least as large.
fn remove_known(found: &mut Found, known: &Found, place: fn(&Violation) -> &str) {
    let id = |(key, violation): &(&Key, Violation)| [key.name, &violation.cause, place(violation)].join("\n");
    let mut largest = BTreeMap::new();
    for one in known {
        let (amount, size) = largest.entry(id(one)).or_insert((0, 0));
        (*amount, *size) = (one.1.amount.max(*amount), one.1.size.max(*size));
    }
    found.retain(|one| {
        largest.get(&id(one)).is_none_or(|(amount, size)| one.1.amount > *amount || one.1.size > *size)
    });
}

/// Whether a part of the workload was not seen. How often the rest runs does not matter to these keys.
fn is_a_gap(note: &Note) -> bool {
    [NoteKind::Uncounted, NoteKind::Missing].contains(&note.kind)
}

/// For a workload that passes, and may still break the rule.
fn warn_of_gaps(rule: &Rule, checks: &Checks<'_>, reading: &Reading<'_>, out: &mut Findings) {
    let has_hours = checks.iter().any(|(key, _)| key.concern == Concern::SizeAndTime);
    for note in
        reading.pods.notes.iter().filter(|note| is_a_gap(note) || has_hours && note.kind == NoteKind::Steps)
    {
        rule.warn(out, &note.field, &note.message);
    }
    if let Some(RunTime { limit: Some((_, field)), keeps_pods: Some(advice), .. }) = &reading.run_time {
        rule.warn(out, field, &format!("the Pods stay after this deadline; {advice}"));
    }
    let Some(labels) = reading.kind.and_then(|kind| kind.ending).map(|ending| ending.queue_labels) else {
        return;
    };
    let has_queue =
        |path| reading.object.at_path(path).is_ok_and(|labels| !labels.get(QUEUE_LABEL).is_null());
    if checks.iter().any(|(key, _)| key.concern == Concern::Labels)
        && !labels.is_empty()
        && has_queue("metadata.labels")
        && !has_queue(labels)
    {
        rule.warn(
            out,
            labels,
            &format!("Kueue reads {QUEUE_LABEL} here, so the runs bypass the queue; repeat the label here"),
        );
    }
}
