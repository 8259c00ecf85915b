//! The chart's values as a policy.

use serde_json::{Value, json};

use crate::admission::scope::NAME_LABEL;
use crate::json::{Error, Node};
use crate::suggest;

/// The top-level keys of the values. The settings have none of them. `mode` alone may be a mistake in settings.
#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "settings", "module", "failurePolicy", "timeoutSeconds", "timeoutEvalSeconds", "excludedNamespaces", "namespaceExpressions", "parts", "customKinds",
    "dependencyKinds", "policyServer", "rbac", "fpgaCrds", "global",
];

fn is_known(key: &str) -> bool {
    KEYS.contains(&key) || key == "mode"
}

/// Whether a document holds the chart's values, and not settings.
pub fn are_values(document: Node<'_>) -> bool {
    may_be_values(document) && document.entries().into_iter().flatten().any(|(key, _)| KEYS.contains(&&*key))
}

/// The same, for a document that is given beside the chart's values.
pub fn may_be_values(document: Node<'_>) -> bool {
    document.get("kind").is_null()
        && (!document.get("settings").is_absent()
            || document.entries().is_ok_and(|mut all| all.all(|(key, _)| is_known(&key))))
}

/// Helm refuses any other key. One that belongs under `settings` would otherwise leave its rules out in silence.
pub fn check_keys(values: Node<'_>) -> Result<(), Error> {
    let Some((key, value)) = values.entries()?.find(|(key, _)| !is_known(key)) else { return Ok(()) };
    let advice = match crate::parts::sections().any(|section| section.key == key) {
        true => "move it under `settings`".into(),
        false => suggest::hint(&key, &[&KEYS[..], &["mode"]].concat()),
    };
    Err(value.error(format_args!("unknown key in the chart's values; {advice}")))
}

/// The JSON text of several files of values. As in Helm, null removes a value, and at the top level a default too.
pub fn merged<'a>(layers: impl Iterator<Item = &'a str>) -> String {
    let mut merged = json!({});
    for layer in layers.filter_map(|json| serde_json::from_str::<Value>(json).ok()) {
        json_patch::merge(&mut merged, &layer);
        for (key, _) in layer.as_object().into_iter().flatten().filter(|(_, value)| value.is_null()) {
            merged[key] = Value::Null;
        }
    }
    merged.to_string()
}

/// The `namespaceSelector` that the chart gives its policies.
pub fn namespace_selector(values: &Value) -> Value {
    let excluded = values.get("excludedNamespaces").cloned().unwrap_or(json!(["kube-system"]));
    let mut expressions = values["namespaceExpressions"].as_array().cloned().unwrap_or_default();
    if excluded.as_array().is_some_and(|names| !names.is_empty()) {
        expressions.push(json!({"key": NAME_LABEL, "operator": "NotIn", "values": excluded}));
    }
    json!({"matchExpressions": expressions})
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
