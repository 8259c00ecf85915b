//! Compiling a script, once its tokens show that the compiler can cope with it.

use rilua::compiler::lexer::Lexer;
use rilua::compiler::token::Token;
use rilua::vm::closure::{Closure, LuaClosure};
use rilua::vm::proto::Proto;
use rilua::{LuaError, LuaResult, ProtoRef, Val, runtime_error};

use super::limits::{self, Limit};
use super::vm::{CHUNK, Vm};

/// The function that runs the top level of `source`. Precompiled chunks are not read.
pub fn load(vm: &mut Vm<'_>, source: &str) -> LuaResult<Val> {
    let budget = &vm.run.budget;
    budget.require(source.len() <= limits::SCRIPT, Limit::Script)?;
    budget.charge(source.len() / 8)?;
    let source = source.strip_prefix('\u{feff}').unwrap_or(source).as_bytes();
    budget.charge(numeral_steps(source))?;
    inspect(vm, source)?;
    let mut proto = rilua::compiler::compile(source, &format!("={CHUNK}")).map_err(|error| match error {
        LuaError::Syntax(error) if error.message.contains("syntax levels") => {
            vm.run.line.set(error.line);
            budget.stop(Limit::Expression)
        }
        other => other,
    })?;
    intern_constants(vm, ProtoRef::make_mut(&mut proto))?;
    let chunk = LuaClosure::new(proto, vm.lua.global);
    Ok(Val::Function(vm.lua.gc.alloc_closure(Closure::Lua(chunk))))
}

fn intern_constants(vm: &mut Vm<'_>, proto: &mut Proto) -> LuaResult<()> {
    for (index, text) in proto.string_pool.drain(..) {
        if let Some(constant) = proto.constants.get_mut(index as usize) {
            *constant = vm.new_string(&text)?;
        }
    }
    proto.protos.iter_mut().try_for_each(|inner| intern_constants(vm, ProtoRef::make_mut(inner)))
}

/// On wasm, rilua reads the leading digits of a malformed number again for each byte that follows them.
fn numeral_steps(source: &[u8]) -> usize {
    const HARMLESS_SOURCE: usize = 12 << 10;
    if source.len() <= HARMLESS_SOURCE {
        return 0;
    }
    let words = source.split(|byte| !byte.is_ascii_alphanumeric() && !b"._+-".contains(byte));
    let steps = words.map(|word| {
        let digits = word.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max().unwrap_or(0);
        (digits / 128) * (word.len() - digits)
    });
    steps.sum()
}

/// An upper bound on the height of the syntax tree inside one pair of brackets, or one block.
#[derive(Default)]
struct Level {
    /// Operators and suffixes in the current expression.
    chain: usize,
    /// The height of the highest bracketed part of the current expression.
    inner: usize,
    /// The height of the highest expression so far.
    highest: usize,
    elseifs: usize,
}

/// rilua's parser limits nesting, but not chains such as `a+a+...`, over which it later recurses.
/// Its work also grows with the square of the jumps that share a target, so those cost extra.
fn inspect(vm: &Vm<'_>, source: &[u8]) -> LuaResult<()> {
    let mut lexer = Lexer::new(source, "");
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut after_value, mut goto_line, mut breaks) = (false, 0, 0);
    loop {
        let (token, span) = lexer.next()?;
        vm.run.line.set(span.line);
        let is_name = matches!(token, Token::Name(_));
        let mut jumps = 0;
        match token {
            Token::Eos => break,
            Token::Name(_) if goto_line == span.line => {
                return Err(runtime_error("goto is not supported; use if, break or a function"));
            }
            Token::Char(b'(' | b'[' | b'{') => {
                level.chain += 1;
                outer.push(std::mem::take(&mut level));
            }
            Token::Function | Token::Do | Token::If | Token::Repeat => outer.push(std::mem::take(&mut level)),
            Token::Char(b')' | b']' | b'}') | Token::End | Token::Until => {
                let height = level.highest;
                level = outer.pop().unwrap_or_default();
                level.inner = level.inner.max(height);
            }
            Token::ElseIf => (level.elseifs, jumps) = (level.elseifs + 1, level.elseifs),
            Token::Break => (breaks, jumps) = (breaks + 1, breaks),
            Token::And | Token::Or => (level.chain, jumps) = (level.chain + 1, level.chain),
            Token::Char(b',' | b';' | b'=') => {}
            Token::Char(_) | Token::Str(_) | Token::Not | Token::Concat => level.chain += 1,
            Token::Eq | Token::Ne | Token::Le | Token::Ge => level.chain += 1,
            _ => {}
        }
        level.highest = level.highest.max(level.chain + level.inner);
        vm.run.budget.require(level.highest + outer.len() <= limits::EXPRESSION, Limit::Expression)?;
        vm.run.budget.charge(3 + jumps / 8)?;

        if separates_expressions(&token) || (is_name && after_value) {
            (level.chain, level.inner) = (0, 0);
        }
        goto_line = if matches!(&token, Token::Name(name) if name == "goto") { span.line } else { 0 };
        after_value = is_name
            || matches!(
                token,
                Token::Str(_) | Token::Number(_) | Token::End | Token::Char(b')' | b']' | b'}')
            );
    }
    vm.run.line.set(0);
    Ok(())
}

fn separates_expressions(token: &Token) -> bool {
    use Token::{Char, Else, ElseIf, For, Local, Return, Then, While};
    matches!(token, Char(b',' | b';' | b'=') | Then | Else | ElseIf | For | While | Local | Return)
}
