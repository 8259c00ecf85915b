//! How many stored objects a change concerns. It looks at whether they set a field, and validates nothing.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::{Crd, CrdChange, CrdDiff};
use crate::crd_approval::changes::{Change, Concerns, Definition, Step};
use crate::json::{self, Kind, Node};
use crate::k8s::{api_version, split_api_version};
use crate::offline::Inputs;

/// How many objects a count names.
const NAMED: usize = 3;

/// The stored objects that one change concerns.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Stored {
    /// All objects that were looked at.
    pub total: usize,
    /// Those that set the change's field.
    pub set: usize,
    /// Mostly the same. For a required field or a default those that leave it out, and for pruning those that lose something.
    pub concerned: usize,
    /// The first of those, as `namespace/name`.
    pub names: Vec<String>,
    /// Objects in another version, which only the conversion webhook could tell about.
    pub unconverted: usize,
    /// All of this in words, such as `3 of 412 HTTPRoutes set it: ...`.
    pub text: String,
}

/// What an old CRD says about its objects.
pub struct Objects {
    group: String,
    kind: String,
    /// Such as `HTTPRoutes`.
    plural: String,
    converts: bool,
    served: BTreeSet<String>,
    storage: String,
}

/// A list of objects to get from a cluster.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    /// The version to read them in.
    pub api_version: String,
    /// Their kind.
    pub kind: String,
}

impl Objects {
    pub fn of(crd: Node<'_>) -> Result<Self, json::Error> {
        let definition = Definition::read(crd)?;
        let (kind, plural) = (definition.name("kind"), definition.name("plural"));
        let stem = kind
            .bytes()
            .zip(plural.bytes())
            .take_while(|(a, b)| a.is_ascii() && a.eq_ignore_ascii_case(b))
            .count();
        let served = definition.versions.iter().filter(|version| version.is_served());
        Ok(Self {
            group: definition.spec.get("group").text()?.into(),
            plural: if plural.is_empty() { kind.clone() } else { [&kind[..stem], &plural[stem..]].concat() },
            kind,
            converts: definition.converts,
            served: served.map(|version| version.name.clone()).collect(),
            storage: definition.storage().map(|version| version.name.clone()).unwrap_or_default(),
        })
    }

    /// The version whose fields `change` names. That of a version which is not served yet names stored ones.
    fn version<'v>(&'v self, change: &'v Change) -> &'v str {
        if self.served.contains(&change.version) { &change.version } else { &self.storage }
    }

    /// Whether the objects of any version can tell whom `change` concerns.
    fn fits_any_version(&self, change: &Change) -> bool {
        !self.converts || matches!(change.concerns, Concerns::All | Concerns::Version)
    }

    /// `None` if no version that is served shows the objects that `change` concerns.
    fn listing(&self, change: &Change) -> Option<Listing> {
        let other = self.served.first().filter(|_| self.fits_any_version(change));
        let version = self
            .served
            .get(self.version(change))
            .or(other)
            .filter(|_| change.concerns != Concerns::Clients)?;
        Some(Listing { api_version: api_version(&self.group, version), kind: self.kind.clone() })
    }
}

impl Crd {
    /// The lists that a count in a cluster needs.
    pub fn listings(&self) -> BTreeSet<Listing> {
        self.changes.iter().filter_map(|one| self.objects.listing(&one.change)).collect()
    }

