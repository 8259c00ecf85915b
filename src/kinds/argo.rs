//! Argo Rollouts' Rollout.

use super::common::prelude::*;
use super::kubernetes::{DEPLOYMENT, POD_TEMPLATE, REPLICA_SET, REPLICAS, SCALE};
use crate::k8s::split_api_version;

/// In seconds. Rollouts do not follow each other as fast as that.
const DEFAULT_SCALE_DOWN_DELAY: i64 = 30;

pub const KINDS: &[Row] = &[Row {
    reader: Some(rollout),
    scale: SCALE,
    creates: &[REPLICA_SET],
    revision: Some(Revision::Child),
    surges: true,
    history: Some(REPLICA_SET),
    gets: &[DEPLOYMENT, REPLICA_SET, POD_TEMPLATE],
    ..kind("argoproj.io/v1alpha1", "Rollout", "rollouts", REPLICAS)
}];

fn rollout<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let spec = workload.object.at("spec")?;
    let (canary, blue_green) = (spec.at("strategy.canary")?, spec.at("strategy.blueGreen")?);
    let full_copy = if blue_green.is_set() || canary.at("trafficRouting")?.is_set() { 100 } else { 0 };
    let mut surges = vec![
        Surge::read(&canary.at("maxSurge")?, 25)?,
        Surge::read(&canary.at("minPodsPerReplicaSet")?, 0)?,
        Surge::read(&blue_green.at("previewReplicaCount")?, full_copy)?,
    ];
    let replicas = spec.at("replicas")?.count()?.unwrap_or(1);
    let mut rollout_pods = surges.iter().map(|surge| surge.pods(replicas)).max().unwrap_or(0);
    let full_weight = canary.at("trafficRouting.maxTrafficWeight")?.count()?.unwrap_or(100);
    for step in canary.at("steps")?.items()? {
        let weight = step.at("setCanaryScale.weight")?;
        let percent = div_ceil(weight.count()?.unwrap_or(0).saturating_mul(full_copy), full_weight);
        for scale in
            [Surge::read(&step.at("setCanaryScale.replicas")?, 0)?, Surge::of_percent(&weight, percent)]
        {
            rollout_pods = rollout_pods.max(scale.pods(replicas));
            surges.push(scale);
        }
        // An experiment runs further Pods of the same templates while the rollout waits.
        let (templates, mut pods) = (step.at("experiment.templates")?, rollout_pods);
        for template in templates.items()? {
            pods = pods.saturating_add(template.at("replicas")?.count()?.unwrap_or(1));
        }
        surges.extend(templates.is_set().then(|| Surge::of_pods(&templates, pods)));
    }
    let mut size = workload.size_by_paths()?.with_largest_surge(surges);
    let strategy = blue_green.or(canary);
    let delay = strategy.at("scaleDownDelaySeconds")?;
    if full_copy > 0
        && delay.count()? > Some(DEFAULT_SCALE_DOWN_DELAY)
        && strategy.at("scaleDownDelayRevisionLimit")?.count()?.is_none_or(|limit| limit > 1)
    {
        let message = "each old ReplicaSet keeps all its Pods for this long, and only one was counted; \
                       set scaleDownDelayRevisionLimit to 1";
        size.note_repeat(&delay.path, message);
    }
    let reference = spec.at("workloadRef")?;
    if reference.is_set() && lookup.needs_requests() {
        let Some(referenced) = size.unless_missing(referenced_pod(workload, &reference, lookup))? else {
            return Ok(size);
        };
        for set in &mut size.sets {
            (set.pod, set.annotations) = (referenced.pod.clone(), referenced.annotations.clone());
            set.templates = referenced.templates.clone();
            set.point_at(&reference);
        }
    }
    Ok(size)
}

/// One Pod of the object that `workloadRef` names.
fn referenced_pod<'a>(
    rollout: &Workload<'a>,
    reference: &Field<'a>,
    lookup: &Lookup<'a, '_>,
) -> Result<Pods<'a>, SizeError> {
    let [api_version, kind, name] = reference.node.fields(["apiVersion", "kind", "name"])?;
    let row = super::find(split_api_version(&api_version.text()?).0, &kind.text()?);
    let row = row.filter(|row| rollout.kind.gets.contains(&row.resource));
    let Some((row, paths)) = row.and_then(|row| Some((row, row.only_pod_set()?))) else {
        return Err(reference.node.error("expected a Deployment, a ReplicaSet or a PodTemplate").into());
    };
    lookup.read_reference(&reference.path_of("name"), &row.resource, &name.text()?, |object| {
        Pods::of_pod(object.at_path(paths.template.path)?)
    })
}
