//! Pod templates: a bad alias should fail at `kubectl apply`, and an old one should block nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::pod::{NODE_SELECTOR, Pod};
use super::problem::Problem;
use super::translation::{self, Translation};
use super::{aliases, each_translator, growth, is_concerned, is_on, operators, report_unreadable};
use crate::admission::{Context, Failure, Findings};
use crate::json::{Document, Error, canonical, quote};
use crate::kinds::{Shape, Template, Workload};

/// Checks what is new in the Pod templates of a workload.
pub fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let Some(&kind) = cx.kind.filter(|_| is_on(cx.settings)) else { return Ok(()) };
    let new = cx.request.object().and_then(|object| cx.workload(kind, object));
    let new = match new.and_then(Described::new) {
        Ok(new) => new,
        Err(_) if keeps_its_spec(cx) => return Ok(()),
        Err(error) => return report_unreadable(cx, error, out),
    };
    // If the stored templates cannot be read, judge the update like a create.
    let old = cx.request.previous().map(|old| Described::new(cx.workload(kind, old?).ok()?).ok());
    if let Ok(Some(old)) = &old
        && new.has_same_templates(old)
    {
        return growth::admit_update(cx, &old.workload, &new.workload, out);
    }
    // With no device, the settings are never decoded.
    let pods = match with_devices(cx, new.templates()) {
        Ok(pods) if pods.is_empty() => return Ok(()),
        Ok(pods) => pods,
        Err(error) => return report_unreadable(cx, error, out),
    };
    let old = old?;
    let stored = old.iter().flat_map(Described::templates);
    let stored = Vec::from_iter(stored.filter_map(|template| Pod::read(template, &mut 0).ok()));
    if kind.misreads_alias.is_some() || kind.wraps.is_some() {
        // What this cannot read, the checks below report.
        out.run_rule(aliases::RULE, aliases::settings::mode(cx.settings)?, |out| {
            operators::warn_of_misread_aliases(cx, &new.workload, out).or(Ok(()))
        });
    }
    each_translator(cx, &pods, out, |translator, out| {
        let mut found = Vec::new();
        for pod in &pods {
            match translator.translate(pod, &mut found) {
                // An update that asks for nothing new must pass, also if the cluster cannot be read.
                Err(_) if requests_nothing_new(&pods, &stored) => return Ok(()),
                Ok(translations) if kind.runs_on_each_node => warn_of_wrong_nodes(pod, &translations, out)?,
                result => drop(result?),
            }
        }
        if !found.is_empty() {
            for problem in Problem::take_existing(&mut found, &translator.problems(&stored)?) {
                problem.warn("the Pods of the new template", out);
            }
        }
        found.into_iter().for_each(|problem| problem.report(out));
        Ok(())
    })
}

/// A stored object that cannot be read must still be able to lose its finalizers.
fn keeps_its_spec(cx: Context<'_>) -> bool {
    let (Ok(Some(old)), Ok(new)) = (cx.request.previous(), cx.request.object()) else { return false };
    old.same_except(new, &["metadata", "status"])
}

/// A workload, with each device that it names outside its templates written as a container's resources.
struct Described<'a> {
    workload: Cow<'a, Workload<'a>>,
    others: Vec<(String, Document<'static>)>,
}

impl<'a> Described<'a> {
    fn new(workload: Cow<'a, Workload<'a>>) -> Result<Self, Error> {
        let mut others = Vec::new();
        for part in workload.with_wrapped() {
            // A form that cannot be read is for the operator to refuse.
            for device in part.kind.other_devices.and_then(|read| read(part).ok()).unwrap_or_default() {
                let resources =
                    format!(r#"{{"limits":{{{}:"{}"}}}}"#, quote(&device.resource), device.amount);
                others.push((device.field, Document::parse(resources)?));
            }
        }
        Ok(Self { workload, others })
    }

    fn templates(&self) -> Vec<Template<'_>> {
        let others = self.others.iter().map(|(path, json)| Template {
            node: json.root(),
            path: path.clone(),
            shape: Shape::NamedDevice,
        });
        self.workload.templates().into_iter().cloned().chain(others).collect()
    }

    fn has_same_templates(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.templates(), other.templates());
        ours.iter().map(|one| one.node.raw()).eq(theirs.iter().map(|one| one.node.raw()))
    }
}

/// Those of `templates` that concern the device checks.
pub fn with_devices<'a>(cx: Context<'_>, templates: Vec<Template<'a>>) -> Result<Vec<Pod<'a>>, Error> {
    let (mut pods, mut entries) = (Vec::new(), 0);
    for template in templates {
        pods.extend(Some(Pod::read(template, &mut entries)?).filter(|pod| is_concerned(cx, pod)));
    }
    Ok(pods)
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
