//! Work on all cores, with a progress bar.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::ProgressBar;
use rayon::prelude::*;
use tidewaiter::offline::Executor;

use crate::terminal;

/// Runs work on rayon's threads. Its progress bar is removed when it is dropped.
pub struct Threads {
    progress: ProgressBar,
    /// How many items are expected at least.
    expected: u64,
    /// How many items were handed in so far.
    submitted: AtomicU64,
}

impl Threads {
    /// The bar shows `label`. It starts with a length of `expected`, and grows if more items come.
    pub fn new(label: &'static str, expected: usize) -> Self {
        Self { progress: terminal::progress(label, expected), expected: expected as u64, submitted: 0.into() }
    }
}

impl Executor for Threads {
    fn flat_map<'a, T: Sync, I: IntoIterator<Item: Send>>(
        &self,
        items: &'a [T],
        each: impl Fn(&'a T) -> I + Sync,
    ) -> Vec<I::Item> {
        let count = items.len() as u64;
        let submitted = self.submitted.fetch_add(count, Ordering::Relaxed) + count;
        self.progress.set_length(submitted.max(self.expected));
        let run = |item| {
            let results = each(item);
            self.progress.inc(1);
            results
        };
        items.par_iter().flat_map_iter(run).collect()
    }
}
