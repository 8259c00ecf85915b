//! The recorded results, and how a result of today is compared with one.
//!
//! An object may gain keys. A list must keep its length and order. [`at_least`] and [`exactly`] change that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rstest::rstest;
use serde_json::{Value, json};

use crate::{items, path, read, text};

/// A number that may grow, or a list that may gain items and change its order.
pub fn at_least(value: impl Into<Value>) -> Value {
    json!({"$atLeast": value.into()})
}

/// A value that may not gain keys, such as an admitted object.
pub fn exactly(value: impl Into<Value>) -> Value {
    json!({"$exactly": value.into()})
}

/// The released `COMMAND` or `CHART`, if this run records.
pub fn released(what: &str) -> Option<PathBuf> {
    let [command, chart] =
        ["COMMAND", "CHART"].map(|what| std::env::var_os(format!("TIDEWAITER_RECORD_{what}")));
    assert_eq!(
        command.is_some(),
        chart.is_some(),
        "set both TIDEWAITER_RECORD_COMMAND and TIDEWAITER_RECORD_CHART"
    );
    std::env::var_os(format!("TIDEWAITER_RECORD_{what}")).map(|path| std::fs::canonicalize(path).unwrap())
}

/// The results in `expected/<file>.jsonl`, by case.
pub fn recorded(file: &str) -> BTreeMap<String, Value> {
    let lines = read(&format!("expected/{file}.jsonl"));
    let entries = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    entries.map(|entry| (text(&entry["case"]).into(), entry["result"].clone())).collect()
}

/// Asserts that every recorded case is among `results` and agrees, or records `results` if this run records.
pub fn assert_as_recorded(file: &str, results: &BTreeMap<String, Value>) {
    if released("COMMAND").is_some() {
        let lines =
            results.iter().map(|(case, result)| format!("{}\n", json!({"case": case, "result": result})));
        std::fs::write(path(&format!("expected/{file}.jsonl")), String::from_iter(lines)).unwrap();
    }
    let mut problems = Vec::new();
    for (case, expected) in recorded(file) {
        let found = differences("", &expected, results.get(&case));
        if !found.is_empty() {
            problems.push(format!("{case}\n  {}", found.join("\n  ")));
        }
    }
    assert!(problems.is_empty(), "these differ from the release:\n\n{}\n", problems.join("\n\n"));
}

/// What `actual` lacks or has changed, with the path of each difference.
fn differences(at: &str, expected: &Value, actual: Option<&Value>) -> Vec<String> {
    let Some(actual) = actual else { return vec![format!("{at}: is missing; the release gave {expected}")] };
    let changed = || vec![format!("{at}: is {actual}; the release gave {expected}")];
    if let Some(least) = expected.get("$atLeast") {
        let actual = &actual["$atLeast"];
        if least.is_number() {
            return if actual.as_u64() >= least.as_u64() { Vec::new() } else { changed() };
        }
        let is_kept = |old: &Value| items(actual).any(|new| differences(at, old, Some(new)).is_empty());
        return items(least).filter(|old| !is_kept(old)).map(|old| format!("{at}: lacks {old}")).collect();
    }
    match (expected, actual) {
        (Value::Object(old), Value::Object(new)) if !old.contains_key("$exactly") => {
            old.iter().flat_map(|(key, old)| differences(&format!("{at}.{key}"), old, new.get(key))).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).flat_map(|n| differences(&format!("{at}[{n}]"), &old[n], new.get(n))).collect()
        }
        _ if expected == actual => Vec::new(),
        _ => changed(),
    }
}

#[rstest]
#[case::new_key(json!({"a": 1}), json!({"a": 1, "b": 2}), true)]
#[case::lost_key(json!({"a": null}), json!({}), false)]
#[case::changed_value(json!({"a": [1]}), json!({"a": [2]}), false)]
#[case::longer_list(json!([1]), json!([1, 2]), false)]
#[case::list_that_may_grow(at_least([1]), at_least([2, 1]), true)]
#[case::lost_item(at_least([1, 2]), at_least([2, 3]), false)]
#[case::higher_count(at_least(1), at_least(2), true)]
#[case::lower_count(at_least(2), at_least(1), false)]
#[case::new_key_in_an_exact_value(exactly(json!({"a": {}})), exactly(json!({"a": {"b": 1}})), false)]
fn only_additions_are_allowed(#[case] expected: Value, #[case] actual: Value, #[case] allowed: bool) {
    assert_eq!(differences("", &expected, Some(&actual)).is_empty(), allowed);
}
