//! Walking two structural schemas side by side.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::budget::Work;
use super::cel::{self, KeptRules};
use super::definition::Version;
use super::schema::{Place, RESOURCE_MEMBERS, Schema};
use super::wording::{self, RATCHETING, UNPROVED};
use super::{Change, Class, Concerns, Effect, Step, constraints};
use crate::json::push_key;

/// What a visit to one field takes of the room, in which a byte of a finding counts as one.
const VISIT: usize = 32;

/// What the new schema is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Clients write through it, so it validates too.
    Writing,
    /// It only prunes and defaults.
    Reading,
}

pub struct Walk<'w, 'a> {
    /// Each change has no version yet, and its location starts at the root of the new schema.
    pub(super) found: Vec<Change>,
    pub(super) work: &'w mut Work,
    rules: cel::Model<'a>,
    usage: Use,
}

/// What the schema of `new` does to the objects that are valid in `old`.
pub fn compare<'a>(old: &Version<'a>, new: &Version<'a>, usage: Use, work: &mut Work) -> Vec<Change> {
    let mut walk = Walk { found: Vec::new(), work, rules: cel::Model::default(), usage };
    // Switching pruning on for a whole CRD is one finding, which the caller makes.
    let old = Schema::root(old.schema, old.keeps_unknown && new.keeps_unknown);
    let new = Schema::root(new.schema, new.keeps_unknown);
    walk.compare(&Place::new(&old, &new, None), false);
    walk.found
}

