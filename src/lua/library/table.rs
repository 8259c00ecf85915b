//! The `table` library.

use crate::lua::engine::{Call, Library, Result, TableRef, Value, Vm, runtime_error};
use crate::lua::{costs, number};

pub const LIBRARY: Library = Library {
    name: "table",
    functions: &[
        ("concat", concat),
        ("getn", length),
        ("insert", insert),
        ("maxn", length),
        ("remove", remove),
        ("sort", sort),
    ],
};

fn index(position: i64) -> Value {
    Value::Num(position as f64)
}

fn length(call: &mut Call<'_>) -> Result<()> {
    let length = call.vm.length(call.table(1)?)?;
    call.push_number(length as f64)
}

fn concat(call: &mut Call<'_>) -> Result<()> {
    let table = call.table(1)?;
    let length = call.vm.length(table)? as i64;
    let first = call.optional_integer(3)?.unwrap_or(1).max(1);
    let last = call.optional_integer(4)?.unwrap_or(length).min(length);
    let mut joined = Vec::new();
    for position in first..=last {
        let value = call.vm.get(table, index(position))?;
        let number_text;
        let piece = match value {
            Value::Str(_) => call.vm.bytes(value),
            Value::Num(value) => {
                call.vm.charge(costs::NUMBER_TO_TEXT)?;
                number_text = number::to_text(value);
                number_text.as_bytes()
            }
            other => {
                let found = other.type_name();
                return Err(runtime_error(format!(
                    "invalid value ({found}) at index {position} in table for concat"
                )));
            }
        };
        let separator =
            if position == last || call.argument(2).is_nil() { b"".into() } else { call.string(2)? };
        call.vm.charge(costs::CONCAT_ELEMENT)?;
        call.vm.check_memory(joined.len() + piece.len() + separator.len())?;
        joined.extend_from_slice(piece);
        joined.extend_from_slice(&separator);
    }
    call.push_string(joined)
}

fn insert(call: &mut Call<'_>) -> Result<()> {
    let table = call.table(1)?;
    let end = call.vm.length(table)? as i64 + 1;
    let (position, value) = if call.argument_count <= 2 {
        (end, call.required(2)?)
    } else {
        (call.integer(2)?, call.argument(3))
    };
    if position >= 1 {
        (position..end).rev().try_for_each(|from| copy(&mut call.vm, table, from, from + 1))?;
    }
    call.vm.set(table, index(position), value)
}

fn remove(call: &mut Call<'_>) -> Result<()> {
    let table = call.table(1)?;
    let last = call.vm.length(table)? as i64;
    let position = call.optional_integer(2)?.filter(|position| *position >= 1).unwrap_or(last);
    if !(1..=last).contains(&position) {
        return call.push(Value::Nil);
    }
    let removed = call.vm.get(table, index(position))?;
    (position..last).try_for_each(|to| copy(&mut call.vm, table, to + 1, to))?;
    call.vm.set(table, index(last), Value::Nil)?;
    call.push(removed)
}

fn copy(vm: &mut Vm<'_>, table: TableRef, from: i64, to: i64) -> Result<()> {
    vm.charge(costs::MOVE_ELEMENT)?;
    let value = vm.get(table, index(from))?;
    vm.set(table, index(to), value)
}

fn sort(call: &mut Call<'_>) -> Result<()> {
    let table = call.table(1)?;
    let comparison = (!call.argument(2).is_nil()).then(|| call.function(2)).transpose()?;
    let vm = &mut call.vm;
    let values = vm.elements(table)?;
    let values = match comparison {
        // The script's function may remove elements from the table, and they must not be collected then.
        Some(_) => vm.keep_alive(&values, |vm| merge_sort(vm, comparison, values.clone()))?,
        None => merge_sort(vm, None, values)?,
    };
    vm.charge(values.len() * costs::MOVE_ELEMENT)?;
    (1..).zip(values).try_for_each(|(position, value)| vm.set(table, index(position), value))
}

/// This sort is stable, and it finishes even if the script's comparison is inconsistent.
fn merge_sort(vm: &mut Vm<'_>, comparison: Option<Value>, mut values: Vec<Value>) -> Result<Vec<Value>> {
    let mut width = 1;
    while width < values.len() {
        let mut merged = Vec::with_capacity(values.len());
        for pair in values.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let ([first, after_first @ ..], [second, after_second @ ..]) = (left, right) {
                if precedes(vm, comparison, *second, *first)? {
                    merged.push(*second);
                    right = after_second;
                } else {
                    merged.push(*first);
                    left = after_first;
                }
            }
            merged.extend(left.iter().chain(right));
        }
        values = merged;
        width *= 2;
    }
    Ok(values)
}

fn precedes(vm: &mut Vm<'_>, comparison: Option<Value>, first: Value, second: Value) -> Result<bool> {
    vm.charge(costs::SORT_COMPARISON)?;
    match (comparison, first, second) {
        (Some(function), ..) => {
            vm.charge(costs::SORT_CALLBACK)?;
            Ok(vm.call(function, &[first, second])?.first().is_some_and(|answer| answer.is_truthy()))
        }
        (_, Value::Num(first), Value::Num(second)) => Ok(first < second),
        (_, Value::Str(_), Value::Str(_)) => {
            let (first, second) = (vm.bytes(first), vm.bytes(second));
            vm.charge(costs::sort_strings(first.len().min(second.len())))?;
            Ok(first < second)
        }
        _ => Err(runtime_error(format!(
            "attempt to compare {} with {}",
            first.type_name(),
            second.type_name()
        ))),
    }
}
