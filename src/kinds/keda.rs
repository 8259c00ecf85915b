//! KEDA's ScaledJob: a number of Jobs that run at once.

use super::common::prelude::*;
use super::kubernetes::JOB;

const DEFAULT_MAX_JOBS: i64 = 100;

const ONE_JOB: PodSetPaths<'_> = PodSetPaths {
    is_autoscaled: true,
    ..pods("spec.jobTargetRef.template")
        .count(&["spec.jobTargetRef.parallelism"])
        .completions("spec.jobTargetRef.completions")
};

pub const KINDS: &[Row] = &[Row {
    reader: Some(scaled_job),
    creates: &[JOB],
    ..kind("keda.sh/v1alpha1", "ScaledJob", "scaledjobs", &[ONE_JOB])
        .ends(deadline("spec.jobTargetRef.activeDeadlineSeconds"))
}];

fn scaled_job<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let spec = workload.object.at("spec")?;
    let (max, strategy) = (spec.at("maxReplicaCount")?, spec.at("scalingStrategy.strategy")?);
    // KEDA keeps the minimum running, and scales by what it takes to be left of the maximum.
    let jobs = match (spec.at("minReplicaCount")?.count()?.unwrap_or(0), max.count()?) {
        (least, None) => least.saturating_add(DEFAULT_MAX_JOBS),
        (least, Some(most)) if least > most => most.saturating_mul(2),
        (_, Some(most)) => most,
    };
    // The custom strategy may add Jobs on every poll, however many are running.
    let is_unbounded = strategy.node.is("custom") && jobs > 0;
    let all_jobs = |set: Pods<'a>| {
        if is_unbounded { Ok(set.unbounded(&strategy)) } else { set.times(jobs, "Jobs", &max) }
    };
    Ok(Size::of(workload.size_by_paths()?.sets.into_iter().map(all_jobs).collect::<Result<_, _>>()?))
}
