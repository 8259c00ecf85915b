//! Checking one change against the rules that cover it.

mod checks;
mod denials;
mod size;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::change::Change;
use super::cluster::Cluster;
use super::counter::Counter;
use super::keys::{self, Key};
use super::rule::{Denial, Rule};
use super::selection::{self, Matches, Overrides};
use super::settings::Excess;
use super::usage::Usage;
use super::{dependencies, gpus, health, limits, uncounted};
use crate::admission::{Failure, Findings, Mode};
use crate::interpreter::Interpreter;
use crate::json::Node;
use crate::k8s::{ApiResource, split_api_version};
use crate::kinds::Size;

/// The workload that a request is about. For a Scale or an autoscaler, that is not the request's own object.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    pub api_version: String,
    pub kind: String,
    pub name: String,
}

impl Subject {
    pub fn is(&self, resource: &ApiResource<'_>) -> bool {
        resource.is(split_api_version(&self.api_version).0, &self.kind)
    }
}

pub struct Review<'a, 'c> {
    cluster: &'a Cluster<'a>,
    interpreter: &'a Interpreter<'a>,
    change: &'c mut dyn Change<'a>,
    subject: Subject,
    /// Those that apply.
    rules: Vec<&'a Rule>,
    /// The ids of those that did not apply to the stored workload. They judge an update like a create.
    new_rules: BTreeSet<&'a str>,
    /// Rules share the sizes, since each may cost a Lua run.
    sizes: RefCell<Option<Sizes<'a>>>,
    /// Why a rule that clamps could not.
    not_clamped: Option<&'static str>,
    /// For a rule that may not change the workload: what its default would have made of it.
    defaulted: BTreeMap<&'a str, Node<'a>>,
    uncapped: gpus::Uncapped,
}

/// Before and after the change.
type Sizes<'a> = (Option<Rc<Size<'a>>>, Rc<Size<'a>>);

