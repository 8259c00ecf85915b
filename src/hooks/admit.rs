//! The admission of Plugin objects.

use serde::Deserialize;

use super::lint::lint_stored;
use crate::admission::Operation::{Create, Update};
use crate::admission::{
    self, Context, Denies, Failure, Findings, Mode, Part, Query, Resources, Route, Section,
};
use crate::json::{Document, Error, Node};
use crate::k8s::ApiResource;

pub(crate) const PART: Part = Part {
    name: SECTION,
    sections: &[Section::of::<Settings>(SECTION, check_settings).denying(Denies::AsSection)],
    routes: &[Route {
        name: "plugins",
        resources: Resources::These(PLUGINS),
        subresource: "",
        operations: &[Create, Update],
        check: admit,
    }],
    queries: &[Query { name: "hookPlan", answer: |request, _, _| super::answer::query(request) }],
    ..Part::EMPTY
};

const SECTION: &str = "hooks";

/// sealer 0.9 replaced the other two groups with the first.
pub(super) const PLUGINS: &[ApiResource<'_>] = &[
    ApiResource::new("sealer.io/*", "Plugin", "plugins"),
    ApiResource::new("sealer.aliyun.com/*", "Plugin", "plugins"),
    ApiResource::new("sealer.cloud/*", "Plugin", "plugins"),
];

/// The admission of sealer Plugin objects.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "Hooks"))]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// What becomes of a Plugin that sealer would skip or fail on.
    mode: Mode,
}

fn check_settings(section: Node<'_>, _: admission::Settings<'_>, problems: &mut Vec<Error>) {
    section.decode_strictly::<Settings>(problems);
}

fn admit(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let Settings { mode } = cx.settings.section(SECTION).decode()?;
    out.run_rule(SECTION, mode, |out| {
        // As a document of its own, so that paths start at the Plugin.
        let lint = |plugin: Node<'_>| Document::parse(plugin.raw()).map(|plugin| lint_stored(plugin.root()));
        let found = lint(cx.request.object()?)?;
        let old = cx.request.previous()?.map(lint).transpose()?.unwrap_or_default();
        for finding in found {
            match finding.denial {
                Some(code) if !old.contains(&finding) => out.deny_as(code, &finding.field, finding.message),
                _ => out.warn(&finding.field, finding.message),
            }
        }
        Ok(())
    });
    Ok(())
}
