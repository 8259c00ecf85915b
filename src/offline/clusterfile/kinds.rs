//! The kinds that sealer reads from a Clusterfile.

use crate::hooks::Plugin;
use crate::json::Node;

/// sealer ignores every other kind, and these too if the letter case differs.
pub const KINDS: [&str; 9] = [
    "Cluster",
    "Plugin",
    "Config",
    "Application",
    "InitConfiguration",
    "JoinConfiguration",
    "ClusterConfiguration",
    "KubeletConfiguration",
    "KubeProxyConfiguration",
];

/// The one of [`KINDS`] that differs from `kind` at most in letter case and surrounding space.
pub fn correct_spelling(kind: &str) -> Option<&'static str> {
    KINDS.into_iter().find(|known| known.eq_ignore_ascii_case(kind.trim()))
}

/// The kind that the author of `document` meant, if `kind` is a misspelling of it.
/// A document of an unknown kind that is a valid hook was meant to be a Plugin.
pub fn intended_kind(kind: &str, document: Node<'_>) -> Option<&'static str> {
    let intended = correct_spelling(kind).or_else(|| Plugin::read(document).is_ok().then_some("Plugin"));
    intended.filter(|intended| *intended != kind)
}
