//! The built-in ReviseReplica and Retain.

use super::Builtin;
use crate::json::{self, Edits, Error, Node};

/// The label by which a Deployment asks to keep the replica count that an autoscaler gave it.
const RETAIN_REPLICAS: &str = "resourcetemplate.karmada.io/retain-replicas";

impl Builtin {
    pub fn revise_replica(self, object: Node<'_>, replicas: i64) -> Result<String, Error> {
        let mut edits = Edits::default();
        set(
            &mut edits,
            object,
            &Vec::from_iter(self.row().pod_sets[0].count.split('.')),
            &replicas.to_string(),
        )?;
        Ok(edits.apply(object))
    }

    pub fn retain(self, desired: Node<'_>, observed: Node<'_>) -> Result<String, Error> {
        let mut edits = Edits::default();
        let (ours, theirs) = (desired.require("spec")?, observed.field("spec")?);
        match self {
            Self::Deployment if desired.at(&["metadata", "labels", RETAIN_REPLICAS])?.is("true") => {
                copy(&mut edits, ours, theirs, &["replicas"])?;
            }
            Self::Job => {
                copy(&mut edits, ours, theirs, &["selector", "matchLabels"])?;
                copy(&mut edits, ours, theirs, &["template", "metadata", "labels"])?;
            }
            Self::Pod => retain_pod(&mut edits, ours, theirs)?,
            _ => {}
        }
        Ok(edits.apply(desired))
    }
}

/// Keeps what the scheduler and the ServiceAccount admission have added.
fn retain_pod(edits: &mut Edits, desired: Node<'_>, observed: Node<'_>) -> Result<(), Error> {
    for key in ["nodeName", "serviceAccountName", "volumes"] {
        copy(edits, desired, observed, &[key])?;
    }
    for key in ["containers", "initContainers"] {
        let mut stored = std::collections::BTreeMap::new();
        for container in observed.field(key)?.items()? {
            stored.insert(container.field("name")?.text()?, container);
        }
        for container in desired.field(key)?.items()? {
            if let Some(theirs) = stored.get(&container.field("name")?.text()?) {
                copy(edits, container, *theirs, &["volumeMounts"])?;
            }
        }
    }
    Ok(())
}

fn copy(edits: &mut Edits, desired: Node<'_>, observed: Node<'_>, path: &[&str]) -> Result<(), Error> {
    let value = observed.at(path)?;
    if value.is_null() || value.same_as(desired.at(path)?) {
        return Ok(());
    }
    set(edits, desired, path, value.raw())
}

/// Sets the member at `path`, and makes the objects on the way that are missing.
fn set(edits: &mut Edits, object: Node<'_>, path: &[&str], json: &str) -> Result<(), Error> {
    let [key, rest @ ..] = path else { return Ok(()) };
    let member = object.field(key)?;
    if !rest.is_empty() && !member.is_null() {
        return set(edits, member, rest, json);
    }
    let nested = rest.iter().rfold(json.to_owned(), |inner, key| format!("{{{}:{inner}}}", json::quote(key)));
    edits.set(object, key, nested)
}
