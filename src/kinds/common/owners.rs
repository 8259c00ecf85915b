//! The owners of an object, from the nearest one up.

use crate::json::{Document, Node};

/// The longest chain is from a Pod through a Knative Service to an AppWrapper's InferenceService. References can also
/// form a loop.
const MAX_OWNERS: usize = 8;

/// An entry of `metadata.ownerReferences`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `ReplicaSet`.
    pub kind: String,
    /// Its name in the object's namespace.
    pub name: String,
    /// Empty in a manifest that leaves it out.
    pub uid: String,
    /// Whether the reference has `controller: true`.
    pub is_controller: bool,
}

impl Owner {
    /// The controlling owner. Some operators do not set that flag, so any workload will do if there is none.
    pub fn of(object: Node<'_>) -> Option<Self> {
        let owners = object.get("metadata").get("ownerReferences").items().ok()?.filter_map(Self::read);
        let is_workload = |owner: &Self| crate::kinds::workload(&owner.api_version, &owner.kind).is_some();
        owners.clone().find(|owner| owner.is_controller).or_else(|| owners.into_iter().find(is_workload))
    }

    fn read(reference: Node<'_>) -> Option<Self> {
        let [api_version, kind, name, uid, controller] =
            reference.fields(["apiVersion", "kind", "name", "uid", "controller"]).ok()?;
        let text = |value: Node<'_>| value.text().ok().map(String::from);
        Some(Self {
            api_version: text(api_version)?,
            kind: text(kind)?,
            name: text(name)?,
            uid: text(uid)?,
            is_controller: controller.is_true(),
        })
    }

    /// Whether it is a Node, as the owner of a kubelet's mirror Pod is.
    pub fn is_node(&self) -> bool {
        self.api_version == "v1" && self.kind == "Node"
    }

    /// Whether two references are to one object, perhaps in different versions.
    pub fn is_same(&self, other: &Self) -> bool {
        self.uid == other.uid
            && (!self.uid.is_empty() || (&self.name, &self.kind) == (&other.name, &other.kind))
    }

    /// Whether `object` is this owner, and not another object that has taken its name.
    pub fn is(&self, object: Node<'_>) -> bool {
        object.get("metadata").get("uid").text().is_ok_and(|uid| uid == self.uid)
    }
}

/// An object that has been read.
pub trait Object {
    /// Its whole JSON value.
    fn node(&self) -> Node<'_>;
}

impl Object for Node<'_> {
    fn node(&self) -> Node<'_> {
        *self
    }
}

impl Object for Document<'_> {
    fn node(&self) -> Node<'_> {
        self.root()
    }
}

/// Each owner of `object` in turn, with what `read` finds for it. The chain ends at an owner for which it finds nothing.
pub fn chain<T: Object, F: FnMut(&Owner) -> Option<T>>(
    object: Node<'_>,
    mut read: F,
) -> impl Iterator<Item = (Owner, Option<T>)> + use<T, F> {
    let mut next = Owner::of(object);
    let step = move || {
        let owner = next.take()?;
        let stored = read(&owner);
        next = stored.as_ref().and_then(|stored| Owner::of(stored.node()));
        Some((owner, stored))
    };
    std::iter::from_fn(step).take(MAX_OWNERS)
}

/// The same, up to the first owner that is not a controlling one.
pub fn controllers<T: Object>(
    object: Node<'_>,
    mut read: impl FnMut(&Owner) -> Option<T>,
) -> impl Iterator<Item = (Owner, Option<T>)> {
    chain(object, move |owner| owner.is_controller.then(|| read(owner))?)
        .take_while(|(owner, _)| owner.is_controller)
}
