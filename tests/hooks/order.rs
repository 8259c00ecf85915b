//! Which hook `hookPlan` puts on which host, and when.

use rstest::rstest;
use serde_json::{Value, json};
use tidewaiter::hooks::Phase;

use crate::support::{Plan, assert_has, cluster, plugin, query_plan};

/// master0 is .1, though a node comes first. The host .5 is neither master nor node.
fn five_hosts() -> Value {
    cluster(json!({"hosts": [
        {"ips": ["192.0.2.4", "192.0.2.3"], "roles": ["node"]},
        {"ips": [], "roles": ["master"]},
        {"ips": ["192.0.2.1", "192.0.2.2"], "roles": ["master"]},
        {"ips": ["192.0.2.5", "192.0.2.3"], "roles": ["gpu"]},
    ]}))
}

fn install(plugins: &[Value]) -> Plan {
    query_plan(json!({"cluster": five_hosts(), "plugins": plugins})).unwrap()
}

fn last_digits(plan: &Plan) -> String {
    plan.steps.iter().map(|step| step.host.trim_start_matches("192.0.2.")).collect()
}

#[rstest]
#[case("install", &[], "pre-install 1, pre-init-host 1243, post-init-host 1243, post-install 1")]
#[case("scale-up", &["192.0.2.3", "192.0.2.2"], "pre-scaleup 1, pre-init-host 23, post-init-host 23, post-scaleup 1")]
#[case("scale-down", &["192.0.2.4"], "pre-clean-host 4, post-clean-host 4")]
#[case("upgrade", &[], "upgrade-host 1243, upgrade 1")]
#[case("rollback", &[], "rollback 1")]
#[case("uninstall", &[], "pre-uninstall 1, pre-clean-host 1243, post-clean-host 1243, post-uninstall 1")]
fn each_operation_has_sealers_phases(
    #[case] operation: &str,
    #[case] hosts: &[&str],
    #[case] expected: &str,
) {
    let everywhere = plugin("h", &Phase::ALL.map(Phase::name).join("|"), "master|node", "true");
    let request =
        json!({"cluster": five_hosts(), "plugins": [everywhere], "operation": operation, "hosts": hosts});
    let plan = query_plan(request).unwrap();
    let phases = plan.steps.chunk_by(|a, b| a.phase == b.phase).map(|steps| {
        let hosts: String = steps.iter().map(|step| step.host.trim_start_matches("192.0.2.")).collect();
        format!("{} {hosts}", steps[0].phase)
    });
    assert_eq!(phases.collect::<Vec<_>>().join(", "), expected);

    for step in &plan.steps {
        let tears_down = step.phase.contains("clean") || step.phase.contains("uninstall");
        assert_eq!(step.command.contains("if [ ! -d "), tears_down, "{step:?}");
    }
}

#[rstest]
#[case("node", "43")]
#[case("node|master", "4312")]
#[case(" gpu | node|gpu", "534")]
fn roles_go_left_to_right_and_a_host_runs_once(#[case] scope: &str, #[case] hosts: &str) {
    let plan = install(&[plugin("h", "pre-init-host", scope, "true")]);
    assert_eq!((last_digits(&plan).as_str(), &plan.warnings[..]), (hosts, &[][..]));
}

#[test]
fn names_sort_bytewise_and_ties_keep_their_order() {
    let names = ["a", "2-x", "Z", "10-x", "a", ""];
    let plugins: Vec<_> = (0..)
        .zip(names)
        .map(|(n, name)| plugin(name, "pre-init-host", "node", &format!("echo {n}")))
        .collect();
    let order: String =
        install(&plugins).steps.iter().filter_map(|step| step.command.chars().last()).collect();
    assert_eq!(order, "553311220044");
}

#[test]
fn a_repeated_phase_runs_twice() {
    let plan = install(&[plugin("h", "pre-init-host|pre-init-host", "node", "true")]);
    assert_eq!((last_digits(&plan).as_str(), plan.steps[3].hook.as_str()), ("4343", "h"));
}

#[rstest]
#[case("pre-init-host", "", "", "the scope is empty")]
#[case(
    "pre-init-host",
    "worker",
    "",
    "no host has the role \"worker\"; roles in the cluster: \"gpu\", \"master\""
)]
#[case("pre-init-host", "all", "", "no wildcard")]
#[case("pre-init-host", "master|nod", "12", "part of the scope selects nothing")]
#[case("PreInit", "master", "", "before sealer 0.9")]
#[case("pre-install| post-install", "", "1", "does not trim")]
#[case("post-install", "node", "1", "runs on master0 only")]
fn a_warning_says_why(#[case] action: &str, #[case] scope: &str, #[case] hosts: &str, #[case] why: &str) {
    let plan = install(&[plugin("h", action, scope, "true")]);
    assert_eq!((last_digits(&plan).as_str(), plan.warnings.len()), (hosts, 1), "{plan:?}");
    assert_has(&plan.warnings[0], "hook \"h\": ");
    assert_has(&plan.warnings[0], why);
}

#[test]
fn a_scope_that_misses_the_new_hosts_is_a_warning() {
    let plugins = [plugin("h", "pre-init-host", "master", "true")];
    let request =
        json!({"cluster": five_hosts(), "plugins": plugins, "operation": "scale-up", "hosts": ["192.0.2.4"]});
    let plan = query_plan(request).unwrap();
    assert!(plan.steps.is_empty());
    assert_has(&plan.warnings[0], "none of the hosts in this operation");
}

#[test]
fn a_cluster_phase_needs_a_master() {
    let nodes = cluster(json!({"hosts": [{"ips": ["192.0.2.1"], "roles": ["node"]}]}));
    let plan =
        query_plan(json!({"cluster": nodes, "plugins": [plugin("h", "pre-install", "", "true")]})).unwrap();
    assert!(plan.steps.is_empty());
    assert_has(&plan.warnings[0], "there is no master0");
}

#[rstest]
#[case(json!({"operation": "scaleup"}), "did you mean \"scale-up\"")]
#[case(json!({"operation": "scale-down"}), "scale-down needs \"hosts\"")]
#[case(json!({"operation": "scale-up", "hosts": ["192.0.2.9"]}), "192.0.2.9 is not in the Cluster")]
#[case(json!({"operation": "scale-up", "hosts": ["node-1"]}), "hosts[0]: \"node-1\" is not an IP address")]
#[case(json!({"plugins": [{"spec": {"type": "LABEL", "action": "rollback"}}]}), "plugins[0].spec.type")]
#[case(json!({"plugins": [{"kind": "Config"}]}), "plugins[0]: hook \"\": there is no type")]
#[case(json!({"cluster": null}), "\"cluster\" is required")]
#[case(json!({"cluster": {}}), "has no hosts")]
#[case(json!({"cluster": cluster(json!({"hosts": [{"ips": ["192.0.2.1", "2001:db8::1"]}]}))}), "IPv4 and IPv6")]
#[case(json!({"cluster": cluster(json!({"hosts": [{"ips": ["192.0.2.1-192.0.2.9"]}]}))}), "not an IP address")]
#[case(json!({"cluster": cluster(json!({"env": ["SvcCIDR=10.96.0.0/29"]}))}), "SvcCIDR must start")]
#[case(json!({"cluster": cluster(json!({"registry": {"externalRegistry": {}}}))}), "\"domain\" is required")]
fn what_sealer_would_abort_on_is_refused(#[case] changes: Value, #[case] message: &str) {
    let mut request = json!({"cluster": five_hosts(), "plugins": []});
    request.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    assert_has(&query_plan(request).unwrap_err(), message);
}
