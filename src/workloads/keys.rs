//! What each key of a workload rule needs: interpreter operations and cluster reads.

use super::checks::{self, Reader};
use super::cluster::Cluster;
use super::defaults;
use super::rule::Rule;
use crate::admission::{Call, Read, exceptions};
use crate::devices::{CLAIMS, CLASSES};
use crate::interpreter::{Interpreter, Operation};
use crate::json::{Kind as Json, Node};
use crate::k8s::{ApiResource, core};
use crate::kinds;

/// A key of a workload rule.
pub struct Key {
    pub name: &'static str,
    pub concern: Concern,
    /// Reads its value, if it is one of [`checks`].
    pub read: Option<Reader>,
    /// The interpreter must have one of these. Empty if the key works without any.
    pub operations: &'static [Operation],
    /// Operations that it uses if the interpreter has them.
    optional: &'static [Operation],
    pub reads: &'static [Read],
}

/// What a key judges. Labels and time belong to the workload, so its children are not asked for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Concern {
    Pods,
    Labels,
    Time,
    SizeAndTime,
}

const SIZE: &[Operation] = &[Operation::InterpretReplica, Operation::InterpretComponent];

/// What it takes to know the requests of a workload's Pods, and of its owners.
const COUNTING: &[Read] = &[REFERENCES, CANDIDATES, OWNERS, CLAIMS, CLASSES, LIMIT_RANGES, RUNTIME_CLASSES];
const COUNTING_A_SCALE: &[Read] =
    &[SCALED, REFERENCES, CANDIDATES, OWNERS, CLAIMS, CLASSES, LIMIT_RANGES, RUNTIME_CLASSES];

const ON_PODS: Key =
    Key { name: "", concern: Concern::Pods, read: None, operations: SIZE, optional: &[], reads: COUNTING };
const ON_TIME: Key = Key { concern: Concern::Time, operations: &[], reads: &[OWNERS], ..ON_PODS };

pub const MAX_REPLICAS: Key =
    Key { name: "maxReplicas", reads: &[SCALED_GROUPS, REFERENCES, CANDIDATES, OWNERS], ..ON_PODS };

pub const MAX_RESOURCES: Key = Key {
    name: "maxResources",
    reads: &[
        SCALED,
        REFERENCES,
        CANDIDATES,
        OWNERS,
        REVISIONS,
        CLAIMS,
        CLASSES,
        LIMIT_RANGES,
        RUNTIME_CLASSES,
    ],
    ..ON_PODS
};

pub const MAX_RUN_TIME: Key = Key { name: "maxRunTime", read: Some(checks::max_run_time::READ), ..ON_TIME };
pub const DEFAULT_RUN_TIME: Key = Key { name: "defaultRunTime", reads: &[], ..ON_TIME };

const MAX_RESOURCE_HOURS: Key = Key {
    name: "maxResourceHours",
    concern: Concern::SizeAndTime,
    read: Some(checks::max_resource_hours::READ),
    reads: COUNTING_A_SCALE,
    ..ON_PODS
};

const REQUIRE_LABELS: Key = Key {
    name: "requireLabels",
    concern: Concern::Labels,
    read: Some(checks::require_labels::READ),
    ..ON_TIME
};

pub const RESERVED_TAINTS: Key =
    Key { name: "reservedTaints", read: Some(checks::reserved_taints::READ), ..ON_PODS };

pub const REQUIRE_DEPENDENCIES: Key = Key {
    name: "requireDependencies",
    operations: &[Operation::InterpretDependency],
    reads: &[DEPENDENCIES, OWNERS],
    ..ON_PODS
};

pub static KEYS: &[Key] = &[
    MAX_REPLICAS,
    MAX_RESOURCES,
    Key { name: "maxPodResources", read: Some(checks::max_pod_resources::READ), ..ON_PODS },
    Key { name: "maxPerDevice", read: Some(checks::max_per_device::READ), ..ON_PODS },
    MAX_RUN_TIME,
    DEFAULT_RUN_TIME,
    MAX_RESOURCE_HOURS,
    REQUIRE_LABELS,
    Key {
        name: "priorityClasses",
        read: Some(checks::priority_classes::READ),
        operations: &[],
        reads: &[REFERENCES, CANDIDATES, OWNERS],
        ..ON_PODS
    },
    RESERVED_TAINTS,
    REQUIRE_DEPENDENCIES,
    Key {
        name: "requireHealthyToGrow",
        operations: &[Operation::InterpretHealth],
        reads: &[SCALED, REFERENCES, CANDIDATES, OWNERS],
        ..ON_PODS
    },
    Key { name: "retainFor", operations: &[], optional: &[Operation::Retain], reads: &[SCALED], ..ON_PODS },
];

/// The workload behind a Scale, which carries only a count.
const SCALED: Read =
    per_kind("scaled", &[Call::Get], |kind| kind.scale.map(|_| kind.resource).into_iter().collect());

/// The same, only for the kinds where that count is not the number of Pods.
const SCALED_GROUPS: Read = per_kind("scaledGroups", &[Call::Get], |kind| {
    kind.scale.filter(|_| !kind.scales_pods()).map(|_| kind.resource).into_iter().collect()
});

/// The runtime or the workload that a workload takes its template from.
const REFERENCES: Read = per_kind("references", &[Call::Get], |kind| or_wrapped(kind, |kind| kind.gets));

/// The runtimes among which the operator chooses.
const CANDIDATES: Read = per_kind("candidates", &[Call::ListNamespace, Call::ListAll, Call::CanI], |kind| {
    or_wrapped(kind, |kind| kind.lists)
});

