//! Argo's Workflow and CronWorkflow. How many steps run at once shows only at run time, so each is counted alone.

use super::common::prelude::*;
use super::{Note, NoteKind};
use crate::k8s::pod_resources::Claim;

const VERSION: &str = "argoproj.io/v1alpha1";
const WORKFLOW: ApiResource<'_> = ApiResource::new(VERSION, "Workflow", "workflows");

const UNSEEN: &str = "what this brings in was not counted; the Pods are counted when they are created";

const TEMPLATE: PodSetPaths<'_> = pods("container").shaped(Shape::Container).called("template").overlays(&[
    Shape::Container.at("script"),
    Shape::Container.list_at("containerSet.containers"),
    Shape::Container.list_at("sidecars"),
    Shape::Container.list_at("initContainers"),
]);

pub const KINDS: &[Row] = &[
    row(of(WORKFLOW, &[TEMPLATE.each("spec.templates")]), "spec.activeDeadlineSeconds"),
    Row {
        creates: &[WORKFLOW],
        ..row(
            kind(VERSION, "CronWorkflow", "cronworkflows", &[TEMPLATE.each("spec.workflowSpec.templates")]),
            "spec.workflowSpec.activeDeadlineSeconds",
        )
    },
];

const fn row(row: Row, deadline_path: &'static str) -> Row {
    let ending =
        Ending { template_reference: "workflowTemplateRef", ..deadline(deadline_path).without_kueue() };
    Row {
        more_sets: Some(inner_templates),
        reader: Some(workflow),
        is_summed_at_apply: false,
        ..row.ends(ending)
    }
}

fn spec<'a>(workload: &Workload<'a>) -> Result<Field<'a>, Error> {
    workload.object.at(if workload.kind.resource == WORKFLOW { "spec" } else { "spec.workflowSpec" })
}

/// The tasks and the steps of a template, each with its name.
fn steps<'a>(template: &PodSet<'a>) -> Result<Vec<(String, Field<'a>)>, Error> {
    let mut steps = template.item.at("dag.tasks")?.items("name")?;
    for (_, parallel) in template.item.at("steps")?.items("")? {
        steps.append(&mut parallel.items("name")?);
    }
    Ok(steps)
}

/// Adds the templates that steps hold inline, at any depth. The last set is `templateDefaults`.
fn inner_templates(workload: &mut Workload<'_>) -> Result<(), Error> {
    let mut position = 0;
    while let Some(template) = workload.sets.get(position) {
        position += 1;
        for (name, step) in steps(template)? {
            let inline = step.at("inline")?;
            if inline.is_set() {
                TEMPLATE.read(&inline, &mut workload.sets)?;
                workload.sets.last_mut().into_iter().for_each(|last| last.name = format!("step {name}"));
            }
        }
    }
    TEMPLATE.read(&spec(workload)?.at("templateDefaults")?, &mut workload.sets)
}

fn workflow<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let (spec, mut size, mut has_steps) = (spec(workload)?, Size::default(), false);
    let Some((PodSet { item: defaults, .. }, templates)) = workload.sets.split_last() else {
        return Ok(size);
    };
    size.note_if_set(&spec, &["workflowTemplateRef", "podSpecPatch"], UNSEEN)?;
    size.note_if_set(defaults, &["podSpecPatch", "containerSet", "sidecars", "initContainers"], UNSEEN)?;
    for template in templates {
        size.note_if_set(&template.item, &["podSpecPatch"], UNSEEN)?;
        for (_, step) in steps(template)? {
            has_steps = true;
            size.note_if_set(&step, &["templateRef"], UNSEEN)?;
        }
        size.sets.extend(one_pod(template, &spec, defaults, lookup)?);
    }
    if has_steps && spec.at("parallelism")?.count()? != Some(1) {
        let message =
            "steps may run at once, and only the largest was counted; only a cap on devices limits their sum";
        size.notes
            .push(Note { kind: NoteKind::Steps, ..Note::uncounted(&spec.path_of("templates"), message) });
    }
    Ok(size)
}

/// The Pod of a template that has containers.
fn one_pod<'a>(
    template: &PodSet<'a>,
    spec: &Field<'a>,
    defaults: &Field<'a>,
    lookup: &Lookup<'a, '_>,
) -> Result<Option<Pods<'a>>, SizeError> {
    let (item, mut pods) = (&template.item, template.one_pod()?);
    pods.pod = PodResources::default();
    for key in ["container", "script"] {
        let own = item.at(key)?;
        if own.is_set() {
            let mut main = lookup.inherit(defaults.at(key)?.node.field("resources")?)?;
            main.overlay(&Container::read(own.node)?);
            pods.pod.containers.push(main);
            pods.pod_field = own.path_of("resources");
        }
    }
    let list = |path| Container::read_all(item.node.at_path(path)?);
    if pods.pod.containers.is_empty() {
        pods.pod_field.clone_from(&item.path);
    }
    // Those of a set all start together, also if they wait for each other.
    pods.pod.containers.append(&mut list("containerSet.containers")?);
    pods.pod.containers.append(&mut list("sidecars")?);
    pods.pod.init_containers = list("initContainers")?;
    if pods.pod.all_containers().next().is_none() {
        return Ok(None);
    }
    let inherited = |key| Ok::<_, Error>(item.at(key)?.or(defaults.at(key)?).or(spec.at(key)?).node);
    pods.pod.pod_level = lookup.inherit(inherited("podResources")?)?;
    pods.pod.claims = Claim::list(lookup.reuse(inherited("resourceClaims")?)?)?;
    let metadata = [lookup.reuse(spec.node.get("podMetadata"))?, item.node.get("metadata")];
    pods.annotations = metadata.map(|metadata| metadata.get("annotations")).into();
    Ok(Some(Pods { workflow: Some(spec.node.id()), ..pods }))
}
