//! Judging one input: it becomes a request, goes through each policy, and ends as a report.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::cluster::{Cluster, Live};
use super::manifest::CUSTOMIZATION;
use super::policy::{self, PolicyResource};
use super::report::Objects;
use super::request::Request;
use super::request_host::RequestHost;
use super::response::Response;
use super::scripts::Scripts;
use super::size::WorkloadSize;
use super::{Manifest, Note, Options, Policy, Problem, Report, customizations};
use crate::admission::scope::NAMESPACE;
use crate::devices::fpga;
use crate::host::{Host, Place};
use crate::json::{self, Document, Node};
use crate::kinds::Kinds;
use crate::parts;

/// Calls `validate` of a built module with a payload and a cluster, and returns its answer.
pub type Module<'a> = &'a (dyn Fn(&[u8], Arc<dyn Host + Send + Sync>) -> Result<String, String> + Sync);

/// Judges inputs one at a time, in any order and from any thread.
pub struct Checker {
    pub resources: Vec<PolicyResource>,
    /// The sections of all policies together.
    pub all_settings: Document<'static>,
    pub cluster: Arc<Cluster>,
    pub scripts: Scripts,
    /// Where the run differs from a cluster with the same settings.
    pub notes: Vec<Note>,
}

impl Checker {
    /// Cluster reads are answered by `live`, or else from `objects`.
    pub fn new<'a>(
        Policy { mut resources }: Policy,
        objects: impl Iterator<Item = &'a Arc<Manifest>> + Clone,
        live: Option<Live>,
        options: Options,
    ) -> Result<Self, json::Error> {
        let stated = policy::merged_settings(&resources)?;
        let cluster = Cluster::new(objects, live, &Kinds::new(stated.root().get(Kinds::SECTION)), options);
        let (mut scripts, mut notes) = (Scripts::default(), Vec::new());
        apply_fpga_default(&mut resources, &cluster, &mut notes)?;
        use_inputs(&mut resources, &cluster, &mut notes)?;
        let all_settings = policy::merged_settings(&resources)?;
        let mut deployed = Vec::from_iter(resources.iter().flat_map(|resource| resource.parts.clone()));
        // Where the chart leaves these out, it means to let FPGA Pods and CRDs pass, so no other policy should warn of them.
        deployed.extend([crate::devices::PART.name, crate::crd_approval::PART.name].map(String::from));
        for resource in &mut resources {
            resource.switch_off_other_parts(&deployed)?;
            resource.divide_customizations()?;
            scripts.extend(resource.scripts.clone());
        }
        if resources.iter().any(|resource| resource.scope.has_conditions) {
            notes.push(Note::Info("matchConditions are not evaluated, and count as met".into()));
        }
        Ok(Self { resources, all_settings, cluster: cluster.into(), scripts, notes })
    }

    /// The settings of each policy.
    pub fn settings(&self) -> impl Iterator<Item = Node<'_>> {
        self.resources.iter().map(|resource| resource.settings.root())
    }

    /// What the parts point out about the settings, and the exceptions that end soon.
    pub fn advice(&self) -> Vec<Note> {
        let (settings, now) = (self.all_settings.root(), self.cluster.options.now);
        let warnings = BTreeSet::from_iter(parts::advice(settings, now)).into_iter().map(Note::Warning);
        warnings
            .chain(BTreeSet::from_iter(parts::ending_soon(settings, now)).into_iter().map(Note::Info))
            .collect()
    }

    /// Judges an object of the real cluster. `None` if no policy would get it.
    pub fn check_stored(&self, manifest: Manifest) -> Result<Option<Report>, Problem> {
        let request = self.request(&manifest, None)?;
        let (sent, mut is_sent) = (Document::parse(&request.json)?, false);
        for resource in &self.resources {
            is_sent |= resource.scope.exclusion(sent.root(), &self.cluster)?.is_none();
        }
        is_sent.then(|| self.report(&manifest.into(), &request, None)).transpose()
    }

    /// Judges the request for `manifest`, by the library or by a built module.
    pub fn report(
        &self,
        manifest: &Arc<Manifest>,
        request: &Request,
        module: Option<Module<'_>>,
    ) -> Result<Report, Problem> {
        let problem = |error: json::Error| manifest.problem("", error);
        let sent = Document::parse(&request.json).map_err(problem)?;
        let mut response = self.admit(manifest, &sent, module).map_err(problem)?;
        for finding in &mut response.findings {
            finding.script = self.scripts.locate(&mut finding.message);
        }
        let objects = Objects::new(request.applied.clone(), sent.root(), &response).map_err(problem)?;
        Ok(Report::new(manifest, self.cluster.namespace(manifest), &request.operation, response, objects))
    }

    /// The size of an input. `None` if it is not a workload.
    pub fn measure(&self, manifest: &Arc<Manifest>) -> Result<Option<WorkloadSize>, Problem> {
        let request = self.request(manifest, None)?;
        let sent = Document::parse(&request.json).map_err(|error| manifest.problem("", error))?;
        let kinds = self.relevant_kinds(sent.root());
        let host = RequestHost::new(self.cluster.clone(), manifest.clone(), kinds);
        let size = crate::measure(sent.root(), self.all_settings.root(), &host)
            .map_err(|finding| manifest.problem(&finding.field, &finding))?;
        Ok(size.map(|size| WorkloadSize::new(manifest, self.cluster.namespace(manifest), size)))
    }

    /// The kinds whose customizations a request gets. Most checks have none to leave out, and skip the search.
    fn relevant_kinds(&self, request: Node<'_>) -> Option<BTreeSet<String>> {
        let can_narrow = self.cluster.has("config.karmada.io", CUSTOMIZATION)
            || self.resources.iter().any(|resource| resource.divided.is_some());
        can_narrow.then(|| customizations::relevant_kinds(request, &self.cluster))?
    }

    /// `old` is the object that `manifest` updates.
    pub fn request(&self, manifest: &Manifest, old: Option<&Manifest>) -> Result<Request, Problem> {
        let request = match manifest.is_request {
            true => Request::recorded(manifest, &self.cluster.options),
            false => Request::new(manifest, old, &self.cluster),
        };
        request.map_err(|error| manifest.problem(error.path(), &error))
    }

    /// Takes a request through the policies as the API server does.
    fn admit(
        &self,
        manifest: &Arc<Manifest>,
        sent: &Document<'_>,
        module: Option<Module<'_>>,
    ) -> Result<Response, json::Error> {
        let (mut outcome, mut skipped, mut called) = (Response::default(), Vec::new(), Vec::new());
        for resource in &self.resources {
            let request = with_object(sent, outcome.object.as_deref())?;
            // A request that is too malformed to match is sent, so that the policy reports what is wrong.
            if let Ok(Some(reason)) = resource.scope.exclusion(request.root(), &self.cluster) {
                skipped.push((resource, reason));
                continue;
            }
            called.push(&resource.parts);
            let answer = self.evaluate(manifest, resource, request.root(), module)?;
            outcome.merge(answer.apply_resource_options(resource));
            // The validating policies would only complain that the object was not changed. Settings and values have none.
            if outcome.code.is_some() && resource.mutating && resource.grants.is_some() {
                return Ok(outcome);
            }
        }
        // Warn if a part that did not get the request would have acted on it. Only the chart says what a policy is for.
        skipped.retain(|(resource, _)| {
            let is_other_part = !resource.parts.is_empty() && !called.contains(&&resource.parts);
            called.is_empty() || is_other_part && resource.scope.exclusion_by_rules(sent.root()) == Ok(None)
        });
        let (mut object, mut warning) = (outcome.object.clone(), None);
        for (resource, reason) in skipped {
            let request = with_object(sent, object.as_deref())?;
            let mut answer = self.evaluate(manifest, resource, request.root(), module)?;
            if answer.findings.is_empty() && answer.object.is_none() {
                continue;
            }
            let unselected =
                resource.scope.exclusion_by_selectors(request.root(), &self.cluster).ok().flatten();
            let why = unselected.as_ref().unwrap_or(&reason);
            let would = |verb| Some(format!("the policy {} would {verb} this, but {why}", resource.name));
            if answer.code.is_some() {
                warning = would("deny");
                break;
            }
            if answer.object.is_some() {
                (object, warning) = (answer.object.take(), warning.or(would("change")));
            }
            // The chart never sends a kind that it does not know, so only a check can say that it is not counted.
            if unselected.is_none() && !resource.parts.is_empty() {
                answer.findings.retain(|finding| finding.rule != "policy");
                outcome.merge(Response { findings: answer.findings, ..Response::default() });
            }
        }
        warning.into_iter().for_each(|warning| outcome.warn(warning));
        Ok(outcome)
    }

    /// The answer of one policy.
    fn evaluate(
        &self,
        manifest: &Arc<Manifest>,
        resource: &PolicyResource,
        request: Node<'_>,
        module: Option<Module<'_>>,
    ) -> Result<Response, json::Error> {
        let kinds = self.relevant_kinds(request);
        let settings = resource.settings_for(kinds.as_ref())?;
        let settings = settings.root();
        let host = Arc::new(RequestHost::new(self.cluster.clone(), manifest.clone(), kinds));
        let payload = || super::payload(request.raw(), settings.raw());
        // `crate::judge` is faster, since the settings are parsed already, but it has no size limit.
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
        let namespace = self.cluster.namespace(manifest);
        let needs_labels =
            resource.scope.needs_labels() || host.reads().iter().any(|(_, kind)| kind == NAMESPACE.kind);
        // If the policy has nothing to say, the labels could not have changed that.
        let has_effect = !response.findings.is_empty() || response.object.is_some();
        if needs_labels && has_effect && !namespace.is_empty() && !self.cluster.has_namespace(namespace) {
            response.warn(format!(
                "a namespaceSelector could not be evaluated, because the Namespace {namespace} is not among the inputs; \
                 it was assumed to match, unless it would lift a rule. Add the Namespace to the inputs or to --cluster"
            ));
        }
        if let Some(grants) = &resource.grants {
            for (api_version, kind) in host.reads().iter().filter(|read| !grants.contains(read)) {
                let name = &resource.name;
                response.warn(format!(
                    "in a cluster the policy {name} could not read {api_version} {kind}; add it to contextAwareResources"
                ));
            }
        }
        Ok(response)
    }
}

