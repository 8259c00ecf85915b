//! The source file of a manifest that Helm or Kustomize has rendered.

use super::yaml;
use crate::json::Node;

/// The path in a section's `# Source:` line, which `helm template` writes before each document.
pub fn of_helm(section: &str) -> Option<&str> {
    let mut header = section
        .lines()
        .map(str::trim)
        .take_while(|line| line.is_empty() || line.starts_with('#') || line.starts_with("---"));
    header.find_map(|line| line.strip_prefix("# Source: "))
}

/// The path in the annotation that Kustomize writes with `buildMetadata: [originAnnotations]`. A remote file has none.
pub fn of_kustomize(metadata: Node<'_>) -> Option<String> {
    let annotation = metadata.get("annotations").get("config.kubernetes.io/origin");
    let origin =
        yaml::read_one(Some(annotation).filter(|text| !text.is_null())?.text().ok()?.as_bytes()).ok()??;
    let origin = origin.parse().ok()?;
    let [path, generator, repository] = origin.root().fields(["path", "configuredIn", "repo"]).ok()?;
    let path = if path.is_null() { generator } else { path };
    (repository.is_null() && !path.is_null()).then(|| path.text().ok().map(String::from))?
}
