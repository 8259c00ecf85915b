//! The section `exceptions`, which may name the rules of every part.

use crate::admission::exceptions::{self, Exception};
use crate::admission::{Denies, Section, Settings};
use crate::json::{Error, Node};
#[cfg(feature = "offline")]
use crate::suggest::{self, quoted};

pub const SECTION: Section = Section::of::<Vec<Exception>>(exceptions::SECTION, check);

fn check(section: Node<'_>, all: Settings<'_>, problems: &mut Vec<Error>) {
    let mut names = Vec::new();
    for Section { key, denies, .. } in super::sections().filter(|section| section.denies != Denies::Never) {
        names.push(key.to_string());
        if *denies == Denies::ByRule {
            let rules = all.section(key).items_or_empty();
            names.extend(rules.filter_map(|rule| Some(format!("{key}/{}", rule.get("name").text().ok()?))));
        }
    }
    crate::workloads::check_ceilings(section, all, problems);
    exceptions::check_settings(section, &Vec::from_iter(names.iter().map(String::as_str)), problems);
}

/// Points out exceptions that have ended or cannot match.
#[cfg(feature = "offline")]
pub fn advice(settings: Settings<'_>, now: i64) -> Vec<String> {
    use crate::admission::Scope;

    let known_kinds = Vec::from_iter(super::facts::judged_resources().map(|resource| resource.kind));
    let mut advice = Vec::new();
    for source in settings.section(exceptions::SECTION).items_or_empty() {
        let Ok(exception) = source.decode::<Exception>() else { continue };
        let mut say = |what: &str| advice.push(format!("the exception {} {what}", quoted(&exception.reason)));
        if !exception.is_in_force(now) {
            say(&format!("ended at {}; remove it", exception.until));
        }
        if Scope::of_match(source).is_empty() {
            say(Scope::MATCHES_NOTHING);
        }
        let exceptions::Match { kind: kinds, name: names, .. } = &exception.matcher;
        for kind in kinds {
            let singular = kind
                .strip_suffix('s')
                .and_then(|stem| known_kinds.iter().find(|known| known.eq_ignore_ascii_case(stem)));
            if let Some(meant) = suggest::in_other_case(kind, &known_kinds).or(singular.copied()) {
                say(&format!("never matches the kind {}; write {meant}", quoted(kind)));
            }
        }
        for name in names.iter().filter(|name| name.strip_suffix('*').unwrap_or(name).contains('*')) {
            say(&format!("never matches the name {}, since only a final * is a wildcard", quoted(name)));
        }
        let mut device_sections = crate::devices::PART.sections.iter();
        let is_on_devices =
            device_sections.any(|section| exception.rules.iter().any(|rule| rule == section.key));
        let leaves_out_pods = kinds.iter().any(|kind| known_kinds.contains(&kind.as_str()))
            && !kinds.iter().any(|kind| kind == "Pod");
        if leaves_out_pods && exception.rules.iter().all(|rule| rule.starts_with(crate::pods::PART.name)) {
            say("never matches, since Pod rules judge only the kind Pod");
        }
        if is_on_devices && leaves_out_pods {
            say(
                "does not cover the Pods of these kinds, which the device checks judge too; match by namespace alone",
            );
        }
    }
    advice
}

/// A note for each exception that ends within two weeks. That is no fault of the settings.
#[cfg(feature = "offline")]
pub fn ending_soon(settings: Node<'_>, now: i64) -> Vec<String> {
    const TWO_WEEKS: i64 = 14 * 24 * 3600;
    let all = settings.get(exceptions::SECTION).items_or_empty().flat_map(Node::decode::<Exception>);
    let soon = all.filter(|one| one.is_in_force(now) && one.end() <= Some(now.saturating_add(TWO_WEEKS)));
    soon.map(|one| format!("the exception {} ends soon, at {}", quoted(&one.reason), one.until)).collect()
}
