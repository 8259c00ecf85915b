//! Compiling a script, after a pass over its tokens that rejects what would overload the compiler.

use std::mem;

use rilua::compiler::lexer::Lexer;
use rilua::compiler::parser;
use rilua::compiler::token::Token;
use rilua::vm::closure::{Closure, LuaClosure};
use rilua::vm::proto::Proto;
use rilua::{LuaError, ProtoRef};

use super::goto::{is_goto, with_placeholders};
use super::{Result, Value, Vm, VmError, codegen, runtime_error};
use crate::lua::costs;
use crate::lua::limits::{self, Limit};

/// The name of the script in error messages, as in Karmada.
pub const CHUNK_NAME: &str = "<string>";

impl Vm<'_> {
    /// The function that runs the top level of `source`. Precompiled bytecode is not accepted.
    pub fn compile(&mut self, source: &str) -> Result<Value> {
        self.require(source.len() <= limits::SCRIPT, Limit::Script)?;
        self.charge(costs::read_source(source.len()))?;
        let source = source.strip_prefix('\u{feff}').unwrap_or(source).as_bytes();
        self.charge(cost_of_malformed_numbers(source))?;
        let has_jumps = check_tokens(self, source)?;
        let rewritten = has_jumps.then(|| with_placeholders(self, source)).transpose()?;
        let source = rewritten.as_ref().map_or(source, String::as_bytes);
        let script =
            parser::parse(source, &["=", CHUNK_NAME].concat()).map_err(|error| parser_error(self, error))?;
        let mut proto = codegen::generate(&script, has_jumps).map_err(|(line, message)| {
            self.context.line.set(line);
            runtime_error(["syntax error: ", &message].concat())
        })?;
        intern_constants(self, &mut proto)?;
        let chunk = LuaClosure::new(ProtoRef::new(proto), self.lua.global);
        Ok(Value::Function(self.lua.gc.alloc_closure(Closure::Lua(chunk))))
    }
}

/// Reports the parser's own limit on nesting as the limit on expressions.
fn parser_error(vm: &Vm<'_>, error: LuaError) -> VmError {
    let is_too_deep = matches!(&error, LuaError::Syntax(error) if error.message.contains("syntax levels"));
    let error = syntax_error(vm, error);
    if is_too_deep { vm.stop(Limit::Expression) } else { error }
}

/// Converts an error, and makes its line the current one.
pub(super) fn syntax_error(vm: &Vm<'_>, error: LuaError) -> VmError {
    if let LuaError::Syntax(error) = &error {
        vm.context.line.set(error.line);
    }
    VmError::from_raw(error)
}

/// The code generator has no Lua state, so it leaves the string constants for its caller to create.
fn intern_constants(vm: &mut Vm<'_>, proto: &mut Proto) -> Result<()> {
    for (index, text) in proto.string_pool.drain(..) {
        if let Some(constant) = proto.constants.get_mut(index as usize) {
            *constant = vm.new_string(&text)?;
        }
    }
    proto.protos.iter_mut().try_for_each(|inner| intern_constants(vm, ProtoRef::make_mut(inner)))
}

/// An upper bound, which takes every word for a number. It must be charged before the lexer runs.
fn cost_of_malformed_numbers(source: &[u8]) -> usize {
    if source.len() <= costs::MALFORMED_NUMBER_FREE_BYTES {
        return 0;
    }
    let words = source.split(|byte| !byte.is_ascii_alphanumeric() && !b"._+-".contains(byte));
    let steps = words.map(|word| {
        let digits = word.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max().unwrap_or(0);
        costs::malformed_number(digits, word.len() - digits)
    });
    steps.sum()
}

/// An upper bound on the height of the syntax tree inside one pair of brackets, or inside one block.
#[derive(Default)]
struct Scope {
    /// The operators, field accesses and calls in the current expression.
    operators: usize,
    /// The greatest height of a bracketed part of the current expression.
    nested_height: usize,
    /// The greatest height of any expression so far.
    max_height: usize,
    /// How many functions it lies in.
    functions: usize,
}

impl Scope {
    /// Becomes a new scope within this one, which it returns.
    fn enter(&mut self, is_function: bool) -> Self {
        mem::replace(self, Self { functions: self.functions + usize::from(is_function), ..Self::default() })
    }
}

/// Rejects very long expressions, and charges for compiling each token. It says whether the script has a
/// `goto` statement or a label. In a script with neither, `goto` is an ordinary name.
///
/// rilua's parser limits nesting, but not a chain such as `a+a+...`. The code generator recurses over
/// such a chain, and a long one would overflow the native stack.
fn check_tokens(vm: &Vm<'_>, source: &[u8]) -> Result<bool> {
    let mut lexer = Lexer::new(source, "");
    let mut scope = Scope::default();
    let mut outer_scopes = Vec::new();
    let mut follows_value = false;
    // The line of the previous token, if that was the name `goto`.
    let mut goto_line = None;
    let (mut follows_colon, mut has_jumps) = (false, false);
    loop {
        let (token, span) = lexer.next().map_err(|error| syntax_error(vm, error))?;
        vm.context.line.set(span.line);
        match token {
            Token::Eos => break,
            Token::Name(_) if goto_line == Some(span.line) => has_jumps = true,
            Token::Char(b':') if follows_colon => {
                has_jumps = true;
                (scope.operators, scope.nested_height) = (0, 0);
            }
            Token::Char(b'(' | b'[' | b'{') => {
                scope.operators += 1;
                outer_scopes.push(scope.enter(false));
            }
            Token::Function | Token::Do | Token::If | Token::Repeat => {
                outer_scopes.push(scope.enter(token == Token::Function));
            }
            Token::Char(b')' | b']' | b'}') | Token::End | Token::Until => {
                let height = scope.max_height;
                scope = outer_scopes.pop().unwrap_or_default();
                scope.nested_height = scope.nested_height.max(height);
            }
            Token::And | Token::Or => scope.operators += 1,
            Token::Char(b',' | b';' | b'=') => {}
            // A string counts because it can be a call, as in `f "text"`.
            Token::Char(_) | Token::Str(_) | Token::Not | Token::Concat => scope.operators += 1,
            Token::Eq | Token::Ne | Token::Le | Token::Ge => scope.operators += 1,
            _ => {}
        }
        scope.max_height = scope.max_height.max(scope.operators + scope.nested_height);
        vm.require(scope.max_height + outer_scopes.len() <= limits::EXPRESSION, Limit::Expression)?;
        let lookup = if matches!(token, Token::Name(_)) { costs::resolve_name(scope.functions) } else { 0 };
        vm.charge(costs::COMPILE_TOKEN + lookup)?;

        let starts_statement = follows_value && matches!(token, Token::Name(_));
        if starts_statement || separates_expressions(&token) {
            scope.operators = 0;
            scope.nested_height = 0;
        }
        goto_line = is_goto(&token).then_some(span.line);
        follows_colon = token == Token::Char(b':');
        follows_value = ends_value(&token);
    }
    vm.clear_line();
    Ok(has_jumps)
}

fn ends_value(token: &Token) -> bool {
    use Token::{Char, End, Name, Number, Str};
    matches!(token, Name(_) | Str(_) | Number(_) | End | Char(b')' | b']' | b'}'))
}

fn separates_expressions(token: &Token) -> bool {
    use Token::{Char, Else, ElseIf, For, Local, Return, Then, While};
    matches!(token, Char(b',' | b';' | b'=') | Then | Else | ElseIf | For | While | Local | Return)
}
