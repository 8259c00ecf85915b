//! A change to a workload, and the plain case: the object itself is created or updated.

use super::size::Size;
use super::update;
use crate::admission::Failure;
use crate::interpreter::{Interpreter, Operation};
use crate::json::{Document, Error, Node};

/// What the rules need of a request, whether it carries the workload or only its `scale`.
pub trait Change {
    /// The workload as it is stored, if it is and has been read.
    fn stored(&self) -> Option<Node<'_>>;
    /// The workload as it would be stored, if more than its scale may differ.
    fn proposed(&self) -> Option<Node<'_>>;
    fn size_before(&self) -> Result<Option<Size>, Failure>;
    fn size_after(&self) -> Result<Size, Failure>;
    /// The field to blame for the number of replicas.
    fn count_field(&self) -> &'static str;
    /// Puts the change through Retain, and says whether that altered it.
    fn retain(&mut self) -> Result<bool, Failure>;
    /// Lowers the workload to `replicas`, as far as its interpreter can.
    fn clamp(&mut self, replicas: i64) -> Result<(), Failure>;
    /// The object to admit in place of the one that was sent, if it was altered.
    fn altered(&self) -> Result<Option<String>, Error>;
    /// Whether it is safe to let the change through when no interpreter can judge it.
    fn is_harmless(&self) -> bool;
}

/// A CREATE or UPDATE of the workload itself.
pub struct Write<'a> {
    interpreter: &'a Interpreter<'a>,
    old: Option<Node<'a>>,
    sent: Node<'a>,
    altered: Option<Document<'static>>,
}

impl<'a> Write<'a> {
    pub fn new(interpreter: &'a Interpreter<'a>, old: Option<Node<'a>>, sent: Node<'a>) -> Self {
        Self { interpreter, old, sent, altered: None }
    }

    fn current(&self) -> Node<'_> {
        self.altered.as_ref().map_or(self.sent, Document::root)
    }

    fn replace(&mut self, json: String) -> Result<bool, Failure> {
        let object = Document::parse(json)?;
        let differs = !object.root().same_as(self.current());
        if differs {
            self.altered = Some(object);
        }
        Ok(differs)
    }
}

impl Change for Write<'_> {
    fn stored(&self) -> Option<Node<'_>> {
        self.old
    }

    fn proposed(&self) -> Option<Node<'_>> {
        Some(self.current())
    }

    fn size_before(&self) -> Result<Option<Size>, Failure> {
        // If the stored object cannot be measured, judge the update like a create.
        Ok(self.old.and_then(|old| Size::of(self.interpreter, old).ok()))
    }

    fn size_after(&self) -> Result<Size, Failure> {
        Ok(Size::of(self.interpreter, self.current())?)
    }

    fn count_field(&self) -> &'static str {
        if self.sent.at(&["spec", "replicas"]).is_ok_and(|replicas| !replicas.is_null()) {
            "spec.replicas"
        } else {
            "spec"
        }
    }

    fn retain(&mut self) -> Result<bool, Failure> {
        match self.old {
            Some(old) if self.interpreter.supports(Operation::Retain) => {
                self.replace(self.interpreter.retain(self.current(), old)?)
            }
            _ => Ok(false),
        }
    }

    fn clamp(&mut self, replicas: i64) -> Result<(), Failure> {
        if self.interpreter.supports(Operation::ReviseReplica) {
            self.replace(self.interpreter.revise_replica(self.current(), replicas)?)?;
        }
        Ok(())
    }

    fn altered(&self) -> Result<Option<String>, Error> {
        Ok(self.altered.as_ref().map(|object| object.root().raw().into()))
    }

    fn is_harmless(&self) -> bool {
        self.old.is_some_and(|old| update::is_harmless(old, self.sent))
    }
}