/// Gives the chart's values their default for FPGAs. A cluster that holds the mappings among the inputs must serve their kinds.
fn apply_fpga_default(
    resources: &mut [PolicyResource],
    cluster: &Cluster,
    notes: &mut Vec<Note>,
) -> Result<(), json::Error> {
    let has_mappings = fpga::RESOURCES.iter().any(|resource| cluster.has(resource.group(), resource.kind));
    let mut defaults = resources.iter().filter_map(|resource| resource.fpga_default);
    if defaults.any(|default| default.member(has_mappings) != default.member(false)) {
        let note = "the FPGA mappings among the inputs are used, as in a cluster that serves their kinds; \
                    with `helm template`, set fpga.fromCluster: true";
        notes.push(Note::Info(note.into()));
    }
    let serves = |live: &Live| fpga::RESOURCES.iter().all(|&kind| live.serves(Place::of(kind, None)));
    for resource in resources {
        if let Some(default) = resource.fpga_default
            && let Some((key, json)) = default.member(cluster.live.as_ref().map_or(has_mappings, serves))
        {
            resource.set(&[fpga::RULE, key], json)?;
        }
    }
    Ok(())
}

/// Turns on `fromCluster` for the mappings and customizations among the inputs. With no policy, it adds the default one.
fn use_inputs(
    resources: &mut Vec<PolicyResource>,
    cluster: &Cluster,
    notes: &mut Vec<Note>,
) -> Result<(), json::Error> {
    let has_settings = !resources.is_empty();
    if !has_settings {
        resources.push(PolicyResource::plain(Document::parse("{}")?.root())?);
    }
    for (section, kinds) in parts::facts::cluster_sources() {
        let Some(present) = kinds.iter().find(|one| cluster.has(one.group(), one.kind)) else { continue };
        let objects = format!("the {} objects among the inputs", present.kind);
        let key = format!("{section}.fromCluster");
        match resources.iter().filter_map(|resource| resource.reads_cluster(section)).max() {
            Some(true) => {}
            Some(false) => notes.push(Note::Info(format!("{objects} are not used, since {key} is false"))),
            None => {
                resources.iter_mut().try_for_each(|one| one.set(&[section, "fromCluster"], "true"))?;
                let note = format!("{objects} are used; in a cluster that takes {key}: true");
                notes.extend(has_settings.then_some(Note::Info(note)));
            }
        }
    }
    Ok(())
}

/// The request, with the object that an earlier policy has left.
fn with_object<'a, 'r>(
    request: &'a Document<'r>,
    object: Option<&str>,
) -> Result<Cow<'a, Document<'r>>, json::Error> {
    let Some(object) = object else { return Ok(Cow::Borrowed(request)) };
    Document::parse(request.root().with_member("object", object.into())?).map(Cow::Owned)
}
