//! KEDA's ScaledJob: a number of Jobs that run at once.

use super::{Field, Size, SizeError, Sizing, WorkloadKind};

const DEFAULT_MAX_JOBS: i64 = 100;

pub fn scaled_job(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let spec = object.at("spec")?;
    let (max, strategy) = (spec.at("maxReplicaCount")?, spec.at("scalingStrategy.strategy")?);
    // KEDA keeps the minimum running, and scales by what it takes to be left of the maximum.
    let jobs = match (spec.at("minReplicaCount")?.count()?.unwrap_or(0), max.count()?) {
        (least, None) => least.saturating_add(DEFAULT_MAX_JOBS),
        (least, Some(most)) if least > most => most.saturating_mul(2),
        (_, Some(most)) => most,
    };
    let mut sets = Vec::new();
    for set in kind.pod_sets.size(object)?.sets {
        // The custom strategy may add Jobs on every poll, however many are running.
        sets.push(if strategy.node.is("custom") && jobs > 0 {
            set.unbounded(&strategy)
        } else {
            set.times(jobs, "Jobs", &max)?
        });
    }
    Ok(Size::of(sets))
}
