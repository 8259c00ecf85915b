//! Evaluates a rule for an object of which only some answers are known, such as whether it has a field.
//!
//! The result is a term, CEL's error, or the next question. An error matters as much as `false`: both refuse the object.

use std::rc::Rc;

use super::subject::{Presence, Subject};
use super::syntax::{Id, Macro, Op, Term, Terms};
use crate::crd_approval::changes::Budget;
use crate::json::Kind;

/// What one step of an evaluation takes from the budget.
const STEP: usize = 2;

/// The functions that cannot fail on arguments of the right types. The API server has checked those.
const TOTAL: &str = "size in startsWith endsWith contains lowerAscii upperAscii trim isURL isIP isCIDR isQuantity \
    hasValue orValue optional.of";

/// These fail only on a bad last argument, and the API server refuses a literal that is one.
const TOTAL_ON_LITERAL: [&str; 3] = ["matches", "duration", "timestamp"];

/// Why an evaluation has no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Error,
    /// It depends on the answer to this question.
    Ask(Id),
    /// It is beyond what is modelled here, or beyond the budget.
    GiveUp,
}

/// The terms of one comparison of schemas, and what is known of those that stand for a part of the object.
#[derive(Default)]
pub struct Model<'a> {
    pub terms: Terms,
    subjects: Vec<Option<Rc<Subject<'a>>>>,
}

impl<'a> Model<'a> {
    pub fn subject(&self, id: Id) -> Option<Rc<Subject<'a>>> {
        self.subjects.get(id)?.clone()
    }

    /// Adds a term, which `describe` describes if it is new.
    pub fn add(&mut self, op: Op, args: &[Id], describe: &dyn Fn() -> Option<Subject<'a>>) -> Id {
        let id = self.terms.add(op, args);
        self.subjects.resize(self.subjects.len().max(id + 1), None);
        if self.subjects[id].is_none() {
            self.subjects[id] = describe().map(Rc::new);
        }
        id
    }
}

/// All objects that give these answers.
pub struct Case<'c, 'a> {
    pub model: &'c mut Model<'a>,
    pub answers: Vec<(Id, bool)>,
    pub budget: &'c mut Budget,
}

