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
    let items = |key: &str| alias.get(key).items().into_iter().flatten();
    let (mut variables, mut volumes, mut paths) = (Seen::new(), Seen::new(), Seen::new());
    problems.extend(items("tolerations").filter_map(|toleration| check_toleration(toleration).err()));
    problems.extend(items("env").filter_map(|entry| check_variable(entry, &mut variables).err()));
    problems.extend(items("volumes").filter_map(|volume| check_volume(volume, &mut volumes).err()));
    problems.extend(items("volumeMounts").filter_map(|mount| check_mount(mount, &volumes, &mut paths).err()));
}

/// The error for the first of `faults` that holds. Each is a condition, a key of `object` and a message.
fn first_fault(object: Node<'_>, faults: &[(bool, &str, &str)]) -> Result<(), Error> {
    faults
        .iter()
        .find(|(holds, ..)| *holds)
        .map_or(Ok(()), |(_, key, message)| Err(object.error_at(key, message)))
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
    let (is_equal, is_numeric) = (matches!(&*operator, "" | "Equal"), matches!(&*operator, "Lt" | "Gt"));
    let is_number = value.parse::<i64>().is_ok_and(|number| number.to_string() == value);
    first_fault(
        toleration,
        &[
            (!key.is_empty() && !names::is_qualified_name(&key), "key", "expected the key of a taint"),
            (operator == "Exists" && !value.is_empty(), "value", "must be empty when the operator is Exists"),
            (is_equal && !names::is_label_value(&value), "value", "expected the value of a taint"),
            (
                is_numeric && !is_number,
                "value",
                "expected a whole number with no leading zero or plus, for Lt and Gt",
            ),
            ((is_equal || is_numeric) && key.is_empty(), "operator", "must be Exists when there is no key"),
            (!is_equal && !is_numeric && operator != "Exists", "operator", "expected Equal or Exists"),
            (
                !effect.is_empty() && !TAINT_EFFECTS.contains(&&*effect),
                "effect",
                "expected NoSchedule, PreferNoSchedule or NoExecute",
            ),
            (
                seconds.int()?.is_some() && effect != "NoExecute",
                "effect",
                "must be NoExecute when tolerationSeconds is set",
            ),
        ],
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
    let mode = source.field("defaultMode")?.int()?;
    first_fault(
        source,
        &[(
            mode.is_some_and(|mode| !(0..=0o777).contains(&mode)),
            "defaultMode",
            "expected a mode from 0 to 0777",
        )],
    )?;
    source.fields(["optional", "readOnly"])?.into_iter().try_for_each(|flag| flag.bool().map(drop))
}

fn check_variable(entry: Node<'_>, seen: &mut Seen) -> Result<(), Error> {
    let [name, value, value_from] = entry.fields(["name", "value", "valueFrom"])?;
    let name = name.text()?;
    let is_name = !name.is_empty() && name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=');
    first_fault(
        entry,
        &[
            (!is_name, "name", "expected a variable's name"),
            (
                fpga::is_reserved(&name),
                "name",
                "FPGA_REGION and FPGA_AFU variables are reserved for fpga.mappings",
            ),
            (!seen.insert(name.to_string()), "name", "duplicate variable: the alias already sets it"),
        ],
    )?;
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
    first_fault(value_from, &[(!resource.is_empty() && !is_exposed, "resourceFieldRef.resource", advice)])
}

fn has_parent_step(path: &str) -> bool {
    path.split('/').any(|step| step == "..")
}

fn check_volume(volume: Node<'_>, seen: &mut Seen) -> Result<(), Error> {
    let name = volume.field("name")?.text()?;
    first_fault(
        volume,
        &[
            (!names::is_dns_label(&name), "name", "expected a name of lower-case letters, digits and dashes"),
            (!seen.insert(name.to_string()), "name", "duplicate volume: the alias already has it"),
        ],
    )?;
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
    first_fault(
        volume,
        &[
            (has_parent_step(&host_path.field("path")?.text()?), "hostPath.path", "must not contain `..`"),
            (!export.is_empty() && !export.starts_with('/'), "nfs.path", "expected an absolute path"),
        ],
    )
}

fn is_outside(path: &str) -> bool {
    path.starts_with('/') || has_parent_step(path)
}

fn check_projected_key(item: Node<'_>) -> Result<(), Error> {
    let (key, path) = (item.field("key")?.text()?, item.field("path")?.text()?);
    first_fault(
        item,
        &[
            (key.is_empty(), "key", "expected a key of the ConfigMap or Secret"),
            (path.is_empty() || is_outside(&path), "path", "expected a relative path with no `..`"),
        ],
    )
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
    first_fault(
        mount,
        &[
            (!volumes.contains(&*name.text()?), "name", "expected the name of one of the alias's volumes"),
            (path.is_empty(), "mountPath", "expected a path"),
            (
                !seen.insert(path.to_string()),
                "mountPath",
                "duplicate mount: the alias already uses this path",
            ),
            (is_outside(&sub_path), "subPath", "expected a relative path with no `..`"),
            (is_outside(&expression), "subPathExpr", "expected a relative path with no `..`"),
            (
                !sub_path.is_empty() && !expression.is_empty(),
                "subPathExpr",
                "set subPath or subPathExpr, not both",
            ),
            (read_only.bool()? != Some(true) && is_recursive, "recursiveReadOnly", "needs readOnly: true"),
        ],
    )
}
