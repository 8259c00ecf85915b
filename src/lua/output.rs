//! Lua into JSON.

use std::collections::{BTreeMap, BTreeSet};

use super::engine::{Call, Input, JsonSource, Result, TableRef, Value, Vm, VmError, runtime_error};
use super::limits::{self, Limit};
use super::{costs, number};
use crate::json::{self, Kind, Node};

/// What happens to empty tables and nulls in a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EmptyValues {
    /// They are left out, as in Karmada.
    Drop,
    /// They are kept. Whatever the script has not changed comes back exactly as it was in the input.
    Keep,
}

impl Call<'_> {
    /// A table argument as JSON text, without its empty tables. Error messages call it `name`.
    ///
    /// This also charges for the caller's work of parsing and examining the text once.
    pub fn json_argument(&mut self, position: usize, name: &str) -> Result<String> {
        let table = self.table(position)?;
        let steps_before = self.vm.steps_left();
        let json = Writer::new(&mut self.vm, EmptyValues::Drop, &[], name).write(table)?;
        let steps_to_write = steps_before - self.vm.steps_left();
        self.vm.charge(costs::process_json_argument(steps_to_write))?;
        Ok(json.unwrap_or_else(|| "{}".into()))
    }
}

/// Writes one table as JSON text.
pub struct Writer<'a, 'vm> {
    vm: &'a mut Vm<'vm>,
    empty_values: EmptyValues,
    /// The inputs, which show whether a new empty table is a list or an object.
    references: &'a [Input],
    /// What to call the table in an error.
    name: &'a str,
    text: String,
    /// The keys that lead to the current value. An element of a list has none.
    path: Vec<Option<String>>,
    /// The ids of the tables that have been written.
    seen: BTreeSet<u32>,
}

impl<'a, 'vm> Writer<'a, 'vm> {
    pub fn new(vm: &'a mut Vm<'vm>, empty_values: EmptyValues, inputs: &'a [Input], name: &'a str) -> Self {
        let references = if empty_values == EmptyValues::Keep { inputs } else { &[] };
        Self {
            vm,
            empty_values,
            references,
            name,
            text: String::new(),
            path: Vec::new(),
            seen: BTreeSet::new(),
        }
    }

    /// The JSON text of `table`, unless it is empty.
    pub fn write(mut self, table: TableRef) -> Result<Option<String>> {
        Ok(self.table(table)?.then_some(self.text))
    }

    fn push(&mut self, text: &str) -> Result<()> {
        self.vm.require(self.text.len() + text.len() <= limits::RESULT, Limit::Result)?;
        self.text.push_str(text);
        self.vm.charge(costs::copy_bytes(text.len()))
    }

    fn push_string(&mut self, text: &str) -> Result<()> {
        self.vm.require(text.len() <= limits::RESULT, Limit::Result)?;
        self.vm.charge(costs::scan_bytes(text.len()))?;
        self.push(&json::quote(text))
    }

    /// Writes a member, or an element if there is no key. `original` is the input's value at that place.
    fn member(&mut self, key: Option<String>, value: Value, original: Option<Node<'_>>) -> Result<()> {
        self.vm.charge(costs::WRITE_JSON_VALUE)?;
        let start = self.text.len();
        if !self.text.ends_with(['[', '{']) {
            self.push(",")?;
        }
        if let Some(key) = &key {
            self.push_string(key)?;
            self.push(":")?;
        }
        self.path.push(key);
        match (value, original) {
            (Value::Table(table), _) => {
                if !self.table(table)? {
                    self.text.truncate(start);
                }
            }
            (_, Some(original)) if self.is_unchanged(value, original)? => self.push(original.raw())?,
            (Value::Bool(value), _) => self.push(if value { "true" } else { "false" })?,
            (Value::Num(value), _) => self.number(value)?,
            (Value::Str(_), _) => {
                let text = String::from_utf8_lossy(self.vm.bytes(value)).into_owned();
                self.push_string(&text)?;
            }
            (Value::Nil, _) => return Err(self.error("a hole in a list")),
            _ => return Err(self.error("a function")),
        }
        self.path.pop();
        Ok(())
    }

    fn is_unchanged(&self, value: Value, original: Node<'_>) -> Result<bool> {
        self.vm.charge(costs::compare_with_input(self.vm.bytes(value).len()))?;
        Ok(match (value, original.kind()) {
            (Value::Nil, Kind::Null) => true,
            (Value::Num(value), Kind::Number) => original.raw().parse() == Ok(value),
            (Value::Str(_), Kind::String) => {
                original.text().is_ok_and(|text| text.as_bytes() == self.vm.bytes(value))
            }
            _ => false,
        })
    }

    fn number(&mut self, value: f64) -> Result<()> {
        self.vm.charge(costs::NUMBER_TO_TEXT)?;
        let digits = self.vm.large_integer_text(value);
        let text = digits.or_else(|| number::to_json(value));
        self.push(&text.ok_or_else(|| self.error("a number that is infinite or NaN"))?)
    }

