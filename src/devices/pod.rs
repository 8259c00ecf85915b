//! A Pod or a Pod template, as far as devices concern it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::container::{self, Container, DeviceRequest};
use super::visible::Visible;
use crate::json::{Embedded, Error, Node};
use crate::k8s::{claims, vendors};
use crate::kinds::{Shape, Template};

const CONTAINER_LISTS: [&str; 2] = ["initContainers", "containers"];

pub struct Pod<'a> {
    pub template: Template<'a>,
    pub spec: Node<'a>,
    /// `spec.resourceClaims`.
    pub claims: Node<'a>,
    /// Those that ask for an extended resource. If the Pod has claims, all of them.
    pub containers: Vec<Container<'a>>,
    volumes: OnceCell<BTreeMap<String, Embedded>>,
}

/// A place for one string in a Pod: a field, and for a map the key.
pub type Slot = (&'static str, String);

pub const ANNOTATIONS: &str = "annotations";
pub const NODE_SELECTOR: &str = "nodeSelector";
pub const RUNTIME_CLASS: &str = "runtimeClassName";
pub const SCHEDULER: &str = "schedulerName";

impl<'a> Pod<'a> {
    /// `entries` counts the devices of one request.
    pub fn read(template: Template<'a>, entries: &mut usize) -> Result<Self, Error> {
        let spec = template.spec()?;
        let [init_containers, main_containers, claims] =
            spec.fields([CONTAINER_LISTS[0], CONTAINER_LISTS[1], "resourceClaims"])?;
        let mut containers = Vec::new();
        for (list, nodes) in CONTAINER_LISTS.into_iter().zip([init_containers, main_containers]) {
            for (index, node) in nodes.items()?.enumerate() {
                let resources = node.field("resources")?;
                let devices = container::read_devices(resources, entries)?;
                if !devices.is_empty() || !claims.is_null() {
                    containers.push(Container { list, index, node, resources, devices });
                }
            }
        }
        if !template.has_spec() {
            containers.push(Container::alone(&template, entries)?);
        }
        Ok(Self { template, spec, claims, containers, volumes: OnceCell::new() })
    }

    /// The first of its volumes with this name.
    pub fn volume(&self, name: &str) -> Result<Option<Node<'a>>, Error> {
        let mut by_name = BTreeMap::new();
        for volume in self.spec.field("volumes")?.items()?.take_while(|_| self.volumes.get().is_none()) {
            by_name.entry(volume.field("name")?.text()?.into()).or_insert(Embedded::of(volume));
        }
        Ok(self.volumes.get_or_init(|| by_name).get(name).map(|volume| volume.node(self.spec)))
    }

    /// Whether it asks for a device or has a claim.
    pub fn has_devices(&self) -> bool {
        !self.claims.is_empty() || self.containers.iter().any(|container| !container.devices.is_empty())
    }

    /// The containers that name GPUs in a variable.
    pub fn visible_devices(&self) -> Vec<Visible> {
        let is_gpu = |device: &DeviceRequest<'_>| {
            (vendors::is_nvidia_gpu(&device.name) || claims::is_class(&device.name))
                && device.count().is_ok_and(|count| count > 0)
        };
        let requesting = std::cell::LazyCell::new(|| {
            let mut names = BTreeSet::new();
            let containers = self.containers.iter().filter(|container| container.devices.iter().any(is_gpu));
            names.extend(containers.map(|container| container.identity().1));
            names
        });
        Visible::find(std::slice::from_ref(&self.template), &self.annotations(), &|name| {
            requesting.contains(name)
        })
    }

    /// Whether it asks KAI for a share of a GPU.
    pub fn has_share(&self) -> bool {
        vendors::Share::is_asked(&self.annotations())
    }

    /// Whether it may get GPUs that no resource of a container shows.
    pub fn has_unrequested_gpus(&self) -> bool {
        self.has_share() || !self.visible_devices().is_empty()
    }

    /// Some operators have them beside the fields of the `PodSpec`.
    fn annotations(&self) -> [Node<'a>; 2] {
        [self.template.node.get("metadata"), self.template.node].map(|holder| holder.get(ANNOTATIONS))
    }

    /// The extended resources that it asks for, each with its container.
    pub fn devices(&self) -> impl Iterator<Item = (&Container<'a>, &DeviceRequest<'a>)> {
        self.containers.iter().flat_map(|one| one.devices.iter().map(move |device| (one, device)))
    }

    /// The names of the extended resources that it asks for.
    pub fn device_names(&self) -> impl Iterator<Item = &str> {
        self.devices().map(|(_, device)| &*device.name)
    }

    /// The names of its claims, and those that its containers refer to.
    pub fn claim_names(&self) -> impl Iterator<Item = Cow<'a, str>> {
        let containers =
            CONTAINER_LISTS.map(|list| self.spec.get(list)).into_iter().flat_map(Node::items_or_empty);
        let claims =
            containers.flat_map(move |container| container.get("resources").get("claims").items_or_empty());
        self.claims.items_or_empty().chain(claims).filter_map(|claim| claim.get("name").text().ok())
    }

    /// The path of `field`, which starts at the container.
    pub fn path_of(&self, container: &Container<'_>, field: &str) -> String {
        match self.template.shape {
            Shape::Resources | Shape::Shares => {
                [&self.template.path, field.trim_start_matches("resources")].concat()
            }
            Shape::NamedDevice => [&self.template.path, field.trim_start_matches(|c| c != '[')].concat(),
            Shape::Container => self.template.spec_path(field),
            _ => self.template.spec_path(&format!("{}[{}].{field}", container.list, container.index)),
        }
    }

    /// Whether the Pod's own text has a place for `slot`. An operator supplies what a template cannot hold.
    pub fn can_hold(&self, (field, _): &Slot) -> bool {
        self.template.shape == Shape::Template
            || self.template.shape == Shape::PodSpec && *field != ANNOTATIONS
    }

    /// What the Pod has in `slot`, if it has made a choice.
    pub fn value(&self, (field, key): &Slot) -> Result<Option<Cow<'a, str>>, Error> {
        let value = match *field {
            ANNOTATIONS => self.template.node.at(&["metadata", field, key])?,
            NODE_SELECTOR => self.spec.at(&[field, key])?,
            _ => self.spec.field(field)?,
        };
        // The API server fills in the default scheduler before any webhook runs.
        let is_unset = value.is_null()
            || key.is_empty() && value.is("")
            || *field == SCHEDULER && value.is("default-scheduler");
        (!is_unset).then(|| value.text()).transpose()
    }
}
