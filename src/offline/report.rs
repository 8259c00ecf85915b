//! The results of a check. Serialised, these types are the command's JSON output.

use std::collections::BTreeMap;
use std::fmt;

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use ts_rs::TS;

use super::overview::Overview;
use super::response::Response;
use super::{Location, Manifest, change, yaml};
use crate::admission::Code;
use crate::json::{self, Document, Node};

/// The outcome of a whole check, as `tidewaiter check -o json` prints it.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Run {
    /// One for each input that was judged, in their order.
    pub results: Vec<Report>,
    /// What could not be judged.
    pub errors: Vec<Problem>,
    /// Where the run differs from a cluster with the same settings. A note that starts with `warning: ` is
    /// about settings that have no effect, or a harmful one.
    #[ts(as = "Vec<String>")]
    pub notes: Vec<Note>,
    /// The counts.
    pub summary: Summary,
    /// What only a scan has.
    #[serde(skip)]
    pub overview: Option<Overview>,
}

/// A remark about a whole run.
#[derive(Debug, Clone)]
pub enum Note {
    /// Such as a difference from a cluster with the same settings.
    Info(String),
    /// About settings that have no effect, or a harmful one.
    Warning(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Info(text) => f.write_str(text),
            Self::Warning(text) => write!(f, "warning: {text}"),
        }
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How many inputs had each status. `unchanged`, `changed` and `denied` add up to `total`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
pub struct Summary {
    /// All that were judged.
    pub total: usize,
    /// Accepted as they are.
    pub unchanged: usize,
    /// Accepted with changes.
    pub changed: usize,
    /// Denied.
    pub denied: usize,
    /// The number of warnings. One input may have several.
    pub warnings: usize,
    /// Files and documents that could not be judged.
    pub errors: usize,
}

impl Summary {
    /// Counts one more result.
    pub fn add(&mut self, report: &Report) {
        self.total += 1;
        self.warnings +=
            report.findings.iter().filter(|finding| finding.severity == Severity::Warning).count();
        match report.status {
            Status::Accepted => self.unchanged += 1,
            Status::Changed => self.changed += 1,
            Status::Denied => self.denied += 1,
        }
    }
}

/// A file or document that cannot be judged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Problem {
    /// Empty if the problem is not about one file.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// Counted from 1, in characters.
    pub column: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// Whether the document is valid YAML but not a manifest, such as a chart's values.
    #[serde(skip)]
    pub is_foreign: bool,
}

impl Problem {
    /// A problem with a file, or with one of its lines.
    pub fn new(file: &str, line: Option<usize>, message: impl Into<String>) -> Self {
        Self { file: file.into(), line, column: None, message: message.into(), is_foreign: false }
    }

    /// A problem that is not about one file.
    pub fn general(message: impl ToString) -> Self {
        Self::new("", None, message.to_string())
    }

    /// A file that is not YAML or JSON.
    pub fn unreadable(file: &str, error: yaml::Error) -> Self {
        Self { column: Some(error.column), ..Self::new(file, Some(error.line), error.message) }
    }

    /// An error about a value of `document`, at that value's line.
    pub fn in_document(file: &str, document: &yaml::Document, error: &json::Error) -> Self {
        Self::new(file, Some(document.line_of(error.path())), error.to_string())
    }

    /// A key that a file of settings or of test cases has twice.
    pub fn repeated_key(file: &str, key: &yaml::RepeatedKey) -> Self {
        let message = format!("{}: the key is also on line {}; keep one", key.path, key.earlier_line);
        Self::new(file, Some(key.line), message)
    }
}

impl From<json::Error> for Problem {
    fn from(error: json::Error) -> Self {
        Self::general(error)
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

/// What the policy does with an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Accepted as it is.
    Accepted,
    /// Accepted with changes.
    Changed,
    /// Denied.
    Denied,
}

impl Status {
    /// As in the JSON output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Changed => "changed",
            Self::Denied => "denied",
        }
    }
}

/// Whether a finding denies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The request is denied.
    #[default]
    Error,
    /// The client only sees a warning.
    Warning,
}

