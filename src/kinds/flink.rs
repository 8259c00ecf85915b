//! The Flink operator's FlinkDeployment: JobManagers and TaskManagers.

mod memory;

use std::collections::{BTreeMap, BTreeSet};

use memory::{Memory, amount};

use super::common::prelude::*;
use super::kubernetes::{DEPLOYMENT, REPLICA_SET};
use crate::json::Kind;
use crate::k8s::Quantity;

/// The default of `job.autoscaler.vertex.max-parallelism`.
const AUTOSCALER_MAX_PARALLELISM: i64 = 200;
/// Each one is looked up in the whole configuration.
const MAX_EXTERNAL_RESOURCES: usize = 16;

/// The shared `podTemplate`, with the template and the resources of one role laid over it.
macro_rules! role {
    ($role:literal) => {
        pods("spec.podTemplate").called($role).overlays(&[
            Shape::Template.at(concat!("spec.", $role, ".podTemplate")),
            Shape::Resources.at(concat!("spec.", $role, ".resources")),
        ])
    };
}

const ROLES: &[PodSetPaths<'_>] = &[role!("jobManager"), role!("taskManager")];

pub const KINDS: &[Row] = &[Row {
    reader: Some(deployment),
    scale: Some("spec.taskManager.replicas"),
    creates: &[DEPLOYMENT, REPLICA_SET],
    other_devices: Some(|workload| Flink::of(workload)?.external_resources()),
    references: &[("spec.serviceAccount", Reference::Name("ServiceAccount"))],
    ..kind("flink.apache.org/v1beta1", "FlinkDeployment", "flinkdeployments", ROLES)
}];

fn deployment<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let ([job_manager, task_manager], flink) = (workload.fixed_sets()?, Flink::of(workload)?);
    let replicas = flink.spec.at("jobManager.replicas")?;
    let job_managers = flink.one_pod(job_manager, 1)?.times(replicas.count()?.unwrap_or(1), "", &replicas)?;
    Ok(Size::of(vec![job_managers, flink.task_managers(task_manager)?]))
}

struct Flink<'a> {
    spec: Field<'a>,
    configuration: Field<'a>,
}

impl<'a> Flink<'a> {
    fn of(workload: &Workload<'a>) -> Result<Self, Error> {
        let spec = workload.object.at("spec")?;
        Ok(Self { configuration: spec.at("flinkConfiguration")?, spec })
    }

