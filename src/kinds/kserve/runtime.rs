//! The ServingRuntime under a predictor's `model`, which can add resources and containers.

use std::cmp::Reverse;

use crate::kinds::common::prelude::*;

const NAMESPACED: ApiResource<'_> =
    ApiResource::new("serving.kserve.io/v1alpha1", "ServingRuntime", "servingruntimes");
const CLUSTER_WIDE: ApiResource<'_> =
    ApiResource::new("serving.kserve.io/v1alpha1", "ClusterServingRuntime", "clusterservingruntimes")
        .cluster_wide();
pub const RUNTIMES: &[ApiResource<'_>] = &[NAMESPACED, CLUSTER_WIDE];

/// In KServe's order of preference.
const PROTOCOLS: [&str; 4] = ["v1", "v2", "grpc-v1", "grpc-v2"];

/// What a predictor asks of a runtime.
pub struct Model<'a> {
    /// Names the runtime, if the predictor does not leave the choice to KServe.
    runtime: Field<'a>,
    format: String,
    /// Empty if any version of the format will do.
    version: String,
    protocol: String,
}

impl<'a> Model<'a> {
    /// The model under `key` of a predictor. KServe's webhook turns a key such as `sklearn` into a `model` of that format.
    pub fn read(predictor: &Layers<'a>, key: &str) -> Result<Self, Error> {
        let model = predictor.at(key)?;
        let text = |path| Ok::<_, Error>(String::from(model.get(path)?.node.text()?));
        let format = if key == "model" { text("modelFormat.name")? } else { key.into() };
        let is_v2 = ["triton", "vLLM"].contains(&&*format) || ["onnx", "huggingface"].contains(&key);
        let protocol = match text("protocolVersion")? {
            stated if !stated.is_empty() => stated,
            _ => String::from(if is_v2 { "v2" } else { "v1" }),
        };
        Ok(Self {
            runtime: predictor.get("model.runtime")?,
            version: text("modelFormat.version")?,
            format,
            protocol,
        })
    }
}

/// What a runtime adds to a predictor. The default adds nothing.
#[derive(Default)]
pub struct Runtime {
    pub pod: PodResources,
    pub worker: PodResources,
    pub tensor_parallel_size: Option<i64>,
    pub pipeline_parallel_size: Option<i64>,
    /// Whether the nodes use vLLM's own multiprocessing, not Ray.
    pub uses_multiprocessing: bool,
}

impl Runtime {
    /// The runtime that `model` names, or else the one that KServe would select. `own` is the model's container.
    pub fn of(
        model: &Model<'_>,
        own: &Container,
        is_multi_node: bool,
        lookup: &Lookup<'_, '_>,
        size: &mut Size<'_>,
    ) -> Result<Self, SizeError> {
        let field = &model.runtime;
        let name = field.node.text()?;
        if !is_multi_node && !lookup.needs_requests() {
            return Ok(Self::default());
        }
        if !name.is_empty() {
            let resource =
                if lookup.get(&NAMESPACED, None, &name)?.is_some() { &NAMESPACED } else { &CLUSTER_WIDE };
            let runtime = lookup.read_reference(&field.path, resource, &name, Self::read);
            return Ok(size.unless_missing(runtime)?.unwrap_or_default());
        }
        let cause = match select(model, is_multi_node, lookup) {
            Ok(Some(runtime)) => return Ok(runtime),
            // Only a runtime's sidecars could add to a model that states all that is capped.
            Ok(None) | Err(SizeError::NotServed(_))
                if !is_multi_node && !lookup.source.needs_more_than(own) =>
            {
                return Ok(Self::default());
            }
            Ok(None) => "no ServingRuntime was found for the model's format".into(),
            Err(SizeError::Read(cause) | SizeError::NotServed(cause)) => cause,
            Err(error) => return Err(error),
        };
        let advice = "name the runtime here";
        size.note_uncounted(
            &field.path,
            format!("what the runtime requests was not counted ({cause}); {advice}"),
        );
        Ok(Self::default())
    }

    fn read(runtime: Node<'_>) -> Result<Self, Error> {
        let spec = Field::root(runtime).at("spec")?;
        let workers = spec.at("workerSpec")?;
        Ok(Self {
            pod: PodResources::read(spec.node)?,
            worker: PodResources::read(workers.node)?,
            tensor_parallel_size: workers.at("tensorParallelSize")?.count()?,
            pipeline_parallel_size: workers.at("pipelineParallelSize")?.count()?,
            uses_multiprocessing: spec.node.at(&["annotations", "multinode/executor-backend"])?.is("mp"),
        })
    }
}

/// KServe prefers a runtime in the namespace, then a higher priority, an earlier protocol, a newer one, and the first by name.
fn select(
    model: &Model<'_>,
    is_multi_node: bool,
    lookup: &Lookup<'_, '_>,
) -> Result<Option<Runtime>, SizeError> {
    for resource in RUNTIMES {
        let candidates = lookup.list(resource)?.into_iter().filter_map(|runtime| {
            let text = |key| runtime.get("metadata").get(key).text_or_empty();
            let priority = priority(runtime.get("spec"), model, is_multi_node)?;
            let protocols = runtime.get("spec").get("protocolVersions").items().ok()?;
            let rank =
                protocols.filter_map(|listed| PROTOCOLS.iter().position(|known| listed.is(known))).min();
            let rank = Reverse(rank.unwrap_or(PROTOCOLS.len()));
            Some(((priority, rank, text("creationTimestamp"), Reverse(text("name"))), runtime))
        });
        if let Some((_, runtime)) = candidates.max_by(|a, b| a.0.cmp(&b.0)) {
            let unreadable = |error| SizeError::Read(format!("a {} cannot be read: {error}", resource.kind));
            return Runtime::read(runtime).map(Some).map_err(unreadable);
        }
    }
    Ok(None)
}

/// The priority with which a runtime offers to serve `model`, if it does.
fn priority(spec: Node<'_>, model: &Model<'_>, is_multi_node: bool) -> Option<i64> {
    let protocols = spec.get("protocolVersions");
    let is_usable = !spec.get("disabled").is_true()
        && !spec.get("multiModel").is_true()
        && spec.get("workerSpec").is_null() != is_multi_node
        && (protocols.is_empty() || protocols.items().ok()?.any(|listed| listed.is(&model.protocol)));
    let offers = spec.get("supportedModelFormats").items().ok()?.filter(|offer| {
        is_usable
            && offer.get("autoSelect").is_true()
            && offer.get("name").is(&model.format)
            && (model.version.is_empty() || offer.get("version").is(&model.version))
    });
    offers.map(|offer| offer.get("priority").int().ok().flatten().unwrap_or(0)).max()
}