/// A denial or a warning, with its line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct Finding {
    /// Whether it denies.
    #[ts(inline)]
    pub severity: Severity,
    /// A settings section such as `fpga` or `podRules/keep-crashed`, or `request`, `policy`, `module` or `yaml`.
    pub rule: String,
    /// The path in the object. Empty if the finding is about the whole object.
    pub field: String,
    /// What is wrong and what to do.
    pub message: String,
    /// The line of the field, or of its nearest parent if the file lacks the field.
    pub line: usize,
    /// For an error in a Lua script, the line of the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, inline)]
    pub script: Option<Location>,
    /// The path that `line` comes from, if that is not `field`.
    #[serde(skip)]
    pub(super) location: String,
    /// The `until` and the `reason` of the exception that has made it a warning.
    #[serde(skip)]
    pub(super) lifted_by: Option<(String, String)>,
    /// Whether it denies because a cluster read failed.
    #[serde(skip)]
    pub(super) is_failed_read: bool,
}

impl Finding {
    pub(super) fn new(severity: Severity, rule: &str, message: impl Into<String>) -> Self {
        let rule = if rule.is_empty() { "request" } else { rule }.into();
        Self { severity, rule, message: message.into(), line: 1, ..Self::default() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.field, if self.field.is_empty() { "" } else { ": " }, self.message)
    }
}

/// The verdict on one input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The file that it is in.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The file that Helm or Kustomize has rendered it from, if their output says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub source: Option<String>,
    /// The object's `apiVersion`.
    pub api_version: String,
    /// The object's `kind`.
    pub kind: String,
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    /// The name, or else the `generateName`.
    pub name: String,
    /// Such as `create`, `evict` or `update scale`.
    pub operation: String,
    /// What the policy does with it.
    #[ts(inline)]
    pub status: Status,
    /// Whether it was not denied.
    pub accepted: bool,
    /// The HTTP status code of a denial.
    pub code: Option<u16>,
    /// The denial as the client would get it.
    pub message: Option<String>,
    /// Denials and warnings, in the order of their lines.
    pub findings: Vec<Finding>,
    /// Notes for the API server's audit log.
    pub audit_annotations: BTreeMap<String, String>,
    #[serde(flatten)]
    objects: Objects,
}

/// The JSON text of the object before and after the policy. A denial has neither, and `after` is `None`
/// if nothing changed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Objects {
    before: Option<String>,
    after: Option<String>,
}

impl Report {
    /// Whether it is denied, but only because cluster reads failed.
    pub fn is_undecided(&self) -> bool {
        let mut denials = self.findings.iter().filter(|finding| finding.severity == Severity::Error);
        self.code == Some(Code::ClusterRead.status()) && denials.all(|finding| finding.is_failed_read)
    }

    /// Adds another verdict on the same object.
    pub fn absorb(&mut self, other: Self) {
        if self.accepted && !other.accepted {
            (self.status, self.accepted, self.objects) = (other.status, false, other.objects);
            (self.code, self.message) = (other.code, other.message);
        }
        self.findings.extend(other.findings);
        for (key, note) in other.audit_annotations {
            self.audit_annotations.entry(key).or_insert(note);
        }
    }

    pub(super) fn new(
        manifest: &Manifest,
        namespace: &str,
        operation: &str,
        response: Response,
        objects: Objects,
    ) -> Self {
        let accepted = response.code.is_none();
        let status = match objects.after {
            _ if !accepted => Status::Denied,
            Some(_) => Status::Changed,
            None => Status::Accepted,
        };
        Self {
            file: manifest.file.to_string(),
            line: manifest.document.line(),
            source: manifest.source.as_deref().map(String::from),
            api_version: manifest.api_version.to_string(),
            kind: manifest.kind.to_string(),
            namespace: namespace.into(),
            name: manifest.name.to_string(),
            operation: operation.into(),
            status,
            accepted,
            code: response.code,
            message: response.message,
            findings: with_lines(response.findings, manifest),
            audit_annotations: response.annotations,
            objects,
        }
    }

    /// The JSON text of the object as admitted. `None` for a denial, and for a request that stores nothing,
    /// such as a delete.
    pub fn object(&self) -> Option<&str> {
        self.objects.after.as_deref().or(self.objects.before.as_deref())
    }

    /// [`Self::object`] as YAML.
    pub fn yaml(&self) -> Option<String> {
        self.object().map(change::to_yaml)
    }

    /// Whether `manifest` has this object's kind and name, and its namespace if it states one.
    pub fn is_about(&self, manifest: &Manifest) -> bool {
        (&*self.kind, &*self.name) == (&manifest.kind, &manifest.name)
            && ["", &self.namespace].contains(&&*manifest.namespace)
    }

