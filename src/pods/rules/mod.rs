//! Guarding Pods: delete, evict, exec and the like depend on the Pod's status.

#[cfg(feature = "offline")]
mod advice;
mod settings;
mod users;

use std::cell::OnceCell;

#[cfg(feature = "offline")]
pub use advice::advice;
use settings::{Controllers, Operation};
pub use settings::{PodRule, check_settings};
pub use users::accounts;

use super::filter::Filter;
use super::{Pod, Status};
use crate::admission::Operation::{Connect, Create, Delete, Update};
use crate::admission::{Call, Code, Context, Failure, Findings, Mode, Read, Resources, Route, Scope};
use crate::host::{Place, View};
use crate::json::{Document, Error, Node};
use crate::k8s::core;
use crate::k8s::time::format_duration;

pub const SECTION: &str = "podRules";

/// Each route has the name that `operations` uses for it.
#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    Route { name: "delete", resources: PODS, subresource: "", operations: &[Delete], check: |cx, out| admit(cx, Operation::Delete, out) },
    Route { name: "evict", resources: PODS, subresource: "eviction", operations: &[Create], check: |cx, out| admit(cx, Operation::Evict, out) },
    Route { name: "exec", resources: PODS, subresource: "exec", operations: &[Connect], check: |cx, out| admit(cx, Operation::Exec, out) },
    Route { name: "attach", resources: PODS, subresource: "attach", operations: &[Connect], check: |cx, out| admit(cx, Operation::Attach, out) },
    Route { name: "portforward", resources: PODS, subresource: "portforward", operations: &[Connect], check: |cx, out| admit(cx, Operation::PortForward, out) },
    Route { name: "debug", resources: PODS, subresource: "ephemeralcontainers", operations: &[Update], check: |cx, out| admit(cx, Operation::Debug, out) },
];

const PODS: Resources = Resources::These(&[core::POD]);

const POD: Read = Read::new("pod", &[Call::Get], &[core::POD]);
const SERVICES: Read = Read::new("services", &[Call::Get], &[core::SERVICE]);

/// An eviction and a connection do not carry the Pod, so these operations read it.
pub fn reads() -> Vec<(&'static str, &'static Read)> {
    let lacks_pod = |route: &&Route| matches!(route.operations, [Create | Connect]);
    let pod_reads = ROUTES.iter().filter(lacks_pod).map(|route| (route.name, &POD));
    pod_reads.chain([("match.serviceName", &SERVICES)]).collect()
}

/// Judges `operation` on the request's Pod.
fn admit(cx: Context<'_>, operation: Operation, out: &mut Findings) -> Result<(), Failure> {
    let section = cx.settings.section(SECTION);
    if section.is_empty() {
        return Ok(());
    }
    let [user, groups] = cx.request.user_info.fields(["username", "groups"])?;
    let user = user.text()?;
    if users::is_never_stopped(&user, groups)? {
        return Ok(());
    }
    let is_controller = users::WORKLOAD_CONTROLLERS.iter().any(|(account, _)| *account == user);
    let namespace = cx.request.namespace()?;
    let carries_pod = matches!(operation, Operation::Delete | Operation::Debug);
    let mut rules = Vec::new();
    for source in Scope::candidates(cx, section)? {
        let scope = Scope::of_match(source);
        let rule: PodRule = source.decode()?;
        if rule.mode != Mode::Ignore
            && rule.operations.contains(&operation)
            && !(is_controller && rule.controllers == Controllers::Pass)
            && !rule.exempt.include(cx.request.user_info)?
            // The host caches a Namespace, so asking for it first can save the read of the Pod.
            && (carries_pod || scope.includes(cx).unwrap_or(true))
        {
            rules.push((source, rule));
        }
    }
    let Some(strictest) = rules.iter().map(|(_, rule)| rule.mode).min() else { return Ok(()) };

    out.run_rule(SECTION, strictest, |out| {
        let place = Place::of(core::POD, Some(&namespace));
        let stored: Document<'_>;
        let pod = match operation {
            Operation::Debug if !adds_ephemeral_container(cx)? => return Ok(()),
            _ if carries_pod => Pod::read(cx.request.old_object()?)?,
            // These requests do not carry the Pod, and a cached one could be five seconds old.
            _ => {
                let (name, view) = (cx.request.required_name()?, View::of(Pod::FIELDS).fresh());
                let Some(found) = place.get(cx.host, &name, view)? else { return Ok(()) };
                stored = found;
                Pod::read(stored.root()).map_err(|error| place.error(error))?
            }
        };
        if pod.deleted && matches!(operation, Operation::Delete | Operation::Evict) {
            return Ok(());
        }
        // Such a Pod has no logs to keep, and holding it would hold the fix for a bad image.
        if is_controller && !pod.has_run() {
            return Ok(());
        }
        if operation == Operation::Delete
            && users::is_its_operator(&user, &namespace, cx.request.old_object()?)
        {
            rules.retain(|(_, rule)| rule.controllers != Controllers::Pass);
        }
        let (status, kept_since) = (pod.status(), OnceCell::new());
        let guard = Guard { cx, operation, is_controller, namespace: &namespace, status, pod, kept_since };
        for (source, rule) in &rules {
            out.run_rule(&["podRules/", &rule.name].concat(), rule.mode, |out| {
                guard.apply(rule, *source, out)
            });
        }
        Ok(())
    });
    Ok(())
}

