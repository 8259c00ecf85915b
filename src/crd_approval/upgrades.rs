//! `crdChanges`, which judges the update of any CRD by the classes of its changes.

use serde::Deserialize;

use super::changes::{self, Class};
use super::{state, summary};
use crate::admission::{self, Context, Failure, Findings, Mode};
use crate::json::{Error, Node};
use crate::k8s::names;
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::suggest::quoted;

pub const SECTION: &str = "crdChanges";

const EVERY_GROUP: &str = "*";

/// The changes that an update of a CustomResourceDefinition may bring. It needs no approval annotation.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "CrdChanges"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    mode: Mode,
    /// The API groups to compare. Each covers its subdomains, and `*` is every group.
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(format_args!(r"\*|{}", schema::DNS_SUBDOMAIN))))))]
    groups: Vec<String>,
    /// The classes of change that are denied. The others are warnings.
    deny: Vec<Class>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Enforce,
            groups: vec![EVERY_GROUP.into()],
            deny: vec![Class::DataLoss, Class::VersionRemoved],
        }
    }
}

impl Settings {
    /// `None` if the section is absent or switched off.
    pub fn read(all: admission::Settings<'_>) -> Result<Option<Self>, Error> {
        let section = Some(all.section(SECTION)).filter(|section| !section.is_null());
        Ok(section.map(Node::decode::<Self>).transpose()?.filter(|settings| settings.mode != Mode::Ignore))
    }

    pub fn covers(&self, crd: Node<'_>) -> Result<bool, Error> {
        let group = crd.require("spec")?.require("group")?.text()?;
        Ok(self.groups.iter().any(|domain| domain == EVERY_GROUP || state::is_within(&group, domain)))
    }
}

pub fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let Some(settings) = Settings::read(cx.settings)? else { return Ok(()) };
    out.run_rule(SECTION, settings.mode, |out| {
        if !settings.covers(cx.request.object()?)? {
            return Ok(());
        }
        let changes = changes::compare(cx.request.old_object()?, cx.request.object()?)?;
        let is_found = |class: &Class| changes.iter().any(|change| change.class == *class);
        let denied = Class::ALL.into_iter().filter(|class| settings.deny.contains(class) && is_found(class));
        let denied = Vec::from_iter(denied.map(Class::name)).join(", ");
        if !denied.is_empty() {
            out.deny("", format!(
                "this cluster denies {denied} in the update of a CRD; `tidewaiter crd diff cluster: FILE` shows which \
                 stored objects it concerns, and the cluster's administrators can make an exception"
            ));
        }
        summary::report(&changes, &|change| settings.deny.contains(&change.class), out);
        Ok(())
    });
    Ok(())
}

pub fn check_settings(section: Node<'_>, _: admission::Settings<'_>, problems: &mut Vec<Error>) {
    let Some(settings) = section.decode_strictly::<Settings>(problems) else { return };
    for (item, group) in section.get("groups").items_or_empty().zip(&settings.groups) {
        if group != EVERY_GROUP && !names::is_dns_subdomain(group) {
            problems.push(item.error(format_args!(
                "expected \"*\", or an API group in lower case such as example.com, which covers its subdomains; found {}",
                quoted(group)
            )));
        }
    }
}

/// Points out a section that is on and covers nothing.
#[cfg(feature = "offline")]
pub fn advice(all: admission::Settings<'_>) -> Option<String> {
    let is_idle = Settings::read(all).ok()??.groups.is_empty();
    is_idle
        .then(|| "crdChanges compares no CRD, since its list of groups is empty; \"*\" is every group".into())
}
