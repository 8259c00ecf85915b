//! Giving each request only the interpreter customizations that can matter to it. With all of them, the time
//! of a check would grow with the number of inputs times the number of customizations.

use std::collections::{BTreeSet, HashMap};

use super::cluster::Cluster;
use super::manifest::CUSTOMIZATION;
use crate::admission::Request;
use crate::host::Place;
use crate::json::{self, Node};
use crate::kinds::{Owner, owners};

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
        json::list(found.map(String::as_str))
    }
}

/// The kinds whose customizations can matter to a request: that of its object, and those of the object's owners.
/// `None` if any kind's can, as for a Scale or an autoscaler.
pub fn relevant_kinds(request: Node<'_>, cluster: &Cluster) -> Option<BTreeSet<String>> {
    let (object, request) = (request.get("object"), Request::read(request).ok()?);
    let namespace = request.namespace().ok()?;
    let is_about_another =
        request.subresource == "scale" || !object.get("spec").get("scaleTargetRef").is_null();
    if is_about_another || cluster.live.is_some() && Owner::of(object).is_some() {
        return None;
    }
    let own = if request.kind == CUSTOMIZATION { target_kind(object) } else { request.kind.to_string() };
    let stored = |owner: &Owner| {
        let place = Place { api_version: &owner.api_version, kind: &owner.kind, namespace: Some(&namespace) };
        cluster.find(place, &owner.name)?.document.parse().ok()
    };
    Some(owners::chain(object, stored).map(|(owner, _)| owner.kind).chain([own]).collect())
}

fn target_kind(customization: Node<'_>) -> String {
    customization.get("spec").get("target").get("kind").text_or_empty().into()
}
