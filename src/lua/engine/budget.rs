//! The step budget, and the record of which limit stopped a script.

use std::cell::Cell;

use super::{Result, VmError};
use crate::lua::limits::Limit;

/// The steps that a script has left, and the limit that it has reached, if any.
pub struct Budget {
    steps_left: Cell<usize>,
    reached: Cell<Option<Limit>>,
}

impl Budget {
    pub(super) fn new(steps: usize) -> Self {
        Self { steps_left: Cell::new(steps), reached: Cell::new(None) }
    }

    pub fn steps_left(&self) -> usize {
        self.steps_left.get()
    }

    pub(super) fn reached(&self) -> Option<Limit> {
        self.reached.get()
    }

    /// Subtracts a cost from [`costs`](crate::lua::costs). Stops the script if no step is left.
    #[inline(always)]
    pub fn charge(&self, steps: usize) -> Result<()> {
        let left = self.steps_left.get().saturating_sub(steps);
        self.steps_left.set(left);
        if left == 0 { Err(self.stop(Limit::Steps)) } else { Ok(()) }
    }

    /// Records the limit, and returns the error that stops the script.
    pub fn stop(&self, limit: Limit) -> VmError {
        self.reached.set(Some(limit));
        VmError::Limit
    }

    /// Stops the script unless it is within `limit`.
    #[inline(always)]
    pub fn require(&self, is_within: bool, limit: Limit) -> Result<()> {
        if is_within { Ok(()) } else { Err(self.stop(limit)) }
    }
}
