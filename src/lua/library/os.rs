//! `os.time` and `os.date`. Local time is UTC, and the time does not change while a script runs.

use time::{Date, Month, UtcDateTime};

use crate::lua::costs;
use crate::lua::engine::{Call, Library, Result, Value};

pub const LIBRARY: Library = Library { name: "os", functions: &[("date", date), ("time", time)] };

/// A field outside its usual range carries over, so month 13 is January of the next year, as in Go's `time.Date`.
fn time(call: &mut Call<'_>) -> Result<()> {
    if call.argument_count == 0 {
        return call.push_number(call.vm.now() as f64);
    }
    call.vm.charge(costs::OS_TIME)?;
    let table = call.table(1)?;
    let mut field = |name, default| {
        call.vm
            .field(table, name)
            .map(|value| value.as_number().map_or(default, |value| i64::from(value as i32)))
    };
    let months = field("year", -1)? * 12 + field("month", -1)? - 1;
    let seconds = (field("day", -1)? - 1) * 86_400
        + field("hour", 12)? * 3600
        + field("min", 0)? * 60
        + field("sec", 0)?;
    let (year, month) =
        (i32::try_from(months.div_euclid(12)), Month::January.nth_next(months.rem_euclid(12) as u8));
    let start = year.ok().and_then(|year| Date::from_calendar_date(year, month, 1).ok());
    let start = start.ok_or_else(|| call.argument_error(1, "the year is out of range"))?;
    call.push_number((start.midnight().as_utc().unix_timestamp() + seconds) as f64)
}

fn date(call: &mut Call<'_>) -> Result<()> {
    let layout = if call.argument_count == 0 { b"%c".into() } else { call.scanned_string(1)? };
    // A leading `!` asks for UTC, which is the only time zone here.
    let mut layout = &layout[layout.iter().take_while(|byte| **byte == b'!').count()..];
    call.vm.charge(costs::os_date(layout.len()))?;
    let seconds = call.optional_integer(2)?.unwrap_or(call.vm.now());
    let time = UtcDateTime::from_unix_timestamp(seconds)
        .map_err(|_| call.argument_error(2, "the time is out of range"))?;
    if layout.starts_with(b"*t") {
        return push_fields(call, time);
    }
    let mut text = Vec::new();
    loop {
        layout = match *layout {
            [] => return call.push_string(text),
            [b'%', letter, ref rest @ ..] => {
                text.extend(format_conversion(time, letter).map_or(vec![b'%', letter], String::into_bytes));
                rest
            }
            [byte, ref rest @ ..] => {
                text.push(byte);
                rest
            }
        };
    }
}

fn push_fields(call: &mut Call<'_>, time: UtcDateTime) -> Result<()> {
    let table = call.vm.new_table(9);
    for (name, value) in [
        ("year", time.year()),
        ("month", time.month() as i32),
        ("day", time.day().into()),
        ("hour", time.hour().into()),
        ("min", time.minute().into()),
        ("sec", time.second().into()),
        ("wday", time.weekday().number_from_sunday().into()),
        // Karmada always returns 0 here.
        ("yday", 0),
    ] {
        call.vm.set_field(table, name, Value::Num(value.into()))?;
    }
    call.vm.set_field(table, "isdst", Value::Bool(false))?;
    call.push(Value::Table(table))
}

/// The text for `%` and one letter. As in Karmada, `%a` is always `mon`, and `%x` is a time, not a date.
fn format_conversion(time: UtcDateTime, letter: u8) -> Option<String> {
    let two_digits = |value: u8| format!("{value:02}");
    let join = |letters: &[u8], separator| {
        letters
            .iter()
            .filter_map(|letter| format_conversion(time, *letter))
            .collect::<Vec<_>>()
            .join(separator)
    };
    Some(match letter {
        b'%' => "%".into(),
        b'a' => "mon".into(),
        b'A' => time.weekday().to_string(),
        b'b' => time.month().to_string()[..3].into(),
        b'B' => time.month().to_string(),
        b'c' => format!("{} {} UTC", join(b"dby", " "), join(b"HM", ":")),
        b'd' => two_digits(time.day()),
        b'F' => join(b"Ymd", "-"),
        b'H' => two_digits(time.hour()),
        b'I' => two_digits((time.hour() + 11) % 12 + 1),
        b'm' => two_digits(time.month() as u8),
        b'M' => two_digits(time.minute()),
        b'p' => if time.hour() < 12 { "AM" } else { "PM" }.into(),
        b'P' => if time.hour() < 12 { "am" } else { "pm" }.into(),
        b'S' => two_digits(time.second()),
        b'w' => time.weekday().number_days_from_sunday().to_string(),
        b'x' => join(b"HMS", "/"),
        b'X' => join(b"HMS", ":"),
        b'y' => two_digits(time.year().rem_euclid(100) as u8),
        b'Y' => format!("{:04}", time.year()),
        b'z' => "+0000".into(),
        b'Z' => "UTC".into(),
        _ => return None,
    })
}
