//! The released items of `tidewaiter::interpreter`.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use tidewaiter::interpreter::{Inspection, ScriptState, TestCase};
use tidewaiter::json::Node;
use tidewaiter::{Host, interpreter, json};

use super::AutoTraits;

implements!(Inspection: Clone + Debug + Eq + PartialEq + AutoTraits);

fn inspection_public_fields(this: Inspection) {
    let _: String = this.target;
    let _: Vec<(interpreter::Operation, ScriptState)> = this.scripts;
    let _: Vec<json::Error> = this.unknown;
}

fn inspection_of(object: Node<'_>, host: &dyn Host) -> Result<Inspection, json::Error> {
    Inspection::of(object, host)
}

implements!(interpreter::Operation: Clone + Copy + Debug + Display + Eq + FromStr<Err = String> + PartialEq + AutoTraits);

fn interpreter_operation_variants(this: interpreter::Operation) {
    match this {
        interpreter::Operation::Retain => {}
        interpreter::Operation::InterpretReplica => {}
        interpreter::Operation::InterpretComponent => {}
        interpreter::Operation::ReviseReplica => {}
        interpreter::Operation::InterpretStatus => {}
        interpreter::Operation::AggregateStatus => {}
        interpreter::Operation::InterpretHealth => {}
        interpreter::Operation::InterpretDependency => {}
    }
}

const _: [interpreter::Operation; 8] = interpreter::Operation::ALL;

fn interpreter_operation_name(this: interpreter::Operation) -> &'static str {
    interpreter::Operation::name(this)
}

fn interpreter_operation_results(this: interpreter::Operation) -> &'static [&'static str] {
    interpreter::Operation::results(this)
}

implements!(ScriptState: Clone + Debug + Eq + PartialEq + AutoTraits);

fn script_state_variants(this: ScriptState) {
    match this {
        ScriptState::Unset => {}
        ScriptState::Fine => {}
        ScriptState::Broken(value) => {
            let _: String = value;
        }
    }
}

implements!(TestCase<'static>: Clone + Debug + AutoTraits);

fn test_case_read<'a>(document: Node<'a>) -> Result<TestCase<'a>, json::Error> {
    TestCase::read(document)
}

fn test_case_name<'a, 'this>(this: &'this TestCase<'a>) -> &'this str {
    TestCase::name(this)
}

fn test_case_operation<'a>(this: &TestCase<'a>) -> interpreter::Operation {
    TestCase::operation(this)
}

fn test_case_expects_results<'a>(this: &TestCase<'a>) -> bool {
    TestCase::expects_results(this)
}

fn test_case_query<'a>(this: &TestCase<'a>, customizations: &[String]) -> String {
    TestCase::query(this, customizations)
}

fn test_case_differences<'a>(this: &TestCase<'a>, answer: &str) -> Result<Vec<String>, json::Error> {
    TestCase::differences(this, answer)
}
