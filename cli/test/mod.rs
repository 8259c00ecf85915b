//! `tidewaiter test`.

mod file;
mod verdict;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::ValueHint;
use tidewaiter::offline::{Check, Loaded, Policy, Problem, Sequential, yaml};

use crate::clock::Clock;
use crate::module::{self, Compiled};
use crate::output::junit::{self, Fault};
use crate::terminal::{self, BAD, GOOD, counted, printable};
use crate::{Outcome, input};

pub const FILE_NAMES: [&str; 2] = ["tidewaiter-test.yaml", "tidewaiter-test.yml"];

const EXAMPLES: &str = "\
Examples:
  tidewaiter test
  tidewaiter test policies/ -o junit > results.xml

A tidewaiter-test.yaml, whose paths start at its own folder:
  settings: settings.yaml
  cases:
    - name: a large job is refused
      input: big.yaml
      expect: {status: denied, rule: workloadRules/gpu-budget, message: \"16\"}

Exit status: 0 all passed, 1 a case failed, 2 a broken file or none.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders to search for tidewaiter-test.yaml, or files in that format
    #[arg(default_value = ".", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Also list the cases that pass
    #[arg(short, long)]
    verbose: bool,
    /// Run this built policy.wasm instead of the linked library
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "now")]
    module: Option<PathBuf>,
    #[command(flatten)]
    clock: Clock,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Junit,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut files = input::files(&args.paths);
    files.retain(|file| FILE_NAMES.iter().any(|name| file.ends_with(name)) || args.paths.contains(file));
    let places = Vec::from_iter(args.paths.iter().map(|path| input::name(path))).join(", ");
    ensure!(!files.is_empty(), "there is no {} in {places}", FILE_NAMES[0]);
    let module = args.module.as_deref().map(module::compile).transpose()?;
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    for path in &files {
        errors.extend(
            run_file(path, args.clock.now(), module.as_ref(), &mut cases).err().into_iter().flatten(),
        );
    }
    let failed = cases.iter().filter(|case| case.fault.is_some()).count();
    errors.iter().for_each(terminal::problem);
    match args.output {
        Format::Junit => {
            cases.extend(errors.iter().map(junit::Case::from));
            junit::print("tidewaiter test", &cases)?;
        }
        Format::Text => print_text(&cases, failed, errors.len(), args.verbose)?,
    }
    Ok(match failed {
        _ if !errors.is_empty() => Outcome::BadInput,
        0 => Outcome::Success,
        _ => Outcome::Failed,
    })
}

/// Adds the result of each case that can run, and returns what kept any from running.
fn run_file(
    path: &Path,
    now: i64,
    module: Option<&Compiled>,
    results: &mut Vec<junit::Case>,
) -> Result<(), Vec<Problem>> {
    let name = input::name(path);
    let document = yaml::read_one(&input::bytes(path).map_err(|problem| vec![problem])?);
    let document = document.map_err(|error| vec![Problem::unreadable(&name, error)])?;
    let document = document.ok_or_else(|| vec![Problem::new(&name, None, "the file is empty")])?;
    if let Some(key) = document.repeated_keys().first() {
        return Err(vec![Problem::repeated_key(&name, key)]);
    }
    let located = |error| vec![Problem::in_document(&name, &document, &error)];
    let parsed = document.parse().map_err(located)?;
    let (settings, cases) = file::read(parsed.root(), now).map_err(located)?;
    let settings = settings.iter().map(|source| source.files(path)).collect::<Result<Vec<_>, _>>();
    let settings = settings.map_err(|problem| vec![problem])?.concat();
    let policy = Policy::read_all(&Vec::from_iter(settings.iter().map(|(name, bytes)| (&**name, &**bytes))))?;
    let validate = module.map(|module| module.with_settings(policy.settings())).transpose();
    let validate = validate.map_err(|error| vec![Problem::new(&name, None, format!("{error:#}"))])?;

    let mut errors = Vec::new();
    for case in cases {
        let line = document.line_under(case.node, "");
        let broken = |message: &str| Problem::new(&name, Some(line), format!("{}: {message}", case.name));
        let read = |sources| file::inputs(sources, path);
        let loaded = Loaded {
            inputs: read(&case.input),
            input_names: vec!["its input".into()],
            old: read(&case.old),
            cluster: read(&case.cluster),
        };
        let (objects, mut reports) = (read(&case.expect.object), Vec::new());
        let check = Check::new(Ok(policy.clone()), loaded, case.options.clone());
        let run = check.run(validate.as_deref(), &Sequential, |_| (), |report, ()| reports.push(report));
        let mut problems = Vec::from_iter(
            run.errors.iter().chain(&objects.problems).map(|problem| broken(&problem.to_string())),
        );
        problems.extend(
            (case.sets_time && module.is_some())
                .then(|| broken("a module reads the real clock, so `now` does not go with --module")),
        );
        problems.extend(
            (objects.manifests.is_empty() && !case.expect.object.is_empty())
                .then(|| broken("expect.object holds no object")),
        );
        if !problems.is_empty() {
            errors.append(&mut problems);
            continue;
        }
        let differences = verdict::differences(&case.expect, &objects, &reports);
        let failure = |first: &String| Fault::Failure {
            kind: "expect".into(),
            message: first.clone(),
            details: differences.join("\n"),
        };
        let fault = differences.first().map(|first| failure(first).into());
        results.push(junit::Case {
            file: name.as_str().into(),
            line: Some(line),
            name: case.name.into(),
            fault,
            output: "".into(),
        });
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn print_text(cases: &[junit::Case], failed: usize, errors: usize, verbose: bool) -> anyhow::Result<()> {
    let mut out = terminal::stdout();
    for case in cases {
        let title = format!("{}:{}: {}", case.file, case.line.unwrap_or(1), case.name);
        match case.fault.as_deref() {
            Some(Fault::Failure { details, .. }) => {
                writeln!(out, "{BAD}FAIL{BAD:#} {}", printable(&title))?;
                details.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
            }
            _ if verbose => writeln!(out, "{GOOD}PASS{GOOD:#} {}", printable(&title))?,
            _ => {}
        }
    }
    let (style, passed) = (if failed + errors == 0 { GOOD } else { BAD }, cases.len() - failed);
    let errors = if errors > 0 { format!(", {}", counted(errors, "error")) } else { String::new() };
    writeln!(
        out,
        "{style}{}: {passed} passed, {failed} failed{errors}{style:#}",
        counted(cases.len(), "case")
    )?;
    Ok(out.flush()?)
}
