//! `check` on a repository: which files it reads, where findings lead, the pre-commit hook and the GitHub Action.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};
use tidewaiter::offline::yaml;

use crate::{CAPS, Folder, MAPPING, REGION, deployment, pod};

fn with_caps(files: &[(&str, &str)]) -> Folder {
    Folder::new(&[&[("caps.yaml", CAPS)], files].concat())
}

fn yaml_value(text: &str) -> Value {
    yaml::read_one(text.as_bytes()).unwrap().unwrap().parse().unwrap().root().decode().unwrap()
}

#[test]
fn annotations_name_the_file_and_the_line_and_keep_text_as_text() {
    let big = deployment(r#""a\n::error::100%""#, 9);
    let output = with_caps(&[("a,b.yaml", &big), ("bad.yaml", "a: [")]).run("check -s caps.yaml . -o github");
    output.says(
        2,
        &[
            "::error file=a%2Cb.yaml,line=5,title=workloadRules/caps::",
            "100%25",
            "::error file=bad.yaml,line=",
        ],
    );
    assert_eq!(output.out.lines().count(), 2, "{output:?}");
}

#[rstest]
#[case::helm("---\n# Source: app/templates/web.yaml\n", "web", "deploy/app/templates/web.yaml")]
#[case::kustomize(
    "",
    r#"web, annotations: {config.kubernetes.io/origin: "path: ../base/web.yaml\n"}"#,
    "base/web.yaml"
)]
fn findings_in_rendered_manifests_lead_to_their_source(
    #[case] header: &str,
    #[case] metadata: &str,
    #[case] file: &str,
) {
    let rendered = format!(
        "---\n# Source: app/templates/other.yaml\n{}---\n{header}{}",
        deployment("other", 1),
        deployment(metadata, 9)
    );
    let run = |format| {
        with_caps(&[]).pipe(&rendered, &format!("check -s caps.yaml - --source-root deploy -o {format}"))
    };
    run("github").says(1, &[&format!("::error file={file},")]);
    run("junit").says(1, &[&format!("file=\"{file}\"")]);
    let sarif = &run("sarif").json()["runs"][0];
    assert_eq!(sarif["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], file);
    let rule = &sarif["tool"]["driver"]["rules"][0];
    assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string(), "{rule}");
}

#[test]
fn the_items_of_a_list_lead_to_their_template_in_a_chart_folder_of_any_name() {
    let item = deployment("web", 9).replace('\n', "\n  ");
    let rendered = format!("---\n# Source: app/templates/all.yaml\nkind: List\nitems:\n- {item}");
    with_caps(&[("chart/Chart.yaml", "name: app")])
        .pipe(&rendered, "check -s caps.yaml - -o github --source-root chart")
        .says(1, &["::error file=chart/templates/all.yaml,"]);
}

#[test]
fn junit_names_are_unique() {
    let output = with_caps(&[])
        .pipe(&["web", "web", "web (2)"].map(|name| deployment(name, 1)).join("---\n"), "check - -o junit");
    let names: std::collections::HashSet<_> = output
        .out
        .split("<testcase")
        .skip(1)
        .filter_map(|case| case.split(" name=\"").nth(1)?.split('"').next())
        .collect();
    assert_eq!(names.len(), 3, "{output:?}");
}

#[rstest]
#[case("vendor", 0)]
#[case("./apps/vendor/", 0)]
#[case("**/big.yaml", 0)]
#[case("b*.yaml", 0)]
#[case("vendo", 1)]
fn excluded_files_are_not_read(#[case] glob: &str, #[case] status: i32) {
    let folder = with_caps(&[
        ("apps/vendor/big.yaml", &deployment("big", 9)),
        ("apps/web.yaml", &deployment("web", 1)),
    ]);
    folder.run(&format!("check -s caps.yaml . --exclude {glob}")).says(status, &[]);
}

#[test]
fn the_files_of_helm_and_kustomize_are_no_manifests_unless_they_are_named() {
    let patch = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.x.k8s.io}, spec: {group: x.k8s.io}}";
    let folder = with_caps(&[
        ("chart/Chart.yaml", "{apiVersion: v2, name: app}"),
        (
            "crd/kustomization.yaml",
            "{resources: [web.yaml], patches: [{path: patches/a.yaml}], patchesStrategicMerge: [b.yaml]}",
        ),
        ("crd/patches/a.yaml", patch),
        ("crd/b.yaml", &deployment("web", 9)),
        ("crd/web.yaml", &deployment("web", 1)),
    ]);
    folder.run("check -s caps.yaml .").says(0, &["1 object checked"]);
    folder.run("check -s caps.yaml crd/b.yaml").says(1, &[]);
    folder.write("notes.yaml", "a: 1");
    folder.run("check -s caps.yaml .").says(2, &["not a manifest", "--skip-non-manifests"]);
}

