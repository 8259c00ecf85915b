//! NVIDIA Dynamo's DynamoGraphDeployment and DynamoComponentDeployment.
//!
//! In v1beta1 a component has a Pod template. In v1alpha1 it has `resources` in a form of its own, and `extraPodSpec`.

use std::collections::BTreeMap;

use super::common::prelude::*;
use super::grove::{CLIQUE, CLIQUE_SET, SCALING_GROUP};
use super::kubernetes::{DEPLOYMENT, REPLICA_SET, STATEFUL_SET};
use super::leader_worker::LEADER_WORKER_SET;
use crate::k8s::core;
use crate::k8s::pod_resources::{raise, read_amount};
use crate::k8s::vendors::NVIDIA_GPU;

const VERSION: &str = "nvidia.com/v1beta1";
const OLDER: &[&str] = &["v1alpha1"];
const COMPONENT: ApiResource<'_> =
    ApiResource::new(VERSION, "DynamoComponentDeployment", "dynamocomponentdeployments").also_in(OLDER);

/// The container that runs the engine.
const MAIN: &str = "main";

/// A component whose fields have this prefix, in the form of either version.
macro_rules! component {
    ($prefix:literal) => {
        pods(concat!($prefix, "podTemplate"))
            .count(&[concat!($prefix, "replicas")])
            .overlays(&[
                Shape::PodSpec.at(concat!($prefix, "extraPodSpec")),
                Shape::Container.at(concat!($prefix, "extraPodSpec.mainContainer")),
            ])
            .references(&[
                (concat!($prefix, "envFromSecret"), Reference::Name("Secret")),
                (concat!($prefix, "envs.valueFrom.secretKeyRef.name"), Reference::Name("Secret")),
                (concat!($prefix, "envs.valueFrom.configMapKeyRef.name"), Reference::Name("ConfigMap")),
            ])
    };
}

const GRAPH_SETS: &[PodSetPaths<'_>] =
    &[component!("").each("spec.components"), component!("").each_member("spec.services")];
const COMPONENT_SETS: &[PodSetPaths<'_>] = &[component!("spec.")];

/// What a graph creates. A component creates those from the fifth on.
const CHILDREN: &[ApiResource<'_>] = &[
    COMPONENT,
    CLIQUE_SET,
    SCALING_GROUP,
    CLIQUE,
    DEPLOYMENT,
    REPLICA_SET,
    LEADER_WORKER_SET,
    STATEFUL_SET,
    core::POD,
];

pub const KINDS: &[Row] = &[
    Row {
        creates: CHILDREN,
        ..dynamo(kind(VERSION, "DynamoGraphDeployment", "dynamographdeployments", GRAPH_SETS))
    },
    Row { creates: CHILDREN.split_at(4).1, ..dynamo(of(COMPONENT, COMPONENT_SETS)) },
];

const fn dynamo(row: Row) -> Row {
    Row { reader: Some(components), other_devices: Some(devices), surges: true, ..row.also_in(OLDER) }
}

fn components<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let (mut size, mut groups) = (Size::default(), BTreeMap::new());
    for group in workload.object.at("spec.experimental.componentGroups")?.items()? {
        for member in group.node.field("components")?.items()? {
            groups.insert(member.field("name")?.text()?, group.at("replicas")?);
        }
    }
    for set in &workload.sets {
        let (spec, mut pods) = (spec_of(set)?, set.counted(&workload.object)?);
        if set.template().node.is_null() {
            pods.pod = older_pod(set, &spec)?;
            pods.pod_field = spec.path_of("resources");
            pods.annotations =
                vec![spec.node.get("annotations"), spec.node.get("extraPodMetadata").get("annotations")];
        }
        if spec.at("multinode")?.is_set() {
            let nodes = spec.at("multinode.nodeCount")?;
            pods = pods.times(nodes.count()?.unwrap_or(2).max(1), "nodes", &nodes)?;
        }
        if let Some(replicas) = groups.get(&spec.node.field("name")?.text()?) {
            pods = pods.times(replicas.count()?.unwrap_or(1), "groups", replicas)?;
        }
        add_with_standbys(pods, &spec, &mut size)?;
        for role in spec.at("roles")?.items()? {
            size.note_if_set(
                &role,
                &["podTemplate"],
                "a role's own template was not counted; its Pods are counted when they are created",
            )?;
        }
    }
    Ok(size)
}

/// Adds a component's engines. Standby engines and servers of weights are copies of them that share their GPUs.
/// See `failover.go` in Dynamo's operator.
fn add_with_standbys<'a>(mut engines: Pods<'a>, spec: &Field<'a>, size: &mut Size<'a>) -> Result<(), Error> {
    let (server, failover) = (feature(spec, "gpuMemoryService")?, feature(spec, "failover")?);
    let is_in_own_pods = |feature: &Field<'_>| {
        feature.node.get("mode").text().is_ok_and(|mode| mode.eq_ignore_ascii_case("interPod"))
    };
    let mut copies = i64::from(server.as_ref().is_some_and(is_in_own_pods));
    match &failover {
        Some(failover) if is_in_own_pods(failover) => {
            copies = copies.saturating_add(failover.at("numShadows")?.count()?.unwrap_or(1).max(1));
        }
        Some(_) => {
            let mut standby = engines.pod.container(MAIN).clone();
            remove_gpus(&mut standby);
            engines.pod.containers.push(standby);
        }
        None => {}
    }
    let mut standbys = Pods { annotations: Vec::new(), ..engines.clone() };
    size.sets.push(engines);
    if let Some(field) = failover.or(server).filter(|_| copies > 0) {
        standbys.rename(format!("{} standby", standbys.name).trim_start().into());
        remove_gpus(standbys.pod.container(MAIN));
        size.sets.push(standbys.times(copies, "copies", &field.at("numShadows")?)?);
    }
    Ok(())
}

