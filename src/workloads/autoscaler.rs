//! HorizontalPodAutoscalers and KEDA's ScaledObjects.
//!
//! An autoscaler asks for the count that it wants in one step. If that is past a cap, it is refused, and the workload
//! stays at its old count although more would fit. So the autoscaler's ceiling is judged when it is applied.

use super::change::Change;
use super::cluster::Cluster;
use super::counter::Counter;
use super::review::{Review, Subject};
use super::rule::{self, Denial, Rule};
use super::scale::{self, Scaling};
use super::settings::Excess;
use super::{SECTION, keys, limits, owner, run_shared};
use crate::admission::{Context, Failure, Findings};
use crate::host::{Place, View};
use crate::interpreter::{Interpreter, Interpreters};
use crate::json::{Error, Node};
use crate::k8s::{ApiResource, names, split_api_version};
use crate::kinds::{self, Field, Owner};
use crate::suggest::quoted;

const SCALED_OBJECT: ApiResource<'_> = ApiResource::new("keda.sh/v1alpha1", "ScaledObject", "scaledobjects");

pub const RESOURCES: &[ApiResource<'_>] = &[
    ApiResource::new("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers")
        .also_in(&["v1"]),
    SCALED_OBJECT,
];

const KEDA_DEFAULT_CEILING: i64 = 100;

struct Autoscaler {
    target: Subject,
    /// The most replicas that it can ask for, and the field that says so.
    ceiling: i64,
    field: String,
}

impl Autoscaler {
    fn read(object: Node<'_>, is_keda: bool) -> Result<Self, Error> {
        let root = Field::root(object);
        let reference = object.require("spec")?.require("scaleTargetRef")?;
        let text = |key, keda_default: &str| {
            let text = reference.field(key)?.text()?;
            Ok::<_, Error>(String::from(if text.is_empty() && is_keda { keda_default } else { &text }))
        };
        let (api_version, kind) = (text("apiVersion", "apps/v1")?, text("kind", "Deployment")?);
        // The controller goes by the group, and takes whichever version is served.
        let row = kinds::find(split_api_version(&api_version).0, &kind)
            .filter(|row| !row.resource.has_version(&api_version));
        let api_version = row.map_or(api_version, |row| row.resource.api_version.into());
        let target = Subject { api_version, kind, name: text("name", "")? };
        let most = root.at(if is_keda { "spec.maxReplicaCount" } else { "spec.maxReplicas" })?;
        let (mut ceiling, mut field) =
            (most.count()?.unwrap_or(if is_keda { KEDA_DEFAULT_CEILING } else { 0 }), most.path);
        let paused = root.at("metadata.annotations")?.key("autoscaling.keda.sh/paused-replicas")?;
        for other in [root.at("spec.fallback.replicas")?, paused].into_iter().filter(|_| is_keda) {
            if let Some(count) = other.text_count()?.filter(|count| *count > ceiling) {
                (ceiling, field) = (count, other.path);
            }
        }
        Ok(Self { target, ceiling, field })
    }
}

/// Judges an autoscaler by the rules of its target.
pub fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    if cx.settings.section(SECTION).is_empty() {
        return Ok(());
    }
    let mut rules = Rule::all(cx, None, &|_| false)?;
    rule::keep_judging(&mut rules, |rule| !rule.caps.is_empty() || replica_limit(rule).is_some());
    let is_keda = SCALED_OBJECT.is(&cx.request.group, &cx.request.kind);
    run_shared(&rules, &|| false, out, |out| {
        let object = cx.request.object()?;
        let new = Autoscaler::read(object, is_keda)?;
        let old = cx.request.previous()?.and_then(|old| Autoscaler::read(old, is_keda).ok());
        if old.is_some_and(|old| old.target == new.target && new.ceiling <= old.ceiling) {
            return Ok(());
        }
        let interpreters = Interpreters::new(cx.settings, cx.kinds, cx.host)?;
        let Subject { api_version, kind, .. } = &new.target;
        // The ceiling of a known owner was judged in that owner's spec.
        let owner =
            owner::believed(cx.request, (cx.request.previous()?, object)).filter(|owner| owner.is_controller);
        let is_judged = |rule: &Rule| {
            owner.as_ref().is_some_and(|Owner { api_version, kind, .. }| {
                SCALED_OBJECT.is(split_api_version(api_version).0, kind)
                    || rule.spec.covers(api_version, kind)
                        && matches!(cx.kinds.find(api_version, kind), Ok(Some(row)) if row.controller.is_none())
            })
        };
        let mut rules = Vec::from_iter(&rules);
        rules.retain(|rule| {
            rule.spec.covers(api_version, kind) && !is_judged(rule) && rule.is_in_scope(cx, &|| false, out)
        });
        if rules.iter().all(|rule| rule.only_overrides) {
            return Ok(());
        }
        let interpreter = interpreters.for_kind(api_version, kind)?;
        let judge =
            Judge { autoscaler: &new, interpreter: &interpreter, rules: &rules, has_owner: owner.is_some() };
        judge.run(&Cluster::new(cx, &interpreters)?, out)
    });
    Ok(())
}

/// A Scale that is clamped stalls nothing.
fn replica_limit(rule: &Rule) -> Option<u32> {
    rule.spec.max_replicas.filter(|_| rule.spec.over_max_replicas == Excess::Deny)
}

