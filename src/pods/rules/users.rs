//! The parts of Kubernetes that delete Pods. None of them evicts one.
//!
//! These are the accounts that may delete Pods in kubernetes/kubernetes
//! `plugin/pkg/auth/authorizer/rbac/bootstrappolicy`. A cluster test compares them with a live cluster's RBAC.

use crate::json::{Error, Node};
use crate::k8s::{names, split_api_version};
use crate::kinds::Owner;

/// They clean up or make room. Stopping them would leave a cluster stuck.
const NEVER_STOPPED: [&str; 8] = [
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:pod-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
    // Also the account of the controller that removes Pods from tainted nodes.
    "system:serviceaccount:kube-system:node-controller",
    "system:serviceaccount:kube-system:device-taint-eviction-controller",
    // It deletes the Pods that recycle volumes.
    "system:serviceaccount:kube-system:persistent-volume-binder",
    // Every controller, where the controller manager does not use service account credentials.
    "system:kube-controller-manager",
    // Preemption.
    "system:kube-scheduler",
];

/// Each workload controller's account, with the kind that directly owns the Pods that it may delete.
pub(super) const WORKLOAD_CONTROLLERS: [(&str, &str); 6] = [
    ("system:serviceaccount:kube-system:replicaset-controller", "ReplicaSet"),
    ("system:serviceaccount:kube-system:replication-controller", "ReplicationController"),
    ("system:serviceaccount:kube-system:statefulset-controller", "StatefulSet"),
    ("system:serviceaccount:kube-system:daemon-set-controller", "DaemonSet"),
    ("system:serviceaccount:kube-system:job-controller", "Job"),
    ("system:serviceaccount:kube-system:cronjob-controller", "Job"),
];

/// Whether the user is a kubelet, or one of [`NEVER_STOPPED`].
pub(super) fn is_never_stopped(user: &str, groups: Node<'_>) -> Result<bool, Error> {
    Ok(NEVER_STOPPED.contains(&user)
        || user.starts_with("system:node:")
        || groups.items()?.any(|group| group.is("system:nodes")))
}

/// Whether the user seems to be the operator of `pod`, which is in `namespace`. An operator's account is not known. It is
/// a ServiceAccount of another namespace, and the Pod's controller is a custom resource.
pub(super) fn is_its_operator(user: &str, namespace: &str, pod: Node<'_>) -> bool {
    names::account_namespace(user).is_some_and(|own| own != namespace)
        && Owner::of(pod)
            .is_some_and(|owner| owner.is_controller && split_api_version(&owner.api_version).0.contains('.'))
}

/// The lists that the chart's conditions use.
pub fn accounts() -> Vec<(&'static str, Vec<String>)> {
    vec![
        ("neverStopped", NEVER_STOPPED.map(String::from).into()),
        ("workloadControllers", WORKLOAD_CONTROLLERS.map(|(account, _)| account.into()).into()),
    ]
}
