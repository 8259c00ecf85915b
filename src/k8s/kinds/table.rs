//! The table of workload kinds. After changing it, run `make generate`.

use super::{PodSetPaths, WorkloadKind};
use crate::k8s::ApiResource;

type Kind = WorkloadKind<'static>;
type Pods = PodSetPaths<'static>;

/// Every kind with a Pod template that the policy knows without being told.
#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    kind("v1", "Pod", "pods", &[pods("")]),
    kind("apps/v1", "Deployment", "deployments", REPLICAS).scale("spec.replicas").controller("deployment-controller"),
    kind("apps/v1", "ReplicaSet", "replicasets", REPLICAS).scale("spec.replicas").controller("replicaset-controller"),
    kind("apps/v1", "StatefulSet", "statefulsets", REPLICAS).scale("spec.replicas").controller("statefulset-controller"),
    kind("apps/v1", "DaemonSet", "daemonsets", &[pods("spec.template")]).controller("daemon-set-controller"),
    kind("batch/v1", "Job", "jobs", &[pods("spec.template").job("spec.parallelism", "spec.completions")]).controller("job-controller"),
    kind("batch/v1", "CronJob", "cronjobs", &[
        pods("spec.jobTemplate.spec.template").job("spec.jobTemplate.spec.parallelism", "spec.jobTemplate.spec.completions"),
    ]).controller("cronjob-controller"),
    kind("v1", "ReplicationController", "replicationcontrollers", REPLICAS).template_only(),
    kind("v1", "PodTemplate", "podtemplates", &[pods("template")]).template_only(),
];

const REPLICAS: &[Pods] = &[pods("spec.template").count("spec.replicas")];

const fn kind(
    api_version: &'static str,
    kind: &'static str,
    plural: &'static str,
    pod_sets: &'static [Pods],
) -> Kind {
    let resource = ApiResource::new(api_version, kind, plural);
    Kind { resource, pod_sets, scale: None, controller: None, is_workload: true }
}

const fn pods(template: &'static str) -> Pods {
    Pods { template, count: "", completions: "" }
}

impl Kind {
    const fn scale(self, field: &'static str) -> Self {
        Self { scale: Some(field), ..self }
    }

    const fn controller(self, account: &'static str) -> Self {
        Self { controller: Some(account), ..self }
    }

    const fn template_only(self) -> Self {
        Self { is_workload: false, ..self }
    }
}

impl Pods {
    const fn count(self, count: &'static str) -> Self {
        Self { count, ..self }
    }

    const fn job(self, parallelism: &'static str, completions: &'static str) -> Self {
        Self { count: parallelism, completions, ..self }
    }
}
