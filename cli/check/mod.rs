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
use tidewaiter::offline::{Check, Executor, Inputs, Loaded, Operation, Options, parse_namespace};

use self::output::Format;
use crate::clock::Clock;
use crate::threads::Threads;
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
    /// Files, folders, or `-` for standard input. Mappings, customizations and other objects among
    /// them stand for the cluster
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Settings, or a ClusterAdmissionPolicy or AdmissionPolicy
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
    /// The namespace of objects that name none [default: default]
    #[arg(short, long, value_parser = parse_namespace)]
    namespace: Option<String>,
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
    /// More objects that stand for the cluster, and are not judged
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    cluster: Vec<PathBuf>,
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
    /// Pass over documents with no apiVersion and no kind, such as a chart's values
    #[arg(long)]
    skip_non_manifests: bool,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    detail: text::Detail,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    input::ensure_one_stdin(args.paths.iter().chain(&args.settings).chain(&args.old).chain(&args.cluster))?;
    let policy = input::policy(args.settings.as_deref());
    let module = match (&args.module, &policy) {
        (Some(path), Ok(policy)) => Some(module::load(path, policy.settings())?),
        _ => None,
    };
    let module = module.as_deref();
    let check = Check::new(policy, args.load(), args.options());
    let summary = match args.output {
        Format::Text => output::run(&check, module, &text::Text(args.detail)),
        Format::Json => output::run(&check, module, &json::Json),
        Format::Yaml => output::run(&check, module, &yaml::Yaml),
        Format::Sarif => output::run(&check, module, &sarif::Sarif),
        Format::Junit => output::run(&check, module, &junit::Junit),
    }?;
    // The process is about to end, and freeing every manifest would only delay that.
    std::mem::forget(check);
    Ok(match summary {
        summary if summary.errors > 0 => Outcome::BadInput,
        summary if summary.denied > 0 || args.deny_warnings && summary.warnings > 0 => Outcome::Failed,
        _ => Outcome::Success,
    })
}

impl Args {
    fn options(&self) -> Options {
        Options {
            namespace: self.namespace.clone(),
            operation: self.operation,
            user: self.user.clone(),
            groups: self.group.clone(),
            now: self.clock.now(),
        }
    }

    fn load(&self) -> Loaded {
        let (old, cluster) = (input::files(&self.old), input::files(&self.cluster));
        // An input folder may contain the files of `-s`, `--old` and `--cluster`. They are not judged.
        let option_files: Vec<_> = self.settings.iter().chain(&old).chain(&cluster).collect();
        let is_option_file = |file: &PathBuf| {
            option_files.iter().any(|other| {
                file.file_name() == other.file_name() && file.canonicalize().ok() == other.canonicalize().ok()
            })
        };
        let mut inputs = input::files(&self.paths);
        inputs.retain(|file| !is_option_file(file) || self.paths.contains(file));
        Loaded {
            inputs: self.read(&inputs),
            input_names: self.paths.iter().map(|path| input::name(path)).collect(),
            old: self.read(&old),
            cluster: self.read(&cluster),
        }
    }

    fn read(&self, files: &[PathBuf]) -> Inputs {
        let threads = Threads::new("Reading", files.len());
        let read = |path: &PathBuf| match input::bytes(path) {
            Ok(bytes) => [Inputs::read_with((&input::name(path), &bytes), &threads)],
            Err(problem) => [problem.into()],
        };
        let mut inputs: Inputs = threads.flat_map(files, read).into_iter().collect();
        inputs.problems.retain(|problem| !(problem.is_foreign && self.skip_non_manifests));
        inputs
    }
}
