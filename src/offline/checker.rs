//! The way of one input: to a request, through each policy, to a report.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use super::cluster::Cluster;
use super::policy::Deployment;
use super::request::Request;
use super::response::Response;
use super::{Manifest, Operation, Options, Policy, Problem, Report};
use crate::host::{Host, Place, ReadError};
use crate::json::{self, Document, Edits, Node};
use crate::k8s::split_api_version;
use crate::parts;

/// Calls `validate` of a built module with a payload and a cluster, and returns its answer.
pub type Module<'a> = &'a (dyn Fn(&[u8], Arc<dyn Host + Send + Sync>) -> Result<String, String> + Sync);

/// Judges inputs one at a time, in any order and from any thread.
pub struct Checker {
    deployments: Vec<Deployment>,
    /// Its manifests are the inputs, then the old objects, then the rest.
    cluster: Arc<Cluster>,
    count: usize,
    /// The position of the old object for that of an input.
    replaced: HashMap<usize, usize>,
    notes: Vec<String>,
}

impl Checker {
    /// `old` holds what the inputs update. These, the inputs and `others` stand for the cluster.
    pub fn new(
        policy: Policy,
        inputs: Vec<Manifest>,
        old: Vec<Manifest>,
        others: Vec<Manifest>,
        options: Options,
    ) -> Result<Self, Problem> {
        let (count, old_end) = (inputs.len(), inputs.len() + old.len());
        let mut manifests = inputs;
        manifests.extend(old.into_iter().chain(others));
        let order = (count..manifests.len()).chain(0..count);
        let cluster = Cluster::new(manifests, order, options);
        let replaced = pair(&cluster, count, old_end)?;
        let mut checker = Self {
            deployments: policy.deployments,
            cluster: cluster.into(),
            count,
            replaced,
            notes: Vec::new(),
        };
        checker.prepare().map_err(|error| Problem::new("", None, error.to_string()))?;
        Ok(checker)
    }

    /// Lets the settings see the mappings and customizations among the inputs.
    fn prepare(&mut self) -> Result<(), json::Error> {
        let has_settings = !self.deployments.is_empty();
        if !has_settings {
            self.deployments.push(Deployment::plain(Document::parse("{}")?.root())?);
        }
        for (section, resources) in parts::facts::cluster_sources() {
            let present = resources.iter().find(|resource| self.cluster.has(resource.group(), resource.kind));
            let Some(kind) = present.map(|resource| resource.kind) else { continue };
            let (objects, key) =
                (format!("the {kind} objects among the inputs"), format!("{section}.fromCluster"));
            match self.deployments.iter().filter_map(|deployment| deployment.reads_cluster(section)).max() {
                Some(true) => {}
                Some(false) => self.notes.push(format!("{objects} are not used, since {key} is false")),
                None => {
                    self.deployments.iter_mut().try_for_each(|deployment| deployment.let_read(section))?;
                    self.notes.extend(
                        has_settings
                            .then(|| format!("{objects} are used; in a cluster that takes {key}: true")),
                    );
                }
            }
        }
        if self.deployments.iter().any(|deployment| deployment.scope.has_conditions) {
            self.notes.push("matchConditions are not evaluated, and count as met".into());
        }
        let advice = self.deployments.iter().flat_map(|deployment| parts::advice(deployment.settings.root()));
        self.notes.extend(advice.collect::<BTreeSet<_>>());
        Ok(())
    }

    /// How many inputs there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Where this run differs from a cluster with the same settings.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Judges the input at `position`, by the library or by a built module.
    /// `None` if the operation is one for Pods and the input only stands for the cluster.
    pub fn check(&self, position: usize, module: Option<Module<'_>>) -> Result<Option<Report>, Problem> {
        let manifests = &self.cluster.manifests;
        let is_judged =
            |manifest: &&Manifest| position < self.count && is_subject(manifest, &self.cluster.options);
        let Some(manifest) = manifests.get(position).filter(is_judged) else { return Ok(None) };
        let request = match manifest.is_request {
            true => Request::recorded(manifest, &self.cluster.options),
            false => Request::new(
                manifest,
                self.replaced.get(&position).map(|&old| &manifests[old]),
                &self.cluster,
            ),
        };
        let request =
            request.map_err(|error| Problem::in_document(&manifest.file, &manifest.document, &error))?;
        let report = || {
            let (sent, response) = self.admit(position, &request.json, module)?;
            Report::new(manifest, self.cluster.namespace(manifest), &request, sent.root(), response)
        };
        report().map(Some).map_err(|error: json::Error| {
            Problem::new(&manifest.file, Some(manifest.document.line()), error.to_string())
        })
    }

