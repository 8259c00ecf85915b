//! `--check`, which prints the report of `karmadactl interpret --check`.

use std::io::Write;

use tidewaiter::host::NoCluster;
use tidewaiter::interpreter::Inspection;

use super::customizations::Customization;
use crate::Outcome;
use crate::terminal::{self, BAD, FAINT, GOOD, WARNING, printable};

pub fn run(customizations: &[Customization], now: i64) -> anyhow::Result<Outcome> {
    let (mut out, mut outcome) = (terminal::stdout(), Outcome::Success);
    for Customization { file, document, misspelling } in customizations {
        let parsed = document.parse()?;
        let name = parsed.root().at(&["metadata", "name"]).and_then(|name| name.text()).unwrap_or_default();
        let place = format!("{file}:{}", document.line());
        let source = if name.is_empty() { place } else { format!("{name} ({place})") };
        writeln!(out, "-----------------------------------\nSOURCE: {}", printable(&source))?;

        let inspect = || Inspection::of(parsed.root(), &NoCluster { now }).map_err(|error| error.to_string());
        let inspection = match misspelling.clone().map_or_else(inspect, Err) {
            Ok(inspection) => inspection,
            Err(error) => {
                writeln!(out, "{BAD}ERROR:{BAD:#} {}", printable(&error))?;
                outcome = Outcome::Failed;
                continue;
            }
        };
        writeln!(out, "TARGET: {}\nRULERS:", printable(&inspection.target))?;
        for (operation, state) in inspection.scripts {
            write!(out, "    {:22}", format!("{operation}:"))?;
            match state {
                None => writeln!(out, "{FAINT}UNSET{FAINT:#}")?,
                Some(Ok(())) => writeln!(out, "{GOOD}PASS{GOOD:#}")?,
                Some(Err(reason)) => {
                    writeln!(out, "{BAD}ERROR:{BAD:#} {}", printable(&reason))?;
                    outcome = Outcome::Failed;
                }
            }
        }
        for unknown in inspection.unknown {
            writeln!(out, "{WARNING}WARNING:{WARNING:#} {}", printable(&unknown.to_string()))?;
        }
    }
    out.flush()?;
    Ok(outcome)
}
