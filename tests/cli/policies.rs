//! Policy resources in the place of settings.

use rstest::rstest;

use crate::{Folder, MAPPING, pod};

const GRANTS: &str = "contextAwareResources: [{apiVersion: fpga.intel.com/v2, kind: FpgaRegion}, \
                      {apiVersion: fpga.intel.com/v2, kind: AcceleratorFunction}]";

fn policy(spec: &str) -> String {
    format!(
        "apiVersion: policies.kubewarden.io/v1\nkind: ClusterAdmissionPolicy\nmetadata: {{name: p}}\nspec: {{{spec}}}\n"
    )
}

fn folder() -> Folder {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {tier: low}}}";
    let (good, bad) = (pod("a", "board"), pod("b", "nothing"));
    Folder::new(&[("m.yaml", MAPPING), ("good", &good), ("bad", &bad), ("namespace", namespace)])
}

#[rstest]
#[case("mutating: true", "good", 0, "1 changed")]
#[case("mutating: false", "good", 1, "refuses under `mutating: false`")]
#[case("mode: monitor", "good", 0, "would change this object, but it is in monitor mode")]
#[case("mode: monitor", "bad", 0, "only logged")]
#[case("mode: audit", "bad", 2, "<stdin>:4: spec.mode: expected protect or monitor")]
#[case("message: Ask the platform team", "bad -o json", 1, r#""message": "Ask the platform team""#)]
#[case("rules: [{apiGroups: [''], resources: [pods], operations: [CREATE]}]", "bad", 1, "1 denied")]
#[case("rules: [{apiGroups: ['*'], resources: ['*/*'], operations: ['*']}]", "bad", 1, "1 denied")]
#[case(
    "rules: [{apiGroups: [''], resources: [pods/exec], operations: ['*']}]",
    "bad",
    0,
    "not cover CREATE of pods"
)]
#[case("objectSelector: {matchLabels: {a: b}}", "bad", 0, "would deny this, but its objectSelector")]
#[case("namespaceSelector: {matchLabels: {tier: high}}", "bad", 1, "1 denied")]
#[case("namespaceSelector: {matchLabels: {tier: low}}", "bad namespace", 1, "1 denied")]
#[case("namespaceSelector: {matchLabels: {tier: high}}", "bad namespace", 0, "leaves out default")]
#[case("namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ml}}", "bad", 0, "leaves out default")]
#[case("matchConditions: [{name: a, expression: 'false'}]", "bad", 1, "matchConditions are not evaluated")]
fn a_policy_resource_is_honoured(
    #[case] spec: &str,
    #[case] inputs: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let policy = policy(&format!("{spec}, {GRANTS}, settings: {{fpga: {{fromCluster: true}}}}"));
    folder().pipe(&policy, &format!("check -s - --cluster m.yaml {inputs}")).says(status, &[text]);
}

#[rstest]
#[case("operations: [delete]", true)]
#[case("operations: [delete], controllers: hold, overrideAnnotation: example.com/release", true)]
#[case("operations: [delete], match: {ownerKind: [Workflow, Job]}", true)]
#[case("operations: [delete], exempt: {users: ['system:serviceaccount:kube-system:job-controller']}", true)]
#[case("operations: [delete], controllers: pass", false)]
#[case("operations: [delete], keepFor: 1h", false)]
#[case("operations: [delete], mode: warn", false)]
#[case("operations: [delete], match: {ownerKind: [Workflow]}", false)]
#[case("operations: [delete], exempt: {groups: ['system:serviceaccounts:kube-system']}", false)]
#[case("operations: [exec]", false)]
fn a_pod_rule_that_can_hold_a_controller_for_ever_gets_a_note(#[case] rule: &str, #[case] noted: bool) {
    let settings = format!("podRules: [{{name: keep, {rule}}}]");
    let notes = folder().pipe(&settings, "check -o json -s - namespace").json()["notes"].to_string();
    assert_eq!(notes.contains(r#"the Pod rule \"keep\" can hold a controller for ever"#), noted, "{notes}");
}

#[test]
fn a_read_that_is_not_granted_is_a_warning() {
    let output = folder().pipe(&policy("settings: {fpga: {fromCluster: true}}"), "check -s - m.yaml good");
    output.says(0, &["could not read fpga.intel.com/v2 FpgaRegion; add it to contextAwareResources"]);
}

#[test]
fn an_admission_policy_sees_its_own_namespace() {
    let policy =
        policy("").replace("ClusterAdmission", "Admission").replace("name: p", "name: p, namespace: ml");
    folder().pipe(&policy, "check -s - bad").says(0, &["sees only the namespace ml"]);
    folder().pipe(&policy, "check -s - bad -n ml").says(1, &["1 denied"]);
}

#[test]
fn the_mutating_policy_of_a_chart_runs_before_the_validating_one() {
    let chart = [
        policy(&format!("module: tidewaiter, mutating: false, {GRANTS}, settings: {{mutate: false}}")),
        policy("module: another, settings: {unknown: 1}"),
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}}\n".into(),
        policy(&format!("module: tidewaiter, mutating: true, {GRANTS}")),
    ];
    folder().pipe(&chart.join("---\n"), "check -s - m.yaml good").says(0, &["1 changed, 0 denied\n"]);
    folder().pipe(&chart[0], "check -s - m.yaml good").says(1, &["1 denied"]);
}

#[test]
fn one_policy_that_reads_the_cluster_is_enough() {
    let chart = [policy(&format!("{GRANTS}, settings: {{fpga: {{fromCluster: true}}}}")), policy("")];
    let output = folder().pipe(&chart.join("---\n"), "check -s - m.yaml");
    assert_eq!((output.status, &*output.err), (0, ""));
}

#[test]
fn empty_settings_are_pointed_out() {
    folder()
        .pipe("# nothing", "check -s - m.yaml")
        .says(0, &["<stdin> is empty, so the default settings apply"]);
}

#[test]
fn bad_settings_in_a_resource_have_their_line() {
    let output = folder().pipe(&policy("settings: {\n  mutate: true,\n  querys: true}"), "check -s - good");
    output.says(2, &["<stdin>:6: querys: unknown key", "queries"]);
}
