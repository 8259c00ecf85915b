//! AIBrix's StormService and RayClusterFleet.

use super::common::paths::Paths;
use super::common::prelude::*;
use super::kubernetes::{JOB, SCALE};
use super::ray::{self, RAY_CLUSTER, cluster_at};

const VERSION: &str = "orchestration.aibrix.ai/v1alpha1";

const ROLES: PodSetPaths<'_> = PodSetPaths {
    copies: Paths::Table(&["spec.replicas"]),
    default_count: 0,
    zero_is_one: true,
    ..pods("template").called("role").each("spec.template.spec.roles").count(&["replicas", "podGroupSize"])
};

const CLUSTER_SETS: &[PodSetPaths<'_>] = cluster_at!("spec.template.spec");

pub const KINDS: &[Row] = &[
    Row {
        reader: Some(storm_service),
        scale: SCALE,
        creates: &[
            ApiResource::new(VERSION, "RoleSet", "rolesets"),
            ApiResource::new(VERSION, "PodSet", "podsets"),
        ],
        surges: true,
        ..kind(VERSION, "StormService", "stormservices", &[ROLES])
    },
    Row {
        scale: SCALE,
        creates: &[
            ApiResource::new(VERSION, "RayClusterReplicaSet", "rayclusterreplicasets"),
            RAY_CLUSTER,
            JOB,
        ],
        revision: Some(Revision::Child),
        surges: true,
        ..ray::row(kind(VERSION, "RayClusterFleet", "rayclusterfleets", CLUSTER_SETS), fleet)
    },
];

/// With this annotation, whatever its value, the webhook adds AIBrix's runtime to each role that lacks it.
fn storm_service<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = workload.size_by_paths()?;
    if workload.object.at("metadata.annotations")?.key("model.aibrix.ai/sidecar-injection")?.is_set() {
        for pod in size.sets.iter_mut().map(|set| &mut set.pod) {
            let has_runtime = pod.containers.iter().any(|container| container.name == "aibrix-runtime");
            pod.containers.extend((!has_runtime).then(|| Container::injected(100, 256)));
        }
    }
    Ok(size)
}

fn fleet<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let (replicas, one) =
        (workload.object.at("spec.replicas")?, ray::cluster(workload, "spec.template.spec", lookup)?);
    Ok(one.times(replicas.count()?.unwrap_or(1), "clusters", &replicas)?)
}
