//! All that the policy knows of vendors' devices. A name that ends in `*` stands for all that start like it.

use std::borrow::Cow;

use super::Quantity;
use super::names::matches;
use super::pod_resources::{self, Container, PodResources};
use crate::json::{Error, Node};

pub const NVIDIA_GPU: &str = "nvidia.com/gpu";

/// NVIDIA's GPUs, whole or in parts. The vendor's RDMA devices are in the same domain, and are not among these.
pub const NVIDIA_GPUS: &[&str] = &[
    NVIDIA_GPU,
    "nvidia.com/gpu.*",
    "nvidia.com/mig-*",
    "nvidia.com/pgpu",
    "nvidia.com/vgpu",
    "volcano.sh/vgpu-number",
    "deviceclass.resource.kubernetes.io/gpu.nvidia.com",
    "deviceclass.resource.kubernetes.io/mig.nvidia.com",
];

const OTHER_ACCELERATORS: &[&str] = &[
    "amd.com/gpu",
    "aws.amazon.com/neuron*",
    "google.com/tpu",
    "gpu.intel.com/i915",
    "gpu.intel.com/xe",
    "habana.ai/gaudi",
    "huawei.com/Ascend*",
    "intel.com/gpu",
    "deviceclass.resource.kubernetes.io/gpu.*",
];

/// HAMi takes these for each of a container's GPUs. A container that names only these gets one GPU.
pub const FOR_EACH_GPU: &[&str] =
    &["nvidia.com/gpucores", "nvidia.com/gpumem", "nvidia.com/gpumem-percentage"];

/// With these annotations a Pod asks KAI for a share of some GPUs, as a fraction or in MiB.
pub const SHARE_ANNOTATIONS: [&str; 2] = ["gpu-fraction", "gpu-memory"];
const SHARED_GPUS_ANNOTATION: &str = "gpu-fraction-num-devices";

/// NVIDIA's container runtime gives a container the GPUs that this variable names, with or without a request.
pub const VISIBLE_DEVICES: &str = "NVIDIA_VISIBLE_DEVICES";
pub const NO_VISIBLE_DEVICES: [&str; 3] = ["", "none", "void"];

pub fn accelerators() -> impl Iterator<Item = &'static str> {
    NVIDIA_GPUS.iter().chain(OTHER_ACCELERATORS).copied()
}

pub fn is_accelerator(name: &str) -> bool {
    name.contains('/') && accelerators().any(|pattern| matches(pattern, name))
}

pub fn is_nvidia_gpu(name: &str) -> bool {
    NVIDIA_GPUS.iter().chain(FOR_EACH_GPU).any(|pattern| matches(pattern, name))
}

/// Gives each container the totals that HAMi's amounts for each GPU come to.
pub fn multiply_by_gpus(pod: &mut Cow<'_, PodResources>) {
    let uses_hami = |container: &Container| FOR_EACH_GPU.iter().any(|name| container.names(name));
    if !pod.all_containers().any(uses_hami) {
        return;
    }
    for container in pod.to_mut().all_containers_mut().filter(|container| uses_hami(container)) {
        let gpus = container.amount(NVIDIA_GPU).unwrap_or(Quantity::count(1));
        container.set_request(NVIDIA_GPU, gpus);
        for name in FOR_EACH_GPU {
            if let Some(each) = container.amount(name) {
                container.set_request(name, times(each, gpus.nanos() / Quantity::ONE));
            }
        }
    }
}

fn times(each: Quantity, count: i128) -> Quantity {
    Quantity::from_nanos(each.nanos().saturating_mul(count), each.format())
}

/// What a Pod asks of KAI.
pub enum Share {
    /// This many GPUs in all.
    Gpus(Quantity),
    /// An amount of memory. Only the node knows what part of a GPU that is.
    Memory,
}

impl Share {
    /// Whether a Pod with these maps of annotations asks for one.
    pub fn is_asked(annotations: &[Node<'_>]) -> bool {
        annotations.iter().any(|map| SHARE_ANNOTATIONS.iter().any(|key| !map.get(key).is_null()))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Gpus(gpus) if gpus.nanos() == 0)
    }

    /// Of several maps, a later one wins.
    pub fn read(annotations: &[Node<'_>]) -> Result<Option<Self>, Error> {
        let get = |key| annotations.iter().rev().map(|map| map.get(key)).find(|value| !value.is_null());
        let [fraction, memory] = SHARE_ANNOTATIONS.map(get);
        let Some(fraction) = fraction else { return Ok(memory.map(|_| Self::Memory)) };
        let gpus = get(SHARED_GPUS_ANNOTATION).map(pod_resources::read_amount).transpose()?;
        let gpus = gpus.map_or(1, |gpus| gpus.nanos() / Quantity::ONE).max(1);
        Ok(Some(Self::Gpus(times(pod_resources::read_amount(fraction)?, gpus))))
    }
}
