//! Lua as gopher-lua runs it.

use rstest::rstest;
use serde_json::{Value, json};

use crate::{NOW, assert_fails, returned};

const KEYS: &str = "local function keys(t) local all = {} for k in pairs(t) do all[#all + 1] = k end return table.concat(all, ' ') end";

#[rstest]
#[case::insertion_order("local t = {z = 1, a = 2} t.m = 3 t[2] = 0 t[1] = 0 return keys(t)", json!(["1 2 z a m"]))]
#[case::a_key_that_is_set_again_keeps_its_position("local t = {a = 1, b = 2} t.a = nil t.c = 3 t.a = 4 return keys(t)", json!(["a b c"]))]
#[case::setting_nil_does_not_reserve_a_position("local t = {a = nil} t.b = 1 t.a = 2 return keys(t)", json!(["b a"]))]
#[case::deleting_while_iterating("local t = {1, 2, a = 1, b = 2} for k in pairs(t) do t[k] = nil end return next(t) == nil", json!([true]))]
#[case::nested_iteration("local t, s = {a = 1, b = 2}, '' for i in pairs(t) do for j in pairs(t) do s = s .. i .. j end end return s", json!(["aaabbabb"]))]
#[case::length_across_holes("local t = {} t[5] = 1 local u = {1, nil, 3, nil} return #t, #u, #{n = 1, 7, 8}", json!([5, 3, 2]))]
#[case::the_arg_table("local function f(...) return arg.n, #arg, keys(arg) end return f(7, 8, 9)", json!([3, 3, "1 2 3 n"]))]
#[case::whole_numbers("return 6 / 2 .. '', 1e15 .. '', tostring(-0.0), 2 ^ 63 .. ''", json!(["3", "1000000000000000", "0", "9.223372036854776e+18"]))]
#[case::fractions("return 0.1 + 0.2 .. '', 1234567.5 .. '', 0.00001 .. '', 1 / 0 .. '', 0 / 0 .. ''", json!(["0.30000000000000004", "1.2345675e+06", "1e-05", "+Inf", "NaN"]))]
#[case::concatenation_does_not_change_its_operands("local n = 1 local s = n .. n return type(n), s", json!(["number", "11"]))]
#[case::coercion("return '10' + 1, '010' + 0, '0x10' * 1, -'2', '1e2' / 1, math.max('3', 2), '7' % -2", json!([11, 8, 16, -2, 100, 3, -1]))]
#[case::tonumber("return tonumber('1e3') == nil, tonumber('1.0e3'), tonumber(' 010 '), tonumber('ff', 16), tonumber('0x1F'), tonumber(nil) == nil, tonumber('') == nil", json!([true, 1000, 10, 255, 31, true, true]))]
#[case::huge_is_finite("return math.huge < 1 / 0", json!([true]))]
#[case::math("return math.floor(-1.5), math.ceil(1.2), math.fmod(-7, 2), math.ldexp(3, 4), math.random(4, 4), math.frexp(8)", json!([-2, 2, -1, 48, 4, 0.5, 4]))]
#[case::select("return select('#', nil, nil), select(-1, 1, 2), select(2, 'a', 'b', 'c')", json!([2, 2, "b", "c"]))]
#[case::pcall("local ok, e = pcall(error, {code = 7}) return ok, e.code, select(2, pcall(error, 'x', 0)), select(2, pcall(function() error('y') end)), pcall(unpack, {1})", json!([false, 7, "x", "<string>:1: y", true, 1]))]
#[case::xpcall("return xpcall(function() error('x', 0) end, function(e) return e .. '!' end)", json!([false, "x!"]))]
#[case::a_caught_error_closes_upvalues("local f pcall(function() local x = 5 f = function() return x end error('') end) local a, b, c = 1, 2, 3 return f()", json!([5]))]
#[case::insert_and_remove("local t = {1, 2} table.insert(t, 3) table.insert(t, 1, 0) table.insert(t, nil) return table.remove(t, 2), table.remove(t), table.remove({}) == nil, table.concat(t, ',')", json!([1, 3, true, "0,2"]))]
#[case::sort("local t, u = {3, 1, 2, 5, 4}, {'b', 'B', 'a'} table.sort(t, function(a, b) return a > b end) table.sort(u) return table.concat(t), table.concat(u)", json!(["54321", "Bab"]))]
#[case::substrings("return ('hello'):sub(2, -2), ('hi'):sub(5), ('hi'):sub(0), ('abc'):reverse(), ('abc'):byte(-1 + 3), string.char(104, 105), #'é'", json!(["ell", "", "hi", "cba", 98, "hi", 2]))]
#[case::case("return ('éß'):upper(), ('ÉA'):lower()", json!(["Éß", "éa"]))]
#[case::find("return {('a.b'):find('.', 1, true)}, {('k=v'):find('(%w)=()')}, ('abc'):find('^b') == nil, {('abab'):find('ab', -2)}", json!([[2, 2], [1, 2, "k", 3], true, [3, 4]]))]
#[case::matches("return ('512Mi'):match('^(%d+)(%a*)$'), ('f(a(b))c'):match('%b()'), ('a]-'):match('[]-]+'), ('xyxy'):match('(..)%1'), ('<a><b>'):match('<.->'), ('a1'):match('[^%l]')", json!(["512", "(a(b))", "]-", "xy", "<a>", "1"]))]
#[case::a_failed_match_has_no_value("return select('#', ('a'):match('b'))", json!([0]))]
#[case::gmatch("local t = {} for k, v in ('a=1, b=2'):gmatch('(%w+)=(%w+)') do t[k] = v end local n = 0 for _ in ('ab'):gmatch('x*') do n = n + 1 end return t, n", json!([{"a": "1", "b": "2"}, 3]))]
#[case::format_numbers("return ('%d|%5.2f|%-3d|%03d|%+d|%x|%g|%.3g|%e|%%'):format(3.9, 1.005, 1, -7, 2, 255, 1e6, 1234.5, 150)", json!(["3| 1.00|1  |-07|+2|ff|1e+06|1.23e+03|1.500000e+02|%"]))]
#[case::format_as_go(r"return ('%v %s %s %q %.1s %d %d'):format(1.5, nil, true, 'a\n\1é', 'éa', '12')", json!([r#"1.5 nil true "a\n\x01é" é 12 %!d(MISSING)"#]))]
#[case::the_clock("return os.time(), os.date('!%Y-%m-%dT%H:%M:%SZ'), os.date(), os.date('%A %I%p %j', 0), os.date('*t').wday", json!([NOW, "2026-03-08T17:04:05Z", "08 Mar 26 17:04 UTC", "Thursday 12AM %j", 1]))]
#[case::dates_carry_over("return os.time({year = 1969, month = 13, day = 2, hour = 0})", json!([86400]))]
#[case::libraries("return require('string') == string, _G.kube == nil, io == nil, debug == nil, coroutine == nil, os.exit == nil", json!([true, true, true, true, true, true]))]
fn scripts_return(#[case] body: &str, #[case] expected: Value) {
    assert_eq!(returned(&format!("{KEYS} {body}"), Value::Null), Ok(expected));
}

