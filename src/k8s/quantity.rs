//! Exact resource quantities, as in `k8s.io/apimachinery/pkg/api/resource`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::json::{self, Kind, Node};

const ONE: i128 = 1_000_000_000;
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10^-9 upwards, in steps of 1,000.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// The family of suffixes in which a quantity prints.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    /// `1500m`, `2k`.
    #[default]
    Decimal,
    /// `512Mi`.
    Binary,
    /// `12e6`.
    Exponent,
}

/// An amount up to about 10^29, exact to a billionth. Quantities compare by amount alone.
#[derive(Debug, Clone, Copy, Default)]
pub struct Quantity {
    nanos: i128,
    format: Format,
}

/// Why text is no quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum QuantityError {
    /// It is not a number with a known suffix.
    #[error("expected a quantity such as 2, 500m or 1Gi")]
    Malformed,
    /// It is beyond 10^29.
    #[error("the quantity is too large")]
    TooLarge,
}

impl Quantity {
    /// One unit in billionths.
    pub(crate) const ONE: i128 = ONE;

    /// A whole number of units.
    pub fn from_units(units: i64, format: Format) -> Self {
        Self { nanos: i128::from(units) * ONE, format }
    }

    /// A number of devices or CPUs.
    pub(crate) fn count(units: i64) -> Self {
        Self::from_units(units, Format::Decimal)
    }

    /// A JSON string or number. Null is zero.
    pub fn read(value: Node<'_>) -> Result<Self, json::Error> {
        Self::parse(value).map_err(|error| value.error(error))
    }

    /// The same as [`Self::read`], for a caller that knows the path.
    pub(crate) fn parse(value: Node<'_>) -> Result<Self, QuantityError> {
        match value.kind() {
            Kind::Null => Ok(Self::default()),
            Kind::Number => parse_usual(value.raw()).map_or_else(|| value.raw().parse(), Ok),
            Kind::String => {
                let text = value.text_or_empty();
                parse_usual(&text).map_or_else(|| text.trim().parse(), Ok)
            }
            _ => Err(QuantityError::Malformed),
        }
    }

    /// The amount in billionths.
    pub fn nanos(self) -> i128 {
        self.nanos
    }

    /// The family of suffixes that it was written in.
    pub fn format(self) -> Format {
        self.format
    }

    /// An amount in billionths.
    pub fn from_nanos(nanos: i128, format: Format) -> Self {
        Self { nanos, format }
    }

    /// The amount, if it is a whole number.
    pub fn whole(self) -> Option<i128> {
        let units = self.nanos / ONE;
        (units * ONE == self.nanos).then_some(units)
    }

    /// The amount in whole units, rounded up.
    pub(crate) fn ceil(self) -> i128 {
        self.nanos.saturating_add(ONE - 1) / ONE
    }

    /// The sum, in the format of the first term that is not zero.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let format = if self.nanos == 0 { other.format } else { self.format };
        Some(Self { nanos: self.nanos.checked_add(other.nanos)?, format })
    }

    /// The sum, or the largest amount if that overflows.
    pub(crate) fn saturating_add(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or(Self { nanos: i128::MAX, ..self })
    }

    /// The amount `times` over.
    pub fn checked_mul(self, times: i64) -> Option<Self> {
        Some(Self { nanos: self.nanos.checked_mul(times.into())?, ..self })
    }
}

impl FromStr for Quantity {
    type Err = QuantityError;

    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        if whole.is_empty() && fraction.is_empty() {
            return Err(QuantityError::Malformed);
        }
        let (format, twos, tens) = if let Some(step) = DECIMAL.iter().position(|known| *known == suffix) {
            (Format::Decimal, 0, step as i64 * 3 - 9)
        } else if let Some(step) = BINARY.iter().position(|known| *known == suffix) {
            (Format::Binary, step as u32 * 10, 0)
        } else {
            let exponent = suffix.strip_prefix(['e', 'E']).and_then(|digits| digits.parse::<i32>().ok());
            (Format::Exponent, 0, exponent.ok_or(QuantityError::Malformed)?.into())
        };
        let tens = tens + 9 - fraction.len() as i64;
        let nanos = scale(whole.bytes().chain(fraction.bytes()), twos, tens);
        let nanos = match format {
            // Kubernetes caps a binary quantity, and only that, at the largest int64.
            Format::Binary => nanos.unwrap_or(i128::MAX).min(i128::from(i64::MAX) * ONE),
            _ => nanos.ok_or(QuantityError::TooLarge)?,
        };
        Ok(Self { nanos: if text.starts_with('-') { -nanos } else { nanos }, format })
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Amounts such as `2`, `500m` and `8Gi`, which need no checked 128-bit arithmetic. That is slow in WebAssembly.
fn parse_usual(text: &str) -> Option<Quantity> {
    let (mut units, mut suffix) = (0_u32, text.as_bytes());
    while let [digit @ b'0'..=b'9', rest @ ..] = suffix {
        (units, suffix) = (units.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?, rest);
    }
    let (format, nanos) = match suffix {
        _ if suffix.len() == text.len() => return None,
        [] => (Format::Decimal, ONE),
        [b'm'] => (Format::Decimal, ONE / 1000),
        [b'M', b'i'] => (Format::Binary, ONE << 20),
        [b'G', b'i'] => (Format::Binary, ONE << 30),
        _ => return None,
    };
    Some(Quantity { nanos: i128::from(units) * nanos, format })
}

/// `digits` × 2^`twos` × 10^`tens`, rounded up, by long multiplication from the last digit.
fn scale(digits: impl DoubleEndedIterator<Item = u8>, twos: u32, tens: i64) -> Option<i128> {
    let mut digits = digits.rev().map(|digit| u64::from(digit - b'0')).peekable();
    let (mut total, mut inexact, mut carry, mut place) = (0_i128, false, 0_u64, tens);
    while digits.peek().is_some() || carry > 0 {
        carry += digits.next().unwrap_or(0) << twos;
        match carry % 10 {
            0 => {}
            _ if place < 0 => inexact = true,
            digit => {
                total = total
                    .checked_add(10_i128.checked_pow(place.try_into().ok()?)?.checked_mul(digit.into())?)?
            }
        }
        (carry, place) = (carry / 10, place + 1);
    }
    total.checked_add(inexact.into())
}

/// The canonical form: no fraction, and the largest suffix that loses nothing.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reduce = |mut amount: i128, base: i128, most: usize| {
            let mut steps = 0;
            while steps < most && amount % base == 0 {
                (amount, steps) = (amount / base, steps + 1);
            }
            (amount, steps)
        };
        match (self.format, self.whole()) {
            (_, Some(0)) => f.write_str("0"),
            (Format::Binary, Some(units)) if units.abs() >= 1024 => {
                let (amount, steps) = reduce(units, 1024, BINARY.len() - 1);
                write!(f, "{amount}{}", BINARY[steps])
            }
            (Format::Exponent, _) => match reduce(self.nanos, 1000, usize::MAX) {
                (amount, 3) => write!(f, "{amount}"),
                (amount, steps) => write!(f, "{amount}e{}", steps as i32 * 3 - 9),
            },
            _ => {
                let (amount, steps) = reduce(self.nanos, 1000, DECIMAL.len() - 1);
                write!(f, "{amount}{}", DECIMAL[steps])
            }
        }
    }
}

