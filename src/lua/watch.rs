//! The hook that runs before every instruction.
//!
//! It pays for the instruction, including work that grows with its operands, and enforces the limits.
//! Where rilua and gopher-lua disagree, it prepares the operands or corrects the result afterwards.

use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::instructions::{Instruction, OpCode, index_k, is_k};
use rilua::vm::state::{LuaState, MASK_COUNT};
use rilua::{LuaError, LuaResult, ProtoRef, Val, runtime_error};

use super::limits::{self, Limit, SCANNED_PER_STEP};
use super::number;
use super::vm::{Run, Vm};

/// What is left to do once an instruction has run.
#[derive(Clone, Copy)]
pub enum FollowUp {
    /// Put this number in the slot of the result.
    Correct { slot: usize, value: f64 },
    /// Pay for the string in this slot.
    Interned { slot: usize, strings_before: u32 },
}

pub fn start(vm: &mut Vm<'_>) {
    let function = vm.lua.gc.alloc_closure(Closure::Rust(RustClosure::new(hook, "")));
    let hook = &mut vm.lua.hook;
    (hook.hook_func, hook.hook_mask) = (Val::Function(function), MASK_COUNT);
    (hook.base_hook_count, hook.hook_count) = (1, 1);
}

fn hook(lua: &mut LuaState) -> LuaResult<u32> {
    let run = Run::of(lua)?;
    let next = Next::of(lua).ok_or(LuaError::ErrorHandler)?;
    let vm = &mut Vm { lua, run: &run };
    match run.follow_up.take() {
        Some(FollowUp::Correct { slot, value }) => vm.lua.stack_set(slot, Val::Num(value)),
        Some(FollowUp::Interned { slot, strings_before }) => {
            vm.pay_for_interning(vm.lua.stack_get(slot), strings_before)?;
        }
        None => {}
    }
    run.line.set(next.line);
    vm.charge(1)?;
    // The hook has a frame of its own.
    run.budget.require(vm.lua.ci <= limits::FRAMES + 1, Limit::Frames)?;
    run.budget.require(vm.lua.call_depth <= limits::CALLBACKS + 1, Limit::Callbacks)?;
    vm.settle_memory()?;
    next.prepare(vm)?;
    Ok(0)
}

/// The instruction that is about to run.
struct Next {
    instruction: Instruction,
    line: u32,
    proto: ProtoRef,
    /// The stack slots of the function itself and of its first register.
    function: usize,
    base: usize,
}

impl Next {
    #[inline(always)]
    fn of(lua: &LuaState) -> Option<Self> {
        let frame = lua.call_stack.get(lua.ci.checked_sub(1)?)?;
        let Val::Function(function) = lua.stack_get(frame.func) else { return None };
        let proto = &lua.gc.closures.get(function)?.as_lua()?.proto;
        let position = frame.saved_pc.checked_sub(1)?;
        Some(Self {
            instruction: Instruction::from_raw(*proto.code.get(position)?),
            line: proto.line_info.get(position).copied().unwrap_or(0),
            proto: ProtoRef::clone(proto),
            function: frame.func,
            base: frame.base,
        })
    }

    fn slot(&self, register: u32) -> usize {
        self.base + register as usize
    }

    fn constant(&self, index: u32) -> Val {
        self.proto.constants.get(index as usize).copied().unwrap_or(Val::Nil)
    }

    /// A register or a constant.
    #[inline(always)]
    fn operand(&self, vm: &Vm<'_>, field: u32) -> Val {
        if is_k(field) { self.constant(index_k(field)) } else { vm.lua.stack_get(self.slot(field)) }
    }

