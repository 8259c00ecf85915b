//! Judging what a live cluster holds, one object at a time. The caller does the I/O.

use super::cluster::Live;
use super::holders::Survey;
use super::{Manifest, Note, Policy, Problem, Report};
use crate::json::Node;
use crate::k8s::split_api_version;
pub use crate::kinds::owners;
use crate::kinds::{self, Owner};
use crate::parts;
use crate::workloads::running;

/// A kind whose objects the policies would judge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AuditedKind {
    /// Empty for the core group.
    pub group: String,
    /// In order of preference. `*` is any version.
    pub versions: Vec<String>,
    /// Such as `Deployment`.
    pub kind: String,
}

/// Replays stored objects as new ones from no user, as Kubewarden's audit scanner does.
pub struct Audit {
    /// It makes the check on running Pods, once for each workload. Its checker judges the objects.
    pub survey: Survey,
    kinds: Vec<AuditedKind>,
}

impl Audit {
    /// `cluster` answers the policies' reads, and its clock is the one that counts.
    pub fn new(policy: Policy, cluster: Live) -> Result<Self, Problem> {
        let mut survey = Survey::new(policy, cluster.clone())?;
        // For single objects, that check would sum a namespace once for each Pod.
        for resource in &mut survey.checker.resources {
            resource.set(&[running::SECTION], r#""ignore""#)?;
            resource.divide_customizations()?;
        }
        let mut all = Vec::<AuditedKind>::new();
        for (api_version, kind) in
            survey.checker.settings().flat_map(|settings| parts::stored_kinds(settings, &*cluster))
        {
            let (group, version) = split_api_version(&api_version);
            let others =
                kinds::workload(&api_version, &kind).into_iter().flat_map(|row| row.resource.versions());
            let versions = [version].into_iter().chain(others).map(String::from);
            match all.iter_mut().find(|known| known.group == group && known.kind == kind) {
                Some(known) => known.versions.extend(versions),
                None => all.push(AuditedKind { group: group.into(), versions: versions.collect(), kind }),
            }
        }
        all.sort_by_key(|audited| {
            let is_created_by = |row: &&kinds::Kind<'_>| {
                row.creates.iter().any(|child| child.is(&audited.group, &audited.kind))
            };
            (audited.kind == "Pod", kinds::workloads().filter(is_created_by).count())
        });
        Ok(Self { survey, kinds: all })
    }

    /// The kinds that the settings concern. An owner's kind comes before those of its children.
    pub fn kinds(&self) -> &[AuditedKind] {
        &self.kinds
    }

    /// Whether a kind is among those.
    pub fn scans(&self, api_version: &str, kind: &str) -> bool {
        self.kinds.iter().any(|one| one.kind == kind && one.group == split_api_version(api_version).0)
    }

    /// Whether an owner's kind is scanned or built in, or stands between such a kind and its Pods.
    pub fn knows(&self, Owner { api_version, kind, .. }: &Owner) -> bool {
        let group = split_api_version(api_version).0;
        self.scans(api_version, kind)
            || kinds::find(group, kind).is_some_and(|row| row.is_workload)
            || kinds::between(group, kind).is_some()
    }

    /// Whether an object is an owner's old revision or finished run. It runs nothing, and no edit of the owner changes it.
    pub fn is_history(&self, kind: &str, object: Node<'_>) -> bool {
        let Some(owner) = Owner::of(object).filter(|owner| owner.is_controller) else { return false };
        let status = object.get("status");
        let is_empty = object.get("spec").get("replicas").raw() == "0"
            && (status.get("replicas").is_null() || status.get("replicas").raw() == "0");
        let is_end = |condition: Node<'_>| {
            condition.get("status").is("True")
                && ["Complete", "Failed"].iter().any(|end| condition.get("type").is(end))
        };
        let is_idle = match kind {
            "ReplicaSet" | "ReplicationController" => return is_empty,
            "Pod" => status.get("phase").is("Succeeded") || status.get("phase").is("Failed"),
            "Job" => status.get("conditions").items_or_empty().any(is_end),
            _ => is_empty,
        };
        // An unknown owner is not judged, so its children are all that shows what it creates.
        is_idle && self.knows(&owner)
    }

    /// Whether the webhook rules of some policy cover creating this resource.
    pub fn is_sent(&self, group: &str, plural: &str) -> bool {
        self.survey
            .checker
            .resources
            .iter()
            .any(|resource| resource.scope.covers("CREATE", group, plural, ""))
    }

    /// Where the result may differ from admission in the cluster.
    pub fn notes(&self) -> &[Note] {
        &self.survey.checker.notes
    }

    /// Judges one item of a list, which has this `apiVersion`, kind and plural. `place` stands for the file in its report.
    /// `None` if the policies' scopes leave it out.
    pub fn judge(
        &self,
        place: &str,
        names: (&str, &str, &str),
        json: &str,
    ) -> Result<Option<Report>, Problem> {
        self.survey.checker.check_stored(Manifest::listed(place, names, json)?)
    }
}
