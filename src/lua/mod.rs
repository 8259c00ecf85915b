//! A Lua 5.1 sandbox with limits on time and memory. Its arguments and results are JSON text.
//!
//! It behaves like gopher-lua, the Lua that Karmada uses. It knows nothing of Kubernetes: the caller
//! passes in one extra [`Library`].
//!
//! Each call runs in a new Lua state, and all calls of one sandbox share a step budget. `library` replaces rilua's
//! standard library, which charges no steps. `engine` is the only code that uses rilua.

pub mod costs;
#[allow(clippy::disallowed_types, reason = "this is the one module that may use the VM's own types")]
mod engine;
mod library;
mod limits;
mod number;
mod output;

use std::cell::Cell;
use std::fmt;

use self::engine::Vm;
pub use self::engine::{Call, Error, Library, Result, Value, runtime_error};
pub use self::output::EmptyValues;
use self::output::Writer;

/// Runs scripts. Each run gets a new Lua state, and all runs share one step budget.
pub struct Sandbox {
    extension: Library,
    steps_left: Cell<usize>,
}

/// A call of a global function, made after the script's top level has run.
pub struct Invocation<'a> {
    pub source: &'a str,
    pub function: &'a str,
    /// The JSON text of each argument.
    pub arguments: &'a [&'a str],
    /// How many return values to convert: one or two. The rest are ignored.
    pub results: usize,
    pub empty_values: EmptyValues,
    /// The time that the script sees, in seconds since the Unix epoch.
    pub now: i64,
}

/// What a function returned.
pub struct Returned {
    pub values: [ReturnValue; 2],
    /// The line of the `return` statement.
    pub line: u32,
}

/// One value that a function returned.
pub enum ReturnValue {
    Nil,
    Bool(bool),
    Number(f64),
    /// The JSON text of a table. It is `None` for an empty table, which could be a list or an object.
    Table(Option<String>),
    /// The name of any other type.
    Other(&'static str),
}

impl fmt::Display for ReturnValue {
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
    /// A sandbox whose scripts can load `extension` with `require`.
    pub fn new(extension: Library) -> Self {
        Self { extension, steps_left: Cell::new(limits::STEPS) }
    }

    /// Whether the scripts have used up the step budget.
    pub fn is_spent(&self) -> bool {
        self.steps_left.get() == 0
    }

    /// Runs the top level of `source`, and checks that it defines `function`.
    pub fn check(&self, source: &str, function: &str, now: i64) -> Result<(), Error> {
        Vm::run(&self.steps_left, now, self.extension, |vm| load_function(vm, source, function).map(drop))
    }

    /// Runs the top level of a script, and then calls one of its functions.
    pub fn call(&self, invocation: &Invocation<'_>) -> Result<Returned, Error> {
        Vm::run(&self.steps_left, invocation.now, self.extension, |vm| {
            let function = load_function(vm, invocation.source, invocation.function)?;
            let mut inputs = Vec::new();
            let mut arguments = Vec::new();
            for json in invocation.arguments {
                let (value, document) = vm.load_json(json)?;
                arguments.push(value);
                inputs.push(document);
            }
            let results = vm.call(function, &arguments)?;
            let mut values = [ReturnValue::Nil, ReturnValue::Nil];
            for (value, result) in values.iter_mut().zip(results).take(invocation.results) {
                *value = match result {
                    Value::Nil => ReturnValue::Nil,
                    Value::Bool(value) => ReturnValue::Bool(value),
                    Value::Num(value) => ReturnValue::Number(value),
                    Value::Table(table) => {
                        let name = format!("the result of {}", invocation.function);
                        let writer = Writer::new(vm, invocation.empty_values, &inputs, &name);
                        ReturnValue::Table(writer.write(table)?)
                    }
                    other => ReturnValue::Other(other.type_name()),
                };
            }
            Ok(Returned { values, line: vm.line() })
        })
    }
}

/// Runs the top level of a script, and returns its global function `name`.
fn load_function(vm: &mut Vm<'_>, source: &str, name: &str) -> Result<Value> {
    let chunk = vm.compile(source)?;
    library::open(vm)?;
    vm.call(chunk, &[])?;
    vm.clear_line();
    match vm.field(vm.globals(), name)? {
        function @ Value::Function(_) => Ok(function),
        Value::Nil => Err(runtime_error(format!("the script does not define the global function {name}"))),
        other => Err(runtime_error(format!("{name} is a {}, expected a function", other.type_name()))),
    }
}
