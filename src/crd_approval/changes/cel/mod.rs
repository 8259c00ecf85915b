//! Whether a new CEL rule refuses anything that the old schema and its rules passed. No rule is ever run on an object.

mod evaluate;
mod proof;
mod subject;
mod syntax;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub use self::evaluate::Model;
use self::subject::{Subject, unescaped};
use self::syntax::{Id, Op, tokens};
use super::schema::Place;
use super::wording::{UNPROVED, shortened, shortened_pair};
use super::{Budget, Step};
use crate::json::{Node, quote};

pub const RULES: &str = "x-kubernetes-validations";

/// A proof starts from at most this many rules of one schema, so that its cost does not grow with their number.
const MAX_PREMISES: usize = 24;

struct Rule<'a> {
    text: Cow<'a, str>,
    /// `optionalOldSelf`.
    is_old_optional: bool,
}

impl<'a> Rule<'a> {
    fn all(schema: Node<'a>) -> impl Iterator<Item = Self> {
        schema.get(RULES).items_or_empty().map(|rule| Self {
            text: rule.get("rule").text_or_empty(),
            is_old_optional: rule.get("optionalOldSelf").is_true(),
        })
    }

    /// It is the same for two rules that differ only in blanks and comments.
    fn key(&self) -> String {
        tokens(&self.text).join(" ") + if self.is_old_optional { "?" } else { "" }
    }

    fn keys(schema: Node<'a>) -> BTreeSet<String> {
        let mut keys = BTreeSet::new();
        keys.extend(Self::all(schema).map(|rule| rule.key()));
        keys
    }

    fn reads_old(&self) -> bool {
        self.text.contains("oldSelf") && tokens(&self.text).contains(&"oldSelf")
    }

    /// On one line, and quoted.
    fn shown(&self) -> String {
        quote(&Vec::from_iter(self.text.trim().lines().map(str::trim)).join(" "))
    }
}

/// A message for each new rule at `place` that cannot be shown to pass all that was valid.
pub fn new_rules<'a>(place: &Place<'_, 'a>, model: &mut Model<'a>, budget: &mut Budget) -> Vec<String> {
    let (before, after) = (Rule::keys(place.old.node), Rule::keys(place.new.node));
    let added = Vec::from_iter(Rule::all(place.new.node).filter(|rule| !before.contains(&rule.key())));
    let (dropped, kept): (Vec<_>, Vec<_>) =
        Rule::all(place.old.node).partition(|rule| !after.contains(&rule.key()));
    let mut messages = Vec::new();
    for (position, rule) in added.iter().enumerate() {
        // A rule that is rewritten mostly keeps its position.
        let (earlier, later) = dropped.split_at(position.min(dropped.len()));
        let own = Vec::from_iter(later.iter().chain(earlier.iter().rev()).chain(&kept).take(MAX_PREMISES));
        if budget.lend(|budget| is_harmless(rule, &own, place, model, budget)) {
            continue;
        }
        let what = match &dropped[..] {
            [only] if added.len() == 1 && only.text == rule.text => {
                format!("optionalOldSelf changes in the CEL rule {}", shortened(&rule.shown()))
            }
            [only] if added.len() == 1 => {
                let [before, after] = shortened_pair(&only.shown(), &rule.shown());
                format!("the CEL rule changes from {before} to {after}")
            }
            _ => format!("the CEL rule {} is new", shortened(&rule.shown())),
        };
        let updates = if rule.reads_old() { " (ratcheting does not cover a rule with oldSelf)" } else { "" };
        messages.push(format!("{what}; {UNPROVED}{updates}"));
    }
    messages
}

/// Whether `rule` follows from `own`, which are old rules of its schema, or from those of an object above it.
fn is_harmless<'a>(
    rule: &Rule<'_>,
    own: &[&Rule<'_>],
    place: &Place<'_, 'a>,
    model: &mut Model<'a>,
    budget: &mut Budget,
) -> bool {
    let (mut is_proved, mut place, mut names) =
        (follows(rule, own, place, &[], model, budget), place, Vec::new());
    while let Some((Step::Property(name), parent)) =
        place.parent.filter(|_| is_proved != Some(true) && budget.0 > 0 && !rule.is_old_optional)
    {
        names.insert(0, name);
        place = parent;
        let rules = Vec::from_iter(Rule::all(place.old.node).take(MAX_PREMISES));
        if !rules.is_empty() {
            is_proved = follows(rule, &Vec::from_iter(&rules), place, &names, model, budget);
        }
    }
    is_proved == Some(true)
}

