//! A workload that gains Pods with no change to its templates. Nothing is denied, but its new Pods may be.

use super::aliases::{self, Aliases, Catalog, settings};
use super::{Translator, namespace, template};
use crate::admission::{Context, Failure, Findings, Mode, exceptions};
use crate::host::{Place, View};
use crate::json::Node;
use crate::kinds::{NoReads, Workload};

/// Whether `exclusive` can refuse a Pod in the request's namespace.
fn is_enforced(cx: Context<'_>) -> Result<bool, Failure> {
    let is_excepted =
        || exceptions::find(cx, &[("Pod", "")], aliases::RULE, None).is_some_and(|found| found.is_in_force());
    Ok(!Catalog::new(cx)?.exclusive.is_empty()
        && settings::mode(cx.settings)? == Mode::Enforce
        && !is_excepted())
}

/// For an update of the workload itself.
pub fn admit_update<'a>(
    cx: Context<'a>,
    old: &Workload<'a>,
    new: &Workload<'a>,
    out: &mut Findings,
) -> Result<(), Failure> {
    let pods = |workload: &Workload<'a>| workload.size(&NoReads).ok().map(|size| size.pods());
    if is_enforced(cx)? && pods(new) > pods(old) {
        warn(out, |out| warn_of_problems(cx, new, out));
    }
    Ok(())
}

/// For an update of its `scale`, which does not carry the workload.
pub fn admit_scale(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let replicas = |scale: Node<'_>| scale.get("spec").get("replicas").int().ok().flatten().unwrap_or(0);
    if !is_enforced(cx)? || replicas(cx.request.object()?) <= replicas(cx.request.old_object()?) {
        return Ok(());
    }
    let (api_version, plural) = cx.request.resource()?;
    let Some(kind) = cx.kinds.by_plural(&api_version, &plural) else { return Ok(()) };
    warn(out, |out| {
        let namespace = namespace(cx)?;
        let place =
            Place { api_version: &api_version, kind: kind.resource.kind, namespace: Some(&namespace) };
        let Some(stored) = place.get(cx.host, &cx.request.required_name()?, View::WHOLE)? else {
            return Ok(());
        };
        warn_of_problems(cx, &kind.read(stored.root(), cx.kinds)?, out)
    });
    Ok(())
}

fn warn(out: &mut Findings, check: impl FnOnce(&mut Findings) -> Result<(), Failure>) {
    out.run_rule(aliases::RULE, Mode::Warn, |out| {
        if let Err(failure) = check(out) {
            out.warn("", format!("whether the new Pods will be admitted was not checked: {failure}"));
        }
        Ok(())
    });
}

fn warn_of_problems<'a>(cx: Context<'a>, workload: &Workload<'a>, out: &mut Findings) -> Result<(), Failure> {
    let mut aliases = Aliases::new(cx, &namespace(cx)?)?;
    let pods = template::with_devices(cx, workload.templates().into_iter().cloned().collect())?;
    for problem in aliases.problems(&pods)?.into_iter().filter(|problem| problem.denies()) {
        problem.warn("the new Pods", out);
    }
    Ok(())
}
