//! KubeRay's RayCluster, RayJob, RayCronJob and RayService.

use super::common::prelude::*;
use super::common::row::Reader;
use super::kubernetes::JOB;

const OLDER: &[&str] = &["v1alpha1"];
pub const RAY_CLUSTER: ApiResource<'_> =
    ApiResource::new("ray.io/v1", "RayCluster", "rayclusters").also_in(OLDER);
const RAY_JOB: ApiResource<'_> = ApiResource::new("ray.io/v1", "RayJob", "rayjobs").also_in(OLDER);

pub const HEAD: &str = "head";
pub const GROUP: &str = "group";

/// The Pod sets of the `RayClusterSpec` at a path, and then any others.
macro_rules! cluster_at {
    ($spec:literal $(, $other:expr)*) => {
        &[
            pods(concat!($spec, ".headGroupSpec.template")).called(super::ray::HEAD).overlays(&[
                Shape::Resources.at(concat!($spec, ".autoscalerOptions.resources")),
                Shape::Resources.at(concat!($spec, ".historyServerOptions.collectorOptions.resources")),
            ]).references(&[(concat!($spec, ".autoscalerOptions"), Reference::Container)]),
            PodSetPaths { name_key: "groupName", ..pods("template").called(super::ray::GROUP).each(concat!($spec, ".workerGroupSpecs")) },
            $($other),*
        ]
    };
}
pub(super) use cluster_at;

const CLUSTER_SETS: &[PodSetPaths<'_>] = cluster_at!("spec");
const JOB_SETS: &[PodSetPaths<'_>] =
    cluster_at!("spec.rayClusterSpec", pods("spec.submitterPodTemplate").called("submitter"));
const CRON_JOB_SETS: &[PodSetPaths<'_>] = cluster_at!(
    "spec.jobTemplate.rayClusterSpec",
    pods("spec.jobTemplate.submitterPodTemplate").called("submitter")
);
const SERVICE_SETS: &[PodSetPaths<'_>] = cluster_at!("spec.rayClusterConfig");

pub const KINDS: &[Row] = &[
    // The Job cleans up Redis after a cluster is deleted.
    Row {
        keeps_pods,
        creates: &[JOB],
        ..row(of(RAY_CLUSTER, CLUSTER_SETS), |workload, lookup| cluster(workload, "spec", lookup))
    },
    Row {
        creates: &[RAY_CLUSTER, JOB],
        ..row(of(RAY_JOB, JOB_SETS).ends(ending("spec.activeDeadlineSeconds")), |workload, lookup| {
            job(workload, "spec", lookup)
        })
    },
    Row {
        creates: &[RAY_JOB, RAY_CLUSTER, JOB],
        ..row(
            kind("ray.io/v1", "RayCronJob", "raycronjobs", CRON_JOB_SETS)
                .ends(ending("spec.jobTemplate.activeDeadlineSeconds").without_kueue()),
            cron_job,
        )
    },
    // The second cluster that runs during an upgrade is a surge, and does not count.
    Row {
        creates: &[RAY_CLUSTER, JOB],
        revision: Some(Revision::Child),
        surges: true,
        ..row(kind("ray.io/v1", "RayService", "rayservices", SERVICE_SETS).also_in(OLDER), service)
    },
];

/// The row of a kind that describes a Ray cluster.
pub const fn row(row: Row, reader: Reader) -> Row {
    Row { reader: Some(reader), misreads_alias: Some(misreads_alias), ..row }
}

/// By default the cluster of a RayJob stays after the job has ended.
const fn ending(path: &'static str) -> Ending<'static> {
    let keeps_pods = |spec: Node<'_>| {
        let (seconds, strategy) = (|key| spec.get(key).int().ok().flatten(), spec.get("deletionStrategy"));
        match spec.get("shutdownAfterJobFinishes").is_true() {
            _ if !spec.get("clusterSelector").is_empty() => None,
            _ if strategy.get("onFailure").get("policy").is("DeleteNone") => {
                Some("let deletionStrategy delete the cluster")
            }
            false if strategy.is_empty() => Some("set shutdownAfterJobFinishes: true"),
            _ if seconds("ttlSecondsAfterFinished") > seconds("activeDeadlineSeconds") => {
                Some("lower ttlSecondsAfterFinished")
            }
            _ => None,
        }
    };
    let total = |object: Node<'_>, seconds: &[i64]| {
        let spec = object.field("spec")?;
        let job = Some(spec.get("jobTemplate")).filter(|job| !job.is_null()).unwrap_or(spec);
        with_retries(seconds.first().copied(), job.field("backoffLimit")?)
    };
    Ending { keeps_pods, total, ..deadline(path) }
}

/// KubeRay tells Ray of as many GPUs as the first container has under a name that ends in `gpu`, or under a MIG name.
fn misreads_alias(set: &PodSet<'_>, alias: &GpuAlias<'_>) -> Option<String> {
    let template = set.template().node;
    // The template lies directly in its group.
    let group = set.item.node.at_path(set.paths.template.path.rsplit_once('.').unwrap_or_default().0).ok()?;
    let is_first = template.get("spec").get("containers").items().ok()?.next()?.id() == alias.container.id();
    let is_stated = !group.get("rayStartParams").get("num-gpus").is_null()
        || !group.get("resources").get("GPU").is_null();
    let (name, gpus) = (alias.name, alias.gpus);
    let effect = match name.ends_with("gpu") {
        _ if !is_first || is_stated || ![HEAD, GROUP].contains(&set.paths.label) => return None,
        true if alias.count == gpus => return None,
        true => format!("counts {} for {name}, which gives {gpus} GPUs", alias.count),
        false => format!("does not take {name} for a GPU, so Ray sends no GPU task to these Pods"),
    };
    Some(format!("KubeRay {effect}; set num-gpus: \"{gpus}\" in the group's rayStartParams"))
}

fn service<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    cluster(workload, "spec.rayClusterConfig", lookup)
}

fn keeps_pods(_: Node<'_>, new: Node<'_>) -> Option<&'static str> {
    (!new.get("spec").get("upgradeStrategy").get("type").is("Recreate")).then_some("delete them")
}

