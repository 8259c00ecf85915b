//! A check under the chart's values agrees with one under the policies that Helm renders from them.

use std::collections::BTreeSet;

use rstest::rstest;
use serde_json::{Value, json};
use tidewaiter::offline::{self, Operation, Options, Report, Severity, Status};

use crate::{document, helm};

const SETTINGS: &str = "
    aliasDomains: [example.com]
    deviceAliases: [{name: example.com/gpu, resource: nvidia.com/gpu}]
    podRules:
      - {name: no-exec, operations: [exec], match: {namespaceSelector: env=prod}}
      - {name: no-delete, operations: [delete, evict]}
    workloadKinds: [{apiVersion: example.com/v1, kind: Fleet, resource: fleets, podSets: [{template: spec.template, count: spec.replicas}]}]
    workloadRules:
      - {name: few, kinds: [{apiVersion: apps/v1, kind: StatefulSet}], maxReplicas: 4, overMaxReplicas: clamp}
      - {name: gpus, maxResources: {nvidia.com/gpu: 8}}
      - name: small
        mode: warn
        kinds: [{apiVersion: v1, kind: Pod}, {apiVersion: apps/v1, kind: Deployment}]
        match: {namespaceSelector: env=prod}
        maxResources: {nvidia.com/gpu: 1}
      - {name: time, match: {requests: [nvidia.com/gpu]}, maxRunTime: 72h, defaultRunTime: 24h}
      - {name: short, match: {namespaceSelector: env=dev}, defaultRunTime: 1h}
      - {name: big, match: {namespaceSelector: env=dev, labelSelector: name=big}, maxResources: {nvidia.com/gpu: 64}, overrides: [gpus]}
    exceptions:
      - {rules: [workloadRules/gpus], match: {name: [excepted]}, until: 2999-01-01, reason: a}
      - {rules: [workloadRules/gpus], match: {name: ['paper-*']}, maxResources: {nvidia.com/gpu: 16}, until: 2999-01-01, reason: b}";

/// A cluster that holds the inputs serves these.
const SERVED: [&str; 2] = ["fpga.intel.com/v2", "config.karmada.io/v1alpha1"];

/// Each workload is in each of these. The last has no Namespace among the inputs.
const NAMESPACES: [&str; 4] = ["ml", "shop", "kube-system", "unknown"];

fn inputs() -> Vec<Value> {
    let pod = |resource: &str, count: u32| json!({"containers": [{"name": "a", "resources": {"limits": {resource: count}}}]});
    let workload =
        |replicas: u32, resource| json!({"replicas": replicas, "template": {"spec": pod(resource, 2)}});
    let specs = [
        ("v1", "Pod", "alias", pod("example.com/gpu", 1)),
        ("v1", "Pod", "large", pod("example.com/gpu", 9)),
        ("v1", "Pod", "typo", pod("example.com/gpuu", 1)),
        ("v1", "Pod", "fpga", pod("fpga.intel.com/board", 1)),
        ("apps/v1", "Deployment", "fits", workload(2, "example.com/gpu")),
        ("apps/v1", "Deployment", "large", workload(9, "example.com/gpu")),
        ("apps/v1", "Deployment", "excepted", workload(9, "nvidia.com/gpu")),
        ("apps/v1", "Deployment", "big", workload(9, "nvidia.com/gpu")),
        ("apps/v1", "Deployment", "paper-1", workload(8, "nvidia.com/gpu")),
        ("apps/v1", "Deployment", "paper-2", workload(9, "nvidia.com/gpu")),
        ("batch/v1", "Job", "defaulted", json!({"template": {"spec": pod("example.com/gpu", 1)}})),
        (
            "batch/v1",
            "Job",
            "wide",
            json!({"parallelism": 9, "template": {"spec": pod("nvidia.com/gpu", 1)}}),
        ),
        (
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
            "stalls",
            json!({"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "fits"}, "maxReplicas": 9}),
        ),
        ("apps/v1", "Deployment", "typo", workload(1, "example.com/gpuu")),
        ("apps/v1", "StatefulSet", "clamped", workload(9, "nvidia.com/gpu")),
        ("example.com/v1", "Fleet", "large", workload(9, "nvidia.com/gpu")),
        ("example.com/v1", "Unknown", "large", workload(9, "nvidia.com/gpu")),
        ("example.com/v1", "Cache", "large", workload(9, "nvidia.com/gpu")),
        ("fpga.intel.com/v2", "FpgaRegion", "bad", json!({"interfaceId": "XYZ"})),
    ];
    let mut inputs = Vec::from(
        [
            "{apiVersion: v1, kind: Namespace, metadata: {name: ml, labels: {env: dev}}}",
            "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {env: prod}}}",
            "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.x.k8s.io},
              spec: {group: x.k8s.io, scope: Cluster, names: {kind: A, plural: as}}}",
            "{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: caches},
              spec: {target: {apiVersion: example.com/v1, kind: Cache}, customizations: {replicaResource:
                {luaScript: 'function GetReplicas(o) return 9, {resourceRequest = {[\"nvidia.com/gpu\"] = \"2\"}} end'}}}}",
        ]
        .map(document),
    );
    for namespace in NAMESPACES {
        inputs.extend(specs.iter().map(|(api_version, kind, name, spec)| {
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace, "labels": {"name": name}}, "spec": spec})
        }));
    }
    inputs
}

