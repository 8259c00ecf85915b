//! Lua functions that are written in Rust.
//!
//! rilua can call only a plain function pointer with its own signature. So every such function is a
//! closure over [`dispatch`]. Its first upvalue is its place in the context's list of functions, and
//! any further ones are state that it keeps between calls.

use rilua::LuaResult;
use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::state::LuaState;

use super::{Call, Context, Result, Value, Vm, VmError, internal_error};
use crate::lua::costs;

/// Reads its arguments from the call, charges for its work, and pushes its results.
pub type NativeFunction = fn(&mut Call<'_>) -> Result<()>;

/// A named set of functions.
#[derive(Clone, Copy, Default)]
pub struct Library {
    pub name: &'static str,
    pub functions: &'static [(&'static str, NativeFunction)],
}

impl Vm<'_> {
    /// The Lua value of `function`. It can read `state` with [`Call::state`].
    pub fn new_function(&mut self, name: &'static str, function: NativeFunction, state: &[Value]) -> Value {
        let mut functions = self.context.functions.borrow_mut();
        let mut closure = RustClosure::new(dispatch, "");
        closure.upvalues = Vec::with_capacity(1 + state.len());
        closure.upvalues.push(Value::LightUserdata(functions.len()));
        closure.upvalues.extend_from_slice(state);
        functions.push((name, function));
        Value::Function(self.lua.gc.alloc_closure(Closure::Rust(closure)))
    }
}

impl Call<'_> {
    /// One of the values that the running function was created with, counted from 0.
    pub fn state(&mut self, index: usize) -> Result<&mut Value> {
        let slot = upvalues(self.vm.lua).and_then(|upvalues| upvalues.get_mut(1 + index));
        slot.ok_or_else(|| internal_error("a library function has lost its state"))
    }
}

/// The upvalues of the native function that is running.
fn upvalues(lua: &mut LuaState) -> Option<&mut [Value]> {
    let Value::Function(function) = lua.stack_get(lua.call_stack.get(lua.ci)?.func) else { return None };
    Some(&mut lua.gc.closures.get_mut(function)?.as_rust_mut()?.upvalues)
}

fn running_function(lua: &mut LuaState, context: &Context) -> Option<(&'static str, NativeFunction)> {
    let [Value::LightUserdata(position), ..] = *upvalues(lua)? else { return None };
    context.functions.borrow().get(position).copied()
}

fn dispatch(lua: &mut LuaState) -> LuaResult<u32> {
    call_running_function(lua).map_err(VmError::into_raw)
}

/// Returns the number of results.
#[inline(always)]
fn call_running_function(lua: &mut LuaState) -> Result<u32> {
    let context = Context::of(lua)?;
    let (name, function) = running_function(lua, &context)
        .ok_or_else(|| internal_error("the called function is in no library"))?;
    let mut call = Call::new(Vm { lua, context: &context }, name);
    call.vm.charge(costs::NATIVE_CALL)?;
    function(&mut call)?;
    Ok(call.result_count() as u32)
}
