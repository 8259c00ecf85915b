//! One row of the table of kinds: all that the policy knows about a kind.

use super::ending::Ending;
use super::lookup::Lookup;
use super::paths::{PodSetPaths, PodSets};
use super::size::{Size, SizeError};
use super::workload::{Budget, PodSet, Workload};
use crate::json::{Error, Node};
use crate::k8s::{ApiResource, Quantity};

/// A built-in kind, or an entry of `workloadKinds`.
#[derive(Clone, Copy)]
pub struct Kind<'a> {
    pub resource: ApiResource<'a>,
    pub pod_sets: PodSets<'a>,
    /// Finds the Pod sets that no fixed path leads to, such as those inside other sets, or drops those that are switched off.
    pub more_sets: Option<MoreSets>,
    /// Counts the Pod sets, if their paths alone cannot.
    pub reader: Option<Reader>,
    /// False for a kind that only stores a template.
    pub is_workload: bool,
    /// Whether the object is itself a Pod, to which the API server has applied the LimitRanges already.
    pub is_pod: bool,
    /// Whether its controller picks nodes by the template, and runs one Pod on each.
    pub runs_on_each_node: bool,
    /// False if only the check on running Pods sums them. The cap then throttles it, and leaves no room for a rollout.
    pub is_summed_at_apply: bool,
    /// How its time is limited. `None` if it runs until it is deleted.
    pub ending: Option<Ending<'a>>,
    /// The field that the `scale` subresource sets, if the kind has one. Empty if the field is not known.
    pub scale: Option<&'a str>,
    /// The ServiceAccount in kube-system that creates the kind's children. An operator's is not known.
    pub controller: Option<&'a str>,
    /// The kinds between a workload and its Pods, in the chain of owners.
    pub creates: &'a [ApiResource<'a>],
    /// Whether users make its children too, as `kubectl create job --from` does.
    pub has_manual_children: bool,
    /// How the `generateName` of a copy ends, if its operator validates each stored workload by a dry run of such a copy.
    pub validation_suffix: Option<&'a str>,
    /// The path of a list, and the key under which each of its items holds a whole object of any kind.
    /// With no list, the key is the path of one such object.
    pub wraps: Option<(&'a str, &'a str)>,
    /// How the Pods of one revision of its templates are told from the others, if it has rollouts.
    pub revision: Option<Revision>,
    /// Whether a rollout can start new Pods before it stops old ones.
    pub surges: bool,
    /// The kind that keeps older Pod templates, which can still run during a rollout.
    pub history: Option<ApiResource<'a>>,
    /// An annotation that makes the controller write an older template back, whatever its size.
    pub rollback_annotation: Option<&'a str>,
    /// From the stored object and the new one: what to do about Pods that outlive their template, if any do.
    pub keeps_pods: fn(Node<'_>, Node<'_>) -> Option<&'static str>,
    /// From the stored object and the one that was sent: why the API server would refuse a lower count.
    pub refuses_clamp: fn(Node<'_>, Node<'_>) -> Option<&'static str>,
    /// The devices that it names outside its templates.
    pub other_devices: Option<OtherDevices>,
    /// What goes wrong, and what to set, if its operator knows a GPU by its name and sees an alias instead.
    pub misreads_alias: Option<fn(&PodSet<'_>, &GpuAlias<'_>) -> Option<String>>,
    /// The kinds that the reader gets by name.
    pub gets: &'a [ApiResource<'a>],
    /// The kinds that the reader lists.
    pub lists: &'a [ApiResource<'a>],
    /// References to other objects outside the Pod templates, by path. A path passes through lists.
    pub references: &'a [(&'a str, Reference)],
}

pub type Row = Kind<'static>;

pub type MoreSets = fn(&mut Workload<'_>, &mut Budget) -> Result<(), Error>;

pub type Reader = for<'a> fn(&Workload<'a>, &Lookup<'a, '_>) -> Result<Size<'a>, SizeError>;