    /// The diff from `expected` to [`Self::object`], which is empty if they are the same. `None` if nothing is admitted.
    pub fn diff_from(&self, expected: &Manifest) -> Option<String> {
        let sorted = |json: &str| {
            let mut value: serde_json::Value = serde_json::from_str(json).ok()?;
            value.sort_all_objects();
            Some(value.to_string())
        };
        let [expected, admitted] =
            [expected.document.json(), self.object()?].map(|json| sorted(json).unwrap_or(json.into()));
        Some(change::diff(&expected, &admitted))
    }

    /// The changes as the hunks of a unified diff of YAML. Empty if there are none.
    pub fn diff(&self) -> String {
        self.objects.changed().map(|(before, after)| change::diff(before, after)).unwrap_or_default()
    }
}

impl Objects {
    /// `applied` is the object as the user wrote it, and `sent` is the request that `response` answers.
    pub fn new(applied: Option<String>, sent: Node<'_>, response: &Response) -> Result<Self, json::Error> {
        let before = applied.filter(|_| response.code.is_none());
        let Some((written, changed)) = before.as_ref().zip(response.object.as_ref()) else {
            return Ok(Self { before, after: None });
        };
        let (parsed, changed) = (Document::parse(written)?, Document::parse(changed)?);
        let after = change::without_defaults(parsed.root(), sent.field("object")?, changed.root())?;
        Ok(Self { after: (after != *written).then_some(after), before })
    }

    fn changed(&self) -> Option<(&str, &str)> {
        self.before.as_deref().zip(self.after.as_deref())
    }
}

/// The members of a report that only a changed object has. They are `Option`s so that TypeScript's are optional.
#[derive(Serialize, TS)]
struct Changes<'a> {
    /// The changes as an RFC 6902 patch. Only a changed object has `patch`, `diff` and `object`.
    #[ts(optional, type = "Array<{ op: string, path: string, value?: Json }>")]
    patch: Option<Box<RawValue>>,
    /// The changes as the hunks of a unified diff of YAML.
    #[ts(optional)]
    diff: Option<String>,
    /// The object as admitted. JavaScript rounds its numbers past 2^53; `diff` is exact.
    #[ts(optional, type = "Json")]
    object: Option<&'a RawValue>,
}

/// The patch and the diff are made only here, since most output formats need neither.
impl Serialize for Objects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some((before, after)) = self.changed() else { return serializer.serialize_none() };
        let patch = change::patch(before, after).map_err(S::Error::custom)?;
        let object = serde_json::from_str(after).map_err(S::Error::custom)?;
        Changes { patch: Some(patch), diff: Some(change::diff(before, after)), object: Some(object) }
            .serialize(serializer)
    }
}

/// `Objects` is serialised as [`Changes`]. The derive's `as` does not work for a flattened field.
impl TS for Objects {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &ts_rs::Config) -> String {
        Changes::name(config)
    }

    fn inline(config: &ts_rs::Config) -> String {
        Changes::inline(config)
    }

    fn inline_flattened(config: &ts_rs::Config) -> String {
        Changes::inline_flattened(config)
    }
}

/// Gives each finding its line, and adds one for each key that the document repeats.
fn with_lines(mut findings: Vec<Finding>, manifest: &Manifest) -> Vec<Finding> {
    let document = &manifest.document;
    if !findings.is_empty()
        && let Ok(parsed) = document.parse()
    {
        let root = parsed.root();
        let carried =
            [root.get("object"), root.get("oldObject")].into_iter().find(|object| !object.is_null());
        let object = carried.filter(|_| manifest.is_request).unwrap_or(root);
        let mut finder = yaml::PathFinder::default();
        for finding in &mut findings {
            // A field starts at the object, or at the request if it lies outside the object.
            let in_request = manifest.is_request && finding.field.starts_with("oldObject.");
            let path = if finding.location.is_empty() { &finding.field } else { &finding.location };
            let value = finder.nearest(if in_request { root } else { object }, path);
            finding.line = document.line_of_slice(value.raw());
        }
    }
    findings.extend(document.repeated_keys().iter().map(|key| {
        let message = format!("the key is repeated, so its value on line {} is lost", key.earlier_line);
        Finding {
            field: key.path.clone(),
            line: key.line,
            ..Finding::new(Severity::Warning, "yaml", message)
        }
    }));
    findings.sort_by_key(|finding| finding.line);
    findings
}
