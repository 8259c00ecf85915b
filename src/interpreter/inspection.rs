//! The state of each script of a customization, for `tidewaiter interpret --check`.

use super::Operation;
use super::customization::Customization;
use super::script::Engine;
use crate::host::Host;
use crate::json::{Error, Node};
use crate::{lua, suggest};

/// What the policy's checks make of one customization.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inspection {
    /// Such as `apps/v1 Deployment`.
    pub target: String,
    /// Every operation. If it has a script, that either compiles and defines its function, or has a fault.
    pub scripts: Vec<(Operation, Option<Result<(), String>>)>,
    /// Members of `spec.customizations` that belong to no operation, and so never run.
    pub unknown: Vec<Error>,
}

impl Inspection {
    /// Checks a `ResourceInterpreterCustomization`. Only the host's clock is used.
    pub fn of(object: Node<'_>, host: &dyn Host) -> Result<Self, Error> {
        let customization = Customization::read(object)?;
        let mut scripts = Vec::new();
        for operation in Operation::ALL {
            let state = match customization.script(operation)?.map(|script| Engine::new(host).check(&script))
            {
                Some(Err(error @ lua::Error::Internal(_))) => return Err(serde::de::Error::custom(error)),
                state => state.map(|checked| checked.map_err(|fault| fault.to_string())),
            };
            scripts.push((operation, state));
        }
        let fields = Operation::ALL.map(Operation::field);
        let mut unknown = Vec::new();
        for (key, member) in object.at(&["spec", "customizations"])?.sorted()? {
            if !fields.contains(&&*key) {
                unknown.push(member.error(format_args!("unknown key; {}", suggest::hint(&key, &fields))));
            } else if member.field("luaScript")?.is_null() {
                unknown.push(member.error("the key \"luaScript\" is missing"));
            }
        }
        Ok(Self { target: customization.target.to_string(), scripts, unknown })
    }
}
