//! Whether a CEL rule asks for more than the old rules did. Rules are compared by their `&&` and `||`, and never run.

use super::constraints::{UNPROVEN, shortened};
use super::schema::Schema;
use super::{Budget, is_true, items};
use crate::json::{Node, quote};

const RULES: &str = "x-kubernetes-validations";

/// Deeper nesting is compared as text.
const MAX_DEPTH: usize = 16;

/// A message for each rule of `new` that the rules of `old` do not imply.
pub fn new_rules(old: &Schema<'_>, new: &Schema<'_>, budget: &mut Budget) -> Vec<String> {
    let [before, after] =
        [old, new].map(|schema| Vec::from_iter(items(schema.node.get(RULES)).map(Rule::read)));
    let has = |rules: &[Rule], rule: &Rule| {
        rules.iter().any(|other| (&other.code, other.on_create) == (&rule.code, rule.on_create))
    };
    if budget.spend(before.len().saturating_mul(after.len())).is_none() {
        return vec![format!("the CEL rules change; {UNPROVEN}")];
    }
    let dropped = Vec::from_iter(before.iter().filter(|rule| !has(&after, rule)));
    let mut messages = Vec::new();
    let added = Vec::from_iter(after.iter().filter(|rule| !has(&before, rule)));
    for rule in &added {
        // A rule with `oldSelf` does not run on every write, so it promises less.
        let binds = |other: &&Rule| {
            other.on_create == rule.on_create
                && (!other.code.contains("oldSelf") || rule.code.contains("oldSelf"))
        };
        let premises = Vec::from_iter(before.iter().filter(binds).map(|other| &*other.code));
        if !(Proof { old, new, budget }).follows(&premises, &rule.code, MAX_DEPTH) {
            messages.push(match dropped[..] {
                [only] if added.len() == 1 => {
                    format!("the CEL rule changes from {} to {}; {UNPROVEN}", only.shown, rule.shown)
                }
                _ => format!("the CEL rule {} is new; {UNPROVEN}", rule.shown),
            });
        }
    }
    messages
}

struct Rule {
    /// Without the blanks outside strings, except one between two words.
    code: String,
    shown: String,
    /// `optionalOldSelf`.
    on_create: bool,
}

impl Rule {
    fn read(rule: Node<'_>) -> Self {
        let (text, mut code, mut is_after_blank) =
            (rule.get("rule").text().unwrap_or_default(), String::new(), false);
        for (_, character, place) in scan(&text) {
            if character.is_whitespace() && place.is_some() {
                is_after_blank = true;
                continue;
            }
            if std::mem::take(&mut is_after_blank)
                && character.is_alphanumeric()
                && code.ends_with(char::is_alphanumeric)
            {
                code.push(' ');
            }
            code.push(character);
        }
        Self { code, shown: shortened(quote(text.trim())), on_create: is_true(rule.get("optionalOldSelf")) }
    }
}

/// Each character with its offset, and with its depth in brackets unless it is in a string. A bracket is outside itself.
fn scan(code: &str) -> impl Iterator<Item = (usize, char, Option<usize>)> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    code.char_indices().map(move |(offset, character)| {
        let outside = depth;
        match (quote, character) {
            (Some(_), _) if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        (offset, character, quote.is_none().then_some(outside.min(depth)))
    })
}

/// The operands of `operator` at the top level of `code`.
fn split<'c>(code: &'c str, operator: &str) -> Vec<&'c str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (offset, ..) in scan(code).filter(|(.., depth)| *depth == Some(0)) {
        let (before, rest) = code.split_at(offset);
        // `.?` selects an optional field.
        if offset >= start && rest.starts_with(operator) && !before.ends_with('.') {
            parts.push(before.get(start..).unwrap_or_default());
            start = offset + operator.len();
        }
    }
    parts.push(code.get(start..).unwrap_or_default());
    parts
}

/// The outermost operator of an expression.
enum Form<'c> {
    All(Vec<&'c str>),
    Any(Vec<&'c str>),
    /// `condition ? consequence : true`.
    If(&'c str, &'c str),
    Other(&'c str),
}

fn form(mut code: &str) -> Form<'_> {
    while let Some(inner) = code.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
        && scan(code).filter(|(.., depth)| *depth == Some(0)).count() == 2
    {
        code = inner;
    }
    match (&split(code, "?")[..], split(code, "||"), split(code, "&&")) {
        ([condition, rest], ..) => {
            rest.strip_suffix(":true").map_or(Form::Other(code), |then| Form::If(condition, then))
        }
        ([_], any, _) if any.len() > 1 => Form::Any(any),
        ([_], _, all) if all.len() > 1 => Form::All(all),
        _ => Form::Other(code),
    }
}

struct Proof<'p, 'o, 'n> {
    old: &'p Schema<'o>,
    new: &'p Schema<'n>,
    budget: &'p mut Budget,
}

