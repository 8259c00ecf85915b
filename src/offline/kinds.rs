//! Recognising a misspelt kind.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::discovery;
use crate::hooks;
use crate::parts::facts;

/// The group and kind of what wraps the objects in a file.
const WRAPPERS: [(&str, &str); 2] = [("", "List"), ("admission.k8s.io", "AdmissionReview")];

/// The group and kind of what is sent to a subresource that the policy judges.
const SUBRESOURCE_BODIES: [(&str, &str); 5] = [
    ("autoscaling", "Scale"),
    ("policy", "Eviction"),
    ("", "PodExecOptions"),
    ("", "PodAttachOptions"),
    ("", "PodPortForwardOptions"),
];

/// The group and kind of everything that the policy judges or unwraps.
static KNOWN: LazyLock<BTreeSet<(&str, &str)>> = LazyLock::new(|| {
    let judged = facts::judged_resources().map(|resource| (resource.group(), resource.kind));
    // sealer ignores `apiVersion`, so its kinds have rules of their own: see `clusterfile::intended_kind`.
    judged.filter(|(group, _)| !hooks::is_sealer_group(group)).chain(WRAPPERS).collect()
});

/// An error message if the kind is misspelt or in the wrong group. Without this check, the object would be
/// accepted as one that no rule applies to.
pub fn misspelling(group: &str, kind: &str) -> Option<String> {
    if !is_well_formed(kind) {
        return Some("a kind has only ASCII letters, digits and dashes".into());
    }
    if SUBRESOURCE_BODIES.contains(&(group, kind)) {
        return Some(format!(
            "a {kind} is no object, and does not say what it is for; give the AdmissionReview of the request"
        ));
    }
    if KNOWN.contains(&(group, kind)) || discovery::is_built_in(group, kind) {
        return None;
    }
    // Only Kubernetes' own groups have no dot.
    let mut candidates = KNOWN.iter().filter(|(known, _)| *known == group || !group.contains('.'));
    let known = candidates.find(|known| known.1.eq_ignore_ascii_case(kind))?;
    Some(did_you_mean(known.0, known.1))
}

/// Whether `kind` has only the characters that a kind may have.
pub fn is_well_formed(kind: &str) -> bool {
    kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// The message for a misspelling of this kind.
pub fn did_you_mean(group: &str, kind: &str) -> String {
    let place = if group.is_empty() { "apiVersion v1".into() } else { format!("the API group {group}") };
    format!("no cluster serves this; did you mean {kind} of {place}?")
}
