//! The `string` library.

use std::ops::Range;

use super::{format, search, unsupported};
use crate::lua::costs;
use crate::lua::engine::{Call, Library, Result, Value};

pub const LIBRARY: Library = Library {
    name: "string",
    functions: &[
        ("byte", byte),
        ("char", char),
        ("find", search::find),
        ("format", format::format),
        ("gfind", search::gmatch),
        ("gmatch", search::gmatch),
        ("len", |call| call.push_number(call.string(1)?.len() as f64)),
        ("lower", |call| change_case(call, |c| c.to_lowercase().next())),
        ("match", search::first_match),
        ("reverse", reverse),
        ("sub", sub),
        ("upper", |call| change_case(call, single_uppercase)),
        ("dump", unsupported),
        ("gsub", unsupported),
        ("rep", unsupported),
    ],
};

/// The range from position `first` to `last`. Positions count from 1, and negative ones from the end.
pub fn byte_range(length: usize, first: i64, last: i64) -> Range<usize> {
    let absolute = |position: i64| if position < 0 { position + length as i64 + 1 } else { position };
    let start = (absolute(first) - 1).clamp(0, length as i64);
    start as usize..absolute(last).clamp(start, length as i64) as usize
}

/// As in gopher-lua, a call without positions returns every byte.
fn byte(call: &mut Call<'_>) -> Result<()> {
    let first = call.optional_integer(2)?.unwrap_or(1);
    let last = call.optional_integer(3)?.unwrap_or(if call.argument_count == 2 { first } else { -1 });
    let bytes = substring(call, first, last)?;
    call.push_all(bytes.into_iter().map(|byte| Value::Num(byte.into())))
}

fn char(call: &mut Call<'_>) -> Result<()> {
    let bytes = (1..=call.argument_count).map(|position| Ok(call.integer(position)? as u8));
    call.push_string(bytes.collect::<Result<Vec<u8>>>()?)
}

fn sub(call: &mut Call<'_>) -> Result<()> {
    call.push_string(substring(call, call.integer(2)?, call.optional_integer(3)?.unwrap_or(-1))?)
}

fn substring(call: &Call<'_>, first: i64, last: i64) -> Result<Vec<u8>> {
    let subject = call.bounded_string(1)?;
    Ok(subject[byte_range(subject.len(), first, last)].to_vec())
}

fn reverse(call: &mut Call<'_>) -> Result<()> {
    let mut bytes = call.scanned_string(1)?;
    bytes.reverse();
    call.push_string(bytes)
}

/// Go maps each character to exactly one character. So `ß`, whose upper case is `SS`, is not changed.
fn single_uppercase(c: char) -> Option<char> {
    let mut upper = c.to_uppercase();
    if upper.len() == 1 { upper.next() } else { None }
}

fn change_case(call: &mut Call<'_>, change: fn(char) -> Option<char>) -> Result<()> {
    let bytes = call.scanned_string(1)?;
    call.vm.charge(costs::change_case(bytes.len(), bytes.is_ascii()))?;
    call.push_string(
        String::from_utf8_lossy(&bytes).chars().map(|c| change(c).unwrap_or(c)).collect::<String>(),
    )
}
