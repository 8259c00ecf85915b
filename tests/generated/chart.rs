//! The chart's data, and the parts of its schema that repeat the Rust.

use serde_json::{Value, json};
use tidewaiter::{KindFacts, PartFacts};

use crate::{assert_current, cel, kinds, read};

/// The chart takes the rules of these routes from the rows of the kinds.
const ROUTES_BY_KIND: [&str; 7] =
    ["autoscalers", "operators", "workloadKinds", "workloads", "customKinds", "scale", "resize"];

#[test]
fn the_facts_are_current() {
    let mut text =
        String::from("# Written by `make generate` from the parts and the table of kinds. Do not edit.\n");
    write_yaml(&facts(), "", &mut text);
    assert_current("deploy/tidewaiter/facts.yaml", &text);
}

fn facts() -> Value {
    let facts = tidewaiter::facts();
    let workloads = facts.parts.iter().find(|part| part.name == "workloadRules").unwrap();
    let empty_script =
        |(&operation, function)| (operation, json!({"luaScript": format!("function {function}() end")}));
    let is_autoscaler =
        |plural: &str| workloads.routes["autoscalers"].iter().any(|rule| rule.resources == [plural]);
    let autoscalers =
        facts.resources.iter().filter(|resource| is_autoscaler(resource.plural)).map(|&resource| KindFacts {
            resource,
            workload: false,
            scale: false,
            ends: false,
            has_references: false,
            templates: Vec::new(),
            has_other_devices: false,
            wraps: false,
            controller: None,
        });
    json!({
        "autoscalers": Value::from_iter(autoscalers.map(|kind| kinds::row(&kind, workloads))),
        "order": Value::from_iter(facts.parts.iter().map(|part| part.name)),
        "parts": Value::from_iter(facts.parts.iter().map(|part| (part.name, part_facts(part.clone())))),
        "emptyScripts": Value::from_iter(facts.functions.iter().map(empty_script)),
        "cel": cel::facts(&facts.kinds),
        "kinds": Value::from_iter(facts.kinds.iter().map(|kind| kinds::row(kind, workloads))),
    })
}

/// Leaves out what the rows of the kinds hold.
fn part_facts(mut part: PartFacts) -> Value {
    part.routes.retain(|name, _| !ROUTES_BY_KIND.contains(name));
    part.reads.values_mut().for_each(|grants| grants.retain(|grant| grant.of.is_none()));
    // The audit scanner reports an error for a CREATE of a subresource, such as an eviction. It skips a "*".
    for rule in part.routes.values_mut().flatten() {
        if rule.operations.contains(&"CREATE") && rule.resources.iter().any(|name| name.contains('/')) {
            rule.operations = vec!["*"];
        }
    }
    json!(part)
}

#[test]
fn the_schema_of_the_values_is_current() {
    const PATH: &str = "deploy/tidewaiter/values.schema.json";
    let mut schema: Value = serde_json::from_str(&read(PATH)).unwrap();
    let mut settings = tidewaiter::settings_schema();
    drop_descriptions(&mut settings);
    schema["$defs"] = settings["$defs"].take();
    schema["properties"]["settings"]["properties"] = settings["properties"].take();
    schema["properties"]["settings"]["allOf"] = settings["allOf"].take();
    let parts = tidewaiter::facts().parts.into_iter();
    schema["properties"]["parts"]["properties"] =
        parts.map(|part| (part.name, json!({"$ref": "#/definitions/part"}))).collect();
    assert_current(PATH, &format!("{schema:#}\n"));
}

fn drop_descriptions(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(drop_descriptions),
        Value::Object(members) => {
            members.retain(|key, value| key != "description" || !value.is_string());
            members.values_mut().for_each(drop_descriptions);
        }
        _ => {}
    }
}

/// Writes an object as YAML with one line for each rule, grant or piece of CEL, so that a change is a short diff.
fn write_yaml(object: &Value, indent: &str, text: &mut String) {
    let is_record = |value: &Value| value.get("apiGroups").is_some() || value.get("luaScript").is_some();
    for (key, value) in object.as_object().unwrap() {
        match value {
            Value::Object(members) if !members.is_empty() && !is_record(value) => {
                *text += &format!("{indent}{key}:\n");
                write_yaml(value, &format!("{indent}  "), text);
            }
            Value::Array(items) if items.iter().any(Value::is_object) || value.to_string().len() > 120 => {
                *text += &format!("{indent}{key}:\n");
                text.extend(items.iter().map(|item| format!("{indent}  - {item}\n")));
            }
            _ => *text += &format!("{indent}{key}: {value}\n"),
        }
    }
}
