//! Objects and queries that the tests share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use tidewaiter::Verdict;
use tidewaiter::host::NoCluster;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub phase: String,
    pub hook: String,
    pub host: String,
    pub command: String,
}

pub fn plugin(name: &str, action: &str, scope: &str, data: &str) -> Value {
    json!({"apiVersion": "sealer.io/v1", "kind": "Plugin", "metadata": {"name": name},
        "spec": {"type": "SHELL", "action": action, "scope": scope, "data": data}})
}

pub fn cluster(spec: Value) -> Value {
    json!({"apiVersion": "sealer.io/v2", "kind": "Cluster", "metadata": {"name": "c"}, "spec": spec})
}

pub fn evaluate(request: Value, settings: Value) -> Verdict {
    let payload = json!({"request": request, "settings": settings}).to_string();
    tidewaiter::evaluate(payload.as_bytes(), &NoCluster::default())
}

/// The plan, or the message of the refusal. The operation is `install` unless `request` has one.
pub fn query_plan(mut request: Value) -> Result<Plan, String> {
    request["query"] = json!("hookPlan");
    request.as_object_mut().unwrap().entry("operation").or_insert(json!("install"));
    let verdict = evaluate(request, json!({"queries": true}));
    let message = verdict.message().unwrap();
    if verdict.accepted() { Ok(serde_json::from_str(&message).unwrap()) } else { Err(message) }
}

/// Puts a `sudo` that changes no user into `folder`, and returns a `PATH=` entry that finds it.
pub fn path_with_sudo(folder: &Path) -> String {
    let sudo = folder.join("sudo");
    fs::write(&sudo, "#!/bin/sh\n[ \"$1\" = -E ] || exit 99\nshift\nUNDER_SUDO=yes exec \"$@\"\n").unwrap();
    fs::set_permissions(&sudo, fs::Permissions::from_mode(0o755)).unwrap();
    format!("PATH={}:/usr/bin:/bin", folder.display())
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
