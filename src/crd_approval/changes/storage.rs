//! What is lost between the versions of one CRD.
//!
//! With no conversion webhook, the API server converts an object by changing its `apiVersion`, and by pruning it with the
//! schema of the other version. A write passes the version that the client names, and then the storage version.

use std::collections::BTreeSet;

use super::budget::Work;
use super::definition::{Definition, Version};
use super::walk::{self, Use};
use super::wording::shortened;
use super::{Change, Concerns, Effect, Step};

/// Fields, each of which stands for all below it too.
#[derive(Default)]
pub struct Fields(BTreeSet<String>);

impl Fields {
    pub fn add(&mut self, change: &Change) {
        self.0.insert(Self::keys(change).last().unwrap_or_default());
    }

    pub fn covers(&self, change: &Change) -> bool {
        !self.0.is_empty() && Self::keys(change).any(|key| self.0.contains(&key))
    }

    /// A key for each field from the root to that of `change`. A change of a part of a field covers only its like.
    fn keys(change: &Change) -> impl Iterator<Item = String> {
        let names = change.path.iter().map(|step| if let Step::Property(name) = step { name } else { "[]" });
        let part = match change.concerns {
            Concerns::Absent => Some("\0default"),
            Concerns::Null => Some("\0null"),
            Concerns::MembersExcept(_) => Some("\0members"),
            _ => None,
        };
        [""].into_iter().chain(names).chain(part).scan(String::new(), |key, name| {
            key.extend([name, "\0"]);
            Some(key.clone())
        })
    }
}

/// What happens to an object of `version` on its way into the storage of `definition`.
fn on_storing<'a>(version: &Version<'a>, definition: &Definition<'a>, work: &mut Work) -> Vec<Change> {
    let storage = definition.storage().filter(|storage| storage.name != version.name && !definition.converts);
    storage.map(|storage| walk::compare(version, storage, Use::Reading, work)).unwrap_or_default()
}

/// The fields of an old version that its storage version has always pruned, and those that it has always defaulted.
#[derive(Default)]
pub struct Earlier {
    pub pruned: Fields,
    defaulted: Fields,
}

impl Earlier {
    pub fn of<'a>(version: &Version<'a>, old: &Definition<'a>, work: &mut Work) -> Self {
        let mut earlier = Self::default();
        for change in on_storing(version, old, work) {
            match change.effect {
                Effect::Prunes => earlier.pruned.add(&change),
                Effect::AddsDefault => earlier.defaulted.add(&change),
                _ => {}
            }
        }
        earlier
    }
}

/// What the storage version of `new` newly prunes or defaults in the writes through an old version.
pub fn lost_in_storage<'a>(
    version: &Version<'a>,
    new: &Definition<'a>,
    earlier: &Earlier,
    work: &mut Work,
) -> Vec<Change> {
    let Some(storage) = new.storage() else { return Vec::new() };
    let reword = |change: Change| {
        let (does, result) = match change.effect {
            _ if earlier.pruned.covers(&change) => return None,
            Effect::Prunes => ("does not keep this", "what clients write here is lost"),
            Effect::AddsDefault if !earlier.defaulted.covers(&change) => {
                ("has a default for this", "a manifest that leaves it out gives another object")
            }
            _ => return None,
        };
        let name = shortened(&storage.name);
        let message =
            format!("the storage version {name} {does}, and there is no conversion webhook; {result}");
        Some(version.own(Change { message, ..change }, storage))
    };
    on_storing(version, new, work).into_iter().filter_map(reword).collect()
}

/// What the objects that are stored in `stored` lose when they are read through `version`.
fn on_reading<'a>(stored: &Version<'a>, version: &Version<'a>, work: &mut Work) -> Vec<Change> {
    let mut found = walk::compare(stored, version, Use::Reading, work);
    found.retain(Change::is_loss);
    found
}

/// What stored objects lose through `version`, which is newly served. `known` holds the losses that are reported already.
pub fn lost_in_new_version<'a>(
    version: &Version<'a>,
    old: &Definition<'a>,
    new: &Definition<'a>,
    known: &Fields,
    work: &mut Work,
) -> Vec<Change> {
    let (mut found, mut own) = (Vec::new(), Fields::default());
    work.room.spend(old.versions.len());
    for stored in
        old.versions.iter().filter(|stored| stored.is_stored && stored.name != version.name && !new.converts)
    {
        for change in on_reading(stored, version, work) {
            if known.covers(&change) || own.covers(&change) {
                continue;
            }
            let (does, result) = match change.effect {
                Effect::ChangesMeaning if change.concerns == Concerns::Set => {
                    ("gives this stored field another type", "its clients cannot decode the stored values")
                }
                _ => (
                    "does not keep what is stored here",
                    "any update through it, even kubectl label, erases that",
                ),
            };
            own.add(&change);
            let message =
                format!("the newly served version {does}, and there is no conversion webhook; {result}");
            found.push(version.own(Change { message, ..change }, version));
        }
    }
    found
}

/// The changes of how the whole CRD is stored.
pub fn of_definition<'a>(old: &Definition<'a>, new: &Definition<'a>, work: &mut Work) -> Vec<Change> {
    let mut found = Vec::new();
    let mut lose = |location: &str, message: &str| {
        found.push(Change::new(Effect::Prunes, location.into(), message.into()))
    };
    let differs = |version: &Version<'a>| {
        new.storage().is_some_and(|storage| {
            !on_reading(storage, version, work).is_empty() || !on_reading(version, storage, work).is_empty()
        })
    };
    if old.converts && !new.converts && new.versions.iter().any(differs) {
        let message = "the conversion changes from Webhook to None; objects that are stored in another version are read unconverted";
        lose("spec.conversion", message);
    }
    if old.keeps_unknown && !new.keeps_unknown {
        let message = "preserveUnknownFields changes from true to false, which switches pruning on; stored fields that the schema lacks are lost";
        lose("spec.preserveUnknownFields", message);
    }
    found
}
