//! `tidewaiter scan`.

mod client;
mod reads;
mod tally;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::ValueHint;
use rayon::prelude::*;
use serde_json::value::RawValue;
use tidewaiter::host::ReadError;
use tidewaiter::json::Document;
use tidewaiter::offline::audit::{Audit, AuditedKind};
use tidewaiter::offline::{Policy, Problem, Report, Run, Status, parse_namespace};

use self::client::{Client, Resource};
use self::reads::LiveCluster;
use self::tally::Tally;
use crate::clock::Clock;
use crate::output::{Format, Output, Reports};
use crate::{Outcome, input, terminal};

const EXAMPLES: &str = "\
Examples:
  tidewaiter scan
  tidewaiter scan -s values.yaml --context staging -n ml
  tidewaiter scan -s settings.yaml -l team=vision -o sarif > tidewaiter.sarif

It only reads. Each stored object is judged as if it were created now.

Exit status: 0 nothing denied, 1 something denied, 2 bad usage, or something could not be read.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Settings, the chart's values, or policy resources; may be repeated [default: the policies that are installed]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Vec<PathBuf>,
    /// The kubeconfig file [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Only this namespace, and no cluster-scoped kinds [default: the whole cluster]
    #[arg(short, long, value_parser = parse_namespace)]
    namespace: Option<String>,
    /// Only the objects whose labels match, such as team=vision
    #[arg(short = 'l', long, value_name = "SELECTOR", value_parser = parse_selector)]
    selector: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    clock: Clock,
}

fn parse_selector(text: &str) -> Result<String, tidewaiter::k8s::SelectorError> {
    text.parse::<tidewaiter::k8s::Selector>().map(|_| text.into())
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    input::ensure_one_stdin(&args.settings)?;
    let client = Client::connect(args.kubeconfig.as_deref(), args.context.clone())?;
    let policy = if args.settings.is_empty() {
        installed_policies(&client, args.namespace.as_deref())?
    } else {
        input::policy(&args.settings)
    };
    let Ok(policy) = policy.map_err(|problems| problems.iter().for_each(terminal::problem)) else {
        return Ok(Outcome::BadInput);
    };
    let cluster = Arc::new(LiveCluster::new(client, args.clock.now()));
    let (audit, mut tally) = (Audit::new(policy, cluster.clone())?, Tally::default());
    let outcome = args
        .output
        .print(Scan { args: &args, cluster: &cluster, audit: &audit, tally: &mut tally }, Path::new(""))?;
    match args.output.format {
        Format::Text => tally.print(terminal::stdout())?,
        _ => _ = tally.print(std::io::stderr()),
    }
    Ok(outcome)
}

/// The cluster's policies whose module has this project's name.
fn installed_policies(
    client: &Client,
    namespace: Option<&str>,
) -> anyhow::Result<Result<Policy, Vec<Problem>>> {
    let is_ours = |policy: &RawValue| {
        Document::parse(policy.get())
            .is_ok_and(|policy| policy.root().get("spec").get("module").raw().contains("tidewaiter"))
    };
    let mut policies = Vec::new();
    for kind in ["ClusterAdmissionPolicy", "AdmissionPolicy"] {
        let Some(resource) = client.resource("policies.kubewarden.io/v1", kind)? else { continue };
        let listed = client.list(&resource, namespace, None, |page| {
            policies.extend(page.items.into_iter().filter(|policy| is_ours(policy)))
        });
        listed.with_context(|| format!("cannot list {}; name the settings with -s", resource.plural))?;
    }
    if policies.is_empty() {
        bail!("no policy of this cluster has a module named tidewaiter; name the settings with -s");
    }
    Ok(Policy::read(("the installed policies", &serde_json::to_vec(&policies)?)))
}

struct Scan<'a> {
    args: &'a Args,
    cluster: &'a LiveCluster,
    audit: &'a Audit,
    tally: &'a mut Tally,
}

