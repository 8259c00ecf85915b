//! Where Kubernetes' own workloads keep their Pod template.

use std::sync::LazyLock;

use super::kinds::{KINDS, WorkloadKind};

/// The keys that lead from an object of one of Kubernetes' own kinds to its `PodTemplateSpec`.
pub fn template_path(group: &str, kind: &str) -> Option<&'static [&'static str]> {
    static PATHS: LazyLock<Vec<(&WorkloadKind<'_>, Vec<&str>)>> = LazyLock::new(|| {
        KINDS.iter().filter_map(|row| Some((row, row.native_template()?.split('.').collect()))).collect()
    });
    PATHS.iter().find(|(row, _)| row.resource.is(group, kind)).map(|(_, path)| path.as_slice())
}
