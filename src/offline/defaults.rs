//! The API server's defaults that verdicts depend on.
//!
//! A value of the wrong type gets no default. The policy reports it later.

use serde_json::json;

use crate::MAX_PAYLOAD;
use crate::json::{Edits, Error, Kind, Node, quote};
use crate::kinds;

/// Gives each container of a Pod a request for every resource that it only limits.
pub fn requests(pod: Node<'_>, edits: &mut Edits) {
    for list in ["initContainers", "containers"] {
        for container in pod.at(&["spec", list]).and_then(Node::items).into_iter().flatten() {
            _ = container_requests(container, edits);
        }
    }
}

fn container_requests(container: Node<'_>, edits: &mut Edits) -> Result<(), Error> {
    let resources = container.field("resources")?;
    let [limits, requests] = resources.fields(["limits", "requests"])?;
    if limits.kind() != Kind::Object || limits.is_empty() {
        return Ok(());
    }
    if requests.is_null() {
        return edits.set(resources, "requests", limits.raw().into());
    }
    let requested = std::collections::BTreeMap::from_iter(requests.entries()?);
    for (name, quantity) in limits.entries()?.filter(|(name, _)| !requested.contains_key(name)) {
        edits.set(requests, &name, quantity.raw().into())?;
    }
    Ok(())
}

/// Fills in the counts and names of a built-in kind.
pub fn built_in(object: Node<'_>, (group, kind): (&str, &str), edits: &mut Edits) -> Result<(), Error> {
    let Some(row) = kinds::find(group, kind).filter(|row| row.resource.is_native()) else { return Ok(()) };
    let Some(paths) = row.pod_sets.iter().next() else { return Ok(()) };
    let spec = object.field("spec")?;
    // Only counts directly under `spec` get a default, and `completions` only together with the count.
    let key = |path: &'static str| path.strip_prefix("spec.").filter(|key| !key.contains('.'));
    if let Some(count) = paths.count.iter().next().and_then(key)
        && spec.field(count)?.is_null()
    {
        for key in key(paths.completions).into_iter().chain([count]) {
            fill(spec, key, "1", edits)?;
        }
    }
    let pod = object.at_path(paths.template.path)?.field("spec")?;
    // The API server decodes a null quantity as 0.
    let containers =
        pod.fields(["initContainers", "containers"])?.into_iter().flat_map(|list| list.items_or_empty());
    let lists = containers
        .flat_map(|container| ["limits", "requests"].map(|side| container.get("resources").get(side)));
    for (_, quantity) in
        lists.flat_map(|list| list.entries_or_empty()).filter(|(_, quantity)| quantity.is_null())
    {
        edits.replace(quantity, quote("0"));
    }
    match pod.field("serviceAccount")? {
        old_spelling if old_spelling.is_null() => Ok(()),
        old_spelling => fill(pod, "serviceAccountName", old_spelling.raw(), edits),
    }
}

/// Fills in the name and the namespace, and clears the namespace of a cluster-scoped object.
pub fn identity(object: Node<'_>, name: &str, namespace: &str, edits: &mut Edits) -> Result<(), Error> {
    let metadata = object.field("metadata")?;
    if metadata.is_null() {
        return edits.set(object, "metadata", json!({"name": name, "namespace": namespace}).to_string());
    }
    for (key, value) in [("name", name), ("namespace", namespace)] {
        if metadata.field(key)?.text()? != value {
            edits.set(metadata, key, quote(value))?;
        }
    }
    Ok(())
}

/// Fills in the `default` values of a custom resource's schema. Those may nest, so it stops once they pass [`MAX_PAYLOAD`].
pub fn from_schema(value: Node<'_>, schema: Node<'_>, edits: &mut Edits) -> Result<(), Error> {
    let [properties, additional, items] = schema.fields(["properties", "additionalProperties", "items"])?;
    if edits.added() > MAX_PAYLOAD {
        return Ok(());
    }
    if value.kind() == Kind::List {
        return value.items()?.try_for_each(|item| from_schema(item, items, edits));
    }
    if value.kind() != Kind::Object || schema.is_null() {
        return Ok(());
    }
    if additional.kind() == Kind::Object {
        return value.entries()?.try_for_each(|(_, member)| from_schema(member, additional, edits));
    }
    for (key, property) in properties.entries()? {
        if edits.added() > MAX_PAYLOAD {
            break;
        }
        let (member, [default, nullable]) = (value.field(&key)?, property.fields(["default", "nullable"])?);
        if !default.is_null() && (member.is_absent() || member.is_null() && nullable.bool()? != Some(true)) {
            let mut inner = Edits::default();
            from_schema(default, property, &mut inner)?;
            edits.set(value, &key, inner.apply(default))?;
        } else {
            from_schema(member, property, edits)?;
        }
    }
    Ok(())
}

/// Sets the member `key` if `object` is an object and lacks it.
pub fn fill(object: Node<'_>, key: &str, json: &str, edits: &mut Edits) -> Result<(), Error> {
    if object.kind() == Kind::Object && object.field(key)?.is_null() {
        edits.set(object, key, json.into())?;
    }
    Ok(())
}
