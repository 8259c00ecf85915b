//! JUnit XML: a test case for each object, and one with an error for each input that could not be judged.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tidewaiter::offline::{Problem, Report, Run, Severity};

use super::output::Printer;
use super::text::subject;
use crate::terminal::{self, printable};

pub struct Junit;

impl Printer for Junit {
    /// A `testcase` element.
    type Rendered = Box<[u8]>;

    fn render(&self, report: &Report) -> anyhow::Result<Self::Rendered> {
        let (file, name, line) =
            (xml_safe(&report.file), xml_safe(&subject(report)), report.line.to_string());
        let mut output = finding_lines(report, Severity::Warning, "warning");
        output.extend(report.diff().lines().map(|line| xml_safe(line) + "\n"));

        let mut xml = Writer::new(Vec::new());
        let attributes = [("classname", &*file), ("name", &name), ("file", &file), ("line", &line)];
        xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
            if let Some(code) = report.code {
                let message = xml_safe(report.message.as_deref().unwrap_or_default());
                xml.create_element("failure")
                    .with_attributes([("type", &*code.to_string()), ("message", &message)])
                    .write_text_content(BytesText::new(&finding_lines(report, Severity::Error, "error")))?;
            }
            if !output.is_empty() {
                xml.create_element("system-out").write_text_content(BytesText::new(&output))?;
            }
            Ok(())
        })?;
        Ok(xml.into_inner().into())
    }

    fn print(&self, mut cases: Vec<Self::Rendered>, run: &Run) -> anyhow::Result<()> {
        for error in &run.errors {
            cases.push(error_case(error)?);
        }
        let [tests, failures, errors] =
            [cases.len(), run.summary.denied, run.summary.errors].map(|count| count.to_string());
        let attributes =
            |name| [("name", name), ("tests", &*tests), ("failures", &failures), ("errors", &errors)];

        let mut xml = Writer::new_with_indent(terminal::data_out(), b' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.create_element("testsuites").with_attributes(attributes("tidewaiter")).write_inner_content(
            |xml| {
                let suite = xml.create_element("testsuite").with_attributes(attributes("tidewaiter check"));
                suite.write_inner_content(|xml| write_cases(xml, &cases)).map(drop)
            },
        )?;
        let mut out = xml.into_inner();
        writeln!(out)?;
        Ok(out.flush()?)
    }
}

fn write_cases(xml: &mut Writer<impl Write>, cases: &[Box<[u8]>]) -> io::Result<()> {
    for case in cases {
        xml.write_indent()?;
        xml.get_mut().write_all(case)?;
    }
    Ok(())
}

fn error_case(error: &Problem) -> io::Result<Box<[u8]>> {
    let (file, message) = (xml_safe(&error.file), xml_safe(&error.to_string()));
    let name = error.line.map_or("input".into(), |line| format!("input at line {line}"));
    let mut xml = Writer::new(Vec::new());
    xml.create_element("testcase")
        .with_attributes([("classname", &*file), ("name", &name)])
        .write_inner_content(|xml| {
            xml.create_element("error").with_attribute(("message", &*message)).write_empty().map(drop)
        })?;
    Ok(xml.into_inner().into())
}

/// A line of text for each finding of one severity.
fn finding_lines(report: &Report, severity: Severity, label: &str) -> String {
    let findings = report.findings.iter().filter(|finding| finding.severity == severity);
    findings
        .map(|finding| xml_safe(&format!("{}:{}: {label}: {finding}", report.file, finding.line)) + "\n")
        .collect()
}

/// Replaces the characters that XML cannot hold, even as character references.
fn xml_safe(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
