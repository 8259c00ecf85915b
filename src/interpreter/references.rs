//! The ConfigMaps, Secrets, ServiceAccount and claims that a Pod or a workload names.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::dependencies::{Dependency, normalize};
use crate::json::{Error, Kind, Node};
use crate::kinds::{Reference, Shape, Workload};

/// The path of each name, and the kind that it names. A path passes through every element of a list.
type Paths = &'static [(&'static str, &'static str)];

const IN_POD: Paths = &[("imagePullSecrets.name", "Secret"), ("serviceAccountName", "ServiceAccount")];

const IN_CONTAINER: Paths = &[
    ("env.valueFrom.configMapKeyRef.name", "ConfigMap"),
    ("env.valueFrom.secretKeyRef.name", "Secret"),
    ("envFrom.configMapRef.name", "ConfigMap"),
    ("envFrom.secretRef.name", "Secret"),
];

const IN_VOLUME: Paths = &[
    ("configMap.name", "ConfigMap"),
    ("projected.sources.configMap.name", "ConfigMap"),
    ("persistentVolumeClaim.claimName", "PersistentVolumeClaim"),
    ("secret.secretName", "Secret"),
    ("projected.sources.secret.name", "Secret"),
    ("azureFile.secretName", "Secret"),
    ("cephfs.secretRef.name", "Secret"),
    ("cinder.secretRef.name", "Secret"),
    ("csi.nodePublishSecretRef.name", "Secret"),
    ("flexVolume.secretRef.name", "Secret"),
    ("iscsi.secretRef.name", "Secret"),
    ("rbd.secretRef.name", "Secret"),
    ("scaleIO.secretRef.name", "Secret"),
    ("storageos.secretRef.name", "Secret"),
];

/// What the Pod `spec` refers to, by kind and name.
pub fn dependencies_of_pod(spec: Node<'_>, namespace: &str) -> Result<Vec<Dependency>, Error> {
    let mut references = References::default();
    references.add_pod(spec)?;
    Ok(references.into_dependencies(namespace))
}

/// The built-in InterpretDependency: the objects that a workload needs, sorted and without duplicates.
pub fn dependencies_of(workload: &Workload<'_>) -> Result<Vec<Dependency>, Error> {
    let (object, mut references, mut own) = (workload.object.node, References::default(), BTreeSet::new());
    for template in workload.templates() {
        match template.shape {
            Shape::Container => references.search(template.node, "", IN_CONTAINER)?,
            _ => references.add_pod(template.spec()?)?,
        }
    }
    references.add_others(workload, &mut own)?;
    let mut found = references.into_dependencies(&object.at(&["metadata", "namespace"])?.text()?);
    found.retain(|dependency| !own.contains(&(dependency.kind.clone(), dependency.name.clone())));
    // Argo Workflows, Katib and Tekton fill in such a name later.
    found.retain(|dependency| !["{{", "${", "$("].iter().any(|start| dependency.name.contains(start)));
    Ok(normalize(found, object))
}

/// Kinds and names of objects in the core group.
#[derive(Default)]
struct References(BTreeSet<(&'static str, String)>);

impl References {
    fn add_pod(&mut self, spec: Node<'_>) -> Result<(), Error> {
        self.search(spec, "", IN_POD)?;
        for containers in spec.fields(["containers", "initContainers", "ephemeralContainers"])? {
            self.search(containers, "", IN_CONTAINER)?;
        }
        self.search(spec.field("volumes")?, "", IN_VOLUME)
    }

    /// Adds what the workload refers to outside its templates, and to `own` the kind and name of what its controller creates.
    fn add_others(
        &mut self,
        workload: &Workload<'_>,
        own: &mut BTreeSet<(String, String)>,
    ) -> Result<(), Error> {
        let object = workload.object.node;
        let of_sets = workload.sets.iter().map(|set| (set.item.node, set.paths.references));
        for (start, references) in of_sets.chain([(object, workload.kind.references)]) {
            for &(path, reference) in references {
                let inside = if path.is_empty() { String::new() } else { [path, "."].concat() };
                match reference {
                    Reference::Container => self.search(start, &inside, IN_CONTAINER)?,
                    Reference::Pod => self.add_pod(start.at_path(path)?)?,
                    Reference::Volume => self.search(start, &inside, IN_VOLUME)?,
                    Reference::Name(kind) => self.search(start, path, &[("", kind)])?,
                }
            }
        }
        let name = |object: Node<'_>| Ok::<_, Error>(String::from(object.at(&["metadata", "name"])?.text()?));
        // A wrapped object of an unknown kind may have these too.
        for holder in [object].into_iter().chain(workload.wrapped.iter().map(|wrapped| wrapped.object.node)) {
            for template in holder.get("spec").get("volumeClaimTemplates").items_or_empty() {
                own.insert(("PersistentVolumeClaim".into(), name(template)?));
            }
        }
        for wrapped in &workload.wrapped {
            own.insert((wrapped.object.node.field("kind")?.text()?.into(), name(wrapped.object.node)?));
            wrapped.workload.iter().try_for_each(|workload| self.add_others(workload, own))?;
        }
        Ok(())
    }

    fn search(&mut self, start: Node<'_>, prefix: &str, paths: &[(&str, &'static str)]) -> Result<(), Error> {
        paths.iter().try_for_each(|(path, kind)| {
            let path = if prefix.is_empty() { Cow::Borrowed(*path) } else { [prefix, path].concat().into() };
            follow(start, &path, &mut |name| _ = self.0.insert((kind, name)))
        })
    }

    fn into_dependencies(mut self, namespace: &str) -> Vec<Dependency> {
        self.0.remove(&("ServiceAccount", "default".into()));
        self.0.into_iter().map(|(kind, name)| Dependency::core(kind, namespace, &name)).collect()
    }
}

fn follow(value: Node<'_>, path: &str, found: &mut dyn FnMut(String)) -> Result<(), Error> {
    match value.kind() {
        Kind::Null => Ok(()),
        Kind::List => value.items()?.try_for_each(|item| follow(item, path, found)),
        _ if path.is_empty() => value.text().map(|name| {
            if !name.is_empty() {
                found(name.into());
            }
        }),
        _ => {
            let (key, rest) = path.split_once('.').unwrap_or((path, ""));
            follow(value.field(key)?, rest, found)
        }
    }
}
