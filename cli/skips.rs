//! The YAML files of a repository that are not manifests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tidewaiter::json::Node;

use crate::input;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const OTHER_NAMES: [&str; 2] = ["Chart.yaml", crate::test::FILE_NAME];

/// The keys of a kustomization that name patches and the like, each as a path or as an object with a `path`.
const PATCH_KEYS: [&str; 6] =
    ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "configurations", "transformers"];

/// Knows which of some files belong to Helm or Kustomize.
pub struct Skips {
    patches: HashSet<PathBuf>,
}

impl Skips {
    /// Reads the kustomization in each folder above one of `files`.
    pub fn new(files: &[PathBuf]) -> Self {
        let folders: HashSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let mut patches = HashSet::new();
        for (folder, name) in folders.into_iter().flat_map(|folder| KUSTOMIZATIONS.map(|name| (folder, name)))
        {
            let Ok(document) = input::document(&folder.join(name)) else { continue };
            let Ok(parsed) = document.parse() else { continue };
            let entries =
                PATCH_KEYS.iter().flat_map(|key| parsed.root().get(key).items().into_iter().flatten());
            let path = |entry: Node<'_>| {
                folder.join(&*entry.text().or(entry.get("path").text()).ok()?).canonicalize().ok()
            };
            patches.extend(entries.filter_map(path));
        }
        Self { patches }
    }

    /// Whether the file is a Chart.yaml, a kustomization, one of its patches or a file of test cases.
    pub fn is_no_manifest(&self, file: &Path) -> bool {
        KUSTOMIZATIONS.iter().chain(&OTHER_NAMES).any(|name| file.ends_with(name))
            || !self.patches.is_empty() && file.canonicalize().is_ok_and(|file| self.patches.contains(&file))
    }
}

/// Whether the file is a Helm template, which is not YAML until it is rendered.
pub fn is_chart_template(file: &Path) -> bool {
    file.ancestors()
        .any(|folder| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file())
}
