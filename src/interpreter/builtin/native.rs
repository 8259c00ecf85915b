//! Kubernetes' own workloads, with their built-in InterpretHealth and InterpretStatus.

use std::borrow::Cow;

use crate::json::{self, Error, Node};
use crate::k8s::ApiResource;

/// The annotation in which Karmada tells a member cluster which generation it was given.
const TEMPLATE_GENERATION: &str = "resourcetemplate.karmada.io/generation";

/// A status that is being written: its keys, each with the JSON text of its value.
pub type Status<'a> = Vec<(Cow<'a, str>, String)>;

/// The shape of a kind's status. Only Kubernetes' own kinds have a status that the policy understands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Native {
    Pod,
    Deployment,
    /// A ReplicationController has the same status.
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
}

impl Native {
    pub fn of(resource: &ApiResource<'_>) -> Option<Self> {
        let native = match resource.kind {
            "Pod" => Self::Pod,
            "Deployment" => Self::Deployment,
            "ReplicaSet" | "ReplicationController" => Self::ReplicaSet,
            "StatefulSet" => Self::StatefulSet,
            "DaemonSet" => Self::DaemonSet,
            "Job" => Self::Job,
            "CronJob" => Self::CronJob,
            _ => return None,
        };
        resource.is_native().then_some(native)
    }

    pub fn healthy(self, object: Node<'_>) -> Result<bool, Error> {
        let [metadata, spec, status] = object.fields(["metadata", "spec", "status"])?;
        if self == Self::Pod {
            let phase = status.field("phase")?;
            return Ok(phase.is("Succeeded") || (phase.is("Running") && has_condition(status, "Ready")?));
        }
        let (wanted, updated, available) = self.rollout(spec, status)?;
        let (updated, available) = (count(status, updated)?, count(status, available)?);
        Ok(is_current(metadata, status)? && updated >= wanted && available >= updated)
    }

    /// Like [`Self::healthy`], except that Pods which the update strategy leaves on an old template count too.
    pub fn is_settled(self, object: Node<'_>) -> Result<bool, Error> {
        let [metadata, spec, status] = object.fields(["metadata", "spec", "status"])?;
        let strategy = spec.field("updateStrategy")?;
        if !matches!(self, Self::StatefulSet | Self::DaemonSet) {
            return self.healthy(object);
        }
        let (wanted, updated, available) = self.rollout(spec, status)?;
        let kept = if strategy.field("type")?.is("OnDelete") {
            wanted
        } else {
            count(strategy.field("rollingUpdate")?, "partition")?
        };
        Ok(is_current(metadata, status)?
            && count(status, updated)? >= wanted.saturating_sub(kept)
            && count(status, available)? >= wanted)
    }

    /// How many Pods it wants, and the counters of those that are updated and of those that are available.
    fn rollout(self, spec: Node<'_>, status: Node<'_>) -> Result<(i64, &'static str, &'static str), Error> {
        let replicas = || Ok::<_, Error>(spec.field("replicas")?.int()?.unwrap_or(1));
        Ok(match self {
            Self::DaemonSet => {
                (count(status, "desiredNumberScheduled")?, "updatedNumberScheduled", "numberAvailable")
            }
            // A ReplicaSet has no rollout.
            Self::ReplicaSet => (replicas()?, "availableReplicas", "availableReplicas"),
            _ => (replicas()?, "updatedReplicas", "availableReplicas"),
        })
    }

    pub fn status(self, object: Node<'_>) -> Result<String, Error> {
        let [metadata, status] = object.fields(["metadata", "status"])?;
        if status.is_null() || matches!(self, Self::Pod | Self::CronJob) {
            return Ok(status.raw().into());
        }
        let mut reflected = Status::new();
        for key in self.counters() {
            self.add_counter(&mut reflected, key, count(status, key)?);
        }
        if self == Self::Job {
            for key in ["conditions", "startTime", "completionTime"] {
                let value = status.field(key)?;
                if !value.is_empty() {
                    reflected.push((key.into(), value.raw().into()));
                }
            }
        } else {
            let given = metadata.at(&["annotations", TEMPLATE_GENERATION])?.text()?;
            self.add_counter(&mut reflected, "observedGeneration", count(status, "observedGeneration")?);
            self.add_counter(&mut reflected, "generation", count(metadata, "generation")?);
            self.add_counter(&mut reflected, "resourceTemplateGeneration", given.parse().unwrap_or(0));
        }
        Ok(json::object(reflected))
    }

    /// The members of the status that add up across clusters.
    pub(super) fn counters(self) -> &'static [&'static str] {
        match self {
            Self::Deployment => {
                &["replicas", "updatedReplicas", "readyReplicas", "availableReplicas", "unavailableReplicas"]
            }
            Self::ReplicaSet => &["replicas", "readyReplicas", "availableReplicas"],
            Self::StatefulSet => {
                &["replicas", "readyReplicas", "currentReplicas", "updatedReplicas", "availableReplicas"]
            }
            Self::DaemonSet => &[
                "currentNumberScheduled",
                "numberMisscheduled",
                "desiredNumberScheduled",
                "numberReady",
                "updatedNumberScheduled",
                "numberAvailable",
                "numberUnavailable",
            ],
            Self::Job => &["active", "succeeded", "failed"],
            Self::Pod | Self::CronJob => &[],
        }
    }

    /// Writes a counter as Kubernetes does, which leaves most of them out when they are zero.
    pub(super) fn add_counter(self, status: &mut Status<'_>, key: &'static str, value: i64) {
        let always = match self {
            Self::ReplicaSet => key == "replicas",
            Self::StatefulSet => matches!(key, "replicas" | "availableReplicas"),
            Self::DaemonSet => self.counters().iter().take(4).any(|required| *required == key),
            _ => false,
        };
        if always || value != 0 {
            status.push((key.into(), value.to_string()));
        }
    }
}

fn is_current(metadata: Node<'_>, status: Node<'_>) -> Result<bool, Error> {
    Ok(count(status, "observedGeneration")? == count(metadata, "generation")?)
}

/// A counter, which is zero when it is absent.
pub fn count(object: Node<'_>, key: &str) -> Result<i64, Error> {
    Ok(object.field(key)?.int()?.unwrap_or(0))
}

/// Whether `status` has the condition `name`, and it is true.
pub fn has_condition(status: Node<'_>, name: &str) -> Result<bool, Error> {
    for condition in status.field("conditions")?.items()? {
        let [kind, state] = condition.fields(["type", "status"])?;
        if kind.is(name) && state.is("True") {
            return Ok(true);
        }
    }
    Ok(false)
}
