//! Pod sets that are described by paths. The table of kinds and `workloadKinds` both use them.

use super::custom::CustomPodSet;
use super::field::Field;
use super::{PodSet, Size};
use crate::json::{Edits, Error, Node};

/// Where a workload describes a set of identical Pods. Paths are dotted, and an empty one is unused.
#[derive(Debug, Clone, Copy)]
pub struct PodSetPaths<'a> {
    /// What a message calls the set. With `each`, the item's name or key follows it.
    pub label: &'a str,
    /// A list or a map with one set in each item. The other paths then start at the item.
    pub each: &'a str,
    /// The `PodTemplateSpec`. Empty if the object itself has that shape.
    pub template: &'a str,
    /// Whether `template` is a bare `PodSpec`.
    pub is_spec: bool,
    pub count: &'a str,
    pub default_count: i64,
    /// An autoscaler's ceiling, which counts if it is above `count`.
    pub max_count: &'a str,
    /// A Job's `completions`. No more Pods than that run at once.
    pub completions: &'a str,
    /// A number of copies of the whole set, which is 1 if it is missing.
    pub copies: &'a str,
    /// Whether the kind's reader takes the number of Pods from an autoscaler's settings.
    pub is_autoscaled: bool,
}

/// The Pod sets of one kind.
#[derive(Debug, Clone, Copy)]
pub enum PodSets<'a> {
    Table(&'a [PodSetPaths<'a>]),
    Custom(&'a [CustomPodSet]),
}

impl<'a> PodSetPaths<'a> {
    /// One Pod from the template at this path.
    pub const fn new(template: &'a str) -> Self {
        Self {
            label: "",
            each: "",
            template,
            is_spec: false,
            count: "",
            default_count: 1,
            max_count: "",
            completions: "",
            copies: "",
            is_autoscaled: false,
        }
    }

    /// Whether it is one template, and `count` alone can lower the number of Pods.
    pub(super) fn is_plain(&self) -> bool {
        self.each.is_empty()
            && self.max_count.is_empty()
            && self.copies.is_empty()
            && !self.is_spec
            && !self.is_autoscaled
    }

    /// Where the other paths start, each with the name of its set.
    pub(super) fn items<'o>(&self, object: &Field<'o>) -> Result<Vec<(String, Field<'o>)>, Error> {
        if self.each.is_empty() {
            return Ok(vec![(self.label.into(), object.clone())]);
        }
        let items = object.at(self.each)?.entries("name")?.into_iter();
        Ok(items.map(|(name, item)| ([self.label, " ", &name].concat().trim_start().into(), item)).collect())
    }

    pub(super) fn pod_set(&self, name: String, item: &Field<'_>) -> Result<PodSet, Error> {
        let mut set = PodSet::of_template(name, &item.at(self.template)?)?;
        if !self.copies.is_empty() {
            let copies = item.at(self.copies)?;
            set = set.times(copies.count()?.unwrap_or(1), "Jobs", &copies)?;
        }
        let read = |path: &str| {
            let field = (!path.is_empty()).then(|| item.at(path)).transpose()?;
            field.map(|field| Ok::<_, Error>((field.count()?, field))).transpose()
        };
        let mut most = read(self.count)?.map(|(count, field)| (count.unwrap_or(self.default_count), field));
        if let Some((Some(ceiling), field)) = read(self.max_count)?
            && most.as_ref().is_none_or(|(count, _)| ceiling > *count)
        {
            most = Some((ceiling, field));
        }
        let Some((count, field)) = most else { return Ok(set) };
        let completions = read(self.completions)?.and_then(|(completions, _)| completions);
        set.times(count.min(completions.unwrap_or(count)), "", &field)
    }
}

impl<'a> PodSets<'a> {
    pub fn iter(self) -> impl Iterator<Item = PodSetPaths<'a>> {
        let (table, custom): (&[_], &[_]) = match self {
            Self::Table(table) => (table, &[]),
            Self::Custom(custom) => (&[], custom),
        };
        table.iter().copied().chain(custom.iter().map(CustomPodSet::paths))
    }

    pub(super) fn size(self, object: &Field<'_>) -> Result<Size, Error> {
        let mut size = Size::default();
        for paths in self.iter() {
            for (name, item) in paths.items(object)? {
                size.sets.push(paths.pod_set(name, &item)?);
            }
        }
        Ok(size)
    }

    /// `object` after a scale from one count to another, when the scaled field is not known: each count
    /// that is `from` is set, or all of them if none is. `None` if the kind has no count.
    pub fn scaled(self, object: Node<'_>, from: i64, to: i64) -> Result<Option<String>, Error> {
        let mut counts = Vec::new();
        for paths in self.iter().filter(|paths| !paths.count.is_empty()) {
            for (_, item) in paths.items(&Field::root(object))? {
                // A Scale shows a missing count as 0.
                counts.push((item.at(paths.count)?.count()?.unwrap_or(0) == from, item.node, paths.count));
            }
        }
        let (is_identified, mut edits) = (counts.iter().any(|(is_from, ..)| *is_from), Edits::default());
        for (_, item, path) in counts.iter().filter(|(is_from, ..)| *is_from || !is_identified) {
            edits.set_path(*item, &Vec::from_iter(path.split('.')), &to.to_string())?;
        }
        Ok((!edits.is_empty()).then(|| edits.apply(object)))
    }
}
