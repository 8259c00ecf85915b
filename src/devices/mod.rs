//! Device aliases: a Pod asks for a stable name and gets the node's real resource.
//!
//! Pods are translated on CREATE. Pod templates go through the same checks and are never changed.

mod additions;
mod aliases;
mod container;
pub mod fpga;
mod growth;
mod meaning;
mod operators;
mod pod;
mod problem;
mod template;
mod translation;
mod visible;

use std::borrow::Cow;
use std::collections::BTreeSet;

use aliases::Aliases;
pub use aliases::Catalog;
use aliases::settings::{self, DeviceAlias};
use container::Container;
use fpga::Fpga;
pub use fpga::meanings as fpga_meanings;
pub use meaning::{Meaning, Target, expand};
use pod::Pod;
use problem::Problem;
use translation::Translation;
pub use visible::Visible;

use crate::admission::Operation::{Create, Update};
use crate::admission::{
    Call, Context, Denies, Failure, Findings, Mode, Part, Read, Resources, Route, Section, Settings,
};
use crate::json::Error;
use crate::k8s::{claims, core, vendors};
use crate::kinds::Template;

pub const PART: Part = Part {
    name: "devices",
    sections: &[
        Section::of::<fpga::Settings>(fpga::RULE, fpga::check_settings).denying(Denies::AsSection),
        Section::of::<Vec<DeviceAlias>>(aliases::RULE, settings::check_aliases).denying(Denies::AsSection),
        Section {
            #[cfg(feature = "offline")]
            schema: aliases::schemas::domains,
            ..Section::of::<Vec<String>>(settings::DOMAINS, settings::check_domains)
        },
        Section::of::<Mode>(settings::MODE, crate::admission::settings::check_mode),
    ],
    routes: &[
        Route {
            name: "pods",
            resources: Resources::These(&[core::POD]),
            subresource: "",
            operations: &[Create],
            check: admit_pod,
        },
        TEMPLATES,
        Route {
            name: "operators",
            resources: Resources::Workloads(|kind| !kind.resource.is_native()),
            ..TEMPLATES
        },
        Route {
            name: "scale",
            resources: Resources::Workloads(|kind| kind.scale.is_some()),
            subresource: "scale",
            operations: &[Update],
            check: growth::admit_scale,
        },
        Route {
            name: "mappings",
            resources: Resources::These(fpga::RESOURCES),
            subresource: "",
            operations: &[Create, Update],
            check: fpga::admit_mapping,
        },
    ],
    reads: || {
        vec![
            ("fpga.fromCluster", &MAPPINGS),
            ("exclusive", &CLAIMS),
            ("exclusive", &CLASSES),
            ("claimTemplate", &ALIAS_TEMPLATES),
        ]
    },
    names: || {
        vec![
            ("classes", vec![crate::k8s::names::DEVICE_CLASS_PREFIX]),
            ("nvidiaGpus", vendors::NVIDIA_GPUS.into()),
            ("visibleDevices", vec![vendors::VISIBLE_DEVICES]),
        ]
    },
    #[cfg(feature = "offline")]
    stored_kinds: Some(stored_kinds),
    ..Part::EMPTY
};

const MAPPINGS: Read = Read::new("mappings", &[Call::Get, Call::ListNamespace], fpga::RESOURCES);

/// The claims that a Pod names.
pub const CLAIMS: Read = Read::new("claims", &[Call::Get], &[claims::CLAIM, claims::TEMPLATE]);

/// The class behind an alias.
const ALIAS_TEMPLATES: Read = Read::new("templates", &[Call::Get], &[claims::TEMPLATE]);

/// The extended resources that device classes stand for.
pub const CLASSES: Read = Read::new("classes", &[Call::ListAll, Call::CanI], &[claims::CLASS]);

const TEMPLATES: Route = Route {
    name: "templates",
    resources: Resources::Workloads(|kind| kind.resource.is_native() && !kind.is_pod),
    subresource: "",
    operations: &[Create, Update],
    check: template::admit,
};

/// One source of aliases.
trait Translator<'a> {
    /// One translation for each of the Pod's containers. A container with a problem of its own is left as it is.
    fn translate(&mut self, pod: &Pod<'a>, problems: &mut Vec<Problem>) -> Result<Translations<'a>, Failure>;

    fn problems(&mut self, pods: &[Pod<'a>]) -> Result<Vec<Problem>, Failure> {
        let mut found = Vec::new();
        pods.iter().try_for_each(|pod| self.translate(pod, &mut found).map(drop)).map(|()| found)
    }
}

type Translations<'a> = Vec<Translation<'a>>;

/// Calls `translate` for each container. Its result counts only if it finds no problem.
fn each_container<'a>(
    pod: &Pod<'a>,
    problems: &mut Vec<Problem>,
    mut translate: impl FnMut(&Container<'a>, &mut Vec<Problem>) -> Result<Translation<'a>, Failure>,
) -> Result<Translations<'a>, Failure> {
    let (mut translations, mut own) = (Vec::with_capacity(pod.containers.len()), Vec::new());
    for container in &pod.containers {
        let translation = translate(container, &mut own)?;
        translations.push(if own.is_empty() { translation } else { Translation::default() });
        problems.extend(own.drain(..).map(|problem| problem.of(pod, container)));
    }
    Ok(translations)
}

