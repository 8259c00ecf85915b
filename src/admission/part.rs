//! What a part of the policy declares about itself.
//!
//! Dispatch, the check and the schema of the settings, the chart's data and the metadata's rules all come
//! from these declarations. After changing one, run `make generate`.

use super::{Context, Failure, Findings, Operation, Settings};
use crate::host::Host;
use crate::json::{Error, Node};
use crate::k8s::ApiResource;
use crate::kinds::Kind;

/// One part of the policy, such as the Pod rules.
pub struct Part {
    /// Its key under `parts` in the chart's values, and the name of its chart template.
    pub name: &'static str,
    pub sections: &'static [Section],
    /// The requests that it wants, each with its check.
    pub routes: &'static [Route],
    pub queries: &'static [Query],
    /// The cluster reads that it may make, each with a settings key that causes it.
    pub reads: fn() -> Vec<(&'static str, &'static Read)>,
    /// For each settings key, the members of `spec.customizations` whose scripts it may run.
    pub scripts: fn() -> Vec<(&'static str, Vec<&'static str>)>,
    /// Named lists of users that it treats specially. The chart's conditions must agree with it.
    pub accounts: fn() -> Vec<(&'static str, Vec<String>)>,
    /// Other named lists that the chart's template needs, such as the annotations that the part reads.
    pub names: fn() -> Vec<(&'static str, Vec<&'static str>)>,
    /// What `check` should point out about settings that are valid.
    pub advice: fn(Settings<'_>) -> Vec<String>,
    /// The `apiVersion` and `kind` of the stored objects that it judges under these settings. With `None`, those of its
    /// routes for a CREATE, unless the `mode` of its section is `ignore`.
    pub stored_kinds: Option<StoredKinds>,
}

impl Part {
    /// A part that declares nothing, to fill in the fields that a part does not need.
    pub const EMPTY: Self = Self {
        name: "",
        sections: &[],
        routes: &[],
        queries: &[],
        reads: Vec::new,
        scripts: Vec::new,
        accounts: Vec::new,
        names: Vec::new,
        advice: |_| Vec::new(),
        stored_kinds: None,
    };
}

pub type StoredKinds = fn(Settings<'_>, &dyn Host) -> Vec<(String, String)>;

/// Adds all that is wrong with a section, which is not empty. Other sections report their own faults.
pub type SectionCheck = fn(section: Node<'_>, all: Settings<'_>, problems: &mut Vec<Error>);

/// A top-level key of the settings.
pub struct Section {
    pub key: &'static str,
    pub check: SectionCheck,
    pub denies: Denies,
    #[cfg(feature = "offline")]
    pub schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema,
}

/// How a section appears in the audit annotation `denied-by`, and so in `exceptions`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Denies {
    Never,
    /// Under its key.
    AsSection,
    /// It is a list of named rules, which also appear as `key/name`.
    ByRule,
}

impl Section {
    /// A section that decodes to `T`.
    #[cfg(feature = "offline")]
    pub const fn of<T: schemars::JsonSchema>(key: &'static str, check: SectionCheck) -> Self {
        Self {
            key,
            check,
            denies: Denies::Never,
            schema: schemars::SchemaGenerator::subschema_for::<Option<T>>,
        }
    }

    /// A section that decodes to `T`. The module holds no schema.
    #[cfg(not(feature = "offline"))]
    #[allow(clippy::extra_unused_type_parameters, reason = "the parts call it the same way in both builds")]
    pub const fn of<T: serde::de::DeserializeOwned>(key: &'static str, check: SectionCheck) -> Self {
        Self { key, check, denies: Denies::Never }
    }

    /// The same section, as one that can appear in `denied-by`.
    pub const fn denying(self, denies: Denies) -> Self {
        Self { denies, ..self }
    }
}

/// A set of API resources.
#[derive(Clone, Copy)]
pub enum Resources {
    These(&'static [ApiResource<'static>]),
    /// The workload kinds, built in or from `workloadKinds`, that pass this test.
    Workloads(fn(&Kind<'_>) -> bool),
    /// Any kind that no other route wants. Only the settings can say which these are.
    Others,
}

/// Requests of one sort, and the check that judges them.
pub struct Route {
    /// What the chart's template calls it.
    pub name: &'static str,
    pub resources: Resources,
    /// Empty for the main resource.
    pub subresource: &'static str,
    pub operations: &'static [Operation],
    pub check: fn(Context<'_>, &mut Findings) -> Result<(), Failure>,
}

impl Route {
    /// Whether the request is one of these. It goes by kind, since the audit scanner sends no plural.
    #[inline]
    pub fn matches(&self, cx: &Context<'_>) -> bool {
        let request = cx.request;
        self.subresource.len() == request.subresource.len()
            && self.operations.contains(&request.operation)
            && (self.subresource.is_empty() || self.subresource == request.subresource)
            && self.matches_kind(cx)
    }

    fn matches_kind(&self, Context { request, kind: row, .. }: &Context<'_>) -> bool {
        let (group, kind) = (&*request.group, &*request.kind);
        // The body of some subresources is of another kind than the resource itself.
        match (self.subresource, self.resources) {
            ("scale", _) => (group, kind) == ("autoscaling", "Scale"),
            ("eviction", _) => (group, kind) == ("policy", "Eviction"),
            (_, Resources::These(resources)) if request.operation == Operation::Connect => {
                resources.iter().any(|resource| resource.group() == group)
            }
            (_, Resources::These(resources)) => resources.iter().any(|resource| resource.is(group, kind)),
            (_, Resources::Workloads(wanted)) => row.is_some_and(wanted),
            (_, Resources::Others) => true,
        }
    }
}

/// A cluster read. The chart grants it in `contextAwareResources` and in the RBAC.
pub struct Read {
    /// What the chart's template calls it.
    pub name: &'static str,
    pub calls: &'static [Call],
    /// What is read for any request.
    pub resources: &'static [ApiResource<'static>],
    /// What is read for a request about a workload of one kind.
    pub for_kind: fn(&Kind<'static>) -> Vec<ApiResource<'static>>,
}

impl Read {
    /// A read that does not depend on the kind of a workload.
    pub const fn new(
        name: &'static str,
        calls: &'static [Call],
        resources: &'static [ApiResource<'static>],
    ) -> Self {
        Self { name, calls, resources, for_kind: |_| Vec::new() }
    }
}

/// One of the host's calls for reading the cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Get,
    ListNamespace,
    ListAll,
    /// Asks RBAC before a list.
    CanI,
}

/// A raw query. Anyone who reaches the policy server can ask, so a query gets no access to the cluster.
pub struct Query {
    /// The value of the request's `query` key.
    pub name: &'static str,
    /// Returns the answer as JSON text. `now` is in seconds since the Unix epoch.
    pub answer: fn(request: Node<'_>, settings: Settings<'_>, now: i64) -> Result<String, Error>,
}
