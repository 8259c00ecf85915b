//! The built-in Retain.

use super::Native;
use crate::json::{Edits, Error, Node};

/// The label by which a Deployment asks to keep the replica count that an autoscaler gave it.
const RETAIN_REPLICAS: &str = "resourcetemplate.karmada.io/retain-replicas";

impl Native {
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
    edits.set_path(desired, path, value.raw())
}
