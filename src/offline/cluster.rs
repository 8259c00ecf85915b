//! A cluster that is made of the input objects.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::customizations::ByKind;
use super::{Manifest, Options, defaults, discovery};
use crate::MAX_PAYLOAD;
use crate::admission::scope::NAMESPACE;
use crate::host::{Host, Place, ReadError, View};
use crate::json::{self, Document, Edits, Node, quote};
use crate::k8s::split_api_version;
use crate::kinds::{Kind, Kinds};

/// A real cluster.
pub type Live = Arc<dyn Host + Send + Sync>;

/// Objects, indexed by kind, namespace and name.
#[derive(Default)]
pub struct Cluster {
    pub options: Options,
    /// By group and kind.
    objects: HashMap<String, HashMap<String, ByNamespace>>,
    /// By group and kind.
    definitions: HashMap<String, HashMap<String, Definition>>,
    /// The plural of each of the settings' `workloadKinds`, by `apiVersion` and kind.
    own_plurals: HashMap<(String, String), String>,
    customizations: OnceLock<ByKind>,
    /// If there is one, it answers all reads.
    pub live: Option<Live>,
}

/// The objects of one kind. Cluster-scoped objects are under the empty namespace.
type ByNamespace = BTreeMap<String, Collection>;

/// The objects of one kind in one namespace.
#[derive(Default)]
struct Collection {
    by_name: BTreeMap<Box<str>, Arc<Manifest>>,
    /// The objects with their defaults. It is filled by the first list request.
    stored: OnceLock<Result<Vec<String>, json::Error>>,
    /// By the UID and by the name of each owner.
    by_owner: OnceLock<HashMap<String, Vec<Arc<Manifest>>>>,
}

/// What a CustomResourceDefinition among the inputs says about its kind.
struct Definition {
    plural: String,
    cluster_scoped: bool,
    versions: Document<'static>,
}

