//! The released items of `tidewaiter::pods`.

use std::borrow::Cow;
use std::fmt::{Debug, Display};

use serde::Serialize;
use tidewaiter::json::Node;
use tidewaiter::k8s::SelectorError;
use tidewaiter::pods::{ListError, ListQuery, Page, Pod, SortKey, StatusType};
use tidewaiter::{json, pods};

use super::AutoTraits;

implements!(ListError: Clone + Debug + Display + Eq + From<SelectorError> + PartialEq + std::error::Error + AutoTraits);

fn list_error_variants(this: ListError) {
    match this {
        ListError::UnknownFilter(value) => {
            let _: String = value;
        }
        ListError::Selector(value) => {
            let _: SelectorError = value;
        }
        ListError::NotABoolean => {}
        _ => {}
    }
}

implements!(ListQuery: Clone + Debug + Default + AutoTraits);

fn list_query_new(namespace: &str) -> ListQuery {
    ListQuery::new(namespace)
}

fn list_query_set(this: &mut ListQuery, parameter: &str, value: &str) -> Result<(), ListError> {
    ListQuery::set(this, parameter, value)
}

fn list_query_needs_services(this: &ListQuery) -> bool {
    ListQuery::needs_services(this)
}

fn list_query_add_service(this: &mut ListQuery, service: Node<'_>) -> Result<(), json::Error> {
    ListQuery::add_service(this, service)
}

fn list_query_select(
    this: &ListQuery,
    pod: &Pod<'_>,
    status: &pods::Status,
) -> Result<Option<SortKey>, json::Error> {
    ListQuery::select(this, pod, status)
}

fn list_query_page<T>(this: &ListQuery, selected: Vec<(SortKey, T)>) -> Page<T> {
    ListQuery::page(this, selected)
}

implements!(Page<u8>: Clone + Debug + Eq + PartialEq + AutoTraits);

fn page_literal<T>(items: Vec<T>, total_items: usize) -> Page<T> {
    Page { items, total_items }
}

implements!(Pod<'static>: Debug + AutoTraits);

fn pod_read<'a>(pod: Node<'a>) -> Result<Pod<'a>, json::Error> {
    Pod::read(pod)
}

fn pod_name<'a>(this: &Pod<'a>) -> Result<Cow<'a, str>, json::Error> {
    Pod::name(this)
}

fn pod_namespace<'a>(this: &Pod<'a>) -> Result<Cow<'a, str>, json::Error> {
    Pod::namespace(this)
}

fn pod_created<'a>(this: &Pod<'a>) -> Result<Option<i64>, json::Error> {
    Pod::created(this)
}

fn pod_status<'t>(this: &Pod<'t>) -> pods::Status {
    Pod::status(this)
}

implements!(SortKey: Clone + Debug + Eq + Ord + PartialEq + PartialOrd + AutoTraits);

implements!(pods::Status: Clone + Debug + Eq + PartialEq + Serialize + AutoTraits);

fn pods_status_public_fields(this: pods::Status) {
    let _: String = this.status;
    let _: String = this.ready;
    let _: i64 = this.restarts;
    let _: StatusType = this.kind;
    let _: bool = this.failing;
}

implements!(StatusType: Clone + Copy + Debug + Eq + PartialEq + Serialize + AutoTraits);

fn status_type_variants(this: StatusType) {
    match this {
        StatusType::Running => {}
        StatusType::Error => {}
        StatusType::Completed => {}
        StatusType::Waiting => {}
    }
}

fn status_type_name(this: StatusType) -> &'static str {
    StatusType::name(this)
}
