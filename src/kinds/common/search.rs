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

fn holds_resources(key: &str) -> bool {
    matches!(key, "requests" | "limits" | "resources")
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
                _ => self.search(member, holds_resources(&key)),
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

/// What the Pod sets of an object lead to, by the ids of the values.
pub(super) struct Reached {
    /// Each template, and the item that holds it.
    pub described: BTreeSet<usize>,
    /// The lists of containers, claims, limits and requests that were counted.
    pub read: BTreeSet<usize>,
}

impl Reached {
    /// The first containers, claims or devices in `value` that were not counted, and which of the three they are.
    pub fn first_missed<'a>(
        &self,
        value: Node<'a>,
        is_resource_list: bool,
    ) -> Option<(Node<'a>, &'static str)> {
        let in_list = value.items_or_empty().find_map(|item| self.first_missed(item, false));
        let mut unread = members(value).filter(|(_, member)| !self.read.contains(&member.id()));
        // A Pod set may lead to the containers one by one, or only to their resources.
        let is_described = |one: Node<'_>| {
            [one, one.get("resources")]
                .iter()
                .any(|node| !node.is_null() && self.described.contains(&node.id()))
        };
        in_list.or_else(|| {
            unread.find_map(|(key, member)| match (&*key, member.kind()) {
                (_, Kind::String | Kind::Number) => {
                    (is_resource_list && key.contains('/')).then_some((member, "devices"))
                }
                ("resourceClaims", _) if has_items(member) => Some((member, "claims")),
                ("containers", _) if !member.items_or_empty().all(is_described) => {
                    Some((member, "containers"))
                }
                _ => self.first_missed(member, holds_resources(&key)),
            })
        })
    }
}

/// If `path` leads nowhere from `start`: a number that it may have been meant for.
pub(super) fn near_miss<'a>(start: Node<'a>, path: &str) -> Option<Node<'a>> {
    // It may start one level too high or too low, or be written as a JSON pointer.
    let others = [
        ["spec.", path].concat(),
        path.trim_start_matches("spec.").into(),
        path.trim_start_matches('/').replace('/', "."),
    ];
    let is_missing = start.at_path(path).is_ok_and(Node::is_null);
    let mut found = others.iter().filter(|_| is_missing).filter_map(|other| start.at_path(other).ok());
    found.find(|value| value.kind() == Kind::Number).or_else(|| misspelt(start, path))
}

/// The number under a key of nearly the same name that stands where the missing one would.
fn misspelt<'a>(start: Node<'a>, path: &str) -> Option<Node<'a>> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    if !start.get(key).is_null() {
        return (!rest.is_empty()).then(|| misspelt(start.get(key), rest))?;
    }
    // `minReplicas` is no misspelling of `maxReplicas`.
    let floor = key.replace("max", "min").replace("Max", "Min");
    let is_near = |other: &str| crate::suggest::is_near(key, other) && floor != other;
    let found =
        members(start).filter(|(other, _)| is_near(other)).filter_map(|(_, value)| value.at_path(rest).ok());
    found.into_iter().find(|value| value.kind() == Kind::Number)
}
