//! Who holds the devices of a live cluster, and what the check on running Pods says of each. The caller does the I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::cluster::Live;
use super::policy::PolicyResource;
use super::report::Objects;
use super::request::Request;
use super::response::Response;
use super::{Checker, Manifest, Note, Options, Policy, Problem, Report, Severity};
use crate::Verdict;
use crate::admission::{Context, Findings, Mode, Settings};
use crate::json::{Document, Node};
use crate::k8s::{Quantity, Selector};
pub use crate::workloads::running::census::is_live_with_devices;
use crate::workloads::running::survey::{self, Holding};
use crate::workloads::running::{self, SECTION};

/// A workload with live Pods that hold devices.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Holder {
    /// As its Pods' owner references give it.
    pub api_version: String,
    /// `Pod` for a Pod with no controlling owner.
    pub kind: String,
    /// That of its Pods.
    pub namespace: String,
    /// The workload's name.
    pub name: String,
    /// The workload's UID.
    #[serde(skip)]
    pub uid: String,
    /// What its Pods hold.
    #[serde(flatten)]
    pub held: Held,
    /// False if a claim or a Pod could not be read. A warning then says why.
    pub counted: bool,
    /// Whether a cap would count its spec when it is applied.
    pub counted_at_apply: bool,
    /// What the total leaves out.
    pub warnings: Vec<String>,
    /// What would happen to a Pod that replaces one of its own. `None` if that was not checked.
    #[serde(skip)]
    pub verdict: Option<Report>,
    /// The rules that would refuse such a Pod, also where `runningPods: warn` or monitor mode lets it pass for now.
    #[serde(skip)]
    pub refused_by: BTreeSet<String>,
}

/// Some Pods and their devices.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Held {
    /// How many Pods.
    pub pods: usize,
    /// The amount of each device.
    #[serde(serialize_with = "as_texts")]
    pub total: BTreeMap<String, Quantity>,
}

impl Held {
    /// Adds the Pods and the devices of `other`.
    pub fn add(&mut self, other: &Self) {
        self.pods += other.pods;
        for (name, amount) in &other.total {
            let before = self.total.get(name).map_or(0, |sum| sum.nanos());
            let sum = Quantity::from_nanos(before.saturating_add(amount.nanos()), amount.format());
            self.total.insert(name.clone(), sum);
        }
    }

    /// Such as `12 nvidia.com/gpu, 2 example.com/fpga`.
    pub fn devices(&self) -> String {
        let amounts = Vec::from_iter(self.total.iter().map(|(name, amount)| format!("{amount} {name}")));
        if amounts.is_empty() { "devices that were not counted".into() } else { amounts.join(", ") }
    }
}

fn as_texts<S: Serializer>(total: &BTreeMap<String, Quantity>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(total.iter().map(|(name, amount)| (name, amount.to_string())))
}

/// Groups Pods by workload, one namespace at a time.
pub struct Survey {
    pub(super) checker: Checker,
    host: Live,
    /// The policies that cap a device, each with its `runningPods`. Their settings enforce it, so that exceptions show.
    capping: Vec<(PolicyResource, Mode)>,
}

impl Survey {
    /// `host` answers the reads, and its clock is the one that counts. Requests come from no user.
    pub fn new(policy: Policy, host: Live) -> Result<Self, Problem> {
        let options = Options { user: Some(String::new()), now: host.now(), ..Options::default() };
        let mut checker = Checker::new(policy, [].iter(), Some(host.clone()), options)?;
        let mut capping = Vec::new();
        for resource in &checker.resources {
            let settings = Settings::unchecked(resource.settings.root());
            if survey::has_device_caps(settings) {
                let mut enforcing = resource.clone();
                enforcing.set(&[SECTION], r#""enforce""#)?;
                capping.push((
                    enforcing,
                    settings.section(SECTION).decode::<Option<Mode>>()?.unwrap_or_default(),
                ));
            }
        }
        checker.notes.extend(checker.advice());
        if capping.iter().map(|(_, mode)| *mode).min() == Some(Mode::Ignore) {
            let note =
                format!("{SECTION} is ignore, so the running Pods of a workload were not held to its cap");
            checker.notes.push(Note::Info(note));
        }
        Ok(Self { checker, host, capping })
    }

    /// Whether a rule caps a device.
    pub fn has_caps(&self) -> bool {
        !self.capping.is_empty()
    }

    /// The workloads of `pods`, which are all of one namespace's that hold devices, and what could not be read.
    /// With `judge`, each gets its verdict, and one that no policy with a cap sees is left out.
    pub fn holders(
        &self,
        pods: &[Document<'_>],
        selector: &Selector,
        judge: bool,
    ) -> Vec<Result<Holder, Problem>> {
        let Some(first) = pods.first().map(Document::root) else { return Vec::new() };
        let namespace = text(first, "namespace");
        let failed = |cause: &dyn Display| {
            Problem::general(format!("the running Pods in {namespace} were not all counted: {cause}"))
        };
        let holdings = || {
            let (request, settings) = (self.creation(first)?, self.checker.all_settings.root());
            let group = |cx: Context<'_>| {
                survey::holdings(cx, pods.iter().map(Document::root).collect(), selector, judge)
            };
            let found = Context::with(request.root(), Settings::unchecked(settings), &*self.host, group);
            found.map_err(|error| failed(&error))?.map_err(|failure| failed(&failure))
        };
        let (holdings, gaps) = match holdings() {
            Ok(found) => found,
            Err(problem) => return vec![Err(problem)],
        };
        let holder = |holding: &Holding<'_>| {
            let holder = Holder::new(&namespace, holding);
            if judge { self.judge(holder, holding).transpose() } else { Some(Ok(holder)) }
        };
        holdings.iter().filter_map(holder).chain(gaps.iter().map(|gap| Err(failed(gap)))).collect()
    }

