//! What an alias becomes. The translation of a Pod and the count of a workload both ask here.

use std::collections::BTreeMap;
use std::fmt;

use crate::json::Embedded;

/// What an alias gives.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// An extended resource, or a device class under its resource name.
    Resource(String),
    /// One claim for each unit, from the ResourceClaimTemplate of this name.
    ClaimTemplate(String),
}

impl Target {
    pub fn resource(&self) -> Option<&str> {
        match self {
            Self::Resource(name) => Some(name),
            Self::ClaimTemplate(_) => None,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resource(name) => f.write_str(name),
            Self::ClaimTemplate(name) => write!(f, "the claim template {name}"),
        }
    }
}

/// What one unit of an alias gives a container.
#[derive(Debug, Clone)]
pub struct Meaning {
    pub target: Target,
    pub factor: i64,
    /// Whether the alias is the real resource's own name, so that the request for it stays as it is.
    pub keeps_name: bool,
    /// The container gets at least this much, however many units it asks for.
    pub extras: Vec<(String, i64)>,
    /// The Pod gets this RuntimeClass, and so its overhead. Empty if the alias sets none.
    pub runtime_class: String,
    /// The maps in the settings from which the Pod gets annotations, which may ask for a share of a GPU.
    pub annotations: Vec<Embedded>,
}

impl Meaning {
    /// The real resources that it gives.
    pub fn resources(&self) -> impl Iterator<Item = &str> {
        self.target.resource().into_iter().chain(self.extras.iter().map(|(name, _)| &**name))
    }

    /// The real units that `count` of the alias stand for.
    pub fn units(&self, count: i128) -> i128 {
        count.saturating_mul(self.factor.into())
    }
}

/// The new total of each target that a container's aliases add to. `asked` has each alias with its count, and `own`
/// says how much the container asks of a real resource directly.
pub fn expand<E>(
    asked: &[(&Meaning, i128)],
    own: impl Fn(&str) -> Result<i128, E>,
) -> Result<BTreeMap<Target, i128>, E> {
    let mut totals = BTreeMap::new();
    let total = |totals: &BTreeMap<Target, i128>, target: &Target| match (totals.get(target), target) {
        (Some(total), _) => Ok(*total),
        (None, Target::Resource(name)) => own(name),
        (None, Target::ClaimTemplate(_)) => Ok(0),
    };
    for (meaning, count) in asked.iter().filter(|(meaning, _)| !meaning.keeps_name) {
        let sum = total(&totals, &meaning.target)?.saturating_add(meaning.units(*count));
        totals.insert(meaning.target.clone(), sum);
    }
    // These come last, since another alias may give enough of an extra resource.
    for (name, least) in asked.iter().filter(|(_, count)| *count > 0).flat_map(|(meaning, _)| &meaning.extras)
    {
        let (target, least) = (Target::Resource(name.clone()), i128::from(*least));
        if total(&totals, &target)? < least {
            totals.insert(target, least);
        }
    }
    Ok(totals)
}
