//! The cluster as the workload rules of one request see it. Each object is read at most once.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use elsa::{FrozenBTreeMap, FrozenVec};

use super::cap::Cap;
use super::views;
use crate::admission::access::{self, Ask};
use crate::admission::{Context, Failure};
use crate::devices::{self, Catalog, Meaning};
use crate::host::{ClusterError, Place, View};
use crate::interpreter::Interpreters;
use crate::json::{Document, Error, Node};
use crate::k8s::{ApiResource, names};
use crate::kinds::{Owner, SizeError};

/// Each is a round trip to the API server, and the host allows a request about one second.
pub const MAX_READS: usize = 128;

type Answer = Result<Option<Document<'static>>, ClusterError>;

pub struct Cluster<'a> {
    pub cx: Context<'a>,
    pub interpreters: &'a Interpreters<'a>,
    pub catalog: Catalog<'a>,
    /// How often a counter has left out an object, because that is newer than the owner which it counts.
    pub too_new: Cell<usize>,
    /// By `apiVersion`, kind and name.
    answers: FrozenBTreeMap<String, Box<Answer>>,
    /// The objects that the rules have made, such as a clamped one.
    made: FrozenVec<Box<Document<'static>>>,
    /// The ceilings of exceptions.
    caps: FrozenVec<Vec<Cap>>,
    fpga_aliases: OnceCell<BTreeMap<String, Meaning>>,
}

impl<'a> Cluster<'a> {
    pub fn new(cx: Context<'a>, interpreters: &'a Interpreters<'a>) -> Result<Self, Error> {
        Ok(Self {
            catalog: Catalog::new(cx)?,
            cx,
            interpreters,
            too_new: Cell::new(0),
            answers: FrozenBTreeMap::new(),
            made: FrozenVec::new(),
            caps: FrozenVec::new(),
            fpga_aliases: OnceCell::new(),
        })
    }

    /// Parses an object, and keeps it for as long as the request lasts.
    pub fn keep(&self, json: String) -> Result<Node<'_>, Error> {
        Ok(self.made.push_get(Box::new(Document::parse(json)?)).root())
    }

    pub fn keep_caps(&self, caps: Vec<Cap>) -> &[Cap] {
        self.caps.push_get(caps)
    }

    /// With no `namespace`, it looks in that of the request.
    pub fn get(
        &self,
        resource: &ApiResource<'_>,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<Node<'_>>, SizeError> {
        if !names::is_path_segment(name) {
            return Ok(None);
        }
        self.read(resource, &[namespace.unwrap_or_default(), "/", name].concat(), &|own| {
            Place::of(*resource, namespace.or(own)).get(self.cx.host, name, views::of_one(resource))
        })
    }

    pub fn list(&self, resource: &ApiResource<'_>, ask: Ask) -> Result<Vec<Node<'_>>, SizeError> {
        self.list_view(resource, views::of_list(resource), ask)
    }

    /// A list that has at least the objects which name `owner` as an owner.
    pub fn children(&self, resource: &ApiResource<'_>, owner: Node<'_>) -> Result<Vec<Node<'_>>, SizeError> {
        let [name, uid] = owner.field("metadata")?.fields(["name", "uid"])?;
        let owner = if uid.is_null() { name } else { uid }.text()?;
        self.list_view(resource, View { owner: Some(&owner), ..views::of_list(resource) }, Ask::Never)
    }

    fn list_view(
        &self,
        resource: &ApiResource<'_>,
        view: View<'_>,
        ask: Ask,
    ) -> Result<Vec<Node<'_>>, SizeError> {
        let list =
            self.read(resource, &["list ", view.owner.unwrap_or_default()].concat(), &|namespace| {
                access::list(self.cx, (resource, namespace), view, ask).map(Some)
            })?;
        Ok(list.into_iter().flat_map(|list| list.get("items").items_or_empty()).collect())
    }

    /// The stored object of an owner in the request's namespace.
    pub fn owner(&self, owner: &Owner) -> Result<Option<Node<'_>>, SizeError> {
        let stored = self.get(&ApiResource::new(&owner.api_version, &owner.kind, ""), None, &owner.name)?;
        Ok(stored.filter(|stored| owner.is(*stored)))
    }

    /// The answer that `what` stands for. The first time, `read` gets it from the request's namespace.
    fn read(
        &self,
        resource: &ApiResource<'_>,
        what: &str,
        read: &dyn Fn(Option<&str>) -> Answer,
    ) -> Result<Option<Node<'_>>, SizeError> {
        let key = [resource.api_version, resource.kind, what].join(" ");
        let answer = match self.answers.get(&key) {
            Some(answer) => answer,
            None if self.answers.len() >= MAX_READS => {
                let message =
                    format!("the workload refers to more than the limit of {MAX_READS} objects; use fewer");
                return Err(SizeError::TooLarge(message));
            }
            None => {
                let namespace = self.cx.request.namespace()?;
                let namespace = Some(&*namespace).filter(|name| resource.is_namespaced && !name.is_empty());
                self.answers.insert(key, Box::new(read(namespace)))
            }
        };
        match answer {
            Ok(found) => Ok(found.as_ref().map(Document::root)),
            Err(error) if error.is_not_served() => Err(SizeError::NotServed(error.to_string())),
            Err(error) => Err(SizeError::Read(error.to_string())),
        }
    }

    /// The meaning of each FPGA alias of the namespace. These may cost a cluster read.
    pub fn fpga_aliases(&self) -> Result<&BTreeMap<String, Meaning>, Failure> {
        match self.fpga_aliases.get() {
            Some(aliases) => Ok(aliases),
            None => devices::fpga_meanings(self.cx).map(|aliases| self.fpga_aliases.get_or_init(|| aliases)),
        }
    }
}
