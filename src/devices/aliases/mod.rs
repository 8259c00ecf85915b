//! `deviceAliases`: the translation for any extended resource.

mod catalog;
mod exclusive;
#[cfg(feature = "offline")]
pub mod schemas;
pub mod settings;
mod side_doors;
mod validation;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub use catalog::Catalog;
use settings::DeviceAlias;
use side_doors::SideDoors;

use super::container::{Container, DeviceRequest};
use super::pod::{ANNOTATIONS, NODE_SELECTOR, Pod, SCHEDULER, Slot};
use super::problem::{Cause, Problem, Suggestions};
use super::translation::{self, TOO_LARGE, Translation};
use super::{Meaning, Target, Translations, Translator, each_container};
use crate::admission::{Context, Failure, MAX_PAYLOAD};
use crate::json::{Document, Embedded, Error, Node, canonical, quote};
use crate::k8s::names::{DEVICE_CLASS_PREFIX, MAX_CLAIM_DEVICES};
use crate::kinds::Template;
use crate::suggest::quoted;

pub const RULE: &str = "deviceAliases";

/// The most units of `target` that one Pod may get, if there is a limit. The scheduler makes one claim for all that a Pod
/// asks of device classes. Claims from templates have the same limit here, so that an alias can move between the two.
fn most_units(target: &Target) -> Option<i64> {
    let is_plugin = matches!(target, Target::Resource(name) if !name.starts_with(DEVICE_CLASS_PREFIX));
    (!is_plugin).then_some(MAX_CLAIM_DEVICES)
}

/// Translates the aliases of one request.
pub struct Aliases<'a> {
    catalog: Catalog<'a>,
    side_doors: SideDoors,
    domains: Node<'a>,
    namespace: String,
    suggestions: Suggestions,
    /// The size of the entries that have been applied.
    applied: usize,
}

/// What the aliases so far want of one Pod.
#[derive(Default)]
struct PodState<'a> {
    values: BTreeMap<Slot, Wanted>,
    /// Each volume by its name, with the alias that adds it.
    volumes: BTreeMap<String, (Node<'a>, String)>,
    claim_names: BTreeSet<String>,
    /// The devices that it gets through DRA.
    dra_units: i64,
}

struct Wanted {
    value: String,
    alias: String,
    /// The Pod's own value.
    own: Option<String>,
}

/// One container, while its aliases add to it and to its Pod.
struct Draft<'d, 'a> {
    section: Node<'a>,
    pod: &'d Pod<'a>,
    container: &'d Container<'a>,
    state: &'d mut PodState<'a>,
    /// Each variable and mount so far, with the alias that adds it.
    added: BTreeMap<Slot, (Node<'a>, String)>,
    /// Where an alias cannot have what it needs, what is there instead, and the message that says so.
    conflicts: Vec<(Slot, String, String)>,
    translation: Translation<'a>,
}

/// A list that an alias appends to in a container.
struct ContainerList<'e> {
    field: &'static str,
    /// The member that tells its entries apart.
    key: &'static str,
    noun: &'static str,
    entries: &'e [Embedded],
}

impl<'e> ContainerList<'e> {
    fn of(alias: &'e DeviceAlias) -> impl Iterator<Item = Self> {
        let env = Self { field: "env", key: "name", noun: "the variable", entries: &alias.env };
        let mounts = Self {
            field: "volumeMounts",
            key: "mountPath",
            noun: "a mount at",
            entries: &alias.volume_mounts,
        };
        [env, mounts].into_iter().filter(|list| !list.entries.is_empty())
    }

    fn key_of<'n>(&self, entry: Node<'n>) -> Result<Cow<'n, str>, Error> {
        entry.field(self.key)?.text()
    }

    /// The container's own entries. Of two with one key, the last counts.
    fn own<'n>(&self, container: &Container<'n>) -> Result<BTreeMap<Cow<'n, str>, Node<'n>>, Error> {
        let mut own = BTreeMap::new();
        for entry in container.node.field(self.field)?.items()? {
            own.insert(self.key_of(entry)?, entry);
        }
        Ok(own)
    }
}

