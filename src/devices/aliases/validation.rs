//! The API server's checks of what an alias puts into a Pod. It would refuse every Pod that got a bad value.
//!
//! See `pkg/apis/core/validation` in Kubernetes.

use std::collections::BTreeSet;

use crate::devices::fpga;
use crate::json::{Error, Node};
use crate::k8s::{names, pod_resources};
use crate::suggest;

/// Each source of a volume that a current Kubernetes has a driver for, with the fields that it requires.
#[rustfmt::skip]
pub const VOLUME_SOURCES: &[(&str, &[&str])] = &[
    ("configMap", &["name"]), ("csi", &["driver"]), ("downwardAPI", &[]), ("emptyDir", &[]), ("ephemeral", &["volumeClaimTemplate"]),
    ("fc", &[]), ("flexVolume", &["driver"]), ("hostPath", &["path"]), ("image", &["reference"]), ("iscsi", &["targetPortal", "iqn"]),
    ("nfs", &["server", "path"]), ("persistentVolumeClaim", &["claimName"]), ("projected", &[]), ("secret", &["secretName"]),
];

#[rustfmt::skip]
const VARIABLE_SOURCES: &[(&str, &[&str])] = &[
    ("configMapKeyRef", &["name", "key"]), ("fieldRef", &["fieldPath"]), ("fileKeyRef", &["volumeName", "path", "key"]),
    ("resourceFieldRef", &["resource"]), ("secretKeyRef", &["name", "key"]),
];

#[rustfmt::skip]
const FIELD_PATHS: [&str; 10] = [
    "metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName", "spec.host",
    "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
];

pub const TAINT_EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub const HOST_PATH_TYPES: [&str; 7] =
    ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];

pub const MOUNT_KEYS: [&str; 7] =
    ["name", "mountPath", "subPath", "subPathExpr", "readOnly", "recursiveReadOnly", "mountPropagation"];

type Seen = BTreeSet<String>;

/// Checks the tolerations, variables, volumes and mounts of an entry of `deviceAliases`.
pub fn check_lists(alias: Node<'_>, problems: &mut Vec<Error>) {
    let items = |key: &str| alias.get(key).items_or_empty();
    let (mut variables, mut volumes, mut paths) = (Seen::new(), Seen::new(), Seen::new());
    problems.extend(items("tolerations").filter_map(|toleration| check_toleration(toleration).err()));
    problems.extend(items("env").filter_map(|entry| check_variable(entry, &mut variables).err()));
    problems.extend(items("volumes").filter_map(|volume| check_volume(volume, &mut volumes).err()));
    problems.extend(items("volumeMounts").filter_map(|mount| check_mount(mount, &volumes, &mut paths).err()));
}

/// An error at `key` of `object`, unless it `is_valid`.
fn require(object: Node<'_>, key: &str, is_valid: bool, message: &str) -> Result<(), Error> {
    if is_valid { Ok(()) } else { Err(object.error_at(key, message)) }
}

fn check_choice(object: Node<'_>, key: &str, choices: &[&str]) -> Result<(), Error> {
    match &*object.field(key)?.text()? {
        value if value.is_empty() || choices.contains(&value) => Ok(()),
        value => Err(object.error_at(key, format_args!("unknown value; {}", suggest::hint(value, choices)))),
    }
}

fn check_toleration(toleration: Node<'_>) -> Result<(), Error> {
    let [key, operator, value, effect, seconds] =
        toleration.fields(["key", "operator", "value", "effect", "tolerationSeconds"])?;
    let (key, operator, value, effect) = (key.text()?, operator.text()?, value.text()?, effect.text()?);
    let has_seconds = seconds.int()?.is_some();
    let require = |key, is_valid, message| require(toleration, key, is_valid, message);
    require("key", key.is_empty() || names::is_qualified_name(&key), "expected the key of a taint")?;
    match &*operator {
        "Exists" => require("value", value.is_empty(), "must be empty when the operator is Exists")?,
        "" | "Equal" => require("value", names::is_label_value(&value), "expected the value of a taint")?,
        "Lt" | "Gt" => {
            let is_number = value.parse::<i64>().is_ok_and(|number| number.to_string() == value);
            require(
                "value",
                is_number,
                "expected a whole number with no leading zero or plus, for Lt and Gt",
            )?
        }
        _ => return Err(toleration.error_at("operator", "expected Equal or Exists")),
    }
    require("operator", !key.is_empty() || operator == "Exists", "must be Exists when there is no key")?;
    let is_effect = effect.is_empty() || TAINT_EFFECTS.contains(&&*effect);
    require("effect", is_effect, "expected NoSchedule, PreferNoSchedule or NoExecute")?;
    require(
        "effect",
        !has_seconds || effect == "NoExecute",
        "must be NoExecute when tolerationSeconds is set",
    )
}

/// Checks that `object` has exactly one of `sources`, with its required fields.
fn check_source(object: Node<'_>, sources: &[(&str, &[&str])]) -> Result<(), Error> {
    object.entries().map(drop)?;
    let mut present = sources.iter().filter(|(key, _)| !object.get(key).is_null());
    let (Some((key, required)), None) = (present.next(), present.next()) else {
        let keys = Vec::from_iter(sources.iter().map(|(key, _)| *key)).join(", ");
        return Err(object.error(format_args!("name a source, and only one: {keys}")));
    };
    let source = object.field(key)?;
    source.entries().map(drop)?;
    for field in *required {
        let value = source.require(field)?;
        if *field != "volumeClaimTemplate" && value.text()?.is_empty() {
            return Err(value.error("must not be empty"));
        }
    }
    let mode = source.field("defaultMode")?.int()?.unwrap_or(0);
    require(source, "defaultMode", (0..=0o777).contains(&mode), "expected a mode from 0 to 0777")?;
    source.fields(["optional", "readOnly"])?.into_iter().try_for_each(|flag| flag.bool().map(drop))
}

