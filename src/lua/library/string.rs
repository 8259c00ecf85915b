//! The `string` library.

use std::ops::Range;

use rilua::{LuaResult, Val};

use super::{Call, Functions, format, search, unsupported};

pub const FUNCTIONS: Functions = &[
    ("byte", byte),
    ("char", char),
    ("find", search::find),
    ("format", format::format),
    ("gfind", search::gmatch),
    ("gmatch", search::gmatch),
    ("len", |call| call.give_number(call.string(1)?.len() as f64)),
    ("lower", |call| change_case(call, |c| c.to_lowercase().next())),
    ("match", search::first_match),
    ("reverse", reverse),
    ("sub", sub),
    ("upper", |call| change_case(call, |c| c.to_uppercase().next().filter(|_| c.to_uppercase().len() == 1))),
    ("dump", unsupported),
    ("gsub", unsupported),
    ("rep", unsupported),
];

/// The bytes from `first` to `last`, which count from 1, or from the end if they are negative.
pub fn span(length: usize, first: i64, last: i64) -> Range<usize> {
    let absolute = |position: i64| if position < 0 { position + length as i64 + 1 } else { position };
    let start = (absolute(first) - 1).clamp(0, length as i64);
    start as usize..absolute(last).clamp(start, length as i64) as usize
}

/// As in gopher-lua, a call without positions gives every byte.
fn byte(call: &mut Call<'_>) -> LuaResult<()> {
    let first = call.optional_integer(2)?.unwrap_or(1);
    let last = call.optional_integer(3)?.unwrap_or(if call.count == 2 { first } else { -1 });
    let bytes = piece(call, first, last)?;
    call.give_all(bytes.into_iter().map(|byte| Val::Num(byte.into())))
}

fn char(call: &mut Call<'_>) -> LuaResult<()> {
    let bytes = (1..=call.count).map(|position| Ok(call.integer(position)? as u8));
    call.give_string(bytes.collect::<LuaResult<Vec<u8>>>()?)
}

fn sub(call: &mut Call<'_>) -> LuaResult<()> {
    call.give_string(piece(call, call.integer(2)?, call.optional_integer(3)?.unwrap_or(-1))?)
}

fn piece(call: &Call<'_>, first: i64, last: i64) -> LuaResult<Vec<u8>> {
    let subject = call.subject(1)?;
    Ok(subject[span(subject.len(), first, last)].to_vec())
}

fn reverse(call: &mut Call<'_>) -> LuaResult<()> {
    let mut bytes = call.scanned(1)?;
    bytes.reverse();
    call.give_string(bytes)
}

/// Go maps each character to one character, so `ß` stays as it is.
fn change_case(call: &mut Call<'_>, change: fn(char) -> Option<char>) -> LuaResult<()> {
    let bytes = call.scanned(1)?;
    call.vm.charge(bytes.len() / if bytes.is_ascii() { 4 } else { 1 })?;
    call.give_string(
        String::from_utf8_lossy(&bytes).chars().map(|c| change(c).unwrap_or(c)).collect::<String>(),
    )
}
