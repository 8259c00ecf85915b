//! Karmada's own test cases through the built module: do they pass, and what do they cost?

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tidewaiter::interpreter::TestCase;
use tidewaiter::offline::yaml;
use walkdir::WalkDir;

use crate::meter::Meter;

const MEDIAN_TARGET: u64 = 2_500_000;
const GREATEST_TARGET: u64 = 10_000_000;

#[derive(Deserialize)]
struct Response {
    accepted: bool,
    message: String,
}

/// Runs every case under `dir`, each in a fresh instance and with its customizations in the query.
/// It fails if a case fails, or if a target is missed.
pub fn run(meter: &Meter, dir: &Path) -> Result<()> {
    let (mut costs, mut failures) = (Vec::new(), 0);
    for suite in files(dir)?.iter().filter(|file| file.ends_with("customizations.yaml")) {
        let customizations: Vec<String> = documents(suite)?.iter().map(|found| found.json().into()).collect();
        let testdata = suite.with_file_name("testdata");
        for file in if testdata.is_dir() { files(&testdata)? } else { Vec::new() } {
            for document in documents(&file)? {
                let parsed = document.parse()?;
                let case = TestCase::read(parsed.root())?;
                let place = format!("{}:{}", file.strip_prefix(dir)?.display(), document.line());
                let payload =
                    format!(r#"{{"settings":{{"queries":true}},"request":{}}}"#, case.query(&customizations));
                let reading = meter.validate(payload.as_bytes()).with_context(|| place.clone())?;
                let Response { accepted, message } = serde_json::from_str(&reading.response)?;
                let differences = if accepted { case.differences(&message)? } else { vec![message] };
                differences.iter().for_each(|difference| println!("FAIL {place}: {difference}"));
                failures += usize::from(!differences.is_empty());
                costs.push((reading.fuel, place));
            }
        }
    }
    costs.sort();
    let (greatest, costliest) = costs.last().with_context(|| format!("{} holds no case", dir.display()))?;
    let (count, median) = (costs.len(), costs[costs.len() / 2].0);
    println!("Karmada's cases: {} of {count} pass", count - failures);
    println!("  median fuel    {median:>10}  (target {MEDIAN_TARGET})");
    println!("  greatest fuel  {greatest:>10}  (target {GREATEST_TARGET}), {costliest}");
    ensure!(failures == 0, "{failures} of Karmada's cases fail");
    ensure!(median <= MEDIAN_TARGET && *greatest <= GREATEST_TARGET, "Karmada's cases miss a fuel target");
    Ok(())
}

fn files(dir: &Path) -> Result<Vec<std::path::PathBuf>> {
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(entries
        .into_iter()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect())
}

fn documents(file: &Path) -> Result<Vec<yaml::Document>> {
    yaml::read(&std::fs::read(file)?).with_context(|| file.display().to_string())
}
