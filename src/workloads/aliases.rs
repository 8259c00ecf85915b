//! What a workload's device aliases will become.

use std::collections::BTreeMap;

use crate::devices::{CLAIM_PREFIX, Meaning};
use crate::k8s::kinds::Size;
use crate::k8s::names::MAX_CLAIM_DEVICES;
use crate::k8s::pod_resources::{self, Claim, Container, PodResources, ResourceList};
use crate::k8s::{Format, Quantity};

/// The meaning of each alias that matters to a request.
pub type Aliases = BTreeMap<String, Meaning>;

/// `size` as the Pods will be after their translation. `None` if it has none of these aliases.
pub fn translated(size: &Size, aliases: &Aliases) -> Option<Size> {
    let has_alias = |container: &Container| container.amounts().any(|(name, _)| aliases.contains_key(name));
    let mut containers = size.sets.iter().flat_map(|set| set.pod.all_containers());
    let mut size = (!aliases.is_empty() && containers.any(has_alias)).then(|| size.clone())?;
    for pod in size.sets.iter_mut().map(|set| &mut set.pod) {
        for container in
            pod.init_containers.iter_mut().chain(&mut pod.containers).filter(|container| has_alias(container))
        {
            container.requests = translated_requests(container, aliases, &mut pod.claims);
            container.limits.clear();
        }
    }
    Some(size)
}

fn translated_requests(container: &Container, aliases: &Aliases, claims: &mut Vec<Claim>) -> ResourceList {
    let (mut requests, mut extras) = (ResourceList::new(), Vec::new());
    for (name, amount) in container.amounts() {
        let Some(meaning) = aliases.get(name) else {
            pod_resources::add(&mut requests, name, amount);
            continue;
        };
        let units = amount.nanos().saturating_mul(meaning.factor.into());
        match meaning.target.strip_prefix(CLAIM_PREFIX) {
            // A Pod with more than the limit is never admitted.
            Some(template) => {
                let count = (units / Quantity::ONE).min(i128::from(MAX_CLAIM_DEVICES) + 1);
                claims.extend((0..count).map(|_| Claim::Template(template.into())));
            }
            None => pod_resources::add(
                &mut requests,
                &meaning.target,
                Quantity::from_nanos(units, amount.format()),
            ),
        }
        extras.extend(meaning.extras.iter().filter(|_| units > 0));
    }
    for (name, least) in extras {
        pod_resources::raise(&mut requests, name, Quantity::from_units(*least, Format::Decimal));
    }
    requests
}

/// The target of an alias that gives this claim, if one of `aliases` does.
pub fn target_of<'a>(claim: &Claim, aliases: &'a Aliases) -> Option<&'a str> {
    let Claim::Template(template) = claim else { return None };
    aliases
        .values()
        .map(|meaning| &*meaning.target)
        .find(|target| target.strip_prefix(CLAIM_PREFIX) == Some(template))
}

/// What a translated Pod requests. Claims that an alias could give count under its target, for a cap on that alias.
pub fn requests(pod: &PodResources, aliases: &Aliases) -> ResourceList {
    let mut requests = pod.requests();
    for target in pod.claims.iter().filter_map(|claim| target_of(claim, aliases)) {
        pod_resources::add(&mut requests, target, Quantity::from_units(1, Format::Decimal));
    }
    requests
}
