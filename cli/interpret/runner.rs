//! Sends the `interpret` query to the linked library or to a built module.

use std::path::Path;

use tidewaiter::offline::query;

use crate::module;

const SETTINGS: &str = r#"{"queries":true}"#;

pub struct Runner {
    module: Option<module::Validate>,
    now: i64,
}

impl Runner {
    pub fn new(module: Option<&Path>, now: i64) -> anyhow::Result<Self> {
        let module = module.map(|path| module::load(path, [SETTINGS].into_iter())).transpose()?;
        Ok(Self { module, now })
    }

    /// The JSON text that answers `request`, or the reason why the policy refuses it.
    pub fn query(&self, request: &str) -> anyhow::Result<Result<String, String>> {
        match query::answer(request, SETTINGS, self.now, self.module.as_deref()) {
            Err(query::Error::Refused(reason)) => Ok(Err(reason)),
            answer => Ok(Ok(answer?)),
        }
    }
}
