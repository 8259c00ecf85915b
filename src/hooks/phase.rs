//! sealer's operations, and the phases that each goes through.

use std::fmt;
use std::str::FromStr;

use crate::suggest;

/// A point in an operation at which hooks run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Phase {
    name: &'static str,
    on_hosts: bool,
    tears_down: bool,
}

const PRE_INSTALL: Phase = Phase::on_master0("pre-install");
const POST_INSTALL: Phase = Phase::on_master0("post-install");
const PRE_SCALEUP: Phase = Phase::on_master0("pre-scaleup");
const POST_SCALEUP: Phase = Phase::on_master0("post-scaleup");
const UPGRADE: Phase = Phase::on_master0("upgrade");
const ROLLBACK: Phase = Phase::on_master0("rollback");
const PRE_UNINSTALL: Phase = Phase::on_master0("pre-uninstall").tearing_down();
const POST_UNINSTALL: Phase = Phase::on_master0("post-uninstall").tearing_down();
const PRE_INIT_HOST: Phase = Phase::on_hosts("pre-init-host");
const POST_INIT_HOST: Phase = Phase::on_hosts("post-init-host");
const UPGRADE_HOST: Phase = Phase::on_hosts("upgrade-host");
const PRE_CLEAN_HOST: Phase = Phase::on_hosts("pre-clean-host").tearing_down();
const POST_CLEAN_HOST: Phase = Phase::on_hosts("post-clean-host").tearing_down();

impl Phase {
    /// Every phase.
    pub const ALL: [Self; 13] = [
        PRE_INSTALL,
        POST_INSTALL,
        PRE_SCALEUP,
        POST_SCALEUP,
        UPGRADE,
        ROLLBACK,
        PRE_UNINSTALL,
        POST_UNINSTALL,
        PRE_INIT_HOST,
        POST_INIT_HOST,
        UPGRADE_HOST,
        PRE_CLEAN_HOST,
        POST_CLEAN_HOST,
    ];

    const fn on_master0(name: &'static str) -> Self {
        Self { name, on_hosts: false, tears_down: false }
    }

    const fn on_hosts(name: &'static str) -> Self {
        Self { on_hosts: true, ..Self::on_master0(name) }
    }

    const fn tearing_down(self) -> Self {
        Self { tears_down: true, ..self }
    }

    /// The phase with exactly this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|phase| phase.name == name)
    }

    /// The spelling in `spec.action`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether a hook runs on the hosts of its scope. Otherwise it runs on master0.
    pub(crate) fn is_host_phase(self) -> bool {
        self.on_hosts
    }

    /// Whether a hook is skipped on a host that lacks the working directory.
    pub(super) fn skips_without_rootfs(self) -> bool {
        self.tears_down
    }
}

impl FromStr for Phase {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::named(name).ok_or_else(|| unknown("phase", name, &Self::ALL.map(Self::name)))
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Something that sealer does to a cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// Creates the cluster.
    Install,
    /// Adds hosts.
    ScaleUp,
    /// Removes hosts.
    ScaleDown,
    /// Moves to a newer image.
    Upgrade,
    /// Moves back to an older image.
    Rollback,
    /// Deletes the cluster.
    Uninstall,
}

impl Operation {
    /// Every operation.
    pub const ALL: [Self; 6] =
        [Self::Install, Self::ScaleUp, Self::ScaleDown, Self::Upgrade, Self::Rollback, Self::Uninstall];

    /// The spelling in a query and on the command line.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// The phases, in the order in which they run.
    pub fn phases(self) -> &'static [Phase] {
        self.row().1
    }

    fn row(self) -> (&'static str, &'static [Phase]) {
        match self {
            Self::Install => ("install", &[PRE_INSTALL, PRE_INIT_HOST, POST_INIT_HOST, POST_INSTALL]),
            Self::ScaleUp => ("scale-up", &[PRE_SCALEUP, PRE_INIT_HOST, POST_INIT_HOST, POST_SCALEUP]),
            Self::ScaleDown => ("scale-down", &[PRE_CLEAN_HOST, POST_CLEAN_HOST]),
            Self::Upgrade => ("upgrade", &[UPGRADE_HOST, UPGRADE]),
            Self::Rollback => ("rollback", &[ROLLBACK]),
            Self::Uninstall => {
                ("uninstall", &[PRE_UNINSTALL, PRE_CLEAN_HOST, POST_CLEAN_HOST, POST_UNINSTALL])
            }
        }
    }

    /// Whether the host phases cover only the hosts that are added or removed.
    pub(crate) fn scales(self) -> bool {
        matches!(self, Self::ScaleUp | Self::ScaleDown)
    }
}

impl FromStr for Operation {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|operation| operation.name() == name);
        found.ok_or_else(|| unknown("operation", name, &Self::ALL.map(Self::name)))
    }
}

fn unknown(what: &str, name: &str, valid: &[&str]) -> String {
    format!("unknown {what} {}; {}", suggest::quoted(name), suggest::hint(name, valid))
}
