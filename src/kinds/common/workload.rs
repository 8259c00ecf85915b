//! One reading of a workload: the Pod sets that its row leads to, each with its templates.

use std::rc::Rc;

use super::custom::Kinds;
use super::field::Field;
use super::lookup::{Lookup, Source};
use super::paths::PodSetPaths;
use super::row::Kind;
use super::size::{Pods, Size, SizeError};
use super::template::Template;
use crate::json::{Edits, Error, Kind as Json, Node};

/// Each costs a few kB while it is counted. A wrapped object and a container in a list of overlays count as one too.
const MAX_POD_SETS: usize = 20_000;

/// Each template has a copy of the path of what holds it. Only wrapped objects and inline steps nest without end.
const MAX_NESTED_PATH: usize = 200;

/// Counts the Pod sets of one reading, those of wrapped workloads included.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    /// Counts one more set in `holder`.
    pub fn take(&mut self, holder: &Field<'_>) -> Result<(), Error> {
        self.0 += 1;
        let problem = match self.0 > MAX_POD_SETS {
            true => format!("has more than the limit of {MAX_POD_SETS} Pod sets"),
            false if holder.path.len() > MAX_NESTED_PATH => {
                format!("nests past the limit of {MAX_NESTED_PATH} characters in a path")
            }
            false => return Ok(()),
        };
        Err(holder.node.error(format_args!("the workload {problem}; split it up")))
    }
}

#[derive(Clone)]
pub struct Workload<'a> {
    pub kind: Kind<'a>,
    pub object: Field<'a>,
    /// In the order of the row, and then those of [`Kind::more_sets`].
    pub sets: Vec<PodSet<'a>>,
    pub wrapped: Vec<Wrapped<'a>>,
}

/// What a workload says about a set of identical Pods.
#[derive(Clone)]
pub struct PodSet<'a> {
    /// Such as `head` or `group big`.
    pub name: String,
    pub paths: PodSetPaths<'a>,
    /// Where the paths start: an item of `each`, or else the object.
    pub item: Field<'a>,
    /// The template and then the overlays, also those that the object leaves out.
    pub templates: Rc<[Template<'a>]>,
}

/// An object inside a workload of a kind that [wraps](Kind::wraps) others.
#[derive(Clone)]
pub struct Wrapped<'a> {
    /// The item that holds it.
    pub item: Field<'a>,
    pub object: Field<'a>,
    /// `None` if its kind is not known.
    pub workload: Option<Workload<'a>>,
}

/// The result of [`Workload::scaled`].
pub struct Scaled {
    pub json: String,
    /// A field that was set, if another one could be the scaled one.
    pub guessed: Option<String>,
}

impl<'a> Kind<'a> {
    /// Follows the row's paths into `object`. `kinds` are those that a wrapped object may have.
    pub fn read(self, object: Node<'a>, kinds: &'a Kinds<'a>) -> Result<Workload<'a>, Error> {
        self.read_at(Field::root(object), kinds, &mut Budget::default())
    }

    fn read_at(
        self,
        object: Field<'a>,
        kinds: &'a Kinds<'a>,
        budget: &mut Budget,
    ) -> Result<Workload<'a>, Error> {
        let (mut sets, mut wrapped) = (Vec::new(), Vec::new());
        self.pod_sets.iter().try_for_each(|paths| paths.read(&object, &mut sets, budget))?;
        let mut unwrap = |item: Field<'a>, key| {
            budget.take(&object)?;
            let object = item.at(key)?;
            let [api_version, kind] = object.node.fields(["apiVersion", "kind"])?;
            let kind = kinds.find(&api_version.text()?, &kind.text()?)?;
            let workload = kind.map(|kind| kind.read_at(object.clone(), kinds, budget)).transpose()?;
            wrapped.push(Wrapped { item, object, workload });
            Ok::<_, Error>(())
        };
        match self.wraps {
            Some(("", key)) => unwrap(object.clone(), key)?,
            Some((list, key)) => object.at(list)?.items()?.try_for_each(|item| unwrap(item, key))?,
            None => {}
        }
        let mut workload = Workload { kind: self, object, sets, wrapped };
        self.more_sets.map_or(Ok(()), |find| find(&mut workload, budget)).map(|()| workload)
    }
}

impl<'a> PodSetPaths<'a> {
    /// Adds the sets that these paths lead to.
    pub(in crate::kinds) fn read(
        self,
        object: &Field<'a>,
        sets: &mut Vec<PodSet<'a>>,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let mut add = |name: &str, item: Field<'a>| {
            budget.take(object)?;
            let mut templates = Vec::with_capacity(1 + self.overlays.len());
            for place in self.templates() {
                let field = item.at(place.path)?;
                let mut push =
                    |Field { node, path }| templates.push(Template { node, path, shape: place.shape });
                match place.is_list {
                    true => {
                        field.items()?.try_for_each(|listed| budget.take(object).map(|()| push(listed)))?
                    }
                    false => push(field),
                }
            }
            let name = if name.is_empty() {
                self.label.into()
            } else {
                [self.label, " ", name].concat().trim_start().into()
            };
            sets.push(PodSet { name, paths: self, item, templates: templates.into() });
            Ok(())
        };
        if self.each.is_empty() {
            return add("", object.clone());
        }
        let all = object.at(self.each)?;
        match all.node.kind() {
            Json::Object if self.takes_a_map => {
                all.members()?.into_iter().try_for_each(|(key, item)| add(&key, item))
            }
            Json::Bool | Json::Number | Json::String if self.takes_a_map => {
                Err(all.node.mistyped("a list or an object"))
            }
            _ => all
                .items()?
                .enumerate()
                .try_for_each(|(position, item)| add(&item.name(self.name_key, position), item)),
        }
    }
}

