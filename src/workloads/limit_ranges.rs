//! The requests that a namespace's LimitRanges give to a container which states none.

use super::meter::Gauge;
use crate::json::Error;
use crate::k8s::ApiResource;
use crate::k8s::kinds::{Size, SizeError, Sizing};
use crate::k8s::pod_resources::{self, ResourceList, resource_list};

pub const RESOURCE: ApiResource<'_> = ApiResource::new("v1", "LimitRange", "limitranges");

/// The resources for which LimitRanges are read. Few containers name a device, so for those it would
/// mean a read for nearly every workload.
pub const DEFAULTED: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

/// `size` with the default requests, if one of its containers lacks a capped one. A failed read is only
/// noted, since most namespaces have no LimitRange.
pub fn with_defaults(gauge: &Gauge<'_>, size: &Size) -> Option<Size> {
    let mut capped =
        DEFAULTED.into_iter().filter(|resource| !size.is_scripted && gauge.needs(|cap| cap.names(resource)));
    let (set, resource) = capped.find_map(|resource| {
        let mut running = size.sets.iter().filter(|set| set.count > 0);
        Some((
            running.find(|set| set.pod.all_containers().any(|container| !container.names(resource)))?,
            resource,
        ))
    })?;
    let mut defaulted = size.clone();
    match read(gauge) {
        Ok(defaults) => {
            let pods = defaulted.sets.iter_mut().map(|set| &mut set.pod);
            let containers = pods.flat_map(|pod| pod.init_containers.iter_mut().chain(&mut pod.containers));
            containers.for_each(|container| container.apply_defaults(&defaults));
        }
        Err(cause) => defaulted.note_uncounted(
            &set.pod_field,
            format!("a container requests no {resource}, and what a LimitRange may give it was not counted ({cause}); state its request"),
        ),
    }
    Some(defaulted)
}

/// If several LimitRanges have a default, any of them may apply, so the largest counts.
fn read(sizing: &dyn Sizing) -> Result<ResourceList, SizeError> {
    let (list, mut defaults) = (sizing.list(&RESOURCE, true)?, ResourceList::new());
    for range in list.root().field("items")?.items()? {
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
