//! KubeRay's RayCluster, RayJob and RayService.

use super::{Container, Error, Field, PodResources, PodSet, Size, SizeError, Sizing, WorkloadKind};

pub fn cluster(_: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    Ok(Size::of(pod_sets(&object.at("spec")?)?))
}

/// The second cluster that runs during an upgrade is a surge, and does not count.
pub fn service(_: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    Ok(Size::of(pod_sets(&object.at("spec.rayClusterConfig")?)?))
}

pub fn job(_: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let spec = object.at("spec")?;
    let uses_existing_cluster = !spec.node.field("clusterSelector")?.sorted()?.is_empty();
    let mut sets = if uses_existing_cluster { Vec::new() } else { pod_sets(&spec.at("rayClusterSpec")?)? };
    let (submitter, template) = (Container::injected(500, 200), spec.at("submitterPodTemplate")?);
    match &*spec.node.field("submissionMode")?.text()? {
        "HTTPMode" | "InteractiveMode" => {}
        "SidecarMode" => sets.iter_mut().take(1).for_each(|head| head.pod.containers.push(submitter.clone())),
        _ if template.is_set() => sets.push(PodSet::of_template("submitter", &template)?),
        _ => sets.push(PodSet::one("submitter", PodResources::of_container(submitter), template.path)),
    }
    Ok(Size::of(sets))
}

/// The head, then each worker group of a `RayClusterSpec`.
fn pod_sets(spec: &Field<'_>) -> Result<Vec<PodSet>, Error> {
    let autoscales = spec.node.field("enableInTreeAutoscaling")?.bool()? == Some(true);
    let mut head = PodSet::of_template("head", &spec.at("headGroupSpec.template")?)?;
    if autoscales {
        let resources = spec.node.at_path("autoscalerOptions.resources")?;
        let autoscaler = if resources.is_null() {
            Container::injected(500, 512)
        } else {
            Container::with_resources(resources)?
        };
        head.pod.containers.push(autoscaler);
    }
    let mut sets = vec![head];
    for (name, group) in spec.at("workerGroupSpecs")?.items("groupName")? {
        sets.push(workers(&name, &group, autoscales)?);
    }
    Ok(sets)
}

fn workers(name: &str, group: &Field<'_>, autoscales: bool) -> Result<PodSet, Error> {
    let mut set = PodSet::of_template(["group ", name].concat(), &group.at("template")?)?;
    // The init container wait-gcs-ready.
    set.pod.init_containers.push(Container::injected(200, 256));
    let (replicas, min, max) = (group.at("replicas")?, group.at("minReplicas")?, group.at("maxReplicas")?);
    let (wanted, least) = (replicas.count()?.unwrap_or(0), min.count()?.unwrap_or(0));
    // The CRD's default for maxReplicas means no ceiling.
    let most = max.count()?.filter(|most| *most != PodSet::UNBOUNDED);
    let set = match most {
        _ if group.node.field("suspend")?.bool()? == Some(true) => set.times(0, "", &replicas)?,
        None if autoscales => set.unbounded(&max),
        Some(most) if most >= least && (autoscales || wanted > most) => set.times(most, "", &max)?,
        _ if least > wanted => set.times(least, "", &min)?,
        _ => set.times(wanted, "", &replicas)?,
    };
    let hosts = group.at("numOfHosts")?;
    set.times(hosts.count()?.unwrap_or(1).max(1), "hosts", &hosts)
}
