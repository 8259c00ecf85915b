//! What aliases add to a Pod outside its containers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::pod::{ANNOTATIONS, Pod, Slot};
use crate::json::{self, Edits, Error, Node, quote};

#[derive(Default)]
pub struct Additions<'a> {
    pub values: BTreeMap<Slot, String>,
    pub tolerations: Vec<Node<'a>>,
    pub volumes: Vec<Node<'a>>,
    /// Entries of `spec.resourceClaims`, as JSON text.
    pub claims: Vec<String>,
}

impl<'a> Additions<'a> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
            && self.tolerations.is_empty()
            && self.volumes.is_empty()
            && self.claims.is_empty()
    }

    pub fn merge(&mut self, other: &Self) {
        self.values.extend(other.values.iter().map(|(slot, value)| (slot.clone(), value.clone())));
        self.tolerations.extend(&other.tolerations);
        self.volumes.extend(&other.volumes);
        self.claims.extend_from_slice(&other.claims);
    }

    /// Those that `pod` lacks, each once. A volume goes by its name.
    pub fn missing_from(&self, pod: &Pod<'_>) -> Result<Self, Error> {
        let mut missing = Self { claims: self.claims.clone(), ..Self::default() };
        for (slot, value) in self.values.iter().filter(|(slot, _)| pod.can_hold(slot)) {
            if pod.value(slot)?.is_none_or(|own| own != *value) {
                missing.values.insert(slot.clone(), value.clone());
            }
        }
        let (mut tolerations, mut volumes) = (BTreeSet::new(), BTreeSet::new());
        if !self.tolerations.is_empty() {
            for own in pod.spec.get("tolerations").items()? {
                tolerations.insert(toleration_key(own)?);
            }
        }
        for toleration in &self.tolerations {
            if tolerations.insert(toleration_key(*toleration)?) {
                missing.tolerations.push(*toleration);
            }
        }
        for volume in &self.volumes {
            let name = volume.field("name")?.text()?;
            missing.volumes.extend((pod.volume(&name)?.is_none() && volumes.insert(name)).then_some(volume));
        }
        Ok(missing)
    }

    /// Adds all of these to `pod`.
    pub fn edit(&self, pod: &Pod<'_>, edits: &mut Edits) -> Result<(), Error> {
        let mut values = self.values.iter().peekable();
        while let Some(((field, key), value)) = values.next() {
            let path = [if *field == ANNOTATIONS { "metadata" } else { "spec" }, field];
            let (parent, path) =
                if *field == ANNOTATIONS { (pod.template.node, &path[..]) } else { (pod.spec, &path[1..]) };
            if key.is_empty() {
                edits.set(parent, field, quote(value))?;
            } else if parent.at(path)?.is_null() {
                let mut map = vec![(key, quote(value))];
                while let Some(((_, key), value)) = values.next_if(|((next, _), _)| next == field) {
                    map.push((key, quote(value)));
                }
                edits.set_path(parent, path, &json::object(map))?;
            } else {
                edits.set(parent.at(path)?, key, quote(value))?;
            }
        }
        for (list, items) in [
            ("tolerations", texts(&self.tolerations)),
            ("volumes", texts(&self.volumes)),
            ("resourceClaims", self.claims.clone()),
        ] {
            if !items.is_empty() {
                edits.append(pod.spec, list, &items)?;
            }
        }
        Ok(())
    }
}

/// The JSON text of each value.
fn texts(values: &[Node<'_>]) -> Vec<String> {
    values.iter().map(|value| value.raw().into()).collect()
}

/// A toleration with its defaults filled in, so that two spellings of one compare equal.
fn toleration_key(toleration: Node<'_>) -> Result<String, Error> {
    let [key, operator, value, effect, seconds] =
        toleration.fields(["key", "operator", "value", "effect", "tolerationSeconds"])?;
    let operator = if operator.is("Equal") { Cow::from("") } else { operator.text()? };
    let seconds = seconds.int()?.map(|seconds| seconds.to_string()).unwrap_or_default();
    Ok([&*key.text()?, &operator, &value.text()?, &effect.text()?, &seconds].join("\n"))
}
