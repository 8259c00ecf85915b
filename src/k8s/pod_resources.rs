//! What a Pod requests, added up as the scheduler does it.
//!
//! See `PodRequests` in `k8s.io/component-helpers/resource`.

use std::collections::BTreeMap;

use super::{Format, Quantity};
use crate::json::{Error, Node};

/// Amounts by resource name.
pub type ResourceList = BTreeMap<String, Quantity>;

/// Reads one `ResourceList`.
pub type ListReader = fn(Node<'_>) -> Result<ResourceList, Error>;

/// The parts of a Pod's `spec` that decide what it requests.
#[derive(Debug, Clone, Default)]
pub struct PodResources {
    /// In the order in which they start.
    pub init_containers: Vec<Container>,
    pub containers: Vec<Container>,
    /// `spec.resources`.
    pub pod_level: Container,
    pub overhead: ResourceList,
    /// The API server copies the overhead of this RuntimeClass into a new Pod.
    pub runtime_class: String,
    pub claims: Vec<Claim>,
}

/// The resources of one container.
#[derive(Debug, Clone, Default)]
pub struct Container {
    pub name: String,
    /// Whether it is an init container that keeps running.
    pub is_sidecar: bool,
    pub requests: ResourceList,
    pub limits: ResourceList,
}

/// An entry of `spec.resourceClaims`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// A ResourceClaimTemplate, from which each Pod gets its own claim.
    Template(String),
    /// A ResourceClaim that all Pods share.
    Shared(String),
}

impl Claim {
    /// Reads `spec.resourceClaims`.
    pub fn list(entries: Node<'_>) -> Result<Vec<Self>, Error> {
        let mut claims = Vec::new();
        for entry in entries.items()? {
            let [template, shared] = entry.fields(["resourceClaimTemplateName", "resourceClaimName"])?;
            let (template, shared) = (template.text()?, shared.text()?);
            claims.extend((!template.is_empty()).then(|| Self::Template(template.into())));
            claims.extend((!shared.is_empty()).then(|| Self::Shared(shared.into())));
        }
        Ok(claims)
    }
}

impl PodResources {
    /// Reads a Pod's `spec`.
    pub fn read(spec: Node<'_>) -> Result<Self, Error> {
        Self::read_with(spec, resource_list)
    }

    /// Reads a Pod's `spec`, and each `ResourceList` in it with `list`.
    pub fn read_with(spec: Node<'_>, list: ListReader) -> Result<Self, Error> {
        let [init_containers, containers, pod_level, overhead, claims, runtime_class] = spec.fields([
            "initContainers",
            "containers",
            "resources",
            "overhead",
            "resourceClaims",
            "runtimeClassName",
        ])?;
        let read_all = |nodes: Node<'_>| -> Result<Vec<_>, Error> {
            nodes.items()?.map(|container| Container::read_with(container, list)).collect()
        };
        Ok(Self {
            init_containers: read_all(init_containers)?,
            containers: read_all(containers)?,
            pod_level: Container::of_resources(pod_level, list)?,
            overhead: list(overhead)?,
            runtime_class: runtime_class.text_or_empty().into(),
            claims: Claim::list(claims)?,
        })
    }

    /// A Pod with one container.
    pub fn of_container(container: Container) -> Self {
        Self { containers: vec![container], ..Self::default() }
    }

    /// The container with this name. It is added if there is none.
    pub fn container(&mut self, name: &str) -> &mut Container {
        let position = self.containers.iter().position(|container| container.name == name);
        let position = position.unwrap_or_else(|| {
            self.containers.push(Container { name: name.into(), ..Container::default() });
            self.containers.len() - 1
        });
        &mut self.containers[position]
    }

    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.init_containers.iter().chain(&self.containers)
    }

    pub fn all_containers_mut(&mut self) -> impl Iterator<Item = &mut Container> {
        self.init_containers.iter_mut().chain(&mut self.containers)
    }

    /// What the Pod requests.
    pub fn requests(&self) -> ResourceList {
        // An init container runs beside the sidecars that start before it.
        let (mut total, mut peak) = (ResourceList::new(), ResourceList::new());
        for container in &self.init_containers {
            for (name, amount) in container.amounts() {
                if container.is_sidecar {
                    add(&mut total, name, amount);
                } else {
                    raise(
                        &mut peak,
                        name,
                        amount.saturating_add(total.get(name).copied().unwrap_or_default()),
                    );
                }
            }
        }
        for (name, amount) in self.containers.iter().flat_map(Container::amounts) {
            add(&mut total, name, amount);
        }
        peak.iter().for_each(|(name, amount)| raise(&mut total, name, *amount));
        self.apply_pod_level(&mut total);
        self.overhead.iter().for_each(|(name, amount)| add(&mut total, name, *amount));
        total.retain(|_, amount| amount.nanos() > 0);
        total
    }

    /// Counts the Pod's own requests, and its limits where no container names the resource.
    ///
    /// Kubernetes refuses a request below the containers' sum, and a cluster without the feature drops
    /// the field, so it never lowers the total.
    fn apply_pod_level(&self, total: &mut ResourceList) {
        for (name, amount) in self.pod_level.amounts() {
            let is_request = self.pod_level.requests.contains_key(name) || !total.contains_key(name);
            if name.starts_with("hugepages-") || is_request && (name == "cpu" || name == "memory") {
                raise(total, name, amount);
            }
        }
    }
}

