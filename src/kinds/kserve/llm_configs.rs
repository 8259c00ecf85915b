//! The configs under an LLMInferenceService: KServe's presets, and then those that `baseRefs` names.
//!
//! See `config_merge.go` in KServe.

use std::collections::BTreeSet;

use crate::kinds::common::prelude::*;
use crate::suggest::quoted;

pub const VERSION: &str = "serving.kserve.io/v1alpha2";
pub const OLDER: &[&str] = &["v1alpha1"];
pub const CONFIG: ApiResource<'_> =
    ApiResource::new(VERSION, "LLMInferenceServiceConfig", "llminferenceserviceconfigs").also_in(OLDER);

/// KServe looks for a config in its own namespace too. This is where it is installed by default.
const KSERVE_NAMESPACE: &str = "kserve";

/// How the names of the presets start, unless KServe is configured otherwise.
const PRESET_PREFIX: &str = "kserve-config-llm-";

/// The service over its configs. A preset that is not found is no fault: the shipped ones ask for no device.
pub fn layers<'a>(
    service: &Field<'a>,
    lookup: &Lookup<'a, '_>,
    size: &mut Size<'a>,
) -> Result<Layers<'a>, SizeError> {
    let api_version = service.node.field("apiVersion")?.text()?;
    // An older cluster serves only the older version.
    let resource = if CONFIG.has_version(&api_version) {
        ApiResource { api_version: &api_version, ..CONFIG }
    } else {
        CONFIG
    };
    let find = |name: &str| match lookup.get(&resource, None, name)? {
        None => lookup.get(&resource, Some(KSERVE_NAMESPACE), name),
        config => Ok(config),
    };
    let (mut layers, mut names) = (Layers { under: Vec::new(), top: service.clone() }, BTreeSet::new());
    for reference in Vec::from_iter(service.at("spec.baseRefs")?.items()?).into_iter().rev() {
        let field = reference.at("name")?;
        let name = field.node.text()?;
        if names.insert(name.clone()) {
            let object = format!("the {} {}", CONFIG.kind, quoted(&name));
            let config = find(&name)?.ok_or(SizeError::Missing { field: field.path, object });
            layers.under.extend(size.unless_missing(config)?.map(Field::root));
        }
    }
    layers.under.reverse();
    if lookup.needs_requests() {
        for preset in presets(&layers)?.iter().rev() {
            if let Some(config) = find(&[PRESET_PREFIX, preset].concat())? {
                layers.under.insert(0, Field::root(config));
            }
        }
    }
    Ok(layers)
}

/// The presets that describe Pods of this service, the lowest one first.
fn presets(service: &Layers<'_>) -> Result<Vec<String>, Error> {
    let router = Router::read(service)?;
    let for_router = [
        (router.has_scheduler, "scheduler"),
        (router.has_tokenizer, "tokenizer"),
        (router.predicts_latency, "scheduler-latency-predictor"),
    ];
    let mut names = Vec::from_iter(for_router.iter().filter(|preset| preset.0).map(|preset| preset.1.into()));
    let roles: &[_] = match service.get("spec.prefill")?.is_set() {
        true => &[("spec.prefill", "prefill-"), ("spec", "decode-")],
        false => &[("spec", "")],
    };
    for (path, prefix) in roles {
        let role = service.at(path)?;
        let is_data = role.get("parallelism.data")?.is_set() || role.get("parallelism.dataLocal")?.is_set();
        let layout = match role.get("worker")?.is_set() {
            false => "template",
            true if is_data => "worker-data-parallel",
            true => "worker-pipeline-parallel",
        };
        names.push([prefix, layout].concat());
    }
    Ok(names)
}

/// Which of the router's parts a service has.
pub struct Router {
    pub has_scheduler: bool,
    pub has_tokenizer: bool,
    predicts_latency: bool,
}

impl Router {
    pub fn read(service: &Layers<'_>) -> Result<Self, Error> {
        let scheduler = service.at("spec.router.scheduler")?;
        let has_scheduler = scheduler.get("")?.is_set() && !scheduler.get("pool.ref")?.is_set();
        // The plugins are in the `config`, or in YAML text among the arguments of the scheduler's container.
        let has_plugin =
            |name| has_scheduler && scheduler.iter().any(|layer| layer.node.raw().contains(name));
        Ok(Self {
            has_scheduler,
            has_tokenizer: has_scheduler && scheduler.get("tokenizer")?.is_set()
                || has_plugin("token-producer")
                || has_plugin("precise-prefix-cache-scorer"),
            predicts_latency: has_plugin("predicted-latency-producer"),
        })
    }

    /// The requests in the shipped presets. They stand for what the cluster's own leave out, or if those are not at hand.
    pub fn shipped_scheduler(&self) -> PodResources {
        let mut pod = PodResources::of_container(shipped("main", 1, 2));
        if self.predicts_latency {
            pod.containers.extend([shipped("training-server", 2, 4), shipped("prediction-server", 8, 4)]);
        }
        pod
    }

    pub fn shipped_tokenizer() -> PodResources {
        PodResources::of_container(shipped("main", 1, 4))
    }
}

fn shipped(name: &str, cpus: i64, gibibytes: i64) -> Container {
    Container { name: name.into(), ..Container::injected(cpus * 1000, gibibytes * 1024) }
}
