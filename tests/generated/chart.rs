//! The chart's data, and the parts of its schema that repeat the Rust.

use serde_json::{Value, json};

use crate::{assert_current, read};

#[test]
fn the_facts_are_current() {
    let mut text =
        String::from("# Written by `make generate` from the parts and the table of kinds. Do not edit.\n");
    write_yaml(&serde_json::to_value(tidewaiter::facts()).unwrap(), "", &mut text);
    assert_current("deploy/tidewaiter/facts.yaml", &text);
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

/// Writes an object as YAML with one line for each record, so that a new kind is a short diff.
fn write_yaml(object: &Value, indent: &str, text: &mut String) {
    let is_record =
        |value: &Value| value.as_object().is_some_and(|members| !members.values().any(Value::is_object));
    for (key, value) in object.as_object().unwrap() {
        match value {
            Value::Object(members) if !members.is_empty() => {
                *text += &format!("{indent}{key}:\n");
                write_yaml(value, &format!("{indent}  "), text);
            }
            Value::Array(items) if items.iter().any(Value::is_object) => {
                *text += &format!("{indent}{key}:\n");
                for item in items {
                    if is_record(item) {
                        *text += &format!("{indent}  - {item}\n");
                    } else {
                        *text += &format!("{indent}  -\n");
                        write_yaml(item, &format!("{indent}    "), text);
                    }
                }
            }
            _ => *text += &format!("{indent}{key}: {value}\n"),
        }
    }
}
