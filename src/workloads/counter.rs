//! Counting a workload for some caps: its size by its spec, and then what its Pods will really request.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::aliases::Aliases;
use super::cap::Cap;
use super::claims::Claims;
use super::cluster::Cluster;
use super::defaults;
use super::usage::{Demand, Usage};
use crate::admission::Failure;
use crate::admission::access::Ask;
use crate::devices::Visible;
use crate::interpreter::Interpreter;
use crate::json::Node;
use crate::k8s::claims::is_class;
use crate::k8s::pod_resources::{self, Container, PodResources, ResourceList};
use crate::k8s::vendors::{self, NVIDIA_GPU, Share};
use crate::k8s::{ApiResource, names, time};
use crate::kinds::{Kind, Note, Pods, Size, SizeError, Source};

/// It reads from the cluster only what its caps need.
#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub cluster: &'a Cluster<'a>,
    /// `None` asks for everything.
    caps: Option<&'a [Cap]>,
    /// An object, if only older ones may be seen.
    horizon: Option<Node<'a>>,
}

impl<'a> Counter<'a> {
    pub fn new(cluster: &'a Cluster<'a>, caps: Option<&'a [Cap]>) -> Self {
        Self { cluster, caps, horizon: None }
    }

    /// A counter that sees only the runtimes and claim templates that were there when `owner` was created.
    pub fn before(self, owner: Node<'a>) -> Self {
        Self { horizon: Some(owner), ..self }
    }

    fn sees(&self, object: &Node<'_>) -> bool {
        let created =
            |object: Node<'_>| time::timestamp(object.get("metadata").get("creationTimestamp")).ok()?;
        let is_older =
            |owner| created(*object).zip(created(owner)).is_some_and(|(object, owner)| object < owner);
        let is_seen = self.horizon.is_none_or(is_older);
        self.cluster.too_new.update(|count| count + usize::from(!is_seen));
        is_seen
    }

    /// Whether one of the caps passes `test`.
    pub fn needs(&self, test: impl Fn(&Cap) -> bool) -> bool {
        self.caps.is_none_or(|caps| caps.iter().any(test))
    }

    /// Whether a cap counts a resource that `pattern` stands for, under that name or under an alias.
    pub fn covers(&self, pattern: &str) -> bool {
        let catalog = &self.cluster.catalog;
        let gives = |alias: &str| {
            let targets = catalog.targets_with_classes(alias).unwrap_or_default();
            targets
                .iter()
                .filter_map(|(target, _)| target.resource())
                .any(|real| names::matches(pattern, real))
        };
        self.needs(|cap| {
            cap.overlaps(pattern) || catalog.may_give(pattern).any(|alias| cap.names(&alias) && gives(&alias))
        })
    }

