//! The global functions.

use rilua::{LuaError, LuaResult, Val, runtime_error};

use super::{Call, Functions, LibraryId, iterator, register, unsupported};
use crate::lua::limits::COPIED_PER_STEP;
use crate::lua::number;
use crate::lua::vm::{CHUNK, Vm};

pub const FUNCTIONS: Functions = &[
    ("assert", assert),
    ("error", error),
    ("ipairs", |call| iterate(call, Val::Num(0.0))),
    ("next", next),
    ("pairs", |call| iterate(call, Val::Nil)),
    ("pcall", pcall),
    // A policy has no output.
    ("print", |_| Ok(())),
    ("require", require),
    ("select", select),
    ("tonumber", tonumber),
    ("tostring", tostring),
    ("type", |call| call.give_string(call.any(1)?.type_name())),
    ("unpack", unpack),
    ("xpcall", xpcall),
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
];

fn assert(call: &mut Call<'_>) -> LuaResult<()> {
    if call.get(1).is_truthy() {
        return call.give_all(call.rest(1));
    }
    let message =
        if call.get(2).is_nil() { b"assertion failed!".into() } else { call.string(2)?.into_owned() };
    Err(raise_here(&mut call.vm, &message)?)
}

fn error(call: &mut Call<'_>) -> LuaResult<()> {
    let value = call.any(1)?;
    if !matches!(value, Val::Str(_)) || call.optional_integer(2)?.is_some_and(|level| level <= 0) {
        return Err(call.vm.raise(value));
    }
    let message = call.vm.bytes(value).to_vec();
    Err(raise_here(&mut call.vm, &message)?)
}

/// Raises a message with the current line before it.
fn raise_here(vm: &mut Vm<'_>, message: &[u8]) -> LuaResult<LuaError> {
    vm.reserve(message.len())?;
    vm.charge(message.len() / COPIED_PER_STEP)?;
    let located =
        vm.new_string(&[format!("{CHUNK}:{}: ", vm.run.line.get()).as_bytes(), message].concat())?;
    Ok(vm.raise(located))
}

fn pcall(call: &mut Call<'_>) -> LuaResult<()> {
    let (function, arguments) = (call.any(1)?, call.rest(2));
    let outcome = call.vm.try_call(function, &arguments)?;
    give_outcome(call, outcome)
}

fn xpcall(call: &mut Call<'_>) -> LuaResult<()> {
    let (function, handler) = (call.function(1)?, call.function(2)?);
    let outcome = match call.vm.try_call(function, &[])? {
        Ok(results) => Ok(results),
        Err(raised) => Err(match call.vm.try_call(handler, &[raised])? {
            Ok(handled) => handled.first().copied().unwrap_or(Val::Nil),
            Err(raised) => raised,
        }),
    };
    give_outcome(call, outcome)
}

fn give_outcome(call: &mut Call<'_>, outcome: Result<Vec<Val>, Val>) -> LuaResult<()> {
    call.give(Val::Bool(outcome.is_ok()))?;
    call.give_all(outcome.unwrap_or_else(|raised| vec![raised]))
}

fn iterate(call: &mut Call<'_>, start: Val) -> LuaResult<()> {
    let table = Val::Table(call.table(1)?);
    call.vm.charge(1)?;
    let function = iterator(&mut call.vm, call.name, &[]);
    call.give_all([function, table, start])
}

pub fn next(call: &mut Call<'_>) -> LuaResult<()> {
    let (table, key) = (call.table(1)?, call.get(2));
    match call.vm.next(table, key)? {
        Some((key, value)) => call.give_all([key, value]),
        None => call.give(Val::Nil),
    }
}

pub fn next_index(call: &mut Call<'_>) -> LuaResult<()> {
    let (table, index) = (call.table(1)?, Val::Num(call.number(2)? + 1.0));
    match call.vm.get(table, index)? {
        Val::Nil => Ok(()),
        value => call.give_all([index, value]),
    }
}

fn require(call: &mut Call<'_>) -> LuaResult<()> {
    let name = String::from_utf8_lossy(&call.scanned(1)?).into_owned();
    let vm = &mut call.vm;
    if name == vm.run.library.name && vm.field(vm.lua.registry, &name)?.is_nil() {
        let table = vm.new_table(0);
        register(vm, LibraryId::Injected, table)?;
    }
    match vm.field(vm.lua.registry, &name)? {
        Val::Nil => Err(runtime_error(format!(
            "module {} not found; there are {}, math, os, string and table",
            crate::suggest::quoted(&name),
            vm.run.library.name
        ))),
        library => call.give(library),
    }
}

fn select(call: &mut Call<'_>) -> LuaResult<()> {
    let count = call.count as i64;
    if call.vm.bytes(call.get(1)) == b"#" {
        return call.give_number((count - 1) as f64);
    }
    let position = call.integer(1)?;
    match if position < 0 { count + position } else { position.min(count) } {
        ..1 => Err(call.bad(1, "index out of range")),
        position => call.give_all(call.rest(position as usize + 1)),
    }
}

fn tonumber(call: &mut Call<'_>) -> LuaResult<()> {
    match call.any(1)? {
        number @ Val::Num(_) => call.give(number),
        value => {
            let text = call.vm.bytes(value);
            call.vm.charge(1 + text.len().min(400) / 8)?;
            call.give(number::parse(text, call.optional_integer(2)?).map_or(Val::Nil, Val::Num))
        }
    }
}

fn tostring(call: &mut Call<'_>) -> LuaResult<()> {
    match call.any(1)? {
        string @ Val::Str(_) => call.give(string),
        value => {
            call.vm.charge(number::SPELLING_STEPS)?;
            call.give_string(describe(&call.vm, value))
        }
    }
}

/// What `tostring` makes of a value.
pub fn describe(vm: &Vm<'_>, value: Val) -> Vec<u8> {
    match value {
        Val::Str(_) => return vm.bytes(value).into(),
        Val::Num(value) => number::to_text(value),
        Val::Bool(value) => value.to_string(),
        Val::Table(table) => format!("table: {:#010x}", table.index()),
        Val::Function(function) => format!("function: {:#010x}", function.index()),
        other => other.type_name().into(),
    }
    .into_bytes()
}

fn unpack(call: &mut Call<'_>) -> LuaResult<()> {
    let table = call.table(1)?;
    let length = call.vm.length(table)? as i64;
    for index in call.optional_integer(2)?.unwrap_or(1)..=call.optional_integer(3)?.unwrap_or(length) {
        let value = call.vm.get(table, Val::Num(index as f64))?;
        call.give(value)?;
    }
    Ok(())
}
