//! JSON into Lua and back.

use rstest::rstest;
use serde_json::{Value, json};

use crate::{ask_text, assert_fails, customization, returned};

/// Loads every lazy table. Without this, an unread table is just copied from the input text.
const VISIT: &str =
    "local function visit(t) for _, v in pairs(t) do if type(v) == 'table' then visit(v) end end end";

/// The text of the `spec` that a Retain with this body returns.
fn retained(body: &str, desired: &str, observed: &str) -> String {
    let script = format!("{VISIT} function Retain(a, b) local d, o = a.spec, b.spec {body} return a end");
    let object = |spec| format!(r#"{{"apiVersion":"example.com/v1","kind":"Widget","spec":{spec}}}"#);
    let request = format!(
        r#"{{"query": "interpret", "operation": "Retain", "customizations": [{}], "desiredObj": {}, "observedObj": {}}}"#,
        customization("c", &[("retention", &script)]),
        object(desired),
        object(observed),
    );
    let answer = ask_text(&request, &Value::Null).unwrap();
    answer.split_once(r#""spec":"#).unwrap().1.strip_suffix("}}").unwrap().into()
}

#[rstest]
fn unchanged_values_are_returned_exactly(#[values("", "visit(a)")] body: &str) {
    let spec = r#"{"z":{},"l":[],"n":null,"f:a.b":{".":{},"k:{\"x\":1}":{}},"big":123456789012345678901234567890,"odd":9007199254740993,"x":1.50,"e":1e400,"s":"\u00e9\/","holes":[null,1,null,[],{},[null],null],"nulls":{"a":null}}"#;
    assert_eq!(retained(body, spec, "{}"), spec);
}

#[rstest]
#[case::beside_a_null("d.b = 2", r#"{"z":null,"b":1}"#, "{}", r#"{"z":null,"b":2}"#)]
#[case::over_a_null("d.z = 2", r#"{"z":null}"#, "{}", r#"{"z":2}"#)]
#[case::deleting("d.a = nil", r#"{"a":1,"b":{}}"#, "{}", r#"{"b":{}}"#)]
#[case::in_a_list_with_nulls("d[2] = 5 d[3] = 6", "[1,null,2]", "{}", "[1,null,5,6]")]
#[case::shortening_a_list("table.remove(d, 1)", "[1,null,9007199254740993]", "{}", "[9007199254740993]")]
#[case::copying_a_table(
    "d.x = o.x",
    r#"{"a":1}"#,
    r#"{"x":{"e":{},"l":[],"n":null}}"#,
    r#"{"a":1,"x":{"e":{},"l":[],"n":null}}"#
)]
#[case::copying_a_large_integer(
    "d.id = o.id",
    r#"{"id":1}"#,
    r#"{"id":18446744073709551615}"#,
    r#"{"id":18446744073709551615}"#
)]
#[case::a_new_empty_table_is_dropped("d.x = {} d.y = {z = {}}", r#"{"a":1}"#, "{}", r#"{"a":1,"y":{}}"#)]
#[case::unless_an_input_has_one_there(
    "d.x = {} d.y = {}",
    r#"{"x":[],"y":[]}"#,
    r#"{"y":{}}"#,
    r#"{"x":[],"y":{}}"#
)]
#[case::filling_an_empty_table(
    "d.x.k = 1 d.y[1] = 1",
    r#"{"x":{},"y":[]}"#,
    "{}",
    r#"{"x":{"k":1},"y":[1]}"#
)]
#[case::the_last_of_repeated_keys("d.n = d.a", r#"{"a":1,"a":2}"#, "{}", r#"{"a":2,"n":2}"#)]
fn only_the_changed_values_differ(
    #[case] body: &str,
    #[case] desired: &str,
    #[case] observed: &str,
    #[case] expected: &str,
) {
    assert_eq!(retained(body, desired, observed), expected);
}

fn random_value(random: &mut fastrand::Rng, depth: u8) -> Value {
    match random.u8(..if depth == 0 { 5 } else { 9 }) {
        0 => Value::Null,
        1 => random.bool().into(),
        2 => random.i64(..).into(),
        3 => (random.f64() * 1e6).into(),
        4 => (0..random.u8(..4)).map(|_| random.char(..)).collect::<String>().into(),
        5 | 6 => (0..random.u8(..4)).map(|_| random_value(random, depth - 1)).collect(),
        _ => (0..random.u8(..4))
            .map(|_| (random.char('\0'..'z').to_string(), random_value(random, depth - 1)))
            .collect(),
    }
}

#[test]
fn reading_an_object_does_not_change_it() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let spec = json!({"value": random_value(&mut random, 4)}).to_string();
        assert_eq!(retained("visit(a) visit(b)", &spec, &spec), spec);
    }
}

#[test]
fn other_operations_drop_nulls_and_empty_tables_as_karmada_does() {
    let spec = json!({"volume": {"emptyDir": {}}, "none": null, "list": [null, 1, [], 2.0], "empty": []});
    assert_eq!(returned("return #spec.list, spec", spec), Ok(json!([3, {"volume": {}, "list": [1, 2]}])));
}

#[test]
fn numbers_and_bytes_become_valid_json() {
    assert_eq!(
        returned(r"return 1e20, 1e21, 1e-7, 'a\255\0'", Value::Null),
        Ok(json!([1e20, 1e21, 1e-7, "a\u{fffd}\0"]))
    );
}

#[rstest]
#[case("return {a = {1, nil, 3}}", "at values[].a[] it holds a hole in a list")]
#[case("return {1, a = 2}", "both list elements and keys")]
#[case("return {[true] = 1}", "neither a string nor a list index")]
#[case("return {f = print}", "at values[].f it holds a function")]
#[case("return 0 / 0", "infinite or NaN")]
#[case("local t = {1} return t, t", "a table that it already holds elsewhere")]
fn tables_that_json_cannot_represent_are_errors(#[case] body: &str, #[case] expected: &str) {
    assert_fails(returned(body, Value::Null), expected);
}
