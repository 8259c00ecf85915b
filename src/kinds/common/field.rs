//! A value of a workload together with its path, which is known even if the value is absent.

use crate::json::{Error, Kind, Node, push_key};

#[derive(Clone)]
pub struct Field<'a> {
    pub node: Node<'a>,
    pub path: String,
}

impl<'a> Field<'a> {
    pub fn root(object: Node<'a>) -> Self {
        Self { node: object, path: String::new() }
    }

    /// The value at a dotted path below this one.
    pub fn at(&self, path: &str) -> Result<Self, Error> {
        Ok(Self { node: self.node.at_path(path)?, path: self.path_of(path) })
    }

    /// The same, for a path from the settings. YAML makes `false` of a path such as `n`, and of such a key unless it is quoted.
    pub fn at_written(&self, path: &str) -> Result<Self, Error> {
        let words: &[_] = match path {
            "false" => &["n", "no", "off"],
            "true" => &["y", "yes", "on"],
            _ => &[],
        };
        words.iter().try_fold(self.at(path)?, |found, word| Ok(found.or(self.at(word)?)))
    }

    /// The path of a value below this one.
    pub fn path_of(&self, path: &str) -> String {
        let mut joined = String::with_capacity(self.path.len() + 1 + path.len()) + &self.path;
        if !self.path.is_empty() && !path.is_empty() {
            joined.push('.');
        }
        joined + path
    }

    /// The member `key`, which may have dots in it.
    pub fn key(&self, key: &str) -> Result<Self, Error> {
        Ok(self.child(key, self.node.field(key)?))
    }

    fn child(&self, key: &str, node: Node<'a>) -> Self {
        let mut path = self.path.clone();
        push_key(&mut path, key);
        Self { node, path }
    }

    /// The items of a list.
    pub fn items(&self) -> Result<impl Iterator<Item = Self> + use<'a>, Error> {
        let path = self.path.clone();
        Ok(self.node.items()?.enumerate().map(move |(at, node)| Self { node, path: format!("{path}[{at}]") }))
    }

    /// What a message calls an item of a list: the text under `key`, or else its position.
    pub fn name(&self, key: &str, position: usize) -> String {
        let name = self.node.get(key).text_or_empty();
        if name.is_empty() { position.to_string() } else { name.into() }
    }

    /// The members of an object, in key order.
    pub fn members(&self) -> Result<Vec<(String, Self)>, Error> {
        Ok(self
            .node
            .sorted()?
            .into_iter()
            .map(|(key, node)| (key.to_string(), self.child(&key, node)))
            .collect())
    }

    pub fn is_set(&self) -> bool {
        !self.node.is_null()
    }

    /// This field if it is set, else `other`.
    pub fn or(self, other: Self) -> Self {
        if self.is_set() || !other.is_set() { self } else { other }
    }

    /// A whole number that is not negative, or `None` if it is not set.
    pub fn count(&self) -> Result<Option<i64>, Error> {
        match self.node.int()? {
            Some(..0) => Err(self.node.error("expected a count of 0 or more")),
            count => Ok(count),
        }
    }

    /// Like [`Self::count`], for an annotation or a configuration value, which may be a string.
    pub fn text_count(&self) -> Result<Option<i64>, Error> {
        if self.node.kind() != Kind::String {
            return self.count();
        }
        let count = self.node.text()?.trim().parse().ok().filter(|count| *count >= 0);
        count.map(Some).ok_or_else(|| self.node.error("expected a count of 0 or more that fits 64 bits"))
    }

    /// Whether it is `true`, as a boolean or as a string in any letter case.
    pub fn is_true(&self) -> Result<bool, Error> {
        match self.node.kind() {
            Kind::String => Ok(self.node.text()?.trim().eq_ignore_ascii_case("true")),
            _ => Ok(self.node.bool()? == Some(true)),
        }
    }
}
