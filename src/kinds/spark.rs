//! The Spark operator's SparkApplication, ScheduledSparkApplication and SparkConnect: one driver and its executors.

use super::common::prelude::*;
use crate::json::Kind;
use crate::k8s::pod_resources::read_amount;
use crate::k8s::{Format, Quantity, core};

/// Spark's own default. The operator's webhook, where it runs, has written 1 before the policy looks.
const DEFAULT_EXECUTORS: i64 = 2;
const MIB: i128 = 1 << 20;

macro_rules! references {
    ($spec:literal: $($role:literal),+) => {
        &[
            (concat!($spec, ".volumes"), Reference::Volume),
            (concat!($spec, ".imagePullSecrets"), Reference::Name("Secret")),
            (concat!($spec, ".sparkConfigMap"), Reference::Name("ConfigMap")),
            (concat!($spec, ".hadoopConfigMap"), Reference::Name("ConfigMap")),
            $(
                (concat!($spec, $role), Reference::Container),
                (concat!($spec, $role, ".configMaps.name"), Reference::Name("ConfigMap")),
                (concat!($spec, $role, ".secrets.name"), Reference::Name("Secret")),
                (concat!($spec, $role, ".serviceAccount"), Reference::Name("ServiceAccount")),
            )+
        ]
    };
}

/// The driver and the executors of the application at a path.
macro_rules! roles {
    ($spec:literal: $($role:literal),+) => {
        &[$(
            pods(concat!($spec, ".", $role, ".template")).called($role).overlays(&[
                Shape::Container.list_at(concat!($spec, ".", $role, ".initContainers")),
                Shape::Container.list_at(concat!($spec, ".", $role, ".sidecars")),
            ])
        ),+]
    };
}

const ROLES: &[PodSetPaths<'_>] = roles!("spec": "driver", "executor");
const SCHEDULED_ROLES: &[PodSetPaths<'_>] = roles!("spec.template": "driver", "executor");
const CONNECT_ROLES: &[PodSetPaths<'_>] =
    &[pods("spec.server.template").called("server"), pods("spec.executor.template").called("executor")];

const VERSION: &str = "sparkoperator.k8s.io/v1beta2";
const APPLICATION: ApiResource<'_> = ApiResource::new(VERSION, "SparkApplication", "sparkapplications");

pub const KINDS: &[Row] = &[
    Row {
        reader: Some(|workload, _| application(workload, "spec")),
        creates: &[core::POD],
        other_devices: Some(|workload| devices(workload, "spec")),
        references: references!("spec": ".driver", ".executor"),
        ..of(APPLICATION, ROLES).ends(QUEUED)
    },
    Row {
        reader: Some(scheduled_application),
        creates: &[APPLICATION, core::POD],
        other_devices: Some(|workload| devices(workload, "spec.template")),
        references: references!("spec.template": ".driver", ".executor"),
        ..kind(VERSION, "ScheduledSparkApplication", "scheduledsparkapplications", SCHEDULED_ROLES)
            .ends(QUEUED)
    },
    Row {
        reader: Some(connect),
        creates: &[core::POD],
        other_devices: Some(|workload| Application::at(workload, "spec")?.devices("executor")),
        ..kind("sparkoperator.k8s.io/v1alpha1", "SparkConnect", "sparkconnects", CONNECT_ROLES)
    },
];

/// The application whose spec is at `path`.
fn application<'a>(workload: &Workload<'a>, path: &str) -> Counted<'a> {
    let ([driver, executor], application) = (workload.fixed_sets()?, Application::at(workload, path)?);
    let mut size = Size::of(vec![application.one_pod(driver)?, application.executors(executor)?]);
    application.note_files(&mut size)?;
    Ok(size)
}

/// The operator makes the server's Pod from its template alone. Its `cores` and `memory` only configure Spark.
fn connect<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let ([server, executor], application) = (workload.fixed_sets()?, Application::at(workload, "spec")?);
    let mut size = Size::of(vec![server.one_pod()?, application.executors(executor)?]);
    application.note_files(&mut size)?;
    Ok(size)
}

fn devices(workload: &Workload<'_>, path: &str) -> Result<Vec<NamedDevice>, Error> {
    let application = Application::at(workload, path)?;
    Ok(application.devices("driver")?.into_iter().chain(application.devices("executor")?).collect())
}

