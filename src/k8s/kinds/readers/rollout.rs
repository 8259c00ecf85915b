//! Kinds whose rollouts add Pods: Deployment, Kruise's CloneSet and Argo's Rollout.

use super::{Container, Error, Field, PodResources, Size, SizeError, Sizing, WorkloadKind};
use crate::k8s::kinds::{self, Surge};
use crate::k8s::split_api_version;

pub fn deployment(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let strategy = object.at("spec.strategy")?;
    let surge = (!strategy.node.field("type")?.is("Recreate"))
        .then(|| Surge::read(&strategy.at("rollingUpdate.maxSurge")?, 25));
    Ok(with_surge(kind, object, surge.transpose()?)?)
}

pub fn clone_set(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let strategy = object.at("spec.updateStrategy")?;
    let surge = strategy.at("rollingUpdate.maxSurge")?.or(strategy.at("maxSurge")?);
    Ok(with_surge(kind, object, [Surge::read(&surge, 0)?])?)
}

pub fn argo(kind: &WorkloadKind<'_>, object: &Field<'_>, sizing: &dyn Sizing) -> Result<Size, SizeError> {
    let (canary, blue_green) = (object.at("spec.strategy.canary")?, object.at("spec.strategy.blueGreen")?);
    let full_copy = if blue_green.is_set() || canary.at("trafficRouting")?.is_set() { 100 } else { 0 };
    let mut surges = vec![
        Surge::read(&canary.at("maxSurge")?, 25)?,
        Surge::read(&canary.at("minPodsPerReplicaSet")?, 0)?,
        Surge::read(&blue_green.at("previewReplicaCount")?, full_copy)?,
    ];
    let mut experiment = None;
    for (_, step) in canary.at("steps")?.items("")? {
        surges.push(Surge::read(&step.at("setCanaryScale.replicas")?, 0)?);
        experiment = experiment.or(Some(step.at("experiment")?).filter(Field::is_set));
    }
    let mut size = with_surge(kind, object, surges)?;
    if let Some(experiment) = experiment {
        size.note_repeat(&experiment.path, "the Pods of an experiment were not counted; keep them few");
    }
    let reference = object.at("spec.workloadRef")?;
    if reference.is_set() && sizing.needs_more_than(&Container::default()) {
        let pod = referenced_pod(kind, &reference, sizing)?;
        for set in &mut size.sets {
            (set.pod, set.pod_field) = (pod.clone(), reference.path.clone());
        }
    }
    Ok(size)
}

/// The Pod template of the object that `workloadRef` names.
fn referenced_pod(
    kind: &WorkloadKind<'_>,
    reference: &Field<'_>,
    sizing: &dyn Sizing,
) -> Result<PodResources, SizeError> {
    let [api_version, referenced, name] = reference.node.fields(["apiVersion", "kind", "name"])?;
    let (api_version, referenced) = (api_version.text()?, referenced.text()?);
    let row = kinds::find(split_api_version(&api_version).0, &referenced)
        .filter(|row| kind.gets.contains(&row.resource));
    let Some((row, template)) = row.and_then(|row| Some((row, row.native_template()?))) else {
        return Err(reference.node.error("expected a Deployment, a ReplicaSet or a PodTemplate").into());
    };
    sizing.read_reference(&reference.path_of("name"), (&row.resource, true), &name.text()?, |workload| {
        PodResources::of_template(workload.at_path(template)?)
    })
}

/// The size by the kind's paths, with the largest of `surges`.
fn with_surge(
    kind: &WorkloadKind<'_>,
    object: &Field<'_>,
    surges: impl IntoIterator<Item = Surge>,
) -> Result<Size, Error> {
    let mut size = kind.pod_sets.size(object)?;
    if let Some(set) = size.sets.first_mut() {
        set.surge = surges.into_iter().max_by_key(|surge| surge.pods(set.count.max(1)));
    }
    Ok(size)
}
