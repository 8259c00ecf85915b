//! `reservedTaints`: only a Pod that gets one of some resources may tolerate a taint's key. A DaemonSet may too.

use std::collections::{BTreeMap, BTreeSet};

use super::super::cap::{self, Cap};
use super::super::running;
use super::{Check, Reader, Reading, Violation};
use crate::json::{Error, Node};
use crate::k8s::names;
use crate::kinds::{Owner, Pods, find_members};

const KEY: &str = "tolerations";

pub const READ: Reader = |value, combined| {
    let mut taints = Vec::new();
    for (key, resources) in value.sorted()? {
        if !names::is_qualified_name(&key) {
            return Err(resources.error("expected the key of a taint, such as nvidia.com/gpu"));
        }
        taints.push((key.into(), cap::read_names(resources, combined)?));
    }
    Ok(Box::new(ReservedTaints(taints)))
};

struct ReservedTaints(Vec<(String, Vec<Cap>)>);

/// One `tolerations` field, and the Pod sets that get it.
struct Tolerations<'a> {
    field: String,
    list: Node<'a>,
    /// Whether `field` is the path of the list, and not a reference to the object that has it.
    is_own: bool,
    /// Empty if only the operator knows.
    sets: Vec<usize>,
}

impl Check for ReservedTaints {
    fn caps(&self) -> Vec<Cap> {
        self.0.iter().flat_map(|(_, resources)| resources.clone()).collect()
    }

    fn violations(&self, reading: &Reading<'_>, rule: &str) -> Result<Vec<Violation>, Error> {
        let belongs_to_a_node = reading.kind.is_some_and(|kind| kind.runs_on_each_node)
            || Owner::of(reading.object)
                .is_some_and(|owner| owner.is_controller && !running::is_summed(&owner))
                && super::super::owner::is_by_program(reading.cluster.cx.request);
        if belongs_to_a_node {
            return Ok(Vec::new());
        }
        let (usage, mut found) = (&reading.pods, Vec::new());
        let all = tolerations(reading.object, &usage.size.sets)?;
        for (key, resources) in &self.0 {
            // A claim that does not exist yet may turn out to be for such a device.
            let gets = Vec::from_iter(usage.size.sets.iter().zip(&usage.demands).map(|(set, demand)| {
                resources.iter().any(|cap| usage.with_shared_claims(set, demand, cap) > 0)
                    || set.pod.claims.iter().any(|claim| usage.missing_claims.contains_key(claim))
            }));
            let none_gets = !gets.contains(&true);
            let has_none = |position: &usize| gets.get(*position) == Some(&false);
            for one in all.iter().filter(|one| none_gets || one.sets.iter().any(has_none)) {
                for (position, toleration) in one.list.items()?.enumerate() {
                    let own = toleration.field("key")?.text()?;
                    let advice = match own.is_empty() && toleration.get("operator").is("Exists") {
                        true => {
                            "this toleration has no key and so covers every taint; give it the key that the Pod needs"
                        }
                        false if own == *key => "remove this toleration",
                        false => continue,
                    };
                    let names = Vec::from_iter(resources.iter().map(|cap| &*cap.name)).join(" or ");
                    let holders = if names.is_empty() {
                        "DaemonSets".into()
                    } else {
                        format!("Pods that request {names}")
                    };
                    let message =
                        format!("{rule} reserves the taint {key} for {holders} (reservedTaints); {advice}");
                    let (cause, set) = (key.clone(), one.field.clone());
                    let field = if one.is_own { format!("{set}[{position}]") } else { set.clone() };
                    found.push(Violation { cause, set, field, message, ..Violation::default() });
                }
            }
        }
        Ok(found)
    }
}

/// Those of the Pod templates, and those that an operator takes from elsewhere in the object. One of the latter is for
/// the sets that are described beside or below it, as in a Spark role or a whole workflow.
fn tolerations<'a>(object: Node<'a>, sets: &[Pods<'a>]) -> Result<Vec<Tolerations<'a>>, Error> {
    let (mut all, mut seen, mut places) = (Vec::new(), BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for (position, set) in sets.iter().enumerate() {
        let own = set.templates.iter().map(|template| (template, true));
        for (template, is_own) in own.chain(set.referenced.iter().map(|template| (template, false))) {
            let list = template.spec()?.field(KEY)?;
            if !list.is_empty() {
                seen.extend(is_own.then(|| list.id()));
                let field = if is_own { template.spec_path(KEY) } else { set.pod_field.clone() };
                all.push(Tolerations { field, list, is_own, sets: vec![position] });
            }
        }
        places.entry(format!("{}.", set.pod_field)).or_default().push(position);
    }
    let mut others = Vec::new();
    find_members(object, &[KEY], &mut others);
    for list in others.into_iter().filter(|list| !seen.contains(&list.id())) {
        let field = list.path_from(object);
        let holder = field.strip_suffix(KEY).unwrap_or_default();
        let below = places.range(holder.to_owned()..).take_while(|(place, _)| place.starts_with(holder));
        let sets = below.flat_map(|(_, sets)| sets).copied().collect();
        all.push(Tolerations { field, list, is_own: true, sets });
    }
    Ok(all)
}
