//! Whether the result of ReviseReplica is safe to admit. If it is not, the request is denied instead.

use crate::json::{Kind, Node};
use crate::k8s::kinds::Size;

/// Why `revised` may not replace `sent`, if there is a reason.
pub fn harm(stored: Option<Node<'_>>, sent: Node<'_>, revised: Node<'_>) -> Option<&'static str> {
    if !only_lowers_counts(sent, revised) {
        return Some("its script would raise a count or make one negative");
    }
    let completions = |job: Node<'_>| job.get("spec").get("completions").int().ok().flatten();
    let is_indexed = sent.get("spec").get("completionMode").is("Indexed");
    (is_indexed && stored.is_some_and(|stored| completions(stored) != completions(sent)))
        .then_some("the completions of an Indexed Job can only change together with its parallelism")
}

/// Whether a set has more Pods after the clamp than before. A count that was left out shows only here.
pub fn grows_a_set(sent: &Size, revised: &Size) -> bool {
    let mut counts = std::collections::BTreeMap::new();
    counts.extend(sent.sets.iter().rev().map(|set| (set.name.as_str(), set.count)));
    let has_unique_names = counts.len() == sent.sets.len();
    revised.sets.iter().enumerate().any(|(position, set)| {
        let before = if has_unique_names {
            counts.get(set.name.as_str()).copied()
        } else {
            sent.sets.get(position).map(|set| set.count)
        };
        set.count > before.unwrap_or(0)
    })
}

/// Whether each whole number that differs in `revised` is lower than it was, and not negative.
fn only_lowers_counts(sent: Node<'_>, revised: Node<'_>) -> bool {
    match revised.kind() {
        _ if sent.raw() == revised.raw() => true,
        Kind::Number => match (sent.int(), revised.int()) {
            (Ok(Some(sent)), Ok(Some(revised))) => (0..=sent).contains(&revised) || sent == revised,
            (_, revised) => revised.ok().flatten().is_none_or(|count| count >= 0),
        },
        Kind::List => {
            let mut sent_items = sent.items().into_iter().flatten();
            revised
                .items()
                .into_iter()
                .flatten()
                .all(|item| only_lowers_counts(sent_items.next().unwrap_or(item.absent()), item))
        }
        Kind::Object => {
            let sent_members = sent.sorted().unwrap_or_default();
            let mut members = revised.entries().into_iter().flatten();
            members.all(|(key, member)| {
                only_lowers_counts(sent_members.get(&key).copied().unwrap_or(member.absent()), member)
            })
        }
        _ => true,
    }
}
