//! KServe's InferenceService: a predictor, perhaps with a transformer, an explainer and canaries.

pub mod llm;
mod llm_configs;
mod multi_node;
mod runtime;

use runtime::{Model, RUNTIMES, Runtime};

use super::common::prelude::*;
use super::knative;
use super::kubernetes::{DEPLOYMENT, REPLICA_SET};
use crate::k8s::vendors::NVIDIA_GPU;

/// A component is itself a Pod spec. It may describe its main container under one of some keys, and have workers.
macro_rules! component {
    ($path:literal: $($key:literal),*) => {
        pods($path).shaped(Shape::PodSpec).overlays(&[
            $(Shape::Container.at(concat!($path, ".", $key)),)*
            Shape::PodSpec.at(concat!($path, ".workerSpec")),
        ])
    };
}

macro_rules! predictor {
    ($path:literal) => {
        component!($path: "model", "sklearn", "xgboost", "tensorflow", "pytorch", "triton", "onnx", "huggingface", "pmml", "lightgbm", "paddle")
    };
}

const PREDICTOR: &str = "predictor";
const CANARY: &str = "canary";

const COMPONENTS: &[PodSetPaths<'_>] = &[
    predictor!("spec.predictor").called(PREDICTOR),
    component!("spec.transformer":).called("transformer"),
    component!("spec.explainer": "art").called("explainer"),
    predictor!("predictor").called(CANARY).each("spec.canary"),
];

pub const INFERENCE_SERVICE: ApiResource<'_> =
    ApiResource::new("serving.kserve.io/v1beta1", "InferenceService", "inferenceservices");

pub const KINDS: &[Row] = &[Row {
    reader: Some(inference_service),
    creates: &[knative::SERVICE, knative::CONFIGURATION, knative::REVISION, DEPLOYMENT, REPLICA_SET],
    misreads_alias: Some(misreads_alias),
    gets: RUNTIMES,
    lists: RUNTIMES,
    ..of(INFERENCE_SERVICE, COMPONENTS)
}];

/// The annotation that decides whether a component with no `maxReplicas` has a ceiling.
pub const DEPLOYMENT_MODE: &str = "serving.kserve.io/deploymentMode";

const MAIN_CONTAINER: &str = "kserve-container";

fn inference_service<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let annotations = workload.object.at("metadata.annotations")?;
    let mode = annotations.node.field(DEPLOYMENT_MODE)?;
    let is_standard = mode.is("Standard") || mode.is("RawDeployment");
    let mut service = Service { lookup, annotations, is_standard, size: Size::default() };
    let stable = workload.object.at("spec.predictor.minReplicas")?.count()?.unwrap_or(1);
    for set in workload.sets.iter().filter(|set| !set.template().node.is_null()) {
        match set.paths.label {
            // ModelMesh loads the model into Pods that it shares between services.
            PREDICTOR if mode.is("ModelMesh") => {}
            CANARY => {
                let predictor = &workload.sets[0];
                lookup.reuse(predictor.template().node)?;
                lookup.reuse(service.annotations.node)?;
                service.add(&[predictor, set], Some(canary_count(set, stable)?))?;
            }
            _ => service.add(&[set], None)?,
        }
    }
    service.size.childs_sidecar = (!is_standard).then(|| knative::default_queue_proxy().into());
    Ok(service.size)
}

/// KServe takes only NVIDIA's own names for GPUs. See `UpdateImageTag` in its `pkg/utils/utils.go`.
fn misreads_alias(component: &PodSet<'_>, alias: &GpuAlias<'_>) -> Option<String> {
    let (spec, container) = (component.template().node, alias.container);
    let format = container.get("modelFormat").get("name").text_or_empty();
    let runtime = container.get("runtime").text_or_empty();
    let has_two_images =
        [("huggingface", "huggingface"), ("pytorch", "torchserve"), ("tensorflow", "tensorflow")].iter().any(
            |(key, server)| {
                format.eq_ignore_ascii_case(key)
                    || runtime.contains(server)
                    || spec.get(key).id() == container.id()
            },
        );
    let has_image = !container.get("image").is_null() || !container.get("runtimeVersion").is_null();
    let effect = match spec.get("workerSpec").is_null() {
        false => format!(
            "adds GPUs of its own to each node; ask for {NVIDIA_GPU} in a predictor that has a workerSpec"
        ),
        true if has_two_images && !has_image => {
            "picks the runtime's CPU image; set runtimeVersion to its GPU tag, or set image".into()
        }
        true => return None,
    };
    Some(format!("KServe does not take {} for a GPU, and {effect}", alias.name))
}

/// A canary has its own count, or else its share of the `stable` predictor's.
fn canary_count<'a>(canary: &PodSet<'a>, stable: i64) -> Result<(i64, Field<'a>), Error> {
    let (own, percent) = (canary.template().field().at("minReplicas")?, canary.item.at("trafficPercent")?);
    Ok(match own.count()? {
        Some(count) => (count, own),
        None => (div_ceil(stable.saturating_mul(percent.count()?.unwrap_or(0)), 100).max(1), percent),
    })
}

struct Service<'a, 'l> {
    lookup: &'l Lookup<'a, 'l>,
    /// KServe copies the service's own to its Pods.
    annotations: Field<'a>,
    /// Whether the annotation asks for plain Deployments. Otherwise the cluster may be using Knative.
    is_standard: bool,
    size: Size<'a>,
}

