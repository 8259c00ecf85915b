//! The API server of the kubeconfig. Every request is a GET.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Context;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, ListMeta, Status};
use kube::api::{GetParams, ListParams};
use kube::client::ClientBuilder;
use kube::client::retry::RetryPolicy;
use kube::core::Request;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tidewaiter::host::ReadError;
use tidewaiter::json::Document;
use tidewaiter::k8s::names::usual_plural;
use tower::buffer::BufferLayer;
use tower::retry::RetryLayer;

/// How many objects one request lists. Only one page is in memory at a time.
const PAGE: u32 = 250;

pub struct Client {
    client: kube::Client,
    /// Discovery, by `apiVersion`. A failure is kept too, so that it is waited for only once.
    resources: Mutex<HashMap<String, Result<Vec<Resource>, ReadError>>>,
    groups: Vec<APIGroup>,
    /// It comes last, because the client needs it while it is dropped.
    runtime: tokio::runtime::Runtime,
}

/// A kind that the cluster serves.
#[derive(Clone)]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub is_namespaced: bool,
}

#[derive(Deserialize)]
pub struct Page {
    #[serde(deserialize_with = "required_list")]
    pub items: Vec<Box<RawValue>>,
    #[serde(default)]
    pub metadata: ListMeta,
}

/// Go may write an empty list as null. An answer without the key is no list at all, and must not pass for an empty one.
fn required_list<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(list).map(Option::unwrap_or_default)
}

impl Resource {
    /// A namespaced kind with the usual plural.
    pub fn guess(api_version: &str, kind: &str) -> Self {
        Self {
            api_version: api_version.into(),
            kind: kind.into(),
            plural: usual_plural(kind),
            is_namespaced: true,
        }
    }

    /// What stands for the file in the report on one object.
    pub fn place(&self, namespace: &str, name: &str) -> String {
        format!("{}/{name}", self.path(Some(namespace)).trim_start_matches('/'))
    }

    /// The path of its collection, in a namespace or in all.
    pub fn path(&self, namespace: Option<&str>) -> String {
        let namespace = namespace.filter(|name| self.is_namespaced && !name.is_empty());
        let namespace = namespace.map(|name| format!("/namespaces/{name}")).unwrap_or_default();
        format!("{}{namespace}/{}", version_path(&self.api_version), self.plural)
    }

    pub fn is_secret(&self) -> bool {
        self.api_version == "v1" && self.kind == "Secret"
    }
}

fn other(error: impl Into<anyhow::Error>) -> ReadError {
    ReadError::Other(format!("{:#}", error.into()))
}

/// The error for a 404 where every API server has an answer.
fn not_found(path: &str) -> ReadError {
    ReadError::Other(format!("the server answered 404 for {path}"))
}

