//! Device aliases: a Pod asks for a stable name and gets the node's real resource.
//!
//! Pods are translated on CREATE. Pod templates go through the same checks and are never changed.

pub mod aliases;
mod container;
pub mod fpga;
mod problem;
mod template;
mod translation;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use aliases::Aliases;
use container::Container;
use fpga::Fpga;
use problem::Problem;
use translation::Translation;

use crate::admission::Operation::{Create, Update};
use crate::admission::{
    Call, Context, Failure, Findings, MAX_PAYLOAD, Mode, Part, Read, Resources, Route, Section,
};
use crate::json::{Edits, Error};
use crate::k8s::core;

pub const PART: Part = Part {
    name: "devices",
    sections: &[
        Section::of::<fpga::Settings>(fpga::RULE, fpga::check_settings),
        Section::of::<Vec<aliases::DeviceAlias>>(aliases::RULE, aliases::check_settings),
    ],
    routes: &[
        Route {
            name: "pods",
            resources: Resources::These(&[core::POD]),
            subresource: "",
            operations: &[Create],
            check: admit_pod,
        },
        Route {
            name: "templates",
            resources: Resources::Workloads(|kind| kind.native_template().is_some()),
            subresource: "",
            operations: &[Create, Update],
            check: template::admit,
        },
        Route {
            name: "mappings",
            resources: Resources::These(fpga::RESOURCES),
            subresource: "",
            operations: &[Create, Update],
            check: fpga::admit_mapping,
        },
    ],
    reads: || vec![("fpga.fromCluster", &MAPPINGS)],
    ..Part::EMPTY
};

const MAPPINGS: Read = Read::new("mappings", &[Call::Get, Call::ListNamespace], fpga::RESOURCES);

const TOO_LARGE: &str = "translating the devices would grow the Pod past the limit of 8 MiB; ask for fewer";

/// One source of aliases.
trait Translator<'a> {
    /// Starts on the containers of one Pod or template.
    fn begin(&mut self, _containers: &[Container<'a>]) -> Result<(), Failure> {
        Ok(())
    }

    /// What to change in a container, unless this adds to `problems`.
    fn translate(
        &mut self,
        container: &Container<'a>,
        problems: &mut Vec<Problem>,
    ) -> Result<Translation<'a>, Failure>;
}

/// Translates the aliases of a Pod that is being created.
fn admit_pod(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let Some(containers) = containers(cx, "", out)? else { return Ok(()) };
    let pod = cx.request.object()?;
    let spec = pod.field("spec")?;
    let mut translations: Vec<Translation<'_>> = containers.iter().map(|_| Translation::default()).collect();
    each_translator(cx, &containers, out, |translator, out| {
        translator.begin(&containers)?;
        for (container, merged) in containers.iter().zip(&mut translations) {
            let mut problems = Vec::new();
            let translation = translator.translate(container, &mut problems)?;
            if problems.is_empty() && !cx.settings.mutate {
                problems.extend(translation.aliases().map(|alias| Problem::untranslated(alias, pod)));
            }
            if problems.is_empty() {
                merged.merge(translation);
            }
            problems.into_iter().for_each(|problem| problem.report("spec", container, out));
        }
        Ok(())
    })?;

    let mut edits = Edits::default();
    for (container, translation) in containers.iter().zip(&translations) {
        translation.edit(container, &mut edits, out)?;
        if edits.added() > MAX_PAYLOAD {
            return Err(spec.error(TOO_LARGE).into());
        }
    }
    translation::edit_scheduling(spec, &translations, &mut edits)?;
    if !edits.is_empty() {
        let aliases: BTreeSet<_> = translations.iter().flat_map(Translation::aliases).collect();
        aliases.into_iter().for_each(|alias| out.annotate_change("translated", alias));
        out.mutate(edits.apply(pod));
    }
    Ok(())
}

/// The real resource of each alias that the request's namespace may use, whatever the sections' modes.
pub fn real_names(cx: Context<'_>, with_fpga: bool) -> Result<BTreeMap<String, String>, Failure> {
    let (section, mut names) = (cx.settings.section(aliases::RULE), BTreeMap::new());
    if !section.is_empty() {
        names.extend(Aliases::new(section, &namespace(cx)?)?.resources()?);
    }
    if with_fpga {
        names.extend(fpga::real_names(cx, &namespace(cx)?)?);
    }
    Ok(names)
}

fn namespace(cx: Context<'_>) -> Result<Cow<'_, str>, Error> {
    Ok(Some(cx.request.namespace()?).filter(|namespace| !namespace.is_empty()).unwrap_or("default".into()))
}

/// The containers that ask for an extended resource. With none, the settings are never decoded.
fn containers<'a>(
    cx: Context<'a>,
    path: &str,
    out: &mut Findings,
) -> Result<Option<Vec<Container<'a>>>, Failure> {
    match cx.request.object().and_then(|object| container::read_all(object, path)) {
        Ok(containers) => Ok(Some(containers).filter(|containers| !containers.is_empty())),
        Err(error) if cx.settings.section(aliases::RULE).is_empty() => {
            out.run_rule(
                fpga::RULE,
                cx.settings.section(fpga::RULE).decode::<fpga::Settings>()?.mode,
                |_| Err(error.into()),
            );
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

fn each_translator<'a>(
    cx: Context<'a>,
    containers: &[Container<'a>],
    out: &mut Findings,
    mut check: impl FnMut(&mut dyn Translator<'a>, &mut Findings) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let namespace = &*namespace(cx)?;
    let devices = || containers.iter().flat_map(|container| &container.devices);
    if devices().any(|device| device.name.starts_with(fpga::PREFIX)) {
        let settings: fpga::Settings = cx.settings.section(fpga::RULE).decode()?;
        let lists = fpga::Lists::new();
        out.run_rule(fpga::RULE, settings.mode, |out| {
            check(&mut Fpga::new(cx, &settings, namespace, &lists)?, out)
        });
    }
    if !cx.settings.section(aliases::RULE).is_empty()
        && devices().any(|device| !device.name.starts_with(fpga::PREFIX))
    {
        let mut aliases = Aliases::new(cx.settings.section(aliases::RULE), namespace)?;
        out.run_rule(aliases::RULE, Mode::Enforce, |out| check(&mut aliases, out));
    }
    Ok(())
}
