//! KubeVirt's machines, and its two kinds that run copies of one. Each machine runs in one launcher Pod.
//!
//! See `renderresources.go` and `GetMemoryOverhead` in KubeVirt.

use super::common::prelude::*;
use super::kubernetes::SCALE;
use crate::k8s::pod_resources::{Claim, add, read_amount};
use crate::k8s::{Format, Quantity};

const VERSION: &str = "kubevirt.io/v1";
const INSTANCE: ApiResource<'_> =
    ApiResource::new(VERSION, "VirtualMachineInstance", "virtualmachineinstances");
const MACHINE: ApiResource<'_> = ApiResource::new(VERSION, "VirtualMachine", "virtualmachines");

const TYPE_VERSION: &str = "instancetype.kubevirt.io/v1beta1";
const TYPE: ApiResource<'_> =
    ApiResource::new(TYPE_VERSION, "VirtualMachineInstancetype", "virtualmachineinstancetypes");
const CLUSTER_TYPE: ApiResource<'_> =
    ApiResource::new(TYPE_VERSION, "VirtualMachineClusterInstancetype", "virtualmachineclusterinstancetypes")
        .cluster_wide();

/// The default of `cpuAllocationRatio`: this many virtual CPUs share a real one.
const CPU_RATIO: i128 = 10;

const DISK: &str = "ephemeral-storage";
const MEGABYTE: i64 = 1_000_000;

const RESOURCES: &str = ".domain.resources";

/// The machines whose instance spec is at a path.
macro_rules! machines {
    ($spec:literal $(, $count:literal)?) => {
        &[pods(concat!($spec, ".domain.resources")).shaped(Shape::Resources).count(&[$($count)?])]
    };
}

const POOL_SETS: &[PodSetPaths<'_>] =
    machines!("spec.virtualMachineTemplate.spec.template.spec", "spec.replicas");
const REPLICA_SETS: &[PodSetPaths<'_>] = machines!("spec.template.spec", "spec.replicas");
const MACHINE_SETS: &[PodSetPaths<'_>] = machines!("spec.template.spec");
const INSTANCE_SETS: &[PodSetPaths<'_>] = machines!("spec");

pub const KINDS: &[Row] = &[
    kubevirt(of(INSTANCE, INSTANCE_SETS)),
    Row { creates: &[INSTANCE], gets: &[TYPE, CLUSTER_TYPE], ..kubevirt(of(MACHINE, MACHINE_SETS)) },
    Row {
        scale: SCALE,
        creates: &[INSTANCE],
        ..kubevirt(kind(
            VERSION,
            "VirtualMachineInstanceReplicaSet",
            "virtualmachineinstancereplicasets",
            REPLICA_SETS,
        ))
    },
    Row {
        scale: SCALE,
        creates: &[MACHINE, INSTANCE],
        gets: &[TYPE, CLUSTER_TYPE],
        ..kubevirt(
            kind("pool.kubevirt.io/v1beta1", "VirtualMachinePool", "virtualmachinepools", POOL_SETS)
                .also_in(&["v1alpha1"]),
        )
    },
];

const fn kubevirt(row: Row) -> Row {
    Row {
        reader: Some(machines),
        other_devices: Some(|workload| {
            devices(&workload.object.at(instance_path(workload)?)?.at("domain.devices")?)
        }),
        ..row
    }
}

fn instance_path<'a>(workload: &Workload<'a>) -> Result<&'a str, Error> {
    let [set] = workload.fixed_sets()?;
    Ok(set.paths.template.path.trim_end_matches(RESOURCES))
}

fn machines<'a>(workload: &Workload<'a>, lookup: &Lookup<'a, '_>) -> Counted<'a> {
    let (path, mut size) = (instance_path(workload)?, workload.size_by_paths()?);
    let spec = workload.object.at(path)?;
    let (domain, own) =
        (spec.at("domain")?, Container::with_resources(spec.node.at_path("domain.resources")?)?);
    let mut pod = launcher(own.clone(), &domain, &domain, devices(&domain.at("devices")?)?)?;
    // An instance type is named beside the template.
    let named = workload.object.at(path.trim_end_matches(".template.spec"))?.at("instancetype")?;
    if named.is_set() && !workload.kind.gets.is_empty() && lookup.needs_requests() {
        let (name, kind) = (named.at("name")?, named.node.field("kind")?.text()?.to_ascii_lowercase());
        let source = if kind.starts_with("virtualmachineinstancetype") { &TYPE } else { &CLUSTER_TYPE };
        let read = |found| {
            let spec = Field::root(found).at("spec")?;
            let mut all = devices(&domain.at("devices")?)?;
            all.append(&mut devices(&spec)?);
            launcher(own, &domain, &spec, all)
        };
        if name.node.text()?.is_empty() {
            size.note_uncounted(&named.path, "an inferred instance type was not counted; name it here");
        } else {
            pod = size
                .unless_missing(lookup.read_reference(&name.path, source, &name.node.text()?, read))?
                .unwrap_or(pod);
        }
    }
    pod.claims = Claim::list(spec.node.field("resourceClaims")?)?;
    for set in &mut size.sets {
        (set.pod, set.pod_field) = (pod.clone(), domain.path.clone());
    }
    Ok(size)
}

