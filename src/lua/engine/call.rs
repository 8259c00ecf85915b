//! The arguments and results of one call of a library function.

use std::borrow::Cow;

use super::{Result, TableRef, Value, Vm, VmError, runtime_error};
use crate::lua::limits::{self, Limit};
use crate::lua::{costs, number};

/// Karmada's string functions reject a longer argument.
const MAX_STRING_ARGUMENT: usize = 1_000_000;

/// A call of a library function. Arguments are counted from 1, and results are pushed above them.
pub struct Call<'a> {
    pub vm: Vm<'a>,
    /// The name of the function.
    pub name: &'static str,
    pub argument_count: usize,
    /// The stack slot of the first argument.
    base: usize,
}

impl<'a> Call<'a> {
    pub(super) fn new(vm: Vm<'a>, name: &'static str) -> Self {
        Self { name, argument_count: vm.lua.top.saturating_sub(vm.lua.base), base: vm.lua.base, vm }
    }

    /// The number of results so far.
    pub(super) fn result_count(&self) -> usize {
        self.vm.lua.top.saturating_sub(self.base + self.argument_count)
    }

    /// An argument, or nil if there is none.
    pub fn argument(&self, position: usize) -> Value {
        if position <= self.argument_count {
            self.vm.lua.stack_get(self.base + position - 1)
        } else {
            Value::Nil
        }
    }

    /// The arguments from `position` on.
    pub fn arguments_from(&self, position: usize) -> Vec<Value> {
        (position..=self.argument_count).map(|position| self.argument(position)).collect()
    }

    /// An argument that may be nil, but not missing.
    pub fn required(&self, position: usize) -> Result<Value> {
        if position <= self.argument_count {
            Ok(self.argument(position))
        } else {
            Err(self.type_error(position, "value"))
        }
    }

    pub fn table(&self, position: usize) -> Result<TableRef> {
        match self.argument(position) {
            Value::Table(table) => Ok(table),
            _ => Err(self.type_error(position, "table")),
        }
    }

    pub fn function(&self, position: usize) -> Result<Value> {
        match self.argument(position) {
            function @ Value::Function(_) => Ok(function),
            _ => Err(self.type_error(position, "function")),
        }
    }

    pub fn number(&self, position: usize) -> Result<f64> {
        self.vm.to_number(self.argument(position))?.ok_or_else(|| self.type_error(position, "number"))
    }

    /// A number without its fraction. It is clamped to ±2^53, so that adding a few of them cannot overflow.
    pub fn integer(&self, position: usize) -> Result<i64> {
        Ok((self.number(position)? as i64).clamp(-(1 << 53), 1 << 53))
    }

    pub fn optional_integer(&self, position: usize) -> Result<Option<i64>> {
        (!self.argument(position).is_nil()).then(|| self.integer(position)).transpose()
    }

    /// A string, or the text of a number.
    pub fn string(&self, position: usize) -> Result<Cow<'_, [u8]>> {
        match self.argument(position) {
            string @ Value::Str(_) => Ok(self.vm.bytes(string).into()),
            Value::Num(value) => {
                self.vm.charge(costs::NUMBER_TO_TEXT)?;
                Ok(number::to_text(value).into_bytes().into())
            }
            _ => Err(self.type_error(position, "string")),
        }
    }

    /// A string of a length that Karmada's string functions accept.
    pub fn bounded_string(&self, position: usize) -> Result<Cow<'_, [u8]>> {
        let string = self.string(position)?;
        if string.len() > MAX_STRING_ARGUMENT {
            return Err(self.argument_error(
                position,
                &format!("the string is too long: the limit is {MAX_STRING_ARGUMENT} bytes"),
            ));
        }
        Ok(string)
    }

    /// A copy of [`Self::bounded_string`], charged for examining each of its bytes.
    pub fn scanned_string(&self, position: usize) -> Result<Vec<u8>> {
        let string = self.bounded_string(position)?;
        self.vm.charge(costs::string_argument(string.len()))?;
        Ok(string.into_owned())
    }

    /// Adds a result.
    pub fn push(&mut self, value: Value) -> Result<()> {
        self.vm.require(self.result_count() < limits::VALUES, Limit::Values)?;
        self.vm.lua.push(value);
        self.vm.charge(costs::push_result(self.result_count()))
    }

    pub fn push_all(&mut self, values: impl IntoIterator<Item = Value>) -> Result<()> {
        values.into_iter().try_for_each(|value| self.push(value))
    }

    pub fn push_number(&mut self, value: f64) -> Result<()> {
        self.push(Value::Num(value))
    }

    pub fn push_string(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let bytes = bytes.as_ref();
        self.vm.check_memory(bytes.len())?;
        self.vm.charge(costs::string_result(bytes.len()))?;
        let string = self.vm.new_string(bytes)?;
        self.push(string)
    }

    pub fn argument_error(&self, position: usize, problem: &str) -> VmError {
        runtime_error(format!("bad argument #{position} to {} ({problem})", self.name))
    }

    pub fn type_error(&self, position: usize, expected: &str) -> VmError {
        let found =
            if position <= self.argument_count { self.argument(position).type_name() } else { "no value" };
        self.argument_error(position, &format!("{expected} expected, got {found}"))
    }
}
