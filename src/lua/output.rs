//! Lua into JSON, by Karmada's rules or with all that a script has not touched kept as it was.

use std::collections::{BTreeMap, BTreeSet};

use rilua::{LuaError, LuaResult, Val, runtime_error};

use super::input::{Input, Origin, unreadable};
use super::limits::{self, COPIED_PER_STEP, Limit, SCANNED_PER_STEP};
use super::table::TableRef;
use super::vm::Vm;
use super::{Empties, number};
use crate::json::{self, Kind, Node};

/// Writes one table as JSON text.
pub struct Writer<'a, 'vm> {
    vm: &'a mut Vm<'vm>,
    empties: Empties,
    /// Where to look up whether a new empty table is a list or an object.
    references: &'a [Input],
    /// What to call the table in an error.
    what: &'a str,
    text: String,
    /// The keys that lead to the current value. An element of a list has none.
    path: Vec<Option<String>>,
    seen: BTreeSet<u32>,
}

impl<'a, 'vm> Writer<'a, 'vm> {
    pub fn new(vm: &'a mut Vm<'vm>, empties: Empties, inputs: &'a [Input], what: &'a str) -> Self {
        let references = if empties == Empties::Keep { inputs } else { &[] };
        Self { vm, empties, references, what, text: String::new(), path: Vec::new(), seen: BTreeSet::new() }
    }

    /// The JSON text of `table`, unless it is empty.
    pub fn write(mut self, table: TableRef) -> LuaResult<Option<String>> {
        Ok(self.table(table)?.then_some(self.text))
    }

    fn push(&mut self, text: &str) -> LuaResult<()> {
        self.vm.run.budget.require(self.text.len() + text.len() <= limits::RESULT, Limit::Result)?;
        self.text.push_str(text);
        self.vm.charge(text.len() / COPIED_PER_STEP)
    }

    fn push_string(&mut self, text: &str) -> LuaResult<()> {
        self.vm.run.budget.require(text.len() <= limits::RESULT, Limit::Result)?;
        self.vm.charge(text.len() / SCANNED_PER_STEP)?;
        self.push(&json::quote(text))
    }

    /// Writes a member, or an element if there is no key. `was` is the input's value in its place.
    fn member(&mut self, key: Option<String>, value: Val, was: Option<Node<'_>>) -> LuaResult<()> {
        self.vm.charge(2)?;
        let start = self.text.len();
        if !self.text.ends_with(['[', '{']) {
            self.push(",")?;
        }
        if let Some(key) = &key {
            self.push_string(key)?;
            self.push(":")?;
        }
        self.path.push(key);
        match (value, was) {
            (Val::Table(table), _) => {
                if !self.table(table)? {
                    self.text.truncate(start);
                }
            }
            (_, Some(was)) if self.is_unchanged(value, was)? => self.push(was.raw())?,
            (Val::Bool(value), _) => self.push(if value { "true" } else { "false" })?,
            (Val::Num(value), _) => self.number(value)?,
            (Val::Str(_), _) => {
                let text = String::from_utf8_lossy(self.vm.bytes(value)).into_owned();
                self.push_string(&text)?;
            }
            (Val::Nil, _) => return Err(self.fault("a hole in a list")),
            _ => return Err(self.fault("a function")),
        }
        self.path.pop();
        Ok(())
    }

    fn is_unchanged(&self, value: Val, was: Node<'_>) -> LuaResult<bool> {
        self.vm.charge(self.vm.bytes(value).len() / (4 * SCANNED_PER_STEP))?;
        Ok(match (value, was.kind()) {
            (Val::Nil, Kind::Null) => true,
            (Val::Num(value), Kind::Number) => was.raw().parse() == Ok(value),
            (Val::Str(_), Kind::String) => {
                was.text().is_ok_and(|text| text.as_bytes() == self.vm.bytes(value))
            }
            _ => false,
        })
    }

    fn number(&mut self, value: f64) -> LuaResult<()> {
        self.vm.charge(number::SPELLING_STEPS)?;
        let digits = self.vm.run.digits.borrow().get(&value.to_bits()).cloned();
        let text = digits.or_else(|| number::to_json(value));
        self.push(&text.ok_or_else(|| self.fault("a number that is infinite or NaN"))?)
    }

