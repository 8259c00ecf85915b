//! What `scan` and `size --live` share: the way to a cluster, its policies, and the Pods that hold its devices.

mod client;
mod kubeconfig;
mod proxy;
mod reads;
mod whole;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use clap::ValueHint;
use rayon::prelude::*;
use serde_json::value::RawValue;
use tidewaiter::json::{Document, Node};
use tidewaiter::k8s::{Selector, SelectorError};
use tidewaiter::offline::holders::{Holder, Survey, is_live_with_devices};
use tidewaiter::offline::{Policy, Problem};

pub use self::client::{Client, Resource};
pub use self::reads::LiveCluster;

#[derive(Default, PartialEq, clap::Args)]
pub struct Target {
    /// The kubeconfig file [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Only the objects whose labels match, such as team=vision, and the owners of such Pods
    #[arg(short = 'l', long, value_name = "SELECTOR", value_parser = parse_selector)]
    pub selector: Option<String>,
}

fn parse_selector(text: &str) -> Result<String, SelectorError> {
    text.parse::<Selector>().map(|_| text.into())
}

impl Target {
    pub fn connect(&self) -> anyhow::Result<Client> {
        let config = kubeconfig::load(self.kubeconfig.as_deref(), self.context.as_deref());
        Client::connect(config.context("cannot use the kubeconfig")?)
    }

    /// The workloads that hold devices, by namespace, kind and name. With `judge`, each has its verdict.
    pub fn holders(
        &self,
        (client, survey): (&Client, &Survey),
        namespace: Option<&str>,
        judge: bool,
        errors: &mut Vec<Problem>,
    ) -> Vec<Holder> {
        // A workload's Pods all count, so the selector is not sent.
        let mut by_namespace = BTreeMap::<String, Vec<_>>::new();
        let listed = client.each_pod(namespace, None, |pod| {
            if is_live_with_devices(pod.root()) {
                by_namespace.entry(metadata(pod.root(), "namespace")).or_default().push(pod);
            }
        });
        if let Err(cause) = listed {
            errors.push(Problem::general(format!("the running Pods were not counted: {cause}")));
            return Vec::new();
        }
        let selector = self.selector.as_deref().and_then(|text| text.parse().ok()).unwrap_or_default();
        let found: Vec<_> = by_namespace
            .into_par_iter()
            .flat_map_iter(|(_, pods)| survey.holders(&pods, &selector, judge))
            .collect();
        found
            .into_iter()
            .filter_map(|holder| holder.map_err(|problem| add_error(errors, problem)).ok())
            .collect()
    }
}

/// The objects of a namespace can all have the same problem, which is then added once.
pub fn add_error(errors: &mut Vec<Problem>, problem: Problem) {
    if !problem.file.is_empty() || !errors.contains(&problem) {
        errors.push(problem);
    }
}

/// A text in an object's metadata. Empty if it has none.
pub fn metadata(object: Node<'_>, key: &str) -> String {
    object.get("metadata").get(key).text_or_empty().into()
}

/// The cluster's policies whose module has this project's name. `None` if there are none.
pub fn installed_policies(
    client: &Client,
    namespace: Option<&str>,
) -> anyhow::Result<Option<Result<Policy, Vec<Problem>>>> {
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
    let json = serde_json::to_vec(&policies)?;
    Ok((!policies.is_empty()).then(|| Policy::read(("the installed policies", &json))))
}
