//! The places where a workload describes its Pods.

use super::field::Field;
use super::{Kinds, WorkloadKind, readers};
use crate::json::{Error, Node};

/// A Pod, or what a workload says about its Pods.
#[derive(Debug, Clone)]
pub struct Template<'a> {
    pub node: Node<'a>,
    /// From the root of the object. Empty for a Pod.
    pub path: String,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It has `metadata` and `spec`.
    Pod,
    /// A bare `PodSpec`.
    Spec,
    /// Only the `limits` and `requests` of one container. The operator supplies the rest.
    Resources,
}

impl<'a> Template<'a> {
    pub fn of_pod(pod: Node<'a>) -> Self {
        Self { node: pod, path: String::new(), shape: Shape::Pod }
    }

    /// The `PodSpec`, which is absent for [`Shape::Resources`].
    pub fn spec(&self) -> Result<Node<'a>, Error> {
        if self.shape == Shape::Spec { Ok(self.node) } else { self.node.field("spec") }
    }

    /// The path of a field of the `PodSpec`.
    pub fn spec_path(&self, field: &str) -> String {
        let dot = if self.path.is_empty() { "" } else { "." };
        [&*self.path, dot, if self.shape == Shape::Pod { "spec." } else { "" }, field].concat()
    }
}

impl WorkloadKind<'_> {
    /// Those that `object` itself holds.
    pub fn own_templates<'o>(&self, object: Node<'o>) -> Result<Vec<Template<'o>>, Error> {
        let mut found = Vec::new();
        self.add_templates(&Field::root(object), None, &mut found).map(|()| found)
    }

    /// Those too of the objects that it wraps, if they are of known `kinds`.
    pub fn templates<'o>(&self, object: Node<'o>, kinds: &Kinds) -> Result<Vec<Template<'o>>, Error> {
        let mut found = Vec::new();
        self.add_templates(&Field::root(object), Some(kinds), &mut found).map(|()| found)
    }

    fn add_templates<'o>(
        &self,
        object: &Field<'o>,
        kinds: Option<&Kinds>,
        found: &mut Vec<Template<'o>>,
    ) -> Result<(), Error> {
        let mut add = |Field { node, path }, shape| found.push(Template { node, path, shape });
        for paths in self.pod_sets.iter() {
            for (_, item) in paths.items(object)? {
                add(item.at(paths.template)?, if paths.is_spec { Shape::Spec } else { Shape::Pod });
            }
        }
        for path in self.resources {
            add(object.at(path)?, Shape::Resources);
        }
        let Some(known) = kinds.filter(|_| self.resource == readers::app_wrapper::RESOURCE) else {
            return Ok(());
        };
        for (_, component) in object.at("spec.components")?.items("")? {
            let wrapped = component.at("template")?;
            let [api_version, kind] = wrapped.node.fields(["apiVersion", "kind"])?;
            if let Some(kind) = known.find(&api_version.text()?, &kind.text()?) {
                kind.add_templates(&wrapped, kinds, found)?;
            }
        }
        Ok(())
    }
}
