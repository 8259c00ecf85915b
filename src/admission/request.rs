//! An admission request, decoded as far as routing needs.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use crate::json::{Document, Embedded, Error, Kind, Node};

/// What the request does to its object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

impl Operation {
    /// The name in a request and in a webhook's rules.
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
            Self::Connect => "CONNECT",
        }
    }
}

/// The members of an `admission.k8s.io/v1` request that the parts look at.
pub struct Request<'a> {
    /// The API group of the object that is sent, which for a subresource need not be its parent's.
    pub group: Cow<'a, str>,
    pub version: Cow<'a, str>,
    pub kind: Cow<'a, str>,
    /// Empty for the main resource.
    pub subresource: Cow<'a, str>,
    pub operation: Operation,
    pub user_info: Node<'a>,
    resource: Node<'a>,
    name: Node<'a>,
    namespace: Node<'a>,
    object: Node<'a>,
    old_object: Node<'a>,
    whole: Node<'a>,
    /// Its Namespace or why that cannot be read, once a scope has asked for it. `None` if there is no cluster to ask.
    pub(super) namespace_object: OnceCell<Result<Option<Document<'static>>, String>>,
    /// The exceptions that may cover it, by each rule or section that they name.
    pub(super) exceptions: OnceCell<BTreeMap<String, Vec<Embedded>>>,
}

impl<'a> Request<'a> {
    pub fn read(whole: Node<'a>) -> Result<Self, Error> {
        let [kind, resource, subresource, name, namespace, operation, user_info, object, old_object] = whole
            .fields([
                "kind",
                "resource",
                "subResource",
                "name",
                "namespace",
                "operation",
                "userInfo",
                "object",
                "oldObject",
            ])?;
        let [group, version, kind] = kind.fields(["group", "version", "kind"])?;
        let kind = kind.text()?;
        if kind.is_empty() || operation.is_null() {
            return Err(whole.error("not an admission request: kind.kind and operation are required"));
        }
        let (group, version) = (group.text()?, version.text()?);
        Ok(Self {
            group,
            version,
            kind,
            subresource: subresource.text()?,
            operation: operation.decode()?,
            resource,
            user_info,
            name,
            namespace,
            object,
            old_object,
            whole,
            namespace_object: OnceCell::new(),
            exceptions: OnceCell::new(),
        })
    }

    /// The `apiVersion` and the plural of the resource. The audit scanner puts a kind where the plural belongs.
    pub fn resource(&self) -> Result<(String, Cow<'a, str>), Error> {
        let [group, version, plural] = self.resource.fields(["group", "version", "resource"])?;
        Ok((crate::k8s::api_version(&group.text()?, &version.text()?), plural.text()?))
    }

    /// Whether the API server will store nothing.
    pub fn is_dry_run(&self) -> bool {
        self.whole.get("dryRun").is_true()
    }

    /// The object as it would be stored. A DELETE has none.
    pub fn object(&self) -> Result<Node<'a>, Error> {
        self.required_object(self.object, "object")
    }

    /// The object as it is stored. Only an UPDATE and a DELETE have one.
    pub fn old_object(&self) -> Result<Node<'a>, Error> {
        self.required_object(self.old_object, "oldObject")
    }

    /// The stored object, if the request is an UPDATE.
    pub fn previous(&self) -> Result<Option<Node<'a>>, Error> {
        (self.operation == Operation::Update).then(|| self.old_object()).transpose()
    }

    fn required_object(&self, object: Node<'a>, key: &str) -> Result<Node<'a>, Error> {
        match object.kind() {
            Kind::Object => Ok(object),
            Kind::Null => {
                Err(self.whole.error(format_args!("{key} is null or missing, and this request needs it")))
            }
            _ => Err(object.mistyped("an object")),
        }
    }

    /// The object's name, which a deletecollection leaves out of the request itself.
    pub fn name(&self) -> Result<Cow<'a, str>, Error> {
        self.identity(self.name, "name")
    }

    /// Its name. The API server generates a name only after the mutating webhooks; until then it is the start, and `*`.
    pub fn name_or_start(&self) -> Result<Cow<'a, str>, Error> {
        match (self.name()?, self.object.at(&["metadata", "generateName"])?.text()?) {
            (name, start) if name.is_empty() && !start.is_empty() => Ok(format!("{start}*").into()),
            (name, _) => Ok(name),
        }
    }

    /// The name of an object that has to be read from the cluster.
    pub fn required_name(&self) -> Result<Cow<'a, str>, Error> {
        Some(self.name()?)
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.whole.error("name is missing, and this request needs it"))
    }

    /// The object's namespace. Empty for a cluster-scoped one.
    pub fn namespace(&self) -> Result<Cow<'a, str>, Error> {
        self.identity(self.namespace, "namespace")
    }

    fn identity(&self, stated: Node<'a>, key: &str) -> Result<Cow<'a, str>, Error> {
        // Prefer the object's metadata, except for a subresource, where the client controls the body.
        let stated = stated.text()?;
        if self.subresource.is_empty() || stated.is_empty() {
            for object in [self.object, self.old_object] {
                let own = object.at(&["metadata", key])?.text()?;
                if !own.is_empty() {
                    return Ok(own);
                }
            }
        }
        Ok(stated)
    }

    /// The kind of the object that the request is about. A Scale does not say what it belongs to.
    pub fn parent_kind(&self) -> &str {
        let is_of_pod = self.operation == Operation::Connect || self.subresource == "eviction";
        if is_of_pod { crate::k8s::core::POD.kind } else { &self.kind }
    }

    /// The `apiVersion` of the object that is sent.
    pub fn api_version(&self) -> String {
        crate::k8s::api_version(&self.group, &self.version)
    }
}
