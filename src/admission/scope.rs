//! The namespaces that a rule, an alias or an exception applies to.

use std::borrow::Cow;

use super::{Code, Context, Failure};
use crate::host::{Place, ReadError, View};
use crate::json::{Document, Error, Node};
use crate::k8s::{ApiResource, Selector, names};
use crate::suggest;

/// The label that holds a namespace's name. The API server sets it on every Namespace.
pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub const NAMESPACE: ApiResource<'_> = ApiResource::new("v1", "Namespace", "namespaces").cluster_wide();

/// A list of namespaces and a selector on their labels. Both must match, and an empty one matches all.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    names: Node<'a>,
    selector: Node<'a>,
}

impl<'a> Scope<'a> {
    /// The read that a selector causes, unless it names only [`NAME_LABEL`].
    pub const READ: super::Read = super::Read::new("namespace", &[super::Call::Get], &[NAMESPACE]);

    /// The advice for a scope that [is empty](Self::is_empty).
    pub const MATCHES_NOTHING: &'static str =
        "matches no namespace, because its namespaceSelector contradicts itself or the listed names";

    /// From two values in the settings: a list of names, and a selector as in `kubectl get -l`.
    pub fn new(names: Node<'a>, selector: Node<'a>) -> Self {
        Self { names, selector }
    }

    /// From `match.namespace` and `match.namespaceSelector` of a rule or an exception.
    pub fn of_match(rule: Node<'a>) -> Self {
        let matcher = rule.get("match");
        Self::new(matcher.get("namespace"), matcher.get("namespaceSelector"))
    }

    pub fn has_names(self) -> bool {
        !self.names.is_empty()
    }

    pub fn has_selector(self) -> bool {
        self.selector.text().is_ok_and(|text| !text.trim().is_empty())
    }

