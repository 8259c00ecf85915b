//! Walking two structural schemas side by side.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::constraints::{self, shown};
use super::{Budget, Change, Version, cel, is_true, items};
use crate::json::{Node, push_key};

/// One breaking change of a schema.
pub struct Found {
    pub field: String,
    /// From the root of the new schema.
    location: String,
    message: String,
    pub effect: Effect,
}

impl Found {
    pub fn in_version(self, old: &Version<'_>, new: &Version<'_>) -> Change {
        old.change(
            &self.field,
            format!("{}.schema.openAPIV3Schema{}", new.location, self.location),
            self.message,
        )
    }
}

/// Who a change breaks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Only this one leaves alone the objects that are stored and not written again.
    Refuses,
    ChangesMeaning,
    /// A value that had no default gets one.
    AddsDefault,
    Prunes,
}

/// One schema, or none if a value is not described.
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    pub node: Node<'a>,
    pub kind: Node<'a>,
    pub properties: Node<'a>,
    items: Node<'a>,
    additional: Node<'a>,
    pub required: Node<'a>,
    /// Whether fields that it does not describe survive here.
    pub keeps_unknown: bool,
    /// Whether that holds for everything below too.
    never_prunes: bool,
    /// Whether it has a keyword beyond these and the description.
    has_constraints: bool,
}

impl<'a> Schema<'a> {
    fn new(node: Node<'a>, never_prunes: bool) -> Self {
        let none = node.absent();
        // Under `additionalProperties: true` a value may have any type, but its own members are pruned.
        let is_open = never_prunes || node.is_null();
        let mut schema = Self {
            node,
            kind: none,
            properties: none,
            items: none,
            additional: none,
            required: none,
            keeps_unknown: is_open,
            never_prunes: is_open,
            has_constraints: false,
        };
        for (key, value) in node.entries().into_iter().flatten() {
            match &*key {
                "type" => schema.kind = value,
                "description" => {}
                "properties" => schema.properties = value,
                "items" => schema.items = value,
                "additionalProperties" if value.raw() != "false" => schema.additional = value,
                "required" => schema.required = value,
                "x-kubernetes-preserve-unknown-fields" => schema.keeps_unknown |= is_true(value),
                _ => schema.has_constraints = true,
            }
        }
        schema
    }

    fn child(&self, node: Node<'a>) -> Self {
        Self::new(node, self.never_prunes)
    }

    /// What a list keeps of unknown fields, its items keep.
    fn item(&self) -> Self {
        let item = self.child(self.items);
        Self { keeps_unknown: item.keeps_unknown || self.keeps_unknown, ..item }
    }

    /// The schema of a member that is not among the properties. `None` if such a member is pruned.
    pub fn other_member(&self) -> Option<Self> {
        (!self.additional.is_null() || self.keeps_unknown).then(|| self.child(self.additional))
    }

    /// `integer or string`, a type, or empty for any value.
    fn type_name(&self) -> Cow<'a, str> {
        match self.has_constraints && is_true(self.node.get("x-kubernetes-int-or-string")) {
            true if self.kind.is_null() => "integer or string".into(),
            _ => self.kind.text().unwrap_or_default(),
        }
    }

    /// Whether an object that sets all properties is over `maxProperties`.
    fn may_have_too_many(&self) -> bool {
        let count = || self.properties.entries().map_or(0, Iterator::count) as i64;
        self.has_constraints
            && self.node.get("maxProperties").int().is_ok_and(|most| most.is_some_and(|most| most < count()))
    }

    fn required_names(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        items(self.required).filter_map(|name| name.text().ok())
    }

    /// The API server knows some members of a resource, whether or not its schema names them.
    fn implies_member(&self, name: &str, at: At<'_>) -> bool {
        match name {
            "apiVersion" | "kind" | "metadata" => {
                at.is_none() || is_true(self.node.get("x-kubernetes-embedded-resource"))
            }
            "name" | "generateName" => {
                self.never_prunes && matches!(at, Some(Path { step: Step::Property("metadata"), .. }))
            }
            _ => false,
        }
    }
}

