//! From a manifest to the admission request that the API server would send for it.

use std::str::FromStr;

use serde_json::json;

use super::cluster::Cluster;
use super::{Manifest, apply, discovery};
use crate::json::{self, Document, Edits, quote, to_text};
use crate::k8s::names::{implied_groups, is_dns_label};
use crate::k8s::split_api_version;

/// What is done to the objects. All after `Delete` concern Pods only.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Operation {
    /// `kubectl create`.
    #[default]
    Create,
    /// `kubectl apply`, to an old object that is given too.
    Update,
    /// `kubectl delete`.
    Delete,
    /// `kubectl drain`.
    Evict,
    /// `kubectl exec`.
    Exec,
    /// `kubectl attach`.
    Attach,
    /// `kubectl port-forward`.
    PortForward,
    /// `kubectl debug`, with an ephemeral container.
    Debug,
}

impl Operation {
    /// Every operation with its name.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Create, "create"),
        (Self::Update, "update"),
        (Self::Delete, "delete"),
        (Self::Evict, "evict"),
        (Self::Exec, "exec"),
        (Self::Attach, "attach"),
        (Self::PortForward, "portforward"),
        (Self::Debug, "debug"),
    ];

    /// The name that `podRules` and the command line use.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(operation, _)| *operation == self).map_or("", |(_, name)| name)
    }

    /// The `operation` and `subResource` of its request, and the `apiVersion` and `kind` of a body that is not the object.
    fn route(self) -> (&'static str, &'static str, Option<(&'static str, &'static str)>) {
        match self {
            Self::Create => ("CREATE", "", None),
            Self::Update => ("UPDATE", "", None),
            Self::Delete => ("DELETE", "", None),
            Self::Evict => ("CREATE", "eviction", Some(("policy/v1", "Eviction"))),
            Self::Exec => ("CONNECT", "exec", Some(("v1", "PodExecOptions"))),
            Self::Attach => ("CONNECT", "attach", Some(("v1", "PodAttachOptions"))),
            Self::PortForward => ("CONNECT", "portforward", Some(("v1", "PodPortForwardOptions"))),
            Self::Debug => ("UPDATE", "ephemeralcontainers", None),
        }
    }

    pub(super) fn is_for_pods(self) -> bool {
        !matches!(self, Self::Create | Self::Update | Self::Delete)
    }
}

impl FromStr for Operation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(_, name)| text.replace('-', "").eq_ignore_ascii_case(name));
        let names = || Self::ALL.map(|(_, name)| name).join(", ");
        found.map(|(operation, _)| *operation).ok_or_else(|| format!("expected one of {}", names()))
    }
}

/// What a manifest does not say about its request.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The namespace of objects that state none. With `None` they are judged as in `default`, but the
    /// namespace is not written into them.
    pub namespace: Option<String>,
    /// Under both `Create` and `Update`, an input with an old object is updated and any other is created.
    pub operation: Operation,
    /// The user who makes the request. It also replaces the user of a recorded request.
    pub user: Option<String>,
    /// The user's groups, besides those that authentication adds.
    pub groups: Vec<String>,
    /// Seconds since the Unix epoch.
    pub now: i64,
}

/// Checks a user's value for [`Options::namespace`].
pub fn parse_namespace(name: &str) -> Result<String, &'static str> {
    let hint = "a namespace has at most 63 lower-case letters, digits and inner dashes";
    is_dns_label(name).then(|| name.into()).ok_or(hint)
}

impl Options {
    /// The JSON text of a request's `userInfo`. `default_user` stands in if the options name none.
    fn user_info(&self, default_user: &str) -> String {
        let user = self.user.as_deref().unwrap_or(default_user);
        let groups = [self.groups.clone(), implied_groups(user)].concat();
        json::object([("username", quote(user)), ("groups", to_text(&groups))])
    }
}

/// An admission request, with what its report needs.
pub struct Request {
    pub json: String,
    /// Such as `create` or `evict`.
    pub operation: String,
    /// The object that a create or an update sends, without the defaults that are only added for judging.
    pub applied: Option<String>,
}

