//! The device part of a container: the extended resources that it asks for.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::fpga;
use super::problem::{Cause, Problem};
use crate::json::{Error, Node};
use crate::k8s::Quantity;
use crate::kinds::{Shape, Template};

/// The most extended resources in the limits and requests of one Pod. Each takes memory to judge.
const MAX_ENTRIES: usize = 50_000;

pub struct Container<'a> {
    /// `containers` or `initContainers`. Ephemeral containers cannot have resources.
    pub list: &'static str,
    pub index: usize,
    pub node: Node<'a>,
    pub resources: Node<'a>,
    /// In bytewise order of their names.
    pub devices: Vec<DeviceRequest<'a>>,
}

/// One extended resource in a container's limits, its requests or both.
pub struct DeviceRequest<'a> {
    pub name: Cow<'a, str>,
    limit: Option<Node<'a>>,
    request: Option<Node<'a>>,
}

/// The extended resources in a container's `resources`. `entries` counts those of one request.
pub fn read_devices<'a>(resources: Node<'a>, entries: &mut usize) -> Result<Vec<DeviceRequest<'a>>, Error> {
    let mut amounts = BTreeMap::<_, [Option<Node<'_>>; 2]>::new();
    for (side, list) in resources.fields(["limits", "requests"])?.into_iter().enumerate() {
        for (name, amount) in list.entries()? {
            if name.as_bytes().contains(&b'/') {
                *entries += 1;
                if *entries > MAX_ENTRIES {
                    return Err(list.error(format_args!("the Pod names more than the limit of {MAX_ENTRIES} devices in its limits and requests")));
                }
                amounts.entry(name).or_default()[side] = Some(amount);
            }
        }
    }
    Ok(amounts.into_iter().map(|(name, [limit, request])| DeviceRequest { name, limit, request }).collect())
}

impl<'a> Container<'a> {
    /// The container of a template that has no more of the Pod. Its operator may fill in a missing limit.
    pub fn alone(template: &Template<'a>, entries: &mut usize) -> Result<Self, Error> {
        let node = template.node;
        let resources = if template.shape == Shape::Container { node.field("resources")? } else { node };
        let mut devices = read_devices(resources, entries)?;
        for device in &mut devices {
            device.limit = device.limit.or(device.request);
            device.request.take_if(|_| template.shape == Shape::Shares);
        }
        Ok(Self { list: "", index: 0, node, resources, devices })
    }

    /// What tells this container from the others, across an update.
    pub fn identity(&self) -> (&'static str, Cow<'a, str>) {
        (self.list, self.node.field("name").and_then(Node::text).unwrap_or_default())
    }

    /// The env entries that the FPGA runtime hook would act on, each with its name.
    pub fn reserved_env(&self) -> Result<Vec<(Cow<'a, str>, Node<'a>)>, Error> {
        let mut reserved = Vec::new();
        for entry in self.node.field("env")?.items()? {
            let name = entry.field("name")?.text()?;
            if fpga::is_reserved(&name) {
                reserved.push((name, entry));
            }
        }
        Ok(reserved)
    }

    /// Whether this asks for nothing that `old` did not, and for no more of it.
    pub fn is_within(&self, old: &Self) -> bool {
        let (Ok(env), Ok(old_env)) = (self.reserved_env(), old.reserved_env()) else { return false };
        let same = |a: Option<Node<'_>>, b: Option<Node<'_>>| {
            a.zip(b).map_or(a.is_none() == b.is_none(), |(a, b)| a.same_as(b))
        };
        // Reserved env has to match the counts, so beside it a lower one is a change too.
        let is_within = |device: &DeviceRequest<'_>| {
            old.device(&device.name).is_some_and(|old| {
                same(device.limit, old.limit) && same(device.request, old.request)
                    || env.is_empty()
                        && matches!((device.count(), old.count()), (Ok(new), Ok(old)) if new <= old)
            })
        };
        self.devices.iter().all(is_within)
            && (env.is_empty() || self.devices.len() == old.devices.len())
            && env.len() == old_env.len()
            && env.iter().zip(&old_env).all(|(a, b)| a.1.same_as(b.1))
    }

    pub fn device(&self, name: &str) -> Option<&DeviceRequest<'a>> {
        self.devices.get(self.devices.binary_search_by(|device| (*device.name).cmp(name)).ok()?)
    }
}

impl DeviceRequest<'_> {
    /// The path below the container.
    pub fn field(&self) -> String {
        format!("resources.{}[{}]", if self.limit.is_some() { "limits" } else { "requests" }, self.name)
    }

    /// How many devices are asked for. A missing request is the limit, as in the API server.
    pub fn count(&self) -> Result<i64, Problem> {
        let read = |amount| Quantity::parse(amount).map_err(|error| Problem::unreadable(self.field(), error));
        let problem = |cause, what: &str| Problem::new(cause, self.field(), what);
        let limit = read(self.limit.ok_or_else(|| {
            problem(Cause::NoLimit, "a device needs a limit; repeat the request under limits")
        })?)?;
        if let Some(request) = self.request
            && read(request)? != limit
        {
            return Err(problem(
                Cause::RequestDiffers,
                "the request differs from the limit; make them equal, or leave the request out",
            ));
        }
        match limit.whole() {
            None => Err(problem(Cause::Fraction, "devices cannot be split; ask for a whole number")),
            Some(..0) => Err(problem(Cause::Negative, "the quantity is negative; ask for 0 or more")),
            Some(count) => count
                .try_into()
                .map_err(|_| problem(Cause::TooMany, "the quantity is too large; ask for fewer")),
        }
    }
}
