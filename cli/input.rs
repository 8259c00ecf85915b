//! Files, folders and standard input.

use std::collections::{HashSet, VecDeque};
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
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
        crate::terminal::note("reading standard input; end it with Ctrl-D");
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

/// The policies in files of settings, of the chart's values or of policy resources. No file gives the default settings.
pub fn policy(paths: &[PathBuf]) -> Result<Policy, Vec<Problem>> {
    let files = paths.iter().map(|path| Ok((name(path), bytes(path)?))).collect::<Result<Vec<_>, _>>();
    let files = files.map_err(|problem| vec![problem])?;
    for (name, _) in
        files.iter().filter(|(_, bytes)| yaml::read(bytes).is_ok_and(|documents| documents.is_empty()))
    {
        crate::terminal::warning(format_args!("{name} is empty, so the default settings apply"));
    }
    Policy::read_all(&Vec::from_iter(files.iter().map(|(name, bytes)| (&**name, &**bytes))))
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    Ok(bytes(path)?)
}

/// The documents of a file. An error reads `file:line:column: cause`.
pub fn documents(path: &Path) -> anyhow::Result<Vec<yaml::Document>> {
    Ok(yaml::read(&read(path)?).map_err(|error| Problem::unreadable(&name(path), error))?)
}

/// The document of a file that must have exactly one.
pub fn document(path: &Path) -> anyhow::Result<yaml::Document> {
    let document = yaml::read_one(&read(path)?).map_err(|error| Problem::unreadable(&name(path), error))?;
    document.with_context(|| format!("{} is empty", name(path)))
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
    files_except(paths, |_| false)
}

/// Like [`files`], without the files and folders that are excluded.
pub fn files_except(paths: &[PathBuf], is_excluded: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut files, mut folders, mut has_links) = (Vec::new(), HashSet::new(), false);
    // Links can lead to one folder in many ways. They wait here, so that a file is found by its real path first.
    let mut pending = VecDeque::from_iter(paths.iter().filter(|path| !is_excluded(path)).cloned());
    let mut is_new = |folder: &Path| folder.canonicalize().map_or(true, |folder| folders.insert(folder));
    while let Some(path) = pending.pop_front() {
        if is_stdin(&path) || !path.is_dir() {
            files.push(path);
            continue;
        }
        if !is_new(&path) {
            continue;
        }
        let is_wanted = |entry: &DirEntry| {
            !entry.file_name().as_encoded_bytes().starts_with(b".")
                && !is_excluded(entry.path())
                && (!entry.file_type().is_dir() || is_new(entry.path()))
        };
        for entry in WalkDir::new(&path).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            match entry {
                Ok(link) if link.path_is_symlink() => {
                    let target = link.path();
                    if target.is_dir() || has_extension(target) && (target.is_file() || !target.exists()) {
                        has_links = true;
                        pending.push_back(link.into_path());
                    }
                }
                Ok(entry) if entry.file_type().is_file() && has_extension(entry.path()) => {
                    files.push(entry.into_path());
                }
                Ok(_) => {}
                Err(error) => files.extend(error.path().map(Path::to_owned)),
            }
        }
    }
    // A single path with no links gives no duplicates, so this common case skips the calls to `canonicalize`.
    if paths.len() > 1 || has_links {
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    }
    files
}

/// The YAML and JSON files that git tracks in the current folder and below.
pub fn tracked_files() -> anyhow::Result<Vec<PathBuf>> {
    let listed = Command::new("git").args(["ls-files", "-z"]).output().context("cannot run git")?;
    ensure!(listed.status.success(), "git ls-files: {}", String::from_utf8_lossy(&listed.stderr).trim());
    let names = String::from_utf8_lossy(&listed.stdout);
    Ok(names.split('\0').map(PathBuf::from).filter(|path| has_extension(path) && path.is_file()).collect())
}

/// Whether a file of this name is read in a folder.
pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
