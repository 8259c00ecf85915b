//! Comparing two sets of CRDs, for `tidewaiter crd diff` and the playground.

mod side;
mod stored;

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use self::side::Side;
pub use self::stored::{Listing, Stored};
use super::report::Objects;
use super::response::Response;
use super::{Executor, File, Finding, Inputs, Manifest, Problem, Report, Sequential, Severity, keep_ok};
use crate::admission::Code;
pub use crate::crd_approval::changes::Class;
use crate::crd_approval::changes::{self, Change, Concerns, Effect};
use crate::crd_approval::{self, CRD, summary};
use crate::json::{self, Node};

/// The `apiVersion` of a CRD.
pub const API_VERSION: &str = CRD.api_version;
/// The `kind` of a CRD.
pub const KIND: &str = CRD.kind;

/// The breaking changes between two sets of CRDs.
pub struct CrdDiff {
    /// Each old CRD, in the order of their names.
    pub crds: Vec<Crd>,
    /// How many CRDs only the new set has.
    pub added: usize,
    /// What could not be compared or counted.
    pub errors: Vec<Problem>,
    /// What was left out.
    pub notes: Vec<String>,
}

/// One old CRD with its changes.
pub struct Crd {
    /// The new revision, or the old one of a CRD that is gone.
    manifest: Manifest,
    objects: stored::Objects,
    /// In the order of the versions and their fields.
    pub changes: Vec<CrdChange>,
}

/// One change, as `tidewaiter crd diff -o json` prints it.
#[derive(Serialize)]
pub struct CrdChange {
    /// The name of the CRD.
    pub crd: String,
    #[serde(flatten)]
    change: Change,
    /// `None` unless stored objects were counted for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<Stored>,
}

impl CrdChange {
    /// Who it breaks.
    pub fn class(&self) -> Class {
        self.change.class
    }
}

/// The changes of CRDs that have one class and one message.
#[derive(Serialize, TS)]
pub struct ChangeGroup {
    /// Who they break.
    pub class: Class,
    /// The old and the new constraint, and what follows.
    pub message: String,
    /// Those that concern the most stored objects come first.
    pub places: Vec<ChangePlace>,
}

/// A field that changes in the same way in one or more versions.
#[derive(Serialize, TS)]
pub struct ChangePlace {
    /// The name of the CRD.
    pub crd: String,
    /// Empty if the change is one of the whole CRD.
    pub versions: Vec<String>,
    /// Empty if the change is one of a whole version or object.
    pub field: String,
    /// The stored objects that it concerns, if they were counted.
    #[serde(skip)]
    pub stored: Option<Stored>,
}

/// What the playground shows of a comparison.
#[derive(Serialize, TS)]
pub struct ChangeTable {
    /// Worst first.
    pub groups: Vec<ChangeGroup>,
    /// What could not be compared.
    pub errors: Vec<Problem>,
}

/// The changes between the CRDs of two files. `None` unless both hold some.
pub fn table(old: File<'_>, new: File<'_>) -> Option<ChangeTable> {
    let [old, new] = [old, new].map(Inputs::read);
    (holds_crds(&old) && holds_crds(&new)).then(|| {
        let diff = CrdDiff::new(old, new, &Sequential);
        ChangeTable { groups: diff.groups(), errors: diff.errors }
    })
}

/// Whether any of the manifests is a CRD.
pub fn holds_crds(inputs: &Inputs) -> bool {
    inputs.manifests.iter().any(|manifest| manifest.is_crd() && !manifest.is_request)
}

/// The names of the CRDs among the manifests.
pub fn names(inputs: &Inputs) -> impl Iterator<Item = &str> {
    inputs.manifests.iter().filter(|manifest| manifest.is_crd()).map(|manifest| &*manifest.name)
}

impl CrdDiff {
    /// Pairs the CRDs by name. Other objects are passed over.
    pub fn new(old: Inputs, new: Inputs, executor: &impl Executor) -> Self {
        let (old, new) = (Side::read(old), Side::read(new));
        let (mut errors, new_errors) = (old.errors(&new), new.errors(&old));
        // A CRD that seems gone may be in a file that cannot be read.
        let pairs = old.crds.iter().map(|(name, before)| (before, new.crds.get(name)));
        let pairs = Vec::from_iter(pairs.filter(|(_, after)| new_errors.is_empty() || after.is_some()));
        errors.extend(new_errors);
        let compared = executor.flat_map(&pairs, |&(before, after)| [Crd::compare(before, after)]);
        Self {
            crds: keep_ok(compared, &mut errors),
            added: new.crds.keys().filter(|name| !old.crds.contains_key(*name)).count(),
            errors,
            notes: [&old, &new].iter().filter_map(|side| side.note()).collect(),
        }
    }

    /// The changes of all CRDs.
    pub fn changes(&self) -> impl Iterator<Item = &CrdChange> {
        self.crds.iter().flat_map(|crd| &crd.changes)
    }

