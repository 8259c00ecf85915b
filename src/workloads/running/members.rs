//! The Pods of one workload, together with the one that is being created.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::census::LivePod;
use super::lineage::Lineage;
use crate::json::{Error, Node};
use crate::k8s::vendors::Share;
use crate::kinds::{Owner, Pods, Revision, Size};

/// How a Pod of the workload is related to the new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relation {
    /// Whether it is below the new Pod's nearest owner.
    pub is_sibling: bool,
    /// Whether it comes from another revision of the template that the new Pod comes from.
    pub is_other_revision: bool,
}

pub struct Members<'a> {
    /// Alike Pods form one set. The first set is the new Pod.
    pub size: Rc<Size<'a>>,
    /// One for each set.
    pub relations: Vec<Relation>,
}

impl<'a> Members<'a> {
    /// Picks the workload's Pods out of `live`. Pods with the same devices are alike, unless a cap `weighs_basics` too.
    pub fn new(
        lineage: &Lineage<'a>,
        new: Node<'a>,
        live: &[LivePod<'a>],
        weighs_basics: bool,
    ) -> Result<Self, Error> {
        let own_owners = Vec::from_iter(lineage.links.iter().map(|link| link.owner.clone()));
        let is_below = |owners: &[Owner], owner: Option<&Owner>| {
            owners.iter().any(|one| owner.is_some_and(|owner| owner.is_same(one)))
        };
        let rollout = lineage.rollout();
        let revision = |pod: Node<'a>, owners: &[Owner]| {
            let (top, revision) = rollout?;
            let below = owners.get(..owners.iter().position(|owner| owner.is_same(top))?)?;
            Some(match revision {
                Revision::Child => below.last()?.name.clone(),
                Revision::Label(key) => pod.get("metadata").get("labels").get(key).raw().into(),
            })
        };
        let (own_revision, own_name) = (revision(new, &own_owners), new.get("metadata").get("name"));
        let (mut sets, mut relations) =
            (vec![Pods::of_pod(new)?], vec![Relation { is_sibling: true, is_other_revision: false }]);
        let (mut by_spec, mut by_devices) = (FxHashMap::default(), FxHashMap::default());
        let top_pod = own_owners.last().filter(|top| top.kind == "Pod");
        let is_member = |pod: &&LivePod<'_>| {
            is_below(&pod.owners, own_owners.last()) || top_pod.is_some_and(|top| top.is(pod.object))
        };
        for LivePod { object, owners } in live.iter().filter(is_member) {
            let [metadata, spec] = object.fields(["metadata", "spec"])?;
            let [name, annotations] = metadata.fields(["name", "annotations"])?;
            // An audit replays a stored Pod, which is then in the list too.
            if name.raw() == own_name.raw() {
                continue;
            }
            let relation = Relation {
                is_sibling: is_below(owners, own_owners.first()),
                is_other_revision: own_revision.is_some()
                    && revision(*object, owners).is_some_and(|other| Some(other) != own_revision),
            };

            let share = if Share::is_asked(&[annotations]) { annotations.raw() } else { "" };
            let position =
                *by_spec.entry((relation, spec.raw(), share)).or_insert_with(|| match weighs_basics {
                    true => sets.len(),
                    false => *by_devices.entry((relation, devices(spec), share)).or_insert(sets.len()),
                });
            match sets.get_mut(position) {
                Some(set) => set.count += 1,
                None => {
                    sets.push(Pods::of_pod(*object)?);
                    relations.push(relation);
                }
            }
        }
        Ok(Self { size: Rc::new(Size::of(sets)), relations })
    }
}

/// The parts of a Pod's spec that decide which devices it holds, as text.
fn devices(spec: Node<'_>) -> String {
    let mut text = String::from(spec.get("resourceClaims").raw());
    for list in ["containers", "initContainers"] {
        for container in spec.get(list).items_or_empty() {
            text.extend([list, container.get("restartPolicy").raw()]);
            for side in ["limits", "requests"] {
                for (name, amount) in container.get("resources").get(side).entries_or_empty() {
                    if name.as_bytes().contains(&b'/') {
                        text.extend([side, &name, amount.raw()]);
                    }
                }
            }
        }
    }
    text
}
