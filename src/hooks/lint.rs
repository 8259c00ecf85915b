//! What is wrong with one Plugin object.
//!
//! Each problem is a separate finding, and its text does not depend on the rest of the object. Admission
//! relies on this: it compares the findings before and after an update to see which problems are new.

use std::borrow::Cow;

use super::fields::{members, name_of, text};
use super::plugin::SPEC_KEYS;
use super::{Cluster, Phase, Plugin, hook_type, legacy, scope};
use crate::admission::{Code, Finding};
use crate::json::{Error, Node};
use crate::suggest::{self, quoted};

/// All 13 phases together take under 200 bytes.
const MAX_ACTION: usize = 2048;

/// The most unknown keys that are reported for one object.
const MAX_UNKNOWN_KEYS: usize = 16;

type ReadText = for<'a> fn(Node<'a>) -> Result<Cow<'a, str>, Error>;

/// Judges a document of a file that sealer loads.
pub fn lint(object: Node<'_>) -> Vec<Finding> {
    Report::of(object, text)
}

/// Judges an object at admission. Unlike [`lint`], it refuses a number where a string is expected.
pub fn lint_stored(object: Node<'_>) -> Vec<Finding> {
    Report::of(object, |value| value.text().and_then(|_| text(value)))
}

/// Judges `spec.action` alone.
pub fn lint_action(action: &str) -> Vec<Finding> {
    let mut report = Report::default();
    report.action(action);
    report.0
}

/// A warning if the hook runs on hosts, and its scope names a role that no host of `cluster` has.
pub fn lint_scope(plugin: &Plugin<'_>, cluster: &Cluster<'_>) -> Option<String> {
    if plugin.phases().any(Phase::is_host_phase) {
        scope::unmatched_roles(&plugin.scope, cluster)
    } else {
        None
    }
}

#[derive(Default)]
struct Report(Vec<Finding>);

impl Report {
    fn of(object: Node<'_>, read: ReadText) -> Vec<Finding> {
        let mut report = Self::default();
        report.object(object, read);
        report.0
    }

    fn object(&mut self, object: Node<'_>, read: ReadText) -> Option<()> {
        let [version, spec] = self.read("", members(object, ["apiVersion", "spec"]))?;
        self.read("metadata.name", name_of(object));
        if let Some(version) = self.read("apiVersion", text(version)) {
            self.api_version(&version);
        }

        let [type_name, action, scope, data] = self.read("spec", members(spec, SPEC_KEYS))?;
        self.other_keys(spec);
        let type_name = self.read("spec.type", read(type_name));
        let action = self.read("spec.action", read(action));
        let scope = self.read("spec.scope", read(scope));
        let data = self.read("spec.data", read(data));

        let hook_type = type_name.map(|name| hook_type::named(&name));
        if let Some(Err(fault)) = &hook_type {
            self.deny("spec.type", fault);
        }
        if let Some(action) = &action {
            self.action(action);
        }
        if let (Some(action), Some(scope)) = (&action, &scope) {
            self.scope(action, scope);
        }
        // The fix for an unknown type is most likely SHELL, so check its data as a script.
        let hook_type = hook_type.and_then(Result::ok).unwrap_or(&super::shell::Shell);
        if let Err(fault) = hook_type.check(&data?) {
            self.deny("spec.data", fault);
        }
        Some(())
    }

    fn api_version(&mut self, version: &str) {
        let group = version.split('/').next().unwrap_or_default();
        if group != "sealer.io" && super::is_sealer_group(group) {
            self.warn(
                "apiVersion",
                &format!("{group} is from before sealer 0.9, which still accepts it; use \"sealer.io/v1\""),
            );
        }
    }

    fn other_keys(&mut self, spec: Node<'_>) {
        let mut unknown = 0;
        for (key, value) in spec.entries_or_empty() {
            if value.is_null() || SPEC_KEYS.iter().any(|known| known.eq_ignore_ascii_case(&key)) {
                continue;
            }
            if legacy::is_selector(&key) {
                let spelling = if key == "true" { "\"on\" (which YAML 1.1 reads as true)" } else { "\"on\"" };
                let advice = "use \"scope\", which takes roles only, such as \"master|node\"";
                self.deny(
                    "spec.on",
                    &format!("{spelling} is from before sealer 0.9 and is ignored; {advice}"),
                );
            } else if unknown < MAX_UNKNOWN_KEYS {
                unknown += 1;
                let hint = suggest::hint(&key, &SPEC_KEYS);
                self.warn("spec", &format!("sealer ignores the unknown key {}; {hint}", quoted(&key)));
            }
        }
    }

