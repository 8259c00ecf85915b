//! Measuring workloads for one request. Each object is read from the cluster at most once.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::aliases::{self, Aliases};
use super::cap::Cap;
use super::usage::Usage;
use super::{claims, limit_ranges};
use crate::admission::{Context, Failure};
use crate::devices;
use crate::host::Place;
use crate::interpreter::Interpreters;
use crate::json::Document;
use crate::k8s::kinds::{Kinds, Size, SizeError, Sizing};
use crate::k8s::pod_resources::Container;
use crate::k8s::{ApiResource, names};

/// Each is a round trip to the API server, and the host allows a request about one second.
pub const MAX_READS: usize = 128;

type Object = Option<Rc<Document<'static>>>;

pub struct Meter<'a> {
    pub cx: Context<'a>,
    pub interpreters: &'a Interpreters<'a>,
    /// By `apiVersion`, kind and name. A list has no name.
    objects: RefCell<BTreeMap<String, Object>>,
    /// These may cost a cluster read.
    fpga_aliases: OnceCell<Aliases>,
}

/// A [`Meter`] that reads only what some caps need.
#[derive(Clone, Copy)]
pub struct Gauge<'a> {
    pub meter: &'a Meter<'a>,
    /// `None` asks for everything.
    pub caps: Option<&'a [Cap]>,
}

impl<'a> Meter<'a> {
    pub fn new(cx: Context<'a>, interpreters: &'a Interpreters<'a>) -> Self {
        Self { cx, interpreters, objects: RefCell::default(), fpga_aliases: OnceCell::new() }
    }

    pub fn for_caps(&'a self, caps: &'a [Cap]) -> Gauge<'a> {
        Gauge { meter: self, caps: Some(caps) }
    }

    /// Gets the object called `name`, or the list if there is no name.
    fn read(
        &self,
        resource: &ApiResource<'_>,
        is_namespaced: bool,
        name: Option<&str>,
    ) -> Result<Object, SizeError> {
        let key = [resource.api_version, resource.kind, name.unwrap_or("/")].join(" ");
        if let Some(object) = self.objects.borrow().get(&key) {
            return Ok(object.clone());
        }
        if self.objects.borrow().len() >= MAX_READS {
            let message =
                format!("the workload refers to more than the limit of {MAX_READS} objects; use fewer");
            return Err(SizeError::TooManyReferences(message));
        }
        let namespace = self.cx.request.namespace()?;
        let place = Place::of(
            *resource,
            Some(&*namespace).filter(|namespace| is_namespaced && !namespace.is_empty()),
        );
        let object = match name {
            Some(name) => place.get(self.cx.host, name, false),
            None => place.list(self.cx.host).map(Some),
        };
        let object = object.map_err(|error| SizeError::Read(error.to_string()))?.map(Rc::new);
        self.objects.borrow_mut().insert(key, object.clone());
        Ok(object)
    }

    fn fpga_aliases(&self) -> Result<&Aliases, Failure> {
        match self.fpga_aliases.get() {
            Some(aliases) => Ok(aliases),
            None => devices::fpga_meanings(self.cx).map(|aliases| self.fpga_aliases.get_or_init(|| aliases)),
        }
    }
}

impl Gauge<'_> {
    /// Whether one of the caps passes `test`.
    pub fn needs(&self, test: impl Fn(&Cap) -> bool) -> bool {
        self.caps.is_none_or(|caps| caps.iter().any(test))
    }

    /// What the Pods of `size` will request, once aliases and claims are applied.
    pub fn usage(&self, size: Rc<Size>) -> Result<Usage, Failure> {
        let mut usage = Usage {
            size: Rc::clone(&size),
            requests: Vec::new(),
            shared_claims: Vec::new(),
            missing_claims: Vec::new(),
            aliases: Rc::default(),
        };
        if !self.needs(|_| true) {
            return Ok(usage);
        }
        let containers = || size.sets.iter().flat_map(|set| set.pod.all_containers());
        let mut aliases = self.aliases(&|name| containers().any(|container| container.names(name)))?;
        let is_fpga = |container: &Container| {
            container.amounts().any(|(name, _)| name.starts_with(devices::fpga::PREFIX))
        };
        if self.needs(|cap| cap.names_any_under(devices::fpga::PREFIX)) && containers().any(is_fpga) {
            aliases.extend(self.meter.fpga_aliases()?.clone());
        }
        usage.size = aliases::translated(&size, &aliases).map_or(usage.size, Rc::new);
        usage.requests = usage.size.sets.iter().map(|set| aliases::requests(&set.pod, &aliases)).collect();
        usage.aliases = Rc::new(aliases);
        if usage.size.sets.iter().any(|set| !set.pod.claims.is_empty()) && self.counts_claims(&usage.aliases)
        {
            claims::add(self, &mut usage)?;
        }
        Ok(usage)
    }

    /// Like [`Self::usage`], for Pod templates. Their containers may still get requests from a LimitRange.
    pub fn template_usage(&self, size: Rc<Size>) -> Result<Usage, Failure> {
        self.usage(limit_ranges::with_defaults(self, &size).map_or(size, Rc::new))
    }

    /// The namespace's `deviceAliases` that a cap names, or that the workload asks for.
    pub fn aliases(&self, is_requested: &dyn Fn(&str) -> bool) -> Result<Aliases, Failure> {
        devices::alias_meanings(self.meter.cx, &|name| {
            self.needs(|cap| cap.names(name)) || is_requested(name)
        })
    }

    /// Whether a cap names a device class, itself or through an alias.
    pub fn counts_claims(&self, aliases: &Aliases) -> bool {
        self.needs(|cap| cap.by_real_names(aliases).names_any_under(claims::PREFIX))
    }
}

impl Sizing for Gauge<'_> {
    fn get(&self, resource: &ApiResource<'_>, is_namespaced: bool, name: &str) -> Result<Object, SizeError> {
        if names::is_path_segment(name) {
            self.meter.read(resource, is_namespaced, Some(name))
        } else {
            Ok(None)
        }
    }

    fn list(
        &self,
        resource: &ApiResource<'_>,
        is_namespaced: bool,
    ) -> Result<Rc<Document<'static>>, SizeError> {
        let list = self.meter.read(resource, is_namespaced, None)?;
        list.ok_or_else(|| SizeError::Read(format!("there is no list of {}", resource.plural)))
    }

    fn needs_more_than(&self, container: &Container) -> bool {
        self.needs(|cap| cap.covers_more_than(container))
    }

    fn kinds(&self) -> &Kinds {
        &self.meter.interpreters.kinds
    }
}
