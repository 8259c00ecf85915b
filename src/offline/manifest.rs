//! What the input files hold: objects, lists of them, and recorded admission requests.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Executor, File, Problem, Sequential, clusterfile, keep_ok, kinds, yaml};
use crate::crd_approval::CRD;
use crate::hooks::is_sealer_group;
use crate::json::{self, Edits, Kind, Node, quote};
use crate::k8s::{api_version, split_api_version};

pub(super) const CUSTOMIZATION: &str = "ResourceInterpreterCustomization";

/// One object or admission request of an input file.
#[derive(Debug, Clone, Default)]
pub struct Manifest {
    pub(super) file: Arc<str>,
    pub(super) document: yaml::Document,
    /// Whether the document is an admission request. If so, the fields below describe the request's object.
    pub(super) is_request: bool,
    pub(super) api_version: Box<str>,
    pub(super) kind: Box<str>,
    /// The name, or else the `generateName`.
    pub(super) name: Box<str>,
    /// Whether `name` is only the `generateName`.
    pub(super) is_generated: bool,
    /// Empty if the document states none.
    pub(super) namespace: Box<str>,
    /// Whether it is an item of a typed list that leaves out `apiVersion` and `kind`.
    pub(super) is_bare: bool,
    /// The file that Helm or Kustomize has rendered it from.
    pub(super) source: Option<Box<str>>,
    /// Its resource name, if a cluster has told it.
    pub(super) plural: Option<Box<str>>,
}

/// The manifests of some files, and the problems of the documents that could not be read.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// In the order of the files.
    pub manifests: Vec<Manifest>,
    /// A broken document does not hide the others of its file.
    pub problems: Vec<Problem>,
}

impl Inputs {
    /// Reads one file.
    pub fn read(file: File<'_>) -> Self {
        Self::read_with(file, &Sequential)
    }

    /// Like [`Self::read`], with each document and each item of a List as a piece of work for `executor`.
    pub fn read_with((name, bytes): File<'_>, executor: &impl Executor) -> Self {
        let name = Arc::from(name);
        let text = match yaml::decode(bytes) {
            Ok(text) => text,
            Err(error) => return Problem::unreadable(&name, error).into(),
        };
        let found = yaml::read_sections(&text, executor, |&section| read_section(&name, section));
        let mut problems = Vec::new();
        Self { manifests: keep_ok(found, &mut problems), problems }
    }
}

type Found = Vec<Result<Manifest, Problem>>;

fn read_section(file: &Arc<str>, section: yaml::Section<'_>) -> Found {
    let documents = match section.read() {
        Ok(documents) => documents,
        Err(error) => return vec![Err(Problem::unreadable(file, error))],
    };
    let mut found = Vec::with_capacity(documents.len());
    documents.into_iter().for_each(|document| add(file, document, ("", ""), &mut found));
    let source = helm_source(section.whole_text());
    for manifest in found.iter_mut().flatten().filter(|manifest| manifest.source.is_none()) {
        manifest.source = source.map(Into::into);
    }
    found
}

/// Adds what a document holds. `implied` is the `apiVersion` and `kind` that its list gives it.
fn add(file: &Arc<str>, document: yaml::Document, implied: (&str, &str), found: &mut Found) {
    match unpack(file, &document, implied, found) {
        Ok(Some(manifest)) => found.push(Ok(Manifest { file: file.clone(), document, ..manifest })),
        Ok(None) => {}
        Err(error) => found.push(Err(Problem::in_document(file, &document, &error))),
    }
}

/// Adds the items of a list or the request of an AdmissionReview. Any other object is returned instead,
/// and the caller fills in its `file` and `document`.
fn unpack(
    file: &Arc<str>,
    document: &yaml::Document,
    implied: (&str, &str),
    found: &mut Found,
) -> Result<Option<Manifest>, json::Error> {
    let parsed = document.parse()?;
    let root = parsed.root();
    let is_object = |node: Node<'_>| node.kind() == Kind::Object;
    if root.kind() == Kind::List
        && root.items()?.all(|item| item.field("kind").is_ok_and(|kind| !kind.is_null()))
    {
        root.items()?.for_each(|item| add(file, document.part(item), implied, found));
        return Ok(None);
    }
    let [version, kind, metadata, items, request] =
        root.fields(["apiVersion", "kind", "metadata", "items", "request"]).unwrap_or([root; 5]);
    let is_bare = version.is_null() && kind.is_null();
    if is_object(root) && (kind.is("AdmissionReview") || is_bare && is_object(request)) {
        let document = document.part(root.require("request")?);
        let manifest = Manifest::request(document.parse()?.root())
            .map_err(|error| root.error(format_args!("the request cannot be read: {error}")))?;
        found.push(Ok(Manifest { file: file.clone(), document, ..manifest }));
        return Ok(None);
    }
    if is_object(root) && is_object(kind) && version.is_null() {
        return Manifest::request(root).map(Some);
    }
    if !is_object(root) || is_bare && implied.1.is_empty() && metadata.is_null() {
        let message = "not a manifest or an AdmissionReview: it has no apiVersion and no kind; --skip-non-manifests passes over such documents";
        found.push(Err(Problem { is_foreign: true, ..Problem::new(file, Some(document.line()), message) }));
        return Ok(None);
    }
    let stated = |key: &str, implied: &str| match implied {
        _ if is_bare && !implied.is_empty() => Ok(implied.into()),
        _ => match root.require(key)?.text()? {
            text if text.is_empty() => Err(root.field(key)?.error("must not be empty")),
            text => Ok(Box::<str>::from(text)),
        },
    };
    let kind = stated("kind", implied.1)?;
    if let Some(item_kind) = kind.strip_suffix("List").filter(|kind| kind.is_empty() || !items.is_absent()) {
        let version = version.text()?;
        items.items()?.for_each(|item| add(file, document.part(item), (&version, item_kind), found));
        return Ok(None);
    }
    let api_version = stated("apiVersion", implied.0)?;
    if let Some(message) = misspelling(split_api_version(&api_version).0, &kind, root) {
        return Err(root.field("kind")?.error(message));
    }
    let [name, generate_name, namespace] = metadata.fields(["name", "generateName", "namespace"])?;
    Ok(Some(Manifest {
        api_version,
        kind,
        name: if name.text()?.is_empty() { generate_name } else { name }.text()?.into(),
        is_generated: name.text()?.is_empty() && !generate_name.text()?.is_empty(),
        namespace: namespace.text()?.into(),
        is_bare,
        source: kustomize_source(metadata).map(Into::into),
        ..Manifest::default()
    }))
}

