//! Lua functions that are written in Rust.
//!
//! rilua can call only a plain function pointer with its own signature. So every such function is a
//! closure over [`dispatch`]. Its first two upvalues name the library and the function, and any further
//! ones are state that the function keeps between calls.

use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val};

use super::value::FunctionRef;
use super::{Call, Context, Result, Value, Vm, VmError, internal_error};
use crate::lua::costs;

/// How many upvalues come before a function's state.
const ID_UPVALUES: usize = 2;

/// Reads its arguments from the call, charges for its work, and pushes its results.
pub type NativeFunction = fn(&mut Call<'_>) -> Result<()>;

/// A named set of functions. Declare it as a `static`, because its address identifies it.
pub struct Library {
    pub name: &'static str,
    pub functions: &'static [(&'static str, NativeFunction)],
}

impl Vm<'_> {
    /// The Lua value of `library.functions[position]`. It can read `state` with [`Call::state`].
    pub fn new_function(&mut self, library: &'static Library, position: usize, state: &[Value]) -> Value {
        let mut closure = RustClosure::new(dispatch, "");
        closure.upvalues = Vec::with_capacity(ID_UPVALUES + state.len());
        closure.upvalues.push(Val::LightUserdata(self.library_index(library)));
        closure.upvalues.push(Val::LightUserdata(position));
        for value in state {
            closure.upvalues.push(value.to_raw());
        }
        Value::Function(FunctionRef(self.lua.gc.alloc_closure(Closure::Rust(closure))))
    }

    fn library_index(&self, library: &'static Library) -> usize {
        let mut libraries = self.context.libraries.borrow_mut();
        if let Some(index) = libraries.iter().rposition(|known| std::ptr::eq(*known, library)) {
            return index;
        }
        libraries.push(library);
        libraries.len() - 1
    }
}

impl Call<'_> {
    /// One of the values that the running function was created with, counted from 0.
    pub fn state(&mut self, index: usize) -> Result<Value> {
        Ok(Value::from_raw(*self.state_slot(index)?))
    }

    /// Replaces one of those values, for the next call.
    pub fn set_state(&mut self, index: usize, value: Value) -> Result<()> {
        *self.state_slot(index)? = value.to_raw();
        Ok(())
    }

    fn state_slot(&mut self, index: usize) -> Result<&mut Val> {
        let slot = upvalues(self.vm.lua).and_then(|upvalues| upvalues.get_mut(ID_UPVALUES + index));
        slot.ok_or_else(|| internal_error("a library function has lost its state"))
    }
}

/// The upvalues of the native function that is running.
fn upvalues(lua: &mut LuaState) -> Option<&mut [Val]> {
    let Val::Function(function) = lua.stack_get(lua.call_stack.get(lua.ci)?.func) else { return None };
    Some(&mut lua.gc.closures.get_mut(function)?.as_rust_mut()?.upvalues)
}

fn running_function(lua: &mut LuaState, context: &Context) -> Option<(&'static str, NativeFunction)> {
    let [Val::LightUserdata(library), Val::LightUserdata(position), ..] = *upvalues(lua)? else {
        return None;
    };
    context.libraries.borrow().get(library)?.functions.get(position).copied()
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
    context.budget.charge(costs::NATIVE_CALL)?;
    let mut call = Call::new(Vm { lua, context: &context }, name);
    function(&mut call)?;
    Ok(call.result_count() as u32)
}
