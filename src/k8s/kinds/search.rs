//! Searching an object for signs of Pods where no path says that they are.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::json::{Kind, Node};
use crate::k8s::names::DEVICE_CLASS_PREFIX;

/// Stands for a Pod's claims among [`requested_names`], since only a read would tell their classes.
pub const ANY_CLAIM: &str = DEVICE_CLASS_PREFIX;

/// The members of an object, except those that ask for nothing.
fn members(object: Node<'_>) -> impl Iterator<Item = (Cow<'_, str>, Node<'_>)> {
    object.entries().into_iter().flatten().filter(|(key, _)| key != "status" && key != "metadata")
}

fn has_items(value: Node<'_>) -> bool {
    value.kind() == Kind::List && !value.is_empty()
}

/// The resource names under any `requests` or `limits` in an object of an unknown kind, and [`ANY_CLAIM`] if it has claims.
pub fn requested_names(object: Node<'_>) -> BTreeSet<String> {
    fn search(value: Node<'_>, is_resource_list: bool, found: &mut BTreeSet<String>) {
        if value.kind() == Kind::List {
            value.items().into_iter().flatten().for_each(|item| search(item, false, found));
        } else if value.kind() == Kind::Object {
            for (key, member) in members(value) {
                match member.kind() {
                    Kind::String | Kind::Number if is_resource_list => _ = found.insert(key.into()),
                    _ if key == "resourceClaims" && has_items(member) => _ = found.insert(ANY_CLAIM.into()),
                    _ => search(member, matches!(&*key, "requests" | "limits" | "resources"), found),
                }
            }
        }
    }
    let mut found = BTreeSet::new();
    search(object, false, &mut found);
    // That is the size of a volume, which no Pod requests.
    found.remove("storage");
    found
}

/// The first list of containers in `value` that lies in none of the Pod templates whose ids are in `counted`.
pub(super) fn other_containers<'a>(value: Node<'a>, counted: &BTreeSet<usize>) -> Option<Node<'a>> {
    match value.kind() {
        Kind::List => value.items().ok()?.find_map(|item| other_containers(item, counted)),
        Kind::Object if !counted.contains(&value.id()) => members(value).find_map(|(key, member)| {
            if key == "containers" && has_items(member) {
                Some(member)
            } else {
                other_containers(member, counted)
            }
        }),
        _ => None,
    }
}
