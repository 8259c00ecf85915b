//! The table of workload kinds. After changing it, run `make generate`.

use super::readers::{
    app_wrapper, flink, keda, knative, kserve, kubeflow, leader_worker, ray, repeats, rollout, spark,
};
use super::{PodSetPaths, PodSets, Reader, Reference, WorkloadKind};
use crate::k8s::{ApiResource, core};

type Kind = WorkloadKind<'static>;
type Pods = PodSetPaths<'static>;
type Resources = &'static [ApiResource<'static>];

/// Every kind with a Pod template that the policy knows without being told.
#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    of(core::POD, &[pods("")]),
    of(DEPLOYMENT, REPLICAS).scale("spec.replicas").controller("deployment-controller").creates(&[REPLICA_SET]).revisions(REPLICA_SET)
        .reader(rollout::deployment),
    of(REPLICA_SET, REPLICAS).scale("spec.replicas").controller("replicaset-controller"),
    of(STATEFUL_SET, REPLICAS).scale("spec.replicas").controller("statefulset-controller").revisions(CONTROLLER_REVISION),
    kind("apps/v1", "DaemonSet", "daemonsets", ONE_POD).controller("daemon-set-controller").reader(repeats::daemon_set),
    of(JOB, &[pods("spec.template").job("spec.parallelism", "spec.completions")]).controller("job-controller"),
    kind("batch/v1", "CronJob", "cronjobs", &[
        pods("spec.jobTemplate.spec.template").job("spec.jobTemplate.spec.parallelism", "spec.jobTemplate.spec.completions"),
    ]).controller("cronjob-controller").creates(&[JOB]).reader(repeats::cron_job),
    kind("v1", "ReplicationController", "replicationcontrollers", REPLICAS).scale("spec.replicas").controller("replication-controller"),
    of(POD_TEMPLATE, &[pods("template")]).template_only(),

    of(RAY_CLUSTER, &[pods("spec.headGroupSpec.template"), pods("template").each("group", "spec.workerGroupSpecs")]).reader(ray::cluster),
    kind("ray.io/v1", "RayJob", "rayjobs", &[
        pods("spec.rayClusterSpec.headGroupSpec.template"),
        pods("template").each("group", "spec.rayClusterSpec.workerGroupSpecs"),
        pods("spec.submitterPodTemplate"),
    ]).versions(&["v1alpha1"]).creates(&[RAY_CLUSTER, JOB]).reader(ray::job),
    kind("ray.io/v1", "RayService", "rayservices", &[
        pods("spec.rayClusterConfig.headGroupSpec.template"),
        pods("template").each("group", "spec.rayClusterConfig.workerGroupSpecs"),
    ]).versions(&["v1alpha1"]).creates(&[RAY_CLUSTER]).reader(ray::service),

    kind("kubeflow.org/v1", "PyTorchJob", "pytorchjobs", &[roles("spec.pytorchReplicaSpecs")])
        .scale("spec.pytorchReplicaSpecs.Worker.replicas").reader(kubeflow::pytorch_job),
    kind("kubeflow.org/v1", "TFJob", "tfjobs", &[roles("spec.tfReplicaSpecs")]),
    kind("kubeflow.org/v1", "XGBoostJob", "xgboostjobs", &[roles("spec.xgbReplicaSpecs")]),
    kind("kubeflow.org/v1", "PaddleJob", "paddlejobs", &[roles("spec.paddleReplicaSpecs")]).scale("spec.paddleReplicaSpecs.Worker.replicas"),
    kind("kubeflow.org/v1", "JAXJob", "jaxjobs", &[roles("spec.jaxReplicaSpecs")]).scale("spec.jaxReplicaSpecs.Worker.replicas"),
    kind("kubeflow.org/v2beta1", "MPIJob", "mpijobs", &[roles("spec.mpiReplicaSpecs")]).versions(&["v1"]).creates(&[JOB])
        .reader(kubeflow::mpi_job),
    kind("trainer.kubeflow.org/v1alpha1", "TrainJob", "trainjobs", &[]).creates(&[JOB_SET, JOB]).gets(kubeflow::RUNTIMES)
        .resources(&["spec.trainer.resourcesPerNode"]).references(kubeflow::TRAIN_JOB_REFERENCES).reader(kubeflow::train_job),
    kind("kubeflow.org/v1", "Notebook", "notebooks", ONE_POD).versions(&["v1beta1", "v1alpha1"]).creates(&[STATEFUL_SET]),

    of(JOB_SET, &[REPLICATED_JOBS]).creates(&[JOB]),
    kind("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "leaderworkersets", &[
        pods("spec.leaderWorkerTemplate.leaderTemplate"),
        pods("spec.leaderWorkerTemplate.workerTemplate"),
    ]).scale("spec.replicas").creates(&[STATEFUL_SET, core::POD]).reader(leader_worker::size),
    kind("batch.volcano.sh/v1alpha1", "Job", "jobs", &[pods("template").each("task", "spec.tasks").count("replicas").default_count(0)])
        .references(&[("spec.volumes.volumeClaimName", Reference::Name("PersistentVolumeClaim"))]),

    of(SPARK_APPLICATION, &[pods("spec.driver.template"), pods("spec.executor.template")])
        .creates(&[core::POD]).references(spark::REFERENCES).reader(spark::application),
    kind("sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication", "scheduledsparkapplications", &[
        pods("spec.template.driver.template"),
        pods("spec.template.executor.template"),
    ]).creates(&[SPARK_APPLICATION, core::POD]).references(spark::SCHEDULED_REFERENCES).reader(spark::scheduled_application),
    kind("flink.apache.org/v1beta1", "FlinkDeployment", "flinkdeployments", &[
        pods("spec.podTemplate"),
        pods("spec.jobManager.podTemplate"),
        pods("spec.taskManager.podTemplate"),
    ]).scale("spec.taskManager.replicas").creates(&[DEPLOYMENT, REPLICA_SET]).resources(&["spec.jobManager.resources", "spec.taskManager.resources"])
        .references(&[("spec.serviceAccount", Reference::Name("ServiceAccount"))]).reader(flink::size),

    kind("argoproj.io/v1alpha1", "Rollout", "rollouts", REPLICAS).scale("spec.replicas").creates(&[REPLICA_SET]).revisions(REPLICA_SET)
        .gets(&[DEPLOYMENT, REPLICA_SET, POD_TEMPLATE]).reader(rollout::argo),
    of(KNATIVE_SERVICE, &[pods("spec.template").autoscaled()])
        .creates(&[CONFIGURATION, REVISION, DEPLOYMENT, REPLICA_SET]).reader(knative::size),
    kind("serving.kserve.io/v1beta1", "InferenceService", "inferenceservices", &[
        pod_spec("spec.predictor"),
        pod_spec("spec.predictor.workerSpec"),
        pod_spec("spec.transformer"),
        pod_spec("spec.explainer"),
        pod_spec("predictor").each("canary", "spec.canary"),
    ]).creates(&[KNATIVE_SERVICE, CONFIGURATION, REVISION, DEPLOYMENT, REPLICA_SET]).gets(kserve::RUNTIMES).lists(kserve::RUNTIMES)
        .resources(&["spec.predictor.model.resources"]).references(&[("spec.predictor.model", Reference::Container)]).reader(kserve::size),

    kind("apps.kruise.io/v1beta1", "CloneSet", "clonesets", REPLICAS).versions(&["v1alpha1"]).scale("spec.replicas")
        .revisions(CONTROLLER_REVISION).reader(rollout::clone_set),
    kind("apps.kruise.io/v1beta1", "StatefulSet", "statefulsets", REPLICAS).versions(&["v1alpha1"]).scale("spec.replicas")
        .revisions(CONTROLLER_REVISION),
    kind("apps.kruise.io/v1beta1", "DaemonSet", "daemonsets", ONE_POD).versions(&["v1alpha1"]).reader(repeats::daemon_set),

    of(app_wrapper::RESOURCE, &[]).reader(app_wrapper::size),
    kind("keda.sh/v1alpha1", "ScaledJob", "scaledjobs", &[
        pods("spec.jobTargetRef.template").job("spec.jobTargetRef.parallelism", "spec.jobTargetRef.completions").autoscaled(),
    ]).creates(&[JOB]).reader(keda::scaled_job),
];

