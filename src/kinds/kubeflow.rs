//! Kubeflow's training operator, MPI operator and Notebook.

use super::common::prelude::*;
use super::kubernetes::{JOB, ONE_POD, STATEFUL_SET};

const VERSION: &str = "kubeflow.org/v1";

pub const KINDS: &[Row] = &[
    Row {
        reader: Some(pytorch_job),
        scale: Some("spec.pytorchReplicaSpecs.Worker.replicas"),
        ..job(VERSION, "PyTorchJob", "pytorchjobs", &[roles("spec.pytorchReplicaSpecs")])
    },
    job(VERSION, "TFJob", "tfjobs", &[roles("spec.tfReplicaSpecs")]),
    job(VERSION, "XGBoostJob", "xgboostjobs", &[roles("spec.xgbReplicaSpecs")]),
    Row {
        scale: Some("spec.paddleReplicaSpecs.Worker.replicas"),
        ..job(VERSION, "PaddleJob", "paddlejobs", &[roles("spec.paddleReplicaSpecs")])
    },
    Row {
        scale: Some("spec.jaxReplicaSpecs.Worker.replicas"),
        ..job(VERSION, "JAXJob", "jaxjobs", &[roles("spec.jaxReplicaSpecs")])
    },
    Row {
        reader: Some(mpi_job),
        creates: &[JOB],
        ..job("kubeflow.org/v2beta1", "MPIJob", "mpijobs", &[roles("spec.mpiReplicaSpecs")]).also_in(&["v1"])
    },
    Row {
        creates: &[STATEFUL_SET],
        ..kind(VERSION, "Notebook", "notebooks", ONE_POD).also_in(&["v1beta1", "v1alpha1"])
    },
];

const fn job(
    api_version: &'static str,
    name: &'static str,
    plural: &'static str,
    roles: &'static [PodSetPaths<'static>],
) -> Row {
    kind(api_version, name, plural, roles).ends(deadline("spec.runPolicy.activeDeadlineSeconds"))
}

/// A map from a role to its Pods.
const fn roles(map: &str) -> PodSetPaths<'_> {
    pods("template").each_member(map).count(&["replicas"])
}

/// An elastic job can grow to the ceiling of its `elasticPolicy`.
fn pytorch_job<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let elastic = workload.object.at("spec.elasticPolicy")?;
    let ceiling = elastic.at("maxReplicas")?.or(elastic.at("minReplicas")?);
    let mut size = with_workers(workload, |replicas| {
        Ok(largest((replicas.count()?.unwrap_or(1), replicas), [(ceiling.count()?, ceiling.clone())]))
    })?;
    // A worker waits for the master in an init container.
    if workload.sets.iter().any(|role| role.name.eq_ignore_ascii_case("master")) {
        add_init_container(&mut size, "worker", &Container::injected(50, 10));
    }
    Ok(size)
}

/// Unlike in the other kinds, there are no workers by default.
fn mpi_job<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = with_workers(workload, |replicas| Ok((replicas.count()?.unwrap_or(0), replicas)))?;
    // The training operator, which serves v1, copies kubectl into the launcher.
    if workload.object.node.get("apiVersion").is(VERSION) {
        let delivery = Container::injected(100, 512).with("ephemeral-storage", 5 << 30);
        add_init_container(&mut size, "launcher", &delivery);
    }
    Ok(size)
}

fn add_init_container(size: &mut Size<'_>, role: &str, container: &Container) {
    for set in size.sets.iter_mut().filter(|set| set.name.eq_ignore_ascii_case(role)) {
        set.pod.init_containers.push(container.clone());
    }
}

/// The size by the kind's paths, except that `workers` turns the workers' `replicas` into their count.
fn with_workers<'a>(
    workload: &Workload<'a>,
    workers: impl Fn(Field<'a>) -> Result<(i64, Field<'a>), Error>,
) -> Counted<'a> {
    let mut size = Size::default();
    for role in &workload.sets {
        // The controller ignores the letter case of a role.
        size.sets.push(if role.name.eq_ignore_ascii_case("worker") {
            let (count, field) = workers(role.item.at("replicas")?)?;
            role.one_pod()?.times(count, "", &field)?
        } else {
            role.counted(&workload.object)?
        });
    }
    Ok(size)
}
