//! Comparing what a case expects with what happened.

use tidewaiter::offline::{Finding, Inputs, Report, Severity, Status};

use super::file::Expectation;

/// What was expected beside what happened. Empty if the case passes. `objects` are those of `expect.object`.
pub fn differences(expect: &Expectation<'_>, objects: &Inputs, reports: &[Report]) -> Vec<String> {
    let mut lines = Vec::new();
    // An input may hold the objects that another needs, so the worst status counts.
    let has = |status| reports.iter().any(|report| report.status == status);
    let status =
        [Status::Denied, Status::Changed].into_iter().find(|status| has(*status)).unwrap_or(Status::Accepted);
    if let Some(expected) = expect.status.filter(|expected| *expected != status) {
        lines.push(format!("status: expected {}, got {}", expected.name(), status.name()));
    }
    let findings = || reports.iter().flat_map(|report| &report.findings);
    let is_wanted = |finding: &Finding| {
        expect.rule.as_ref().is_none_or(|rule| finding.rule == *rule)
            && expect.message.as_ref().is_none_or(|text| finding.to_string().contains(text))
            && (expect.status != Some(Status::Denied)
                || expect.rule.is_none()
                || finding.severity == Severity::Error)
    };
    if (expect.rule.is_some() || expect.message.is_some()) && !findings().any(is_wanted) {
        let rule = expect.rule.iter().map(|rule| format!(" of the rule {rule}"));
        let wanted: String =
            rule.chain(expect.message.iter().map(|text| format!(" that contains {text:?}"))).collect();
        lines.push(format!(
            "finding: expected one{wanted}, got {}",
            if findings().next().is_some() { "others" } else { "none" }
        ));
    }
    for expected in &objects.manifests {
        match reports.iter().find(|report| report.is_about(expected)).map(|report| report.diff_from(expected))
        {
            Some(Some(diff)) if diff.is_empty() => {}
            Some(Some(diff)) => {
                lines.push("object: - expected, + admitted".into());
                lines.extend(diff.lines().map(|line| format!("  {line}")));
            }
            Some(None) => lines.push("object: expected it to be admitted, and it was not".into()),
            None => lines.push("object: no input has its kind and name".into()),
        }
    }
    if !lines.is_empty() {
        let label = |finding: &Finding| if finding.severity == Severity::Error { "error" } else { "warning" };
        lines.extend(
            findings().map(|finding| format!("got {}: {finding} [{}]", label(finding), finding.rule)),
        );
    }
    lines
}