/// Whether `rule`, which is for the field at `names` below `place`, follows from `premises` at `place`.
fn follows<'a>(
    rule: &Rule<'_>,
    premises: &[&Rule<'_>],
    place: &Place<'_, 'a>,
    names: &[&str],
    model: &mut Model<'a>,
    budget: &mut Budget,
) -> Option<bool> {
    budget.spend(premises.iter().chain([&rule]).map(|rule| 1 + rule.text.len() / 2).sum())?;
    let roots = [("self", false), ("oldSelf", rule.is_old_optional)].map(|(name, is_optional)| {
        let name = format!("{name} {} {} {is_optional}", place.old.node.id(), place.new.node.id());
        model
            .add(Op::Name(name.into()), &[], &|| (!is_optional).then(|| Subject::new(*place.old, *place.new)))
    });
    // A rule runs only where its field is set, and one with `oldSelf` only where it was set before.
    let (mut subjects, mut given, reads_old) = (roots, Vec::new(), rule.reads_old());
    for name in names {
        for subject in subjects.iter_mut().take(1 + usize::from(reads_old)) {
            given.push(model.terms.add(Op::Has((*name).into()), &[*subject]));
            *subject = model.terms.add(Op::Select((*name).into()), &[*subject]);
        }
    }
    let (mut goals, mut known) = (Vec::new(), Vec::<Id>::new());
    let goal = model.terms.parse(&rule.text, subjects)?;
    model.terms.conjuncts(goal, &mut goals);
    for premise in premises {
        let always_runs =
            !premise.reads_old() || reads_old && premise.is_old_optional == rule.is_old_optional;
        if let Some(premise) = model.terms.parse(&premise.text, roots).filter(|_| always_runs) {
            model.terms.conjuncts(premise, &mut known);
        }
    }
    budget.spend(goals.len().saturating_mul(known.len()) / 64)?;
    goals.retain(|goal| !known.contains(goal));
    known.truncate(MAX_PREMISES);
    // Premises that have no bearing multiply the cases, so each is tried alone first.
    let attempts =
        || [&[][..]].into_iter().chain(known.chunks(1)).chain((known.len() > 1).then_some(&known[..]));
    Some(
        goals.iter().all(|goal| {
            attempts().any(|some| proof::follows(model, &[&given, some].concat(), *goal, budget))
        }),
    )
}

/// The rules that a schema has before and after, by what they read.
pub struct KeptRules {
    /// For each name that is selected, and for [`Self::ITSELF`] and [`Self::ELEMENTS`], a position in `rules`.
    readers: BTreeMap<String, usize>,
    /// Each as it is shown, with whether it reads `oldSelf`.
    rules: Vec<(String, bool)>,
}

impl KeptRules {
    const ITSELF: &'static str = "";
    const ELEMENTS: &'static str = "[]";

    fn new(place: &Place<'_, '_>) -> Self {
        let (before, mut kept) =
            (Rule::keys(place.old.node), Self { readers: BTreeMap::new(), rules: Vec::new() });
        for rule in Rule::all(place.new.node).filter(|rule| before.contains(&rule.key())) {
            let (mut is_in_has, mut previous) = (false, "");
            for token in tokens(&rule.text) {
                is_in_has = token == "has" || is_in_has && token != ")";
                let read = match (previous, token) {
                    _ if is_in_has => None,
                    (_, "self" | "oldSelf") => Some(Self::ITSELF.into()),
                    (_, "[" | "in") => Some(Self::ELEMENTS.into()),
                    (function, "(") if function != "size" && function.starts_with(char::is_alphabetic) => {
                        Some(Self::ELEMENTS.into())
                    }
                    ("." | "?", name) => Some(unescaped(name)),
                    _ => None,
                };
                // A rule that also runs on a create is the better example.
                if let Some(read) = read
                    && kept
                        .readers
                        .get(&read)
                        .and_then(|at| kept.rules.get(*at))
                        .is_none_or(|(_, reads_old)| *reads_old)
                {
                    kept.readers.insert(read, kept.rules.len());
                }
                previous = token;
            }
            kept.rules.push((shortened(&rule.shown()), rule.reads_old()));
        }
        kept
    }

    /// An unchanged rule that reads the value at `place`, there or above it, and whether it reads `oldSelf`.
    pub fn reader_of(place: &Place<'_, '_>) -> Option<(String, bool)> {
        let (mut place, mut path) = (place, Vec::new());
        loop {
            let kept = place.kept_rules.get_or_init(|| Self::new(place));
            if let Some(position) = kept.readers.get(path.first().copied().unwrap_or(Self::ITSELF))
                && path.iter().all(|name| kept.readers.contains_key(*name))
            {
                return kept.rules.get(*position).cloned();
            }
            let (step, parent) = place.parent?;
            path.push(if let Step::Property(name) = step { name } else { Self::ELEMENTS });
            place = parent;
        }
    }
}
