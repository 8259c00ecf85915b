//! AppWrapper: the sum of the objects that it wraps.

use super::{Error, Field, PodSet, Size, SizeError, Sizing, WorkloadKind};
use crate::json::Node;
use crate::k8s::ApiResource;
use crate::k8s::kinds::requested_names;

pub const RESOURCE: ApiResource<'_> =
    ApiResource::new("workload.codeflare.dev/v1beta2", "AppWrapper", "appwrappers");

pub fn size(_: &WorkloadKind<'_>, object: &Field<'_>, sizing: &dyn Sizing) -> Result<Size, SizeError> {
    let mut size = Size::default();
    for (position, component) in object.at("spec.components")?.items("")? {
        let (wrapped, declared) = (component.at("template")?, component.at("podSets")?);
        // `podSets` is only what the author says, so a known kind is counted from its own spec.
        let mut part = match sizing.kind_of(wrapped.node)? {
            Some(kind) => kind.size_at(&wrapped, sizing)?,
            None => declared_size(&component, &declared)?,
        };
        let name = wrapped.node.get("metadata").get("name").text().ok().filter(|name| !name.is_empty());
        let owner = format!("{} {}", wrapped.node.get("kind").text()?, name.as_deref().unwrap_or(&position));
        for set in &mut part.sets {
            set.rename(if set.name.is_empty() { owner.clone() } else { format!("{owner}, {}", set.name) });
        }
        size.sets.append(&mut part.sets);
        size.notes.append(&mut part.notes);
    }
    Ok(size)
}

/// The size of a component of an unknown kind, by its `podSets`.
fn declared_size(component: &Field<'_>, declared: &Field<'_>) -> Result<Size, Error> {
    let mut size = Size::default();
    for (_, entry) in declared.items("")? {
        let (replicas, path) = (entry.at("replicas")?, entry.node.field("path")?);
        let template = follow(component, &path.text()?)?.filter(Field::is_set);
        let template =
            template.ok_or_else(|| entry.node.error_at("path", "there is no Pod template at this path"))?;
        size.sets.push(PodSet::of_template("", &template)?.times(
            replicas.count()?.unwrap_or(1),
            "",
            &replicas,
        )?);
    }
    let advice = "describe the kind in workloadKinds";
    if !size.sets.is_empty() {
        size.note_uncounted(
            &declared.path,
            format!("the wrapped kind is not known, so only what podSets declares was counted; {advice}"),
        );
    } else if !requested_names(component.node.field("template")?).is_empty() {
        size.note_uncounted(
            &component.path_of("template"),
            format!("the wrapped kind is not known, so its requests were not counted; {advice}"),
        );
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

/// The objects that `object` wraps, if it is an AppWrapper.
pub fn wrapped_objects<'a>(kind: &WorkloadKind<'_>, object: Node<'a>) -> Result<Vec<Node<'a>>, Error> {
    if kind.resource != RESOURCE {
        return Ok(Vec::new());
    }
    object.at_path("spec.components")?.items()?.map(|component| component.field("template")).collect()
}
