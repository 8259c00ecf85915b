//! The check of `workloadRules` and `workloadKinds`.

use std::collections::{BTreeMap, BTreeSet};

use super::cap::{self, Cap};
use super::checks::max_run_time;
use super::keys::{DEFAULT_RUN_TIME, MAX_RESOURCES, MAX_RUN_TIME};
use super::rule::Rule;
use super::settings::{Excess, ListedKind, WorkloadRule};
use crate::admission::{Scope, Settings, exceptions, settings};
use crate::host::NoCluster;
use crate::interpreter::Interpreters;
use crate::json::{Error, Node};
use crate::k8s::names::DEVICE_CLASS_PREFIX;
use crate::kinds::{CustomKind, Kinds};
use crate::suggest;

/// The resources that a Pod can request besides huge pages and devices.
const BASICS: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

pub fn rules(section: Node<'_>, all: Settings<'_>, problems: &mut Vec<Error>) {
    let rules = settings::decode_each::<WorkloadRule>(section, problems);
    settings::check_rule_names(rules.iter().map(|(node, rule)| (*node, rule.name.as_str())), problems);
    let (host, kinds) = (NoCluster::default(), Kinds::new(all.section(Kinds::SECTION)));
    // The cluster's interpreters are not known yet, and any kind or resource name may be theirs.
    let interpreters = Interpreters::new(all, &kinds, &host).ok().filter(|known| !known.from_cluster);
    let has_scripts = interpreters.as_ref().is_none_or(Interpreters::may_have_scripts);
    check_overrides(&rules, problems);
    let combined = cap::Combined::new(all);
    for (node, spec) in rules {
        let rule = Rule::new(spec, node, &combined, problems);
        Scope::of_match(node).check(problems);
        let named = rule.checks.iter().map(|(key, check)| (key.name, check.caps()));
        for (key, caps) in
            named.chain([(MAX_RESOURCES.name, rule.caps.clone()), ("match.requests", rule.wanted.clone())])
        {
            check_names(&caps, has_scripts && key.starts_with("max"), |why| {
                problems.push(node.error_at(key, why))
            });
        }
        if rule.spec.over_max_replicas == Excess::Clamp && rule.spec.max_replicas.is_none() {
            problems.push(node.error_at("overMaxReplicas", "there is nothing to clamp to; set maxReplicas"));
        }
        if max_run_time::seconds(node.get(MAX_RUN_TIME.name))
            .is_ok_and(|most| rule.default_seconds > Some(most))
        {
            problems.push(
                node.error_at(DEFAULT_RUN_TIME.name, "the default is longer than maxRunTime; lower it"),
            );
        }
        for (place, listed) in node.get("kinds").items_or_empty().zip(&rule.spec.kinds) {
            let why = match &interpreters {
                _ if listed.api_version.is_empty() || listed.kind.is_empty() => {
                    Some("apiVersion and kind may not be empty".into())
                }
                Some(interpreters) => unsupported(&rule, listed, interpreters),
                None => None,
            };
            problems
                .extend(why.or_else(|| without_run_time(&rule, listed, &kinds)).map(|why| place.error(why)));
        }
    }
}

/// A script may report any name.
fn check_names(caps: &[Cap], has_scripts: bool, report: impl FnMut(String)) {
    let names = caps.iter().map(|cap| &*cap.name).filter(|name| !name.ends_with('*'));
    names.filter_map(if has_scripts { quota_spelling } else { unrequestable }).for_each(report);
}

