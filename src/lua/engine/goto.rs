//! `goto` and labels, which gopher-lua has and rilua's Lua 5.1 does not.
//!
//! Before compiling, each of them is replaced on its own line by the placeholder `do goto = N end`. That compiles
//! to two instructions, `LOADK` and `SETGLOBAL`. After compiling, those are overwritten with the jump.

use std::collections::HashMap;

use rilua::compiler::lexer::Lexer;
use rilua::compiler::token::Token;
use rilua::vm::instructions::{Instruction, MAXARG_SBX, OpCode};
use rilua::vm::proto::{LocalVar, Proto};
use rilua::{ProtoRef, Val};

use super::rewrite::Rewriter;
use super::{Result, Vm, VmError, internal_error, runtime_error};
use crate::lua::costs;

/// A `goto` or a label.
struct Statement {
    name: String,
    line: u32,
    block: usize,
    is_label: bool,
    /// Only labels follow it in its block, so the block's local variables are already out of scope.
    ends_block: bool,
}

/// The `goto` statements and labels of a script. A placeholder's number is an index into `statements`.
pub(super) struct Jumps {
    statements: Vec<Statement>,
    /// The label of each name in each block.
    labels: HashMap<(usize, String), usize>,
    /// For each block, the block around it in the same function.
    parents: Vec<Option<usize>>,
}

impl Jumps {
    /// Finds the statements, and returns them with the script that has placeholders instead.
    pub fn extract(vm: &Vm<'_>, source: &[u8]) -> Result<(Self, String)> {
        let mut jumps = Self { statements: Vec::new(), labels: HashMap::new(), parents: vec![None] };
        let (mut script, mut open_blocks, mut trailing_labels) = (Rewriter::new(source), Vec::new(), 0);
        loop {
            let token = script.read(vm)?;
            let is_label =
                token == Token::Char(b':') && matches!(script.lexer.lookahead(), Ok(Token::Char(b':')));
            if is_label || is_goto(&token) {
                script.insert(&format!("do goto = {} end", jumps.statements.len()));
                let (name, block) =
                    (read_name(&mut script.lexer, is_label)?, open_blocks.last().copied().unwrap_or(0));
                jumps.add(Statement { name, line: script.line, block, is_label, ends_block: false })?;
                trailing_labels = if is_label { trailing_labels + 1 } else { 0 };
                continue;
            }
            // `until` is left out, because its condition can see the block's local variables.
            if matches!(token, Token::End | Token::Else | Token::ElseIf | Token::Eos) {
                jumps
                    .statements
                    .iter_mut()
                    .rev()
                    .take(trailing_labels)
                    .for_each(|label| label.ends_block = true);
            }
            if token != Token::Char(b';') {
                trailing_labels = 0;
            }
            if matches!(token, Token::End | Token::Else | Token::ElseIf | Token::Until) {
                open_blocks.pop();
            }
            if matches!(token, Token::Function | Token::Do | Token::Then | Token::Else | Token::Repeat) {
                let parent = open_blocks.last().copied().unwrap_or(0);
                open_blocks.push(jumps.parents.len());
                jumps.parents.push((token != Token::Function).then_some(parent));
            }
            if token == Token::Eos {
                return Ok((jumps, script.finish(vm)?));
            }
            script.copy(&token);
        }
    }

    fn add(&mut self, statement: Statement) -> Result<()> {
        let key = (statement.block, statement.name.clone());
        if statement.is_label && self.labels.insert(key, self.statements.len()).is_some() {
            return Err(runtime_error(format!(
                "the label '{}' is already defined in this block",
                statement.name
            )));
        }
        self.statements.push(statement);
        Ok(())
    }

