//! Argo's Workflow and CronWorkflow. How many steps run at once shows only at run time, so each is counted alone.

use super::common::prelude::*;
use super::{Note, NoteKind};
use crate::k8s::pod_resources::Claim;

const VERSION: &str = "argoproj.io/v1alpha1";
const WORKFLOW: ApiResource<'_> = ApiResource::new(VERSION, "Workflow", "workflows");

const UNSEEN: &str = "what this brings in was not counted; the Pods are counted when they are created";

const TEMPLATE: PodSetPaths<'_> = pods("container")
    .shaped(Shape::Container)
    .called("template")
    .overlays(&[
        Shape::Container.at("script"),
        Shape::Container.list_at("containerSet.containers"),
        Shape::Container.list_at("sidecars"),
        Shape::Container.list_at("initContainers"),
    ])
    .references(&[("", Reference::Pod)]);

const DEFAULTS: &str = "defaults";

/// The templates of the workflow whose spec is at a path, and the resources that they inherit.
macro_rules! templates {
    ($spec:literal) => {
        &[
            TEMPLATE.each(concat!($spec, ".templates")),
            pods(concat!($spec, ".templateDefaults.container.resources"))
                .shaped(Shape::Resources)
                .called(DEFAULTS)
                .references(&[
                    ($spec, Reference::Pod),
                    (concat!($spec, ".templateDefaults.container"), Reference::Container),
                    (concat!($spec, ".templateDefaults.script"), Reference::Container),
                ]),
            pods(concat!($spec, ".templateDefaults.script.resources"))
                .shaped(Shape::Resources)
                .called(DEFAULTS),
        ]
    };
}

pub const KINDS: &[Row] = &[
    Row {
        reader: Some(|workload, lookup| workflow(workload, "spec", lookup)),
        ..row(of(WORKFLOW, templates!("spec")), "spec.activeDeadlineSeconds")
    },
    Row {
        reader: Some(|workload, lookup| workflow(workload, "spec.workflowSpec", lookup)),
        creates: &[WORKFLOW],
        ..row(
            kind(VERSION, "CronWorkflow", "cronworkflows", templates!("spec.workflowSpec")),
            "spec.workflowSpec.activeDeadlineSeconds",
        )
    },
];

const fn row(row: Row, deadline_path: &'static str) -> Row {
    let ending =
        Ending { template_reference: "workflowTemplateRef", ..deadline(deadline_path).without_kueue() };
    Row { more_sets: Some(inline_templates), is_summed_at_apply: false, ..row.ends(ending) }
}

/// Calls `visit` with each task and each step of a template, and its position.
fn each_step<'a>(
    template: &Field<'a>,
    visit: &mut dyn FnMut(usize, Field<'a>) -> Result<(), Error>,
) -> Result<(), Error> {
    for list in [template.at("dag.tasks")?].into_iter().chain(template.at("steps")?.items()?) {
        list.items()?.enumerate().try_for_each(|(position, step)| visit(position, step))?;
    }
    Ok(())
}

/// Adds the templates that steps hold inline, at any depth.
fn inline_templates(workload: &mut Workload<'_>, budget: &mut Budget) -> Result<(), Error> {
    let mut next = 0;
    while let Some(template) = workload.sets.get(next) {
        next += 1;
        let mut holders = Vec::new();
        // Steps that cannot be read are left to the count.
        _ = each_step(&template.item, &mut |position, step| {
            holders.extend((!step.node.get("inline").is_null()).then_some((position, step)));
            Ok(())
        });
        for (position, step) in holders {
            TEMPLATE.read(&step.at("inline")?, &mut workload.sets, budget)?;
            let name = format!("step {}", step.name("name", position));
            workload.sets.last_mut().into_iter().for_each(|last| last.name.clone_from(&name));
        }
    }
    Ok(())
}

/// The workflow whose spec is at `path`.
fn workflow<'a>(workload: &Workload<'a>, path: &str, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let spec = workload.object.at(path)?;
    let (defaults, mut size, mut has_steps) = (spec.at("templateDefaults")?, Size::default(), false);
    size.note_if_set(&spec, &["workflowTemplateRef", "podSpecPatch"], UNSEEN)?;
    size.note_if_set(&defaults, &["podSpecPatch", "containerSet", "sidecars", "initContainers"], UNSEEN)?;
    for template in workload.sets.iter().filter(|set| set.paths.label != DEFAULTS) {
        size.note_if_set(&template.item, &["podSpecPatch"], UNSEEN)?;
        each_step(&template.item, &mut |_, step| {
            has_steps = true;
            size.note_if_set(&step, &["templateRef"], UNSEEN)
        })?;
        size.sets.extend(one_pod(template, &spec, &defaults, lookup)?);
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
