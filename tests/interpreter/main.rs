//! The interpreters, through the `interpret` query, admission, the settings and the command.

#![allow(clippy::unwrap_used, clippy::panic)]

mod admission;
mod builtin;
#[cfg(feature = "cli")]
mod codegen;
mod command;
mod conversion;
mod goto;
mod kube;
mod language;
mod limits;
mod operations;

use serde_json::{Value, json};
use tidewaiter::host::NoCluster;

/// 2026-03-08T17:04:05Z, a Sunday.
const NOW: i64 = 1_772_989_445;

/// A customization for `example.com/v1 Widget`, with a script for each field.
fn customization(name: &str, scripts: &[(&str, &str)]) -> Value {
    let scripts: serde_json::Map<_, _> =
        scripts.iter().map(|(field, script)| ((*field).into(), json!({"luaScript": script}))).collect();
    json!({
        "apiVersion": "config.karmada.io/v1alpha1",
        "kind": "ResourceInterpreterCustomization",
        "metadata": {"name": name},
        "spec": {"target": {"apiVersion": "example.com/v1", "kind": "Widget"}, "customizations": scripts},
    })
}

fn widget(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "spec": spec})
}

/// The text of the answer to a query, or the reason for its denial.
fn ask_text(request: &str, interpreters: &Value) -> Result<String, String> {
    let payload = format!(
        r#"{{"settings": {{"queries": true, "interpreters": {interpreters}}}, "request": {request}}}"#
    );
    let verdict = tidewaiter::evaluate(payload.as_bytes(), &NoCluster { now: NOW });
    let message = verdict.message().unwrap();
    if verdict.accepted() { Ok(message) } else { Err(message) }
}

fn ask(operation: &str, mut request: Value) -> Result<Value, String> {
    (request["query"], request["operation"]) = ("interpret".into(), operation.into());
    ask_text(&request.to_string(), &Value::Null).map(|answer| serde_json::from_str(&answer).unwrap())
}

/// Runs one script on a Widget.
fn run(operation: &str, field: &str, script: &str, spec: Value) -> Result<Value, String> {
    ask(
        operation,
        json!({"customizations": [customization("c", &[(field, script)])], "desiredObj": widget(spec)}),
    )
}

/// What a function body returns, as a list. It sees `kube`, and the Widget's `spec`.
fn returned(body: &str, spec: Value) -> Result<Value, String> {
    let script = format!(
        "local kube = require('kube') local function body(spec) {body} end \
         function ReflectStatus(obj) return {{values = {{body(obj.spec)}}}} end"
    );
    run("InterpretStatus", "statusReflection", &script, spec).map(|answer| answer["status"]["values"].clone())
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, String>, expected: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}