#[rstest]
#[case::through_a_transformer("transformers: [transformer.yaml]")]
#[case::in_a_config_map("configMapGenerator: [{files: [b=patches/a.yaml]}]")]
fn other_files_of_a_kustomization_are_no_manifests(#[case] kustomization: &str) {
    let transformer = "{apiVersion: builtin, kind: PatchStrategicMergeTransformer, metadata: {name: a}, paths: [patches/a.yaml]}";
    let folder = with_caps(&[
        ("kustomization.yaml", kustomization),
        ("transformer.yaml", transformer),
        ("patches/a.yaml", &deployment("web", 9)),
        ("patches/b.yaml", &deployment("other", 1)),
    ]);
    let from_within =
        folder.command("check -s ../caps.yaml .").current_dir(folder.0.path().join("patches")).output();
    assert!(from_within.unwrap().status.success());
    folder.write("kustomization.yaml", format!("{kustomization}\nresources: [patches/a.yaml]"));
    folder.run("check -s caps.yaml patches").says(1, &[]);
}

#[rstest]
#[case("resources:\n# - patch-server.yaml")]
#[case("patches:\n#- path: patch-server.yaml")]
fn a_file_in_a_comment_is_still_judged_and_linked_settings_are_not(#[case] kustomization: &str) {
    let folder = with_caps(&[
        ("app/kustomization.yaml", kustomization),
        ("app/patch-server.yaml", &deployment("web", 9)),
    ]);
    symlink("../caps.yaml", folder.0.path().join("app/settings.yaml")).unwrap();
    folder.run("check -s app/settings.yaml app").says(1, &["1 object checked"]);
    symlink("caps.yaml", folder.0.path().join("link.yaml")).unwrap();
    folder.run("check -s link.yaml .").says(1, &["1 object checked"]);
}

#[test]
fn a_folder_is_found_by_its_own_name_and_not_by_a_link() {
    let folder = with_caps(&[("apps/prod/big.yaml", &deployment("big", 9)), ("apps/archive/notes.txt", "")]);
    symlink("../prod", folder.0.path().join("apps/archive/current")).unwrap();
    for arguments in ["apps", "apps --exclude archive"] {
        folder.run(&format!("check -s caps.yaml {arguments}")).says(1, &["apps/prod/big.yaml:1"]);
    }
    folder.run("check -s caps.yaml apps/archive").says(1, &["apps/archive/current/big.yaml:1"]);
}

#[test]
fn the_closer_path_decides_whether_a_file_is_judged() {
    let folder = with_caps(&[("all/big/a.yaml", &deployment("a", 9)), ("all/b.yaml", &deployment("b", 1))]);
    folder.run("check -s caps.yaml all/big --cluster all").says(1, &["1 object checked"]);
    folder.run("check -s caps.yaml all --cluster all/big").says(0, &["1 object checked"]);
}

