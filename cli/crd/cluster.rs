//! The CRDs and the stored objects of a live cluster.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Context;
use clap::ValueHint;
use serde_json::value::RawValue;
use tidewaiter::json::{Document, Node};
use tidewaiter::offline::crd_diff::{API_VERSION, CrdDiff, KIND, Listing};
use tidewaiter::offline::{Inputs, Problem};

use crate::live::{self, Client, Target};

#[derive(clap::Args)]
pub struct Cluster {
    /// The kubeconfig file for `cluster:` [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    #[arg(skip)]
    client: OnceCell<Client>,
}

/// A CRD's name is its plural, a dot and its group.
fn group_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, group)| group)
}

impl Cluster {
    fn client(&self) -> anyhow::Result<&Client> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let client = Target::whole(self.kubeconfig.clone(), self.context.clone()).connect()?;
        Ok(self.client.get_or_init(|| client))
    }

    /// The CRDs that those with `names` replace. Several stand for a whole release, so they replace all in their groups.
    pub fn crds(&self, names: &[&str]) -> anyhow::Result<Inputs> {
        let groups =
            HashSet::<_>::from_iter(names.iter().map(|name| group_of(name)).filter(|_| names.len() > 1));
        let is_replaced = |crd: &RawValue| {
            let name = Document::parse(crd.get()).map(|crd| live::metadata(crd.root(), "name"));
            name.is_ok_and(|name| groups.contains(group_of(&name)) || names.contains(&&*name))
        };
        let (client, mut crds) = (self.client()?, Vec::new());
        let resource =
            client.resource(API_VERSION, KIND)?.context("the cluster serves no CustomResourceDefinitions")?;
        client
            .list(&resource, None, None, |page| {
                crds.extend(page.items.into_iter().filter(|crd| is_replaced(crd)))
            })
            .context("cannot list the cluster's CustomResourceDefinitions")?;
        let items = serde_json::to_string(&crds)?;
        let list = format!(r#"{{"apiVersion":"{API_VERSION}","kind":"{KIND}List","items":{items}}}"#);
        Ok(Inputs::read(("cluster", list.as_bytes())))
    }

    /// Only one page of objects is in memory at a time.
    pub fn count(&self, diff: &mut CrdDiff) -> anyhow::Result<()> {
        let client = self.client()?;
        for crd in &mut diff.crds {
            for listing in crd.listings() {
                let Listing { api_version, kind } = &listing;
                let counted = match client.resource(api_version, kind) {
                    Ok(Some(resource)) => crd.count_listed(&listing, |each: &mut dyn FnMut(Node<'_>)| {
                        let mut result = Ok(());
                        client.list(&resource, None, None, |page| {
                            for item in page.items {
                                Document::parse(item.get()).map_or_else(
                                    |error| result = Err(error.into()),
                                    |object| each(object.root()),
                                );
                            }
                        })?;
                        result
                    }),
                    Ok(None) => {
                        diff.notes.push(format!(
                            "the cluster does not serve {api_version} {kind}, so none was counted"
                        ));
                        continue;
                    }
                    Err(error) => Err(error),
                };
                if let Err(cause) = counted {
                    diff.errors.push(Problem::general(format!(
                        "the objects of {api_version} {kind} were not counted: {cause}"
                    )));
                }
            }
        }
        Ok(())
    }
}
