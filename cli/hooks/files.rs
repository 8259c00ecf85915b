//! Reading Clusterfiles, and the files of a plugin folder that sealer reads.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tidewaiter::hooks::kind_of;
use tidewaiter::offline::File;
use tidewaiter::offline::clusterfile::{Diagnostic, Severity, Sources};
use tidewaiter::offline::yaml::Document;
use walkdir::WalkDir;

use crate::input;

/// A file that sealer ignores is searched for hooks only up to this size.
const MAX_SEARCHED: u64 = 1 << 20;

/// Loads the plugin folders and then the Clusterfiles, which is sealer's order.
pub fn load(folders: &[PathBuf], clusterfiles: &[PathBuf]) -> Sources {
    let mut sources = Sources::default();
    for folder in folders {
        for path in plugin_files(folder, &mut sources) {
            read(&path, &mut sources, Sources::add_plugin_file);
        }
    }
    for path in clusterfiles {
        read(path, &mut sources, Sources::add_clusterfile);
    }
    sources
}

fn read(path: &Path, sources: &mut Sources, add: fn(&mut Sources, File<'_>)) {
    match input::bytes(path) {
        Ok(bytes) => add(sources, (&input::name(path), &bytes)),
        Err(error) => {
            sources.report(diagnostic(Severity::Unreadable, path, format!("cannot read the file: {error}")));
        }
    }
}

fn diagnostic(severity: Severity, path: &Path, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(severity, &input::name(path), message)
}

/// The files that sealer reads, in its order. Every other file in the folder is reported.
fn plugin_files(folder: &Path, sources: &mut Sources) -> Vec<PathBuf> {
    check_name(folder, sources);
    let entries = match entries(folder) {
        Ok(entries) => entries,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            sources.report(diagnostic(
                Severity::Warning,
                folder,
                "there is no such folder, so it adds no hooks",
            ));
            return Vec::new();
        }
        Err(error) => {
            sources.report(diagnostic(
                Severity::Unreadable,
                folder,
                format!("cannot read the folder: {error}"),
            ));
            return Vec::new();
        }
    };
    let (read, ignored): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| is_yaml(path));
    for path in ignored {
        if !path.is_dir() {
            sources.report(ignored_file(&path, "it reads only names that end in .yaml or .yml"));
            continue;
        }
        let inside = WalkDir::new(&path).sort_by_file_name().into_iter().flatten();
        let inside = inside.filter(|entry| !entry.path().is_dir());
        for entry in inside {
            sources.report(ignored_file(entry.path(), "it does not look into subfolders"));
        }
    }
    read
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries)
}

/// sealer also reads a file that is named `.yaml`, for which `Path::extension` gives `None`.
fn is_yaml(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
    name.ends_with(b".yaml") || name.ends_with(b".yml")
}

/// Reports a folder with the old name `plugin`: this folder, or one beside it.
fn check_name(folder: &Path, sources: &mut Sources) {
    let old = folder.with_file_name("plugin");
    if (folder.ends_with("plugin") || folder.ends_with("plugins")) && old.is_dir() {
        let message =
            "the folder name \"plugin\" is from before sealer 0.9 and is never read; use \"plugins\"";
        sources.report(diagnostic(Severity::Error, &old, message));
    }
}

/// An ignored file is an error if it holds a hook, and otherwise a warning.
fn ignored_file(path: &Path, why: &str) -> Diagnostic {
    let is_plugin = |document: &Document| {
        document
            .parse()
            .is_ok_and(|json| kind_of(json.root()).is_ok_and(|kind| kind.eq_ignore_ascii_case("Plugin")))
    };
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_SEARCHED);
    if is_small && input::documents(path).is_ok_and(|documents| documents.iter().any(is_plugin)) {
        let message = format!("sealer ignores this file, so its hooks never run: {why}; rename or move it");
        diagnostic(Severity::Error, path, message)
    } else {
        diagnostic(Severity::Warning, path, format!("sealer ignores this file: {why}"))
    }
}
