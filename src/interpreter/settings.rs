//! The `interpreters` section of the settings.

use serde::Deserialize;

use super::Operation;
use super::customization::Customization;
use super::script::Engine;
use crate::admission::{self, Mode};
use crate::host::NoCluster;
use crate::json::{Embedded, Error, Node};

/// Karmada resource interpreters, which teach the workload rules about further kinds.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "Interpreters"))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// What becomes of a ResourceInterpreterCustomization whose scripts are broken or conflict.
    pub mode: Mode,
    /// ResourceInterpreterCustomization objects, as they are. They come before the cluster's.
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::customization::schema"))]
    pub customizations: Vec<Embedded>,
    /// Also use the cluster's ResourceInterpreterCustomization objects.
    pub from_cluster: bool,
}

impl Settings {
    pub(super) fn read(section: Node<'_>) -> Result<Self, Error> {
        if section.is_null() { Ok(Self::default()) } else { section.decode() }
    }
}

/// Finds what is wrong with the section. Every script is compiled and must define its function.
pub fn check_settings(section: Node<'_>, _: admission::Settings<'_>, problems: &mut Vec<Error>) {
    let Some(settings) = section.decode_strictly::<Settings>(problems) else { return };
    let host = NoCluster::default();
    let engine = Engine::new(&host);
    for object in settings.customizations {
        match Customization::read(object.node(section)) {
            Ok(customization) => {
                for operation in Operation::ALL {
                    // The script that spent the budget has been reported, and the rest are not to blame.
                    if !engine.sandbox.is_spent() {
                        problems.extend(check(&customization, operation, &engine).err());
                    }
                }
            }
            Err(error) => problems.push(error),
        }
    }
}

fn check(customization: &Customization<'_>, operation: Operation, engine: &Engine<'_>) -> Result<(), Error> {
    let Some(script) = customization.script(operation)? else { return Ok(()) };
    engine.check(&script).map_err(|error| script.source.error(script.describe(error)))
}
