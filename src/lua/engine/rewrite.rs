//! Copying a script token by token, with each token on its own line, so that errors keep their line numbers.

use std::fmt::Write;

use rilua::compiler::lexer::Lexer;
use rilua::compiler::token::Token;

use super::compile::syntax_error;
use super::{Result, Vm};
use crate::lua::costs;

pub(super) struct Rewriter<'s> {
    pub lexer: Lexer<'s>,
    /// The line of the token that was read last.
    pub line: u32,
    text: String,
}

impl<'s> Rewriter<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Self { lexer: Lexer::new(source, ""), line: 1, text: String::new() }
    }

    /// Reads a token, and moves the copy on to its line.
    pub fn read(&mut self, vm: &Vm<'_>) -> Result<Token> {
        let (token, span) = self.lexer.next().map_err(|error| syntax_error(vm, error))?;
        vm.context.line.set(span.line);
        vm.charge(costs::REWRITE_TOKEN)?;
        self.text.extend((self.line..span.line).map(|_| '\n'));
        self.line = span.line;
        Ok(token)
    }

    /// Adds code that the script does not have.
    pub fn insert(&mut self, code: &str) {
        self.text.extend([code, " "]);
    }

    /// Copies the token that was read last.
    pub fn copy(&mut self, token: &Token) {
        let text = &mut self.text;
        match token {
            Token::Name(name) => text.push_str(name),
            Token::Number(_) => text.push_str(self.lexer.last_token_text()),
            Token::Char(byte) => text.push(char::from(*byte)),
            Token::Str(bytes) => {
                text.push('"');
                for &byte in bytes {
                    match byte {
                        b'"' | b'\\' | ..b' ' | b'\x7f'.. => _ = write!(text, "\\{byte:03}"),
                        _ => text.push(char::from(byte)),
                    }
                }
                text.push('"');
            }
            _ => text.push_str(&token.token2str()),
        }
        text.push(' ');
    }

    pub fn finish(self, vm: &Vm<'_>) -> Result<String> {
        vm.charge(costs::read_source(self.text.len()))?;
        Ok(self.text)
    }
}
