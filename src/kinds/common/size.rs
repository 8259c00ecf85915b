//! The size of a workload: how many Pods of each set can run, and what one of them requests.

use std::rc::Rc;

use super::field::Field;
use super::template::{Shape, Template};
use crate::json::{Error, Kind, Node};
use crate::k8s::ApiResource;
use crate::k8s::pod_resources::{Container, PodResources};

/// The most that a workload can run by its own spec.
#[derive(Debug, Clone, Default)]
pub struct Size<'a> {
    pub sets: Vec<Pods<'a>>,
    pub notes: Vec<Note>,
    /// The number of Pods, if a script reports it apart from the sets.
    pub reported_pods: Option<i64>,
    /// Whether a script gave the requests, so that the containers behind them are not known.
    pub is_scripted: bool,
    /// A container that a child of the workload adds to each Pod. It counts only for that child.
    pub childs_sidecar: Option<Box<Container>>,
    /// The whole objects that the workload creates, among which its Pods may find their claims.
    pub own_objects: Vec<Node<'a>>,
}

/// A number of identical Pods.
#[derive(Debug, Clone, Default)]
pub struct Pods<'a> {
    /// Such as `head` or `group big`.
    pub name: String,
    /// The most Pods. With no ceiling it is a number that no cluster reaches, so that sizes still compare.
    pub count: i64,
    pub has_ceiling: bool,
    /// What `count` is the product of, each with its unit, such as 3 and 2 `hosts`.
    pub factors: Vec<(i64, &'static str)>,
    /// The field that decides the count, or that would give it a ceiling. Empty if the count is fixed.
    pub count_field: String,
    /// The field that holds the requests.
    pub pod_field: String,
    pub pod: PodResources,
    /// The places in the workload that describe these Pods.
    pub templates: Rc<[Template<'a>]>,
    /// The places in another object that do, such as a runtime.
    pub referenced: Rc<[Template<'a>]>,
    /// The maps that the Pods get their annotations from. A later one wins.
    pub annotations: Vec<Node<'a>>,
    pub surge: Option<Surge>,
    /// Sets with the same number are the steps of one workflow. They can take turns, so only the largest counts.
    pub workflow: Option<usize>,
}

/// The Pods that a rollout may add to a set.
#[derive(Debug, Clone)]
pub struct Surge {
    pub field: String,
    amount: i64,
    is_percent: bool,
}

/// Why a workload may run more than its size says.
#[derive(Debug, Clone)]
pub struct Note {
    pub field: String,
    /// What is not counted and what to do.
    pub message: String,
    pub kind: NoteKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoteKind {
    Uncounted,
    /// The counted Pods can run several times over.
    Repeat,
    /// Steps may run at once, and only the caps on devices hold their sum.
    Steps,
    /// An object that the workload names does not exist yet.
    Missing,
}

impl Note {
    /// Something that `field` brings in is not counted.
    pub fn uncounted(field: &str, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), kind: NoteKind::Uncounted }
    }
}

/// Why a workload has no size.
#[derive(Debug, thiserror::Error)]
pub enum SizeError {
    #[error(transparent)]
    Unreadable(#[from] Error),
    /// An object that the field refers to does not exist. Helm and drivers make some only after the workload.
    #[error("{object} does not exist yet, so what it asks for was not counted")]
    Missing { field: String, object: String },
    /// Such an object cannot be used.
    #[error("{message}")]
    Reference { field: String, message: String },
    /// It refers to more, or comes to more, than one request may count.
    #[error("{0}")]
    TooLarge(String),
    /// The cluster has no objects of the kind that was read.
    #[error("{0}")]
    NotServed(String),
    /// A cluster read failed.
    #[error("{0}")]
    Read(String),
}

impl<'a> Size<'a> {
    pub fn of(sets: Vec<Pods<'a>>) -> Self {
        Self { sets, ..Self::default() }
    }

    /// The same size of one set, whose rollouts add the largest of `surges`.
    pub(in crate::kinds) fn with_largest_surge(mut self, surges: impl IntoIterator<Item = Surge>) -> Self {
        if let Some(set) = self.sets.first_mut() {
            set.surge = surges.into_iter().max_by_key(|surge| surge.pods(set.count.max(1)));
        }
        self
    }

    /// The number of Pods in all sets.
    pub fn pods(&self) -> i64 {
        let is_same_workflow = |a: &Pods<'_>, b: &Pods<'_>| a.workflow.is_some() && a.workflow == b.workflow;
        let counts = self.sets.chunk_by(is_same_workflow).filter_map(|steps| Some(steps.first()?.count));
        self.reported_pods.unwrap_or_else(|| counts.fold(0, i64::saturating_add))
    }

    /// The most that the workload's children may run: with each surge, and with their own sidecar.
    pub fn at_peak(mut self) -> Self {
        for set in &mut self.sets {
            set.count = set.count.saturating_add(set.surge_pods());
            set.pod.containers.extend(self.childs_sidecar.as_deref().cloned());
        }
        self
    }

    /// The same size with one Pod in each set that has none. `None` if there is no such set.
    pub fn with_each_set(&self) -> Option<Self> {
        let mut size = self.sets.iter().any(|set| set.count == 0).then(|| self.clone())?;
        size.sets.iter_mut().for_each(|set| set.count = set.count.max(1));
        Some(size)
    }

    /// The object of this kind and name that the workload creates itself.
    pub fn own_object(&self, resource: &ApiResource<'_>, name: &str) -> Option<Node<'a>> {
        let is_it = |object: &Node<'_>| {
            object.get("kind").is(resource.kind) && object.get("metadata").get("name").is(name)
        };
        self.own_objects.iter().copied().find(is_it)
    }

    /// A set that has no ceiling.
    pub fn unbounded(&self) -> Option<&Pods<'a>> {
        self.sets.iter().find(|set| !set.has_ceiling)
    }

    /// Notes that something which `field` brings in is not counted.
    pub fn note_uncounted(&mut self, field: &str, message: impl Into<String>) {
        self.notes.push(Note::uncounted(field, message));
    }

    /// What was read of another object. If that does not exist, this notes it, and the count goes on without it.
    pub(in crate::kinds) fn unless_missing<T>(
        &mut self,
        read: Result<T, SizeError>,
    ) -> Result<Option<T>, SizeError> {
        match read {
            Err(ref error @ SizeError::Missing { ref field, .. }) => {
                self.notes
                    .push(Note { kind: NoteKind::Missing, ..Note::uncounted(field, error.to_string()) });
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// The same note, for each of these fields that is set.
    pub(in crate::kinds) fn note_if_set(
        &mut self,
        start: &Field<'_>,
        paths: &[&str],
        message: &str,
    ) -> Result<(), Error> {
        for path in paths {
            let field = start.at(path)?;
            if field.is_set() && !["[]", "{}", "\"\""].contains(&field.node.raw()) {
                self.note_uncounted(&field.path, message);
            }
        }
        Ok(())
    }

    /// Multiplies each set by a number of copies of the whole.
    pub(in crate::kinds) fn times(
        mut self,
        copies: i64,
        unit: &'static str,
        field: &Field<'_>,
    ) -> Result<Self, Error> {
        self.sets =
            self.sets.into_iter().map(|set| set.times(copies, unit, field)).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// Notes that the counted Pods can run several times over.
    pub fn note_repeat(&mut self, field: &str, message: &str) {
        self.notes.push(Note { field: field.into(), message: message.into(), kind: NoteKind::Repeat });
    }
}

impl<'a> Pods<'a> {
    /// Stands for the count of a set with no ceiling. It is also Ray's default for `maxReplicas`.
    pub const UNBOUNDED: i64 = i32::MAX as i64;

    /// One Pod, whose requests are at `pod_field`.
    pub fn one(name: impl Into<String>, pod: PodResources, pod_field: String) -> Self {
        let mut set = Self { count: 1, has_ceiling: true, pod_field, pod, ..Self::default() };
        set.rename(name.into());
        set
    }

    /// The name is partly the user's text and goes into messages, so it is cut short.
    pub(in crate::kinds) fn rename(&mut self, mut name: String) {
        name.truncate(name.floor_char_boundary(128));
        self.name = name;
    }

    /// One Pod, or one of a Pod template.
    pub fn of_pod(pod: Node<'a>) -> Result<Self, Error> {
        Self::of_templates(String::new(), [Template::of_pod(pod)].into())
    }

    /// One Pod of the first of `templates`.
    pub(super) fn of_templates(name: String, templates: Rc<[Template<'a>]>) -> Result<Self, Error> {
        let mut set = match templates.first() {
            Some(first) => Self::one(name, first.pod()?, first.requests_path()),
            None => Self::one(name, PodResources::default(), String::new()),
        };
        let whole = templates.iter().filter(|template| template.shape == Shape::Template);
        let annotations = whole.map(|template| template.node.get("metadata").get("annotations"));
        set.annotations.extend(annotations.filter(|annotations| !annotations.is_empty()));
        Ok(Self { templates, ..set })
    }

    /// For Pods that another object describes: messages name the field that refers to it.
    pub(in crate::kinds) fn point_at(&mut self, reference: &Field<'_>) {
        (self.pod_field, self.referenced) = (reference.path.clone(), std::mem::take(&mut self.templates));
    }

    /// The field that lists their claims.
    pub fn claims_field(&self) -> String {
        let has_claims = |template: &&Template<'_>| {
            template.spec().is_ok_and(|spec| !spec.get("resourceClaims").is_empty())
        };
        let template = self.templates.iter().find(has_claims);
        template.map_or_else(|| self.pod_field.clone(), |template| template.spec_path("resourceClaims"))
    }

    /// Multiplies the count by `factor`, which comes from `field`. The largest factor is the one to lower.
    pub(in crate::kinds) fn times(
        mut self,
        factor: i64,
        unit: &'static str,
        field: &Field<'_>,
    ) -> Result<Self, Error> {
        if self.has_ceiling && self.factors.iter().all(|(earlier, _)| factor > *earlier) {
            self.count_field.clone_from(&field.path);
        }
        if factor != 1 || self.factors.is_empty() {
            self.factors.push((factor, unit));
        }
        let count = self.count.checked_mul(factor);
        self.count = count.ok_or_else(|| field.node.error("the number of Pods does not fit 64 bits"))?;
        Ok(self)
    }

    /// Takes the ceiling off the count. Setting `field` would give it one.
    pub(in crate::kinds) fn unbounded(self, field: &Field<'_>) -> Self {
        let count = self.count.saturating_mul(Self::UNBOUNDED);
        Self { count, has_ceiling: self.has_ceiling && count == 0, count_field: field.path.clone(), ..self }
    }

    /// The Pods that a rollout may add to this set.
    pub fn surge_pods(&self) -> i64 {
        self.surge.as_ref().map_or(0, |surge| surge.pods(self.count))
    }
}

impl Surge {
    /// A number or a percentage. `default_percent` applies if the field is not set.
    pub(in crate::kinds) fn read(field: &Field<'_>, default_percent: i64) -> Result<Self, Error> {
        let (amount, is_percent) = match field.node.kind() {
            Kind::Null => (default_percent, true),
            Kind::String => {
                let text = field.node.text()?;
                let amount =
                    text.strip_suffix('%').unwrap_or(&text).parse().ok().filter(|amount| *amount >= 0);
                let invalid = || field.node.error("expected a count or a percentage, such as 1 or 25%");
                (amount.ok_or_else(invalid)?, text.ends_with('%'))
            }
            _ => (field.count()?.unwrap_or(0), false),
        };
        Ok(Self { field: field.path.clone(), amount, is_percent })
    }

    /// A number of Pods that `field` brings about.
    pub(in crate::kinds) fn of_pods(field: &Field<'_>, amount: i64) -> Self {
        Self { field: field.path.clone(), amount, is_percent: false }
    }

    /// A percentage of the count that `field` brings about.
    pub(in crate::kinds) fn of_percent(field: &Field<'_>, amount: i64) -> Self {
        Self { is_percent: true, ..Self::of_pods(field, amount) }
    }

    /// The same surge, for a controller that never adds more Pods than `count`.
    pub(in crate::kinds) fn at_most(self, count: i64) -> Self {
        Self { amount: self.amount.min(if self.is_percent { 100 } else { count }), ..self }
    }

    /// The Pods that it adds to `count`. A percentage is rounded up, and nothing is added to none.
    pub fn pods(&self, count: i64) -> i64 {
        match count {
            0 => 0,
            _ if self.is_percent => count.saturating_mul(self.amount).saturating_add(99) / 100,
            _ => self.amount,
        }
    }
}

/// `dividend / divisor`, rounded up. A divisor below 1 counts as 1.
pub fn div_ceil(dividend: i64, divisor: i64) -> i64 {
    let divisor = divisor.max(1);
    dividend / divisor + i64::from(dividend % divisor > 0)
}

/// The candidate with the largest count. The first one wins a tie.
pub fn largest<'a>(
    first: (i64, Field<'a>),
    others: impl IntoIterator<Item = (Option<i64>, Field<'a>)>,
) -> (i64, Field<'a>) {
    others.into_iter().fold(first, |most, (count, field)| match count {
        Some(count) if count > most.0 => (count, field),
        _ => most,
    })
}