/// A step from a schema to one below it.
#[derive(Clone, Copy)]
enum Step<'k> {
    Property(&'k str),
    Items,
    Values,
}

/// The steps from the root, last first. Most schemas have no finding, so paths are made only for those that do.
struct Path<'p> {
    step: Step<'p>,
    parent: Option<&'p Path<'p>>,
}

type At<'p> = Option<&'p Path<'p>>;

struct Walk<'b> {
    found: Vec<Found>,
    budget: &'b mut Budget,
}

/// Each schema comes with whether its CRD switches pruning off.
pub fn compare(old: (Node<'_>, bool), new: (Node<'_>, bool), budget: &mut Budget) -> Vec<Found> {
    let mut walk = Walk { found: Vec::new(), budget };
    // Switching pruning on for a whole CRD is one finding, which the caller makes.
    walk.compare(Schema::new(old.0, old.1 && new.1), Schema::new(new.0, new.1), None, false);
    walk.found
}

impl Walk<'_> {
    /// `keyword` is where the change is in the new schema.
    fn report(&mut self, at: At<'_>, keyword: &str, effect: Effect, message: String) {
        let steps = Vec::from_iter(std::iter::successors(at, |path| path.parent).map(|path| path.step));
        let (mut field, mut location) = (String::new(), String::from("."));
        for step in steps.into_iter().rev() {
            match step {
                Step::Property(name) => {
                    push_key(&mut field, name);
                    location.push_str(".properties");
                    push_key(&mut location, name);
                }
                Step::Items => (field, location) = (field + "[]", location + ".items"),
                Step::Values => (field, location) = (field + "[*]", location + ".additionalProperties"),
            }
        }
        let location =
            [location.get(1..).unwrap_or_default(), if keyword.is_empty() { "" } else { "." }, keyword]
                .concat();
        self.found.push(Found { field, location, message, effect });
    }

    /// `is_always_set` says that every valid object had this value, so that a new default changes nothing.
    fn compare(&mut self, old: Schema<'_>, new: Schema<'_>, at: At<'_>, is_always_set: bool) {
        let (before, after) = (old.type_name(), new.type_name());
        let is_wider = matches!(
            (&*before, &*after),
            (_, "") | ("integer", "number") | ("integer" | "string", "integer or string")
        );
        if before != after && !is_wider {
            let before = if before.is_empty() { "any" } else { &before };
            let message = format!(
                "the type changes from {before} to {after}; objects with the old type are refused, and stored ones fail to decode"
            );
            let has_members =
                |schema: &Schema<'_>| !(schema.properties.is_empty() && schema.additional.is_null());
            let prunes = (has_members(&old) || has_members(&old.item())) && !new.keeps_unknown;
            return self.report(
                at,
                "type",
                if prunes { Effect::Prunes } else { Effect::ChangesMeaning },
                message,
            );
        }
        if old.has_constraints || new.has_constraints {
            self.compare_constraints(&old, &new, at, is_always_set);
        }
        if matches!(&*before, "array" | "") && !(old.items.is_null() && new.items.is_null()) {
            self.compare(old.item(), new.item(), Some(&Path { step: Step::Items, parent: at }), false);
        }
        if matches!(&*before, "object" | "") {
            self.compare_members(&old, &new, at);
        }
    }

    fn compare_members(&mut self, old: &Schema<'_>, new: &Schema<'_>, at: At<'_>) {
        if !(old.properties.is_empty() && new.properties.is_empty() && new.required.is_empty()) {
            self.compare_properties(old, new, at);
        }
        self.compare_other_members(old, new, at);
    }

    fn compare_properties(&mut self, old: &Schema<'_>, new: &Schema<'_>, at: At<'_>) {
        let mut was_required = BTreeSet::new();
        was_required.extend(old.required_names());
        if !old.required.has_same_text(new.required) {
            self.compare_required(old, new, at, &was_required);
        }
        for (name, earlier, later) in old.properties.paired_with(new.properties) {
            if old.never_prunes == new.never_prunes && earlier.has_same_text(later) {
                continue;
            }
            let path = Path { step: Step::Property(&name), parent: at };
            let (earlier, later) = match (earlier.is_null(), later.is_null()) {
                (false, true) if new.implies_member(&name, at) => continue,
                (false, true) => (Some(old.child(earlier)), new.other_member()),
                (false, false) if new.implies_member(&name, at) => {
                    (Some(Schema::new(earlier, true)), Some(Schema::new(later, true)))
                }
                (false, false) => (Some(old.child(earlier)), Some(new.child(later))),
                (true, _) if old.implies_member(&name, at) => {
                    let later = Schema::new(later, true);
                    (Some(Schema { kind: later.kind, ..Schema::new(earlier, true) }), Some(later))
                }
                (true, _) => (old.other_member(), Some(new.child(later))),
            };
            match (earlier, later) {
                (Some(earlier), Some(later)) => {
                    self.compare(earlier, later, Some(&path), was_required.contains(&name));
                }
                (Some(_), None) => {
                    let message = "the field is removed; stored values are pruned, and strict clients that send it are refused";
                    self.report(Some(&path), "", Effect::Prunes, message.into());
                }
                (None, Some(later)) if !later.node.get("default").is_null() && new.may_have_too_many() => {
                    let message = "the new field's default counts towards maxProperties; objects that are at that limit are refused";
                    self.report(Some(&path), "default", Effect::Refuses, message.into());
                }
                // A member that used to be pruned was in no stored object.
                (None, _) => {}
            }
        }
    }

    fn compare_required(
        &mut self,
        old: &Schema<'_>,
        new: &Schema<'_>,
        at: At<'_>,
        was_required: &BTreeSet<Cow<'_, str>>,
    ) {
        let (before, after) =
            (old.properties.sorted().unwrap_or_default(), new.properties.sorted().unwrap_or_default());
        for name in new.required_names().filter(|name| !was_required.contains(name)) {
            let has_default = after.get(&name).is_some_and(|property| !property.get("default").is_null());
            let is_always_there = has_default || at.is_none() && old.implies_member(&name, at);
            if !is_always_there {
                let was = if before.contains_key(&name) { "was optional" } else { "is new" };
                let message =
                    format!("the field {was} and is now required; objects that lack it are refused");
                let path = Path { step: Step::Property(&name), parent: at };
                self.report(Some(&path), "", Effect::Refuses, message);
            }
        }
    }

    /// Compares what happens to members that are not among the properties.
    fn compare_other_members(&mut self, old: &Schema<'_>, new: &Schema<'_>, at: At<'_>) {
        match (old.other_member(), new.other_member()) {
            (Some(_), None) if old.additional.is_null() => {
                let message = "x-kubernetes-preserve-unknown-fields changes from true to false, which switches pruning on; stored fields that the schema lacks are lost";
                self.report(at, "", Effect::Prunes, message.into());
            }
            (Some(_), None) => self.report(
                at,
                "",
                Effect::Prunes,
                "additionalProperties is removed; the stored entries of the map are pruned".into(),
            ),
            (Some(earlier), Some(later)) if !(old.additional.is_null() && new.additional.is_null()) => {
                self.compare(earlier, later, Some(&Path { step: Step::Values, parent: at }), false);
            }
            _ => {}
        }
    }

    fn compare_constraints(&mut self, old: &Schema<'_>, new: &Schema<'_>, at: At<'_>, is_always_set: bool) {
        let mut keywords = BTreeSet::new();
        for schema in [old, new] {
            let changed = |(key, _): &(Cow<'_, str>, Node<'_>)| {
                !matches!(
                    &**key,
                    "type" | "description" | "properties" | "items" | "additionalProperties" | "required"
                ) && !old.node.get(key).same_as(new.node.get(key))
            };
            keywords.extend(
                schema
                    .node
                    .entries()
                    .into_iter()
                    .flatten()
                    .filter(changed)
                    .map(|(key, _)| constraints::group_of(&key).to_owned()),
            );
        }
        for keyword in &keywords {
            let (before, after) = (old.node.get(keyword), new.node.get(keyword));
            let changes =
                |who: &str| format!("{keyword} changes from {} to {}; {who}", shown(before), shown(after));
            match keyword.as_str() {
                "default" if !(before.is_null() && is_always_set) => {
                    self.report(
                        at,
                        keyword,
                        if before.is_null() { Effect::AddsDefault } else { Effect::ChangesMeaning },
                        changes("objects that leave the field out change their meaning"),
                    );
                }
                "nullable" if is_true(before) && !new.node.is_null() => {
                    self.report(at, keyword, Effect::ChangesMeaning, changes("stored nulls are dropped"));
                }
                "nullable" if is_true(after) && !old.node.get("default").is_null() => {
                    self.report(
                        at,
                        keyword,
                        Effect::ChangesMeaning,
                        changes("a null no longer gets the default"),
                    );
                }
                "x-kubernetes-validations" => {
                    for message in cel::new_rules(old, new, self.budget) {
                        self.report(at, keyword, Effect::Refuses, message);
                    }
                }
                "allOf" | "anyOf" | "oneOf" | "not"
                    if !after.is_empty() && !self.is_looser(keyword, old, new) =>
                {
                    self.report(at, keyword, Effect::Refuses, changes(constraints::UNPROVEN));
                }
                _ => {
                    if let Some(message) = constraints::tightening(keyword, old, new, self.budget) {
                        self.report(at, keyword, Effect::Refuses, message);
                    }
                }
            }
        }
    }

    /// Whether every value that passes the branch `old` passes `new`. Branches only validate, so nothing is pruned.
    fn implies(&mut self, old: Node<'_>, new: Node<'_>) -> bool {
        self.budget.spend(1 + (old.raw().len() + new.raw().len()) / 8).is_some() && {
            let mut walk = Walk { found: Vec::new(), budget: self.budget };
            walk.compare(
                Schema::new(old, true),
                Schema::new(new, true),
                Some(&Path { step: Step::Items, parent: None }),
                false,
            );
            walk.found.iter().all(|found| found.location.ends_with(".default"))
        }
    }

    /// Whether the new value of a keyword that combines branches passes all that the old schema passed.
    fn is_looser(&mut self, keyword: &str, old: &Schema<'_>, new: &Schema<'_>) -> bool {
        let (before, after) = (old.node.get(keyword), new.node.get(keyword));
        // No old object passes a branch that requires a member which used to be pruned.
        let is_for_new_member = |branch: Node<'_>| {
            let mut names = items(branch.get("required")).filter_map(|name| name.text().ok());
            old.other_member().is_none()
                && names.any(|name| {
                    old.properties.get(&name).is_null() && new.properties.get(&name).get("default").is_null()
                })
        };
        match keyword {
            "not" => is_for_new_member(after) || !before.is_null() && self.implies(after, before),
            "allOf" => items(after)
                .all(|later| items(before).chain([old.node]).any(|earlier| self.implies(earlier, later))),
            "anyOf" if before.is_empty() => {
                let is_type = |name| {
                    items(after).any(|branch| {
                        branch.get("type").is(name) && branch.entries().is_ok_and(|keys| keys.count() == 1)
                    })
                };
                old.type_name() == "integer or string" && is_type("integer") && is_type("string")
                    || items(after).any(|later| self.implies(old.node, later))
            }
            "anyOf" => items(before).all(|earlier| items(after).any(|later| self.implies(earlier, later))),
            // A wider branch may overlap another, and then a value passes two.
            _ => {
                let count = |list: Node<'_>, branch: Node<'_>| {
                    items(list).filter(|other| other.same_as(branch)).count()
                };
                !before.is_empty()
                    && self
                        .budget
                        .spend(items(before).count().saturating_mul(after.raw().len() / 8))
                        .is_some()
                    && items(before).all(|earlier| count(before, earlier) == count(after, earlier))
                    && items(after).all(|later| count(before, later) > 0 || is_for_new_member(later))
            }
        }
    }
}
