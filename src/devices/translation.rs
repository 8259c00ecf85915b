//! What changes in a container and its Pod, and the edits that make it so.

use std::collections::{BTreeMap, BTreeSet};

use super::additions::Additions;
use super::container::Container;
use super::meaning::{self, Meaning, Target};
use super::pod::Pod;
use super::problem::Problem;
use crate::admission::MAX_PAYLOAD;
use crate::json::{Edits, Error, Node, quote};

pub const TOO_LARGE: &str =
    "translating the devices would grow the Pod past the limit of 8 MiB; ask for fewer";

/// The changes for one container. The default changes nothing.
#[derive(Default)]
pub struct Translation<'a> {
    /// The names to take out of the limits and requests.
    pub replaced: BTreeSet<String>,
    /// The aliases that keep their name, and add something.
    pub extended: BTreeSet<String>,
    /// The count for each real name that an alias adds to.
    totals: BTreeMap<String, i64>,
    /// FPGA functions to name in the env: an interface, a function and a number of regions each.
    pub functions: Vec<(String, String, i64)>,
    /// Entries to append to `env`, `volumeMounts` and `resources.claims`, as JSON text.
    pub env: Vec<String>,
    pub mounts: Vec<String>,
    pub claims: Vec<String>,
    /// A field and a warning for each thing that an alias would have set, had the Pod not.
    pub kept: Vec<(String, String)>,
    pub pod: Additions<'a>,
}

impl<'a> Translation<'a> {
    /// Gives the container the resources that these counts of aliases stand for, on top of what it already has.
    pub fn give(&mut self, container: &Container<'_>, asked: &[(&Meaning, i128)]) -> Result<(), Problem> {
        for (target, total) in meaning::expand(asked, |real| self.amount(container, real).map(i128::from))? {
            if let Target::Resource(real) = target {
                let total = total.try_into().map_err(|_| Problem::overflow(&real))?;
                self.totals.insert(real, total);
            }
        }
        Ok(())
    }

    fn amount(&self, container: &Container<'_>, real: &str) -> Result<i64, Problem> {
        match (self.totals.get(real), container.device(real)) {
            (Some(total), _) => Ok(*total),
            (None, Some(device)) => device.count(),
            (None, None) => Ok(0),
        }
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.replaced.iter().chain(&self.extended).map(String::as_str)
    }

    fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.extended.is_empty()
    }

    fn changes_resources(&self) -> bool {
        !self.replaced.is_empty() || !self.totals.is_empty()
    }

    /// A second pass finds an alias that keeps its name again, and must then have nothing to do.
    pub fn forget_if_applied(&mut self, pod: &Pod<'_>) -> Result<(), Error> {
        let adds_to_container = self.changes_resources() || !self.env.is_empty() || !self.mounts.is_empty();
        if !self.extended.is_empty() && !adds_to_container && self.pod.missing_from(pod)?.is_empty() {
            *self = Self { kept: std::mem::take(&mut self.kept), ..Self::default() };
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        self.pod.merge(&other.pod);
        self.replaced.extend(other.replaced);
        self.extended.extend(other.extended);
        self.totals.extend(other.totals);
        self.functions.extend(other.functions);
        self.env.extend(other.env);
        self.mounts.extend(other.mounts);
        self.claims.extend(other.claims);
        self.kept.extend(other.kept);
    }

    fn edit(&self, container: &Container<'_>, edits: &mut Edits) -> Result<(), Error> {
        for side in ["limits", "requests"].into_iter().filter(|_| self.changes_resources()) {
            let list = container.resources.field(side)?;
            if !list.is_null() || !self.totals.is_empty() {
                edits.set(container.resources, side, self.rewritten(list)?)?;
            }
        }
        let mut env: Vec<_> = super::fpga::variables(&self.functions)
            .map(|(name, value)| [r#"{"name":""#, &name, r#"","value":""#, value, r#""}"#].concat())
            .collect();
        env.extend_from_slice(&self.env);
        let (node, resources) = (container.node, container.resources);
        for (parent, list, items) in
            [(node, "env", &env), (node, "volumeMounts", &self.mounts), (resources, "claims", &self.claims)]
        {
            if !items.is_empty() {
                edits.append(parent, list, items)?;
            }
        }
        Ok(())
    }

    /// A resource list with the real names in the place of their aliases.
    fn rewritten(&self, list: Node<'_>) -> Result<String, Error> {
        let mut json = String::with_capacity(list.raw().len() + 96) + "{";
        let mut member = |name: &str, amount: &str| {
            json.extend([if json.len() == 1 { "" } else { "," }, &quote(name), ":", amount]);
        };
        for (name, amount) in list.entries()? {
            if !self.replaced.contains(&*name) && !self.totals.contains_key(&*name) {
                member(&name, amount.raw());
            }
        }
        for (real, total) in &self.totals {
            member(real, &format!("\"{total}\""));
        }
        Ok(json + "}")
    }
}

/// What the translations add to the Pod outside its containers, and the Pod lacks.
pub fn missing_additions<'a>(
    pod: &Pod<'_>,
    translations: &[Translation<'a>],
) -> Result<Additions<'a>, Error> {
    let mut all = Additions::default();
    translations
        .iter()
        .filter(|translation| !translation.pod.is_empty())
        .for_each(|translation| all.merge(&translation.pod));
    if all.is_empty() { Ok(all) } else { all.missing_from(pod) }
}

/// The JSON text of the Pod with one translation for each of its containers. `None` if nothing changes.
pub fn apply(pod: &Pod<'_>, translations: &[Translation<'_>]) -> Result<Option<String>, Error> {
    let mut edits = Edits::default();
    for (container, translation) in pod.containers.iter().zip(translations) {
        if !translation.is_empty() {
            translation.edit(container, &mut edits)?;
        }
        if edits.added() > MAX_PAYLOAD {
            return Err(pod.spec.error(TOO_LARGE));
        }
    }
    let missing = missing_additions(pod, translations)?;
    if !missing.is_empty() {
        missing.edit(pod, &mut edits)?;
    }
    Ok((!edits.is_empty()).then(|| edits.apply(pod.template.node)))
}
