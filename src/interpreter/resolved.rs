//! The interpreter of one kind: for each operation, the scripts or the built-in code that answer.

use std::collections::BTreeMap;

use super::builtin::{self, Native};
use super::customization::Customization;
use super::results::{Component, Replicas};
use super::schema::STATUS_ITEMS;
use super::script::{self, Script};
use super::{Dependency, Interpreters, Operation, dependencies, dependencies_of};
use crate::admission::Failure;
use crate::json::{self, Node};
use crate::kinds::{Kind, Workload};

/// The interpreter of one kind. Each operation fails unless it is supported.
pub struct Interpreter<'a> {
    pub(super) all: &'a Interpreters<'a>,
    /// In order of precedence.
    pub(super) scripts: Vec<Script<'a>>,
    pub(super) kind: Option<Kind<'a>>,
}

impl<'a> Interpreter<'a> {
    /// Takes, in name order, one source's scripts for the operations that no earlier source has.
    pub(super) fn fill_from<'s>(
        &mut self,
        source: impl Iterator<Item = &'s Customization<'a>>,
        with_size: bool,
    ) -> Result<(), json::Error>
    where
        'a: 's,
    {
        let mut by_name = BTreeMap::new();
        by_name.extend(source.enumerate().map(|(position, found)| ((&found.name, position), found)));
        for operation in Operation::ALL {
            let is_size = matches!(
                operation,
                Operation::InterpretReplica | Operation::InterpretComponent | Operation::ReviseReplica
            );
            if self.has_script(operation) || is_size && !with_size {
                continue;
            }
            for customization in by_name.values() {
                self.scripts.extend(customization.script(operation)?);
            }
        }
        Ok(())
    }

    /// Whether the kind has an interpreter at all.
    pub fn exists(&self) -> bool {
        self.kind.is_some() || !self.scripts.is_empty()
    }

    /// The kind's row in the table, or its entry in `workloadKinds`.
    pub fn kind(&self) -> Option<Kind<'a>> {
        self.kind
    }

    /// Whether its objects are themselves Pods.
    pub fn is_pod(&self) -> bool {
        self.kind().is_some_and(|kind| kind.is_pod)
    }

    pub fn has_script(&self, operation: Operation) -> bool {
        self.script(operation).is_some()
    }

    /// Whether a script or built-in code implements `operation`.
    pub fn supports(&self, operation: Operation) -> bool {
        self.has_script(operation) || self.builtin(operation).is_some()
    }

    /// The replica count, and what each replica requires. A script may return negative amounts.
    pub fn replicas(&self, object: Node<'_>) -> Result<Replicas, Failure> {
        match self.script(Operation::InterpretReplica) {
            Some(script) => self.all.engine.call(script, &[object.raw()], script::replicas),
            None => builtin::replicas(&self.workload(Operation::InterpretReplica, object)?),
        }
    }

    /// The workload's kinds of Pod.
    pub fn components(&self, object: Node<'_>) -> Result<Vec<Component>, Failure> {
        match self.script(Operation::InterpretComponent) {
            Some(script) => self.all.engine.call(script, &[object.raw()], script::components),
            None => builtin::components(&self.workload(Operation::InterpretComponent, object)?),
        }
    }

    /// The objects that `object` needs, sorted and without duplicates.
    /// `nil_is_none` lets a script return nil for none, which Karmada refuses although its own scripts do it.
    pub fn dependencies(&self, object: Node<'_>, nil_is_none: bool) -> Result<Vec<Dependency>, Failure> {
        let operation = Operation::InterpretDependency;
        if self.script(operation).is_none() {
            return Ok(dependencies_of(&self.workload(operation, object)?)?);
        }
        let read = if nil_is_none { script::dependencies_or_nil } else { script::dependencies };
        let mut found = Vec::new();
        for script in self.scripts.iter().filter(|script| script.operation == operation) {
            found.append(&mut self.all.engine.call(script, &[object.raw()], read)?);
        }
        Ok(dependencies::normalize(found, object))
    }

    /// Whether `object` is healthy, as Karmada means it.
    pub fn healthy(&self, object: Node<'_>) -> Result<bool, Failure> {
        match self.script(Operation::InterpretHealth) {
            Some(script) => self.all.engine.call(script, &[object.raw()], script::healthy),
            None => Ok(self.native(Operation::InterpretHealth)?.healthy(object)?),
        }
    }

    /// Whether `object` is healthy and has no rollout to wait for, as `kubectl rollout status` means it.
    pub fn is_settled(&self, object: Node<'_>) -> Result<bool, Failure> {
        match self.script(Operation::InterpretHealth) {
            Some(script) => self.all.engine.call(script, &[object.raw()], script::healthy),
            None => Ok(self.native(Operation::InterpretHealth)?.is_settled(object)?),
        }
    }

    /// The JSON text of `object` with `replicas` replicas, and all else as it was.
    pub fn revise_replica(&self, object: Node<'_>, replicas: i64) -> Result<String, Failure> {
        let (operation, count) = (Operation::ReviseReplica, replicas.to_string());
        if let Some(script) = self.script(operation) {
            return self.all.engine.call(script, &[object.raw(), &count], script::object);
        }
        let path = self.kind.as_ref().and_then(Kind::count_path).ok_or_else(|| unsupported(operation))?;
        Ok(object.with_path(path, &count)?)
    }

    /// The JSON text of `desired` with what it must keep of `observed`, and all else as it was.
    pub fn retain(&self, desired: Node<'_>, observed: Node<'_>) -> Result<String, Failure> {
        match self.script(Operation::Retain) {
            Some(script) => self.all.engine.call(script, &[desired.raw(), observed.raw()], script::object),
            None => Ok(self.native(Operation::Retain)?.retain(desired, observed)?),
        }
    }

    /// The JSON text of the part of the status that is worth reporting.
    pub(super) fn status(&self, object: Node<'_>) -> Result<String, Failure> {
        match self.script(Operation::InterpretStatus) {
            Some(script) => self.all.engine.call(script, &[object.raw()], script::status),
            None => Ok(self.native(Operation::InterpretStatus)?.status(object)?),
        }
    }

    /// The JSON text of `object` with the statuses of several clusters combined.
    pub(super) fn aggregate_status(&self, object: Node<'_>, items: Node<'_>) -> Result<String, Failure> {
        match self.script(Operation::AggregateStatus) {
            Some(script) => {
                let items = if items.is_null() { "null".into() } else { STATUS_ITEMS.conform(items)? };
                self.all.engine.call(script, &[object.raw(), &items], script::object)
            }
            None => {
                let native = self.native(Operation::AggregateStatus)?;
                Ok(native.aggregate_status(object, items, self.all.engine.host.now())?)
            }
        }
    }

    fn script(&self, operation: Operation) -> Option<&Script<'a>> {
        self.scripts.iter().find(|script| script.operation == operation)
    }

    fn workload<'o>(&'o self, operation: Operation, object: Node<'o>) -> Result<Workload<'o>, Failure> {
        Ok(self.builtin(operation).ok_or_else(|| unsupported(operation))?.read(object, self.all.kinds)?)
    }

    fn native(&self, operation: Operation) -> Result<Native, Failure> {
        self.builtin(operation)
            .and_then(|kind| Native::of(&kind.resource))
            .ok_or_else(|| unsupported(operation))
    }

    /// The kind's row, if built-in code implements `operation` for it.
    fn builtin(&self, operation: Operation) -> Option<&Kind<'a>> {
        self.kind.as_ref().filter(|kind| builtin::supports(kind, operation))
    }
}

fn unsupported(operation: Operation) -> Failure {
    Failure::forbidden(format!("no interpreter implements {operation} for this kind"))
}
