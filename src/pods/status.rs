//! The columns of `kubectl get pods`, KubeSphere's four types, and `failing`.
//!
//! See `printPod` in kubernetes/kubernetes `pkg/printers/internalversion/printers.go`.

use serde::Serialize;

use super::pod::{ContainerStatus, Exit, Pod};

/// The phases that a Pod can be in.
pub const PHASES: [&str; 5] = ["Pending", "Running", "Succeeded", "Failed", "Unknown"];

/// A Pod's state as `kubectl get pods` and KubeSphere show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "offline", derive(ts_rs::TS), ts(rename = "PodStatus"))]
pub struct Status {
    /// The STATUS column, such as `CrashLoopBackOff`.
    pub status: String,
    /// The READY column, such as `1/2`.
    pub ready: String,
    /// The RESTARTS column, without the age.
    pub restarts: i64,
    /// KubeSphere's type for the STATUS text.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "offline", ts(inline))]
    pub kind: StatusType,
    /// Whether the Pod has failed, or one of its containers is in error.
    pub failing: bool,
}

/// KubeSphere's four types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "offline", derive(ts_rs::TS))]
pub enum StatusType {
    /// The text `Running`, ready or not.
    Running,
    /// `Error`, `Failed` and `OutOf...`.
    Error,
    /// `Completed`; also `Succeeded` if every `Ready` condition has the reason `PodCompleted`.
    Completed,
    /// All the rest, which includes plain failures such as `CrashLoopBackOff`.
    Waiting,
}

impl StatusType {
    /// The type's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "Running",
            Self::Error => "Error",
            Self::Completed => "Completed",
            Self::Waiting => "Waiting",
        }
    }
}

/// A summary of the init containers' statuses.
#[derive(Default)]
struct Initialization {
    /// The STATUS text, if the Pod is still waiting for an init container.
    blocked: Option<String>,
    restarts: i64,
    sidecar_restarts: i64,
    ready_sidecars: usize,
}

impl Pod<'_> {
    /// The status by the rules of the newest kubectl.
    pub fn status(&self) -> Status {
        let mut text = String::from(if self.reason.is_empty() { &*self.phase } else { &self.reason });
        if self.conditions_of("PodScheduled").any(|condition| condition.reason == "SchedulingGated") {
            text = "SchedulingGated".into();
        }
        let init = self.initialization();
        let (mut ready, mut restarts) = (init.ready_sidecars, init.restarts);
        let initialized = init.blocked.is_none()
            || self.conditions_of("Initialized").next().is_some_and(|condition| condition.is_true);
        text = init.blocked.unwrap_or(text);
        if initialized {
            let mut running = 0;
            restarts = init.sidecar_restarts;
            for status in &self.statuses {
                running +=
                    usize::from(status.ready && status.running && container_status_text(status).is_none());
                restarts = restarts.saturating_add(status.restarts);
            }
            ready += running;
            text = self.statuses.iter().find_map(container_status_text).unwrap_or(text);
            if text == "Completed" {
                text = self.instead_of_completed(running > 0).unwrap_or(text);
            }
        }
        if self.deleted && self.reason == "NodeLost" {
            text = "Unknown".into();
        } else if self.deleted && !self.is_finished() {
            text = "Terminating".into();
        }
        Status {
            kind: self.status_type(&text),
            status: text,
            ready: format!("{ready}/{}", self.containers_and_sidecars),
            restarts,
            failing: self.is_failing(),
        }
    }

    fn initialization(&self) -> Initialization {
        let mut init = Initialization::default();
        for (index, status) in self.init_statuses.iter().enumerate() {
            let sidecar = self.sidecars.contains(&status.name);
            init.restarts = init.restarts.saturating_add(status.restarts);
            if sidecar {
                init.sidecar_restarts = init.sidecar_restarts.saturating_add(status.restarts);
            }
            init.blocked = match (&status.exit, &*status.waiting_reason) {
                (Some(Exit { code: 0, .. }), _) => continue,
                _ if sidecar && status.started => {
                    init.ready_sidecars += usize::from(status.ready);
                    continue;
                }
                (Some(exit), _) => Some(format!("Init:{}", exit.label())),
                (None, "" | "PodInitializing") => Some(format!("Init:{index}/{}", self.init_containers)),
                (None, reason) => Some(format!("Init:{reason}")),
            };
            break;
        }
        init
    }

    /// The text that replaces `Completed` when another container is still running or has failed.
    fn instead_of_completed(&self, any_running: bool) -> Option<String> {
        if any_running && self.conditions_of("Ready").any(|condition| condition.is_true) {
            return Some("Running".into());
        }
        let not_waiting = self.statuses.iter().filter(|status| status.waiting_reason.is_empty());
        let failed = not_waiting.filter_map(|status| status.exit.as_ref()).find(|exit| exit.code != 0);
        failed.map(Exit::label).or_else(|| any_running.then(|| "NotReady".into()))
    }

    fn status_type(&self, text: &str) -> StatusType {
        match text {
            "Running" => StatusType::Running,
            "Error" | "Failed" => StatusType::Error,
            _ if text.starts_with("OutOf") => StatusType::Error,
            "Completed" => StatusType::Completed,
            "Succeeded"
                if self.conditions_of("Ready").all(|condition| condition.reason == "PodCompleted") =>
            {
                StatusType::Completed
            }
            _ => StatusType::Waiting,
        }
    }

    fn is_failing(&self) -> bool {
        let in_error = |status: &ContainerStatus<'_>| {
            !matches!(&*status.waiting_reason, "" | "ContainerCreating" | "PodInitializing")
                || !status.running
                    && status.exit.as_ref().or(status.last_exit.as_ref()).is_some_and(|exit| exit.code != 0)
        };
        self.phase == "Failed"
            || self.phase != "Succeeded"
                && self.containers().any(|(status, was_stopped)| !was_stopped && in_error(status))
    }

    /// Whether a container has ended in an error, now or before its last restart.
    pub(super) fn has_crashed(&self) -> bool {
        self.containers().any(|(status, was_stopped)| {
            status.exit.iter().filter(|_| !was_stopped).chain(&status.last_exit).any(Exit::is_crash)
        })
    }

    /// Each container, with whether it is a sidecar that the kubelet stopped because the others had ended cleanly.
    /// Such a sidecar often exits with the code of the signal.
    fn containers(&self) -> impl Iterator<Item = (&ContainerStatus<'_>, bool)> {
        let is_clean = |status: &ContainerStatus<'_>| status.exit.as_ref().is_some_and(|exit| exit.code == 0);
        let restarts = !["Never", "OnFailure"].iter().any(|policy| self.spec.get("restartPolicy").is(policy));
        let has_ended = !self.sidecars.is_empty()
            && !self.statuses.is_empty()
            && self.statuses.iter().all(is_clean)
            && (!restarts || self.deleted || self.is_finished());
        let was_stopped = move |status: &ContainerStatus<'_>| {
            has_ended
                && self.sidecars.contains(&status.name)
                && status.exit.as_ref().is_some_and(|exit| exit.label() != "OOMKilled")
        };
        self.init_statuses.iter().chain(&self.statuses).map(move |status| (status, was_stopped(status)))
    }
}

/// The STATUS text for a regular container that is waiting or has exited.
fn container_status_text(status: &ContainerStatus<'_>) -> Option<String> {
    match &*status.waiting_reason {
        "" => status.exit.as_ref().map(Exit::label),
        reason => Some(reason.into()),
    }
}