fn stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}

/// For each input, its report under the values and under the rendered policies. `patch` changes the values.
fn both(patch: &str, operation: Operation) -> Vec<[Report; 2]> {
    let mut values = json!({"settings": document(SETTINGS)});
    json_patch::merge(&mut values, &document(patch));
    let (values, inputs) = (values.to_string(), stream(&inputs()));
    let [first, second] =
        [values.clone(), stream(&helm::render_for(&SERVED, &values).unwrap())].map(|settings| {
            let options = Options { operation, ..Options::default() };
            let run = offline::check(
                ("settings", settings.as_bytes()),
                &[("inputs", inputs.as_bytes())],
                &[],
                options,
            );
            assert_eq!(run.errors, []);
            run.results
        });
    assert!(!first.is_empty() && first.len() == second.len());
    first.into_iter().zip(second).map(Into::into).collect()
}

/// The findings of one severity, with no policy's name in them. Those about the limits of a check are left out.
fn findings(report: &Report, severity: Severity) -> Vec<String> {
    let text = |finding: &offline::Finding| match finding.message.strip_prefix("the policy ") {
        Some(rest) => rest.trim_start_matches("of the").trim_start().split_once(' ').unwrap().1.into(),
        None => finding.to_string(),
    };
    let is_about_the_check =
        |text: &String| text.starts_with("in a cluster") || text.contains("is not among the inputs");
    let all = report.findings.iter().filter(|finding| finding.severity == severity).map(text);
    all.filter(|text| !is_about_the_check(text)).collect()
}

#[rstest]
#[case::as_they_are("{}")]
#[case::monitor("mode: monitor")]
#[case::one_part_protects("{mode: monitor, parts: {workloadRules: {mode: protect}}}")]
#[case::one_part_monitors("parts: {workloadRules: {mode: monitor}, podRules: {mode: monitor}}")]
#[case::excluded("parts: {workloadRules: {excludedNamespaces: [ml]}, podRules: {excludedNamespaces: []}}")]
#[case::devices_excluded("{excludedNamespaces: [], parts: {devices: {excludedNamespaces: [shop]}}}")]
#[case::expressions(
    "{namespaceExpressions: [{key: env, operator: In, values: [dev]}], parts: {workloadRules: {namespaceExpressions: []}}}"
)]
#[case::no_mutation("settings: {mutate: false}")]
#[case::lenient("settings: {fpga: {mode: ignore}, aliasMode: warn}")]
#[case::no_rbac("{rbac: {create: false}, settings: {fpga: {mode: warn}}}")]
#[case::a_clamp_in_a_later_policy(
    "settings: {exceptions: null, workloadRules: [
      {name: a, defaultRunTime: 1h, maxReplicas: 4, maxResources: {nvidia.com/gpu: 8}},
      {name: b, match: {namespaceSelector: env=dev}, maxReplicas: 2, overMaxReplicas: clamp}]}"
)]
#[case::no_crd_approval(
    "settings: {crdApproval: {mode: ignore}, workloadRules: null, exceptions: null, podRules: null}"
)]
#[case::only_a_cap("settings: {deviceAliases: null, aliasDomains: null}")]
#[case::not_from_the_cluster("settings: {fpga: {fromCluster: false}}")]
#[case::from_the_cluster(
    "{customKinds: [{apiVersion: example.com/v1, kind: Cache, resource: caches}],
      settings: {fpga: {fromCluster: true}, interpreters: {fromCluster: true}}}"
)]
fn the_values_give_the_verdicts_of_the_rendered_policies(#[case] patch: &str) {
    if !helm::is_installed() {
        return;
    }
    let operations = [Operation::Create, Operation::Exec, Operation::Delete];
    for [values, rendered] in operations.into_iter().flat_map(|operation| both(patch, operation)) {
        let input = format!("{} {} {}/{}", values.operation, values.kind, values.namespace, values.name);
        let verdict = |report: &Report| (report.status, report.code, json!(report)["patch"].take());
        assert_eq!(verdict(&values), verdict(&rendered), "{input}");
        for report in [&values, &rendered] {
            let distinct = BTreeSet::from_iter(report.findings.iter().map(ToString::to_string));
            assert_eq!(distinct.len(), report.findings.len(), "{input}: {:#?}", report.findings);
        }
        // A mutating policy that denies hides what the later ones would say. In monitor mode, those also see no change.
        let (severity, all, some) = match values.status {
            Status::Denied => (Severity::Error, &values, &rendered),
            _ => (Severity::Warning, &rendered, &values),
        };
        let (all, some) = (findings(all, severity), findings(some, severity));
        assert!(some.iter().all(|finding| all.contains(finding)), "{input}: {some:#?} and {all:#?}");
        assert_eq!(all.is_empty(), some.is_empty(), "{input}: {all:#?}");
    }
}

