//! Going through a cluster: first the running Pods of each workload, and then the objects of each kind.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;
use rayon::prelude::*;
use tidewaiter::host::ReadError;
use tidewaiter::json::Document;
use tidewaiter::offline::audit::{Audit, AuditedKind};
use tidewaiter::offline::overview::{Overview, Workload};
use tidewaiter::offline::{Note, Problem, Report, Run, Status};

use super::tally::Tally;
use super::{Args, owners};
use crate::live::{LiveCluster, Resource, add_error, metadata};
use crate::terminal;

/// A report, with what it is counted under.
struct Judged {
    report: Report,
    /// If the report has anything to say: the UID of its workload, and what an exception for it has to name.
    workload: Option<(String, Workload)>,
}

pub struct Walk<'a> {
    args: &'a Args,
    cluster: &'a LiveCluster,
    audit: &'a Audit,
    /// The verdicts on running Pods, by the UID of the workload. Each joins the report on that object, if there is one.
    running: Mutex<HashMap<String, Report>>,
    /// With `-l`, the owners of matching Pods that have not been judged yet.
    owners: owners::Names,
    progress: ProgressBar,
    /// How many objects were denied only for a read that failed.
    undecided: usize,
    run: Run,
    overview: Overview,
    tally: Tally,
}

impl<'a> Walk<'a> {
    pub fn new(args: &'a Args, cluster: &'a LiveCluster, audit: &'a Audit) -> Self {
        Self {
            args,
            cluster,
            audit,
            running: Mutex::default(),
            owners: owners::Names::new(),
            progress: terminal::progress("Scanning", 0),
            undecided: 0,
            run: Run { notes: audit.notes().into(), ..Run::default() },
            overview: Overview::new(audit),
            tally: Tally::default(),
        }
    }

    /// Calls `show` with each report that is to be shown. The others are only counted.
    pub fn run(mut self, show: &mut dyn FnMut(&Report)) -> (Run, Tally) {
        self.judge_running_pods();
        if let Some(labels) = &self.args.target.selector {
            match owners::of_matching_pods(self.cluster, self.audit, self.args.namespace.as_deref(), labels) {
                Ok(owners) => self.owners = owners,
                Err(cause) => self.fail(format!("the owners of the matching Pods were not scanned: {cause}")),
            }
        }
        let (pods, others): (Vec<_>, Vec<_>) =
            self.audit.kinds().iter().partition(|audited| audited.kind == "Pod");
        others.into_iter().for_each(|audited| self.scan(audited, show));
        // These come before the Pods, so that a workload is reported in place of one of them.
        self.report_other_workloads(show);
        pods.into_iter().for_each(|audited| self.scan(audited, show));

        let Self { mut run, undecided, .. } = self;
        run.errors.extend(self.cluster.problems());
        if undecided > 0 {
            let objects = terminal::counted(undecided, "object");
            run.notes.push(Note::Info(format!("{objects} could not be judged without a read that failed")));
        } else if run.summary.total == 0 && run.errors.is_empty() {
            let note = "0 objects checked: none that the settings concern was found; check -n and -l";
            run.notes.push(Note::Info(note.into()));
        }
        (run.summary.errors, run.overview) = (run.errors.len(), Some(self.overview));
        (run, self.tally)
    }

    fn fail(&mut self, message: String) {
        self.run.errors.push(Problem::general(message));
    }

    fn judge_running_pods(&mut self) {
        if !self.audit.survey.has_caps() {
            return;
        }
        let (source, namespace) =
            ((&self.cluster.client, &self.audit.survey), self.args.namespace.as_deref());
        for holder in self.args.target.holders(source, namespace, true, &mut self.run.errors) {
            self.overview.add_holder(&holder);
            let running = self.running.get_mut().unwrap_or_else(PoisonError::into_inner);
            running.extend(holder.verdict.map(|report| (holder.uid, report)));
        }
    }

    /// The workloads that only their Pods have shown, such as those of an unknown kind.
    fn report_other_workloads(&mut self, show: &mut dyn FnMut(&Report)) {
        let mut rest = Vec::from_iter(self.running.get_mut().unwrap_or_else(PoisonError::into_inner).drain());
        rest.sort_by_cached_key(|(uid, report)| (named(report), uid.clone()));
        for (uid, mut report) in rest {
            // The path only names the workload, so a guess will do if discovery fails.
            let served = self.cluster.client.resource(&report.api_version, &report.kind).ok().flatten();
            let resource = served.unwrap_or_else(|| Resource::guess(&report.api_version, &report.kind));
            report.file = resource.place(&report.namespace, &report.name);
            let workload = (!report.findings.is_empty()).then(|| (uid, named(&report)));
            self.count(Judged { report, workload }, true, show);
        }
    }

    fn scan(&mut self, audited: &AuditedKind, show: &mut dyn FnMut(&Report)) {
        if let Err(cause) = self.list(audited, show) {
            self.fail(format!("the {} objects were not scanned: {cause}", audited.kind));
        }
    }

