//! Whether one regular expression matches every string that another matches.
//!
//! It reads the usual part of Go's syntax and gives up on the rest, such as flags and Unicode classes. The regex crates
//! read another dialect, and would add a fifth to the module's size.

use std::collections::{BTreeSet, VecDeque};
use std::iter::Peekable;
use std::str::Chars;

use super::Budget;
use super::budget::Work;
use crate::json::Node;

const MAX_STATES: usize = 4096;
const MAX_NESTING: usize = 32;
const ANY: (u32, u32) = (0, char::MAX as u32);

/// Inclusive ranges of code points.
type Class = Vec<(u32, u32)>;

#[derive(Clone)]
enum Regex {
    Class(Class),
    Start,
    End,
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    Repeat(Box<Regex>, usize, Option<usize>),
}

/// Whether a pattern matches all strings that a schema allows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Inclusion {
    Holds,
    /// One of the shortest strings that it does not match.
    FailsOn(String),
    Undecided,
}

/// Compares `pattern` with the `enum`, `pattern`, `minLength` and `maxLength` of `schema`.
pub fn includes(pattern: &str, schema: Node<'_>, work: &mut Work) -> Inclusion {
    let keywords = ["enum", "pattern", "minLength", "maxLength"].map(|keyword| schema.get(keyword));
    let key = keywords.map(Node::raw).join("\n") + "\n" + pattern;
    let decide = |budget: &mut Budget| {
        let [choices, narrower, least, most] = keywords;
        let narrower = if choices.is_empty() { parse(&narrower.text().ok()?)? } else { one_of(choices) };
        let length = |limit: Node<'_>| limit.raw().parse().ok();
        let lengths = (length(least).unwrap_or(0), length(most).unwrap_or(usize::MAX));
        Automaton::new(&parse(pattern)?, budget)?.includes(
            &Automaton::new(&narrower, budget)?,
            lengths,
            budget,
        )
    };
    work.patterns
        .entry(key)
        .or_insert_with(|| work.proofs.lend(decide).unwrap_or(Inclusion::Undecided))
        .clone()
}

/// Matches exactly the strings in a list.
fn one_of(choices: Node<'_>) -> Regex {
    let literal = |value: &str| {
        Regex::Sequence(value.chars().map(|c| Regex::Class(vec![(c.into(), c.into())])).collect())
    };
    let strings =
        choices.items_or_empty().filter(|choice| !choice.is_null()).filter_map(|choice| choice.text().ok());
    Regex::Sequence(vec![
        Regex::Start,
        Regex::Choice(strings.map(|text| literal(&text)).collect()),
        Regex::End,
    ])
}

fn parse(pattern: &str) -> Option<Regex> {
    let mut parser = Parser(pattern.chars().peekable());
    parser.choice(MAX_NESTING).filter(|_| pattern.len() <= MAX_STATES && parser.0.next().is_none())
}

struct Parser<'p>(Peekable<Chars<'p>>);

impl Parser<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.0.next_if_eq(&wanted).is_some()
    }

    fn choice(&mut self, nesting: usize) -> Option<Regex> {
        let mut choices = Vec::new();
        loop {
            let mut sequence = Vec::new();
            while let Some(first) = self.0.next_if(|next| !matches!(next, '|' | ')')) {
                let atom = self.atom(first, nesting)?;
                sequence.push(self.repeat(atom)?);
            }
            choices.push(Regex::Sequence(sequence));
            if !self.eat('|') {
                return Some(Regex::Choice(choices));
            }
        }
    }

    fn atom(&mut self, first: char, nesting: usize) -> Option<Regex> {
        Some(match first {
            '^' => Regex::Start,
            '$' => Regex::End,
            '.' => Regex::Class(negated(vec![(10, 10)])),
            '[' => Regex::Class(self.class()?),
            '(' if self.eat('?') && !self.eat(':') => return None,
            '(' => self.choice(nesting.checked_sub(1)?).filter(|_| self.eat(')'))?,
            '*' | '+' | '?' | '{' => return None,
            _ => Regex::Class(self.character(first)?),
        })
    }

    fn repeat(&mut self, atom: Regex) -> Option<Regex> {
        let (least, most) = match self.0.next_if(|next| matches!(next, '*' | '+' | '?' | '{')) {
            None => return Some(atom),
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some(_) => {
                let bounds: String =
                    std::iter::from_fn(|| self.0.next_if(|next| next.is_ascii_digit() || *next == ','))
                        .collect();
                let (least, most) =
                    Some(bounds.split_once(',').unwrap_or((&bounds, &bounds))).filter(|_| self.eat('}'))?;
                (least.parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) })
            }
        };
        // A lazy repeat matches the same strings.
        self.eat('?');
        Some(Regex::Repeat(atom.into(), least, most))
    }

    /// A literal, or an escape that starts with `first`.
    fn character(&mut self, first: char) -> Option<Class> {
        let ranges =
            |pairs: &[u8]| pairs.chunks_exact(2).map(|pair| (pair[0].into(), pair[1].into())).collect();
        let escaped =
            if first == '\\' { self.0.next()? } else { return Some(vec![(first.into(), first.into())]) };
        let class = match escaped {
            'd' | 'D' => ranges(b"09"),
            'w' | 'W' => ranges(b"09AZ__az"),
            's' | 'S' => ranges(b"\t\n\x0c\r  "),
            'n' => ranges(b"\n\n"),
            'r' => ranges(b"\r\r"),
            't' => ranges(b"\t\t"),
            _ if escaped.is_ascii_punctuation() => vec![(escaped.into(), escaped.into())],
            _ => return None,
        };
        Some(if escaped.is_ascii_uppercase() { negated(class) } else { class })
    }

    /// What follows a `[`.
    fn class(&mut self) -> Option<Class> {
        let (is_negated, mut class) = (self.eat('^'), Class::new());
        while class.is_empty() || !self.eat(']') {
            let first = self.0.next().filter(|first| *first != '[' || self.0.peek() != Some(&':'))?;
            let low = self.character(first)?;
            let is_range = self.0.peek() == Some(&'-') && self.0.clone().nth(1) != Some(']');
            match low[..] {
                [(from, same)] if from == same && is_range => {
                    let last = self.0.nth(1)?;
                    let [(to, _)] = self.character(last)?[..] else { return None };
                    class.push((from, to));
                }
                _ => class.extend(low),
            }
        }
        Some(if is_negated { negated(class) } else { class })
    }
}

