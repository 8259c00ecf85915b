//! `deviceAliases`, `aliasDomains` and `aliasMode`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::validation;
use crate::admission::{Mode, Scope, Settings, settings};
use crate::devices::additions::Additions;
use crate::devices::pod::{ANNOTATIONS, NODE_SELECTOR, RUNTIME_CLASS, SCHEDULER};
use crate::devices::{Meaning, Target, fpga};
use crate::json::{Embedded, Error, Node};
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::k8s::{Quantity, names};
use crate::suggest::quoted;

pub const DOMAINS: &str = "aliasDomains";
pub const MODE: &str = "aliasMode";

/// A name that Pods may ask for in place of a real device.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(extend(
    "oneOf" = [schema::has_text("resource"), schema::has_text("claimTemplate")],
)))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DeviceAlias {
    /// What Pods ask for, such as `example.com/gpu-small`.
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::alias_name"))]
    pub name: String,
    /// What they get, such as `nvidia.com/mig-1g.5gb` or `deviceclass.resource.kubernetes.io/<class>`. If it equals `name`, the alias only adds its other keys, for everyone who gets that resource.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::resource"))]
    pub resource: String,
    /// In place of `resource`: a ResourceClaimTemplate in the Pod's namespace. Each unit of each container gets a claim.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(schema::DNS_SUBDOMAIN))))]
    pub claim_template: String,
    /// The real units for each one that is asked for. The default is 1.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(range(min = 1)))]
    factor: Option<i64>,
    /// The container gets at least this much of other devices, however many it asks for.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::extra_resources"))]
    extra_resources: Embedded,
    /// Allow the real resource only in a form that an alias of the namespace would yield.
    #[serde(default)]
    #[allow(dead_code, reason = "`Catalog` reads it from the settings")]
    exclusive: bool,
    /// Where the alias may be used. Empty means everywhere.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(schema::DNS_LABEL)))))]
    namespaces: Vec<String>,
    /// A selector on the labels of the Namespaces where it may be used, such as `tier=gold`.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::selector())))]
    namespace_selector: String,
    /// Added to the Pod. A Pod that selects another value is denied.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "schema::labels"))]
    node_selector: BTreeMap<String, String>,
    /// Added to the Pod, unless it has them.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::tolerations"))]
    tolerations: Vec<Embedded>,
    /// Set on the Pod. A Pod with another one is denied.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(schema::DNS_SUBDOMAIN))))]
    runtime_class_name: String,
    /// Set on the Pod. A Pod with another one than `default-scheduler` is denied.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(schema::DNS_SUBDOMAIN))))]
    scheduler_name: String,
    /// Added to the Pod. A Pod with another value is denied.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(extend("propertyNames" = {"pattern": schema::whole(format_args!("([-.A-Za-z0-9]+/)?{}", schema::NAME))})))]
    annotations: BTreeMap<String, String>,
    /// Added to the Pod, except for names that it has.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::volumes"))]
    volumes: Vec<Embedded>,
    /// Appended to the container, except for paths that it mounts itself.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::volume_mounts"))]
    pub volume_mounts: Vec<Embedded>,
    /// Appended to the container, except for variables that it sets itself.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "super::schemas::env"))]
    pub env: Vec<Embedded>,
}

