//! The top level of the settings, and helpers for checking a section.

use serde::Deserialize;

use crate::json::{Error, Node};
use crate::suggest;

/// What happens to a rule's denials, from strictest to mildest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// They deny the request.
    #[default]
    Enforce,
    /// They become warnings.
    Warn,
    /// The rule is switched off.
    Ignore,
}

/// The settings. Each part decodes its own sections, and only when a request needs them.
#[derive(Debug, Clone, Copy)]
pub struct Settings<'a> {
    pub mutate: bool,
    pub queries: bool,
    /// Kubewarden drops the changes of a policy in monitor mode, and passes on its warnings and annotations.
    pub monitor: bool,
    root: Node<'a>,
}

impl<'a> Settings<'a> {
    /// The top-level booleans that belong to no part.
    pub const SWITCHES: [&'static str; 3] = ["mutate", "queries", "monitor"];

    pub fn read(root: Node<'a>) -> Result<Self, Error> {
        let [mutate, queries, monitor] = root.fields(Self::SWITCHES)?;
        let (mutate, queries) = (mutate.bool()?.unwrap_or(true), queries.bool()?.unwrap_or(false));
        Ok(Self { mutate, queries, monitor: monitor.bool()?.unwrap_or(false), root })
    }

    /// Like [`Self::read`], but switches of the wrong type take their defaults.
    pub fn unchecked(root: Node<'a>) -> Self {
        Self::read(root).unwrap_or(Self { mutate: true, queries: false, monitor: false, root })
    }

    /// The section under `key`. An empty one is absent.
    pub fn section(self, key: &str) -> Node<'a> {
        self.root.get(key).unless_empty()
    }
}

/// Decodes the items of a list one by one, so that a bad one does not hide the next.
pub fn decode_each<'a, T: Deserialize<'a>>(list: Node<'a>, problems: &mut Vec<Error>) -> Vec<(Node<'a>, T)> {
    let items = list.items().map_err(|error| problems.push(error)).into_iter().flatten();
    items.filter_map(|item| Some((item, item.decode_strictly(problems)?))).collect()
}

/// The check of a section that is only a mode.
pub fn check_mode(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    section.decode_strictly::<Mode>(problems);
}

/// Checks that each rule has a unique name, since denials refer to rules by name.
pub fn check_rule_names<'a>(rules: impl Iterator<Item = (Node<'a>, &'a str)>, problems: &mut Vec<Error>) {
    let mut seen = std::collections::BTreeSet::new();
    for (rule, name) in rules {
        if name.trim().is_empty() || name.contains(char::is_control) {
            problems.push(rule.error_at("name", "a rule needs a name, on one line"));
        } else if !seen.insert(name) {
            let message = format!("duplicate name: an earlier rule is called {}", suggest::quoted(name));
            problems.push(rule.error_at("name", message));
        }
    }
}