#[rstest]
#[case("mode: monitor", 0, "is only monitored, and would clamp")]
#[case("excludedNamespaces: [sandbox]", 0, "leaves out sandbox")]
#[case("settings: {workloadRules: null}", 0, "1 unchanged")]
#[case("mode: moniter", 2, "more.yaml:1: mode: expected protect or monitor")]
#[case(
    "settings: {}\nworkloadRules: []",
    2,
    "more.yaml:2: workloadRules: unknown key in the chart's values; move it"
)]
#[case("parts: {workloadRules: {excludedNamespaces: [sandbox]}}", 0, "leaves out sandbox")]
#[case("parts:\n  hooks: {mode: moniter}", 2, "more.yaml:2: parts.hooks.mode: expected protect or monitor")]
#[case("parts: {workloadRule: {}}", 2, "did you mean \"workloadRules\"")]
#[case("parts: {hooks: {excludeNamespaces: []}}", 2, "parts.hooks.excludeNamespaces: unknown key")]
#[case("settings: {}\nexcludeNamespaces: []", 2, "did you mean \"excludedNamespaces\"")]
#[case("settings: {queries: true}\nsettings: {}", 2, "more.yaml:2: settings: the key is also on line 1")]
#[case("settings:\n  hooks:\n    mode: on", 2, "more.yaml:3: hooks.mode")]
fn several_files_of_values_are_merged_and_checked(
    #[case] more: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let base =
        "settings: {hooks: {mode: warn}, workloadRules: [{name: a, maxReplicas: 2, overMaxReplicas: clamp}]}";
    let folder =
        Folder::new(&[("base.yaml", base), ("more.yaml", more), ("web.yaml", &deployment("web", 9))]);
    folder.run("check -s base.yaml -s more.yaml -n sandbox web.yaml").says(status, &[text]);
}

#[test]
fn null_takes_away_a_default_of_the_chart() {
    let folder =
        Folder::new(&[("a.yaml", &format!("settings: {{{CAPS}}}")), ("b.yaml", "excludedNamespaces: null")]);
    folder.pipe(&deployment("web", 9), "check -s a.yaml -n kube-system -").says(0, &[]);
    folder.pipe(&deployment("web", 9), "check -s a.yaml -s b.yaml -n kube-system -").says(1, &[]);
}

#[test]
fn folders_that_link_to_each_other_are_visited_once() {
    let folder = Folder::new(&[("0/web.yaml", &deployment("web", 1))]);
    for (from, to) in (0..9).flat_map(|from| (0..9).map(move |to| (from, to))) {
        folder.write(&format!("{from}/notes.txt"), "");
        symlink(format!("../{to}"), folder.0.path().join(format!("{from}/to-{to}"))).unwrap();
    }
    folder.run("check .").says(0, &["1 object checked"]);
}

#[test]
fn settings_may_be_several_files_or_the_values_of_the_chart() {
    let values = "settings: {workloadRules: [{name: few, maxReplicas: 2}]}\nexcludedNamespaces: [sandbox]";
    let folder = with_caps(&[
        ("values.yaml", values),
        ("web.yaml", &deployment("web", 9)),
        ("bad.yaml", "settings: {podRule: []}"),
    ]);
    folder
        .run("check -s caps.yaml -s values.yaml web.yaml")
        .says(1, &["workloadRules/caps", "workloadRules/few"]);
    folder.run("check -s values.yaml -n sandbox web.yaml").says(0, &["leaves out sandbox"]);
    folder.run("check -s caps.yaml -s values.yaml").says(0, &["The settings are valid."]);
    folder.run("check -s bad.yaml").says(2, &["bad.yaml:1", "did you mean \"podRules\""]);
}

