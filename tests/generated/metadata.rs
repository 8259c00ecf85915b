//! The rules and grants in policy-metadata.yml, and their copies in the Artifact Hub package.

use std::collections::{BTreeMap, BTreeSet};

use tidewaiter::Grant;

use crate::{assert_current, read};

/// The rules of all parts, with one rule for each API group. Laid out as kwctl writes them.
fn rules() -> String {
    let mut groups = BTreeMap::<_, [BTreeSet<String>; 3]>::new();
    for rule in tidewaiter::facts().parts.into_iter().flat_map(|part| part.routes.into_values().flatten()) {
        let [versions, resources, operations] = groups.entry(rule.api_groups[0]).or_default();
        versions.extend(rule.api_versions.into_iter().map(String::from));
        resources.extend(rule.resources);
        operations.extend(rule.operations.into_iter().map(String::from));
    }
    let mut text = String::new();
    for (group, [versions, resources, operations]) in groups {
        text += &format!("- apiGroups:\n{}", indent(&list([group]), 2));
        for (key, values) in [("apiVersions", versions), ("resources", resources), ("operations", operations)]
        {
            text += &format!("  {key}:\n{}", indent(&list(values), 2));
        }
    }
    text
}

fn grants() -> impl Iterator<Item = Grant> {
    tidewaiter::facts().parts.into_iter().flat_map(|part| part.reads.into_values().flatten())
}

fn context_aware_resources() -> String {
    let kinds: BTreeSet<_> = grants().map(|grant| (grant.api_version, grant.kind)).collect();
    kinds.iter().map(|(api_version, kind)| format!("- apiVersion: {api_version}\n  kind: {kind}\n")).collect()
}

fn list(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let item = |value: &str| match value {
        "" | "*" => format!("- '{value}'\n"),
        _ => format!("- {value}\n"),
    };
    values.into_iter().map(|value| item(value.as_ref())).collect()
}

fn indent(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:1$}{line}\n", "", if line.is_empty() { 0 } else { spaces })).collect()
}

/// `file` with `block` in place of the indented lines that follow the line `key`.
fn with_block(file: &str, key: &str, block: &str) -> String {
    let depth = key.len() - key.trim_start().len() + 2;
    let (head, rest) = file.split_once(&format!("\n{key}\n")).unwrap_or_else(|| panic!("no line {key}"));
    let is_inside = |line: &&str| line.starts_with(&" ".repeat(depth)) || *line == "\n";
    let tail: String = rest.split_inclusive('\n').skip_while(is_inside).collect();
    format!("{head}\n{key}\n{}{tail}", indent(block, depth))
}

#[test]
fn the_metadata_is_current() {
    const PATH: &str = "policy-metadata.yml";
    let calls: BTreeSet<_> = grants().flat_map(|grant| grant.capabilities).collect();
    let capabilities = list(calls.iter().map(|call| format!("kubernetes/{call}")));
    let text = with_block(&read(PATH), "rules:", &rules());
    let text = with_block(&text, "contextAwareResources:", &context_aware_resources());
    assert_current(PATH, &with_block(&text, "hostCapabilities:", &capabilities));
}

#[test]
fn the_artifact_hub_package_is_current() {
    const PATH: &str = "artifacthub-pkg.yml";
    let text = with_block(&read(PATH), "  kubewarden/rules: |", &rules());
    let text = with_block(&text, "  kubewarden/contextAwareResources: |", &context_aware_resources());
    assert_current(PATH, &with_block(&text, "  kubewarden/questions-ui: |", &read("questions-ui.yml")));
}
