//! The [`Host`] that a policy gets for one request.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::Manifest;
use super::cluster::Cluster;
use super::manifest::CUSTOMIZATION;
use crate::host::{Host, Place, ReadError, View};
use crate::json;
use crate::k8s::split_api_version;

/// Answers a policy's reads from the cluster, and records which kinds it read.
pub struct RequestHost {
    cluster: Arc<Cluster>,
    /// The input that is judged. If several objects have its name, a read gets this one.
    input: Arc<Manifest>,
    /// The kinds whose customizations are listed. `None` stands for all.
    kinds: Option<BTreeSet<String>>,
    reads: Mutex<BTreeSet<(String, String)>>,
}

impl RequestHost {
    pub fn new(cluster: Arc<Cluster>, input: Arc<Manifest>, kinds: Option<BTreeSet<String>>) -> Self {
        Self { cluster, input, kinds, reads: Mutex::default() }
    }

    /// The `apiVersion` and `kind` of everything that was read.
    pub fn reads(&self) -> BTreeSet<(String, String)> {
        self.reads.lock().map(|reads| reads.clone()).unwrap_or_default()
    }

    fn record(&self, place: Place<'_>) {
        if let Ok(mut reads) = self.reads.lock() {
            reads.insert((place.api_version.into(), place.kind.into()));
        }
    }
}

impl Host for RequestHost {
    fn now(&self) -> i64 {
        self.cluster.options.now
    }

    fn get(&self, place: Place<'_>, name: &str, _: View<'_>) -> Result<Option<String>, ReadError> {
        self.record(place);
        let input = &self.input;
        let is_input = !input.is_request
            && input.stored_name() == name
            && input.group_kind() == (split_api_version(place.api_version).0, place.kind)
            && place.namespace.unwrap_or_default() == self.cluster.namespace(input);
        if is_input { Ok(Some(self.cluster.stored(input)?)) } else { self.cluster.get(place, name) }
    }

    fn list(&self, place: Place<'_>, view: View<'_>) -> Result<String, ReadError> {
        self.record(place);
        if let Some(live) = &self.cluster.live {
            return live.list(place, View::WHOLE);
        }
        let items = match (view.owner, &self.kinds) {
            (Some(owner), _) => self.cluster.children(place, owner)?,
            (_, Some(kinds)) if place.kind == CUSTOMIZATION => self.cluster.customizations_for(place, kinds),
            _ => self.cluster.list(place)?,
        };
        Ok(json::object([("items", items)]))
    }
}
