//! The size of a kind from `workloadKinds`. Its paths may be wrong, so what they miss is looked for and noted.

use std::collections::BTreeSet;

use super::prelude::*;
use super::search::{Reached, near_miss};

pub(super) fn size<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let (object, mut size, mut notes) = (&workload.object, Size::default(), Vec::new());
    let (mut described, mut read) = (BTreeSet::new(), BTreeSet::new());
    for set in &workload.sets {
        let (template, paths) = (set.template(), set.paths);
        let own = || paths.count.iter().chain([paths.max_count]).filter(|path| !path.is_empty());
        let all = own().map(|path| (&set.item, path)).chain(paths.copies.iter().map(|path| (object, path)));
        for (start, path) in all {
            if let Some(near) = near_miss(start.node, path) {
                let message = format!("this was not counted, because the count is looked for at {path}");
                notes.push((start.path_of(&near.path_from(start.node)), message));
            }
        }
        // A set that the object leaves out has no Pods. One that only asks for nothing has no `resources`.
        let pods = set.counted(object)?;
        let has_count = own().any(|path| set.item.at_written(path).is_ok_and(|count| count.is_set()));
        let is_an_item = template.shape == Shape::Resources && !paths.each.is_empty();
        if template.node.is_null() && (pods.count == 0 || !has_count && !is_an_item) {
            continue;
        }
        if template.has_spec() && template.spec()?.get("containers").is_null() {
            let message = "there is no Pod template here, so the requests of these Pods were not counted";
            notes.push((template.path.clone(), message.into()));
        }
        described.extend([template.node.id(), set.item.node.id()]);
        read.extend(counted_parts(template)?.map(Node::id));
        size.sets.push(pods);
    }
    if size.sets.is_empty() {
        notes.push((String::new(), "no Pod template was found, so nothing was counted".into()));
    } else if let Some((missed, what)) = (Reached { described, read }).first_missed(object.node, false) {
        let message = format!("no Pod set leads to these {what}, so they were not counted");
        notes.push((object.path_of(&missed.path_from(object.node)), message));
    }
    for (field, message) in notes {
        size.note_uncounted(&field, message + "; check the paths in workloadKinds");
    }
    Ok(size)
}

/// The members of a template that its count reads. Anything else in it may be another Pod set.
fn counted_parts<'a>(template: &Template<'a>) -> Result<impl Iterator<Item = Node<'a>>, Error> {
    let (holder, keys): (_, &[_]) = match template.shape {
        _ if template.has_spec() => (template.spec()?, &["containers", "initContainers", "resourceClaims"]),
        Shape::Container => (template.node.get("resources"), &["limits", "requests"]),
        _ => (template.node, &["limits", "requests"]),
    };
    Ok(keys.iter().map(move |key| holder.get(key)))
}
