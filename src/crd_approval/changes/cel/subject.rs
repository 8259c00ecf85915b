//! What the two schemas say about a value that a CEL rule reads.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::crd_approval::changes::schema::Schema;
use crate::json::Node;

/// A value of an object that was valid under the old schema, with the defaults of the new one.
pub struct Subject<'a> {
    pub old: Schema<'a>,
    pub new: Schema<'a>,
    pub presence: Presence,
    members: OnceCell<Members<'a>>,
}

/// Whether the parent of a value has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Always,
    Sometimes,
    /// The old schema pruned it.
    Never,
    /// The old schema pruned it, and the new one has a default.
    AsDefault,
    /// Its default changes, so the old and the new rules do not see the same value.
    Differs,
}

struct Members<'a> {
    old: BTreeMap<Cow<'a, str>, Node<'a>>,
    new: BTreeMap<Cow<'a, str>, Node<'a>>,
    required: BTreeSet<Cow<'a, str>>,
}

impl<'a> Subject<'a> {
    pub fn new(old: Schema<'a>, new: Schema<'a>) -> Self {
        Self { old, new, presence: Presence::Always, members: OnceCell::new() }
    }

    pub fn member(&self, name: &str) -> Self {
        let members = self.members.get_or_init(|| Members {
            old: self.old.members(),
            new: self.new.members(),
            required: self.old.required_names(),
        });
        let name = if members.old.contains_key(name) { name.into() } else { unescaped(name) };
        let [before, after] = [&members.old, &members.new].map(|all| all.get(&*name).copied());
        let schema = |parent: &Schema<'a>, own: Option<Node<'a>>| match own {
            _ if parent.implies_member(&name) => Some(Schema::new(own.unwrap_or(parent.node.absent()), true)),
            Some(own) => Some(parent.child(own)),
            None => parent.other_member(),
        };
        let unknown = Schema::new(self.old.node.absent(), true);
        let (earlier, new) = (schema(&self.old, before), schema(&self.new, after).unwrap_or(unknown));
        let old = earlier.unwrap_or(unknown);
        let [old_default, new_default] =
            [before, after].map(|own| own.unwrap_or(unknown.node).get("default"));
        let is_nullable = old.node.get("nullable").is_true();
        let presence = match earlier {
            None if after.is_none() => Presence::Sometimes,
            None if new_default.is_null() => Presence::Never,
            None => Presence::AsDefault,
            _ if members.required.contains(&*name) && !is_nullable => Presence::Always,
            _ if !old_default.same_as(new_default) => Presence::Differs,
            _ if old_default.is_null() || is_nullable => Presence::Sometimes,
            _ => Presence::Always,
        };
        Self { presence, ..Self::new(old, new) }
    }

    /// `None` unless it is a list.
    pub fn item(&self) -> Option<Self> {
        (!self.old.items.is_null()).then(|| Self::new(self.old.item(), self.new.item()))
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.old.node.get(keyword).is_true()
    }

    /// The value of the first of `keywords` that the old schema has.
    pub fn limit(&self, keywords: &[&str]) -> Option<f64> {
        keywords.iter().find_map(|keyword| self.old.node.get(keyword).raw().parse().ok())
    }

    /// The least and the most that `size()` can give. A format may make bytes of a string.
    pub fn sizes(&self) -> (f64, f64) {
        let limit = |keywords| self.limit(keywords).filter(|_| self.old.node.get("format").is_null());
        (
            limit(&["minItems", "minLength", "minProperties"]).unwrap_or(0.0),
            limit(&["maxItems", "maxLength", "maxProperties"]).unwrap_or(f64::INFINITY),
        )
    }
}

/// The name of the property that CEL spells as `name`.
pub fn unescaped(name: &str) -> String {
    let escapes = [("__dot__", "."), ("__dash__", "-"), ("__slash__", "/"), ("__underscores__", "__")];
    let plain = escapes.iter().fold(name.to_owned(), |name, (escape, text)| name.replace(escape, text));
    // A reserved word, such as `__namespace__`.
    let word = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).filter(|_| plain == name);
    word.map_or(plain, String::from)
}
