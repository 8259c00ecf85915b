//! Every script gives an answer or a denial. None breaks an invariant of the engine.
#![no_main]

libfuzzer_sys::fuzz_target!(|script: &str| {
    let object = serde_json::json!({
        "apiVersion": "a/v1", "kind": "B",
        "spec": {"n": 3, "s": "text", "list": [1, null, {}], "none": [], "template": {"spec": {"containers": [{}]}}},
    });
    let spec = serde_json::json!({
        "target": {"apiVersion": "a/v1", "kind": "B"},
        "customizations": {"retention": {"luaScript": format!("function Retain(o, p) {script}\nend")}},
    });
    let verdict = tidewaiter_fuzz::judge_value(&serde_json::json!({
        "query": "interpret", "operation": "Retain", "desiredObj": object, "observedObj": object,
        "customizations": [{"metadata": {"name": "c"}, "spec": spec}],
    }));
    // A script can raise the same words itself, but its own errors name the customization.
    let message = verdict.message().unwrap_or_default();
    let is_internal =
        message.contains("internal error in the Lua engine") && !message.contains("customization \"c\"");
    assert!(verdict.accepted() || !is_internal, "{message}");
});
