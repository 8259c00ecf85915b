//! `deviceAliases`: the translation for any extended resource.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::container::{Container, DeviceRequest};
use super::problem::{Problem, Suggestions};
use super::translation::Translation;
use super::{Translator, fpga};
use crate::admission::{Failure, MAX_PAYLOAD, Settings};
use crate::json::{Embedded, Error, Node};
use crate::k8s::names;
use crate::suggest::quoted;

pub const RULE: &str = "deviceAliases";

/// A name that Pods may ask for in place of a real extended resource.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DeviceAlias {
    /// What Pods ask for, such as `example.com/gpu-small`.
    name: String,
    /// What they get, such as `nvidia.com/mig-1g.5gb`.
    resource: String,
    /// Where the alias may be used. Empty means everywhere.
    #[serde(default)]
    namespaces: Vec<String>,
    /// Added to the Pod. A Pod that selects another value is denied.
    #[serde(default)]
    node_selector: BTreeMap<String, String>,
    /// Added to the Pod.
    #[serde(default)]
    tolerations: Vec<Embedded>,
    /// Appended to the container, except for variables that it sets itself.
    #[serde(default)]
    env: Vec<Embedded>,
}

/// The aliases as one Pod's namespace sees them.
pub struct Aliases<'a> {
    section: Node<'a>,
    namespace: String,
    /// `None` for an alias that only other namespaces have.
    by_name: BTreeMap<Cow<'a, str>, Option<Node<'a>>>,
    /// The Pod's own node selector.
    own_labels: BTreeMap<Cow<'a, str>, Node<'a>>,
    /// The node labels that the Pod's aliases so far select, and who selects each.
    selected: BTreeMap<String, (String, String)>,
    /// The size of the aliases that have been applied to the Pod.
    applied: usize,
    suggestions: Suggestions,
}

impl<'a> Aliases<'a> {
    pub fn new(section: Node<'a>, namespace: &str) -> Result<Self, Error> {
        let mut by_name = BTreeMap::<_, Option<Node<'a>>>::new();
        for alias in section.items()? {
            let [name, namespaces] = alias.fields(["name", "namespaces"])?;
            let chosen = by_name.entry(name.text()?).or_default();
            // An entry that names the namespace wins over one for all.
            if namespaces.items()?.any(|listed| listed.is(namespace))
                || namespaces.is_empty() && chosen.is_none()
            {
                *chosen = Some(alias);
            }
        }
        Ok(Self {
            section,
            namespace: namespace.into(),
            by_name,
            own_labels: BTreeMap::new(),
            selected: BTreeMap::new(),
            applied: 0,
            suggestions: Suggestions::default(),
        })
    }

    /// Each alias that the namespace may use, with its real resource.
    pub fn resources(&self) -> Result<Vec<(String, String)>, Error> {
        let usable = self.by_name.iter().filter_map(|(name, alias)| Some((name, (*alias)?)));
        usable.map(|(name, alias)| Ok((name.to_string(), alias.field("resource")?.text()?.into()))).collect()
    }

    fn unavailable(&mut self, device: &DeviceRequest<'_>) -> Problem {
        let available = || self.by_name.iter().filter_map(|(name, alias)| alias.map(|_| &**name)).collect();
        let advice = self.suggestions.advice("", &device.name, available);
        let advice =
            advice.as_deref().unwrap_or("add the namespace to this alias in the policy's deviceAliases");
        Problem::new(
            device.field(),
            format!("the alias is not available in namespace {}; {advice}", self.namespace),
        )
    }
}

impl<'a> Translator<'a> for Aliases<'a> {
    fn begin(&mut self, containers: &[Container<'a>]) -> Result<(), Failure> {
        if let Some(container) = containers.first() {
            self.own_labels = container.pod_spec.field("nodeSelector")?.sorted()?;
        }
        (self.selected, self.applied) = (BTreeMap::new(), 0);
        Ok(())
    }

    fn translate(
        &mut self,
        container: &Container<'a>,
        problems: &mut Vec<Problem>,
    ) -> Result<Translation<'a>, Failure> {
        let mut translation = Translation::default();
        let mut variables = BTreeMap::new();
        for device in &container.devices {
            let Some(alias) = self.by_name.get(&*device.name) else { continue };
            let count = device.count().map_err(|problem| problems.push(problem)).unwrap_or_default();
            let Some(alias) = alias else {
                problems.push(self.unavailable(device).sized(count));
                continue;
            };
            self.applied += alias.raw().len();
            if self.applied > MAX_PAYLOAD {
                return Err(container.pod_spec.error(super::TOO_LARGE).into());
            }
            let alias: DeviceAlias = alias.decode()?;
            problems.extend(translation.rename(container, &device.name, alias.resource.clone(), count).err());
            if count == 0 {
                continue;
            }
            let mut conflict =
                |message: String| problems.push(Problem::new(device.field(), message).sized(count));
            for (key, value) in &alias.node_selector {
                let (taken, by) =
                    self.selected.entry(key.clone()).or_insert_with(|| (value.clone(), alias.name.clone()));
                if self.own_labels.get(&**key).is_some_and(|own| !own.is(value)) {
                    conflict(format!(
                        "the alias needs nodes with {key}={value}, and the Pod's nodeSelector has another value; remove that entry"
                    ));
                } else if taken != value {
                    conflict(format!(
                        "the alias needs nodes with {key}={value}, and {by} needs {key}={taken}; use only one of them in a Pod"
                    ));
                }
                translation.node_selector.insert(key.clone(), value.clone());
            }
            translation
                .tolerations
                .extend(alias.tolerations.iter().map(|toleration| toleration.node(self.section)));
            let own_env = if alias.env.is_empty() { Vec::new() } else { container.env()? };
            for entry in alias.env.iter().map(|entry| entry.node(self.section)) {
                let name = entry.field("name")?.text()?;
                match (own_env.iter().rfind(|(own, _)| *own == name), variables.insert(name.clone(), entry)) {
                    (Some((_, own)), _) if own.same_as(entry) => {}
                    (Some(_), _) => translation.overridden.push(name.into()),
                    (None, None) => translation.env.push(entry.raw().into()),
                    (None, Some(earlier)) if earlier.same_as(entry) => {}
                    (None, Some(_)) => conflict(format!(
                        "another alias of this container sets {name} differently; set it in the container's env"
                    )),
                }
            }
        }
        Ok(translation)
    }
}

