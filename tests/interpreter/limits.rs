//! A runaway script is stopped with a message that names the limit, and a normal script is not.

use rstest::rstest;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{ask, assert_fails, customization, returned, run, widget};

fn health(script: &str) -> Result<Value, String> {
    run("InterpretHealth", "healthInterpretation", script, Value::Null)
}

/// The scripts are split into four tests, so that they run in parallel.
#[rstest]
fn every_runaway_ends_at_its_limit(#[values(0, 1, 2, 3)] part: usize) {
    #[derive(Deserialize)]
    struct Runaway {
        name: String,
        script: String,
        expect: String,
    }
    let runaways: Vec<Runaway> = serde_json::from_str(include_str!("runaways.json")).unwrap();
    for Runaway { name, script, expect } in runaways.into_iter().skip(part).step_by(4) {
        let message = health(&script).unwrap_err();
        assert!(message.contains(&expect), "{name}: {message}");
    }
}

#[rstest]
#[case::terms("x = 1", "+x", 100_000, "", "the expression is too large")]
#[case::terms_before_a_syntax_error("x = 1", "+x", 100_000, "+ +", "the expression is too large")]
#[case::parentheses("x = ", "(", 100_000, "", "the expression is too large")]
#[case::calls("f", "()", 100_000, "", "the expression is too large")]
#[case::chains_in_chains(&format!("x = {}x", "(".repeat(100)), &format!("{})", "+x".repeat(500)), 100, "", "the expression is too large")]
#[case::names_in_nested_functions(&"function f() ".repeat(50), "x=x ", 5_000, &"end ".repeat(50), "the step budget is spent")]
#[case::errors_after_long_code(
    "local function f(a) if a then ",
    "a=-a ",
    10_000,
    "end return a.x end for i=1,2000 do pcall(f) end",
    "the step budget is spent"
)]
#[case::a_malformed_number(&format!("x = {}", "1".repeat(60_000)), "a", 60_000, "", "the step budget is spent")]
#[case::size("--", "x", 256 << 10, "", "the script is too large: the limit is 256 KiB")]
fn oversized_source_is_refused(
    #[case] start: &str,
    #[case] piece: &str,
    #[case] times: usize,
    #[case] end: &str,
    #[case] expected: &str,
) {
    assert_fails(health(&[start, &piece.repeat(times), end].concat()), expected);
}

#[rstest]
#[case::recursion("local function f(n) return n == 0 and 0 or 1 + f(n - 1) end return f(250)".into(), 250)]
#[case::many_branches(format!("if x then {} end return 7", "elseif x then ".repeat(18_000)), 7)]
#[case::a_long_loop("local sum = 0 for i = 1, 100000 do sum = sum + 1 end return sum".into(), 100_000)]
#[case::more_garbage_than_memory(
    "local s, kept = '', {} for i = 1, 9000 do s = s .. 'x' kept['k' .. i % 7] = {i} end return #s + kept.k0[1] + spec.n".into(),
    9000 + 8995 + 1
)]
#[case::a_long_sum(format!("local a = 1 return a{}", "+a".repeat(899)), 900)]
#[case::many_statements(format!("local n = 0 local function f() n = n + 1 end {} return n", "f() if n then f() end ".repeat(1500)), 3000)]
fn normal_scripts_stay_within_the_limits(#[case] body: String, #[case] expected: u32) {
    assert_eq!(returned(&body, json!({"n": 1})), Ok(json!([expected])));
}

/// Each call of `garbage` allocates 8 MiB, which starts a garbage collection.
#[rstest]
#[case::elements_that_a_comparison_removes(
    "local t = {{n = 3}, {n = 1}, {n = 4}, {n = 2}} \
     table.sort(t, function(a, b) for i = 1, 4 do t[i] = nil end garbage() return a.n < b.n end) \
     return t[1].n, t[2].n, t[3].n, t[4].n",
    json!([1, 2, 3, 4])
)]
#[case::the_state_of_gmatch(
    "local t = {} for word in ('a ' .. 'b'):gmatch('%' .. 'a') do garbage() t[#t + 1] = word end return unpack(t)",
    json!(["a", "b"])
)]
#[case::the_keys_after_a_deleted_one(
    "local t = {} t['k' .. 1] = 1 t[{}] = 2 for k in pairs(t) do t[k] = nil end t.z = 3 garbage() return t, next(t)",
    json!([{"z": 3}, "z", 3])
)]
fn garbage_collection_keeps_values_that_are_in_use(#[case] body: &str, #[case] expected: Value) {
    let garbage = "local s, n = 'x', 0 for _ = 1, 20 do s = s .. s end \
                   local function garbage() for _ = 1, 8 do n = n + 1 local unused = s .. n end end";
    assert_eq!(returned(&format!("{garbage} {body}"), Value::Null), Ok(expected));
}

#[test]
fn the_scripts_of_one_request_share_a_budget() {
    let script = "function GetDependencies() for i = 1, 400000 do end return {} end";
    let with = |count: usize| {
        let all =
            (0..count).map(|name| customization(&name.to_string(), &[("dependencyInterpretation", script)]));
        ask(
            "InterpretDependency",
            json!({"customizations": Vec::from_iter(all), "desiredObj": widget(Value::Null)}),
        )
    };
    assert_eq!(with(1), Ok(json!({"enabled": true, "dependencies": []})));
    assert_fails(with(9), "the step budget is spent");
}

#[test]
fn a_script_is_charged_only_for_the_parts_of_an_object_that_it_reads() {
    let spec = json!({"n": 1, "unread": vec![json!({"a": [1]}); 300_000]});
    assert_eq!(returned("return spec.n", spec), Ok(json!([1])));
}

#[test]
fn long_strings_in_a_pod_template_cost_little() {
    let container = json!({"args": ["x".repeat(1 << 20)], "resources": {"limits": {"cpu": 1}}});
    let body = "for _ = 1, 3 do cpu = kube.accuratePodRequirements({spec = spec}).resourceRequest.cpu end return cpu";
    assert_eq!(returned(body, json!({"containers": [container]})), Ok(json!(["1"])));
}