impl Scan<'_> {
    /// The first version of a kind that the cluster serves, if the kind is to be listed.
    fn resource(&self, audited: &AuditedKind) -> Result<Option<Resource>, ReadError> {
        // In a version that the settings do not cover, each object gets a warning.
        let any = (!audited.group.is_empty()).then_some("*");
        for version in audited.versions.iter().map(String::as_str).chain(any) {
            if let Some(resource) = self
                .cluster
                .client
                .resource(&tidewaiter::k8s::api_version(&audited.group, version), &audited.kind)?
            {
                let is_in_scope = resource.is_namespaced || self.args.namespace.is_none();
                return Ok(
                    (is_in_scope && self.audit.is_sent(&audited.group, &resource.plural)).then_some(resource)
                );
            }
        }
        Ok(None)
    }

    /// The report on an object, and the UID of its workload if the report has anything to say.
    fn judge(&self, resource: &Resource, json: &str) -> Option<Result<(Report, Option<String>), Problem>> {
        let parsed = Document::parse(json).ok();
        let field = |key| {
            parsed
                .as_ref()
                .and_then(|parsed| parsed.root().get("metadata").get(key).text().ok())
                .unwrap_or_default()
        };
        let place =
            format!("{}/{}", resource.path(Some(&field("namespace"))).trim_start_matches('/'), field("name"));
        let report = self
            .audit
            .judge(&place, (&resource.api_version, &resource.kind, &resource.plural), json)
            .transpose()?;
        Some(report.map(|report| {
            let has_news = report.status != Status::Accepted || !report.findings.is_empty();
            let root = has_news.then(|| tally::workload_uid(self.cluster, self.audit.kinds(), &report, json));
            (report, root)
        }))
    }
}

impl Reports for Scan<'_> {
    const COMMAND: &'static str = "tidewaiter scan";

    /// An object with nothing to say is only counted, so that memory does not grow with the cluster.
    fn run<T: Send>(self, render: impl Fn(&Report) -> T + Sync) -> (Vec<T>, Run) {
        let (mut shown, mut run) = (Vec::new(), Run { notes: self.audit.notes().into(), ..Run::default() });
        let (progress, mut tally, mut unjudged) = (terminal::progress("Scanning", 0), Tally::default(), 0);
        let (namespace, labels) = (self.args.namespace.as_deref(), self.args.selector.as_deref());
        for audited in self.audit.kinds() {
            let mut scan_kind = || {
                let Some(resource) = self.resource(audited)? else { return Ok(()) };
                progress.set_message(format!("Scanning {}", resource.plural));
                self.cluster.client.list(&resource, namespace, labels, |page| {
                    let (count, remaining) =
                        (page.items.len() as u64, page.metadata.remaining_item_count.unwrap_or(0));
                    progress.set_length(progress.position() + count + remaining.unsigned_abs());
                    let results: Vec<_> =
                        page.items.par_iter().filter_map(|item| self.judge(&resource, item.get())).collect();
                    for result in results {
                        match result {
                            Ok((report, _))
                                if report.is_undecided() && !self.cluster.failures().is_empty() =>
                            {
                                unjudged += 1
                            }
                            Ok((report, Some(root))) if !tally.add(&report, &root) => {}
                            Ok((report, root)) => {
                                run.summary.add(&report);
                                shown.extend(
                                    (root.is_some() || self.args.output.detail.verbose)
                                        .then(|| render(&report)),
                                );
                            }
                            // The objects of a namespace can all have the same problem.
                            Err(problem) if problem.file.is_empty() && run.errors.contains(&problem) => {}
                            Err(problem) => run.errors.push(problem),
                        }
                    }
                    progress.inc(count);
                })
            };
            if let Err(cause) = scan_kind() {
                run.errors.push(Problem::new(
                    "",
                    None,
                    format!("the {} objects were not scanned: {cause}", audited.kind),
                ));
            }
        }
        for (kind, cause) in self.cluster.failures() {
            run.errors.push(Problem::new(
                "",
                None,
                format!("a check needs to read the kind {kind}: {cause}"),
            ));
        }
        if unjudged > 0 {
            run.notes.push(format!(
                "{} could not be judged without a read that failed",
                terminal::counted(unjudged, "object")
            ));
        } else if run.summary.total == 0 && run.errors.is_empty() {
            run.notes
                .push("0 objects checked: none that the settings concern was found; check -n and -l".into());
        }
        *self.tally = tally;
        run.summary.errors = run.errors.len();
        (shown, run)
    }
}