/// It has no concurrency policy.
fn cron_job<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let mut size = job(workload, "spec.jobTemplate", lookup)?;
    let message = "runs may overlap, and only one was counted; end each before the next with activeDeadlineSeconds and shutdownAfterJobFinishes";
    size.note_repeat(&workload.object.path_of("spec.schedule"), message);
    Ok(size)
}

/// The RayJob whose spec is at `path`.
fn job<'a>(workload: &Workload<'a>, path: &str, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let spec = workload.object.node.at_path(path)?;
    let uses_existing_cluster = !spec.field("clusterSelector")?.sorted()?.is_empty();
    let mut size = if uses_existing_cluster {
        Size::default()
    } else {
        cluster(workload, &[path, ".rayClusterSpec"].concat(), lookup)?
    };
    let submitter = Container::injected(500, 200);
    match (&*spec.field("submissionMode")?.text()?, workload.sets.last()) {
        ("HTTPMode" | "InteractiveMode", _) | (_, None) => {}
        ("SidecarMode", _) => {
            size.sets.iter_mut().take(1).for_each(|head| head.pod.containers.push(submitter.clone()))
        }
        (_, Some(set)) if set.template().node.is_null() => {
            size.sets.push(Pods::one(
                &set.name,
                PodResources::of_container(submitter),
                set.template().path.clone(),
            ));
        }
        (_, Some(set)) => size.sets.push(set.one_pod()?),
    }
    Ok(size)
}

/// The head, then each worker group of the `RayClusterSpec` at `path`.
pub fn cluster<'a>(workload: &Workload<'a>, path: &str, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let (spec, mut size) = (workload.object.node.at_path(path)?, Size::default());
    let autoscales = spec.field("enableInTreeAutoscaling")?.bool()? == Some(true);
    // The `resources` in the options of a container that KubeRay adds replace its defaults whole.
    let sidecar = |options: Node<'a>, default| match options.field("resources")? {
        resources if resources.is_null() => Ok(default),
        resources => lookup.inherit(resources),
    };
    let collector = spec.at_path("historyServerOptions.collectorOptions")?;
    for set in &workload.sets {
        let mut pods = match set.paths.label {
            HEAD if autoscales => {
                let mut head = set.one_pod()?;
                head.pod
                    .containers
                    .push(sidecar(spec.field("autoscalerOptions")?, Container::injected(500, 512))?);
                head
            }
            // A denial must not blame the options of an autoscaler that is off.
            HEAD => Pods { templates: [set.template().clone()].into(), ..set.one_pod()? },
            GROUP => workers(set, autoscales)?,
            _ => continue,
        };
        if !collector.is_null() {
            pods.pod.containers.push(sidecar(collector, Container::injected(50, 64))?);
        }
        size.sets.push(pods);
    }
    Ok(size)
}

fn workers<'a>(set: &PodSet<'a>, autoscales: bool) -> Result<Pods<'a>, Error> {
    let (group, mut set) = (&set.item, set.one_pod()?);
    // The init container wait-gcs-ready.
    set.pod.init_containers.push(Container::injected(200, 256));
    let (replicas, min, max) = (group.at("replicas")?, group.at("minReplicas")?, group.at("maxReplicas")?);
    let (wanted, least) = (replicas.count()?.unwrap_or(0), min.count()?.unwrap_or(0));
    // The CRD's default for maxReplicas means no ceiling.
    let most = max.count()?.filter(|most| *most != Pods::UNBOUNDED);
    let set = match most {
        _ if group.node.field("suspend")?.bool()? == Some(true) => set.times(0, "", &replicas)?,
        None if autoscales => set.unbounded(&max),
        Some(most) if most >= least && (autoscales || wanted > most) => set.times(most, "", &max)?,
        _ if least > wanted => set.times(least, "", &min)?,
        _ => set.times(wanted, "", &replicas)?,
    };
    let hosts = group.at("numOfHosts")?;
    set.times(hosts.count()?.unwrap_or(1).max(1), "hosts", &hosts)
}
