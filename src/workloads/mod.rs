//! Replica, resource and dependency rules for any kind that has an interpreter.

mod change;
mod dependencies;
mod keys;
mod review;
mod scale;
mod settings;
mod size;
mod update;

use change::Write;
use review::Review;
use scale::Scaling;
use settings::WorkloadRule;

use crate::admission::Operation::{Create, Update};
use crate::admission::{Context, Failure, Findings, Mode, Part, Resources, Route, Section};
use crate::interpreter::Interpreters;
use crate::json::{Document, Error, Node};
use crate::k8s::{self, core, kinds};

pub const PART: Part = Part {
    name: SECTION,
    sections: &[Section::of::<Vec<WorkloadRule>>(SECTION, settings::check_settings)],
    routes: &[
        Route { name: "workloads", resources: Resources::Workloads(|kind| kind.is_workload), ..WRITES },
        Route { name: "customKinds", resources: Resources::Others, ..WRITES },
        Route {
            name: "resize",
            resources: Resources::These(&[core::POD]),
            subresource: "resize",
            operations: &[Update],
            check: admit,
        },
        Route {
            name: "scale",
            resources: Resources::Workloads(|kind| kind.scale.is_some()),
            subresource: "scale",
            operations: &[Update],
            check: admit_scale,
        },
    ],
    reads: keys::reads,
    accounts: || vec![("controllers", controller_accounts())],
    ..Part::EMPTY
};

const WRITES: Route = Route {
    name: "",
    resources: Resources::Others,
    subresource: "",
    operations: &[Create, Update],
    check: admit,
};

const SECTION: &str = "workloadRules";

/// A rule that applies to the request's user.
struct Rule {
    id: String,
    spec: WorkloadRule,
    /// Whether this is an update by someone in `retainFor`.
    retains: bool,
}

/// Judges a workload that is created or updated, as earlier parts have left it.
fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    if cx.settings.section(SECTION).is_empty() {
        return Ok(());
    }
    let (api_version, kind) = (cx.request.api_version(), &*cx.request.kind);
    let mut rules = rules_for(cx, &api_version)?;
    rules.retain(|rule| rule.spec.covers(&api_version, kind));
    if rules.is_empty() {
        return Ok(());
    }
    let translated = out.mutated().map(|json| Document::parse(json.to_owned())).transpose()?;
    let (object, old) =
        (translated.as_ref().map_or(cx.request.object(), |pod| Ok(pod.root()))?, cx.request.previous()?);
    if let Some((api_version, kind)) = controlling_owner(cx, object)? {
        rules.retain(|rule| !rule.spec.covers(&api_version, &kind));
    }
    if old.is_some_and(|old| update::is_bookkeeping(old, object)) {
        return Ok(());
    }
    let interpreters = Interpreters::new(cx.settings, cx.host)?;
    let harmless = || old.is_some_and(|old| update::is_harmless(old, object));
    under_strictest(&rules, &harmless, out, |out| {
        let (interpreter, rules) = (interpreters.for_kind(&api_version, kind)?, Vec::from_iter(&rules));
        if interpreter.exists() {
            return Review::run(cx, &interpreter, &mut Write::new(&interpreter, old, object), &rules, out);
        }
        if !harmless() {
            deny_uninterpreted(&rules, &api_version, kind, out);
        }
        Ok(())
    });
    Ok(())
}

