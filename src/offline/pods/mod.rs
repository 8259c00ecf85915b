//! The Pods of a file such as `kubectl get pods,services -o json` prints.

mod source;

use std::borrow::Cow;

use serde::Serialize;
pub use source::Source;
use source::{Item, Items};
use ts_rs::TS;

use super::{Executor, File, Problem, Sequential, keep_ok};
use crate::json::{self, Document, Node};
use crate::pods::{ListQuery, Page, Pod, Status};

/// What a table shows of a Pod.
#[derive(Debug, Clone)]
pub struct Columns<'a> {
    /// Empty if the Pod states none.
    pub namespace: Cow<'a, str>,
    /// `metadata.name`.
    pub name: Cow<'a, str>,
    /// Empty if the Pod is not scheduled.
    pub node: Cow<'a, str>,
    /// Empty if the Pod has no address.
    pub ip: Cow<'a, str>,
    /// When it was created, in seconds since the Unix epoch.
    pub created: Option<i64>,
    /// The reason of its last exit, such as `OOMKilled`. Empty if there is none.
    pub last_exit: String,
    /// READY, STATUS and the rest.
    pub status: Status,
}

impl<'a> Columns<'a> {
    /// Reads a Pod.
    pub fn read(root: Node<'a>) -> Result<Self, json::Error> {
        Self::of(&Pod::read(root)?, root)
    }

    fn of(pod: &Pod<'a>, root: Node<'a>) -> Result<Self, json::Error> {
        Ok(Self {
            ip: root.at(&["status", "podIP"])?.text()?,
            node: root.at(&["spec", "nodeName"])?.text()?,
            created: pod.created()?,
            namespace: pod.namespace()?,
            name: pod.name()?,
            last_exit: pod.last_exit_reason().into(),
            status: pod.status(),
        })
    }
}

/// The Pods that a query selects from a file.
pub struct Listing<'a> {
    /// The JSON text of each Pod. `None` if the file has problems and no object that can be read.
    pub page: Option<Page<&'a str>>,
    /// The documents, Pods and Services that could not be read.
    pub problems: Vec<Problem>,
    /// Whether the query selects by Service and the file has no Service.
    pub lacks_services: bool,
}

impl Source<'_> {
    /// Filters, sorts and pages the Pods. Only the text and the sort key of a selected Pod stay in memory.
    pub fn list(&self, mut query: ListQuery, executor: &impl Executor) -> Listing<'_> {
        let Items { items, mut problems } = self.items();
        if items.is_empty() && !problems.is_empty() {
            return Listing { page: None, problems, lacks_services: false };
        }
        let mut lacks_services = false;
        if query.needs_services() {
            let services = executor.flat_map(&items, |item| is_service(item).then_some(item));
            lacks_services = services.is_empty();
            for service in services {
                let added = Document::parse(service.json).and_then(|parsed| query.add_service(parsed.root()));
                problems.extend(added.err().map(|error| self.problem(service, &error)));
            }
        }
        let selected = self.filter_map_pods(&items, executor, &mut problems, |item, pod, columns| {
            Ok(query.select(pod, &columns.status)?.map(|key| (key, item.json)))
        });
        Listing { page: Some(query.page(selected)), problems, lacks_services }
    }

    /// Calls `each` for every Pod among `items`. A Pod that cannot be read is added to `problems`.
    fn filter_map_pods<'s, T: Send>(
        &self,
        items: &[Item<'s>],
        executor: &impl Executor,
        problems: &mut Vec<Problem>,
        each: impl Fn(&Item<'s>, &Pod<'_>, Columns<'_>) -> Result<Option<T>, json::Error> + Sync,
    ) -> Vec<T> {
        let read = |item: &Item<'s>| {
            let parsed = Document::parse(item.json)?;
            if !item.is("Pod", parsed.root())? {
                return Ok(None);
            }
            let pod = Pod::read(parsed.root())?;
            each(item, &pod, Columns::of(&pod, parsed.root())?)
        };
        let read = |item| read(item).map_err(|error| self.problem(item, &error)).transpose();
        keep_ok(executor.flat_map(items, read), problems)
    }
}

fn is_service(item: &Item<'_>) -> bool {
    Document::parse(item.json).is_ok_and(|parsed| item.is("Service", parsed.root()) == Ok(true))
}

/// All Pods of a file.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct PodTable {
    /// In the order of the file.
    pub pods: Vec<PodRow>,
    /// The documents and Pods that could not be read.
    pub errors: Vec<Problem>,
}

/// One Pod, with its place in the file.
#[derive(Debug, Clone, Serialize, TS)]
pub struct PodRow {
    /// The line on which it starts.
    pub line: usize,
    /// Empty if the Pod states none.
    pub namespace: String,
    /// `metadata.name`.
    pub name: String,
    /// Empty if the Pod is not scheduled.
    pub node: String,
    /// READY, STATUS and the rest.
    #[serde(flatten)]
    pub status: Status,
}

/// Reads all Pods of a file.
pub fn table(file: File<'_>) -> PodTable {
    let source = match Source::read(file, &Sequential) {
        Ok(source) => source,
        Err(problem) => return PodTable { pods: Vec::new(), errors: vec![problem] },
    };
    let Items { items, problems: mut errors } = source.items();
    let pods = source.filter_map_pods(&items, &Sequential, &mut errors, |item, _, columns| {
        Ok(Some(PodRow {
            line: source.line(item),
            namespace: columns.namespace.into(),
            name: columns.name.into(),
            node: columns.node.into(),
            status: columns.status,
        }))
    });
    PodTable { pods, errors }
}
