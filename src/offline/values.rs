//! The chart's values as policies.

use serde_json::{Value, json};

use super::discovery;
use crate::admission::scope::NAME_LABEL;
use crate::devices::fpga;
use crate::json::{Error, Node};
use crate::k8s::split_api_version;
use crate::{PartFacts, suggest};

/// The top-level keys of the values. The settings have none of them. `mode` alone may be a mistake in settings.
#[rustfmt::skip]
const KEYS: [&str; 15] = [
    "settings", "module", "failurePolicy", "timeoutSeconds", "timeoutEvalSeconds", "excludedNamespaces", "namespaceExpressions", "parts", "customKinds",
    "dependencyKinds", "policyServer", "auditScanner", "rbac", "fpgaCrds", "global",
];

/// What `parts` may set for one part.
const OPTIONS: [&str; 6] = [
    "mode",
    "failurePolicy",
    "timeoutSeconds",
    "timeoutEvalSeconds",
    "excludedNamespaces",
    "namespaceExpressions",
];

fn is_known(key: &str) -> bool {
    KEYS.contains(&key) || key == "mode"
}

/// Whether a document holds the chart's values, and not settings.
pub fn are_values(document: Node<'_>) -> bool {
    may_be_values(document) && document.entries_or_empty().any(|(key, _)| KEYS.contains(&&*key))
}

/// The same, for a document that is given beside the chart's values.
pub fn may_be_values(document: Node<'_>) -> bool {
    document.get("kind").is_null()
        && (!document.get("settings").is_absent()
            || document.entries().is_ok_and(|mut all| all.all(|(key, _)| is_known(&key))))
}

/// Helm refuses any other key. One that belongs under `settings` would otherwise leave its rules out in silence.
pub fn check_keys(values: Node<'_>) -> Result<(), Error> {
    let parts = Vec::from_iter(crate::facts().parts.iter().map(|part| part.name));
    let options = values.get("parts").entries()?.map(|(_, options)| (options, &OPTIONS[..]));
    for (node, known) in [(values.get("parts"), &parts[..])].into_iter().chain(options) {
        if let Some((key, value)) = node.entries()?.find(|(key, _)| !known.contains(&&**key)) {
            return Err(value.error(format_args!("unknown key; {}", suggest::hint(&key, known))));
        }
    }
    let Some((key, value)) = values.entries()?.find(|(key, _)| !is_known(key)) else { return Ok(()) };
    let advice = match crate::parts::sections().any(|section| section.key == key) {
        true => "move it under `settings`".into(),
        false => suggest::hint(&key, &[&KEYS[..], &["mode"]].concat()),
    };
    Err(value.error(format_args!("unknown key in the chart's values; {advice}")))
}

/// The JSON text of several files of values. As in Helm, maps are merged, and any other value replaces the earlier one.
/// A null stays, and takes the chart's default away.
pub fn merged<'a>(layers: impl Iterator<Item = &'a str>) -> String {
    fn merge(under: &mut Value, over: Value) {
        match over {
            Value::Object(members) if under.is_object() => {
                members.into_iter().for_each(|(key, value)| merge(&mut under[key], value))
            }
            over => *under = over,
        }
    }
    let mut merged = json!({});
    layers.filter_map(|json| serde_json::from_str(json).ok()).for_each(|layer| merge(&mut merged, layer));
    merged.to_string()
}

/// The parts that share their options, each group with its `mode` and its scope as the `spec` of a policy resource.
pub fn groups(values: &Value) -> Vec<(Vec<PartFacts>, Value)> {
    let mut groups = Vec::<(Vec<_>, Value)>::new();
    for part in crate::facts().parts {
        let option =
            |key| values["parts"][part.name].get(key).filter(|own| !own.is_null()).or(values.get(key));
        let excluded = option("excludedNamespaces").cloned().unwrap_or(json!(["kube-system"]));
        let mut expressions =
            Vec::from_iter(option("namespaceExpressions").into_iter().flat_map(items).cloned());
        if items(&excluded).next().is_some() {
            expressions.push(json!({"key": NAME_LABEL, "operator": "NotIn", "values": excluded}));
        }
        let spec = json!({"mode": option("mode"), "namespaceSelector": {"matchExpressions": expressions}});
        match groups.iter_mut().find(|(_, known)| *known == spec) {
            Some((parts, _)) => parts.push(part),
            None => groups.push((vec![part], spec)),
        }
    }
    groups.iter_mut().for_each(|(parts, spec)| spec["rules"] = webhook_rules(parts, values));
    groups
}

/// The requests that the chart sends to `parts`. Unlike the module, it needs to be told of each custom kind.
fn webhook_rules(parts: &[PartFacts], values: &Value) -> Value {
    let settings = &values["settings"];
    let routes = parts.iter().flat_map(|part| &part.routes);
    let reads_mappings = settings["fpga"]["fromCluster"].as_bool().unwrap_or(creates_rbac(values));
    let routes = routes.filter(|(name, _)| **name != "mappings" || reads_mappings);
    // Helm refuses a kind that only a rule or a script names. It is judged here, to show what it would get.
    let listed = items(&settings["workloadRules"]).flat_map(|rule| items(&rule["kinds"]));
    let scripted = items(&settings["interpreters"]["customizations"]).map(|one| &one["spec"]["target"]);
    let described = items(&values["customKinds"]).chain(items(&settings["workloadKinds"]));
    let custom = described.chain(listed).chain(scripted).filter_map(|kind| {
        let (group, _) = split_api_version(kind["apiVersion"].as_str()?);
        let guess = discovery::plural(group, kind["kind"].as_str()?);
        let resources = [kind["resource"].as_str().unwrap_or(&guess), &guess].map(|name| format!("{name}/*"));
        Some(json!({"apiGroups": [group], "resources": resources, "operations": ["*"]}))
    });
    routes.flat_map(|(_, rules)| rules).map(|rule| json!(rule)).chain(custom).collect()
}

/// The chart's default for the section `fpga`, as in its `_defaults.tpl`.
#[derive(Debug, Clone, Copy)]
pub struct FpgaDefault {
    may_read_cluster: bool,
    installs_kinds: bool,
    is_used: bool,
}

impl FpgaDefault {
    pub fn of(values: &Value) -> Self {
        let settings = &values["settings"];
        let is_capped_in = |section| settings[section].to_string().contains(fpga::PREFIX);
        Self {
            may_read_cluster: creates_rbac(values) && settings[fpga::RULE]["fromCluster"].is_null(),
            installs_kinds: values["fpgaCrds"]["install"] == true,
            is_used: !settings[fpga::RULE].is_null()
                || ["workloadRules", "combinedResources"].into_iter().any(is_capped_in),
        }
    }

    /// The key that the chart sets in the section, with its value as JSON. `is_served` is about the kinds of the mappings.
    pub fn member(self, is_served: bool) -> Option<(&'static str, &'static str)> {
        if self.may_read_cluster && (is_served || self.installs_kinds) {
            return Some(("fromCluster", "true"));
        }
        (!self.is_used).then_some(("mode", r#""ignore""#))
    }
}

fn creates_rbac(values: &Value) -> bool {
    values["rbac"].get("create").is_none_or(|create| create == true)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_keys_are_those_of_the_charts_schema() {
        let schema = std::fs::read_to_string("deploy/tidewaiter/values.schema.json").unwrap();
        let schema: serde_json::Value = schema.parse().unwrap();
        let keys = schema["properties"].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(BTreeSet::from_iter(keys), BTreeSet::from_iter(super::KEYS.into_iter().chain(["mode"])));
    }
}