/// Where a change is, from its [`Place`].
#[derive(Clone, Copy)]
enum At<'k> {
    /// In this keyword of the new schema, or in none if it is empty.
    Keyword(&'k str),
    Member(&'k str),
}

/// The old and the new schema of a member that is not among the properties. `None` if such a member is pruned.
type Others<'a> = (Option<Schema<'a>>, Option<Schema<'a>>);

impl<'a> Walk<'_, 'a> {
    fn report(
        &mut self,
        place: &Place<'_, 'a>,
        at: At<'_>,
        effect: Effect,
        concerns: Concerns,
        message: String,
    ) {
        if self.work.room.0 == 0 {
            return;
        }
        let (member, keyword) = match at {
            At::Member(name) => (Some(Step::Property(name)), ""),
            At::Keyword(keyword) => (None, keyword),
        };
        let (mut field, mut location, mut path) =
            (String::new(), String::from("schema.openAPIV3Schema"), Vec::new());
        for step in Vec::from_iter(place.steps()).into_iter().rev().chain(member) {
            path.push(match step {
                Step::Property(name) => {
                    push_key(&mut field, name);
                    location.push_str(".properties");
                    push_key(&mut location, name);
                    Step::Property(name.to_owned())
                }
                Step::Items => {
                    (field, location) = (field + "[]", location + ".items");
                    Step::Items
                }
                Step::Values => {
                    (field, location) = (field + "[*]", location + ".additionalProperties");
                    Step::Values
                }
            });
        }
        if !keyword.is_empty() {
            push_key(&mut location, keyword);
        }
        self.work.room.spend(location.len() + 2 * field.len() + message.len());
        // To require the status itself concerns those who write the rest.
        let requires_it = effect == Effect::Refuses && member.is_some() && place.parent.is_none();
        let is_status =
            matches!(path.first(), Some(Step::Property(name)) if name == "status") && !requires_it;
        let class = if is_status { Class::StatusOnly } else { effect.class() };
        self.found.push(Change { field, class, path, concerns, ..Change::new(effect, location, message) });
    }

    /// `is_always_set` says that every valid object had this value, so that a new default changes nothing.
    pub(super) fn compare(&mut self, place: &Place<'_, 'a>, is_always_set: bool) {
        let Place { old, new, .. } = *place;
        let (before, after) = (old.type_name(), new.type_name());
        if self.work.room.spend(VISIT).is_none()
            || before != after && !self.compare_types(place, &before, &after)
        {
            return;
        }
        if old.has_constraints || new.has_constraints {
            self.compare_constraints(place, is_always_set);
        }
        if matches!(&*before, "array" | "") && !(old.items.is_null() && new.items.is_null()) {
            self.compare(&Place::new(&old.item(), &new.item(), Some((Step::Items, place))), false);
        }
        if matches!(&*before, "object" | "") {
            let others = (old.other_member(), new.other_member());
            if !(old.properties.is_empty() && new.properties.is_empty() && new.required.is_empty()) {
                self.compare_properties(place, &others);
            }
            self.compare_other_members(place, &others);
        }
    }

    /// Returns whether the stored values keep their shape, so that what lies below can be compared.
    fn compare_types(&mut self, place: &Place<'_, 'a>, before: &str, after: &str) -> bool {
        let (&Place { old, new, .. }, at) = (place, At::Keyword("type"));
        let name = |name: &str| wording::shortened(if name.is_empty() { "any" } else { name });
        let changes = || format!("the type changes from {} to {}", name(before), name(after));
        if matches!(
            (before, after),
            (_, "") | ("integer", "number") | ("integer" | "string", "integer or string")
        ) {
            if let Some((rule, _)) =
                (self.usage == Use::Writing).then(|| KeptRules::reader_of(place)).flatten()
            {
                let message = format!("{}, and the CEL rule {rule} reads the field; {UNPROVED}", changes());
                self.report(place, at, Effect::MayRefuse, Concerns::Set, message);
            }
            return true;
        }
        if before.is_empty() && new.keeps_unknown {
            let message = format!("{}; values of other types are refused {RATCHETING}", changes());
            self.report(place, at, Effect::Refuses, Concerns::Set, message);
            return true;
        }
        let has_members =
            |schema: &Schema<'_>| !(schema.properties.is_empty() && schema.additional.is_null());
        let prunes = (has_members(old) || has_members(&old.item())) && !new.keeps_unknown;
        let effect = if prunes { Effect::Prunes } else { Effect::ChangesMeaning };
        let message = changes()
            + "; objects with the old type are refused, and typed clients cannot decode the stored ones";
        self.report(place, at, effect, Concerns::Set, message);
        false
    }

    fn compare_properties(&mut self, place: &Place<'_, 'a>, others: &Others<'a>) {
        let Place { old, new, .. } = *place;
        let (was_required, is_full) = (old.required_names(), LazyCell::new(|| new.may_have_too_many()));
        if self.usage == Use::Writing && !old.required.has_same_text(new.required) {
            self.compare_required(place, &was_required);
        }
        let is_metadata = old.never_prunes && matches!(place.parent, Some((Step::Property("metadata"), _)));
        let pairs = old.properties.paired_with(new.properties);
        self.work.room.spend(VISIT * (pairs.len() + was_required.len()));
        for (name, earlier, later) in pairs {
            if old.never_prunes == new.never_prunes && earlier.has_same_text(later) {
                continue;
            }
            let is_implied = |schema: &Schema<'_>| {
                schema.implies_member(&name) || is_metadata && matches!(&*name, "name" | "generateName")
            };
            let (earlier, later) = match (earlier.is_null(), later.is_null()) {
                (false, true) if is_implied(new) => continue,
                (false, true) => (Some(old.child(earlier)), others.1),
                (false, false) if is_implied(new) => {
                    (Some(Schema::new(earlier, true)), Some(Schema::new(later, true)))
                }
                (false, false) if is_implied(old) => (
                    Some(Schema { keeps_unknown: name == "metadata", ..old.child(earlier) }),
                    Some(new.child(later)),
                ),
                (false, false) => (Some(old.child(earlier)), Some(new.child(later))),
                (true, _) if is_implied(old) => {
                    let later = Schema::new(later, is_implied(new));
                    (Some(Schema { kind: later.kind, ..Schema::new(earlier, true) }), Some(later))
                }
                (true, _) => (others.0, Some(new.child(later))),
            };
            match (earlier, later) {
                (Some(earlier), Some(later)) => {
                    let member = Place::new(&earlier, &later, Some((Step::Property(&name), place)));
                    self.compare(&member, was_required.contains(&name));
                }
                (Some(_), None) => {
                    let message = "the field is removed; stored values are pruned, and strict clients that send it are refused";
                    self.report(place, At::Member(&name), Effect::Prunes, Concerns::Set, message.into());
                }
                (None, Some(later))
                    if self.usage == Use::Writing && !later.node.get("default").is_null() && *is_full =>
                {
                    let message = "the new field's default counts towards maxProperties; objects that are at that limit are refused";
                    self.report(place, At::Member(&name), Effect::Refuses, Concerns::Absent, message.into());
                }
                // A member that used to be pruned was in no stored object.
                (None, _) => {}
            }
        }
    }

    fn compare_required(&mut self, place: &Place<'_, 'a>, was_required: &BTreeSet<Cow<'_, str>>) {
        let (before, after) = (place.old.members(), place.new.members());
        for name in place.new.required_names().iter().filter(|name| !was_required.contains(*name)) {
            let has_default = after.get(name).is_some_and(|property| !property.get("default").is_null());
            let is_always_there = has_default || place.old.is_root && place.old.implies_member(name);
            if !is_always_there {
                let was = if before.contains_key(name) { "was optional" } else { "is new" };
                let message = format!(
                    "the field {was} and is now required; objects that lack it are refused \
                     (ratcheting lets a stored object lack it only while the field's parent stays the same)"
                );
                self.report(place, At::Member(name), Effect::Refuses, Concerns::Absent, message);
            }
        }
    }

    /// Compares what happens to members that are not among the properties.
    fn compare_other_members(&mut self, place: &Place<'_, 'a>, others: &Others<'a>) {
        let Place { old, new, .. } = *place;
        let message = match others {
            (Some(_), None) if old.additional.is_null() => {
                "x-kubernetes-preserve-unknown-fields changes from true to false, which switches pruning on; stored fields that the schema lacks are lost"
            }
            (Some(_), None) => "additionalProperties is removed; the stored entries of the map are pruned",
            (Some(earlier), Some(later)) if !(old.additional.is_null() && new.additional.is_null()) => {
                return self.compare(&Place::new(earlier, later, Some((Step::Values, place))), false);
            }
            (None, None)
                if old.has_constraints
                    && old.implies_member("metadata")
                    && !new.implies_member("metadata") =>
            {
                "x-kubernetes-embedded-resource changes from true to false; its stored apiVersion, kind and metadata are pruned"
            }
            _ => return,
        };
        // A property that is removed is a finding of its own.
        let mut kept = BTreeSet::<String>::new();
        for schema in [old, new] {
            kept.extend(schema.properties.entries_or_empty().map(|(name, _)| name.into_owned()));
        }
        kept.extend(RESOURCE_MEMBERS.into_iter().filter(|name| new.implies_member(name)).map(String::from));
        if others.0.is_some() || RESOURCE_MEMBERS.iter().any(|name| !kept.contains(*name)) {
            let concerns = Concerns::MembersExcept(Vec::from_iter(kept));
            self.report(place, At::Keyword(""), Effect::Prunes, concerns, message.into());
        }
    }

    fn compare_constraints(&mut self, place: &Place<'_, 'a>, is_always_set: bool) {
        let (&Place { old, new, .. }, mut keywords) = (place, BTreeSet::new());
        for (key, before, after) in old.node.paired_with(new.node) {
            let is_wanted = match &*key {
                "type" | "description" | "properties" | "items" | "additionalProperties" | "required" => {
                    false
                }
                "default" | "nullable" => true,
                _ => self.usage == Use::Writing,
            };
            self.work.room.spend(if is_wanted { before.raw().len() + after.raw().len() } else { 1 });
            if is_wanted && !before.same_as(after) {
                keywords.extend(constraints::group_of(&key));
            }
        }
        for keyword in keywords {
            let (before, after) = (old.node.get(keyword), new.node.get(keyword));
            let changes = |who: &str| format!("{}; {who}", wording::changes(keyword, before, after));
            let (effect, concerns, message) = match keyword {
                "default" if !(before.is_null() && is_always_set) => {
                    let effect = if before.is_null() { Effect::AddsDefault } else { Effect::ChangesDefault };
                    let message = changes("a manifest that leaves the field out gives another object");
                    (effect, Concerns::Absent, message)
                }
                "nullable" if before.is_true() && !new.node.is_null() => {
                    (Effect::ChangesMeaning, Concerns::Null, changes("stored nulls are dropped"))
                }
                "nullable" if after.is_true() && !old.node.get("default").is_null() => {
                    (Effect::ChangesDefault, Concerns::Set, changes("a null no longer gets the default"))
                }
                cel::RULES => {
                    for message in cel::new_rules(place, &mut self.rules, &mut self.work.proofs) {
                        self.report(place, At::Keyword(keyword), Effect::MayRefuse, Concerns::Set, message);
                    }
                    continue;
                }
                "allOf" | "anyOf" | "oneOf" | "not"
                    if !after.is_empty() && !self.is_looser(keyword, old, new) =>
                {
                    (Effect::MayRefuse, Concerns::Set, changes(UNPROVED))
                }
                _ => {
                    let found = constraints::tightening(keyword, old, new, self.work);
                    let found = found.or_else(|| (keyword == "format").then(|| dropped_format(place))?);
                    let Some((effect, message)) = found else { continue };
                    (effect, Concerns::Set, message)
                }
            };
            self.report(place, At::Keyword(keyword), effect, concerns, message);
        }
    }
}

/// A format decides the type that CEL sees, so dropping it changes the rules that read the field.
fn dropped_format(place: &Place<'_, '_>) -> Option<(Effect, String)> {
    let seen = constraints::cel_type(place.old).filter(|_| constraints::cel_type(place.new).is_none())?;
    let (rule, reads_old) = KeptRules::reader_of(place)?;
    let changes = wording::changes("format", place.old.node.get("format"), place.new.node.get("format"));
    let message = format!(
        "{changes}, so the CEL rule {rule} sees a string and not {seen}; objects that passed it may be refused"
    );
    Some((if reads_old { Effect::MayRefuse } else { Effect::Refuses }, message))
}
