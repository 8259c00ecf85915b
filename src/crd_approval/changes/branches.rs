//! `allOf`, `anyOf`, `oneOf` and `not`.

use super::Class;
use super::schema::{Place, Schema};
use super::walk::Walk;
use crate::json::Node;

impl<'a> Walk<'_, 'a> {
    /// Whether every value that passes the branch `old` passes `new`. Branches only validate, so nothing is pruned.
    fn implies(&mut self, old: Node<'a>, new: Node<'a>) -> bool {
        self.work.proofs.spend(1 + (old.raw().len() + new.raw().len()) / 8).is_some() && {
            let earlier = std::mem::take(&mut self.found);
            self.compare(&Place::new(&Schema::new(old, true), &Schema::new(new, true), None), false);
            let found = std::mem::replace(&mut self.found, earlier);
            found.iter().all(|change| change.effect.class() == Class::ChangesDefault)
        }
    }

    /// Whether the new value of a keyword that combines branches passes all that the old schema passed.
    pub(super) fn is_looser(&mut self, keyword: &str, old: &Schema<'a>, new: &Schema<'a>) -> bool {
        let (before, after) = (old.node.get(keyword), new.node.get(keyword));
        let (old_members, new_members) = (old.members(), new.members());
        let was_pruning = old.other_member().is_none();
        // No old object passes a branch that requires a member which used to be pruned.
        let is_for_new_member = |branch: Node<'_>| {
            let mut names = branch.get("required").items_or_empty().filter_map(|name| name.text().ok());
            was_pruning
                && names.any(|name| {
                    !old_members.contains_key(&name)
                        && new_members.get(&name).is_none_or(|member| member.get("default").is_null())
                })
        };
        match keyword {
            "not" => is_for_new_member(after) || !before.is_null() && self.implies(after, before),
            "allOf" => after.items_or_empty().all(|later| {
                before.items_or_empty().chain([old.node]).any(|earlier| self.implies(earlier, later))
            }),
            "anyOf" if before.is_empty() => {
                let is_type = |name| {
                    after.items_or_empty().any(|branch| {
                        branch.get("type").is(name) && branch.entries().is_ok_and(|keys| keys.count() == 1)
                    })
                };
                old.type_name() == "integer or string" && is_type("integer") && is_type("string")
                    || after.items_or_empty().any(|later| self.implies(old.node, later))
            }
            "anyOf" => before
                .items_or_empty()
                .all(|earlier| after.items_or_empty().any(|later| self.implies(earlier, later))),
            // A wider branch may overlap another, and then a value passes two.
            _ => {
                let count = |list: Node<'_>, branch: Node<'_>| {
                    list.items_or_empty().filter(|other| other.same_as(branch)).count()
                };
                let cost = before
                    .items_or_empty()
                    .count()
                    .saturating_mul((before.raw().len() + after.raw().len()) / 8);
                !before.is_empty()
                    && self.work.proofs.spend(cost).is_some()
                    && before.items_or_empty().all(|earlier| count(before, earlier) == count(after, earlier))
                    && after
                        .items_or_empty()
                        .all(|later| count(before, later) > 0 || is_for_new_member(later))
            }
        }
    }
}
