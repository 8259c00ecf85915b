//! JSON as YAML in kubectl's layout, which YAML 1.1 and 1.2 readers both read back unchanged.

use std::fmt::Write;

use super::scalar;
use crate::json::{Kind, Node};

/// A key that is longer than this needs the explicit `? key` form.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// One YAML document with no `---` line. Keys keep their order and numbers their digits.
pub fn write(value: Node<'_>) -> String {
    let mut out = String::with_capacity(value.raw().len());
    block(&mut out, value, 0);
    out
}

/// Writes `value` and ends the line. The first line is already indented.
fn block(out: &mut String, value: Node<'_>, indent: usize) {
    match value.kind() {
        Kind::Object if !value.is_empty() => {
            for (position, (key, child)) in value.entries_or_empty().enumerate() {
                pad(out, if position == 0 { 0 } else { indent });
                member(out, &key, child, indent);
            }
        }
        Kind::List if !value.is_empty() => {
            for (position, item) in value.items_or_empty().enumerate() {
                pad(out, if position == 0 { 0 } else { indent });
                out.push_str("- ");
                block(out, item, indent + 2);
            }
        }
        Kind::Object => out.push_str("{}\n"),
        Kind::List => out.push_str("[]\n"),
        Kind::String => string(out, &value.text_or_empty(), indent),
        Kind::Null | Kind::Bool | Kind::Number => out.extend([value.raw(), "\n"]),
    }
}

fn member(out: &mut String, key: &str, value: Node<'_>, indent: usize) {
    let start = out.len();
    word(out, key);
    if out.len() - start > LONGEST_SIMPLE_KEY {
        out.insert_str(start, "? ");
        out.push('\n');
        pad(out, indent);
    }
    if matches!(value.kind(), Kind::Object | Kind::List) && !value.is_empty() {
        let indent = if value.kind() == Kind::List { indent } else { indent + 2 };
        out.push_str(":\n");
        pad(out, indent);
        block(out, value, indent);
    } else {
        out.push_str(": ");
        block(out, value, indent + 2);
    }
}

fn string(out: &mut String, text: &str, indent: usize) {
    let fits_a_block = indent > 0
        && text.contains('\n')
        && !text.starts_with([' ', '\t', '\n'])
        && !text.ends_with("\n\n")
        && text.chars().all(|character| matches!(character, '\n' | '\t') || is_printable(character))
        && !has_log_command(text)
        && !text.lines().any(|line| line.ends_with([' ', '\t']) || line.trim_start().starts_with("::"));
    if !fits_a_block {
        word(out, text);
        out.push('\n');
        return;
    }
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.extend([line, "\n"]);
    }
}

/// Writes a string on one line, in quotes if any reader needs them.
fn word(out: &mut String, text: &str) {
    let has_command = has_log_command(text);
    if is_plain(text) && !has_command {
        return out.push_str(text);
    }
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if is_printable(character) && !(has_command && character == '[') => out.push(character),
            _ => _ = write!(out, "\\u{:04x}", u32::from(character)),
        }
    }
    out.push('"');
}

/// Whether a CI runner would obey a line that holds `text`. GitHub's also obeys a line that starts with `::`.
fn has_log_command(text: &str) -> bool {
    text.contains("##[") || text.contains("##vso[")
}

fn is_plain(text: &str) -> bool {
    if text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':')
    {
        return scalar::is_string(text);
    }
    let starts_well = text.starts_with(|first: char| first.is_alphanumeric() || "/_$(".contains(first))
        || text.strip_prefix("--").is_some_and(|flag| flag.starts_with(char::is_alphabetic));
    // To other readers these are times, base-60 numbers, or numbers too large for kubectl.
    let looks_numeric = text.starts_with(|first: char| first.is_ascii_digit())
        && (text.starts_with("0x")
            || text.chars().all(|c| c.is_ascii_digit() || "+-:._ eETtZob".contains(c)));
    starts_well
        && !looks_numeric
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && text.chars().all(is_printable)
        && scalar::is_string(text)
}

/// Whether a character is safe to write unescaped, in a file and on a terminal.
fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn pad(out: &mut String, width: usize) {
    // Every level is two spaces.
    (0..width / 2).for_each(|_| out.push_str("  "));
}
