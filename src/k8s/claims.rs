//! What a DRA claim asks for, and the extended resources that device classes stand for.
//!
//! See `pkg/quota/v1/evaluator/core/resource_claims.go` in Kubernetes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::ApiResource;
use super::names::{DEVICE_CLASS_PREFIX, MAX_CLAIM_DEVICES};
use super::pod_resources::Claim;
use crate::json::{Error, Node};

const VERSION: &str = "resource.k8s.io/v1";
pub const CLAIM: ApiResource<'_> = ApiResource::new(VERSION, "ResourceClaim", "resourceclaims");
pub const TEMPLATE: ApiResource<'_> =
    ApiResource::new(VERSION, "ResourceClaimTemplate", "resourceclaimtemplates");

pub const CLASS: ApiResource<'_> = ApiResource::new(VERSION, "DeviceClass", "deviceclasses").cluster_wide();

/// The pattern of the resource names of all device classes.
pub const ANY_CLASS: &str = "deviceclass.resource.kubernetes.io/*";

pub fn is_class(resource: &str) -> bool {
    resource.starts_with(DEVICE_CLASS_PREFIX)
}

/// The device classes that have an `extendedResourceName`. A ResourceQuota charges their devices under both names.
#[derive(Debug, Default)]
pub struct Classes(BTreeMap<String, String>);

impl Classes {
    pub const FIELDS: &[&str] = &["spec.extendedResourceName"];

    pub fn new(classes: &[Node<'_>]) -> Self {
        let (mut names, mut by_age) = (BTreeMap::new(), BTreeMap::new());
        for class in classes {
            let text = |path| class.at_path(path).and_then(Node::text).unwrap_or_default();
            let own = [DEVICE_CLASS_PREFIX, &text("metadata.name")].concat();
            by_age.insert(
                (text("metadata.creationTimestamp"), Reverse(own)),
                text("spec.extendedResourceName"),
            );
        }
        // Of several classes with one extended name, the scheduler takes the newest, and then the first by name.
        for ((_, Reverse(own)), extended) in by_age.into_iter().filter(|(_, extended)| !extended.is_empty()) {
            names.insert(extended.to_string(), own.clone());
            names.insert(own, extended.into());
        }
        Self(names)
    }

    /// The extended name of a class, or the class of an extended name.
    pub fn other_name(&self, resource: &str) -> Option<&str> {
        self.0.get(resource).map(String::as_str)
    }

    pub fn extended_names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|name| !is_class(name))
    }
}

/// The alternatives of one request, of which a Pod gets one: each a class under its resource name, and a count.
pub type Request = Vec<(String, i64)>;

impl Claim {
    /// The kind and the name of the object that describes it.
    pub fn source(&self) -> (&'static ApiResource<'static>, &str) {
        match self {
            Self::Template(name) => (&TEMPLATE, name),
            Self::Shared(name) => (&CLAIM, name),
        }
    }

    /// The requests in `source`, which is that object. One for admin access takes no device from others, and is left out.
    pub fn requests(&self, source: Node<'_>) -> Result<Vec<Request>, Error> {
        let spec = source.at_path(if matches!(self, Self::Template(_)) { "spec.spec" } else { "spec" })?;
        let mut requests = Vec::new();
        for request in spec.at_path("devices.requests")?.items()? {
            let [exactly, alternatives] = request.fields(["exactly", "firstAvailable"])?;
            // In v1beta1 the fields of `exactly` are on the request itself.
            let only = alternatives.is_empty().then_some(if exactly.is_null() { request } else { exactly });
            if only.is_none_or(|only| !only.get("adminAccess").is_true()) {
                requests.push(alternatives.items()?.chain(only).map(alternative).collect::<Result<_, _>>()?);
            }
        }
        Ok(requests)
    }
}

fn alternative(request: Node<'_>) -> Result<(String, i64), Error> {
    let [mode, count] = request.fields(["allocationMode", "count"])?;
    let class = [DEVICE_CLASS_PREFIX, &request.require("deviceClassName")?.text()?].concat();
    match (&*mode.text()?, count.int()?.unwrap_or(1)) {
        ("All", _) => Ok((class, MAX_CLAIM_DEVICES)),
        ("" | "ExactCount", devices @ 0..) => Ok((class, devices.max(1))),
        ("" | "ExactCount", _) => Err(count.error("expected a count of 1 or more")),
        _ => Err(mode.error("expected ExactCount or All")),
    }
}
