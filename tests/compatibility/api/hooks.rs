//! The released items of `tidewaiter::hooks`.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::net::IpAddr;
use std::str::FromStr;

use tidewaiter::hooks::{Cluster, ExtraEnv, Login, Phase, Plan, Plugin, Selection, Step};
use tidewaiter::json::Node;
use tidewaiter::{Finding, hooks, json};

use super::AutoTraits;

implements!(Cluster<'static>: AutoTraits);

fn cluster_read<'a>(object: Node<'a>, extra: &ExtraEnv) -> Result<Cluster<'a>, json::Error> {
    Cluster::read(object, extra)
}

fn cluster_passwords<'a, 'this>(this: &'this Cluster<'a>) -> impl Iterator<Item = &'this str> {
    Cluster::passwords(this)
}

fn cluster_lint<'a>(this: &Cluster<'a>) -> Vec<String> {
    Cluster::lint(this)
}

implements!(ExtraEnv: Clone + Debug + Default + AutoTraits);

fn extra_env_literal(image: Vec<String>, command_line: Vec<String>) -> ExtraEnv {
    ExtraEnv { image, command_line }
}

implements!(Login<'static>: Clone + Copy + Debug + Eq + PartialEq + AutoTraits);

fn login_public_fields<'a>(this: Login<'a>) {
    let _: &'a str = this.user;
    let _: &'a str = this.port;
    let _: &'a str = this.key;
    let _: bool = this.has_password;
}

implements!(hooks::Operation: Clone + Copy + Debug + Eq + FromStr<Err = String> + PartialEq + AutoTraits);

fn hooks_operation_variants(this: hooks::Operation) {
    match this {
        hooks::Operation::Install => {}
        hooks::Operation::ScaleUp => {}
        hooks::Operation::ScaleDown => {}
        hooks::Operation::Upgrade => {}
        hooks::Operation::Rollback => {}
        hooks::Operation::Uninstall => {}
    }
}

const _: [hooks::Operation; 6] = hooks::Operation::ALL;

fn hooks_operation_name(this: hooks::Operation) -> &'static str {
    hooks::Operation::name(this)
}

fn hooks_operation_phases(this: hooks::Operation) -> &'static [Phase] {
    hooks::Operation::phases(this)
}

fn hooks_operation_scales(this: hooks::Operation) -> bool {
    hooks::Operation::scales(this)
}

implements!(Phase: Clone + Copy + Debug + Display + Eq + FromStr<Err = String> + PartialEq + AutoTraits);

const _: [Phase; 13] = Phase::ALL;

fn phase_named(name: &str) -> Option<Phase> {
    Phase::named(name)
}

fn phase_name(this: Phase) -> &'static str {
    Phase::name(this)
}

fn phase_is_host_phase(this: Phase) -> bool {
    Phase::is_host_phase(this)
}

implements!(Plan<'static>: Unpin);

fn plan_to_json<'t>(this: &Plan<'t>, limit_mib: usize) -> Result<String, json::Error> {
    Plan::to_json(this, limit_mib)
}

fn plan_new<'a>(
    cluster: &'a Cluster<'a>,
    plugins: &'a [Plugin<'a>],
    selection: Selection<'_>,
) -> Result<Plan<'a>, json::Error> {
    Plan::new(cluster, plugins, selection)
}

fn plan_warnings<'a, 'this>(this: &'this Plan<'a>) -> &'this [String] {
    Plan::warnings(this)
}

fn plan_warn<'a>(this: &mut Plan<'a>, warning: String) {
    Plan::warn(this, warning)
}

fn plan_steps<'t, 'this>(this: &'this Plan<'t>) -> impl Iterator<Item = Step<'this>> {
    Plan::steps(this)
}

implements!(Plugin<'static>: Unpin);

fn plugin_read<'a>(object: Node<'a>) -> Result<Plugin<'a>, json::Error> {
    Plugin::read(object)
}

fn plugin_read_from_folder<'a>(object: Node<'a>) -> Result<Plugin<'a>, json::Error> {
    Plugin::read_from_folder(object)
}

fn plugin_is_from_folder<'a>(this: &Plugin<'a>) -> bool {
    Plugin::is_from_folder(this)
}

fn plugin_name<'a, 'this>(this: &'this Plugin<'a>) -> &'this str {
    Plugin::name(this)
}

fn plugin_phases<'a>(this: &Plugin<'a>) -> impl Iterator<Item = Phase> {
    Plugin::phases(this)
}

fn plugin_data<'a, 'this>(this: &'this Plugin<'a>) -> &'this str {
    Plugin::data(this)
}

implements!(Selection<'static>: Clone + Copy + Debug + AutoTraits);

fn selection_literal<'a>(phases: &'a [Phase], hosts: Option<&'a [IpAddr]>) -> Selection<'a> {
    Selection { phases, hosts }
}

implements!(Step<'static>: Clone + Copy + Unpin);

fn step_phase<'a>(this: Step<'a>) -> Phase {
    Step::phase(this)
}

fn step_hook<'a>(this: Step<'a>) -> &'a Plugin<'a> {
    Step::hook(this)
}

fn step_host<'a>(this: Step<'a>) -> IpAddr {
    Step::host(this)
}

fn step_login<'a>(this: Step<'a>) -> Login<'a> {
    Step::login(this)
}

fn step_command<'a>(this: Step<'a>) -> String {
    Step::command(this)
}

fn is_sealer_group(group: &str) -> bool {
    hooks::is_sealer_group(group)
}

fn kind_of(document: Node<'_>) -> Result<Cow<'_, str>, json::Error> {
    hooks::kind_of(document)
}

fn lint(object: Node<'_>) -> Vec<Finding> {
    hooks::lint(object)
}

fn lint_scope(plugin: &Plugin<'_>, cluster: &Cluster<'_>) -> Option<String> {
    hooks::lint_scope(plugin, cluster)
}

fn name_of(document: Node<'_>) -> Result<Cow<'_, str>, json::Error> {
    hooks::name_of(document)
}

fn shell_quote(text: &str) -> Cow<'_, str> {
    hooks::shell_quote(text)
}