    fn action(&mut self, action: &str) {
        const FIELD: &str = "spec.action";
        if action.len() > MAX_ACTION {
            return self
                .deny(FIELD, &format!("too long: the limit is {MAX_ACTION} bytes; name each phase once"));
        }
        let mut seen = Vec::new();
        for piece in action.split('|').filter(|piece| !piece.is_empty()) {
            match (Phase::named(piece), seen.contains(&piece)) {
                (Some(phase), true) => {
                    self.warn(FIELD, &format!("{phase} is repeated, so the hook runs again; name it once"));
                }
                (None, false) => self.deny(FIELD, &not_a_phase(piece)),
                _ => {}
            }
            seen.push(piece);
        }
        if seen.is_empty() {
            let phases = Phase::ALL.map(Phase::name).join(", ");
            self.deny(FIELD, &format!("there is no phase, so the hook never runs; use one of {phases}"));
        }
    }

    fn scope(&mut self, action: &str, scope: &str) {
        const FIELD: &str = "spec.scope";
        let is_empty = scope::roles(scope).next().is_none();
        // Also count a phase with spaces around it, so that the user sees both problems at once.
        let named = |phase: &Phase| action.split('|').any(|piece| piece.trim() == phase.name());
        let mut has_host_phase = false;
        for phase in Phase::ALL.into_iter().filter(named) {
            has_host_phase |= phase.is_host_phase();
            match (phase.is_host_phase(), is_empty) {
                (true, true) => self.deny(FIELD, &scope::missing(phase)),
                (false, false) => self.warn(FIELD, &scope::ignored(phase)),
                _ => {}
            }
        }
        if has_host_phase {
            let mistakes = scope::roles(scope).filter_map(|role| Some((role, scope::advice_for_role(role)?)));
            for (role, advice) in mistakes.take(scope::MAX_ROLES_IN_MESSAGE) {
                let role = quoted(role);
                self.warn(
                    FIELD,
                    &format!("{role} selects no host unless one has exactly that role; {advice}"),
                );
            }
        }
    }

    /// The value, or `None` after reporting that `field` cannot be read.
    fn read<T>(&mut self, field: &str, value: Result<T, Error>) -> Option<T> {
        if let Err(error) = &value {
            self.add(Some(Code::Unreadable), field, error.message());
        }
        value.ok()
    }

    fn deny(&mut self, field: &str, message: &str) {
        self.add(Some(Code::Forbidden), field, message);
    }

    fn warn(&mut self, field: &str, message: &str) {
        self.add(None, field, message);
    }

    fn add(&mut self, denial: Option<Code>, field: &str, message: &str) {
        let (rule, field, message) = ("hooks".into(), field.into(), message.into());
        let finding = Finding { rule, field, message, denial, ..Finding::default() };
        if !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }
}

/// The message for an entry of `spec.action` that is not a phase.
fn not_a_phase(piece: &str) -> String {
    let (name, shown) = (piece.trim(), quoted(piece));
    if let Some(replacement) = legacy::action(name) {
        format!("{} is from before sealer 0.9 and never runs; use {replacement}", quoted(name))
    } else if Phase::named(name).is_some() {
        format!("{shown} never runs, because sealer does not trim the spaces around a phase; use \"{name}\"")
    } else if name.is_empty() {
        format!("{shown} is only spaces, which is no phase; remove it")
    } else if name.split([',', ' ', ';']).filter_map(Phase::named).count() > 1 {
        format!(
            "{shown} is read as one unknown phase and never runs; separate phases with \"|\" and no spaces"
        )
    } else {
        format!("unknown phase {shown} never runs; {}", suggest::hint(name, &Phase::ALL.map(Phase::name)))
    }
}
