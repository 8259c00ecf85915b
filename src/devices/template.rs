//! Pod templates: a bad alias should fail at `kubectl apply`, and an old one should block nothing.

use std::collections::BTreeMap;

use super::pod::{NODE_SELECTOR, Pod};
use super::problem::Problem;
use super::translation::{self, Translation};
use super::{Translator, each_translator, read_pods, translate};
use crate::admission::{Context, Failure, Findings};
use crate::json::{Error, canonical};
use crate::k8s::kinds::{Kinds, Template};

/// Checks what is new in the Pod templates of a workload.
pub fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let own = Kinds::read(cx.settings.section(Kinds::SECTION))?;
    let kind = match cx.request.row {
        Some(row) if row.resource.is_native() => Some(*row),
        _ => own.find(&cx.request.api_version(), &cx.request.kind),
    };
    let Some(kind) = kind else { return Ok(()) };
    let templates = cx.request.object().and_then(|object| kind.templates(object, &own));
    // If the stored templates cannot be read, judge the update like a create.
    let old = cx.request.previous().map(|old| old.and_then(|old| kind.templates(old, &own).ok()));
    if let (Ok(new), Ok(Some(old))) = (&templates, &old)
        && raw(new).eq(raw(old))
    {
        return Ok(());
    }
    let pods = read_pods(cx, templates, out)?;
    if pods.is_empty() {
        return Ok(());
    }
    let stored = old?
        .into_iter()
        .flatten()
        .filter_map(|template| Pod::read(template, &mut 0).ok())
        .collect::<Vec<_>>();
    each_translator(cx, &pods, out, |translator, out| {
        let mut found = Vec::new();
        for pod in &pods {
            match translate(translator, pod, &mut found) {
                // An update that asks for nothing new must pass, also if the cluster cannot be read.
                Err(_) if requests_nothing_new(&pods, &stored) => return Ok(()),
                Ok(translations) if kind.resource.kind == "DaemonSet" => {
                    warn_of_wrong_nodes(pod, &translations, out)?
                }
                result => drop(result?),
            }
        }
        if !found.is_empty() {
            for problem in Problem::take_existing(&mut found, &problems(translator, &stored)?) {
                problem.warn(out);
            }
        }
        found.into_iter().for_each(|problem| problem.report(out));
        Ok(())
    })
}

fn raw<'t>(templates: &'t [Template<'_>]) -> impl Iterator<Item = &'t str> {
    templates.iter().map(|template| template.node.raw())
}

fn problems<'a>(translator: &mut dyn Translator<'a>, pods: &[Pod<'a>]) -> Result<Vec<Problem>, Failure> {
    let mut found = Vec::new();
    pods.iter().try_for_each(|pod| translate(translator, pod, &mut found).map(drop)).map(|()| found)
}

/// The DaemonSet controller picks its nodes by the template, before an alias adds anything to a Pod.
fn warn_of_wrong_nodes(
    pod: &Pod<'_>,
    translations: &[Translation<'_>],
    out: &mut Findings,
) -> Result<(), Error> {
    let missing = translation::missing_additions(pod, translations)?;
    let labels = missing.values.iter().filter(|((field, _), _)| *field == NODE_SELECTOR);
    let labels = Vec::from_iter(labels.map(|((_, key), value)| format!("{key}={value}"))).join(", ");
    if !labels.is_empty() {
        let message = format!(
            "the DaemonSet makes Pods for nodes that its device alias rules out, and they stay Pending; add {labels} here"
        );
        out.warn(&pod.template.spec_path(NODE_SELECTOR), message);
    }
    if !missing.tolerations.is_empty() {
        let message = format!(
            "the DaemonSet makes no Pod for a node whose taint only its device alias tolerates; add {} here",
            Vec::from_iter(missing.tolerations.into_iter().map(canonical)).join(", ")
        );
        out.warn(&pod.template.spec_path("tolerations"), message);
    }
    Ok(())
}

/// Whether each container asks for no more than the stored one of its name did.
fn requests_nothing_new(new: &[Pod<'_>], old: &[Pod<'_>]) -> bool {
    new.iter().all(|pod| {
        let Some(old) = old.iter().find(|old| old.template.path == pod.template.path) else { return false };
        let mut by_name = BTreeMap::new();
        by_name.extend(old.containers.iter().map(|container| (container.identity(), container)));
        pod.claims.same_as(old.claims)
            && (pod.containers.iter()).all(|container| {
                by_name.get(&container.identity()).is_some_and(|old| container.is_within(old))
            })
    })
}
