//! The breaking changes between two revisions of a CustomResourceDefinition.
//!
//! A change is breaking if an object or a request that was valid is now refused, or if stored data is lost or changes its
//! meaning. What cannot be proved harmless counts too. The API server has validated both CRDs, so a value of the wrong
//! type is taken for absent.

mod branches;
mod budget;
mod cel;
mod change;
mod constraints;
mod definition;
mod endpoints;
mod pattern;
mod schema;
mod storage;
mod walk;
mod wording;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use self::budget::{Budget, Work};
pub use self::change::{Change, Class, Concerns, Effect, Step};
pub use self::definition::Definition;
use self::definition::Version;
use self::storage::{Earlier, Fields};
use self::walk::Use;
use crate::json::{Error, Node, canonical};

/// The items of `list` that `other` lacks, as JSON text.
fn missing_items(list: Node<'_>, other: Node<'_>) -> Vec<String> {
    let mut present: HashSet<_> = other.items_or_empty().map(canonical).collect();
    list.items_or_empty().map(canonical).filter(|item| present.insert(item.clone())).collect()
}

/// All breaking changes from `old` to `new`: those of the whole CRD, then of each old version, then of each new one.
pub fn compare<'a>(old: Node<'a>, new: Node<'a>) -> Result<Vec<Change>, Error> {
    let work = &mut Work::new(old.raw().len() + new.raw().len());
    let (old, new) = (&Definition::read(old)?, &Definition::read(new)?);
    let mut changes = endpoints::of_definition(old, new);
    changes.append(&mut storage::of_definition(old, new, work));
    let is_alpha = old.versions.iter().all(Version::is_alpha);
    changes.iter_mut().for_each(|change| change.is_alpha = is_alpha);

    let (mut by_name, mut was_served, mut lost) = (BTreeMap::new(), BTreeSet::new(), Fields::default());
    by_name.extend(new.versions.iter().map(|version| (&*version.name, version)));
    for before in &old.versions {
        let after = by_name.get(&*before.name).copied();
        changes.append(&mut endpoints::of_version(before, after));
        was_served.extend(before.is_served().then_some(&*before.name));
        if let Some(after) = after {
            changes.append(&mut of_schema((before, old), (after, new), &mut lost, work));
        }
    }
    for version in
        new.versions.iter().filter(|version| version.is_served() && !was_served.contains(&*version.name))
    {
        changes.append(&mut storage::lost_in_new_version(version, old, new, &lost, work));
    }
    work.room
        .spend(1)
        .ok_or_else(|| new.spec.error("the versions differ in too many places to list them"))?;
    Ok(changes)
}

/// The changes of the fields of a version that both CRDs have. The stored fields that it loses are added to `lost`.
fn of_schema<'a>(
    (before, old): (&Version<'a>, &Definition<'a>),
    (after, new): (&Version<'a>, &Definition<'a>),
    lost: &mut Fields,
    work: &mut Work,
) -> Vec<Change> {
    // The schema of a version that no client can use matters only for what is stored in it.
    let usage = match before.is_served() && after.is_served() {
        true => Use::Writing,
        false if before.is_stored => Use::Reading,
        false => return Vec::new(),
    };
    let (earlier, mut known, mut changes) = (Earlier::of(before, old, work), Fields::default(), Vec::new());
    for mut change in walk::compare(before, after, usage, work) {
        if change.class == Class::DataLoss && !before.is_stored && earlier.pruned.covers(&change) {
            change.class = Class::RefusesObjects;
            change.message = "the field is removed or changes its type; it was never stored, but clients that send it may be refused".into();
        }
        if change.is_loss() || change.effect == Effect::AddsDefault {
            known.add(&change);
        }
        changes.push(before.own(change, after));
    }
    if usage == Use::Writing {
        let in_storage = storage::lost_in_storage(before, new, &earlier, work);
        changes.extend(in_storage.into_iter().filter(|change| !known.covers(change)));
    }
    changes.iter().filter(|change| before.is_stored && change.is_loss()).for_each(|change| lost.add(change));
    changes
}