/// An owner and the kinds below it. Only a rule that covers more than one kind reads them.
const OWNERS: Read = per_kind("owners", &[Call::Get], |kind| {
    let chain = [kind.resource].into_iter().chain(kind.creates.iter().copied());
    // The children of Kubernetes' own kinds are trusted without a read. Their grandchildren are not.
    if kind.resource.is_native() && kind.creates.is_empty() { Vec::new() } else { chain.collect() }
});

/// Older templates, for a workload that grows during a rollout.
const REVISIONS: Read =
    per_kind("revisions", &[Call::ListNamespace], |kind| kind.history.into_iter().collect());

const LIMIT_RANGES: Read =
    Read::new("limitRanges", &[Call::ListNamespace, Call::CanI], &[defaults::LIMIT_RANGE]);

/// Only for a cap on CPU, memory or the like.
const RUNTIME_CLASSES: Read = Read::new("runtimeClasses", &[Call::Get], &[defaults::RUNTIME_CLASS]);

/// The second line. It follows a Pod's owners before it knows which rule covers them, so it reads every known kind.
const RUNNING: [Read; 2] = [
    Read::new("runningPods", &[Call::ListNamespace, Call::CanI], &[core::POD]),
    per_kind("runningOwners", &[Call::Get, Call::ListNamespace, Call::CanI], |kind| {
        let chain = [kind.resource].into_iter().chain(kind.creates.iter().copied());
        chain.filter(|_| !kind.runs_on_each_node).collect()
    }),
];

const DEPENDENCIES: Read = Read::new(
    "dependencies",
    &[Call::Get],
    &[core::CONFIG_MAP, core::VOLUME_CLAIM, core::SECRET, core::SERVICE_ACCOUNT],
);

type Kind = kinds::Kind<'static>;

const fn per_kind(
    name: &'static str,
    calls: &'static [Call],
    for_kind: fn(&Kind) -> Vec<ApiResource<'static>>,
) -> Read {
    Read { for_kind, ..Read::new(name, calls, &[]) }
}

/// What a kind reads, which for an AppWrapper is what any kind reads.
fn or_wrapped(kind: &Kind, reads: fn(&Kind) -> &'static [ApiResource<'static>]) -> Vec<ApiResource<'static>> {
    if kind.creates_any_kind() {
        kinds::workloads().flat_map(reads).copied().collect()
    } else {
        reads(kind).to_vec()
    }
}

impl Key {
    /// Whether `value`, which a rule has under this key, asks for anything.
    pub fn is_set(value: Node<'_>) -> bool {
        match value.kind() {
            Json::Object => value
                .entries_or_empty()
                .any(|(key, member)| !["users", "groups"].contains(&&*key) || !member.is_empty()),
            Json::String => value.text().is_ok_and(|text| !text.trim().is_empty()),
            // An empty list allows nothing.
            Json::List => true,
            _ => !value.is_null() && value.raw() != "false",
        }
    }

    pub fn is_about_time(&self) -> bool {
        matches!(self.concern, Concern::Time | Concern::SizeAndTime)
    }

    /// Whether a new count alone can change what it says.
    pub fn judges_a_scale(&self) -> bool {
        self.reads.iter().any(|read| [SCALED.name, SCALED_GROUPS.name].contains(&read.name))
    }

    /// Whether `interpreter` can answer what this key asks.
    pub fn works_with(&self, interpreter: &Interpreter<'_>) -> bool {
        self.operations.is_empty() || self.operations.iter().any(|operation| interpreter.supports(*operation))
    }
}

/// Whether the rule needs the workload behind a Scale. `scales_pods` says that its count is the number of Pods.
pub fn needs_scaled_workload(cluster: &Cluster<'_>, rule: &Rule, scales_pods: bool) -> bool {
    let mut reads = rule.keys.iter().flat_map(|key| key.reads).filter(|_| !rule.only_overrides);
    cluster.interpreters.may_have_scripts()
        || rule.matches_workloads()
        || reads.any(|read| read.name == SCALED.name || read.name == SCALED_GROUPS.name && !scales_pods)
        || exceptions::for_request(cluster.cx, &rule.id).any(|one| !one.get(exceptions::CEILING).is_empty())
}

/// Each key with each read that it causes.
pub fn reads() -> Vec<(&'static str, &'static Read)> {
    let of_keys = KEYS.iter().map(|key| (key.name, key.reads));
    // The second line also judges the Pod by itself, and counts the specs of its owners.
    let others: [(_, &[_]); 5] = [
        (super::running::SECTION, &RUNNING),
        (super::running::SECTION, COUNTING),
        ("match.requests", COUNTING_A_SCALE),
        ("match.labelSelector", &[SCALED]),
        ("exceptions.maxResources", COUNTING_A_SCALE),
    ];
    of_keys.chain(others).flat_map(|(name, reads)| reads.iter().map(move |read| (name, read))).collect()
}

/// Each key with the scripts that it may run. Any key may have to measure, scale or clamp the workload.
pub fn scripts() -> Vec<(&'static str, Vec<&'static str>)> {
    let fields = |key: &Key| {
        let used = [SIZE, &[Operation::ReviseReplica], key.operations, key.optional].concat();
        Operation::ALL
            .into_iter()
            .filter(|operation| used.contains(operation))
            .map(Operation::field)
            .collect()
    };
    KEYS.iter().map(|key| (key.name, fields(key))).collect()
}

/// For the chart: the names of the keys that pass `test`.
pub fn names(test: fn(&Key) -> bool) -> Vec<&'static str> {
    KEYS.iter().filter(|key| test(key)).map(|key| key.name).collect()
}
