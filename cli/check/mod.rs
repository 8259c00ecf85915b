//! `tidewaiter check`.

mod json;
mod junit;
mod output;
mod sarif;
mod text;
mod yaml;

use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tidewaiter::offline::{Check, Operation, Options, Run};

use self::output::Format;
use crate::clock::Clock;
use crate::sources::Sources;
use crate::{Outcome, input, module};

const EXAMPLES: &str = "\
Examples:
  tidewaiter check mappings.yaml pod.yaml
  tidewaiter check -s settings.yaml -n ml manifests/
  helm template app ./chart | tidewaiter check -s policy.yaml - -o sarif > tidewaiter.sarif
  tidewaiter check -s settings.yaml --old live.yaml deployment.yaml
  kubectl get pods -o json | tidewaiter check -s settings.yaml --operation evict --user alice -

Exit status: 0 all accepted, 1 something denied, 2 bad usage or input.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// How to print the results
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// What is done to the objects; those after delete are done to the Pods among them
    #[arg(long, default_value = "create", ignore_case = true,
          value_parser = PossibleValuesParser::new(Operation::ALL.map(|(_, name)| name))
              .try_map(|name| name.parse::<Operation>()))]
    operation: Operation,
    /// The objects as they are now. An input with the same kind, namespace and name is an update
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    old: Vec<PathBuf>,
    /// The user who asks
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// A group of the user who asks; may be repeated
    #[arg(long, value_name = "NAME")]
    group: Vec<String>,
    #[command(flatten)]
    clock: Clock,
    /// Run this built policy.wasm instead of the linked library
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "now")]
    module: Option<PathBuf>,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    detail: text::Detail,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    args.sources.ensure_one_stdin(&args.old)?;
    let policy = input::policy(args.sources.settings.as_deref());
    let module = match (&args.module, &policy) {
        (Some(path), Ok(policy)) => Some(module::load(path, policy.settings())?),
        _ => None,
    };
    let module = module.as_deref();
    let check = Check::new(policy, args.sources.load(&args.old), args.options());
    let Run { summary, notes, .. } = match args.output {
        Format::Text => output::run(&check, module, &text::Text(args.detail)),
        Format::Json => output::run(&check, module, &json::Json),
        Format::Yaml => output::run(&check, module, &yaml::Yaml),
        Format::Sarif => output::run(&check, module, &sarif::Sarif),
        Format::Junit => output::run(&check, module, &junit::Junit),
    }?;
    // The process is about to end, and freeing every manifest would only delay that.
    std::mem::forget(check);
    let has_warnings = summary.warnings > 0 || notes.iter().any(|note| note.starts_with(Run::WARNING));
    Ok(match summary {
        summary if summary.errors > 0 => Outcome::BadInput,
        summary if summary.denied > 0 || args.deny_warnings && has_warnings => Outcome::Failed,
        _ => Outcome::Success,
    })
}

impl Args {
    fn options(&self) -> Options {
        Options {
            namespace: self.sources.namespace.clone(),
            operation: self.operation,
            user: self.user.clone(),
            groups: self.group.clone(),
            now: self.clock.now(),
        }
    }
}