// The resources that more than one row names.
const CONFIGURATION: ApiResource<'_> =
    ApiResource::new("serving.knative.dev/v1", "Configuration", "configurations");
const CONTROLLER_REVISION: ApiResource<'_> =
    ApiResource::new("apps/v1", "ControllerRevision", "controllerrevisions");
const DEPLOYMENT: ApiResource<'_> = ApiResource::new("apps/v1", "Deployment", "deployments");
const JOB: ApiResource<'_> = ApiResource::new("batch/v1", "Job", "jobs");
const JOB_SET: ApiResource<'_> = ApiResource::new("jobset.x-k8s.io/v1alpha2", "JobSet", "jobsets");
const KNATIVE_SERVICE: ApiResource<'_> = ApiResource::new("serving.knative.dev/v1", "Service", "services");
const POD_TEMPLATE: ApiResource<'_> = ApiResource::new("v1", "PodTemplate", "podtemplates");
const RAY_CLUSTER: ApiResource<'_> = ApiResource {
    other_versions: &["v1alpha1"],
    ..ApiResource::new("ray.io/v1", "RayCluster", "rayclusters")
};
const REPLICA_SET: ApiResource<'_> = ApiResource::new("apps/v1", "ReplicaSet", "replicasets");
const REVISION: ApiResource<'_> = ApiResource::new("serving.knative.dev/v1", "Revision", "revisions");
const SPARK_APPLICATION: ApiResource<'_> =
    ApiResource::new("sparkoperator.k8s.io/v1beta2", "SparkApplication", "sparkapplications");
