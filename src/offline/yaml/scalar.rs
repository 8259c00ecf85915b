//! What an unquoted word means to kubectl: YAML 1.1, without its timestamps and base-60 numbers.

use std::borrow::Cow;

use base64::Engine;
use granit_parser::Tag;

use super::tree::Value;

/// The value of a scalar, or why it has none.
pub fn resolve<'a>(text: Cow<'a, str>, plain: bool, tag: Option<&Tag>) -> Result<Value<'a>, &'static str> {
    let tag = tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default());
    match tag.as_deref() {
        None if plain && is_not_finite(&text) => Err("JSON has no infinity and no NaN; quote the value"),
        None if plain => Ok(literal(&text).map_or(Value::Text(text), Value::Literal)),
        Some(tag @ ("null" | "bool" | "int" | "float")) => {
            let fits = |json: &Cow<'_, str>| match &**json {
                "null" => tag == "null",
                "true" | "false" => tag == "bool",
                number => tag == "float" || tag == "int" && !number.contains(['.', 'e']),
            };
            literal(&text)
                .filter(fits)
                .map(Value::Literal)
                .ok_or("the value is not of the type that its tag names")
        }
        Some("binary") => {
            let digits: String = text.split_ascii_whitespace().collect();
            let bytes =
                base64::prelude::BASE64_STANDARD.decode(digits).map_err(|_| "!!binary takes base64")?;
            Ok(Value::Text(String::from_utf8_lossy(&bytes).into_owned().into()))
        }
        _ => Ok(Value::Text(text)),
    }
}

/// Whether `text` stays a string when it is written with no quotes.
pub fn is_string(text: &str) -> bool {
    literal(text).is_none() && !is_not_finite(text)
}

fn is_not_finite(text: &str) -> bool {
    matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
        || matches!(text, ".nan" | ".NaN" | ".NAN")
}

/// The JSON text of a word that is null, a boolean or a number.
fn literal(text: &str) -> Option<Cow<'static, str>> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some("null".into()),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Some("true".into())
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some("false".into())
        }
        _ if text.starts_with('.') && !has_underscores_between_digits(text) => None,
        _ if text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) => {
            let text: Cow<'_, str> =
                if text.contains('_') { text.replace('_', "").into() } else { text.into() };
            integer(&text).or_else(|| float(&text)).map(Cow::Owned)
        }
        _ => None,
    }
}

fn has_underscores_between_digits(text: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

fn integer(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { "-" } else { "" };
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    match u64::from_str_radix(digits, radix) {
        Ok(0) => Some("0".into()),
        Ok(number) => Some(format!("{sign}{number}")),
        // kubectl would round it. Its digits are kept, since no verdict should change a number.
        Err(_) => (radix == 10).then(|| format!("{sign}{digits}")),
    }
}

/// Written as Go writes it, so that `2.0` is the whole number that the API server gets.
fn float(text: &str) -> Option<String> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(match number.abs() {
        0.0 => "0".into(),
        1e-6..1e21 => format!("{number}"),
        ..1.0 => format!("{number:e}"),
        _ => format!("{number:e}").replace('e', "e+"),
    })
}