/// Rules that override each other would leave a workload with neither.
fn check_overrides(rules: &[(Node<'_>, WorkloadRule)], problems: &mut Vec<Error>) {
    let mut overrides = BTreeMap::new();
    overrides.extend(rules.iter().map(|(_, rule)| (&*rule.name, &rule.overrides)));
    for (node, rule) in rules {
        for name in rule.overrides.iter().filter(|name| !overrides.contains_key(name.as_str())) {
            let hint = suggest::hint(name, &Vec::from_iter(overrides.keys().copied()));
            problems.push(
                node.error_at(
                    "overrides",
                    format_args!("there is no rule {}; {hint}", suggest::quoted(name)),
                ),
            );
        }
        let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(&rule.overrides));
        while let Some(name) = next.pop() {
            next.extend(
                overrides
                    .get(name.as_str())
                    .filter(|_| reached.insert(name.as_str()))
                    .into_iter()
                    .flat_map(|more| *more),
            );
        }
        if reached.contains(&*rule.name) {
            problems.push(node.error_at(
                "overrides",
                "the rule overrides itself, directly or through other rules; break the circle",
            ));
        }
    }
}

/// Checks the ceilings in the section `exceptions`.
pub fn ceilings(section: Node<'_>, all: Settings<'_>, problems: &mut Vec<Error>) {
    let combined = cap::Combined::new(all);
    for exception in section.items_or_empty().filter(|one| !one.get(exceptions::CEILING).is_empty()) {
        let caps = cap::read_all(exception.get(exceptions::CEILING), &combined);
        let caps = caps.map_err(|error| problems.push(error)).unwrap_or_default();
        check_names(&caps, false, |why| problems.push(exception.error_at(exceptions::CEILING, why)));
        let is_other =
            |rule: &Node<'_>| rule.text().is_ok_and(|name| name.split('/').next() != Some(super::SECTION));
        for rule in exception.get("rules").items_or_empty().filter(is_other) {
            problems.push(
                rule.error("only a workload rule can have a ceiling; give this one an exception of its own"),
            );
        }
    }
}

/// Why a rule on run time cannot be applied to a kind that it lists.
fn without_run_time(
    rule: &Rule,
    ListedKind { api_version, kind }: &ListedKind,
    kinds: &Kinds<'_>,
) -> Option<String> {
    let key = rule.keys.iter().find(|key| key.is_about_time())?.name;
    let why = match kinds.find(api_version, kind).ok()? {
        Some(row) if row.ending.is_some() => return None,
        Some(row) if !row.is_custom() => "does not end; take it out of this rule",
        _ => "has no known deadline; give it one in workloadKinds, or take it out of this rule",
    };
    Some(format!("{key} is for kinds that end, and {kind} {why}"))
}

/// The JSON Schema, on the whole settings, for the names that a rule may cap when there are no scripts.
#[cfg(feature = "offline")]
pub fn caps_schema() -> serde_json::Value {
    use serde_json::json;

    use crate::k8s::schema;
    let has = |key: &str, value| json!({"type": "object", "required": [key], "properties": {key: value}});
    let scripts = [
        has("fromCluster", json!({"const": true})),
        has("customizations", json!({"type": "array", "minItems": 1})),
    ];
    let names = json!({"propertyNames": {"pattern": schema::REQUESTABLE}});
    let rule = json!({"properties": {
        "maxResources": names, "maxPodResources": names, "maxResourceHours": names, "maxPerDevice": {"additionalProperties": names},
    }});
    json!({"if": has("interpreters", json!({"anyOf": scripts})), "else": {"properties": {super::SECTION: {"items": rule}}}})
}

/// Why the rule cannot be applied to a kind that it lists.
fn unsupported(
    rule: &Rule,
    ListedKind { api_version, kind }: &ListedKind,
    interpreters: &Interpreters<'_>,
) -> Option<String> {
    let interpreter = interpreters.for_kind(api_version, kind).ok()?;
    if !interpreter.exists() {
        let known: Vec<_> = interpreters.local_targets().iter().map(ToString::to_string).collect();
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        let name = format!("{api_version} {kind}");
        let nearest = suggest::nearest(&name, &known, 1).concat();
        if (rule.caps_only_devices() || rule.keys.is_empty() && !rule.spec.overrides.is_empty())
            && api_version.contains('.')
            && !suggest::is_near(&name, &nearest)
        {
            return None;
        }
        return Some(format!(
            "{api_version} {kind} is not a known kind (the nearest one is {nearest}); \
             describe it in workloadKinds, or give it a script under interpreters"
        ));
    }
    let key = rule.keys.iter().find(|key| !key.works_with(&interpreter))?;
    Some(format!(
        "{} needs an operation that the interpreter of {kind} lacks; give it a {} script, or use another rule",
        key.name,
        key.operations.first()?.field()
    ))
}

fn quota_spelling(name: &str) -> Option<String> {
    let write = |plain: String| {
        format!("{name} is a ResourceQuota's spelling; only requests are capped, so write {plain}")
    };
    let plain = name.strip_prefix("requests.").or(name.strip_prefix("limits.")).map(String::from);
    let class = || {
        name.strip_suffix(".deviceclass.resource.k8s.io/devices")
            .map(|class| [DEVICE_CLASS_PREFIX, class].concat())
    };
    plain.or_else(class).map(write)
}

/// Why no Pod could request `name`, which would leave its cap without effect.
pub fn unrequestable(name: &str) -> Option<String> {
    let is_possible = name.contains('/') || name.starts_with("hugepages-") || BASICS.contains(&name);
    let hint = || format!("no Pod can request {name}; {}", suggest::hint(name, &BASICS));
    quota_spelling(name).or_else(|| (!is_possible).then(hint))
}

pub fn custom_kinds(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    let (kinds, mut seen) = (settings::decode_each::<CustomKind>(section, problems), BTreeSet::new());
    for (node, kind) in &kinds {
        kind.check(*node, problems);
        if !seen.insert((&kind.api_version, &kind.kind)) {
            problems.push(
                node.error_at("kind", "duplicate kind: an earlier entry has the same apiVersion and kind"),
            );
        }
    }
}
