//! The built-in InterpretDependency.

use std::collections::BTreeSet;

use super::Builtin;
use crate::interpreter::Dependency;
use crate::interpreter::pod::References;
use crate::json::{Error, Node};
use crate::k8s::kinds::wrapped_objects;

impl Builtin<'_> {
    pub fn dependencies(self, object: Node<'_>) -> Result<Vec<Dependency>, Error> {
        let (mut references, mut own) = (References::default(), BTreeSet::new());
        self.collect(object, &mut references, &mut own)?;
        let mut found = references.into_dependencies(&object.at(&["metadata", "namespace"])?.text()?);
        found.retain(|dependency| !own.contains(&(dependency.kind.clone(), dependency.name.clone())));
        Ok(found)
    }

    /// Adds what `object` refers to, and to `own` the kind and name of what its controller creates itself.
    fn collect(
        self,
        object: Node<'_>,
        references: &mut References,
        own: &mut BTreeSet<(String, String)>,
    ) -> Result<(), Error> {
        for template in self.kind.own_templates(object)? {
            references.add_pod(template.spec()?)?;
        }
        for (path, reference) in self.kind.references {
            references.add(object, path, *reference)?;
        }
        let name = |object: Node<'_>| Ok::<_, Error>(String::from(object.at(&["metadata", "name"])?.text()?));
        for template in object.at(&["spec", "volumeClaimTemplates"])?.items()? {
            own.insert(("PersistentVolumeClaim".into(), name(template)?));
        }
        for wrapped in wrapped_objects(&self.kind, object)? {
            let [api_version, kind] = wrapped.fields(["apiVersion", "kind"])?;
            own.insert((kind.text()?.into(), name(wrapped)?));
            if let Some(builtin) = Self::of(self.kinds, &api_version.text()?, &kind.text()?) {
                builtin.collect(wrapped, references, own)?;
            }
        }
        Ok(())
    }
}
