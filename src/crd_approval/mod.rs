//! API approval: only reviewed CustomResourceDefinitions enter protected groups, and no update breaks one unseen.

pub mod changes;
mod go;
mod prefix;
mod settings;
mod state;
pub mod summary;
mod upgrades;

use settings::{Action, Crd, Settings};
use state::State;

use crate::admission::Operation::{Create, Delete, Update};
use crate::admission::{Context, Denies, Failure, Findings, Mode, Part, Query, Resources, Route, Section};
use crate::json::{self, Error, Node};
use crate::k8s::ApiResource;

pub const PART: Part = Part {
    name: SECTION,
    sections: &[
        Section::of::<Settings>(SECTION, settings::check_settings).denying(Denies::AsSection),
        Section::of::<upgrades::Settings>(upgrades::SECTION, upgrades::check_settings)
            .denying(Denies::AsSection),
    ],
    routes: &[
        DEFINITIONS,
        Route { name: "upgrades", operations: &[Update], check: upgrades::admit, ..DEFINITIONS },
        Route { name: "status", subresource: "status", operations: &[Update], ..DEFINITIONS },
        Route { name: "deletions", operations: &[Delete], check: admit_delete, ..DEFINITIONS },
    ],
    queries: &[
        Query {
            name: "crdApproval",
            answer: |request, settings, _| query(request, settings.section(SECTION)),
        },
        Query { name: "crdChanges", answer: |request, _, _| changes_query(request) },
    ],
    #[cfg(feature = "offline")]
    advice: |all| settings::advice(all).into_iter().chain(upgrades::advice(all)).collect(),
    ..Part::EMPTY
};

const SECTION: &str = "crdApproval";

pub const CRD: ApiResource<'_> =
    ApiResource::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions")
        .cluster_wide();

const DEFINITIONS: Route = Route {
    name: "definitions",
    resources: Resources::These(&[CRD]),
    subresource: "",
    operations: &[Create, Update],
    check: admit,
};

const FIELD: &str = "metadata.annotations[api-approved.kubernetes.io]";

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
        let inherited = untouched
            || crd.state != State::Approved && old.as_ref().is_some_and(|old| old.state == crd.state);
        match settings.violation(&crd) {
            Some((message, true)) if !inherited => out.deny(FIELD, message),
            Some((message, _)) => out.warn(FIELD, message),
            None => {}
        }
        if let Some(old) = old
            && cx.request.subresource.is_empty()
            && settings.breaking_changes != Action::Allow
        {
            let changes = changes::compare(cx.request.old_object()?, cx.request.object()?)?;
            let is_approved_anew =
                crd.state == State::Approved && state::is_new_approval(&old.annotation, &crd.annotation);
            let is_sandboxed =
                [old.state, crd.state] == [State::Bypassed; 2] && settings.may_be_unapproved(&crd.group);
            let denies = settings.breaking_changes == Action::Deny && !is_approved_anew && !is_sandboxed;
            // A change of an alpha version is only a warning.
            let is_denied = |change: &changes::Change| denies && !change.is_alpha;
            if changes.iter().any(is_denied) {
                out.deny(FIELD, "this update breaks the API that was approved; have it reviewed, and a new approval URL here lets it through");
            }
            summary::report(&changes, &is_denied, out);
        }
        Ok(())
    });
    Ok(())
}

/// Whether an update of `crd` is compared with its old revision under `settings`, which are valid.
#[cfg(feature = "offline")]
pub fn compares(settings: Node<'_>, crd: Node<'_>) -> bool {
    let all = crate::admission::Settings::unchecked(settings);
    let for_approval = all.section(SECTION).decode::<Settings>().is_ok_and(|settings| {
        settings.mode != Mode::Ignore
            && settings.breaking_changes != Action::Allow
            && settings.read(crd).is_ok_and(|crd| crd.state != State::NotProtected)
    });
    for_approval
        || matches!(upgrades::Settings::read(all), Ok(Some(settings)) if settings.covers(crd) == Ok(true))
}

/// The API server deletes a terminating CRD once more when its objects are gone.
fn admit_delete(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let settings: Settings = cx.settings.section(SECTION).decode()?;
    let mode = if settings.deletion == Action::Allow { Mode::Ignore } else { settings.mode };
    out.run_rule(SECTION, mode, |out| {
        let stored = cx.request.old_object()?;
        let Crd { group, state, .. } = settings.read(stored)?;
        if state != State::NotProtected && stored.at(&["metadata", "deletionTimestamp"])?.is_null() {
            let problem =
                format!("deleting this CRD deletes all its objects, and {group} is a protected group");
            match settings.deletion {
                Action::Deny => out.deny("", problem + "; ask the cluster's administrators for an exception"),
                _ => out.warn("", problem),
            }
        }
        Ok(())
    });
    Ok(())
}

/// Answers the `crdChanges` query.
fn changes_query(request: Node<'_>) -> Result<String, Error> {
    let changes = changes::compare(request.require("old")?, request.require("new")?)?;
    Ok(json::object([("changes", json::to_text(&changes))]))
}

/// Answers the `crdApproval` query.
fn query(request: Node<'_>, section: Node<'_>) -> Result<String, Error> {
    let Crd { state, annotation, .. } = section.decode::<Settings>()?.read(request.require("crd")?)?;
    let condition = json::to_text(&state.condition(&annotation));
    Ok(json::object([("state", json::quote(state.name())), ("condition", condition)]))
}
