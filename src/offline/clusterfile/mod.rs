//! A Clusterfile and the files of a plugin folder: loaded as sealer loads them, linted and planned.

mod diagnostic;
mod lint;
mod plan;
mod table;

pub use diagnostic::{Diagnostic, Severity};
pub use plan::{PlanError, PlanRequest};
pub use table::{HookPlan, HookStep, plan_table};

use crate::hooks::{Plugin, kind_of};
use crate::json::{self, Node};
use crate::offline::File;
use crate::offline::yaml::{self, Document};

/// The kinds that sealer reads from a Clusterfile. It ignores every other kind, and these too if the letter case differs.
const KINDS: [&str; 9] = [
    "Cluster",
    "Plugin",
    "Config",
    "Application",
    "InitConfiguration",
    "JoinConfiguration",
    "ClusterConfiguration",
    "KubeletConfiguration",
    "KubeProxyConfiguration",
];

/// The one of [`KINDS`] that differs from `kind` at most in letter case and surrounding space.
fn correct_spelling(kind: &str) -> Option<&'static str> {
    KINDS.into_iter().find(|known| known.eq_ignore_ascii_case(kind.trim()))
}

/// The kind that the author of `document` meant, if `kind` is a misspelling of it.
/// A document of an unknown kind that is a valid hook was meant to be a Plugin.
pub(super) fn intended_kind(kind: &str, document: Node<'_>) -> Option<&'static str> {
    let intended = correct_spelling(kind).or_else(|| Plugin::read(document).is_ok().then_some("Plugin"));
    intended.filter(|intended| *intended != kind)
}

/// A document that sealer uses.
struct Source {
    file: String,
    document: Document,
    is_from_folder: bool,
}

impl Source {
    /// A diagnostic about `field`, which is a path in the document or empty.
    fn diagnostic(&self, severity: Severity, field: &str, message: impl Into<String>) -> Diagnostic {
        let diagnostic = Diagnostic::new(severity, &self.file, message).at(self.document.line_of(field));
        Diagnostic { field: (!field.is_empty()).then(|| field.into()), ..diagnostic }
    }

    fn error(&self, error: &json::Error) -> Diagnostic {
        self.diagnostic(Severity::Error, error.path(), error.message())
    }

    /// Reads `root`, which is this document parsed, as a hook.
    fn plugin<'a>(&self, root: Node<'a>) -> Result<Plugin<'a>, json::Error> {
        let mut plugin = Plugin::read(root)?;
        plugin.is_from_folder = self.is_from_folder;
        Ok(plugin)
    }

    fn is_valid_hook(&self) -> bool {
        self.document.parse().is_ok_and(|parsed| self.plugin(parsed.root()).is_ok())
    }
}

/// The Cluster and the hooks of some files. Add the files in sealer's order: the plugin folder first.
#[derive(Default)]
pub struct Sources {
    cluster: Option<Source>,
    /// In load order.
    plugins: Vec<Source>,
    /// What was found wrong while loading.
    diagnostics: Vec<Diagnostic>,
}

impl Sources {
    /// Adds a file of a plugin folder.
    pub fn add_plugin_file(&mut self, file: File<'_>) {
        self.add_file(file, true);
    }

    /// Adds a Clusterfile.
    pub fn add_clusterfile(&mut self, file: File<'_>) {
        self.add_file(file, false);
    }

    /// Adds what the caller found wrong while it listed or read the files.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// How many hooks were loaded.
    pub fn hook_count(&self) -> usize {
        self.plugins.len()
    }

    fn add_file(&mut self, (file, bytes): File<'_>, is_from_folder: bool) {
        let documents = match read(bytes) {
            Ok(documents) => documents,
            Err(error) => {
                return self
                    .report(Diagnostic::new(Severity::Unreadable, file, error.message).at(error.line));
            }
        };
        if documents.is_empty() && !is_from_folder {
            self.report(Diagnostic::new(Severity::Warning, file, "the file holds no document"));
        }
        for document in documents {
            for key in document.repeated_keys() {
                let message = format!(
                    "the key is repeated, so its value on line {} is lost; remove one, or put \"---\" between documents",
                    key.earlier_line
                );
                let diagnostic = Diagnostic::new(Severity::Error, file, message).at(key.line);
                self.report(Diagnostic { field: Some(key.path.clone()), ..diagnostic });
            }
            let kind = document.parse().and_then(|parsed| Ok(kind_of(parsed.root())?.into_owned()));
            let source = Source { file: file.into(), document, is_from_folder };
            match kind {
                Err(error) => {
                    self.report(Diagnostic { severity: Severity::Unreadable, ..source.error(&error) })
                }
                Ok(kind) if is_from_folder => self.add_from_folder(&kind, source),
                Ok(kind) => self.add_from_clusterfile(&kind, source),
            }
        }
    }

    fn add_from_folder(&mut self, kind: &str, source: Source) {
        if !kind.eq_ignore_ascii_case("Plugin") {
            let fact = format!(
                "sealer takes every document in the plugin folder for a Plugin, this kind {kind:?} too"
            );
            if !source.is_valid_hook() {
                let message =
                    format!("{fact}, and aborts every operation as its type is not SHELL; move it elsewhere");
                return self.report(source.diagnostic(Severity::Fatal, "kind", message));
            }
            self.report(source.diagnostic(Severity::Warning, "kind", format!("{fact}; use \"Plugin\"")));
        }
        self.plugins.push(source);
    }

    fn add_from_clusterfile(&mut self, kind: &str, source: Source) {
        match (kind, correct_spelling(kind)) {
            ("Plugin", _) => self.plugins.push(source),
            ("Cluster", _) => {
                if let Some(earlier) = self.cluster.replace(source) {
                    let message = "sealer ignores this Cluster, because a later one replaces it; keep one";
                    self.report(earlier.diagnostic(Severity::Warning, "", message));
                }
            }
            (_, Some(known)) if known == kind => {}
            (_, Some(known)) => {
                let message =
                    format!("sealer ignores this document, as {kind:?} is no kind of its own; use {known:?}");
                self.report(source.diagnostic(Severity::Error, "kind", message));
            }
            (_, None) => {
                let (severity, advice) = match source.is_valid_hook() {
                    true => (Severity::Error, "the hook never runs unless it is \"Plugin\"".into()),
                    false => (Severity::Warning, format!("it reads only {}", KINDS.join(", "))),
                };
                let message = format!("sealer ignores this document, whose kind is {kind:?}; {advice}");
                self.report(source.diagnostic(severity, "kind", message));
            }
        }
    }
}

/// Like [`yaml::read`], but sealer's reader allows no content after `---` on the same line.
fn read(bytes: &[u8]) -> Result<Vec<Document>, yaml::Error> {
    let has_content_after_separator = |line: &str| {
        line.strip_prefix("---").map(str::trim).is_some_and(|rest| !rest.is_empty() && !rest.starts_with('#'))
    };
    if let Some(position) = yaml::decode(bytes)?.lines().position(has_content_after_separator) {
        let message = "sealer allows only a comment after \"---\" on its line; move or remove the rest";
        return Err(yaml::Error { line: position + 1, column: 1, message: message.into() });
    }
    yaml::read(bytes)
}
