//! A CRD's approval state and condition, as the API server computes them.
//!
//! See `pkg/apihelpers` and `pkg/controller/apiapproval` in kubernetes/apiextensions-apiserver.

use serde::Serialize;

use super::go::{self, Url};

pub const ANNOTATION: &str = "api-approved.kubernetes.io";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    NotProtected,
    Approved,
    Bypassed,
    Invalid,
    Missing,
}

#[derive(Debug, Serialize)]
pub struct Condition {
    r#type: &'static str,
    status: &'static str,
    reason: &'static str,
    pub message: String,
}

/// Whether `group` is `domain` or one of its subdomains.
pub fn is_within(group: &str, domain: &str) -> bool {
    group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

pub fn is_kubernetes_group(group: &str) -> bool {
    is_within(group, "k8s.io") || is_within(group, "kubernetes.io")
}

/// Whether `new` is another approval than `old`. One that differs only by a lower final number is an earlier review,
/// which a downgrade brings back.
pub fn is_new_approval(old: &str, new: &str) -> bool {
    /// The text around the last number, and that number in a form that sorts.
    fn parts(url: &str) -> ([&str; 2], (usize, &str)) {
        let url = url.trim_end_matches('/');
        let (rest, after) = url.split_at(url.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
        let (before, number) = rest.split_at(rest.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let number = number.trim_start_matches('0');
        ([before, after], (number.len(), number))
    }
    let ((old_text, old_number), (new_text, new_number)) = (parts(old), parts(new));
    old_text != new_text || new_number > old_number
}

impl State {
    /// As in the audit annotation `api-approval`, and in the answer to a query.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotProtected => "NotProtected",
            Self::Approved => "Approved",
            Self::Bypassed => "Bypassed",
            Self::Invalid => "Invalid",
            Self::Missing => "Missing",
        }
    }

    /// The state of a CRD in a protected group.
    pub fn of(annotation: &str) -> Self {
        match annotation {
            "" => Self::Missing,
            _ if annotation.starts_with("unapproved") => Self::Bypassed,
            _ if Url::parse(annotation).is_some() => Self::Approved,
            _ => Self::Invalid,
        }
    }

    pub fn condition(self, annotation: &str) -> Option<Condition> {
        let required = |what: &str| {
            format!(
                "protected groups must have approval annotation \"{ANNOTATION}\"{what}, see https://github.com/kubernetes/enhancements/pull/1111"
            )
        };
        let (status, reason, message) = match self {
            Self::NotProtected => return None,
            Self::Approved => ("True", "ApprovedAnnotation", format!("approved in {annotation}")),
            Self::Bypassed => {
                ("False", "UnapprovedAnnotation", format!("not approved: {}", go::quote(annotation)))
            }
            Self::Invalid => (
                "False",
                "InvalidAnnotation",
                required(" with either a URL or a reason starting with \"unapproved\""),
            ),
            Self::Missing => ("False", "MissingAnnotation", required("")),
        };
        Some(Condition { r#type: "KubernetesAPIApprovalPolicyConformant", status, reason, message })
    }
}
