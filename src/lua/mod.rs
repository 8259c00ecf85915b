//! The Lua engine, behind an interface that speaks JSON text.
//!
//! rilua compiles and runs the bytecode. The rest makes it behave as Karmada's gopher-lua does, and
//! keeps it within bounds: `watch` looks at each instruction before it runs, `table` keeps keys in
//! insertion order, and `library` replaces the standard library with functions that pay for their work.

mod compile;
mod error;
mod input;
mod library;
mod limits;
mod number;
mod output;
mod table;
mod vm;
mod watch;

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

pub use self::error::Fault;
pub use self::library::{Call, Library};
pub use self::output::Writer;
use self::vm::{Run, Vm};

/// Runs the scripts of one request. Each gets a fresh Lua state, and all share one step budget.
pub struct Sandbox {
    library: &'static Library,
    steps_left: Cell<usize>,
}

/// A call of a global function, made after the script's top level has run.
pub struct Invocation<'a> {
    pub source: &'a str,
    pub function: &'a str,
    /// The JSON text of each argument.
    pub arguments: &'a [&'a str],
    /// How many of the returned values count: one or two.
    pub results: usize,
    pub empties: Empties,
    /// The time that the script sees, in seconds since the Unix epoch.
    pub now: i64,
}

/// What becomes of empty tables and nulls in a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Empties {
    /// They are left out, as in Karmada.
    Drop,
    /// Whatever the script has not touched comes back as it went in.
    Keep,
}

/// A value that a function returned.
pub enum Returned {
    Nil,
    Bool(bool),
    Number(f64),
    /// The JSON text of a table. An empty one, which may be a list or an object, has none.
    Table(Option<String>),
    /// The name of any other type.
    Other(&'static str),
}

impl fmt::Display for Returned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(_) => f.write_str("a boolean"),
            Self::Number(_) => f.write_str("a number"),
            Self::Table(_) => f.write_str("a table"),
            Self::Other(name) => write!(f, "a {name}"),
        }
    }
}

impl Sandbox {
    pub fn new(library: &'static Library) -> Self {
        Self { library, steps_left: Cell::new(limits::STEPS) }
    }

    /// Whether a script has used up the request's steps.
    pub fn is_spent(&self) -> bool {
        self.steps_left.get() == 0
    }

    /// Runs the top level of `source`, which must define `function`.
    pub fn check(&self, source: &str, function: &str, now: i64) -> Result<(), Fault> {
        self.with_vm(now, |vm| define(vm, source, function).map(drop))
    }

    /// The values that the function returns, and the line that returns them.
    pub fn call(&self, call: &Invocation<'_>) -> Result<([Returned; 2], u32), Fault> {
        self.with_vm(call.now, |vm| {
            let function = define(vm, call.source, call.function)?;
            let mut inputs = Vec::new();
            let mut arguments = Vec::new();
            for json in call.arguments {
                let (value, document) = vm.load_json(json)?;
                arguments.push(value);
                inputs.push(document);
            }
            let values = vm.call(function, &arguments)?;
            let mut results = [Returned::Nil, Returned::Nil];
            for (result, value) in results.iter_mut().zip(values).take(call.results) {
                *result = match value {
                    Val::Nil => Returned::Nil,
                    Val::Bool(value) => Returned::Bool(value),
                    Val::Num(value) => Returned::Number(value),
                    Val::Table(table) => {
                        let what = format!("the result of {}", call.function);
                        Returned::Table(Writer::new(vm, call.empties, &inputs, &what).write(table)?)
                    }
                    other => Returned::Other(other.type_name()),
                };
            }
            Ok((results, vm.run.line.get()))
        })
    }

    fn with_vm<T>(&self, now: i64, work: impl FnOnce(&mut Vm<'_>) -> LuaResult<T>) -> Result<T, Fault> {
        let run = Rc::new(Run::new(self.steps_left.get(), now, self.library));
        let mut lua = LuaState::new();
        let mut vm = Vm::attach(&mut lua, &run);
        let result = work(&mut vm).map_err(|error| vm.explain(&error));
        self.steps_left.set(run.budget.steps_left());
        result
    }
}

/// Runs the top level of a script, and returns the global function `name`.
fn define(vm: &mut Vm<'_>, source: &str, name: &str) -> LuaResult<Val> {
    let chunk = compile::load(vm, source)?;
    library::open(vm)?;
    watch::start(vm);
    vm.call(chunk, &[])?;
    vm.run.line.set(0);
    match vm.field(vm.lua.global, name)? {
        function @ Val::Function(_) => Ok(function),
        Val::Nil => Err(runtime_error(format!("the script does not define the global function {name}"))),
        other => Err(runtime_error(format!("{name} is a {}, expected a function", other.type_name()))),
    }
}