fn check_variable(entry: Node<'_>, seen: &mut Seen) -> Result<(), Error> {
    let [name, value, value_from] = entry.fields(["name", "value", "valueFrom"])?;
    let name = name.text()?;
    let is_name = !name.is_empty() && name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=');
    require(entry, "name", is_name, "expected a variable's name")?;
    let reserved = "FPGA_REGION and FPGA_AFU variables are reserved for fpga.mappings";
    require(entry, "name", !fpga::is_reserved(&name), reserved)?;
    require(entry, "name", seen.insert(name.into()), "duplicate variable: the alias already sets it")?;
    match (value.text()?.is_empty(), value_from.is_null()) {
        (_, true) => return Ok(()),
        (false, false) => return Err(entry.error("set value or valueFrom, not both")),
        (true, false) => check_source(value_from, VARIABLE_SOURCES)?,
    }
    let path = value_from.at_path("fieldRef.fieldPath")?.text()?;
    let key = ["metadata.labels['", "metadata.annotations['"]
        .iter()
        .find_map(|map| path.strip_prefix(map)?.strip_suffix("']"));
    if key.is_none_or(|key| !names::is_qualified_name(&key.to_ascii_lowercase())) {
        check_choice(value_from.get("fieldRef"), "fieldPath", &FIELD_PATHS)?;
    }
    let resource = value_from.at_path("resourceFieldRef.resource")?.text()?;
    let is_exposed = resource.split_once('.').is_some_and(|(side, name)| {
        matches!(side, "limits" | "requests")
            && (matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with("hugepages-"))
    });
    let advice =
        "expected limits or requests of cpu, memory, ephemeral-storage or huge pages, such as limits.cpu";
    require(value_from, "resourceFieldRef.resource", resource.is_empty() || is_exposed, advice)
}

fn has_parent_step(path: &str) -> bool {
    path.split('/').any(|step| step == "..")
}

fn check_volume(volume: Node<'_>, seen: &mut Seen) -> Result<(), Error> {
    let name = volume.field("name")?.text()?;
    let (is_name, is_new) = (names::is_dns_label(&name), seen.insert(name.into()));
    require(volume, "name", is_name, "expected a name of lower-case letters, digits and dashes")?;
    require(volume, "name", is_new, "duplicate volume: the alias already has it")?;
    check_source(volume, VOLUME_SOURCES)?;
    let host_path = volume.field("hostPath")?;
    check_choice(host_path, "type", &HOST_PATH_TYPES)?;
    let export = volume.at_path("nfs.path")?.text()?;
    let size = volume.at_path("emptyDir.sizeLimit")?;
    if !size.is_null() {
        pod_resources::read_amount(size)?;
    }
    for source in volume.fields(["configMap", "secret"])? {
        source.field("items")?.items()?.try_for_each(check_projected_key)?;
    }
    require(host_path, "path", !has_parent_step(&host_path.field("path")?.text()?), "must not contain `..`")?;
    require(volume, "nfs.path", export.is_empty() || export.starts_with('/'), "expected an absolute path")
}

fn is_outside(path: &str) -> bool {
    path.starts_with('/') || has_parent_step(path)
}

fn check_projected_key(item: Node<'_>) -> Result<(), Error> {
    let (key, path) = (item.field("key")?.text()?, item.field("path")?.text()?);
    require(item, "key", !key.is_empty(), "expected a key of the ConfigMap or Secret")?;
    require(item, "path", !path.is_empty() && !is_outside(&path), "expected a relative path with no `..`")
}

fn check_mount(mount: Node<'_>, volumes: &Seen, seen: &mut Seen) -> Result<(), Error> {
    let [name, path, sub_path, expression, read_only] =
        mount.fields(["name", "mountPath", "subPath", "subPathExpr", "readOnly"])?;
    let (path, sub_path, expression) = (path.text()?, sub_path.text()?, expression.text()?);
    // The API server would drop a misspelt `readOnly`, and mount the volume for writing.
    if let Some((key, _)) = mount.entries()?.find(|(key, _)| !MOUNT_KEYS.contains(&&**key)) {
        return Err(mount.error_at(&key, format_args!("unknown key; {}", suggest::hint(&key, &MOUNT_KEYS))));
    }
    let is_recursive = matches!(&*mount.field("recursiveReadOnly")?.text()?, "Enabled" | "IfPossible");
    check_choice(mount, "mountPropagation", &["None", "HostToContainer", "Bidirectional"])?;
    check_choice(mount, "recursiveReadOnly", &["Disabled", "Enabled", "IfPossible"])?;
    let (name, is_new, read_only) = (name.text()?, seen.insert(path.to_string()), read_only.bool()?);
    let require = |key, is_valid, message| require(mount, key, is_valid, message);
    require("name", volumes.contains(&*name), "expected the name of one of the alias's volumes")?;
    require("mountPath", !path.is_empty(), "expected a path")?;
    require("mountPath", is_new, "duplicate mount: the alias already uses this path")?;
    require("subPath", !is_outside(&sub_path), "expected a relative path with no `..`")?;
    require("subPathExpr", !is_outside(&expression), "expected a relative path with no `..`")?;
    let has_both = !sub_path.is_empty() && !expression.is_empty();
    require("subPathExpr", !has_both, "set subPath or subPathExpr, not both")?;
    require("recursiveReadOnly", !is_recursive || read_only == Some(true), "needs readOnly: true")
}
