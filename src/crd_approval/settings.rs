//! `crdApproval`, and what it says about one CRD.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::go;
use super::prefix::PlainUrl;
use super::state::{self, ANNOTATION, State};
use crate::admission::{self, Mode};
use crate::json::{Error, Node};
use crate::k8s::names;
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::suggest::quoted;

/// A denial repeats no more of the annotation than this many bytes.
const LONGEST_ECHO: usize = 1024;

const URL_PREFIX: &str = r"[A-Za-z][-+.A-Za-z0-9]*://[^\s?#*\\/@]+(/[^\s?#*\\]*)?";

#[cfg(feature = "offline")]
fn group_prefixes_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({
        "type": "object",
        "propertyNames": {"pattern": schema::whole(schema::DNS_SUBDOMAIN)},
        "additionalProperties": {"type": ["array", "null"], "items": {"type": "string", "pattern": schema::whole(URL_PREFIX)}},
    })
}

/// Approval of CustomResourceDefinitions in protected groups.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "CrdApproval"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub mode: Mode,
    /// Protected besides `k8s.io` and `kubernetes.io`. Each covers its subdomains.
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(schema::DNS_SUBDOMAIN)))))]
    protected_groups: Vec<String>,
    /// What happens to a CRD whose annotation starts with `unapproved`.
    unapproved: Unapproved,
    /// Groups that may always be unapproved, by their exact names.
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(schema::DNS_SUBDOMAIN)))))]
    unapproved_groups: Vec<String>,
    /// An approval URL must lie under one of these. Empty allows any URL.
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(URL_PREFIX)))))]
    approval_url_prefixes: Vec<String>,
    /// In place of `approvalUrlPrefixes`, for a group and its subdomains. The longest group wins, and `[]` allows any URL.
    #[cfg_attr(feature = "offline", schemars(schema_with = "group_prefixes_schema"))]
    group_url_prefixes: BTreeMap<String, Vec<String>>,
    /// What happens to an update that breaks the API and keeps its approval URL.
    pub breaking_changes: Action,
    /// What happens when a CRD is deleted, and all its objects with it.
    pub deletion: Action,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "CrdAction"))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    #[default]
    Allow,
    Warn,
    Deny,
}

/// The fields of a CRD that approval depends on.
pub struct Crd<'a> {
    pub group: Cow<'a, str>,
    pub annotation: Cow<'a, str>,
    pub state: State,
}

impl Settings {
    pub fn may_be_unapproved(&self, group: &str) -> bool {
        self.unapproved_groups.iter().any(|listed| listed == group)
    }

    fn protects(&self, group: &str) -> bool {
        state::is_kubernetes_group(group)
            || self.protected_groups.iter().any(|domain| state::is_within(group, domain))
    }

    pub fn read<'a>(&self, crd: Node<'a>) -> Result<Crd<'a>, Error> {
        let group = crd.require("spec")?.require("group")?.text()?;
        if !self.protects(&group) {
            return Ok(Crd { group, annotation: "".into(), state: State::NotProtected });
        }
        let annotation = crd.at(&["metadata", "annotations", ANNOTATION])?.text()?;
        Ok(Crd { group, state: State::of(&annotation), annotation })
    }

    /// What is wrong with the CRD, and whether that alone denies it.
    pub fn violation(&self, crd: &Crd<'_>) -> Option<(String, bool)> {
        let Crd { group, annotation, state } = crd;
        match state {
            State::NotProtected => None,
            State::Approved if self.allows_url(group, annotation) => None,
            State::Approved => {
                let prefixes = self.url_prefixes(group).join(" or ");
                let message = format!(
                    "this URL does not count as an approval; link a review under {prefixes}, with no user name, blank or dot segment"
                );
                Some((message, true))
            }
            State::Bypassed if self.unapproved == Unapproved::Allow || self.may_be_unapproved(group) => None,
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

    fn url_prefixes(&self, group: &str) -> &[String] {
        let own = self.group_url_prefixes.iter().filter(|(domain, _)| state::is_within(group, domain));
        own.max_by_key(|(domain, _)| domain.len())
            .map_or(&self.approval_url_prefixes, |(_, prefixes)| prefixes)
    }

    fn allows_url(&self, group: &str, url: &str) -> bool {
        let mut prefixes = self.url_prefixes(group).iter().filter_map(|prefix| PlainUrl::parse(prefix));
        self.url_prefixes(group).is_empty()
            || PlainUrl::parse(url).is_some_and(|url| prefixes.any(|prefix| url.starts_with(&prefix)))
    }
}

pub fn check_settings(section: Node<'_>, _: admission::Settings<'_>, problems: &mut Vec<Error>) {
    let Some(settings) = section.decode_strictly::<Settings>(problems) else { return };
    let mut check = |list: Node<'_>, values: &[String], valid: fn(&str) -> bool, expected: &str| {
        let items = list.items_or_empty();
        for (item, value) in items.zip(values).filter(|(_, value)| !valid(value)) {
            problems.push(item.error(format_args!("expected {expected}, found {}", quoted(value))));
        }
    };
    let group = "an API group in lower case with no wildcard, such as example.com";
    check(section.get("protectedGroups"), &settings.protected_groups, names::is_dns_subdomain, group);
    check(section.get("unapprovedGroups"), &settings.unapproved_groups, names::is_dns_subdomain, group);
    let is_prefix = |text: &str| PlainUrl::parse(text).is_some() && !text.contains(['?', '#', '*']);
    let prefix =
        "a URL such as https://example.com/reviews, with no user name, query, wildcard, blank or dot segment";
    check(section.get("approvalUrlPrefixes"), &settings.approval_url_prefixes, is_prefix, prefix);
    let by_group = section.get("groupUrlPrefixes");
    for (domain, prefixes) in &settings.group_url_prefixes {
        check(by_group.get(domain), prefixes, is_prefix, prefix);
    }
    for domain in settings.group_url_prefixes.keys().filter(|domain| !names::is_dns_subdomain(domain)) {
        problems.push(by_group.error(format_args!("expected {group}, found {}", quoted(domain))));
    }
}

/// Points out groups that are named and not protected.
#[cfg(feature = "offline")]
pub fn advice(all: admission::Settings<'_>) -> Vec<String> {
    let settings: Settings = all.section(super::SECTION).decode().unwrap_or_default();
    let has_protected_part =
        |domain: &&String| settings.protected_groups.iter().any(|group| state::is_within(group, domain));
    let domains = settings.group_url_prefixes.keys().filter(|domain| !has_protected_part(domain));
    let unprotected =
        settings.unapproved_groups.iter().chain(domains).filter(|group| !settings.protects(group));
    unprotected
        .map(|group| {
            format!("crdApproval names the group {group}, which is not protected; add it to protectedGroups")
        })
        .collect()
}
