//! The interface behind `spec.type`. A new type implements [`HookType`] and joins [`TYPES`].

use super::legacy;
use super::shell::Shell;
use crate::suggest::quoted;

/// A way to turn a hook's `spec.data` into work on a host.
pub trait HookType {
    /// The value of `spec.type`.
    fn name(&self) -> &'static str;

    /// Why `data` cannot run, and what to do about it.
    fn check(&self, data: &str) -> Result<(), &'static str>;

    /// The bash text that does the work. It starts in the working directory, as root, with the env set.
    fn script(&self, data: &str) -> String;
}

const TYPES: [&dyn HookType; 1] = [&Shell];

/// The type with exactly this name. The error says what to write instead.
pub fn named(name: &str) -> Result<&'static dyn HookType, String> {
    TYPES.into_iter().find(|known| known.name() == name).ok_or_else(|| {
        let known = TYPES.map(|known| known.name()).join(" or ");
        let (fault, replacement) = match legacy::hook_type(name) {
            Some(replacement) => {
                (format!("the type {} is from before sealer 0.9", quoted(name)), replacement)
            }
            None if name.is_empty() => ("there is no type".into(), known.as_str()),
            None => (format!("unknown type {}", quoted(name)), known.as_str()),
        };
        format!("{fault}, so sealer aborts every operation; use {replacement}")
    })
}
