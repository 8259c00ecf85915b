//! Numbers and their text, by Go's rules.

/// Longer text is not read as a number.
pub const MAX_TEXT_BYTES: usize = 400;

/// The number as an integer, if it is one that fits 64 bits.
pub fn whole(value: f64) -> Option<i64> {
    (value as i64 as f64 == value && value < i64::MAX as f64).then_some(value as i64)
}

/// The text of a number in `tostring` and `..`.
pub fn to_text(value: f64) -> String {
    whole(value).map_or_else(|| general(value, None), |whole| whole.to_string())
}

/// Go's `%g`. Without a precision, it uses the fewest digits that parse to the same number.
pub fn general(value: f64, precision: Option<usize>) -> String {
    let precision = precision.map(|digits| digits.max(1));
    let text = scientific(value, precision.map(|digits| digits - 1));
    let Some((mantissa, exponent)) = text.split_once('e') else { return text };
    if (-4..precision.unwrap_or(6) as i64).contains(&exponent.parse().unwrap_or(0)) {
        return text.parse().unwrap_or(value).to_string();
    }
    let trimmed = mantissa.trim_end_matches('0').trim_end_matches('.');
    format!("{}e{exponent}", if mantissa.contains('.') { trimmed } else { mantissa })
}

/// Go's `%e`: the exponent has a sign and two digits or more.
pub fn scientific(value: f64, decimals: Option<usize>) -> String {
    let text = decimals.map_or_else(|| format!("{value:e}"), |decimals| format!("{value:.decimals$e}"));
    match text.split_once('e') {
        Some((mantissa, exponent)) => format!("{mantissa}e{:+03}", exponent.parse().unwrap_or(0)),
        None if value.is_nan() => "NaN".into(),
        None => if value > 0.0 { "+Inf" } else { "-Inf" }.into(),
    }
}

/// The JSON text of a number. It is `None` for NaN and the infinities.
pub fn to_json(value: f64) -> Option<String> {
    match whole(value) {
        Some(whole) => Some(whole.to_string()),
        None if (1e-6..1e21).contains(&value.abs()) => Some(value.to_string()),
        None => value.is_finite().then(|| scientific(value, None)),
    }
}

/// Lua's `%`, whose result has the sign of the divisor.
pub fn modulo(left: f64, right: f64) -> f64 {
    let rest = left % right;
    if rest != 0.0 && (rest < 0.0) != (right < 0.0) { rest + right } else { rest }
}

fn trimmed(bytes: &[u8]) -> Option<&str> {
    if bytes.len() > MAX_TEXT_BYTES {
        return None;
    }
    let text = std::str::from_utf8(bytes).ok()?;
    Some(text.trim_matches([' ', '\t', '\n']))
}

fn float(text: &str) -> Option<f64> {
    // Go rejects a number that overflows, but accepts the word `inf`.
    text.parse().ok().filter(|value: &f64| value.is_finite() || !text.contains(|c: char| c.is_ascii_digit()))
}

/// Reads a string that is used in arithmetic: `0x10` is hexadecimal, and `010` is octal.
pub fn coerce(bytes: &[u8]) -> Option<f64> {
    let text = trimmed(bytes)?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, base) = match unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None => (unsigned, if unsigned.starts_with('0') { 8 } else { 10 }),
    };
    match i64::from_str_radix(digits, base) {
        Ok(whole) if !digits.starts_with(['+', '-']) => {
            Some(if text.starts_with('-') { -whole } else { whole } as f64)
        }
        _ => float(text),
    }
}

/// Reads a string as gopher-lua's `tonumber` does. An exponent needs a decimal point: `1.0e3`, not `1e3`.
pub fn parse(bytes: &[u8], base: Option<i64>) -> Option<f64> {
    let text = trimmed(bytes)?;
    if text.contains('.') {
        return float(text);
    }
    let (digits, base) = match (base, text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))) {
        (None, Some(digits)) => (digits, 16),
        _ => (text, base.unwrap_or(10)),
    };
    let base = u32::try_from(base).ok().filter(|base| (2..=36).contains(base))?;
    i64::from_str_radix(digits, base).ok().map(|whole| whole as f64)
}
