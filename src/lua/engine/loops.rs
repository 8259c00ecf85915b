//! Giving each pass of a `while` loop its own local variables.
//!
//! rilua closes the variables of a `while` body only after the jump back, where that never runs. A closure made in
//! the body would then read whatever takes its variable's place on the stack. An inner block closes them in time.

use rilua::compiler::token::Token;

use super::rewrite::Rewriter;
use super::{Result, Vm};

/// The script with `while C do do BODY end end` in place of each `while C do BODY end`.
pub(super) fn scope_bodies(vm: &Vm<'_>, source: &[u8]) -> Result<String> {
    let mut script = Rewriter::new(source);
    let mut blocks = Vec::new();
    loop {
        let token = script.read(vm)?;
        match token {
            Token::Eos => return script.finish(vm),
            Token::While => blocks.push(Block::Condition),
            Token::Do => match blocks.last_mut() {
                Some(block @ Block::Condition) => {
                    *block = Block::Body;
                    script.insert("do");
                }
                _ => blocks.push(Block::Other),
            },
            Token::Function | Token::If | Token::Repeat => blocks.push(Block::Other),
            Token::End | Token::Until => {
                if let (Some(Block::Body), Token::End) = (blocks.pop(), &token) {
                    script.insert("end");
                }
            }
            _ => {}
        }
        script.copy(&token);
    }
}

enum Block {
    /// Between `while` and its `do`.
    Condition,
    /// The body of a `while` loop.
    Body,
    Other,
}
