//! Everything that is wrong with the loaded files.

use std::collections::HashMap;

use super::{Diagnostic, Severity, Source, Sources};
use crate::hooks::{self, Cluster, ExtraEnv, Plugin};
use crate::json;

impl Sources {
    /// The problems of the files, the Cluster and each hook, sorted by file and line.
    pub fn lint(&self) -> Result<Vec<Diagnostic>, json::Error> {
        let mut all = self.diagnostics.clone();
        let parsed = self.cluster.as_ref().map(|source| source.document.parse()).transpose()?;
        let mut cluster = None;
        if let Some((source, parsed)) = self.cluster.as_ref().zip(parsed.as_ref()) {
            match Cluster::read(parsed.root(), &ExtraEnv::default()) {
                Ok(read) => {
                    all.extend(
                        read.lint().into_iter().map(|text| source.diagnostic(Severity::Warning, "", text)),
                    );
                    cluster = Some(read);
                }
                Err(error) => all.push(source.error(&error)),
            }
        }

        let mut firsts = HashMap::new();
        for source in &self.plugins {
            let parsed = source.document.parse()?;
            let mut found = Vec::new();
            for finding in hooks::lint(parsed.root()) {
                let severity = if finding.denial.is_some() { Severity::Error } else { Severity::Warning };
                found.push(source.diagnostic(severity, &finding.field, finding.message));
            }
            if let Ok(plugin) = source.plugin(parsed.root()) {
                let warning = cluster.as_ref().and_then(|cluster| hooks::lint_scope(&plugin, cluster));
                found.extend(warning.map(|text| source.diagnostic(Severity::Warning, "spec.scope", text)));
                found.extend(duplicate(source, &plugin, &mut firsts));
            }
            let hook = hooks::name_of(parsed.root()).ok().map(String::from);
            all.extend(found.into_iter().map(|diagnostic| Diagnostic { hook: hook.clone(), ..diagnostic }));
        }
        all.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Ok(all)
    }
}

/// A warning if an earlier hook has the same name and phase. `firsts` holds the first hook of each name in each phase.
fn duplicate<'a>(
    source: &'a Source,
    plugin: &Plugin<'_>,
    firsts: &mut HashMap<(String, &'static str), &'a Source>,
) -> Option<Diagnostic> {
    let mut earlier = None;
    for phase in plugin.phases() {
        let first = *firsts.entry((plugin.name().into(), phase.name())).or_insert(source);
        if !std::ptr::eq(first, source) {
            earlier.get_or_insert((phase, &first.file, first.document.line()));
        }
    }
    let (phase, file, line) = earlier?;
    let message = format!(
        "the hook at {file}:{line} has the same name in {phase}: both run, in no promised order; rename one"
    );
    Some(source.diagnostic(Severity::Warning, "metadata.name", message))
}