    /// The changes by class and message, worst first.
    pub fn groups(&self) -> Vec<ChangeGroup> {
        let group = |changes: Vec<&CrdChange>| {
            let Change { class, message, .. } = &changes.first()?.change;
            Some(ChangeGroup { class: *class, message: message.clone(), places: places(&changes) })
        };
        summary::grouped(self.changes(), |one| &one.change).into_iter().filter_map(group).collect()
    }
}

fn places(changes: &[&CrdChange]) -> Vec<ChangePlace> {
    let mut versions = BTreeMap::<_, Vec<_>>::new();
    for CrdChange { crd, change, stored } in changes {
        let concerned = std::cmp::Reverse(stored.as_ref().map_or(0, |stored| stored.concerned));
        let key = (concerned, crd, change.path.len(), &change.field, stored);
        versions.entry(key).or_default().extend(Some(change.version.clone()).filter(|name| !name.is_empty()));
    }
    Vec::from_iter(versions.into_iter().map(|((_, crd, _, field, stored), versions)| ChangePlace {
        crd: crd.clone(),
        versions,
        field: field.clone(),
        stored: stored.clone(),
    }))
}

impl Crd {
    fn compare(old: &Manifest, new: Option<&Manifest>) -> Result<Self, Problem> {
        let manifest = new.unwrap_or(old);
        let compare = || {
            let before = old.document.parse()?;
            let changes = match new {
                Some(new) => changes::compare(before.root(), new.document.parse()?.root())?,
                None => {
                    let message =
                        "the CRD is gone; a tool that prunes will delete it, and all its objects with it";
                    let change = Change::new(Effect::Removes, "metadata.name".into(), message.into());
                    vec![Change { concerns: Concerns::All, ..change }]
                }
            };
            let own = |change| CrdChange { crd: old.name.to_string(), change, stored: None };
            let objects = stored::Objects::of(before.root())?;
            Ok(Self { manifest: manifest.clone(), objects, changes: changes.into_iter().map(own).collect() })
        };
        compare().map_err(|error: json::Error| manifest.problem(error.path(), &error))
    }

    /// A finding for each group of its changes. Those of the classes in `failing` are errors.
    pub fn report(&self, failing: &[Class]) -> Report {
        let finding = |mut group: Vec<&CrdChange>| {
            group.sort_by_key(|one| std::cmp::Reverse(one.stored.as_ref().map(|stored| stored.concerned)));
            let CrdChange { change, stored, .. } = group.first()?;
            let severity = if failing.contains(&change.class) { Severity::Error } else { Severity::Warning };
            let count = stored.as_ref().map(|stored| format!("; {}", stored.text)).unwrap_or_default();
            let tail = summary::tail(&Vec::from_iter(group.iter().map(|one| &one.change)));
            let (rule, message) =
                (format!("crdChanges/{}", change.class.name()), format!("{}{count} {tail}", change.message));
            Some(Finding {
                field: change.place(),
                location: change.location.clone(),
                ..Finding::new(severity, &rule, message)
            })
        };
        let groups = summary::grouped(self.changes.iter(), |one| &one.change);
        let findings = Vec::from_iter(groups.into_iter().filter_map(finding));
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        let errors = Vec::from_iter(errors.map(Finding::to_string));
        let (code, message) =
            (!errors.is_empty()).then(|| (Code::Forbidden.status(), errors.join("; "))).unzip();
        let response = Response { code, message, findings, ..Response::default() };
        Report::new(&self.manifest, "", "update", response, Objects::default())
    }
}

/// Notes on the CRDs among `updates` whose `spec` changes, and that none of the `settings` compare.
pub(super) fn uncompared<'a>(
    updates: impl Iterator<Item = (&'a Manifest, Option<&'a Manifest>)>,
    settings: &[Node<'_>],
) -> Vec<String> {
    let mut by_group = BTreeMap::<String, Vec<&str>>::new();
    for (manifest, old) in
        updates.filter(|(manifest, old)| manifest.is_crd() && (old.is_some() || manifest.is_request))
    {
        let [Ok(new), Ok(old)] = [manifest, old.unwrap_or(manifest)].map(|one| one.document.parse()) else {
            continue;
        };
        let (old, new) = match manifest.is_request {
            true => (new.root().get("oldObject"), new.root().get("object")),
            false => (old.root(), new.root()),
        };
        let is_changed = !old.is_null() && !new.is_null() && !old.get("spec").same_as(new.get("spec"));
        if is_changed && !settings.iter().any(|settings| crd_approval::compares(*settings, new)) {
            let group = new.get("spec").get("group").text_or_empty();
            by_group.entry(group.into()).or_default().push(&manifest.name);
        }
    }
    let note = |(group, names): (String, Vec<&str>)| {
        let which =
            if names.len() == 1 { "CRD {} was" } else { "CRDs {} were" }.replace("{}", &names.join(", "));
        format!(
            "the changed {which} not compared, since no setting covers the group {group}; run `tidewaiter crd diff OLD NEW`, or set crdChanges"
        )
    };
    by_group.into_iter().map(note).collect()
}
