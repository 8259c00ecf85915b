//! The end of a scan: the exceptions that workloads have or would need, and the kinds that no cap counts at apply.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::audit::Audit;
use super::holders::{Held, Holder};
use super::{Report, Severity, change};
use crate::admission::Code;
use crate::admission::exceptions::{self, Exception};
use crate::k8s::time::format_timestamp;

/// How long a proposed exception lasts, in seconds.
const GRACE: i64 = 30 * 24 * 3600;

/// It grows with the findings, not with the cluster.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Those in force, the one that ends first at the top.
    pub exceptions: Vec<ExceptionUse>,
    #[serde(serialize_with = "as_entries")]
    needed_exceptions: Needed,
    /// Ordered by kind.
    pub uncounted_kinds: Vec<UncountedKind>,
}

/// The names of a workload.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Workload {
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    /// Such as `RayJob`.
    pub kind: String,
    /// Its name.
    pub name: String,
}

/// An exception and what it lifts. Those that share the end and the reason are one.
#[derive(Debug, Clone, Serialize)]
pub struct ExceptionUse {
    /// As in the settings.
    pub until: String,
    /// As in the settings.
    pub reason: String,
    /// As in the settings.
    pub rules: BTreeSet<String>,
    /// What would be denied without it.
    pub workloads: BTreeSet<Workload>,
}

/// A kind whose objects hold devices, and whose spec no cap counts.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UncountedKind {
    /// As the owner references give it.
    pub api_version: String,
    /// Such as `Renderer`.
    pub kind: String,
    /// How many objects.
    pub workloads: usize,
    /// What their Pods hold.
    #[serde(flatten)]
    pub held: Held,
}

#[derive(Debug, Clone, Default)]
struct Needed {
    now: i64,
    /// The rules that deny each workload.
    rules: BTreeMap<Workload, BTreeSet<String>>,
}

impl Needed {
    /// As entries of `exceptions`.
    fn entries(&self) -> impl Iterator<Item = Value> {
        let date = |time| String::from_iter(format_timestamp(time).chars().take_while(|c| *c != 'T'));
        self.rules.iter().map(move |(Workload { namespace, kind, name }, rules)| {
            let mut matcher = json!({"kind": [kind], "name": [name]});
            if !namespace.is_empty() {
                matcher["namespace"] = json!([namespace]);
            }
            let reason = format!("Found by the scan of {}", date(self.now));
            json!({"rules": rules, "match": matcher, "until": date(self.now.saturating_add(GRACE)), "reason": reason})
        })
    }
}

fn as_entries<S: Serializer>(needed: &Needed, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(needed.entries())
}

impl Overview {
    /// It starts with the exceptions of the audit's settings, and no workload.
    pub fn new(audit: &Audit) -> Self {
        let checker = &audit.survey.checker;
        let (settings, now) = (checker.all_settings.root(), checker.cluster.options.now);
        let listed = settings.get(exceptions::SECTION).items_or_empty();
        let mut by_end = BTreeMap::new();
        for exception in listed.flat_map(|one| one.decode::<Exception>()).filter(|one| one.is_in_force(now)) {
            let (end, Exception { until, reason, rules, .. }) = (exception.end(), exception);
            let key = (end, until.clone(), reason.clone());
            let new = ExceptionUse { until, reason, rules: BTreeSet::new(), workloads: BTreeSet::new() };
            by_end.entry(key).or_insert(new).rules.extend(rules);
        }
        let needed_exceptions = Needed { now, rules: BTreeMap::new() };
        Self { exceptions: by_end.into_values().collect(), needed_exceptions, uncounted_kinds: Vec::new() }
    }

    /// Notes the exceptions that a report has or lacks. `workload` is what an exception for it has to name.
    pub fn add_report(&mut self, workload: &Workload, report: &Report) {
        for finding in &report.findings {
            if let Some((until, reason)) = &finding.lifted_by
                && let Some(used) =
                    self.exceptions.iter_mut().find(|one| (&one.until, &one.reason) == (until, reason))
            {
                used.workloads.insert(workload.clone());
            }
            let is_denial =
                finding.severity == Severity::Error && report.code == Some(Code::Forbidden.status());
            if is_denial && finding.rule.starts_with("workloadRules/") {
                self.need(workload, &finding.rule);
            }
        }
    }

    /// Notes the rules that would refuse a workload's Pods, and its kind unless that is counted at apply.
    pub fn add_holder(&mut self, holder: &Holder) {
        let Holder { api_version, kind, namespace, name, .. } = holder;
        let workload = Workload { namespace: namespace.clone(), kind: kind.clone(), name: name.clone() };
        holder.refused_by.iter().for_each(|rule| self.need(&workload, rule));
        if holder.counted_at_apply {
            return;
        }
        let kinds = &mut self.uncounted_kinds;
        match kinds.iter_mut().find(|one| (&one.api_version, &one.kind) == (api_version, kind)) {
            Some(known) => {
                known.workloads += 1;
                known.held.add(&holder.held);
            }
            None => {
                let (api_version, kind, held) = (api_version.clone(), kind.clone(), holder.held.clone());
                kinds.push(UncountedKind { api_version, kind, workloads: 1, held });
                kinds.sort_by(|a, b| (&a.kind, &a.api_version).cmp(&(&b.kind, &b.api_version)));
            }
        }
    }

    fn need(&mut self, workload: &Workload, rule: &str) {
        self.needed_exceptions.rules.entry(workload.clone()).or_default().insert(rule.into());
    }

    /// The settings that would lift the denials of the workload rules. `None` if there are no such denials.
    pub fn needed_yaml(&self) -> Option<String> {
        let entries = Vec::from_iter(self.needed_exceptions.entries());
        (!entries.is_empty()).then(|| change::to_yaml(&json!({exceptions::SECTION: entries}).to_string()))
    }

    /// All of it, with one sentence for each entry.
    pub fn sentences(&self) -> Vec<String> {
        let used = self.exceptions.iter().map(|ExceptionUse { until, reason, workloads, .. }| {
            let names = Vec::from_iter(workloads.iter().map(Workload::to_string)).join(", ");
            let names = if names.is_empty() { "nothing that was scanned" } else { &names };
            format!("the exception until {until} ({reason}) is needed by {names}")
        });
        let needed = self.needed_exceptions.rules.keys().zip(self.needed_exceptions.entries());
        let needed = needed.map(|(workload, entry)| format!("{workload} would need this exception: {entry}"));
        let uncounted = self.uncounted_kinds.iter().map(|UncountedKind { api_version, kind, workloads, held }| {
            format!("{api_version} {kind} is not counted at apply; the Pods of {workloads} of that kind hold {}", held.devices())
        });
        used.chain(needed).chain(uncounted).collect()
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { namespace, kind, name } = self;
        write!(f, "{kind} {namespace}{}{name}", if namespace.is_empty() { "" } else { "/" })
    }
}