    /// Writes a table. Returns false, and writes nothing, if it is empty and must be left out.
    fn table(&mut self, table: TableRef) -> Result<bool> {
        self.vm.require(self.path.len() < limits::LEVELS, Limit::Levels)?;
        if !self.seen.insert(table.index()) {
            return Err(self.error("a table that it already holds elsewhere; copy the table"));
        }
        let source = match self.empty_values {
            EmptyValues::Keep => self.vm.json_source(table),
            EmptyValues::Drop => None,
        };
        let original = source.as_ref().map(JsonSource::node);
        if let Some(original) = original
            && self.vm.is_lazy(table)
        {
            self.push(original.raw())?;
            return Ok(true);
        }
        let (elements, entries) = (self.vm.elements(table)?, self.vm.entries(table)?);
        match (elements.is_empty(), entries.is_empty()) {
            (true, true) => return self.empty(original),
            (false, true) => {
                self.list(elements, original.filter(|original| original.kind() == Kind::List))?
            }
            (true, false) => {
                self.object(entries, original.filter(|original| original.kind() == Kind::Object))?
            }
            (false, false) => return Err(self.error("a table with both list elements and keys")),
        }
        Ok(true)
    }

    fn list(&mut self, elements: Vec<Value>, original: Option<Node<'_>>) -> Result<()> {
        self.push("[")?;
        let mut before: Vec<Node<'_>> = original.into_iter().flat_map(Node::items).flatten().collect();
        // The script did not see the input's nulls. Put them back, unless it has shortened the list.
        let original_length = before.iter().filter(|item| !item.is_null()).count();
        if elements.len() < original_length {
            before.retain(|item| !item.is_null());
        }
        let mut elements = elements.into_iter();
        for item in before {
            if item.is_null() {
                self.member(None, Value::Nil, Some(item))?;
            } else if let Some(value) = elements.next() {
                self.member(None, value, Some(item))?;
            }
        }
        elements.try_for_each(|value| self.member(None, value, None))?;
        self.push("]")
    }

    /// Writes the input's members in their original order, and then the new ones sorted by key.
    fn object(&mut self, entries: Vec<(Value, Value)>, original: Option<Node<'_>>) -> Result<()> {
        let mut members = BTreeMap::new();
        for (key, value) in entries {
            if !matches!(key, Value::Str(_)) {
                return Err(self.error("a key that is neither a string nor a list index"));
            }
            let key = self.vm.bytes(key);
            self.vm.require(key.len() <= limits::RESULT, Limit::Result)?;
            self.vm.charge(costs::write_json_key(key.len()))?;
            members.insert(String::from_utf8_lossy(key).into_owned(), value);
        }
        self.push("{")?;
        let mut written = BTreeSet::new();
        for (key, before) in original.into_iter().flat_map(Node::entries_or_empty) {
            let value = match members.remove(&*key) {
                Some(value) => value,
                None if before.is_null() => Value::Nil,
                None => continue,
            };
            // The input may have the same key twice.
            let is_first = written.insert(key.clone());
            if is_first {
                self.member(Some(key.into()), value, Some(before))?;
            }
        }
        members.into_iter().try_for_each(|(key, value)| self.member(Some(key), value, None))?;
        self.push("}")
    }

    /// Writes an empty table if it was empty in the input, or if any input has an empty one at its path.
    fn empty(&mut self, original: Option<Node<'_>>) -> Result<bool> {
        if let Some(original) = original {
            let mut items = original.items_or_empty();
            let mut members = original.entries_or_empty();
            if items.all(Node::is_null) && members.all(|(_, member)| member.is_null()) {
                return self.push(original.raw()).map(|()| true);
            }
        }
        let path: Vec<&str> = self.path.iter().flatten().map(String::as_str).collect();
        let mut found = Vec::new();
        for reference in self.references {
            self.find_empty(reference.root(), &path, &mut found)?;
        }
        if found.contains(&Kind::Object) {
            self.push("{}")?;
        } else if found.contains(&Kind::List) {
            self.push("[]")?;
        }
        Ok(!found.is_empty())
    }

    /// Collects the kinds of the empty values at `path`. In a list, every element is searched.
    fn find_empty(&self, node: Node<'_>, path: &[&str], found: &mut Vec<Kind>) -> Result<()> {
        self.vm.charge(costs::SEARCH_INPUT_VALUE)?;
        match (node.kind(), path) {
            (Kind::List | Kind::Object, []) if node.is_empty() => found.push(node.kind()),
            (Kind::List, _) => {
                node.items()?.try_for_each(|item| self.find_empty(item, path, found))?;
            }
            (Kind::Object, [key, rest @ ..]) => {
                self.vm.charge(costs::search_input_object(node.entries()?.count()))?;
                self.find_empty(node.field(key)?, rest, found)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn error(&self, found: &str) -> VmError {
        let mut path = String::new();
        for key in &self.path {
            match key {
                Some(key) => path.extend([if path.is_empty() { " at " } else { "." }, key]),
                None => path.push_str(if path.is_empty() { " at []" } else { "[]" }),
            }
        }
        runtime_error(format!("{} cannot be JSON:{path} it holds {found}", self.name))
    }
}
