//! The mappings that one namespace may use. They are its access control.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Settings;
use super::mapping::{API_VERSION, FUNCTION, Mapping, Mode, REGION, is_real_name};
use crate::admission::{Context, Failure};
use crate::host::{Host, Place};
use crate::json::{Document, Error, Node};

/// Where a mapping comes from. Of two with one name, the earlier source wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    SettingsForNamespace,
    Cluster,
    SettingsForAll,
}

/// The object that defines one alias, with its kind.
struct Definition<'a> {
    source: Source,
    object: (&'static str, Node<'a>),
    /// Others of the same name and source, which make the alias unusable.
    clashes: Vec<(&'static str, Node<'a>)>,
}

/// The cluster's lists, which outlive the catalog that borrows from them.
pub type Lists = OnceCell<[Document<'static>; 2]>;

pub struct Catalog<'a> {
    namespace: &'a str,
    by_name: FxHashMap<Cow<'a, str>, Definition<'a>>,
    /// Present until the cluster has been read.
    unread: Option<(&'a dyn Host, &'a Lists)>,
    /// The real name, mode and function of every valid mapping.
    grants: Option<BTreeSet<(String, Mode, String)>>,
}

impl<'a> Catalog<'a> {
    pub fn new(
        cx: Context<'a>,
        settings: &Settings,
        namespace: &'a str,
        lists: &'a Lists,
    ) -> Result<Self, Error> {
        let unread = settings.from_cluster.then_some((cx.host, lists));
        let by_name = FxHashMap::with_capacity_and_hasher(settings.mappings.len(), Default::default());
        let mut catalog = Self { namespace, by_name, unread, grants: None };
        let section = cx.settings.section(super::RULE);
        for object in settings.mappings.iter().map(|mapping| mapping.node(section)) {
            let [kind, metadata] = object.fields(["kind", "metadata"])?;
            let [name, scope] = metadata.fields(["name", "namespace"])?;
            let source = match &*scope.text()? {
                "" => Source::SettingsForAll,
                scope if scope == namespace => Source::SettingsForNamespace,
                _ => continue,
            };
            catalog.define(name.text()?, source, if kind.is(REGION) { REGION } else { FUNCTION }, object);
        }
        Ok(catalog)
    }

    fn define(&mut self, name: Cow<'a, str>, source: Source, kind: &'static str, object: Node<'a>) {
        match self.by_name.entry(name) {
            Entry::Occupied(known) if known.get().source < source => {}
            Entry::Occupied(known) if known.get().source == source => {
                known.into_mut().clashes.push((kind, object))
            }
            entry => {
                _ = entry.insert_entry(Definition { source, object: (kind, object), clashes: Vec::new() })
            }
        }
    }

    pub fn read_cluster(&mut self) -> Result<(), Failure> {
        let Some((host, lists)) = self.unread.take() else { return Ok(()) };
        let places = [FUNCTION, REGION].map(|kind| Place {
            api_version: API_VERSION,
            kind,
            namespace: Some(self.namespace),
        });
        let read = [places[0].list(host)?, places[1].list(host)?];
        for (kind, list) in [FUNCTION, REGION].into_iter().zip(lists.get_or_init(|| read)) {
            for object in list.root().field("items")?.items()? {
                let [name, scope] = object.field("metadata")?.fields(["name", "namespace"])?;
                if scope.is_null() || scope.is(self.namespace) {
                    self.define(name.text()?, Source::Cluster, kind, object);
                }
            }
        }
        Ok(())
    }

    /// The mapping of an alias or why it cannot be used; `None` if there is no such alias.
    pub fn alias(&mut self, name: &str) -> Result<Option<Result<Mapping<'a>, String>>, Failure> {
        if self.by_name.get(name).is_none_or(|known| known.source > Source::Cluster) {
            self.read_cluster()?;
        }
        Ok(self.by_name.get(name).map(|definition| match (definition.object, definition.clashes.is_empty()) {
            ((kind, object), true) => Mapping::read(kind, object)
                .map_err(|error| error.message().to_owned())
                .and_then(|read| read.map_err(|faults| faults.iter().map(|(field, what)| format!("{field}: {what}")).collect::<Vec<_>>().join(", ")))
                .map_err(|why| format!("the {kind} that defines this alias is invalid; correct it ({why})")),
            _ => Err(format!("the name clashes: more than one {FUNCTION} or {REGION} defines this alias; rename or delete all but one")),
        }))
    }

    /// Whether a mapping in `mode` yields `real_name`, and with the function `afu_id` if one is given.
    pub fn grants(&mut self, real_name: &str, mode: Mode, afu_id: Option<&str>) -> Result<bool, Failure> {
        self.read_cluster()?;
        let grants = self.grants.get_or_insert_with(|| {
            let mut grants = BTreeSet::new();
            for (kind, object) in
                self.by_name.values().flat_map(|known| known.clashes.iter().chain([&known.object]))
            {
                if let Ok(Ok(mapping)) = Mapping::read(kind, *object) {
                    grants.insert((mapping.real_name, mapping.mode, mapping.afu_id.into_owned()));
                }
            }
            grants
        });
        let first =
            grants.range((real_name.to_owned(), mode, afu_id.unwrap_or_default().to_owned())..).next();
        Ok(first.is_some_and(|grant| {
            grant.0 == real_name && grant.1 == mode && afu_id.is_none_or(|id| grant.2 == id)
        }))
    }

    /// The aliases to suggest, without `fpga.intel.com/`.
    pub fn names(&self) -> Vec<&str> {
        self.by_name.keys().map(|name| &**name).filter(|name| !is_real_name(name)).collect()
    }
}