impl<'a> Service<'a, '_> {
    /// Adds the Pods of one component, which is the last of `sets`. A canary lies over the stable predictor.
    /// `fixed` is the count of a component that is not autoscaled.
    fn add(&mut self, sets: &[&PodSet<'a>], fixed: Option<(i64, Field<'a>)>) -> Result<(), SizeError> {
        let Some((own, under)) = sets.split_last() else { return Ok(()) };
        let field = |set: &&PodSet<'a>| set.template().field();
        let spec = Layers { under: under.iter().map(field).collect(), top: field(own) };
        let workers = sets.iter().rev().find_map(|set| overlay(set, Shape::PodSpec));
        let (mut set, runtime) = self.one_pod(own, sets, &spec, workers.is_some())?;
        if let Some(workers) = workers {
            self.size.sets.extend(multi_node::workers(&mut set, workers, &runtime)?);
        }
        let (min, max) = (spec.top.at("minReplicas")?, spec.top.at("maxReplicas")?);
        let least = (min.count()?.unwrap_or(1).max(1), min);
        let is_knative = !self.is_standard && workers.is_none();
        let set = match (fixed, max.count()?) {
            (Some((count, field)), _) => set.times(count, "", &field)?,
            (None, None | Some(0)) if is_knative => set.unbounded(&max),
            (None, most) => {
                // Knative starts this many Pods, whatever the maximum is.
                let initial = knative::scale_bound(&spec.top.at("annotations")?, "initial")?;
                let initial = initial.or(knative::scale_bound(&self.annotations, "initial")?);
                let at_start = if is_knative { initial.text_count()? } else { None };
                let (count, field) = largest(least, [(most, max), (at_start, initial)]);
                set.times(count, "", &field)?
            }
        };
        self.size.sets.push(set);
        Ok(())
    }

    /// One Pod of a component, and the runtime that it is based on.
    fn one_pod(
        &mut self,
        own: &PodSet<'a>,
        sets: &[&PodSet<'a>],
        spec: &Layers<'a>,
        is_multi_node: bool,
    ) -> Result<(Pods<'a>, Runtime), SizeError> {
        let (mut set, mut runtime) = (own.one_pod()?, Runtime::default());
        // A list that the canary leaves empty is the stable predictor's.
        for stable in &spec.under {
            let (pod, stable) = (&mut set.pod, PodResources::read(stable.node)?);
            inherit(&mut pod.containers, stable.containers);
            inherit(&mut pod.init_containers, stable.init_containers);
            inherit(&mut pod.claims, stable.claims);
        }
        set.templates = [own.template()].into_iter().chain(overlay(own, Shape::Container)).cloned().collect();
        set.annotations = vec![self.annotations.node];
        set.annotations.extend(spec.iter().map(|layer| layer.node.get("annotations")));
        let (mut has_storage, mut key) = (!spec.get("storageUris")?.node.is_empty(), "");
        for main in sets.iter().filter_map(|set| overlay(set, Shape::Container)) {
            set.pod.container(MAIN_CONTAINER).overlay(&Container::read(main.node)?);
            (set.pod_field, key) = (main.requests_path(), main.path.rsplit('.').next().unwrap_or_default());
            has_storage |= main.node.fields(["storageUri", "storage"])?.iter().any(|value| !value.is_null());
        }
        let is_model = !["", "art"].contains(&key);
        if is_model {
            let (model, main) = (Model::read(spec, key)?, set.pod.container(MAIN_CONTAINER));
            runtime = Runtime::of(&model, main, is_multi_node, self.lookup, &mut self.size)?;
            set.pod = merged(runtime.pod.clone(), set.pod);
        }
        if key != "model" && runtime.pod.containers.is_empty() {
            // KServe's webhook gives these defaults to a container with no runtime, and its own runtimes ask for as much.
            let position = set.pod.containers.iter().position(|container| container.name == MAIN_CONTAINER);
            if let Some(container) = set.pod.containers.get_mut(position.unwrap_or(0)) {
                container.apply_defaults(&Container::injected(1000, 2048).requests);
            }
        }
        // The storage initializer, and the agent that logs, batches, or pulls the models of a server that names none.
        let has_agent =
            spec.get("logger")?.is_set() || spec.get("batcher")?.is_set() || is_model && !has_storage;
        let is_mounted = is_model && is_mounted(&spec.at(key)?.get("storageUri")?.node.text()?);
        set.pod.init_containers.extend((has_storage && !is_mounted).then(helper));
        set.pod.containers.extend(has_agent.then(helper));
        Ok((set, runtime))
    }
}

/// Whether a model needs no storage initializer to download it.
fn is_mounted(uri: &str) -> bool {
    uri.starts_with("pvc://")
}

/// A container that KServe adds to a Pod, with the requests in its default configuration.
fn helper() -> Container {
    Container::injected(100, 100)
}

/// A component's main container, or its `workerSpec`.
fn overlay<'s, 'a>(component: &'s PodSet<'a>, shape: Shape) -> Option<&'s Template<'a>> {
    component.overlays().iter().find(|one| one.shape == shape && !one.node.is_null())
}

fn inherit<T>(own: &mut Vec<T>, stable: Vec<T>) {
    if own.is_empty() {
        *own = stable;
    }
}
