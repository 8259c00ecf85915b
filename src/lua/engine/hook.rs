//! The debug hook that runs before every instruction.
//!
//! It charges for the instruction, enforces the limits, and loads a lazy table before it is read. Where
//! rilua and gopher-lua differ, it changes the operands first or corrects the result afterwards.

use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::instructions::{Instruction, OpCode, index_k, is_k};
use rilua::vm::state::{LuaState, MASK_COUNT};
use rilua::{LuaResult, ProtoRef};

use super::{Context, Result, Value, Vm, internal_error, runtime_error};
use crate::lua::limits::{self, Limit};
use crate::lua::{costs, number};

/// Work that must wait until an instruction has run. The next call of the hook does it.
#[derive(Clone, Copy)]
pub(super) enum PendingAction {
    /// Replace the result in this stack slot with a number.
    ReplaceResult { slot: usize, value: f64 },
    /// Charge for interning the string in this stack slot.
    ChargeForString { slot: usize, strings_before: u32 },
}

pub(super) fn install(lua: &mut LuaState) {
    let function = lua.gc.alloc_closure(Closure::Rust(RustClosure::new(hook, "")));
    lua.hook.hook_func = Value::Function(function);
    // A count hook with a count of 1 runs before every instruction.
    lua.hook.hook_mask = MASK_COUNT;
    lua.hook.base_hook_count = 1;
    lua.hook.hook_count = 1;
}

fn hook(lua: &mut LuaState) -> LuaResult<u32> {
    match before_instruction(lua) {
        Ok(()) => Ok(0),
        Err(error) => Err(error.into_raw()),
    }
}

#[inline(always)]
fn before_instruction(lua: &mut LuaState) -> Result<()> {
    let context = Context::of(lua)?;
    let next = NextInstruction::of(lua).ok_or_else(|| internal_error("the hook found no instruction"))?;
    let vm = &mut Vm { lua, context: &context };
    match context.pending_action.take() {
        Some(PendingAction::ReplaceResult { slot, value }) => vm.lua.stack_set(slot, Value::Num(value)),
        Some(PendingAction::ChargeForString { slot, strings_before }) => {
            vm.charge_for_interning(vm.lua.stack_get(slot), strings_before)?;
        }
        None => {}
    }
    context.line.set(next.line);
    context.position.set(next.position);
    vm.charge(costs::INSTRUCTION)?;
    // The hook's own call adds one to both counts.
    vm.require(vm.lua.ci <= limits::FRAMES + 1, Limit::Frames)?;
    vm.require(vm.lua.call_depth <= limits::CALLBACKS + 1, Limit::Callbacks)?;
    vm.charge_for_allocations()?;
    next.prepare(vm)
}

/// The instruction that is about to run. Its fields A, B and C are those of Lua 5.1's `lopcodes.h`.
struct NextInstruction {
    instruction: Instruction,
    position: usize,
    line: u32,
    proto: ProtoRef,
    /// The stack slot of the running function.
    function_slot: usize,
    /// The stack slot of its first register.
    base: usize,
}

impl NextInstruction {
    #[inline(always)]
    fn of(lua: &LuaState) -> Option<Self> {
        // The top frame is the hook's, and the script's program counter has already moved on by one.
        let frame = lua.call_stack.get(lua.ci.checked_sub(1)?)?;
        let position = frame.saved_pc.checked_sub(1)?;
        let Value::Function(function) = lua.stack_get(frame.func) else { return None };
        let proto = &lua.gc.closures.get(function)?.as_lua()?.proto;
        Some(Self {
            instruction: Instruction::from_raw(*proto.code.get(position)?),
            position,
            line: proto.line_info.get(position).copied().unwrap_or(0),
            proto: ProtoRef::clone(proto),
            function_slot: frame.func,
            base: frame.base,
        })
    }

    fn slot(&self, register: u32) -> usize {
        self.base + register as usize
    }

    fn constant(&self, index: u32) -> Value {
        self.proto.constants.get(index as usize).copied().unwrap_or(Value::Nil)
    }

    /// The register or the constant that a field of the instruction names.
    #[inline(always)]
    fn operand(&self, vm: &Vm<'_>, field: u32) -> Value {
        if is_k(field) { self.constant(index_k(field)) } else { vm.lua.stack_get(self.slot(field)) }
    }

    #[inline(always)]
    fn is_string(&self, vm: &Vm<'_>, field: u32) -> bool {
        matches!(self.operand(vm, field), Value::Str(_))
    }

    /// How many values a call or a table constructor takes. If B is 0, it takes all that are above A.
    #[inline(always)]
    fn value_count(&self, vm: &Vm<'_>) -> usize {
        match self.instruction.b() {
            0 => vm.lua.top.saturating_sub(self.slot(self.instruction.a())),
            count => count as usize,
        }
    }

    fn replace_result(&self, vm: &Vm<'_>, value: f64) {
        let slot = self.slot(self.instruction.a());
        vm.context.pending_action.set(Some(PendingAction::ReplaceResult { slot, value }));
    }

