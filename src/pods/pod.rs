//! The parts of a Pod that its status depends on.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::json::{Error, Node};
use crate::k8s::time;

/// The fields of a Pod that are needed to compute its status.
#[derive(Debug)]
pub struct Pod<'a> {
    pub(super) metadata: Node<'a>,
    pub(super) spec: Node<'a>,
    pub(super) status: Node<'a>,
    pub(super) phase: Cow<'a, str>,
    pub(super) reason: Cow<'a, str>,
    pub(super) deleted: bool,
    pub(super) conditions: Vec<Condition<'a>>,
    pub(super) init_statuses: Vec<ContainerStatus<'a>>,
    pub(super) statuses: Vec<ContainerStatus<'a>>,
    pub(super) init_containers: usize,
    /// The total in the READY column.
    pub(super) containers_and_sidecars: usize,
    pub(super) sidecars: BTreeSet<Cow<'a, str>>,
}

#[derive(Debug)]
pub(super) struct Condition<'a> {
    pub kind: Cow<'a, str>,
    pub is_true: bool,
    pub reason: Cow<'a, str>,
    changed_at: Node<'a>,
}

#[derive(Debug)]
pub(super) struct ContainerStatus<'a> {
    pub name: Cow<'a, str>,
    pub ready: bool,
    pub started: bool,
    pub restarts: i64,
    pub running: bool,
    /// Empty if the container is not waiting, or gives no reason.
    pub waiting_reason: Cow<'a, str>,
    pub exit: Option<Exit<'a>>,
    pub last_exit: Option<Exit<'a>>,
}

/// A terminated state.
#[derive(Debug)]
pub(super) struct Exit<'a> {
    pub code: i64,
    signal: i64,
    reason: Cow<'a, str>,
    finished_at: Node<'a>,
}

/// The items of a list, up to a limit. Without one, a list of many `{}` could fill the memory, because
/// each item takes about fifty times its size in the text.
fn limited_items(list: Node<'_>) -> Result<impl Iterator<Item = Node<'_>>, Error> {
    const MAX_ITEMS: usize = 50_000;
    let items = list.items()?;
    match items.clone().nth(MAX_ITEMS) {
        None => Ok(items),
        Some(_) => Err(list.error(format_args!("the list is longer than the limit of {MAX_ITEMS} entries"))),
    }
}

/// Whether an optional object is there. Any other type is an error.
fn is_present_object(value: Node<'_>) -> Result<bool, Error> {
    let _members = value.entries()?;
    Ok(!value.is_null())
}

impl<'a> Pod<'a> {
    /// All that its status and the Pod rules need, besides `metadata`.
    pub(super) const FIELDS: &'static [&'static str] = &[
        "spec.containers.name",
        "spec.initContainers.name",
        "spec.initContainers.restartPolicy",
        "spec.nodeName",
        "spec.restartPolicy",
        "spec.volumes.persistentVolumeClaim",
        "status",
    ];

    /// Reads a `v1` Pod.
    pub fn read(pod: Node<'a>) -> Result<Self, Error> {
        let [metadata, spec, status] = pod.fields(["metadata", "spec", "status"])?;
        let [init_containers, containers] = spec.fields(["initContainers", "containers"])?;
        let [phase, reason, conditions, init_statuses, statuses] =
            status.fields(["phase", "reason", "conditions", "initContainerStatuses", "containerStatuses"])?;
        let mut sidecars = BTreeSet::new();
        for container in limited_items(init_containers)? {
            let [name, restart_policy] = container.fields(["name", "restartPolicy"])?;
            if restart_policy.text()? == "Always" {
                sidecars.insert(name.text()?);
            }
        }
        let read_statuses =
            |list: Node<'a>| limited_items(list)?.map(ContainerStatus::read).collect::<Result<_, _>>();
        Ok(Self {
            metadata,
            spec,
            status,
            phase: phase.text()?,
            reason: reason.text()?,
            deleted: !metadata.field("deletionTimestamp")?.text()?.is_empty(),
            conditions: limited_items(conditions)?.map(Condition::read).collect::<Result<_, _>>()?,
            init_statuses: read_statuses(init_statuses)?,
            statuses: read_statuses(statuses)?,
            init_containers: init_containers.items()?.count(),
            containers_and_sidecars: containers.items()?.count() + sidecars.len(),
            sidecars,
        })
    }

    /// The Pod's name.
    pub fn name(&self) -> Result<Cow<'a, str>, Error> {
        self.metadata.field("name")?.text()
    }

    /// The Pod's namespace.
    pub fn namespace(&self) -> Result<Cow<'a, str>, Error> {
        self.metadata.field("namespace")?.text()
    }

    /// When the Pod was created, in seconds since the Unix epoch.
    pub fn created(&self) -> Result<Option<i64>, Error> {
        time::timestamp(self.metadata.field("creationTimestamp")?)
    }

    /// When a container last exited, or else when the Pod started. While the Pod runs, an init container
    /// that succeeded does not count.
    pub(super) fn last_event(&self) -> Result<Option<i64>, Error> {
        let init = self.init_statuses.iter().flat_map(ContainerStatus::exits);
        let init = init.filter(|exit| exit.code != 0 || self.is_finished());
        // A container that never started reports the epoch.
        let end =
            |exit: &Exit<'_>| Ok::<_, Error>(time::timestamp(exit.finished_at)?.filter(|time| *time > 0));
        let mut latest = None;
        for exit in init.chain(self.statuses.iter().flat_map(ContainerStatus::exits)) {
            latest = latest.max(end(exit)?);
        }
        // The last exits of an evicted Pod often have no time.
        let is_timed = |status: &ContainerStatus<'_>| {
            status.exit.as_ref().is_some_and(|exit| matches!(end(exit), Ok(Some(_))))
        };
        if self.is_finished() && (latest.is_none() || !self.statuses.iter().all(is_timed)) {
            for condition in self.conditions_of("DisruptionTarget").chain(self.conditions_of("Ready")) {
                latest = latest.max(time::timestamp(condition.changed_at)?);
            }
        }
        Ok(latest.or(self.started()?))
    }

    /// Why a container last ended, such as `OOMKilled`. Empty if none has, or it gives no reason.
    /// A container that failed comes before one that succeeded, and an init container that succeeded does not count.
    pub fn last_exit_reason(&self) -> &str {
        let init = self.init_statuses.iter().filter_map(|status| status.exits().next());
        let main = self.statuses.iter().filter_map(|status| status.exits().next());
        let exits = init.filter(|exit| exit.code != 0).chain(main);
        let last =
            exits.max_by_key(|exit| (exit.code != 0, time::timestamp(exit.finished_at).ok().flatten()));
        last.map_or("", |exit| &exit.reason)
    }

    /// When its kubelet took the Pod, else when it was created.
    pub(super) fn started(&self) -> Result<Option<i64>, Error> {
        Ok(time::timestamp(self.status.field("startTime")?)?.or(self.created()?))
    }

    /// Whether any container, init containers included, runs or has run.
    pub(super) fn has_run(&self) -> bool {
        self.init_statuses.iter().chain(&self.statuses).any(ContainerStatus::has_run)
    }

    /// Whether its kubelet still restarts containers. Under `Never`, a container's own policy may ask for that.
    pub(super) fn is_restartable(&self) -> Result<bool, Error> {
        let mut statuses = self.init_statuses.iter().chain(&self.statuses);
        let has_restarted = statuses.any(|status| status.restarts > 0 || status.last_exit.is_some());
        Ok(!self.is_finished() && (has_restarted || !self.spec.field("restartPolicy")?.is("Never")))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.phase == "Succeeded" || self.phase == "Failed"
    }

    pub(super) fn conditions_of(&self, kind: &'static str) -> impl Iterator<Item = &Condition<'a>> {
        self.conditions.iter().filter(move |condition| condition.kind == kind)
    }
}