const STATEFUL_SET: ApiResource<'_> = ApiResource::new("apps/v1", "StatefulSet", "statefulsets");

const ONE_POD: &[Pods] = &[pods("spec.template")];
const REPLICAS: &[Pods] = &[pods("spec.template").count("spec.replicas")];

/// The Jobs of a JobSet, which a TrainJob's runtime has too.
pub(super) const REPLICATED_JOBS: Pods = Pods {
    copies: "replicas",
    ..pods("template.spec.template")
        .each("job", "spec.replicatedJobs")
        .job("template.spec.parallelism", "template.spec.completions")
};

const fn kind(
    api_version: &'static str,
    kind: &'static str,
    plural: &'static str,
    pod_sets: &'static [Pods],
) -> Kind {
    of(ApiResource::new(api_version, kind, plural), pod_sets)
}

const fn of(resource: ApiResource<'static>, pod_sets: &'static [Pods]) -> Kind {
    Kind::new(resource, PodSets::Table(pod_sets))
}

const fn pods(template: &'static str) -> Pods {
    Pods::new(template)
}

const fn pod_spec(path: &'static str) -> Pods {
    Pods { is_spec: true, ..pods(path) }
}

/// Kubeflow's map from a role to its Pods.
const fn roles(map: &'static str) -> Pods {
    pods("template").each("", map).count("replicas")
}

impl<'a> WorkloadKind<'a> {
    pub(super) const fn new(resource: ApiResource<'a>, pod_sets: PodSets<'a>) -> Self {
        Self {
            resource,
            is_workload: true,
            pod_sets,
            resources: &[],
            reader: None,
            scale: None,
            controller: None,
            creates: &[],
            revisions: None,
            gets: &[],
            lists: &[],
            references: &[],
        }
    }
}

/// Each of these sets the field of its name.
impl Kind {
    const fn versions(self, other_versions: &'static [&'static str]) -> Self {
        Self { resource: ApiResource { other_versions, ..self.resource }, ..self }
    }

    const fn template_only(self) -> Self {
        Self { is_workload: false, ..self }
    }

    const fn resources(self, resources: &'static [&'static str]) -> Self {
        Self { resources, ..self }
    }

    const fn reader(self, reader: Reader) -> Self {
        Self { reader: Some(reader), ..self }
    }

    const fn scale(self, field: &'static str) -> Self {
        Self { scale: Some(field), ..self }
    }

    const fn controller(self, account: &'static str) -> Self {
        Self { controller: Some(account), ..self }
    }

    const fn creates(self, creates: Resources) -> Self {
        Self { creates, ..self }
    }

    const fn revisions(self, revisions: ApiResource<'static>) -> Self {
        Self { revisions: Some(revisions), ..self }
    }

    const fn gets(self, gets: Resources) -> Self {
        Self { gets, ..self }
    }

    const fn lists(self, lists: Resources) -> Self {
        Self { lists, ..self }
    }

    const fn references(self, references: &'static [(&'static str, Reference)]) -> Self {
        Self { references, ..self }
    }
}

impl Pods {
    const fn each(self, label: &'static str, each: &'static str) -> Self {
        Self { label, each, ..self }
    }

    const fn count(self, count: &'static str) -> Self {
        Self { count, ..self }
    }

    const fn default_count(self, default_count: i64) -> Self {
        Self { default_count, ..self }
    }

    const fn autoscaled(self) -> Self {
        Self { is_autoscaled: true, ..self }
    }

    const fn job(self, parallelism: &'static str, completions: &'static str) -> Self {
        Self { count: parallelism, completions, ..self }
    }
}
