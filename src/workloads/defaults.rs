//! What the API server adds to a new Pod: the requests of the namespace's LimitRanges, and a RuntimeClass's overhead.
//!
//! A read that fails only gives a note, since most Pods get neither.

use std::borrow::Cow;

use super::cap::Cap;
use super::counter::Counter;
use crate::admission::access::Ask;
use crate::json::Error;
use crate::k8s::ApiResource;
use crate::k8s::pod_resources::{self, PodResources, ResourceList, resource_list};
use crate::kinds::{Note, Pods, Size, SizeError, Source};

pub const LIMIT_RANGE: ApiResource<'_> = ApiResource::new("v1", "LimitRange", "limitranges");
pub const RUNTIME_CLASS: ApiResource<'_> =
    ApiResource::new("node.k8s.io/v1", "RuntimeClass", "runtimeclasses").cluster_wide();

/// Each container gets a copy of each default, which takes up to 500 bytes.
const MAX_COPIES: usize = 100_000;

/// The default requests, if a container of `size` leaves out a capped resource.
pub fn of_limit_ranges(
    counter: &Counter<'_>,
    size: &Size<'_>,
    notes: &mut Vec<Note>,
) -> Result<ResourceList, SizeError> {
    let mut running = size.sets.iter().filter(|set| set.count > 0 && !size.is_scripted);
    // With aliases a device has two names, and a container that states one of them can be given the other.
    let has_aliases = counter.cluster.catalog.names().next().is_some() && counter.needs(Cap::is_on_devices);
    let lacks = |container| has_aliases || counter.needs_more_than(container);
    let lacking = running.find(|set| set.pod.all_containers().any(lacks));
    let Some(set) = lacking else { return Ok(ResourceList::new()) };
    let defaults = read_limit_ranges(counter).unwrap_or_else(|cause| {
        let message = format!("what a LimitRange may add to these containers was not counted: {cause}");
        notes.push(Note::uncounted(&set.pod_field, message));
        ResourceList::new()
    });
    let containers = size.sets.iter().flat_map(|set| set.pod.all_containers()).count();
    if containers.saturating_mul(defaults.len()) <= MAX_COPIES {
        return Ok(defaults);
    }
    Err(SizeError::TooLarge(format!(
        "the LimitRanges give these {containers} containers more than the limit of {MAX_COPIES} defaults; use fewer containers"
    )))
}

/// Gives one Pod of `set` the overhead of its RuntimeClass, which is only ever CPU, memory or the like.
pub fn add_overhead(
    counter: &Counter<'_>,
    set: &Pods<'_>,
    pod: &mut Cow<'_, PodResources>,
    notes: &mut Vec<Note>,
) {
    if pod.runtime_class.is_empty()
        || !pod.overhead.is_empty()
        || set.count == 0
        || !counter.needs(Cap::is_on_basics)
    {
        return;
    }
    let read = || {
        let class = counter.get(&RUNTIME_CLASS, None, &pod.runtime_class)?;
        Ok::<_, SizeError>(class.map(|class| resource_list(class.at_path("overhead.podFixed")?)).transpose()?)
    };
    match read() {
        Ok(overhead) => pod.to_mut().overhead = overhead.unwrap_or_default(),
        Err(cause) => notes.push(Note::uncounted(
            &set.pod_field,
            format!("the overhead of the RuntimeClass was not counted: {cause}"),
        )),
    }
}

/// If several LimitRanges have a default, any of them may apply, so the largest counts.
fn read_limit_ranges(counter: &Counter<'_>) -> Result<ResourceList, SizeError> {
    let mut defaults = ResourceList::new();
    let ask = if counter.needs(Cap::is_on_basics) { Ask::IfPossible } else { Ask::Always };
    for range in counter.cluster.list(&LIMIT_RANGE, ask)? {
        for limit in range.at_path("spec.limits")?.items()?.filter(|limit| limit.get("type").is("Container"))
        {
            // The API server fills in a missing `defaultRequest` from the others, the last one first.
            let sources = limit.fields(["min", "max", "default", "defaultRequest"])?.map(resource_list);
            let requests = sources.into_iter().try_fold(ResourceList::new(), |mut requests, source| {
                requests.extend(source?);
                Ok::<_, Error>(requests)
            })?;
            requests.iter().for_each(|(name, amount)| pod_resources::raise(&mut defaults, name, *amount));
        }
    }
    Ok(defaults)
}
