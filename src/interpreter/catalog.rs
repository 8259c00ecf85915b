//! Where interpreters come from: a query, the settings, the cluster and the built-in ones.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;

use super::customization::{Customization, RESOURCE};
use super::script::Engine;
use super::{Interpreter, Settings};
use crate::admission::{self, Failure};
use crate::host::{ClusterError, Host, Place, View};
use crate::json::{Document, Error, Node};
use crate::kinds::{Kind, Kinds};

/// Where a cluster keeps its customizations.
const PLACE: Place<'_> = Place::of(RESOURCE, None);

/// The kind that an interpreter is for. Group, version and kind must all match.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target<'a> {
    pub api_version: Cow<'a, str>,
    pub kind: Cow<'a, str>,
}

impl fmt::Display for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.api_version, self.kind)
    }
}

/// The interpreters of one request. They share its Lua budget and its one list of the cluster's.
pub struct Interpreters<'a> {
    pub(super) engine: Engine<'a>,
    /// The customizations that a query brings along.
    given: Vec<Customization<'a>>,
    pub(super) configured: Vec<Customization<'a>>,
    /// Whether the cluster supplies customizations too.
    pub from_cluster: bool,
    /// The kinds that need no script.
    pub kinds: &'a Kinds<'a>,
    listed: OnceCell<Result<Document<'static>, ClusterError>>,
}

impl<'a> Interpreters<'a> {
    /// Reads `interpreters` in the settings. It makes no host call and compiles nothing.
    pub fn new(
        settings: admission::Settings<'a>,
        kinds: &'a Kinds<'a>,
        host: &'a dyn Host,
    ) -> Result<Self, Error> {
        let section = settings.section(super::SECTION);
        let settings = Settings::read(section)?;
        let objects = settings.customizations.iter().map(|object| object.node(section));
        Ok(Self {
            engine: Engine::new(host),
            given: Vec::new(),
            configured: objects.map(Customization::read).collect::<Result<_, _>>()?,
            from_cluster: settings.from_cluster,
            kinds,
            listed: OnceCell::new(),
        })
    }

    /// The interpreter of a kind. For an unknown kind it supports no operation.
    pub fn for_kind(&self, api_version: &str, kind: &str) -> Result<Interpreter<'_>, Failure> {
        self.for_row(api_version, kind, self.kinds.find(api_version, kind)?)
    }

    /// The same, for a kind that has been resolved already. The scripts override its `row`.
    pub fn for_row<'s>(
        &'s self,
        api_version: &str,
        kind: &str,
        row: Option<Kind<'s>>,
    ) -> Result<Interpreter<'s>, Failure> {
        let row = row.filter(|row| row.is_workload);
        let mut interpreter = Interpreter { all: self, scripts: Vec::new(), kind: row };
        // `workloadKinds` is part of the settings, so it comes before the cluster's scripts for a size.
        let is_described = row.is_some_and(|row| row.is_custom());
        for (source, with_size) in
            [(&self.given, true), (&self.configured, true), (&self.in_cluster()?, !is_described)]
        {
            if !source.is_empty() {
                interpreter
                    .fill_from(source.iter().filter(|one| one.is_for(api_version, kind)), with_size)?;
            }
        }
        Ok(interpreter)
    }

    /// Whether the kind may have a script. It makes no host call.
    pub fn may_have_script(&self, api_version: &str, kind: &str) -> bool {
        self.from_cluster || self.configured.iter().any(|one| one.is_for(api_version, kind))
    }

    /// Whether any script could override a built-in interpreter.
    pub fn may_have_scripts(&self) -> bool {
        self.from_cluster || !self.configured.is_empty()
    }

    /// The kinds that the settings and the built-in interpreters cover. It makes no host call.
    pub fn local_targets(&self) -> BTreeSet<Target<'_>> {
        let mut targets = BTreeSet::new();
        let built_in = self.kinds.workloads().map(|kind| kind.resource);
        targets.extend(
            built_in.map(|known| Target { api_version: known.api_version.into(), kind: known.kind.into() }),
        );
        targets.extend(self.configured.iter().map(|customization| customization.target.clone()));
        targets
    }

    /// The kinds that any source covers, the cluster included.
    pub fn targets(&self) -> Result<BTreeSet<Target<'_>>, Failure> {
        let mut targets = self.local_targets();
        targets.extend(self.in_cluster()?.into_iter().map(|customization| customization.target));
        Ok(targets)
    }

    pub(super) fn in_cluster(&self) -> Result<Vec<Customization<'_>>, ClusterError> {
        if !self.from_cluster {
            return Ok(Vec::new());
        }
        let list = self
            .listed
            .get_or_init(|| PLACE.list(self.engine.host, View::SPEC))
            .as_ref()
            .map_err(Clone::clone)?;
        let items = list.root().field("items").and_then(Node::items).map_err(|error| PLACE.error(error))?;
        // One without a target serves no kind, and must not stop the others.
        Ok(items.filter_map(|item| Customization::read(item).ok()).collect())
    }

    /// Puts a query's own customizations before all others, and leaves the cluster out.
    pub(super) fn for_query(self, customizations: Node<'a>) -> Result<Self, Error> {
        let given = customizations.items()?.map(Customization::read).collect::<Result<_, _>>()?;
        Ok(Self { given, from_cluster: false, ..self })
    }
}