impl Cluster {
    /// If two objects have the same kind, namespace and name, the later one counts. Requests are left out.
    pub fn new<'a>(
        manifests: impl Iterator<Item = &'a Arc<Manifest>> + Clone,
        live: Option<Live>,
        kinds: &Kinds<'_>,
        options: Options,
    ) -> Self {
        let own_kinds = kinds.workloads().filter(Kind::is_custom).map(|kind| kind.resource);
        let own_plurals = own_kinds.map(|resource| (resource.names(), resource.plural.into())).collect();
        let mut cluster = Self { options, own_plurals, live, ..Self::default() };
        let objects = manifests.filter(|manifest| !manifest.is_request);
        // Definitions come first, since they decide which objects have a namespace.
        for (group, kind, definition) in objects.clone().filter(|one| one.is_crd()).flat_map(Definition::read)
        {
            cluster.definitions.entry(group).or_default().insert(kind, definition);
        }
        for manifest in objects {
            let (group, kind) = manifest.group_kind();
            let namespace = cluster.namespace(manifest).to_owned();
            let of_kind = cluster.objects.entry(group.into()).or_default().entry(kind.into()).or_default();
            let by_name = &mut of_kind.entry(namespace).or_default().by_name;
            // An object with a generated name replaces no other, and nothing can refer to it.
            let key = if manifest.is_generated {
                format!("/{}", by_name.len()).into()
            } else {
                manifest.name.clone()
            };
            by_name.insert(key, manifest.clone());
        }
        cluster
    }

    /// Whether there is any object of a kind.
    pub fn has(&self, group: &str, kind: &str) -> bool {
        self.of_kind(group, kind).is_some()
    }

    fn of_kind(&self, group: &str, kind: &str) -> Option<&ByNamespace> {
        self.objects.get(group)?.get(kind)
    }

    fn definition(&self, manifest: &Manifest) -> Option<&Definition> {
        let (group, kind) = manifest.group_kind();
        self.definitions.get(group)?.get(kind)
    }

    /// The namespace that an object is created in. Empty for a cluster-scoped kind.
    pub fn namespace<'a>(&'a self, manifest: &'a Manifest) -> &'a str {
        let (group, kind) = manifest.group_kind();
        let defined = self.definition(manifest).map(|definition| definition.cluster_scoped);
        match &*manifest.namespace {
            namespace if manifest.is_request || manifest.plural.is_some() => namespace,
            _ if defined.unwrap_or_else(|| discovery::is_cluster_scoped(group, kind)) => "",
            "" => self.options.namespace.as_deref().unwrap_or("default"),
            namespace => namespace,
        }
    }

    /// The resource name of an object's kind.
    pub fn plural(&self, manifest: &Manifest) -> String {
        let (group, kind) = manifest.group_kind();
        let described = || self.own_plurals.get(&(manifest.api_version.to_string(), kind.into())).cloned();
        let defined = || self.definition(manifest).map(|definition| definition.plural.clone());
        let known = manifest.plural.as_deref().map(String::from).or_else(defined).or_else(described);
        known.unwrap_or_else(|| discovery::plural(group, kind))
    }

    /// An object with only the defaults that are safe to write back into a manifest.
    pub fn applied(&self, manifest: &Manifest) -> Result<String, json::Error> {
        if manifest.group_kind() != ("", "Pod") && !manifest.is_bare && self.options.namespace.is_none() {
            return Ok(manifest.document.json().into());
        }
        let parsed = manifest.document.parse()?;
        let (root, mut edits) = (parsed.root(), Edits::default());
        manifest.add_type(root, &mut edits)?;
        if manifest.group_kind() == ("", "Pod") {
            defaults::requests(root, &mut edits);
        }
        let namespace = self.namespace(manifest);
        if self.options.namespace.is_some() && !namespace.is_empty() {
            defaults::fill(root.field("metadata")?, "namespace", &quote(namespace), &mut edits)?;
        }
        Ok(edits.apply(root))
    }

    /// Adds the other defaults to the result of [`Self::applied`]. For an update, `status` is the old object's.
    pub fn completed(
        &self,
        manifest: &Manifest,
        applied: &str,
        status: Option<&str>,
    ) -> Result<String, json::Error> {
        let parsed = Document::parse(applied)?;
        let (root, mut edits) = (parsed.root(), Edits::default());
        defaults::identity(root, &manifest.stored_name(), self.namespace(manifest), &mut edits)?;
        // A value of the wrong type gets no default. The policy reports it.
        _ = defaults::built_in(root, manifest.group_kind(), &mut edits);
        match status {
            Some(status) => edits.set(root, "status", status.into())?,
            None if manifest.group_kind() == ("", "Pod") => {
                defaults::fill(root, "status", r#"{"phase":"Pending"}"#, &mut edits)?;
            }
            None => {}
        }
        let completed = edits.apply(root);
        match self.definition(manifest) {
            Some(definition) => definition.fill(&completed, split_api_version(&manifest.api_version).1),
            None => Ok(completed),
        }
    }

    /// An object as the API server would hold it.
    pub fn stored(&self, manifest: &Manifest) -> Result<String, json::Error> {
        self.completed(manifest, &self.applied(manifest)?, None)
    }

    /// The collections that a read covers. A read with no namespace covers all namespaces, because a
    /// cluster-scoped custom kind gets a namespace here if its definition is not among the inputs.
    fn collections(&self, place: Place<'_>) -> Vec<&Collection> {
        let Some(of_kind) = self.of_kind(split_api_version(place.api_version).0, place.kind) else {
            return Vec::new();
        };
        match place.namespace.filter(|namespace| !namespace.is_empty()) {
            Some(namespace) => of_kind.get(namespace).or(of_kind.get("")).into_iter().collect(),
            None => of_kind.values().collect(),
        }
    }

    /// The object of that name.
    pub fn find(&self, place: Place<'_>, name: &str) -> Option<&Manifest> {
        self.collections(place)
            .into_iter()
            .find_map(|collection| collection.by_name.get(name))
            .map(Arc::as_ref)
    }

    /// Answers [`crate::Host::get`].
    pub fn get(&self, place: Place<'_>, name: &str) -> Result<Option<String>, ReadError> {
        if let Some(live) = &self.live {
            return live.get(place, name, View::WHOLE);
        }
        if let Some(manifest) = self.find(place, name) {
            return Ok(Some(self.stored(manifest)?));
        }
        if place == Place::of(NAMESPACE, None) {
            return Err(ReadError::NoCluster);
        }
        // Kubernetes puts these into every namespace.
        let is_everywhere = place.api_version == "v1"
            && matches!(
                (place.kind, name),
                ("ServiceAccount", "default") | ("ConfigMap", "kube-root-ca.crt")
            );
        let metadata = json!({"name": name, "namespace": place.namespace});
        Ok(is_everywhere
            .then(|| json!({"apiVersion": "v1", "kind": place.kind, "metadata": metadata}).to_string()))
    }

    /// A JSON list of only those customizations that are for `kinds`. `place` is that of all customizations.
    pub fn customizations_for(&self, place: Place<'_>, kinds: &BTreeSet<String>) -> String {
        let by_kind = self.customizations.get_or_init(|| {
            let manifests = self.collections(place).into_iter().flat_map(|all| all.by_name.values());
            let mut by_kind = ByKind::default();
            for stored in manifests.flat_map(|manifest| self.stored(manifest).and_then(Document::parse)) {
                by_kind.add(stored.root());
            }
            by_kind
        });
        by_kind.list(kinds)
    }

    /// Whether the labels of a namespace are known.
    pub fn has_namespace(&self, name: &str) -> bool {
        self.live.is_some() || self.find(Place::of(NAMESPACE, None), name).is_some()
    }

    /// A JSON list of the objects in `place`.
    pub fn list(&self, place: Place<'_>) -> Result<String, json::Error> {
        let stored = |manifest: &Arc<Manifest>| self.stored(manifest);
        let mut items = Vec::new();
        for collection in self.collections(place) {
            let objects = collection.stored.get_or_init(|| collection.by_name.values().map(stored).collect());
            items.extend(objects.as_ref().map_err(Clone::clone)?.iter().map(String::as_str));
        }
        Ok(json::list(items))
    }

    /// The part of that list which has an owner with this UID or name.
    pub fn children(&self, place: Place<'_>, owner: &str) -> Result<String, json::Error> {
        let lists = self.collections(place).into_iter().filter_map(|all| all.by_owner().get(owner));
        let items: Vec<_> = lists.flatten().map(|child| self.stored(child)).collect::<Result<_, _>>()?;
        Ok(json::list(items))
    }
}

