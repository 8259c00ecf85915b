//! The command with `--module` gives what the linked library gives.

use std::process::Command;

use crate::runner::module_path;
use crate::support::*;

fn tidewaiter(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_tidewaiter"))
        .current_dir(project_file(""))
        .args(arguments)
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn check_agrees_with_the_library() {
    let check = [
        "check",
        "-o",
        "json",
        "-s",
        "e2e-tests/cases/every-part.json",
        "e2e-tests/cases/admission",
        "examples/devices/pod.yaml",
    ];
    // The time that a Pod rule has left is in its denial, and the two runs are seconds apart.
    let without_messages = |(status, report): (Option<i32>, String)| {
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let results = report["results"].as_array().unwrap().iter();
        (
            status,
            results
                .map(|result| ["file", "status", "code", "patch"].map(|key| result[key].clone()))
                .collect::<Vec<_>>(),
        )
    };
    let library = without_messages(tidewaiter(&check));
    assert_eq!((library.0, library.1.len()), (Some(1), 31));
    assert_eq!(
        without_messages(tidewaiter(&[&check[..], &["--module", module_path().to_str().unwrap()]].concat())),
        library
    );
}

#[test]
fn query_agrees_with_the_library() {
    let request = tempfile::NamedTempFile::new().unwrap();
    let pod = &recorded("pod-delete-crashloop")["oldObject"];
    std::fs::write(&request, serde_json::json!({"query": "podStatus", "pod": pod}).to_string()).unwrap();
    let path = request.path().to_str().unwrap();
    let library = tidewaiter(&["query", path]);
    assert!(library.1.contains("CrashLoopBackOff"), "{library:?}");
    assert_eq!(tidewaiter(&["query", path, "--module", module_path().to_str().unwrap()]), library);
}

/// `KARMADA` names a larger folder of cases, such as Karmada's own.
#[test]
fn interpreter_cases_pass() {
    let cases = std::env::var("KARMADA").unwrap_or("examples/interpreters".into());
    let (status, report) =
        tidewaiter(&["interpret", "--test", &cases, "--module", module_path().to_str().unwrap()]);
    assert_eq!(status, Some(0), "{report}");
}

#[test]
fn test_cases_run_in_the_module() {
    let module = module_path();
    let (status, report) =
        tidewaiter(&["test", "--module", module.to_str().unwrap(), "examples/devices", "examples/workloads"]);
    assert_eq!((status, report.trim()), (Some(0), "5 cases: 5 passed, 0 failed"));
}