impl Case<'_, '_> {
    /// What a condition gives. `None` is an error. `bound` holds the values of the macros' variables.
    pub fn outcome(&mut self, id: Id, bound: &[Id]) -> Result<Option<bool>, Stop> {
        match self.truth(id, bound) {
            Err(Stop::Error) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The outcome of a macro's body for one element.
    pub fn outcome_for(&mut self, body: Id, bound: &[Id], element: Id) -> Result<Option<bool>, Stop> {
        if self.model.subject(element).is_some_and(|subject| subject.is("nullable")) {
            return Err(Stop::GiveUp);
        }
        self.outcome(body, &[bound, &[element]].concat())
    }

    fn add(&mut self, op: Op, args: &[Id]) -> Id {
        self.model.terms.add(op, args)
    }

    fn answer(&self, question: Id) -> Result<bool, Stop> {
        let known = self.answers.iter().find(|(asked, _)| *asked == question);
        known.map(|(_, answer)| *answer).ok_or(Stop::Ask(question))
    }

    fn ask(&mut self, op: Op, args: &[Id]) -> Result<bool, Stop> {
        let question = self.add(op, args);
        self.answer(question)
    }

    /// `value`, unless computing it fails.
    fn unless_failed(&mut self, value: Id) -> Result<Id, Stop> {
        if self.ask(Op::Fails, &[value])? { Err(Stop::Error) } else { Ok(value) }
    }

    /// The answers to the questions of one sort about two terms.
    fn pairs(&self, op: Op) -> impl Iterator<Item = (Id, Id, bool)> {
        self.answers.iter().filter(move |(id, _)| *self.model.terms.op(*id) == op).filter_map(
            |(id, answer)| {
                let [left, right] = self.model.terms.get(*id).args[..] else { return None };
                Some((left, right, *answer))
            },
        )
    }

    fn truth(&mut self, id: Id, bound: &[Id]) -> Result<bool, Stop> {
        let value = self.value(id, bound)?;
        self.as_bool(value)
    }

    fn as_bool(&self, value: Id) -> Result<bool, Stop> {
        if let Op::Bool(known) = self.model.terms.op(value) { Ok(*known) } else { self.answer(value) }
    }

    /// Of two values that are known to be equal, it always gives the same one. So `self == oldSelf` covers their fields.
    fn value(&mut self, id: Id, bound: &[Id]) -> Result<Id, Stop> {
        self.budget.spend(STEP).ok_or(Stop::GiveUp)?;
        let mut value = self.compute(id, bound)?;
        while let Some((first, ..)) = self.pairs(Op::Equal).find(|&(_, second, is)| is && second == value) {
            value = first;
        }
        Ok(value)
    }

    fn values(&mut self, ids: &[Id], bound: &[Id]) -> Result<Vec<Id>, Stop> {
        ids.iter().map(|id| self.value(*id, bound)).collect()
    }

    fn compute(&mut self, id: Id, bound: &[Id]) -> Result<Id, Stop> {
        let Term { op, args } = &*self.model.terms.get(id);
        let truth = match (op, &args[..]) {
            (Op::Bool(_) | Op::Number(_) | Op::Text(_) | Op::Name(_), _) => return Ok(id),
            (Op::Variable(position), _) => return bound.get(*position).copied().ok_or(Stop::GiveUp),
            (Op::Not, &[operand]) => !self.truth(operand, bound)?,
            (Op::And | Op::Or, _) => self.junction(*op == Op::Or, args, bound)?,
            (Op::If, &[condition, then, otherwise]) => {
                let chosen = if self.truth(condition, bound)? { then } else { otherwise };
                return self.value(chosen, bound);
            }
            (Op::Macro(kind), &[range, body]) => {
                let range = self.value(range, bound)?;
                return self.quantify(*kind, range, body, bound);
            }
            (Op::Opaque(_), [range, rest @ ..]) => {
                let args = [&[self.value(*range, bound)?], rest, bound].concat();
                let value = self.add(op.clone(), &args);
                return self.unless_failed(value);
            }
            _ => match (op, &self.values(args, bound)?[..]) {
                (Op::Select(name), &[parent]) => return self.select(parent, name),
                (Op::Has(name), &[parent]) => self.has(parent, name)?,
                (Op::Equal, &[left, right]) => self.equal(left, right)?,
                (Op::Less, &[left, right]) => self.less(left, right)?,
                (Op::List, values) => return Ok(self.add(Op::List, values)),
                (Op::Call(name), values) => return self.call(name, values),
                _ => return Err(Stop::GiveUp),
            },
        };
        Ok(self.add(Op::Bool(truth), &[]))
    }

    /// `||` if `decisive` is true, and else `&&`. An operand with that value wins over an error on either side of it.
    fn junction(&mut self, decisive: bool, operands: &[Id], bound: &[Id]) -> Result<bool, Stop> {
        let mut result = Ok(!decisive);
        for operand in operands {
            match (self.truth(*operand, bound), result) {
                (Ok(value), _) if value == decisive => return Ok(decisive),
                (Err(stop), Ok(_) | Err(Stop::Error)) | (Err(stop @ Stop::Ask(_)), Err(Stop::GiveUp)) => {
                    result = Err(stop);
                }
                _ => {}
            }
        }
        result
    }

    fn member(&mut self, parent: Id, name: &Rc<str>) -> Id {
        let subject = self.model.subject(parent);
        self.model.add(Op::Select(name.clone()), &[parent], &|| Some(subject.as_ref()?.member(name)))
    }

    fn has(&mut self, parent: Id, name: &Rc<str>) -> Result<bool, Stop> {
        let member = self.member(parent, name);
        match self.model.subject(member).map(|subject| subject.presence) {
            Some(Presence::Always | Presence::AsDefault) => Ok(true),
            Some(Presence::Never) => Ok(false),
            Some(Presence::Differs) => Err(Stop::GiveUp),
            Some(Presence::Sometimes) => self.ask(Op::Has(name.clone()), &[parent]),
            None => {
                let question = self.add(Op::Has(name.clone()), &[parent]);
                self.unless_failed(question).and_then(|question| self.answer(question))
            }
        }
    }

    fn select(&mut self, parent: Id, name: &Rc<str>) -> Result<Id, Stop> {
        let member = self.member(parent, name);
        let Some(subject) = self.model.subject(member) else { return self.unless_failed(member) };
        if !self.has(parent, name)? {
            return Err(if subject.is("nullable") { Stop::GiveUp } else { Stop::Error });
        }
        if subject.presence != Presence::AsDefault || !subject.new.node.get("format").is_null() {
            return Ok(member);
        }
        let default = subject.new.node.get("default");
        let literal = match default.kind() {
            Kind::Bool => Some(self.add(Op::Bool(default.is_true()), &[])),
            Kind::String => default.text().ok().map(|text| self.add(Op::Text((*text).into()), &[])),
            _ => default.raw().parse().ok().and_then(|number| self.model.terms.add_number(number)),
        };
        Ok(literal.unwrap_or(member))
    }

    fn is_int_or_string(&self, value: Id) -> bool {
        self.model.subject(value).is_some_and(|subject| subject.is("x-kubernetes-int-or-string"))
    }

    /// Fails if an operand may be of either type, and has the one that `function` does not take.
    fn check_types(&mut self, function: &str, operands: &[Id]) -> Result<(), Stop> {
        for (position, operand) in operands.iter().enumerate() {
            if self.is_int_or_string(*operand) {
                // Any number beside it asks for the same type.
                let is_kept = |(other, id): &(usize, &Id)| {
                    *other == position || self.model.terms.number(**id).is_none()
                };
                let args = Vec::from_iter(operands.iter().enumerate().filter(is_kept).map(|(_, id)| *id));
                let call = self.add(Op::Call(function.into()), &args);
                self.unless_failed(call)?;
            }
        }
        Ok(())
    }

    fn equal(&mut self, left: Id, right: Id) -> Result<bool, Stop> {
        // A literal comes first, so that it stands for the other.
        let rank = |id| (!matches!(self.model.terms.op(id), Op::Bool(_) | Op::Number(_) | Op::Text(_)), id);
        let (first, second) = if rank(left) < rank(right) { (left, right) } else { (right, left) };
        match (self.model.terms.op(first).clone(), self.model.terms.op(second)) {
            _ if first == second => Ok(true),
            (_, Op::Bool(_) | Op::Number(_) | Op::Text(_)) => Ok(false),
            (Op::Bool(known), _) => Ok(self.as_bool(second)? == known),
            (Op::Number(_), _) if !self.is_int_or_string(second) => {
                Ok(!self.less(first, second)? && !self.less(second, first)?)
            }
            (Op::Text(text), _) => {
                self.ask(Op::Equal, &[first, second]).or_else(|stop| self.is_text(second, &text).ok_or(stop))
            }
            _ => self.ask(Op::Equal, &[first, second]),
        }
    }

    /// Whether `value` is `text`, if its old enum or length decides that.
    fn is_text(&mut self, value: Id, text: &str) -> Option<bool> {
        let subject = self.model.subject(value)?;
        let ((least, most), choices) = (subject.sizes(), subject.old.node.get("enum"));
        self.budget.spend(choices.raw().len() / 32)?;
        let is_listed = choices.is_empty() || choices.items_or_empty().any(|choice| choice.is(text));
        if !is_listed || !(least..=most).contains(&(text.chars().count() as f64)) {
            return Some(false);
        }
        let is_other_text = |&(other, id, is): &(Id, Id, bool)| {
            id == value && !is && matches!(self.model.terms.op(other), Op::Text(_))
        };
        (self.pairs(Op::Equal).filter(is_other_text).count() + 1 == choices.items_or_empty().count())
            .then_some(true)
    }

    fn less(&mut self, left: Id, right: Id) -> Result<bool, Stop> {
        if [left, right].iter().any(|id| matches!(self.model.terms.op(*id), Op::Bool(_))) {
            return Err(Stop::GiveUp);
        }
        self.check_types("<", &[left, right])?;
        let ((left_low, left_high), (right_low, right_high)) = (self.range(left), self.range(right));
        if left == right || left_low >= right_high || self.ask(Op::Less, &[right, left]) == Ok(true) {
            return Ok(false);
        }
        if left_high < right_low { Ok(true) } else { self.ask(Op::Less, &[left, right]) }
    }

    /// The least and the greatest number that `value` can be.
    fn range(&self, value: Id) -> (f64, f64) {
        let (terms, subject) = (&self.model.terms, self.model.subject(value));
        if let Some(number) = terms.number(value) {
            return (number, number);
        }
        let term = terms.get(value);
        let is_size = matches!(&term.op, Op::Call(name) if &**name == "size");
        let is_whole = is_size || subject.as_ref().is_some_and(|subject| subject.old.kind.is("integer"));
        let above = |number: f64| if is_whole { number.floor() + 1.0 } else { number.next_up() };
        let (mut low, mut high) = (if is_size { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY);
        if let Some(sized) = term.args.first().filter(|_| is_size).and_then(|arg| self.model.subject(*arg)) {
            (low, high) = sized.sizes();
        }
        if let Some(subject) = subject {
            let bound = |keyword, flag, sign: f64| {
                let limit = sign * subject.limit(&[keyword])?;
                Some(sign * if subject.is(flag) { above(limit) } else { limit })
            };
            low = bound("minimum", "exclusiveMinimum", 1.0).unwrap_or(low);
            high = bound("maximum", "exclusiveMaximum", -1.0).unwrap_or(high);
        }
        for (left, right, is_less) in self.pairs(Op::Less) {
            match (terms.number(left), terms.number(right), is_less) {
                (_, Some(number), true) if left == value => high = high.min(-above(-number)),
                (_, Some(number), false) if left == value => low = low.max(number),
                (Some(number), _, true) if right == value => low = low.max(above(number)),
                (Some(number), _, false) if right == value => high = high.min(number),
                _ => {}
            }
        }
        (low, high)
    }

    fn call(&mut self, name: &Rc<str>, args: &[Id]) -> Result<Id, Stop> {
        if let Some(result) = self.simplify(name, args) {
            return result;
        }
        let subject = args.first().and_then(|first| self.model.subject(*first));
        let item = || subject.as_ref().filter(|_| &**name == "[]")?.item();
        let value = self.model.add(Op::Call(name.clone()), args, &item);
        let is_literal = |id: &Id| matches!(self.model.terms.op(*id), Op::Text(_));
        if TOTAL.split(' ').any(|total| total == &**name)
            || TOTAL_ON_LITERAL.contains(&&**name) && args.last().is_some_and(is_literal)
        {
            return self.check_types(name, args).map(|()| value);
        }
        // Two sets or maps are equal in any order, so one cannot stand for the other where the order shows.
        let list_type = subject.map(|subject| subject.old.node.get("x-kubernetes-list-type"));
        if list_type.is_some_and(|kind| kind.is("set") || kind.is("map"))
            || self.model.subject(value).is_some_and(|item| item.is("nullable"))
        {
            return Err(Stop::GiveUp);
        }
        self.unless_failed(value)
    }

    /// The result of a call whose arguments are literal enough to tell it.
    fn simplify(&mut self, name: &str, args: &[Id]) -> Option<Result<Id, Stop>> {
        let (first, last) = (*args.first()?, *args.last()?);
        let [left, right] = [first, last].map(|id| self.model.terms.get(id));
        let is_map = |id| self.model.subject(id).is_some_and(|subject| !subject.old.additional.is_null());
        let truth = match (name, &left.op, &right.op) {
            ("size", Op::List, _) => return self.model.terms.add_number(left.args.len() as f64).map(Ok),
            ("size", Op::Text(text), _) => {
                return self.model.terms.add_number(text.chars().count() as f64).map(Ok);
            }
            ("+", ..) => {
                let sum = self.model.terms.number(first)? + self.model.terms.number(last)?;
                return self.model.terms.add_number(sum).map(Ok);
            }
            ("[]", _, Op::Text(key)) if is_map(first) => return Some(self.select(first, key)),
            ("in", Op::Text(key), _) if is_map(last) => self.has(last, key),
            ("in", _, Op::List) => {
                let mut results = right.args.iter().map(|item| self.equal(first, *item));
                results.find(|result| *result != Ok(false)).unwrap_or(Ok(false))
            }
            _ => return None,
        };
        Some(truth.map(|truth| self.add(Op::Bool(truth), &[])))
    }

    fn quantify(&mut self, kind: Macro, range: Id, body: Id, bound: &[Id]) -> Result<Id, Stop> {
        let (list, scope) = (self.model.terms.get(range), [&[body, range], bound].concat());
        let each = |item: &Id| Ok((*item, self.outcome_for(body, bound, *item)?));
        let known = (list.op == Op::List).then(|| list.args.iter().map(each).collect::<Result<Vec<_>, _>>());
        let known = known.transpose()?;
        let mut finds = |wanted: Option<bool>| match &known {
            Some(known) => Ok(known.iter().any(|(_, outcome)| *outcome == wanted)),
            None => self.ask(Op::Finds(wanted), &scope),
        };
        let truth = match kind {
            Macro::All if finds(Some(false))? => false,
            Macro::Exists if finds(Some(true))? => true,
            _ if finds(None)? => return Err(Stop::Error),
            Macro::All | Macro::Exists => kind == Macro::All,
            Macro::ExistsOne | Macro::Filter => {
                let is_open = known.is_none() && finds(Some(true))?;
                let passed = known.iter().flatten().filter(|(_, outcome)| *outcome == Some(true));
                let passed = Vec::from_iter(passed.map(|(item, _)| *item));
                match (kind, is_open) {
                    (Macro::Filter, true) => return Ok(self.add(Op::Macro(kind), &scope)),
                    (Macro::Filter, false) => return Ok(self.add(Op::List, &passed)),
                    (_, true) => self.ask(Op::Macro(kind), &scope)?,
                    (_, false) => passed.len() == 1,
                }
            }
        };
        Ok(self.add(Op::Bool(truth), &[]))
    }
}
