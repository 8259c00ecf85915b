//! A workload's size in every resource, for `tidewaiter size` and the playground.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::cap::{self, Cap};
use super::cluster::Cluster;
use super::counter::Counter;
use super::uncounted;
use super::usage::{Usage, count_text};
use crate::admission::{Code, Context, Failure};
use crate::interpreter::Interpreters;
use crate::k8s::Quantity;
use crate::kinds::{NoteKind, Pods, Requests};

/// The most that one workload can run by its own spec.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SizeReport {
    /// The sets of identical Pods, and then the claims that they share.
    pub pod_sets: Vec<PodSetSize>,
    /// The number of Pods. Null if it has no ceiling.
    pub pods: Option<i64>,
    /// For each resource, a quantity or `unbounded`. It includes the `combinedResources` that are used.
    #[ts(type = "Record<string, string>")]
    pub total: BTreeMap<String, String>,
    /// False if an object or an interpreter that the count needs is missing. A warning then names it.
    pub counted: bool,
    /// What the total leaves out.
    pub warnings: Vec<String>,
}

/// One term of a workload's size.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PodSetSize {
    /// Such as `head` or `group big`.
    pub name: String,
    /// The most Pods. Null if there is no ceiling.
    pub count: Option<i64>,
    /// How the count comes about, such as `3 × 2 hosts = 6`.
    pub arithmetic: String,
    /// The field that decides the count, or that would give it a ceiling. Empty if the count is fixed.
    pub count_field: String,
    /// What one Pod requests, after aliases, claims and LimitRanges.
    #[ts(type = "Record<string, string>")]
    pub requests: BTreeMap<String, String>,
}

/// Measures the object of a request. `None` if it is not a workload.
pub fn measure(cx: Context<'_>) -> Result<Option<SizeReport>, Failure> {
    let (api_version, kind, object) = (cx.request.api_version(), &*cx.request.kind, cx.request.object()?);
    let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
    let interpreter = interpreters.for_row(&api_version, kind, cx.kind.copied())?;
    if !super::keys::MAX_RESOURCES.works_with(&interpreter) {
        let runs_pods =
            !Requests::anywhere_in(object).is_empty() && !uncounted::is_counted_elsewhere(cx.request, object);
        return Ok(runs_pods.then(|| {
            not_counted([format!(
                "{api_version} {kind} is not a known kind; describe the kind in workloadKinds"
            )])
        }));
    }
    let cluster = Cluster::new(cx, &interpreters)?;
    let counter = Counter::new(&cluster, None);
    match counter.size(&interpreter, object).and_then(|size| counter.usage(size)) {
        Ok(usage) => {
            let claims = usage
                .missing_claims
                .values()
                .map(|claim| format!("{}: {}", claim.field, claim.for_workload()));
            let others = usage.notes.iter().filter(|note| note.kind == NoteKind::Missing);
            let missing =
                Vec::from_iter(claims.chain(others.map(|note| format!("{}: {}", note.field, note.message))));
            Ok(Some(if missing.is_empty() { tabulate(cx, &usage)? } else { not_counted(missing) }))
        }
        Err(Failure::Other { code: Code::Forbidden, field, message }) if !field.is_empty() => {
            Ok(Some(not_counted([format!("{field}: {message}")])))
        }
        Err(failure) => Err(failure),
    }
}

fn not_counted(reasons: impl IntoIterator<Item = String>) -> SizeReport {
    SizeReport { pods: Some(0), warnings: Vec::from_iter(reasons), ..SizeReport::default() }
}

fn tabulate(cx: Context<'_>, usage: &Usage<'_>) -> Result<SizeReport, Failure> {
    let caps = columns(cx, usage)?;
    let pod_sets = usage.rows().map(|(set, demand)| {
        let amounts = caps.iter().map(|cap| (cap, cap.amount(demand)));
        PodSetSize {
            name: if set.name.is_empty() { "pods".into() } else { set.name.clone() },
            count: set.has_ceiling.then_some(set.count),
            arithmetic: arithmetic(set),
            count_field: set.count_field.clone(),
            requests: amounts
                .filter(|(_, each)| *each > 0)
                .map(|(cap, each)| (cap.name.clone(), cap.quantity(each).to_string()))
                .collect(),
        }
    });
    let total = caps.iter().map(|cap| {
        let total = usage.total(cap);
        (
            cap.name.clone(),
            match total.nanos {
                _ if total.unbounded().is_some() => "unbounded".into(),
                i128::MAX => total.amount(),
                nanos => cap.quantity(nanos).to_string(),
            },
        )
    });
    let notes = usage.notes.iter().map(|note| match note.field.as_str() {
        "" => note.message.clone(),
        field => format!("{field}: {}", note.message),
    });
    let unbounded = usage.size.sets.iter().filter(|set| !set.has_ceiling);
    let unbounded = unbounded.map(|set| format!("{}: {}", set.count_field, super::limits::SET_A_CEILING));
    Ok(SizeReport {
        pod_sets: pod_sets.collect(),
        pods: usage.size.unbounded().is_none().then(|| usage.size.pods()),
        total: total.collect(),
        counted: true,
        warnings: unbounded.chain(notes).collect(),
    })
}

fn arithmetic(set: &Pods<'_>) -> String {
    match count_text(set) {
        text if !set.has_ceiling || text == set.count.to_string() => text,
        text if set.factors.iter().filter(|(factor, _)| *factor != 1).count() > 1 => {
            format!("{text} = {}", set.count)
        }
        text => format!("1 × {text} = {}", set.count),
    }
}

/// A cap of 0 for each resource that a Pod set requests, and for each combined one that covers any of them.
pub(super) fn columns(cx: Context<'_>, usage: &Usage<'_>) -> Result<Vec<Cap>, Failure> {
    let combined = cap::Combined::new(cx.settings);
    let mut formats = BTreeMap::new();
    for (_, demand) in usage.rows() {
        for amount in demand.resources.iter().chain(demand.claims.iter().flat_map(|claim| claim.amounts())) {
            amount
                .real_names()
                .for_each(|name| _ = formats.entry(name.to_owned()).or_insert(amount.quantity.format()));
        }
    }
    formats.extend(combined.names().map(|name| (name.into(), crate::k8s::Format::Decimal)));
    let mut caps = Vec::new();
    for (name, format) in formats {
        let cap = Cap::new(&name, Quantity::from_nanos(0, format), &combined)?;

        caps.extend(usage.rows().any(|(_, demand)| cap.amount(demand) > 0).then_some(cap));
    }
    Ok(caps)
}