impl<'a> Condition<'a> {
    fn read(condition: Node<'a>) -> Result<Self, Error> {
        let [kind, status, reason, changed_at] =
            condition.fields(["type", "status", "reason", "lastTransitionTime"])?;
        Ok(Self { kind: kind.text()?, is_true: status.text()? == "True", reason: reason.text()?, changed_at })
    }
}

impl<'a> ContainerStatus<'a> {
    fn read(status: Node<'a>) -> Result<Self, Error> {
        let [name, ready, started, restarts, state, last_state] =
            status.fields(["name", "ready", "started", "restartCount", "state", "lastState"])?;
        let [waiting, running, terminated] = state.fields(["waiting", "running", "terminated"])?;
        Ok(Self {
            name: name.text()?,
            ready: ready.bool()?.unwrap_or_default(),
            started: started.bool()?.unwrap_or_default(),
            restarts: restarts.int()?.unwrap_or_default(),
            running: is_present_object(running)?,
            waiting_reason: waiting.field("reason")?.text()?,
            exit: Exit::read(terminated)?,
            last_exit: Exit::read(last_state.field("terminated")?)?,
        })
    }

    fn has_run(&self) -> bool {
        // containerd and Docker report a command that could not be started as an exit, and count a restart.
        let failed_to_start = |exit: &Exit<'_>| matches!(&*exit.reason, "StartError" | "ContainerCannotRun");
        self.running
            || self.exits().any(|exit| !failed_to_start(exit) && !exit.is_made_up())
            || self.restarts > 0 && !self.exits().any(failed_to_start)
    }

    fn exits(&self) -> impl Iterator<Item = &Exit<'a>> {
        self.exit.iter().chain(&self.last_exit)
    }
}

impl<'a> Exit<'a> {
    fn read(terminated: Node<'a>) -> Result<Option<Self>, Error> {
        if terminated.is_null() {
            return Ok(None);
        }
        let [code, signal, reason, finished_at] =
            terminated.fields(["exitCode", "signal", "reason", "finishedAt"])?;
        Ok(Some(Self {
            code: code.int()?.unwrap_or_default(),
            signal: signal.int()?.unwrap_or_default(),
            reason: reason.text()?,
            finished_at,
        }))
    }

    /// When a Pod ends, a container that is not found gets such an exit, also one that never started. It counts a restart
    /// only if it was running.
    fn is_made_up(&self) -> bool {
        self.reason == "ContainerStatusUnknown"
    }

    pub fn is_crash(&self) -> bool {
        (self.code != 0 || self.reason == "OOMKilled") && !self.is_made_up()
    }

    /// What kubectl calls this exit.
    pub fn label(&self) -> String {
        match (&*self.reason, self.signal) {
            ("", 0) => format!("ExitCode:{}", self.code),
            ("", signal) => format!("Signal:{signal}"),
            (reason, _) => reason.into(),
        }
    }
}
