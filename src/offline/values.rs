//! The chart's values as a policy.

use serde_json::{Value, json};

use crate::admission::scope::NAME_LABEL;
use crate::json::Node;

/// The top-level keys of the values. The settings have none of them. `mode` alone may be a mistake in settings.
#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "settings", "module", "failurePolicy", "timeoutSeconds", "timeoutEvalSeconds", "excludedNamespaces", "namespaceExpressions", "parts", "customKinds",
    "dependencyKinds", "policyServer", "rbac", "fpgaCrds", "global",
];

/// Whether a document holds the chart's values, and not settings.
pub fn are_values(document: Node<'_>) -> bool {
    let keys = Vec::from_iter(document.entries().into_iter().flatten().map(|(key, _)| key));
    let is_known = |key: &str| KEYS.contains(&key);
    keys.iter().any(|key| key == "settings")
        || keys.iter().any(|key| is_known(key)) && keys.iter().all(|key| is_known(key) || key == "mode")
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
