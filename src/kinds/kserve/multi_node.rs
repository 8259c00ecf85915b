//! A predictor that spans several nodes. The controller writes the GPUs, so no template shows them.
//!
//! See `computeRayNodeAndGPUs` in KServe's `components/predictor.go`.

use super::MAIN_CONTAINER;
use super::runtime::Runtime;
use crate::k8s::Quantity;
use crate::kinds::common::prelude::*;

/// The resources that KServe takes for GPUs. The first is its default.
const GPUS: [&str; 4] = ["nvidia.com/gpu", "amd.com/gpu", "intel.com/gpu", "habana.ai/gaudi"];

/// The annotation that adds to those.
const MORE_GPUS: &str = "serving.kserve.io/gpu-resource-types";

const WORKER_CONTAINER: &str = "worker-container";

/// Gives `head` its GPUs, and returns the workers that `template`, the predictor's `workerSpec`, describes.
pub fn workers<'a>(
    head: &mut Pods<'a>,
    template: &Template<'a>,
    runtime: &Runtime,
) -> Result<Option<Pods<'a>>, Error> {
    let spec = template.field();
    let (tensor_field, pipeline_field) = (spec.at("tensorParallelSize")?, spec.at("pipelineParallelSize")?);
    let tensor = tensor_field.count()?.or(runtime.tensor_parallel_size).unwrap_or(1).max(1);
    let pipeline = pipeline_field.count()?.or(runtime.pipeline_parallel_size).unwrap_or(1).max(1);
    let field = if tensor > pipeline { tensor_field } else { pipeline_field };
    let total = tensor
        .checked_mul(pipeline)
        .ok_or_else(|| field.node.error("the number of GPUs does not fit 64 bits"))?;

    // This is a JSON list of resource names, which have no escapes.
    let listed = head.annotations.iter().rev().map(|map| map.get(MORE_GPUS)).find(|list| !list.is_null());
    let listed = listed.map(Node::text).transpose()?.unwrap_or_default();
    let names = Vec::from_iter(GPUS.into_iter().chain(listed.split('"').skip(1).step_by(2)));

    let mut own = template.pod()?;
    // The first container is the worker, whatever its name.
    own.containers.iter_mut().take(1).for_each(|first| first.name = WORKER_CONTAINER.into());
    let mut pod = merged(runtime.worker.clone(), own);
    let (head_container, worker_container) =
        (head.pod.container(MAIN_CONTAINER), pod.container(WORKER_CONTAINER));
    let (workers, head_gpus, worker_gpus) =
        match (requested_gpus(head_container), requested_gpus(worker_container)) {
            _ if runtime.uses_multiprocessing => (pipeline - 1, tensor, tensor),
            (in_head, 0) => ((total - in_head.max(1)).max(0), in_head.max(1), 1),
            (in_head, in_worker) if total <= in_head.max(in_worker) => (0, total, 0),
            (0, in_worker) => (div_ceil(total, in_worker) - 1, (total - 1) % in_worker + 1, in_worker),
            (in_head, in_worker) => (div_ceil(total, in_worker) - 1, in_head, in_worker),
        };
    set_gpus(head_container, &names, head_gpus);
    set_gpus(worker_container, &names, worker_gpus);
    let one = Pods { templates: [template.clone()].into(), ..Pods::one("workers", pod, field.path.clone()) };
    (workers > 0).then(|| one.times(workers, "", &field)).transpose()
}

/// KServe looks only at requests here, and only at its own names.
fn requested_gpus(container: &Container) -> i64 {
    let amount =
        GPUS.iter().find_map(|name| container.requests.get(*name).filter(|amount| amount.nanos() > 0));
    amount.map_or(0, |amount| i64::try_from(amount.nanos() / Quantity::ONE).unwrap_or(i64::MAX))
}

fn set_gpus(container: &mut Container, names: &[&str], count: i64) {
    let is_used = |name: &&str| container.amount(name).is_some_and(|amount| amount.nanos() > 0);
    let name = names.iter().copied().find(is_used).unwrap_or(GPUS[0]);
    container.set_request(name, Quantity::count(count));
}