/// Judges an update of a workload's `scale` by the rules of the workload.
fn admit_scale(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    if cx.settings.section(SECTION).is_empty() {
        return Ok(());
    }
    let [group, version, resource] = cx.request.resource.fields(["group", "version", "resource"])?;
    let api_version = k8s::api_version(&group.text()?, &version.text()?);
    let mut rules = rules_for(cx, &api_version)?;
    if rules.is_empty() {
        return Ok(());
    }
    let shrinks = scale::replicas(cx.request.object()?)? <= scale::replicas(cx.request.old_object()?)?;
    if shrinks {
        rules.retain(|rule| rule.retains && cx.settings.mutate);
    }
    let interpreters = Interpreters::new(cx.settings, cx.host)?;
    under_strictest(&rules, &|| shrinks, out, |out| {
        let Some(kind) = scale::kind(cx, &interpreters, &rules, &api_version, &resource.text()?)? else {
            return Ok(());
        };
        let rules: Vec<_> = rules.iter().filter(|rule| rule.spec.covers(&api_version, &kind)).collect();
        let interpreter = interpreters.for_kind(&api_version, &kind)?;
        if !interpreter.exists() {
            if !shrinks {
                deny_uninterpreted(&rules, &api_version, &kind, out);
            }
            return Ok(());
        }
        // With no customization, the count of a workload is the count in its Scale.
        let needs_workload = |rule: &&Rule| {
            interpreters.may_have_scripts()
                || keys::KEYS.iter().any(|key| (key.is_set)(&rule.spec) && key.needs(&keys::SCALED))
        };
        let workload = if rules.iter().any(needs_workload) {
            scale::read_workload(cx, &api_version, &kind)?
        } else {
            None
        };
        let mut scaling = Scaling::new(cx, &interpreter, workload.as_ref().map(Document::root))?;
        Review::run(cx, &interpreter, &mut scaling, &rules, out)
    });
    Ok(())
}

/// The rules that bind the request's user and may cover a kind of `api_version`.
fn rules_for(cx: Context<'_>, api_version: &str) -> Result<Vec<Rule>, Error> {
    let mut rules = Vec::new();
    for source in cx.settings.section(SECTION).items()? {
        let kinds = source.field("kinds")?;
        if !kinds.is_empty()
            && !kinds.items()?.any(|kind| kind.field("apiVersion").is_ok_and(|listed| listed.is(api_version)))
        {
            continue;
        }
        let mut spec: WorkloadRule = source.decode()?;
        if spec.mode != Mode::Ignore && !spec.exempt.include(cx.request.user_info)? {
            let retains = cx.request.operation == Update && spec.retain_for.include(cx.request.user_info)?;
            spec.read_caps(source)?;
            rules.push(Rule { id: ["workloadRules/", &spec.name].concat(), retains, spec });
        }
    }
    Ok(rules)
}

/// Runs what all `rules` share. A failure there denies, unless the change is `harmless`.
fn under_strictest(
    rules: &[Rule],
    harmless: &dyn Fn() -> bool,
    out: &mut Findings,
    check: impl FnOnce(&mut Findings) -> Result<(), Failure>,
) {
    let mode = rules.iter().map(|rule| rule.spec.mode).min().unwrap_or(Mode::Ignore);
    out.run_rule("workloadRules", mode, |out| match check(out) {
        Err(failure) if harmless() => {
            out.warn("", format!("the workload rules were not checked: {failure}"));
            Ok(())
        }
        result => result,
    });
}

fn deny_uninterpreted(rules: &[&Rule], api_version: &str, kind: &str, out: &mut Findings) {
    for rule in rules.iter().filter(|rule| !rule.spec.kinds.is_empty()) {
        out.run_rule(&rule.id, rule.spec.mode, |out| {
            let name = &rule.spec.name;
            out.deny("kind", format!("rule \"{name}\" covers {api_version} {kind}, which has no interpreter; create a ResourceInterpreterCustomization for it"));
            Ok(())
        });
    }
}

/// The owner on whose behalf one of Kubernetes' own controllers makes the request.
///
/// A rule that has judged a Deployment must not stop its rollout at the ReplicaSet. Anyone can write
/// an owner reference, so it counts only from those controllers.
fn controlling_owner(cx: Context<'_>, object: Node<'_>) -> Result<Option<(String, String)>, Error> {
    if controller_accounts().iter().any(|account| cx.request.user_info.get("username").is(account)) {
        for owner in object.at(&["metadata", "ownerReferences"])?.items()? {
            let [api_version, kind, controls] = owner.fields(["apiVersion", "kind", "controller"])?;
            if controls.bool()? == Some(true)
                && kinds::workloads().any(|row| row.controller.is_some() && kind.is(row.resource.kind))
            {
                return Ok(Some((api_version.text()?.into(), kind.text()?.into())));
            }
        }
    }
    Ok(None)
}

/// The users as whom Kubernetes' own workload controllers write.
fn controller_accounts() -> Vec<String> {
    let accounts = kinds::workloads().filter_map(|row| row.controller);
    let accounts = accounts.map(|name| ["system:serviceaccount:kube-system:", name].concat());
    accounts.chain(["system:kube-controller-manager".into()]).collect()
}
