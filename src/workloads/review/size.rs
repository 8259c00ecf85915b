//! Applying `maxReplicas` and `maxResources`: the clamp, the denials, and the warnings about what was not counted.

use super::Review;
use crate::admission::{Failure, Findings};
use crate::kinds::Owner;
use crate::workloads::counter::Counter;
use crate::workloads::rule::{Denial, Rule};
use crate::workloads::settings::Excess;
use crate::workloads::usage::Usage;
use crate::workloads::{claims, gpus, keys, limits, owner, rollout, running, uncounted};

impl<'a> Review<'a, '_> {
    /// Whether a Deployment's controller is sizing its ReplicaSet. It would wait for ever for a clamped one.
    fn is_rollout_step(&self) -> bool {
        let request = self.cluster.cx.request;
        let owner = self.change.proposed().and_then(|object| owner::trusted(request, object));
        owner
            .and_then(|owner| owner.history)
            .is_some_and(|revisions| revisions.is(&request.group, &request.kind))
    }

    pub(super) fn clamp(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        if !self.may_alter(rule) || !keys::MAX_REPLICAS.works_with(self.interpreter) || self.is_rollout_step()
        {
            return Ok(());
        }
        let counter = rule.counter(self.cluster);
        let (before, asked) = self.sizes(&counter)?;
        let Some(allowed) = limits::allowed_if_over(rule, before.as_deref(), &asked) else { return Ok(()) };
        if self.is_excepted(rule) || self.follows_owner(rule).unwrap_or(true) {
            return Ok(());
        }
        self.not_clamped = self.change.clamp(allowed, &Counter::new(self.cluster, Some(&[])))?;
        self.sizes.take();
        let got = self.sizes(&counter)?.1.pods();
        if got <= allowed {
            let verb = if self.cluster.cx.settings.monitor {
                "is only monitored, and would clamp"
            } else {
                "clamped"
            };
            out.annotate_change("clamped", &rule.spec.name);
            out.warn(self.count_field(&asked), format!("{rule} {verb} {} replicas to {got}", asked.pods()));
        }
        Ok(())
    }

    pub(super) fn check_size(&mut self, rule: &'a Rule, out: &mut Findings) -> Result<(), Failure> {
        if self.skips(rule, &keys::MAX_RESOURCES) {
            return self
                .change
                .proposed()
                .map_or(Ok(()), |object| uncounted::unknown_kind(self.cluster, rule, object, out));
        }
        let (before, after) = self.usages(rule)?;
        let mut denials = limits::resource_denials(self.cluster, rule, before.as_ref(), &after);
        if let Some((field, message)) =
            limits::replica_denial(rule, before.as_ref().map(|before| &*before.size), &after.size)
        {
            match (rule.spec.over_max_replicas, self.not_clamped) {
                (Excess::Clamp, _) if self.is_rollout_step() => {
                    rule.warn(out, &field, "the ReplicaSet of a Deployment is not clamped, since its rollout would never end; add Deployment to the rule's kinds");
                }
                (Excess::Clamp, Some(why)) => {
                    denials.push((field, format!("{message} (it cannot be clamped: {why})")))
                }
                _ => denials.push((field, message)),
            }
        }
        let is_bare =
            || !self.change.proposed().and_then(Owner::of).is_some_and(|owner| running::is_summed(&owner));
        let is_new_pod = self.change.stored().is_none() && self.interpreter.is_pod();
        denials.extend(claims::missing_denials(rule, is_new_pod && is_bare(), &after, out));
        denials.extend(gpus::variable_denials(rule, before.as_ref(), &after, out));
        if denials.is_empty() {
            let denials = self.rollout_denials(rule, before.as_ref(), &after)?;
            self.deny(rule, denials.into_iter().map(|denial| self.blame(denial)).collect(), out);
            self.warn_uncounted(rule, before.as_ref(), &after, out);
        } else {
            denials.extend(rollout::surge_denials(rule, before.as_ref(), &after));
        }
        let denials = denials.into_iter().map(|denial| self.blame(denial)).collect();
        self.deny_unless_child(rule, denials, out);
        Ok(())
    }

    fn rollout_denials(
        &self,
        rule: &'a Rule,
        before: Option<&Usage<'_>>,
        after: &Usage<'_>,
    ) -> Result<Vec<Denial>, Failure> {
        let mut denials = rollout::surge_denials(rule, before, after);
        let Some(kind) = self.interpreter.kind() else { return Ok(denials) };
        let (stored, proposed) = (self.change.stored(), self.change.proposed());
        if let (Some(stored), Some(revisions), Some(before)) = (stored, &kind.history, before) {
            let (counter, usages) = (rule.counter(self.cluster), (before, after));
            denials.extend(rollout::old_template_denials(
                &counter,
                rule,
                revisions,
                (stored, proposed),
                usages,
            )?);
        }
        let objects = stored.zip(proposed);
        denials.extend(objects.and_then(|objects| rollout::rollback_denial(rule, &kind, objects)));
        Ok(denials)
    }

    fn warn_uncounted(
        &self,
        rule: &'a Rule,
        before: Option<&Usage<'_>>,
        after: &Usage<'_>,
        out: &mut Findings,
    ) {
        uncounted::notes(rule, after, out);
        uncounted::no_ceiling(rule, after, out);
        self.uncapped.warn(self.cluster, &self.rules, rule, after, out);
        let Some(object) = self.change.proposed() else { return };
        let stored = self.change.stored();
        uncounted::script_counts_less(self.cluster, self.interpreter, rule, (stored, object), after, out);
        if let (Some(kind), Some(stored), Some(before)) = (self.interpreter.kind(), stored, before) {
            uncounted::kept_pods(rule, &kind, (stored, object), (before, after), out);
        }
        if self.cluster.cx.request.subresource == "resize" {
            uncounted::resize(rule, object, before, after, out);
        }
    }
}
