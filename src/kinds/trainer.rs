//! Kubeflow Trainer's TrainJob. It holds no template: its runtime is a JobSet, in which it sets the trainer's count and
//! resources.

use super::common::prelude::*;
use super::job_set::{JOB_SET, REPLICATED_JOBS};
use super::kubernetes::{ACTIVE_DEADLINE, JOB};

const VERSION: &str = "trainer.kubeflow.org/v1alpha1";
const CLUSTER_RUNTIME: ApiResource<'_> =
    ApiResource::new(VERSION, "ClusterTrainingRuntime", "clustertrainingruntimes").cluster_wide();
const RUNTIME: ApiResource<'_> = ApiResource::new(VERSION, "TrainingRuntime", "trainingruntimes");

const TRAINER: PodSetPaths<'_> = pods("spec.trainer.resourcesPerNode")
    .shaped(Shape::Resources)
    .overlays(&[Shape::Container.at("spec.trainer")]);

pub const KINDS: &[Row] = &[Row {
    reader: Some(train_job),
    creates: &[JOB_SET, JOB],
    gets: &[CLUSTER_RUNTIME, RUNTIME],
    references: &[
        ("spec.initializer.dataset", Reference::Container),
        ("spec.initializer.model", Reference::Container),
        ("spec.initializer.dataset.secretRef.name", Reference::Name("Secret")),
        ("spec.initializer.model.secretRef.name", Reference::Name("Secret")),
    ],
    ..kind(VERSION, "TrainJob", "trainjobs", &[TRAINER]).ends(ACTIVE_DEADLINE)
}];

fn train_job<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let ([own], reference) = (workload.fixed_sets()?, workload.object.at("spec.runtimeRef")?);
    let kind = reference.node.field("kind")?;
    let resource = match &*kind.text()? {
        "" | "ClusterTrainingRuntime" => &CLUSTER_RUNTIME,
        "TrainingRuntime" => &RUNTIME,
        _ => return Err(kind.error("expected ClusterTrainingRuntime or TrainingRuntime").into()),
    };
    let (nodes, resources) = (workload.object.at("spec.trainer.numNodes")?, own.template().node);
    let trainer =
        Trainer { node_count: nodes.count()?, nodes, own: own.one_pod()?, resources, reference: &reference };
    let name = workload.object.node.require("spec")?.require("runtimeRef")?.require("name")?.text()?;
    // Until the runtime exists, the TrainJob's own nodes and resources are the least that it runs.
    let mut least =
        Size::of(vec![trainer.own.clone().times(trainer.node_count.unwrap_or(1), "", &trainer.nodes)?]);
    let size = lookup
        .read_reference(&reference.path_of("name"), resource, &name, |runtime| trainer.size(runtime, lookup));
    Ok(least.unless_missing(size)?.unwrap_or(least))
}

/// What `spec.trainer` overrides in the runtime.
struct Trainer<'a, 'r> {
    nodes: Field<'a>,
    node_count: Option<i64>,
    /// One Pod with only `resourcesPerNode`.
    own: Pods<'a>,
    resources: Node<'a>,
    reference: &'r Field<'a>,
}

impl<'a> Trainer<'a, '_> {
    fn size(&self, runtime: Node<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
        let spec = Field::root(runtime).at("spec")?;
        let (mpi, default_nodes) = (spec.at("mlPolicy.mpi")?, spec.at("mlPolicy.numNodes")?.count()?);
        let launcher_is_node = mpi.at("runLauncherAsNode")?.is_true()?;
        let has_policy = spec.at("mlPolicy")?.is_set();
        let (mut jobs, mut size) = (Vec::new(), Size::default());
        REPLICATED_JOBS.read(&spec.at("template")?, &mut jobs, &mut Budget::default())?;
        for job in jobs {
            let labels = job.item.node.at_path("template.metadata.labels")?;
            let is_trainer = labels.field("trainer.kubeflow.org/trainjob-ancestor-step")?.is("trainer");
            // With MPI the trainer may be the launcher, and numNodes sizes the job called `node`.
            let is_node = if mpi.is_set() { job.item.node.get("name").is("node") } else { is_trainer };
            let (copies, parallelism) = (job.item.at("replicas")?, job.item.at("template.spec.parallelism")?);
            let count = match self.node_count {
                Some(nodes) if is_node => nodes - i64::from(launcher_is_node),
                _ => default_nodes.filter(|_| is_trainer).or(parallelism.count()?).unwrap_or(1),
            };
            let mut set = job.one_pod()?.times(count.max(1), "", &self.nodes)?;
            if !is_trainer {
                set = set.times(copies.count()?.unwrap_or(1), "Jobs", &copies)?;
            }
            // Paths into the runtime are of no use to the author of the TrainJob.
            set.point_at(self.reference);
            if is_trainer || is_node && launcher_is_node {
                override_resources(set.pod.container("node"), &lookup.inherit(self.resources)?, has_policy);
                (set.pod_field, set.templates) = (self.own.pod_field.clone(), self.own.templates.clone());
            }
            if !is_trainer && !is_node || set.count_field != self.nodes.path {
                set.count_field.clear();
            }
            size.sets.push(set);
        }
        Ok(size)
    }
}

/// Before v2.3.0 `own` replaces the runtime's resources. From then on, a limit of its own leaves the runtime's request.
/// Newer versions also ignore `own` if the runtime has no `mlPolicy`. The larger amount counts.
fn override_resources(node: &mut Container, own: &Container, has_policy: bool) {
    for (name, amount) in own.amounts() {
        let kept = match has_policy {
            true => node.requests.get(name).copied().filter(|_| !own.requests.contains_key(name)),
            false => node.amount(name),
        };
        node.set_request(name, kept.map_or(amount, |kept| amount.max(kept)));
    }
}