#[derive(Debug, Clone, Copy)]
pub enum Revision {
    /// Each revision has a child of its own, such as a ReplicaSet.
    Child,
    /// The Pods have it in this label.
    Label(&'static str),
}

pub type OtherDevices = fn(&Workload<'_>) -> Result<Vec<NamedDevice>, Error>;

/// A request for a device in a form of the operator's own.
#[derive(PartialEq)]
pub struct NamedDevice {
    /// The field that names it.
    pub field: String,
    pub resource: String,
    pub amount: Quantity,
}

/// A container's request for an alias that gives GPUs.
pub struct GpuAlias<'a> {
    pub name: &'a str,
    pub container: Node<'a>,
    /// How many of the alias it asks for, and how many GPUs that makes.
    pub count: i128,
    pub gpus: i128,
}

/// What a path in [`Kind::references`] leads to.
#[derive(Debug, Clone, Copy)]
pub enum Reference {
    /// An object with `env` and `envFrom`, as in a container.
    Container,
    /// An object with a `PodSpec`'s `volumes`, `imagePullSecrets` and `serviceAccountName`.
    Pod,
    Volume,
    /// The name of an object of this kind in the core group.
    Name(&'static str),
}

/// A row with these names and Pod sets, and the defaults for all else.
pub const fn kind(
    api_version: &'static str,
    kind: &'static str,
    plural: &'static str,
    pod_sets: &'static [PodSetPaths<'static>],
) -> Row {
    of(ApiResource::new(api_version, kind, plural), pod_sets)
}

/// The same, for a resource that other rows name too.
pub const fn of<'a>(resource: ApiResource<'a>, pod_sets: &'a [PodSetPaths<'a>]) -> Kind<'a> {
    Kind {
        resource,
        pod_sets: PodSets::Table(pod_sets),
        more_sets: None,
        reader: None,
        is_workload: true,
        is_pod: false,
        runs_on_each_node: false,
        is_summed_at_apply: true,
        ending: None,
        scale: None,
        controller: None,
        creates: &[],
        has_manual_children: false,
        validation_suffix: None,
        wraps: None,
        revision: None,
        surges: false,
        history: None,
        rollback_annotation: None,
        keeps_pods: |_, _| None,
        refuses_clamp: |_, _| None,
        other_devices: None,
        misreads_alias: None,
        gets: &[],
        lists: &[],
        references: &[],
    }
}

impl<'a> Kind<'a> {
    /// The same row, for a kind that is served in these versions too.
    pub const fn also_in(self, other_versions: &'a [&'a str]) -> Self {
        Self { resource: self.resource.also_in(other_versions), ..self }
    }

    /// The same row, for a kind that ends.
    pub const fn ends(self, ending: Ending<'a>) -> Self {
        Self { ending: Some(ending), ..self }
    }

    /// The paths of a kind that has one Pod set and at most one count.
    pub fn only_pod_set(&self) -> Option<PodSetPaths<'a>> {
        let mut all = self.pod_sets.iter();
        all.next().filter(|paths| all.next().is_none() && paths.is_plain())
    }

    /// The one field that holds the number of Pods, if there is such a field.
    pub fn count_path(&self) -> Option<&'a str> {
        self.only_pod_set()?.count.iter().next()
    }

    /// Whether the count in a Scale is the number of Pods, so that the workload need not be read for it.
    pub fn scales_pods(&self) -> bool {
        self.scale.is_some() && self.scale == self.count_path()
    }

    /// Whether `workloadKinds` describes it.
    pub fn is_custom(&self) -> bool {
        matches!(self.pod_sets, PodSets::Custom(_))
    }

    /// Whether its children may be of any kind, so that `creates` cannot list them.
    pub fn creates_any_kind(&self) -> bool {
        self.is_custom() || self.wraps.is_some()
    }
}
