//! The sizes of the kinds that paths alone cannot describe. Each follows its operator's source.

pub mod app_wrapper;
pub mod flink;
pub mod keda;
pub mod knative;
pub mod kserve;
pub mod kubeflow;
pub mod leader_worker;
pub mod ray;
pub mod repeats;
pub mod rollout;
pub mod spark;

use super::field::Field;
use super::{PodSet, Size, SizeError, Sizing, WorkloadKind};
use crate::json::Error;
use crate::k8s::pod_resources::{Container, PodResources};

/// `dividend / divisor`, rounded up. A divisor below 1 counts as 1.
fn div_ceil(dividend: i64, divisor: i64) -> i64 {
    let divisor = divisor.max(1);
    dividend / divisor + i64::from(dividend % divisor > 0)
}

/// The candidate with the largest count. The first one wins a tie.
fn largest<'a>(
    first: (i64, Field<'a>),
    others: impl IntoIterator<Item = (Option<i64>, Field<'a>)>,
) -> (i64, Field<'a>) {
    others.into_iter().fold(first, |most, (count, field)| match count {
        Some(count) if count > most.0 => (count, field),
        _ => most,
    })
}
