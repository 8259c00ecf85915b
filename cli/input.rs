//! Files, folders and standard input.

use std::collections::HashSet;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use tidewaiter::offline::{Policy, Problem, yaml};
use walkdir::{DirEntry, WalkDir};

/// The extensions of the files that are read in a folder. A file that is given by name may have any.
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Whether `path` is `-`.
pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of `path` in messages.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    if !is_stdin(path) {
        return Ok(Box::new(std::fs::File::open(path)?));
    }
    if std::io::stdin().is_terminal() {
        eprintln!("Reading standard input; end it with Ctrl-D.");
    }
    Ok(Box::new(std::io::stdin()))
}

/// Like [`read`], with an error that can go into a report.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    match open(path).and_then(|mut file| file.read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(Problem::new(&name(path), None, format!("cannot be read: {error}"))),
    }
}

/// The policy in a file of settings or of policy resources. No file gives the default settings.
pub fn policy(path: Option<&Path>) -> Result<Policy, Vec<Problem>> {
    let Some(path) = path else { return Ok(Policy::default()) };
    let policy = Policy::read((&name(path), &bytes(path).map_err(|problem| vec![problem])?))?;
    if policy.settings().next().is_none() {
        crate::terminal::warning(format_args!("{} is empty, so the default settings apply", name(path)));
    }
    Ok(policy)
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    Ok(bytes(path)?)
}

/// The documents of a file. An error reads `file:line:column: cause`.
pub fn documents(path: &Path) -> anyhow::Result<Vec<yaml::Document>> {
    yaml::read(&read(path)?).map_err(|error| located(path, &error))
}

/// The document of a file that must have exactly one.
pub fn document(path: &Path) -> anyhow::Result<yaml::Document> {
    let document = yaml::read_one(&read(path)?).map_err(|error| located(path, &error))?;
    document.with_context(|| format!("{} is empty", name(path)))
}

/// `error` as `file:line:column: cause`.
pub fn located(path: &Path, error: &yaml::Error) -> anyhow::Error {
    anyhow!("{}:{}:{}: {}", name(path), error.line, error.column, error.message)
}

/// Refuses a command line that gives `-` to two of its arguments.
pub fn ensure_one_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    ensure!(
        paths.into_iter().filter(|path| is_stdin(path)).count() < 2,
        "standard input can be read only once"
    );
    Ok(())
}

/// The files at `paths`, each once. Folders are searched in name order, without their hidden entries.
/// A path that cannot be searched is listed too, so that reading it reports the cause.
pub fn files(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths {
        if is_stdin(path) || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in
            WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() && has_extension(entry.path()) => {
                    files.push(entry.into_path());
                }
                Err(error) if error.loop_ancestor().is_none() => {
                    files.extend(
                        error.path().filter(|path| path.is_dir() || has_extension(path)).map(Path::to_owned),
                    );
                }
                _ => {}
            }
        }
    }
    // A single path gives no duplicates, so this common case skips the calls to `canonicalize`.
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    }
    files
}

fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
