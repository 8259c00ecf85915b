//! The live Pods of a namespace that hold devices, with their owners. Each kind is listed at most once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::cluster::Cluster;
use super::lineage::is_known;
use crate::admission::Failure;
use crate::admission::access::Ask;
use crate::json::Node;
use crate::k8s::vendors::Share;
use crate::k8s::{ApiResource, names, split_api_version};
use crate::kinds::{self, Owner, owners};

/// A Pod that has not finished and is not terminating.
pub struct LivePod<'a> {
    pub object: Node<'a>,
    /// Its controlling owners as far as they were followed, the nearest one first.
    pub owners: Rc<[Owner]>,
}

pub struct Census<'a> {
    pub pods: Vec<LivePod<'a>>,
    /// Why some owners could not be followed, so that a workload may have more Pods than it seems to.
    pub gaps: Vec<Failure>,
}

/// The objects of one kind, by name. `None` if the kind is not followed.
type Index<'a> = Option<FxHashMap<&'a str, Node<'a>>>;

impl<'p> Census<'p> {
    /// Picks them out of `listed`. `read` has owners that need no list. `is_wanted` says of which other known owners the
    /// kind is worth listing.
    pub fn take<'a>(
        cluster: &'a Cluster<'a>,
        listed: Vec<Node<'p>>,
        read: &[(&Owner, Node<'a>)],
        is_wanted: &dyn Fn(&Owner) -> bool,
    ) -> Self {
        let (mut indexes, mut gaps) = (FxHashMap::<String, Index<'a>>::default(), Vec::new());
        let mut find = |owner: &Owner| {
            if let Some((_, stored)) = read.iter().find(|(known, _)| known.is_same(owner)) {
                return Some(*stored);
            }
            let index = indexes.entry([&owner.api_version, " ", &owner.kind].concat()).or_insert_with(|| {
                let index = is_wanted(owner).then(|| index(cluster, owner));
                index?.map_err(|failure| gaps.push(failure)).ok()?
            });
            index.as_ref()?.get(&*owner.name).copied().filter(|stored| owner.is(*stored))
        };
        // Pods of one owner have the same references, so that owner is followed once.
        let (mut chains, mut pods) = (FxHashMap::<&str, Rc<[Owner]>>::default(), Vec::new());
        for object in listed.into_iter().filter(|object| is_live_with_devices(*object)) {
            let follow = || owners::controllers(object, &mut find).map(|(owner, _)| owner).collect();
            let owners =
                chains.entry(object.get("metadata").get("ownerReferences").raw()).or_insert_with(follow);
            pods.push(LivePod { object, owners: Rc::clone(owners) });
        }
        Self { pods, gaps }
    }
}

fn index<'a>(cluster: &'a Cluster<'a>, owner: &Owner) -> Result<Index<'a>, Failure> {
    if !is_known(cluster, owner)? {
        return Ok(None);
    }
    let (group, row) =
        (split_api_version(&owner.api_version).0, cluster.cx.kinds.find(&owner.api_version, &owner.kind)?);
    let guess = names::usual_plural(&owner.kind);
    // A built-in kind is listed in its preferred version, so that it has one watch.
    let resource = row.map(|row| row.resource).or_else(|| kinds::between(group, &owner.kind).copied());
    let resource = resource.unwrap_or(ApiResource::new(&owner.api_version, &owner.kind, &guess));
    // An object's name needs no escape.
    let named = |object: Node<'a>| (object.get("metadata").get("name").raw().trim_matches('"'), object);
    Ok(Some(cluster.list(&resource, Ask::Always)?.into_iter().map(named).collect()))
}

/// Whether a Pod holds devices, has not finished and is not terminating.
pub fn is_live_with_devices(pod: Node<'_>) -> bool {
    let (metadata, phase) = (pod.get("metadata"), pod.get("status").get("phase"));
    metadata.get("deletionTimestamp").is_null()
        && !phase.is("Succeeded")
        && !phase.is("Failed")
        && holds_devices(pod)
}

/// Whether a Pod asks for an extended resource, a claim or a share of a GPU.
pub fn holds_devices(pod: Node<'_>) -> bool {
    let spec = pod.get("spec");
    let asks = |container: Node<'_>| {
        let lists = ["limits", "requests"].into_iter().map(|side| container.get("resources").get(side));
        lists.flat_map(Node::entries_or_empty).any(|(name, _)| name.as_bytes().contains(&b'/'))
    };
    ["containers", "initContainers"].into_iter().flat_map(|list| spec.get(list).items_or_empty()).any(asks)
        || !spec.get("resourceClaims").is_empty()
        || Share::is_asked(&[pod.get("metadata").get("annotations")])
}