#[rstest]
#[case("return ('a'):gsub('a', 'b')", "gsub is not supported")]
#[case("return setmetatable({}, {})", "setmetatable is not supported")]
#[case("return loadstring('return 1')", "loadstring is not supported")]
#[case("return require('io')", "module \"io\" not found")]
#[case("return '1' < 2", "attempt to compare string with number")]
#[case("for i = 1, '2' do end", "must be numbers")]
#[case("return 'a' .. nil", "attempt to concatenate")]
#[case("return ipairs(nil)", "bad argument #1 to ipairs (table expected, got nil)")]
#[case("return ('a'):find('[a')", "malformed pattern")]
#[case("return ('a'):find('(a')", "malformed pattern")]
#[case("return ('a'):find('%')", "malformed pattern")]
#[case("return table.concat({1, {}})", "invalid value (table) at index 2")]
#[case("local t = {} t[nil] = 1", "table index is nil")]
#[case("assert(false, 'no shards')", "line 1: no shards")]
#[case("error({})", "the script raised a table value")]
fn scripts_fail(#[case] body: &str, #[case] expected: &str) {
    assert_fails(returned(body, Value::Null), expected);
}

/// Random writes and deletions, against a model of gopher-lua's table.
#[test]
fn tables_keep_their_order_and_length_as_they_grow() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let (mut body, mut indexes) = (format!("{KEYS} local t = {{}} "), std::collections::BTreeSet::new());
        let mut names: Vec<(String, bool)> = Vec::new();
        for _ in 0..random.usize(..200) {
            let (number, present) = (random.usize(1..40), random.u8(..3) > 0);
            let value = if present { "1" } else { "nil" };
            if random.bool() {
                body += &format!("t[{number}] = {value} ");
                _ = if present { indexes.insert(number) } else { indexes.remove(&number) };
                continue;
            }
            let name = format!("k{number}");
            body += &format!("t.{name} = {value} ");
            match names.iter_mut().find(|(known, _)| *known == name) {
                Some(entry) => entry.1 = present,
                None => names.extend(present.then_some((name, true))),
            }
        }
        let names = names.into_iter().filter_map(|(name, present)| present.then_some(name));
        let order: Vec<_> = indexes.iter().map(usize::to_string).chain(names).collect();
        let expected = json!([order.join(" "), indexes.last().unwrap_or(&0)]);
        assert_eq!(returned(&format!("{body} return keys(t), #t"), Value::Null), Ok(expected), "{body}");
    }
}

/// With any arguments, a library function returns or raises an ordinary error. It never panics.
#[test]
fn library_functions_take_any_arguments() {
    let body = r"
        local values = {0, -1, 2.5, 2 ^ 63, -2 ^ 63, 0 / 0, 1 / 0, '', 'é', '\255%', '[^', '%b(', '(()%1', '%5.0g%c%q', true, {3, 'a'}, {year = 1e9}}
        local calls, library = 0, spec.library == 'kube' and kube or _G[spec.library]
        local function pick() return values[math.random(#values + 1)] end
        math.randomseed(spec.seed)
        for name, f in pairs(library) do
          if type(f) == 'function' and name ~= 'unpack' and name ~= 'ReflectStatus' then
            for _ = 1, 60 do calls = calls + 1 pcall(f, unpack({pick(), pick(), pick()}, 1, math.random(0, 3))) end
          end
        end
        return calls > 0";
    for library in ["_G", "string", "table", "math", "os", "kube"] {
        for seed in 0..4 {
            assert_eq!(
                returned(body, json!({"library": library, "seed": seed})),
                Ok(json!([true])),
                "{library}"
            );
        }
    }
}