    /// The request that would create a stored Pod again.
    fn creation(&self, pod: Node<'_>) -> Result<Document<'static>, Problem> {
        let manifest = Manifest::listed("", ("v1", "Pod", "pods"), pod.raw())?;
        Ok(Document::parse(Request::new(&manifest, None, &self.checker.cluster)?.json)?)
    }

    fn judge(&self, mut holder: Holder, holding: &Holding<'_>) -> Result<Option<Holder>, Problem> {
        let (mut is_seen, mut outcome) = (false, None::<Response>);
        for sample in &holding.samples {
            let request = self.creation(*sample)?;
            for (resource, mode) in &self.capping {
                if resource.scope.exclusion(request.root(), &self.checker.cluster)?.is_some() {
                    continue;
                }
                is_seen = true;
                if *mode == Mode::Ignore || holding.owner.is_none() {
                    continue;
                }
                let mut response = self.admit(request.root(), resource, holding)?;
                for finding in &mut response.findings {
                    // The field is one of the Pod, and the report is about the workload.
                    finding.field.clear();
                    finding.message += &format!(" (for a Pod like {})", text(*sample, "name"));
                    if finding.severity == Severity::Error {
                        holder.refused_by.insert(finding.rule.clone());
                        if *mode == Mode::Warn {
                            finding.severity = Severity::Warning;
                            finding.message += &format!(" (only a warning: {SECTION} is warn)");
                        }
                    }
                }
                if *mode == Mode::Warn {
                    (response.code, response.message) = (None, None);
                    let rules = response.annotations.remove("denied-by");
                    response.annotations.extend(rules.map(|rules| ("warned-by".into(), rules)));
                }
                outcome.get_or_insert_default().merge(response.apply_resource_options(resource));
            }
        }
        holder.verdict = outcome.map(|response| holder.report(response));
        Ok(is_seen.then_some(holder))
    }

    fn admit(
        &self,
        request: Node<'_>,
        resource: &PolicyResource,
        holding: &Holding<'_>,
    ) -> Result<Response, Problem> {
        let (settings, mut out) = (Settings::unchecked(resource.settings.root()), Findings::default());
        let admit = |cx: Context<'_>| running::admit_among(cx, Some(&holding.pods), &mut out);
        Context::with(request, settings, &*self.host, admit)?.map_err(Problem::general)?;
        Ok(Verdict::new(out, Some(request)).into())
    }
}

impl Holder {
    fn new(namespace: &str, holding: &Holding<'_>) -> Self {
        let of_pod = |key| holding.pods.first().map(|pod| text(pod.object, key)).unwrap_or_default();
        let [api_version, kind, name, uid] = match holding.owner.clone() {
            Some(owner) => [owner.api_version, owner.kind, owner.name, owner.uid],
            None => ["v1".into(), "Pod".into(), of_pod("name"), of_pod("uid")],
        };
        Self {
            api_version,
            kind,
            namespace: namespace.into(),
            name,
            uid,
            held: Held { pods: holding.pods.len(), total: holding.devices.clone() },
            counted: holding.is_complete,
            counted_at_apply: holding.is_counted_at_apply,
            warnings: holding.warnings.clone(),
            verdict: None,
            refused_by: BTreeSet::new(),
        }
    }

    /// The workload itself may not be readable, so the report has only its names.
    fn report(&self, response: Response) -> Report {
        let [api_version, kind, name] =
            [&self.api_version, &self.kind, &self.name].map(|text| (**text).into());
        let manifest = Manifest { api_version, kind, name, ..Manifest::default() };
        Report::new(&manifest, &self.namespace, "create", response, Objects::default())
    }
}

fn text(object: Node<'_>, key: &str) -> String {
    object.get("metadata").get(key).text_or_empty().into()
}
