//! The kubelet of every node. It runs nothing: the name of a Pod's first image says which status to write.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::api::{self, Api};

const POLL_INTERVAL: Duration = Duration::from_millis(300);
const SECONDS_BETWEEN_CRASHES: i64 = 2;

/// What a Pod's containers do.
#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    /// Any image that is not named below.
    Runs,
    /// `never-ready`
    NeverReady,
    /// `missing`: the image cannot be pulled.
    Missing,
    /// `crashing`: they exit with 1 again and again, or once under `restartPolicy: Never`.
    Crashes,
    /// `failed`: the Pod fails, whatever its restart policy.
    Fails,
    /// `done`
    Succeeds,
}

#[derive(Deserialize)]
struct PodList {
    items: Vec<Pod>,
}

#[derive(Deserialize)]
struct Pod {
    metadata: Metadata,
    spec: Spec,
    status: Status,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: String,
    namespace: String,
    uid: String,
    resource_version: String,
    deletion_grace_period_seconds: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    node_name: String,
    restart_policy: String,
    containers: Vec<Container>,
}

#[derive(Deserialize)]
struct Container {
    name: String,
    image: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    phase: Phase,
    start_time: Option<String>,
    #[serde(default)]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContainerStatus {
    image: String,
    restart_count: u32,
    last_state: Value,
}

/// Never returns. A write that fails is tried again in the next round.
pub fn run(api: &Api) -> Result<()> {
    loop {
        if let Err(error) = sync_all(api) {
            eprintln!("{error:#}");
        }
        thread::sleep(POLL_INTERVAL);
    }
}

fn sync_all(api: &Api) -> Result<()> {
    let PodList { items } = serde_json::from_str(&api.get("/api/v1/pods?fieldSelector=spec.nodeName!%3D")?)?;
    for pod in items {
        let now = Timestamp::from_second(std::time::UNIX_EPOCH.elapsed()?.as_secs().try_into()?)?;
        if let Err(error) = pod.sync(&api.as_node(&pod.spec.node_name), now) {
            eprintln!("{}/{}: {error}", pod.metadata.namespace, pod.metadata.name);
        }
    }
    Ok(())
}

impl Pod {
    fn sync(&self, api: &Api, now: Timestamp) -> Result<(), api::Error> {
        let Metadata { name, namespace, uid, resource_version, .. } = &self.metadata;
        let path = format!("/api/v1/namespaces/{namespace}/pods/{name}");
        let report = |behaviour| {
            let status = self.status_for(behaviour, now);
            let patch = json!({"metadata": {"resourceVersion": resource_version}, "status": status});
            api.patch(&format!("{path}/status"), &patch)
        };
        let finished = matches!(self.status.phase, Phase::Succeeded | Phase::Failed);
        if let Some(grace_period) = self.metadata.deletion_grace_period_seconds {
            // A kubelet stops the containers, says so, and then makes the last delete.
            if !finished {
                report(Behaviour::Fails)?;
            }
            if grace_period > 0 {
                api.delete(&path, &json!({"gracePeriodSeconds": 0, "preconditions": {"uid": uid}}))?;
            }
        } else if !finished && self.is_stale(now) {
            report(self.behaviour())?;
        }
        Ok(())
    }

    fn image(&self) -> &str {
        self.spec.containers.first().map_or("", |container| &container.image)
    }

    fn behaviour(&self) -> Behaviour {
        let name = self.image().rsplit('/').next().and_then(|last| last.split(':').next());
        match name.unwrap_or_default() {
            "never-ready" => Behaviour::NeverReady,
            "missing" => Behaviour::Missing,
            "crashing" if self.spec.restart_policy != "Never" => Behaviour::Crashes,
            "crashing" | "failed" => Behaviour::Fails,
            "done" => Behaviour::Succeeds,
            _ => Behaviour::Runs,
        }
    }

    /// Whether the Pod is new, has a new image, or is due to crash again.
    fn is_stale(&self, now: Timestamp) -> bool {
        let Some(reported) = self.status.container_statuses.first() else { return true };
        let crashed = reported.last_state["terminated"]["finishedAt"].as_str();
        let crashed = crashed.and_then(|time| time.parse::<Timestamp>().ok());
        reported.image != self.image()
            || crashed.is_some_and(|time| now.as_second() - time.as_second() >= SECONDS_BETWEEN_CRASHES)
    }

    fn status_for(&self, behaviour: Behaviour, now: Timestamp) -> Value {
        let now = now.to_string();
        let waiting = |reason| json!({"waiting": {"reason": reason}});
        let exited = |code, reason| json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": now, "finishedAt": now}});
        let (phase, state) = match behaviour {
            Behaviour::Runs | Behaviour::NeverReady => {
                (Phase::Running, json!({"running": {"startedAt": now}}))
            }
            Behaviour::Missing => (Phase::Pending, waiting("ImagePullBackOff")),
            Behaviour::Crashes => (Phase::Running, waiting("CrashLoopBackOff")),
            Behaviour::Fails => (Phase::Failed, exited(1, "Error")),
            Behaviour::Succeeds => (Phase::Succeeded, exited(0, "Completed")),
        };
        let (ready, crashes) = (behaviour == Behaviour::Runs, behaviour == Behaviour::Crashes);
        let restarts = self.status.container_statuses.first().map_or(0, |reported| reported.restart_count);
        let containers = self.spec.containers.iter().map(|Container { name, image }| {
            json!({
                "name": name, "image": image, "imageID": "", "ready": ready, "state": state,
                "restartCount": restarts + u32::from(crashes),
                // By this the API server knows that the node can resize a Pod.
                "resources": {},
                "lastState": if crashes { exited(1, "Error") } else { json!({}) },
            })
        });
        let conditions = [("Initialized", true), ("ContainersReady", ready), ("Ready", ready)].map(|(kind, holds)| {
            json!({"type": kind, "status": if holds { "True" } else { "False" }, "lastTransitionTime": now})
        });
        json!({
            "phase": phase,
            "startTime": self.status.start_time.as_ref().unwrap_or(&now),
            "conditions": conditions,
            "containerStatuses": Value::from_iter(containers),
        })
    }
}
