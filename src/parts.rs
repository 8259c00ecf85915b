//! The list of parts, and what follows from it: dispatch, queries and the check of the settings.

mod exceptions;
#[cfg(feature = "offline")]
pub mod facts;
#[cfg(feature = "offline")]
pub mod schema;

#[cfg(feature = "offline")]
pub use exceptions::ending_soon;

use crate::admission::{self, Context, Failure, Findings, Part, Resources, Route, Section, Settings};
use crate::json::{Error, Node};
use crate::suggest;

/// Parts that want the same request judge it in this order, so caps see a Pod after its translation.
const PARTS: &[Part] = &[
    crate::devices::PART,
    crate::crd_approval::PART,
    crate::pods::PART,
    crate::interpreter::PART,
    crate::workloads::PART,
    crate::hooks::PART,
];

pub(crate) fn sections() -> impl Iterator<Item = &'static Section> {
    PARTS.iter().flat_map(|part| part.sections).chain([
        &exceptions::SECTION,
        &admission::deadline::SECTION,
        &admission::access::SECTION,
    ])
}

/// Hands the request to each part that wants it, and then applies the exceptions.
pub fn judge(cx: Context<'_>, out: &mut Findings) {
    if cx.is_validation_copy() {
        return;
    }
    if let Err(failure) = dispatch(cx, out) {
        out.fail(failure);
    }
    if out.has_denials() {
        admission::exceptions::apply(cx, out);
    }
}

fn dispatch(cx: Context<'_>, out: &mut Findings) -> Result<(), Failure> {
    let (mut is_wanted, mut fallbacks) = (false, Vec::<&Route>::new());
    for part in PARTS {
        for route in part.routes.iter().filter(|route| route.matches(&cx)) {
            if !matches!(route.resources, Resources::Others) {
                is_wanted = true;
                (route.check)(cx, out)?;
            } else if !is_wanted {
                fallbacks.push(route);
            }
        }
    }
    fallbacks.into_iter().filter(|_| !is_wanted).try_for_each(|route| (route.check)(cx, out))
}

/// The JSON text that answers a raw query. `now` is in seconds since the Unix epoch.
pub fn answer(request: Node<'_>, settings: Settings<'_>, now: i64) -> Result<String, Error> {
    let queries = || PARTS.iter().flat_map(|part| part.queries);
    let field = request.require("query")?;
    let name = field.text()?;
    let Some(query) = queries().find(|query| query.name == name) else {
        let hint = suggest::hint(&name, &Vec::from_iter(queries().map(|query| query.name)));
        return Err(field.error(format_args!("unknown value {}; {hint}", suggest::quoted(&name))));
    };
    (query.answer)(request, settings, now)
}

/// Everything that is wrong with `settings`.
pub fn check_settings(settings: Node<'_>) -> Vec<Error> {
    let entries = match settings.entries() {
        Ok(entries) => entries,
        Err(error) => return vec![error],
    };
    let mut problems = Vec::new();
    for (key, value) in entries {
        if Settings::SWITCHES.contains(&&*key) {
            problems.extend(value.bool().err());
        } else if let Some(section) = sections().find(|section| section.key == key) {
            if !value.is_empty() {
                (section.check)(value, Settings::unchecked(settings), &mut problems);
            }
        } else {
            let keys = Settings::SWITCHES.into_iter().chain(sections().map(|section| section.key));
            let hint = suggest::hint(&key, &Vec::from_iter(keys));
            problems.push(value.error(format_args!("unknown key; {hint}")));
        }
    }
    problems
}

/// What the parts point out about `settings`, which are valid.
#[cfg(feature = "offline")]
pub fn advice(settings: Node<'_>, now: i64) -> Vec<String> {
    let settings = Settings::unchecked(settings);
    PARTS.iter().flat_map(|part| (part.advice)(settings)).chain(exceptions::advice(settings, now)).collect()
}

/// The `apiVersion` and `kind` of the stored objects that `settings` concern. A kind may come more than once.
#[cfg(feature = "offline")]
pub fn stored_kinds(settings: Node<'_>, host: &dyn crate::host::Host) -> Vec<(String, String)> {
    let settings = Settings::unchecked(settings);
    let mut kinds = Vec::new();
    for part in PARTS {
        if let Some(own) = part.stored_kinds {
            kinds.extend(own(settings, host));
        } else if !settings.section(part.name).get("mode").is("ignore") {
            let routes = part.routes.iter().filter(|route| route.subresource.is_empty());
            let creates = routes.filter(|route| route.operations.contains(&admission::Operation::Create));
            kinds.extend(creates.flat_map(facts::resources).map(|resource| resource.names()));
        }
    }
    kinds
}