/// The settings of a feature that is on. In v1alpha1 it must be `enabled`.
fn feature<'a>(spec: &Field<'a>, name: &str) -> Result<Option<Field<'a>>, Error> {
    let (newer, older) = (spec.at("experimental")?.at(name)?, spec.at(name)?);
    Ok(if newer.is_set() { Some(newer) } else { older.at("enabled")?.is_true()?.then_some(older) })
}

fn remove_gpus(container: &mut Container) {
    for list in [&mut container.requests, &mut container.limits] {
        list.retain(|name, _| name != NVIDIA_GPU && !name.starts_with("nvidia.com/mig-"));
    }
}

fn spec_of<'a>(set: &PodSet<'a>) -> Result<Field<'a>, Error> {
    set.item.at(if set.paths.each.is_empty() { "spec" } else { "" })
}

/// A Pod in v1alpha1. Of `resources` and the main container's own, the larger amount counts.
fn older_pod(set: &PodSet<'_>, spec: &Field<'_>) -> Result<PodResources, Error> {
    let mut pod = PodResources::default();
    for overlay in set.overlays() {
        match overlay.shape {
            Shape::Container => pod.container(MAIN).overlay(&Container::read(overlay.node)?),
            _ => pod = overlay.pod()?,
        }
    }
    let main = pod.container(MAIN);
    for (name, amount) in resources(spec)?.amounts() {
        let amount = main.amount(name).map_or(amount, |own| own.max(amount));
        main.set_request(name, amount);
    }
    Ok(pod)
}

/// The `resources` of v1alpha1, where `gpu` is an amount of `gpuType`.
fn resources(spec: &Field<'_>) -> Result<Container, Error> {
    let mut container = Container::default();
    for (side, list) in [("requests", &mut container.requests), ("limits", &mut container.limits)] {
        let side = spec.node.field("resources")?.field(side)?;
        let [cpu, memory, gpu, gpu_type, custom] =
            side.fields(["cpu", "memory", "gpu", "gpuType", "custom"])?;
        let gpu_type = Some(gpu_type.text()?).filter(|name| !name.is_empty()).unwrap_or(NVIDIA_GPU.into());
        for (name, amount) in [("cpu".into(), cpu), ("memory".into(), memory), (gpu_type, gpu)]
            .into_iter()
            .chain(custom.entries()?)
        {
            if !amount.is_null() && !amount.is("") {
                raise(list, &name, read_amount(amount)?);
            }
        }
    }
    Ok(container)
}

fn devices(workload: &Workload<'_>) -> Result<Vec<NamedDevice>, Error> {
    let mut devices = Vec::new();
    for set in &workload.sets {
        let spec = spec_of(set)?;
        for (name, amount) in resources(&spec)?.amounts().filter(|(name, _)| name.contains('/')) {
            devices.push(NamedDevice { field: spec.path_of("resources"), resource: name.clone(), amount });
        }
    }
    Ok(devices)
}