/// The Pod of a machine with these `resources`. `guest` is its domain again, or its instance type.
fn launcher(
    mut compute: Container,
    domain: &Field<'_>,
    guest: &Field<'_>,
    devices: Vec<NamedDevice>,
) -> Result<PodResources, Error> {
    let cpu = guest.at("cpu")?;
    let is_dedicated = cpu.at("dedicatedCpuPlacement")?.or(cpu.at("dedicatedCPUPlacement")?).is_true()?;
    let is_at_limit =
        |name| compute.limits.get(name).is_some_and(|limit| compute.amount(name) == Some(*limit));
    let is_guaranteed = is_dedicated || is_at_limit("cpu") && is_at_limit("memory");
    let cpus = request_cpus(&mut compute, guest, is_dedicated)?;
    // The launcher's processes, the CPUs' threads, a TPM, and the memory that a host device maps.
    let extras =
        [(is_guaranteed, 100), (domain.at("devices.tpm")?.is_set(), 53), (!devices.is_empty(), 1024)];
    let extra: i128 = extras.into_iter().filter_map(|(applies, size)| applies.then_some(size)).sum();
    request_memory(&mut compute, guest, 280 + 8 * cpus + extra)?;
    let disk = compute.amount(DISK).unwrap_or_default();
    compute.set_request(DISK, disk.saturating_add(Quantity::count(50 * MEGABYTE)));
    let mut passed_through = Container::default();
    devices.iter().for_each(|device| add(&mut passed_through.requests, &device.resource, device.amount));
    for (name, amount) in passed_through.amounts() {
        let amount = compute.amount(name).map_or(amount, |own| own.max(amount));
        compute.set_request(name, amount);
    }
    let (mut pod, mut has_log) = (PodResources::of_container(compute), true);
    for switch in ["devices.autoattachSerialConsole", "devices.logSerialConsole"] {
        let switch = domain.at(switch)?;
        has_log &= !switch.is_set() || switch.is_true()?;
    }
    pod.containers.extend(has_log.then(|| console_log(is_guaranteed)));
    Ok(pod)
}

/// Sets the launcher's CPU request, and gives the number of virtual CPUs.
fn request_cpus(compute: &mut Container, guest: &Field<'_>, is_dedicated: bool) -> Result<i128, Error> {
    let cpu = guest.at("cpu")?;
    let mut topology = None;
    for factor in ["guest", "sockets", "cores", "threads"] {
        if let Some(factor) = cpu.at(factor)?.count()?.filter(|&factor| factor > 0) {
            topology = Some((topology.unwrap_or(1) * i128::from(factor)).min(u32::MAX.into()));
        }
    }
    let stated = compute.limits.get("cpu").copied().or(compute.amount("cpu"));
    let whole = |cpus: Quantity| cpus.ceil().min(u32::MAX.into());
    let cpus = topology.or(stated.map(whole)).unwrap_or(1).max(1);
    let threads = cpus + i128::from(guest.at("ioThreads.supplementalPoolThreadCount")?.count()?.unwrap_or(0));
    if is_dedicated {
        let threads = threads + i128::from(cpu.at("isolateEmulatorThread")?.is_true()?);
        compute.set_request("cpu", Quantity::from_nanos(threads * Quantity::ONE, Format::Decimal));
    } else if !compute.names("cpu") {
        compute
            .set_request("cpu", Quantity::from_nanos(threads * Quantity::ONE / CPU_RATIO, Format::Decimal));
    }
    Ok(cpus)
}

/// Requests the guest's memory, as huge pages if it has them, with its page tables and this much overhead.
fn request_memory(compute: &mut Container, guest: &Field<'_>, mebibytes: i128) -> Result<(), Error> {
    let (visible, page_size) = (guest.at("memory.guest")?, guest.at("memory.hugepages.pageSize")?);
    let visible = visible.is_set().then(|| read_amount(visible.node)).transpose()?;
    let memory = compute.amount("memory").or(visible).unwrap_or_default();
    let mut nanos = memory.nanos();
    if page_size.is_set() {
        let pages = visible.map_or(memory, |visible| visible.min(memory));
        compute.set_request(&format!("hugepages-{}", page_size.node.text()?), pages);
        nanos -= pages.nanos();
    }
    // KubeVirt rounds the memory up to whole kilobytes first.
    let page_tables = (memory.nanos() / Quantity::ONE + 999) / 1000 * 1000 / 512;
    let overhead = ((mebibytes << 20) + page_tables).saturating_mul(Quantity::ONE);
    compute.set_request("memory", Quantity::from_nanos(nanos.saturating_add(overhead), Format::Binary));
    Ok(())
}

/// The sidecar that logs the serial console. In a Pod with guaranteed resources it requests its limits.
fn console_log(is_guaranteed: bool) -> Container {
    let (millicores, megabytes) = if is_guaranteed { (15, 60) } else { (5, 35) };
    Container::injected(millicores, 0).with("memory", megabytes * MEGABYTE)
}

/// Each entry of `gpus` and `hostDevices` is one unit of its `deviceName`. One with none comes from a claim.
fn devices(lists: &Field<'_>) -> Result<Vec<NamedDevice>, Error> {
    let mut devices = Vec::new();
    for list in ["gpus", "hostDevices"] {
        for entry in lists.at(list)?.items()? {
            let resource = String::from(entry.node.field("deviceName")?.text()?);
            devices.push(NamedDevice { field: entry.path, resource, amount: Quantity::count(1) });
        }
    }
    devices.retain(|device| !device.resource.is_empty());
    Ok(devices)
}