/// An error message if no cluster serves the kind of `object`. sealer's kinds are judged as by `hooks lint`.
fn misspelling(group: &str, kind: &str, object: Node<'_>) -> Option<String> {
    kinds::misspelling(group, kind).or_else(|| {
        let intended = is_sealer_group(group).then(|| clusterfile::intended_kind(kind, object))??;
        Some(kinds::did_you_mean(group, intended))
    })
}

/// The path in a section's `# Source:` line, which `helm template` writes before each document.
fn helm_source(section: &str) -> Option<&str> {
    let mut header = section
        .lines()
        .map(str::trim)
        .take_while(|line| line.is_empty() || line.starts_with('#') || line.starts_with("---"));
    header.find_map(|line| line.strip_prefix("# Source: "))
}

/// The path in the annotation that Kustomize writes with `buildMetadata: [originAnnotations]`. A remote file has none.
fn kustomize_source(metadata: Node<'_>) -> Option<String> {
    let annotation = metadata.get("annotations").get("config.kubernetes.io/origin");
    let origin =
        yaml::read_one(Some(annotation).filter(|text| !text.is_null())?.text().ok()?.as_bytes()).ok()??;
    let origin = origin.parse().ok()?;
    let [path, generator, repository] = origin.root().fields(["path", "configuredIn", "repo"]).ok()?;
    let path = if path.is_null() { generator } else { path };
    (repository.is_null() && !path.is_null()).then(|| path.text().ok().map(String::from))?
}

impl From<Problem> for Inputs {
    fn from(problem: Problem) -> Self {
        Self { manifests: Vec::new(), problems: vec![problem] }
    }
}

impl FromIterator<Self> for Inputs {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.manifests.extend(part.manifests);
            all.problems.extend(part.problems);
        }
        all
    }
}

impl Manifest {
    /// Reads only what identifies a request. The policy reports anything else that is wrong with it.
    fn request(request: Node<'_>) -> Result<Self, json::Error> {
        let [group, version, kind] = request.require("kind")?.fields(["group", "version", "kind"])?;
        let text = |keys: &[&str]| request.at(keys).and_then(Node::text).ok().filter(|text| !text.is_empty());
        let identity = |key| {
            let found = text(&[key]).or(text(&["object", "metadata", key]));
            found.or(text(&["oldObject", "metadata", key])).unwrap_or_default().into()
        };
        Ok(Self {
            is_request: true,
            api_version: api_version(&group.text()?, &version.text()?).into(),
            kind: kind.text()?.into(),
            name: identity("name"),
            namespace: identity("namespace"),
            ..Self::default()
        })
    }

    /// Reads an item of a cluster's list. `place` stands for its file.
    pub(super) fn listed(
        place: &str,
        (api_version, kind, plural): (&str, &str, &str),
        json: &str,
    ) -> Result<Self, Problem> {
        let document = yaml::read_one(json.as_bytes()).map_err(|error| Problem::unreadable(place, error))?;
        let mut found = Vec::new();
        add(&place.into(), document.unwrap_or_default(), (api_version, kind), &mut found);
        let manifest =
            found.into_iter().next().ok_or_else(|| Problem::new(place, None, "not an object"))??;
        Ok(Self { plural: Some(plural.into()), ..manifest })
    }

    /// A problem at the line of `path`, which is empty for the whole manifest.
    pub(super) fn problem(&self, path: &str, message: impl ToString) -> Problem {
        Problem::new(&self.file, Some(self.document.line_of(path)), message.to_string())
    }

    pub(super) fn is_crd(&self) -> bool {
        self.group_kind() == (CRD.group(), CRD.kind)
    }

    /// The name that a cluster would give it. The API server ends a generated one in five random characters.
    pub(super) fn stored_name(&self) -> Cow<'_, str> {
        match self.is_generated {
            true => format!("{:.58}xxxxx", self.name).into(),
            false => Cow::Borrowed(&self.name),
        }
    }

    /// The API group and the kind.
    pub(super) fn group_kind(&self) -> (&str, &str) {
        (split_api_version(&self.api_version).0, &self.kind)
    }

    /// Gives an item of a typed list its `apiVersion` and `kind`.
    pub(super) fn add_type(&self, root: Node<'_>, edits: &mut Edits) -> Result<(), json::Error> {
        if self.is_bare {
            edits.set(root, "apiVersion", quote(&self.api_version))?;
            edits.set(root, "kind", quote(&self.kind))?;
        }
        Ok(())
    }
}
