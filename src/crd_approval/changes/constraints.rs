//! The keywords of one schema that limit its own value.

use std::collections::BTreeSet;

use super::budget::Work;
use super::pattern::{self, Inclusion};
use super::schema::Schema;
use super::wording::{self, RATCHETING, UNPROVED, shortened, shown};
use super::{Effect, cel, missing_items};
use crate::json::{Node, canonical, quote};

/// The formats that the API server checks. It ignores all others, and dashes in their names.
const CHECKED_FORMATS: &str = "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 \
    creditcard ssn hexcolor rgbcolor byte date duration datetime k8sshortname k8slongname int32 float";

/// The keywords that can break something, besides those that give a schema its shape.
#[rustfmt::skip]
const KEYWORDS: [&str; 23] = [
    "default", "nullable", "enum", "pattern", "format", "multipleOf", "uniqueItems", "maximum", "minimum",
    "maxLength", "minLength", "maxItems", "minItems", "maxProperties", "minProperties", "allOf", "anyOf", "oneOf", "not",
    "x-kubernetes-validations", "x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-embedded-resource",
];

/// The keyword under which a change of `keyword` is judged. `None` if it is harmless.
pub fn group_of(keyword: &str) -> Option<&'static str> {
    match keyword {
        "exclusiveMaximum" => Some("maximum"),
        "exclusiveMinimum" => Some("minimum"),
        "x-kubernetes-list-map-keys" => Some("x-kubernetes-list-type"),
        _ => KEYWORDS.into_iter().find(|known| *known == keyword),
    }
}

fn number(value: Node<'_>) -> Option<f64> {
    value.raw().parse().ok()
}

/// What the change of a keyword does, if it breaks anything.
pub fn tightening(
    keyword: &str,
    old: &Schema<'_>,
    new: &Schema<'_>,
    work: &mut Work,
) -> Option<(Effect, String)> {
    let (before, after) = (old.node.get(keyword), new.node.get(keyword));
    let changes =
        |effect, who: &str| Some((effect, format!("{}; {who}", wording::changes(keyword, before, after))));
    let refuses = |whom: &str| changes(Effect::Refuses, &format!("{whom} are refused {RATCHETING}"));
    let has_no_strings = !old.kind.is_null() && !old.kind.is("string");
    match keyword {
        "pattern" | "maxLength" | "minLength" if has_no_strings => None,
        "maximum" | "minimum" | "maxLength" | "minLength" | "maxItems" | "minItems" | "maxProperties"
        | "minProperties" => limit(keyword, old, new)
            .filter(|_| !pattern_implies_length(keyword, old, after, work))
            .map(|message| (Effect::Refuses, message)),
        "x-kubernetes-list-type" if !new.node.is_null() => list_change(old, new),
        "x-kubernetes-map-type" if before.is("atomic") != after.is("atomic") && !new.node.is_null() => {
            changes(Effect::ChangesMerge, "server-side apply merges the object in another way")
        }
        "x-kubernetes-embedded-resource" if after.is_true() => {
            refuses("objects with no apiVersion and kind here")
        }
        _ if after.is_empty() => None,
        "enum" if before.is_empty() => {
            let is_every_boolean = old.kind.is("boolean")
                && ["true", "false"]
                    .iter()
                    .all(|value| after.items_or_empty().any(|item| item.raw() == *value));
            refuses("objects with any other value").filter(|_| !is_every_boolean)
        }
        "enum" => {
            let lost = shortened(&missing_items(before, after).join(", "));
            let message = format!("the enum loses values; objects with {lost} are refused {RATCHETING}");
            (!lost.is_empty()).then_some((Effect::Refuses, message))
        }
        "pattern" => match pattern::includes(&after.text_or_empty(), old.node, work) {
            Inclusion::Holds => None,
            Inclusion::FailsOn(text) if !may_refuse_more_strings(old) => {
                refuses(&format!("values such as {}", shortened(&quote(&text))))
            }
            _ => changes(Effect::MayRefuse, UNPROVED),
        },
        "format" => {
            let [before, after] = [old, new].map(format);
            let is_wider = before == after
                || after == "uuid" && before.starts_with("uuid")
                || after == "isbn" && before.starts_with("isbn")
                || after == "int32" && fits_32_bits(old);
            refuses("values in any other format").filter(|_| is_checked(&after) && !is_wider)
        }
        "multipleOf" => {
            let step = number(before).or(old.kind.is("integer").then_some(1.0));
            let divides =
                step.zip(number(after)).is_some_and(|(step, divisor)| (step / divisor).fract() == 0.0);
            refuses("objects with other numbers").filter(|_| !divides)
        }
        "uniqueItems" if after.is_true() => refuses("lists that repeat an item"),
        _ => None,
    }
}

fn format(schema: &Schema<'_>) -> String {
    schema.node.get("format").text_or_empty().replace('-', "")
}

fn is_checked(format: &str) -> bool {
    CHECKED_FORMATS.split(' ').any(|checked| checked == format)
}

