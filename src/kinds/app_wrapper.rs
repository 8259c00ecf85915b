//! AppWrapper: the sum of the objects that it wraps.

use std::collections::BTreeSet;

use super::Requests;
use super::common::prelude::*;
use super::common::workload::Wrapped;

/// To follow a path can take as long as to read the whole component. AppWrapper's own webhook allows 8 Pod sets in all.
const MAX_DECLARED: usize = 32;

pub const KINDS: &[Row] = &[Row {
    more_sets: Some(add_declared_sets),
    reader: Some(components),
    wraps: Some(("spec.components", "template")),
    ..kind("workload.codeflare.dev/v1beta2", "AppWrapper", "appwrappers", &[]).ends(QUEUED)
}];

/// Adds each template that `podSets` leads to once. An entry that cannot be read is left to the count.
fn add_declared_sets(workload: &mut Workload<'_>, budget: &mut Budget) -> Result<(), Error> {
    let mut seen = BTreeSet::new();
    for wrapped in workload.wrapped.iter().filter(|wrapped| wrapped.workload.is_none()) {
        let entries = wrapped.item.at("podSets")?.items().into_iter().flatten().take(MAX_DECLARED);
        for set in entries.flat_map(|entry| declared_set(wrapped, entry)) {
            budget.take(&workload.object)?;
            workload.sets.extend(seen.insert(set.template().node.id()).then_some(set));
        }
    }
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

/// The Pod set that an entry of a component's `podSets` leads to.
fn declared_set<'a>(wrapped: &Wrapped<'a>, entry: Field<'a>) -> Result<PodSet<'a>, Error> {
    let Some(node) = follow(wrapped.item.node, &entry.node.field("path")?.text()?)? else {
        return Err(entry.node.error_at("path", "there is no Pod template at this path"));
    };
    let path = wrapped.item.path_of(&node.path_from(wrapped.item.node));
    let templates = [Template { node, path, shape: Shape::Template }].into();
    Ok(PodSet { name: String::new(), paths: pods("").count(&["replicas"]), item: entry, templates })
}

/// The size of a component of an unknown kind.
fn declared_size<'a>(wrapped: &Wrapped<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let (declared, mut size) = (wrapped.item.at("podSets")?, Size::default());
    if declared.node.items()?.count() > MAX_DECLARED {
        return Err(declared.node.error(format_args!("expected at most {MAX_DECLARED} Pod sets")).into());
    }
    for entry in declared.items()? {
        let set = declared_set(wrapped, entry)?;
        // Many entries may lead to one template.
        lookup.reuse(set.template().node)?;
        size.sets.push(set.counted(&wrapped.object)?);
    }
    let message =
        |what| format!("the wrapped kind is not known, so {what}; describe the kind in workloadKinds");
    if !size.sets.is_empty() {
        size.note_uncounted(&declared.path, message("only what podSets declares was counted"));
    } else if !Requests::anywhere_in(wrapped.object.node).is_empty() {
        size.note_uncounted(&wrapped.object.path, message("its requests were not counted"));
    }
    Ok(size)
}

/// The value at a path that may have positions in it, such as `template.spec.groups[0].template`.
fn follow<'a>(mut node: Node<'a>, path: &str) -> Result<Option<Node<'a>>, Error> {
    for step in path.split(['.', '[']) {
        let next = match step.strip_suffix(']') {
            None => Some(node.field(step)?),
            Some(position) => position.parse().ok().and_then(|position| node.items_or_empty().nth(position)),
        };
        let Some(next) = next.filter(|next| !next.is_null()) else { return Ok(None) };
        node = next;
    }
    Ok(Some(node))
}
