//! The YAML files of a repository that are not manifests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tidewaiter::json::Node;
use tidewaiter::offline::yaml;

use crate::input;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The keys of a kustomization that name patches and the like, each as a path or as an object with a `path`.
#[rustfmt::skip]
const PATCH_KEYS: [&str; 7] =
    ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "configurations", "transformers", "crds"];

/// Knows which of some files belong to Helm or Kustomize.
pub struct Skips {
    /// What kustomizations name that is no resource.
    named: HashSet<PathBuf>,
}

impl Skips {
    /// Reads the kustomization in each folder above one of `files`.
    pub fn new(files: &[PathBuf]) -> Self {
        let parents = HashSet::<_>::from_iter(files.iter().filter_map(|file| file.parent()));
        let parents = Vec::from_iter(
            parents.iter().filter_map(|folder| Path::new(".").join(folder).canonicalize().ok()),
        );
        let (mut named, mut resources) = (HashSet::new(), HashSet::new());
        for folder in HashSet::<_>::from_iter(parents.iter().flat_map(|parent| parent.ancestors())) {
            let real = |path: String| folder.join(path).canonicalize().ok();
            for files in KUSTOMIZATIONS.iter().filter_map(|name| Kustomization::read(folder, name)) {
                named.extend(files.others.into_iter().filter_map(real));
                resources.extend(files.resources.into_iter().filter_map(real));
            }
        }
        named.retain(|file| !resources.contains(file));
        Self { named }
    }

    /// Whether the file is a Chart.yaml, a kustomization, one of its patches or a file of test cases.
    pub fn is_no_manifest(&self, file: &Path) -> bool {
        KUSTOMIZATIONS
            .iter()
            .chain(&["Chart.yaml"])
            .chain(&crate::test::FILE_NAMES)
            .any(|name| file.ends_with(name))
            || !self.named.is_empty() && file.canonicalize().is_ok_and(|file| self.named.contains(&file))
    }
}

/// The paths in a kustomization, from its folder.
struct Kustomization {
    resources: Vec<String>,
    others: Vec<String>,
}

impl Kustomization {
    fn read(folder: &Path, name: &str) -> Option<Self> {
        let document = yaml::read_one(&std::fs::read(folder.join(name)).ok()?).ok()??;
        let parsed = document.parse().ok()?;
        let root = parsed.root();
        let patches = PATCH_KEYS.iter().flat_map(|key| items(root, key));
        let mut others = Vec::from_iter(patches.chain([root.get("openapi")]).filter_map(path_of));
        let generators = ["configMapGenerator", "secretGenerator"].iter().flat_map(|key| items(root, key));
        // A generator's file is `path` or `key=path`.
        let sources = generators.flat_map(|generator| items(generator, "files")).filter_map(path_of);
        others.extend(sources.map(|source| source.rsplit('=').next().unwrap_or_default().into()));
        // A transformer's file names its patches from the same folder.
        let transformers = items(root, "transformers").filter_map(path_of);
        for transformer in
            transformers.flat_map(|path| input::documents(&folder.join(path)).unwrap_or_default())
        {
            let Ok(parsed) = transformer.parse() else { continue };
            others.extend(items(parsed.root(), "paths").chain([parsed.root()]).filter_map(path_of));
        }
        Some(Self { resources: items(root, "resources").filter_map(path_of).collect(), others })
    }
}

fn items<'a>(object: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    object.get(key).items_or_empty()
}

fn path_of(entry: Node<'_>) -> Option<String> {
    entry.text().or(entry.get("path").text()).ok().filter(|path| !path.is_empty()).map(String::from)
}

/// Whether the file is a Helm template, which is not YAML until it is rendered.
pub fn is_chart_template(file: &Path) -> bool {
    file.ancestors()
        .any(|folder| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file())
}

/// Whether a file holds no Kubernetes object. It need not be valid YAML, unless it mentions `apiVersion`.
pub fn is_of_another_tool(bytes: &[u8]) -> bool {
    // Such as Grafana's `apiVersion: 1`, or a chart's `kind: Deployment`.
    let is_foreign = |document: &yaml::Document| {
        document.parse().is_ok_and(|parsed| {
            let keys = parsed.root().fields([
                "apiVersion",
                "kind",
                "metadata",
                "spec",
                "items",
                "request",
                "object",
            ]);
            keys.is_ok_and(|[version, kind, rest @ ..]| {
                (version.is_null() || kind.is_null()) && rest.iter().all(|value| value.is_null())
            })
        })
    };
    yaml::decode(bytes).is_ok_and(|text| {
        let mut sections = yaml::sections(&text).into_iter();
        !text.contains("apiVersion")
            || sections.all(|section| section.read().is_ok_and(|all| all.iter().all(is_foreign)))
    })
}
