//! Rules on the size, shape and time of a workload of any kind.

#[cfg(feature = "offline")]
mod advice;
mod aliases;
mod autoscaler;
mod cap;
mod ceiling;
mod change;
mod checks;
mod claims;
mod clamp;
mod cluster;
mod counter;
mod defaults;
mod dependencies;
mod gpus;
mod health;
mod keys;
mod limits;
#[cfg(feature = "offline")]
pub mod measure;
mod owner;
mod request_field;
mod review;
mod rollout;
mod rule;
pub mod running;
mod scale;
mod selection;
mod settings;
mod uncounted;
mod update;
mod usage;
mod validation;
mod views;

use change::Write;
use cluster::Cluster;
use counter::Counter;
use review::{Review, Subject};
use rule::Rule;
use scale::Scaling;
use selection::{Matches, Overrides};
#[cfg(feature = "offline")]
pub use validation::caps_schema;
pub use validation::ceilings as check_ceilings;

use crate::admission::Operation::{Create, Update};
use crate::admission::{Context, Denies, Failure, Findings, Mode, Part, Resources, Route, Section};
use crate::interpreter::Interpreters;
use crate::json::Document;
use crate::k8s::names::DEVICE_CLASS_PREFIX;
use crate::k8s::{core, vendors};
use crate::kinds::{self, CustomKind, Kinds, Requests};

