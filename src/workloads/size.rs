//! How big a workload is.

use crate::interpreter::{Error, Interpreter, Operation, Replicas};
use crate::json::Node;
use crate::k8s::{Format, Quantity};

/// A workload's replicas and what they request.
#[derive(Debug, Clone, Default)]
pub struct Size {
    pub replicas: i64,
    /// Each kind of Pod.
    parts: Vec<Replicas>,
}

impl Size {
    /// A count with no requests.
    pub fn bare(replicas: i64) -> Self {
        Self { replicas, parts: Vec::new() }
    }

    /// The count comes from InterpretReplica and the requests from InterpretComponent, and each
    /// stands in where the other is missing.
    pub fn of(interpreter: &Interpreter<'_>, object: Node<'_>) -> Result<Self, Error> {
        let has_components = interpreter.supports(Operation::InterpretComponent);
        let components = if has_components { interpreter.components(object)? } else { Vec::new() };
        let mut parts: Vec<_> = components.into_iter().map(|component| component.replicas).collect();
        if has_components && !interpreter.supports(Operation::InterpretReplica) {
            return Ok(Self { replicas: parts.iter().map(|part| part.count.max(0)).sum(), parts });
        }
        let whole = interpreter.replicas(object)?;
        let replicas = whole.count.max(0);
        if parts.is_empty() {
            parts.push(whole);
        }
        Ok(Self { replicas, parts })
    }

    /// The total request under any of `names`. Negative figures do not offset others, and it saturates.
    pub fn total(&self, names: &[&str], format: Format) -> Quantity {
        let each = |part: &Replicas| {
            let amounts = names.iter().filter_map(|name| part.requests.get(*name));
            amounts.fold(0_i128, |sum, amount| sum.saturating_add(amount.nanos().max(0)))
        };
        let sum = self.parts.iter().fold(0_i128, |sum, part| {
            sum.saturating_add(each(part).saturating_mul(part.count.max(0).into()))
        });
        Quantity::from_nanos(sum, format)
    }

    /// The size once a scalable field goes `from` one count `to` another, when nothing says which
    /// field that is. Every part that it could be is taken to grow.
    pub fn scaled(&self, from: i64, to: i64) -> Self {
        let added = to.saturating_sub(from);
        let mut scaled =
            Self { replicas: self.replicas.saturating_add(added).max(to), parts: self.parts.clone() };
        let identified = self.parts.iter().any(|part| part.count == from);
        for part in scaled.parts.iter_mut().filter(|part| !identified || part.count == from) {
            part.count = part.count.saturating_add(added);
        }
        scaled
    }
}