    /// Those of a list of rules or exceptions that may cover the request's namespace: by its name, and by its labels once
    /// those have been read. This reads nothing from the cluster.
    pub fn candidates(cx: Context<'a>, list: Node<'a>) -> Result<impl Iterator<Item = Node<'a>>, Error> {
        let name = namespace_name(cx).ok();
        let (read, mut labels) = (&cx.request.namespace_object, None);
        Ok(list.items()?.filter(move |entry| {
            labels = labels
                .or_else(|| Some(read.get()?.as_ref().ok()?.as_ref()?.root().get("metadata").get("labels")));
            name.as_ref().is_none_or(|name| Scope::of_match(*entry).may_include(name, labels))
        }))
    }

    fn may_include(self, name: &str, labels: Option<Node<'_>>) -> bool {
        if !self.names.is_empty()
            && self.names.items().is_ok_and(|mut all| !all.any(|listed| listed.is(name)))
        {
            return false;
        }
        let Some(text) = self.selector.text().ok().filter(|text| !text.is_empty()) else { return true };
        match Selector::as_equality(&text).filter(|(key, _)| *key != NAME_LABEL) {
            Some((key, value)) => labels.is_none_or(|labels| labels.get(key).is(value)),
            None => self.selector().map_or(true, |selector| {
                let tests = selector.given(NAME_LABEL, Some(name).filter(|name| !name.is_empty()));
                tests.is_some_and(|tests| labels.is_none_or(|labels| tests.matches(labels).unwrap_or(true)))
            }),
        }
    }

    /// Whether the request's namespace is in scope. If its labels matter and cannot be read, this fails.
    /// A cluster-scoped object has no labels here.
    pub fn includes(self, cx: Context<'_>) -> Result<bool, Failure> {
        Ok(self.test(cx)?.unwrap_or(true))
    }

    /// Like [`Self::includes`], but false if there is no cluster to ask for the labels.
    pub fn surely_includes(self, cx: Context<'_>) -> Result<bool, Failure> {
        Ok(self.test(cx)?.unwrap_or(false))
    }

    /// `None` if the labels matter, and the host says that it does not know them.
    fn test(self, cx: Context<'_>) -> Result<Option<bool>, Failure> {
        let (name, text) = (|| namespace_name(cx), self.selector.text()?);
        if !self.names.is_empty() {
            let name = name()?;
            if !self.names.items()?.any(|listed| listed.is(&name)) {
                return Ok(Some(false));
            }
        }
        let equality = Selector::as_equality(&text).filter(|(key, _)| *key != NAME_LABEL);
        let mut tests = Selector::default();
        if equality.is_none() {
            let name = if text.is_empty() { Cow::from("") } else { name()? };
            match self.selector()?.given(NAME_LABEL, Some(&*name).filter(|name| !name.is_empty())) {
                Some(rest) if !rest.is_empty() => tests = rest,
                by_name => return Ok(Some(by_name.is_some())),
            }
        }
        let namespace = cx.request.namespace_object.get_or_init(|| read_namespace(cx));
        let namespace = namespace.as_ref().map_err(|message| Failure::Other {
            code: Code::ClusterRead,
            field: String::new(),
            message: message.clone(),
        })?;
        let Some(namespace) = namespace.as_ref().map(Document::root) else { return Ok(None) };
        let matches = namespace.at(&["metadata", "labels"]).and_then(|labels| match equality {
            Some((key, value)) => {
                labels.field(key).and_then(|own| Ok(!own.is_null() && own.text()? == value))
            }
            None => tests.matches(labels),
        });
        Ok(Some(matches.map_err(|error| Place::of(NAMESPACE, None).error(error))?))
    }

    /// Whether no namespace can be in scope.
    pub fn is_empty(self) -> bool {
        let Ok(selector) = self.selector() else { return false };
        let mut names = self.names.items_or_empty().filter_map(|name| name.text().ok());
        selector.is_contradictory()
            || !self.names.is_empty()
                && names.all(|name| selector.clone().given(NAME_LABEL, Some(&name)).is_none())
    }

    fn selector(self) -> Result<Selector, Error> {
        Selector::read_text(self.selector)
    }

    /// The whole scope as one selector.
    pub fn as_selector(self) -> Result<Selector, Error> {
        let names = self.has_names().then(|| self.names.decode()).transpose()?;
        Ok(self.selector()?.and(names.map(|names| Selector::one_of(NAME_LABEL, names)).unwrap_or_default()))
    }

    /// Adds what is wrong with the names and the selector. Decoding the settings reports wrong types.
    pub fn check(self, problems: &mut Vec<Error>) {
        for name in self.names.items_or_empty().filter_map(|name| name.text().ok()) {
            if !names::is_dns_label(&name) {
                let name = suggest::quoted(&name);
                problems
                    .push(self.names.error(format_args!("{name} is no valid name, so it would never match")));
            }
        }
        problems.extend(self.selector().err());
    }
}

/// Empty for a cluster-scoped object. A hand-written request about a Pod or a workload may leave out `default`.
fn namespace_name(cx: Context<'_>) -> Result<Cow<'_, str>, Error> {
    let name = cx.request.namespace()?;
    Ok(if name.is_empty() && cx.kind.is_some() { "default".into() } else { name })
}

fn read_namespace(cx: Context<'_>) -> Result<Option<Document<'static>>, String> {
    let name = namespace_name(cx).map_err(|error| error.to_string())?;
    if name.is_empty() {
        return Document::parse("{}").map(Some).map_err(|error| error.to_string());
    }
    if names::is_path_segment(&name) {
        match Place::of(NAMESPACE, None).get(cx.host, &name, View::METADATA) {
            Ok(None) => {}
            Err(error) if error.cause == ReadError::NoCluster => return Ok(None),
            read => return read.map_err(|error| error.to_string()),
        }
    }
    let name = suggest::quoted(&name);
    Err(format!("cannot read the labels of the Namespace {name} for a namespaceSelector: it was not found"))
}
