//! The names, URLs and subresources by which clients reach the objects.

use super::definition::{Definition, Version};
use super::schema::Schema;
use super::wording::{changes, shortened, shortened_pair};
use super::{Change, Concerns, Effect, Step, missing_items};

fn gone(location: &str, message: String) -> Change {
    Change::new(Effect::Removes, location.into(), message)
}

/// The changes that concern all versions.
pub fn of_definition(old: &Definition<'_>, new: &Definition<'_>) -> Vec<Change> {
    let mut found = Vec::new();
    for key in ["group", "scope"].into_iter().filter(|key| !old.spec.get(key).same_as(new.spec.get(key))) {
        let changes = changes(key, old.spec.get(key), new.spec.get(key));
        found.push(gone(&format!("spec.{key}"), format!("the {changes}; every client uses the wrong URL")));
    }
    let is_renamed = old.name("kind") != new.name("kind");
    for key in if is_renamed { &["kind", "plural"][..] } else { &["plural", "singular", "listKind"] } {
        let [before, after] = shortened_pair(&old.name(key), &new.name(key));
        if before != after {
            let message =
                format!("the {key} changes from {before} to {after}; manifests and clients that use it fail");
            found.push(gone(&format!("spec.names.{key}"), message));
        }
    }
    for name in
        missing_items(old.spec.get("names").get("shortNames"), new.spec.get("names").get("shortNames"))
    {
        let message =
            format!("the short name {} is dropped; kubectl commands that use it fail", shortened(&name));
        found.push(gone("spec.names.shortNames", message));
    }
    found
}

/// The changes of one version. `after` is `None` if it is removed.
pub fn of_version(before: &Version<'_>, after: Option<&Version<'_>>) -> Vec<Change> {
    let written_through = |change| Change { concerns: Concerns::Version, ..change };
    let Some(after) = after else {
        let who = match (before.is_stored, before.is_served()) {
            (true, _) => {
                "the objects that are stored in it cannot be read, so the API server refuses this while status.storedVersions lists it"
            }
            (false, true) => "its clients get 404",
            (false, false) => return Vec::new(),
        };
        let change = before.own(gone("", format!("the version is removed; {who}")), before);
        return vec![written_through(Change { location: "spec.versions".into(), ..change })];
    };
    let found = match (before.is_served(), after.is_served()) {
        (true, true) => subresources(before, after),
        (true, false) => {
            let message = "the version was served and is no longer served; its clients get 404";
            vec![written_through(gone("served", message.into()))]
        }
        (false, _) => Vec::new(),
    };
    found.into_iter().map(|change| before.own(change, after)).collect()
}

/// The subresources and field selectors of a version that stays served.
fn subresources(before: &Version<'_>, after: &Version<'_>) -> Vec<Change> {
    let mut found = Vec::new();
    let (old, new) = (before.node.get("subresources"), after.node.get("subresources"));
    for (name, who) in [
        ("status", "controllers that write the status get 404"),
        ("scale", "autoscalers and kubectl scale get 404"),
    ] {
        if !old.get(name).is_null() && new.get(name).is_null() {
            found.push(gone("subresources", format!("the {name} subresource is dropped; {who}")));
        }
    }
    let root = Schema::new(before.schema, false);
    let kept_status = !root.properties.get("status").is_null() || root.other_member().is_some();
    if old.get("status").is_null() && !new.get("status").is_null() && kept_status {
        let message =
            "the status subresource is new; a status in a plain create or update is dropped without an error";
        let path = vec![Step::Property("status".into())];
        found.push(Change { path, concerns: Concerns::Set, ..gone("subresources.status", message.into()) });
    }
    for key in ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"] {
        let (before, after) = (old.get("scale").get(key), new.get("scale").get(key));
        if !new.get("scale").is_null() && !before.is_null() && !before.same_as(after) {
            let message = format!(
                "the scale subresource's {}; autoscalers use another field",
                changes(key, before, after)
            );
            found.push(gone("subresources.scale", message));
        }
    }
    for field in missing_items(before.node.get("selectableFields"), after.node.get("selectableFields")) {
        let message = format!(
            "the selectable field {} is dropped; lists that select by it are refused",
            shortened(&field)
        );
        found.push(gone("selectableFields", message));
    }
    found
}