#[rstest]
#[case::unknown_kind("{}", "Unknown ml/large", "was not counted because example.com/v1 Unknown")]
#[case::unlisted_kind("{}", "Cache ml/large", "would deny this, but its rules do not cover CREATE of caches")]
#[case::excluded("{}", "Pod kube-system/alias", "would change this, but its namespaceSelector leaves out")]
#[case::excluded_for_one_part(
    "parts: {workloadRules: {excludedNamespaces: [ml]}}",
    "Deployment ml/large",
    "would deny this, but its namespaceSelector leaves out ml"
)]
fn a_request_that_is_not_sent_gets_one_warning(
    #[case] patch: &str,
    #[case] input: &str,
    #[case] expected: &str,
) {
    if helm::is_installed() {
        let is_wanted = |[report, _]: &[Report; 2]| {
            format!("{} {}/{}", report.kind, report.namespace, report.name) == input
        };
        for report in both(patch, Operation::Create).into_iter().find(is_wanted).unwrap() {
            let mut warnings = findings(&report, Severity::Warning);
            // Each rule says for itself that it does not know a kind.
            warnings.retain(|warning| !warning.ends_with(r#"(rule "time")"#));
            assert_eq!(report.status, Status::Accepted);
            assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
        }
    }
}

/// As in Helm, a null stays in its map, so the section is on.
#[test]
fn a_null_in_the_values_leaves_its_section_on() {
    let crd = |properties: &str| {
        format!(
            "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: as.a.io}},
              spec: {{group: a.io, scope: Cluster, names: {{kind: A, plural: as}}, versions: [{{name: v1, served: true,
                storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{{properties}}}}}}}}}]}}}}"
        )
    };
    let (old, new, values) = (crd("size: {type: integer}"), crd(""), "settings: {crdChanges: {mode: null}}");
    let rendered = helm::is_installed().then(|| stream(&helm::render_for(&SERVED, values).unwrap()));
    for settings in rendered.into_iter().chain([values.into()]) {
        let [settings, new, old] = [&settings, &new, &old].map(|text| ("file", text.as_bytes()));
        assert_eq!(offline::check(settings, &[new], &[old], Options::default()).summary.denied, 1);
    }
}

#[rstest]
#[case("excludedNamespaces: ml", "excludedNamespaces")]
#[case("parts: {devices: {namespaceExpressions: {key: a}}}", "namespaceExpressions")]
#[case(
    "settings: {workloadRules: [{name: a, kinds: [{apiVersion: apps/v1, kind: Deployment}], maxRunTime: 1h}]}",
    "maxRunTime is for kinds that end"
)]
fn both_refuse_values_that_would_not_do_what_they_say(#[case] values: &str, #[case] why: &str) {
    let errors = offline::Policy::read(("values", values.as_bytes())).unwrap_err();
    assert!(errors[0].message.contains(why), "{errors:?}");
    if helm::is_installed() {
        assert!(helm::render_for(&SERVED, values).unwrap_err().contains(why));
    }
}

#[test]
fn helm_refuses_a_cap_on_an_unknown_kind_that_nothing_would_hold() {
    let rule = json!({"name": "a", "kinds": [{"apiVersion": "example.com/v1", "kind": "Unknown"}], "maxResources": {"nvidia.com/gpu": 8}});
    let render = |mode| {
        helm::render_for(
            &SERVED,
            &json!({"settings": {"runningPods": mode, "workloadRules": [rule]}}).to_string(),
        )
    };
    if helm::is_installed() {
        render("warn").unwrap();
        assert!(render("ignore").unwrap_err().contains("add that kind to customKinds"));
    }
}
