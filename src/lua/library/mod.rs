//! The standard functions that Karmada gives its scripts. Each charges steps for its work.

mod base;
mod format;
mod math;
mod os;
mod pattern;
mod search;
mod string;
mod table;

use super::engine::{Call, Library, Result, TableRef, Value, Vm, runtime_error};

/// Room in each library's table for constants and for a script's own globals.
const SPARE_KEYS: usize = 8;

/// Makes the standard libraries global. The extension is created only when a script requires it.
pub fn open(vm: &mut Vm<'_>) -> Result<()> {
    let globals = vm.globals();
    register(vm, base::LIBRARY, globals)?;
    let version = vm.new_string(b"Lua 5.1")?;
    vm.set_field(globals, "_VERSION", version)?;
    vm.set_field(globals, "_G", Value::Table(globals))?;

    let string = open_as_global(vm, string::LIBRARY)?;
    let math = open_as_global(vm, math::LIBRARY)?;
    open_as_global(vm, table::LIBRARY)?;
    open_as_global(vm, os::LIBRARY)?;
    vm.set_field(math, "pi", Value::Num(std::f64::consts::PI))?;
    vm.set_field(math, "huge", Value::Num(f64::MAX))?;
    vm.set_string_methods(string)
}

fn open_as_global(vm: &mut Vm<'_>, library: Library) -> Result<TableRef> {
    let table = vm.new_table(0);
    register(vm, library, table)?;
    vm.set_field(vm.globals(), library.name, Value::Table(table))?;
    Ok(table)
}

/// Fills an empty table with a library's functions, and stores it in the registry for `require`.
fn register(vm: &mut Vm<'_>, library: Library, table: TableRef) -> Result<()> {
    vm.reserve_keys(table, library.functions.len() + SPARE_KEYS)?;
    for &(name, function) in library.functions {
        let function = vm.new_function(name, function, &[]);
        vm.set_field(table, name, function)?;
    }
    vm.set_field(vm.registry(), library.name, Value::Table(table))
}

/// Stands in for each function that Karmada has disabled.
fn unsupported(call: &mut Call<'_>) -> Result<()> {
    Err(runtime_error(format!("{} is not supported in a resource interpreter, as in Karmada", call.name)))
}
