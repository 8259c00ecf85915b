//! A temporary folder in which the command runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Project(TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Writes each document on one line, with `---` lines between them. Document n is on line 2n - 1.
    pub fn write_documents(&self, name: &str, documents: &[Value]) {
        self.write(name, &documents.iter().map(Value::to_string).collect::<Vec<_>>().join("\n---\n"));
    }

    /// `tidewaiter hooks` with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tidewaiter"));
        command.arg("hooks").args(arguments.split(' ')).current_dir(self.root()).env("NO_COLOR", "1");
        command
    }

    pub fn hooks(&self, arguments: &str) -> Output {
        self.hooks_with_input("", arguments)
    }

    pub fn hooks_with_input(&self, input: &str, arguments: &str) -> Output {
        let output =
            self.command(arguments).stdin(File::open(self.write("input", input)).unwrap()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            errors: text(output.stderr),
        }
    }
}
