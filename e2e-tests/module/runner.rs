//! Runs the policy by calling the built module. `tests/rules/runner.rs` calls the library instead.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use serde_json::Value;
use tidewaiter::Host;

use crate::host::{HostCalls, Module, serving};
use crate::support::project_file;

pub static WASM: LazyLock<Vec<u8>> =
    LazyLock::new(|| std::fs::read(module_path()).expect("no module: run `make policy.wasm`"));
pub static MODULE: LazyLock<Module> = LazyLock::new(|| Module::load(&WASM).unwrap());

pub fn module_path() -> PathBuf {
    std::env::var_os("TIDEWAITER_MODULE").map_or_else(|| project_file("policy.wasm"), PathBuf::from)
}

/// Host calls for an export that must make none.
pub fn no_host_calls() -> HostCalls {
    Arc::new(|_, operation, _| panic!("unexpected host call: {operation}"))
}

pub fn validate(payload: &[u8], cluster: Arc<dyn Host + Send + Sync>) -> String {
    MODULE
        .call("validate", payload, serving(cluster))
        .unwrap_or_else(|error| panic!("{error:#}: {:.2000}", String::from_utf8_lossy(payload)))
}

pub fn validate_settings(settings: &[u8]) -> Result<(), String> {
    let response = MODULE.call("validate_settings", settings, no_host_calls()).unwrap();
    let response: Value = serde_json::from_str(&response).unwrap();
    if response["valid"] == true { Ok(()) } else { Err(response["message"].as_str().unwrap().into()) }
}