    /// Takes a request through the policies as the API server does. Returns it parsed, with the outcome.
    fn admit<'r>(
        &self,
        position: usize,
        request: &'r str,
        module: Option<Module<'_>>,
    ) -> Result<(Document<'r>, Response), json::Error> {
        let sent = Document::parse(request)?;
        let (mut outcome, mut missed, mut reached) = (Response::default(), Vec::new(), false);
        for deployment in &self.deployments {
            let changed =
                outcome.object.as_deref().map(|object| with_object(sent.root(), object)).transpose()?;
            let request = changed.as_ref().unwrap_or(&sent).root();
            // What cannot be matched is sent, so that the policy says what is wrong with it.
            if let Ok(Some(obstacle)) = deployment.scope.obstacle(request, &self.cluster) {
                missed.push((deployment, obstacle));
                continue;
            }
            reached = true;
            outcome.absorb(self.ask(position, deployment, request, module)?.deployed_as(deployment));
            if outcome.code.is_some() {
                break;
            }
        }
        for (deployment, obstacle) in missed.into_iter().filter(|_| !reached) {
            let unheard = self.ask(position, deployment, sent.root(), module)?;
            if let Some(verb) = unheard.code.map(|_| "deny").or(unheard.object.map(|_| "change")) {
                outcome.warn(format!("the policy {} would {verb} this, but {obstacle}", deployment.name));
                break;
            }
        }
        Ok((sent, outcome))
    }

    /// The answer of one policy.
    fn ask(
        &self,
        position: usize,
        deployment: &Deployment,
        request: Node<'_>,
        module: Option<Module<'_>>,
    ) -> Result<Response, json::Error> {
        let host =
            Arc::new(Surroundings { cluster: self.cluster.clone(), position, reads: Mutex::default() });
        let settings = deployment.settings.root();
        let payload = || format!(r#"{{"request":{},"settings":{}}}"#, request.raw(), settings.raw());
        // Only `evaluate` applies the size limit, and only it needs the settings parsed again.
        let verdict = match request.raw().len() + settings.raw().len() > crate::MAX_PAYLOAD / 2 {
            true => crate::evaluate(payload().as_bytes(), &*host),
            false => crate::judge(request, settings, &*host),
        };
        let mut response = match module {
            None => Response::from(verdict),
            Some(module) => module(payload().as_bytes(), host.clone())
                .and_then(|answer| {
                    Response::of_module(&answer, request, verdict).map_err(|error| error.to_string())
                })
                .map_err(|cause| request.error(format_args!("the module failed: {cause}")))?,
        };
        if let (Some(grants), Ok(reads)) = (&deployment.grants, host.reads.lock()) {
            for (api_version, kind) in reads.iter().filter(|read| !grants.contains(read)) {
                let name = &deployment.name;
                response.warn(format!(
                    "in a cluster the policy {name} could not read {api_version} {kind}; add it to contextAwareResources"
                ));
            }
        }
        Ok(response)
    }
}

fn is_subject(manifest: &Manifest, options: &Options) -> bool {
    manifest.is_request || !options.operation.is_for_pods() || manifest.group_kind() == ("", "Pod")
}

/// Finds the old object of each input, and refuses an operation that would be done to nothing.
fn pair(cluster: &Cluster, count: usize, old_end: usize) -> Result<HashMap<usize, usize>, Problem> {
    let identity = |position: usize| {
        let manifest = &cluster.manifests[position];
        (!manifest.is_request).then(|| (manifest.group_kind(), cluster.namespace(manifest), &*manifest.name))
    };
    let old: HashMap<_, _> =
        (count..old_end).filter_map(|position| Some((identity(position)?, position))).collect();
    let replaced: HashMap<_, _> = match old.is_empty() {
        true => HashMap::new(),
        false => {
            (0..count).filter_map(|position| Some((position, *old.get(&identity(position)?)?))).collect()
        }
    };
    let (inputs, operation) = (&cluster.manifests[..count], cluster.options.operation);
    let has_objects = inputs.iter().any(|manifest| !manifest.is_request);
    let refusal = match operation {
        Operation::Update if has_objects && old.is_empty() => {
            "an update needs the old objects too (--old)".into()
        }
        Operation::Create | Operation::Update if has_objects && !old.is_empty() && replaced.is_empty() => {
            "no old object has the kind, namespace and name of an input".into()
        }
        Operation::Create | Operation::Update => return Ok(replaced),
        _ if !old.is_empty() => format!("old objects go with an update, not with {}", operation.name()),
        _ if has_objects && !inputs.iter().any(|manifest| is_subject(manifest, &cluster.options)) => {
            format!("{} is done to Pods, and there is none among the inputs", operation.name())
        }
        _ => return Ok(replaced),
    };
    Err(Problem::new("", None, refusal))
}

fn with_object(request: Node<'_>, object: &str) -> Result<Document<'static>, json::Error> {
    let mut edits = Edits::default();
    edits.set(request, "object", object.into())?;
    Document::parse(edits.apply(request))
}

/// The cluster as one request sees it.
struct Surroundings {
    cluster: Arc<Cluster>,
    /// The input that is judged. It hides any other object of its name.
    position: usize,
    /// The `apiVersion` and `kind` of all that was read.
    reads: Mutex<BTreeSet<(String, String)>>,
}

impl Surroundings {
    fn record(&self, place: Place<'_>) {
        if let Ok(mut reads) = self.reads.lock() {
            reads.insert((place.api_version.into(), place.kind.into()));
        }
    }
}

impl Host for Surroundings {
    fn now(&self) -> i64 {
        self.cluster.options.now
    }

    fn get(&self, place: Place<'_>, name: &str, _fresh: bool) -> Result<Option<String>, ReadError> {
        self.record(place);
        let own = &self.cluster.manifests[self.position];
        let is_own = !own.is_request
            && *own.name == *name
            && own.group_kind() == (split_api_version(place.api_version).0, place.kind)
            && place.namespace.unwrap_or_default() == self.cluster.namespace(own);
        if is_own { Ok(Some(self.cluster.stored(own)?)) } else { self.cluster.get(place, name) }
    }

    fn list(&self, place: Place<'_>) -> Result<String, ReadError> {
        self.record(place);
        self.cluster.list(place)
    }
}