impl<'a> Workload<'a> {
    /// The most that it can run by its own spec.
    pub fn size(&self, source: &dyn Source<'a>) -> Result<Size<'a>, SizeError> {
        self.size_with(&Lookup::new(source))
    }

    /// The same, as a part of a larger count.
    pub(in crate::kinds) fn size_with(&self, lookup: &Lookup<'a, '_>) -> Result<Size<'a>, SizeError> {
        match self.kind.reader {
            Some(reader) => reader(self, lookup),
            None => Ok(self.size_by_paths()?),
        }
    }

    /// The size that the row's paths give, from which most readers start.
    pub(in crate::kinds) fn size_by_paths(&self) -> Result<Size<'a>, Error> {
        Ok(Size::of(self.sets.iter().map(|set| set.counted(&self.object)).collect::<Result<_, _>>()?))
    }

    /// The Pod sets of a row that has no `each`, and so always gives `N` of them.
    pub(in crate::kinds) fn fixed_sets<const N: usize>(&self) -> Result<&[PodSet<'a>; N], Error> {
        (*self.sets).try_into().map_err(|_| self.object.node.error("the kind's reader does not fit its row"))
    }

    /// The workload, and each known one that it wraps.
    pub fn with_wrapped(&self) -> Vec<&Self> {
        let wrapped = self.wrapped.iter().flat_map(|wrapped| &wrapped.workload);
        [self].into_iter().chain(wrapped.flat_map(Self::with_wrapped)).collect()
    }

    /// The templates that it has. Includes the templates of wrapped objects.
    pub fn templates(&self) -> Vec<&Template<'a>> {
        let sets = self.with_wrapped().into_iter().flat_map(|workload| &workload.sets);
        sets.flat_map(|set| &*set.templates).filter(|template| !template.node.is_null()).collect()
    }

    /// The object after a scale to a count, when the scaled field is not known. `None` if it has no count.
    ///
    /// A Scale tells the old count, `from`, and an autoscaler does not. Of the fields that may have it, `spec.replicas` is the
    /// likeliest, and a set's later factors the least likely. Fields that are equally likely are all set.
    pub fn scaled(&self, from: Option<i64>, to: i64) -> Result<Option<Scaled>, Error> {
        let mut counts = std::collections::BTreeMap::new();
        for set in &self.sets {
            let own =
                set.paths.count.iter().enumerate().map(|(position, path)| (&set.item, path, position == 0));
            for (start, path, is_first) in
                own.chain(set.paths.copies.iter().map(|path| (&self.object, path, true)))
            {
                let field = start.at_written(path)?;
                // A Scale shows a missing count as 0.
                let count = field.count()?.unwrap_or(0);
                let likelihood = from
                    .is_none_or(|from| from == count)
                    .then_some((field.path == "spec.replicas", is_first));
                counts.insert(field.path, (likelihood, start.node, path, count));
            }
        }
        let is_guess = counts.len() > 1 && counts.values().filter(|count| count.0.is_some()).count() != 1;
        let (likeliest, mut edits) = (counts.values().map(|count| count.0).max(), Edits::default());
        counts.retain(|_, count| Some(count.0) == likeliest);
        for &(_, start, path, count) in counts.values() {
            // To lower a field that is not the scaled one would count too little.
            let to = if counts.len() == 1 || from == Some(count) { to } else { to.max(count) };
            edits.set_path(start, &Vec::from_iter(path.split('.')), &to.to_string())?;
        }
        let guessed = counts.into_keys().next().filter(|_| is_guess);
        Ok((!edits.is_empty()).then(|| Scaled { json: edits.apply(self.object.node), guessed }))
    }
}

impl<'a> PodSet<'a> {
    /// The template itself, without the overlays.
    pub fn template(&self) -> &Template<'a> {
        &self.templates[0]
    }

    pub fn overlays(&self) -> &[Template<'a>] {
        &self.templates[1..]
    }

    /// One Pod of the template. Merging the overlays is left to the reader.
    pub(in crate::kinds) fn one_pod(&self) -> Result<Pods<'a>, Error> {
        Pods::of_templates(self.name.clone(), Rc::clone(&self.templates))
    }

    /// As many Pods as the paths say. `object` is the workload that the set belongs to.
    pub(in crate::kinds) fn counted(&self, object: &Field<'a>) -> Result<Pods<'a>, Error> {
        let (paths, mut pods) = (&self.paths, self.one_pod()?);
        for path in paths.copies.iter() {
            let copies = object.at_written(path)?;
            pods = pods.times(copies.count()?.unwrap_or(1), "copies", &copies)?;
        }
        let read = |path: &str| {
            let field = (!path.is_empty()).then(|| self.item.at(path)).transpose()?;
            field.map(|field| Ok::<_, Error>((field.count()?, field))).transpose()
        };
        let mut ceiling = read(paths.max_count)?.and_then(|(count, field)| Some((count?, field)));
        for (position, path) in paths.count.iter().enumerate() {
            let field = self.item.at_written(path)?;
            let own = (field.count()?.unwrap_or(paths.default_count), field);
            let (count, field) = ceiling.take().filter(|ceiling| ceiling.0 > own.0).unwrap_or(own);
            pods = if position + 1 < paths.count.len() {
                pods.times(count, paths.unit, &field)?
            } else {
                let completions = read(paths.completions)?.and_then(|(completions, _)| completions);
                let count = count.max(paths.zero_is_one.into());
                pods.times(count.min(completions.unwrap_or(count)), "", &field)?
            };
        }
        match ceiling {
            Some((count, field)) => pods.times(count, "", &field),
            None => Ok(pods),
        }
    }
}
