//! The released items of `tidewaiter::k8s`.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use tidewaiter::json::Node;
use tidewaiter::k8s::{Format, Quantity, QuantityError, Selector, SelectorError, names, template, time};
use tidewaiter::{json, k8s};

use super::AutoTraits;

implements!(Format: Clone + Copy + Debug + Default + Eq + PartialEq + AutoTraits);

fn format_variants(this: Format) {
    match this {
        Format::Decimal => {}
        Format::Binary => {}
        Format::Exponent => {}
    }
}

implements!(Quantity: Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = QuantityError> + Ord + PartialEq + PartialOrd + AutoTraits);

fn quantity_from_units(units: i64, format: Format) -> Quantity {
    Quantity::from_units(units, format)
}

fn quantity_read(value: Node<'_>) -> Result<Quantity, json::Error> {
    Quantity::read(value)
}

fn quantity_nanos(this: Quantity) -> i128 {
    Quantity::nanos(this)
}

fn quantity_format(this: Quantity) -> Format {
    Quantity::format(this)
}

fn quantity_from_nanos(nanos: i128, format: Format) -> Quantity {
    Quantity::from_nanos(nanos, format)
}

fn quantity_whole(this: Quantity) -> Option<i128> {
    Quantity::whole(this)
}

fn quantity_checked_add(this: Quantity, other: Quantity) -> Option<Quantity> {
    Quantity::checked_add(this, other)
}

fn quantity_checked_mul(this: Quantity, times: i64) -> Option<Quantity> {
    Quantity::checked_mul(this, times)
}

implements!(QuantityError: Clone + Copy + Debug + Display + Eq + PartialEq + std::error::Error + AutoTraits);

fn quantity_error_variants(this: QuantityError) {
    match this {
        QuantityError::Malformed => {}
        QuantityError::TooLarge => {}
        _ => {}
    }
}

implements!(Selector: Clone + Debug + Default + Eq + FromStr<Err = SelectorError> + PartialEq + AutoTraits);

fn selector_read(selector: Node<'_>) -> Result<Selector, json::Error> {
    Selector::read(selector)
}

fn selector_equal_to(labels: Node<'_>) -> Result<Selector, json::Error> {
    Selector::equal_to(labels)
}

fn selector_is_empty(this: &Selector) -> bool {
    Selector::is_empty(this)
}

fn selector_matches(this: &Selector, labels: Node<'_>) -> Result<bool, json::Error> {
    Selector::matches(this, labels)
}

implements!(SelectorError: Clone + Debug + Display + Eq + PartialEq + std::error::Error + AutoTraits);

fn api_version(group: &str, version: &str) -> String {
    k8s::api_version(group, version)
}

fn split_api_version(api_version: &str) -> (&str, &str) {
    k8s::split_api_version(api_version)
}

fn is_dns_label(text: &str) -> bool {
    names::is_dns_label(text)
}

fn is_dns_subdomain(text: &str) -> bool {
    names::is_dns_subdomain(text)
}

fn is_extended_resource(text: &str) -> bool {
    names::is_extended_resource(text)
}

fn is_label_value(text: &str) -> bool {
    names::is_label_value(text)
}

fn is_qualified_name(text: &str) -> bool {
    names::is_qualified_name(text)
}

fn template_path(group: &str, kind: &str) -> Option<&'static [&'static str]> {
    template::template_path(group, kind)
}

fn format_duration(seconds: i64) -> String {
    time::format_duration(seconds)
}

fn parse_duration(text: &str) -> Option<i64> {
    time::parse_duration(text)
}

fn timestamp(value: Node<'_>) -> Result<Option<i64>, json::Error> {
    time::timestamp(value)
}
