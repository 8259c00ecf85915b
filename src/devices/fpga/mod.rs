//! `fpga.intel.com/` resources, with the names and env of Intel's FPGA admission webhook.
//!
//! See `pkg/fpgacontroller/patcher` in intel/intel-device-plugins-for-kubernetes.

mod catalog;
mod env;
mod mapping;
mod objects;

use std::collections::{BTreeMap, BTreeSet};

use catalog::Catalog;
pub use catalog::Documents;
pub use env::{is_reserved, variables};
pub use mapping::RESOURCES;
use mapping::{Mapping, Mode, is_real_name};
pub use objects::{admit_mapping, check_settings};
use serde::Deserialize;

use super::container::{Container, DeviceRequest};
use super::pod::Pod;
use super::problem::{Cause, Problem, Suggestions};
use super::translation::Translation;
use super::{Meaning, Translations, Translator, each_container};
use crate::admission::{self, Context, Failure};
use crate::json::Embedded;

pub const RULE: &str = "fpga";
pub const PREFIX: &str = "fpga.intel.com/";
/// The pattern of all FPGA resources.
pub const ANY: &str = "fpga.intel.com/*";

/// Above this, the env of one container alone would pass the limit of a request.
const MAX_REGIONS: u32 = 50_000;

/// Aliases under `fpga.intel.com/`.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "Fpga"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    /// With `warn`, a container that would be denied is left as it is.
    pub mode: admission::Mode,
    /// AcceleratorFunction and FpgaRegion objects. One without a namespace serves every namespace.
    #[cfg_attr(feature = "offline", schemars(schema_with = "mapping::schema"))]
    mappings: Embedded,
    /// Also look for mappings in the Pod's namespace.
    from_cluster: bool,
    /// The most regions that one container may ask for.
    #[cfg_attr(feature = "offline", schemars(range(min = 1, max = MAX_REGIONS)))]
    max_regions_per_container: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: admission::Mode::Enforce,
            mappings: Embedded::default(),
            from_cluster: false,
            max_regions_per_container: 64,
        }
    }
}

/// The meaning of each valid alias that the request's namespace may use, whatever `fpga.mode` is.
pub fn meanings(cx: Context<'_>) -> Result<BTreeMap<String, Meaning>, Failure> {
    let (namespace, documents) = (super::namespace(cx)?, Documents::default());
    let mut catalog = Catalog::new(cx, &cx.settings.section(RULE).decode()?, &namespace, &documents);
    catalog.read_all()?;
    let mut meanings = BTreeMap::new();
    for name in Vec::from_iter(catalog.names().into_iter().map(String::from)) {
        if let Some(Ok(mapping)) = catalog.alias(&name)? {
            meanings.insert([PREFIX, &name].concat(), mapping.meaning());
        }
    }
    Ok(meanings)
}

pub struct Fpga<'c> {
    catalog: Catalog<'c>,
    namespace: &'c str,
    from_cluster: bool,
    max_regions: i64,
    suggestions: Suggestions,
}

/// What the FPGA resources of one container add up to.
#[derive(Default)]
struct Usage<'a> {
    modes: BTreeSet<Mode>,
    /// The count for each region that is asked for by its real name.
    real_regions: BTreeMap<&'a str, i64>,
    regions: i64,
    has_region_alias: bool,
}

impl<'c> Fpga<'c> {
    pub fn new(cx: Context<'c>, settings: &Settings, namespace: &'c str, documents: &'c Documents) -> Self {
        Self {
            catalog: Catalog::new(cx, settings, namespace, documents),
            namespace,
            from_cluster: settings.from_cluster,
            max_regions: settings.max_regions_per_container.min(MAX_REGIONS).into(),
            suggestions: Suggestions::default(),
        }
    }

    fn unknown(&mut self, device: &DeviceRequest<'_>, name: &str) -> Problem {
        let advice = self.suggestions.advice(PREFIX, name, || self.catalog.names());
        let advice = advice.as_deref().unwrap_or(if self.from_cluster {
            "it has no mappings, so create an AcceleratorFunction or FpgaRegion there, or add one to fpga.mappings in the policy's settings"
        } else {
            "it has no mappings, so add an AcceleratorFunction or FpgaRegion to fpga.mappings in the policy's settings, or set fpga.fromCluster to read them from the namespace"
        });
        let message =
            format!("no mapping in namespace {} gives this FPGA resource; {advice}", self.namespace);
        Problem::new(Cause::Unavailable, device.field(), message)
    }

