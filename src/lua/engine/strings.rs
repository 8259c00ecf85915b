//! Strings, and the cost of their hash collisions.
//!
//! rilua hashes only some bytes of a long string, so a script can easily make many with the same hash.
//! The engine counts the long strings that have each hash, and charges for the extra comparisons.

use super::{Result, Value, Vm};
use crate::lua::costs;

/// From this length on, rilua's hash skips bytes.
const LONG_STRING_BYTES: usize = 32;

impl Vm<'_> {
    /// The bytes of a string. For any other value they are empty.
    pub fn bytes(&self, value: Value) -> &[u8] {
        match value {
            Value::Str(string) => self.lua.gc.string_arena.get(string).map_or(&[], |string| string.data()),
            _ => &[],
        }
    }

    pub fn new_string(&mut self, bytes: &[u8]) -> Result<Value> {
        let strings_before = self.string_count();
        let string = Value::Str(self.lua.gc.intern_string(bytes));
        if bytes.len() >= LONG_STRING_BYTES {
            self.charge_for_interning(string, strings_before)?;
        }
        Ok(string)
    }

    pub(super) fn string_count(&self) -> u32 {
        self.lua.gc.string_arena.len()
    }

    /// Charges for a string that was just interned. `strings_before` is the string count before that.
    pub(super) fn charge_for_interning(&self, string: Value, strings_before: u32) -> Result<()> {
        let Some(hash) = self.long_string_hash(string) else { return Ok(()) };
        let mut strings_per_hash = self.context.strings_per_hash.borrow_mut();
        let count = strings_per_hash.entry(hash).or_default();
        let collisions = *count;
        let is_new = self.string_count() > strings_before;
        if is_new {
            *count += 1;
        }
        self.charge(costs::intern_string(collisions, self.bytes(string).len()))
    }

    /// Charges for looking up `key` in a table.
    pub(super) fn charge_for_lookup(&self, key: Value) -> Result<()> {
        let collisions = match self.long_string_hash(key) {
            Some(hash) => self.context.strings_per_hash.borrow().get(&hash).copied().unwrap_or(0),
            None => 0,
        };
        self.charge(costs::lookup_key(collisions))
    }

    /// Counts the long strings again, after a garbage collection has freed some.
    pub(super) fn recount_long_strings(&self) {
        let mut strings_per_hash = self.context.strings_per_hash.borrow_mut();
        strings_per_hash.clear();
        for (_, string, _) in &self.lua.gc.string_arena {
            if string.len() >= LONG_STRING_BYTES {
                *strings_per_hash.entry(string.hash()).or_default() += 1;
            }
        }
    }

    fn long_string_hash(&self, value: Value) -> Option<u32> {
        let Value::Str(string) = value else { return None };
        let string = self.lua.gc.string_arena.get(string)?;
        (string.len() >= LONG_STRING_BYTES).then(|| string.hash())
    }
}
