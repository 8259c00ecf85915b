//! What changes in a container and its Pod, and the edits that make it so.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::container::Container;
use super::problem::Problem;
use crate::admission::Findings;
use crate::json::{Edits, Error, Node, quote};

/// The changes for one container. The default changes nothing.
#[derive(Default)]
pub struct Translation<'a> {
    /// The real name of each alias.
    renames: BTreeMap<String, String>,
    /// The count for each real name that an alias adds to.
    totals: BTreeMap<String, i64>,
    /// Entries to append, as JSON text.
    pub env: Vec<String>,
    /// FPGA functions to name in the env: an interface, a function and a number of regions each.
    pub functions: Vec<(String, String, i64)>,
    /// Variables that an alias would have set, had the container not.
    pub overridden: Vec<String>,
    pub node_selector: BTreeMap<String, String>,
    pub tolerations: Vec<Node<'a>>,
}

impl<'a> Translation<'a> {
    /// Turns `count` of `alias` into `real`, on top of what the container already asks of it.
    pub fn rename(
        &mut self,
        container: &Container<'_>,
        alias: &str,
        real: String,
        count: i64,
    ) -> Result<(), Problem> {
        let before = match (self.totals.get(&real), container.device(&real)) {
            (Some(total), _) => *total,
            (None, Some(device)) => device.count()?,
            (None, None) => 0,
        };
        let overflow =
            || Problem::new("resources", format!("the total of {real} is too large; ask for fewer"));
        self.totals.insert(real.clone(), before.checked_add(count).ok_or_else(overflow)?);
        self.renames.insert(alias.into(), real);
        Ok(())
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.renames.keys().map(String::as_str)
    }

    pub fn merge(&mut self, other: Self) {
        if self.renames.is_empty() {
            *self = other;
            return;
        }
        self.renames.extend(other.renames);
        self.totals.extend(other.totals);
        self.env.extend(other.env);
        self.functions.extend(other.functions);
        self.overridden.extend(other.overridden);
        self.node_selector.extend(other.node_selector);
        self.tolerations.extend(other.tolerations);
    }

    /// Adds the edits inside the container.
    pub fn edit(
        &self,
        container: &Container<'_>,
        edits: &mut Edits,
        out: &mut Findings,
    ) -> Result<(), Error> {
        if self.renames.is_empty() {
            return Ok(());
        }
        for side in ["limits", "requests"] {
            edits.set(container.resources, side, self.rewritten(container.resources.field(side)?)?)?;
        }
        let mut env: Vec<_> = super::fpga::variables(&self.functions)
            .map(|(name, value)| [r#"{"name":""#, &name, r#"","value":""#, value, r#""}"#].concat())
            .collect();
        env.extend_from_slice(&self.env);
        for name in &self.overridden {
            let field = format!("spec.{}[{}].env", container.list, container.index);
            out.warn(
                &field,
                format!(
                    "the container's own {name} is kept in place of the value that its device alias sets"
                ),
            );
        }
        edits.append(container.node, "env", &env)
    }

    /// A resource list with the real names in the place of their aliases.
    fn rewritten(&self, list: Node<'_>) -> Result<String, Error> {
        let mut json = String::with_capacity(list.raw().len() + 96);
        let mut member = |name: &str, amount: &str| {
            json.extend([if json.is_empty() { "{" } else { "," }, &quote(name), ":", amount]);
        };
        for (name, amount) in list.entries()? {
            if !self.renames.contains_key(&*name) && !self.totals.contains_key(&*name) {
                member(&name, amount.raw());
            }
        }
        for (real, total) in &self.totals {
            member(real, &format!("\"{total}\""));
        }
        Ok(json + "}")
    }
}

/// Adds the node selector and the tolerations that the translations need and the Pod lacks.
pub fn edit_scheduling(
    spec: Node<'_>,
    translations: &[Translation<'_>],
    edits: &mut Edits,
) -> Result<(), Error> {
    let labels = missing_labels(spec, translations)?;
    if !labels.is_empty() {
        let selector = spec.field("nodeSelector")?;
        if selector.is_null() {
            edits.set(spec, "nodeSelector", crate::json::to_text(&labels))?;
        } else {
            labels.into_iter().try_for_each(|(key, value)| edits.set(selector, key, quote(value)))?;
        }
    }
    let tolerations = missing_tolerations(spec, translations)?;
    if tolerations.is_empty() { Ok(()) } else { edits.append(spec, "tolerations", &tolerations) }
}

/// The entries of the translations' node selectors that a Pod spec lacks.
pub fn missing_labels<'t>(
    spec: Node<'_>,
    translations: &'t [Translation<'_>],
) -> Result<BTreeMap<&'t str, &'t str>, Error> {
    let mut missing = BTreeMap::new();
    for (key, value) in translations.iter().flat_map(|translation| &translation.node_selector) {
        if spec.at(&["nodeSelector", key])?.is_null() {
            missing.insert(&**key, &**value);
        }
    }
    Ok(missing)
}

/// The JSON text of each toleration of the translations that a Pod spec lacks.
pub fn missing_tolerations(spec: Node<'_>, translations: &[Translation<'_>]) -> Result<Vec<String>, Error> {
    let mut wanted = translations.iter().flat_map(|translation| &translation.tolerations).peekable();
    let (mut present, mut missing) = (BTreeSet::new(), Vec::new());
    if wanted.peek().is_some() {
        for toleration in spec.field("tolerations")?.items()? {
            present.insert(normalized(toleration)?);
        }
    }
    for toleration in wanted {
        if present.insert(normalized(*toleration)?) {
            missing.push(toleration.raw().to_owned());
        }
    }
    Ok(missing)
}

/// A toleration with its defaults filled in, so that two spellings of one compare equal.
fn normalized(toleration: Node<'_>) -> Result<([Cow<'_, str>; 4], Option<i64>), Error> {
    let [key, operator, value, effect, seconds] =
        toleration.fields(["key", "operator", "value", "effect", "tolerationSeconds"])?;
    let operator = if operator.is("Equal") { "".into() } else { operator.text()? };
    Ok(([key.text()?, operator, value.text()?, effect.text()?], seconds.int()?))
}
