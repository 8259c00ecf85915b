//! Filtering, sorting and paging Pods with KubeSphere's query parameters.
//!
//! See `pkg/models/resources/v1alpha3` in kubesphere/kubesphere 3.

use std::collections::BTreeMap;

use super::filter::Filter;
use super::{Pod, Status};
use crate::json::{Error, Node};
use crate::k8s::SelectorError;
use crate::suggest;

const PARAMETERS: [&str; 23] = [
    "page",
    "limit",
    "sortBy",
    "ascending",
    "labelSelector",
    "name",
    "names",
    "namespace",
    "uid",
    "nodeName",
    "phase",
    "status",
    "failing",
    "lastExit",
    "pvcName",
    "serviceName",
    "ownerKind",
    "ownerReference",
    "label",
    "annotation",
    "alias",
    "nameAndAlias",
    "podIP",
];

/// A parameter that cannot be used. KubeSphere itself would silently match all Pods or none.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ListError {
    /// No filter has this name.
    #[error("unknown filter {}; {}", suggest::quoted(.0), suggest::hint(.0, &PARAMETERS))]
    UnknownFilter(String),
    /// A selector does not parse.
    #[error(transparent)]
    Selector(#[from] SelectorError),
    /// `failing` is neither true nor false.
    #[error("expected true or false")]
    NotABoolean,
}

/// A list request. Give it the parameters, then the Services, then one Pod at a time.
#[derive(Debug, Clone, Default)]
pub struct ListQuery {
    namespace: Option<Filter>,
    /// Keyed by parameter name, so that the last value wins if a parameter is repeated.
    filters: BTreeMap<String, Filter>,
    service_name: Option<String>,
    /// The Service of that name in each namespace.
    services: BTreeMap<String, Filter>,
    /// What Pods are sorted by, before their names.
    sort_by: String,
    ascending: bool,
    limit: Option<i64>,
    page: Option<i64>,
}

/// A matching Pod's place in the order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey(Box<str>, Option<i64>, Box<str>);

/// One page of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<T> {
    /// The page's items, in order.
    pub items: Vec<T>,
    /// How many items matched, before paging.
    pub total_items: usize,
}

impl ListQuery {
    /// A list of all Pods of `namespace`, or of every namespace if it is empty.
    pub fn new(namespace: &str) -> Self {
        let namespace =
            (!namespace.is_empty()).then(|| Filter::Metadata("namespace", vec![namespace.into()]));
        Self { namespace, ..Self::default() }
    }

    /// Sets one of KubeSphere's query parameters.
    pub fn set(&mut self, parameter: &str, value: &str) -> Result<(), ListError> {
        match parameter {
            "page" => self.page = value.parse().ok(),
            "limit" => self.limit = value.parse().ok().filter(|limit| *limit != -1),
            "sortBy" => self.sort_by = value.into(),
            "ascending" => self.ascending = matches!(value, "1" | "t" | "T" | "true" | "True" | "TRUE"),
            "serviceName" => self.service_name = Some(value.into()),
            _ => {
                self.filters.insert(parameter.into(), filter(parameter, value)?);
            }
        }
        Ok(())
    }

    /// Selects any of these STATUS texts or types, in any letter case. KubeSphere's `status` is one exact text.
    pub fn set_statuses(&mut self, statuses: Vec<String>) {
        self.filters.insert("status".into(), Filter::StatusInAnyCase(statuses));
    }

    /// Selects any of these phases.
    pub fn set_phases(&mut self, phases: Vec<String>) {
        self.filters.insert("phase".into(), Filter::Phase(phases));
    }

    /// Whether the result depends on Services.
    pub(crate) fn needs_services(&self) -> bool {
        self.service_name.is_some()
    }

    /// Remembers a Service, if `serviceName` names it.
    pub(crate) fn add_service(&mut self, service: Node<'_>) -> Result<(), Error> {
        let [name, namespace] = service.field("metadata")?.fields(["name", "namespace"])?;
        if self.service_name.as_ref().is_some_and(|wanted| name.is(wanted))
            && let Some(filter) = Filter::behind(service)?
        {
            self.services.insert(namespace.text()?.into(), filter);
        }
        Ok(())
    }