    /// A value of `flinkConfiguration`, where a key may be written flat, nested or partly both.
    fn option(&self, key: &str) -> Result<Field<'a>, Error> {
        fn find<'a>(map: &Field<'a>, key: &str) -> Result<Field<'a>, Error> {
            let mut found = map.key(key)?;
            for (dot, _) in key.match_indices('.') {
                let inner = map.key(&key[..dot])?;
                if inner.node.kind() == Kind::Object {
                    found = found.or(find(&inner, &key[dot + 1..])?);
                }
            }
            Ok(found)
        }
        find(&self.configuration, key)
    }

    /// An option of the autoscaler, under its current name or its older one.
    fn autoscaler_option(&self, name: &str) -> Result<Field<'a>, Error> {
        let key = ["job.autoscaler.", name].concat();
        Ok(self.option(&key)?.or(self.option(&["kubernetes.operator.", &key].concat())?))
    }

    fn task_managers(&self, role: &PodSet<'a>) -> Result<Pods<'a>, Error> {
        let slots = self.option("taskmanager.numberOfTaskSlots")?.text_count()?.unwrap_or(1).max(1);
        let mut set = self.one_pod(role, slots)?;
        for device in self.external_resources()? {
            set.pod.container("flink-main-container").set_request(&device.resource, device.amount);
        }
        let (replicas, is_standalone) =
            (self.spec.at("taskManager.replicas")?, self.spec.node.field("mode")?.is("standalone"));
        if is_standalone && (replicas.is_set() || !self.spec.at("job")?.is_set()) {
            return set.times(replicas.count()?.unwrap_or(1), "", &replicas);
        }
        // From here on, Flink starts as many TaskManagers as its jobs need slots.
        let max_slots = self.option("slotmanager.number-of-slots.max")?;
        let ceiling = max_slots.text_count()?.filter(|_| !is_standalone).map(|most| div_ceil(most, slots));
        let needed =
            self.spec.at("job")?.is_set().then(|| self.needed_by_job(&set.pod, slots)).transpose()?;
        let needed = match needed {
            Some(needed) if !is_standalone => Some(self.with_idle(needed, &mut set.pod, slots)?),
            needed => needed,
        };
        match (needed, ceiling) {
            (Some((count, field)), _) if ceiling.is_none_or(|ceiling| count <= ceiling) => {
                set.times(count, "", &field)
            }
            (_, Some(ceiling)) => set.times(ceiling, "", &max_slots),
            (_, None) => Ok(set.unbounded(&max_slots)),
        }
    }

    /// The `needed` TaskManagers, and those that Flink keeps beside them although no job uses them.
    fn with_idle(
        &self,
        (needed, field): (i64, Field<'a>),
        pod: &mut PodResources,
        slots: i64,
    ) -> Result<(i64, Field<'a>), Error> {
        let option = |key: &str| self.option(&["slotmanager.", key].concat());
        let (redundant, min_slots) = (option("redundant-taskmanager-num")?, option("number-of-slots.min")?);
        let spare = redundant.text_count()?.unwrap_or(0);
        let mut least = vec![(min_slots.text_count()?.map(|least| div_ceil(least, slots)), min_slots)];
        for name in ["cpu", "memory"] {
            let total = option(&["min-total-resource.", name].concat())?;
            let each = pod.container("flink-main-container").amount(name).filter(|_| total.is_set());
            let Some(each) = each else { continue };
            let (wanted, each) = match name {
                "cpu" => (amount(name, &total)?.nanos(), each.nanos()),
                _ => (
                    memory::size(&total)?.unwrap_or(0),
                    Memory { flink: self, role: "taskmanager" }.for_slots(each)?,
                ),
            };
            let count = (each > 0).then(|| wanted / each + i128::from(wanted % each > 0));
            least.push((count.map(|count| i64::try_from(count).unwrap_or(i64::MAX)), total));
        }
        Ok(largest((needed.saturating_add(spare), if spare > needed { redundant } else { field }), least))
    }

    /// The most TaskManagers that the one job of an application cluster can use.
    fn needed_by_job(&self, pod: &PodResources, slots: i64) -> Result<(i64, Field<'a>), Error> {
        let (replicas, parallelism) =
            (self.spec.at("taskManager.replicas")?, self.spec.at("job.parallelism")?);
        let default = self.option("parallelism.default")?;
        let at_start = match (replicas.count()?, parallelism.count()?, default.text_count()?) {
            (Some(count), ..) => (count, replicas),
            (_, Some(tasks @ 1..), _) => (div_ceil(tasks, slots), parallelism),
            (.., Some(tasks)) => (div_ceil(tasks.max(1), slots), default),
            _ => (1, parallelism),
        };
        let overrides = self.option("pipeline.jobvertex-parallelism-overrides")?;
        let overridden = (largest_override(&overrides)?.map(|tasks| div_ceil(tasks, slots)), overrides);
        Ok(largest(at_start, [overridden, self.autoscaled(pod, slots)?]))
    }

    /// The autoscaler's ceiling in TaskManagers, if it is on.
    fn autoscaled(&self, pod: &PodResources, slots: i64) -> Result<(Option<i64>, Field<'a>), Error> {
        let (applies, field) =
            (self.autoscaler_option("scaling.enabled")?, self.autoscaler_option("vertex.max-parallelism")?);
        if !self.autoscaler_option("enabled")?.is_true()? || applies.is_set() && !applies.is_true()? {
            return Ok((None, field));
        }
        let mut most = (div_ceil(field.text_count()?.unwrap_or(AUTOSCALER_MAX_PARALLELISM), slots), field);
        let main = pod.containers.iter().find(|container| container.name == "flink-main-container");
        for (resource, each) in main
            .into_iter()
            .flat_map(Container::amounts)
            .filter(|(name, _)| *name == "cpu" || *name == "memory")
        {
            let quota = self.autoscaler_option(&["quota.", resource].concat())?;
            if quota.is_set() && each.nanos() > 0 {
                let fits =
                    i64::try_from(amount(resource, &quota)?.nanos() / each.nanos()).unwrap_or(i64::MAX);
                most = if fits < most.0 { (fits, quota) } else { most };
            }
        }
        Ok((Some(most.0), most.1))
    }

    /// The Pod of one `jobManager` or `taskManager`.
    fn one_pod(&self, role: &PodSet<'a>, default_cores: i64) -> Result<Pods<'a>, Error> {
        let (spec, lower) = (self.spec.at(&role.name)?, role.name.to_ascii_lowercase());
        let (mut set, mut resources) = (role.one_pod()?, Container::default());
        for overlay in role.overlays() {
            match overlay.shape {
                Shape::Resources => {
                    for side in ["limits", "requests"] {
                        for (name, field) in overlay.field().at(side)?.members()? {
                            if field.is_set() {
                                resources.set_request(&name, amount(&name, &field)?);
                            }
                        }
                    }
                }
                _ => self.overlay(&mut set.pod, overlay.pod()?)?,
            }
        }
        let (main, resource) = (set.pod.container("flink-main-container"), spec.at("resource")?);
        let cpu = self.option(&format!("kubernetes.{lower}.cpu.amount"))?;
        let older_cpu = Some(self.option(&format!("kubernetes.{lower}.cpu"))?)
            .filter(|old| old.node.kind() != Kind::Object);
        let sources = [
            ("cpu", "cpu", older_cpu.into_iter().fold(cpu, Field::or)),
            ("memory", "memory", self.option(&format!("{lower}.memory.process.size"))?),
            ("ephemeral-storage", "ephemeralStorage", resource.at("ephemeralStorage")?),
        ];
        main.set_request("cpu", Quantity::count(default_cores));
        if let Some(derived) = (Memory { flink: self, role: &lower }).derived()? {
            main.set_request("memory", derived);
        }
        for (name, key, option) in sources {
            // `resources` replaces the older `resource` whole.
            let field =
                if resources.amounts().next().is_none() { resource.at(key)?.or(option) } else { option };
            if field.is_set() {
                main.set_request(name, amount(name, &field)?);
            }
        }
        resources.amounts().for_each(|(name, amount)| main.set_request(name, amount));
        Ok(Pods { pod_field: spec.path, ..set })
    }

    /// Lays the template of one role over the shared one.
    fn overlay(&self, pod: &mut PodResources, mut own: PodResources) -> Result<(), Error> {
        let by_name = self.option("kubernetes.operator.pod-template.merge-arrays-by-name")?.is_true()?;
        merge(&mut pod.containers, own.containers, by_name);
        merge(&mut pod.init_containers, own.init_containers, by_name);
        pod.pod_level.overlay(&own.pod_level);
        let mut shared = BTreeSet::new();
        shared.extend(&pod.claims);
        own.claims.retain(|claim| !shared.contains(claim));
        pod.claims.append(&mut own.claims);
        Ok(())
    }

    /// Devices that Flink's external resource framework asks for, such as GPUs.
    fn external_resources(&self) -> Result<Vec<NamedDevice>, Error> {
        let option = self.option("external-resources")?;
        let names = list_option(&option, ';')?;
        if names.len() > MAX_EXTERNAL_RESOURCES || names.iter().any(|name| name.len() > 63) {
            return Err(option
                .node
                .error(format_args!("expected at most {MAX_EXTERNAL_RESOURCES} short names")));
        }
        let mut devices = Vec::new();
        for name in names {
            let resource = self.option(&format!("external-resource.{name}.kubernetes.config-key"))?;
            if let Some(count) = self.option(&format!("external-resource.{name}.amount"))?.text_count()?
                && resource.is_set()
            {
                let (field, amount) = (self.configuration.path.clone(), Quantity::count(count));
                devices.push(NamedDevice { field, resource: resource.node.text()?.into(), amount });
            }
        }
        Ok(devices)
    }
}

/// Lists merge by position, unless the operator is told to merge them by name.
fn merge(base: &mut Vec<Container>, overlay: Vec<Container>, by_name: bool) {
    let mut positions = BTreeMap::new();
    positions.extend(base.iter().map(|container| container.name.clone()).zip(0..));
    let shared = base.len();
    for (position, container) in overlay.into_iter().enumerate() {
        let position = if by_name { positions.get(&container.name).copied() } else { Some(position) };
        match position.filter(|position| *position < shared).and_then(|position| base.get_mut(position)) {
            Some(under) => {
                under.overlay(&container);
                under.is_sidecar |= container.is_sidecar;
                if !container.name.is_empty() {
                    under.name = container.name;
                }
            }
            None => base.push(container),
        }
    }
}

/// The items of an option that is a list, or a string with `separator` between them.
fn list_option(option: &Field<'_>, separator: char) -> Result<Vec<String>, Error> {
    if option.node.kind() == Kind::List {
        return option.node.items()?.map(|item| Ok(item.text()?.into())).collect();
    }
    let text = option.node.text()?;
    let items = text.trim_matches(['[', ']', '{', '}', ' ']).split([separator, ',']).map(str::trim);
    Ok(items.filter(|item| !item.is_empty()).map(String::from).collect())
}

/// The largest parallelism in a map from vertex to parallelism, which may be written as `a:4,b:8`.
fn largest_override(overrides: &Field<'_>) -> Result<Option<i64>, Error> {
    let mut most = None;
    if overrides.node.kind() == Kind::Object {
        for (_, parallelism) in overrides.members()? {
            most = most.max(parallelism.text_count()?);
        }
        return Ok(most);
    }
    for entry in list_option(overrides, ',')? {
        let parallelism =
            entry.rsplit(':').next().and_then(|text| text.trim_matches([' ', '\'', '"']).parse().ok());
        most = most
            .max(Some(parallelism.ok_or_else(|| overrides.node.error("expected pairs such as vertex:4"))?));
    }
    Ok(most)
}
