//! A change to a workload, and the plain case: the object itself is created or updated.

use super::{clamp, update};
use crate::admission::Failure;
use crate::interpreter::{Interpreter, Operation};
use crate::json::{Document, Error, Node};
use crate::k8s::kinds::{Size, Sizing};

/// What the rules need of a request, whether it carries the workload or only its `scale`.
pub trait Change {
    /// The workload as it is stored, if it is and has been read.
    fn stored(&self) -> Option<Node<'_>>;
    /// The workload as it would be stored, if that is known.
    fn proposed(&self) -> Option<Node<'_>>;
    /// The two counts, if the request is a Scale.
    fn scale(&self) -> Option<(i64, i64)>;
    fn size_before(&self, sizing: &dyn Sizing) -> Result<Option<Size>, Failure>;
    fn size_after(&self, sizing: &dyn Sizing) -> Result<Size, Failure>;
    /// Puts the change through Retain, and says whether that altered it.
    fn retain(&mut self, sizing: &dyn Sizing) -> Result<bool, Failure>;
    /// Lowers the workload to `replicas`, or says why it cannot.
    fn clamp(&mut self, replicas: i64, sizing: &dyn Sizing) -> Result<Option<&'static str>, Failure>;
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

    fn replace(&mut self, object: Document<'static>) -> bool {
        let differs = !object.root().same_as(self.current());
        if differs {
            self.altered = Some(object);
        }
        differs
    }
}

impl Change for Write<'_> {
    fn stored(&self) -> Option<Node<'_>> {
        self.old
    }

    fn proposed(&self) -> Option<Node<'_>> {
        Some(self.current())
    }

    fn scale(&self) -> Option<(i64, i64)> {
        None
    }

    fn size_before(&self, sizing: &dyn Sizing) -> Result<Option<Size>, Failure> {
        // If the stored object cannot be measured, judge the update like a create.
        Ok(self.old.and_then(|old| self.interpreter.size(old, sizing).ok()))
    }

    fn size_after(&self, sizing: &dyn Sizing) -> Result<Size, Failure> {
        Ok(self.interpreter.size(self.current(), sizing)?)
    }

    fn retain(&mut self, _: &dyn Sizing) -> Result<bool, Failure> {
        match self.old {
            Some(old) if self.interpreter.supports(Operation::Retain) => {
                Ok(self.replace(Document::parse(self.interpreter.retain(self.current(), old)?)?))
            }
            _ => Ok(false),
        }
    }

    fn clamp(&mut self, replicas: i64, sizing: &dyn Sizing) -> Result<Option<&'static str>, Failure> {
        if !self.interpreter.supports(Operation::ReviseReplica) {
            return Ok(Some("this kind has no single count to lower"));
        }
        let revised = Document::parse(self.interpreter.revise_replica(self.current(), replicas)?)?;
        let mut harm = clamp::harm(self.old, self.current(), revised.root());
        if harm.is_none() && self.interpreter.has_script(Operation::ReviseReplica) {
            // The built-in count sees groups that a script's count may not.
            let size = |object| match self.interpreter.kind() {
                Some(kind) => kind.size(object, sizing).ok(),
                None => self.interpreter.size(object, sizing).ok(),
            };
            let sizes = size(self.current()).zip(size(revised.root()));
            harm = sizes
                .filter(|(sent, revised)| clamp::grows_a_set(sent, revised))
                .map(|_| "its script would start more Pods in a group");
        }
        if harm.is_none() {
            self.replace(revised);
        }
        Ok(harm)
    }

    fn altered(&self) -> Result<Option<String>, Error> {
        Ok(self.altered.as_ref().map(|object| object.root().raw().into()))
    }

    fn is_harmless(&self) -> bool {
        self.old.is_some_and(|old| update::is_harmless(old, self.sent))
    }
}
