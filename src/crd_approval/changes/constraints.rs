//! The keywords of one schema that limit its own value.

use super::schema::Schema;
use super::{Budget, is_true, items, missing_items, pattern};
use crate::json::{Node, canonical};

pub const UNPROVEN: &str = "this cannot be proved harmless, so objects that were valid may be refused";

/// A message shows at most this many bytes of a value.
const MAX_SHOWN: usize = 160;

/// The formats that the API server checks. It ignores all others, and dashes in their names.
const CHECKED_FORMATS: &str = "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 \
    creditcard ssn hexcolor rgbcolor byte date duration datetime k8sshortname k8slongname int32 float";

/// A value for a message.
pub fn shown(value: Node<'_>) -> String {
    if value.is_null() { "none".into() } else { shortened(canonical(value)) }
}

pub fn shortened(mut text: String) -> String {
    if text.len() > MAX_SHOWN {
        text.truncate(text.floor_char_boundary(MAX_SHOWN));
        text.push_str("...");
    }
    text
}

/// The keyword under which a change of `keyword` is judged.
pub fn group_of(keyword: &str) -> &str {
    match keyword {
        "exclusiveMaximum" => "maximum",
        "exclusiveMinimum" => "minimum",
        "x-kubernetes-list-map-keys" => "x-kubernetes-list-type",
        keyword => keyword,
    }
}

fn number(value: Node<'_>) -> Option<f64> {
    value.raw().parse().ok()
}

/// What is wrong with the change of a keyword, if it refuses a value that was valid.
pub fn tightening(keyword: &str, old: &Schema<'_>, new: &Schema<'_>, budget: &mut Budget) -> Option<String> {
    let (before, after) = (old.node.get(keyword), new.node.get(keyword));
    let changes =
        |who: &str| Some(format!("{keyword} changes from {} to {}; {who}", shown(before), shown(after)));
    let has_no_strings = !old.kind.is_null() && !old.kind.is("string");
    match keyword {
        "pattern" | "maxLength" | "minLength" if has_no_strings => None,
        "maxLength" | "minLength" if pattern_implies_length(keyword, old, after, budget) => None,
        "maximum" | "minimum" | "maxLength" | "minLength" | "maxItems" | "minItems" | "maxProperties"
        | "minProperties" => limit(keyword, old, new),
        "x-kubernetes-list-type" => {
            let (before, after) = (list_type(old), list_type(new));
            let who = "server-side apply merges the list in another way, and repeated items may be refused";
            (before != after && !new.node.is_null())
                .then(|| format!("the list type changes from {before} to {after}; {who}"))
        }
        "x-kubernetes-map-type" if before.is("atomic") != after.is("atomic") && !new.node.is_null() => {
            changes("server-side apply merges the object in another way")
        }
        "x-kubernetes-embedded-resource" if is_true(after) => {
            changes("objects with no apiVersion and kind here are refused")
        }
        "x-kubernetes-embedded-resource" if is_true(before) && !new.keeps_unknown => {
            changes("its stored metadata is pruned")
        }
        _ if after.is_empty() => None,
        "enum" if before.is_empty() => {
            let is_every_boolean = old.kind.is("boolean")
                && ["true", "false"].iter().all(|value| items(after).any(|item| item.raw() == *value));
            changes("objects with any other value are refused").filter(|_| !is_every_boolean)
        }
        "enum" => {
            let lost = shortened(missing_items(before, after).join(", "));
            changes(&format!("objects with {lost} are refused")).filter(|_| !lost.is_empty())
        }
        "pattern" => {
            let (before, after) = (before.text().unwrap_or_default(), after.text().unwrap_or_default());
            let values: Vec<_> = items(old.node.get("enum")).filter_map(|value| value.text().ok()).collect();
            let is_harmless = match values.is_empty() {
                true => pattern::includes(&after, &before, budget),
                false => pattern::matches_all(&after, &values, budget),
            };
            changes(UNPROVEN).filter(|_| is_harmless != Some(true))
        }
        "format" => {
            let [before, after] =
                [before, after].map(|format| format.text().unwrap_or_default().replace('-', ""));
            let is_wider = before == after
                || after == "uuid" && before.starts_with("uuid")
                || after == "isbn" && before.starts_with("isbn")
                || after == "int32" && fits_32_bits(old);
            let is_checked = CHECKED_FORMATS.split(' ').any(|format| format == after);
            changes("values in any other format are refused").filter(|_| is_checked && !is_wider)
        }
        "multipleOf" => {
            let step = number(before).or(old.kind.is("integer").then_some(1.0));
            let divides =
                step.zip(number(after)).is_some_and(|(step, divisor)| (step / divisor).fract() == 0.0);
            changes("objects with other numbers are refused").filter(|_| !divides)
        }
        "uniqueItems" if is_true(after) => changes("lists that repeat an item are refused"),
        _ => None,
    }
}

fn pattern_implies_length(keyword: &str, old: &Schema<'_>, length: Node<'_>, budget: &mut Budget) -> bool {
    let Some((pattern, length)) = old.node.get("pattern").text().ok().zip(length.int().ok().flatten()) else {
        return false;
    };
    let times = if keyword == "maxLength" { format!("0,{length}") } else { format!("{length},") };
    !pattern.is_empty() && pattern::includes(&format!(r"^[\s\S]{{{times}}}$"), &pattern, budget) == Some(true)
}

fn fits_32_bits(schema: &Schema<'_>) -> bool {
    let fits = |key| number(schema.node.get(key)).is_some_and(|bound| bound.abs() <= i32::MAX.into());
    schema.kind.is("integer") && fits("minimum") && fits("maximum")
}

/// Such as `atomic` or `map by "name", "port"`.
fn list_type(schema: &Schema<'_>) -> String {
    let mut keys = std::collections::BTreeSet::new();
    keys.extend(items(schema.node.get("x-kubernetes-list-map-keys")).map(canonical));
    match &*schema.node.get("x-kubernetes-list-type").text().unwrap_or_default() {
        "" => "atomic".into(),
        "map" => format!("map by {}", Vec::from_iter(keys).join(", ")),
        name => name.into(),
    }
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
    let is_exclusive = |schema: &Schema<'_>| is_of_number && is_true(schema.node.get(flag));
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
        "minProperties" => Some(inclusive(items(old.required).count() as f64)),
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
        && items(choices).all(|value| measure(value).is_some_and(|size| inclusive(size) <= after));
    if all_choices_fit || stated(old).into_iter().chain(implied).any(|before| before <= after) {
        return None;
    }
    let text = |schema: &Schema<'_>| {
        shown(schema.node.get(keyword)) + if is_exclusive(schema) { " (exclusive)" } else { "" }
    };
    let side = if sign > 0.0 { "above" } else { "below" };
    Some(format!("{keyword} changes from {} to {}; objects {side} it are refused", text(old), text(new)))
}
