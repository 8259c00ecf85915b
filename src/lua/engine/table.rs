//! Tables that behave like gopher-lua's: an array that may have holes, then keys in insertion order.
//!
//! The values stay in rilua's table, and a [`TableInfo`] beside it records the order. The engine grows
//! a table before each write that needs room. So rilua never rehashes it, and a list index is always in
//! the array part.

use std::collections::BTreeSet;

use rilua::vm::metatable::type_tag;
use rilua::vm::table::Table;

use super::{JsonSource, Result, TableRef, Value, Vm, VmError, internal_error, runtime_error};
use crate::lua::costs;

/// A greater whole number is not a list index, but a key like any other.
const MAX_INDEX: usize = 1 << 20;
/// When a part of a table grows, it gets at least this many slots.
const MIN_CAPACITY: usize = 4;

/// What the engine records about a table, besides its contents.
pub(super) struct TableInfo {
    /// The id of a collected table is used again, so this says whose record it is.
    table: TableRef,
    /// Every key that the table has had, in insertion order. List indexes are not included.
    keys: Vec<Value>,
    /// The keys that were deleted. If one is set again, it keeps its position in `keys`.
    deleted: BTreeSet<KeyId>,
    /// The position in `keys` that `next` returned last.
    cursor: usize,
    /// An upper bound on the length: all greater indexes are nil.
    max_length: usize,
    /// An upper bound on the used nodes of the hash part.
    used_nodes: usize,
    /// The JSON value that the table was made from.
    pub(super) source: Option<JsonSource>,
    /// Whether the table is still empty because the members of `source` have not been loaded.
    pub(super) is_lazy: bool,
}

/// A key's type and bits. Unlike a [`Value`], it can be sorted.
type KeyId = (usize, u64);

fn key_id(key: Value) -> KeyId {
    let reference = |index: u32, generation: u32| u64::from(index) << 32 | u64::from(generation);
    let bits = match key {
        Value::Bool(value) => value.into(),
        // Adding zero turns -0 into 0, which is the same key.
        Value::Num(value) => (value + 0.0).to_bits(),
        Value::Str(string) => reference(string.index(), string.generation()),
        Value::Table(table) => reference(table.index(), table.generation()),
        Value::Function(function) => reference(function.index(), function.generation()),
        _ => 0,
    };
    (type_tag(key), bits)
}

/// The key as a list index, counted from 1, if it is one.
fn list_index(key: Value) -> Option<usize> {
    let Value::Num(number) = key else { return None };
    let index = number as usize;
    (index as f64 == number && (1..=MAX_INDEX).contains(&index)).then_some(index)
}

#[cold]
fn freed_table() -> VmError {
    internal_error("a table was freed while in use")
}

