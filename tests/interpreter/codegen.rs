//! The code generator. The results are those of Lua 5.1.

use rstest::rstest;
use serde_json::{Value, json};

use crate::{assert_fails, returned};

#[rstest]
#[case::each_pass_of_a_while_loop_has_its_own_variables("local f, i = {}, 0 while i < 3 do i = i + 1 local x = i * 10 if i > 1 then f[#f + 1] = function() return x end end end local a, b, c = 7, 8, 9 return f[1](), f[2]()", json!([20, 30]))]
#[case::while_loops_nest_and_break("local f, i = {}, 0 while (function() do return i < 2 end end)() do i = i + 1 local j = 0 while true do j = j + 1 local x = i .. j f[#f + 1] = function() return x end repeat until true if j == 2 then break end end end return f[1](), f[2](), f[3](), f[4]()", json!(["11", "12", "21", "22"]))]
#[case::each_pass_of_a_repeat_loop_has_its_own_variables("local f, i = {}, 0 repeat i = i + 1 local x = i f[i] = function() return x end until x == 2 local y = 9 return f[1](), f[2]()", json!([1, 2]))]
#[case::a_constant_between_and_and_or("local a, b = 'x' return (a or b) and true or false, (b and a or false) and 5, (a or b) and not nil or 1", json!([true, false, true]))]
#[case::conditions_jump_the_right_way("local s = '' for _, a in ipairs{true, false} do for _, b in ipairs{true, false} do if not (a and b) and (a or not b) then s = s .. 'y' else s = s .. 'n' end end end return s", json!(["nyny"]))]
#[case::comparisons("local a, b = 1, 2 return a < b, a > b, a <= a, a >= b, a == b, a ~= b, not (0 / 0 < a), not (0 / 0 >= a)", json!([true, false, true, false, false, true, true, true]))]
#[case::a_new_variable_is_nil_after_a_branch("local a = 1 do local stale = 2 end if a == 0 then a = nil end local b return b == nil", json!([true]))]
#[case::nil_is_assigned_after_a_branch("local a, b = 1, 2 if a == 0 then a = nil end b = nil return a, b == nil", json!([1, true]))]
#[case::nil_is_assigned_to_a_parameter("local function f(x) x = nil return x end return f(5) == nil", json!([true]))]
#[case::a_local_function_in_the_last_register("local function make(a, b) local function g() return a + b end return g end return make(1, 2)()", json!([3]))]
#[case::an_assignment_may_read_its_target("local a, b, c, d = 1, 2, 3, 4 a = b and a b = {b} c = math.max(0, c) d = 5 < d return a, b[1], c, d", json!([1, 2, 3, false]))]
#[case::targets_are_evaluated_first("local t, i = {}, 1 local u = t t[i], i, t = 7, 2, 0 return u[1], i, t", json!([7, 2, 0]))]
#[case::varargs_fill_several_variables("local function f(...) local a, b, c = ... local d, e d, e = ... return c, d, e end return f(1, 2, 3)", json!([3, 1, 2]))]
#[case::varargs_give_an_iterator("local function f(...) for k, v in ... do return k, v end end return f(ipairs{7})", json!([1, 7]))]
#[case::surplus_values_are_dropped("local n = 0 local function f(...) local a, b a, b = 1, 2, 3, ... a = a, (function() n = 9 end)() return a, b, n end return f()", json!([1, 2, 9]))]
#[case::only_the_last_field_is_expanded("local function two() return 1, 2 end return #{two(), k = 0}, #{k = 0, two()}, #{two(), two()}, #{(two())}", json!([1, 2, 3, 1]))]
#[case::upvalues_pass_through_functions("local a, b = 1, 2 local function f() return function() b = b + a return b end end f()() return f()(), b", json!([4, 4]))]
#[case::methods_of_nested_tables("local a = {b = {n = 2}} function a.b:add(x) return self.n + x end function a.b.c() return 1 end return a.b:add(a.b.c())", json!([3]))]
fn scripts_return(#[case] body: &str, #[case] expected: Value) {
    assert_eq!(returned(body, Value::Null), Ok(expected));
}

fn numbers(count: usize) -> String {
    (1..=count).map(|n| format!("{n},")).collect()
}

#[test]
fn a_function_may_have_more_constants_than_an_instruction_can_name() {
    let rest = "local t, x = {n = 3}, 5000 function t:m() return self.n end local u = {1000 - t.n, 7000} \
        return u[1], u[2], 9000 < (x or 2), t:m(), x == true";
    assert_eq!(
        returned(&format!("local k = {{{}}} {rest}", numbers(300)), Value::Null),
        Ok(json!([997, 7000, false, 3, false]))
    );
}

#[rstest]
fn a_list_is_stored_in_batches(#[values(49, 50, 51, 100, 26_000)] count: usize) {
    let body = format!(
        "local a, b = {{{0} k = 0}}, {{{0} unpack{{7, 8}}}} return #a, a[#a], #b, b[#b]",
        "1,".repeat(count)
    );
    assert_eq!(returned(&body, Value::Null), Ok(json!([count, 1, count + 2, 8])));
}

#[test]
fn what_bytecode_cannot_hold_is_a_syntax_error() {
    assert_fails(
        returned(&format!("\nprint({} 0)", numbers(260)), Value::Null),
        "line 2: syntax error: function or expression too complex",
    );
    assert_fails(returned("f() = 1", Value::Null), "syntax error");
}