    /// Judges the container as a whole, once each of its names is known.
    fn check_usage(
        &mut self,
        container: &Container<'_>,
        usage: Usage<'_>,
        translation: &mut Translation<'_>,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Failure> {
        let Usage { mut modes, real_regions, regions, has_region_alias } = usage;
        if regions > self.max_regions {
            let message = format!(
                "the container asks for more than {} FPGA regions; ask for fewer, or raise fpga.maxRegionsPerContainer",
                self.max_regions
            );
            problems.push(Problem::new(Cause::TooMany, "resources", message).sized(regions));
        }
        let reserved =
            if has_region_alias || !real_regions.is_empty() { container.reserved_env()? } else { Vec::new() };
        let mut in_use =
            real_regions.iter().filter(|(_, count)| **count > 0).map(|(name, _)| *name).peekable();
        if modes.contains(&Mode::Region) && in_use.peek().is_some() {
            let message = "a region's real name cannot stand beside a region-mode alias; ask for each region through an alias";
            problems.push(Problem::new(Cause::MixedRegionNames, "resources", message));
        } else if reserved.is_empty() {
            for name in in_use {
                modes.insert(Mode::RegionDevel);
                if !self.catalog.grants(name, Mode::RegionDevel, None)? {
                    let message = "only an FpgaRegion grants a region with no function, and this namespace has none for it; ask for an alias";
                    let field = format!("resources.limits[{PREFIX}{name}]");
                    problems.push(Problem::new(Cause::Unavailable, field, message));
                }
            }
        } else if !has_region_alias {
            modes.insert(Mode::Region);
            env::check_pairs(&reserved, real_regions, &mut self.catalog, problems)?;
        } else if env::is_generated(&reserved, &translation.functions)? {
            translation.functions.clear();
        } else {
            let names: Vec<_> = reserved.iter().map(|(name, _)| &**name).collect();
            let message = format!(
                "FPGA_REGION and FPGA_AFU variables are reserved for the policy to set; remove {}",
                names.join(", ")
            );
            problems
                .push(Problem::new(Cause::Variable(String::new()), "env", message).sized(names.len() as i64));
        }
        if modes.len() > 1 {
            let names: Vec<_> = modes.iter().map(|mode| mode.name()).collect();
            let message = format!(
                "the container mixes FPGA modes, and a node runs in only one; choose between {}",
                names.join(" and ")
            );
            problems.push(Problem::new(Cause::MixedModes, "resources", message).sized(names.len() as i64));
        }
        Ok(())
    }

    fn translate_container<'a>(
        &mut self,
        container: &Container<'a>,
        problems: &mut Vec<Problem>,
    ) -> Result<Translation<'a>, Failure> {
        let (mut translation, mut usage) = (Translation::default(), Usage::default());
        for device in &container.devices {
            let Some(name) = device.name.strip_prefix(PREFIX) else { continue };
            let count = device.count().map_err(|problem| problems.push(problem)).unwrap_or_default();
            if !is_real_name(name) {
                match self.catalog.alias(name)? {
                    None => problems.push(self.unknown(device, name).sized(count)),
                    Some(Err(why)) => {
                        problems.push(Problem::new(Cause::BadMapping, device.field(), why).sized(count))
                    }
                    Some(Ok(mapping)) => {
                        translation.replaced.insert(device.name.to_string());
                        problems
                            .extend(translation.give(container, &[(&mapping.meaning(), count.into())]).err());
                        usage.modes.insert(mapping.mode);
                        if mapping.mode != Mode::Af {
                            usage.has_region_alias = true;
                            usage.regions = usage.regions.saturating_add(count);
                        }
                        if mapping.mode == Mode::Region {
                            let Mapping { interface_id, afu_id, .. } = mapping;
                            translation.functions.push((interface_id.into(), afu_id.into(), count));
                        }
                    }
                }
            } else if self.catalog.grants(name, Mode::Af, None)? {
                usage.modes.insert(Mode::Af);
            } else if self.catalog.grants(name, Mode::Region, None)?
                || self.catalog.grants(name, Mode::RegionDevel, None)?
            {
                usage.real_regions.insert(name, count);
                usage.regions = usage.regions.saturating_add(count);
            } else {
                problems.push(self.unknown(device, name).sized(count));
            }
        }
        self.check_usage(container, usage, &mut translation, problems)?;
        Ok(translation)
    }
}

impl<'a> Translator<'a> for Fpga<'_> {
    fn translate(&mut self, pod: &Pod<'a>, problems: &mut Vec<Problem>) -> Result<Translations<'a>, Failure> {
        each_container(pod, problems, |container, problems| self.translate_container(container, problems))
    }
}
