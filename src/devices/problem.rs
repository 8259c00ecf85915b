//! Something wrong with one container's devices.

use std::collections::BTreeMap;

use super::container::Container;
use crate::admission::{Code, Findings};
use crate::suggest;

pub struct Problem {
    /// The path below the container.
    field: String,
    message: String,
    code: Code,
    /// How many devices it involves. An update may lower this, and not raise it.
    size: i64,
}

impl Problem {
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), code: Code::Forbidden, size: 0 }
    }

    pub fn unreadable(field: String, cause: impl ToString) -> Self {
        Self { code: Code::Unreadable, ..Self::new(field, cause.to_string()) }
    }

    pub fn untranslated(alias: &str) -> Self {
        let message = "the alias has not been translated, and this policy only validates; deploy it with `mutate: true` \
                       as well, and add no alias in a later mutating webhook";
        Self::new(format!("resources.limits[{alias}]"), message)
    }

    pub fn sized(self, size: i64) -> Self {
        Self { size, ..self }
    }

    /// Drops the problems that the stored template had too, as often and with as many devices.
    pub fn drop_existing<T>(problems: &mut Vec<(T, Self)>, stored: &[(T, Self)]) {
        let mut growth = BTreeMap::<_, (i64, i128)>::new();
        for (list, sign) in [(&**problems, 1), (stored, -1)] {
            for (_, problem) in list {
                let (times, size) = growth.entry(problem.key()).or_default();
                *times += sign;
                *size += i128::from(sign * problem.size);
            }
        }
        problems.retain(|(_, problem)| {
            growth.get(&problem.key()).is_some_and(|(times, size)| *times > 0 || *size > 0)
        });
    }

    /// The field and what is wrong with it, without the advice after the semicolon.
    fn key(&self) -> String {
        [&self.field, " ", self.message.split(';').next().unwrap_or_default()].concat()
    }

    pub fn report(self, spec_path: &str, container: &Container<'_>, out: &mut Findings) {
        let field = format!("{spec_path}.{}[{}].{}", container.list, container.index, self.field);
        out.deny_as(self.code, &field, self.message);
    }
}

/// Names the nearest aliases. Comparing names is slow, so one request gets only so many.
#[derive(Default)]
pub struct Suggestions(BTreeMap<String, Option<String>>);

impl Suggestions {
    const MAX: usize = 8;

    /// `use ...`, or `None` if nothing is `available`.
    pub fn advice<'n>(
        &mut self,
        prefix: &str,
        name: &str,
        available: impl FnOnce() -> Vec<&'n str>,
    ) -> Option<String> {
        const ADVICE: &str = "use one that is available here";
        if self.0.len() < Self::MAX && !self.0.contains_key(name) {
            let nearest: Vec<_> = suggest::nearest(name, &available(), 3)
                .iter()
                .map(|alias| [prefix, alias].concat())
                .collect();
            let advice =
                (!nearest.is_empty()).then(|| format!("{ADVICE}, the nearest being {}", nearest.join(", ")));
            self.0.insert(name.into(), advice);
        }
        self.0.get(name).cloned().unwrap_or_else(|| self.0.values().flatten().next().map(|_| ADVICE.into()))
    }
}
