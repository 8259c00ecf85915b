//! The warnings of a plan: in the order found, without duplicates, and up to a limit.

use std::collections::BTreeSet;

const MAX_WARNINGS: usize = 500;

#[derive(Debug, Clone, Default)]
pub struct Warnings {
    listed: Vec<String>,
    seen: BTreeSet<String>,
}

impl Warnings {
    /// Whether further warnings are dropped, so the caller can skip computing them.
    pub fn is_full(&self) -> bool {
        self.listed.len() > MAX_WARNINGS
    }

    pub fn add(&mut self, warning: String) {
        if self.is_full() || !self.seen.insert(warning.clone()) {
            return;
        }
        self.listed.push(if self.listed.len() < MAX_WARNINGS {
            warning
        } else {
            format!("only the first {MAX_WARNINGS} warnings are listed")
        });
    }

    pub fn as_slice(&self) -> &[String] {
        &self.listed
    }
}