impl Proof<'_, '_, '_> {
    /// Whether `goal` holds wherever all `premises` do. False if that cannot be shown.
    fn follows(&mut self, premises: &[&str], goal: &str, depth: usize) -> bool {
        let size = premises.iter().map(|premise| premise.len()).sum::<usize>() + goal.len();
        let Some(depth) = depth.checked_sub(1).filter(|_| self.budget.spend(size).is_some()) else {
            return false;
        };
        let goal_form = form(goal);
        let by_goal = match goal_form {
            Form::All(ref parts) => return parts.iter().all(|part| self.follows(premises, part, depth)),
            Form::Any(ref parts) => parts.iter().any(|part| self.follows(premises, part, depth)),
            Form::If(condition, then) => self.is_never(condition) || self.follows(premises, then, depth),
            Form::Other(code) => {
                code == "true"
                    || code
                        .strip_prefix('!')
                        .is_some_and(|negated| is_operand(negated) && self.is_never(negated))
            }
        };
        by_goal
            || premises.iter().any(|premise| match (form(premise), &goal_form) {
                (Form::All(parts), _) => self.follows(&parts, goal, depth),
                (Form::Any(parts), _) => parts.iter().all(|part| self.follows(&[part], goal, depth)),
                (Form::If(known, then), Form::If(asked, wanted)) => {
                    known == *asked && self.follows(&[then], wanted, depth)
                }
                (Form::Other(known), Form::Other(asked)) => known == *asked || is_looser_bound(known, asked),
                _ => false,
            })
    }

    /// Whether `condition` is false for every old object.
    fn is_never(&self, condition: &str) -> bool {
        let is_false = |code: &str| self.is_absent_member(code) || self.is_new_choice(code) == Some(true);
        match form(condition) {
            Form::All(parts) => parts.into_iter().any(is_false),
            Form::Other(code) => is_false(code),
            _ => false,
        }
    }

    /// Whether `code` is `has(self.x)` for a new member with no default, which used to be pruned.
    fn is_absent_member(&self, code: &str) -> bool {
        code.strip_prefix("has(self.").and_then(|rest| rest.strip_suffix(')')).is_some_and(|name| {
            let (before, after) = (self.old.properties.get(name), self.new.properties.get(name));
            self.old.other_member().is_none()
                && before.is_null()
                && !after.is_null()
                && after.get("default").is_null()
        })
    }

    /// Whether `code` is `self.x=='a'` for a required member whose old enum lacks that value.
    fn is_new_choice(&self, code: &str) -> Option<bool> {
        let (name, value) = code.strip_prefix("self.")?.strip_suffix('\'')?.split_once("=='")?;
        let choices = self.old.properties.get(name).get("enum");
        let is_required = items(self.old.required).any(|required| required.is(name));
        Some(
            is_required
                && !choices.is_empty()
                && !value.contains(['\'', '\\'])
                && !items(choices).any(|choice| choice.is(value)),
        )
    }
}

/// Whether a `!` before `code` negates all of it.
fn is_operand(code: &str) -> bool {
    scan(code).all(|(_, character, depth)| {
        depth != Some(0) || character.is_alphanumeric() || matches!(character, '(' | ')')
    })
}

/// Whether two comparisons differ only in a number, and `asked` allows more, as from `x<=5` to `x<=9`.
fn is_looser_bound(known: &str, asked: &str) -> bool {
    fn parts(code: &str) -> Option<(&str, f64)> {
        let (left, number) = code.split_at(code.rfind(['<', '>', '='])? + 1);
        let comparisons = scan(left)
            .filter(|(_, character, depth)| *depth == Some(0) && matches!(character, '<' | '>' | '=' | '?'));
        let is_one_comparison = comparisons.count() == 1 + usize::from(left.ends_with('='));
        Some((left, number.parse().ok().filter(|_| is_one_comparison)?))
    }
    parts(known).zip(parts(asked)).is_some_and(|((left, old), (same, new))| {
        left == same
            && (left.trim_end_matches('=').ends_with('<') && new >= old
                || left.trim_end_matches('=').ends_with('>') && new <= old)
    })
}
