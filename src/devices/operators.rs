//! Operators that know a GPU by its name. They read the template, where an alias is not yet translated.

use super::aliases::Catalog;
use super::meaning::{Meaning, Target};
use super::pod::Pod;
use crate::admission::{Context, Failure, Findings};
use crate::k8s::claims::is_class;
use crate::k8s::vendors;
use crate::kinds::{GpuAlias, PodSet, Workload};

/// Warns of each alias that the workload's operator will misread.
pub fn warn_of_misread_aliases(
    cx: Context<'_>,
    workload: &Workload<'_>,
    out: &mut Findings,
) -> Result<(), Failure> {
    let catalog = Catalog::new(cx)?;
    for workload in workload.with_wrapped() {
        let Some(misreads) = workload.kind.misreads_alias else { continue };
        workload.sets.iter().try_for_each(|set| warn_in_set(&catalog, set, misreads, out))?;
    }
    Ok(())
}

fn warn_in_set(
    catalog: &Catalog<'_>,
    set: &PodSet<'_>,
    misreads: fn(&PodSet<'_>, &GpuAlias<'_>) -> Option<String>,
    out: &mut Findings,
) -> Result<(), Failure> {
    for template in set.templates.iter().filter(|template| !template.node.is_null()) {
        let pod = Pod::read(template.clone(), &mut 0)?;
        for (container, device) in pod.devices() {
            if let Some(meaning) = catalog.meaning(&device.name)?
                && !meaning.keeps_name
                && gives_gpus(catalog, &device.name, &meaning)
                && let Ok(count @ 1..) = device.count().map(i128::from)
            {
                let (name, gpus) = (&*device.name, meaning.units(count));
                if let Some(message) =
                    misreads(set, &GpuAlias { name, container: container.node, count, gpus })
                {
                    out.warn(&pod.path_of(container, &device.field()), message);
                }
            }
        }
    }
    Ok(())
}

/// Only the names tell what a class is for, and what a claim template is for if it cannot be read.
fn gives_gpus(catalog: &Catalog<'_>, alias: &str, meaning: &Meaning) -> bool {
    let sounds_like_it = |name: &str| name.contains("gpu") || name.contains("mig");
    match &meaning.target {
        Target::Resource(name) if !is_class(name) => name.ends_with("gpu") || vendors::is_nvidia_gpu(name),
        target @ (Target::Resource(name) | Target::ClaimTemplate(name)) => {
            sounds_like_it(name)
                || sounds_like_it(alias)
                || catalog.class_of(target).is_some_and(|(class, _)| sounds_like_it(&class))
        }
    }
}
