//! Pod sets that are described by paths. The rows and `workloadKinds` share this language.

use super::custom::CustomPodSet;
use super::row::Reference;
use super::template::Shape;

/// Where a workload describes a set of identical Pods. Paths are dotted, and an empty one is unused.
#[derive(Debug, Clone, Copy)]
pub struct PodSetPaths<'a> {
    /// What a message calls the set. With `each`, the item's name or key follows it.
    pub label: &'a str,
    /// A list with one set in each item. The other paths, except `copies`, then start at the item.
    pub each: &'a str,
    /// Whether `each` may lead to a map too.
    pub takes_a_map: bool,
    /// The member that holds an item's name.
    pub name_key: &'a str,
    pub template: TemplatePath<'a>,
    /// Further places that describe the same Pods. The kind's reader merges them.
    pub overlays: &'a [TemplatePath<'a>],
    /// Numbers whose product is the number of Pods.
    pub count: Paths<'a>,
    /// What the first of several counts is a number of, such as `Jobs`.
    pub unit: &'static str,
    /// Stands for a count that the object leaves out.
    pub default_count: i64,
    /// Whether the operator takes a last count of 0 for 1.
    pub zero_is_one: bool,
    /// An autoscaler's ceiling, which takes the place of the first count if it is higher.
    pub max_count: &'a str,
    /// A Job's `completions`, which takes the place of the last count if it is lower.
    pub completions: &'a str,
    /// Numbers of copies of the whole set, from the object's root. One that is left out is 1.
    pub copies: Paths<'a>,
    /// Whether the kind's reader takes the number of Pods from an autoscaler's settings.
    pub is_autoscaled: bool,
    /// Like [`super::row::Kind::references`], but the paths start at the item.
    pub references: &'a [(&'a str, Reference)],
}

/// One place that describes Pods.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TemplatePath<'a> {
    /// Empty if the object or the item has that shape itself.
    pub path: &'a str,
    pub shape: Shape,
    /// Whether the path leads to a list of such values.
    pub is_list: bool,
}

/// A list of paths, in a row or in the settings.
#[derive(Debug, Clone, Copy)]
pub enum Paths<'a> {
    Table(&'a [&'a str]),
    Custom(&'a [String]),
}

/// The Pod sets of one kind, in a row or in the settings.
#[derive(Debug, Clone, Copy)]
pub enum PodSets<'a> {
    Table(&'a [PodSetPaths<'a>]),
    Custom(&'a [CustomPodSet]),
}

/// One Pod from the Pod template at this path.
pub const fn pods(path: &str) -> PodSetPaths<'_> {
    PodSetPaths {
        label: "",
        each: "",
        takes_a_map: false,
        name_key: "name",
        template: Shape::Template.at(path),
        overlays: &[],
        count: Paths::Table(&[]),
        unit: "",
        default_count: 1,
        zero_is_one: false,
        max_count: "",
        completions: "",
        copies: Paths::Table(&[]),
        is_autoscaled: false,
        references: &[],
    }
}

impl Shape {
    pub const fn at(self, path: &str) -> TemplatePath<'_> {
        TemplatePath { path, shape: self, is_list: false }
    }

    pub const fn list_at(self, path: &str) -> TemplatePath<'_> {
        TemplatePath { path, shape: self, is_list: true }
    }
}

impl<'a> PodSetPaths<'a> {
    pub const fn called(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    pub const fn each(self, each: &'a str) -> Self {
        Self { each, ..self }
    }

    pub const fn each_member(self, map: &'a str) -> Self {
        Self { each: map, takes_a_map: true, ..self }
    }

    pub const fn shaped(self, shape: Shape) -> Self {
        Self { template: shape.at(self.template.path), ..self }
    }

    pub const fn overlays(self, overlays: &'a [TemplatePath<'a>]) -> Self {
        Self { overlays, ..self }
    }

    pub const fn count(self, count: &'a [&'a str]) -> Self {
        Self { count: Paths::Table(count), ..self }
    }

    pub const fn references(self, references: &'a [(&'a str, Reference)]) -> Self {
        Self { references, ..self }
    }

    pub const fn completions(self, completions: &'a str) -> Self {
        Self { completions, ..self }
    }

    /// The template, and then the overlays.
    pub fn templates(&self) -> impl Iterator<Item = TemplatePath<'a>> + use<'a> {
        [self.template].into_iter().chain(self.overlays.iter().copied())
    }

    /// Whether it is one set, and one count at most decides the number of Pods.
    pub(super) fn is_plain(&self) -> bool {
        self.each.is_empty()
            && self.max_count.is_empty()
            && self.count.len() <= 1
            && self.copies.len() == 0
            && !self.is_autoscaled
    }
}

impl<'a> Paths<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(move |position| match self {
            Self::Table(paths) => paths[position],
            Self::Custom(paths) => &paths[position],
        })
    }

    pub fn len(self) -> usize {
        match self {
            Self::Table(paths) => paths.len(),
            Self::Custom(paths) => paths.len(),
        }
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
}
