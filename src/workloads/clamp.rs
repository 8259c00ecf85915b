//! Whether the result of ReviseReplica is safe to admit. If it is not, the request is denied instead.

use crate::json::{Kind, Node};
use crate::kinds::Size;

/// Whether a set has more Pods after the clamp than before. A count that was left out shows only here.
pub fn grows_a_set(sent: &Size<'_>, revised: &Size<'_>) -> bool {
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
pub fn only_lowers_counts(sent: Node<'_>, revised: Node<'_>) -> bool {
    match revised.kind() {
        _ if sent.raw() == revised.raw() => true,
        Kind::Number => match (sent.int(), revised.int()) {
            (Ok(Some(sent)), Ok(Some(revised))) => (0..=sent).contains(&revised) || sent == revised,
            (_, revised) => revised.ok().flatten().is_none_or(|count| count >= 0),
        },
        Kind::List => {
            let mut sent_items = sent.items_or_empty();
            revised
                .items_or_empty()
                .all(|item| only_lowers_counts(sent_items.next().unwrap_or(item.absent()), item))
        }
        Kind::Object => {
            let sent_members = sent.sorted().unwrap_or_default();
            let mut members = revised.entries_or_empty();
            members.all(|(key, member)| {
                only_lowers_counts(sent_members.get(&key).copied().unwrap_or(member.absent()), member)
            })
        }
        _ => true,
    }
}
