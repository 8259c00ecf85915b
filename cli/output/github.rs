//! Workflow commands, which GitHub Actions shows as annotations on a pull request.

use std::io::Write;

use tidewaiter::offline::{Finding, Note, Report, Run, Severity, Summary};

use super::{Places, Printer, text};
use crate::terminal::{self, printable};

pub struct Github<'a>(pub Places<'a>);

impl Printer for Github<'_> {
    type Rendered = Box<str>;

    fn render(&self, report: &Report) -> anyhow::Result<Box<str>> {
        let annotate = |finding: &Finding| {
            let (file, line) = self.0.of(report, finding.line);
            let level = if finding.severity == Severity::Error { "error" } else { "warning" };
            annotation(
                level,
                (&file, Some(line)),
                &finding.rule,
                &format!("{}: {finding}", text::subject(report)),
            )
        };
        Ok(report.findings.iter().map(annotate).collect())
    }

    fn print(&self, results: Vec<Box<str>>, run: &Run) -> anyhow::Result<()> {
        let advice = run
            .notes
            .iter()
            .filter_map(|note| if let Note::Warning(text) = note { Some(text) } else { None });
        let advice = advice.map(|advice| annotation("warning", ("", None), "settings", advice));
        let overview =
            super::overview(run).into_iter().map(|line| annotation("notice", ("", None), "scan", &line));
        let errors = run
            .errors
            .iter()
            .map(|error| annotation("error", (&error.file, error.line), "input", &error.message));
        let mut out = terminal::data_out(terminal::Syntax::Escaped);
        results
            .into_iter()
            .map(String::from)
            .chain(advice)
            .chain(overview)
            .chain(errors)
            .try_for_each(|lines| out.write_all(lines.as_bytes()))?;
        Ok(out.flush()?)
    }

    fn print_summary(&self, summary: Summary) -> anyhow::Result<()> {
        _ = writeln!(terminal::stderr(), "{}", text::summary(summary));
        Ok(())
    }
}

/// One line. Users' text cannot end it, or start another command.
fn annotation(level: &str, (file, line): (&str, Option<usize>), title: &str, message: &str) -> String {
    let data = |text: &str| terminal::Syntax::Text.escape(&printable(text)).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    // GitHub shows ten annotations of each level. The others are only in the log, which has the message alone.
    let (place, message) = match (file.trim_start_matches("./"), line.unwrap_or(1)) {
        ("" | "<stdin>", _) => (String::new(), message.into()),
        (file, line) => {
            (format!("file={},line={line},", property(file)), format!("{file}:{line}: {message}"))
        }
    };
    format!("::{level} {place}title={}::{}\n", property(title), data(&message))
}