#[test]
fn a_query_uses_the_policy_that_has_its_section() {
    let policy = |name: &str, settings| json!({"apiVersion": "policies.kubewarden.io/v1", "kind": "ClusterAdmissionPolicy", "metadata": {"name": name}, "spec": {"settings": settings}});
    let policies = json!([
        policy("devices", json!({"fpga": {}})),
        policy("crds", json!({"crdApproval": {"protectedGroups": ["example.com"]}}))
    ]);
    let folder = Folder::new(&[("chart.json", &policies.to_string())]);
    folder
        .pipe("{query: crdApproval, crd: {spec: {group: example.com}}}", "query -s chart.json")
        .says(0, &["Missing"]);
}

#[test]
fn the_hook_judges_the_manifests_of_a_commit_and_passes_one_with_none() {
    let hooks = yaml_value(include_str!("../../.pre-commit-hooks.yaml"));
    let entry = hooks[0]["entry"].as_str().unwrap().strip_prefix("scripts/pre-commit.sh ").unwrap();
    let others = [
        ("package.json", "{}"),
        ("tsconfig.json", "{ // a comment\n}"),
        (".drone.yml", "kind: pipeline"),
        ("empty.yaml", ""),
        ("app/Chart.yaml", "apiVersion: v2"),
        ("app/values.yaml", "{kind: Deployment, ingress: {apiVersion: v1}}"),
        ("datasources.yaml", "{apiVersion: 1, datasources: []}"),
        ("app/templates/web.yaml", "apiVersion: v1\n{{- if .Values.a }}"),
    ];
    let folder = with_caps(&others);
    track_all(&folder);
    let commit = format!("{entry} -s caps.yaml caps.yaml {}", others.map(|(name, _)| name).join(" "));
    folder.run(&commit).says(0, &[]);
    for (text, status) in [(&*deployment("web", 1), 0), (&deployment("web", 9), 1), ("apiVersion: [", 2)] {
        folder.write("web.yaml", text);
        folder.run(&format!("{commit} web.yaml")).says(status, &[]);
    }
}

fn track_all(folder: &Folder) {
    for arguments in [["init", "--quiet"], ["add", "."]] {
        assert!(Command::new("git").args(arguments).current_dir(&folder.0).status().unwrap().success());
    }
}

#[test]
fn the_verdict_on_a_file_does_not_depend_on_which_others_are_named() {
    let folder = with_caps(&[
        ("pod.yaml", &pod("a", "board")),
        ("fpga/mapping.yaml", MAPPING),
        ("big.yaml", &deployment("big", 9)),
        ("broken.yaml", "apiVersion: ["),
    ]);
    let hook = "check --any-files --cluster-from-git -s caps.yaml pod.yaml";
    track_all(&folder);
    folder.write("untracked.yaml", MAPPING.replace("0123", "9999"));
    folder.run(hook).says(0, &[REGION, "1 object checked"]);
    folder.run(&format!("{hook} fpga/mapping.yaml")).says(0, &[REGION, "2 objects checked"]);
    folder.run(&format!("{hook} --exclude fpga")).says(1, &["denied Pod"]);
}

#[test]
fn the_action_passes_each_line_as_one_argument() {
    let action = yaml_value(include_str!("../../action.yml"));
    let name = "-a $(touch ran) *.yaml";
    let folder = with_caps(&[(name, &deployment("web", 9)), ("notes.yaml", "a: 1")]);
    let programs = Path::new(env!("CARGO_BIN_EXE_tidewaiter")).parent().unwrap();
    let output = Command::new("bash")
        .args(["-eo", "pipefail", "-c", action["runs"]["steps"][1]["run"].as_str().unwrap()])
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()))
        .envs([("PATHS", &*format!("{name}\r\n\nnotes.yaml\n")), ("SETTINGS", "caps.yaml")])
        .env("ARGUMENTS", action["inputs"]["arguments"]["default"].as_str().unwrap())
        .current_dir(&folder.0)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(output.stdout.starts_with(format!("::error file={name},line=5,").as_bytes()), "{output:?}");
    assert!(!folder.0.path().join("ran").exists());
}