    #[inline(always)]
    fn prepare(&self, vm: &mut Vm<'_>) -> LuaResult<()> {
        let (a, b, c) = (self.instruction.a(), self.instruction.b(), self.instruction.c());
        match self.instruction.opcode() {
            OpCode::GetTable | OpCode::OpSelf => {
                if let Val::Table(table) = self.operand(vm, b) {
                    vm.fill(table)?;
                    vm.pay_for_lookup(self.operand(vm, c))?;
                }
            }
            OpCode::SetTable => {
                if let Val::Table(table) = self.operand(vm, a) {
                    vm.before_set(table, self.operand(vm, b), self.operand(vm, c))?;
                }
            }
            OpCode::SetGlobal => {
                vm.before_set(vm.lua.global, self.constant(self.instruction.bx()), self.operand(vm, a))?;
            }
            OpCode::SetList => {
                if let Val::Table(table) = self.operand(vm, a) {
                    vm.before_set_list(table);
                }
                vm.charge(if b == 0 { vm.lua.top.saturating_sub(self.slot(a)) } else { b as usize } / 4)?;
            }
            OpCode::Len => {
                if let Val::Table(table) = self.operand(vm, b) {
                    let value = vm.length(table)? as f64;
                    vm.run.follow_up.set(Some(FollowUp::Correct { slot: self.slot(a), value }));
                }
            }
            OpCode::Concat => self.concatenation(vm)?,
            OpCode::Lt | OpCode::Le => {
                if let (left @ Val::Str(_), right) = (self.operand(vm, b), self.operand(vm, c)) {
                    // rilua copies both strings, and again after each zero byte.
                    let (left, right) = (vm.bytes(left), vm.bytes(right));
                    let zeros = memchr::memchr_iter(0, left).count();
                    vm.charge(1 + zeros + (left.len() + right.len()) / SCANNED_PER_STEP)?;
                }
            }
            OpCode::Add | OpCode::Sub | OpCode::Mul | OpCode::Div | OpCode::Mod | OpCode::Pow => {
                self.arithmetic(vm, self.operand(vm, b), self.operand(vm, c))?;
            }
            OpCode::Unm => self.arithmetic(vm, Val::Num(0.0), self.operand(vm, b))?,
            OpCode::ForPrep if (a..a + 3).any(|bound| matches!(self.operand(vm, bound), Val::Str(_))) => {
                return Err(runtime_error(
                    "the bounds and the step of a for loop must be numbers, not strings",
                ));
            }
            OpCode::VarArg => {
                let count = self.base - self.function;
                vm.run.budget.require(count <= limits::VALUES, Limit::Values)?;
                vm.charge(count / 2)?;
            }
            OpCode::Call | OpCode::TailCall => {
                // A Lua function clears its registers, and a list of any length is moved or made a table.
                let count = if b == 0 { vm.lua.top.saturating_sub(self.slot(a)) } else { b as usize };
                vm.charge(1 + count / 2)?;
            }
            OpCode::Return => vm.charge(usize::from(self.proto.max_stack_size) / 16)?,
            OpCode::Closure => vm.charge(2 + vm.lua.open_upvalues.len() / 4)?,
            OpCode::NewTable => vm.charge(1)?,
            _ => {}
        }
        Ok(())
    }

    /// Spells numbers as Go does, and checks the size of the result before it is allocated.
    fn concatenation(&self, vm: &mut Vm<'_>) -> LuaResult<()> {
        let mut size: usize = 0;
        for slot in self.slot(self.instruction.b())..=self.slot(self.instruction.c()) {
            // The operands are always copies in temporary registers.
            if let Val::Num(value) = vm.lua.stack_get(slot) {
                vm.charge(number::SPELLING_STEPS)?;
                let text = vm.new_string(number::to_text(value).as_bytes())?;
                vm.lua.stack_set(slot, text);
            }
            vm.charge(1)?;
            size = size.saturating_add(vm.bytes(vm.lua.stack_get(slot)).len());
        }
        vm.reserve(size)?;
        let (slot, strings_before) = (self.slot(self.instruction.a()), vm.lua.gc.string_arena.len());
        vm.run.follow_up.set(Some(FollowUp::Interned { slot, strings_before }));
        vm.charge(1)
    }

    /// Reads strings as Go does. On wasm, rilua's own reading traps on text that is not ASCII.
    #[inline(always)]
    fn arithmetic(&self, vm: &Vm<'_>, left: Val, right: Val) -> LuaResult<()> {
        if !matches!(left, Val::Str(_)) && !matches!(right, Val::Str(_)) {
            return Ok(());
        }
        vm.charge(8)?;
        let read = |operand: Val| {
            let message = || format!("attempt to perform arithmetic on a {} value", operand.type_name());
            vm.to_number(operand)?.ok_or_else(|| runtime_error(message()))
        };
        let (left, right) = (read(left)?, read(right)?);
        let value = match self.instruction.opcode() {
            OpCode::Add => left + right,
            OpCode::Mul => left * right,
            OpCode::Div => left / right,
            OpCode::Mod => number::modulo(left, right),
            OpCode::Pow => left.powf(right),
            _ => left - right,
        };
        vm.run.follow_up.set(Some(FollowUp::Correct { slot: self.slot(self.instruction.a()), value }));
        Ok(())
    }
}
