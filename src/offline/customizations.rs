//! Giving each request only the interpreter customizations that can matter to it. With all of them, the time
//! of a check would grow with the number of inputs times the number of customizations.

use std::collections::{BTreeSet, HashMap};

use super::cluster::Cluster;
use super::manifest::CUSTOMIZATION;
use crate::admission::Request;
use crate::host::Place;
use crate::json::Node;
use crate::workloads::MAX_OWNERS;

/// The JSON text of customizations, by the kind that each is for.
#[derive(Debug, Clone, Default)]
pub struct ByKind(HashMap<String, Vec<String>>);

impl ByKind {
    pub fn add(&mut self, customization: Node<'_>) {
        self.0.entry(target_kind(customization)).or_default().push(customization.raw().into());
    }

    /// A JSON list of those for `kinds`.
    pub fn list(&self, kinds: &BTreeSet<String>) -> String {
        let found = kinds.iter().filter_map(|kind| self.0.get(kind)).flatten();
        format!("[{}]", Vec::from_iter(found.map(String::as_str)).join(","))
    }
}

/// The kinds whose customizations can matter to a request: that of its object, and those of the object's owners.
/// `None` if any kind's can, as for a Scale.
pub fn relevant_kinds(request: Node<'_>, cluster: &Cluster) -> Option<BTreeSet<String>> {
    let (object, request) = (request.get("object"), Request::read(request).ok()?);
    let (mut owners, namespace) = (owners_of(object), request.namespace().ok()?);
    if request.subresource == "scale" || cluster.live.is_some() && !owners.is_empty() {
        return None;
    }
    let own = if request.kind == CUSTOMIZATION { target_kind(object) } else { request.kind.to_string() };
    let mut kinds = BTreeSet::from([own]);
    for _ in 0..MAX_OWNERS {
        for [api_version, kind, name] in std::mem::take(&mut owners) {
            let place = Place { api_version: &api_version, kind: &kind, namespace: Some(&namespace) };
            if let Some(owner) = cluster.find(place, &name) {
                owners.extend(owners_of(owner.document.parse().ok()?.root()));
            }
            kinds.insert(kind);
        }
    }
    Some(kinds)
}

/// The `apiVersion`, kind and name of each owner.
fn owners_of(object: Node<'_>) -> BTreeSet<[String; 3]> {
    let references = object.get("metadata").get("ownerReferences").items().into_iter().flatten();
    references.map(|owner| ["apiVersion", "kind", "name"].map(|key| text(owner.get(key)))).collect()
}

fn target_kind(customization: Node<'_>) -> String {
    text(customization.get("spec").get("target").get("kind"))
}

fn text(value: Node<'_>) -> String {
    value.text().unwrap_or_default().into()
}
