//! Kinds whose Pods can run several times over, with nothing in the spec that says how often.

use super::{Field, Size, SizeError, Sizing, WorkloadKind};

pub fn daemon_set(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let mut size = kind.pod_sets.size(object)?;
    let message = "a DaemonSet runs one Pod on each node, and only one was counted; limit its nodes with a nodeSelector";
    size.note_repeat(&object.path_of("spec.template"), message);
    Ok(size)
}

pub fn cron_job(kind: &WorkloadKind<'_>, object: &Field<'_>, _: &dyn Sizing) -> Result<Size, SizeError> {
    let (mut size, policy) = (kind.pod_sets.size(object)?, object.at("spec.concurrencyPolicy")?);
    if !policy.node.is("Forbid") && !policy.node.is("Replace") {
        size.note_repeat(
            &policy.path,
            "runs may overlap, and only one was counted; set this to Forbid or Replace",
        );
    }
    Ok(size)
}