pub fn check_settings(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    let aliases = crate::admission::settings::decode_each::<DeviceAlias>(section, problems);
    let alias_names: BTreeSet<_> = aliases.iter().map(|(_, alias)| alias.name.as_str()).collect();
    let mut defined = BTreeSet::new();
    for (node, alias) in &aliases {
        let mut problem = |key: &str, message: String| problems.push(node.error_at(key, message));
        for (key, name) in [("name", &alias.name), ("resource", &alias.resource)] {
            if !names::is_extended_resource(name) {
                problem(
                    key,
                    format!("{} is no extended resource name; write it like example.com/gpu", quoted(name)),
                );
            } else if name.starts_with(fpga::PREFIX) {
                problem(
                    key,
                    format!("names under {} come from fpga.mappings; define it there", fpga::PREFIX),
                );
            }
        }
        if alias_names.contains(alias.resource.as_str()) {
            problem(
                "resource",
                format!("{} is itself an alias; name the real resource", quoted(&alias.resource)),
            );
        }
        for namespace in alias.namespaces.iter().filter(|namespace| !names::is_dns_label(namespace)) {
            problem("namespaces", format!("{} is no namespace name", quoted(namespace)));
        }
        let scopes: BTreeSet<_> =
            alias.namespaces.iter().map(Some).chain(alias.namespaces.is_empty().then_some(None)).collect();
        let mut is_duplicate = false;
        for scope in scopes {
            is_duplicate |= !defined.insert((&alias.name, scope));
        }
        if is_duplicate {
            problem(
                "name",
                format!(
                    "duplicate alias: {} is already defined for one of these namespaces",
                    quoted(&alias.name)
                ),
            );
        }
        let mut seen = BTreeSet::new();
        for (key, value) in &alias.node_selector {
            if !names::is_qualified_name(key) || !names::is_label_value(value) {
                problem("nodeSelector", format!("{}: {} is no valid label", quoted(key), quoted(value)));
            }
        }
        problems.extend(
            alias
                .tolerations
                .iter()
                .filter_map(|toleration| check_toleration(toleration.node(section)).err()),
        );
        problems.extend(
            alias.env.iter().filter_map(|entry| check_variable(entry.node(section), &mut seen).err()),
        );
    }
}

/// The API server would refuse every Pod that was given a bad toleration.
fn check_toleration(toleration: Node<'_>) -> Result<(), Error> {
    let [key, operator, value, effect, seconds] =
        toleration.fields(["key", "operator", "value", "effect", "tolerationSeconds"])?;
    let (key, operator, value, effect) = (key.text()?, operator.text()?, value.text()?, effect.text()?);
    let (field, message) = match &*operator {
        _ if !key.is_empty() && !names::is_qualified_name(&key) => ("key", "expected the key of a taint"),
        "Exists" if !value.is_empty() => ("value", "must be empty when the operator is Exists"),
        "" | "Equal" if !names::is_label_value(&value) => ("value", "expected the value of a taint"),
        "" | "Equal" if key.is_empty() => ("operator", "must be Exists when there is no key"),
        _ if !["", "Equal", "Exists", "Lt", "Gt"].contains(&&*operator) => {
            ("operator", "expected Equal or Exists")
        }
        _ if !["", "NoSchedule", "PreferNoSchedule", "NoExecute"].contains(&&*effect) => {
            ("effect", "expected NoSchedule, PreferNoSchedule or NoExecute")
        }
        _ if seconds.int()?.is_some() && effect != "NoExecute" => {
            ("effect", "must be NoExecute when tolerationSeconds is set")
        }
        _ => return Ok(()),
    };
    Err(toleration.error_at(field, message))
}

fn check_variable(entry: Node<'_>, seen: &mut BTreeSet<String>) -> Result<(), Error> {
    let [name, value, value_from] = entry.fields(["name", "value", "valueFrom"])?;
    let name = name.text()?;
    if name.is_empty() || !name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=') {
        Err(entry.error_at("name", "expected a variable's name"))
    } else if fpga::is_reserved(&name) {
        Err(entry.error_at("name", "FPGA_REGION and FPGA_AFU variables are reserved for fpga.mappings"))
    } else if !value.text()?.is_empty() && !value_from.is_null() {
        Err(entry.error("set value or valueFrom, not both"))
    } else if !value_from.is_null() && value_from.is_empty() {
        Err(value_from.error("name a source, such as fieldRef or secretKeyRef"))
    } else if !seen.insert(name.into()) {
        Err(entry.error_at("name", "duplicate variable: the alias already sets it"))
    } else {
        value_from.entries().map(drop)
    }
}
