//! The `scale` subresource. Its requests carry two counts, and neither the workload nor its kind.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::change::Change;
use super::counter::Counter;
use super::keys;
use super::rule::Rule;
use crate::admission::{Context, Failure, Findings};
use crate::host::{Place, View};
use crate::interpreter::{Interpreter, Interpreters, Operation};
use crate::json::{Document, Error, Node};
use crate::k8s::names;
use crate::kinds::{Field, Pods, Size};

/// The count in a Scale, which leaves out a zero.
pub fn replicas(scale: Node<'_>) -> Result<i64, Error> {
    Ok(Field::root(scale).at("spec.replicas")?.count()?.unwrap_or(0))
}

/// Reads the workload that is being scaled, on the assumption that it is of `kind`.
pub fn read_workload(
    cx: Context<'_>,
    api_version: &str,
    kind: &str,
) -> Result<Option<Document<'static>>, Failure> {
    let namespace = cx.request.namespace()?;
    let place =
        Place { api_version, kind, namespace: Some(&*namespace).filter(|namespace| !namespace.is_empty()) };
    Ok(place.get(cx.host, &cx.request.required_name()?, View::WHOLE.fresh())?)
}

/// The kind behind `resource`, if a rule may cover it.
pub fn kind(
    cx: Context<'_>,
    interpreters: &Interpreters<'_>,
    rules: &[Rule],
    api_version: &str,
    resource: &str,
) -> Result<Option<String>, Failure> {
    let is_covered = |kind: &&str| rules.iter().any(|rule| rule.spec.covers(api_version, kind));
    if let Some(known) = cx.kinds.by_plural(api_version, resource).map(|kind| kind.resource) {
        return Ok(Some(known.kind).filter(is_covered).map(String::from));
    }
    let for_all = rules.iter().any(|rule| rule.spec.kinds.is_empty());
    let targets = if for_all { interpreters.targets()? } else { interpreters.local_targets() };
    let known = targets.iter().map(|target| (&*target.api_version, &*target.kind));
    let listed =
        rules.iter().flat_map(|rule| &rule.spec.kinds).map(|listed| (&*listed.api_version, &*listed.kind));
    let mut kinds = BTreeSet::new();
    kinds.extend(known.chain(listed).filter(|(version, _)| *version == api_version).map(|(_, kind)| kind));
    // The plural of a built-in kind is known, and it is not this one.
    kinds.retain(|kind| matches!(cx.kinds.find(api_version, kind), Ok(None)));
    if let Some(kind) = kinds.iter().copied().find(|kind| names::usual_plural(kind) == resource) {
        return Ok(Some(kind).filter(is_covered).map(String::from));
    }
    // A CRD may choose any plural. Then the UID, which a Scale shares with its workload, decides.
    let uid = cx.request.old_object()?.at(&["metadata", "uid"])?;
    for kind in kinds.into_iter().filter(is_covered).filter(|_| api_version.contains('.') && !uid.is_null()) {
        if let Some(workload) = read_workload(cx, api_version, kind)?
            && workload.root().at(&["metadata", "uid"])?.same_as(uid)
        {
            return Ok(Some(kind.into()));
        }
    }
    Ok(None)
}

/// An UPDATE of a workload's `scale`.
pub struct Scaling<'a> {
    interpreter: &'a Interpreter<'a>,
    /// `None` if the two counts are all that the rules need, or if the workload is gone.
    workload: Option<Node<'a>>,
    /// The size that a script gives `workload`. It is kept because it costs a Lua run.
    scripted_size: OnceCell<Size<'a>>,
    /// The workload as the API server would store it, if that can be told.
    scaled: Option<Node<'a>>,
    /// `None` for a count that an autoscaler may ask for later.
    scale: Option<Node<'a>>,
    /// The field that was taken for the scaled one, if that was a guess.
    guessed: Option<String>,
    from: i64,
    asked: i64,
    to: i64,
}

impl<'a> Scaling<'a> {
    pub fn new(
        interpreter: &'a Interpreter<'a>,
        workload: Option<Node<'a>>,
        scale: Option<Node<'a>>,
        (from, asked): (i64, i64),
        counter: &Counter<'a>,
    ) -> Result<Self, Failure> {
        let (scripted_size, scaled, guessed) = Default::default();
        let mut scaling =
            Self { interpreter, workload, scripted_size, scaled, scale, guessed, from, asked, to: asked };
        scaling.scale_to(asked, counter)?;
        Ok(scaling)
    }

    /// A wrong guess could hide the Pods that the scale adds.
    pub fn warn_of_guess(&self, out: &mut Findings) {
        if let Some(field) = self.guessed.as_ref().filter(|_| self.scale.is_none() || self.asked > self.from)
        {
            let advice = "in workloadKinds, set `scale` to the path of the count that it sets";
            out.warn(
                "",
                format!("a scale of this kind was taken to set {field}, which may be wrong; {advice}"),
            );
        }
    }

