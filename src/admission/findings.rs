//! What the parts find, gathered until it becomes one verdict.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Mode;
use super::exceptions::Outcome;
use crate::host::ClusterError;
use crate::json::{self, Key, Node};
use crate::kinds::SizeError;

/// Why a request is denied. When reasons differ, the one listed first gives the response its code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Code {
    /// 400: input that cannot be read.
    Unreadable,
    /// 500: a cluster read that was needed failed.
    ClusterRead,
    /// 429: a refused eviction, which a drain retries.
    Retry,
    /// 403: a rule.
    Forbidden,
}

impl Code {
    /// The HTTP status code.
    pub fn status(self) -> u16 {
        match self {
            Self::Unreadable => 400,
            Self::ClusterRead => 500,
            Self::Retry => 429,
            Self::Forbidden => 403,
        }
    }
}

/// One denial or warning.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Finding {
    /// The settings section that it comes from, such as `fpga` or `podRules/keep-crashed`.
    pub rule: String,
    /// The path in the object, such as `spec.replicas`. Empty if it concerns the whole request.
    pub field: String,
    /// What is wrong and what to do.
    pub message: String,
    /// The reason for a denial; `None` for a warning.
    pub denial: Option<Code>,
    /// The path in the object, if `field` names the place in another way. Otherwise it is empty.
    pub location: String,
    /// The `until` and the `reason` of the exception that has made it a warning.
    pub lifted_by: Option<Box<(String, String)>>,
}

impl Finding {
    fn order(&self) -> ([Key<'_>; 3], Option<Code>, &str) {
        ([Key(&self.rule), Key(&self.field), Key(&self.message)], self.denial, &self.location)
    }
}

impl Ord for Finding {
    fn cmp(&self, other: &Self) -> Ordering {
        self.order().cmp(&other.order())
    }
}

impl PartialOrd for Finding {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.message),
            field => write!(f, "{field}: {}", self.message),
        }
    }
}

/// What stops a check before it can judge.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Unreadable(#[from] json::Error),
    #[error(transparent)]
    Cluster(#[from] ClusterError),
    /// Any other cause, such as a script that failed.
    #[error("{message}")]
    Other { code: Code, field: String, message: String },
}

impl Failure {
    /// A refusal that is about no field.
    pub fn forbidden(message: String) -> Self {
        Self::Other { code: Code::Forbidden, field: String::new(), message }
    }

    pub fn code(&self) -> Code {
        match self {
            Self::Unreadable(_) => Code::Unreadable,
            Self::Cluster(_) => Code::ClusterRead,
            Self::Other { code, .. } => *code,
        }
    }
}

impl From<SizeError> for Failure {
    fn from(error: SizeError) -> Self {
        match error {
            SizeError::Unreadable(error) => Self::Unreadable(error),
            SizeError::Reference { field, message } => Self::Other { code: Code::Forbidden, field, message },
            SizeError::Missing { ref field, .. } => {
                Self::Other { code: Code::Forbidden, field: field.clone(), message: error.to_string() }
            }
            SizeError::TooLarge(message) => {
                Self::Other { code: Code::Forbidden, field: "spec".into(), message }
            }
            SizeError::Read(message) | SizeError::NotServed(message) => {
                Self::Other { code: Code::ClusterRead, field: String::new(), message }
            }
        }
    }
}

/// The findings of one request so far.
#[derive(Debug, Default)]
pub struct Findings {
    found: BTreeSet<Finding>,
    /// Findings about input that cannot be read. [`Self::finish`] gives each its field.
    unreadable: Vec<(Finding, json::Error)>,
    pub(super) annotations: BTreeMap<&'static str, String>,
    pub(super) object: Option<String>,
    /// Audit annotations that describe the change to `object`. A denial discards them with it.
    pub(super) change_annotations: BTreeMap<&'static str, String>,
    /// The kind that a Scale belongs to, once a part has found it out. Exceptions match on it.
    pub parent_kind: Option<String>,
    rule: String,
    mode: Mode,
}

impl Findings {
    /// Runs the check of one rule in its mode. A check that fails is a denial like any other.
    pub fn run_rule(&mut self, rule: &str, mode: Mode, check: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        if mode == Mode::Ignore {
            return;
        }
        let outer = (std::mem::replace(&mut self.rule, rule.into()), std::mem::replace(&mut self.mode, mode));
        if let Err(failure) = check(self) {
            self.fail(failure);
        }
        (self.rule, self.mode) = outer;
    }

    /// Denies the request because of `field`, a path in the object.
    pub fn deny(&mut self, field: &str, message: impl Into<String>) {
        self.deny_as(Code::Forbidden, field, message.into());
    }

