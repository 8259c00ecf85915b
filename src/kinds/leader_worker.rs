//! LeaderWorkerSet: groups of one leader and `size` − 1 workers.

use super::common::prelude::*;
use super::kubernetes::{SCALE, STATEFUL_SET};
use crate::k8s::core;

pub const LEADER_WORKER_SET: ApiResource<'_> =
    ApiResource::new("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "leaderworkersets");

const GROUPS: &[PodSetPaths<'_>] = &[
    pods("spec.leaderWorkerTemplate.leaderTemplate").called("leaders").count(&["spec.replicas"]),
    pods("spec.leaderWorkerTemplate.workerTemplate").called("workers").count(&["spec.replicas"]),
];

pub const KINDS: &[Row] = &[Row {
    reader: Some(groups),
    scale: SCALE,
    revision: Some(Revision::Label("leaderworkerset.sigs.k8s.io/template-revision-hash")),
    surges: true,
    creates: &[STATEFUL_SET, core::POD],
    ..of(LEADER_WORKER_SET, GROUPS)
}];

fn groups<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let ([leader, worker], object) = (workload.fixed_sets()?, &workload.object);
    let (workers, size) = (worker.counted(object)?, object.at("spec.leaderWorkerTemplate.size")?);
    let mut leaders =
        if leader.template().node.is_null() { workers.clone() } else { leader.counted(object)? };
    leaders.rename(leader.name.clone());
    // The operator adds the surge to the StatefulSet of the leaders. Each group's workers have their own.
    let surge = Surge::read(&object.at("spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge")?, 0)?;
    leaders.surge = Some(surge.at_most(leaders.count));
    Ok(Size::of(vec![leaders, workers.times(size.count()?.unwrap_or(1).max(1) - 1, "workers", &size)?]))
}
