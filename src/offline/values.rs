//! The chart's values as a policy.

use serde_json::{Value, json};

use crate::admission::scope::NAME_LABEL;
use crate::json::Node;

/// The top-level keys of the values. The settings have none of them. `mode` alone may be a mistake in settings.
#[rustfmt::skip]
const KEYS: [&str; 13] = [
    "settings", "module", "failurePolicy", "timeoutSeconds", "timeoutEvalSeconds", "excludedNamespaces", "namespaceExpressions", "parts", "customKinds",
    "dependencyKinds", "policyServer", "rbac", "fpgaCrds",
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