impl Vm<'_> {
    /// An empty table with room for `keys` keys.
    pub fn new_table(&mut self, keys: usize) -> TableRef {
        self.lua.gc.alloc_table(Table::with_sizes(0, keys))
    }

    /// Makes room for `keys` keys in a table that is still empty.
    pub fn reserve_keys(&mut self, table: TableRef, keys: usize) -> Result<()> {
        self.prepare_table(table)?;
        self.resize(table, 0, keys, &[])
    }

    /// Runs `access` on the table's record, if it has one yet.
    #[inline(always)]
    pub(super) fn try_info<T>(&self, table: TableRef, access: impl FnOnce(&mut TableInfo) -> T) -> Option<T> {
        let mut tables = self.context.tables.borrow_mut();
        let info = tables.get_mut(table.index() as usize)?.as_deref_mut()?;
        if info.table == table { Some(access(info)) } else { None }
    }

    /// Runs `access` on the record of a table that [`Self::prepare_table`] has seen.
    pub(super) fn info<T>(&self, table: TableRef, access: impl FnOnce(&mut TableInfo) -> T) -> Result<T> {
        self.try_info(table, access).ok_or_else(|| internal_error("a table has no record of its keys"))
    }

    fn raw(&self, table: TableRef) -> Result<&Table> {
        self.lua.gc.tables.get(table).ok_or_else(freed_table)
    }

    fn raw_get(&self, table: TableRef, key: Value) -> Result<Value> {
        Ok(self.raw(table)?.get(key, &self.lua.gc.string_arena))
    }

    /// Makes sure that a table has its record, and that its members are loaded.
    pub(super) fn prepare_table(&mut self, table: TableRef) -> Result<()> {
        match self.try_info(table, |info| info.is_lazy) {
            Some(false) => Ok(()),
            Some(true) => self.load_if_lazy(table),
            None => self.create_info(table),
        }
    }

    fn create_info(&mut self, table: TableRef) -> Result<()> {
        self.charge(costs::TRACK_TABLE)?;
        let raw = self.raw(table)?;
        let (array_size, entries) = (raw.array_len(), raw.hash_entries());
        let info = TableInfo {
            table,
            keys: Vec::new(),
            deleted: BTreeSet::new(),
            cursor: 0,
            max_length: array_size,
            used_nodes: 0,
            source: None,
            is_lazy: false,
        };
        let id = table.index() as usize;
        let mut tables = self.context.tables.borrow_mut();
        if tables.len() <= id {
            tables.resize_with(id + 1, || None);
        }
        tables[id] = Some(Box::new(info));
        drop(tables);

        // rilua fills the `arg` table of a function with `...` without the hook. Insert those keys again,
        // so that their order is recorded. No other table has keys at this point.
        if !entries.is_empty() {
            self.resize(table, array_size, 0, &[])?;
        }
        for (key, value) in entries {
            self.set(table, key, value)?;
        }
        Ok(())
    }

    /// Gives a table new storage. The array part is copied, and the hash part holds only `entries`.
    fn resize(
        &mut self,
        table: TableRef,
        array_size: usize,
        hash_size: usize,
        entries: &[(Value, Value)],
    ) -> Result<()> {
        self.charge(costs::resize_table(
            array_size + hash_size,
            self.raw(table)?.array_len(),
            entries.len(),
        ))?;
        // A node of the hash part holds a key and a value.
        self.check_memory((array_size + hash_size * 2).saturating_mul(size_of::<Value>()))?;
        let mut new = Table::with_sizes(array_size, hash_size);
        let (old, strings) = (self.raw(table)?, &self.lua.gc.string_arena);
        for (position, value) in old.array_slice().iter().enumerate() {
            new.raw_set(Value::Num((position + 1) as f64), *value, strings).map_err(VmError::from_raw)?;
        }
        for (key, value) in entries {
            self.charge_for_lookup(*key)?;
            new.raw_set(*key, *value, strings).map_err(VmError::from_raw)?;
        }
        let growth = new.estimated_memory().saturating_sub(old.estimated_memory());
        self.lua.gc.gc_state.track_alloc(growth);
        *self.lua.gc.tables.get_mut(table).ok_or_else(freed_table)? = new;
        self.info(table, |info| info.used_nodes = entries.len())
    }

    /// Resizes the array part to `array_size`, and the hash part to twice its entries.
    fn grow(&mut self, table: TableRef, array_size: usize) -> Result<()> {
        let mut entries = self.raw(table)?.hash_entries();
        entries.retain(|(_, value)| !value.is_nil());
        let is_list = entries.is_empty() && array_size > self.raw(table)?.array_len();
        let hash_size = if is_list { 0 } else { (entries.len() * 2).max(MIN_CAPACITY) };
        self.resize(table, array_size, hash_size, &entries)
    }

    /// Makes room for `table[key] = value`, and records the key's position. It does not write the value.
    pub(super) fn before_set(&mut self, table: TableRef, key: Value, value: Value) -> Result<()> {
        self.prepare_table(table)?;
        let raw = self.raw(table)?;
        let (array_size, hash_size) = (raw.array_len(), raw.hash_size() as usize);
        if let Some(index) = list_index(key) {
            if index > array_size {
                self.grow(table, index.max(array_size * 2).clamp(MIN_CAPACITY, MAX_INDEX))?;
            }
            return self.info(table, |info| info.max_length = info.max_length.max(index));
        }
        if key.is_nil() || matches!(key, Value::Num(number) if number.is_nan()) {
            // These are not valid keys. rilua raises the error when it tries the write.
            return Ok(());
        }
        self.charge(if value.is_nil() { costs::DELETE_KEY } else { costs::SET_KEY })?;
        self.charge_for_lookup(key)?;
        let key_exists = !self.raw_get(table, key)?.is_nil();
        if key_exists {
            if value.is_nil() {
                self.info(table, |info| info.deleted.insert(key_id(key)))?;
            }
            return Ok(());
        }
        if self.info(table, |info| info.used_nodes >= hash_size)? {
            self.grow(table, array_size)?;
        }
        self.info(table, |info| {
            // rilua may take a node even for a nil value.
            info.used_nodes += 1;
            if !value.is_nil() {
                let has_position = info.deleted.remove(&key_id(key));
                if !has_position {
                    info.keys.push(key);
                }
            }
        })
    }

    /// A table constructor is about to fill the array part, so the bound on the length no longer holds.
    pub(super) fn before_set_list(&self, table: TableRef) {
        self.try_info(table, |info| info.max_length = usize::MAX);
    }

    pub fn set(&mut self, table: TableRef, key: Value, value: Value) -> Result<()> {
        self.before_set(table, key, value)?;
        let gc = &mut self.lua.gc;
        let raw = gc.tables.get_mut(table).ok_or_else(freed_table)?;
        raw.raw_set(key, value, &gc.string_arena).map_err(VmError::from_raw)
    }

    pub fn get(&mut self, table: TableRef, key: Value) -> Result<Value> {
        self.load_if_lazy(table)?;
        self.charge_for_lookup(key)?;
        self.raw_get(table, key)
    }

    pub fn field(&mut self, table: TableRef, name: &str) -> Result<Value> {
        let key = self.new_string(name.as_bytes())?;
        self.get(table, key)
    }

    pub fn set_field(&mut self, table: TableRef, name: &str, value: Value) -> Result<()> {
        let key = self.new_string(name.as_bytes())?;
        self.set(table, key, value)
    }

    /// The highest index whose value is not nil, even if there are holes below it.
    pub fn length(&mut self, table: TableRef) -> Result<usize> {
        self.prepare_table(table)?;
        let array = self.raw(table)?.array_slice();
        let bound = self.info(table, |info| info.max_length)?.min(array.len());
        let length = array[..bound].iter().rposition(|value| !value.is_nil()).map_or(0, |last| last + 1);
        self.charge(costs::table_length(bound - length))?;
        self.info(table, |info| info.max_length = length)?;
        Ok(length)
    }

    /// The values from index 1 to the length. A hole is nil.
    pub fn elements(&mut self, table: TableRef) -> Result<Vec<Value>> {
        let length = self.length(table)?;
        self.charge(costs::scan_slots(length))?;
        Ok(self.raw(table)?.array_slice()[..length].to_vec())
    }

    /// The entries whose keys are not list indexes, in insertion order.
    pub fn entries(&mut self, table: TableRef) -> Result<Vec<(Value, Value)>> {
        self.prepare_table(table)?;
        let mut entries = Vec::new();
        for key in self.info(table, |info| info.keys.clone())? {
            self.charge(costs::VISIT_KEY)?;
            let value = self.get(table, key)?;
            if !value.is_nil() {
                entries.push((key, value));
            }
        }
        Ok(entries)
    }

    /// Lua's `next`: the entry after the one with `key`, or the first entry if `key` is nil.
    pub fn next(&mut self, table: TableRef, key: Value) -> Result<Option<(Value, Value)>> {
        let length = self.length(table)?;
        let previous_index = if key.is_nil() { Some(0) } else { list_index(key) };
        let Some(previous_index) = previous_index else {
            let position = self.key_position(table, key)?;
            return self.first_entry_from(table, position + 1);
        };
        let rest = self.raw(table)?.array_slice().get(previous_index..length).unwrap_or_default();
        let Some(holes) = rest.iter().position(|value| !value.is_nil()) else {
            return self.first_entry_from(table, 0);
        };
        self.charge(costs::scan_slots(holes))?;
        let index = previous_index + holes + 1;
        Ok(Some((Value::Num(index as f64), rest[holes])))
    }

    /// The first entry at or after `position` in the key order that has not been deleted.
    fn first_entry_from(&mut self, table: TableRef, mut position: usize) -> Result<Option<(Value, Value)>> {
        while let Some(key) = self.info(table, |info| info.keys.get(position).copied())? {
            let value = self.get(table, key)?;
            if !value.is_nil() {
                self.info(table, |info| info.cursor = position)?;
                return Ok(Some((key, value)));
            }
            self.charge(costs::VISIT_KEY)?;
            position += 1;
        }
        Ok(None)
    }

    /// The position of `key` in the key order. In a simple loop it is at the cursor, and needs no search.
    fn key_position(&self, table: TableRef, key: Value) -> Result<usize> {
        let (found, searched) = self.info(table, |info| match info.keys.get(info.cursor) {
            Some(last) if *last == key => (Some(info.cursor), 0),
            _ => (info.keys.iter().position(|known| *known == key), info.keys.len()),
        })?;
        self.charge(costs::scan_slots(searched))?;
        found.ok_or_else(|| runtime_error("invalid key to 'next'"))
    }
}
