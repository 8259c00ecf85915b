//! The ways to a reserved resource that do not name it: a claim on its class, the class's other name, a share of
//! a GPU, and `NVIDIA_VISIBLE_DEVICES`.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::catalog::Catalog;
use crate::admission::access::{self, Ask};
use crate::admission::{Context, Failure};
use crate::devices::Target;
use crate::devices::pod::Pod;
use crate::devices::problem::{Cause, Problem};
use crate::host::{ClusterError, Place, View};
use crate::k8s::claims::{self, Classes, is_class};
use crate::k8s::names;
use crate::k8s::pod_resources::Claim;
use crate::k8s::vendors::{self, NVIDIA_GPU};
use crate::suggest::quoted;

/// Each is a round trip to the API server. A Pod with more claims than that is denied.
const MAX_READS: usize = 128;

/// What has been read for one request.
#[derive(Default)]
pub struct SideDoors {
    classes: OnceCell<Result<Classes, ClusterError>>,
    claims: BTreeMap<Claim, AskedClasses>,
}

/// The classes of all of a claim's alternatives, or why they are not known.
type AskedClasses = Result<Vec<String>, String>;

impl SideDoors {
    /// `pod` is as translated.
    pub fn check(
        &mut self,
        catalog: &Catalog<'_>,
        namespace: &str,
        pod: &Pod<'_>,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Failure> {
        let (cx, own_claims) = (catalog.cx, own_claims(catalog, pod)?);
        let others = || pod.device_names().filter(|name| !is_exclusive(catalog, name));
        if own_claims.is_empty() && others().next().is_none() && !pod.has_unrequested_gpus() {
            return Ok(());
        }
        let unchecked = |why: &str| Problem::new(Cause::Unchecked, "containers", why).of_pod(pod);
        let mut reserved = Reserved { catalog, names: catalog.reserved(), classes: None };
        problems.extend(catalog.unread.get().map(|why| unchecked(why)));
        reserved.check_unrequested_gpus(pod, problems)?;

        let may_be_other_name = |name: &str| reserved.has_a_class() || is_class(name);
        if reserved.names.is_empty() || own_claims.is_empty() && !others().any(may_be_other_name) {
            return Ok(());
        }
        let classes = self.classes.get_or_init(|| read_classes(cx));
        let has_dra = !classes.as_ref().is_err_and(ClusterError::is_not_served);
        match classes {
            Ok(classes) => reserved.classes = Some(classes),
            Err(_) if !has_dra && own_claims.is_empty() => {}
            Err(error) => problems.push(unchecked(&format!(
                "an exclusive alias may reserve these devices under another name, which was not checked: {error}"
            ))),
        }
        reserved.check_other_names(pod, problems)?;

        // A workload may come before its claim template. Its Pods must not, or nothing would ever check them.
        let is_last_chance = has_dra && cx.kind.is_some_and(|kind| kind.is_pod);
        for claim in own_claims.into_iter().filter(|_| reserved.can_be_claimed()) {
            if !self.claims.contains_key(&claim) {
                if self.claims.len() >= MAX_READS {
                    let message = format_args!("there are more claims than the limit of {MAX_READS}");
                    return Err(pod.claims.error(message).into());
                }
                self.claims.insert(claim.clone(), read_claim(cx, namespace, &claim)?);
            }
            let asked = self.claims.get(&claim);
            let problem = asked.and_then(|asked| reserved.claim_problem(&claim, asked, is_last_chance));
            problems.extend(problem.map(|problem| problem.of_pod(pod)));
        }
        Ok(())
    }
}

/// What the `exclusive` entries reserve.
struct Reserved<'r> {
    catalog: &'r Catalog<'r>,
    names: Vec<String>,
    /// `None` until they have been read.
    classes: Option<&'r Classes>,
}