    /// Every instruction that reads or writes a table must have an arm here, or it would find a lazy
    /// table empty. `GetGlobal` is the exception, because the table of globals is never lazy.
    #[inline(always)]
    fn prepare(&self, vm: &mut Vm<'_>) -> Result<()> {
        let (a, b, c) = (self.instruction.a(), self.instruction.b(), self.instruction.c());
        match self.instruction.opcode() {
            OpCode::GetTable | OpCode::OpSelf => {
                if let Value::Table(table) = self.operand(vm, b) {
                    vm.load_if_lazy(table)?;
                    vm.charge_for_lookup(self.operand(vm, c))?;
                }
            }
            OpCode::SetTable => {
                if let Value::Table(table) = self.operand(vm, a) {
                    vm.before_set(table, self.operand(vm, b), self.operand(vm, c))?;
                }
            }
            OpCode::SetGlobal => {
                let name = self.constant(self.instruction.bx());
                vm.before_set(vm.globals(), name, self.operand(vm, a))?;
            }
            OpCode::SetList => {
                if let Value::Table(table) = self.operand(vm, a) {
                    vm.before_set_list(table);
                }
                vm.charge(costs::set_list(self.value_count(vm)))?;
            }
            OpCode::Len => {
                if let Value::Table(table) = self.operand(vm, b) {
                    let length = vm.length(table)?;
                    self.replace_result(vm, length as f64);
                }
            }
            OpCode::Concat => self.prepare_concat(vm)?,
            OpCode::Lt | OpCode::Le if self.is_string(vm, b) => {
                let (left, right) = (vm.bytes(self.operand(vm, b)), vm.bytes(self.operand(vm, c)));
                let zero_bytes = memchr::memchr_iter(0, left).count();
                vm.charge(costs::compare_strings(left.len() + right.len(), zero_bytes))?;
            }
            OpCode::Add | OpCode::Sub | OpCode::Mul | OpCode::Div | OpCode::Mod | OpCode::Pow
                if self.is_string(vm, b) || self.is_string(vm, c) =>
            {
                self.string_arithmetic(vm, self.operand(vm, b), self.operand(vm, c))?;
            }
            OpCode::Unm if self.is_string(vm, b) => {
                self.string_arithmetic(vm, Value::Num(0.0), self.operand(vm, b))?;
            }
            OpCode::ForPrep if (a..a + 3).any(|register| self.is_string(vm, register)) => {
                return Err(runtime_error(
                    "the bounds and the step of a for loop must be numbers, not strings",
                ));
            }
            OpCode::VarArg => {
                let count = self.base - self.function_slot;
                vm.require(count <= limits::VALUES, Limit::Values)?;
                vm.charge(costs::vararg(count))?;
            }
            OpCode::Call | OpCode::TailCall => vm.charge(costs::call(self.value_count(vm)))?,
            OpCode::Return => vm.charge(costs::function_return(self.proto.max_stack_size.into()))?,
            OpCode::Closure => vm.charge(costs::closure(vm.lua.open_upvalues.len()))?,
            OpCode::NewTable => vm.charge(costs::NEW_TABLE)?,
            _ => {}
        }
        Ok(())
    }

    /// Turns numbers into text as Go does, and checks the size of the result before it is allocated.
    fn prepare_concat(&self, vm: &mut Vm<'_>) -> Result<()> {
        let mut size: usize = 0;
        for slot in self.slot(self.instruction.b())..=self.slot(self.instruction.c()) {
            // The operands are copies in temporary registers, so this changes no variable.
            if let Value::Num(value) = vm.lua.stack_get(slot) {
                vm.charge(costs::NUMBER_TO_TEXT)?;
                let text = vm.new_string(number::to_text(value).as_bytes())?;
                vm.lua.stack_set(slot, text);
            }
            vm.charge(costs::CONCAT_OPERAND)?;
            size = size.saturating_add(vm.bytes(vm.lua.stack_get(slot)).len());
        }
        vm.check_memory(size)?;
        let (slot, strings_before) = (self.slot(self.instruction.a()), vm.string_count());
        vm.context.pending_action.set(Some(PendingAction::ChargeForString { slot, strings_before }));
        vm.charge(costs::CONCAT_RESULT)
    }

    /// Computes with strings by Go's rules. A string that is not a number must be rejected here, because
    /// on wasm rilua's own conversion panics on text that is not ASCII.
    fn string_arithmetic(&self, vm: &Vm<'_>, left: Value, right: Value) -> Result<()> {
        vm.charge(costs::STRING_ARITHMETIC)?;
        let to_number = |operand: Value| {
            let message = || format!("attempt to perform arithmetic on a {} value", operand.type_name());
            vm.to_number(operand)?.ok_or_else(|| runtime_error(message()))
        };
        let (left, right) = (to_number(left)?, to_number(right)?);
        let value = match self.instruction.opcode() {
            OpCode::Add => left + right,
            OpCode::Sub | OpCode::Unm => left - right,
            OpCode::Mul => left * right,
            OpCode::Div => left / right,
            OpCode::Mod => number::modulo(left, right),
            OpCode::Pow => left.powf(right),
            _ => return Err(internal_error("the instruction is not arithmetic")),
        };
        self.replace_result(vm, value);
        Ok(())
    }
}
