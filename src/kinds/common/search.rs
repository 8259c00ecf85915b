//! Searching an object for signs of Pods where no path says that they are.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::json::{Kind, Node};

/// What an object of an unknown kind seems to ask for.
#[derive(Default)]
pub struct Requests {
    /// The resource names under any `requests` or `limits`.
    pub names: BTreeSet<String>,
    pub has_claims: bool,
}

/// The members of an object, except those that ask for nothing.
fn members(object: Node<'_>) -> impl Iterator<Item = (Cow<'_, str>, Node<'_>)> {
    object.entries_or_empty().filter(|(key, _)| key != "status" && key != "metadata")
}

fn has_items(value: Node<'_>) -> bool {
    value.kind() == Kind::List && !value.is_empty()
}

impl Requests {
    pub fn anywhere_in(object: Node<'_>) -> Self {
        let mut found = Self::default();
        found.search(object, false);
        // That is the size of a volume, which no Pod requests.
        found.names.remove("storage");
        found
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && !self.has_claims
    }

    fn search(&mut self, value: Node<'_>, is_resource_list: bool) {
        match value.kind() {
            Kind::List => {
                return value.items_or_empty().for_each(|item| self.search(item, false));
            }
            Kind::Object => {}
            _ => return,
        }
        for (key, member) in members(value) {
            match member.kind() {
                Kind::String | Kind::Number if is_resource_list => _ = self.names.insert(key.into()),
                _ if key == "resourceClaims" && has_items(member) => self.has_claims = true,
                _ => self.search(member, matches!(&*key, "requests" | "limits" | "resources")),
            }
        }
    }
}

/// Each member of `value`, at any depth, that has one of these keys and is not empty.
pub fn find_members<'a>(value: Node<'a>, keys: &[&str], found: &mut Vec<Node<'a>>) {
    match value.kind() {
        Kind::List => value.items_or_empty().for_each(|item| find_members(item, keys, found)),
        Kind::Object => {
            for (key, member) in members(value).filter(|(_, member)| !member.is_empty()) {
                if keys.contains(&&*key) { found.push(member) } else { find_members(member, keys, found) }
            }
        }
        _ => {}
    }
}

/// The first list of containers in `value` that lies in none of the Pod templates whose ids are in `counted`.
pub(super) fn other_containers<'a>(value: Node<'a>, counted: &BTreeSet<usize>) -> Option<Node<'a>> {
    match value.kind() {
        Kind::List => value.items().ok()?.find_map(|item| other_containers(item, counted)),
        Kind::Object if !counted.contains(&value.id()) => members(value).find_map(|(key, member)| {
            if key == "containers" && has_items(member) {
                // A Pod set may lead to the containers one by one, or only to their resources.
                let is_counted = |one: Node<'_>| {
                    [one, one.get("resources")].iter().any(|node| counted.contains(&node.id()))
                };
                (!member.items().ok()?.all(is_counted)).then_some(member)
            } else {
                other_containers(member, counted)
            }
        }),
        _ => None,
    }
}

/// If `path` leads nowhere from `start`: the key of nearly the same name that stands where the missing one would.
pub(super) fn near_miss<'a>(start: Node<'a>, path: &str) -> Option<Node<'a>> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    if !start.get(key).is_null() {
        return (!rest.is_empty()).then(|| near_miss(start.get(key), rest))?;
    }
    // `minReplicas` is no misspelling of `maxReplicas`.
    let is_near = |other: &str| crate::suggest::is_near(key, other) && key.replace("max", "min") != other;
    let found =
        members(start).filter(|(other, _)| is_near(other)).filter_map(|(_, value)| value.at_path(rest).ok());
    found.into_iter().find(|value| value.kind() == Kind::Number)
}
