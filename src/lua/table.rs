//! Tables as gopher-lua has them: an array that may have holes, then keys in insertion order.
//!
//! The values stay in rilua's table, and a [`Shape`] beside it knows the order. Room is made here
//! before each new key, so rilua never rehashes, and an index is always in the array part.

use std::collections::BTreeSet;

use rilua::vm::gc::arena::GcRef;
use rilua::vm::metatable::type_tag;
use rilua::vm::table::Table;
use rilua::{LuaError, LuaResult, Val};

use super::input::Origin;
use super::vm::Vm;

pub type TableRef = GcRef<Table>;

/// Greater whole numbers are keys like any other.
const LAST_INDEX: usize = 1 << 20;
/// The slots that one step pays for, when they are searched or moved.
pub const SLOTS_PER_STEP: usize = 8;

/// What is known about a table besides its contents.
pub struct Shape {
    table: TableRef,
    /// Every key that the table has had, except indexes.
    keys: Vec<Val>,
    /// Those that were deleted. One that returns keeps its place.
    deleted: BTreeSet<(usize, u64)>,
    /// The position in `keys` that `next` returned last.
    cursor: usize,
    /// No index above this one is filled.
    bound: usize,
    /// At most this many nodes of the hash part are taken.
    nodes: usize,
    /// The JSON value that the table stands for, and whether its members are still to be read.
    pub origin: Option<Origin>,
    pub unread: bool,
}

/// The position in the array part that `key` stands for, from 1.
fn index(key: Val) -> Option<usize> {
    let Val::Num(number) = key else { return None };
    Some(number as usize).filter(|index| *index as f64 == number && (1..=LAST_INDEX).contains(index))
}

fn identity(key: Val) -> (usize, u64) {
    let reference = |index: u32, generation: u32| u64::from(index) << 32 | u64::from(generation);
    let bits = match key {
        Val::Bool(value) => value.into(),
        Val::Num(value) => (value + 0.0).to_bits(),
        Val::Str(value) => reference(value.index(), value.generation()),
        Val::Table(value) => reference(value.index(), value.generation()),
        Val::Function(value) => reference(value.index(), value.generation()),
        _ => 0,
    };
    (type_tag(key), bits)
}

