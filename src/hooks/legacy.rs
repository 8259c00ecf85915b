//! Spellings from before sealer 0.9, each with what replaces it.

/// Whether a key of `spec` is the old host selector. YAML 1.1 turns an unquoted `on` into `true`.
pub fn is_selector(key: &str) -> bool {
    key.eq_ignore_ascii_case("on") || key == "true"
}

/// What to write in place of an old action.
pub fn action(name: &str) -> Option<&'static str> {
    Some(match name {
        "Originally" | "PreInit" | "PreInstall" => r#""pre-init-host" with a scope, or "pre-install""#,
        "PreJoin" => r#""pre-init-host" with a scope (it also runs on install)"#,
        "PostJoin" => r#""post-init-host" with a scope (it also runs on install)"#,
        "PreGuest" | "PostInstall" => {
            r#""post-install" (on master0, before the applications), or "post-init-host" with a scope"#
        }
        "PreClean" => r#""pre-clean-host" with a scope"#,
        "PostClean" => r#""post-clean-host" with a scope"#,
        _ => return None,
    })
}

/// What to use in place of an old type.
pub fn hook_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "LABEL" => "spec.hosts[].labels in the Cluster",
        "TAINT" => "spec.hosts[].taints in the Cluster",
        "HOSTNAME" | "ETCD" | "CLUSTERCHECK" => "a SHELL hook",
        _ => return None,
    })
}
