//! KServe's LLMInferenceService: groups of Pods that decode, perhaps others that prefill, and a router.

use super::llm_configs::{self, CONFIG, OLDER, Router, VERSION};
use crate::k8s::core;
use crate::kinds::common::prelude::*;
use crate::kinds::kubernetes::{DEPLOYMENT, REPLICA_SET, STATEFUL_SET};
use crate::kinds::leader_worker::LEADER_WORKER_SET;

const fn pod_spec(path: &'static str, label: &'static str) -> PodSetPaths<'static> {
    pods(path).shaped(Shape::PodSpec).called(label)
}

const SETS: &[PodSetPaths<'_>] = &[
    pod_spec("spec.template", "main"),
    pod_spec("spec.worker", "workers"),
    pod_spec("spec.prefill.template", "prefill"),
    pod_spec("spec.prefill.worker", "prefill workers"),
    pod_spec("spec.router.scheduler.template", "scheduler"),
    pod_spec("spec.router.scheduler.tokenizer.template", "tokenizer"),
];

pub const KINDS: &[Row] = &[Row {
    reader: Some(service),
    creates: &[DEPLOYMENT, REPLICA_SET, LEADER_WORKER_SET, STATEFUL_SET, core::POD],
    surges: true,
    validation_suffix: Some("-validation-"),
    gets: &[CONFIG],
    ..kind(VERSION, "LLMInferenceService", "llminferenceservices", SETS).also_in(OLDER)
}];

fn service<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let ([main, workers, prefill, prefill_workers, scheduler, tokenizer], mut size) =
        (workload.fixed_sets()?, Size::default());
    let object = llm_configs::layers(&workload.object, lookup, &mut size)?;
    add_role(&object, "spec", [main, workers], &mut size)?;
    if object.get("spec.prefill")?.is_set() {
        add_role(&object, "spec.prefill", [prefill, prefill_workers], &mut size)?;
    }
    let annotation = |key| workload.object.at("metadata.annotations")?.key(key);
    let class = annotation("serving.kserve.io/exp-dra-device-class")?.node.text()?;
    if !class.trim().is_empty() {
        let count = annotation("serving.kserve.io/exp-dra-device-count")?.text_count()?.unwrap_or(1).max(1);
        size.sets.iter_mut().for_each(|set| add_devices(&mut set.pod, class.trim(), count));
    }
    let uri = object.get("spec.model.uri")?.node.text()?;
    if !uri.is_empty() && !super::is_mounted(&uri) {
        size.sets.iter_mut().for_each(|set| set.pod.init_containers.push(super::helper()));
    }
    let router = Router::read(&object)?;
    if router.has_scheduler {
        let replicas = object.get("spec.router.scheduler.replicas")?;
        let mut pods = one_pod(&object, scheduler)?.times(replicas.count()?.unwrap_or(1), "", &replicas)?;
        pods.pod = merged(router.shipped_scheduler(), pods.pod);
        size.sets.push(pods);
    }
    if router.has_tokenizer {
        let pods = one_pod(&object, tokenizer)?;
        size.sets.push(Pods { pod: merged(Router::shipped_tokenizer(), pods.pod), ..pods });
    }
    Ok(size)
}

/// Adds the role at `path`: a Deployment, or a LeaderWorkerSet if it has a `worker`.
fn add_role<'a>(
    object: &Layers<'a>,
    path: &str,
    [leader, worker]: [&PodSet<'a>; 2],
    size: &mut Size<'a>,
) -> Result<(), Error> {
    let role = object.at(path)?;
    let (replicas, ceiling) = (role.get("replicas")?, role.get("scaling.maxReplicas")?);
    let (groups, field) = largest((replicas.count()?.unwrap_or(1), replicas), [(ceiling.count()?, ceiling)]);
    let has_workers = role.get("worker")?.is_set();
    let first = if has_workers && !role.get("template")?.is_set() { worker } else { leader };
    let mut leaders = one_pod(object, first)?.times(groups, "", &field)?;
    leaders.rename(leader.name.clone());
    let surge = Surge::read(&role.get("rolloutStrategy.maxSurge")?, if has_workers { 0 } else { 25 })?;
    leaders.surge = Some(if has_workers { surge.at_most(groups) } else { surge });
    size.sets.push(leaders);
    if has_workers {
        let (data, local) = (role.get("parallelism.data")?, role.get("parallelism.dataLocal")?);
        let (group_size, size_field) = match (data.count()?.unwrap_or(0), local.count()?.unwrap_or(0)) {
            (0, 0) => {
                role.get("parallelism.pipeline").and_then(|field| Ok((field.count()?.unwrap_or(1), field)))?
            }
            (ranks, per_pod) => (ranks / per_pod.max(1), data),
        };
        let workers = one_pod(object, worker)?.times(groups, "", &field)?;
        size.sets.push(workers.times(group_size.max(1) - 1, "workers", &size_field)?);
    }
    Ok(())
}

/// One Pod of `set`, over what the configs have in the same place.
fn one_pod<'a>(object: &Layers<'a>, set: &PodSet<'a>) -> Result<Pods<'a>, Error> {
    let (path, mut pods) = (set.paths.template.path, set.one_pod()?);
    for config in object.under.iter().rev() {
        pods.pod = merged(PodResources::read(config.node.at_path(path)?)?, pods.pod);
    }
    let role = object.at(path.rsplit_once('.').unwrap_or_default().0)?;
    pods.annotations.extend(role.at("annotations")?.iter().map(|annotations| annotations.node));
    Ok(pods)
}
