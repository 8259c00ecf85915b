//! LeaderWorkerSet: groups of one leader and `size` − 1 workers.

use super::{Field, PodSet, Size, SizeError, Sizing, WorkloadKind};
use crate::k8s::kinds::Surge;

pub fn size(_: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let (groups, group) = (object.at("spec.replicas")?, object.at("spec.leaderWorkerTemplate")?);
    let (worker, size) = (group.at("workerTemplate")?, group.at("size")?);
    let leader = group.at("leaderTemplate")?.or(worker.clone());
    let (group_count, workers) = (groups.count()?.unwrap_or(1), size.count()?.unwrap_or(1).max(1) - 1);
    // The operator adds the surge to the StatefulSet of the leaders. Each group's workers have their own.
    let surge = Surge::read(&object.at("spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge")?, 0)?;
    let leaders = PodSet::of_template("leaders", &leader)?.times(group_count, "", &groups)?;
    Ok(Size::of(vec![
        PodSet { surge: Some(surge.at_most(group_count)), ..leaders },
        PodSet::of_template("workers", &worker)?
            .times(group_count, "", &groups)?
            .times(workers, "workers", &size)?,
    ]))
}
