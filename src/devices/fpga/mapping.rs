//! AcceleratorFunction and FpgaRegion objects, and the real names that they stand for.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::devices::{Meaning, Target};
use crate::json::{Error, Node};
use crate::k8s::{ApiResource, names};

pub const API_VERSION: &str = "fpga.intel.com/v2";
pub const FUNCTION: &str = "AcceleratorFunction";
pub const REGION: &str = "FpgaRegion";
pub const RESOURCES: &[ApiResource<'_>] = &[
    ApiResource::new(API_VERSION, FUNCTION, "acceleratorfunctions"),
    ApiResource::new(API_VERSION, REGION, "fpgaregions"),
];

/// Who programs the card.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// The operator, beforehand.
    Af,
    /// A runtime hook, when the container is created.
    Region,
    /// The workload.
    RegionDevel,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Af => "af",
            Self::Region => "region",
            Self::RegionDevel => "regiondevel",
        }
    }
}

/// A valid mapping.
#[derive(Debug, Clone)]
pub struct Mapping<'a> {
    pub mode: Mode,
    pub interface_id: Cow<'a, str>,
    /// Empty for an FpgaRegion.
    pub afu_id: Cow<'a, str>,
    /// The node's resource, without `fpga.intel.com/`.
    pub real_name: String,
}

/// A path in a mapping and what is wrong there.
pub type Fault = (&'static str, &'static str);

impl<'a> Mapping<'a> {
    /// Reads an object of `kind`: the mapping, or all of its faults.
    pub fn read(kind: &str, object: Node<'a>) -> Result<Result<Self, Vec<Fault>>, Error> {
        let [interface_id, afu_id, mode] = object.field("spec")?.fields(["interfaceId", "afuId", "mode"])?;
        let mut faults = Vec::new();
        let interface_id = interface_id.text()?;
        if !is_id(&interface_id, 8..=32) {
            faults.push(("spec.interfaceId", "expected 8 to 32 lower-case hex digits"));
        }
        let (afu_id, mode) = match kind {
            REGION => ("".into(), Mode::RegionDevel),
            _ => {
                let afu_id = afu_id.text()?;
                if !is_id(&afu_id, 8..=40) {
                    faults.push(("spec.afuId", "expected 8 to 40 lower-case hex digits"));
                }
                let mode = mode.text()?;
                if mode != "af" && mode != "region" {
                    faults
                        .push(("spec.mode", "expected af or region; for regiondevel, create an FpgaRegion"));
                }
                (afu_id, if mode == "af" { Mode::Af } else { Mode::Region })
            }
        };
        let real_name = match mode {
            Mode::Af if faults.is_empty() => {
                af_name(&interface_id, &afu_id).map_err(|fault| faults.push(fault)).unwrap_or_default()
            }
            _ => ["region-", &interface_id].concat(),
        };
        // An object that has only a generateName is judged again once it has a name.
        let name = object.at(&["metadata", "name"])?.text()?;
        if !names::is_label_value(&name) {
            faults.push((
                "metadata.name",
                "the name becomes a resource name, so use at most 63 letters, digits, '-' and '.'",
            ));
        } else if is_real_name(&name) && (name != real_name || mode == Mode::Region) {
            faults.push((
                "metadata.name",
                "the name looks like a node's own resource, which is never translated; choose another",
            ));
        }
        Ok(if faults.is_empty() { Ok(Self { mode, interface_id, afu_id, real_name }) } else { Err(faults) })
    }

    /// Its alias only renames the resource.
    pub fn meaning(&self) -> Meaning {
        let target = Target::Resource([super::PREFIX, &self.real_name].concat());
        Meaning {
            target,
            factor: 1,
            keeps_name: false,
            extras: Vec::new(),
            runtime_class: String::new(),
            annotations: Vec::new(),
        }
    }
}

/// The JSON Schema of the mappings in the settings.
#[cfg(feature = "offline")]
pub fn schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    use crate::k8s::schema::{DNS_LABEL, NAME, optional, whole};

    let text = |pattern: String| serde_json::json!({"type": "string", "pattern": pattern});
    let function =
        serde_json::json!({"afuId": text(whole("[0-9a-f]{8,40}")), "mode": text(whole("af|region"))});
    schemars::json_schema!({"type": "array", "items": {
        "type": "object",
        "required": ["kind", "metadata", "spec"],
        "properties": {
            "apiVersion": {"enum": [API_VERSION, null]},
            "kind": {"enum": [FUNCTION, REGION]},
            "metadata": {"type": "object", "required": ["name"], "properties": {"name": text(whole(NAME)), "namespace": text(optional(DNS_LABEL))}},
            "spec": {"type": "object", "required": ["interfaceId"], "properties": {"interfaceId": text(whole("[0-9a-f]{8,32}"))}},
        },
        "if": {"properties": {"kind": {"const": FUNCTION}}},
        "then": {"properties": {"spec": {"required": ["afuId", "mode"], "properties": function}}},
    }})
}

fn is_id(text: &str, digits: RangeInclusive<usize>) -> bool {
    digits.contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// `af-<I3>.<A3>.<base64 of both ids>`, for ids that are known to be hex.
fn af_name(interface_id: &str, afu_id: &str) -> Result<String, Fault> {
    let odd = ("spec.afuId", "in af mode, interfaceId and afuId together need an even number of digits");
    let encoded = URL_SAFE_NO_PAD.encode(hex::decode([interface_id, afu_id].concat()).map_err(|_| odd)?);
    if encoded.ends_with(['-', '_']) {
        return Err((
            "spec.afuId",
            "in af mode these ids give a resource name that ends in '-' or '_', which is invalid; use region mode",
        ));
    }
    Ok(["af-", &interface_id[..3], ".", &afu_id[..3], ".", &encoded].concat())
}

/// Whether a name, without `fpga.intel.com/`, has the form of a node's resource.
pub fn is_real_name(name: &str) -> bool {
    if let Some(interface_id) = name.strip_prefix("region-") {
        return is_id(interface_id, 8..=32);
    }
    let Some(mut parts) = name.strip_prefix("af-").map(|rest| rest.splitn(3, '.')) else { return false };
    let (Some(interface), Some(afu), Some(encoded)) = (parts.next(), parts.next(), parts.next()) else {
        return false;
    };
    is_id(interface, 3..=3)
        && is_id(afu, 3..=3)
        && (11..=48).contains(&encoded.len())
        // In a name given by a person, the last part would not start with the digits that the first repeats.
        && URL_SAFE_NO_PAD.decode(encoded).is_ok_and(|ids| hex::encode(ids).starts_with(interface))
}
