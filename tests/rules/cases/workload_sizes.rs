//! The size of each built-in kind, and of kinds from `workloadKinds`.

use rstest::rstest;
use serde_json::{Value, json};
use tidewaiter::k8s::Quantity;

use crate::support::*;

pub const GPU: &str = "nvidia.com/gpu";

/// The lines of `workload-sizes.jsonl`.
pub fn recorded_sizes() -> Vec<Value> {
    read_case("workload-sizes.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Settings with one rule, called `caps`.
pub fn rule(keys: &Value) -> Value {
    json!({"workloadRules": [merged(&json!({"name": "caps"}), keys)]})
}

pub fn cap(resource: &str, amount: impl ToString) -> Value {
    rule(&json!({"maxResources": {resource: amount.to_string()}}))
}

pub fn object(api_version: &str, kind: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web", "namespace": "demo", "uid": "u"}, "spec": spec})
}

/// A Pod template that asks for this many GPUs.
pub fn gpus(count: i64) -> Value {
    json!({"spec": {"containers": [{"name": "main", "resources": {"limits": {GPU: count}}}]}})
}

pub fn scale_of(workload: &Value, plural: &str, from: i64, to: i64) -> Value {
    let side = |replicas: i64| json!({"metadata": {"uid": "u"}, "spec": {"replicas": (replicas > 0).then_some(replicas)}});
    let resource = merged(&create(workload)["resource"], &json!({"resource": plural}));
    merged(
        &recorded("deployment-scale-update"),
        &json!({"resource": resource, "oldObject": side(from), "object": side(to)}),
    )
}

/// Asserts that a cap of `total` admits the workload, and that the least amount less denies it.
#[track_caller]
pub fn assert_total(cluster: &[Value], workload: &Value, resource: &str, total: &str) {
    let judge = |amount: String| validate_in(cluster, &create(workload), &cap(resource, amount));
    if total == "unbounded" {
        judge("1e28".into()).is_denied(403, "an unbounded amount");
        return;
    }
    let total: Quantity = total.parse().unwrap();
    judge(total.to_string()).passes();
    if total.nanos() > 0 {
        judge(Quantity::from_nanos(total.nanos() - 1_000_000, total.format()).to_string())
            .is_denied(403, "(maxResources)");
    }
}

#[test]
fn each_recorded_size_is_exact() {
    let cases = recorded_sizes();
    assert_eq!(cases.len(), 59);
    for case in cases {
        for (resource, total) in case["total"].as_object().unwrap() {
            let cluster = case["cluster"].as_array().cloned().unwrap_or_default();
            assert_total(&cluster, &case["object"], resource, total.as_str().unwrap());
        }
    }
}

pub fn ray(spec: Value) -> Value {
    object("ray.io/v1", "RayCluster", spec)
}

fn ray_group(group: Value) -> Value {
    ray(json!({"workerGroupSpecs": [merged(&json!({"groupName": "big", "template": gpus(1)}), &group)]}))
}

fn ray_job(spec: Value) -> Value {
    object(
        "ray.io/v1alpha1",
        "RayJob",
        merged(&json!({"rayClusterSpec": {"headGroupSpec": {"template": gpus(1)}}}), &spec),
    )
}

fn spark(spec: Value) -> Value {
    object("sparkoperator.k8s.io/v1beta2", "SparkApplication", spec)
}

fn scheduled_spark(policy: &str) -> Value {
    object(
        "sparkoperator.k8s.io/v1beta2",
        "ScheduledSparkApplication",
        json!({"concurrencyPolicy": policy, "template": {}}),
    )
}

/// One CPU for the JobManager, and one for each TaskManager.
pub fn flink(spec: Value) -> Value {
    let one = json!({"resource": {"cpu": 1}});
    object(
        "flink.apache.org/v1beta1",
        "FlinkDeployment",
        merged(&json!({"jobManager": one, "taskManager": one, "job": {"parallelism": 4}}), &spec),
    )
}

fn knative(annotations: Value) -> Value {
    let template = merged(&gpus(1), &json!({"metadata": {"annotations": annotations}}));
    object("serving.knative.dev/v1", "Service", json!({"template": template}))
}

pub fn kserve(mode: &str, spec: Value) -> Value {
    let service = object("serving.kserve.io/v1beta1", "InferenceService", spec);
    merged(&service, &json!({"metadata": {"annotations": {"serving.kserve.io/deploymentMode": mode}}}))
}

fn scaled_job(spec: Value) -> Value {
    object(
        "keda.sh/v1alpha1",
        "ScaledJob",
        merged(&json!({"jobTargetRef": {"parallelism": 2, "template": gpus(1)}}), &spec),
    )
}

fn roles(version: &str, kind: &str, map: &str) -> Value {
    object(
        &format!("kubeflow.org/{version}"),
        kind,
        json!({map: {"Master": {"template": gpus(1)}, "worker": {"template": gpus(2)}}}),
    )
}

#[rstest]
#[case::ray_clamps_to_its_maximum(ray_group(json!({"replicas": 9, "maxReplicas": 4})), GPU, "4")]
#[case::ray_without_a_count(ray_group(json!({})), GPU, "0")]
#[case::ray_zero_hosts(ray_group(json!({"replicas": 2, "numOfHosts": 0})), GPU, "2")]
#[case::ray_suspended_group(ray_group(json!({"replicas": 2, "suspend": true})), GPU, "0")]
#[case::ray_suspended_cluster(merged(&ray_group(json!({"replicas": 2})), &json!({"spec": {"suspend": true}})), GPU, "2")]
#[case::ray_default_maximum(merged(&ray_group(json!({"maxReplicas": i32::MAX})), &json!({"spec": {"enableInTreeAutoscaling": true}})), GPU, "unbounded")]
#[case::ray_autoscaler(ray(json!({"enableInTreeAutoscaling": true})), "memory", "512Mi")]
#[case::ray_own_autoscaler(ray(json!({"enableInTreeAutoscaling": true, "autoscalerOptions": {"resources": {"limits": {"cpu": 2}}}})), "memory", "0")]
#[case::ray_init_container(ray_group(json!({"replicas": 2})), "cpu", "400m")]
#[case::ray_default_submitter(ray_job(json!({})), "cpu", "500m")]
#[case::ray_sidecar_submitter(ray_job(json!({"submissionMode": "SidecarMode", "submitterPodTemplate": gpus(5)})), GPU, "1")]
#[case::ray_no_submitter(ray_job(json!({"submissionMode": "HTTPMode"})), "cpu", "0")]
#[case::ray_existing_cluster(ray_job(json!({"clusterSelector": {"ray.io/cluster": "a"}})), GPU, "0")]
#[case::xgboost(roles("v1", "XGBoostJob", "xgbReplicaSpecs"), GPU, "3")]
#[case::jax(roles("v1", "JAXJob", "jaxReplicaSpecs"), GPU, "3")]
#[case::paddle_is_not_elastic(merged(&roles("v1", "PaddleJob", "paddleReplicaSpecs"), &json!({"spec": {"elasticPolicy": {"maxReplicas": 9}}})), GPU, "3")]
#[case::pytorch_elastic_minimum(merged(&roles("v1", "PyTorchJob", "pytorchReplicaSpecs"), &json!({"spec": {"elasticPolicy": {"minReplicas": 3}}})), GPU, "7")]
#[case::mpi_has_no_default_worker(roles("v1", "MPIJob", "mpiReplicaSpecs"), GPU, "1")]
#[case::notebook(object("kubeflow.org/v1beta1", "Notebook", json!({"template": gpus(2)})), GPU, "2")]
#[case::leader_uses_the_worker_template(object("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", json!({"leaderWorkerTemplate": {"size": 3, "workerTemplate": gpus(2)}})), GPU, "6")]
#[case::volcano_default(object("batch.volcano.sh/v1alpha1", "Job", json!({"parallelism": 9, "template": gpus(1), "tasks": [{"template": gpus(1)}]})), GPU, "0")]
#[case::kruise_stateful_set(object("apps.kruise.io/v1beta1", "StatefulSet", json!({"replicas": 3, "template": gpus(2)})), GPU, "6")]
#[case::kruise_daemon_set(object("apps.kruise.io/v1alpha1", "DaemonSet", json!({"template": gpus(2)})), GPU, "2")]
#[case::spark_defaults(spark(json!({})), "memory", "4224Mi")]
#[case::spark_python(spark(json!({"type": "Python", "driver": {"memory": "4g"}, "executor": {"instances": 0}})), "memory", "5734Mi")]
#[case::spark_conf(spark(json!({"sparkConf": {"spark.executor.instances": "100", "spark.executor.cores": "2"}})), "cpu", "201")]
#[case::spark_field_beats_conf(spark(json!({"executor": {"instances": 3}, "sparkConf": {"spark.executor.instances": "100"}})), "cpu", "4")]
#[case::spark_factor_key_wins(spark(json!({"memoryOverheadFactor": "2", "executor": {"instances": 0}, "sparkConf": {"spark.kubernetes.memoryOverheadFactor": "0.5"}})), "memory", "1536Mi")]
#[case::spark_executor_extras(spark(json!({"type": "Python", "driver": {"memoryOverhead": "0"}, "executor": {"instances": 1, "memoryOverhead": "1G"},
    "sparkConf": {"spark.executor.pyspark.memory": "1gb", "spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "1073741824"}})), "memory", "5Gi")]
#[case::spark_devices_in_conf(spark(json!({"sparkConf": {"spark.executor.resource.gpu.amount": "2", "spark.executor.resource.gpu.vendor": "nvidia.com"}})), GPU, "4")]
#[case::spark_template_and_sidecar(spark(json!({"executor": {"template": gpus(1), "sidecars": gpus(2)["spec"]["containers"]}})), GPU, "6")]
#[case::spark_dynamic_by_conf(spark(json!({"dynamicAllocation": {"enabled": false}, "sparkConf": {"spark.dynamicAllocation.enabled": "true"}})), "cpu", "unbounded")]
#[case::spark_bounds_of_a_disabled_block(spark(json!({"dynamicAllocation": {"maxExecutors": 4}, "sparkConf": {"spark.dynamicAllocation.enabled": "true"}})), "cpu", "unbounded")]
#[case::spark_no_gpu_leaves_the_conf(spark(json!({"executor": {"gpu": {"name": GPU, "quantity": 0}}, "sparkConf": {"spark.executor.resource.gpu.amount": "2", "spark.executor.resource.gpu.vendor": "nvidia.com"}})), GPU, "4")]
#[case::spark_runs_one_at_a_time(scheduled_spark("Forbid"), "cpu", "3")]
#[case::spark_runs_overlap(scheduled_spark("Allow"), "cpu", "unbounded")]
#[case::flink_one_slot(flink(json!({})), "cpu", "5")]
#[case::flink_nested_slots(flink(json!({"flinkConfiguration": {"taskmanager": {"numberOfTaskSlots": 3}}})), "cpu", "3")]
#[case::flink_replicas_win(flink(json!({"taskManager": {"replicas": 2}, "job": {"parallelism": 99}})), "cpu", "3")]
#[case::flink_overrides(flink(json!({"flinkConfiguration": {"pipeline.jobvertex-parallelism-overrides": "a:2, b:9"}})), "cpu", "10")]
#[case::flink_autoscaler(flink(json!({"flinkConfiguration": {"job.autoscaler.enabled": "true"}})), "cpu", "201")]
#[case::flink_autoscaler_quota(flink(json!({"flinkConfiguration": {"job.autoscaler": {"enabled": true, "quota.cpu": "7"}}})), "cpu", "8")]
#[case::flink_session(flink(json!({"job": null})), "cpu", "unbounded")]
#[case::flink_bounded_session(flink(json!({"job": null, "flinkConfiguration": {"slotmanager.number-of-slots.max": "6"}})), "cpu", "7")]
#[case::flink_standalone_session(flink(json!({"job": null, "mode": "standalone", "taskManager": {"replicas": 2}})), "cpu", "3")]
#[case::flink_quantities(flink(json!({"jobManager": {"resource": {"memory": "1.5g"}}, "taskManager": {"resource": {"memory": "1Gi"}}})), "memory", "5794967296")]
#[case::flink_resources_replace_resource(flink(json!({"taskManager": {"resources": {"limits": {"cpu": 3}}}})), "cpu", "13")]
#[case::flink_templates_merge_by_position(flink(json!({"podTemplate": gpus(1), "taskManager": {"podTemplate": gpus(2)}})), GPU, "9")]
#[case::flink_external_resource(flink(json!({"flinkConfiguration": {"external-resources": "gpu", "external-resource.gpu.amount": "2", "external-resource.gpu.kubernetes.config-key": GPU}})), GPU, "8")]
#[case::knative_no_ceiling(knative(json!({})), GPU, "unbounded")]
#[case::knative_zero(knative(json!({"autoscaling.knative.dev/max-scale": "0"})), GPU, "unbounded")]
#[case::knative_older_spelling(knative(json!({"autoscaling.knative.dev/maxScale": "4"})), "cpu", "100m")]
#[case::knative_initial_scale(knative(json!({"autoscaling.knative.dev/max-scale": "4", "autoscaling.knative.dev/initial-scale": "6"})), GPU, "6")]
#[case::kserve_no_ceiling(kserve("Knative", json!({"predictor": gpus(1)["spec"]})), GPU, "unbounded")]
#[case::kserve_standard(kserve("Standard", json!({"predictor": merged(&gpus(1)["spec"], &json!({"minReplicas": 3}))})), GPU, "3")]
#[case::kserve_defaults(kserve("RawDeployment", json!({"predictor": {"sklearn": {}, "logger": {}}, "explainer": {"art": {}}})), "cpu", "2100m")]
#[case::kserve_model_mesh(kserve("ModelMesh", json!({"predictor": gpus(1)["spec"], "transformer": merged(&gpus(2)["spec"], &json!({"maxReplicas": 2}))})), GPU, "4")]
#[case::kserve_canary(kserve("Standard", json!({"predictor": {"minReplicas": 10}, "canary": [{"trafficPercent": 15, "predictor": gpus(1)["spec"]}]})), GPU, "2")]
#[case::kserve_multi_node(kserve("Standard", json!({"predictor": {"model": {}, "workerSpec": {"tensorParallelSize": 4, "pipelineParallelSize": 2}}})), GPU, "8")]
#[case::keda_default(scaled_job(json!({})), GPU, "200")]
#[case::keda_minimum_only(scaled_job(json!({"minReplicaCount": 5})), GPU, "210")]
#[case::keda_maximum(scaled_job(json!({"minReplicaCount": 2, "maxReplicaCount": 3})), GPU, "6")]
#[case::keda_custom(scaled_job(json!({"maxReplicaCount": 3, "scalingStrategy": {"strategy": "custom"}})), GPU, "unbounded")]
#[case::wrapper_ignores_pod_sets_of_a_known_kind(object("workload.codeflare.dev/v1beta2", "AppWrapper",
    json!({"components": [{"template": ray_group(json!({"replicas": 5})), "podSets": [{"replicas": 1, "path": "template.spec.workerGroupSpecs[0].template"}]}]})), GPU, "5")]
