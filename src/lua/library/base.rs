//! The global functions.

use super::{register, unsupported};
use crate::lua::engine::{
    CHUNK_NAME, Call, Library, NativeFunction, Result, Value, Vm, VmError, runtime_error,
};
use crate::lua::{costs, number};

pub const LIBRARY: Library = Library {
    name: "_G",
    functions: &[
        ("assert", assert),
        ("error", error),
        ("ipairs", |call| iterate(call, next_index, Value::Num(0.0))),
        ("next", next),
        ("pairs", |call| iterate(call, next, Value::Nil)),
        ("pcall", pcall),
        // A sandbox has no standard output.
        ("print", |_| Ok(())),
        ("require", require),
        ("select", select),
        ("tonumber", tonumber),
        ("tostring", tostring),
        ("type", |call| call.push_string(call.required(1)?.type_name())),
        ("unpack", unpack),
        ("xpcall", xpcall),
        // The functions for metatables must stay disabled: lazy tables depend on it. See engine/input.rs.
        ("collectgarbage", unsupported),
        ("dofile", unsupported),
        ("getfenv", unsupported),
        ("getmetatable", unsupported),
        ("load", unsupported),
        ("loadfile", unsupported),
        ("loadstring", unsupported),
        ("module", unsupported),
        ("newproxy", unsupported),
        ("rawequal", unsupported),
        ("rawget", unsupported),
        ("rawset", unsupported),
        ("setfenv", unsupported),
        ("setmetatable", unsupported),
    ],
};

fn assert(call: &mut Call<'_>) -> Result<()> {
    if call.argument(1).is_truthy() {
        return call.push_all(call.arguments_from(1));
    }
    let message =
        if call.argument(2).is_nil() { b"assertion failed!".into() } else { call.string(2)?.into_owned() };
    Err(raise_with_line(&mut call.vm, &message)?)
}

fn error(call: &mut Call<'_>) -> Result<()> {
    let value = call.required(1)?;
    if !matches!(value, Value::Str(_)) || call.optional_integer(2)?.is_some_and(|level| level <= 0) {
        return Err(call.vm.raise(value));
    }
    let message = call.vm.bytes(value).to_vec();
    Err(raise_with_line(&mut call.vm, &message)?)
}

/// The error that raises `message`, prefixed with the current line.
fn raise_with_line(vm: &mut Vm<'_>, message: &[u8]) -> Result<VmError> {
    vm.check_memory(message.len())?;
    vm.charge(costs::copy_bytes(message.len()))?;
    let located = vm.new_string(&[format!("{CHUNK_NAME}:{}: ", vm.line()).as_bytes(), message].concat())?;
    Ok(vm.raise(located))
}

fn pcall(call: &mut Call<'_>) -> Result<()> {
    let (function, arguments) = (call.required(1)?, call.arguments_from(2));
    let outcome = call.vm.protected_call(function, &arguments)?;
    push_outcome(call, outcome)
}

fn xpcall(call: &mut Call<'_>) -> Result<()> {
    let (function, handler) = (call.function(1)?, call.function(2)?);
    let outcome = match call.vm.protected_call(function, &[])? {
        Ok(results) => Ok(results),
        Err(raised) => Err(match call.vm.protected_call(handler, &[raised])? {
            Ok(handled) => handled.first().copied().unwrap_or(Value::Nil),
            Err(raised) => raised,
        }),
    };
    push_outcome(call, outcome)
}

fn push_outcome(call: &mut Call<'_>, outcome: Result<Vec<Value>, Value>) -> Result<()> {
    call.push(Value::Bool(outcome.is_ok()))?;
    call.push_all(outcome.unwrap_or_else(|raised| vec![raised]))
}

fn iterate(call: &mut Call<'_>, step: NativeFunction, start: Value) -> Result<()> {
    let table = Value::Table(call.table(1)?);
    call.vm.charge(costs::NEW_ITERATOR)?;
    let function = call.vm.new_function(call.name, step, &[]);
    call.push_all([function, table, start])
}

fn next(call: &mut Call<'_>) -> Result<()> {
    let (table, key) = (call.table(1)?, call.argument(2));
    match call.vm.next(table, key)? {
        Some((key, value)) => call.push_all([key, value]),
        None => call.push(Value::Nil),
    }
}

fn next_index(call: &mut Call<'_>) -> Result<()> {
    let (table, index) = (call.table(1)?, Value::Num(call.number(2)? + 1.0));
    match call.vm.get(table, index)? {
        Value::Nil => Ok(()),
        value => call.push_all([index, value]),
    }
}

fn require(call: &mut Call<'_>) -> Result<()> {
    let name = String::from_utf8_lossy(&call.scanned_string(1)?).into_owned();
    let vm = &mut call.vm;
    if name == vm.extension().name && vm.field(vm.registry(), &name)?.is_nil() {
        let table = vm.new_table(0);
        register(vm, vm.extension(), table)?;
    }
    match vm.field(vm.registry(), &name)? {
        Value::Nil => Err(runtime_error(format!(
            "module {} not found; there are {}, math, os, string and table",
            crate::suggest::quoted(&name),
            vm.extension().name
        ))),
        library => call.push(library),
    }
}

fn select(call: &mut Call<'_>) -> Result<()> {
    let count = call.argument_count as i64;
    if call.vm.bytes(call.argument(1)) == b"#" {
        return call.push_number((count - 1) as f64);
    }
    let position = call.integer(1)?;
    let position = if position < 0 { count + position } else { position.min(count) };
    if position < 1 {
        return Err(call.argument_error(1, "index out of range"));
    }
    call.push_all(call.arguments_from(position as usize + 1))
}

fn tonumber(call: &mut Call<'_>) -> Result<()> {
    match call.required(1)? {
        number @ Value::Num(_) => call.push(number),
        value => {
            let text = call.vm.bytes(value);
            call.vm.charge(costs::parse_number(text.len().min(number::MAX_TEXT_BYTES)))?;
            call.push(number::parse(text, call.optional_integer(2)?).map_or(Value::Nil, Value::Num))
        }
    }
}

fn tostring(call: &mut Call<'_>) -> Result<()> {
    match call.required(1)? {
        string @ Value::Str(_) => call.push(string),
        value => {
            call.vm.charge(costs::NUMBER_TO_TEXT)?;
            call.push_string(to_text(&call.vm, value))
        }
    }
}

/// The text that `tostring` returns for a value.
pub fn to_text(vm: &Vm<'_>, value: Value) -> Vec<u8> {
    match value {
        Value::Str(_) => return vm.bytes(value).into(),
        Value::Num(value) => number::to_text(value),
        Value::Bool(value) => value.to_string(),
        Value::Table(table) => format!("table: {:#010x}", table.index()),
        Value::Function(function) => format!("function: {:#010x}", function.index()),
        other => other.type_name().into(),
    }
    .into_bytes()
}

fn unpack(call: &mut Call<'_>) -> Result<()> {
    let table = call.table(1)?;
    let length = call.vm.length(table)? as i64;
    for index in call.optional_integer(2)?.unwrap_or(1)..=call.optional_integer(3)?.unwrap_or(length) {
        let value = call.vm.get(table, Value::Num(index as f64))?;
        call.push(value)?;
    }
    Ok(())
}
