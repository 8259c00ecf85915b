//! Pod templates: a bad alias should fail at `kubectl apply`, and an old one should block nothing.

use std::collections::BTreeMap;

use super::container::{self, Container};
use super::problem::Problem;
use super::translation::{self, Translation};
use super::{Translator, each_translator, fpga};
use crate::admission::{Context, Failure, Findings};
use crate::json::Node;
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
    let (is_new, spec_path) = (!requests_nothing_new(&containers, &stored), [path, ".spec"].concat());
    let is_daemon_set = cx.request.kind == "DaemonSet";
    each_translator(cx, &containers, out, |translator, out| {
        let (mut found, translations) = match translate(translator, &containers) {
            // An update that asks for nothing new must pass, also if the mappings cannot be read.
            Err(_) if !is_new => return Ok(()),
            result => result?,
        };
        if !found.is_empty() {
            let existing = match is_new {
                true => Problem::take_existing(&mut found, &translate(translator, &stored)?.0),
                false => std::mem::take(&mut found),
            };
            existing.into_iter().for_each(|(container, problem)| problem.warn(&spec_path, container, out));
        }
        found.into_iter().for_each(|(container, problem)| problem.report(&spec_path, container, out));
        match containers.first() {
            Some(container) if is_daemon_set => {
                warn_of_wrong_nodes(container.pod_spec, &spec_path, &translations, out)
            }
            _ => Ok(()),
        }
    })
}

/// The DaemonSet controller picks its nodes by the template, before an alias adds anything to a Pod.
fn warn_of_wrong_nodes(
    spec: Node<'_>,
    spec_path: &str,
    translations: &[Translation<'_>],
    out: &mut Findings,
) -> Result<(), Failure> {
    let labels = translation::missing_labels(spec, translations)?;
    if !labels.is_empty() {
        let labels = Vec::from_iter(labels.iter().map(|(key, value)| format!("{key}={value}"))).join(", ");
        let message = format!(
            "the DaemonSet makes Pods for nodes that its device alias rules out, and they stay Pending; add {labels} here"
        );
        out.warn(&[spec_path, ".nodeSelector"].concat(), message);
    }
    let tolerations = translation::missing_tolerations(spec, translations)?;
    if !tolerations.is_empty() {
        let message = format!(
            "the DaemonSet makes no Pod for a node whose taint only its device alias tolerates; add {} here",
            tolerations.join(", ")
        );
        out.warn(&[spec_path, ".tolerations"].concat(), message);
    }
    Ok(())
}

type Problems<'c, 'a> = Vec<(&'c Container<'a>, Problem)>;

fn translate<'c, 'a>(
    translator: &mut dyn Translator<'a>,
    containers: &'c [Container<'a>],
) -> Result<(Problems<'c, 'a>, Vec<Translation<'a>>), Failure> {
    let (mut found, mut translations) = (Vec::new(), Vec::new());
    translator.begin(containers)?;
    for container in containers {
        let mut problems = Vec::new();
        translations.push(translator.translate(container, &mut problems)?);
        found.extend(problems.into_iter().map(|problem| (container, problem)));
    }
    Ok((found, translations))
}

/// Whether an update passes whatever the mappings say.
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
