//! SARIF 2.1.0: one result for each finding, and one for each input that could not be judged.

mod log;

use std::collections::BTreeSet;
use std::path::{Path, is_separator};

use tidewaiter::offline::{Finding, Problem, Report, Run, Severity};

use self::log::{
    ArtifactLocation, Invocation, Level, Location, Log, Message, Notification, PhysicalLocation, Region,
    ReportingDescriptor, Tool, ToolComponent,
};
use super::text::subject;
use super::{Places, Printer};
use crate::terminal;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const INPUT_RULE: &str = "input";

pub struct Sarif<'a>(pub Places<'a>);

impl Printer for Sarif<'_> {
    type Rendered = Vec<log::Result>;

    fn render(&self, report: &Report) -> anyhow::Result<Self::Rendered> {
        let result = |finding: &Finding| log::Result {
            rule_id: finding.rule.clone(),
            level: if finding.severity == Severity::Error { Level::Error } else { Level::Warning },
            message: message(&format!("{}: {finding}", subject(report))),
            locations: [self.0.of(report, finding.line)]
                .map(|(file, line)| location(&file, Some(line), None)),
        };
        Ok(report.findings.iter().map(result).collect())
    }

    fn print(&self, results: Vec<Self::Rendered>, run: &Run) -> anyhow::Result<()> {
        let mut results: Vec<_> = results.into_iter().flatten().collect();
        let tool = tool(&results, !run.errors.is_empty());
        results.extend(run.errors.iter().filter(|error| !error.file.is_empty()).map(input_error));
        let run =
            log::Run { tool, invocations: [invocation(run)], column_kind: "unicodeCodePoints", results };
        terminal::print_compact_json(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
    }
}

/// The command, with a description of each rule that has a result.
fn tool(results: &[log::Result], has_input_errors: bool) -> Tool {
    let ids: BTreeSet<_> = results.iter().map(|result| &*result.rule_id).collect();
    let rule = |id: &str| {
        let (full, help) = explain(id);
        ReportingDescriptor {
            id: id.into(),
            short_description: message(&describe(id)),
            full_description: message(full),
            help: message(help),
        }
    };
    let rules = ids.into_iter().chain(has_input_errors.then_some(INPUT_RULE)).map(rule).collect();
    Tool { driver: ToolComponent { name: "tidewaiter", version: env!("CARGO_PKG_VERSION"), rules } }
}

fn invocation(run: &Run) -> Invocation {
    let notification = |level, text: &str| Notification { level, message: message(text) };
    let notes = run.notes.iter().map(ToString::to_string).chain(super::overview(run));
    let notes = notes.map(|note| notification(Level::Note, &note));
    let errors = run.errors.iter().map(|error| notification(Level::Error, &error.to_string()));
    Invocation {
        execution_successful: run.errors.is_empty(),
        tool_execution_notifications: notes.chain(errors).collect(),
    }
}

fn input_error(error: &Problem) -> log::Result {
    log::Result {
        rule_id: INPUT_RULE.into(),
        level: Level::Error,
        message: message(&error.message),
        locations: [location(&error.file, error.line, error.column)],
    }
}

fn describe(rule: &str) -> String {
    match rule {
        INPUT_RULE => "A file or document that cannot be judged".into(),
        "request" => "A request that cannot be read".into(),
        "policy" => "The way that the policy is deployed".into(),
        "module" => "The answer of the built module".into(),
        "yaml" => "A key that is written twice".into(),
        section => format!("The rule {section} of the settings"),
    }
}

/// What a rule is for, and what to do about its findings.
fn explain(rule: &str) -> (&'static str, &'static str) {
    match rule.split('/').next().unwrap_or_default() {
        "fpga" | "deviceAliases" => (
            "Pods ask for devices by the aliases that their namespace may use.",
            "Ask for an alias that the finding names, with a whole number in the container's limits.",
        ),
        "crdApproval" => (
            "An API in a protected group needs an approval, and a breaking change needs a new one.",
            "Have the API reviewed, and put the review's URL in the annotation api-approved.kubernetes.io.",
        ),
        "crdChanges" => (
            "An update of a CRD must not lose stored data, or break its clients and their manifests.",
            "Keep the old field or version. `tidewaiter crd diff cluster: FILE` shows which stored objects a change concerns.",
        ),
        "podRules" => {
            ("A rule guards Pods by their status.", "Wait, or release the Pod as the finding says.")
        }
        "workloadRules" => (
            "A rule limits the replicas and resources of one workload, or checks what it depends on.",
            "Change the field that the finding names. `tidewaiter size` shows how the workload is counted.",
        ),
        "interpreters" => (
            "An interpreter's scripts must run, and must not conflict with another's.",
            "`tidewaiter interpret --check` shows the state of each script.",
        ),
        "hooks" => (
            "A sealer hook must be one that sealer would run.",
            "`tidewaiter hooks plan` shows which hook runs where.",
        ),
        INPUT_RULE | "yaml" | "request" => (
            "Each input must be a manifest or an AdmissionReview that can be read in one way only.",
            "Correct the file. --exclude and --skip-non-manifests leave out files that are not manifests.",
        ),
        _ => (
            "The deployed policy may act in another way than its settings alone would.",
            "Compare the policy resource, and the version of its module, with the finding.",
        ),
    }
}

/// Escapes `[text](target)`, which a SARIF viewer would show as a link, and braces, which mark its placeholders.
fn message(text: &str) -> Message {
    Message { text: text.replace("](", "\\](").replace('{', "{{").replace('}', "}}") }
}

fn location(file: &str, line: Option<usize>, column: Option<usize>) -> Location {
    let region = Region { start_line: line.unwrap_or(1), start_column: column };
    let artifact_location = ArtifactLocation { uri: uri(file) };
    Location { physical_location: PhysicalLocation { artifact_location, region } }
}

fn uri(file: &str) -> String {
    let is_absolute = Path::new(file).is_absolute();
    let escape = |byte: u8| match byte {
        _ if is_separator(byte.into()) => "/".into(),
        _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let path: String = file.trim_start_matches("./").bytes().map(escape).collect();
    if is_absolute { format!("file:///{}", path.trim_start_matches('/')) } else { path }
}