fn negated(class: Class) -> Class {
    let (mut sorted, mut gaps, mut next) = (BTreeSet::new(), Class::new(), ANY.0);
    sorted.extend(class);
    for (low, high) in sorted {
        gaps.extend((next < low).then(|| (next, low - 1)));
        next = next.max(high + 1);
    }
    gaps.extend((next <= ANY.1).then_some((next, ANY.1)));
    gaps
}

/// A state of a nondeterministic automaton. The numbers are the states that follow.
enum State {
    Accept,
    Read(Class, usize),
    AtStart(usize),
    AtEnd(usize),
    Either(Vec<usize>),
}

/// It accepts the strings that have a match anywhere, as the API server's check does.
struct Automaton {
    states: Vec<State>,
    start: usize,
}

impl Automaton {
    fn new(regex: &Regex, budget: &mut Budget) -> Option<Self> {
        let anything = Regex::Repeat(Regex::Class(vec![ANY]).into(), 0, None);
        let mut automaton = Self { states: vec![State::Accept], start: 0 };
        for part in [&anything, regex, &anything] {
            automaton.start = automaton.add(part, automaton.start, budget)?;
        }
        Some(automaton)
    }

    fn push(&mut self, state: State) -> Option<usize> {
        self.states.push(state);
        Some(self.states.len() - 1).filter(|last| *last < MAX_STATES)
    }

    /// The state that matches `regex` and then goes on to `next`.
    fn add(&mut self, regex: &Regex, next: usize, budget: &mut Budget) -> Option<usize> {
        budget.spend(1)?;
        match regex {
            Regex::Class(class) => {
                budget.spend(class.len()).and_then(|()| self.push(State::Read(class.clone(), next)))
            }
            Regex::Start => self.push(State::AtStart(next)),
            Regex::End => self.push(State::AtEnd(next)),
            Regex::Sequence(parts) => parts.iter().try_rfold(next, |next, part| self.add(part, next, budget)),
            Regex::Choice(choices) => {
                let starts =
                    choices.iter().map(|choice| self.add(choice, next, budget)).collect::<Option<_>>()?;
                self.push(State::Either(starts))
            }
            Regex::Repeat(part, least, most) => {
                let mut rest = if most.is_none() { self.push(State::Accept)? } else { next };
                if most.is_none() {
                    let again = self.add(part, rest, budget)?;
                    *self.states.get_mut(rest)? = State::Either(vec![again, next]);
                }
                for _ in *least..most.unwrap_or(0) {
                    let once_more = self.add(part, rest, budget)?;
                    rest = self.push(State::Either(vec![once_more, next]))?;
                }
                (0..*least).try_fold(rest, |rest, _| self.add(part, rest, budget))
            }
        }
    }

    /// All states that `pending` lead to without reading a character.
    fn reachable(
        &self,
        mut pending: Vec<usize>,
        at_start: bool,
        at_end: bool,
        budget: &mut Budget,
    ) -> Option<Vec<usize>> {
        let mut found = BTreeSet::new();
        while let Some(state) = pending.pop() {
            budget.spend(1)?;
            match self.states.get(state).filter(|_| found.insert(state)) {
                Some(State::Either(next)) => pending.extend(next),
                Some(State::AtStart(next)) if at_start => pending.push(*next),
                Some(State::AtEnd(next)) if at_end => pending.push(*next),
                _ => {}
            }
        }
        Some(found.into_iter().collect())
    }

