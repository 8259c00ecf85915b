//! `tidewaiter hooks lint`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use tidewaiter::offline::clusterfile::{Diagnostic, Severity};

use crate::terminal::{self, BAD, GOOD, WARNING, counted, printable};
use crate::{Outcome, input};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tidewaiter hooks lint Clusterfile plugins
  tidewaiter hooks lint --plugins plugins --strict -o json

Exit status: 0 no errors, 1 errors, 2 a file that cannot be read.")]
pub struct Args {
    /// Files to read as a Clusterfile, and folders to read as a plugin folder [default: Clusterfile]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The Clusterfile, or - for standard input
    #[arg(short = 'f', long, value_name = "FILE")]
    clusterfile: Option<PathBuf>,
    /// The image's plugin folder
    #[arg(short, long, value_name = "DIR")]
    plugins: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// The form of the report
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct Report {
    hooks: usize,
    errors: usize,
    warnings: usize,
    findings: Vec<Diagnostic>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (mut folders, mut files): (Vec<_>, Vec<_>) = args.paths.into_iter().partition(|path| path.is_dir());
    folders.extend(args.plugins);
    files.extend(args.clusterfile);
    if files.is_empty() && folders.is_empty() {
        files.push("Clusterfile".into());
    }
    input::ensure_one_stdin(&files)?;

    let sources = super::files::load(&folders, &files);
    let findings = sources.lint()?;
    let worst = findings.iter().map(|finding| finding.severity).max();
    if let ([], [folder]) = (&files[..], &folders[..]) {
        let is_error = worst > Some(Severity::Warning);
        ensure!(is_error || folder.exists(), "nothing to check: there is no folder {}", folder.display());
    }
    let warnings = findings.iter().filter(|finding| finding.severity == Severity::Warning).count();
    let report =
        Report { hooks: sources.hook_count(), errors: findings.len() - warnings, warnings, findings };
    match args.output {
        Format::Text => print(&report)?,
        Format::Json => terminal::print_json(&report)?,
    }
    Ok(match worst {
        Some(Severity::Unreadable) => Outcome::BadInput,
        Some(Severity::Warning) if !args.strict => Outcome::Success,
        Some(_) => Outcome::Failed,
        None => Outcome::Success,
    })
}

fn print(report: &Report) -> io::Result<()> {
    let mut out = terminal::stdout();
    for finding in &report.findings {
        let (style, label) =
            if finding.severity == Severity::Warning { (WARNING, "warning") } else { (BAD, "error") };
        writeln!(
            out,
            "{}: {style}{label}:{style:#} {}",
            printable(&finding.place()),
            printable(&finding.text())
        )?;
    }
    let style = if report.errors > 0 { BAD } else { GOOD };
    let (errors, warnings) = (counted(report.errors, "error"), counted(report.warnings, "warning"));
    writeln!(out, "{style}{}: {errors}, {warnings}{style:#}", counted(report.hooks, "hook"))?;
    out.flush()
}