    /// The Pod's place in the order, if it matches.
    pub(crate) fn select(&self, pod: &Pod<'_>, status: &Status) -> Result<Option<SortKey>, Error> {
        let service = self.services.get(&*pod.namespace()?);
        let filters = self.namespace.iter().chain(self.filters.values()).chain(service);
        if self.needs_services() && service.is_none() || !Filter::all(filters, pod, status)? {
            return Ok(None);
        }
        let (text, number) = match &*self.sort_by {
            "name" => ("", None),
            "restarts" => ("", Some(status.restarts)),
            "lastExit" => (pod.last_exit_reason(), Some(status.restarts)),
            _ => ("", pod.created()?),
        };
        Ok(Some(SortKey(text.into(), number, pod.name()?.into())))
    }

    /// Sorts the selected items and returns the requested page. Items with equal keys keep their order.
    pub(crate) fn page<T>(&self, mut selected: Vec<(SortKey, T)>) -> Page<T> {
        selected.sort_by(|(a, _), (b, _)| if self.ascending { a.cmp(b) } else { b.cmp(a) });
        let total_items = selected.len();
        let clamped = |count: i64| usize::try_from(count).unwrap_or(usize::MAX);
        let (skip, take) = match (self.limit, self.page.unwrap_or(1)) {
            (None, _) => (0, total_items),
            (Some(limit @ 1..), page @ 1..) => (clamped(limit.saturating_mul(page - 1)), clamped(limit)),
            _ => (0, 0),
        };
        Page {
            items: selected.into_iter().skip(skip).take(take).map(|(_, item)| item).collect(),
            total_items,
        }
    }
}

fn filter(parameter: &str, value: &str) -> Result<Filter, ListError> {
    let one = || vec![value.to_owned()];
    Ok(match parameter {
        "labelSelector" | "label" => Filter::Selector("labels", value.parse()?),
        "annotation" => Filter::Selector("annotations", value.parse()?),
        "name" => Filter::NameContains(value.into()),
        "names" => Filter::Metadata("name", value.split(',').map(String::from).collect()),
        "namespace" => Filter::Metadata("namespace", one()),
        "uid" => Filter::Metadata("uid", one()),
        "nodeName" => Filter::NodeName(one()),
        "phase" => Filter::Phase(one()),
        "status" => Filter::Status(one()),
        "failing" => Filter::Failing(value.parse().map_err(|_| ListError::NotABoolean)?),
        "lastExit" => Filter::LastExit(value.split(',').map(|reason| reason.trim().into()).collect()),
        "pvcName" => Filter::PvcName(one()),
        "ownerKind" => Filter::Owner("kind", one()),
        "ownerReference" => Filter::Owner("uid", one()),
        "alias" => Filter::AliasContains(value.into()),
        "nameAndAlias" => Filter::NameOrAliasContains(value.into()),
        "podIP" => Filter::IpContains(value.into()),
        _ => return Err(ListError::UnknownFilter(parameter.into())),
    })
}

/// Answers the `podList` query.
pub(crate) fn query(request: Node<'_>) -> Result<String, Error> {
    let [services, namespace, params] = request.fields(["services", "namespace", "params"])?;
    let mut query = ListQuery::new(&namespace.text()?);
    for (parameter, value) in params.sorted()? {
        query.set(&parameter, &value.text()?).map_err(|error| value.error(error))?;
    }
    for service in services.items()? {
        query.add_service(service)?;
    }
    let mut selected = Vec::new();
    for node in request.require("pods")?.items()? {
        let pod = if node.is_null() { Err(node.mistyped("a Pod")) } else { Pod::read(node) }?;
        if let Some(key) = query.select(&pod, &pod.status())? {
            selected.push((key, node.raw()));
        }
    }
    let Page { items, total_items } = query.page(selected);
    Ok(format!(r#"{{"items":[{}],"totalItems":{total_items}}}"#, items.join(",")))
}
