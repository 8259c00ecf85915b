//! What a check comes to. Serialised, these are the command's JSON output.

use std::collections::BTreeMap;
use std::fmt;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::request::Request;
use super::response::Response;
use super::{Manifest, change, yaml};
use crate::json::{self, Document, Node};

/// The outcome of a whole check.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Run {
    /// One for each input that was judged, in their order.
    pub results: Vec<Report>,
    /// What could not be judged.
    pub errors: Vec<Problem>,
    /// Where the run differs from a cluster with the same settings.
    pub notes: Vec<String>,
    /// The counts.
    pub summary: Summary,
}

/// How many inputs came out which way. `unchanged`, `changed` and `denied` add up to `total`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// All that were judged.
    pub total: usize,
    /// Accepted as they are.
    pub unchanged: usize,
    /// Accepted with changes.
    pub changed: usize,
    /// Denied.
    pub denied: usize,
    /// Warnings, of which one input may have several.
    pub warnings: usize,
    /// Files and documents that could not be judged.
    pub errors: usize,
}

impl Summary {
    /// Counts one more result.
    pub fn add(&mut self, report: &Report) {
        self.total += 1;
        self.warnings += report.findings.iter().filter(|remark| remark.severity == Severity::Warning).count();
        match report.status {
            Status::Accepted => self.unchanged += 1,
            Status::Changed => self.changed += 1,
            Status::Denied => self.denied += 1,
        }
    }
}

/// A file or document that cannot be judged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Empty if it concerns no one file.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// Counted from 1, in characters.
    pub column: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// Whether the document is sound but no manifest, as a chart's values are.
    #[serde(skip)]
    pub is_foreign: bool,
}

impl Problem {
    /// A problem with a file, or with one of its lines.
    pub fn new(file: &str, line: Option<usize>, message: impl Into<String>) -> Self {
        Self { file: file.into(), line, column: None, message: message.into(), is_foreign: false }
    }

    /// A file that is not YAML or JSON.
    pub fn unreadable(file: &str, error: yaml::Error) -> Self {
        Self { column: Some(error.column), ..Self::new(file, Some(error.line), error.message) }
    }

    /// An error about a value of `document`, at that value's line.
    pub fn in_document(file: &str, document: &yaml::Document, error: &json::Error) -> Self {
        Self::new(file, Some(document.line_of(error.path())), error.to_string())
    }

    pub(super) fn foreign(file: &str, line: usize) -> Self {
        let message = "not a manifest or an AdmissionReview: it has no apiVersion and no kind";
        Self { is_foreign: true, ..Self::new(file, Some(line), message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))?;
        write!(f, "{}{}", if self.file.is_empty() { "" } else { ": " }, self.message)
    }
}

impl std::error::Error for Problem {}

/// How one input came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Accepted as it is.
    Accepted,
    /// Accepted with changes.
    Changed,
    /// Denied.
    Denied,
}

/// Whether a finding denies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// A finding with its line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Whether it denies.
    pub severity: Severity,
    /// A settings section such as `fpga` or `podRules/keep-crashed`, or `request`, `policy`, `module` or `yaml`.
    pub rule: String,
    /// The path in the object. Empty if it concerns all of it.
    pub field: String,
    /// What is wrong and what to do.
    pub message: String,
    /// The line of the field, or of the nearest one that the file has.
    pub line: usize,
}

impl Remark {
    pub(super) fn new(severity: Severity, rule: &str, message: impl Into<String>) -> Self {
        let rule = if rule.is_empty() { "request" } else { rule }.into();
        Self { severity, rule, field: String::new(), message: message.into(), line: 0 }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.field, if self.field.is_empty() { "" } else { ": " }, self.message)
    }
}

/// The verdict on one input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The file that it is in.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// Of the object.
    pub api_version: String,
    /// Of the object.
    pub kind: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    /// The name, or else the `generateName`.
    pub name: String,
    /// Such as `create`, `evict` or `update scale`.
    pub operation: String,
    /// How it came out.
    pub status: Status,
    /// Whether it was not denied.
    pub accepted: bool,
    /// The HTTP status code of a denial.
    pub code: Option<u16>,
    /// The denial as the client would get it.
    pub message: Option<String>,
    /// Denials and warnings, in the order of their lines.
    pub findings: Vec<Remark>,
    /// Notes for the API server's audit log.
    pub audit_annotations: BTreeMap<String, String>,
    #[serde(flatten)]
    objects: Objects,
}

