//! Knative's Service.

use std::collections::BTreeSet;

use super::common::prelude::*;
use super::kubernetes::{DEPLOYMENT, REPLICA_SET};
use crate::k8s::pod_resources::read_amount;

const VERSION: &str = "serving.knative.dev/v1";
pub const SERVICE: ApiResource<'_> = ApiResource::new(VERSION, "Service", "services");
pub const CONFIGURATION: ApiResource<'_> = ApiResource::new(VERSION, "Configuration", "configurations");
pub const REVISION: ApiResource<'_> = ApiResource::new(VERSION, "Revision", "revisions");

pub const KINDS: &[Row] = &[Row {
    reader: Some(service),
    revision: Some(Revision::Label("serving.knative.dev/revision")),
    surges: true,
    gets: &[REVISION],
    creates: &[CONFIGURATION, REVISION, DEPLOYMENT, REPLICA_SET],
    ..of(SERVICE, &[PodSetPaths { is_autoscaled: true, ..pods("spec.template") }])
}];

/// Each older Revision that `traffic` names runs beside the latest one. The first is a rollout's second copy.
fn service<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let [latest] = workload.fixed_sets()?;
    let (mut size, mut names) =
        (Size::of(vec![autoscaled(latest.one_pod()?, &latest.template().field())?]), BTreeSet::new());
    names.extend(["".into(), latest.template().node.at_path("metadata.name")?.text()?]);
    let own_names = names.len();
    for target in workload.object.at("spec.traffic")?.items()? {
        let field = target.at("revisionName")?;
        let name = field.node.text()?;
        if names.insert(name.clone()) && names.len() > own_names + 1 {
            let read = |revision| autoscaled(Pods::of_pod(revision)?, &Field::root(revision));
            match lookup.read_reference(&field.path, &REVISION, &name, read) {
                Ok(mut set) => {
                    set.rename(format!("revision {name}"));
                    set.point_at(&field);
                    size.sets.push(Pods { count_field: field.path, ..set });
                }
                Err(cause) => {
                    size.note_uncounted(&field.path, format!("this Revision was not counted: {cause}"))
                }
            }
        }
    }
    Ok(size)
}

/// All Pods of a Revision or of its template, from one of them.
fn autoscaled<'a>(mut set: Pods<'a>, template: &Field<'a>) -> Result<Pods<'a>, Error> {
    let annotations = template.at("metadata.annotations")?;
    set.pod.containers.push(queue_proxy(&annotations)?);

    let bound = |name: &str| {
        let field = scale_bound(&annotations, name)?;
        Ok::<_, Error>((field.text_count()?, field))
    };
    match bound("max")? {
        (None | Some(0), field) => Ok(set.unbounded(&field)),
        (Some(most), field) => {
            let (count, field) = largest((most, field), [bound("min")?, bound("initial")?]);
            set.times(count, "", &field)
        }
    }
}

/// The annotation for the `min`, `max` or `initial` scale, in either of its spellings.
pub(super) fn scale_bound<'a>(annotations: &Field<'a>, name: &str) -> Result<Field<'a>, Error> {
    let key = |spelling: &str| annotations.key(&["autoscaling.knative.dev/", name, spelling].concat());
    Ok(key("-scale")?.or(key("Scale")?))
}

/// The sidecar in each Pod.
pub(super) fn default_queue_proxy() -> Container {
    Container::injected(25, 0)
}

/// Annotations can change the sidecar's requests.
fn queue_proxy(annotations: &Field<'_>) -> Result<Container, Error> {
    let key = |name: &str| annotations.key(&["queue.sidecar.serving.knative.dev/", name].concat());
    // A share of the main container's resources counts as the most that Knative lets it be.
    let is_share = key("resource-percentage")?.or(key("resourcePercentage")?).is_set();
    let mut container = if is_share { Container::injected(100, 500) } else { default_queue_proxy() };
    for resource in ["cpu", "memory", "ephemeral-storage"] {
        let mut request = key(&[resource, "-resource-request"].concat())?;
        // A limit stands in for a missing request, and only CPU has a default one.
        if resource != "cpu" {
            request = request.or(key(&[resource, "-resource-limit"].concat())?);
        }
        if request.is_set() {
            container.set_request(resource, read_amount(request.node)?);
        }
    }
    Ok(container)
}
