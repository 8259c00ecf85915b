//! The admission of `ResourceInterpreterCustomization` objects.

use super::customization::{Customization, RESOURCE};
use super::{Interpreters, Operation, Settings};
use crate::admission::Operation::{Create, Update};
use crate::admission::{
    Call, Context, Denies, Failure, Findings, Part, Query, Read, Resources, Route, Section,
};
use crate::suggest::quoted;

pub const PART: Part = Part {
    name: SECTION,
    sections: &[Section::of::<Settings>(SECTION, super::settings::check_settings).denying(Denies::AsSection)],
    routes: &[Route {
        name: "customizations",
        resources: Resources::These(&[RESOURCE]),
        subresource: "",
        operations: &[Create, Update],
        check: admit,
    }],
    queries: &[Query { name: "interpret", answer: super::query::query }],
    reads: || vec![("interpreters.fromCluster", &CUSTOMIZATIONS)],
    ..Part::EMPTY
};

pub const SECTION: &str = "interpreters";

const CUSTOMIZATIONS: Read = Read::new("customizations", &[Call::ListAll], &[RESOURCE]);

/// Denies a customization whose scripts cannot run, or that conflicts with another.
fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let mode = Settings::read(cx.settings.section(SECTION))?.mode;
    out.run_rule(SECTION, mode, |out| check(cx, out));
    Ok(())
}

fn check(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let (object, previous) = (cx.request.object()?, cx.request.previous()?);
    if let Some(previous) = previous
        && object.field("spec")?.same_as(previous.field("spec")?)
    {
        return Ok(());
    }
    let new = Customization::read(object)?;
    let old = previous.and_then(|previous| Customization::read(previous).ok());
    let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;

    // What was already broken or in conflict may stay so.
    let mut new_scripts = Vec::new();
    for operation in Operation::ALL {
        let Some(script) = new.script(operation)? else { continue };
        let before = old.as_ref().and_then(|old| old.script(operation).ok().flatten());
        if !before.as_ref().is_some_and(|before| before.source.same_as(script.source))
            && !interpreters.engine.sandbox.is_spent()
            && let Err(error) = interpreters.engine.check(&script)
        {
            out.deny(&script.source.path_from(object), script.describe(error));
        }
        let existed = before.is_some() && old.as_ref().is_some_and(|old| old.target == new.target);
        // Any number of customizations may add dependencies.
        if !existed && operation != Operation::InterpretDependency {
            new_scripts.push((operation, script.source.path_from(object)));
        }
    }
    if !new_scripts.is_empty() {
        deny_conflicts(&new, &new_scripts, &interpreters.configured, "the policy's settings", out);
        deny_conflicts(&new, &new_scripts, &interpreters.in_cluster()?, "the cluster", out);
    }
    Ok(())
}

fn deny_conflicts(
    new: &Customization<'_>,
    new_scripts: &[(Operation, String)],
    others: &[Customization<'_>],
    place: &str,
    out: &mut Findings,
) {
    for other in others.iter().filter(|other| other.name != new.name && other.target == new.target) {
        for (operation, field) in new_scripts {
            if matches!(other.script(*operation), Ok(Some(_))) {
                let name = quoted(&other.name);
                let message = format!(
                    "conflicts with customization {name} in {place}, which already implements {operation} \
                     for this target; remove one of the two scripts"
                );
                out.deny(field, message);
            }
        }
    }
}