impl Reserved<'_> {
    /// The reserved resource that `name` is, or is the other name of.
    fn find(&self, name: &str) -> Option<&str> {
        let other = self.classes.and_then(|classes| classes.other_name(name));
        self.names.iter().map(String::as_str).find(|reserved| *reserved == name || Some(*reserved) == other)
    }

    fn has_a_class(&self) -> bool {
        self.names.iter().any(|name| is_class(name))
    }

    fn can_be_claimed(&self) -> bool {
        let mut extended_names = self.classes.into_iter().flat_map(Classes::extended_names);
        self.has_a_class() || extended_names.any(|name| self.find(name).is_some())
    }

    fn check_unrequested_gpus(&self, pod: &Pod<'_>, problems: &mut Vec<Problem>) -> Result<(), Failure> {
        if self.names.iter().any(|name| vendors::is_nvidia_gpu(name)) {
            // If the operator can add devices to the template, only its Pods can be denied.
            let may_have_more = self.catalog.cx.kind.is_some_and(|kind| kind.other_devices.is_some());
            for visible in pod.visible_devices() {
                let cause = match visible.has_request || may_have_more {
                    true => Cause::Unchecked,
                    false => Cause::Variable(vendors::VISIBLE_DEVICES.into()),
                };
                let problem = Problem::new(cause, "env", visible.message("the exclusive device alias"));
                problems.push(problem.at(visible.field));
            }
        }
        // No alias can give KAI's share, so it is left to the namespaces that may have GPUs at all.
        let has_share =
            pod.has_share() || pod.device_names().any(|name| vendors::FOR_EACH_GPU.contains(&name));
        if has_share
            && self.find(NVIDIA_GPU).is_some()
            && !pod.device_names().any(|name| name == NVIDIA_GPU)
            && !is_from_alias(self.catalog, &Target::Resource(NVIDIA_GPU.into()))?
        {
            problems.push(denial("containers".into(), "a share of a GPU", NVIDIA_GPU).sized(1).of_pod(pod));
        }
        Ok(())
    }

    fn check_other_names(&self, pod: &Pod<'_>, problems: &mut Vec<Problem>) -> Result<(), Failure> {
        for (container, device) in pod.devices() {
            if let Some(reserved) = self.find(&device.name)
                && !is_exclusive(self.catalog, &device.name)
                && let count @ 1.. = device.count().unwrap_or(1)
                && !is_from_alias(self.catalog, &Target::Resource(device.name.to_string()))?
            {
                problems.push(denial(device.field(), &device.name, reserved).sized(count).of(pod, container));
            }
        }
        Ok(())
    }

    fn claim_problem(&self, claim: &Claim, asked: &AskedClasses, is_last_chance: bool) -> Option<Problem> {
        let (resource, name) = claim.source();
        let what = format!("the {} {}", resource.kind, quoted(name));
        Some(match asked {
            Ok(classes) => {
                let reserved = classes.iter().find_map(|class| self.find(class))?;
                denial("resourceClaims".into(), &what, reserved).sized(1)
            }
            Err(why) => {
                let cause = if is_last_chance { Cause::Unavailable } else { Cause::Unchecked };
                let message = format!("{what} may ask for a reserved device class, and {why}");
                Problem::new(cause, "resourceClaims", message)
            }
        })
    }
}

/// Whether an entry names this resource. `exclusive::check` judges the requests for those.
fn is_exclusive(catalog: &Catalog<'_>, name: &str) -> bool {
    catalog.exclusive.iter().any(|target| target.resource() == Some(name))
}

fn is_from_alias(catalog: &Catalog<'_>, target: &Target) -> Result<bool, Failure> {
    Ok(!catalog.giving(target)?.is_empty())
}

/// The Pod's claims that no alias of its namespace gives.
fn own_claims(catalog: &Catalog<'_>, pod: &Pod<'_>) -> Result<Vec<Claim>, Failure> {
    let mut own = Vec::new();
    for claim in Claim::list(pod.claims)? {
        match &claim {
            Claim::Template(name) if is_from_alias(catalog, &Target::ClaimTemplate(name.clone()))? => {}
            _ => own.push(claim),
        }
    }
    Ok(own)
}

fn denial(field: String, asked: &str, reserved: &str) -> Problem {
    let message =
        format!("{asked} gives {reserved}, which is reserved for device aliases; ask for an alias instead");
    Problem::new(Cause::Reserved(Target::Resource(reserved.into())), field, message)
}

fn read_classes(cx: Context<'_>) -> Result<Classes, ClusterError> {
    let view = View::of(Classes::FIELDS);
    let list = access::list(cx, (&claims::CLASS, None), view, Ask::Always)?;
    Ok(Classes::new(&Vec::from_iter(list.root().get("items").items_or_empty())))
}

fn read_claim(cx: Context<'_>, namespace: &str, claim: &Claim) -> Result<AskedClasses, Failure> {
    let (resource, name) = claim.source();
    let place = Place::of(*resource, Some(namespace));
    let source = if names::is_path_segment(name) { place.get(cx.host, name, View::SPEC) } else { Ok(None) };
    match source {
        Ok(Some(source)) => {
            let requests = claim.requests(source.root()).map_err(|error| place.error(error))?;
            Ok(Ok(requests.into_iter().flatten().map(|(class, _)| class).collect()))
        }
        Ok(None) => Ok(Err("it does not exist yet; no Pod that names it is admitted until it does".into())),
        Err(error) if error.is_not_served() => Ok(Err(format!("was not checked: {error}"))),
        Err(error) => Err(error.into()),
    }
}
