//! The `math` library.

use rilua::LuaResult;

use super::{Call, Functions};
use crate::lua::number;

pub const FUNCTIONS: Functions = &[
    ("abs", |call| call.give_number(call.number(1)?.abs())),
    ("acos", |call| unary(call, f64::acos)),
    ("asin", |call| unary(call, f64::asin)),
    ("atan", |call| unary(call, f64::atan)),
    ("atan2", |call| binary(call, f64::atan2)),
    ("ceil", |call| call.give_number(call.number(1)?.ceil())),
    ("cos", |call| unary(call, f64::cos)),
    ("cosh", |call| unary(call, f64::cosh)),
    ("deg", |call| unary(call, f64::to_degrees)),
    ("exp", |call| unary(call, f64::exp)),
    ("floor", |call| call.give_number(call.number(1)?.floor())),
    ("fmod", |call| binary(call, |left, right| left % right)),
    ("frexp", frexp),
    ("ldexp", |call| binary(call, |fraction, exponent| scale(fraction, exponent as i32))),
    ("log", |call| unary(call, f64::ln)),
    ("log10", |call| unary(call, f64::log10)),
    ("max", |call| extreme(call, f64::gt)),
    ("min", |call| extreme(call, f64::lt)),
    ("mod", |call| binary(call, number::modulo)),
    ("modf", modf),
    ("pow", |call| binary(call, f64::powf)),
    ("rad", |call| unary(call, f64::to_radians)),
    ("random", random),
    ("randomseed", |call| call.integer(1).map(|seed| call.vm.lua.rng_state = seed as u64)),
    ("sin", |call| unary(call, f64::sin)),
    ("sinh", |call| unary(call, f64::sinh)),
    ("sqrt", |call| unary(call, f64::sqrt)),
    ("tan", |call| unary(call, f64::tan)),
    ("tanh", |call| unary(call, f64::tanh)),
];

/// Reducing a very large argument takes long arithmetic.
fn operand(call: &Call<'_>, position: usize) -> LuaResult<f64> {
    let value = call.number(position)?;
    call.vm.charge(if value.abs() < 1e9 { 1 } else { 32 })?;
    Ok(value)
}

fn unary(call: &mut Call<'_>, function: fn(f64) -> f64) -> LuaResult<()> {
    call.give_number(function(operand(call, 1)?))
}

fn binary(call: &mut Call<'_>, function: fn(f64, f64) -> f64) -> LuaResult<()> {
    call.give_number(function(operand(call, 1)?, operand(call, 2)?))
}

fn extreme(call: &mut Call<'_>, beats: fn(&f64, &f64) -> bool) -> LuaResult<()> {
    let mut best = call.number(1)?;
    for position in 2..=call.count {
        best = Some(call.number(position)?).filter(|value| beats(value, &best)).unwrap_or(best);
    }
    call.give_number(best)
}

fn modf(call: &mut Call<'_>) -> LuaResult<()> {
    let value = call.number(1)?;
    call.give_number(value.trunc())?;
    call.give_number(value.fract())
}

/// `value` × 2^`exponent`, in two halves since the power alone may be out of range.
fn scale(value: f64, exponent: i32) -> f64 {
    value * f64::from(exponent / 2).exp2() * f64::from(exponent - exponent / 2).exp2()
}

fn frexp(call: &mut Call<'_>) -> LuaResult<()> {
    let value = operand(call, 1)?;
    let mut exponent = 0;
    if value != 0.0 && value.is_finite() {
        exponent = value.abs().log2().floor() as i32;
        exponent += i32::from(scale(value, -exponent).abs() >= 1.0);
    }
    call.give_number(scale(value, -exponent))?;
    call.give_number(exponent.into())
}

/// Knuth's MMIX generator, seeded from the clock.
fn random(call: &mut Call<'_>) -> LuaResult<()> {
    let state = &mut call.vm.lua.rng_state;
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    let fraction = (*state >> 11) as f64 / (1_u64 << 53) as f64;
    let (low, high) = match call.count {
        0 => return call.give_number(fraction),
        1 => (1, call.integer(1)?),
        _ => (call.integer(1)?, call.integer(2)?),
    };
    if low > high {
        return Err(call.bad(call.count.min(2), "interval is empty"));
    }
    call.give_number(low as f64 + (fraction * (high - low + 1) as f64).floor())
}