/// The type that a format gives a string in CEL, if it is not a string.
pub fn cel_type(schema: &Schema<'_>) -> Option<&'static str> {
    match &*schema.node.get("format").text().ok()? {
        "date" | "date-time" => Some("a timestamp"),
        "duration" => Some("a duration"),
        "byte" => Some("bytes"),
        _ => None,
    }
}

/// Whether a string that fits the pattern, the enum and the lengths of a schema may still be invalid.
fn may_refuse_more_strings(schema: &Schema<'_>) -> bool {
    let has = |keyword| !schema.node.get(keyword).is_empty();
    let only_names_a_type =
        |branch: Node<'_>| branch.entries().is_ok_and(|mut keys| keys.all(|(key, _)| key == "type"));
    is_checked(&format(schema))
        || [cel::RULES, "allOf", "oneOf", "not"].into_iter().any(has)
        || has("enum") && has("pattern")
        || !schema.node.get("anyOf").items_or_empty().all(only_names_a_type)
}

fn pattern_implies_length(keyword: &str, old: &Schema<'_>, length: Node<'_>, work: &mut Work) -> bool {
    let times = match keyword {
        _ if old.node.get("pattern").is_null() => return false,
        "maxLength" => ["0,", length.raw()].concat(),
        "minLength" => [length.raw(), ","].concat(),
        _ => return false,
    };
    pattern::includes(&format!(r"^[\s\S]{{{times}}}$"), old.node, work) == Inclusion::Holds
}

fn fits_32_bits(schema: &Schema<'_>) -> bool {
    let fits = |key| number(schema.node.get(key)).is_some_and(|bound| bound.abs() <= i32::MAX.into());
    schema.kind.is("integer") && fits("minimum") && fits("maximum")
}

/// A list type such as `atomic` or `map by "name", "port"`, and its keys.
fn list_type(schema: &Schema<'_>) -> (String, BTreeSet<String>) {
    let mut keys = BTreeSet::new();
    keys.extend(schema.node.get("x-kubernetes-list-map-keys").items_or_empty().map(canonical));
    let name = match &*schema.node.get("x-kubernetes-list-type").text_or_empty() {
        "" => "atomic".into(),
        "map" => format!("map by {}", Vec::from_iter(keys.iter().map(String::as_str)).join(", ")),
        name => name.into(),
    };
    (name, keys)
}

fn list_change(old: &Schema<'_>, new: &Schema<'_>) -> Option<(Effect, String)> {
    let ((before, old_keys), (after, new_keys)) = (list_type(old), list_type(new));
    // Items that differ in some keys also differ in more keys, and as a whole.
    let was_unique =
        !old_keys.is_empty() && (after == "set" || old_keys.iter().all(|key| new_keys.contains(key)));
    let has_one_item = number(old.node.get("maxItems")).is_some_and(|most| most <= 1.0);
    let (effect, who) = match after == "atomic" || was_unique || has_one_item {
        true => (Effect::ChangesMerge, "server-side apply merges the list in another way".into()),
        false => (Effect::Refuses, format!("lists that repeat an item or its keys are refused {RATCHETING}")),
    };
    let [from, to] = wording::shortened_pair(&before, &after);
    (before != after).then(|| (effect, format!("the list type changes from {from} to {to}; {who}")))
}

/// A limit as an upper bound: a lower one is negated. Of two equal bounds, an exclusive one is the smaller.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Bound {
    value: f64,
    is_inclusive: bool,
}

fn limit(keyword: &str, old: &Schema<'_>, new: &Schema<'_>) -> Option<String> {
    let (sign, flag) =
        if keyword.starts_with("max") { (1.0, "exclusiveMaximum") } else { (-1.0, "exclusiveMinimum") };
    let is_of_number = keyword.ends_with("imum");
    let is_exclusive = |schema: &Schema<'_>| is_of_number && schema.node.get(flag).is_true();
    let inclusive = |value: f64| Bound { value: sign * value, is_inclusive: true };
    let stated = |schema: &Schema<'_>| {
        let value = sign * number(schema.node.get(keyword))?;
        Some(match (old.kind.is("integer"), is_exclusive(schema)) {
            (true, true) => Bound { value: value.ceil() - 1.0, is_inclusive: true },
            (true, false) => Bound { value: value.floor(), is_inclusive: true },
            (false, is_exclusive) => Bound { value, is_inclusive: !is_exclusive },
        })
    };
    let after = stated(new)?;
    // What the old schema implies, beside what it states.
    let implied = match keyword {
        "minLength" | "minItems" => Some(inclusive(0.0)),
        "minProperties" => Some(inclusive(old.required.items_or_empty().count() as f64)),
        "maxProperties" if old.other_member().is_none() => {
            Some(inclusive(old.properties.entries().map_or(0, Iterator::count) as f64))
        }
        "maximum" if old.node.get("format").is("int32") => Some(inclusive(i32::MAX.into())),
        "minimum" if old.node.get("format").is("int32") => Some(inclusive(i32::MIN.into())),
        _ => None,
    };
    let measure = |value: Node<'_>| match keyword {
        "minLength" | "maxLength" => value.text().ok().map(|text| text.chars().count() as f64),
        _ => number(value).filter(|_| is_of_number),
    };
    let choices = old.node.get("enum");
    let all_choices_fit = !choices.is_empty()
        && choices.items_or_empty().all(|value| measure(value).is_some_and(|size| inclusive(size) <= after));
    if all_choices_fit || stated(old).into_iter().chain(implied).any(|before| before <= after) {
        return None;
    }
    let text = |schema: &Schema<'_>| {
        shown(schema.node.get(keyword)) + if is_exclusive(schema) { " (exclusive)" } else { "" }
    };
    let side = if sign > 0.0 { "above" } else { "below" };
    Some(format!(
        "{keyword} changes from {} to {}; objects {side} it are refused {RATCHETING}",
        text(old),
        text(new)
    ))
}
