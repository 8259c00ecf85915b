//! The field to change when one Pod asks for too much.

use super::cap::Cap;
use super::cluster::Cluster;
use crate::json::Node;
use crate::k8s::Quantity;
use crate::kinds::{Pods, Shape, Template};

/// The largest entry of the set's containers that `cap` counts, and what to do about it.
pub fn find(cluster: &Cluster<'_>, set: &Pods<'_>, cap: &Cap) -> (String, &'static str) {
    let is_counted = |name: &str| {
        cap.names(name)
            || matches!(cluster.catalog.meaning(name), Ok(Some(meaning)) if meaning.resources().any(|real| cap.names(real)))
    };
    let mut largest = None::<(Quantity, &Template<'_>, Node<'_>, bool)>;
    for (template, resources) in
        set.templates.iter().flat_map(|one| resources(one).map(move |found| (one, found)))
    {
        let (limits, requests) = (resources.get("limits"), resources.get("requests"));
        for (name, _) in [limits, requests].into_iter().flat_map(Node::entries_or_empty) {
            // The request counts if there is one, unless it only repeats the limit.
            let (limit, request, read) =
                (limits.get(&name), requests.get(&name), |entry| Quantity::read(entry).ok());
            let is_limit = request.is_null() || !limit.is_null() && read(limit) == read(request);
            let entry = if is_limit { limit } else { request };
            let amount = read(entry).filter(|_| !entry.is_null());
            if amount > largest.map(|(most, ..)| most) && is_counted(&name) {
                largest = amount.map(|amount| (amount, template, entry, is_limit));
            }
        }
    }
    match largest {
        Some((_, template, entry, is_limit)) => {
            let advice = if is_limit { "lower this limit" } else { "lower this request" };
            (template.field().path_of(&entry.path_from(template.node)), advice)
        }
        None if cap.is_on_devices() && !set.pod.claims.is_empty() => {
            (set.claims_field(), "claim fewer devices")
        }
        None => (set.pod_field.clone(), "make the Pod smaller"),
    }
}

/// The `resources` of each container.
fn resources<'a>(template: &Template<'a>) -> impl Iterator<Item = Node<'a>> {
    let (node, spec) = (template.node, template.spec().unwrap_or(template.node.absent()));
    let containers =
        ["containers", "initContainers"].into_iter().flat_map(move |list| spec.get(list).items_or_empty());
    let own = if template.shape == Shape::Container { node.get("resources") } else { node };
    containers.map(|one| one.get("resources")).chain((!template.has_spec()).then_some(own))
}
