//! Lua patterns, matched by backtracking. Every attempt is charged to the step budget.

use std::ops::Range;

use crate::lua::costs::{self, COMPARISONS_PER_STEP};
use crate::lua::engine::{Result, Vm, runtime_error};
use crate::lua::limits::{self, Limit};

const MAX_CAPTURES: usize = 32;

/// Where a pattern matched.
pub struct Match {
    pub range: Range<usize>,
    pub captures: Vec<Capture>,
}

#[derive(Clone, Copy)]
pub enum Capture {
    Open(usize),
    Closed(usize, usize),
    /// An empty capture, `()`, which captures its position.
    Position(usize),
}

/// The first match at or after `start`.
pub fn search(subject: &[u8], pattern: &[u8], start: usize, vm: &Vm<'_>) -> Result<Option<Match>> {
    let (pattern, attempts) = match pattern.strip_prefix(b"^") {
        Some(anchored) => (anchored, 1),
        None => (pattern, usize::MAX),
    };
    let mut matcher = Matcher { subject, vm, captures: Vec::new(), uncharged: costs::PATTERN_SEARCH };
    for start in (start..=subject.len()).take(attempts) {
        if let Some(end) = matcher.match_from(start, pattern, 0)? {
            if matcher.captures.iter().any(|capture| matches!(capture, Capture::Open(_))) {
                return Err(runtime_error("malformed pattern: a capture is not closed"));
            }
            return Ok(Some(Match { range: start..end, captures: matcher.captures }));
        }
    }
    Ok(None)
}

struct Matcher<'a> {
    subject: &'a [u8],
    vm: &'a Vm<'a>,
    captures: Vec<Capture>,
    /// Comparisons that do not yet add up to a step.
    uncharged: usize,
}

