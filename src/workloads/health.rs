//! `requireHealthyToGrow`.

use super::rule::{Denial, Rule};
use crate::admission::{Failure, Findings};
use crate::interpreter::{Interpreter, Operation};
use crate::json::Node;

/// For a workload that goes from `before` replicas to `after`. `field` holds the count.
pub fn denial(
    interpreter: &Interpreter<'_>,
    rule: &Rule,
    stored: Node<'_>,
    (before, after): (i64, i64),
    field: &str,
    out: &mut Findings,
) -> Result<Option<Denial>, Failure> {
    if after <= before {
        return Ok(None);
    }
    if rule.spec.kinds.is_empty() && !interpreter.supports(Operation::InterpretHealth) {
        let message =
            "this kind has no health check, so it grows unchecked; give it a healthInterpretation script";
        rule.warn(out, field, message);
        return Ok(None);
    }
    if !interpreter.is_settled(stored)? {
        let message = format!(
            "the workload is not healthy, so {rule} does not let it grow (requireHealthyToGrow); fix it or wait for its rollout first"
        );
        return Ok(Some((field.into(), message)));
    }
    // Refusing this would keep an autoscaler from ever waking the workload.
    if before == 0 && after > 1 {
        let message =
            "the workload had no Pods, so its health is not known; start one replica first to check it";
        rule.warn(out, field, message);
    }
    Ok(None)
}

/// The counts of a kind that has a health script and no count, by the usual field.
pub fn plain_counts(stored: Node<'_>, proposed: Node<'_>) -> Option<(i64, i64)> {
    let count = |object: Node<'_>| object.get("spec").get("replicas").int().ok().flatten();
    count(proposed).map(|after| (count(stored).unwrap_or(1), after))
}

/// For such a kind if it lacks that field too.
pub fn warn_if_unhealthy(
    interpreter: &Interpreter<'_>,
    rule: &Rule,
    stored: Node<'_>,
    out: &mut Findings,
) -> Result<(), Failure> {
    if interpreter.supports(Operation::InterpretHealth) && !interpreter.is_settled(stored)? {
        let message = "the workload is not healthy, and its growth was not checked because its kind has no count; give it a replicaResource script";
        rule.warn(out, "spec", message);
    }
    Ok(())
}