impl Request {
    /// A recorded request. Only its user and groups are replaced, if `options` has any.
    pub fn recorded(manifest: &Manifest, options: &Options) -> Result<Self, json::Error> {
        let (parsed, mut edits) = (manifest.document.parse()?, Edits::default());
        let root = parsed.root();
        if options.user.is_some() || !options.groups.is_empty() {
            let recorded = root.at(&["userInfo", "username"])?.text()?;
            edits.set(root, "userInfo", options.user_info(&recorded))?;
        }
        let [operation, subresource, object] = root.fields(["operation", "subResource", "object"])?;
        let verb = operation.text_or_empty().to_lowercase();
        let writes = matches!(&*verb, "create" | "update");
        let (operation, writes) = match &*subresource.text_or_empty() {
            "" => (verb, writes),
            "eviction" => ("evict".into(), false),
            "ephemeralcontainers" => ("debug".into(), false),
            subresource if verb == "connect" => (subresource.into(), false),
            subresource => (format!("{verb} {subresource}"), writes),
        };
        let applied = (writes && !object.is_null()).then(|| object.raw().into());
        Ok(Self { json: edits.apply(root), operation, applied })
    }

    /// The request that applies the operation of the cluster's options to `manifest`, which replaces `old`.
    pub fn new(manifest: &Manifest, old: Option<&Manifest>, cluster: &Cluster) -> Result<Self, json::Error> {
        let operation = match cluster.options.operation {
            Operation::Create | Operation::Update if old.is_some() => Operation::Update,
            Operation::Update => Operation::Create,
            operation => operation,
        };
        let applied = cluster.applied(manifest)?;
        let (group, kind) = manifest.group_kind();
        let is_native = discovery::is_built_in(group, kind);
        let merged = old.and_then(|old| apply::merged(&applied, old.document.json(), is_native));
        let old = old.map(|old| Document::parse(cluster.stored(old)?)).transpose()?;
        let status = old.as_ref().map(|old| old.root().field("status")).transpose()?;
        let status = status.filter(|status| !status.is_null()).map(|status| status.raw());
        let object = cluster.completed(manifest, merged.as_ref().unwrap_or(&applied), status)?;

        let (name, namespace) = (&*manifest.stored_name(), cluster.namespace(manifest));
        let (verb, subresource, body) = operation.route();
        let (api_version, kind) = body.unwrap_or((&manifest.api_version, &manifest.kind));
        // Objects are kept as text, since a typed round trip loses fields.
        let (object, old_object) = match operation {
            Operation::Create | Operation::Update => (Some(object), old.map(|old| old.root().raw().into())),
            Operation::Delete => (None, Some(object)),
            Operation::Debug => (Some(with_debugger(&object)?), Some(object)),
            Operation::Evict => {
                let metadata = json!({"name": name, "namespace": namespace});
                let eviction = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
                (Some(eviction.to_string()), None)
            }
            Operation::Exec | Operation::Attach | Operation::PortForward => {
                (Some(json!({"apiVersion": api_version, "kind": kind}).to_string()), None)
            }
        };
        let plural = cluster.plural(manifest);
        let json = json::object([
            ("uid", quote("00000000-0000-0000-0000-000000000000")),
            ("kind", with_group_and_version(api_version, "kind", kind)),
            ("resource", with_group_and_version(&manifest.api_version, "resource", &plural)),
            ("subResource", quote(subresource)),
            ("name", quote(name)),
            ("namespace", quote(namespace)),
            ("operation", quote(verb)),
            ("userInfo", cluster.options.user_info("tidewaiter")),
            ("object", object.unwrap_or("null".into())),
            ("oldObject", old_object.unwrap_or("null".into())),
            ("dryRun", "false".into()),
            ("options", "null".into()),
        ]);
        let applied = matches!(operation, Operation::Create | Operation::Update).then_some(applied);
        Ok(Self { json, operation: operation.name().into(), applied })
    }
}

/// The JSON text of a request's `kind` or `resource`.
fn with_group_and_version(api_version: &str, key: &str, name: &str) -> String {
    let (group, version) = split_api_version(api_version);
    json::object([("group", quote(group)), ("version", quote(version)), (key, quote(name))])
}

fn with_debugger(pod: &str) -> Result<String, json::Error> {
    let (parsed, mut edits) = (Document::parse(pod)?, Edits::default());
    let debugger = json!({"name": "tidewaiter-debugger", "image": "busybox"}).to_string();
    let spec = parsed.root().require("spec")?;
    edits.append(spec, "ephemeralContainers", &[debugger])?;
    Ok(edits.apply(parsed.root()))
}
