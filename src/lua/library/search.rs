//! `string.find`, `string.match` and `string.gmatch`.

use rilua::{LuaError, LuaResult, Val};

use super::pattern::{self, Capture, Match};
use super::string::span;
use super::{Call, iterator, upvalues};
use crate::lua::limits::SCANNED_PER_STEP;

/// A value that a match returns.
enum Piece {
    Text(Vec<u8>),
    Position(usize),
}

pub fn find(call: &mut Call<'_>) -> LuaResult<()> {
    let (subject, pattern) = (call.subject(1)?, call.subject(2)?);
    // gopher-lua finds the empty pattern at the very start, wherever the search begins.
    let start = if pattern.is_empty() { 0 } else { start(call, &subject)? };
    let found = if call.get(4).is_truthy() {
        let offset = memchr::memmem::find(&subject[start..], &pattern);
        call.vm.charge(2 + (offset.unwrap_or(subject.len() - start) + pattern.len()) / SCANNED_PER_STEP)?;
        offset.map(|offset| Match {
            range: start + offset..start + offset + pattern.len(),
            captures: Vec::new(),
        })
    } else {
        pattern::search(&subject, &pattern, start, &call.vm.run.budget)?
    };
    let Some(found) = found else { return call.give(Val::Nil) };
    let mut pieces = vec![Piece::Position(found.range.start + 1), Piece::Position(found.range.end)];
    pieces.extend(captured(&subject, &found.captures));
    give(call, pieces)
}

pub fn first_match(call: &mut Call<'_>) -> LuaResult<()> {
    let (subject, pattern) = (call.subject(1)?, call.subject(2)?);
    let found = pattern::search(&subject, &pattern, start(call, &subject)?, &call.vm.run.budget)?;
    // gopher-lua returns no value at all for a failed match, not nil.
    let pieces = found.map(|found| captured_or_whole(&subject, found)).unwrap_or_default();
    give(call, pieces)
}

pub fn gmatch(call: &mut Call<'_>) -> LuaResult<()> {
    let mut state = [Val::Nil, Val::Nil, Val::LightUserdata(0)];
    for (position, kept) in (1..=2).zip(&mut state) {
        let text = call.scanned(position)?;
        *kept = call.vm.new_string(&text)?;
    }
    let function = iterator(&mut call.vm, "gmatch", &state);
    call.give(function)
}

pub fn next_match(call: &mut Call<'_>) -> LuaResult<()> {
    let Some(&mut [.., subject, pattern, Val::LightUserdata(start)]) = upvalues(call.vm.lua) else {
        return Err(LuaError::ErrorHandler);
    };
    let (subject, pattern) = (call.vm.bytes(subject), call.vm.bytes(pattern));
    if start > 0 && pattern.starts_with(b"^") {
        return Ok(());
    }
    let Some(found) = pattern::search(subject, pattern, start, &call.vm.run.budget)? else { return Ok(()) };
    let resume = found.range.end.max(found.range.start + 1);
    let pieces = captured_or_whole(subject, found);
    if let Some([.., start]) = upvalues(call.vm.lua) {
        *start = Val::LightUserdata(resume);
    }
    give(call, pieces)
}

fn start(call: &Call<'_>, subject: &[u8]) -> LuaResult<usize> {
    Ok(span(subject.len(), call.optional_integer(3)?.unwrap_or(1), -1).start)
}

fn captured(subject: &[u8], captures: &[Capture]) -> Vec<Piece> {
    let piece = |capture: &Capture| match *capture {
        Capture::Closed(start, end) => Piece::Text(subject[start..end].to_vec()),
        Capture::Open(position) | Capture::Position(position) => Piece::Position(position + 1),
    };
    captures.iter().map(piece).collect()
}

fn captured_or_whole(subject: &[u8], found: Match) -> Vec<Piece> {
    let whole = [Capture::Closed(found.range.start, found.range.end)];
    captured(subject, if found.captures.is_empty() { &whole } else { &found.captures })
}

fn give(call: &mut Call<'_>, pieces: Vec<Piece>) -> LuaResult<()> {
    pieces.into_iter().try_for_each(|piece| match piece {
        Piece::Text(text) => call.give_string(text),
        Piece::Position(position) => call.give_number(position as f64),
    })
}
