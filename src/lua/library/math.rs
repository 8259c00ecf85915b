//! The `math` library.

use crate::lua::engine::{Call, Library, Result};
use crate::lua::{costs, number};

pub const LIBRARY: Library = Library {
    name: "math",
    functions: &[
        ("abs", |call| call.push_number(call.number(1)?.abs())),
        ("acos", |call| unary(call, f64::acos)),
        ("asin", |call| unary(call, f64::asin)),
        ("atan", |call| unary(call, f64::atan)),
        ("atan2", |call| binary(call, f64::atan2)),
        ("ceil", |call| call.push_number(call.number(1)?.ceil())),
        ("cos", |call| unary(call, f64::cos)),
        ("cosh", |call| unary(call, f64::cosh)),
        ("deg", |call| unary(call, f64::to_degrees)),
        ("exp", |call| unary(call, f64::exp)),
        ("floor", |call| call.push_number(call.number(1)?.floor())),
        ("fmod", |call| binary(call, |left, right| left % right)),
        ("frexp", frexp),
        ("ldexp", |call| binary(call, |fraction, exponent| scale(fraction, exponent as i32))),
        ("log", |call| unary(call, f64::ln)),
        ("log10", |call| unary(call, f64::log10)),
        ("max", |call| min_or_max(call, f64::gt)),
        ("min", |call| min_or_max(call, f64::lt)),
        ("mod", |call| binary(call, number::modulo)),
        ("modf", modf),
        ("pow", |call| binary(call, f64::powf)),
        ("rad", |call| unary(call, f64::to_radians)),
        ("random", random),
        ("randomseed", random_seed),
        ("sin", |call| unary(call, f64::sin)),
        ("sinh", |call| unary(call, f64::sinh)),
        ("sqrt", |call| unary(call, f64::sqrt)),
        ("tan", |call| unary(call, f64::tan)),
        ("tanh", |call| unary(call, f64::tanh)),
    ],
};

fn operand(call: &Call<'_>, position: usize) -> Result<f64> {
    let value = call.number(position)?;
    call.vm.charge(costs::math_operand(value))?;
    Ok(value)
}

fn unary(call: &mut Call<'_>, function: fn(f64) -> f64) -> Result<()> {
    call.push_number(function(operand(call, 1)?))
}

fn binary(call: &mut Call<'_>, function: fn(f64, f64) -> f64) -> Result<()> {
    call.push_number(function(operand(call, 1)?, operand(call, 2)?))
}

fn min_or_max(call: &mut Call<'_>, is_better: fn(&f64, &f64) -> bool) -> Result<()> {
    let mut best = call.number(1)?;
    for position in 2..=call.argument_count {
        let value = call.number(position)?;
        if is_better(&value, &best) {
            best = value;
        }
    }
    call.push_number(best)
}

fn modf(call: &mut Call<'_>) -> Result<()> {
    let value = call.number(1)?;
    call.push_number(value.trunc())?;
    call.push_number(value.fract())
}

/// `value` × 2^`exponent`, in two multiplications, because the power alone may overflow.
fn scale(value: f64, exponent: i32) -> f64 {
    value * f64::from(exponent / 2).exp2() * f64::from(exponent - exponent / 2).exp2()
}

fn frexp(call: &mut Call<'_>) -> Result<()> {
    let value = operand(call, 1)?;
    let mut exponent = 0;
    if value != 0.0 && value.is_finite() {
        exponent = value.abs().log2().floor() as i32;
        if scale(value, -exponent).abs() >= 1.0 {
            exponent += 1;
        }
    }
    call.push_number(scale(value, -exponent))?;
    call.push_number(exponent.into())
}

fn random_seed(call: &mut Call<'_>) -> Result<()> {
    *call.vm.random_state() = call.integer(1)? as u64;
    Ok(())
}

/// A linear congruential generator with the constants of Knuth's MMIX. The clock is its first seed.
fn random(call: &mut Call<'_>) -> Result<()> {
    let state = call.vm.random_state();
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    let fraction = (*state >> 11) as f64 / (1_u64 << 53) as f64;
    let (low, high) = match call.argument_count {
        0 => return call.push_number(fraction),
        1 => (1, call.integer(1)?),
        _ => (call.integer(1)?, call.integer(2)?),
    };
    if low > high {
        return Err(call.argument_error(call.argument_count.min(2), "interval is empty"));
    }
    call.push_number(low as f64 + (fraction * (high - low + 1) as f64).floor())
}
