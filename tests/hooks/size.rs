//! Large plans, and plans that are too large.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{assert_has, cluster, plugin, query_plan};

fn request(hosts: u32, hooks: usize, script: &str) -> Value {
    let ips: Vec<_> = (0..hosts).map(|n| std::net::Ipv4Addr::from_bits(0x7f01_0000 + n)).collect();
    let plugins: Vec<_> =
        (0..hooks).map(|n| plugin(&format!("{n:05}"), "pre-init-host", "node", script)).collect();
    json!({"cluster": cluster(json!({"hosts": [{"ips": ips, "roles": ["node"]}]})), "plugins": plugins})
}

#[test]
fn a_thousand_hosts_with_fifty_hooks_are_planned() {
    let plan = query_plan(request(1000, 50, "echo hi")).unwrap();
    let last = plan.steps.last().unwrap();
    assert_eq!((plan.steps.len(), last.hook.as_str(), last.host.as_str()), (50_000, "00049", "127.1.3.231"));
    assert_has(&last.command, "HostIP=\"127.1.3.231\"");
}

#[rstest]
#[case::long_scripts(1000, 50, "x".repeat(4000), "its 50000 steps pass the limit of 80 MiB")]
#[case::scripts_that_grow_when_quoted(1000, 50, "\"".repeat(500), "its 50000 steps pass the limit of 80 MiB")]
#[case::many_steps(10_000, 1000, "id".into(), "pairs of hook and host")]
#[case::many_hooks(1, 10_001, "id".into(), "the limit is 10000 plugins")]
#[case::one_huge_script(1, 1, "x".repeat(2 << 20), "the limit is 1 MiB")]
fn too_large_a_plan_is_refused(
    #[case] hosts: u32,
    #[case] hooks: usize,
    #[case] script: String,
    #[case] limit: &str,
) {
    assert_has(&query_plan(request(hosts, hooks, &script)).unwrap_err(), limit);
}

#[test]
fn a_large_variable_counts_only_where_it_is_not_overridden() {
    let mut request = request(1000, 1, "id");
    request["cluster"]["spec"]["env"] = json!([format!("A={}", "x".repeat(100_000))]);
    assert_has(&query_plan(request.clone()).unwrap_err(), "its 1000 steps pass the limit of 80 MiB");
    request["cluster"]["spec"]["hosts"][0]["env"] = json!(["A=small"]);
    assert_eq!(query_plan(request).unwrap().steps.len(), 1000);
}

#[test]
fn the_number_of_warnings_is_limited() {
    let mut request = request(1, 0, "");
    request["plugins"] = (0..600).map(|n| plugin(&n.to_string(), "PreInit", "", "id")).collect();
    let warnings = query_plan(request).unwrap().warnings;
    assert_eq!((warnings.len(), warnings[500].as_str()), (501, "only the first 500 warnings are listed"));
}
