//! What each output format holds.

use quick_xml::events::Event;
use serde_json::{Value, json};
use tidewaiter::offline::{self, Options, yaml};

use crate::{Folder, MAPPING, REGION, pod};

/// A mapping, a Pod that is changed, one with an awkward name that is denied, and a broken document.
fn mixed() -> String {
    format!("{MAPPING}---\n{}---\n{}---\n[", pod("a", "board"), pod(r#""<b>&\e[2J\uffff""#, "nothing"))
}

#[test]
fn json_is_what_the_library_gives() {
    let output = Folder::new(&[("f.yaml", &mixed())]).run("check f.yaml -o json");
    let run = offline::check(("", b""), &[("f.yaml", mixed().as_bytes())], &[], Options::default());
    assert_eq!(
        (output.status, output.json()),
        (2, serde_json::from_str(&tidewaiter::json::to_text(&run)).unwrap())
    );
    let counts = json!({"total": 3, "unchanged": 1, "changed": 1, "denied": 1, "warnings": 0, "errors": 1});
    assert_eq!(output.json()["summary"], counts);
}

#[test]
fn the_patch_leads_to_the_object() {
    let both = pod("a", "board") + "      requests: {fpga.intel.com/board: 1}\n";
    let result = Folder::new(&[("m.yaml", MAPPING), ("p.yaml", &both)]).last("m.yaml p.yaml");
    let mut object: Value = serde_json::from_str(yaml::read(both.as_bytes()).unwrap()[0].json()).unwrap();
    let patch: json_patch::Patch = serde_json::from_value(result["patch"].clone()).unwrap();
    json_patch::patch(&mut object, &patch).unwrap();
    assert_eq!(object, result["object"]);
    assert_eq!(object["spec"]["containers"][0]["resources"]["requests"], json!({REGION: "1"}));
}

#[test]
fn yaml_holds_just_what_is_admitted_and_passes_again_unchanged() {
    let extras = "  future: {big: 12345678901234567890123, word: 'no', when: 2026-01-01}\n";
    let deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: d\nspec:\n  paused: true\n";
    let input =
        format!("{MAPPING}---\n{}{extras}---\n{}---\n{deployment}", pod("a", "board"), pod("b", "nothing"));
    let folder = Folder::new(&[]);
    let first = folder.pipe(&input, "check - -o yaml");
    first.says(1, &["big: 12345678901234567890123", "word: \"no\"", "when: \"2026-01-01\"", REGION]);
    assert!(first.out.ends_with(deployment) && !first.out.contains("namespace"), "{}", first.out);
    assert!(first.err.contains("denied Pod default/b"));
    let second = folder.pipe(&first.out, "check - -o yaml");
    second.says(0, &["3 unchanged, 0 changed"]);
    assert_eq!(second.out, first.out);
}

#[test]
fn sarif_places_findings_and_broken_files() {
    let log = Folder::new(&[("d/a b#.yaml", &mixed())]).run("check ./d -o sarif").json();
    let run = &log["runs"][0];
    let outline = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        json!([
            result["ruleId"],
            result["level"],
            place["artifactLocation"]["uri"],
            place["region"]["startLine"]
        ])
    };
    let results: Vec<_> = run["results"].as_array().unwrap().iter().map(outline).collect();
    let uri = "d/a%20b%23.yaml";
    assert_eq!(results, [json!(["fpga", "error", uri, 26]), json!(["input", "error", uri, 28])]);
    assert_eq!(
        (&log["version"], &run["tool"]["driver"]["rules"][0]["id"]),
        (&json!("2.1.0"), &json!("fpga"))
    );
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    let clean = Folder::new(&[("m.yaml", MAPPING)]).run("check m.yaml -o sarif").json();
    assert_eq!(clean["runs"][0]["results"], json!([]));
}

#[test]
fn junit_is_well_formed_whatever_the_names() {
    let output = Folder::new(&[("f.yaml", &mixed())]).run("check f.yaml -o junit");
    output.says(2, &[r#"tests="4" failures="1" errors="1""#, "&lt;b&gt;&amp;\\u{1b}[2J"]);
    assert!(!output.out.contains(['\u{1b}', '\u{ffff}']));
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&output.out), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => {
                elements.push(element.name().0.escape_ascii().to_string())
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let expected = "testsuites testsuite testcase testcase system-out testcase failure testcase error";
    assert_eq!(elements.join(" "), expected);
}

#[test]
fn colour_comes_on_request_and_never_from_the_input() {
    let folder = Folder::new(&[("f.yaml", &mixed())]);
    let text = |variables: &[&str]| {
        let mut command = folder.command("check f.yaml");
        String::from_utf8(command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout)
            .unwrap()
    };
    assert!(!text(&[]).contains('\u{1b}'));
    assert_eq!(text(&["CLICOLOR_FORCE", "NO_COLOR"]), text(&[]));
    let coloured = text(&["CLICOLOR_FORCE"]);
    assert!(coloured.contains("\u{1b}[32m+") && !coloured.contains("\u{1b}[2J"), "{coloured}");
}

#[test]
fn a_reader_that_leaves_changes_nothing() {
    let many = vec![pod("a", "nothing"); 1000].join("---\n");
    let folder = Folder::new(&[("f.yaml", &many)]);
    let mut child = folder.command("check f.yaml").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[rstest::rstest]
#[case::no_objects("{}", "# nothing", &["no objects in f.yaml"])]
#[case::broken_settings_and_input("mutat: true", "[", &["invalid", "mutat"])]
fn errors_are_what_the_library_gives(#[case] settings: &str, #[case] input: &str, #[case] causes: &[&str]) {
    let output =
        Folder::new(&[("s.yaml", settings), ("f.yaml", input)]).run("check -s s.yaml f.yaml -o json");
    let run = offline::check(
        ("s.yaml", settings.as_bytes()),
        &[("f.yaml", input.as_bytes())],
        &[],
        Options::default(),
    );
    assert_eq!((output.status, output.json()), (2, serde_json::to_value(&run).unwrap()));
    assert_eq!(run.errors.len(), causes.len());
    for (error, cause) in run.errors.iter().zip(causes) {
        assert!(error.message.contains(cause), "{error}");
    }
}
