//! `--module`: a built policy.wasm in the place of the linked library.

use std::path::Path;
use std::sync::Arc;

use tidewaiter::Host;

/// Calls `validate` with a payload and a cluster, and returns the module's answer.
pub type Validate = Box<dyn Fn(&[u8], Arc<dyn Host + Send + Sync>) -> Result<String, String> + Sync>;

/// Compiles the module at `path` and has it check each of `settings`, as Kubewarden does at start.
#[cfg(feature = "host")]
pub fn load<'a>(path: &Path, settings: impl Iterator<Item = &'a str>) -> anyhow::Result<Validate> {
    use anyhow::Context;

    use crate::{host, input};

    #[derive(serde::Deserialize)]
    struct Answer {
        valid: bool,
        message: Option<String>,
    }

    let module = host::Module::load(&input::read(path)?).with_context(|| input::name(path))?;
    for settings in settings {
        let no_cluster = host::serving(Arc::new(tidewaiter::host::NoCluster::default()));
        let answer = module.call("validate_settings", settings.as_bytes(), no_cluster)?;
        let answer: Answer = serde_json::from_str(&answer).context("the module is no Kubewarden policy")?;
        anyhow::ensure!(
            answer.valid,
            "the module refuses the settings: {}",
            answer.message.unwrap_or_default()
        );
    }
    Ok(Box::new(move |payload, cluster| {
        module.call("validate", payload, host::serving(cluster)).map_err(|error| format!("{error:#}"))
    }))
}

/// Fails with a message that says how to build with the waPC host.
#[cfg(not(feature = "host"))]
pub fn load<'a>(_: &Path, _: impl Iterator<Item = &'a str>) -> anyhow::Result<Validate> {
    anyhow::bail!(
        "--module needs the embedded waPC host, which this build leaves out; \
         add `--features host` to the `cargo install` or `cargo build` that made it"
    )
}