/// Translates the aliases of a Pod that is being created.
fn admit_pod(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let pod = match cx.request.object().and_then(|object| Pod::read(Template::of_pod(object), &mut 0)) {
        Ok(pod) if is_concerned(cx, &pod) => pod,
        Ok(_) => return Ok(()),
        Err(error) => return report_unreadable(cx, error, out),
    };
    let mut all: Vec<Translation<'_>> = Vec::new();
    each_translator(cx, std::slice::from_ref(&pod), out, |translator, out| {
        let mut problems = Vec::new();
        let translations = translator.translate(&pod, &mut problems)?;
        if cx.settings.mutate {
            for (field, message) in translations.iter().flat_map(|one| &one.kept) {
                out.warn(field, message);
            }
            match all.is_empty() {
                true => all = translations,
                false => all.iter_mut().zip(translations).for_each(|(merged, more)| merged.merge(more)),
            }
        } else if !cx.settings.monitor {
            // In monitor mode, the translation of the mutating policy was dropped, so an alias is no fault.
            for (container, translation) in pod.containers.iter().zip(&translations) {
                for alias in translation.aliases() {
                    problems.push(Problem::untranslated(alias, pod.template.node).of(&pod, container));
                }
            }
        }
        problems.into_iter().for_each(|problem| problem.report(out));
        Ok(())
    })?;
    if let Some(translated) = translation::apply(&pod, &all)? {
        let mut aliases = BTreeSet::new();
        aliases.extend(all.iter().flat_map(Translation::aliases));
        aliases.into_iter().for_each(|alias| out.annotate_change("translated", alias));
        out.mutate(translated);
    }
    Ok(())
}

fn namespace(cx: Context<'_>) -> Result<Cow<'_, str>, Error> {
    Ok(Some(cx.request.namespace()?).filter(|namespace| !namespace.is_empty()).unwrap_or("default".into()))
}

/// Whether the Pod asks for a device, or may get one past an exclusive alias.
fn is_concerned(cx: Context<'_>, pod: &Pod<'_>) -> bool {
    pod.has_devices() || !cx.settings.section(aliases::RULE).is_empty() && pod.has_unrequested_gpus()
}

fn has_aliases(all: Settings<'_>) -> bool {
    !all.section(aliases::RULE).is_empty() || !all.section(settings::DOMAINS).is_empty()
}

fn has_fpga(all: Settings<'_>) -> bool {
    !all.section(fpga::RULE).get("mode").is("ignore")
}

/// Whether any device is checked. The chart's other policies switch that off, and carry the aliases only to count them.
fn is_on(all: Settings<'_>) -> bool {
    has_fpga(all) || has_aliases(all) && settings::mode(all) != Ok(Mode::Ignore)
}

#[cfg(feature = "offline")]
fn stored_kinds(all: Settings<'_>, _: &dyn crate::host::Host) -> Vec<(String, String)> {
    use crate::kinds::{self, Kinds};

    if !is_on(all) {
        return Vec::new();
    }
    let own = Kinds::new(all.section(Kinds::SECTION));
    let mappings = fpga::RESOURCES.iter().filter(|_| has_fpga(all));
    let built_in = kinds::all().map(|kind| &kind.resource).chain(mappings).map(|resource| resource.names());
    own.workloads().map(|kind| kind.resource.names()).chain(built_in).collect()
}

/// Denies a Pod that cannot be read, in the stricter of the two modes.
fn report_unreadable(cx: Context<'_>, error: Error, out: &mut Findings) -> Result<(), Failure> {
    let fpga = (cx.settings.section(fpga::RULE).decode::<fpga::Settings>()?.mode, fpga::RULE);
    let aliases = has_aliases(cx.settings).then(|| settings::mode(cx.settings)).transpose()?;
    let (mode, rule) = aliases.map_or(fpga, |mode| fpga.min((mode, aliases::RULE)));
    out.run_rule(rule, mode, |_| Err(error.into()));
    Ok(())
}

fn each_translator<'a>(
    cx: Context<'a>,
    pods: &[Pod<'a>],
    out: &mut Findings,
    mut check: impl FnMut(&mut dyn Translator<'a>, &mut Findings) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let namespace = &*namespace(cx)?;
    let names = || pods.iter().flat_map(Pod::device_names);
    if names().any(|name| name.starts_with(fpga::PREFIX)) {
        let settings: fpga::Settings = cx.settings.section(fpga::RULE).decode()?;
        let documents = fpga::Documents::default();
        out.run_rule(fpga::RULE, settings.mode, |out| {
            check(&mut Fpga::new(cx, &settings, namespace, &documents), out)
        });
    }
    let has_others = || {
        names().any(|name| !name.starts_with(fpga::PREFIX))
            || pods.iter().any(|pod| !pod.claims.is_empty() || pod.has_unrequested_gpus())
    };
    if has_aliases(cx.settings) && has_others() {
        out.run_rule(aliases::RULE, settings::mode(cx.settings)?, |out| {
            check(&mut Aliases::new(cx, namespace)?, out)
        });
    }
    Ok(())
}