/// JSON texts. A denial has neither, and `after` is only there if it differs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Objects {
    before: Option<String>,
    after: Option<String>,
}

impl Report {
    pub(super) fn new(
        manifest: &Manifest,
        namespace: &str,
        request: &Request,
        sent: Node<'_>,
        response: Response,
    ) -> Result<Self, json::Error> {
        let accepted = response.code.is_none();
        let mut objects = Objects { before: request.applied.clone().filter(|_| accepted), after: None };
        if let (Some(before), Some(changed)) = (&objects.before, &response.object) {
            let (written, changed) = (Document::parse(before)?, Document::parse(changed)?);
            let after = change::carry_over(written.root(), sent.field("object")?, changed.root())?;
            objects.after = (after != *before).then_some(after);
        }
        let status = match objects.after {
            _ if !accepted => Status::Denied,
            Some(_) => Status::Changed,
            None => Status::Accepted,
        };
        Ok(Self {
            file: manifest.file.to_string(),
            line: manifest.document.line(),
            api_version: manifest.api_version.to_string(),
            kind: manifest.kind.to_string(),
            namespace: namespace.into(),
            name: manifest.name.to_string(),
            operation: request.operation.clone(),
            status,
            accepted,
            code: response.code,
            message: response.message,
            findings: with_lines(response.remarks, manifest)?,
            audit_annotations: response.annotations,
            objects,
        })
    }

    /// The JSON text of the object as admitted. `None` for a denial and for what stores nothing, as a delete.
    pub fn object(&self) -> Option<&str> {
        self.objects.after.as_deref().or(self.objects.before.as_deref())
    }

    /// [`Self::object`] as YAML.
    pub fn yaml(&self) -> Option<String> {
        self.object().map(change::to_yaml)
    }

    /// The changes as the hunks of a unified diff of YAML. Empty if there are none.
    pub fn diff(&self) -> String {
        self.objects.changed().map(|(before, after)| change::diff(before, after)).unwrap_or_default()
    }
}

impl Objects {
    fn changed(&self) -> Option<(&str, &str)> {
        self.before.as_deref().zip(self.after.as_deref())
    }
}

/// The members `patch`, `diff` and `object` of an input that was changed.
impl Serialize for Objects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = serializer.serialize_map(None)?;
        if let Some((before, after)) = self.changed() {
            let raw = |json: String| RawValue::from_string(json).map_err(S::Error::custom);
            members.serialize_entry("patch", &raw(change::patch(before, after))?)?;
            members.serialize_entry("diff", &change::diff(before, after))?;
            members.serialize_entry("object", &raw(after.into())?)?;
        }
        members.end()
    }
}

/// Gives each remark its line, and adds one for each key that the document repeats.
fn with_lines(mut remarks: Vec<Remark>, manifest: &Manifest) -> Result<Vec<Remark>, json::Error> {
    let document = &manifest.document;
    if !remarks.is_empty() {
        let parsed = document.parse()?;
        let root = parsed.root();
        let carried = root.fields(["object", "oldObject"])?.into_iter().find(|object| !object.is_null());
        let object = carried.filter(|_| manifest.is_request).unwrap_or(root);
        for remark in &mut remarks {
            // A field starts at the object, or at the request if it lies outside the object.
            let in_request = manifest.is_request && remark.field.starts_with("oldObject.");
            remark.line = document.line_under(if in_request { root } else { object }, &remark.field);
        }
    }
    remarks.extend(document.repeated_keys().iter().map(|key| {
        let message = format!("the key is repeated, so its value on line {} is lost", key.earlier_line);
        Remark { field: key.path.clone(), line: key.line, ..Remark::new(Severity::Warning, "yaml", message) }
    }));
    remarks.sort_by_key(|remark| remark.line);
    Ok(remarks)
}
