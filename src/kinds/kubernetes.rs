//! Kubernetes' own kinds.

use super::common::prelude::*;
use crate::k8s::core;

pub const CONTROLLER_REVISION: ApiResource<'_> =
    ApiResource::new("apps/v1", "ControllerRevision", "controllerrevisions");
pub const DEPLOYMENT: ApiResource<'_> = ApiResource::new("apps/v1", "Deployment", "deployments");
pub const JOB: ApiResource<'_> = ApiResource::new("batch/v1", "Job", "jobs");
pub const POD_TEMPLATE: ApiResource<'_> = ApiResource::new("v1", "PodTemplate", "podtemplates");
pub const REPLICA_SET: ApiResource<'_> = ApiResource::new("apps/v1", "ReplicaSet", "replicasets");
pub const STATEFUL_SET: ApiResource<'_> = ApiResource::new("apps/v1", "StatefulSet", "statefulsets");

pub const ONE_POD: &[PodSetPaths<'_>] = &[pods("spec.template")];
pub const REPLICAS: &[PodSetPaths<'_>] = &[pods("spec.template").count(&["spec.replicas"])];
pub const SCALE: Option<&str> = Some("spec.replicas");

pub const ACTIVE_DEADLINE: Ending<'_> = deadline("spec.activeDeadlineSeconds");

pub const REVISION_HASH: Option<Revision> = Some(Revision::Label("controller-revision-hash"));

pub const ROLLBACK_ANNOTATION: &str = "deprecated.deployment.rollback.to";

pub const KINDS: &[Row] = &[
    Row { is_pod: true, ..of(core::POD, &[pods("")]).ends(ACTIVE_DEADLINE) },
    Row {
        reader: Some(deployment),
        scale: SCALE,
        controller: Some("deployment-controller"),
        creates: &[REPLICA_SET],
        revision: Some(Revision::Child),
        surges: true,
        history: Some(REPLICA_SET),
        rollback_annotation: Some(ROLLBACK_ANNOTATION),
        ..of(DEPLOYMENT, REPLICAS)
    },
    Row { scale: SCALE, controller: Some("replicaset-controller"), keeps_pods, ..of(REPLICA_SET, REPLICAS) },
    Row {
        scale: SCALE,
        controller: Some("statefulset-controller"),
        revision: REVISION_HASH,
        history: Some(CONTROLLER_REVISION),
        ..of(STATEFUL_SET, REPLICAS)
    },
    Row { controller: Some("daemon-set-controller"), ..daemon_set("apps/v1") },
    Row {
        controller: Some("job-controller"),
        refuses_clamp: elastic_indexed_job,
        ..of(JOB, &[pods("spec.template").count(&["spec.parallelism"]).completions("spec.completions")])
            .ends(ACTIVE_DEADLINE)
    },
    Row {
        reader: Some(cron_job),
        controller: Some("cronjob-controller"),
        creates: &[JOB],
        has_manual_children: true,
        ..kind("batch/v1", "CronJob", "cronjobs", &[CRON_JOB]).ends(Ending {
            queue_labels: "spec.jobTemplate.metadata.labels",
            ..deadline("spec.jobTemplate.spec.activeDeadlineSeconds")
        })
    },
    Row {
        scale: SCALE,
        controller: Some("replication-controller"),
        keeps_pods,
        ..kind("v1", "ReplicationController", "replicationcontrollers", REPLICAS)
    },
    Row { is_workload: false, ..of(POD_TEMPLATE, &[pods("template")]) },
];

const CRON_JOB: PodSetPaths<'_> = pods("spec.jobTemplate.spec.template")
    .count(&["spec.jobTemplate.spec.parallelism"])
    .completions("spec.jobTemplate.spec.completions");

pub const fn daemon_set(api_version: &'static str) -> Row {
    Row {
        reader: Some(one_node),
        runs_on_each_node: true,
        ..kind(api_version, "DaemonSet", "daemonsets", ONE_POD)
    }
}

fn deployment<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let strategy = workload.object.at("spec.strategy")?;
    let surge = (!strategy.node.field("type")?.is("Recreate"))
        .then(|| Surge::read(&strategy.at("rollingUpdate.maxSurge")?, 25));
    Ok(workload.size_by_paths()?.with_largest_surge(surge.transpose()?))
}

fn one_node<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = workload.size_by_paths()?;
    let message = "a DaemonSet runs one Pod on each node, and only one was counted; limit its nodes with a nodeSelector";
    size.note_repeat(&workload.object.path_of("spec.template"), message);
    Ok(size)
}

fn cron_job<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let (mut size, policy) = (workload.size_by_paths()?, workload.object.at("spec.concurrencyPolicy")?);
    if !policy.node.is("Forbid") && !policy.node.is("Replace") {
        let message = "runs may overlap, and only one was counted; set this to Forbid or Replace";
        size.note_repeat(&policy.path, message);
    }
    Ok(size)
}

/// These controllers have no rollouts, and never replace a running Pod.
fn keeps_pods(stored: Node<'_>, _: Node<'_>) -> Option<&'static str> {
    (stored.get("spec").get("replicas").raw() != "0").then_some("delete them, or use a Deployment")
}

fn elastic_indexed_job(stored: Node<'_>, sent: Node<'_>) -> Option<&'static str> {
    let completions = |job: Node<'_>| job.get("spec").get("completions").int().ok().flatten();
    (sent.get("spec").get("completionMode").is("Indexed") && completions(stored) != completions(sent))
        .then_some("the completions of an Indexed Job can only change together with its parallelism")
}
