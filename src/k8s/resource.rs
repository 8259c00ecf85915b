//! The names of an API resource.

use super::split_api_version;

/// A kind, with what discovery says about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ApiResource<'a> {
    /// The group and the preferred version, such as `apps/v1`. The version `*` stands for any.
    pub api_version: &'a str,
    /// Such as `Deployment`.
    pub kind: &'a str,
    /// Such as `deployments`.
    pub plural: &'a str,
    /// The versions that are served besides the preferred one.
    pub other_versions: &'a [&'a str],
    /// Whether its objects are in namespaces.
    pub is_namespaced: bool,
}

impl<'a> ApiResource<'a> {
    /// A resource with one version.
    pub const fn new(api_version: &'a str, kind: &'a str, plural: &'a str) -> Self {
        Self { api_version, kind, plural, other_versions: &[], is_namespaced: true }
    }

    /// The same, served in these versions too.
    pub const fn also_in(self, other_versions: &'a [&'a str]) -> Self {
        Self { other_versions, ..self }
    }

    /// The same, with objects that are in no namespace.
    pub const fn cluster_wide(self) -> Self {
        Self { is_namespaced: false, ..self }
    }

    /// Its preferred `apiVersion` and its kind.
    pub(crate) fn names(&self) -> (String, String) {
        (self.api_version.into(), self.kind.into())
    }

    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &'a str {
        split_api_version(self.api_version).0
    }

    /// All versions, the preferred one first.
    pub fn versions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [split_api_version(self.api_version).1].into_iter().chain(self.other_versions.iter().copied())
    }

    /// Whether this is that kind, in any version.
    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group() == group
    }

    /// Whether `api_version` is this resource's group with one of its versions.
    pub fn has_version(&self, api_version: &str) -> bool {
        api_version == self.api_version || {
            let (group, version) = split_api_version(api_version);
            self.other_versions.contains(&version) && self.group() == group
        }
    }

    /// Whether Kubernetes itself serves it. The group of a custom resource has a dot.
    pub fn is_native(&self) -> bool {
        !self.group().contains('.')
    }
}

/// The core resources that the policy reads or judges.
pub mod core {
    use super::ApiResource;

    /// `v1` ConfigMap.
    pub const CONFIG_MAP: ApiResource<'_> = ApiResource::new("v1", "ConfigMap", "configmaps");
    /// `v1` PersistentVolumeClaim.
    pub const VOLUME_CLAIM: ApiResource<'_> =
        ApiResource::new("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
    /// `v1` Pod.
    pub const POD: ApiResource<'_> = ApiResource::new("v1", "Pod", "pods");
    /// `v1` Secret.
    pub const SECRET: ApiResource<'_> = ApiResource::new("v1", "Secret", "secrets");
    /// `v1` Service.
    pub const SERVICE: ApiResource<'_> = ApiResource::new("v1", "Service", "services");
    /// `v1` ServiceAccount.
    pub const SERVICE_ACCOUNT: ApiResource<'_> = ApiResource::new("v1", "ServiceAccount", "serviceaccounts");
}
