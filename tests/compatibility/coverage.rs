//! The cases use every option and every settings key that the released command lists.

use serde_json::Value;

use crate::expected::recorded;
use crate::{documents, items, read, text};

fn listed(result: &Value) -> Vec<&str> {
    let listed: Vec<_> = items(&result["stdout"]["$atLeast"]).map(text).collect();
    assert!(!listed.is_empty(), "{result}");
    listed
}

#[test]
fn every_released_option_has_a_case() {
    let cases = recorded("commands");
    let mut unused = Vec::new();
    for (case, result) in &cases {
        let Some(command) = case.strip_prefix("help").and_then(|case| case.strip_suffix(" --help")) else {
            continue;
        };
        let of_this_command =
            cases.keys().filter(|case| case[case.find(' ').unwrap()..].starts_with(command));
        let used: Vec<_> = of_this_command.flat_map(|case| case.split(' ')).collect();
        // `--module` needs the embedded host, so e2e-tests/module tests it.
        let options = listed(result).into_iter().filter(|option| !["-h", "--module"].contains(option));
        unused.extend(
            options.filter(|option| !used.contains(option)).map(|option| format!("{command} {option}")),
        );
    }
    assert_eq!(unused, [""; 0]);
}

/// Whether `value` has a member at `path`, in which `*` is any item of a list.
fn has(value: &Value, path: &[&str]) -> bool {
    match path {
        [] => true,
        ["*", rest @ ..] => items(value).any(|item| has(item, rest)),
        [key, rest @ ..] => value.get(key).is_some_and(|member| has(member, rest)),
    }
}

#[test]
fn settings_format_1_has_every_released_key() {
    let settings = &documents(&read("inputs/settings-format-1.yaml"))[0];
    let cases = recorded("commands");
    let keys = listed(&cases["schema schema"]).into_iter().map(|fact| fact.split(' ').next().unwrap());
    let unused: Vec<_> = keys.filter(|key| !has(settings, &Vec::from_iter(key.split('/').skip(1)))).collect();
    assert_eq!(unused, [""; 0]);
}