impl Container {
    pub fn read(container: Node<'_>) -> Result<Self, Error> {
        Self::read_with(container, resource_list)
    }

    pub fn read_all(list: Node<'_>) -> Result<Vec<Self>, Error> {
        list.items()?.map(Self::read).collect()
    }

    fn read_with(container: Node<'_>, list: ListReader) -> Result<Self, Error> {
        let [name, restart_policy, resources] = container.fields(["name", "restartPolicy", "resources"])?;
        Ok(Self {
            name: name.text_or_empty().into(),
            is_sidecar: restart_policy.is("Always"),
            ..Self::of_resources(resources, list)?
        })
    }

    /// A container with this `ResourceRequirements` object.
    pub fn with_resources(resources: Node<'_>) -> Result<Self, Error> {
        Self::of_resources(resources, resource_list)
    }

    fn of_resources(resources: Node<'_>, list: ListReader) -> Result<Self, Error> {
        let [requests, limits] = resources.fields(["requests", "limits"])?;
        Ok(Self { requests: list(requests)?, limits: list(limits)?, ..Self::default() })
    }

    /// A container that an operator adds, with its default requests.
    pub fn injected(millicores: i64, mebibytes: i64) -> Self {
        let mut container = Self::default().with("memory", mebibytes << 20);
        container
            .set_request("cpu", Quantity::from_nanos(i128::from(millicores) * 1_000_000, Format::Decimal));
        container
    }

    /// What the container requests. A limit stands in for a missing request.
    pub fn amounts(&self) -> impl Iterator<Item = (&String, Quantity)> {
        let only_limited = self.limits.iter().filter(|(name, _)| !self.requests.contains_key(*name));
        self.requests.iter().chain(only_limited).map(|(name, amount)| (name, *amount))
    }

    /// What it requests of one resource, if it names it.
    pub fn amount(&self, resource: &str) -> Option<Quantity> {
        self.requests.get(resource).or(self.limits.get(resource)).copied()
    }

    /// Whether it has a request or a limit for the resource.
    pub fn names(&self, resource: &str) -> bool {
        self.amount(resource).is_some()
    }

    pub fn set_request(&mut self, resource: &str, amount: Quantity) {
        self.requests.insert(resource.into(), normalized(resource, amount));
    }

    /// The same container, with a request for this many whole units, such as bytes.
    pub fn with(mut self, resource: &str, units: i64) -> Self {
        self.set_request(resource, Quantity::count(units));
        self
    }

    /// Requests each of `defaults` that the container does not name.
    pub fn apply_defaults(&mut self, defaults: &ResourceList) {
        for (name, amount) in defaults {
            if !self.names(name) {
                self.requests.insert(name.clone(), *amount);
            }
        }
    }

    /// Puts the requests and limits of `other` over this container's, key by key.
    pub fn overlay(&mut self, other: &Self) {
        // A device's request has to equal its limit, so a new limit replaces both.
        self.requests.retain(|name, _| !(name.contains('/') && other.limits.contains_key(name)));
        self.requests.extend(other.requests.clone());
        self.limits.extend(other.limits.clone());
    }
}

/// Reads a `ResourceList` as the API server stores it.
pub fn resource_list(list: Node<'_>) -> Result<ResourceList, Error> {
    let mut amounts = ResourceList::new();
    for (name, value) in list.entries()? {
        if value.is_null() {
            amounts.remove(&*name);
        } else {
            let amount = normalized(&name, read_amount(value)?);
            amounts.insert(name.into(), amount);
        }
    }
    Ok(amounts)
}

/// A quantity that is not negative.
pub fn read_amount(value: Node<'_>) -> Result<Quantity, Error> {
    Some(Quantity::read(value)?)
        .filter(|amount| amount.nanos() >= 0)
        .ok_or_else(|| value.error("expected an amount of 0 or more"))
}

/// The format in which amounts of a resource are usually written.
pub fn usual_format(resource: &str) -> Format {
    let is_bytes =
        resource == "memory" || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
    if is_bytes { Format::Binary } else { Format::Decimal }
}

/// Rounded up to a thousandth, as the API server does, and in the resource's usual format.
fn normalized(resource: &str, amount: Quantity) -> Quantity {
    Quantity::from_nanos(
        amount.nanos().saturating_add(999_999) / 1_000_000 * 1_000_000,
        usual_format(resource),
    )
}

pub fn add(total: &mut ResourceList, name: &str, amount: Quantity) {
    match total.get_mut(name) {
        Some(sum) => *sum = sum.saturating_add(amount),
        None => _ = total.insert(name.into(), amount),
    }
}

pub fn raise(total: &mut ResourceList, name: &str, amount: Quantity) {
    let entry = total.entry(name.into()).or_default();
    *entry = amount.max(*entry);
}
