//! Katib's Experiment: several trials at once, each of which is a whole object of any kind.

use super::common::prelude::*;
use super::kubernetes::{DEPLOYMENT, REPLICA_SET};

const VERSION: &str = "kubeflow.org/v1beta1";
const DEFAULT_PARALLEL_TRIALS: i64 = 3;

const COLLECTOR: &str = "spec.metricsCollectorSpec.collector";

pub const KINDS: &[Row] = &[Row {
    more_sets: Some(custom_collector),
    reader: Some(experiment),
    wraps: Some(("", "spec.trialTemplate.trialSpec")),
    creates: &[
        ApiResource::new(VERSION, "Trial", "trials"),
        ApiResource::new(VERSION, "Suggestion", "suggestions"),
        DEPLOYMENT,
        REPLICA_SET,
    ],
    ..kind(VERSION, "Experiment", "experiments", &[]).ends(QUEUED.without_kueue())
}];

/// Katib ignores this container under any other kind of collector.
fn custom_collector(workload: &mut Workload<'_>, budget: &mut Budget) -> Result<(), Error> {
    let collector = workload.object.at(COLLECTOR)?;
    if collector.node.get("kind").is("Custom") {
        pods("customCollector").shaped(Shape::Container).read(&collector, &mut workload.sets, budget)?;
    }
    Ok(())
}

fn experiment<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let spec = workload.object.at("spec")?;
    let uncounted = |why: &str| {
        let (mut size, message) = (Size::default(), format!("the trials were not counted, because {why}"));
        size.note_uncounted(&spec.path_of("trialTemplate"), message);
        Ok(size)
    };
    let Some(trial) = workload.wrapped.first().filter(|trial| trial.object.is_set()) else {
        return uncounted("their template is in a ConfigMap; write it under trialSpec");
    };
    let mut size = match trial.workload.as_ref().map(|known| known.size_with(lookup)) {
        None => return uncounted("their kind is not known; describe it in workloadKinds"),
        Some(Err(SizeError::Unreadable(error))) if trial.object.node.raw().contains("${trial") => {
            return uncounted(&format!(
                "a parameter may stand for a count or an amount ({error}); write a number there"
            ));
        }
        Some(size) => size?,
    };
    // Each Pod counts with a collector of metrics. Katib may pick only some by their labels, which are not known yet.
    let [kind, custom] = workload.object.node.at_path(COLLECTOR)?.fields(["kind", "customCollector"])?;
    for set in size.sets.iter_mut().filter(|_| !kind.is("Push")) {
        set.pod.containers.push(if kind.is("Custom") {
            lookup.inherit(custom.field("resources")?)?
        } else {
            helper()
        });
    }
    let parallel = spec.at("parallelTrialCount")?;
    let trials = parallel.count()?.unwrap_or(DEFAULT_PARALLEL_TRIALS);
    let trials = trials.min(spec.at("maxTrialCount")?.count()?.unwrap_or(trials));
    let (mut size, mut algorithm) =
        (size.times(trials, "trials", &parallel)?, PodResources::of_container(helper()));
    algorithm.containers.extend(spec.at("earlyStopping")?.is_set().then(helper));
    size.sets.push(Pods::one("algorithm", algorithm, spec.path_of("algorithm")));
    Ok(size)
}

/// One of Katib's own containers, with the requests in its default configuration.
fn helper() -> Container {
    Container::injected(50, 10).with("ephemeral-storage", 500 << 20)
}
