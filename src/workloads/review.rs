//! Holding one change against the rules that cover it.

use std::rc::Rc;

use super::change::Change;
use super::keys::{self, Key};
use super::settings::Excess;
use super::size::Size;
use super::{Rule, dependencies};
use crate::admission::Mode;
use crate::admission::{Context, Failure, Findings};
use crate::devices::aliases::{self, Aliases};
use crate::interpreter::Interpreter;

pub struct Review<'a> {
    cx: Context<'a>,
    interpreter: &'a Interpreter<'a>,
    change: &'a mut dyn Change,
    /// The namespace's device aliases, each with its real resource.
    aliases: Rc<[(String, String)]>,
    /// The size before and after. Rules share them, since each may cost a Lua run.
    sizes: Option<(Option<Size>, Size)>,
}

type Step<'a> = fn(&mut Review<'a>, &Rule, &mut Findings) -> Result<(), Failure>;

impl<'a> Review<'a> {
    /// All that rules alter comes first, so that every check sees the object that would be stored.
    pub fn run(
        cx: Context<'a>,
        interpreter: &'a Interpreter<'a>,
        change: &'a mut dyn Change,
        rules: &[&Rule],
        out: &mut Findings,
    ) -> Result<(), Failure> {
        let aliases = if rules.iter().any(|rule| !rule.spec.caps.is_empty()) {
            Aliases::new(cx.settings.section(aliases::RULE), &cx.request.namespace()?)?.resources()?
        } else {
            Vec::new()
        };
        let mut review = Self { cx, interpreter, change, aliases: aliases.into(), sizes: None };
        for step in [Self::retain as Step<'a>, Self::clamp, Self::check_size, Self::check_dependencies] {
            for rule in rules {
                out.run_rule(&rule.id, rule.spec.mode, |out| match step(&mut review, rule, out) {
                    Err(failure) if review.change.is_harmless() => {
                        out.warn("", format!("rule \"{}\" was not checked: {failure}", rule.spec.name));
                        Ok(())
                    }
                    result => result,
                });
            }
        }
        if let Some(object) = review.change.altered()? {
            out.mutate(object);
        }
        Ok(())
    }

    fn may_alter(&self, rule: &Rule) -> bool {
        self.cx.settings.mutate && rule.spec.mode == Mode::Enforce
    }

    /// A rule for every kind asks of each only what its interpreter can tell.
    fn skips(&self, rule: &Rule, key: &Key) -> bool {
        !key.works_with(self.interpreter) && rule.spec.kinds.is_empty()
    }

    fn sizes(&mut self) -> Result<&(Option<Size>, Size), Failure> {
        let sizes = match self.sizes.take() {
            Some(sizes) => sizes,
            None => {
                let after = self.change.size_after()?;
                (self.change.size_before()?, after)
            }
        };
        Ok(self.sizes.insert(sizes))
    }

    /// The count and the most that the rule allows, if the count is over it. An old excess may stay.
    fn excess(&mut self, rule: &Rule) -> Result<Option<(i64, i64)>, Failure> {
        let Some(cap) = rule.spec.max_replicas else { return Ok(None) };
        let (before, after) = self.sizes()?;
        let allowed = before.as_ref().map_or(0, |before| before.replicas).max(cap.into());
        Ok((after.replicas > allowed).then_some((after.replicas, allowed)))
    }

    fn retain(&mut self, rule: &Rule, out: &mut Findings) -> Result<(), Failure> {
        if rule.retains && self.may_alter(rule) && self.change.retain()? {
            self.sizes = None;
            out.annotate_change("retained", &rule.spec.name);
        }
        Ok(())
    }

    fn clamp(&mut self, rule: &Rule, out: &mut Findings) -> Result<(), Failure> {
        if rule.spec.over_max_replicas == Excess::Clamp
            && self.may_alter(rule)
            && keys::MAX_REPLICAS.works_with(self.interpreter)
            && let Some((asked, allowed)) = self.excess(rule)?
        {
            self.change.clamp(allowed)?;
            self.sizes = None;
            let got = self.sizes()?.1.replicas;
            if got <= allowed {
                out.annotate_change("clamped", &rule.spec.name);
                out.warn(
                    self.change.count_field(),
                    format!("rule \"{}\" clamped {asked} replicas to {got}", rule.spec.name),
                );
            }
        }
        Ok(())
    }

    fn check_size(&mut self, rule: &Rule, out: &mut Findings) -> Result<(), Failure> {
        let (name, field) = (&rule.spec.name, self.change.count_field());
        let guards_growth = rule.spec.require_healthy_to_grow
            && self.change.stored().is_some()
            && !self.skips(rule, &keys::REQUIRE_HEALTHY_TO_GROW);
        if rule.spec.max_replicas.is_none() && rule.spec.caps.is_empty() && !guards_growth
            || self.skips(rule, &keys::MAX_RESOURCES)
        {
            return Ok(());
        }
        if let Some((asked, allowed)) = self.excess(rule)? {
            let cap = rule.spec.max_replicas.unwrap_or_default();
            out.deny(field, format!("{asked} replicas are more than the {cap} that rule \"{name}\" allows (maxReplicas); ask for {allowed} or fewer"));
        }
        let aliases = Rc::clone(&self.aliases);
        let (before, after) = self.sizes()?;
        for (resource, cap) in &rule.spec.caps {
            // A template still holds the aliases that its Pods will have translated.
            let aliases = aliases.iter().filter(|(_, real)| real == resource).map(|(alias, _)| &**alias);
            let names: Vec<_> = aliases.chain([&**resource]).collect();
            let total = after.total(&names, cap.format());
            if total > *cap && before.as_ref().is_none_or(|before| total > before.total(&names, cap.format()))
            {
                out.deny("spec", format!(
                    "the replicas request {total} of {resource} in total, more than the {cap} that rule \"{name}\" allows (maxResources); lower the replicas or their requests"
                ));
            }
        }
        let grows = before.as_ref().is_some_and(|before| after.replicas > before.replicas);
        if guards_growth
            && grows
            && !self.change.stored().map_or(Ok(true), |stored| self.interpreter.healthy(stored))?
        {
            out.deny(field, format!("the workload is not healthy, so rule \"{name}\" does not let it grow (requireHealthyToGrow); fix it or wait for its rollout first"));
        }
        Ok(())
    }

    fn check_dependencies(&mut self, rule: &Rule, out: &mut Findings) -> Result<(), Failure> {
        if rule.spec.require_dependencies
            && !self.skips(rule, &keys::REQUIRE_DEPENDENCIES)
            && let Some(object) = self.change.proposed()
        {
            for problem in dependencies::problems(self.cx, self.interpreter, object, self.change.stored())? {
                out.deny("spec", format!("{problem} (rule \"{}\")", rule.spec.name));
            }
        }
        Ok(())
    }
}
