//! What `kubectl apply` makes of a manifest and the live object.

use serde_json::{Map, Value};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The lists of Kubernetes' own kinds that are merged item by item, each with the member that identifies an item.
/// Any other list is replaced.
#[rustfmt::skip]
const MERGE_KEYS: [(&str, &str); 10] = [
    ("containers", "name"), ("initContainers", "name"), ("env", "name"), ("volumes", "name"), ("volumeMounts", "mountPath"),
    ("volumeDevices", "devicePath"), ("imagePullSecrets", "name"), ("resourceClaims", "name"), ("schedulingGates", "name"),
    ("ownerReferences", "uid"),
];

/// The JSON text of `manifest` with the fields of `old` that an apply keeps: those that the last apply did not set.
/// `None` if `old` is not from a cluster. It is then an earlier manifest, and the new one replaces it.
pub fn merged(manifest: &str, old: &str, is_native: bool) -> Option<String> {
    let old: Value = serde_json::from_str(old).ok()?;
    let metadata = old.get("metadata")?;
    let last_applied = metadata.get("annotations").and_then(|annotations| annotations.get(LAST_APPLIED));
    let last_applied = last_applied.and_then(|json| serde_json::from_str(json.as_str()?).ok());
    if last_applied.is_none() && metadata.get("resourceVersion").is_none() {
        return None;
    }
    let mut manifest = serde_json::from_str(manifest).ok()?;
    keep(&mut manifest, &old, &last_applied.unwrap_or(Value::Null), is_native);
    Some(manifest.to_string())
}

fn keep(new: &mut Value, live: &Value, last_applied: &Value, is_native: bool) {
    let (Value::Object(new), Value::Object(live)) = (new, live) else { return };
    for (key, live) in live {
        let applied = last_applied.get(key).unwrap_or(&Value::Null);
        let merge_key = MERGE_KEYS.iter().find(|(list, _)| is_native && list == key);
        match (new.get_mut(key), merge_key) {
            // An explicit null takes a field out.
            (Some(Value::Null), _) => _ = new.shift_remove(key),
            (Some(Value::Array(items)), Some((_, id))) => keep_items(items, live, applied, id),
            (Some(value), _) => keep(value, live, applied, is_native),
            (None, _) if last_applied.get(key).is_none() => _ = Map::insert(new, key.clone(), live.clone()),
            (None, _) => {}
        }
    }
}

/// An item that is kept comes before the first item of the manifest that follows it in the live list.
fn keep_items(new: &mut Vec<Value>, live: &Value, last_applied: &Value, id: &str) {
    let live = live.as_array().map_or(&[][..], Vec::as_slice);
    let position_in =
        |list: &[Value], item: &Value| list.iter().position(|other| other.get(id) == item.get(id));
    let applied = |item: &Value| last_applied.get(position_in(last_applied.as_array()?, item)?);
    let is_kept = |(_, item): &(usize, &Value)| applied(item).is_none() && position_in(new, item).is_none();
    let mut kept = Vec::from_iter(live.iter().enumerate().filter(is_kept)).into_iter().peekable();
    for mut item in std::mem::take(new) {
        if let Some((position, stored)) = position_in(live, &item).and_then(|at| Some((at, live.get(at)?))) {
            new.extend(
                std::iter::from_fn(|| kept.next_if(|(at, _)| *at < position)).map(|(_, item)| item.clone()),
            );
            keep(&mut item, stored, applied(stored).unwrap_or(&Value::Null), true);
        }
        new.push(item);
    }
    new.extend(kept.map(|(_, item)| item.clone()));
}
