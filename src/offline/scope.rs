//! Which requests the API server sends to a policy resource.

use serde::Deserialize;

use super::cluster::Cluster;
use crate::admission::scope::{NAME_LABEL, NAMESPACE};
use crate::host::Place;
use crate::json::{Document, Error, Node};
use crate::k8s::Selector;

/// The default covers every request.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    rules: Vec<Rule>,
    /// The namespace of an AdmissionPolicy, which is empty if it names none.
    namespace: Option<String>,
    namespaces: Selector,
    objects: Selector,
    /// Whether it has `matchConditions`, which are CEL and count as met.
    pub has_conditions: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    api_groups: Vec<String>,
    resources: Vec<String>,
    operations: Vec<String>,
}

impl Scope {
    pub fn read(resource: Node<'_>) -> Result<Self, Error> {
        let [rules, namespaces, objects, conditions] = resource.require("spec")?.fields([
            "rules",
            "namespaceSelector",
            "objectSelector",
            "matchConditions",
        ])?;
        let namespace = resource.at(&["metadata", "namespace"])?.text()?;
        Ok(Self {
            rules: rules.items()?.map(Node::decode).collect::<Result<_, _>>()?,
            namespace: resource.field("kind")?.is("AdmissionPolicy").then(|| namespace.into()),
            namespaces: Selector::read(namespaces)?,
            objects: Selector::read(objects)?,
            has_conditions: !conditions.is_empty(),
        })
    }

    /// Whether its rules cover a request. Versions are not compared, since the API server converts between them.
    pub fn covers(&self, operation: &str, group: &str, resource: &str, subresource: &str) -> bool {
        let fits = |pattern: &str, value: &str| pattern == "*" || pattern == value;
        let covers = |rule: &Rule| {
            rule.operations.iter().any(|pattern| fits(pattern, operation))
                && rule.api_groups.iter().any(|pattern| fits(pattern, group))
                && rule.resources.iter().any(|pattern| {
                    let (main, sub) = pattern.split_once('/').unwrap_or((pattern, ""));
                    fits(main, resource) && fits(sub, subresource)
                })
        };
        self.rules.is_empty() || self.rules.iter().any(covers)
    }

    /// Whether its `namespaceSelector` looks at more than a namespace's name.
    pub fn needs_labels(&self) -> bool {
        self.namespaces.keys().any(|key| key != NAME_LABEL)
    }

    /// Why the API server would not send `request` to the policy. `None` if it would.
    pub fn exclusion(&self, request: Node<'_>, cluster: &Cluster) -> Result<Option<String>, Error> {
        self.exclusion_by_rules(request)?
            .map_or_else(|| self.exclusion_by_selectors(request, cluster), |reason| Ok(Some(reason)))
    }

    pub fn exclusion_by_rules(&self, request: Node<'_>) -> Result<Option<String>, Error> {
        let [resource, subresource, operation] = request.fields(["resource", "subResource", "operation"])?;
        let [group, resource] = resource.fields(["group", "resource"])?.map(Node::text);
        let (group, resource, subresource, operation) =
            (group?, resource?, subresource.text()?, operation.text()?);
        if !self.covers(&operation, &group, &resource, &subresource) {
            let slash = if subresource.is_empty() { "" } else { "/" };
            return Ok(Some(format!("its rules do not cover {operation} of {resource}{slash}{subresource}")));
        }
        Ok(None)
    }

    pub fn exclusion_by_selectors(
        &self,
        request: Node<'_>,
        cluster: &Cluster,
    ) -> Result<Option<String>, Error> {
        let [namespace, object, old] = request.fields(["namespace", "object", "oldObject"])?;
        let namespace = namespace.text()?;
        let own = self.namespace.as_deref().map(|own| match own {
            "" => cluster.options.namespace.as_deref().unwrap_or("default"),
            own => own,
        });
        if let Some(own) = own.filter(|own| *own != namespace) {
            return Ok(Some(format!("as an AdmissionPolicy it sees only the namespace {own}")));
        }
        if !namespace.is_empty() && !self.selects_namespace(&namespace, cluster)? {
            return Ok(Some(format!("its namespaceSelector leaves out {namespace}")));
        }
        let selects = |object: Node<'_>| {
            Ok(!object.field("metadata")?.is_null()
                && self.objects.matches(object.at(&["metadata", "labels"])?)?)
        };
        let selected: Result<bool, Error> = Ok(self.objects.is_empty() || selects(object)? || selects(old)?);
        Ok((!selected?).then(|| "its objectSelector leaves out this object".into()))
    }

    /// The labels of a namespace that is not among the inputs are unknown, so only its name decides.
    fn selects_namespace(&self, name: &str, cluster: &Cluster) -> Result<bool, Error> {
        if self.namespaces.is_empty() {
            return Ok(true);
        }
        let label_tests = self.namespaces.clone().given(NAME_LABEL, Some(name));
        if !cluster.has_namespace(name) {
            return Ok(label_tests.is_some());
        }
        let found = cluster.get(Place::of(NAMESPACE, None), name).map_err(|cause| {
            serde::de::Error::custom(format_args!(
                "the objects in {name} were not judged, since its labels are needed: {cause}"
            ))
        })?;
        let parsed = Document::parse(found.unwrap_or("{}".into()))?;
        let labels = parsed.root().at(&["metadata", "labels"])?;
        // The API server would refuse a Namespace with any label that is no string.
        labels.sorted()?.values().try_for_each(|value| value.text().map(drop))?;
        label_tests.map_or(Ok(false), |tests| tests.matches(labels))
    }
}