/// The namespaces that an entry of the section serves.
pub fn scope(entry: Node<'_>) -> Scope<'_> {
    Scope::new(entry.get("namespaces"), entry.get("namespaceSelector"))
}

/// What an entry with these two keys gives.
pub fn target(resource: &str, claim_template: &str) -> Target {
    if claim_template.is_empty() {
        Target::Resource(resource.into())
    } else {
        Target::ClaimTemplate(claim_template.into())
    }
}

impl DeviceAlias {
    /// What one unit of it gives. `section` is any value of the settings.
    pub fn meaning(&self, section: Node<'_>) -> Result<Meaning, Error> {
        Ok(Meaning {
            target: self.target(),
            factor: self.factor.unwrap_or(1).max(1),
            keeps_name: self.keeps_name(),
            extras: self.extras(section)?,
            runtime_class: self.runtime_class_name.clone(),
            annotations: Vec::new(),
        })
    }

    fn keeps_name(&self) -> bool {
        self.name == self.resource
    }

    fn target(&self) -> Target {
        target(&self.resource, &self.claim_template)
    }

    fn extras(&self, section: Node<'_>) -> Result<Vec<(String, i64)>, Error> {
        let mut extras = Vec::new();
        for (name, amount) in self.extra_resources.node(section).sorted()? {
            let count = Quantity::read(amount)?.whole().and_then(|count| i64::try_from(count).ok());
            let count = count
                .filter(|count| *count > 0)
                .ok_or_else(|| amount.error("expected a whole number of 1 or more"))?;
            extras.push((name.into(), count));
        }
        Ok(extras)
    }

    /// What it adds to a Pod outside its containers, apart from claims.
    pub fn additions<'a>(&self, section: Node<'a>) -> Additions<'a> {
        let nodes = |list: &[Embedded]| list.iter().map(|item| item.node(section)).collect();
        let mut additions = Additions {
            tolerations: nodes(&self.tolerations),
            volumes: nodes(&self.volumes),
            ..Additions::default()
        };
        for (field, map) in [(NODE_SELECTOR, &self.node_selector), (ANNOTATIONS, &self.annotations)] {
            additions.values.extend(map.iter().map(|(key, value)| ((field, key.clone()), value.clone())));
        }
        for (field, value) in [(RUNTIME_CLASS, &self.runtime_class_name), (SCHEDULER, &self.scheduler_name)] {
            if !value.is_empty() && (field, &**value) != (SCHEDULER, "default-scheduler") {
                additions.values.insert((field, String::new()), value.clone());
            }
        }
        additions
    }

    /// Why the alias cannot give its device. `aliases` are the names that some entry replaces.
    fn check_device(&self, node: Node<'_>, aliases: &BTreeSet<&str>, problems: &mut Vec<Error>) {
        let extras = self.extras(node).map_err(|error| problems.push(error)).unwrap_or_default();
        let mut problem = |key: &str, message: &str| problems.push(node.error_at(key, message));
        let real = Some(("resource", &self.resource)).filter(|_| !self.resource.is_empty());
        let real = real.into_iter().chain(extras.iter().map(|(name, _)| ("extraResources", name)));
        for (key, name) in [("name", &self.name)].into_iter().chain(real) {
            let is_class = key != "name"
                && name.strip_prefix(names::DEVICE_CLASS_PREFIX).is_some_and(names::is_dns_subdomain);
            let message =
                if !(names::is_extended_resource(name) || is_class && names::is_qualified_name(name)) {
                    format!("{} is no extended resource name; write it like example.com/gpu", quoted(name))
                } else if name.starts_with(fpga::PREFIX) {
                    format!("names under {} come from fpga.mappings; define it there", fpga::PREFIX)
                } else if key != "name" && aliases.contains(name.as_str()) {
                    format!("{} is itself an alias; name the real resource", quoted(name))
                } else if key == "extraResources" && *name == self.resource {
                    format!("{} is the alias's own resource; use factor", quoted(name))
                } else {
                    continue;
                };
            problem(key, &message);
        }
        match (self.resource.is_empty(), self.claim_template.is_empty()) {
            (true, true) => {
                problem("resource", "the key \"resource\" is required, or claimTemplate in its place")
            }
            (false, false) => problem("claimTemplate", "set resource or claimTemplate, not both"),
            _ => {}
        }
        if self.keeps_name() && self.factor.is_some_and(|factor| factor > 1) {
            problem("factor", "an alias that keeps its name can only add things; give it another name");
        }
        let most = super::most_units(&self.target()).unwrap_or(i64::MAX);
        if self.factor.is_some_and(|factor| !(1..=most).contains(&factor)) {
            problem("factor", &format!("expected a whole number from 1 to {most}"));
        }
    }

    /// Why the API server would refuse a Pod that got the alias's fields.
    fn check_fields(&self, node: Node<'_>, problems: &mut Vec<Error>) {
        let mut problem = |key: &str, message: &str| problems.push(node.error_at(key, message));
        let objects = [
            ("claimTemplate", &self.claim_template),
            (RUNTIME_CLASS, &self.runtime_class_name),
            (SCHEDULER, &self.scheduler_name),
        ];
        for (key, name) in objects {
            if !name.is_empty() && !names::is_dns_subdomain(name) {
                let advice = "use lower-case letters, digits, dashes and dots";
                problem(key, &format!("{} is no valid name; {advice}", quoted(name)));
            }
        }
        for (key, value) in &self.node_selector {
            if !names::is_qualified_name(key) || !names::is_label_value(value) {
                problem(NODE_SELECTOR, &format!("{}: {} is no valid label", quoted(key), quoted(value)));
            }
        }
        for key in self.annotations.keys().filter(|key| !names::is_qualified_name(&key.to_ascii_lowercase()))
        {
            problem(ANNOTATIONS, &format!("{} is no valid key", quoted(key)));
        }
        if self.annotations.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>() > 256 << 10 {
            problem(ANNOTATIONS, "a Pod's annotations may have at most 256 KiB");
        }
        validation::check_lists(node, problems);
    }
}

pub fn check_aliases(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    let aliases = settings::decode_each::<DeviceAlias>(section, problems);
    let (mut all_names, mut defined) = (BTreeSet::new(), BTreeSet::new());
    all_names.extend(
        aliases.iter().filter(|(_, alias)| !alias.keeps_name()).map(|(_, alias)| alias.name.as_str()),
    );
    for (node, alias) in &aliases {
        alias.check_device(*node, &all_names, problems);
        alias.check_fields(*node, problems);
        scope(*node).check(problems);
        let mut places = BTreeSet::new();
        places.extend(
            alias.namespaces.iter().map(String::as_str).chain(alias.namespaces.is_empty().then_some("")),
        );
        let mut is_duplicate = false;
        for place in places {
            is_duplicate |= !defined.insert([&alias.name, place, alias.namespace_selector.trim()].join("\n"));
        }
        if is_duplicate {
            let message = format!(
                "duplicate alias: {} is already defined for one of these namespaces",
                quoted(&alias.name)
            );
            problems.push(node.error_at("name", message));
        }
    }
}

pub fn check_domains(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    for (node, domain) in settings::decode_each::<String>(section, problems) {
        if !names::is_extended_resource(&[&domain, "/x"].concat())
            || fpga::PREFIX.strip_suffix('/') == Some(&domain)
        {
            problems.push(node.error("expected a domain of your own, such as example.com"));
        }
    }
}

pub fn mode(settings: Settings<'_>) -> Result<Mode, Error> {
    Ok(settings.section(MODE).decode::<Option<Mode>>()?.unwrap_or_default())
}
