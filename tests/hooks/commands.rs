//! A step's command line: its text, and what bash makes of it.

use std::fs;
use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Plan, assert_has, cluster, path_with_sudo, plugin, query_plan};

/// The plan of one hook on a cluster that has one master unless `spec` lists hosts.
fn plan(mut spec: Value, phase: &str, script: &str) -> Plan {
    let master = json!([{"ips": ["10.0.0.1"], "roles": ["master"]}]);
    spec.as_object_mut().unwrap().entry("hosts").or_insert(master);
    let operation = if phase.contains("clean") { "uninstall" } else { "install" };
    query_plan(json!({"cluster": cluster(spec), "plugins": [plugin("h", phase, "master", script)], "operation": operation}))
        .unwrap()
}

fn command(spec: Value) -> String {
    plan(spec, "pre-init-host", "echo hi\n").steps.remove(0).command
}

/// The exit status and standard output of the first step.
fn bash(plan: &Plan) -> (i32, String) {
    let output = Command::new("/bin/bash").args(["-c", &plan.steps[0].command]).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_plain_command_is_identical_to_sealers() {
    assert_eq!(
        command(json!({})),
        "export HostIP=\"10.0.0.1\"; export LocalRegistryDomain=\"sea.hub\"; export LocalRegistryPort=\"5000\"; \
         export LocalRegistryURL=\"sea.hub:5000\"; export PATH=\"/sbin:/bin:/usr/sbin:/usr/bin:/usr/local/bin\"; \
         export RegistryDomain=\"sea.hub\"; export RegistryPort=\"5000\"; export RegistryURL=\"sea.hub:5000\"; \
         cd /var/lib/sealer/data/c/rootfs && echo hi"
    );
}

#[rstest]
#[case(json!({"env": ["A=1", "A1=x=y", "A=2", "A_=3"]}), r#"export A1="x=y"; export A="2"; export A_="3"; "#)]
#[case(json!({"env": ["HostIP=other"]}), r#"HostIP="other""#)]
#[case(json!({"env": ["PATH="]}), r#"PATH="/sbin:"#)]
#[case(json!({"env": ["RegistryDomain=mine"]}), r#" RegistryDomain="sea.hub""#)]
#[case(json!({"env": ["SvcCIDR=10.96.3.7/22,fd00::/108"]}), r#"DNSSvcIP="10.96.0.10"; export HostIP="10.0.0.1"; export KubeSvcIP="10.96.0.1""#)]
#[case(json!({"env": ["SvcCIDR=fd00::/108"]}), r#"DNSSvcIP="fd00::a""#)]
#[case(json!({"containerRuntime": {"type": "containerd"}}), r#"ContainerRuntime="containerd""#)]
#[case(json!({"registry": {"localRegistry": {"domain": "fd00::1"}}}), r#" RegistryURL="[fd00::1]:5000""#)]
#[case(json!({"registry": {"externalRegistry": {"domain": "r"}}}), r#"ExternalRegistryPort="0"; export ExternalRegistryURL="r"; export HostIP="10.0.0.1"; export PATH"#)]
#[case(json!({"registry": {"externalRegistry": {"domain": "r"}}}), r#" RegistryPort=""; export RegistryURL="r""#)]
#[case(json!({"hosts": [{"IPs": ["2001:DB8:0::1"], "Roles": ["master"]}]}), r#"HostIP="2001:db8::1"; export HostIPFamily="6""#)]
#[case(json!({"dataRoot": "/../a//b/../d/."}), "cd /a/d/c/rootfs && ")]
#[case(json!({"dataRoot": "../a/../../b"}), "cd ../../b/c/rootfs && ")]
#[case(json!({"ssh": {"user": "ops", "port": 22}}), "; sudo -E /bin/bash -c 'cd ")]
#[case(json!({"ssh": {"user": "ops"}, "hosts": [{"ips": ["10.0.0.1"], "roles": ["master"], "ssh": {"user": "root"}}]}), "\"; cd ")]
fn cluster_settings_appear_in_the_command(#[case] spec: Value, #[case] part: &str) {
    assert_has(&command(spec), part);
}

#[test]
fn env_precedence_is_host_then_command_line_then_cluster_then_image() {
    let hosts = json!([{"ips": ["10.0.0.1"], "roles": ["master"], "env": ["D=host", "RegistryPort=1"]}]);
    let plan = query_plan(json!({
        "imageEnv": ["A=image", "B=image", "C=image", "D=image"],
        "cluster": cluster(json!({"env": ["B=cluster", "C=cluster", "D=cluster"], "hosts": hosts})),
        "env": ["C=line", "D=line"],
        "plugins": [plugin("h", "pre-install", "", "true")],
    }));
    let command = &plan.unwrap().steps[0].command;
    assert_has(command, r#"export A="image"; export B="cluster"; export C="line"; export D="host"; "#);
    assert_has(command, r#" RegistryPort="1""#);
}

#[rstest]
#[case("s3cret", "spec.env[0]: sealer drops an entry without")]
#[case("a;echo s3cret=1", "spec.env[0]: left out")]
#[case("=s3cret", "spec.env[0]: left out")]
#[case("RegistryURLs=s3cret", "sealer drops \"RegistryURLs\"")]
fn a_dropped_variable_is_a_warning_without_its_value(#[case] entry: &str, #[case] warning: &str) {
    let plan = plan(json!({"env": [entry]}), "pre-init-host", "true");
    assert_has(&plan.warnings[0], warning);
    assert!(!format!("{plan:?}").contains("s3cret"));
}

#[rstest]
#[case(json!({"env": ["A=$HOME"]}), "true", Some("env \"A\""))]
#[case(json!({"env": ["A=say \"hi\""]}), "true", Some("env \"A\""))]
#[case(json!({"env": ["A=it's a\\b"]}), "true", None)]
#[case(json!({"dataRoot": "~/data"}), "true", Some("working directory"))]
#[case(json!({"ssh": {"user": "ops"}}), "x=1; echo $x", Some("arrives unexpanded"))]
#[case(json!({"ssh": {"user": "ops"}}), "cat <<EOF\nhi\nEOF\n", Some("end the script early"))]
#[case(json!({"ssh": {"user": "ops"}}), "echo hi", None)]
#[case(json!({}), "x=1; echo $x", None)]
fn a_warning_marks_where_sealer_would_expand(
    #[case] spec: Value,
    #[case] script: &str,
    #[case] warning: Option<&str>,
) {
    let warnings = plan(spec, "pre-init-host", script).warnings;
    assert_eq!(warnings.len(), warning.iter().count(), "{warnings:?}");
    assert_has(&warnings.concat(), warning.unwrap_or_default());
}

#[rstest]
fn random_values_and_paths_stay_text(#[values("root", "ops")] user: &str) {
    const PARTS: [&str; 18] = [
        "'", "\"", "$", "`", "\\", "\n", " ", ";", "&", "*", "!", "#", "~", "é", "EOF", "$(id)", "{a,b}",
        "\t",
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = path_with_sudo(folder.path());
    let mut random = fastrand::Rng::with_seed(4);
    let mut noise = || (0..8).map(|_| random.choice(PARTS).unwrap()).collect::<String>();
    for _ in 0..40 {
        let (value, root) = (noise(), folder.path().join(noise()));
        fs::create_dir_all(root.join("c/rootfs")).unwrap();
        let spec = json!({"dataRoot": root, "env": [path, format!("V={value}")], "ssh": {"user": user}});
        let script = "own='$x'\ncat <<EOF\n$own|$V|$PWD|$UNDER_SUDO\nEOF\necho end # comment\n";
        let sudo = if user == "root" { "" } else { "yes" };
        let expected = format!("$x|{value}|{}/c/rootfs|{sudo}\nend\n", root.display());
        assert_eq!(bash(&plan(spec, "pre-clean-host", script)), (0, expected));
    }
}

#[rstest]
fn nothing_runs_without_the_working_directory(
    #[values("root", "ops")] user: &str,
    #[values("echo a", "true\necho a", "true; echo a", "false || echo a")] script: &str,
) {
    let folder = tempfile::tempdir().unwrap();
    let spec =
        json!({"dataRoot": folder.path(), "env": [path_with_sudo(folder.path())], "ssh": {"user": user}});
    assert_eq!(bash(&plan(spec.clone(), "pre-init-host", script)), (1, String::new()));
    assert_eq!(bash(&plan(spec, "pre-clean-host", script)), (0, String::new()));
}
