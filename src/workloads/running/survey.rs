//! The live device Pods of a namespace, grouped by workload, for `scan` and `size --live`.

use std::collections::BTreeMap;

use super::super::cap::Cap;
use super::super::cluster::Cluster;
use super::super::counter::Counter;
use super::super::rule::Rule;
use super::super::usage::Usage;
use super::super::{SECTION, measure};
use super::census::{Census, LivePod};
use super::lineage::{Lineage, Link};
use crate::admission::{Context, Failure, Settings};
use crate::interpreter::Interpreters;
use crate::json::Node;
use crate::k8s::{Quantity, Selector};
use crate::kinds::{Owner, Pods, Size};

/// What one workload holds.
#[derive(Default)]
pub struct Holding<'p> {
    /// `None` for a Pod that is a workload by itself.
    pub owner: Option<Owner>,
    pub pods: Vec<LivePod<'p>>,
    /// The newest Pod of each sort: its owners' kinds, and the caps that it uses. The check is made for these.
    pub samples: Vec<Node<'p>>,
    /// Whether its kind has a row or a script. In a survey for the caps, a rule must cover that kind too.
    pub is_counted_at_apply: bool,
    pub devices: BTreeMap<String, Quantity>,
    /// False if a claim or a Pod could not be read.
    pub is_complete: bool,
    /// What `devices` leaves out.
    pub warnings: Vec<String>,
}

/// Whether a rule that is switched on caps a device.
pub fn has_device_caps(settings: Settings<'_>) -> bool {
    let rules = settings.section(SECTION).items_or_empty();
    let mut caps = rules
        .filter(|rule| !rule.get("mode").is("ignore"))
        .flat_map(|rule| rule.get("maxResources").entries_or_empty());
    caps.any(|(name, _)| name.contains('/'))
}

/// The workloads of `pods`, which are in the request's namespace, and why some owners could not be followed.
/// With `for_caps`, only what the caps need is read, and a namespace with no cap on a device has no workloads.
pub fn holdings<'p>(
    cx: Context<'_>,
    pods: Vec<Node<'p>>,
    selector: &Selector,
    for_caps: bool,
) -> Result<(Vec<Holding<'p>>, Vec<Failure>), Failure> {
    let mut rules = Vec::new();
    for rule in Rule::all(cx, None, &|_| false)?.into_iter().filter(|_| for_caps) {
        if rule.caps.iter().any(Cap::is_on_devices) && rule.scope(cx).includes(cx)? {
            rules.push(rule);
        }
    }
    if for_caps && rules.is_empty() {
        return Ok(Default::default());
    }
    let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
    let cluster = Cluster::new(cx, &interpreters)?;
    let Census { pods, gaps } = Census::take(&cluster, pods, &[], &|_| true);
    let mut groups = BTreeMap::<_, Holding<'p>>::new();
    for pod in pods {
        // A mirror Pod is owned by its Node, which is no workload.
        let owner = pod.owners.last().filter(|owner| !owner.is_node());
        let key = match owner {
            Some(owner) => [&owner.kind, &owner.name, &owner.uid].map(String::clone),
            None => ["Pod".into(), pod.object.get("metadata").get("name").text()?.into(), String::new()],
        };
        let new = || Holding { owner: owner.cloned(), ..Holding::default() };
        groups.entry(key).or_insert_with(new).pods.push(pod);
    }
    let caps = Vec::from_iter(rules.iter().flat_map(|rule| rule.caps.iter().cloned()));
    let mut selected = Vec::new();
    for mut holding in groups.into_values() {
        if holding.measure(cx, selector, for_caps.then_some(&caps))? {
            let (api_version, kind) =
                holding.owner.as_ref().map_or(("v1", "Pod"), |one| (&one.api_version, &one.kind));
            holding.is_counted_at_apply &=
                !for_caps || rules.iter().any(|rule| rule.spec.covers(api_version, kind));
            selected.push(holding);
        }
    }
    Ok((selected, gaps))
}

impl Holding<'_> {
    /// Fills in the rest. Returns false if `selector` matches neither a Pod nor a known owner.
    fn measure(
        &mut self,
        cx: Context<'_>,
        selector: &Selector,
        caps: Option<&[Cap]>,
    ) -> Result<bool, Failure> {
        // The number of reads is limited for each workload, as at admission.
        let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
        let cluster = Cluster::new(cx, &interpreters)?;
        let objects = Vec::from_iter(self.pods.iter().map(|pod| pod.object));
        let matches = |object: Node<'_>| selector.matches(object.get("metadata").get("labels")) == Ok(true);
        if !objects.iter().copied().any(matches) {
            let lineage = objects.first().map(|pod| Lineage::read(&cluster, *pod)).transpose()?;
            if !lineage.iter().flat_map(|lineage| &lineage.links).filter_map(|link| link.stored).any(matches)
            {
                return Ok(false);
            }
        }
        self.is_counted_at_apply = match self.owner.clone() {
            Some(owner) => {
                let interpreter = interpreters.for_kind(&owner.api_version, &owner.kind)?;
                Link { owner, stored: None, interpreter }.is_counted_at_apply()
            }
            None => true,
        };
        let count = || {
            let sets = objects.iter().map(|pod| Pods::of_pod(*pod)).collect::<Result<_, _>>()?;
            Counter::new(&cluster, caps).stated_usage(Size::of(sets))
        };
        let usage = count().map_err(|failure| self.warnings.push(failure.to_string())).ok();
        if let Some(usage) = &usage {
            self.record(cx, usage)?;
        }
        let mut newest = BTreeMap::new();
        for (position, LivePod { object, owners }) in self.pods.iter().enumerate() {
            let uses = |cap| usage.as_ref().is_some_and(|usage| usage.per_pod(position, cap) > 0);
            let sort = (
                Vec::from_iter(owners.iter().map(|owner| &owner.kind)),
                Vec::from_iter(caps.into_iter().flatten().map(uses)),
            );
            let created = |pod: Node<'_>| pod.get("metadata").get("creationTimestamp").raw().to_owned();
            let sample = newest.entry(sort).or_insert(*object);
            if created(*object) > created(*sample) {
                *sample = *object;
            }
        }
        self.samples = newest.into_values().collect();
        Ok(true)
    }

    fn record(&mut self, cx: Context<'_>, usage: &Usage<'_>) -> Result<(), Failure> {
        for cap in measure::columns(cx, usage)?.into_iter().filter(Cap::is_on_devices) {
            let total = cap.quantity(usage.total(&cap).nanos);
            self.devices.insert(cap.name, total);
        }
        self.is_complete = usage.is_complete();
        self.warnings.extend(usage.missing_claims.values().map(|claim| claim.for_workload()));
        self.warnings.extend(usage.notes.iter().map(|note| note.message.clone()));
        self.warnings.sort();
        self.warnings.dedup();
        Ok(())
    }
}