    /// Counts the objects that `list` hands to its argument. If it fails, nothing is counted.
    pub fn count_listed<E>(
        &mut self,
        listing: &Listing,
        list: impl FnOnce(&mut dyn FnMut(Node<'_>)) -> Result<(), E>,
    ) -> Result<(), E> {
        let changes =
            self.changes.iter_mut().filter(|one| self.objects.listing(&one.change).as_ref() == Some(listing));
        let mut counts = Vec::from_iter(changes.map(|one| (one, Stored::default())));
        list(&mut |object| counts.iter_mut().for_each(|(one, count)| count.add(&one.change, object, None)))?;
        counts.into_iter().for_each(|(one, count)| one.finish(count, &self.objects));
        Ok(())
    }
}

impl CrdDiff {
    /// Counts the objects of files. Those of other kinds are passed over.
    pub fn count(&mut self, Inputs { manifests, problems }: Inputs) {
        self.errors.extend(problems.into_iter().filter(|problem| !problem.is_foreign));
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for manifest in manifests.iter().filter(|manifest| !manifest.is_request) {
            by_kind.entry(manifest.group_kind()).or_default().push(manifest);
        }
        for Crd { objects, changes, .. } in &mut self.crds {
            let changes = changes.iter_mut().filter(|one| one.change.concerns != Concerns::Clients);
            let mut counts = Vec::from_iter(changes.map(|one| (one, Stored::default())));
            for manifest in by_kind.get(&(&*objects.group, &*objects.kind)).into_iter().flatten() {
                // Every manifest was parsed when it was read.
                let Ok(object) = manifest.document.parse() else { continue };
                let version = split_api_version(&manifest.api_version).1;
                for (CrdChange { change, .. }, count) in &mut counts {
                    match objects.fits_any_version(change) || objects.version(change) == version {
                        true => count.add(change, object.root(), Some(version)),
                        false => count.unconverted += 1,
                    }
                }
            }
            counts.into_iter().for_each(|(one, count)| one.finish(count, objects));
        }
    }
}

impl Stored {
    /// `written_in` is the version of a file. A cluster gives every object in the version that was asked for.
    fn add(&mut self, change: &Change, object: Node<'_>, written_in: Option<&str>) {
        let (metadata, path) = (object.get("metadata"), &change.path[..]);
        let is_set = any(object, path, &|value| !value.is_null());
        let is_concerned = match (&change.concerns, path) {
            (Concerns::Version, _) => {
                let mut writes = metadata.get("managedFields").items_or_empty().peekable();
                let is_through = |write: Node<'_>| {
                    split_api_version(&write.get("apiVersion").text_or_empty()).1 == change.version
                };
                if writes.peek().is_some() {
                    writes.any(is_through)
                } else {
                    written_in == Some(&change.version)
                }
            }
            (Concerns::Absent, [parent @ .., Step::Property(name)]) => {
                any(object, parent, &|parent| parent.kind() == Kind::Object && parent.get(name).is_null())
            }
            (Concerns::Absent | Concerns::Null, _) => {
                any(object, path, &|value| value.is_null() && !value.is_absent())
            }
            (Concerns::MembersExcept(kept), _) => any(object, path, &|value| {
                value
                    .entries_or_empty()
                    .any(|(name, _)| kept.binary_search_by(|one| (**one).cmp(&name)).is_err())
            }),
            (Concerns::All | Concerns::Set | Concerns::Clients, _) => is_set,
        };
        self.total += 1;
        self.set += usize::from(is_set);
        self.concerned += usize::from(is_concerned);
        if is_concerned && self.names.len() < NAMED {
            let [namespace, name] = ["namespace", "name"].map(|key| metadata.get(key).text_or_empty());
            self.names.push(format!("{namespace}{}{name}", if namespace.is_empty() { "" } else { "/" }));
        }
    }
}

impl CrdChange {
    /// Keeps a count, and puts it in words.
    fn finish(&mut self, count: Stored, objects: &Objects) {
        let Stored { total, set, concerned, ref names, unconverted, .. } = count;
        let verb = |one: &'static str, several| if concerned == 1 { one } else { several };
        let what = match self.change.concerns {
            Concerns::Version => format!("{} written through it", verb("was", "were")),
            Concerns::Absent => format!("{} it out ({set} set it)", verb("leaves", "leave")),
            Concerns::Null => format!("{} a null there", verb("has", "have")),
            Concerns::MembersExcept(_) => format!("{} members there that are pruned", verb("has", "have")),
            Concerns::All => "would be deleted".into(),
            _ if self.change.path.is_empty() => format!("{} concerned", verb("is", "are")),
            _ => format!("{} it", verb("sets", "set")),
        };
        let mut text = format!("{concerned} of {total} {} {what}", objects.plural);
        if concerned > 0 {
            text += &format!(": {}{}", names.join(", "), if concerned > names.len() { ", ..." } else { "" });
        }
        if unconverted > 0 {
            text += &format!(
                "; not counted: {unconverted} in another version than {}",
                objects.version(&self.change)
            );
        }
        self.stored = Some(Stored { text, ..count });
    }
}

/// Whether any value at `path` passes `test`.
fn any(value: Node<'_>, path: &[Step<String>], test: &dyn Fn(Node<'_>) -> bool) -> bool {
    match path {
        [] => test(value),
        [Step::Property(name), rest @ ..] => any(value.get(name), rest, test),
        [Step::Items, rest @ ..] => value.items_or_empty().any(|item| any(item, rest, test)),
        [Step::Values, rest @ ..] => value.entries_or_empty().any(|(_, member)| any(member, rest, test)),
    }
}
