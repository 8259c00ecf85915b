//! Updates that must never get stuck, told from the two objects alone.

use crate::json::{Kind, Node};

/// Whether an update touches only what garbage collection and the API server keep in `metadata`.
pub fn is_bookkeeping(old: Node<'_>, new: Node<'_>) -> bool {
    const KEYS: [&str; 5] =
        ["finalizers", "ownerReferences", "managedFields", "resourceVersion", "generation"];
    let metadata = old.field("metadata").ok().zip(new.field("metadata").ok());
    old.same_except(new, &["metadata", "status"])
        && metadata.is_some_and(|(old, new)| old.same_except(new, &KEYS))
}

/// Whether an update lets a terminating object go, or outside `metadata` only lowers whole numbers.
pub fn is_harmless(old: Node<'_>, new: Node<'_>) -> bool {
    let finalizers =
        |object: Node<'_>| Some(object.at(&["metadata", "finalizers"]).ok()?.items().ok()?.count());
    let terminating = old.at(&["metadata", "deletionTimestamp"]).is_ok_and(|time| !time.is_null());
    terminating && finalizers(new) < finalizers(old)
        || old.same_except(new, &["metadata", "status", "spec"])
            && matches!((old.field("spec"), new.field("spec")), (Ok(old), Ok(new)) if only_lowers_spec(old, new))
}

/// A suspended workload counts in full, so `suspend` changes no size. Kubeflow has it under `runPolicy`.
fn only_lowers_spec(old: Node<'_>, new: Node<'_>) -> bool {
    old.same_as(new)
        || old.all_pairs(new, &["suspend", "runPolicy"], &only_lowers)
            && old.get("runPolicy").all_pairs(new.get("runPolicy"), &["suspend"], &only_lowers)
}

fn only_lowers(old: Node<'_>, new: Node<'_>) -> bool {
    match (old.kind(), new.kind()) {
        (Kind::Number, Kind::Number) => {
            old.same_as(new)
                || matches!((old.int(), new.int()), (Ok(Some(old)), Ok(Some(new))) if (0..=old).contains(&new))
        }
        (Kind::List, Kind::List) | (Kind::Object, Kind::Object) => old.all_pairs(new, &[], &only_lowers),
        _ => old.same_as(new),
    }
}
