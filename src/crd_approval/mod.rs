//! API approval: only reviewed CustomResourceDefinitions enter protected groups.

mod go;
mod prefix;
mod state;

use std::borrow::Cow;

use prefix::PlainUrl;
use serde::{Deserialize, Serialize};
use state::{ANNOTATION, Condition, State};

use crate::admission::Operation::{Create, Update};
use crate::admission::{self, Context, Failure, Findings, Mode, Part, Query, Resources, Route, Section};
use crate::json::{self, Error, Node};
use crate::k8s::{ApiResource, names};
use crate::suggest::quoted;

pub const PART: Part = Part {
    name: SECTION,
    sections: &[Section::of::<Settings>(SECTION, check_settings)],
    routes: &[
        Route {
            name: "definitions",
            resources: CRDS,
            subresource: "",
            operations: &[Create, Update],
            check: admit,
        },
        Route { name: "status", resources: CRDS, subresource: "status", operations: &[Update], check: admit },
    ],
    queries: &[Query {
        name: "crdApproval",
        answer: |request, settings, _| query(request, settings.section(SECTION)),
    }],
    ..Part::EMPTY
};

const SECTION: &str = "crdApproval";

const CRDS: Resources = Resources::These(&[ApiResource::new(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "customresourcedefinitions",
)]);

const FIELD: &str = "metadata.annotations[api-approved.kubernetes.io]";

/// A denial repeats no more of the annotation than this many bytes.
const LONGEST_ECHO: usize = 1024;

/// Approval of CustomResourceDefinitions in protected groups.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "CrdApproval"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    mode: Mode,
    /// Protected besides `k8s.io` and `kubernetes.io`. Each covers its subdomains.
    protected_groups: Vec<String>,
    /// What happens to a CRD whose annotation starts with `unapproved`.
    unapproved: Unapproved,
    /// Groups that may always be unapproved, by their exact names.
    unapproved_groups: Vec<String>,
    /// An approval URL must lie under one of these. Empty allows any URL.
    approval_url_prefixes: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Unapproved {
    Allow,
    #[default]
    Warn,
    Deny,
}

/// The fields of a CRD that approval depends on.
struct Crd<'a> {
    group: Cow<'a, str>,
    annotation: Cow<'a, str>,
    state: State,
}

impl Settings {
    fn read<'a>(&self, crd: Node<'a>) -> Result<Crd<'a>, Error> {
        let group = crd.require("spec")?.require("group")?.text()?;
        if !state::is_kubernetes_group(&group)
            && !self.protected_groups.iter().any(|domain| state::is_within(&group, domain))
        {
            return Ok(Crd { group, annotation: "".into(), state: State::NotProtected });
        }
        let annotation = crd.at(&["metadata", "annotations", ANNOTATION])?.text()?;
        Ok(Crd { group, state: State::of(&annotation), annotation })
    }

    /// What is wrong with the CRD, and whether that alone denies it.
    fn violation(&self, crd: &Crd<'_>) -> Option<(String, bool)> {
        let Crd { group, annotation, state } = crd;
        match state {
            State::NotProtected => None,
            State::Approved if self.allows_url(annotation) => None,
            State::Approved => {
                let prefixes = self.approval_url_prefixes.join(" or ");
                Some((
                    format!(
                        "this URL does not count as an approval; link a review under {prefixes}, with no user name, blank or dot segment"
                    ),
                    true,
                ))
            }
            State::Bypassed
                if self.unapproved == Unapproved::Allow
                    || self.unapproved_groups.iter().any(|listed| listed == group) =>
            {
                None
            }
            State::Bypassed => {
                let message = format!(
                    "the API is marked as unapproved in the protected group {group}; have it reviewed and put the review's URL here"
                );
                Some((message, self.unapproved == Unapproved::Deny))
            }
            // The API server's own words.
            State::Missing | State::Invalid => {
                let why = state.condition(annotation)?.message;
                let mut message = match &annotation[..annotation.floor_char_boundary(LONGEST_ECHO)] {
                    "" => format!("Required value: {why}"),
                    value => format!("Invalid value: {}: {why}", go::quote(value)),
                };
                if !state::is_kubernetes_group(group) {
                    message +=
                        &format!(" (this cluster protects {group}; put the URL of the API's review here)");
                }
                Some((message, true))
            }
        }
    }

    fn allows_url(&self, url: &str) -> bool {
        let mut prefixes = self.approval_url_prefixes.iter().filter_map(|prefix| PlainUrl::parse(prefix));
        self.approval_url_prefixes.is_empty()
            || PlainUrl::parse(url).is_some_and(|url| prefixes.any(|prefix| url.starts_with(&prefix)))
    }
}

/// Judges a CRD that is created or updated, directly or through its `status`.
fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let settings: Settings = cx.settings.section(SECTION).decode()?;
    out.run_rule(SECTION, settings.mode, |out| {
        let crd = settings.read(cx.request.object()?)?;
        if crd.state == State::NotProtected {
            return Ok(());
        }
        let old = cx.request.previous()?.map(|old| settings.read(old)).transpose()?;
        let untouched = old.as_ref().is_some_and(|old| old.annotation == crd.annotation);
        // The API server establishes and deletes a CRD through its status.
        if untouched && !cx.request.subresource.is_empty() {
            return Ok(());
        }
        out.annotate("api-approval", crd.state.name());
        // As in the API server, an update may keep a bad state. A changed URL is checked like a new one.
        let inherited =
            untouched || crd.state != State::Approved && old.is_some_and(|old| old.state == crd.state);
        match settings.violation(&crd) {
            Some((message, true)) if !inherited => out.deny(FIELD, message),
            Some((message, _)) => out.warn(FIELD, message),
            None => {}
        }
        Ok(())
    });
    Ok(())
}

/// Answers the `crdApproval` query.
fn query(request: Node<'_>, section: Node<'_>) -> Result<String, Error> {
    #[derive(Serialize)]
    struct Answer {
        state: State,
        condition: Option<Condition>,
    }
    let Crd { state, annotation, .. } = section.decode::<Settings>()?.read(request.require("crd")?)?;
    Ok(json::to_text(&Answer { state, condition: state.condition(&annotation) }))
}

fn check_settings(section: Node<'_>, _: admission::Settings<'_>, problems: &mut Vec<Error>) {
    let Some(settings) = section.decode_strictly::<Settings>(problems) else { return };
    let mut check = |key: &str, values: &[String], valid: fn(&str) -> bool, expected: &str| {
        let items = section.field(key).and_then(Node::items).into_iter().flatten();
        for (item, value) in items.zip(values).filter(|(_, value)| !valid(value)) {
            problems.push(item.error(format_args!("expected {expected}, found {}", quoted(value))));
        }
    };
    let group = "an API group in lower case with no wildcard, such as example.com";
    check("protectedGroups", &settings.protected_groups, names::is_dns_subdomain, group);
    check("unapprovedGroups", &settings.unapproved_groups, names::is_dns_subdomain, group);
    let is_prefix = |text: &str| PlainUrl::parse(text).is_some() && !text.contains(['?', '#', '*']);
    let prefix =
        "a URL such as https://example.com/reviews, with no user name, query, wildcard, blank or dot segment";
    check("approvalUrlPrefixes", &settings.approval_url_prefixes, is_prefix, prefix);
}
