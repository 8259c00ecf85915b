//! Pointing out valid settings that have no effect, or that meet a controller's write and not the user's edit.

mod shadowed;

use super::rule::Rule;
use super::settings::WorkloadRule;
use super::{SECTION, cap};
use crate::admission::{Mode, Scope, Settings, Subjects, exceptions};
use crate::host::NoCluster;
use crate::interpreter::{Interpreters, Operation};
use crate::k8s::{ApiResource, names, vendors};
use crate::kinds::{self, Kinds};
use crate::suggest::{self, quoted};

pub fn advice(settings: Settings<'_>) -> Vec<String> {
    let combined = cap::Combined::new(settings);
    let read = |source: crate::json::Node<'_>| {
        Some(Rule::new(source.decode().ok()?, source, &combined, &mut Vec::new()))
    };
    let rules = Vec::from_iter(
        settings.section(SECTION).items_or_empty().filter_map(|source| Some((source, read(source)?))),
    );
    let (mut advice, mut capped) = (shadowed::advice(settings, &rules), Vec::new());
    for (source, rule) in &rules {
        let spec = &rule.spec;
        let always = [
            (
                rule.keys.is_empty() && spec.overrides.is_empty(),
                "checks nothing; give it a limit such as maxResources",
            ),
            (Scope::of_match(*source).is_empty(), Scope::MATCHES_NOTHING),
            (
                rule.labels.is_contradictory(),
                "matches no workload, because its labelSelector contradicts itself",
            ),
            (spec.exempt.includes_everyone(), Subjects::EXEMPTS_EVERYONE),
            (
                rule.default_seconds.is_some() && !settings.mutate && !settings.monitor,
                "sets no default, because defaultRunTime needs `mutate: true`",
            ),
        ];
        let found = always.into_iter().filter(|(holds, _)| *holds).map(|(_, what)| what.to_owned());
        let found = found.chain(retains_nothing(spec, settings)).chain(uncovered_owners(spec));
        advice.extend(found.map(|what| format!("the workload rule {} {what}", quoted(&spec.name))));
        for (verb, caps) in [("caps", &rule.caps), ("names", &rule.checked), ("matches", &rule.wanted)] {
            let misspelt = caps.iter().filter_map(|cap| near_miss(&cap.name, settings));
            advice.extend(
                misspelt.map(|what| format!("the workload rule {} {verb} {what}", quoted(&spec.name))),
            );
            capped.extend(caps.iter().map(|cap| cap.name.clone()));
        }
    }
    for exception in settings.section(exceptions::SECTION).items_or_empty() {
        for (name, _) in exception.get(exceptions::CEILING).entries_or_empty() {
            advice.extend(
                near_miss(&name, settings).map(|what| format!("the ceiling of an exception names {what}")),
            );
            capped.push(name.into());
        }
    }
    for entry in settings.section(cap::SECTION).items_or_empty() {
        let name = entry.get("name").text_or_empty();
        let weighed =
            entry.get("weights").entries_or_empty().filter_map(|(name, _)| near_miss(&name, settings));
        advice.extend(weighed.map(|what| format!("the combined resource {} weighs {what}", quoted(&name))));
        if !capped.iter().any(|capped| *capped == name) {
            advice.push(format!(
                "no rule caps the combined resource {}; name it in maxResources",
                quoted(&name)
            ));
        }
    }
    advice
}

/// For a name that is almost that of a well-known accelerator, and that the settings do not define.
fn near_miss(name: &str, settings: Settings<'_>) -> Option<String> {
    let known = Vec::from_iter(vendors::accelerators().chain(vendors::FOR_EACH_GPU.iter().copied()));
    let mut defined =
        [cap::SECTION, "deviceAliases"].into_iter().flat_map(|key| settings.section(key).items_or_empty());
    if name.ends_with('*')
        || known.iter().any(|pattern| names::matches(pattern, name))
        || defined.any(|entry| entry.get("name").is(name))
    {
        return None;
    }
    // The domain may be cut short, as in nvidia/gpu. Of a pattern, only the start is compared.
    let is_near = |known: &&str| match known.strip_suffix('*') {
        Some(start) => start.ends_with('-') && name.starts_with(start.trim_end_matches('-')),
        None => suggest::is_near(name, known) || known.replacen(".com/", "/", 1) == name,
    };
    let near = Vec::from_iter(known.into_iter().filter(is_near));
    Some(format!(
        "{}, which no Pod is likely to request; did you mean {}?",
        quoted(name),
        suggest::nearest(name, &near, 1).first()?
    ))
}

fn retains_nothing(rule: &WorkloadRule, settings: Settings<'_>) -> Vec<String> {
    let (host, kinds) = (NoCluster::default(), Kinds::new(settings.section(Kinds::SECTION)));
    match Interpreters::new(settings, &kinds, &host) {
        _ if rule.retain_for.is_empty() => Vec::new(),
        _ if !settings.mutate || rule.mode == Mode::Warn => {
            vec!["retains nothing, because retainFor needs `mutate: true` and `mode: enforce`".into()]
        }
        // A script in the cluster may have a Retain for any kind.
        Ok(interpreters) if !interpreters.from_cluster => {
            let lacking = rule.kinds.iter().filter(|listed| {
                interpreters
                    .for_kind(&listed.api_version, &listed.kind)
                    .is_ok_and(|found| !found.supports(Operation::Retain))
            });
            let say = |kind| {
                format!(
                    "has retainFor, but the Retain of {kind} keeps nothing; give the kind a retention script"
                )
            };
            lacking.map(|listed| say(&listed.kind)).collect()
        }
        _ => Vec::new(),
    }
}

/// For a rule that covers ReplicaSets and not the Deployments that make them.
fn uncovered_owners(rule: &WorkloadRule) -> impl Iterator<Item = String> {
    let covers = |resource: &ApiResource<'_>| rule.covers(resource.api_version, resource.kind);
    let owners = kinds::workloads()
        .filter(move |row| rule.mode == Mode::Enforce && row.controller.is_some() && !covers(&row.resource));
    owners.filter_map(move |row| {
        let child = row.history.filter(|child| row.creates.contains(child) && covers(child))?.kind;
        let owner = row.resource.kind;
        Some(format!("covers {child} but not {owner}, so it meets the controller's write and not the user's edit; add {owner} to its kinds"))
    })
}
