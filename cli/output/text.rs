//! Results for people.

use std::fmt::{self, Write as _};
use std::io::Write as _;

use anstyle::{AnsiColor, Style};
use tidewaiter::offline::{Report, Run, Severity, Status, Summary};

use super::Printer;
use crate::terminal::{self, BAD, FAINT, GOOD, STRONG, WARNING, counted, printable};

const CHANGED: Style = AnsiColor::Cyan.on_default().bold();

/// How much the text shows.
#[derive(Clone, Copy, clap::Args)]
pub struct Detail {
    /// Also list the objects that pass unchanged
    #[arg(short, long)]
    pub verbose: bool,
    /// List changed objects without their diffs
    #[arg(long)]
    pub no_diff: bool,
}

pub struct Text(pub Detail);

impl Printer for Text {
    type Rendered = Box<str>;

    fn render(&self, report: &Report) -> anyhow::Result<Box<str>> {
        Ok(result(report, self.0)?.into())
    }

    fn print(&self, results: Vec<Box<str>>, _: &Run) -> anyhow::Result<()> {
        let mut out = terminal::stdout();
        results.iter().try_for_each(|result| out.write_all(result.as_bytes()))?;
        Ok(out.flush()?)
    }

    fn print_summary(&self, counts: Summary) -> anyhow::Result<()> {
        let mut out = terminal::stdout();
        writeln!(out, "{}", summary(counts))?;
        Ok(out.flush()?)
    }
}

/// Such as `Pod ml/train`. Any operation but a create comes first, as in `evict Pod ml/train`.
pub fn subject(report: &Report) -> String {
    let operation = if report.operation == "create" { "" } else { &report.operation };
    let slash = if report.namespace.is_empty() { "" } else { "/" };
    format!("{operation} {} {}{slash}{}", report.kind, report.namespace, report.name).trim().into()
}

/// A heading, the findings and the diff. Empty if there is nothing to say.
pub fn result(report: &Report, detail: Detail) -> Result<String, fmt::Error> {
    let mut text = String::new();
    let style = match report.status {
        Status::Accepted if report.findings.is_empty() && !detail.verbose => return Ok(text),
        Status::Accepted => GOOD,
        Status::Changed => CHANGED,
        Status::Denied => BAD,
    };
    let (file, line, verdict) = (printable(&report.file), report.line, report.status.name());
    let source =
        report.source.as_ref().map(|source| format!(" (from {})", printable(source))).unwrap_or_default();
    writeln!(
        text,
        "{file}:{line}: {style}{verdict}{style:#} {STRONG}{}{STRONG:#}{source}",
        printable(&subject(report))
    )?;
    for finding in &report.findings {
        let (style, label) =
            if finding.severity == Severity::Error { (BAD, "error") } else { (WARNING, "warning") };
        let (line, rule, message) = (finding.line, printable(&finding.rule), finding.to_string());
        writeln!(
            text,
            "  {file}:{line}: {style}{label}:{style:#} {} {FAINT}[{rule}]{FAINT:#}",
            printable(&message)
        )?;
    }
    // The YAML writer has already escaped the control characters in a diff.
    let diff = if detail.no_diff { String::new() } else { report.diff() };
    for line in diff.lines() {
        let style = match line.bytes().next() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => FAINT,
            _ => Style::new(),
        };
        writeln!(text, "{style}{line}{style:#}")?;
    }
    if !diff.is_empty() || !report.findings.is_empty() {
        text.push('\n');
    }
    Ok(text)
}

/// The last line of a run.
pub fn summary(Summary { total, unchanged, changed, denied, warnings, errors, .. }: Summary) -> String {
    let marked = |count: usize, style: Style, text: String| {
        if count == 0 { text } else { format!("{style}{text}{style:#}") }
    };
    let mut parts = vec![
        marked(unchanged, GOOD, format!("{unchanged} unchanged")),
        marked(changed, CHANGED, format!("{changed} changed")),
        marked(denied, BAD, format!("{denied} denied")),
    ];
    parts.extend((warnings > 0).then(|| marked(warnings, WARNING, counted(warnings, "warning"))));
    parts.extend((errors > 0).then(|| marked(errors, BAD, counted(errors, "input error"))));
    format!("{} checked: {}", counted(total, "object"), parts.join(", "))
}