    /// The most that `object` can run. A script overrides the kind's row.
    pub fn size(&self, interpreter: &Interpreter<'a>, object: Node<'a>) -> Result<Size<'a>, Failure> {
        match interpreter.kind().filter(|_| !interpreter.has_size_script()) {
            Some(kind) => self.built_in_size(kind, object),
            None => interpreter.scripted_size(object),
        }
    }

    pub fn built_in_size(&self, kind: Kind<'a>, object: Node<'a>) -> Result<Size<'a>, Failure> {
        Ok(self.cluster.cx.workload(kind, object)?.size(self)?)
    }

    /// What the Pods of `size` will request, with the defaults that the API server will give them.
    pub fn usage(&self, size: impl Into<Rc<Size<'a>>>) -> Result<Usage<'a>, Failure> {
        self.count(size.into(), true)
    }

    /// What they request by their own spec. A Pod has its defaults already.
    pub fn stated_usage(&self, size: impl Into<Rc<Size<'a>>>) -> Result<Usage<'a>, Failure> {
        self.count(size.into(), false)
    }

    /// Whichever of the two fits an object of this kind.
    pub fn usage_as(
        &self,
        interpreter: &Interpreter<'_>,
        size: impl Into<Rc<Size<'a>>>,
    ) -> Result<Usage<'a>, Failure> {
        self.count(size.into(), !interpreter.is_pod())
    }

    fn count(&self, size: Rc<Size<'a>>, with_defaults: bool) -> Result<Usage<'a>, Failure> {
        let mut usage = Usage { size: Rc::clone(&size), notes: size.notes.clone(), ..Usage::default() };
        if !self.needs(|_| true) {
            return Ok(usage);
        }
        let defaults = with_defaults.then(|| defaults::of_limit_ranges(self, &size, &mut usage.notes));
        let defaults = defaults.transpose()?.unwrap_or_default();
        let containers = size.sets.iter().flat_map(|set| set.pod.all_containers());
        let asked = containers.flat_map(Container::amounts).map(|(name, _)| name).chain(defaults.keys());
        let has_others =
            size.sets.iter().any(|set| !set.pod.claims.is_empty() || Share::is_asked(&set.annotations));
        let aliases = Aliases::new(self, asked.map(String::as_str), has_others)?;
        let mut pods = Vec::with_capacity(size.sets.len());
        for set in &size.sets {
            // This is the order in which the API server and the webhooks change a new Pod.
            let mut pod = Cow::Borrowed(&set.pod);
            if !defaults.is_empty() {
                pod.to_mut().all_containers_mut().for_each(|container| container.apply_defaults(&defaults));
            }
            let added =
                aliases.translate(&mut pod).into_iter().map(|map| map.node(self.cluster.catalog.section));
            let annotations = Vec::from_iter(set.annotations.iter().copied().chain(added));
            vendors::multiply_by_gpus(&mut pod);
            if with_defaults {
                defaults::add_overhead(self, set, &mut pod, &mut usage.notes);
            }
            pods.push((self.requests(set, &pod, &annotations, &mut usage.notes)?, pod));
        }
        let mut claims = Claims::new(self, &aliases, &pods, &mut usage);
        for (set, (requests, pod)) in size.sets.iter().zip(pods) {
            let resources =
                requests.into_iter().map(|(name, quantity)| claims.amount(name, quantity)).collect();
            let claims = claims.of(set, &pod.claims, &mut usage)?;
            usage.demands.push(Demand { resources, claims, visible: self.visible_devices(set, &pod) });
        }
        let unread = size.sets.first().zip(self.cluster.catalog.unread.get());
        usage.notes.extend(unread.map(|(set, why)| Note::uncounted(&set.pod_field, why)));
        Ok(usage)
    }

    /// What one Pod requests, in its containers and in its annotations.
    fn requests(
        &self,
        set: &Pods<'a>,
        pod: &PodResources,
        annotations: &[Node<'_>],
        notes: &mut Vec<Note>,
    ) -> Result<ResourceList, Failure> {
        let mut requests = pod.requests();
        match Share::read(annotations) {
            Ok(Some(Share::Gpus(gpus))) => pod_resources::add(&mut requests, NVIDIA_GPU, gpus),
            Ok(Some(Share::Memory)) if set.count > 0 && self.covers(NVIDIA_GPU) => {
                let message = "the annotation gpu-memory asks for a part of a GPU that only the node knows, so it was not counted; use gpu-fraction";
                notes.push(Note::uncounted(&set.pod_field, message));
            }
            Err(error) if self.covers(NVIDIA_GPU) => return Err(error.into()),
            _ => {}
        }
        Ok(requests)
    }

    /// The containers that name GPUs in a variable, if a cap is on those.
    fn visible_devices(&self, set: &Pods<'a>, pod: &PodResources) -> Vec<Visible> {
        let has_gpus = |container: &Container| {
            container
                .amounts()
                .any(|(name, amount)| amount.nanos() > 0 && (vendors::is_nvidia_gpu(name) || is_class(name)))
        };
        let by_name = LazyCell::new(|| {
            let mut by_name = BTreeMap::new();
            by_name.extend(pod.all_containers().map(|container| (&*container.name, has_gpus(container))));
            (by_name.values().any(|has| *has), by_name)
        });
        // An operator may rename a container, and an alias may have become a claim.
        let requests_gpus = |name: &str| {
            let (any, by_name) = &*by_name;
            *by_name.get(name).filter(|_| !name.is_empty()).unwrap_or(any)
                || pod.claims.len() > set.pod.claims.len()
        };
        let on_devices = set.count > 0 && self.needs(Cap::is_on_devices);
        let mut found = Vec::new();
        if on_devices {
            found = Visible::find(&set.templates, &set.annotations, &requests_gpus);
            let elsewhere = Visible::find(&set.referenced, &set.annotations, &requests_gpus).into_iter();
            found.extend(elsewhere.map(|visible| Visible { field: set.pod_field.clone(), ..visible }));
        }
        if !found.is_empty()
            && !vendors::NVIDIA_GPUS.iter().chain(vendors::FOR_EACH_GPU).any(|gpus| self.covers(gpus))
        {
            found.clear();
        }
        found
    }
}

impl<'a> Source<'a> for Counter<'a> {
    fn get(
        &self,
        resource: &ApiResource<'_>,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<Node<'a>>, SizeError> {
        Ok(self.cluster.get(resource, namespace, name)?.filter(|object| self.sees(object)))
    }

    fn list(&self, resource: &ApiResource<'_>) -> Result<Vec<Node<'a>>, SizeError> {
        Ok(self
            .cluster
            .list(resource, Ask::IfPossible)?
            .into_iter()
            .filter(|object| self.sees(object))
            .collect())
    }

    fn needs_more_than(&self, container: &Container) -> bool {
        self.needs(|cap| cap.covers_more_than(container))
    }
}
