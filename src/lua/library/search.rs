//! `string.find`, `string.match` and `string.gmatch`.

use super::pattern::{self, Capture, Match};
use super::string::byte_range;
use crate::lua::costs;
use crate::lua::engine::{Call, Result, Value, internal_error};

// The positions of the values in the state of a `gmatch` iterator.
const SUBJECT: usize = 0;
const PATTERN: usize = 1;
const NEXT_START: usize = 2;

/// A value that a match returns.
enum Piece {
    Text(Vec<u8>),
    Position(usize),
}

pub fn find(call: &mut Call<'_>) -> Result<()> {
    let (subject, pattern) = (call.bounded_string(1)?, call.bounded_string(2)?);
    // gopher-lua finds the empty pattern at the very start, wherever the search begins.
    let start = if pattern.is_empty() { 0 } else { start(call, &subject)? };
    let found = if call.argument(4).is_truthy() {
        let offset = memchr::memmem::find(&subject[start..], &pattern);
        let searched = offset.unwrap_or(subject.len() - start) + pattern.len();
        call.vm.charge(costs::find_plain(searched))?;
        offset.map(|offset| Match {
            range: start + offset..start + offset + pattern.len(),
            captures: Vec::new(),
        })
    } else {
        pattern::search(&subject, &pattern, start, &call.vm)?
    };
    let Some(found) = found else { return call.push(Value::Nil) };
    let mut pieces = vec![Piece::Position(found.range.start + 1), Piece::Position(found.range.end)];
    pieces.extend(captured(&subject, &found.captures));
    push_pieces(call, pieces)
}

pub fn first_match(call: &mut Call<'_>) -> Result<()> {
    let (subject, pattern) = (call.bounded_string(1)?, call.bounded_string(2)?);
    let found = pattern::search(&subject, &pattern, start(call, &subject)?, &call.vm)?;
    // gopher-lua returns no value at all for a failed match, not nil.
    let pieces = found.map(|found| captured_or_whole(&subject, found)).unwrap_or_default();
    push_pieces(call, pieces)
}

pub fn gmatch(call: &mut Call<'_>) -> Result<()> {
    let subject = call.scanned_string(1)?;
    let subject = call.vm.new_string(&subject)?;
    let pattern = call.scanned_string(2)?;
    let pattern = call.vm.new_string(&pattern)?;
    let function = call.vm.new_function("gmatch", next_match, &[subject, pattern, Value::Num(0.0)]);
    call.push(function)
}

fn next_match(call: &mut Call<'_>) -> Result<()> {
    let (subject, pattern) = (*call.state(SUBJECT)?, *call.state(PATTERN)?);
    let Value::Num(start) = *call.state(NEXT_START)? else {
        return Err(internal_error("gmatch has lost its position"));
    };
    let start = start as usize;
    let (subject, pattern) = (call.vm.bytes(subject), call.vm.bytes(pattern));
    if start > 0 && pattern.starts_with(b"^") {
        return Ok(());
    }
    let Some(found) = pattern::search(subject, pattern, start, &call.vm)? else { return Ok(()) };
    // After an empty match, move on by one byte.
    let resume = found.range.end.max(found.range.start + 1);
    let pieces = captured_or_whole(subject, found);
    *call.state(NEXT_START)? = Value::Num(resume as f64);
    push_pieces(call, pieces)
}

fn start(call: &Call<'_>, subject: &[u8]) -> Result<usize> {
    Ok(byte_range(subject.len(), call.optional_integer(3)?.unwrap_or(1), -1).start)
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

fn push_pieces(call: &mut Call<'_>, pieces: Vec<Piece>) -> Result<()> {
    pieces.into_iter().try_for_each(|piece| match piece {
        Piece::Text(text) => call.push_string(text),
        Piece::Position(position) => call.push_number(position as f64),
    })
}
