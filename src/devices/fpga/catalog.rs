//! The mappings that one namespace may use. They are its access control.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Settings;
use super::mapping::{API_VERSION, FUNCTION, Mapping, Mode, REGION, is_real_name};
use crate::admission::{Context, Failure};
use crate::host::{Host, Place, View};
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

impl<'a> Definition<'a> {
    /// The mapping, or why it cannot be used.
    fn mapping(&self) -> Result<Mapping<'a>, String> {
        if !self.clashes.is_empty() {
            return Err(format!(
                "the name clashes: more than one {FUNCTION} or {REGION} defines this alias; rename or delete all but one"
            ));
        }
        let (kind, object) = self.object;
        let why = match Mapping::read(kind, object) {
            Ok(Ok(mapping)) => return Ok(mapping),
            Ok(Err(faults)) => {
                Vec::from_iter(faults.iter().map(|(field, what)| format!("{field}: {what}"))).join(", ")
            }
            Err(error) => error.message().into(),
        };
        Err(format!("the {kind} that defines this alias is invalid; correct it ({why})"))
    }
}

/// The cluster's lists of mappings. They outlive the catalog, which borrows from them.
pub type Documents = OnceCell<[Document<'static>; 2]>;

pub struct Catalog<'a> {
    namespace: &'a str,
    by_name: FxHashMap<Cow<'a, str>, Definition<'a>>,
    documents: &'a Documents,
    /// The list in the settings, until all of it is in `by_name`.
    unread_mappings: Option<Node<'a>>,
    /// The first alias that was looked up. Any other alias causes all mappings to be read.
    first_alias: Option<String>,
    /// Present until the cluster has been read.
    unread_cluster: Option<&'a dyn Host>,
    /// The real name, mode and function of every valid mapping.
    grants: Option<BTreeSet<(String, Mode, String)>>,
}

impl<'a> Catalog<'a> {
    pub fn new(cx: Context<'a>, settings: &Settings, namespace: &'a str, documents: &'a Documents) -> Self {
        let section = cx.settings.section(super::RULE);
        Self {
            namespace,
            by_name: FxHashMap::default(),
            documents,
            unread_mappings: Some(settings.mappings.node(section)),
            first_alias: None,
            unread_cluster: settings.from_cluster.then_some(cx.host),
            grants: None,
        }
    }

    /// Takes from the settings either the mappings of the first alias, or all others. Most Pods have one alias.
    fn read_settings(&mut self, of_first_alias: bool) -> Result<(), Error> {
        let Some(list) = self.unread_mappings else { return Ok(()) };
        self.unread_mappings = of_first_alias.then_some(list);
        for object in list.items()? {
            let [kind, metadata] = object.fields(["kind", "metadata"])?;
            let [name, scope] = metadata.fields(["name", "namespace"])?;
            let scope = scope.text()?;
            if self.first_alias.as_ref().is_some_and(|first| name.is(first)) != of_first_alias {
                continue;
            }
            let source = match &*scope {
                "" => Source::SettingsForAll,
                scope if scope == self.namespace => Source::SettingsForNamespace,
                _ => continue,
            };
            self.define(name.text()?, source, if kind.is(REGION) { REGION } else { FUNCTION }, object);
        }
        Ok(())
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

    pub fn read_all(&mut self) -> Result<(), Failure> {
        self.read_settings(false)?;
        self.read_cluster()
    }

    fn read_cluster(&mut self) -> Result<(), Failure> {
        let Some(host) = self.unread_cluster.take() else { return Ok(()) };
        let namespace = Some(self.namespace);
        let list = |kind| Place { api_version: API_VERSION, kind, namespace }.list(host, View::SPEC);
        let read = [list(FUNCTION)?, list(REGION)?];
        for (kind, list) in [FUNCTION, REGION].into_iter().zip(self.documents.get_or_init(|| read)) {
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
        match self.first_alias.as_deref() {
            None => {
                self.first_alias = Some(name.into());
                self.read_settings(true)?
            }
            Some(first) if first != name => self.read_settings(false)?,
            Some(_) => {}
        }
        match self.by_name.get(name).map(|known| known.source) {
            // The denial suggests other names.
            None => self.read_all()?,
            Some(Source::SettingsForAll) => self.read_cluster()?,
            Some(_) => {}
        }
        Ok(self.by_name.get(name).map(Definition::mapping))
    }

    /// Whether a mapping in `mode` yields `real_name`, and with the function `afu_id` if one is given.
    pub fn grants(&mut self, real_name: &str, mode: Mode, afu_id: Option<&str>) -> Result<bool, Failure> {
        self.read_all()?;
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

    /// The aliases that have been read, without `fpga.intel.com/`.
    pub fn names(&self) -> Vec<&str> {
        self.by_name.keys().map(|name| &**name).filter(|name| !is_real_name(name)).collect()
    }
}