#[case::wrapper_of_an_unknown_kind(object("workload.codeflare.dev/v1beta2", "AppWrapper",
    json!({"components": [{"template": fleet(&json!({"pools": [gpus(2)]})), "podSets": [{"replicas": 3, "path": "template.spec.pools[0]"}]}]})), GPU, "6")]
fn totals(#[case] workload: Value, #[case] resource: &str, #[case] total: &str) {
    assert_total(&[], &workload, resource, total);
}

pub fn cluster_scoped(object: Value) -> Value {
    merged(&object, &json!({"metadata": {"namespace": null}}))
}

fn train_job(kind: &str) -> Value {
    let trainer = json!({"numNodes": 4, "resourcesPerNode": {"limits": {GPU: 2}}});
    object(
        "trainer.kubeflow.org/v1alpha1",
        "TrainJob",
        json!({"runtimeRef": {"name": "web", "kind": kind}, "trainer": trainer}),
    )
}

fn argo_with_reference() -> Value {
    object(
        "argoproj.io/v1alpha1",
        "Rollout",
        json!({"replicas": 3, "workloadRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}}),
    )
}

#[test]
fn a_template_may_come_from_another_object() {
    let job = |name: &str, step: &str| {
        let pod = json!({"spec": {"containers": [{"name": "node"}]}});
        json!({"name": name, "template": {"metadata": {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": step}}, "spec": {"template": pod}}})
    };
    let jobs = json!({"spec": {"replicatedJobs": [job("node", ""), job("launcher", "trainer")]}});
    let mpi = object(
        "trainer.kubeflow.org/v1alpha1",
        "TrainingRuntime",
        json!({"mlPolicy": {"mpi": {"runLauncherAsNode": true}}, "template": jobs}),
    );
    assert_total(&[mpi], &train_job("TrainingRuntime"), GPU, "8");
    assert_total(
        &[object("apps/v1", "Deployment", json!({"replicas": 0, "template": gpus(2)}))],
        &argo_with_reference(),
        GPU,
        "6",
    );

    let runtime = |name: &str, count: i64, priority: i64| {
        let containers = json!([{"name": "kserve-container", "resources": {"limits": {GPU: count}}}]);
        let spec = json!({"containers": containers, "supportedModelFormats": [{"name": "llm", "autoSelect": true, "priority": priority}]});
        merged(
            &cluster_scoped(object("serving.kserve.io/v1alpha1", "ClusterServingRuntime", spec)),
            &json!({"metadata": {"name": name}}),
        )
    };
    let runtimes = [runtime("a", 1, 1), runtime("b", 4, 2)];
    let service = |model: Value| {
        kserve(
            "Standard",
            json!({"predictor": {"model": merged(&json!({"modelFormat": {"name": "llm"}}), &model)}}),
        )
    };
    assert_total(&runtimes, &service(json!({})), GPU, "4");
    assert_total(&runtimes, &service(json!({"runtime": "a"})), GPU, "1");
    assert_total(&runtimes, &service(json!({"runtime": "b", "resources": {"limits": {GPU: 2}}})), GPU, "2");
    validate_in(&[], &create(&service(json!({}))), &cap(GPU, 0)).warns("no ServingRuntime was found");
}

#[rstest]
#[case(train_job(""), "spec.runtimeRef.name: the ClusterTrainingRuntime \"web\" does not exist")]
#[case(argo_with_reference(), "spec.workloadRef.name: the Deployment \"web\" does not exist")]
#[case(kserve("Standard", json!({"predictor": {"model": {"runtime": "gone"}}})), "spec.predictor.model.runtime: the ClusterServingRuntime \"gone\"")]
fn a_missing_reference_is_named(#[case] workload: Value, #[case] expected: &str) {
    validate_in(&[], &create(&workload), &cap(GPU, 99)).warns(expected);
}

#[rstest]
#[case(ray_group(json!({"replicas": "3"})), "spec.workerGroupSpecs[0].replicas: expected a whole number")]
#[case(ray_group(json!({"minReplicas": -1})), "spec.workerGroupSpecs[0].minReplicas: expected a count of 0 or more")]
#[case(ray_group(json!({"replicas": i64::MAX / 2, "numOfHosts": 3})), "spec.workerGroupSpecs[0].numOfHosts: the number of Pods does not fit 64 bits")]
#[case(ray_group(json!({"template": gpus(-1)})), "limits[nvidia.com/gpu]: expected an amount of 0 or more")]
#[case(ray(json!({"workerGroupSpecs": {}})), "spec.workerGroupSpecs: expected a list")]
#[case(object("apps/v1", "Deployment", json!({"replicas": -1})), "spec.replicas: expected a count of 0 or more")]
#[case(object("kubeflow.org/v1", "TFJob", json!({"tfReplicaSpecs": 1})), "spec.tfReplicaSpecs: expected a list or an object")]
#[case(spark(json!({"driver": {"memory": "1.5g"}})), "spec.driver.memory: expected a size as Spark writes it")]
#[case(spark(json!({"sparkConf": {"spark.executor.instances": "many"}})), "spec.sparkConf[spark.executor.instances]: expected a count")]
#[case(flink(json!({"jobManager": {"resource": {"memory": "lots"}}})), "spec.jobManager.resource.memory: expected a size")]
#[case(knative(json!({"autoscaling.knative.dev/max-scale": "-1"})), "annotations[autoscaling.knative.dev/max-scale]: expected a count")]
fn a_bad_value_is_named(#[case] workload: Value, #[case] expected: &str) {
    validate(&create(&workload), &cap(GPU, 99)).is_denied(400, expected);
}

#[test]
fn a_denial_shows_its_sum_and_the_field_to_lower() {
    let workers = json!([{"groupName": "small", "replicas": 2, "template": gpus(1)}, {"groupName": "big", "replicas": 3, "numOfHosts": 2, "template": gpus(7)}]);
    let request = create(&ray(json!({"workerGroupSpecs": workers})));
    assert_eq!(
        validate(&request, &cap(GPU, 8)).message(),
        "spec.workerGroupSpecs[1].replicas: the replicas request 44 of nvidia.com/gpu in total, more than the 8 that rule \"caps\" allows \
         (maxResources): group big: 3 × 2 hosts × 7 = 42, group small: 2 × 1 = 2; lower the replicas or their requests"
    );
    validate(&request, &cap(GPU, 6)).is_denied(
        403,
        "spec.workerGroupSpecs[1].template.spec.containers[0].resources.limits[nvidia.com/gpu]: ",
    );
    validate(&request, &rule(&json!({"maxReplicas": 8})))
        .is_denied(403, "9 replicas are more than the 8 that rule \"caps\" allows (maxReplicas): head: 1, group small: 2, group big: 3 × 2 hosts");
}

#[test]
fn a_part_with_no_ceiling_is_over_only_the_caps_on_what_it_requests() {
    let open = merged(&ray_group(json!({})), &json!({"spec": {"enableInTreeAutoscaling": true}}));
    validate(&create(&open), &cap(GPU, 8)).is_denied(403, "spec.workerGroupSpecs[0].maxReplicas: ");
    validate(&create(&open), &rule(&json!({"maxReplicas": u32::MAX})))
        .is_denied(403, "maxReplicas: the replicas have no ceiling");
    validate(&create(&open), &cap("example.com/tpu", 0)).passes();
    validate(&update(&open, &merged(&open, &json!({"spec": {"rayVersion": "3"}}))), &cap(GPU, 8)).passes();
    let mut larger = open.clone();
    larger["spec"]["workerGroupSpecs"][0]["numOfHosts"] = 2.into();
    validate(&update(&open, &larger), &cap(GPU, 8)).is_denied(403, "no ceiling × 2 hosts × 1");
}

#[test]
fn a_rule_tells_kinds_apart_by_group_and_not_by_version() {
    let only = |api_version: &str, kind: &str| {
        rule(&json!({"kinds": [{"apiVersion": api_version, "kind": kind}], "maxResources": {GPU: 0}}))
    };
    let volcano = create(&object(
        "batch.volcano.sh/v1alpha1",
        "Job",
        json!({"tasks": [{"replicas": 1, "template": gpus(1)}]}),
    ));
    validate(&volcano, &only("batch/v1", "Job")).passes();
    validate(&volcano, &only("batch.volcano.sh/v1alpha1", "Job")).is_denied(403, "task 0: 1 × 1 = 1");
    validate(&create(&ray_job(json!({}))), &only("ray.io/v1", "RayJob")).is_denied(403, "head: 1 × 1 = 1");
}

#[rstest]
#[case(object("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", json!({"replicas": 1, "leaderWorkerTemplate": {"size": 4, "workerTemplate": gpus(1)}})), "leaderworkersets", 2)]
#[case(object("kubeflow.org/v1", "PyTorchJob", json!({"pytorchReplicaSpecs": {"Master": {"template": gpus(1)}, "Worker": {"template": gpus(1)}}})), "pytorchjobs", 7)]
#[case(object("v1", "ReplicationController", json!({"replicas": 1, "template": gpus(1)})), "replicationcontrollers", 8)]
#[case(object("apps.kruise.io/v1alpha1", "CloneSet", json!({"replicas": 1, "template": gpus(1)})), "clonesets", 8)]
#[case(object("argoproj.io/v1alpha1", "Rollout", json!({"template": gpus(1)})), "rollouts", 8)]
#[case(flink(json!({"podTemplate": gpus(1), "taskManager": {"replicas": 1}})), "flinkdeployments", 7)]
fn caps_hold_through_scale(#[case] workload: Value, #[case] plural: &str, #[case] most: i64) {
    let scale = |to, settings: &Value| {
        validate_in(std::slice::from_ref(&workload), &scale_of(&workload, plural, 1, to), settings)
    };
    for settings in [cap(GPU, 8), rule(&json!({"maxReplicas": 8}))] {
        scale(most, &settings).passes();
        scale(most + 1, &settings).is_denied(403, "spec.replicas: ");
    }
    assert_eq!(
        scale(99, &rule(&json!({"maxReplicas": 8, "overMaxReplicas": "clamp"}))).mutated()["spec"]["replicas"],
        most
    );
}

#[test]
fn what_a_kind_cannot_do_is_said() {
    let clamp = rule(&json!({"maxReplicas": 2, "overMaxReplicas": "clamp"}));
    validate(&create(&ray_group(json!({"replicas": 9}))), &clamp)
        .is_denied(403, "it cannot be clamped: this kind has no single count");
    let clone_set =
        |replicas: i64| object("apps.kruise.io/v1beta1", "CloneSet", json!({"replicas": replicas}));
    assert_eq!(validate(&create(&clone_set(9)), &clamp).mutated(), &clone_set(2));
    let healthy = json!({"requireHealthyToGrow": true});
    validate(&update(&clone_set(1), &clone_set(2)), &rule(&healthy)).warns("has no health check");
    let listed =
        rule(&merged(&healthy, &json!({"kinds": [{"apiVersion": "ray.io/v1", "kind": "RayCluster"}]})));
    assert!(validate_settings(&listed).unwrap_err().contains("healthInterpretation"));
}

#[test]
fn dependencies_are_found_in_every_template() {
    let needy = json!({"spec": {"imagePullSecrets": [{"name": "gone"}]}});
    let wrapper = |components: Value| {
        object("workload.codeflare.dev/v1beta2", "AppWrapper", json!({"components": components}))
    };
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "gone"}});
    let settings = rule(&json!({"requireDependencies": true}));
    for workload in [
        ray_group(json!({"template": needy})),
        spark(json!({"imagePullSecrets": ["gone"]})),
        spark(json!({"executor": {"envFrom": [{"secretRef": {"name": "gone"}}]}})),
        kserve("", json!({"transformer": needy["spec"]})),
        wrapper(json!([{"template": flink(json!({"podTemplate": needy}))}])),
    ] {
        validate_in(&[], &create(&workload), &settings).is_denied(403, "Secret gone in namespace demo");
    }
    validate(
        &create(&wrapper(json!([{"template": flink(json!({"podTemplate": needy}))}, {"template": secret}]))),
        &settings,
    )
    .passes();
}

fn with_renderer(settings: &Value, patch: &Value) -> Value {
    let pod_sets = json!([
        {"template": "spec.coordinator.template"},
        {"each": "spec.pools", "count": "workers", "maxCount": "autoscale.max", "template": "template"},
    ]);
    let kind = json!({"apiVersion": "media.example.com/v1", "kind": "Renderer", "resource": "renderfarms", "scale": true, "podSets": pod_sets});
    merged(settings, &json!({"workloadKinds": [merged(&kind, patch)]}))
}

#[test]
fn a_kind_of_ones_own_is_described_by_paths() {
    let renderer = |spec: Value| object("media.example.com/v1", "Renderer", spec);
    let (a, b) = (
        json!({"workers": 2, "template": gpus(2)}),
        json!({"workers": 1, "autoscale": {"max": 5}, "template": gpus(1)}),
    );
    let settings = |limit: i64| with_renderer(&cap(GPU, limit), &json!({}));
    assert_eq!(validate_settings(&settings(1)), Ok(()));
    for pools in [json!([a, b]), json!({"0": a, "1": b})] {
        let workload = renderer(json!({"coordinator": {"template": gpus(1)}, "pools": pools}));
        assert_eq!(validate(&create(&workload), &settings(10)).passes().warnings(), "");
        validate(&create(&workload), &settings(9)).is_denied(403, "autoscale.max: the replicas request 10");
        let scale = |from, to| {
            validate_in(
                std::slice::from_ref(&workload),
                &scale_of(&workload, "renderfarms", from, to),
                &settings(10),
            )
        };
        scale(1, 5).passes();
        scale(2, 3).is_denied(403, "request 12");
    }
    validate(&create(&renderer(json!({"pool": [a]}))), &settings(0)).warns("no Pod template was found");
    validate(&create(&renderer(json!({"pools": [{"workers": 3}]}))), &settings(0))
        .warns("spec.pools[0].template: there is no Pod template");
}

#[rstest]
#[case(json!({"pool": [{"template": gpus(1)}]}), "spec.pool[0].template.spec.containers")]
#[case(json!({"pools": [{"template": gpus(1)}, {"pod": gpus(1)}]}), "spec.pools[1].pod.spec.containers")]
#[case(json!({"cleanup": gpus(1)["spec"].take()}), "spec.cleanup.containers")]
fn containers_that_no_path_reaches_get_a_warning(#[case] beside: Value, #[case] field: &str) {
    let spec = merged(&json!({"coordinator": {"template": gpus(1)}}), &beside);
    let renderer = object("media.example.com/v1", "Renderer", spec);
    let components = json!({"components": [{"template": renderer}]});
    let wrapper = object("workload.codeflare.dev/v1beta2", "AppWrapper", components);
    for (workload, start) in [(renderer, ""), (wrapper, "spec.components[0].template.")] {
        validate(&create(&workload), &with_renderer(&cap(GPU, 8), &json!({})))
            .passes()
            .warns(&format!("{start}{field}: no Pod set leads to these containers"));
    }
}

#[test]
fn containers_in_a_status_get_no_warning() {
    let renderer = object("media.example.com/v1", "Renderer", json!({"coordinator": {"template": gpus(1)}}));
    let request = create(&merged(&renderer, &json!({"status": {"template": gpus(1)}})));
    assert_eq!(validate(&request, &with_renderer(&cap(GPU, 8), &json!({}))).passes().warnings(), "");
}

#[rstest]
#[case(json!({"podSets": []}), "workloadKinds[0].podSets: list at least one")]
#[case(json!({"podSets": [{"template": "spec.pools[0]"}]}), "podSets[0].template: expected keys joined by dots")]
#[case(json!({"podSets": [{"template": "a", "count": ".b"}]}), "podSets[0].count")]
#[case(json!({"podSets": [{"template": "a", "maxcount": "b"}]}), "did you mean \"maxCount\"?")]
#[case(json!({"resource": "Renderers"}), "resource: expected the plural name")]
#[case(json!({"apiVersion": "v1"}), "apiVersion: expected the group and version")]
fn bad_kinds(#[case] patch: Value, #[case] why: &str) {
    let message = validate_settings(&with_renderer(&json!({}), &patch)).unwrap_err();
    assert!(message.contains(why), "{message}");
}