type Step<'a, 'c> = fn(&mut Review<'a, 'c>, &'a Rule, &mut Findings) -> Result<(), Failure>;

impl<'a, 'c> Review<'a, 'c> {
    pub fn new(
        cluster: &'a Cluster<'a>,
        interpreter: &'a Interpreter<'a>,
        change: &'c mut dyn Change<'a>,
        subject: Subject,
    ) -> Self {
        let (rules, new_rules, sizes, defaulted, uncapped) = Default::default();
        Self {
            cluster,
            interpreter,
            change,
            subject,
            rules,
            new_rules,
            sizes,
            not_clamped: None,
            defaulted,
            uncapped,
        }
    }

    /// The changes come first, so that every check sees the object that would be stored.
    pub fn run(mut self, rules: &[&'a Rule], out: &mut Findings) -> Result<(), Failure> {
        let rules = self.select(rules, out);
        for rule in rules.iter().filter(|rule| rule.retains) {
            self.step(Self::retain, rule, out);
        }
        for rule in rules.iter().filter(|rule| rule.spec.over_max_replicas == Excess::Clamp) {
            self.step(Self::clamp, rule, out);
        }
        // Of several defaults the shortest counts, since the others then find a limit.
        let mut defaults = BTreeMap::<_, Vec<_>>::new();
        for rule in rules.iter().filter(|rule| rule.default_seconds.is_some()) {
            defaults.entry(rule.default_seconds).or_default().push(*rule);
        }
        defaults.into_values().flatten().for_each(|rule| self.step(Self::default_run_time, rule, out));
        for rule in rules {
            let checks: [(bool, Step<'a, 'c>); 4] = [
                (rule.limits_size(), Self::check_size),
                (!rule.checks.is_empty(), Self::apply_checks),
                (rule.spec.require_healthy_to_grow, Self::check_health),
                (rule.spec.require_dependencies, Self::check_dependencies),
            ];
            checks.into_iter().filter(|(is_on, _)| *is_on).for_each(|(_, check)| self.step(check, rule, out));
        }
        if let Some(object) = self.change.altered()? {
            out.mutate(object);
        }
        Ok(())
    }

    /// Those of `all` that apply to the workload. They cover its kind and its namespace.
    pub fn select(&mut self, all: &[&'a Rule], out: &mut Findings) -> Vec<&'a Rule> {
        let may_change = self.change.scale().is_none()
            && self.change.stored().is_some()
            && all.iter().any(|rule| rule.matches_workloads());
        let overrides = Overrides::new(all);
        for rule in all {
            let applies = |is_stored| {
                overrides.applies(self.cluster.cx, rule, &mut |rule| self.matches(rule, is_stored))
            };
            let is_new = || may_change && applies(true).is_ok_and(|before| before < Matches::Perhaps);
            match applies(false) {
                Ok(Matches::No) => {}
                Ok(Matches::NotVisibly) => rule.run(out, |out| {
                    let counter = Counter::new(self.cluster, Some(&rule.wanted));
                    let usage = counter.usage_as(self.interpreter, self.sizes(&counter)?.1)?;
                    uncounted::may_match(rule, &usage, out);
                    Ok(())
                }),
                Ok(_) => {
                    let is_new = is_new();
                    self.new_rules.extend(is_new.then_some(&*rule.id));
                    self.rules.push(rule);
                }
                Err(failure) => rule.run(out, |out| rule.fail(failure, self.change.is_harmless(), out)),
            }
        }
        self.rules.clone()
    }

    fn matches(&self, rule: &'a Rule, is_stored: bool) -> Result<Matches, Failure> {
        if !rule.matches_workloads() {
            return Ok(Matches::Yes);
        }
        let Some(object) = self.change.proposed().filter(|_| !is_stored).or(self.change.stored()) else {
            return Ok(Matches::Perhaps);
        };
        selection::matches(rule, (self.interpreter.kind(), object), || {
            if !keys::MAX_RESOURCES.works_with(self.interpreter) {
                return uncounted::seems_to_get(self.cluster, rule, object);
            }
            let counter = Counter::new(self.cluster, Some(&rule.wanted));
            let (before, after) = self.sizes(&counter)?;
            let size = if is_stored { before.unwrap_or_default() } else { after };
            let size = size.with_each_set().map_or(size, Rc::new);
            Ok(selection::gets(&counter, &counter.usage_as(self.interpreter, size)?))
        })
    }

    /// The stored workload, if the rule applied to it. An update may keep what is wrong with that.
    fn baseline(&self, rule: &Rule) -> Option<Node<'a>> {
        self.change.stored().filter(|_| !self.is_new(rule))
    }

    fn is_new(&self, rule: &Rule) -> bool {
        self.new_rules.contains(&*rule.id)
    }

    /// Runs one step of one rule. If it fails, that denies any change but a harmless one.
    fn step(&mut self, step: Step<'a, 'c>, rule: &'a Rule, out: &mut Findings) {
        rule.run(out, |out| {
            step(self, rule, out).or_else(|failure| rule.fail(failure, self.change.is_harmless(), out))
        });
    }

    fn may_alter(&self, rule: &'a Rule) -> bool {
        self.cluster.cx.settings.mutate && rule.spec.mode == Mode::Enforce
    }

    /// A rule for every kind skips a key whose operation the kind's interpreter lacks.
    fn skips(&self, rule: &'a Rule, key: &Key) -> bool {
        rule.spec.kinds.is_empty() && !key.works_with(self.interpreter)
    }

    fn sizes(&self, counter: &Counter<'a>) -> Result<Sizes<'a>, Failure> {
        // What such a kind reads from the cluster depends on what is counted.
        let reads =
            self.interpreter.kind().is_some_and(|kind| !kind.gets.is_empty() || kind.creates_any_kind());
        if let Some(sizes) =
            self.sizes.borrow().as_ref().filter(|_| !reads || self.interpreter.has_size_script())
        {
            return Ok(sizes.clone());
        }
        let after = Rc::new(self.change.size_after(counter)?);
        let sizes = (self.change.size_before(counter)?.map(Rc::new), after);
        self.sizes.replace(Some(sizes.clone()));
        Ok(sizes)
    }

    fn usages(&self, rule: &'a Rule) -> Result<(Option<Usage<'a>>, Usage<'a>), Failure> {
        let counter = rule.counter(self.cluster);
        let ((before, after), usage) =
            (self.sizes(&counter)?, |size| counter.usage_as(self.interpreter, size));
        Ok((before.filter(|_| !self.is_new(rule)).and_then(|before| usage(before).ok()), usage(after)?))
    }

    fn count_field<'s>(&self, size: &'s Size<'_>) -> &'s str {
        if self.change.scale().is_some() { "spec.replicas" } else { limits::count_field(size) }
    }

    fn retain(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        if self.may_alter(rule) && self.change.retain(&Counter::new(self.cluster, Some(&[])))? {
            self.sizes.take();
            out.annotate_change("retained", &rule.spec.name);
        }
        Ok(())
    }

    /// A Scale has only one field, so a path in the workload moves into the message.
    fn blame(&self, (field, message): Denial) -> Denial {
        let is_scaled_field = self.interpreter.kind().is_some_and(|kind| kind.scale == Some(&field));
        match self.change.scale() {
            None => (field, message),
            Some(_) if is_scaled_field || field == "spec" || field == "spec.replicas" => {
                ("spec.replicas".into(), message)
            }
            Some(_) => ("spec.replicas".into(), format!("{message} (see {field} in the workload)")),
        }
    }

    fn check_health(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        let Some(stored) = self.change.stored() else { return Ok(()) };
        let is_counted = keys::MAX_REPLICAS.works_with(self.interpreter);
        let sizes = is_counted.then(|| self.sizes(&rule.counter(self.cluster))).transpose()?;
        let by_field = || health::plain_counts(stored, self.change.proposed()?);
        let (counts, field) = match &sizes {
            Some((Some(before), after)) => ((before.pods(), after.pods()), self.count_field(after)),
            Some((None, _)) => return Ok(()),
            None => match self.change.scale().or_else(by_field) {
                Some(counts) => (counts, "spec.replicas"),
                None => return health::warn_if_unhealthy(self.interpreter, rule, stored, out),
            },
        };
        let denial = health::denial(self.interpreter, rule, stored, counts, field, out)?;
        self.deny_unless_child(rule, denial.into_iter().collect(), out);
        Ok(())
    }

    fn check_dependencies(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        let object = self.change.proposed().filter(|_| self.change.scale().is_none());
        let Some(object) = object.filter(|_| !self.skips(rule, &keys::REQUIRE_DEPENDENCIES)) else {
            return Ok(());
        };
        let problems =
            dependencies::problems(self.cluster.cx, self.interpreter, object, self.change.stored())?;
        let denials = problems.iter().map(|problem| ("spec".into(), format!("{problem} ({rule})")));
        self.deny_unless_child(rule, denials.collect(), out);
        Ok(())
    }
}