/// With no `concurrencyPolicy` the operator starts no run beside another.
fn scheduled_application<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let (mut size, policy) =
        (application(workload, "spec.template")?, workload.object.at("spec.concurrencyPolicy")?);
    if policy.node.is("Allow") {
        size.sets = size.sets.into_iter().map(|set| set.unbounded(&policy)).collect();
    }
    Ok(size)
}

struct Application<'a> {
    spec: Field<'a>,
    conf: Field<'a>,
}

impl<'a> Application<'a> {
    fn at(workload: &Workload<'a>, path: &str) -> Result<Self, Error> {
        let spec = workload.object.at(path)?;
        Ok(Self { conf: spec.at("sparkConf")?, spec })
    }

    /// Notes the settings that come from files.
    fn note_files(&self, size: &mut Size<'_>) -> Result<(), Error> {
        let file = |role: &str| self.conf.key(&format!("spark.kubernetes.{role}.podTemplateFile"));
        for unseen in [file("driver")?, file("executor")?, self.spec.at("sparkConfigMap")?] {
            if unseen.is_set() {
                let message =
                    "what this sets was not counted; put counts and resources in the application's own spec";
                size.note_uncounted(&unseen.path, message);
            }
        }
        Ok(())
    }

    /// A field of the spec, or its key in `sparkConf` if the field is not set.
    fn setting(&self, path: &str, key: &str) -> Result<Field<'a>, Error> {
        Ok(self.spec.at(path)?.or(self.conf.key(key)?))
    }

    fn executors(&self, role: &PodSet<'a>) -> Result<Pods<'a>, Error> {
        let (set, instances) =
            (self.one_pod(role)?, self.setting("executor.instances", "spark.executor.instances")?);
        let is_enabled_in_spec = self.spec.at("dynamicAllocation.enabled")?.is_true()?;
        if !is_enabled_in_spec && !self.conf.key("spark.dynamicAllocation.enabled")?.is_true()? {
            return set.times(instances.text_count()?.unwrap_or(DEFAULT_EXECUTORS), "", &instances);
        }
        let bound = |name: &str| {
            let (path, key) =
                (["dynamicAllocation.", name].concat(), ["spark.dynamicAllocation.", name].concat());
            // The operator passes on the fields of `dynamicAllocation` only if that block is enabled.
            let field = if is_enabled_in_spec { self.setting(&path, &key)? } else { self.conf.key(&key)? };
            Ok::<_, Error>((field.text_count()?, field))
        };
        match bound("maxExecutors")? {
            (None | Some(Pods::UNBOUNDED), field) => Ok(set.unbounded(&field)),
            (Some(most), field) => {
                let at_start = [
                    (instances.text_count()?, instances),
                    bound("initialExecutors")?,
                    bound("minExecutors")?,
                ];
                let (count, field) = largest((most, field), at_start);
                set.times(count, "", &field)
            }
        }
    }

    /// The Pod of the `driver` or of one `executor`.
    fn one_pod(&self, set: &PodSet<'a>) -> Result<Pods<'a>, Error> {
        let (role, mut pods) = (set.paths.label, set.one_pod()?);
        let (spec, pod) = (self.spec.at(role)?, &mut pods.pod);
        // Spark runs in the template's container of this name, or else in its first one.
        let name = ["spark-kubernetes-", role].concat();
        if pod.containers.iter().all(|container| container.name != name) {
            pod.containers.iter_mut().take(1).for_each(|first| first.name.clone_from(&name));
        }
        let main = pod.container(&name);
        main.set_request("cpu", self.cpu(role)?);
        main.set_request(
            "memory",
            Quantity::from_nanos(self.mebibytes(role)?.saturating_mul(MIB * Quantity::ONE), Format::Binary),
        );
        self.devices(role)?.iter().for_each(|device| main.set_request(&device.resource, device.amount));
        let init_containers = spec.node.field("initContainers")?.items()?.count();
        for (position, container) in set.overlays().iter().enumerate() {
            let list =
                if position < init_containers { &mut pod.init_containers } else { &mut pod.containers };
            list.push(Container::read(container.node)?);
        }
        pods.annotations.push(spec.node.get("annotations"));
        Ok(Pods { pod_field: spec.path, ..pods })
    }

    fn cpu(&self, role: &str) -> Result<Quantity, Error> {
        let request =
            self.setting(&format!("{role}.coreRequest"), &format!("spark.kubernetes.{role}.request.cores"))?;
        let cpu = request.or(self.setting(&format!("{role}.cores"), &format!("spark.{role}.cores"))?);
        if cpu.is_set() { read_amount(cpu.node) } else { Ok(Quantity::count(1)) }
    }

    /// The heap and its overhead. An executor also has PySpark's and the off-heap memory.
    fn mebibytes(&self, role: &str) -> Result<i128, Error> {
        let sized = |key: &str| {
            java_size(&self.setting(&format!("{role}.{key}"), &format!("spark.{role}.{key}"))?, MIB)
        };
        let conf_size = |key: &str, unit| java_size(&self.conf.key(key)?, unit);
        let language = self.spec.node.field("type")?;
        let heap = sized("memory")?.unwrap_or(1024);
        let overhead = match sized("memoryOverhead")? {
            Some(overhead) => overhead,
            None => {
                let factor = (self.conf.key(&format!("spark.{role}.memoryOverheadFactor"))?)
                    .or(self.conf.key("spark.kubernetes.memoryOverheadFactor")?)
                    .or(self.spec.at("memoryOverheadFactor")?);
                let tenths = if language.is("Python") || language.is("R") { 4 } else { 1 };
                let factor = if factor.is_set() {
                    read_amount(factor.node)?.nanos()
                } else {
                    tenths * Quantity::ONE / 10
                };
                let least = conf_size(&format!("spark.{role}.minMemoryOverhead"), MIB)?.unwrap_or(384);
                least.max(heap.saturating_mul(factor) / Quantity::ONE)
            }
        };
        let mut parts = vec![heap, overhead];
        if role == "executor" && language.is("Python") {
            parts.extend(conf_size("spark.executor.pyspark.memory", MIB)?);
        }
        if role == "executor" && self.conf.key("spark.memory.offHeap.enabled")?.is_true()? {
            parts.extend(conf_size("spark.memory.offHeap.size", 1)?);
        }
        Ok(parts.into_iter().fold(0, i128::saturating_add))
    }

    /// Of two requests for one resource, the later one counts.
    fn devices(&self, role: &str) -> Result<Vec<NamedDevice>, Error> {
        let (prefix, conf, mut devices) =
            (format!("spark.{role}.resource."), self.conf.node.sorted()?, Vec::new());
        for (key, amount) in &conf {
            if let Some(device) = key.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(".amount"))
                && let Some(vendor) = conf.get(&*format!("{prefix}{device}.vendor"))
            {
                let (field, resource) = (self.conf.path.clone(), format!("{}/{device}", vendor.text()?));
                devices.push(NamedDevice { field, resource, amount: read_amount(*amount)? });
            }
        }
        let gpu = self.spec.at(role)?.at("gpu")?;
        let resource = String::from(gpu.node.field("name")?.text()?);
        // The operator ignores a request for none, and leaves what `sparkConf` or the template asks for.
        if let Some(count) = gpu.at("quantity")?.count()?.filter(|count| *count > 0 && !resource.is_empty()) {
            devices.push(NamedDevice { field: gpu.path, resource, amount: Quantity::count(count) });
        }
        Ok(devices)
    }
}

/// A size such as `512m` or `4G` in whole MiB. Every suffix is binary, and a bare number is in `unit` bytes.
fn java_size(field: &Field<'_>, unit: i128) -> Result<Option<i128>, Error> {
    let text = match field.node.kind() {
        Kind::Null => return Ok(None),
        Kind::Number => field.node.raw().into(),
        _ => field.node.text()?.trim().to_ascii_lowercase(),
    };
    let (digits, suffix) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let unit = match suffix.as_bytes() {
        [] => Some(unit),
        [b'b'] => Some(1),
        [prefix] | [prefix, b'b' | b'i'] | [prefix, b'i', b'b'] => {
            b"kmgtp".iter().position(|known| known == prefix).map(|step| 1024 << (10 * step))
        }
        _ => None,
    };
    let size = digits.parse::<i64>().ok().zip(unit).map(|(number, unit)| i128::from(number) * unit / MIB);
    size.map(Some).ok_or_else(|| field.node.error("expected a size as Spark writes it, such as 512m or 4g"))
}
