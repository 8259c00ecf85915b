//! How a step reaches its host: bash on this machine, or the system's `ssh`.

use std::fmt;
use std::io::IsTerminal;
use std::net::IpAddr;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};
use tidewaiter::hooks::{Step, shell_quote};

/// ssh options in addition to the Clusterfile's settings and the user's ssh config.
#[derive(clap::Args)]
pub struct SshOptions {
    /// The ssh config to use in place of ~/.ssh/config
    #[arg(short = 'F', long, value_name = "FILE")]
    ssh_config: Option<PathBuf>,
    /// Trust and record the key of a host that ssh does not know yet; a changed key is still refused
    #[arg(long)]
    accept_new_host_keys: bool,
}

/// Chooses bash or ssh for a step by this machine's addresses. The default always chooses ssh.
#[derive(Default)]
pub struct Router {
    own: Vec<IpAddr>,
}

pub enum Route<'a> {
    Local,
    Ssh { user: &'a str, port: Option<NonZeroU16>, key: &'a str },
}

impl Router {
    pub fn for_this_machine() -> anyhow::Result<Self> {
        let interfaces =
            if_addrs::get_if_addrs().context("cannot list this machine's addresses; try --always-ssh")?;
        Ok(Self { own: interfaces.iter().map(if_addrs::Interface::ip).collect() })
    }

    pub fn route<'a>(&self, step: Step<'a>) -> anyhow::Result<Route<'a>> {
        let (host, login) = (step.host(), step.login());
        let port =
            (!login.port.is_empty()).then(|| login.port.parse()).transpose().ok().with_context(|| {
                format!("the ssh port of {host} is {:?}; write a number from 1 to 65535", login.port)
            })?;
        if self.is_local(host, port) {
            return Ok(Route::Local);
        }
        // An ssh config may put the user's name into a shell command, such as a ProxyCommand.
        let is_plain = |c: char| c.is_alphanumeric() || "._-@".contains(c);
        ensure!(
            login.user.chars().all(is_plain) && !login.user.starts_with('-'),
            "the ssh user of {host} is {:?}; a user name has only letters, digits and . _ - @, and no - in front",
            login.user
        );
        Ok(Route::Ssh { user: login.user, port, key: login.key })
    }

    /// Another port on loopback is usually a tunnel or a virtual machine, and so not this machine.
    fn is_local(&self, host: IpAddr, port: Option<NonZeroU16>) -> bool {
        let is_forwarded = host.is_loopback() && port.is_some_and(|port| port.get() != 22);
        self.own.contains(&host) && !is_forwarded
    }
}

impl Route<'_> {
    /// The process that runs `step`.
    pub fn command(&self, step: Step<'_>, options: &SshOptions) -> Command {
        let Self::Ssh { user, port, key } = self else {
            let mut bash = Command::new("/bin/bash");
            bash.arg("-c").arg(step.command());
            return bash;
        };
        let mut ssh = Command::new("ssh");
        if let Some(config) = &options.ssh_config {
            ssh.arg("-F").arg(config);
        }
        let checking = if options.accept_new_host_keys { "accept-new" } else { "yes" };
        ssh.args(["-T", "-o", &format!("StrictHostKeyChecking={checking}"), "-o", "ConnectTimeout=15"]);
        if !std::io::stdin().is_terminal() {
            ssh.args(["-o", "BatchMode=yes"]);
        }
        if let Some(port) = port {
            ssh.args(["-p", &port.to_string()]);
        }
        if !key.is_empty() {
            ssh.args(["-i", key]);
        }
        // The user's login shell need not be bash.
        let remote = format!("/bin/bash -c {}", shell_quote(&step.command()));
        ssh.args(["-l", user, "--", &step.host().to_string(), &remote]);
        ssh
    }
}

impl fmt::Display for Route<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local => f.write_str("bash on this machine"),
            Self::Ssh { user, port: None, .. } => write!(f, "ssh as {user}"),
            Self::Ssh { user, port: Some(port), .. } => write!(f, "ssh as {user}, port {port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::an_interface("192.0.2.1", 0, true)]
    #[case::an_interface_whatever_the_port("192.0.2.1", 2222, true)]
    #[case::a_neighbour("192.0.2.2", 0, false)]
    #[case::loopback("127.0.0.1", 0, true)]
    #[case::loopback_on_the_usual_port("127.0.0.1", 22, true)]
    #[case::a_forwarded_port("127.0.0.1", 2222, false)]
    #[case::loopback_that_no_interface_has("127.0.0.2", 0, false)]
    fn an_address_is_local_if_an_interface_has_it(
        #[case] host: IpAddr,
        #[case] port: u16,
        #[case] local: bool,
    ) {
        let router = Router { own: vec![[127, 0, 0, 1].into(), [192, 0, 2, 1].into()] };
        assert_eq!(router.is_local(host, NonZeroU16::new(port)), local);
    }
}
