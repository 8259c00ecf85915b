//! Pod templates: a bad alias should fail at `kubectl apply`, and an old one should block nothing.

use std::collections::BTreeMap;

use super::container::{self, Container};
use super::problem::Problem;
use super::{Translator, each_translator, fpga};
use crate::admission::{Context, Failure, Findings};
use crate::k8s::kinds::{self, WorkloadKind};

/// Checks what is new in the Pod template of a workload.
pub fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let kind = kinds::find(&cx.request.group, &cx.request.kind);
    let Some(path) = kind.and_then(WorkloadKind::native_template) else { return Ok(()) };
    let old = cx.request.previous();
    if let (Ok(Some(old)), Ok(new)) = (&old, cx.request.object())
        && let (Ok(old), Ok(new)) = (old.at_path(path), new.at_path(path))
        && old.raw() == new.raw()
    {
        return Ok(());
    }
    let Some(containers) = super::containers(cx, path, out)? else { return Ok(()) };
    // If the stored template cannot be read, judge the update like a create.
    let stored = old?.and_then(|old| container::read_all(old, path).ok()).unwrap_or_default();
    if requests_nothing_new(&containers, &stored) {
        return Ok(());
    }
    let spec_path = [path, ".spec"].concat();
    each_translator(cx, &containers, out, |translator, out| {
        let mut found = problems(translator, &containers)?;
        if !found.is_empty() {
            Problem::drop_existing(&mut found, &problems(translator, &stored)?);
        }
        found.into_iter().for_each(|(container, problem)| problem.report(&spec_path, container, out));
        Ok(())
    })
}

fn problems<'c, 'a>(
    translator: &mut dyn Translator<'a>,
    containers: &'c [Container<'a>],
) -> Result<Vec<(&'c Container<'a>, Problem)>, Failure> {
    let mut found = Vec::new();
    translator.begin(containers)?;
    for container in containers {
        let mut problems = Vec::new();
        translator.translate(container, &mut problems)?;
        found.extend(problems.into_iter().map(|problem| (container, problem)));
    }
    Ok(found)
}

/// Whether an update can pass without a look at the mappings, which the policy may be unable to read.
fn requests_nothing_new(new: &[Container<'_>], old: &[Container<'_>]) -> bool {
    let by_name: BTreeMap<_, _> = old.iter().map(|container| (container.identity(), container)).collect();
    // Only aliases from the settings add to the node selector.
    let only_fpga = new
        .iter()
        .flat_map(|container| &container.devices)
        .all(|device| device.name.starts_with(fpga::PREFIX));
    let same_nodes = || {
        Some(
            new.first()?
                .pod_spec
                .field("nodeSelector")
                .ok()?
                .same_as(old.first()?.pod_spec.field("nodeSelector").ok()?),
        )
    };
    new.iter().all(|container| by_name.get(&container.identity()).is_some_and(|old| container.is_within(old)))
        && (only_fpga || same_nodes() == Some(true))
}
