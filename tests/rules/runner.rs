//! Runs the policy by calling the library. `e2e-tests/module/runner.rs` has the same two functions.

use std::sync::Arc;

use tidewaiter::Host;

pub fn validate(payload: &[u8], cluster: Arc<dyn Host + Send + Sync>) -> String {
    String::from_utf8(tidewaiter::evaluate(payload, &*cluster).to_json()).unwrap()
}

pub fn validate_settings(settings: &[u8]) -> Result<(), String> {
    tidewaiter::validate_settings(settings)
        .map_err(|problems| problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
}