/// Such as `nodes with gpu=a100` or `runtimeClassName "nvidia"`.
fn describe((field, key): &Slot, value: &str) -> String {
    match *field {
        NODE_SELECTOR => format!("nodes with {key}={value}"),
        ANNOTATIONS => format!("the annotation {key}: {}", quoted(value)),
        _ => format!("{field} {}", quoted(value)),
    }
}

/// Whether `own` has all that `wanted` has. The API server adds defaults to a volume between two passes.
fn includes(own: Node<'_>, wanted: Node<'_>) -> bool {
    match wanted.entries() {
        Ok(mut members) if !wanted.is_null() => {
            !own.is_null() && members.all(|(key, member)| includes(own.get(&key), member))
        }
        _ => own.same_as(wanted),
    }
}

impl<'a> Aliases<'a> {
    pub fn new(cx: Context<'a>, namespace: &str) -> Result<Self, Error> {
        Ok(Self {
            catalog: Catalog::new(cx)?,
            side_doors: SideDoors::default(),
            domains: cx.settings.section(settings::DOMAINS),
            namespace: namespace.into(),
            suggestions: Suggestions::default(),
            applied: 0,
        })
    }

    /// Whether `name` is under one of `aliasDomains`, and is not a real resource that an alias gives.
    fn is_typo(&self, name: &str) -> Result<bool, Error> {
        let domain = name.split('/').next().unwrap_or_default();
        Ok(self.domains.items()?.any(|listed| listed.is(domain)) && !self.catalog.is_real(name))
    }

    /// For a name that the namespace cannot use. `otherwise` is the advice if it has no alias at all.
    fn unavailable(&mut self, device: &DeviceRequest<'_>, what: &str, otherwise: &str) -> Problem {
        let is_available = |name: &&str| matches!(self.catalog.entry(name), Ok(Some(_)));
        let advice =
            self.suggestions.advice("", &device.name, || self.catalog.names().filter(is_available).collect());
        let message =
            format!("{what} in namespace {}; {}", self.namespace, advice.as_deref().unwrap_or(otherwise));
        Problem::new(Cause::Unavailable, device.field(), message).sized(device.count().unwrap_or_default())
    }

    fn translate_container(
        &mut self,
        mut draft: Draft<'_, 'a>,
        problems: &mut Vec<Problem>,
    ) -> Result<Translation<'a>, Failure> {
        let (mut asked, mut applied) = (Vec::new(), BTreeSet::new());
        for device in &draft.container.devices {
            if !self.catalog.has(&device.name) {
                if self.is_typo(&device.name)? {
                    let advice = "check its spelling";
                    problems.push(self.unavailable(device, "there is no such device alias", advice));
                }
                continue;
            }
            let (entry, keeps_name) =
                (self.catalog.entry(&device.name)?, self.catalog.keeps_name(&device.name));
            if entry.is_none() && keeps_name {
                continue;
            }
            let count = device.count().map_err(|problem| problems.push(problem)).unwrap_or_default();
            let Some(entry) = entry else {
                let advice = "add the namespace to this alias in the policy's deviceAliases";
                problems.push(self.unavailable(device, "the alias is not available", advice));
                continue;
            };
            self.applied += entry.raw().len();
            if self.applied > MAX_PAYLOAD {
                return Err(draft.pod.spec.error(TOO_LARGE).into());
            }
            let alias: DeviceAlias = entry.decode()?;
            let meaning = alias.meaning(entry)?;
            let brought =
                if count > 0 { self.catalog.brought_by(&meaning, &mut applied)? } else { Vec::new() };
            if !keeps_name {
                draft.translation.replaced.insert(alias.name.clone());
                problems.extend(draft.add_claims(&alias.name, &meaning, count).err());
            }
            for (alias, meaning) in (!keeps_name).then_some((alias, meaning)).into_iter().chain(brought) {
                if count > 0 {
                    draft.add_to_pod(&alias)?;
                    draft.add_to_container(&alias)?;
                }
                draft.translation.extended.extend(meaning.keeps_name.then_some(alias.name));
                asked.push((meaning, count));
            }
            for (slot, other, message) in draft.conflicts.drain(..) {
                problems
                    .push(Problem::new(Cause::Conflict(slot, other), device.field(), message).sized(count));
            }
        }
        let asked = Vec::from_iter(asked.iter().map(|(meaning, count)| (meaning, i128::from(*count))));
        problems.extend(draft.translation.give(draft.container, &asked).err());
        draft.translation.forget_if_applied(draft.pod)?;
        Ok(draft.translation)
    }
}

