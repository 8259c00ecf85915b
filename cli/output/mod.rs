//! The output formats of `check` and `scan`.

mod github;
mod json;
pub mod junit;
mod plain;
mod sarif;
mod text;
mod yaml;

use std::path::{Component, Path, PathBuf};

use tidewaiter::offline::overview::Overview;
use tidewaiter::offline::{Note, Report, Run, Summary};

pub use self::plain::print_in;
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Output {
    /// How to print the results
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value = "text")]
    pub format: Format,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    pub detail: text::Detail,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Findings, diffs and a summary
    Text,
    /// Every result with its findings and its patch
    Json,
    /// The objects as admitted; findings go to standard error
    Yaml,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with a test case for each object
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

/// An output format. Each report is rendered alone, on any thread, and all are printed at the end.
trait Printer: Sync {
    /// What is kept of a report until the end.
    type Rendered: Send;

    fn render(&self, report: &Report) -> anyhow::Result<Self::Rendered>;

    fn print(&self, results: Vec<Self::Rendered>, run: &Run) -> anyhow::Result<()>;

    /// Prints the last line, after the notes and errors. Formats for programs have none.
    fn print_summary(&self, _summary: Summary) -> anyhow::Result<()> {
        Ok(())
    }
}

/// Where reports come from.
pub trait Reports {
    /// The name of a JUnit suite.
    const COMMAND: &'static str;

    /// Renders each report that is to be shown. Returns those in order, and the rest of the run.
    fn run<T: Send>(self, render: impl Fn(&Report) -> T + Sync) -> (Vec<T>, Run);
}

impl Output {
    /// Notes and errors also go to standard error. The sources of rendered manifests start at `source_root`.
    pub fn print<R: Reports>(&self, reports: R, source_root: &Path) -> anyhow::Result<Outcome> {
        let places = Places { root: source_root, is_chart: source_root.join("Chart.yaml").is_file() };
        let Run { summary, notes, .. } = match self.format {
            Format::Text => print(reports, &text::Text(self.detail)),
            Format::Json => print(reports, &json::Json),
            Format::Yaml => print(reports, &yaml::Yaml),
            Format::Sarif => print(reports, &sarif::Sarif(places)),
            Format::Junit => print(reports, &junit::Junit { places, suite: R::COMMAND }),
            Format::Github => print(reports, &github::Github(places)),
        }?;
        let has_warnings = summary.warnings > 0 || notes.iter().any(|note| matches!(note, Note::Warning(_)));
        Ok(match summary {
            summary if summary.errors > 0 => Outcome::BadInput,
            summary if summary.denied > 0 || self.deny_warnings && has_warnings => Outcome::Failed,
            _ => Outcome::Success,
        })
    }
}

fn print(reports: impl Reports, printer: &impl Printer) -> anyhow::Result<Run> {
    let (results, run) = reports.run(|report| printer.render(report));
    printer.print(results.into_iter().collect::<Result<_, _>>()?, &run)?;
    for note in &run.notes {
        match note {
            Note::Info(text) => terminal::note(text),
            Note::Warning(text) => terminal::warning(text),
        }
    }
    run.errors.iter().for_each(terminal::problem);
    if run.summary.total > 0 {
        printer.print_summary(run.summary)?;
    }
    Ok(run)
}

/// The end of a scan in sentences, for the formats that have no tables.
fn overview(run: &Run) -> Vec<String> {
    run.overview.as_ref().map(Overview::sentences).unwrap_or_default()
}

/// Finds the file of a repository that a report is about.
#[derive(Clone, Copy)]
struct Places<'a> {
    /// The folder at which sources start.
    root: &'a Path,
    /// Helm starts a source with the chart's name, which need not be that of its folder.
    is_chart: bool,
}

impl Places<'_> {
    /// The file and the line for `line` of the input. Rendering moves lines, so a source has only its first.
    fn of(self, report: &Report, line: usize) -> (String, usize) {
        let Some(source) = &report.source else { return (report.file.clone(), line) };
        let source = source.split_once('/').filter(|_| self.is_chart).map_or(&**source, |(_, rest)| rest);
        let mut path = PathBuf::new();
        for component in
            self.root.join(source).components().filter(|component| *component != Component::CurDir)
        {
            if component != Component::ParentDir || path.file_name().is_none() || !path.pop() {
                path.push(component);
            }
        }
        (path.display().to_string(), 1)
    }
}
