//! One Lua script: what its operation passes in, and what it must return.

use std::borrow::Cow;

use super::customization::Customization;
use super::error::ScriptError;
use super::results::{Component, Replicas};
use super::schema::{self, Schema};
use super::{Dependency, Error, Operation, kube};
use crate::host::Host;
use crate::json::{self, Document, Node};
use crate::lua::{Empties, Fault, Invocation, Returned, Sandbox};
use crate::suggest::quoted;

/// Runs the scripts of one request, with the `kube` library and the host's clock.
pub struct Engine<'a> {
    host: &'a dyn Host,
    sandbox: Sandbox,
}

impl<'a> Engine<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, sandbox: Sandbox::new(&kube::LIBRARY) }
    }

    /// Seconds since the Unix epoch.
    pub fn now(&self) -> i64 {
        self.host.now()
    }

    /// Whether the scripts have used up the request's step budget.
    pub fn is_spent(&self) -> bool {
        self.sandbox.is_spent()
    }
}

/// The script of one operation in one customization.
pub struct Script<'a> {
    pub operation: Operation,
    /// The `luaScript` string.
    pub source: Node<'a>,
    customization: Cow<'a, str>,
    engine: &'a Engine<'a>,
}

impl<'a> Script<'a> {
    pub fn of(
        customization: &Customization<'a>,
        operation: Operation,
        engine: &'a Engine<'a>,
    ) -> Result<Option<Self>, json::Error> {
        let script = |source| Self { operation, source, customization: customization.name.clone(), engine };
        Ok(customization.script(operation)?.map(script))
    }

    /// Compiles the script, runs its top level, and looks for the function that its operation calls.
    pub fn check(&self) -> Result<(), ScriptError> {
        let source = self.source.text().unwrap_or_default();
        self.engine
            .sandbox
            .check(&source, self.operation.function(), self.engine.now())
            .map_err(|fault| self.blame(fault))
    }

    pub fn replicas(&self, object: Node<'_>) -> Result<Replicas, Error> {
        let Outcome { values: [count, requirements], reader } = self.call(&[object.raw()], Empties::Drop)?;
        let Returned::Number(count) = count else { return Err(reader.unexpected(&count, "a number")) };
        if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&count.trunc()) {
            return Err(reader.fault("a replica count that does not fit 32 bits"));
        }
        let read = |requirements: Node<'_>| Replicas::read(count as i64, requirements);
        match requirements {
            Returned::Nil => reader.read("null", "requirements", read),
            Returned::Table(table) => {
                let table = table.as_deref().unwrap_or("{}");
                reader.read(
                    &reader.conform(table, "requirements", &schema::REQUIREMENTS)?,
                    "requirements",
                    read,
                )
            }
            other => Err(reader.unexpected(&other, "a table of requirements or nil after the count")),
        }
    }

    pub fn components(&self, object: Node<'_>) -> Result<Vec<Component>, Error> {
        match self.call(&[object.raw()], Empties::Drop)? {
            Outcome { values: [Returned::Nil, _], .. } => Ok(Vec::new()),
            outcome => outcome.list("components", &schema::COMPONENTS, Component::read),
        }
    }

    pub fn dependencies(&self, object: Node<'_>) -> Result<Vec<Dependency>, Error> {
        self.call(&[object.raw()], Empties::Drop)?.list(
            "dependencies",
            &schema::DEPENDENCIES,
            Dependency::read,
        )
    }

    pub fn healthy(&self, object: Node<'_>) -> Result<bool, Error> {
        match self.call(&[object.raw()], Empties::Drop)? {
            Outcome { values: [Returned::Bool(healthy), _], .. } => Ok(healthy),
            Outcome { values: [other, _], reader } => Err(reader.unexpected(&other, "a boolean")),
        }
    }

    pub fn status(&self, object: Node<'_>) -> Result<String, Error> {
        Ok(self.call(&[object.raw()], Empties::Drop)?.table("a table")?.unwrap_or("{}").into())
    }

    pub fn revise_replica(&self, object: Node<'_>, replicas: i64) -> Result<String, Error> {
        self.call(&[object.raw(), &replicas.to_string()], Empties::Keep)?.object()
    }

    pub fn retain(&self, desired: Node<'_>, observed: Node<'_>) -> Result<String, Error> {
        self.call(&[desired.raw(), observed.raw()], Empties::Keep)?.object()
    }

    pub fn aggregate_status(&self, object: Node<'_>, items: Node<'_>) -> Result<String, Error> {
        let items = if items.is_null() {
            "null".into()
        } else {
            Schema::List(&schema::STATUS_ITEM).conform(items)?
        };
        self.call(&[object.raw(), &items], Empties::Drop)?.object()
    }

    fn call(&self, arguments: &[&str], empties: Empties) -> Result<Outcome<'_>, Error> {
        let call = Invocation {
            source: &self.source.text()?,
            function: self.operation.function(),
            arguments,
            results: self.operation.results().len(),
            empties,
            now: self.engine.now(),
        };
        let (values, line) = self.engine.sandbox.call(&call).map_err(|fault| self.blame(fault))?;
        Ok(Outcome { values, reader: Reader { script: self, line } })
    }

    fn blame(&self, fault: Fault) -> ScriptError {
        ScriptError { customization: quoted(&self.customization), operation: self.operation, fault }
    }
}

/// What a function returned.
struct Outcome<'a> {
    values: [Returned; 2],
    reader: Reader<'a>,
}

impl Outcome<'_> {
    /// The JSON text of the first value, or `None` for an empty table.
    fn table(&self, expected: &str) -> Result<Option<&str>, Error> {
        match &self.values[0] {
            Returned::Table(json) => Ok(json.as_deref()),
            other => Err(self.reader.unexpected(other, expected)),
        }
    }

    fn object(&self) -> Result<String, Error> {
        let json = self.table("an object")?.unwrap_or("{}");
        self.reader.read(json, "object", |object| match object.require("kind")? {
            kind if kind.text()?.is_empty() => Err(kind.error("may not be empty")),
            _ => Ok(json.into()),
        })
    }

    fn list<T>(
        &self,
        what: &str,
        schema: &Schema,
        read: fn(Node<'_>) -> Result<T, json::Error>,
    ) -> Result<Vec<T>, Error> {
        let json = self.table(&format!("a list of {what}"))?.unwrap_or("[]");
        self.reader
            .read(&self.reader.conform(json, what, schema)?, what, |list| list.items()?.map(read).collect())
    }
}

/// Reads results, and blames the line that returned them for what is wrong.
struct Reader<'a> {
    script: &'a Script<'a>,
    line: u32,
}

impl Reader<'_> {
    fn conform(&self, json: &str, what: &str, schema: &Schema) -> Result<String, Error> {
        self.read(json, what, |value| schema.conform(value))
    }

    fn read<T>(
        &self,
        json: &str,
        what: &str,
        read: impl Fn(Node<'_>) -> Result<T, json::Error>,
    ) -> Result<T, Error> {
        Document::parse(json).and_then(|document| read(document.root())).map_err(|error| {
            let dot = if error.path().is_empty() || error.path().starts_with('[') { "" } else { "." };
            self.fault(&format!("an invalid result: {what}{dot}{}: {}", error.path(), error.message()))
        })
    }

    fn unexpected(&self, found: &Returned, expected: &str) -> Error {
        self.fault(&format!("{found}, expected {expected}"))
    }

    fn fault(&self, returned: &str) -> Error {
        let message = format!("{} returned {returned}", self.script.operation.function());
        self.script.blame(Fault { line: self.line, message }).into()
    }
}
