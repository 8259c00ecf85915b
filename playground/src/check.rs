//! The arguments of `check` and `size`.

use serde::Deserialize;
use tidewaiter::offline::size::SizeTable;
use tidewaiter::offline::{self, Operation, Options, Problem, Run, parse_namespace};

use crate::File;

/// What the command takes as arguments.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    settings: File,
    manifests: Vec<File>,
    old: Vec<File>,
    operation: Option<String>,
    namespace: Option<String>,
    user: Option<String>,
    #[serde(default)]
    groups: Vec<String>,
    now: i64,
}

pub fn run(request: Request) -> Run {
    match request.options() {
        Ok(options) => {
            let [manifests, old] = [&request.manifests, &request.old]
                .map(|files| files.iter().map(File::borrow).collect::<Vec<_>>());
            offline::check(request.settings.borrow(), &manifests, &old, options)
        }
        Err(message) => invalid_options(message),
    }
}

/// The sizes of the request's manifests.
pub fn sizes(request: Request) -> SizeTable {
    let manifests: Vec<_> = request.manifests.iter().map(File::borrow).collect();
    match request.options() {
        Ok(options) => offline::sizes(
            request.settings.borrow(),
            &manifests,
            Options { operation: Operation::Create, ..options },
        ),
        Err(message) => SizeTable { errors: invalid_options(message).errors, ..SizeTable::default() },
    }
}

fn invalid_options(message: String) -> Run {
    let mut run = Run { errors: vec![Problem::general(message)], ..Run::default() };
    run.summary.errors = 1;
    run
}

impl Request {
    fn options(&self) -> Result<Options, String> {
        let namespace = self.namespace.as_deref().map(parse_namespace).transpose()?;
        let operation = self.operation.as_deref().map(str::parse).transpose();
        Ok(Options {
            namespace,
            operation: operation.map_err(|hint| format!("operation: {hint}"))?.unwrap_or_default(),
            user: self.user.clone(),
            groups: self.groups.clone(),
            now: self.now,
        })
    }
}
