//! KServe's InferenceService: a predictor, perhaps with a transformer, an explainer and canaries.

mod multi_node;
mod runtime;

pub use runtime::RUNTIMES;
use runtime::Runtime;

use super::{
    Container, Error, Field, PodResources, PodSet, Size, SizeError, Sizing, WorkloadKind, div_ceil, largest,
};
use crate::json::Node;

/// The keys under which a component may describe its main container, besides `model` and `containers`.
const FRAMEWORKS: [&str; 11] = [
    "sklearn",
    "xgboost",
    "tensorflow",
    "pytorch",
    "triton",
    "onnx",
    "huggingface",
    "pmml",
    "lightgbm",
    "paddle",
    "art",
];

/// The annotation that decides whether a component with no `maxReplicas` has a ceiling.
pub const DEPLOYMENT_MODE: &str = "serving.kserve.io/deploymentMode";

const MAIN_CONTAINER: &str = "kserve-container";

pub fn size(_: &WorkloadKind<'_>, object: &Field<'_>, sizing: &dyn Sizing) -> Result<Size, SizeError> {
    let spec = object.at("spec")?;
    let mode = object.node.at(&["metadata", "annotations", DEPLOYMENT_MODE])?;
    let mut service = Service {
        sizing,
        is_standard: mode.is("Standard") || mode.is("RawDeployment"),
        size: Size::default(),
    };
    let predictor = spec.at("predictor")?;
    // ModelMesh loads the model into Pods that it shares between services.
    if !mode.is("ModelMesh") {
        service.add("predictor", &predictor, None)?;
    }
    for name in ["transformer", "explainer"] {
        service.add(name, &spec.at(name)?, None)?;
    }
    let stable = predictor.at("minReplicas")?.count()?.unwrap_or(1);
    for (name, canary) in spec.at("canary")?.items("name")? {
        let (component, percent) = (canary.at("predictor")?, canary.at("trafficPercent")?);
        let own = component.at("minReplicas")?;
        let count = match own.count()? {
            Some(count) => (count, own),
            None => (div_ceil(stable.saturating_mul(percent.count()?.unwrap_or(0)), 100).max(1), percent),
        };
        service.add(&["canary ", &name].concat(), &component, Some(count))?;
    }
    service.size.childs_sidecar =
        (!service.is_standard).then(|| super::knative::default_queue_proxy().into());
    Ok(service.size)
}

struct Service<'s> {
    sizing: &'s dyn Sizing,
    /// Whether the annotation asks for plain Deployments. Otherwise the cluster may be using Knative.
    is_standard: bool,
    size: Size,
}

impl Service<'_> {
    /// Adds the Pods of one component, if it is there. `fixed` is the count of one that is not autoscaled.
    fn add<'a>(
        &mut self,
        name: &str,
        component: &Field<'a>,
        fixed: Option<(i64, Field<'a>)>,
    ) -> Result<(), SizeError> {
        if !component.is_set() {
            return Ok(());
        }
        let (mut set, runtime) = self.one_pod(name, component)?;
        let (min, max) = (component.at("minReplicas")?, component.at("maxReplicas")?);
        let workers = component.at("workerSpec")?;
        if workers.is_set() {
            self.size.sets.extend(multi_node::workers(&mut set, &workers, &runtime)?);
        }
        let least = (min.count()?.unwrap_or(1).max(1), min);
        let set = match (fixed, max.count()?) {
            (Some((count, field)), _) => set.times(count, "", &field)?,
            (None, None | Some(0)) if !self.is_standard && !workers.is_set() => set.unbounded(&max),
            (None, most) => {
                let (count, field) = largest(least, [(most, max)]);
                set.times(count, "", &field)?
            }
        };
        self.size.sets.push(set);
        Ok(())
    }

    /// One Pod of a component, and the runtime that it is based on.
    fn one_pod(&mut self, name: &str, component: &Field<'_>) -> Result<(PodSet, Runtime), SizeError> {
        // A component is itself a Pod spec.
        let mut set = PodSet::one(name, PodResources::read(component.node)?, component.path_of("containers"));
        let (model, mut runtime) = (component.at("model")?, Runtime::default());
        let framework = FRAMEWORKS.iter().find(|key| !component.node.get(key).is_null());
        let main = if model.is_set() {
            Some(model.clone())
        } else {
            framework.map(|key| component.at(key)).transpose()?
        };
        if let Some(main) = &main {
            set.pod.container(MAIN_CONTAINER).overlay(&Container::read(main.node)?);
            set.pod_field = main.path_of("resources");
        }
        if model.is_set() {
            let own = set.pod.container(MAIN_CONTAINER);
            runtime =
                Runtime::of(&model, own, component.at("workerSpec")?.is_set(), self.sizing, &mut self.size)?;
            set.pod = runtime::merged(runtime.pod.clone(), set.pod);
        } else {
            // KServe's webhook gives these defaults to a main container that is not a `model`.
            let position = set.pod.containers.iter().position(|container| container.name == MAIN_CONTAINER);
            if let Some(container) = set.pod.containers.get_mut(position.unwrap_or(0)) {
                container.apply_defaults(&Container::injected(1000, 2048).requests);
            }
        }
        add_helpers(&mut set.pod, component.node, main.map(|main| main.node))?;
        Ok((set, runtime))
    }
}

/// The storage initializer, and the agent that logs or batches.
fn add_helpers(pod: &mut PodResources, component: Node<'_>, main: Option<Node<'_>>) -> Result<(), Error> {
    let has_any = |node: Node<'_>, keys: [&str; 2]| {
        Ok::<_, Error>(node.fields(keys)?.iter().any(|value| !value.is_null()))
    };
    if main.map_or(Ok(false), |main| has_any(main, ["storageUri", "storage"]))? {
        pod.init_containers.push(Container::injected(100, 100));
    }
    if has_any(component, ["logger", "batcher"])? {
        pod.containers.push(Container::injected(100, 100));
    }
    Ok(())
}
