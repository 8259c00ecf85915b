//! The memory limit and garbage collection.
//!
//! The collector cannot see a value that only Rust holds. So rilua's automatic collection is off, and
//! the hook collects between two instructions, when the script's values are all on the Lua stack.

use rilua::vm::gc::collector::{EST_CLOSURE_SIZE, EST_STRING_SIZE, EST_TABLE_SIZE, EST_UPVALUE_SIZE};
use rilua::vm::table::Table;

use super::{Result, Value, Vm, VmError};
use crate::lua::costs;
use crate::lua::limits::{self, Limit};

/// The heap grows by at least this much between collections. Most scripts never need one.
const MIN_GROWTH_BYTES: usize = 4 << 20;
/// The size of the heap, including garbage that has not been collected yet.
const MAX_HEAP_BYTES: usize = 2 * limits::MEMORY;

impl Vm<'_> {
    /// Stops the script if allocating `bytes` would exceed the memory limit.
    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        let fits = self.context.live_bytes.get().saturating_add(bytes) <= limits::MEMORY
            && self.lua.gc.total_alloc().saturating_add(bytes) <= MAX_HEAP_BYTES;
        self.require(fits, Limit::Memory)
    }

    /// Runs `work`, and keeps the collector from freeing `values` until it returns.
    pub fn keep_alive<T>(
        &mut self,
        values: &[Value],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.check_memory(values.len().saturating_mul(size_of::<Value>()))?;
        let mut holder = Table::with_sizes(values.len(), 0);
        for (position, value) in values.iter().enumerate() {
            let index = Value::Num((position + 1) as f64);
            holder.raw_set(index, *value, &self.lua.gc.string_arena).map_err(VmError::from_raw)?;
        }
        let holder = self.lua.gc.alloc_table(holder);
        let top = self.lua.top;
        self.lua.push(Value::Table(holder));
        // After an error, `protected_call` restores the stack.
        let result = work(self)?;
        self.lua.top = top;
        Ok(result)
    }

    pub(super) fn disable_automatic_collection(&mut self) {
        self.lua.gc.gc_state.gc_threshold = usize::MAX;
    }

    /// Charges for new allocations, and collects garbage if the heap has grown enough.
    #[inline(always)]
    pub(super) fn charge_for_allocations(&mut self) -> Result<()> {
        let heap = self.lua.gc.total_alloc();
        let allocated = heap.saturating_sub(self.context.charged_bytes.get());
        if allocated < costs::ALLOCATION_BATCH_BYTES {
            return Ok(());
        }
        self.context.charged_bytes.set(heap);
        self.charge(costs::copy_bytes(allocated))?;
        let live = self.context.live_bytes.get();
        if heap > live + MIN_GROWTH_BYTES.max(live / 2) { self.collect_garbage() } else { Ok(()) }
    }

    fn collect_garbage(&mut self) -> Result<()> {
        self.charge(costs::collect_garbage(self.lua.gc.count_blocks()))?;
        self.lua.full_gc().map_err(VmError::from_raw)?;
        self.disable_automatic_collection();
        self.recount_long_strings();

        // Measure what is left, and correct rilua's running total, which is only an estimate.
        let gc = &mut self.lua.gc;
        let mut traced =
            gc.closures.len() as usize * EST_CLOSURE_SIZE + gc.upvalues.len() as usize * EST_UPVALUE_SIZE;
        for (_, table, _) in &gc.tables {
            traced += EST_TABLE_SIZE + table.estimated_memory();
        }
        let mut live = traced;
        for (_, string, _) in &gc.string_arena {
            live += EST_STRING_SIZE + string.len();
        }
        gc.gc_state.total_bytes = live;
        self.context.charged_bytes.set(live);
        self.context.live_bytes.set(live);
        self.check_memory(0)?;
        self.charge(costs::trace_references(traced))
    }
}
