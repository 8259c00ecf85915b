//! Running one Lua script, and reading what it returns.

use std::borrow::Cow;

use super::results::{Component, Replicas};
use super::schema::{self, Schema};
use super::{Dependency, Operation, kube};
use crate::admission::Failure;
use crate::host::Host;
use crate::json::{self, Document, Node};
use crate::lua::{self, EmptyValues, Invocation, ReturnValue, Returned, Sandbox};

/// The script of one operation in one customization.
pub struct Script<'a> {
    pub operation: Operation,
    /// The `luaScript` string.
    pub source: Node<'a>,
    pub customization: Cow<'a, str>,
}

/// How messages name a script.
pub fn script_title(customization: &str, operation: Operation) -> String {
    format!("customization {}, {operation}", crate::suggest::quoted(customization))
}

impl Script<'_> {
    /// Adds the customization and the operation to a script's error. An internal error names neither.
    pub fn describe(&self, error: lua::Error) -> String {
        match error {
            lua::Error::Script(fault) => {
                format!("{}: {fault}", script_title(&self.customization, self.operation))
            }
            internal => internal.to_string(),
        }
    }

    fn failure(&self, error: lua::Error) -> Failure {
        Failure::forbidden(self.describe(error))
    }
}

/// Runs the scripts of one request, with the `kube` library and the host's clock.
pub struct Engine<'a> {
    pub host: &'a dyn Host,
    pub sandbox: Sandbox,
}

impl<'a> Engine<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, sandbox: Sandbox::new(kube::LIBRARY) }
    }

    /// Compiles the script, runs its top level, and checks that it defines its operation's function.
    pub fn check(&self, script: &Script<'_>) -> Result<(), lua::Error> {
        let source = script.source.text_or_empty();
        self.sandbox.check(&source, script.operation.function(), self.host.now())
    }

    /// Calls the script's function with `arguments`, each of which is JSON text. `read` is one of the readers below.
    pub fn call<T>(
        &self,
        script: &Script<'_>,
        arguments: &[&str],
        read: fn([ReturnValue; 2]) -> Result<T, Wrong>,
    ) -> Result<T, Failure> {
        let Returned { values, line } = self.invoke(script, arguments)?;
        read(values).map_err(|wrong| {
            script.failure(lua::Error::at(line, format!("{} returned {wrong}", script.operation.function())))
        })
    }

    fn invoke(&self, script: &Script<'_>, arguments: &[&str]) -> Result<Returned, Failure> {
        let is_edit = matches!(script.operation, Operation::Retain | Operation::ReviseReplica);
        let invocation = Invocation {
            source: &script.source.text()?,
            function: script.operation.function(),
            arguments,
            results: script.operation.results().len(),
            empty_values: if is_edit { EmptyValues::Keep } else { EmptyValues::Drop },
            now: self.host.now(),
        };
        self.sandbox.call(&invocation).map_err(|error| script.failure(error))
    }
}

/// What a function should not have returned. It follows the word "returned" in a message.
type Wrong = String;

pub fn replicas([count, requirements]: [ReturnValue; 2]) -> Result<Replicas, Wrong> {
    let ReturnValue::Number(count) = count else { return Err(format!("{count}, expected a number")) };
    if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&count.trunc()) {
        return Err("a replica count that does not fit 32 bits".into());
    }
    let json = match requirements {
        ReturnValue::Nil => "null".into(),
        other => {
            let json = table(other, "a table of requirements or nil after the count", "{}")?;
            parse(&json, "requirements", |table| schema::REQUIREMENTS.conform(table))?
        }
    };
    parse(&json, "requirements", |requirements| Replicas::read(count as i64, requirements))
}

pub fn components([value, _]: [ReturnValue; 2]) -> Result<Vec<Component>, Wrong> {
    match value {
        ReturnValue::Nil => Ok(Vec::new()),
        _ => list(value, "components", &schema::COMPONENTS, Component::read),
    }
}

pub fn dependencies([value, _]: [ReturnValue; 2]) -> Result<Vec<Dependency>, Wrong> {
    list(value, "dependencies", &schema::DEPENDENCIES, Dependency::read)
}

pub fn dependencies_or_nil(values: [ReturnValue; 2]) -> Result<Vec<Dependency>, Wrong> {
    if let [ReturnValue::Nil, _] = values { Ok(Vec::new()) } else { dependencies(values) }
}

pub fn healthy([value, _]: [ReturnValue; 2]) -> Result<bool, Wrong> {
    if let ReturnValue::Bool(healthy) = value {
        Ok(healthy)
    } else {
        Err(format!("{value}, expected a boolean"))
    }
}

pub fn status([value, _]: [ReturnValue; 2]) -> Result<String, Wrong> {
    table(value, "a table", "{}")
}

pub fn object([value, _]: [ReturnValue; 2]) -> Result<String, Wrong> {
    let json = table(value, "an object", "{}")?;
    parse(&json, "object", |object| match object.require("kind")? {
        kind if kind.text()?.is_empty() => Err(kind.error("may not be empty")),
        _ => Ok(()),
    })?;
    Ok(json)
}

/// The JSON text of a table, which is `if_empty` for an empty one.
fn table(value: ReturnValue, expected: &str, if_empty: &str) -> Result<String, Wrong> {
    match value {
        ReturnValue::Table(json) => Ok(json.unwrap_or_else(|| if_empty.into())),
        other => Err(format!("{other}, expected {expected}")),
    }
}

fn list<T>(
    value: ReturnValue,
    what: &str,
    schema: &Schema,
    read: fn(Node<'_>) -> Result<T, json::Error>,
) -> Result<Vec<T>, Wrong> {
    let json = table(value, &format!("a list of {what}"), "[]")?;
    let conforming = parse(&json, what, |list| schema.conform(list))?;
    parse(&conforming, what, |list| list.items()?.map(read).collect())
}

fn parse<T>(json: &str, what: &str, read: impl Fn(Node<'_>) -> Result<T, json::Error>) -> Result<T, Wrong> {
    Document::parse(json).and_then(|document| read(document.root())).map_err(|error| {
        let dot = if error.path().is_empty() || error.path().starts_with('[') { "" } else { "." };
        format!("an invalid result: {what}{dot}{}: {}", error.path(), error.message())
    })
}
