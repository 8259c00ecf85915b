//! Whatever the UI's form offers gives valid settings.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{document, items, read, settings_problems, text};

fn questions() -> Value {
    document(&read("questions-ui.yml"))["questions"].take()
}

fn answer(settings: &mut Value, question: &Value, value: &Value) {
    *text(&question["variable"]).split('.').fold(settings, |node, key| &mut node[key]) = value.clone();
}

fn defaults(questions: &Value) -> Value {
    let mut settings = json!({});
    items(questions).for_each(|question| answer(&mut settings, question, &question["default"]));
    settings
}

/// The items that a sequence's Add button gives: as they are, and after each single edit. The UI takes a variable in
/// an item for one key, dots and all. It shows a nested map or sequence as YAML, made from the subquestions' defaults.
fn sequence_items(questions: &Value) -> Vec<Value> {
    let untouched =
        Value::from_iter(items(questions).map(|one| (text(&one["variable"]), one["default"].clone())));
    let mut all = vec![untouched.clone()];
    for question in items(questions) {
        let last_key = |one: &Value| {
            (text(&one["variable"]).rsplit('.').next().unwrap().to_owned(), one["default"].clone())
        };
        let map =
            question.get("subquestions").map(|subquestions| items(subquestions).map(last_key).collect());
        for choice in choices(question).into_iter().chain(map) {
            all.push(untouched.clone());
            all.last_mut().unwrap()[text(&question["variable"])] = choice;
        }
    }
    all
}

/// Each option of an enum, or each list of one item.
fn choices(question: &Value) -> Vec<Value> {
    let added = question.get("sequence_questions").map(sequence_items).into_iter().flatten();
    items(&question["options"]).cloned().chain(added.map(|item| json!([item]))).collect()
}

/// The untouched form, and the form after each single choice.
fn forms(questions: &Value) -> Vec<Value> {
    let mut all = vec![defaults(questions)];
    for question in items(questions) {
        for choice in choices(question) {
            let mut settings = defaults(questions);
            answer(&mut settings, question, &choice);
            all.push(settings);
        }
    }
    all
}

#[test]
fn a_dotted_variable_in_a_sequence_is_noticed() {
    let form = "[{variable: podRules, default: [], sequence_questions: [
        {variable: name, default: a}, {variable: operations, default: [exec]}, {variable: match.failing, default: true}]}]";
    assert!(
        settings_problems(&forms(&document(&format!("a: {form}"))["a"])[1])
            .concat()
            .contains("match.failing")
    );
}

#[test]
fn the_defaults_and_every_choice_are_valid_settings() {
    for settings in forms(&questions()) {
        assert_eq!(settings_problems(&settings), [""; 0], "{settings}");
    }
}

#[test]
fn the_form_knows_every_section() {
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let sections = keys(&serde_json::to_value(tidewaiter::settings_schema()).unwrap()["properties"]);
    assert_eq!(keys(&defaults(&questions())), sections);
}
