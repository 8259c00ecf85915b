//! Finding the customizations in files and folders.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use tidewaiter::json::Node;
use tidewaiter::offline::yaml;

use crate::{input, terminal};

const KIND: &str = "ResourceInterpreterCustomization";

/// A customization and the file that it is from.
pub struct Customization {
    pub file: String,
    pub document: yaml::Document,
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
            if object.field("kind").is_ok_and(|kind| kind.is(KIND)) {
                for repeated in document.repeated_keys() {
                    let (line, key) = (repeated.line, &repeated.path);
                    terminal::warning(format_args!(
                        "{file}:{line}: {key} is repeated, and the last one counts"
                    ));
                }
                found.push(Customization { file: file.clone(), document });
            } else if named {
                terminal::warning(format_args!("{file}:{}: skipped, as it is no {KIND}", document.line()));
            }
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