fn version_path(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

impl Client {
    pub fn connect(mut config: kube::Config) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let server = config.cluster_url.host().unwrap_or_default().to_owned();
        let route = match config.proxy_url.as_ref().and_then(http::Uri::host) {
            Some(proxy) => format!("{server} through the proxy {proxy}"),
            None => server,
        };
        config.read_timeout = Some(Duration::from_secs(60));
        // kube's usual retries of a busy server go on for minutes. Its default policy gives up after three.
        config.default_retry = false;
        let client = runtime.block_on(async {
            let builder = ClientBuilder::try_from(config).context("cannot use the kubeconfig")?;
            let retries = RetryLayer::new(RetryPolicy::default());
            anyhow::Ok(builder.with_layer(&BufferLayer::new(1024)).with_layer(&retries).build())
        })?;
        let mut client = Self { client, resources: Mutex::default(), groups: Vec::new(), runtime };
        let groups = client
            .resource("v1", "Pod")
            .and_then(|_| client.wait(client.client.list_api_groups())?.ok_or(not_found("/apis")));
        client.groups = groups.with_context(|| format!("cannot reach the cluster at {route}"))?.groups;
        Ok(client)
    }

    /// The answer to one of kube's own calls. `None` if there is no such path.
    fn wait<T>(&self, call: impl Future<Output = kube::Result<T>>) -> Result<Option<T>, ReadError> {
        match self.runtime.block_on(call) {
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
            Err(kube::Error::Api(status)) => Err(ReadError::Other(status.message)),
            answer => answer.map(Some).map_err(other),
        }
    }

    /// `None` if there is no such object or path. kube's `request` would take the body of a redirect for the answer.
    fn send<T: DeserializeOwned>(&self, request: http::Request<Vec<u8>>) -> Result<Option<T>, ReadError> {
        let path = request.uri().path().to_owned();
        let answer = self.runtime.block_on(async {
            let (head, body) = self.client.send(request.map(Into::into)).await?.into_parts();
            kube::Result::Ok((head.status, body.collect_bytes().await?))
        });
        let (status, body) = answer.map_err(|error: kube::Error| other(error))?;
        match status.as_u16() {
            200 => serde_json::from_slice(&body)
                .map(Some)
                .with_context(|| format!("cannot read the answer for {path}"))
                .map_err(other),
            404 => Ok(None),
            _ => {
                let message = serde_json::from_slice(&body).ok().and_then(|status: Status| status.message);
                Err(ReadError::Other(message.unwrap_or(format!("the server answered {status}"))))
            }
        }
    }

    /// `None` if the cluster does not serve the kind. The version `*` stands for the group's preferred one.
    pub fn resource(&self, api_version: &str, kind: &str) -> Result<Option<Resource>, ReadError> {
        if let Some(name) = api_version.strip_suffix("/*") {
            let group = self.groups.iter().find(|group| group.name == name);
            let preferred = group.and_then(|group| group.preferred_version.as_ref());
            let preferred = preferred.filter(|version| !version.group_version.ends_with("/*"));
            return preferred.map_or(Ok(None), |version| self.resource(&version.group_version, kind));
        }
        let mut known = self.resources.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let resources = known.entry(api_version.into()).or_insert_with(|| self.discover(api_version));
        Ok(resources.as_ref().map_err(Clone::clone)?.iter().find(|resource| resource.kind == kind).cloned())
    }

    fn discover(&self, api_version: &str) -> Result<Vec<Resource>, ReadError> {
        let path = version_path(api_version);
        let list = match api_version.contains('/') {
            true => self.wait(self.client.list_api_group_resources(api_version))?,
            false => self.wait(self.client.list_core_api_resources(api_version))?,
        };
        let Some(list) = list else {
            let mut versions =
                self.groups.iter().flat_map(|group| group.versions.iter().chain(&group.preferred_version));
            let is_announced =
                api_version == "v1" || versions.any(|version| version.group_version == api_version);
            return if is_announced { Err(not_found(&path)) } else { Ok(Vec::new()) };
        };
        // Any JSON object reads as an empty list, and must not pass for a version that has no kinds.
        if list.resources.is_empty() && list.group_version != api_version {
            return Err(ReadError::Other(format!("the answer for {path} is no list of resources")));
        }
        // A subresource, such as `pods/status`, has the kind of its parent.
        let served = list.resources.into_iter().filter(|resource| !resource.name.contains('/'));
        Ok(Vec::from_iter(served.map(|resource| Resource {
            api_version: api_version.into(),
            kind: resource.kind,
            plural: resource.name,
            is_namespaced: resource.namespaced,
        })))
    }

    /// The JSON text of one object. Of a Secret, only the name.
    pub fn get(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<String>, ReadError> {
        let mut request =
            Request::new(resource.path(namespace)).get(name, &GetParams::default()).map_err(other)?;
        if !resource.is_secret() {
            return Ok(self.send::<Box<RawValue>>(request)?.map(|object| object.get().into()));
        }
        // Even a Secret's metadata may hold its data, in the annotation of `kubectl apply`. A table with no object does not.
        *request.uri_mut() = format!("{}?includeObject=None", request.uri().path()).parse().map_err(other)?;
        request.headers_mut().insert(
            http::header::ACCEPT,
            http::HeaderValue::from_static("application/json;as=Table;v=v1;g=meta.k8s.io"),
        );
        Ok(self
            .send::<serde::de::IgnoredAny>(request)?
            .map(|_| serde_json::json!({"metadata": {"name": name}}).to_string()))
    }

    /// Calls `each` with every Pod.
    pub fn each_pod(
        &self,
        namespace: Option<&str>,
        labels: Option<&str>,
        mut each: impl FnMut(Document<'static>),
    ) -> Result<(), ReadError> {
        let Some(resource) = self.resource("v1", "Pod")? else { return Ok(()) };
        let mut result = Ok(());
        self.list(&resource, namespace, labels, |page| {
            for item in page.items {
                Document::parse(item.get().to_owned())
                    .map_or_else(|error| result = Err(error.into()), &mut each);
            }
        })?;
        result
    }

    /// Calls `each` with every page of a list.
    pub fn list(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        labels: Option<&str>,
        mut each: impl FnMut(Page),
    ) -> Result<(), ReadError> {
        if resource.is_secret() {
            return Err(ReadError::Other("scan never lists Secrets".into()));
        }
        let mut params = ListParams {
            limit: Some(PAGE),
            label_selector: labels.map(String::from),
            ..ListParams::default()
        };
        let (path, mut tokens) = (resource.path(namespace), HashSet::new());
        loop {
            let request = Request::new(&path).list(&params).map_err(other)?;
            let mut page: Page = self.send(request)?.ok_or_else(|| not_found(&path))?;
            params.continue_token = page.metadata.continue_.take().filter(|token| !token.is_empty());
            if !tokens.insert(params.continue_token.clone()) {
                return Err(ReadError::Other(
                    "the server repeats a continue token, so the list has no end".into(),
                ));
            }
            each(page);
            if params.continue_token.is_none() {
                return Ok(());
            }
        }
    }
}
