//! How long a workload may run, by its own deadline field or by Kueue's label.

use super::field::Field;
use super::workload::Workload;
use crate::json::{Edits, Error, Node, quote};
use crate::k8s::time;

pub const QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";
/// Kueue stops a workload that has been admitted for this many seconds in all.
pub const TIME_LABEL: &str = "kueue.x-k8s.io/max-exec-time-seconds";

/// How the time of a kind that ends is limited. A kind that starts runs, such as a CronJob, has the limit of one run.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    /// The path of the deadline. Empty if the kind has none.
    pub deadline: &'a str,
    /// A list with a deadline in each item. `deadline` then starts at the item.
    pub each: &'a str,
    pub notation: Notation,
    /// The seconds that the operator gives a deadline which is left out.
    pub default_seconds: Option<i64>,
    /// A key beside the deadline that names a template, whose own deadline counts if this one is left out. Empty if none does.
    pub template_reference: &'a str,
    /// The path of the labels that Kueue reads. Empty if Kueue does not manage the kind.
    pub queue_labels: &'a str,
    /// From the object and its deadlines: the seconds of the whole, with its restarts. `None` if they have no bound.
    pub total: fn(Node<'_>, &[i64]) -> Result<Option<i64>, Error>,
    /// From the value that holds the deadline: what to set, if Pods stay after it has passed.
    pub keeps_pods: fn(Node<'_>) -> Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Seconds,
    /// A string such as `1h30m`.
    Duration,
    /// The seconds as a string.
    Label,
}

/// A kind whose deadline is a number of seconds at this path, and that Kueue manages.
pub const fn deadline(path: &str) -> Ending<'_> {
    Ending {
        deadline: path,
        each: "",
        notation: Notation::Seconds,
        default_seconds: None,
        template_reference: "",
        queue_labels: "metadata.labels",
        total: |_, seconds| Ok(seconds.first().copied()),
        keeps_pods: |_| None,
    }
}

/// The seconds of all attempts, where each of the `retries` starts the deadline anew.
pub fn with_retries(seconds: Option<i64>, retries: Node<'_>) -> Result<Option<i64>, Error> {
    let attempts = retries.int()?.unwrap_or(0).max(0).saturating_add(1);
    Ok(seconds.map(|seconds| seconds.saturating_mul(attempts)))
}

/// A kind that has no deadline, so that only Kueue can limit it.
pub const QUEUED: Ending<'_> = deadline("");

impl Ending<'_> {
    pub const fn without_kueue(self) -> Self {
        Self { queue_labels: "", ..self }
    }

    /// Whether a workload of the kind can have a limit at all.
    pub fn has_a_field(&self) -> bool {
        !self.deadline.is_empty() || !self.queue_labels.is_empty()
    }
}

/// What one workload says about its time.
#[derive(Default)]
pub struct RunTime<'a> {
    /// The kind's own fields, also those that are not set.
    pub deadlines: Vec<Deadline<'a>>,
    /// Kueue's label, if the workload names a queue.
    pub label: Option<Deadline<'a>>,
    /// The path of the labels that Kueue would read, if it manages the kind.
    pub queue_labels: Option<String>,
    /// The shortest limit on the whole workload, in seconds, with its field.
    pub limit: Option<(i64, String)>,
    /// The key that names a template which may have a deadline, if the workload sets it.
    pub template_reference: Option<&'a str>,
    /// What to set, if Pods stay after the deadline.
    pub keeps_pods: Option<&'static str>,
}

/// A field that limits a workload's time.
pub struct Deadline<'a> {
    pub field: String,
    /// `None` if it sets no limit.
    pub seconds: Option<i64>,
    /// False if the workload leaves the field out.
    pub is_set: bool,
    start: Node<'a>,
    keys: Vec<&'a str>,
    notation: Notation,
}

impl<'a> Deadline<'a> {
    fn read(start: &Field<'a>, keys: Vec<&'a str>, notation: Notation) -> Result<Self, Error> {
        let Field { node, path } = keys.iter().try_fold(start.clone(), |field, key| field.key(key))?;
        let seconds = match notation {
            _ if node.is_null() => None,
            Notation::Seconds => node.int()?,
            Notation::Duration => Some(
                time::parse_duration(&node.text()?)
                    .ok_or_else(|| node.error("expected a duration such as 1h30m"))?,
            ),
            // Kueue ignores any other value.
            Notation::Label => node.text()?.parse::<i32>().ok().map(i64::from),
        };
        let seconds = seconds.filter(|seconds| *seconds > 0);
        Ok(Self { field: path, seconds, is_set: !node.is_null(), start: start.node, keys, notation })
    }

    /// `seconds` as a user would write them in this field.
    pub fn written(&self, seconds: i64) -> String {
        match self.notation {
            Notation::Seconds => seconds.to_string(),
            Notation::Duration => quote(&time::format_duration(seconds)),
            Notation::Label => quote(&seconds.to_string()),
        }
    }

    pub fn set(&self, edits: &mut Edits, seconds: i64) -> Result<(), Error> {
        edits.set_path(self.start, &self.keys, &self.written(seconds))
    }
}

impl<'a> Workload<'a> {
    /// `None` if it does not end.
    pub fn run_time(&self) -> Result<Option<RunTime<'a>>, Error> {
        let Some(ending) = self.kind.ending else { return Ok(None) };
        let mut wrapped = self.wrapped.iter().flat_map(|wrapped| &wrapped.workload);
        let first = wrapped.clone().next();
        if first.is_some() && wrapped.all(|workload| workload.kind.ending.is_none()) {
            return Ok(None);
        }
        if let Some(run) = first.filter(|_| !ending.has_a_field()) {
            return run.run_time();
        }
        let (mut time, keys) = (RunTime::default(), Vec::from_iter(ending.deadline.split('.')));
        let starts = match ending.each {
            _ if ending.deadline.is_empty() => Vec::new(),
            "" => vec![self.object.clone()],
            each => self.object.at(each)?.items()?.collect(),
        };
        for start in starts {
            let holder = start.node.at(keys.split_last().map_or(&[], |(_, above)| above))?;
            time.keeps_pods = (ending.keeps_pods)(holder);
            time.template_reference =
                Some(ending.template_reference).filter(|key| !holder.get(key).is_empty());
            time.deadlines.push(Deadline::read(&start, keys.clone(), ending.notation)?);
        }
        let seconds = |one: &Deadline<'_>| if one.is_set { one.seconds } else { ending.default_seconds };
        let longest = time.deadlines.iter().rev().max_by_key(|one| one.seconds);
        if let Some((all, longest)) =
            time.deadlines.iter().map(seconds).collect::<Option<Vec<_>>>().zip(longest)
        {
            time.limit = (ending.total)(self.object.node, &all)?.map(|total| (total, longest.field.clone()));
        }
        if !ending.queue_labels.is_empty() {
            let labels = self.object.at(ending.queue_labels)?;
            if !labels.node.field(QUEUE_LABEL)?.text()?.is_empty() {
                let keys = ending.queue_labels.split('.').chain([TIME_LABEL]).collect();
                let label = Deadline::read(&self.object, keys, Notation::Label)?;
                // Kueue takes the Pods away itself.
                time.keeps_pods = time.keeps_pods.filter(|_| label.seconds.is_none());
                let limits =
                    label.seconds.map(|seconds| (seconds, label.field.clone())).into_iter().chain(time.limit);
                (time.limit, time.label) = (limits.min(), Some(label));
            }
            time.queue_labels = Some(labels.path);
        }
        Ok(Some(time))
    }
}
