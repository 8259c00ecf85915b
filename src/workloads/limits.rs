//! `maxReplicas` and `maxResources`. A workload that is already over a limit may stay there or shrink.

use super::cap::Cap;
use super::cluster::Cluster;
use super::request_field;
use super::rule::{Denial, Rule};
use super::usage::{Total, Usage, pod_arithmetic};
use crate::kinds::Size;

/// The most Pods that the rule allows, if `after` has more.
pub fn allowed_if_over(rule: &Rule, before: Option<&Size<'_>>, after: &Size<'_>) -> Option<i64> {
    let allowed = before.map_or(0, Size::pods).max(rule.spec.max_replicas?.into());
    let loses_ceiling =
        after.unbounded().is_some() && before.is_none_or(|before| before.unbounded().is_none());
    (after.pods() > allowed || loses_ceiling).then_some(allowed)
}

/// The field that adds the most Pods.
pub fn count_field<'s>(size: &'s Size<'_>) -> &'s str {
    let changeable = size.sets.iter().rev().filter(|set| !set.count_field.is_empty());
    changeable.max_by_key(|set| (!set.has_ceiling, set.count)).map_or("spec", |set| &set.count_field)
}

pub fn replica_denial(rule: &Rule, before: Option<&Size<'_>>, after: &Size<'_>) -> Option<Denial> {
    let allowed = allowed_if_over(rule, before, after)?;
    let limit = format!("the {} that {rule} allows (maxReplicas)", rule.spec.max_replicas?);
    let is_sum = after.reported_pods.is_none()
        && (after.sets.len() > 1 || after.sets.iter().any(|set| set.factors.len() > 1));
    let sum = if is_sum { format!(": {}", pod_arithmetic(after)) } else { String::new() };
    let message = match after.unbounded() {
        Some(_) => {
            format!("the replicas have no ceiling, so they are more than {limit}{sum}; {SET_A_CEILING}")
        }
        None => format!("{} replicas are more than {limit}{sum}; ask for {allowed} or fewer", after.pods()),
    };
    Some((count_field(after).into(), message))
}

pub const SET_A_CEILING: &str = "set this field so that the number of Pods has a ceiling";

/// Whether `total` is over the cap, and also more than the stored workload has.
pub fn is_new_excess(cap: &Cap, before: Option<&Usage<'_>>, total: &Total<'_>) -> bool {
    total.is_over_cap()
        && before.map(|before| before.total(cap)).is_none_or(|before| {
            total.nanos > before.nanos || total.unbounded().is_some() && before.unbounded().is_none()
        })
}

pub fn resource_denials(
    cluster: &Cluster<'_>,
    rule: &Rule,
    before: Option<&Usage<'_>>,
    after: &Usage<'_>,
) -> Vec<Denial> {
    let totals = rule.caps.iter().map(|cap| (cap, after.total(cap)));
    let denial = |(cap, total): (&Cap, Total<'_>)| {
        let excess =
            format!("request {} of {} in total, more than {}", total.amount(), cap.name, rule.limit(cap));
        let sum = total.arithmetic();
        let Some((set, each)) = total.oversized_pod() else {
            let advice = total.unbounded().map_or("lower the replicas or their requests", |_| SET_A_CEILING);
            return (total.field().into(), format!("the replicas {excess}: {sum}; {advice}"));
        };
        let (field, advice) = request_field::find(cluster, set, cap);
        match each == total.nanos && set.name.is_empty() {
            true => (field, format!("the Pod's containers {excess}; {advice}")),
            false => (field, format!("the Pods {excess}: {sum}; one Pod alone is too large, so {advice}")),
        }
    };
    totals.filter(|(cap, total)| is_new_excess(cap, before, total)).map(denial).collect()
}
