//! AppWrapper: the sum of the objects that it wraps.

use std::collections::BTreeSet;

use super::Requests;
use super::common::prelude::*;
use super::common::workload::Wrapped;

pub const KINDS: &[Row] = &[Row {
    more_sets: Some(add_declared_sets),
    reader: Some(components),
    wraps: Some(("spec.components", "template")),
    ..kind("workload.codeflare.dev/v1beta2", "AppWrapper", "appwrappers", &[]).ends(QUEUED)
}];

/// Adds each template that `podSets` leads to once. A path that leads nowhere is left to the count.
fn add_declared_sets(workload: &mut Workload<'_>) -> Result<(), Error> {
    let (unknown, mut seen) = (workload.wrapped.iter().filter(|one| one.workload.is_none()), BTreeSet::new());
    let sets = unknown.flat_map(declared_sets).flatten();
    workload.sets.extend(sets.filter(|set| seen.insert(set.template().node.id())));
    Ok(())
}

fn components<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = Size::default();
    for (position, wrapped) in workload.wrapped.iter().enumerate() {
        // `podSets` is only what the author says, so a known kind is counted from its own spec.
        let mut part = match wrapped.workload.as_ref().filter(|known| known.kind.is_workload) {
            Some(known) => known.size_with(lookup)?,
            None => declared_size(wrapped, lookup)?,
        };
        let object = wrapped.object.node;
        let name = object.get("metadata").get("name").text().ok().filter(|name| !name.is_empty());
        let owner = format!("{} {}", object.get("kind").text()?, name.unwrap_or(position.to_string().into()));
        for set in &mut part.sets {
            set.rename(if set.name.is_empty() { owner.clone() } else { format!("{owner}, {}", set.name) });
        }
        size.own_objects.push(object);
        size.sets.append(&mut part.sets);
        size.notes.append(&mut part.notes);
    }
    Ok(size)
}

/// The Pod sets that a component's `podSets` lead to.
fn declared_sets<'a>(wrapped: &Wrapped<'a>) -> Result<Vec<PodSet<'a>>, Error> {
    let read = |(_, item): (_, Field<'a>)| {
        let found = follow(&wrapped.item, &item.node.field("path")?.text()?)?.filter(Field::is_set);
        let Field { node, path } =
            found.ok_or_else(|| item.node.error_at("path", "there is no Pod template at this path"))?;
        let templates = [Template { node, path, shape: Shape::Template }].into();
        Ok(PodSet { name: String::new(), paths: pods("").count(&["replicas"]), item, templates })
    };
    wrapped.item.at("podSets")?.items("")?.into_iter().map(read).collect()
}

/// The size of a component of an unknown kind.
fn declared_size<'a>(wrapped: &Wrapped<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = Size::default();
    for set in declared_sets(wrapped)? {
        // Many entries may lead to one template.
        lookup.reuse(set.template().node)?;
        size.sets.push(set.counted(&wrapped.object)?);
    }
    let message =
        |what| format!("the wrapped kind is not known, so {what}; describe the kind in workloadKinds");
    if !size.sets.is_empty() {
        size.note_uncounted(
            &wrapped.item.path_of("podSets"),
            message("only what podSets declares was counted"),
        );
    } else if !Requests::anywhere_in(wrapped.object.node).is_empty() {
        size.note_uncounted(&wrapped.object.path, message("its requests were not counted"));
    }
    Ok(size)
}

/// The value at a path that may have positions in it, such as `template.spec.groups[0].template`.
fn follow<'a>(start: &Field<'a>, path: &str) -> Result<Option<Field<'a>>, Error> {
    let mut field = start.clone();
    for step in path.split(['.', '[']) {
        let next = match step.strip_suffix(']') {
            None => Some(field.key(step)?),
            Some(position) => {
                let item = position.parse().ok().and_then(|position| field.node.items().ok()?.nth(position));
                item.map(|node| Field { node, path: format!("{}[{step}", field.path) })
            }
        };
        let Some(next) = next else { return Ok(None) };
        field = next;
    }
    Ok(Some(field))
}