pub const PART: Part = Part {
    name: SECTION,
    sections: &[
        Section::of::<Vec<settings::WorkloadRule>>(SECTION, validation::rules).denying(Denies::ByRule),
        Section::of::<Vec<CustomKind>>(Kinds::SECTION, validation::custom_kinds),
        Section::of::<Vec<cap::CombinedResource>>(cap::SECTION, cap::check_settings),
        Section::of::<Mode>(running::SECTION, crate::admission::settings::check_mode),
    ],
    routes: &[
        Route { name: "workloads", resources: Resources::Workloads(|kind| kind.is_workload), ..WRITES },
        Route { name: "customKinds", resources: Resources::Others, ..WRITES },
        Route {
            name: running::SECTION,
            resources: Resources::These(&[core::POD]),
            subresource: "",
            operations: &[Create],
            check: running::admit,
        },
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
        Route {
            name: "autoscalers",
            resources: Resources::These(autoscaler::RESOURCES),
            check: autoscaler::admit,
            ..WRITES
        },
    ],
    reads: keys::reads,
    scripts: keys::scripts,
    accounts: || vec![("controllers", owner::controller_accounts())],
    names: || {
        vec![
            ("annotations", vec![kinds::ROLLBACK_ANNOTATION]),
            ("countedAnnotations", kinds::COUNTED_ANNOTATIONS.into()),
            ("classes", vec![DEVICE_CLASS_PREFIX]),
            ("forEachGpu", vendors::FOR_EACH_GPU.into()),
            ("ownersKeys", keys::names(|key| key.concern != keys::Concern::Pods)),
            ("scaleKeys", keys::names(keys::Key::judges_a_scale)),
            ("timeKeys", keys::names(keys::Key::is_about_time)),
            ("shareAnnotations", vendors::SHARE_ANNOTATIONS.into()),
            ("sharedGpus", vec![vendors::NVIDIA_GPU]),
            ("mappings", vec![crate::devices::fpga::PREFIX]),
        ]
    },
    #[cfg(feature = "offline")]
    advice: advice::advice,
    #[cfg(feature = "offline")]
    stored_kinds: Some(stored_kinds),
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

/// Judges a workload that is created or updated, as earlier parts have left it.
fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    if cx.settings.section(SECTION).is_empty() {
        return Ok(());
    }
    let (api_version, kind) = (cx.request.api_version(), &*cx.request.kind);
    let trusted = cx.request.object().ok().and_then(|object| owner::trusted(cx.request, object));
    if trusted.is_some()
        && Rule::sources(cx, Some(&api_version))?.all(|source| source.get("kinds").is_empty())
    {
        return Ok(());
    }
    // A rule on time alone has nothing to say about a kind that does not end.
    let is_endless = cx.kind.is_some_and(|kind| kind.ending.is_none());
    let has_a_say = |rule: &Rule| !is_endless || !rule.keys.iter().all(|key| key.is_about_time());
    let is_an_edit = std::cell::LazyCell::new(|| match (cx.request.previous(), cx.request.object()) {
        (Ok(Some(old)), Ok(object)) => {
            !update::is_bookkeeping(old, object) && !owner::is_by_controller(cx.request)
        }
        _ => true,
    });
    let mut rules = Rule::all(cx, Some(&api_version), &|rule| {
        cx.kind.is_some()
            && trusted.is_none()
            && rule.spec.covers(&api_version, kind)
            && has_a_say(rule)
            && *is_an_edit
    })?;
    rules.retain(|rule| {
        let is_covered = rule.spec.covers(&api_version, kind);
        if !is_covered && !rule.only_overrides {
            let listed = rule.spec.kinds.iter().map(|listed| (&*listed.api_version, &*listed.kind));
            uncounted::other_version(rule, cx.request, listed, out);
        }
        is_covered
    });
    rule::keep_judging(&mut rules, has_a_say);
    if rules.is_empty() {
        return Ok(());
    }
    // A monitored translation is dropped, so the fields of the Pod are those that were sent.
    let translated = out
        .mutated()
        .filter(|_| !cx.settings.monitor)
        .map(|json| Document::parse(json.to_owned()))
        .transpose()?;
    let (object, old) =
        (translated.as_ref().map_or(cx.request.object(), |pod| Ok(pod.root()))?, cx.request.previous()?);
    // A rule that has judged a Deployment must not stop its rollout at the ReplicaSet.
    if let Some(owner) = trusted {
        rule::keep_judging(&mut rules, |rule| {
            !rule.spec.covers(owner.resource.api_version, owner.resource.kind)
        });
    }
    if let Some(old) = old {
        let is_rollback = cx.kind.is_some_and(|kind| !rollout::rollback_annotation(kind, old).is_null())
            && owner::is_by_controller(cx.request);
        if is_rollback || update::is_bookkeeping(old, object) {
            return Ok(());
        }
    }
    let harmless = || old.is_some_and(|old| update::is_harmless(old, object));
    let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
    if cx.kind.is_none() && !interpreters.may_have_script(&api_version, kind) {
        let targets = interpreters.local_targets();
        for rule in rules.iter().filter(|rule| rule.spec.kinds.is_empty()) {
            let known = targets.iter().map(|known| (&*known.api_version, &*known.kind));
            uncounted::other_version(rule, cx.request, known, out);
        }
        // A rule for every kind has nothing to say about a ConfigMap, so that costs no read of the Namespace.
        if Requests::anywhere_in(object).is_empty() {
            rule::keep_judging(&mut rules, |rule| !rule.spec.kinds.is_empty());
        }
    }
    rules.retain(|rule| rule.is_in_scope(cx, &harmless, out));
    run_shared(&rules, &harmless, out, |out| {
        let (interpreter, rules) =
            (interpreters.for_row(&api_version, kind, cx.kind.copied())?, Vec::from_iter(&rules));
        let cluster = Cluster::new(cx, &interpreters)?;
        if interpreter.exists() {
            let name = cx.request.name_or_start()?.into();
            let subject = Subject { api_version: api_version.clone(), kind: kind.into(), name };
            let mut write = Write::new(&interpreter, old, object);
            return Review::new(&cluster, &interpreter, &mut write, subject).run(&rules, out);
        }
        let matches = &mut |rule| {
            selection::matches(rule, (None, object), || uncounted::seems_to_get(&cluster, rule, object))
        };
        let overrides = Overrides::new(&rules);
        for rule in rules.iter().filter(|_| !harmless()) {
            rule.run(out, |out| match overrides.applies(cx, rule, matches)? {
                Matches::No => Ok(()),
                _ if needs_known_kind(rule) => deny_unknown_kind(rule, &api_version, kind, out),
                _ => uncounted::unknown_kind(&cluster, rule, object, out),
            });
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
    let (api_version, resource) = cx.request.resource()?;
    let judges = |rule: &Rule| rule.keys.iter().any(|key| key.judges_a_scale());
    let count = |scale: Result<_, _>| scale.and_then(scale::replicas).ok();
    let grows = count(cx.request.object()) > count(cx.request.old_object());
    let mut rules =
        Rule::all(cx, Some(&api_version), &|rule| grows && rule.spec.kinds.is_empty() && judges(rule))?;
    rule::keep_judging(&mut rules, judges);
    if rules.is_empty() {
        return Ok(());
    }
    let (replicas, before) =
        (scale::replicas(cx.request.object()?)?, scale::replicas(cx.request.old_object()?)?);
    let shrinks = replicas <= before;
    if shrinks {
        rule::keep_judging(&mut rules, |rule| rule.retains && cx.settings.mutate);
    }
    let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
    run_shared(&rules, &|| shrinks, out, |out| {
        let Some(kind) = scale::kind(cx, &interpreters, &rules, &api_version, &resource)? else {
            return Ok(());
        };
        out.parent_kind = Some(kind.clone());
        let mut rules = Vec::from_iter(&rules);
        rules.retain(|rule| rule.spec.covers(&api_version, &kind) && rule.is_in_scope(cx, &|| shrinks, out));
        if rules.iter().all(|rule| rule.only_overrides) {
            return Ok(());
        }
        let interpreter = interpreters.for_kind(&api_version, &kind)?;
        if !interpreter.exists() {
            for rule in rules.iter().filter(|rule| !shrinks && !rule.only_overrides && needs_known_kind(rule))
            {
                rule.run(out, |out| deny_unknown_kind(rule, &api_version, &kind, out));
            }
            return Ok(());
        }
        let scales_pods = interpreter.kind().is_some_and(|kind| kind.scales_pods());
        let cluster = Cluster::new(cx, &interpreters)?;
        let needs_workload =
            rules.iter().any(|rule| keys::needs_scaled_workload(&cluster, rule, scales_pods));
        let subject =
            Subject { api_version: api_version.clone(), kind: kind.clone(), name: cx.request.name()?.into() };
        let may_be_child = || {
            rules.iter().any(|rule| owner::may_scale_a_child(cx.request, cx.kinds, rule, &subject, replicas))
        };
        let workload = match needs_workload {
            true => scale::read_workload(cx, &api_version, &kind)?,
            // If it cannot be read, the two counts decide.
            false if may_be_child() => scale::read_workload(cx, &api_version, &kind).unwrap_or_default(),
            false => None,
        };
        let (workload, counter) = (workload.as_ref().map(Document::root), Counter::new(&cluster, Some(&[])));
        let mut scaling =
            Scaling::new(&interpreter, workload, Some(cx.request.object()?), (before, replicas), &counter)?;
        scaling.warn_of_guess(out);
        Review::new(&cluster, &interpreter, &mut scaling, subject).run(&rules, out)
    });
    Ok(())
}

/// Runs what all `rules` share, in the strictest of their modes. A failure denies, unless the change is `harmless`.
fn run_shared(
    rules: &[Rule],
    harmless: &dyn Fn() -> bool,
    out: &mut Findings,
    check: impl FnOnce(&mut Findings) -> Result<(), Failure>,
) {
    let modes = rules.iter().filter(|rule| !rule.only_overrides).map(|rule| rule.spec.mode);
    out.run_rule(SECTION, modes.min().unwrap_or(Mode::Ignore), |out| match check(out) {
        Err(failure) if harmless() => {
            out.warn("", format!("the workload rules were not checked: {failure}"));
            Ok(())
        }
        result => result,
    });
}

/// Whether the rule lists its kinds, and asks more of them than the check on running Pods can do.
fn needs_known_kind(rule: &Rule) -> bool {
    !rule.spec.kinds.is_empty() && !rule.caps_only_devices()
}

fn deny_unknown_kind(rule: &Rule, api_version: &str, kind: &str, out: &mut Findings) -> Result<(), Failure> {
    let message = format!(
        "{rule} covers {api_version} {kind}, which is not a known kind; ask the cluster's administrators to describe it in workloadKinds"
    );
    rule.deny_unless(None, out, ("kind".into(), message));
    Ok(())
}

/// A rule with no `kinds` covers every kind that has an interpreter, in the settings or in the cluster.
#[cfg(feature = "offline")]
fn stored_kinds(all: crate::admission::Settings<'_>, host: &dyn crate::host::Host) -> Vec<(String, String)> {
    let mut rules = all.section(SECTION).decode::<Vec<settings::WorkloadRule>>().unwrap_or_default();
    rules.retain(|rule| rule.mode != Mode::Ignore);
    let (mut found, kinds) = (Vec::new(), Kinds::new(all.section(Kinds::SECTION)));
    if let Some(interpreters) =
        Interpreters::new(all, &kinds, host).ok().filter(|_| rules.iter().any(|rule| rule.kinds.is_empty()))
    {
        let targets = interpreters.targets().unwrap_or_else(|_| interpreters.local_targets());
        found.extend(targets.into_iter().map(|target| (target.api_version.into(), target.kind.into())));
    }
    let limits_size = |rule: crate::json::Node<'_>| {
        let keys = [keys::MAX_REPLICAS.name, keys::MAX_RESOURCES.name];
        !rule.get("mode").is("ignore") && keys.iter().any(|key| keys::Key::is_set(rule.get(key)))
    };
    if all.section(SECTION).items_or_empty().any(limits_size) {
        found.extend(autoscaler::RESOURCES.iter().map(|resource| resource.names()));
    }
    found.extend(
        rules.into_iter().flat_map(|rule| rule.kinds).map(|listed| (listed.api_version, listed.kind)),
    );
    found
}
