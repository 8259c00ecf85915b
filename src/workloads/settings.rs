//! `workloadRules`.

use serde::Deserialize;

use super::keys::KEYS;
use crate::admission::{Mode, Settings, Subjects, settings};
use crate::host::NoCluster;
use crate::interpreter::{Interpreters, Resources};
use crate::json::{Embedded, Error, Node};
use crate::k8s::{Quantity, names};
use crate::suggest;

/// Limits for workloads of any kind that has an interpreter.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkloadRule {
    /// Appears in denials. No two rules may share one.
    pub(super) name: String,
    /// With `warn`, the rule also changes nothing.
    #[serde(default)]
    pub(super) mode: Mode,
    /// Empty means every kind that has an interpreter.
    #[serde(default)]
    pub(super) kinds: Vec<WorkloadKind>,
    /// The most replicas that one workload may have.
    #[serde(default)]
    pub(super) max_replicas: Option<u32>,
    /// What happens above `maxReplicas`.
    #[serde(default)]
    pub(super) over_max_replicas: Excess,
    /// The most that one workload may request: replicas times requests, summed over components.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "quantities"))]
    max_resources: Embedded,
    /// The amounts of `maxResources`, once they are read.
    #[serde(skip)]
    pub(super) caps: Resources,
    /// What InterpretDependency names must exist, except for optional references.
    #[serde(default)]
    pub(super) require_dependencies: bool,
    /// Only a healthy workload may gain replicas.
    #[serde(default)]
    pub(super) require_healthy_to_grow: bool,
    /// Whose updates go through Retain.
    #[serde(default)]
    pub(super) retain_for: Subjects,
    /// Whom the rule leaves alone.
    #[serde(default)]
    pub(super) exempt: Subjects,
}

/// One version of one kind.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct WorkloadKind {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Excess {
    /// The request is denied.
    #[default]
    Deny,
    /// The count is lowered through ReviseReplica.
    Clamp,
}

#[cfg(feature = "offline")]
fn quantities(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "object", "additionalProperties": {"type": ["string", "number"]}})
}

impl WorkloadRule {
    pub(super) fn covers(&self, api_version: &str, kind: &str) -> bool {
        self.kinds.is_empty()
            || self.kinds.iter().any(|listed| listed.api_version == api_version && listed.kind == kind)
    }

    /// Fills in `caps`. `source` is the rule's place in the settings.
    pub(super) fn read_caps(&mut self, source: Node<'_>) -> Result<(), Error> {
        for (name, amount) in self.max_resources.node(source).sorted()? {
            let cap = Quantity::read(amount)?;
            if !names::is_qualified_name(&name) || cap.nanos() < 0 {
                return Err(amount.error(
                    "expected a resource name, such as cpu or example.com/gpu, with an amount of 0 or more",
                ));
            }
            self.caps.insert(name.into(), cap);
        }
        Ok(())
    }
}

/// Why no workload could request `name`, which would leave its cap without effect.
fn check_resource(name: &str, has_scripts: bool) -> Option<String> {
    const STANDARD: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
    if let Some(plain) = name.strip_prefix("requests.").or(name.strip_prefix("limits.")) {
        return Some(format!(
            "{name} is a ResourceQuota's spelling; only requests are capped, so write {plain}"
        ));
    }
    // A script may report any name.
    let possible =
        has_scripts || name.contains('/') || name.starts_with("hugepages-") || STANDARD.contains(&name);
    (!possible).then(|| format!("no Pod can request {name}; {}", suggest::hint(name, &STANDARD)))
}

pub fn check_settings(section: Node<'_>, all: Settings<'_>, problems: &mut Vec<Error>) {
    let mut rules = settings::decode_each::<WorkloadRule>(section, problems);
    settings::check_rule_names(rules.iter().map(|(node, rule)| (*node, rule.name.as_str())), problems);
    let host = NoCluster::default();
    let interpreters = Interpreters::new(all, &host).ok().filter(|known| !known.from_cluster);
    for (node, rule) in &mut rules {
        problems.extend(rule.read_caps(*node).err());
        let has_scripts = interpreters.as_ref().is_none_or(Interpreters::may_have_scripts);
        for advice in rule.caps.keys().filter_map(|name| check_resource(name, has_scripts)) {
            problems.push(node.error_at("maxResources", advice));
        }
        if rule.over_max_replicas == Excess::Clamp && rule.max_replicas.is_none() {
            problems.push(node.error_at("overMaxReplicas", "there is nothing to clamp to; set maxReplicas"));
        }
        let places = node.field("kinds").and_then(Node::items).into_iter().flatten();
        for (place, WorkloadKind { api_version, kind }) in places.zip(&rule.kinds) {
            if api_version.is_empty() || kind.is_empty() {
                problems.push(place.error("apiVersion and kind may not be empty"));
            } else if let Some(interpreters) = &interpreters
                && let Ok(interpreter) = interpreters.for_kind(api_version, kind)
            {
                if !interpreter.exists() {
                    let known: Vec<_> =
                        interpreters.local_targets().iter().map(ToString::to_string).collect();
                    let known: Vec<_> = known.iter().map(String::as_str).collect();
                    let nearest = suggest::nearest(&format!("{api_version} {kind}"), &known, 1).concat();
                    problems.push(place.error(format_args!(
                        "{api_version} {kind} has no interpreter (the nearest kind with one is {nearest}); \
                         add one to interpreters.customizations, or set interpreters.fromCluster"
                    )));
                } else if let Some(key) =
                    KEYS.iter().find(|key| (key.is_set)(rule) && !key.works_with(&interpreter))
                {
                    let (key, field) =
                        (key.name, key.operations.first().map_or("", |operation| operation.field()));
                    problems.push(place.error(format_args!(
                        "{key} needs an operation that the interpreter of {kind} lacks; give it a {field} script, or use another rule"
                    )));
                }
            }
        }
    }
}