    fn stored_size(&self, counter: &Counter<'a>) -> Result<Size<'a>, Failure> {
        let Some(workload) = self.workload else { return Ok(bare_size(self.from)) };
        if let Some(size) = self.scripted_size.get() {
            return Ok(size.clone());
        }
        let size = counter.size(self.interpreter, workload)?;
        Ok(if self.interpreter.has_size_script() {
            self.scripted_size.get_or_init(|| size).clone()
        } else {
            size
        })
    }

    fn scale_to(&mut self, count: i64, counter: &Counter<'a>) -> Result<(), Failure> {
        self.to = count;
        let json = self.workload.map(|workload| self.with_count(workload, counter)).transpose()?;
        self.scaled = json.flatten().map(|json| counter.cluster.keep(json)).transpose()?;
        Ok(())
    }

    /// The JSON text of `workload` with the new count in it, if the scaled field can be found.
    fn with_count(&mut self, workload: Node<'a>, counter: &Counter<'a>) -> Result<Option<String>, Failure> {
        let count = self.to.to_string();
        let set = |path: &str| Ok(Some(workload.with_path(path, &count)?));
        match self.interpreter.kind().map(|kind| (kind.scale.unwrap_or_default(), kind)) {
            Some(("", kind)) => {
                let from = self.scale.map(|_| self.from);
                let scaled = counter.cluster.cx.workload(kind, workload)?.scaled(from, self.to)?;
                let (json, guessed) = scaled.map(|scaled| (scaled.json, scaled.guessed)).unzip();
                self.guessed = guessed.flatten();
                return Ok(json);
            }
            Some((path, _)) => return set(path),
            None if !keys::MAX_REPLICAS.works_with(self.interpreter) => return Ok(None),
            None => {}
        }
        // The workload may have been scaled again since the Scale was made from it.
        if let Ok(Some(count)) = workload.at(&["spec", "replicas"])?.int()
            && (count == self.from || count == self.stored_size(counter)?.pods())
        {
            return set("spec.replicas");
        }
        if !self.interpreter.supports(Operation::ReviseReplica) {
            return Ok(None);
        }
        let size = grown(self.stored_size(counter)?, self.from, self.to);
        Ok(Some(self.interpreter.revise_replica(workload, size.pods())?))
    }
}

/// The largest count from `fits` up to and without `too_many` that `passes`. It is `fits` if no larger one does.
pub fn largest_count(
    (mut fits, mut too_many): (i64, i64),
    mut passes: impl FnMut(i64) -> Result<bool, Failure>,
) -> Result<i64, Failure> {
    while too_many - fits > 1 {
        let middle = fits + (too_many - fits) / 2;
        if passes(middle)? { fits = middle } else { too_many = middle }
    }
    Ok(fits)
}

/// A count with no requests.
fn bare_size<'a>(count: i64) -> Size<'a> {
    Size::of(vec![Pods {
        count,
        count_field: "spec.replicas".into(),
        ..Pods::one("", Default::default(), String::new())
    }])
}

/// `size` after a scale from one count to another, when nothing says which set that count belongs to.
/// Each set that has the old count grows, or all of them if none has.
fn grown(mut size: Size<'_>, from: i64, to: i64) -> Size<'_> {
    let added = to.saturating_sub(from);
    size.reported_pods = Some(size.pods().saturating_add(added).max(to));
    let is_identified = size.sets.iter().any(|set| set.count == from);
    for set in size.sets.iter_mut().filter(|set| !is_identified || set.count == from) {
        set.count = set.count.saturating_add(added).max(0);
        set.factors = vec![(set.count, "")];
    }
    size
}

impl<'a> Change<'a> for Scaling<'a> {
    fn stored(&self) -> Option<Node<'a>> {
        self.workload
    }

    fn proposed(&self) -> Option<Node<'a>> {
        self.scaled
    }

    fn scale(&self) -> Option<(i64, i64)> {
        Some((self.from, self.to))
    }

    fn size_before(&self, counter: &Counter<'a>) -> Result<Option<Size<'a>>, Failure> {
        self.stored_size(counter).map(Some)
    }

    fn size_after(&self, counter: &Counter<'a>) -> Result<Size<'a>, Failure> {
        Ok(match self.proposed() {
            Some(scaled) => counter.size(self.interpreter, scaled)?,
            None => grown(self.stored_size(counter)?, self.from, self.to),
        })
    }

    fn retain(&mut self, counter: &Counter<'a>) -> Result<bool, Failure> {
        let objects =
            self.proposed().zip(self.workload).filter(|_| self.interpreter.supports(Operation::Retain));
        let Some((desired, workload)) = objects else { return Ok(false) };
        let retained = counter.cluster.keep(self.interpreter.retain(desired, workload)?)?;
        let is_kept = counter.size(self.interpreter, retained)?.pods() != self.size_after(counter)?.pods();
        if is_kept {
            self.scale_to(self.from, counter)?;
        }
        Ok(is_kept)
    }

    /// One step of the scale can be several Pods, or none below an autoscaler's ceiling.
    fn clamp(&mut self, replicas: i64, counter: &Counter<'a>) -> Result<Option<&'static str>, Failure> {
        let range =
            (self.from.min(self.to), self.to.min(self.from.saturating_add(replicas).saturating_add(1)));
        let count = largest_count(range, |count| {
            self.scale_to(count, counter)?;
            Ok(self.size_after(counter)?.pods() <= replicas)
        })?;
        self.scale_to(count, counter)?;
        Ok(None)
    }

    fn altered(&self) -> Result<Option<String>, Error> {
        let scale = self.scale.filter(|_| self.to != self.asked);
        scale.map(|scale| scale.with_path("spec.replicas", &self.to.to_string())).transpose()
    }

    fn is_harmless(&self) -> bool {
        self.to <= self.from
    }
}
