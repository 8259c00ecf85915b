//! Kubeflow's PyTorchJob, MPIJob and TrainJob. Its other kinds need only paths.

use super::{Container, Error, Field, PodSet, Size, SizeError, Sizing, WorkloadKind, largest};
use crate::json::Node;
use crate::k8s::ApiResource;
use crate::k8s::kinds::Reference;
use crate::k8s::kinds::table::REPLICATED_JOBS;

const CLUSTER_RUNTIME: ApiResource<'_> =
    ApiResource::new("trainer.kubeflow.org/v1alpha1", "ClusterTrainingRuntime", "clustertrainingruntimes");
const RUNTIME: ApiResource<'_> =
    ApiResource::new("trainer.kubeflow.org/v1alpha1", "TrainingRuntime", "trainingruntimes");
pub const RUNTIMES: &[ApiResource<'_>] = &[CLUSTER_RUNTIME, RUNTIME];

pub const TRAIN_JOB_REFERENCES: &[(&str, Reference)] = &[
    ("spec.trainer", Reference::Container),
    ("spec.initializer.dataset", Reference::Container),
    ("spec.initializer.model", Reference::Container),
    ("spec.initializer.dataset.secretRef.name", Reference::Name("Secret")),
    ("spec.initializer.model.secretRef.name", Reference::Name("Secret")),
];

/// An elastic job can grow to the ceiling of its `elasticPolicy`.
pub fn pytorch_job(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let elastic = object.at("spec.elasticPolicy")?;
    let ceiling = elastic.at("maxReplicas")?.or(elastic.at("minReplicas")?);
    Ok(with_workers(kind, object, |replicas| {
        Ok(largest((replicas.count()?.unwrap_or(1), replicas), [(ceiling.count()?, ceiling.clone())]))
    })?)
}

/// Unlike in the other kinds, there are no workers by default.
pub fn mpi_job(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    Ok(with_workers(kind, object, |replicas| Ok((replicas.count()?.unwrap_or(0), replicas)))?)
}

/// The size by the kind's paths, except that `workers` turns the workers' `replicas` into their count.
fn with_workers<'a>(
    kind: &WorkloadKind<'_>,
    object: &Field<'a>,
    workers: impl Fn(Field<'a>) -> Result<(i64, Field<'a>), Error>,
) -> Result<Size, Error> {
    let mut sets = Vec::new();
    for paths in kind.pod_sets.iter() {
        for (name, role) in paths.items(object)? {
            // The controller ignores the letter case of a role.
            sets.push(if name.eq_ignore_ascii_case("worker") {
                let (count, field) = workers(role.at(paths.count)?)?;
                PodSet::of_template(name, &role.at(paths.template)?)?.times(count, "", &field)?
            } else {
                paths.pod_set(name, &role)?
            });
        }
    }
    Ok(Size::of(sets))
}

/// A TrainJob holds no template. Its runtime is a JobSet, in which it sets the trainer's count and resources.
pub fn train_job(_: &WorkloadKind<'_>, object: &Field<'_>, sizing: &dyn Sizing) -> Result<Size, SizeError> {
    let (reference, trainer) = (object.at("spec.runtimeRef")?, object.at("spec.trainer")?);
    let resource = match &*reference.node.field("kind")?.text()? {
        "" | "ClusterTrainingRuntime" => (&CLUSTER_RUNTIME, false),
        "TrainingRuntime" => (&RUNTIME, true),
        _ => {
            return Err(reference
                .node
                .error_at("kind", "expected ClusterTrainingRuntime or TrainingRuntime")
                .into());
        }
    };
    let (nodes, resources) = (trainer.at("numNodes")?, trainer.at("resourcesPerNode")?);
    let trainer = Trainer {
        node_count: nodes.count()?,
        nodes,
        container: Container::with_resources(resources.node)?,
        resources,
    };
    let name = object.node.require("spec")?.require("runtimeRef")?.require("name")?.text()?;
    let mut sets = sizing
        .read_reference(&reference.path_of("name"), resource, &name, |runtime| trainer.pod_sets(runtime))?;
    // Paths into the runtime are of no use to the author of the TrainJob.
    for set in sets.iter_mut().filter(|set| set.count_field != trainer.nodes.path) {
        (set.count_field, set.pod_field) = (String::new(), reference.path.clone());
    }
    Ok(Size::of(sets))
}

/// What `spec.trainer` overrides in the runtime.
struct Trainer<'a> {
    nodes: Field<'a>,
    node_count: Option<i64>,
    resources: Field<'a>,
    container: Container,
}

impl Trainer<'_> {
    fn pod_sets(&self, runtime: Node<'_>) -> Result<Vec<PodSet>, Error> {
        let spec = Field::root(runtime).at("spec")?;
        let (mpi, default_nodes) = (spec.at("mlPolicy.mpi")?, spec.at("mlPolicy.numNodes")?.count()?);
        let launcher_is_node = mpi.at("runLauncherAsNode")?.is_true()?;
        let mut sets = Vec::new();
        for (name, job) in REPLICATED_JOBS.items(&spec.at("template")?)? {
            let is_trainer = job
                .at("template.metadata.labels")?
                .key("trainer.kubeflow.org/trainjob-ancestor-step")?
                .node
                .is("trainer");
            // With MPI the trainer may be the launcher, and numNodes sizes the job called `node`.
            let is_node = if mpi.is_set() { job.node.get("name").is("node") } else { is_trainer };
            let mut set = PodSet::of_template(name, &job.at(REPLICATED_JOBS.template)?)?;
            if is_trainer || is_node {
                let container = set.pod.container("node");
                container
                    .requests
                    .extend(self.container.amounts().map(|(name, amount)| (name.clone(), amount)));
                set.pod_field.clone_from(&self.resources.path);
            }
            let (copies, parallelism) = (job.at("replicas")?, job.at(REPLICATED_JOBS.count)?);
            let own_count = parallelism.count()?.unwrap_or(1);
            let count = match self.node_count {
                Some(nodes) if is_node => nodes - i64::from(launcher_is_node),
                _ if is_trainer => default_nodes.unwrap_or(own_count),
                _ => own_count,
            };
            set =
                set.times(count.max(1), "", if is_trainer || is_node { &self.nodes } else { &parallelism })?;
            sets.push(if is_trainer {
                set
            } else {
                set.times(copies.count()?.unwrap_or(1), "Jobs", &copies)?
            });
        }
        Ok(sets)
    }
}