    /// Writes a table, and says whether it has a place in the result.
    fn table(&mut self, table: TableRef) -> LuaResult<bool> {
        self.vm.run.budget.require(self.path.len() < limits::LEVELS, Limit::Levels)?;
        if !self.seen.insert(table.index()) {
            return Err(self.fault("a table that it already holds elsewhere; copy the table"));
        }
        let origin = self.vm.peek(table, |shape| Some((shape.origin.clone()?, shape.unread))).flatten();
        let origin = origin.filter(|_| self.empties == Empties::Keep);
        if let Some((origin, true)) = &origin {
            return self.push(origin.node().raw()).map(|()| true);
        }
        let was = origin.as_ref().map(|(origin, _)| Origin::node(origin));
        let (elements, entries) = (self.vm.elements(table)?, self.vm.entries(table)?);
        match (elements.is_empty(), entries.is_empty()) {
            (true, true) => return self.empty(was),
            (false, true) => self.list(elements, was.filter(|was| was.kind() == Kind::List))?,
            (true, false) => self.object(entries, was.filter(|was| was.kind() == Kind::Object))?,
            (false, false) => return Err(self.fault("a table with both list elements and keys")),
        }
        Ok(true)
    }

    fn list(&mut self, elements: Vec<Val>, was: Option<Node<'_>>) -> LuaResult<()> {
        self.push("[")?;
        let mut before: Vec<Node<'_>> = was.into_iter().flat_map(Node::items).flatten().collect();
        // The script saw no nulls. They keep their places unless the list has become shorter.
        if before.iter().filter(|item| !item.is_null()).count() > elements.len() {
            before.retain(|item| !item.is_null());
        }
        let mut elements = elements.into_iter();
        for item in before {
            if let Some(value) = if item.is_null() { Some(Val::Nil) } else { elements.next() } {
                self.member(None, value, Some(item))?;
            }
        }
        elements.try_for_each(|value| self.member(None, value, None))?;
        self.push("]")
    }

    /// Members that the input had keep their order, and others follow in key order.
    fn object(&mut self, entries: Vec<(Val, Val)>, was: Option<Node<'_>>) -> LuaResult<()> {
        let mut members = BTreeMap::new();
        for (key, value) in entries {
            if !matches!(key, Val::Str(_)) {
                return Err(self.fault("a key that is neither a string nor a list index"));
            }
            let key = self.vm.bytes(key);
            self.vm.run.budget.require(key.len() <= limits::RESULT, Limit::Result)?;
            self.vm.charge(3 + key.len() / SCANNED_PER_STEP)?;
            members.insert(String::from_utf8_lossy(key).into_owned(), value);
        }
        self.push("{")?;
        let mut written = BTreeSet::new();
        for (key, before) in was.into_iter().flat_map(Node::entries).flatten() {
            let value = members.remove(&*key).or(before.is_null().then_some(Val::Nil));
            if let Some(value) = value
                && written.insert(key.clone())
            {
                self.member(Some(key.into()), value, Some(before))?;
            }
        }
        members.into_iter().try_for_each(|(key, value)| self.member(Some(key), value, None))?;
        self.push("}")
    }

    /// An empty table stays if it came in so, or if an input has an empty one at its path.
    fn empty(&mut self, was: Option<Node<'_>>) -> LuaResult<bool> {
        if let Some(was) = was {
            let items = was.items().into_iter().flatten();
            if items.chain(was.entries().into_iter().flatten().map(|(_, member)| member)).all(Node::is_null) {
                return self.push(was.raw()).map(|()| true);
            }
        }
        let path: Vec<&str> = self.path.iter().flatten().map(String::as_str).collect();
        let mut found = Vec::new();
        for reference in self.references {
            self.find_empty(reference.root(), &path, &mut found)?;
        }
        match [(Kind::Object, "{}"), (Kind::List, "[]")].into_iter().find(|(kind, _)| found.contains(kind)) {
            Some((_, text)) => self.push(text).map(|()| true),
            None => Ok(false),
        }
    }

    /// Notes the kinds of the empty values at `path`, which leads through every element of a list.
    fn find_empty(&self, node: Node<'_>, path: &[&str], found: &mut Vec<Kind>) -> LuaResult<()> {
        self.vm.charge(1)?;
        match (node.kind(), path) {
            (Kind::List | Kind::Object, []) if node.is_empty() => found.push(node.kind()),
            (Kind::List, _) => {
                node.items().map_err(unreadable)?.try_for_each(|item| self.find_empty(item, path, found))?;
            }
            (Kind::Object, [key, rest @ ..]) => {
                self.vm.charge(node.entries().map_err(unreadable)?.count() / 4)?;
                self.find_empty(node.field(key).map_err(unreadable)?, rest, found)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn fault(&self, found: &str) -> LuaError {
        let mut path = String::new();
        for key in &self.path {
            match key {
                Some(key) => path.extend([if path.is_empty() { " at " } else { "." }, key]),
                None => path.push_str(if path.is_empty() { " at []" } else { "[]" }),
            }
        }
        runtime_error(format!("{} cannot be JSON:{path} it holds {found}", self.what))
    }
}
