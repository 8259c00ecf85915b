//! What all output formats share.

use tidewaiter::offline::{Check, Module, Report, Run, Summary};

use crate::terminal;
use crate::threads::Threads;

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
}

/// An output format. Each report is rendered alone, on any thread, and all are printed at the end.
pub trait Printer: Sync {
    /// What is kept of a report until the end.
    type Rendered: Send;

    fn render(&self, report: &Report) -> anyhow::Result<Self::Rendered>;

    fn print(&self, results: Vec<Self::Rendered>, run: &Run) -> anyhow::Result<()>;

    /// Prints the last line, after the notes and errors. Formats for programs have none.
    fn print_summary(&self, _summary: Summary) -> anyhow::Result<()> {
        Ok(())
    }
}

/// Runs `check` and prints its results. Notes and errors also go to standard error.
pub fn run(check: &Check, module: Option<Module<'_>>, printer: &impl Printer) -> anyhow::Result<Run> {
    let threads = Threads::new("Checking", check.count());
    let mut results = Vec::with_capacity(check.count());
    let run = check.run(module, &threads, |report| printer.render(report), |_, result| results.push(result));
    drop(threads);
    printer.print(results.into_iter().collect::<Result<_, _>>()?, &run)?;
    for note in &run.notes {
        note.strip_prefix(Run::WARNING).map_or_else(|| terminal::note(note), terminal::warning);
    }
    run.errors.iter().for_each(terminal::problem);
    if run.summary.total > 0 {
        printer.print_summary(run.summary)?;
    }
    Ok(run)
}