/// Ephemeral containers can be added, but neither changed nor removed.
fn adds_ephemeral_container(cx: Context<'_>) -> Result<bool, Error> {
    let count = |pod: Node<'_>| Ok::<_, Error>(pod.at(&["spec", "ephemeralContainers"])?.items()?.count());
    Ok(count(cx.request.object()?)? > count(cx.request.old_object()?)?)
}

/// One operation on one Pod, to be held against each rule.
struct Guard<'a> {
    cx: Context<'a>,
    operation: Operation,
    /// Whether one of Kubernetes' workload controllers makes the request.
    is_controller: bool,
    namespace: &'a str,
    pod: Pod<'a>,
    status: Status,
    kept_since: OnceCell<Result<Option<i64>, Error>>,
}

impl Guard<'_> {
    fn apply(&self, rule: &PodRule, source: Node<'_>, out: &mut Findings) -> Result<(), Failure> {
        if !Filter::all(&rule.filters(source)?, &self.pod, &self.status)? {
            return Ok(());
        }
        let mut ways_out = Vec::new();
        if let Some(keep_for) = rule.keep_for(source)?
            && let Some(since) = self.kept_since.get_or_init(|| self.read_kept_since()).clone()?
        {
            match since + keep_for - self.cx.host.now() {
                ..=0 => return Ok(()),
                left => ways_out.push(format!("wait {}", format_duration(left))),
            }
        }
        let (scope, services) = (Scope::of_match(source), &rule.matcher.service_name);
        let applies = || Ok::<_, Failure>(scope.includes(self.cx)? && self.is_behind_any(services)?);
        let key = &rule.override_annotation;
        if !key.is_empty() {
            if !self.pod.metadata.at(&["annotations", key])?.is_null() {
                // A released Pod passes even if its Namespace or a Service cannot be read.
                if matches!(applies(), Ok(true)) {
                    out.annotate("overridden", &rule.name);
                }
                return Ok(());
            }
            ways_out.push(format!(
                "release it with `kubectl annotate pod -n {} {} {key}=true`",
                self.namespace,
                self.pod.name()?
            ));
        }
        if applies()? {
            let code = if self.operation == Operation::Evict { Code::Retry } else { Code::Forbidden };
            out.deny_as(code, "", self.denial(rule, &ways_out)?);
        }
        Ok(())
    }

    /// When `keepFor` starts. Every crash renews it, but not for a controller, which would then wait for ever.
    fn read_kept_since(&self) -> Result<Option<i64>, Error> {
        if self.is_controller && self.pod.is_restartable()? {
            self.pod.started()
        } else {
            self.pod.last_event()
        }
    }

    fn is_behind_any(&self, services: &[String]) -> Result<bool, Failure> {
        let place = Place::of(core::SERVICE, Some(self.namespace));
        for name in services {
            if let Some(service) = place.get(self.cx.host, name, View::of(&["spec.selector"]))?
                && let Some(filter) = Filter::behind(service.root()).map_err(|error| place.error(error))?
                && filter.matches(&self.pod, &self.status)?
            {
                return Ok(true);
            }
        }
        Ok(services.is_empty())
    }

    fn denial(&self, rule: &PodRule, ways_out: &[String]) -> Result<String, Error> {
        let action = match self.operation {
            Operation::Delete => "delete",
            Operation::Evict => "evict",
            Operation::Exec => "exec into",
            Operation::Attach => "attach to",
            Operation::PortForward => "port-forward to",
            Operation::Debug => "debug",
        };
        let (name, status) = (self.pod.name()?, &self.status.status);
        let mut text = format!(
            "rule \"{}\" does not let you {action} Pod {}/{name}, whose status is {status}",
            rule.name, self.namespace
        );
        if !rule.message.is_empty() {
            text += &format!(": {}", rule.message);
        }
        let advice = if ways_out.is_empty() {
            "ask the cluster's administrators".into()
        } else {
            ways_out.join(", or ")
        };
        Ok(format!("{text}; {advice}"))
    }
}