impl Matcher<'_> {
    fn charge(&mut self, comparisons: usize) -> Result<()> {
        let due = self.uncharged + comparisons;
        self.uncharged = due % COMPARISONS_PER_STEP;
        self.vm.charge(due / COMPARISONS_PER_STEP).map_err(|_| self.vm.stop(Limit::Matching))
    }

    /// Where the match ends, if all of `pattern` matches from `at`.
    fn match_from(&mut self, mut at: usize, mut pattern: &[u8], depth: usize) -> Result<Option<usize>> {
        self.vm.require(depth <= limits::PATTERN, Limit::Pattern)?;
        loop {
            self.charge(costs::PATTERN_ITEM)?;
            let (end, after) = match *pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.subject.len()).then_some(at)),
                [b'(', b')', ref after @ ..] => return self.open(Capture::Position(at), at, after, depth),
                [b'(', ref after @ ..] => return self.open(Capture::Open(at), at, after, depth),
                [b')', ref after @ ..] => return self.close(at, after, depth),
                [b'%', b'b', open, close, ref after @ ..] => (self.balanced(at, open, close)?, after),
                [b'%', digit @ b'0'..=b'9', ref after @ ..] => (self.back_reference(at, digit)?, after),
                _ => match split_class(pattern)? {
                    (class, &[quantifier @ (b'*' | b'+' | b'-' | b'?'), ref after @ ..]) => {
                        return self.repetition(at, class, quantifier, after, depth);
                    }
                    (class, after) => (self.accepts(class, at)?.then_some(at + 1), after),
                },
            };
            let Some(end) = end else { return Ok(None) };
            (at, pattern) = (end, after);
        }
    }

    fn repetition(
        &mut self,
        at: usize,
        class: &[u8],
        quantifier: u8,
        after: &[u8],
        depth: usize,
    ) -> Result<Option<usize>> {
        let mut end = at;
        if quantifier == b'-' {
            loop {
                match self.match_from(end, after, depth + 1)? {
                    None if self.accepts(class, end)? => end += 1,
                    found => return Ok(found),
                }
            }
        }
        while (quantifier != b'?' || end == at) && self.accepts(class, end)? {
            end += 1;
        }
        for end in (at + usize::from(quantifier == b'+')..=end).rev() {
            if let Some(found) = self.match_from(end, after, depth + 1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn open(&mut self, capture: Capture, at: usize, after: &[u8], depth: usize) -> Result<Option<usize>> {
        if self.captures.len() == MAX_CAPTURES {
            return Err(runtime_error(format!(
                "too many captures in a pattern: the limit is {MAX_CAPTURES}"
            )));
        }
        self.captures.push(capture);
        let found = self.match_from(at, after, depth + 1)?;
        if found.is_none() {
            self.captures.pop();
        }
        Ok(found)
    }

    fn close(&mut self, at: usize, after: &[u8], depth: usize) -> Result<Option<usize>> {
        let innermost =
            self.captures.iter().enumerate().rev().find_map(|(position, capture)| match capture {
                Capture::Open(start) => Some((position, *start)),
                _ => None,
            });
        let (position, start) =
            innermost.ok_or_else(|| runtime_error("malformed pattern: ) closes no capture"))?;
        self.captures[position] = Capture::Closed(start, at);
        let found = self.match_from(at, after, depth + 1)?;
        if found.is_none() {
            self.captures[position] = Capture::Open(start);
        }
        Ok(found)
    }

    /// Matches `%bxy`: from an `x` to the `y` that balances it.
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>> {
        if self.subject.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut level = 1_usize;
        for position in at + 1..self.subject.len() {
            self.charge(costs::PATTERN_BALANCED_BYTE)?;
            match self.subject[position] {
                byte if byte == close && level == 1 => return Ok(Some(position + 1)),
                byte if byte == close => level -= 1,
                byte if byte == open => level += 1,
                _ => {}
            }
        }
        Ok(None)
    }

    /// Matches `%1` to `%9`: the text of an earlier capture.
    fn back_reference(&mut self, at: usize, digit: u8) -> Result<Option<usize>> {
        let Some(&Capture::Closed(start, end)) = self.captures.get(usize::from(digit.wrapping_sub(b'1')))
        else {
            return Err(runtime_error("malformed pattern: invalid capture index"));
        };
        self.charge(costs::pattern_back_reference(end - start))?;
        Ok(self.subject[at..].starts_with(&self.subject[start..end]).then_some(at + end - start))
    }

    fn accepts(&mut self, class: &[u8], at: usize) -> Result<bool> {
        self.charge(costs::pattern_class(class.len()))?;
        Ok(self.subject.get(at).is_some_and(|&byte| match *class {
            [b'.'] => true,
            [b'%', name] => in_class(name, byte),
            [b'[', b'^', ref set @ .., b']'] => !in_set(set, byte),
            [b'[', ref set @ .., b']'] => in_set(set, byte),
            _ => class == [byte],
        }))
    }
}

/// Splits off the first item that matches one byte: a literal, `.`, `%a` or `[set]`.
fn split_class(pattern: &[u8]) -> Result<(&[u8], &[u8])> {
    let length = match pattern {
        [b'%', ..] => 2,
        [b'[', ..] => {
            // The first member of a set may be `]`.
            let first = if pattern.starts_with(b"[^") { 2 } else { 1 };
            let mut end = first;
            while let Some(&byte) = pattern.get(end).filter(|byte| **byte != b']' || end == first) {
                end += if byte == b'%' { 2 } else { 1 };
            }
            end + 1
        }
        _ => 1,
    };
    pattern
        .split_at_checked(length)
        .ok_or_else(|| runtime_error("malformed pattern: it ends in % or in an open ["))
}

fn in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (found, rest) = match *set {
            [] => return false,
            [b'%', name, ref rest @ ..] => (in_class(name, byte), rest),
            [low, b'-', high, ref rest @ ..] => ((low..=high).contains(&byte), rest),
            [literal, ref rest @ ..] => (literal == byte, rest),
        };
        if found {
            return true;
        }
        set = rest;
    }
}

fn in_class(name: u8, byte: u8) -> bool {
    let member = match name.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return name == byte,
    };
    member != name.is_ascii_uppercase()
}