impl Quantity {
    /// For a message: `391Gi` in place of `400072Mi`, and `100.5` in place of `100500m`. It is rounded up, so that an amount
    /// over a limit never reads as the limit.
    pub(crate) fn readable(self) -> String {
        let exact = self.to_string();
        if self.nanos < 0 || exact.bytes().take_while(u8::is_ascii_digit).count() < 5 {
            return exact;
        }
        let (base, suffixes) =
            if self.format == Format::Binary { (1024, &BINARY[..]) } else { (1000, &DECIMAL[3..]) };
        let (mut unit, mut steps) = (ONE, 0);
        while self.nanos / unit >= 10_000 && steps + 1 < suffixes.len() {
            (unit, steps) = (unit * base, steps + 1);
        }
        let places = if steps == 0 { 3 } else { u32::from(self.nanos / unit < 100) };
        decimal(self.nanos, unit, places) + suffixes[steps]
    }

    /// As a number with no suffix, rounded up to a thousandth.
    pub(crate) fn plain(self) -> String {
        decimal(self.nanos, ONE, 3)
    }
}

/// `nanos / unit`, rounded up to at most this many places.
fn decimal(nanos: i128, unit: i128, places: u32) -> String {
    let (scale, width) = (10_i128.pow(places), places as usize);
    let steps = nanos / (unit / scale) + i128::from(nanos % (unit / scale) > 0);
    let fraction = format!(".{:0width$}", steps % scale);
    format!("{}{}", steps / scale, fraction.trim_end_matches('0').trim_end_matches('.'))
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("1000", "1k")]
    #[case("1.5", "1500m")]
    #[case("+.5", "500m")]
    #[case("-2.", "-2")]
    #[case("1.5Gi", "1536Mi")]
    #[case("0.5Ki", "512")]
    #[case("1.1Ki", "1126400m")]
    #[case("12E6", "12e6")]
    #[case("1e2", "100")]
    #[case("1E", "1E")]
    #[case("0.1n", "1n")]
    #[case("1e-999999999", "1e-9")]
    #[case("0e999999999", "0")]
    #[case("9999999999999999999999999999999999Ei", "9223372036854775807")]
    fn canonical_forms(#[case] text: &str, #[case] canonical: &str) {
        assert_eq!(text.parse::<Quantity>().unwrap().to_string(), canonical);
    }

    #[rstest]
    #[case("400072Mi", "391Gi")]
    #[case("10241Mi", "10.1Gi")]
    #[case("1536Mi", "1536Mi")]
    #[case("100500m", "100.5")]
    #[case("2500m", "2500m")]
    #[case("419506946048", "420G")]
    #[case("1000000001n", "1.001")]
    fn readable_forms(#[case] text: &str, #[case] readable: &str) {
        assert_eq!(text.parse::<Quantity>().unwrap().readable(), readable);
    }

    #[rstest]
    fn malformed(#[values("", "1K", "1 Gi", "1e", "1.2.3", "Gi", "--1", "1e1.5", "é")] text: &str) {
        assert_eq!(text.parse::<Quantity>(), Err(QuantityError::Malformed));
    }

    #[rstest]
    fn usual_amounts_read_like_any_other(
        #[values("0", "007", "500", "4294967295", "4294967296")] digits: &str,
        #[values("", "m", "Mi", "Gi")] suffix: &str,
    ) {
        let text = [digits, suffix].concat();
        let read = Quantity::read(json::Document::parse(json::quote(&text)).unwrap().root()).unwrap();
        let parsed = text.parse::<Quantity>().unwrap();
        assert_eq!((read.nanos, read.format), (parsed.nanos, parsed.format));
    }

    #[test]
    fn amounts_compare_across_formats_and_do_not_wrap() {
        assert_eq!("1Ki".parse::<Quantity>(), "1024".parse());
        assert_eq!("1e30".parse::<Quantity>(), Err(QuantityError::TooLarge));
        assert_eq!("1e29".parse::<Quantity>().unwrap().checked_mul(2), None);
    }
}
