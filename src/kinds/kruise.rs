//! OpenKruise's CloneSet, StatefulSet and DaemonSet.

use super::common::prelude::*;
use super::kubernetes::{CONTROLLER_REVISION, REPLICAS, REVISION_HASH, SCALE, daemon_set};

const VERSION: &str = "apps.kruise.io/v1beta1";
const OLDER: &[&str] = &["v1alpha1"];

pub const KINDS: &[Row] = &[
    Row { reader: Some(clone_set), surges: true, ..with_revisions("CloneSet", "clonesets") },
    with_revisions("StatefulSet", "statefulsets"),
    daemon_set(VERSION).also_in(OLDER),
];

const fn with_revisions(name: &'static str, plural: &'static str) -> Row {
    Row {
        scale: SCALE,
        revision: REVISION_HASH,
        history: Some(CONTROLLER_REVISION),
        ..kind(VERSION, name, plural, REPLICAS)
    }
    .also_in(OLDER)
}

fn clone_set<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let strategy = workload.object.at("spec.updateStrategy")?;
    let surge = strategy.at("rollingUpdate.maxSurge")?.or(strategy.at("maxSurge")?);
    Ok(workload.size_by_paths()?.with_largest_surge([Surge::read(&surge, 0)?]))
}
