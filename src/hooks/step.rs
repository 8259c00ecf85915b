//! One hook on one host, and its command line.
//!
//! The command is identical to sealer's, except that it adds quoting where sealer's is unsafe.

use std::net::IpAddr;

use super::plan::Run;
use super::{Cluster, Login, Phase, Plan, Plugin, shell};

/// One hook on one host.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    cluster: &'a Cluster<'a>,
    run: &'a Run<'a>,
    host: usize,
}

impl Plan<'_> {
    /// The steps in the order in which they run, one at a time.
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let cluster = self.cluster;
        self.runs.iter().flat_map(move |run| run.hosts.iter().map(move |&host| Step { cluster, run, host }))
    }
}

impl<'a> Step<'a> {
    /// The phase that the step belongs to.
    pub fn phase(self) -> Phase {
        self.run.phase
    }

    /// The hook.
    pub fn hook(self) -> &'a Plugin<'a> {
        self.run.plugin
    }

    /// The host's address.
    pub fn host(self) -> IpAddr {
        self.cluster.hosts[self.host].address
    }

    /// How to log in to the host.
    pub fn login(self) -> Login<'a> {
        self.cluster.login(self.host)
    }

    /// The whole bash command line. Unlike the one in a plan's JSON, it prints a note if it skips the hook.
    pub fn command(self) -> String {
        let note = format!("skipped: there is no directory {}", self.cluster.rootfs);
        let on_skip = format!("printf '%s\\n' {} >&2;", shell::quote(&note));
        self.cluster.exports(self.host)
            + &self.run.body(&self.cluster.rootfs, self.login().user != "root", &on_skip)
    }
}

impl Run<'_> {
    /// The part of the command that follows the variables. `on_skip` is bash text that ends in `;`, or empty.
    pub fn body(&self, rootfs: &str, needs_sudo: bool, on_skip: &str) -> String {
        let script = self.plugin.hook_type.script(self.plugin.data());
        let rootfs = shell::quote(rootfs);
        let guard = if self.phase.skips_without_rootfs() {
            format!("if [ ! -d {rootfs} ];then {on_skip}exit 0;fi; ")
        } else {
            String::new()
        };
        // `&&` guards only one command: the rest of a longer script would run in another directory.
        let then = if script.contains(['\n', ';', '&', '|']) { "|| exit;" } else { "&&" };
        let body = format!("{guard}cd {rootfs} {then} {script}");
        if needs_sudo { format!("sudo -E /bin/bash -c {}", shell::quote(&body)) } else { body }
    }
}