impl Vm<'_> {
    /// An empty table with room for `keys` keys.
    pub fn new_table(&mut self, keys: usize) -> TableRef {
        self.lua.gc.alloc_table(Table::with_sizes(0, keys))
    }

    /// Looks at the shape of a table, if it has one yet.
    #[inline(always)]
    pub fn peek<T>(&self, table: TableRef, look: impl FnOnce(&mut Shape) -> T) -> Option<T> {
        let mut shapes = self.run.shapes.borrow_mut();
        let shape = shapes.get_mut(table.index() as usize)?.as_deref_mut();
        shape.filter(|shape| shape.table == table).map(look)
    }

    fn shape<T>(&self, table: TableRef, look: impl FnOnce(&mut Shape) -> T) -> LuaResult<T> {
        self.peek(table, look).ok_or(LuaError::ErrorHandler)
    }

    fn raw(&self, table: TableRef) -> LuaResult<&Table> {
        self.lua.gc.tables.get(table).ok_or(LuaError::ErrorHandler)
    }

    fn raw_get(&self, table: TableRef, key: Val) -> LuaResult<Val> {
        Ok(self.raw(table)?.get(key, &self.lua.gc.string_arena))
    }

    /// Gives a table its shape, and its members if they are still JSON.
    pub fn open(&mut self, table: TableRef) -> LuaResult<()> {
        match self.peek(table, |shape| shape.unread) {
            Some(false) => Ok(()),
            Some(true) => self.fill(table),
            None => self.adopt(table),
        }
    }

    fn adopt(&mut self, table: TableRef) -> LuaResult<()> {
        self.charge(2)?;
        let (bound, entries) = self.raw(table).map(|raw| (raw.array_len(), raw.hash_entries()))?;
        let (keys, deleted) = Default::default();
        let shape = Shape { table, keys, deleted, cursor: 0, bound, nodes: 0, origin: None, unread: false };
        let position = table.index() as usize;
        let mut shapes = self.run.shapes.borrow_mut();
        if shapes.len() <= position {
            shapes.resize_with(position + 1, || None);
        }
        shapes[position] = Some(Box::new(shape));
        drop(shapes);
        // Only the `arg` table of a function with `...` has keys that were set unseen.
        if !entries.is_empty() {
            self.rebuild(table, bound, 0, &[])?;
        }
        entries.into_iter().try_for_each(|(key, value)| self.set(table, key, value))
    }

    /// Replaces a table's storage, keeping its array and `entries`.
    pub fn rebuild(
        &mut self,
        table: TableRef,
        array: usize,
        nodes: usize,
        entries: &[(Val, Val)],
    ) -> LuaResult<()> {
        self.charge(
            1 + (array + nodes) / 32 + self.raw(table)?.array_len() / SLOTS_PER_STEP + entries.len(),
        )?;
        self.reserve((array + nodes * 2).saturating_mul(size_of::<Val>()))?;
        let mut new = Table::with_sizes(array, nodes);
        let (old, strings) = (self.raw(table)?, &self.lua.gc.string_arena);
        for (position, value) in old.array_slice().iter().enumerate() {
            new.raw_set(Val::Num((position + 1) as f64), *value, strings)?;
        }
        for (key, value) in entries {
            self.pay_for_lookup(*key)?;
            new.raw_set(*key, *value, strings)?;
        }
        let grown = new.estimated_memory().saturating_sub(old.estimated_memory());
        self.lua.gc.gc_state.track_alloc(grown);
        *self.lua.gc.tables.get_mut(table).ok_or(LuaError::ErrorHandler)? = new;
        self.shape(table, |shape| shape.nodes = entries.len())
    }

    fn grow(&mut self, table: TableRef, array: usize) -> LuaResult<()> {
        let mut entries = self.raw(table)?.hash_entries();
        entries.retain(|(_, value)| !value.is_nil());
        let only_array = entries.is_empty() && array > self.raw(table)?.array_len();
        self.rebuild(table, array, if only_array { 0 } else { (entries.len() * 2).max(4) }, &entries)
    }

    /// Makes room for `table[key] = value`, and notes the order.
    pub fn before_set(&mut self, table: TableRef, key: Val, value: Val) -> LuaResult<()> {
        self.open(table)?;
        let (array, nodes) = self.raw(table).map(|raw| (raw.array_len(), raw.hash_size() as usize))?;
        if let Some(index) = index(key) {
            if index > array {
                self.grow(table, index.max(array * 2).clamp(4, LAST_INDEX))?;
            }
            return self.shape(table, |shape| shape.bound = shape.bound.max(index));
        }
        if key.is_nil() || matches!(key, Val::Num(number) if number.is_nan()) {
            // rilua raises the error.
            return Ok(());
        }
        self.charge(if value.is_nil() { 8 } else { 2 })?;
        self.pay_for_lookup(key)?;
        if !self.raw_get(table, key)?.is_nil() {
            return self.shape(table, |shape| shape.deleted.extend(value.is_nil().then(|| identity(key))));
        }
        if self.shape(table, |shape| shape.nodes >= nodes)? {
            self.grow(table, array)?;
        }
        self.shape(table, |shape| {
            shape.nodes += 1;
            if !value.is_nil() && !shape.deleted.remove(&identity(key)) {
                shape.keys.push(key);
            }
        })
    }

    /// Notes that a constructor is about to fill the array part.
    pub fn before_set_list(&self, table: TableRef) {
        self.peek(table, |shape| shape.bound = usize::MAX);
    }

    pub fn set(&mut self, table: TableRef, key: Val, value: Val) -> LuaResult<()> {
        self.before_set(table, key, value)?;
        let gc = &mut self.lua.gc;
        gc.tables.get_mut(table).ok_or(LuaError::ErrorHandler)?.raw_set(key, value, &gc.string_arena)
    }

    pub fn get(&mut self, table: TableRef, key: Val) -> LuaResult<Val> {
        self.fill(table)?;
        self.pay_for_lookup(key)?;
        self.raw_get(table, key)
    }

    pub fn field(&mut self, table: TableRef, name: &str) -> LuaResult<Val> {
        let key = self.new_string(name.as_bytes())?;
        self.get(table, key)
    }

    pub fn set_field(&mut self, table: TableRef, name: &str, value: Val) -> LuaResult<()> {
        let key = self.new_string(name.as_bytes())?;
        self.set(table, key, value)
    }

    /// The highest index that is filled, whatever holes lie below it.
    pub fn length(&mut self, table: TableRef) -> LuaResult<usize> {
        self.open(table)?;
        let array = self.raw(table)?.array_slice();
        let bound = self.shape(table, |shape| shape.bound)?.min(array.len());
        let length = array[..bound].iter().rposition(|value| !value.is_nil()).map_or(0, |last| last + 1);
        self.charge(1 + (bound - length) / SLOTS_PER_STEP)?;
        self.shape(table, |shape| shape.bound = length)?;
        Ok(length)
    }

    /// The values from index 1 to the length, holes included.
    pub fn elements(&mut self, table: TableRef) -> LuaResult<Vec<Val>> {
        let length = self.length(table)?;
        self.charge(length / SLOTS_PER_STEP)?;
        Ok(self.raw(table)?.array_slice()[..length].to_vec())
    }

    /// The entries that are not in the array part, in insertion order.
    pub fn entries(&mut self, table: TableRef) -> LuaResult<Vec<(Val, Val)>> {
        self.open(table)?;
        let mut entries = Vec::new();
        for key in self.shape(table, |shape| shape.keys.clone())? {
            self.charge(1)?;
            entries.extend(Some((key, self.get(table, key)?)).filter(|(_, value)| !value.is_nil()));
        }
        Ok(entries)
    }

    /// The entry after the one with `key`, or the first one after nil.
    pub fn next(&mut self, table: TableRef, key: Val) -> LuaResult<Option<(Val, Val)>> {
        let length = self.length(table)?;
        let mut position = 0;
        if let Some(done) = if key.is_nil() { Some(0) } else { index(key) } {
            let rest = self.raw(table)?.array_slice().get(done..length).unwrap_or_default();
            if let Some(holes) = rest.iter().position(|value| !value.is_nil()) {
                self.charge(holes / SLOTS_PER_STEP)?;
                return Ok(Some((Val::Num((done + holes + 1) as f64), rest[holes])));
            }
        } else {
            position = self.position(table, key)? + 1;
        }
        while let Some(key) = self.shape(table, |shape| shape.keys.get(position).copied())? {
            let value = self.get(table, key)?;
            if !value.is_nil() {
                self.shape(table, |shape| shape.cursor = position)?;
                return Ok(Some((key, value)));
            }
            self.charge(1)?;
            position += 1;
        }
        Ok(None)
    }

    fn position(&self, table: TableRef, key: Val) -> LuaResult<usize> {
        let (found, searched) = self.shape(table, |shape| match shape.keys.get(shape.cursor) {
            Some(last) if *last == key => (Some(shape.cursor), 0),
            _ => (shape.keys.iter().position(|known| *known == key), shape.keys.len()),
        })?;
        self.charge(searched / SLOTS_PER_STEP)?;
        found.ok_or_else(|| rilua::runtime_error("invalid key to 'next'"))
    }
}
