//! The request behind each operation on a Pod, and the cluster reads that Pod rules make.

use super::{Operation, admit};
use crate::admission::Operation::{Connect, Create, Delete, Update};
use crate::admission::{Call, Read, Resources, Route};
use crate::k8s::core;

/// Each route has the name that `operations` uses for it.
#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    Route { name: "delete", resources: PODS, subresource: "", operations: &[Delete], check: |cx, out| admit(cx, Operation::Delete, out) },
    Route { name: "evict", resources: PODS, subresource: "eviction", operations: &[Create], check: |cx, out| admit(cx, Operation::Evict, out) },
    Route { name: "exec", resources: PODS, subresource: "exec", operations: &[Connect], check: |cx, out| admit(cx, Operation::Exec, out) },
    Route { name: "attach", resources: PODS, subresource: "attach", operations: &[Connect], check: |cx, out| admit(cx, Operation::Attach, out) },
    Route { name: "portforward", resources: PODS, subresource: "portforward", operations: &[Connect], check: |cx, out| admit(cx, Operation::PortForward, out) },
    Route { name: "debug", resources: PODS, subresource: "ephemeralcontainers", operations: &[Update], check: |cx, out| admit(cx, Operation::Debug, out) },
];

const PODS: Resources = Resources::These(&[core::POD]);

const POD: Read = Read::new("pod", &[Call::Get], &[core::POD]);
const SERVICES: Read = Read::new("services", &[Call::Get], &[core::SERVICE]);

/// An eviction and a connection do not carry the Pod, so these operations read it.
pub fn reads() -> Vec<(&'static str, &'static Read)> {
    let lacks_pod = |route: &&Route| matches!(route.operations, [Create | Connect]);
    let pod_reads = ROUTES.iter().filter(lacks_pod).map(|route| (route.name, &POD));
    pod_reads.chain([("match.serviceName", &SERVICES)]).collect()
}
