//! The released items of `tidewaiter::offline`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use tidewaiter::json::Node;
use tidewaiter::offline::yaml::{RepeatedKey, Section};
use tidewaiter::offline::{
    Checker, File, Inputs, Manifest, Module, Options, Policy, Problem, Remark, Report, Run, Severity,
    Summary, yaml,
};
use tidewaiter::{Host, json, offline};

use super::AutoTraits;

implements!(Checker: AutoTraits);

fn checker_new(
    policy: Policy,
    inputs: Vec<Manifest>,
    old: Vec<Manifest>,
    others: Vec<Manifest>,
    options: Options,
) -> Result<Checker, Problem> {
    Checker::new(policy, inputs, old, others, options)
}

fn checker_count(this: &Checker) -> usize {
    Checker::count(this)
}

fn checker_notes(this: &Checker) -> &[String] {
    Checker::notes(this)
}

fn checker_check(
    this: &Checker,
    position: usize,
    module: Option<Module<'_>>,
) -> Result<Option<Report>, Problem> {
    Checker::check(this, position, module)
}

fn file_alias<'a>(value: (&'a str, &'a [u8])) -> File<'a> {
    value
}

implements!(Inputs: Clone + Debug + Default + From<Problem> + FromIterator<Inputs> + AutoTraits);

fn inputs_literal(manifests: Vec<Manifest>, problems: Vec<Problem>) -> Inputs {
    Inputs { manifests, problems }
}

fn inputs_read(file: File<'_>) -> Inputs {
    Inputs::read(file)
}

fn inputs_section(file: &Arc<str>, section: Section<'_>) -> Inputs {
    Inputs::section(file, section)
}

implements!(Manifest: Clone + Debug + AutoTraits);

fn manifest_document(this: &Manifest) -> &yaml::Document {
    Manifest::document(this)
}

fn module_alias<'a>(
    value: &'a (dyn Fn(&[u8], Arc<dyn Host + Send + Sync>) -> Result<String, String> + Sync),
) -> Module<'a> {
    value
}

implements!(offline::Operation: Clone + Copy + Debug + Default + Eq + FromStr<Err = String> + PartialEq + AutoTraits);

fn offline_operation_variants(this: offline::Operation) {
    match this {
        offline::Operation::Create => {}
        offline::Operation::Update => {}
        offline::Operation::Delete => {}
        offline::Operation::Evict => {}
        offline::Operation::Exec => {}
        offline::Operation::Attach => {}
        offline::Operation::PortForward => {}
        offline::Operation::Debug => {}
        _ => {}
    }
}

const _: [(offline::Operation, &str); 8] = offline::Operation::ALL;

fn offline_operation_name(this: offline::Operation) -> &'static str {
    offline::Operation::name(this)
}

implements!(Options: Clone + Debug + Default + AutoTraits);

fn options_literal(
    namespace: Option<String>,
    operation: offline::Operation,
    user: Option<String>,
    groups: Vec<String>,
    now: i64,
) -> Options {
    Options { namespace, operation, user, groups, now }
}

implements!(Policy: Clone + Debug + Default + AutoTraits);

fn policy_read(file: File<'_>) -> Result<Policy, Vec<Problem>> {
    Policy::read(file)
}

fn policy_for_queries(this: &Policy) -> Result<String, json::Error> {
    Policy::for_queries(this)
}

fn policy_settings(this: &Policy) -> impl Iterator<Item = &str> {
    Policy::settings(this)
}

implements!(Problem: Clone + Debug + Display + Eq + PartialEq + Serialize + std::error::Error + AutoTraits);

fn problem_public_fields(this: Problem) {
    let _: String = this.file;
    let _: Option<usize> = this.line;
    let _: Option<usize> = this.column;
    let _: String = this.message;
    let _: bool = this.is_foreign;
}

fn problem_new(file: &str, line: Option<usize>, message: impl Into<String>) -> Problem {
    Problem::new(file, line, message)
}

fn problem_unreadable(file: &str, error: yaml::Error) -> Problem {
    Problem::unreadable(file, error)
}

fn problem_in_document(file: &str, document: &yaml::Document, error: &json::Error) -> Problem {
    Problem::in_document(file, document, error)
}

implements!(Remark: Clone + Debug + Display + Eq + PartialEq + Serialize + AutoTraits);

fn remark_public_fields(this: Remark) {
    let _: Severity = this.severity;
    let _: String = this.rule;
    let _: String = this.field;
    let _: String = this.message;
    let _: usize = this.line;
}

implements!(Report: Clone + Debug + Eq + PartialEq + Serialize + AutoTraits);