    /// Overwrites the placeholders in a compiled function, and in the functions within it.
    pub fn link(&self, vm: &Vm<'_>, proto: &mut Proto) -> Result<()> {
        let placeholders = placeholders(proto);
        let positions: HashMap<usize, usize> = placeholders.iter().copied().collect();
        for (number, position) in placeholders {
            let statement = self.statements.get(number).ok_or_else(unmatched)?;
            vm.context.line.set(statement.line);
            let instructions = if statement.is_label {
                [Instruction::a_sbx(OpCode::Jmp, 0, 1); 2]
            } else {
                let label = self.find_label(vm, statement)?;
                let target = *positions.get(&label).ok_or_else(unmatched)?;
                vm.charge(costs::link_goto(proto.local_vars.len()))?;
                jump(proto, position, target, self.statements.get(label).ok_or_else(unmatched)?)?
            };
            let slots = proto.code.get_mut(position..position + 2).ok_or_else(unmatched)?;
            slots.copy_from_slice(&instructions.map(Instruction::raw));
        }
        vm.clear_line();
        proto.protos.iter_mut().try_for_each(|inner| self.link(vm, ProtoRef::make_mut(inner)))
    }

    /// The label of that name in the innermost block around a `goto`.
    fn find_label(&self, vm: &Vm<'_>, goto: &Statement) -> Result<usize> {
        for block in std::iter::successors(Some(goto.block), |block| *self.parents.get(*block)?) {
            vm.charge(costs::find_label(goto.name.len()))?;
            if let Some(label) = self.labels.get(&(block, goto.name.clone())) {
                return Ok(*label);
            }
        }
        Err(runtime_error(format!("no visible label '{}' for goto", goto.name)))
    }
}

pub(super) fn is_goto(token: &Token) -> bool {
    matches!(token, Token::Name(name) if name == "goto")
}

fn unmatched() -> VmError {
    internal_error("the compiled script does not match its goto statements and labels")
}

/// Reads the rest of `goto name` or `::name::`, after its first token.
fn read_name(lexer: &mut Lexer<'_>, is_label: bool) -> Result<String> {
    let mut next = || lexer.next().map_or(Token::Eos, |(token, _)| token);
    if is_label {
        match [next(), next(), next(), next()] {
            [_, Token::Name(name), Token::Char(b':'), Token::Char(b':')] => Ok(name),
            _ => Err(runtime_error("expected a label, as in ::continue::")),
        }
    } else {
        match next() {
            Token::Name(name) => Ok(name),
            _ => Err(runtime_error("expected the name of a label after goto")),
        }
    }
}

/// The number and the position of each placeholder in one function.
fn placeholders(proto: &Proto) -> Vec<(usize, usize)> {
    let name = proto.string_pool.iter().find(|(_, text)| text == b"goto").map(|(index, _)| *index);
    let number = |pair: &[u32]| {
        let [load, set] = <[u32; 2]>::try_from(pair).ok()?.map(Instruction::from_raw);
        let matches =
            load.opcode() == OpCode::LoadK && set.opcode() == OpCode::SetGlobal && Some(set.bx()) == name;
        match proto.constants.get(load.bx() as usize) {
            Some(Val::Num(number)) if matches => Some(*number as usize),
            _ => None,
        }
    };
    proto.code.windows(2).enumerate().filter_map(|(position, pair)| Some((number(pair)?, position))).collect()
}

/// The instructions of a `goto`. The first closes the variables that go out of scope, which closures may still hold.
fn jump(proto: &Proto, from: usize, to: usize, label: &Statement) -> Result<[Instruction; 2]> {
    let is_active =
        |local: &LocalVar, at: usize| (local.start_pc as usize..local.end_pc as usize).contains(&at);
    let at_label = || proto.local_vars.iter().filter(|local| is_active(local, to));
    if let Some(skipped) = at_label().find(|local| !is_active(local, from) && !label.ends_block) {
        return Err(runtime_error(format!(
            "goto {} jumps into the scope of local '{}'",
            label.name, skipped.name
        )));
    }
    let kept = at_label().filter(|local| is_active(local, from)).count();
    // A jump counts from the instruction after it, so this lands just past the label's two.
    let distance = to as i32 - from as i32;
    if distance.abs() > MAXARG_SBX {
        return Err(runtime_error(format!("the label '{}' is too far from its goto", label.name)));
    }
    Ok([Instruction::abc(OpCode::Close, kept as u32, 0, 0), Instruction::a_sbx(OpCode::Jmp, 0, distance)])
}
