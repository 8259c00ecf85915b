//! `string.format`, which in gopher-lua is Go's `fmt.Sprintf`.

use super::base::to_text;
use crate::lua::engine::{Call, Result, Value, Vm, runtime_error};
use crate::lua::{costs, number};

/// The greatest width or precision.
const MAX_WIDTH: usize = 10_000;

/// One `%` directive.
struct Directive<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    /// Zero if the template ends before the verb.
    verb: u8,
}

pub fn format(call: &mut Call<'_>) -> Result<()> {
    let template = call.scanned_string(1)?;
    let mut arguments = call.arguments_from(2).into_iter();
    let (mut rest, mut text) = (&template[..], Vec::new());
    while let Some(percent) = memchr::memchr(b'%', rest) {
        text.extend_from_slice(&rest[..percent]);
        rest = &rest[percent + 1..];
        let directive = Directive::take(&mut rest)?;
        call.vm.charge(costs::format_directive(directive.width, directive.precision.unwrap_or(0)))?;
        let piece = match directive.verb {
            b'%' => b"%".into(),
            0 => b"%!(NOVERB)".into(),
            verb => match arguments.next() {
                Some(value) => directive.apply(&call.vm, value)?,
                None => [b"%!", &[verb][..], b"(MISSING)"].concat(),
            },
        };
        call.vm.check_memory(text.len() + piece.len())?;
        text.extend_from_slice(&piece);
    }
    text.extend_from_slice(rest);
    call.push_string(text)
}

fn take_while<'a>(rest: &mut &'a [u8], wanted: fn(&u8) -> bool) -> &'a [u8] {
    let length = rest.iter().take_while(|byte| wanted(byte)).count();
    let (taken, after) = rest.split_at(length);
    *rest = after;
    taken
}

fn take_number(rest: &mut &[u8]) -> Result<usize> {
    let mut digits = take_while(rest, u8::is_ascii_digit).iter().map(|digit| usize::from(digit - b'0'));
    let number =
        digits.try_fold(0, |number, digit| Some(number * 10 + digit).filter(|sum| *sum <= MAX_WIDTH));
    number.ok_or_else(|| {
        runtime_error(format!("a width or precision in format is too large: the limit is {MAX_WIDTH}"))
    })
}

impl<'a> Directive<'a> {
    fn take(rest: &mut &'a [u8]) -> Result<Self> {
        let flags = take_while(rest, |byte| b"+-# 0".contains(byte));
        let width = take_number(rest)?;
        let mut precision = None;
        if let Some(after_point) = rest.strip_prefix(b".") {
            *rest = after_point;
            precision = Some(take_number(rest)?);
        }
        Ok(Self { flags, width, precision, verb: rest.split_off_first().copied().unwrap_or(0) })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn apply(&self, vm: &Vm<'_>, value: Value) -> Result<Vec<u8>> {
        let length = vm.bytes(value).len();
        vm.charge(match self.verb {
            b's' | b'v' => costs::scan_bytes(length),
            _ => costs::format_encoded_string(length),
        })?;
        let text = to_text(vm, value);
        Ok(match (self.verb, value) {
            (b'd' | b'i' | b'b' | b'o' | b'x' | b'X', Value::Num(value)) => self.integer(value as i64),
            (b'e' | b'E' | b'f' | b'F' | b'g' | b'G', Value::Num(value)) => {
                vm.charge(costs::format_float(value))?;
                self.float(value)
            }
            (b'c', Value::Num(value)) => {
                let character = char::from_u32(value as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
                self.pad("", character.to_string().as_bytes())
            }
            (b'd' | b'i', Value::Str(_)) if number::coerce(&text).is_some() => self.pad("", &text),
            (b'd' | b'i', Value::Str(_)) => self.integer(0),
            (b'x', Value::Str(_)) => self.pad("", hex::encode(text).as_bytes()),
            (b'X', Value::Str(_)) => self.pad("", hex::encode_upper(text).as_bytes()),
            (b's' | b'v', _) => self.pad("", self.truncate(&text)),
            (b'q', _) => self.pad("", quote(self.truncate(&text)).as_bytes()),
            (verb, _) => [b"%!", &[verb][..], b"(", value.type_name().as_bytes(), b"=", &text, b")"].concat(),
        })
    }

    fn integer(&self, value: i64) -> Vec<u8> {
        let size = value.unsigned_abs();
        let (base_prefix, digits) = match self.verb {
            b'b' => ("0b", format!("{size:b}")),
            b'o' => ("0", format!("{size:o}")),
            b'x' => ("0x", format!("{size:x}")),
            b'X' => ("0X", format!("{size:X}")),
            _ => ("", size.to_string()),
        };
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        let prefix = [self.sign(value < 0), if self.has(b'#') { base_prefix } else { "" }].concat();
        self.pad(&prefix, (zeros + &digits).as_bytes())
    }

    fn float(&self, value: f64) -> Vec<u8> {
        if !value.is_finite() {
            return self.pad("", number::to_text(value).as_bytes());
        }
        let (size, decimals) = (value.abs(), self.precision.unwrap_or(6));
        let digits = match self.verb.to_ascii_lowercase() {
            b'e' => number::scientific(size, Some(decimals)),
            b'f' => format!("{size:.decimals$}"),
            _ => number::general(size, self.precision),
        };
        let digits = if self.verb.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits };
        self.pad(self.sign(value.is_sign_negative()), digits.as_bytes())
    }

    fn sign(&self, negative: bool) -> &'static str {
        match negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }

    /// The first characters of `text`, as many as the precision allows.
    fn truncate<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        let end = self.precision.and_then(|count| character_starts(text).nth(count));
        &text[..end.unwrap_or(text.len())]
    }

    fn pad(&self, prefix: &str, text: &[u8]) -> Vec<u8> {
        let prefix = prefix.as_bytes();
        let missing =
            self.width.saturating_sub(prefix.len() + character_starts(text).take(self.width).count());
        if self.has(b'-') {
            [prefix, text, &vec![b' '; missing]].concat()
        } else if self.has(b'0') {
            [prefix, &vec![b'0'; missing], text].concat()
        } else {
            [&vec![b' '; missing], prefix, text].concat()
        }
    }
}

/// The offsets of all bytes that are not UTF-8 continuation bytes.
fn character_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|position| text[*position] & 0xc0 != 0x80)
}

/// A Go string literal.
fn quote(text: &[u8]) -> String {
    let mut quoted = String::from('"');
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c) {
                Some(position) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[position])]),
                None if c.is_ascii_control() => quoted += &format!("\\x{:02x}", u32::from(c)),
                None if c.is_control() || (c.is_whitespace() && c != ' ') => {
                    quoted += &format!("\\u{:04x}", u32::from(c));
                }
                None => quoted.push(c),
            }
        }
        chunk.invalid().iter().for_each(|byte| quoted += &format!("\\x{byte:02x}"));
    }
    quoted + "\""
}