    /// The same, unless `exception` lifts the denial. That is for another object than the request's own.
    pub fn deny_unless(&mut self, exception: Option<&Outcome>, field: &str, message: String) {
        let mut finding = self.finding(Some(Code::Forbidden), field, message);
        if let Some(exception) = exception.filter(|_| finding.denial.is_some()) {
            exception.revise(&mut finding);
            if exception.is_in_force() {
                self.annotate("excepted", &finding.rule);
            }
        }
        self.found.insert(finding);
    }

    /// Denies the request with a code other than 403.
    pub fn deny_as(&mut self, code: Code, field: &str, message: String) {
        self.found.insert(self.finding(Some(code), field, message));
    }

    /// Denies the request because a check could not be made.
    pub fn fail(&mut self, failure: Failure) {
        match failure {
            Failure::Unreadable(error) => {
                self.unreadable
                    .push((self.finding(Some(Code::Unreadable), "", error.message().into()), error));
            }
            Failure::Other { code, field, message } => self.deny_as(code, &field, message),
            Failure::Cluster(error) => self.deny_as(Code::ClusterRead, "", error.to_string()),
        }
    }

    /// Warns the client about `field`.
    pub fn warn(&mut self, field: &str, message: impl Into<String>) {
        self.found.insert(self.finding(None, field, message.into()));
    }

    /// Denies or warns about `place`, which is not a path. `location` is the path in the object.
    pub fn add_located(&mut self, place: &str, location: String, message: String, denies: bool) {
        self.found
            .insert(Finding { location, ..self.finding(denies.then_some(Code::Forbidden), place, message) });
    }

    /// Leaves a note in the API server's audit log. Notes under one key are joined.
    pub fn annotate(&mut self, key: &'static str, note: &str) {
        join_note(self.annotations.entry(key).or_default(), note);
    }

    /// Like [`Self::annotate`], for a note that is true only if the changed object is admitted.
    pub fn annotate_change(&mut self, key: &'static str, note: &str) {
        join_note(self.change_annotations.entry(key).or_default(), note);
    }

    pub fn forget_change_annotations(&mut self) {
        self.change_annotations.clear();
    }

    /// Admits `object`, which is JSON text, in place of the one that was sent.
    pub fn mutate(&mut self, object: String) {
        self.object = Some(object);
    }

    /// The object as the parts have changed it so far.
    pub fn mutated(&self) -> Option<&str> {
        self.object.as_deref()
    }

    /// Applies `revise` to each denial so far.
    pub(super) fn revise_denials(&mut self, mut revise: impl FnMut(&mut Finding)) {
        let mut revise = |finding: &mut Finding| {
            if finding.denial.is_some() {
                revise(finding);
            }
        };
        self.unreadable.iter_mut().for_each(|(finding, _)| revise(finding));
        for mut finding in std::mem::take(&mut self.found) {
            revise(&mut finding);
            self.found.insert(finding);
        }
    }

    /// Whether no part has had anything to say, as for most requests.
    pub(super) fn is_empty(&self) -> bool {
        self.found.is_empty()
            && self.unreadable.is_empty()
            && self.annotations.is_empty()
            && self.object.is_none()
    }

    pub fn has_denials(&self) -> bool {
        let mut all = self.found.iter().chain(self.unreadable.iter().map(|(finding, _)| finding));
        all.any(|finding| finding.denial.is_some())
    }

    pub fn has_denials_of(&self, rule: &str) -> bool {
        // Findings are ordered by rule first.
        let first = Finding { rule: rule.into(), ..Finding::default() };
        let mut own = self.found.range(first..).take_while(|finding| finding.rule == rule);
        own.any(|finding| finding.denial.is_some())
    }

    /// Takes all findings, in order. Fields start at the request's object, or else at `request` itself.
    pub(super) fn finish(&mut self, request: Option<Node<'_>>) -> BTreeSet<Finding> {
        for (finding, error) in self.unreadable.drain(..) {
            let field = request
                .and_then(|request| error.path_from(request.get("object")).or(error.path_from(request)));
            self.found.insert(Finding { field: field.unwrap_or(error.path()).into(), ..finding });
        }
        std::mem::take(&mut self.found)
    }

    fn finding(&self, denial: Option<Code>, field: &str, message: String) -> Finding {
        let denial = denial.filter(|_| self.mode == Mode::Enforce);
        Finding { rule: self.rule.clone(), field: field.into(), message, denial, ..Finding::default() }
    }
}

fn join_note(notes: &mut String, note: &str) {
    if notes.rsplit(", ").next() == Some(note) {
        return;
    }
    if !notes.is_empty() {
        notes.push_str(", ");
    }
    notes.push_str(note);
}
