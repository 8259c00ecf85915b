//! A policy's answer, from the library or from a built module, and how Kubewarden changes it.

use std::collections::BTreeMap;

use super::policy::PolicyResource;
use super::{Finding, Severity};
use crate::Verdict;
use crate::json::{Document, Error, Node};

/// An answer whose findings have no lines yet.
#[derive(Debug, Default)]
pub struct Response {
    /// The status code of a denial.
    pub code: Option<u16>,
    pub message: Option<String>,
    pub findings: Vec<Finding>,
    pub object: Option<String>,
    pub annotations: BTreeMap<String, String>,
}

impl From<Verdict> for Response {
    fn from(verdict: Verdict) -> Self {
        let (code, message) = (verdict.code(), verdict.message());
        let findings = verdict.findings.into_iter().map(|finding| {
            let severity = if finding.denial.is_some() { Severity::Error } else { Severity::Warning };
            Finding {
                is_failed_read: finding.denial == Some(crate::admission::Code::ClusterRead),
                field: finding.field,
                location: finding.location,
                lifted_by: finding.lifted_by.map(|exception| *exception),
                ..Finding::new(severity, &finding.rule, finding.message)
            }
        });
        let annotations = verdict.audit_annotations.into_iter().map(|(key, note)| (key.into(), note));
        Self {
            code,
            message,
            findings: findings.collect(),
            object: verdict.mutated_object,
            annotations: annotations.collect(),
        }
    }
}

impl Response {
    /// Reads the answer of a module. It has only messages, with no rule or field for each.
    /// If `library`, the library's verdict on the same request, has the same messages, its findings are used.
    pub fn of_module(answer: &str, request: Node<'_>, library: Verdict) -> Result<Self, Error> {
        let parsed = Document::parse(answer)?;
        let accepted = parsed.root().require("accepted")?.bool()? == Some(true);
        let [code, message, warnings, object, annotations] =
            parsed.root().fields(["code", "message", "warnings", "mutated_object", "audit_annotations"])?;
        let message = (!accepted).then(|| message.text().map(String::from)).transpose()?;
        let warnings = warnings.decode::<Option<Vec<String>>>()?.unwrap_or_default();
        let findings = if message == library.message() && warnings == library.warnings() {
            Self::from(library).findings
        } else {
            let denial = message.iter().map(|text| Finding::new(Severity::Error, "module", text));
            denial
                .chain(warnings.iter().map(|text| Finding::new(Severity::Warning, "module", text)))
                .collect()
        };
        Ok(Self {
            code: (!accepted).then_some(code.decode::<Option<u16>>()?.unwrap_or(400)),
            message,
            findings,
            object: (accepted && !object.is_null() && !object.same_as(request.field("object")?))
                .then(|| object.raw().into()),
            annotations: annotations.decode::<Option<_>>()?.unwrap_or_default(),
        })
    }

    /// Adds a warning about the way that the policy is deployed.
    pub fn warn(&mut self, message: String) {
        self.findings.push(Finding::new(Severity::Warning, "policy", message));
    }

    /// Applies the `mode`, `mutating` and `message` of a policy resource, as Kubewarden does.
    pub fn apply_resource_options(mut self, resource: &PolicyResource) -> Self {
        let name = &resource.name;
        if resource.is_monitor_mode {
            for finding in self.findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
                finding.severity = Severity::Warning;
                finding.message.push_str(" (only logged: the policy is in monitor mode)");
            }
            if self.object.take().is_some() {
                self.warn(format!("the policy {name} would change this object, but it is in monitor mode"));
            }
            (self.code, self.message) = (None, None);
        } else if !resource.mutating && self.object.take().is_some() {
            let message = format!(
                "the policy {name} would change this object, which Kubewarden refuses under `mutating: false`; \
                 set `mutating: true`, or `mutate: false` in its settings"
            );
            self.findings.push(Finding::new(Severity::Error, "policy", &message));
            (self.code, self.message) = (Some(400), Some(message));
        } else if self.code.is_some() && !resource.message.is_empty() {
            self.message = Some(resource.message.clone());
        }
        self
    }

    /// Adds the answer of the next policy.
    pub fn merge(&mut self, next: Self) {
        let new: Vec<_> =
            next.findings.into_iter().filter(|finding| !self.findings.contains(finding)).collect();
        self.findings.extend(new);
        for (key, note) in next.annotations {
            let notes = self.annotations.entry(key).or_default();
            if !notes.split(", ").any(|known| known == note) && *notes != note {
                *notes = if notes.is_empty() { note } else { format!("{notes}, {note}") };
            }
        }
        self.code = self.code.or(next.code);
        self.message = self.message.take().or(next.message);
        self.object = next.object.or(self.object.take());
    }
}
