//! `tidewaiter crd`.

#[cfg_attr(not(feature = "live"), path = "no_cluster.rs")]
mod cluster;
mod git;
mod source;
mod text;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use tidewaiter::json::Document;
use tidewaiter::offline::crd_diff::{self, Class, CrdChange, CrdDiff};
use tidewaiter::offline::{Note, Problem, Report, Run, yaml};

use self::cluster::Cluster;
use self::source::Source;
use crate::output::{self, Format, Reports};
use crate::threads::Threads;
use crate::{Outcome, input, terminal};

const EXAMPLES: &str = "\
Examples:
  tidewaiter crd diff old.yaml new.yaml
  helm template operator ./chart --include-crds | tidewaiter crd diff cluster: -
  tidewaiter crd diff git:origin/main config/crd/bases -o github
  tidewaiter crd diff git:v1.3.0:config/crd git:v1.4.0:config/crd --objects backup/
  tidewaiter crd diff old/ new/ --fail-on dataLoss,versionRemoved

Exit status: 0 no change of a failing class, 1 such a change, 2 bad usage or input.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say what an upgrade of CustomResourceDefinitions breaks, and for how many stored objects
    Diff(DiffArgs),
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct DiffArgs {
    /// A file, a folder, `-`, `git:REVISION:PATH`, `git:REVISION` for NEW's path in that revision, or `cluster:`
    #[arg(value_hint = ValueHint::AnyPath)]
    old: PathBuf,
    /// A file, a folder, `-` or `git:REVISION:PATH`
    #[arg(value_hint = ValueHint::AnyPath)]
    new: PathBuf,
    /// The stored objects to count: a file, a folder, `-` or `cluster:`; may be repeated [default: the cluster's, if it is OLD]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    objects: Vec<PathBuf>,
    /// The classes of change that give exit status 1
    #[arg(long, value_name = "CLASS", value_delimiter = ',', default_value = "dataLoss,versionRemoved,refusesObjects",
          value_parser = PossibleValuesParser::new(Class::ALL.map(Class::name)).try_map(parse_class))]
    fail_on: Vec<Class>,
    /// How to print the changes: text, json, yaml, sarif, junit or github
    #[arg(short, long, value_name = "FORMAT", default_value = "text", hide_possible_values = true)]
    output: Format,
    /// List every place of each change
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    cluster: Cluster,
}

fn parse_class(name: String) -> serde_json::Result<Class> {
    serde_json::from_value(name.into())
}

pub fn run(Args { command: Command::Diff(args) }: Args) -> anyhow::Result<Outcome> {
    input::ensure_one_stdin([&args.old, &args.new].into_iter().chain(&args.objects))?;
    let diff = args.compare()?;
    match args.output {
        Format::Text => {
            print_problems(&diff);
            text::print(&diff, &args.fail_on, args.verbose)?;
        }
        Format::Json | Format::Yaml => {
            print_document(&diff, args.output)?;
            print_problems(&diff);
        }
        format => {
            let reports = diff.crds.iter().map(|crd| crd.report(&args.fail_on)).collect();
            output::print_in(format, Compared { reports, diff: &diff })?;
        }
    }
    Ok(match diff.changes().any(|change| args.fail_on.contains(&change.class())) {
        _ if !diff.errors.is_empty() => Outcome::BadInput,
        true => Outcome::Failed,
        false => Outcome::Success,
    })
}

impl DiffArgs {
    fn compare(&self) -> anyhow::Result<CrdDiff> {
        let (old_source, new_source) = (Source::parse(&self.old), Source::parse(&self.new));
        let new = new_source.read_crds()?;
        let old = match (&old_source, &new_source) {
            (Source::Cluster, _) => self.cluster.crds(&Vec::from_iter(crd_diff::names(&new)))?,
            // The path may be new in this revision, and then so are its CRDs.
            (
                Source::Git { revision, path: None },
                Source::Path(path) | Source::Git { path: Some(path), .. },
            ) => {
                ensure!(!input::is_stdin(path), "NEW has no path, so OLD needs one: git:{revision}:PATH");
                git::read(revision, path, source::may_hold_crds)?
            }
            _ => old_source.read_crds()?,
        };
        let mut diff = CrdDiff::new(old, new, &Threads::new("Comparing", 0));
        let objects = Vec::from_iter(self.objects.iter().map(|path| Source::parse(path)));
        match (&objects[..], old_source) {
            ([Source::Cluster], _) | ([], Source::Cluster) => self.cluster.count(&mut diff)?,
            ([], _) => {}
            _ if objects.contains(&Source::Cluster) => bail!("--objects takes files or cluster:, not both"),
            _ => diff.count(source::read_objects(&objects)?),
        }
        Ok(diff)
    }
}

fn print_problems(diff: &CrdDiff) {
    diff.notes.iter().for_each(|note| terminal::note(terminal::printable(note)));
    diff.errors.iter().for_each(terminal::problem);
}

fn print_document(diff: &CrdDiff, format: Format) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Output<'a> {
        changes: Vec<&'a CrdChange>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        errors: &'a [Problem],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        notes: &'a [String],
    }
    let mut output = Output { changes: diff.changes().collect(), errors: &diff.errors, notes: &diff.notes };
    output.changes.sort_by_key(|change| change.class());
    if format == Format::Json {
        return terminal::print_json(&output);
    }
    let mut out = terminal::data_out(terminal::Syntax::Escaped);
    out.write_all(yaml::write(Document::parse(serde_json::to_string(&output)?)?.root()).as_bytes())?;
    Ok(out.flush()?)
}

struct Compared<'a> {
    reports: Vec<Report>,
    diff: &'a CrdDiff,
}

impl Reports for Compared<'_> {
    const COMMAND: &'static str = "tidewaiter crd diff";

    fn run<T: Send>(self, render: impl Fn(&Report) -> T + Sync) -> (Vec<T>, Run) {
        let notes = self.diff.notes.iter().cloned().map(Note::Info).collect();
        let mut run = Run { errors: self.diff.errors.clone(), notes, ..Run::default() };
        self.reports.iter().for_each(|report| run.summary.add(report));
        run.summary.errors = run.errors.len();
        (self.reports.iter().map(render).collect(), run)
    }
}
