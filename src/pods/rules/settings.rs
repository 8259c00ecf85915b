//! `podRules`.

use serde::Deserialize;

use crate::admission::{Mode, Scope, Settings, Subjects, settings};
use crate::json::{Error, Node};
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::k8s::{Selector, names, time};
use crate::pods::PHASES;
use crate::pods::filter::Filter;
use crate::suggest;

/// Denies some operations on the Pods that it matches.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PodRule {
    /// Appears in denials. No two rules may share one.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(schema::LINE))))]
    pub(super) name: String,
    #[serde(default)]
    pub(super) mode: Mode,
    /// What the rule denies.
    #[cfg_attr(feature = "offline", schemars(length(min = 1)))]
    pub(super) operations: Vec<Operation>,
    /// Which Pods it guards. Empty means all.
    #[serde(default, rename = "match")]
    pub(super) matcher: Match,
    /// The rule ends this long after the latest exit of a container, such as `30m`.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(schema::DURATION))))]
    keep_for: Option<String>,
    /// Whether the rule also stops Kubernetes' workload controllers, such as those of ReplicaSets and Jobs. The default is `hold`.
    #[serde(default)]
    pub(super) controllers: Controllers,
    /// A Pod that has this annotation passes, whatever its value.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(schema::qualified_name()))))]
    pub(super) override_annotation: String,
    /// Who is never stopped.
    #[serde(default)]
    pub(super) exempt: Subjects,
    /// Added to the denial.
    #[serde(default)]
    pub(super) message: String,
}

/// What a rule does when a workload controller deletes a Pod that it guards.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "PodControllers"))]
#[serde(rename_all = "lowercase")]
pub enum Controllers {
    /// The controller waits, unless no container of the Pod ever ran. Crashes do not renew `keepFor` for it.
    #[default]
    Hold,
    /// The controller is never stopped. Nor is an operator that deletes its own Pod from another namespace.
    Pass,
}

/// Something that is done to a Pod.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "PodOperation"))]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    /// A delete, alone or in a collection.
    Delete,
    /// An eviction, as by `kubectl drain`.
    Evict,
    /// `kubectl exec` and `kubectl cp`.
    Exec,
    /// `kubectl attach`.
    Attach,
    /// `kubectl port-forward`.
    PortForward,
    /// Adding an ephemeral container, as by `kubectl debug`.
    Debug,
}

/// All keys must match. A list means any of its values.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "PodMatch"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Match {
    /// Whether a container has ended in an error, now or before its last restart. An image that cannot be pulled is no crash.
    crashed: Option<bool>,
    /// Whether the Pod has failed, or one of its containers is in error.
    failing: Option<bool>,
    /// kubectl's STATUS text, or a KubeSphere type: Running, Error, Completed or Waiting.
    pub status: Vec<String>,
    /// Pending, Running, Succeeded, Failed or Unknown.
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(PHASES.join("|"))))))]
    phase: Vec<String>,
    /// The Pod's namespace.
    #[allow(dead_code, reason = "`Scope` reads it from the settings")]
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(schema::DNS_LABEL)))))]
    namespace: Vec<String>,
    /// A selector on the labels of the Pod's Namespace, such as `env=prod`.
    #[allow(dead_code, reason = "`Scope` reads it from the settings")]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::selector())))]
    namespace_selector: String,
    /// The Pod's node. An empty name finds unscheduled Pods.
    node_name: Vec<String>,
    /// The kind of a direct owner, such as `ReplicaSet`.
    pub owner_kind: Vec<String>,
    /// A PersistentVolumeClaim that the Pod mounts.
    pvc_name: Vec<String>,
    /// A Service that selects the Pod. It is read from the cluster.
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(schema::DNS_LABEL)))))]
    pub service_name: Vec<String>,
    /// A label selector, as in `kubectl get -l`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::selector())))]
    pub label_selector: String,
    /// The least number in kubectl's RESTARTS column.
    min_restarts: u32,
}

impl PodRule {
    /// The tests that need only the Pod. `source` is the rule's place in the settings.
    pub(super) fn filters(&self, source: Node<'_>) -> Result<Vec<Filter>, Error> {
        let matcher = &self.matcher;
        let selector: Selector =
            matcher.label_selector.parse().map_err(|error| source.error_at("match.labelSelector", error))?;
        let any_of = |values: &Vec<String>, filter: fn(Vec<String>) -> Filter| {
            (!values.is_empty()).then(|| filter(values.clone()))
        };
        let filters = [
            matcher.crashed.map(Filter::Crashed),
            matcher.failing.map(Filter::Failing),
            any_of(&matcher.status, Filter::Status),
            any_of(&matcher.phase, Filter::Phase),
            any_of(&matcher.node_name, Filter::NodeName),
            any_of(&matcher.owner_kind, |kinds| Filter::Owner("kind", kinds)),
            any_of(&matcher.pvc_name, Filter::PvcName),
            (matcher.min_restarts > 0).then_some(Filter::MinRestarts(matcher.min_restarts.into())),
            Some(Filter::Selector("labels", selector)),
        ];
        Ok(filters.into_iter().flatten().collect())
    }

    /// `keepFor` in seconds.
    pub(super) fn keep_for(&self, source: Node<'_>) -> Result<Option<i64>, Error> {
        let invalid =
            || source.error_at("keepFor", "expected a duration such as 90s, 30m or 1h30m (a day is 24h)");
        let text = self.keep_for.as_deref().filter(|text| !text.is_empty());
        text.map(|text| time::parse_duration(text).ok_or_else(invalid)).transpose()
    }
}

pub fn check_settings(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    let rules = settings::decode_each::<PodRule>(section, problems);
    settings::check_rule_names(rules.iter().map(|(node, rule)| (*node, rule.name.as_str())), problems);
    for (node, rule) in &rules {
        problems.extend(rule.filters(*node).err());
        problems.extend(rule.keep_for(*node).err());
        let mut problem = |key, message: &str| problems.push(node.error_at(key, message));
        if rule.operations.is_empty() {
            problem("operations", "list at least one of delete, evict, exec, attach, portforward and debug");
        }
        if !rule.override_annotation.is_empty() && !names::is_qualified_name(&rule.override_annotation) {
            problem("overrideAnnotation", "expected an annotation's key, such as example.com/release");
        }
        for phase in rule.matcher.phase.iter().filter(|phase| !PHASES.contains(&phase.as_str())) {
            let hint = suggest::hint(phase, &PHASES);
            problem("match.phase", &format!("unknown phase {}; {hint}", suggest::quoted(phase)));
        }
        Scope::of_match(*node).check(problems);
        for name in rule.matcher.service_name.iter().filter(|name| !names::is_dns_label(name)) {
            let message = format!("{} is no valid name, so it would never match", suggest::quoted(name));
            problems.push(node.error_at("match.serviceName", message));
        }
    }
}
