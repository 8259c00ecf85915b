//! What each key of a workload rule needs: interpreter operations and cluster reads.

use super::settings::WorkloadRule;
use crate::admission::{Call, Read};
use crate::interpreter::{Interpreter, Operation};
use crate::k8s::core;

/// A key of a workload rule.
pub struct Key {
    pub name: &'static str,
    pub is_set: fn(&WorkloadRule) -> bool,
    /// The interpreter must have one of these. Empty if the key works without any.
    pub operations: &'static [Operation],
    pub reads: &'static [Read],
}

const SIZE: &[Operation] = &[Operation::InterpretReplica, Operation::InterpretComponent];

pub const MAX_REPLICAS: Key =
    Key { name: "maxReplicas", is_set: |rule| rule.max_replicas.is_some(), operations: SIZE, reads: &[] };

pub const MAX_RESOURCES: Key =
    Key { name: "maxResources", is_set: |rule| !rule.caps.is_empty(), operations: SIZE, reads: &[SCALED] };

pub const REQUIRE_DEPENDENCIES: Key = Key {
    name: "requireDependencies",
    is_set: |rule| rule.require_dependencies,
    operations: &[Operation::InterpretDependency],
    reads: &[DEPENDENCIES],
};

pub const REQUIRE_HEALTHY_TO_GROW: Key = Key {
    name: "requireHealthyToGrow",
    is_set: |rule| rule.require_healthy_to_grow,
    operations: &[Operation::InterpretHealth],
    reads: &[SCALED],
};

const RETAIN_FOR: Key =
    Key { name: "retainFor", is_set: |rule| !rule.retain_for.is_empty(), operations: &[], reads: &[SCALED] };

pub const KEYS: &[Key] =
    &[MAX_REPLICAS, MAX_RESOURCES, REQUIRE_DEPENDENCIES, REQUIRE_HEALTHY_TO_GROW, RETAIN_FOR];

/// The workload behind a Scale, which carries only a count.
pub const SCALED: Read = Read {
    for_kind: |kind| kind.scale.map(|_| kind.resource).into_iter().collect(),
    ..Read::new("scaled", &[Call::Get], &[])
};

const DEPENDENCIES: Read = Read::new(
    "dependencies",
    &[Call::Get],
    &[core::CONFIG_MAP, core::VOLUME_CLAIM, core::SECRET, core::SERVICE_ACCOUNT],
);

impl Key {
    /// Whether `interpreter` can answer what this key asks.
    pub fn works_with(&self, interpreter: &Interpreter<'_>) -> bool {
        self.operations.is_empty() || self.operations.iter().any(|operation| interpreter.supports(*operation))
    }

    pub fn needs(&self, read: &Read) -> bool {
        self.reads.iter().any(|needed| needed.name == read.name)
    }
}

/// Each key with each read that it causes.
pub fn reads() -> Vec<(&'static str, &'static Read)> {
    KEYS.iter().flat_map(|key| key.reads.iter().map(|read| (key.name, read))).collect()
}