impl<'a> Translator<'a> for Aliases<'a> {
    fn translate(&mut self, pod: &Pod<'a>, problems: &mut Vec<Problem>) -> Result<Translations<'a>, Failure> {
        let (section, state) = (self.catalog.section, &mut PodState::default());
        let translations = each_container(pod, problems, |container, problems| {
            let (added, conflicts, translation) = Default::default();
            let draft = Draft { section, pod, container, state, added, conflicts, translation };
            self.translate_container(draft, problems)
        })?;
        if !self.catalog.exclusive.is_empty() {
            let translated = translation::apply(pod, &translations)?.map(Document::parse).transpose()?;
            let read = |node| Pod::read(Template { node, ..pod.template.clone() }, &mut 0);
            let translated = translated.as_ref().map(Document::root).map(read).transpose()?;
            let pod = translated.as_ref().unwrap_or(pod);
            exclusive::check(&self.catalog, &self.namespace, pod, problems)?;
            self.side_doors.check(&self.catalog, &self.namespace, pod, problems)?;
        }
        Ok(translations)
    }
}

impl Draft<'_, '_> {
    /// Gives the container the claims for `count` of an alias, and counts the devices that the Pod gets through DRA.
    fn add_claims(&mut self, alias: &str, meaning: &Meaning, count: i64) -> Result<(), Problem> {
        let units = meaning.units(count.into()).try_into().unwrap_or(i64::MAX);
        if let Some(most) = most_units(&meaning.target) {
            let total = self.state.dra_units.saturating_add(units);
            if total > most {
                let message = format!(
                    "the Pod asks for more DRA devices than the limit of {most}, which is the most that one claim can hold; ask for fewer"
                );
                let field = format!("resources.limits[{alias}]");
                return Err(Problem::new(Cause::TooMany, field, message).sized(units));
            }
            self.state.dra_units = total;
        }
        let Target::ClaimTemplate(template) = &meaning.target else { return Ok(()) };
        if units > 0 && self.state.claim_names.is_empty() {
            self.state.claim_names.extend(self.pod.claim_names().map(String::from));
        }
        for _ in 0..units {
            let (name, template) = (quote(&self.new_claim_name(alias)), quote(template));
            let claim = format!(r#"{{"name":{name},"resourceClaimTemplateName":{template}}}"#);
            self.translation.pod.claims.push(claim);
            self.translation.claims.push(format!(r#"{{"name":{name}}}"#));
        }
        Ok(())
    }

    /// A DNS label such as `gpu-large-main-0`, with the lowest number that the Pod does not have yet.
    fn new_claim_name(&mut self, alias: &str) -> String {
        let (alias, container) = (alias.rsplit('/').next().unwrap_or_default(), self.container.identity().1);
        let words = alias.chars().chain(['-']).chain(container.chars()).take(48);
        let stem: String =
            words.map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' }).collect();
        let mut names = (0..).map(|number: u64| format!("{}-{number}", stem.trim_end_matches('-')));
        names.find(|name| self.state.claim_names.insert(name.clone())).unwrap_or_default()
    }

    /// Adds what the alias needs outside the container, and its conflicts with the Pod and with earlier aliases.
    fn add_to_pod(&mut self, alias: &DeviceAlias) -> Result<(), Error> {
        let (pod, additions) = (self.pod, alias.additions(self.section));
        for (slot, value) in additions.values.iter().filter(|(slot, _)| pod.can_hold(slot)) {
            if !self.state.values.contains_key(slot) {
                let own = pod.value(slot)?.map(String::from);
                let wanted = Wanted { value: value.clone(), alias: alias.name.clone(), own };
                self.state.values.insert(slot.clone(), wanted);
            }
            let mut conflict = |place: &Slot, other: &str, why: &str| {
                let message = format!("the alias needs {}, and {why}", describe(slot, value));
                self.conflicts.push((place.clone(), other.into(), message));
            };
            if slot.0 == SCHEDULER && !pod.spec.field("nodeName")?.text()?.is_empty() {
                let why = "no scheduler sees a Pod that has a nodeName; select the node with a nodeSelector";
                conflict(&("nodeName", String::new()), "", why);
            }
            match self.state.values.get(slot) {
                Some(Wanted { own: Some(own), .. }) if own != value => {
                    let field = if slot.0 == ANNOTATIONS { "annotation" } else { slot.0 };
                    let why =
                        format!("the Pod's {field} has another value, {}; remove that entry", quoted(own));
                    conflict(slot, own, &why);
                }
                Some(Wanted { value: other, alias, .. }) if other != value => {
                    let why =
                        format!("{alias} needs {}; use only one of them in a Pod", describe(slot, other));
                    conflict(slot, other, &why);
                }
                _ => {}
            }
        }
        for &volume in &additions.volumes {
            let name = volume.field("name")?.text()?;
            if let Some((first, by)) = self.state.volumes.get(&*name) {
                if !first.same_as(volume) {
                    let (own, other) = (canonical(volume), canonical(*first));
                    let message = format!(
                        "the alias needs the volume {own}, and {by} needs {other}; use only one of them in a Pod"
                    );
                    self.conflicts.push((("volumes", name.into()), by.clone(), message));
                }
            } else if let Some(own) = pod.volume(&name)? {
                if !includes(own, volume) {
                    let message = format!(
                        "the Pod's own volume {name} is kept in place of the one that its device alias adds"
                    );
                    self.translation.kept.push((pod.template.spec_path("volumes"), message));
                }
            } else {
                self.state.volumes.insert(name.into(), (volume, alias.name.clone()));
            }
        }
        self.translation.pod.merge(&additions);
        Ok(())
    }

    /// Adds the alias's variables and mounts, and their conflicts with those of earlier aliases.
    fn add_to_container(&mut self, alias: &DeviceAlias) -> Result<(), Error> {
        for list in ContainerList::of(alias) {
            let (own, is_env) = (list.own(self.container)?, list.field == "env");
            for entry in list.entries.iter().map(|entry| entry.node(self.section)) {
                let key = list.key_of(entry)?;
                let earlier = self.added.insert((list.field, key.to_string()), (entry, alias.name.clone()));
                match (own.get(&key), earlier) {
                    (Some(own), _) if own.same_as(entry) => {}
                    (Some(_), _) => {
                        let what = if is_env { key.to_string() } else { format!("mount at {key}") };
                        let message = format!(
                            "the container's own {what} is kept in place of the value that its device alias sets"
                        );
                        self.translation.kept.push((self.pod.path_of(self.container, list.field), message));
                    }
                    (None, None) if is_env => self.translation.env.push(entry.raw().into()),
                    (None, None) => self.translation.mounts.push(entry.raw().into()),
                    (None, Some((earlier, _))) if earlier.same_as(entry) => {}
                    (None, Some((earlier, by))) => {
                        // A denial never shows an env value.
                        let message = if is_env {
                            format!(
                                "another alias of this container sets {key} differently; set it in the container's env"
                            )
                        } else {
                            let (own, other) = (canonical(entry), canonical(earlier));
                            format!(
                                "the alias needs the mount {own}, and {by} needs {other}; use only one of them in a container"
                            )
                        };
                        self.conflicts.push(((list.field, key.into()), by, message));
                    }
                }
            }
        }
        Ok(())
    }
}
