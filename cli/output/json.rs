//! JSON: the members of [`Run`], indented.

use serde::Serialize;
use serde_json::value::RawValue;
use tidewaiter::offline::overview::Overview;
use tidewaiter::offline::{Note, Problem, Report, Run, Summary};

use super::Printer;
use crate::terminal;

pub struct Json;

/// [`Run`] with results that are rendered already.
#[derive(Serialize)]
struct Output<'a> {
    results: &'a [Box<RawValue>],
    errors: &'a [Problem],
    notes: &'a [Note],
    summary: Summary,
    #[serde(flatten)]
    overview: &'a Option<Overview>,
}

impl Printer for Json {
    type Rendered = Box<RawValue>;

    fn render(&self, report: &Report) -> anyhow::Result<Self::Rendered> {
        // serde_json does not indent a raw value, so this adds the two levels at which a result is printed.
        Ok(RawValue::from_string(serde_json::to_string_pretty(report)?.replace('\n', "\n    "))?)
    }

    fn print(&self, results: Vec<Self::Rendered>, run: &Run) -> anyhow::Result<()> {
        let Run { errors, notes, summary, overview, .. } = run;
        terminal::print_json(&Output { results: &results, errors, notes, summary: *summary, overview })
    }
}
