//! The `table` library.

use rilua::{LuaResult, Val, runtime_error};

use super::{Call, Functions};
use crate::lua::limits::SCANNED_PER_STEP;
use crate::lua::number;
use crate::lua::table::TableRef;
use crate::lua::vm::Vm;

pub const FUNCTIONS: Functions = &[
    ("concat", concat),
    ("getn", length),
    ("insert", insert),
    ("maxn", length),
    ("remove", remove),
    ("sort", sort),
];

fn index(position: i64) -> Val {
    Val::Num(position as f64)
}

fn length(call: &mut Call<'_>) -> LuaResult<()> {
    let length = call.vm.length(call.table(1)?)?;
    call.give_number(length as f64)
}

fn concat(call: &mut Call<'_>) -> LuaResult<()> {
    let table = call.table(1)?;
    let length = call.vm.length(table)? as i64;
    let first = call.optional_integer(3)?.unwrap_or(1).max(1);
    let last = call.optional_integer(4)?.unwrap_or(length).min(length);
    let mut joined = Vec::new();
    for position in first..=last {
        let value = call.vm.get(table, index(position))?;
        let spelled;
        let piece = match value {
            Val::Str(_) => call.vm.bytes(value),
            Val::Num(value) => {
                call.vm.charge(number::SPELLING_STEPS)?;
                spelled = number::to_text(value);
                spelled.as_bytes()
            }
            other => {
                let found = other.type_name();
                return Err(runtime_error(format!(
                    "invalid value ({found}) at index {position} in table for concat"
                )));
            }
        };
        let separator = if position == last || call.get(2).is_nil() { b"".into() } else { call.string(2)? };
        call.vm.charge(1)?;
        call.vm.reserve(joined.len() + piece.len() + separator.len())?;
        joined.extend_from_slice(piece);
        joined.extend_from_slice(&separator);
    }
    call.give_string(joined)
}

fn insert(call: &mut Call<'_>) -> LuaResult<()> {
    let table = call.table(1)?;
    let end = call.vm.length(table)? as i64 + 1;
    let (position, value) =
        if call.count <= 2 { (end, call.any(2)?) } else { (call.integer(2)?, call.get(3)) };
    if position >= 1 {
        (position..end).rev().try_for_each(|from| copy(&mut call.vm, table, from, from + 1))?;
    }
    call.vm.set(table, index(position), value)
}

fn remove(call: &mut Call<'_>) -> LuaResult<()> {
    let table = call.table(1)?;
    let last = call.vm.length(table)? as i64;
    let position = call.optional_integer(2)?.filter(|position| *position >= 1).unwrap_or(last);
    if !(1..=last).contains(&position) {
        return call.give(Val::Nil);
    }
    let removed = call.vm.get(table, index(position))?;
    (position..last).try_for_each(|to| copy(&mut call.vm, table, to + 1, to))?;
    call.vm.set(table, index(last), Val::Nil)?;
    call.give(removed)
}

fn copy(vm: &mut Vm<'_>, table: TableRef, from: i64, to: i64) -> LuaResult<()> {
    vm.charge(1)?;
    let value = vm.get(table, index(from))?;
    vm.set(table, index(to), value)
}

/// A merge sort, which is stable and ends whatever the comparison answers.
fn sort(call: &mut Call<'_>) -> LuaResult<()> {
    let table = call.table(1)?;
    let comparison = (!call.get(2).is_nil()).then(|| call.function(2)).transpose()?;
    let vm = &mut call.vm;
    let mut values = vm.elements(table)?;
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
        (values, width) = (merged, width * 2);
    }
    vm.charge(values.len())?;
    (1..).zip(values).try_for_each(|(position, value)| vm.set(table, index(position), value))
}

fn precedes(vm: &mut Vm<'_>, comparison: Option<Val>, first: Val, second: Val) -> LuaResult<bool> {
    vm.charge(1)?;
    match (comparison, first, second) {
        (Some(function), ..) => {
            vm.charge(1)?;
            Ok(vm.call(function, &[first, second])?.first().is_some_and(|answer| answer.is_truthy()))
        }
        (_, Val::Num(first), Val::Num(second)) => Ok(first < second),
        (_, Val::Str(_), Val::Str(_)) => {
            let (first, second) = (vm.bytes(first), vm.bytes(second));
            vm.charge(first.len().min(second.len()) / (2 * SCANNED_PER_STEP))?;
            Ok(first < second)
        }
        _ => Err(runtime_error(format!(
            "attempt to compare {} with {}",
            first.type_name(),
            second.type_name()
        ))),
    }
}