fn report_public_fields(this: Report) {
    let _: String = this.file;
    let _: usize = this.line;
    let _: String = this.api_version;
    let _: String = this.kind;
    let _: String = this.namespace;
    let _: String = this.name;
    let _: String = this.operation;
    let _: offline::Status = this.status;
    let _: bool = this.accepted;
    let _: Option<u16> = this.code;
    let _: Option<String> = this.message;
    let _: Vec<Remark> = this.findings;
    let _: BTreeMap<String, String> = this.audit_annotations;
}

fn report_object(this: &Report) -> Option<&str> {
    Report::object(this)
}

fn report_yaml(this: &Report) -> Option<String> {
    Report::yaml(this)
}

fn report_diff(this: &Report) -> String {
    Report::diff(this)
}

implements!(Run: Clone + Debug + Default + Serialize + AutoTraits);

fn run_literal(results: Vec<Report>, errors: Vec<Problem>, notes: Vec<String>, summary: Summary) -> Run {
    Run { results, errors, notes, summary }
}

implements!(Severity: Clone + Copy + Debug + Eq + PartialEq + Serialize + AutoTraits);

fn severity_variants(this: Severity) {
    match this {
        Severity::Error => {}
        Severity::Warning => {}
    }
}

implements!(offline::Status: Clone + Copy + Debug + Eq + PartialEq + Serialize + AutoTraits);

fn offline_status_variants(this: offline::Status) {
    match this {
        offline::Status::Accepted => {}
        offline::Status::Changed => {}
        offline::Status::Denied => {}
    }
}

implements!(Summary: Clone + Copy + Debug + Default + Eq + PartialEq + Serialize + AutoTraits);

fn summary_public_fields(this: Summary) {
    let _: usize = this.total;
    let _: usize = this.unchanged;
    let _: usize = this.changed;
    let _: usize = this.denied;
    let _: usize = this.warnings;
    let _: usize = this.errors;
}

fn summary_add(this: &mut Summary, report: &Report) {
    Summary::add(this, report)
}

fn check(settings: File<'_>, inputs: &[File<'_>], old: &[File<'_>], options: Options) -> Run {
    offline::check(settings, inputs, old, options)
}

implements!(yaml::Document: Clone + Debug + Default + Eq + PartialEq + AutoTraits);

fn yaml_document_json(this: &yaml::Document) -> &str {
    yaml::Document::json(this)
}

fn yaml_document_parse(this: &yaml::Document) -> Result<json::Document<'_>, json::Error> {
    yaml::Document::parse(this)
}

fn yaml_document_line(this: &yaml::Document) -> usize {
    yaml::Document::line(this)
}

fn yaml_document_line_of(this: &yaml::Document, path: &str) -> usize {
    yaml::Document::line_of(this, path)
}

fn yaml_document_line_under(this: &yaml::Document, start: Node<'_>, path: &str) -> usize {
    yaml::Document::line_under(this, start, path)
}

fn yaml_document_repeated_keys(this: &yaml::Document) -> &[RepeatedKey] {
    yaml::Document::repeated_keys(this)
}

fn yaml_document_part(this: &yaml::Document, node: Node<'_>) -> yaml::Document {
    yaml::Document::part(this, node)
}

implements!(yaml::Error: Clone + Debug + Display + Eq + PartialEq + std::error::Error + AutoTraits);

fn yaml_error_public_fields(this: yaml::Error) {
    let _: usize = this.line;
    let _: usize = this.column;
    let _: String = this.message;
}

implements!(RepeatedKey: Clone + Debug + Eq + PartialEq + AutoTraits);

fn repeated_key_public_fields(this: RepeatedKey) {
    let _: String = this.path;
    let _: usize = this.line;
    let _: usize = this.earlier_line;
}

implements!(Section<'static>: Clone + Copy + Debug + AutoTraits);

fn section_items<'t>(this: Section<'t>) -> Option<Vec<Section<'t>>> {
    Section::items(this)
}

fn section_read<'t>(this: Section<'t>) -> Result<Vec<yaml::Document>, yaml::Error> {
    Section::read(this)
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, yaml::Error> {
    yaml::decode(bytes)
}

fn read(bytes: &[u8]) -> Result<Vec<yaml::Document>, yaml::Error> {
    yaml::read(bytes)
}

fn read_one(bytes: &[u8]) -> Result<Option<yaml::Document>, yaml::Error> {
    yaml::read_one(bytes)
}

fn sections(text: &str) -> Vec<Section<'_>> {
    yaml::sections(text)
}

fn write(value: Node<'_>) -> String {
    yaml::write(value)
}
