//! `tidewaiter test`.

use std::path::Path;

use rstest::rstest;

use crate::{CAPS, Folder, deployment};

/// A folder with one case, whose input has nine replicas.
fn with_case(rest: &str) -> Folder {
    let file = format!("settings: caps.yaml\ncases:\n- name: nine\n  input: big.yaml\n  {rest}\n");
    Folder::new(&[
        ("a/tidewaiter-test.yaml", &file),
        ("a/caps.yaml", CAPS),
        ("a/big.yaml", &deployment("web", 9)),
    ])
}

#[test]
fn every_folder_of_examples_has_cases_that_pass() {
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir().unwrap() {
        let output = Folder::new(&[]).command("test").arg(folder.unwrap().path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[rstest]
#[case("expect: {status: denied, rule: workloadRules/caps, message: '9'}")]
#[case("old: big.yaml\n  expect: {status: accepted}")]
#[case("operation: delete\n  expect: {status: accepted}")]
fn a_case_passes(#[case] rest: &str) {
    with_case(rest)
        .run("test -v")
        .says(0, &["PASS ./a/tidewaiter-test.yaml:3: nine", "1 case: 1 passed, 0 failed"]);
}

#[rstest]
#[case("expect: {status: accepted}", "status: expected accepted, got denied")]
#[case("expect: {rule: workloadRules/other}", "expected one of the rule workloadRules/other")]
#[case("expect: {status: denied, message: GPUs}", "expected one that contains \"GPUs\"")]
#[case("expect: {object: big.yaml}", "expected it to be admitted, and it was not")]
fn a_failure_shows_what_was_expected_beside_what_happened(#[case] rest: &str, #[case] expected: &str) {
    let folder = with_case(rest);
    folder.run("test").says(1, &["FAIL", expected, "got error: spec.replicas: 9", "0 passed, 1 failed"]);
    folder.run("test a -o junit").says(1, &["<testcase", "name=\"nine\"", "<failure", "failures=\"1\""]);
}

#[test]
fn an_object_that_differs_is_shown_as_a_diff() {
    let folder = with_case("expect: {object: small.yaml}");
    folder.write("a/caps.yaml", "workloadRules: [{name: caps, maxReplicas: 4, overMaxReplicas: clamp}]");
    folder.write("a/small.yaml", deployment("web", 3));
    folder.run("test").says(1, &["-  replicas: 3", "+  replicas: 4"]);
    folder.write("a/small.yaml", deployment("web", 4));
    folder.run("test").says(0, &["1 passed"]);
}

#[rstest]
#[case("expect: {state: denied}", "tidewaiter-test.yaml:5: cases[0].expect.state: unknown key")]
#[case("expects: {status: denied}", "cases[0].expects: unknown key")]
#[case("expect: {}", "asserts nothing")]
#[case("expect: {message: ''}", "cases[0].expect")]
#[case("expect: {status: refused}", "denied")]
#[case("user: someone", "expect")]
#[case("old: gone.yaml\n  expect: {status: denied}", "gone.yaml: cannot be read")]
#[case("operation: evict\n  expect: {status: accepted}", "Pod")]
#[case("expect: {status: denied}\n  expect: {status: accepted}", "the key is also on line")]
#[case("expect: {object: [null, []]}", "asserts nothing")]
#[case("expect: {status: denied, rule: null}", "expect.rule: has no value")]
fn a_case_that_cannot_assert_anything_is_an_error(#[case] rest: &str, #[case] cause: &str) {
    with_case(rest).run("test").says(2, &[cause]);
}

#[test]
fn no_file_and_no_case_are_errors() {
    Folder::new(&[]).run("test").says(2, &["there is no tidewaiter-test.yaml in ."]);
    Folder::new(&[("tidewaiter-test.yaml", "cases: []")]).run("test").says(2, &["at least one case"]);
}

#[test]
fn a_folder_stands_for_its_manifests_and_must_have_one() {
    let folder = Folder::new(&[
        (
            "tidewaiter-test.yml",
            "{settings: rules, cases: [{name: a, input: app, expect: {status: denied}}]}",
        ),
        ("rules/notes.txt", ""),
        ("app/kustomization.yaml", "resources: [web.yaml]"),
        ("app/web.yaml", &deployment("web", 9)),
    ]);
    folder.run("test").says(2, &["rules: the folder has no YAML"]);
    folder.write("rules/caps.yaml", CAPS);
    folder.run("test").says(0, &["1 passed"]);
}
