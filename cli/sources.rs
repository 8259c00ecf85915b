//! The arguments that name manifests, settings and the objects of a cluster.

use std::path::PathBuf;

use clap::ValueHint;
use tidewaiter::offline::{Executor, Inputs, Loaded, parse_namespace};

use crate::input;
use crate::threads::Threads;

#[derive(clap::Args)]
pub struct Sources {
    /// Files, folders, or `-` for standard input. Mappings, customizations and other objects among
    /// them stand for the cluster
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Settings, or a ClusterAdmissionPolicy or AdmissionPolicy
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub settings: Option<PathBuf>,
    /// The namespace of objects that name none [default: default]
    #[arg(short, long, value_parser = parse_namespace)]
    pub namespace: Option<String>,
    /// More objects that stand for the cluster, and are not judged
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    cluster: Vec<PathBuf>,
    /// Pass over documents with no apiVersion and no kind, such as a chart's values
    #[arg(long)]
    skip_non_manifests: bool,
}

impl Sources {
    /// `old` are further paths that the command reads.
    pub fn ensure_one_stdin(&self, old: &[PathBuf]) -> anyhow::Result<()> {
        input::ensure_one_stdin(self.paths.iter().chain(&self.settings).chain(old).chain(&self.cluster))
    }

    /// `old` names the objects that the inputs update.
    pub fn load(&self, old: &[PathBuf]) -> Loaded {
        let (old, cluster) = (input::files(old), input::files(&self.cluster));
        // An input folder may contain the files of `-s`, `--old` and `--cluster`. They are not judged.
        let option_files: Vec<_> = self.settings.iter().chain(&old).chain(&cluster).collect();
        let is_option_file = |file: &PathBuf| {
            option_files.iter().any(|other| {
                file.file_name() == other.file_name() && file.canonicalize().ok() == other.canonicalize().ok()
            })
        };
        let mut inputs = input::files(&self.paths);
        inputs.retain(|file| !is_option_file(file) || self.paths.contains(file));
        Loaded {
            inputs: self.read(&inputs),
            input_names: self.paths.iter().map(|path| input::name(path)).collect(),
            old: self.read(&old),
            cluster: self.read(&cluster),
        }
    }

    fn read(&self, files: &[PathBuf]) -> Inputs {
        let threads = Threads::new("Reading", files.len());
        let read = |path: &PathBuf| match input::bytes(path) {
            Ok(bytes) => [Inputs::read_with((&input::name(path), &bytes), &threads)],
            Err(problem) => [problem.into()],
        };
        let mut inputs: Inputs = threads.flat_map(files, read).into_iter().collect();
        inputs.problems.retain(|problem| !(problem.is_foreign && self.skip_non_manifests));
        inputs
    }
}
