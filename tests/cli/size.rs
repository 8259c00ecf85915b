//! `tidewaiter size`.

use serde_json::{Value, json};

use crate::Folder;

const RAY: &str = "\
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train}
spec:
  headGroupSpec:
    template: {spec: {containers: [{resources: {requests: {cpu: 500m}}}]}}
  workerGroupSpecs:
    - groupName: big
      replicas: 3
      numOfHosts: 2
      template: {spec: {containers: [{resources: {limits: {example.com/large: 7}}}]}}
";

const SETTINGS: &str = "\
deviceAliases: [{name: example.com/large, resource: nvidia.com/gpu}]
combinedResources:
  - {name: example.com/slices, weights: {nvidia.com/gpu: 7}}
  - {name: example.com/unused, weights: {amd.com/gpu: 1}}
workloadKinds:
  - {apiVersion: example.com/v1, kind: Farm, resource: farms, podSets: [{template: spec.template, count: spec.size}]}
";

const FARM: &str = "{apiVersion: example.com/v1, kind: Farm, metadata: {name: a}, \
                    spec: {size: 4, template: {spec: {containers: [{resources: {limits: {memory: 1Gi}}}]}}}}";

#[test]
fn the_table_shows_each_pod_set_and_the_totals() {
    let folder = Folder::new(&[("ray.yaml", RAY), ("settings.yaml", SETTINGS)]);
    let output = folder.run("size -s settings.yaml -n ml .");
    output.says(0, &[]);
    let lines: Vec<_> =
        output.out.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    assert_eq!(
        lines,
        [
            "./ray.yaml:1: RayCluster ml/train",
            "POD SET PODS cpu example.com/slices memory nvidia.com/gpu",
            "head 1 500m - - -",
            "group big 3 × 2 hosts = 6 200m 49 256Mi 7",
            "total 7 1700m 294 1536Mi 42",
        ]
    );
}

#[test]
fn every_recorded_size_is_printed() {
    let cases = include_str!("../../e2e-tests/cases/workload-sizes.jsonl");
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let cluster = json!({"apiVersion": "v1", "kind": "List", "items": case["cluster"]}).to_string();
        let folder = Folder::new(&[("cluster.json", &cluster)]);
        let output = folder.pipe(&case["object"].to_string(), "size - --cluster cluster.json -o json");
        output.says(0, &[]);
        let printed = &output.json()["workloads"][0]["total"];
        for (resource, total) in case["total"].as_object().unwrap() {
            let amount =
                |text: &str| text.parse::<tidewaiter::k8s::Quantity>().map(|amount| amount.nanos()).ok();
            let printed = printed[resource].as_str().unwrap_or("0");
            assert_eq!(amount(printed), amount(total.as_str().unwrap()), "{resource} of {}", case["object"]);
        }
    }
}

#[test]
fn a_set_with_no_ceiling_names_the_field_to_set() {
    let autoscaled = RAY.replace("spec:\n  head", "spec:\n  enableInTreeAutoscaling: true\n  head");
    let output = Folder::new(&[]).pipe(&autoscaled, "size - -o json");
    output.says(0, &["spec.workerGroupSpecs[0].maxReplicas: set this field"]);
    let workload = &output.json()["workloads"][0];
    assert_eq!([&workload["pods"], &workload["podSets"][1]["count"]], [&Value::Null; 2]);
    assert_eq!(workload["total"]["example.com/large"], "unbounded");
}

#[test]
fn what_cannot_be_counted_is_named() {
    let folder = Folder::new(&[("settings.yaml", SETTINGS)]);
    folder.pipe(FARM, "size -").says(1, &["not counted", "describe the kind in workloadKinds"]);
    folder.pipe(FARM, "size - -s settings.yaml").says(0, &["4Gi"]);
    let job =
        "{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, spec: {runtimeRef: {name: torch}}}";
    folder.pipe(job, "size -").says(1, &["spec.runtimeRef", "\"torch\" does not exist"]);
}

#[test]
fn a_bad_workload_is_an_error_at_its_line_and_hides_no_other() {
    let both = format!("{}---\n{RAY}", RAY.replace("replicas: 3", "replicas: -3"));
    Folder::new(&[])
        .pipe(&both, "size -")
        .says(2, &["<stdin>:9: spec.workerGroupSpecs[0].replicas", "<stdin>:13: RayCluster"]);
}

#[test]
fn other_objects_are_passed_over() {
    let claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 1Gi}}}}";
    let output = Folder::new(&[]).pipe(claim, "size -");
    output.says(0, &["there is no workload"]);
    assert_eq!(output.out, "");
}
