//! The NIM operator's NIMService and NIMPipeline. A service's spec has the `resources` and `env` of its main container.

use super::common::prelude::*;
use super::knative;
use super::kserve::{DEPLOYMENT_MODE, INFERENCE_SERVICE};
use super::kubernetes::{DEPLOYMENT, REPLICA_SET, STATEFUL_SET};
use super::leader_worker::LEADER_WORKER_SET;
use crate::k8s::pod_resources::Claim;
use crate::k8s::vendors::NVIDIA_GPU;
use crate::k8s::{Quantity, core};

const VERSION: &str = "apps.nvidia.com/v1alpha1";
const SERVICE: ApiResource<'_> = ApiResource::new(VERSION, "NIMService", "nimservices");

const SPEC: PodSetPaths<'_> = pods("spec")
    .shaped(Shape::Container)
    .overlays(&[
        Shape::Container.list_at("spec.sidecarContainers"),
        Shape::Container.list_at("spec.initContainers"),
    ])
    .references(&[
        ("spec.authSecret", Reference::Name("Secret")),
        ("spec.image.pullSecrets", Reference::Name("Secret")),
    ]);

/// What a pipeline creates. A service creates all but the first.
const CHILDREN: &[ApiResource<'_>] = &[
    SERVICE,
    DEPLOYMENT,
    REPLICA_SET,
    LEADER_WORKER_SET,
    STATEFUL_SET,
    core::POD,
    INFERENCE_SERVICE,
    knative::SERVICE,
    knative::CONFIGURATION,
    knative::REVISION,
];

pub const KINDS: &[Row] = &[
    Row { reader: Some(services), creates: CHILDREN.split_at(1).1, surges: true, ..of(SERVICE, &[SPEC]) },
    Row {
        more_sets: Some(drop_disabled),
        reader: Some(services),
        creates: CHILDREN,
        surges: true,
        ..kind(VERSION, "NIMPipeline", "nimpipelines", &[SPEC.called("service").each("spec.services")])
    },
];

/// A service whose switch cannot be read stays, so that it is counted.
fn drop_disabled(pipeline: &mut Workload<'_>, _: &mut Budget) -> Result<(), Error> {
    pipeline.sets.retain(|set| set.item.at("enabled").and_then(|enabled| enabled.is_true()) != Ok(false));
    Ok(())
}

fn services<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = Size::default();
    for set in &workload.sets {
        let (spec, mut pods) = (set.template().field(), set.one_pod()?);
        add_gpus(&spec, &mut pods.pod, &mut size)?;
        pods.annotations.push(spec.node.get("annotations"));
        pods.pod.runtime_class = spec.node.field("runtimeClassName")?.text()?.into();
        pods.pod.containers.append(&mut Container::read_all(spec.node.field("sidecarContainers")?)?);
        pods.pod.init_containers = Container::read_all(spec.node.field("initContainers")?)?;

        let count =
            spec.at(if spec.at("scale.enabled")?.is_true()? { "scale.hpa.maxReplicas" } else { "replicas" })?;
        // The operator gives KServe its counts only in the standard mode.
        let mode = spec.at("annotations")?.key(DEPLOYMENT_MODE)?;
        let is_kserve = spec.node.field("inferencePlatform")?.is("kserve");
        let mut count = (count.count()?.unwrap_or(1), count);
        if is_kserve && !mode.is_set() {
            let ceiling = knative::scale_bound(&spec.at("annotations")?, "max")?;
            count = largest(count, [(ceiling.text_count()?, ceiling)]);
            let message = "KServe may leave the number of Pods to Knative with no ceiling, and that was not counted; set this to Standard";
            size.note_repeat(&mode.path, message);
        }
        let nodes = spec.at("multiNode.parallelism.pipeline")?;
        let pods =
            pods.times(count.0, "", &count.1)?.times(nodes.count()?.unwrap_or(1).max(1), "nodes", &nodes)?;
        let is_knative = is_kserve && (mode.node.is("Knative") || mode.node.is("Serverless"));
        size.sets.push(if is_knative { pods.unbounded(&mode) } else { pods });
        let picker = spec.at("expose.router.eppConfig")?;
        if picker.is_set() {
            let name = format!("{} endpoint picker", set.name);
            size.sets.push(Pods::one(name.trim_start(), PodResources::default(), picker.path));
        }
    }
    Ok(size)
}

/// Adds the DRA devices, or else the GPUs that the operator gives to a cached profile. See its `addGPUResources`.
fn add_gpus(spec: &Field<'_>, pod: &mut PodResources, size: &mut Size<'_>) -> Result<(), Error> {
    let (claims, profile) = (spec.node.field("draResources")?, spec.at("storage.nimCache.profile")?);
    pod.claims = Claim::list(claims)?;
    for claim in claims.items()? {
        for device in Field::root(claim).at("claimCreationSpec.devices")?.items()? {
            let class = device.node.field("deviceClassName")?.text()?;
            add_devices(
                pod,
                if class.is_empty() { "gpu.nvidia.com" } else { &class },
                device.at("count")?.count()?.unwrap_or(1).max(1),
            );
        }
    }
    let Some(main) = pod.containers.first_mut() else { return Ok(()) };
    if claims.is_empty() && !main.names(NVIDIA_GPU) && !profile.node.text()?.is_empty() {
        let tensor = spec.at("multiNode.parallelism.tensor")?.count()?;
        main.set_request(NVIDIA_GPU, Quantity::count(tensor.unwrap_or(1)));
        if tensor.is_none() {
            let message = "this profile decides the GPUs of a Pod, and only one was counted; set nvidia.com/gpu under resources";
            size.note_repeat(&profile.path, message);
        }
    }
    Ok(())
}
