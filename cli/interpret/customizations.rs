//! Finding the customizations in files and folders.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use tidewaiter::json::Node;
use tidewaiter::offline::yaml;

use crate::{input, terminal};

const API_VERSION: &str = "config.karmada.io/v1alpha1";
const KIND: &str = "ResourceInterpreterCustomization";

/// A customization and the file that it is from.
pub struct Customization {
    pub file: String,
    pub document: yaml::Document,
    /// What is wrong with its `kind` or `apiVersion`.
    pub misspelling: Option<String>,
}

/// The customizations at `paths`. Each path must have one, and other objects are skipped.
pub fn read(paths: &[PathBuf], recursive: bool) -> anyhow::Result<Vec<Customization>> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        for file in input::files(std::slice::from_ref(path)) {
            if recursive || file == *path || file.parent() == Some(path) {
                read_file(&file, file == *path, &mut found)?;
            }
        }
        let hint = if path.is_dir() && !recursive { "; add -R to read the folders inside it" } else { "" };
        ensure!(found.len() > before, "{} holds no {KIND}{hint}", input::name(path));
    }
    Ok(found)
}

fn read_file(path: &Path, named: bool, found: &mut Vec<Customization>) -> anyhow::Result<()> {
    let file = input::name(path);
    for document in input::documents(path)? {
        let parsed = document.parse()?;
        for object in objects(parsed.root()) {
            let document = document.part(object);
            if is_meant_as_customization(object) {
                for repeated in document.repeated_keys() {
                    let (line, key) = (repeated.line, &repeated.path);
                    terminal::warning(format_args!(
                        "{file}:{line}: {key} is repeated, and the last one counts"
                    ));
                }
                found.push(Customization { file: file.clone(), document, misspelling: misspelling(object) });
            } else if named {
                terminal::warning(format_args!("{file}:{}: skipped, as it is no {KIND}", document.line()));
            }
        }
    }
    Ok(())
}

/// Whether `object` has the kind of a customization, nearly that kind, or the fields of one.
fn is_meant_as_customization(object: Node<'_>) -> bool {
    let (kind, spec) = (object.get("kind").text_or_empty(), object.get("spec"));
    strsim::osa_distance(&kind.to_lowercase(), &KIND.to_lowercase()) <= 3
        || !spec.get("target").is_null() && !spec.get("customizations").is_null()
}

fn misspelling(object: Node<'_>) -> Option<String> {
    let (kind, version) = (object.get("kind"), object.get("apiVersion"));
    match kind.is(KIND) {
        false => Some(format!("kind: expected {KIND}")),
        true => (!version.is_null() && !version.is(API_VERSION))
            .then(|| format!("apiVersion: expected {API_VERSION}")),
    }
}

/// Fails if Karmada would not take one of them for a customization.
pub fn ensure_well_spelt(customizations: &[Customization]) -> anyhow::Result<()> {
    for Customization { file, document, misspelling } in customizations {
        if let Some(misspelling) = misspelling {
            anyhow::bail!("{file}:{}: {misspelling}", document.line());
        }
    }
    Ok(())
}

/// The items of a `List` or a plain list, or else the document itself.
pub fn objects(root: Node<'_>) -> Vec<Node<'_>> {
    let is_list = root.field("kind").and_then(Node::text).is_ok_and(|kind| kind.ends_with("List"));
    let items = root.field("items").ok().filter(|items| is_list && !items.is_null());
    items.unwrap_or(root).items().map_or_else(|_| vec![root], Iterator::collect)
}

/// The JSON text of each customization.
pub fn texts(customizations: &[Customization]) -> Vec<String> {
    customizations.iter().map(|customization| customization.document.json().into()).collect()
}
