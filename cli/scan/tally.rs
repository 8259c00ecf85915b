//! Reporting each workload once, and counting the findings by rule and by namespace.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Write;

use tabwriter::TabWriter;
use tidewaiter::Host;
use tidewaiter::host::Place;
use tidewaiter::json::Document;
use tidewaiter::offline::{Report, Severity, Status};

use crate::terminal::printable;

/// Owner references can form a loop.
const MAX_OWNERS: usize = 8;

#[derive(Default)]
pub struct Tally {
    /// The UID of a topmost owner, with a rule that has been reported for it or a child, and whether it denied.
    reported: HashSet<(String, String, bool)>,
    /// How many workloads were denied, and how many only warned about.
    by_rule: BTreeMap<String, [usize; 2]>,
    by_namespace: BTreeMap<String, [usize; 2]>,
}

/// The UID of the object's topmost owner that can be found, or else its own.
pub fn root_uid(cluster: &dyn Host, namespace: &str, json: &str) -> String {
    let (mut object, mut uid) = (Document::parse(json.to_owned()).ok(), String::new());
    for _ in 0..MAX_OWNERS {
        let Some(current) = object.take() else { break };
        let metadata = current.root().get("metadata");
        let owners = metadata.get("ownerReferences").items().into_iter().flatten();
        // A static Pod is owned by its Node, which is no workload.
        let owner = owners
            .filter(|owner| !owner.get("kind").is("Node"))
            .min_by_key(|owner| owner.get("controller").raw() != "true");
        uid = owner.unwrap_or(metadata).get("uid").raw().into();
        let Some([Ok(api_version), Ok(kind), Ok(name)]) =
            owner.map(|owner| ["apiVersion", "kind", "name"].map(|key| owner.get(key).text()))
        else {
            break;
        };
        object = Place { api_version: &api_version, kind: &kind, namespace: Some(namespace) }
            .get(cluster, &name, false)
            .ok()
            .flatten();
    }
    uid
}

impl Tally {
    /// Counts a report, unless its workload has been reported for each of its rules. Returns whether it was counted.
    pub fn add(&mut self, report: &Report, root_uid: &str) -> bool {
        let mut rules: BTreeSet<_> = report
            .findings
            .iter()
            .map(|finding| (&*finding.rule, finding.severity == Severity::Error))
            .collect();
        rules.extend(
            (report.findings.is_empty() && report.status == Status::Changed).then_some(("changed", false)),
        );
        let denying = rules.clone();
        rules.retain(|(rule, denies)| *denies || !denying.contains(&(*rule, true)));
        let mut is_new = false;
        for (rule, denies) in rules {
            let was_denied = self.reported.contains(&(root_uid.into(), rule.into(), true));
            if !was_denied && self.reported.insert((root_uid.into(), rule.into(), denies)) {
                self.by_rule.entry(rule.into()).or_default()[usize::from(!denies)] += 1;
                is_new = true;
            }
        }
        if is_new {
            let namespace = if report.namespace.is_empty() { "(cluster)" } else { &report.namespace };
            self.by_namespace.entry(namespace.into()).or_default()[usize::from(report.accepted)] += 1;
        }
        is_new
    }

    pub fn print(&self, out: impl Write) -> std::io::Result<()> {
        let mut out = TabWriter::new(out).padding(3);
        for (heading, counts) in [("RULE", &self.by_rule), ("NAMESPACE", &self.by_namespace)] {
            if !counts.is_empty() {
                writeln!(out, "\n{heading}\tDENIED\tWARNED")?;
            }
            for (name, [denied, warned]) in counts {
                writeln!(out, "{}\t{denied}\t{warned}", printable(name))?;
            }
        }
        out.flush()
    }
}