    fn list(&mut self, audited: &AuditedKind, show: &mut dyn FnMut(&Report)) -> Result<(), ReadError> {
        let Some(resource) = self.resource(audited)? else { return Ok(()) };
        self.progress.set_message(format!("Scanning {}", resource.plural));
        let (client, args) = (&self.cluster.client, self.args);
        let mut owners =
            self.owners.remove(&(audited.group.clone(), audited.kind.clone())).unwrap_or_default();
        client.list(&resource, args.namespace.as_deref(), args.target.selector.as_deref(), |page| {
            let (count, remaining) =
                (page.items.len() as u64, page.metadata.remaining_item_count.unwrap_or(0));
            self.progress.set_length(self.progress.position() + count + remaining.unsigned_abs());
            let results: Vec<_> =
                page.items.par_iter().filter_map(|item| self.judge(&resource, item.get())).collect();
            for result in results {
                if let Some(Judged { report, .. }) = result.as_ref().ok().filter(|_| !owners.is_empty()) {
                    owners.remove(&(report.namespace.clone(), report.name.clone()));
                }
                self.record(result, show);
            }
            self.progress.inc(count);
        })?;
        for (namespace, name) in owners {
            let stored = client.get(&resource, Some(&namespace), &name)?;
            if let Some(result) = stored.and_then(|json| self.judge(&resource, &json)) {
                self.record(result, show);
            }
        }
        Ok(())
    }

    /// The first version of a kind that the cluster serves, if the kind is to be listed.
    fn resource(&self, audited: &AuditedKind) -> Result<Option<Resource>, ReadError> {
        // In a version that the settings do not cover, each object gets a warning.
        let any = (!audited.group.is_empty()).then_some("*");
        for version in audited.versions.iter().map(String::as_str).chain(any) {
            let api_version = tidewaiter::k8s::api_version(&audited.group, version);
            if let Some(resource) = self.cluster.client.resource(&api_version, &audited.kind)? {
                let is_in_scope = resource.is_namespaced || self.args.namespace.is_none();
                return Ok(
                    (is_in_scope && self.audit.is_sent(&audited.group, &resource.plural)).then_some(resource)
                );
            }
        }
        Ok(None)
    }

    /// `None` if the object is left out.
    fn judge(&self, resource: &Resource, json: &str) -> Option<Result<Judged, Problem>> {
        let parsed = match Document::parse(json) {
            Ok(parsed) => parsed,
            Err(error) => return Some(Err(Problem::new(&resource.path(None), None, error.to_string()))),
        };
        let object = parsed.root();
        if self.audit.is_history(&resource.kind, object) {
            return None;
        }
        let place = resource.place(&metadata(object, "namespace"), &metadata(object, "name"));
        let report =
            self.audit.judge(&place, (&resource.api_version, &resource.kind, &resource.plural), json);
        Some(report.transpose()?.map(|mut report| {
            let uid = metadata(object, "uid");
            if let Some(running) = self.running.lock().unwrap_or_else(PoisonError::into_inner).remove(&uid) {
                report.absorb(running);
            }
            let workload = (report.status != Status::Accepted || !report.findings.is_empty()).then(|| {
                match owners::workload(self.cluster, self.audit, &resource.kind, object) {
                    None => (uid.clone(), named(&report)),
                    // An exception for a workload of an unknown kind covers its children.
                    Some(owner) if owner.is_controller && !self.audit.knows(&owner) => {
                        (owner.uid, Workload { kind: owner.kind, name: owner.name, ..named(&report) })
                    }
                    Some(owner) => (owner.uid, named(&report)),
                }
            });
            Judged { report, workload }
        }))
    }

    fn record(&mut self, result: Result<Judged, Problem>, show: &mut dyn FnMut(&Report)) {
        match result {
            Ok(judged) if judged.report.is_undecided() && !self.cluster.problems().is_empty() => {
                self.undecided += 1
            }
            Ok(judged) => self.count(judged, false, show),
            Err(problem) => add_error(&mut self.run.errors, problem),
        }
    }

    /// Unless it `is_own_verdict`, a report is dropped if its workload has been reported for the same rules.
    fn count(
        &mut self,
        Judged { report, workload }: Judged,
        is_own_verdict: bool,
        show: &mut dyn FnMut(&Report),
    ) {
        if let Some((uid, workload)) = &workload {
            self.overview.add_report(workload, &report);
            if !self.tally.add(&report, uid) && !is_own_verdict {
                return;
            }
        }
        self.run.summary.add(&report);
        if workload.is_some() || self.args.output.detail.verbose {
            show(&report);
        }
    }
}

fn named(report: &Report) -> Workload {
    Workload { namespace: report.namespace.clone(), kind: report.kind.clone(), name: report.name.clone() }
}
