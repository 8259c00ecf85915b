//! A broken invariant ends the run with an internal error, which a script cannot catch.
//!
//! No script can break an invariant, so these tests pass in a library that does.

use rstest::rstest;

use super::vm::CONTEXT_SLOT;
use super::{Call, Library, Result, Value, VmError, runtime_error};
use crate::lua::{Error, Sandbox};

const BROKEN: Library = Library {
    name: "broken",
    functions: &[
        ("lose_context", lose_context),
        ("freed_table", freed_table),
        ("read_missing_state", |call| call.state(0).map(drop)),
        ("stop_without_limit", |_| Err(VmError::Limit)),
        ("raise", |_| Err(runtime_error("an ordinary error"))),
    ],
};

fn lose_context(call: &mut Call<'_>) -> Result<()> {
    call.vm.lua.stack_set(CONTEXT_SLOT, Value::Nil);
    Ok(())
}

fn freed_table(call: &mut Call<'_>) -> Result<()> {
    let table = call.vm.new_table(0);
    call.vm.lua.gc.tables.free(table);
    call.push(Value::Table(table))
}

fn run(body: &str) -> Result<(), Error> {
    let source = format!("local broken = require('broken') function F() end {body}");
    Sandbox::new(BROKEN).check(&source, "F", 0)
}

#[rstest]
#[case::in_the_hook("broken.lose_context()", "the context is missing from the stack")]
#[case::in_a_library_function("broken.read_missing_state()", "a library function has lost its state")]
#[case::in_a_table("next(broken.freed_table())", "a table was freed while in use")]
#[case::found_by_rilua("local x = broken.freed_table().x", "invalid table reference")]
#[case::an_unknown_limit("broken.stop_without_limit()", "the script was stopped before any limit")]
fn a_broken_invariant_is_an_internal_error(
    #[case] statement: &str,
    #[case] problem: &str,
    #[values("BODY", "pcall(function() BODY end)", "xpcall(function() BODY end, print)")] wrapper: &str,
) {
    let Err(error @ Error::Internal(_)) = run(&wrapper.replace("BODY", statement)) else {
        panic!("expected an internal error");
    };
    assert_eq!(
        error.to_string(),
        format!(
            "internal error in the Lua engine: {problem}; this is a bug in tidewaiter, not in the script"
        )
    );
}

#[rstest]
#[case("broken.raise()", "line 1: an ordinary error")]
#[case::imitating_rilua("error('invalid table reference', 0)", "line 1: invalid table reference")]
fn any_other_error_belongs_to_the_script(#[case] statement: &str, #[case] message: &str) {
    let Err(fault @ Error::Script(_)) = run(statement) else { panic!("expected a script error") };
    assert_eq!(fault.to_string(), message);
    run(&format!("assert(not pcall(function() {statement} end))")).unwrap();
}
