//! `priorityClasses`: the ones that a workload may name. It need not name any.

use super::{Check, Reader, Reading, Violation};
use crate::json::Error;
use crate::k8s::names;
use crate::kinds::find_members;
use crate::suggest::quoted;

/// The names of the field in a Pod, in Argo Workflows and in Kubeflow's scheduling policy.
const KEYS: &[&str] = &["priorityClassName", "podPriorityClassName", "priorityClass"];

pub const READ: Reader = |value, _| match value
    .items()?
    .find(|name| !name.text().is_ok_and(|name| names::is_dns_subdomain(&name)))
{
    Some(name) => Err(name.error("expected the name of a PriorityClass")),
    None => Ok(Box::new(PriorityClasses(value.decode()?))),
};

struct PriorityClasses(Vec<String>);

impl Check for PriorityClasses {
    fn violations(&self, reading: &Reading<'_>, rule: &str) -> Result<Vec<Violation>, Error> {
        // Many operators also take a class outside the Pod templates.
        let sets = reading.pods.size.sets.iter();
        let elsewhere =
            sets.flat_map(|set| set.referenced.iter().map(|one| (one.node, Some(&set.pod_field))));
        let mut found = Vec::new();
        for (holder, reference) in [(reading.object, None)].into_iter().chain(elsewhere) {
            let mut named = Vec::new();
            find_members(holder, KEYS, &mut named);
            for (place, class) in named.into_iter().filter_map(|place| Some((place, place.text().ok()?))) {
                if class.is_empty() || self.0.iter().any(|allowed| *allowed == class) {
                    continue;
                }
                let field = reference.cloned().unwrap_or_else(|| place.path_from(holder));
                let advice = if self.0.is_empty() {
                    String::new()
                } else {
                    format!("use {}, or ", self.0.join(" or "))
                };
                let message = format!(
                    "{rule} does not allow the priority class {} (priorityClasses); {advice}name none",
                    quoted(&class)
                );
                let (cause, set) = (class.into(), field.clone());
                found.push(Violation { cause, set, field, message, ..Violation::default() });
            }
        }
        Ok(found)
    }
}
