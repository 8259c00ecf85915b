//! Tekton's TaskRun: one Pod. Its steps run in turn, but the Pod requests their sum.

use super::common::prelude::*;
use crate::k8s::Quantity;

const PART: PodSetPaths<'_> =
    pods("computeResources").shaped(Shape::Resources).references(&[("", Reference::Container)]);

/// The reader makes one Pod of these.
const PARTS: &[PodSetPaths<'_>] = &[
    pods("spec.computeResources").shaped(Shape::Shares),
    pods("spec.taskSpec.stepTemplate.computeResources").shaped(Shape::Resources),
    PART.each("spec.taskSpec.steps"),
    PART.each("spec.stepSpecs"),
    PART.each("spec.taskSpec.sidecars"),
    PART.each("spec.sidecarSpecs"),
];

/// The TaskRuns of a pipeline are summed only as Pods.
pub const KINDS: &[Row] = &[Row {
    reader: Some(task_run),
    is_summed_at_apply: false,
    // A workspace is left out, since Tekton may make its claim only after the TaskRun.
    references: &[
        ("spec", Reference::Pod),
        ("spec.podTemplate", Reference::Pod),
        ("spec.podTemplate", Reference::Container),
        ("spec.taskSpec", Reference::Pod),
        ("spec.taskSpec.stepTemplate", Reference::Container),
    ],
    ..kind("tekton.dev/v1", "TaskRun", "taskruns", PARTS).ends(ENDING)
}];

/// The timeout is for one attempt.
const ENDING: Ending<'_> = Ending {
    notation: Notation::Duration,
    default_seconds: Some(3600),
    total: |run, seconds| with_retries(seconds.first().copied(), run.at_path("spec.retries")?),
    ..deadline("spec.timeout").without_kueue()
};

fn task_run<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let (spec, mut size) = (workload.object.at("spec")?, Size::default());
    size.note_if_set(
        &spec,
        &["taskRef"],
        "what this Task asks for was not counted; its Pod is counted when it is created",
    )?;
    let (defaults, whole) =
        (spec.node.at_path("taskSpec.stepTemplate.computeResources")?, spec.at("computeResources")?);
    // A Pod with the steps or the sidecars of one list, each over the resources in `under`.
    let containers = |list: &str, under: Node<'a>| {
        let mut pod = PodResources::default();
        for set in workload.sets.iter().filter(|set| set.paths.each == list) {
            let mut container = Container { name: set.name.clone(), ..lookup.inherit(under)? };
            container.overlay(&Container::with_resources(set.template().node)?);
            pod.containers.push(container);
        }
        Ok::<_, SizeError>(pod)
    };
    let none = defaults.absent();
    let mut pod = merged(containers("spec.taskSpec.steps", defaults)?, containers("spec.stepSpecs", none)?);
    let (own, mut field) = (Container::with_resources(whole.node)?, spec.path_of("taskSpec.steps"));
    if own.amounts().next().is_some() {
        pod.containers.iter().try_for_each(|_| lookup.reuse(whole.node).map(drop))?;
        share(&own, &mut pod.containers);
        field = whole.path;
    }
    let mut sidecars =
        merged(containers("spec.taskSpec.sidecars", none)?, containers("spec.sidecarSpecs", none)?);
    pod.containers.append(&mut sidecars.containers);
    let mut pods = Pods::one("", pod, field);
    pods.annotations.push(workload.object.node.get("metadata").get("annotations"));
    size.sets.push(pods);
    Ok(size)
}

/// Each step gets the run's limits, and a share of its requests. Where nothing is requested, it gets a share of the limits.
fn share(run: &Container, steps: &mut Vec<Container>) {
    // A Task that is only named has at least one step.
    steps.resize_with(steps.len().max(1), Container::default);
    let count = steps.len() as i128;
    for step in steps {
        let shared =
            if run.requests.is_empty() && step.requests.is_empty() { &run.limits } else { &run.requests };
        (step.requests, step.limits) = (shared.clone(), run.limits.clone());
        for (name, amount) in &mut step.requests {
            let unit = if matches!(&name[..], "memory" | "ephemeral-storage") {
                Quantity::ONE
            } else {
                Quantity::ONE / 1000
            };
            *amount = Quantity::from_nanos(amount.nanos() / unit / count * unit, amount.format());
        }
    }
}
