//! What lifts a denial: an owner that the rule has admitted, or an exception.

use std::rc::Rc;

use super::{Review, Sizes};
use crate::admission::exceptions::{self, Outcome};
use crate::admission::{Code, Failure, Findings};
use crate::json::Node;
use crate::kinds::{Owner, Size};
use crate::workloads::counter::Counter;
use crate::workloads::rule::{Denial, Rule};
use crate::workloads::running::lineage::{Lineage, Link};
use crate::workloads::{ceiling, owner};

impl<'a> Review<'a, '_> {
    /// Whether the object was made for an owner that the rule covers. That costs a read, so it is asked
    /// only about an object that would otherwise be denied or clamped.
    pub(super) fn follows_owner(&self, rule: &'a Rule) -> Result<bool, Failure> {
        let Some(object) = self.change.proposed().filter(|object| Owner::of(*object).is_some()) else {
            return Ok(false);
        };
        let Ok(usage) = rule.limits_size().then(|| self.usages(rule)).transpose() else { return Ok(false) };
        let child = usage.as_ref().map(|(_, after)| after);
        owner::follows_owner(self.cluster, rule, (&self.subject, object), child)
    }

    pub fn deny_unless_child(&self, rule: &'a Rule, denials: Vec<Denial>, out: &mut Findings) {
        if denials.is_empty() {
            return;
        }
        match self.follows_owner(rule) {
            Ok(true) => return,
            Ok(false) => {}
            Err(failure) => owner_was_not_checked(&failure, out),
        }
        self.deny(rule, denials, out);
    }

    pub(super) fn deny(&self, rule: &Rule, denials: Vec<Denial>, out: &mut Findings) {
        let exception = (!denials.is_empty()).then(|| self.exception(rule)).flatten();
        denials.into_iter().for_each(|denial| rule.deny_unless(exception.as_ref(), out, denial));
    }

    /// An exception for a workload covers its Pods and its autoscalers. One of an unknown kind has no size for its other
    /// children to follow, so those share its exception too.
    fn exception(&self, rule: &Rule) -> Option<Outcome> {
        self.exception_at(rule, |(_, after)| after)
    }

    /// Whether the stored workload is within the ceiling of an exception, and the change takes it past that.
    pub(super) fn outgrows_exception(&self, rule: &Rule) -> bool {
        matches!(self.exception(rule), Some(Outcome::Exceeded(..)))
            && self
                .exception_at(rule, |(before, _)| before.unwrap_or_default())
                .is_some_and(|old| old.is_in_force())
    }

    fn exception_at(&self, rule: &Rule, size: fn(Sizes<'a>) -> Rc<Size<'a>>) -> Option<Outcome> {
        let cx = self.cluster.cx;
        exceptions::for_request(cx, &rule.id).next()?;
        let lineage = self.change.proposed().and_then(|object| Lineage::read(self.cluster, object).ok());
        let is_pod = self.interpreter.is_pod();
        let owners = lineage.iter().flat_map(|lineage| &lineage.links);
        let owners = owners.filter(|link| is_pod && link.stored.is_some() || !link.is_counted_at_apply());
        let name = cx.request.name_or_start().ok()?;
        let own = Some((&*cx.request.kind, &*name)).filter(|_| cx.request.subresource.is_empty());
        let subjects = [(&*self.subject.kind, &*self.subject.name)]
            .into_iter()
            .chain(own)
            .chain(owners.map(Link::subject));
        let count = |counter: &Counter<'a>| counter.usage_as(self.interpreter, size(self.sizes(counter)?));
        let excess = |ceiling: Node<'_>| ceiling::excess(self.cluster, (ceiling, 1), count);
        exceptions::find(cx, &Vec::from_iter(subjects), &rule.id, Some(&excess))
    }

    /// Whether the rule should leave the workload unchanged. If a read fails, the checks that follow say so.
    pub fn is_excepted(&self, rule: &Rule) -> bool {
        matches!(self.exception(rule), Some(Outcome::InForce(_) | Outcome::Unknown(_)))
    }
}

pub(super) fn owner_was_not_checked(failure: &Failure, out: &mut Findings) {
    let message = format!("the owner may allow this, but was not checked: {failure}");
    out.deny_as(Code::ClusterRead, "metadata.ownerReferences", message);
}
