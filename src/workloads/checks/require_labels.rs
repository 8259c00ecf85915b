//! `requireLabels`: a selector that the workload's labels must meet.

use super::super::selection::label;
use super::{Check, Reader, Reading, Violation};
use crate::json::{Error, push_key};
use crate::k8s::Selector;

pub const READ: Reader = |value, _| Ok(Box::new(RequireLabels(Selector::read_text(value)?)));

struct RequireLabels(Selector);

impl Check for RequireLabels {
    fn violations(&self, reading: &Reading<'_>, rule: &str) -> Result<Vec<Violation>, Error> {
        let label = |key: &str| label(reading.kind, reading.object, key);
        let violation = |(key, advice): (&str, String)| {
            let mut field = String::from(label(key)?.0);
            push_key(&mut field, key);
            let message = format!("the labels do not meet {rule} (requireLabels); {advice}");
            Ok(Violation { cause: key.into(), field, message, ..Violation::default() })
        };
        self.0.unmet(&|key| Ok(label(key)?.1))?.into_iter().map(violation).collect()
    }
}
