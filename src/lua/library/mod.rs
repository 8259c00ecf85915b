//! The functions that Karmada gives its scripts. Each pays for its work before it does it.

mod base;
mod call;
mod format;
mod math;
mod os;
mod pattern;
mod search;
mod string;
mod table;

use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::metatable::type_tag;
use rilua::vm::state::LuaState;
use rilua::{LuaError, LuaResult, Val, runtime_error};

pub use self::call::Call;
use super::table::TableRef;
use super::vm::{Run, Vm};

/// A library's functions by name. Each reads its arguments from the call, and gives its results to it.
type Functions = &'static [(&'static str, fn(&mut Call<'_>) -> LuaResult<()>)];

#[derive(Clone, Copy)]
enum LibraryId {
    Base,
    String,
    Table,
    Math,
    Os,
    /// The functions that `ipairs` and `gmatch` return.
    Iterators,
    Injected,
}

/// A library that scripts load with `require`.
pub struct Library {
    pub name: &'static str,
    pub functions: Functions,
}

fn library_at(run: &Run, position: usize) -> (&'static str, Functions) {
    LIBRARIES.get(position).copied().unwrap_or((run.library.name, run.library.functions))
}

/// In the order of [`LibraryId`].
const LIBRARIES: [(&str, Functions); 6] = [
    ("_G", base::FUNCTIONS),
    ("string", string::FUNCTIONS),
    ("table", table::FUNCTIONS),
    ("math", math::FUNCTIONS),
    ("os", os::FUNCTIONS),
    ("", &[("pairs", base::next), ("ipairs", base::next_index), ("gmatch", search::next_match)]),
];

/// Makes all libraries global but the injected one, which a script must require.
pub fn open(vm: &mut Vm<'_>) -> LuaResult<()> {
    let global = vm.lua.global;
    register(vm, LibraryId::Base, global)?;
    let version = vm.new_string(b"Lua 5.1")?;
    vm.set_field(global, "_VERSION", version)?;
    vm.set_field(global, "_G", Val::Table(global))?;

    let mut open = |library| {
        let table = vm.new_table(0);
        register(vm, library, table)?;
        vm.set_field(global, LIBRARIES[library as usize].0, Val::Table(table)).map(|()| table)
    };
    let (string, math) = (open(LibraryId::String)?, open(LibraryId::Math)?);
    open(LibraryId::Table)?;
    open(LibraryId::Os)?;
    vm.set_field(math, "pi", Val::Num(std::f64::consts::PI))?;
    vm.set_field(math, "huge", Val::Num(f64::MAX))?;

    let methods = vm.new_table(1);
    vm.set_field(methods, "__index", Val::Table(string))?;
    vm.lua.gc.type_metatables[type_tag(version)] = Some(methods);
    Ok(())
}

/// Puts a library's functions into an empty table, and that where `require` looks.
fn register(vm: &mut Vm<'_>, library: LibraryId, table: TableRef) -> LuaResult<()> {
    let (name, functions) = library_at(vm.run, library as usize);
    vm.open(table)?;
    vm.rebuild(table, 0, functions.len() + 8, &[])?;
    for (position, (name, _)) in functions.iter().enumerate() {
        let function = closure(vm, library, position, &[]);
        vm.set_field(table, name, function)?;
    }
    vm.set_field(vm.lua.registry, name, Val::Table(table))
}

/// The iterator of the function `name`, with values that it keeps between calls.
fn iterator(vm: &mut Vm<'_>, name: &str, state: &[Val]) -> Val {
    let position = LIBRARIES[LibraryId::Iterators as usize].1.iter().position(|(known, _)| *known == name);
    closure(vm, LibraryId::Iterators, position.unwrap_or(usize::MAX), state)
}

/// rilua calls plain function pointers, so the first two upvalues say which function is meant.
fn closure(vm: &mut Vm<'_>, library: LibraryId, position: usize, state: &[Val]) -> Val {
    let mut closure = RustClosure::new(dispatch, "");
    closure.upvalues =
        [&[Val::LightUserdata(library as usize), Val::LightUserdata(position)], state].concat();
    Val::Function(vm.lua.gc.alloc_closure(Closure::Rust(closure)))
}

/// The upvalues of the library function that is running.
fn upvalues(lua: &mut LuaState) -> Option<&mut [Val]> {
    let Val::Function(function) = lua.stack_get(lua.call_stack.get(lua.ci)?.func) else { return None };
    Some(&mut lua.gc.closures.get_mut(function)?.as_rust_mut()?.upvalues)
}

fn dispatch(lua: &mut LuaState) -> LuaResult<u32> {
    let run = Run::of(lua)?;
    let found = match upvalues(lua) {
        Some(&mut [Val::LightUserdata(library), Val::LightUserdata(position), ..]) => {
            library_at(&run, library).1.get(position)
        }
        _ => None,
    };
    let (name, function) = found.ok_or(LuaError::ErrorHandler)?;
    run.budget.charge(1)?;
    let mut call = Call::new(Vm { lua, run: &run }, name);
    function(&mut call)?;
    Ok(call.results())
}

/// The functions that Karmada has switched off.
fn unsupported(call: &mut Call<'_>) -> LuaResult<()> {
    Err(runtime_error(format!("{} is not supported in a resource interpreter, as in Karmada", call.name)))
}
