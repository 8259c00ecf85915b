//! Knative's Service.

use super::{Container, Error, Field, PodSet, Size, SizeError, Sizing, WorkloadKind, largest};
use crate::k8s::pod_resources::read_amount;

pub fn size(_: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let template = object.at("spec.template")?;
    let annotations = template.at("metadata.annotations")?;
    let mut set = PodSet::of_template("", &template)?;
    set.pod.containers.push(queue_proxy(&annotations)?);

    let bound = |name: &str| {
        let key = |spelling: &str| annotations.key(&["autoscaling.knative.dev/", name, spelling].concat());
        let field = key("-scale")?.or(key("Scale")?);
        Ok::<_, Error>((field.text_count()?, field))
    };
    let set = match bound("max")? {
        (None | Some(0), field) => set.unbounded(&field),
        (Some(most), field) => {
            let (count, field) = largest((most, field), [bound("min")?, bound("initial")?]);
            set.times(count, "", &field)?
        }
    };
    let mut size = Size::of(vec![set]);
    for (_, target) in object.at("spec.traffic")?.items("")? {
        let revision = target.at("revisionName")?;
        if revision.is_set() && !revision.node.same_as(template.node.at_path("metadata.name")?) {
            let message = "this Revision runs beside the latest one and was not counted; remove it from the traffic when it is no longer needed";
            size.note_uncounted(&revision.path, message);
        }
    }
    Ok(size)
}

/// The sidecar in each Pod.
pub(super) fn default_queue_proxy() -> Container {
    Container::injected(25, 0)
}

/// Annotations can change the sidecar's requests.
fn queue_proxy(annotations: &Field<'_>) -> Result<Container, Error> {
    let mut container = default_queue_proxy();
    for resource in ["cpu", "memory", "ephemeral-storage"] {
        let request = annotations
            .key(&["queue.sidecar.serving.knative.dev/", resource, "-resource-request"].concat())?;
        if request.is_set() {
            container.set_request(resource, read_amount(request.node)?);
        }
    }
    Ok(container)
}