struct Judge<'j> {
    autoscaler: &'j Autoscaler,
    interpreter: &'j Interpreter<'j>,
    rules: &'j [&'j Rule],
    has_owner: bool,
}

impl<'j> Judge<'j> {
    fn run(&self, cluster: &'j Cluster<'j>, out: &mut Findings) -> Result<(), Failure> {
        let (cx, Autoscaler { target, ceiling, .. }) = (cluster.cx, self.autoscaler);
        let row = self.interpreter.kind();
        if let Some(row) = row.filter(|row| row.scale.is_none()) {
            if row.is_custom() {
                self.warn(self.rules, &format!("{} has no `scale` in workloadKinds", target.kind), out);
            }
            return Ok(());
        }
        if !keys::MAX_RESOURCES.works_with(self.interpreter) {
            let why = format!("{} {} is not a known kind", target.api_version, target.kind);
            self.warn(self.rules, &why, out);
            return Ok(());
        }
        let scales_pods = row.is_some_and(|row| row.scales_pods());
        let needs_workload = |rule: &Rule| keys::needs_scaled_workload(cluster, rule, scales_pods);
        let mut workload = None;
        if self.rules.iter().any(|rule| needs_workload(rule)) && names::is_path_segment(&target.name) {
            let namespace = cx.request.namespace()?;
            let place =
                Place { api_version: &target.api_version, kind: &target.kind, namespace: Some(&namespace) };
            // Helm and GitOps tools apply the target a moment before, and the cache may not have it yet.
            let found = place.get(cx.host, &target.name, View::WHOLE.fresh())?;
            workload = found.map(|found| cluster.keep(found.root().raw().into())).transpose()?;
        }
        if workload.is_none() {
            let waiting = Vec::from_iter(self.rules.iter().copied().filter(|rule| needs_workload(rule)));
            let why = format!("the {} {} does not exist yet", target.kind, quoted(&target.name));
            self.warn(&waiting, &why, out);
            if !scales_pods {
                return Ok(());
            }
        }
        let now = workload.and_then(|workload| workload.get("spec").get("replicas").int().ok()?).unwrap_or(1);
        let scaled = |count| {
            Scaling::new(self.interpreter, workload, None, (now, count), &Counter::new(cluster, Some(&[])))
        };
        let mut at_ceiling = scaled(*ceiling)?;
        at_ceiling.warn_of_guess(out);
        let mut review = Review::new(cluster, self.interpreter, &mut at_ceiling, target.clone());
        let rules = review.select(self.rules, out);
        for rule in rules.into_iter().filter(|rule| workload.is_some() || !rule.matches_workloads()) {
            rule.run(out, |out| {
                let Some(why) = excess(cluster, rule, &scaled(*ceiling)?)? else { return Ok(()) };
                let is_lifted = review.is_excepted(rule);
                let denial = self.denial(&why, &|count| {
                    let mut scaling = scaled(count)?;
                    Ok(excess(cluster, rule, &scaling)?.is_none()
                        || !is_lifted
                            && Review::new(cluster, self.interpreter, &mut scaling, target.clone())
                                .is_excepted(rule))
                })?;
                match self.has_owner {
                    // Refusing an operator's write would only leave its object stuck.
                    true => out.warn(&denial.0, denial.1),
                    false => review.deny_unless_child(rule, vec![denial], out),
                }
                Ok(())
            });
        }
        Ok(())
    }

    fn warn(&self, rules: &[&Rule], why: &str, out: &mut Findings) {
        let message =
            format!("{why}, so this ceiling was not checked; the autoscaler will stall if it is past a cap");
        for rule in rules.iter().filter(|rule| !rule.only_overrides) {
            rule.warn(out, &self.autoscaler.field, &message);
        }
    }

    fn denial(&self, why: &str, passes: &dyn Fn(i64) -> Result<bool, Failure>) -> Result<Denial, Failure> {
        let Autoscaler { target, ceiling, field } = self.autoscaler;
        let fits = scale::largest_count((0, *ceiling), passes)?;
        let advice = match fits {
            0 => "not even one replica fits, so make the workload smaller first".into(),
            fits => format!("set this to {fits} or less"),
        };
        let message = format!(
            "at {ceiling} replicas, the {} {} would {why}, so the autoscaler would stall; {advice}",
            target.kind,
            quoted(&target.name)
        );
        Ok((field.clone(), message))
    }
}

/// Each limit of the rule that the scaled workload is past.
fn excess<'a>(
    cluster: &'a Cluster<'a>,
    rule: &'a Rule,
    scaling: &Scaling<'a>,
) -> Result<Option<String>, Failure> {
    let counter = rule.counter(cluster);
    let usage = counter.usage(scaling.size_after(&counter)?)?;
    let pods = replica_limit(rule).filter(|_| limits::allowed_if_over(rule, None, &usage.size).is_some());
    let pods = pods.map(|limit| {
        format!("have {} Pods, more than the {limit} that {rule} allows (maxReplicas)", usage.size.pods())
    });
    let caps = rule.caps.iter().map(|cap| (cap, usage.total(cap))).filter(|(_, total)| total.is_over_cap());
    let caps = caps.map(|(cap, total)| {
        format!("request {} of {}, more than {}", total.amount(), cap.name, rule.limit(cap))
    });
    let all = Vec::from_iter(pods.into_iter().chain(caps));
    Ok((!all.is_empty()).then(|| all.join(", and ")))
}
