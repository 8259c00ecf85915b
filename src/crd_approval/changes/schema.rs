//! A structural schema, and its place in a CRD.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::Step;
use super::cel::KeptRules;
use crate::json::Node;

pub const RESOURCE_MEMBERS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// One schema, or none if a value is not described.
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    pub node: Node<'a>,
    pub kind: Node<'a>,
    pub properties: Node<'a>,
    pub items: Node<'a>,
    pub additional: Node<'a>,
    pub required: Node<'a>,
    /// Whether fields that it does not describe survive here.
    pub keeps_unknown: bool,
    /// Whether that holds for everything below too.
    pub never_prunes: bool,
    /// Whether it is that of a whole object.
    pub is_root: bool,
    /// Whether it has a keyword beyond these and the description.
    pub has_constraints: bool,
}

impl<'a> Schema<'a> {
    pub fn new(node: Node<'a>, never_prunes: bool) -> Self {
        let none = node.absent();
        // Under `additionalProperties: true` a value may have any type, but its own members are pruned.
        let is_open = never_prunes || node.is_null();
        let mut schema = Self {
            node,
            kind: none,
            properties: none,
            items: none,
            additional: none,
            required: none,
            keeps_unknown: is_open,
            never_prunes: is_open,
            is_root: false,
            has_constraints: false,
        };
        for (key, value) in node.entries_or_empty() {
            match &*key {
                "type" => schema.kind = value,
                "description" => {}
                "properties" => schema.properties = value,
                "items" => schema.items = value,
                "additionalProperties" if value.raw() != "false" => schema.additional = value,
                "required" => schema.required = value,
                "x-kubernetes-preserve-unknown-fields" => schema.keeps_unknown |= value.is_true(),
                _ => schema.has_constraints = true,
            }
        }
        schema
    }

    pub fn root(node: Node<'a>, never_prunes: bool) -> Self {
        Self { is_root: true, ..Self::new(node, never_prunes) }
    }

    /// The schema of each property, by its name.
    pub fn members(&self) -> BTreeMap<Cow<'a, str>, Node<'a>> {
        self.properties.sorted().unwrap_or_default()
    }

    pub fn child(&self, node: Node<'a>) -> Self {
        Self::new(node, self.never_prunes)
    }

    /// What a list keeps of unknown fields, its items keep.
    pub fn item(&self) -> Self {
        let item = self.child(self.items);
        Self { keeps_unknown: item.keeps_unknown || self.keeps_unknown, ..item }
    }

    /// The schema of a member that is not among the properties. `None` if such a member is pruned.
    pub fn other_member(&self) -> Option<Self> {
        (!self.additional.is_null() || self.keeps_unknown).then(|| self.child(self.additional))
    }

    /// `integer or string`, a type, or empty for any value.
    pub fn type_name(&self) -> Cow<'a, str> {
        match self.has_constraints && self.node.get("x-kubernetes-int-or-string").is_true() {
            true if self.kind.is_null() => "integer or string".into(),
            _ => self.kind.text_or_empty(),
        }
    }

    /// Whether an object that sets all properties is over `maxProperties`.
    pub fn may_have_too_many(&self) -> bool {
        let count = || self.properties.entries().map_or(0, Iterator::count) as i64;
        self.has_constraints
            && self.node.get("maxProperties").int().is_ok_and(|most| most.is_some_and(|most| most < count()))
    }

    pub fn required_names(&self) -> BTreeSet<Cow<'a, str>> {
        let mut names = BTreeSet::new();
        names.extend(self.required.items_or_empty().filter_map(|name| name.text().ok()));
        names
    }

    /// The API server knows the members of [`RESOURCE_MEMBERS`] in a resource, whether or not its schema names them.
    pub fn implies_member(&self, name: &str) -> bool {
        RESOURCE_MEMBERS.contains(&name)
            && (self.is_root || self.node.get("x-kubernetes-embedded-resource").is_true())
    }
}

/// The old and the new schema of one value, with the way to them. Most have no finding, so paths are made only on demand.
pub struct Place<'p, 'a> {
    pub old: &'p Schema<'a>,
    pub new: &'p Schema<'a>,
    pub parent: Option<(Step<&'p str>, &'p Place<'p, 'a>)>,
    pub kept_rules: OnceCell<KeptRules>,
}

impl<'p, 'a> Place<'p, 'a> {
    pub fn new(old: &'p Schema<'a>, new: &'p Schema<'a>, parent: Option<(Step<&'p str>, &'p Self)>) -> Self {
        Self { old, new, parent, kept_rules: OnceCell::new() }
    }

    /// The steps from the root, last first.
    pub fn steps(&self) -> impl Iterator<Item = Step<&'p str>> {
        std::iter::successors(self.parent, |(_, parent)| parent.parent).map(|(step, _)| step)
    }
}