    /// The states that read a character, each as its class and its next state.
    fn readers(&self, states: &[usize]) -> impl Iterator<Item = (&Class, usize)> {
        states.iter().filter_map(|state| match self.states.get(*state)? {
            State::Read(class, next) => Some((class, *next)),
            _ => None,
        })
    }

    /// Runs both on all strings at once, and looks for one of `least` to `most` characters that only `other` accepts.
    fn includes(
        &self,
        other: &Self,
        (least, most): (usize, usize),
        budget: &mut Budget,
    ) -> Option<Inclusion> {
        let (mut pending, mut seen) = (VecDeque::new(), BTreeSet::new());
        pending.push_back(([vec![self.start], vec![other.start]], String::new(), 0));
        while let Some(([ours, theirs], text, length)) =
            pending.pop_front().filter(|(.., length)| *length <= most)
        {
            let at_start = length == 0;
            let accepts = |automaton: &Self, states: &[usize], budget: &mut Budget| {
                Some(automaton.reachable(states.into(), at_start, true, budget)?.contains(&0))
            };
            if length >= least && accepts(other, &theirs, budget)? && !accepts(self, &ours, budget)? {
                return Some(Inclusion::FailsOn(text));
            }
            let (ours, theirs) = (
                self.reachable(ours, at_start, false, budget)?,
                other.reachable(theirs, at_start, false, budget)?,
            );
            // Between two neighbouring edges of the classes, all characters act alike. Readable ones are tried first.
            let mut edges = BTreeSet::new();
            edges.extend(['a', '\u{e000}'].map(|edge| edge as usize));
            let ranges = self.readers(&ours).chain(other.readers(&theirs)).flat_map(|(class, _)| class);
            let width =
                ranges.inspect(|(low, high)| edges.extend([*low as usize, *high as usize + 1])).count();
            let [blank, letter] = [' ', 'a'].map(|edge| edge as usize);
            let edges = edges
                .range(letter..0x7f)
                .chain(edges.range(blank..letter))
                .chain(edges.range(..blank))
                .chain(edges.range(0x7f..));
            for character in edges.filter_map(|edge| char::from_u32(*edge as u32)) {
                budget.spend(width / 4 + length / 64)?;
                let reads = |(class, next): (&Class, usize)| {
                    class.iter().any(|(low, high)| (*low..=*high).contains(&character.into())).then_some(next)
                };
                let next: [Vec<_>; 2] = [
                    self.readers(&ours).filter_map(reads).collect(),
                    other.readers(&theirs).filter_map(reads).collect(),
                ];
                if seen.insert((next.clone(), least.min(length + 1))) {
                    pending.push_back((next, format!("{text}{character}"), length + 1));
                }
            }
        }
        Some(Inclusion::Holds)
    }
}

#[cfg(test)]
#[rstest::rstest]
#[case("^[a-z0-9]+$", "^[a-z]+$", Some(true))]
#[case("^[a-z]+$", "^[a-z0-9]+$", Some(false))]
#[case("^[a-z]*$", "^[a-z]{1,63}$", Some(true))]
#[case("^a{2,3}$", "^a{2,4}$", Some(false))]
#[case("^(a|b|c)$", "^a$|^(?:b)$", Some(true))]
#[case("a", "^ba+c$", Some(true))]
#[case("^a", "a", Some(false))]
#[case("a$", "^a", Some(false))]
#[case(".*", "", Some(true))]
#[case("^.*$", "", Some(false))]
#[case("^$|^x$", "^$", Some(true))]
#[case(r"^[^\s]+$", r"^[\w.-]+$", Some(true))]
#[case(r"^\D$", "^[]a-]$", Some(true))]
#[case(r"^(\*\.)?[a-z]([-a-z]*[a-z])?$", "^[a-z]([-a-z]*[a-z])?$", Some(true))]
#[case("(?i)a", "a", None)]
#[case(r"\pL", "a", None)]
#[case("[[:alpha:]]", "a", None)]
#[case("(a", "a", None)]
#[case("((){9999}){9999}", "a", None)]
#[case("^[ab]*$", "^[ab]*a[ab]{40}$", None)]
fn inclusion(#[case] wider: &str, #[case] narrower: &str, #[case] expected: Option<bool>) {
    let schema =
        crate::json::Document::parse(crate::json::object([("pattern", crate::json::quote(narrower))]))
            .unwrap();
    let found = includes(wider, schema.root(), &mut Work::new(0));
    assert_eq!((found != Inclusion::Undecided).then_some(found == Inclusion::Holds), expected);
}