impl Collection {
    fn by_owner(&self) -> &HashMap<String, Vec<Arc<Manifest>>> {
        self.by_owner.get_or_init(|| {
            let mut by_owner = HashMap::<_, Vec<_>>::new();
            for manifest in self.by_name.values() {
                let Ok(parsed) = manifest.document.parse() else { continue };
                let owners = parsed.root().get("metadata").get("ownerReferences").items_or_empty();
                let keys =
                    owners.flat_map(|owner| ["uid", "name"].map(|key| owner.get(key).text())).flatten();
                for key in BTreeSet::from_iter(keys) {
                    by_owner.entry(key.into_owned()).or_default().push(manifest.clone());
                }
            }
            by_owner
        })
    }
}

impl Definition {
    fn read(manifest: &Arc<Manifest>) -> Result<(String, String, Self), json::Error> {
        let parsed = manifest.document.parse()?;
        let [group, names, scope, versions] =
            parsed.root().require("spec")?.fields(["group", "names", "scope", "versions"])?;
        let definition = Self {
            plural: names.require("plural")?.text()?.into(),
            cluster_scoped: scope.is("Cluster"),
            versions: Document::parse(versions.raw().to_owned())?,
        };
        Ok((group.text()?.into(), names.require("kind")?.text()?.into(), definition))
    }

    /// `object` with the defaults of the schema of its version. A broken schema gives none.
    fn fill(&self, object: &str, version: &str) -> Result<String, json::Error> {
        let (parsed, mut edits) = (Document::parse(object)?, Edits::default());
        let is_wanted = |entry: &Node<'_>| entry.field("name").is_ok_and(|name| name.is(version));
        if let Some(entry) = self.versions.root().items_or_empty().find(is_wanted)
            && let Ok(schema) = entry.at(&["schema", "openAPIV3Schema"])
        {
            _ = defaults::from_schema(parsed.root(), schema, &mut edits);
        }
        if edits.added() > MAX_PAYLOAD {
            return Err(parsed.root().error(format_args!(
                "the defaults in its CustomResourceDefinition come to more than the limit of {} MiB",
                MAX_PAYLOAD >> 20
            )));
        }
        Ok(edits.apply(parsed.root()))
    }
}
