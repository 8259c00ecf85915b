//! The only module that uses rilua, which compiles scripts and runs their bytecode.
//!
//! rilua's state is `pub(super)`. The rest of the crate works with [`Value`], [`Vm`] and [`Call`], and so cannot
//! reach a table or the stack without the checks here. `clippy.toml` keeps it so.
//!
//! | File | Job |
//! |---|---|
//! | `hook.rs` | A debug hook that runs before every instruction. It charges steps, checks the limits and prepares tables |
//! | `goto.rs` | `goto` and labels, which Lua 5.1 lacks. They pass the parser as placeholders, which `codegen/blocks.rs` compiles |
//! | `codegen/` | Bytecode from rilua's syntax tree. rilua's own code generator miscompiles ordinary scripts; `tests/interpreter/codegen.rs` has them |
//! | `table.rs`, `input.rs` | Keys in insertion order, and lazy tables |
//!
//! # Invariants
//!
//! | Invariant | Why |
//! |---|---|
//! | Scripts have no metatables | A table made from JSON is lazy: it stays empty until it is first used. The hook fills the table that an instruction names. With `__index` or `__newindex`, rilua would go on to a second table within the same instruction, and find it empty. The only metatable is that of strings, and it points to the `string` library, which is not lazy |
//! | Every table access goes through the hook or through `Vm` | These fill a lazy table, record the order of keys, and grow a table before rilua would rehash it. A rehash could move a list index out of the array part, where `#` and `pairs` look for it |
//! | Garbage is collected only in the hook | The collector cannot see a value that only Rust holds. A library function that calls back into Lua must protect such values with `Vm::keep_alive`, as `table.sort` does |
//! | Work that grows with its input costs steps | The step budget is the only limit on time. `tests/interpreter/runaways.json` holds scripts that try to get work for free |
//! | `pcall` catches only `VmError::Runtime` | A script must not continue after a limit or a broken invariant |
//!
//! Code that finds a broken invariant returns `internal_error(...)`. The request then fails with `internal error in the Lua engine`, and the
//! message says that the script is not the cause.
//!
//! # Upgrading rilua
//!
//! The version is pinned with `=`, because the engine depends on details that any release may change.
//!
//! 1. Change the version in `Cargo.toml`, and update the lock files of the root, `playground/` and `fuzz/`. Fix compile errors in `engine/`.
//! 2. Read the diff between the two versions, and check what the compiler cannot:
//!
//!    | File | What it assumes of rilua |
//!    |---|---|
//!    | `hook.rs` | A count hook runs before every instruction, in a call frame of its own. The opcodes are Lua 5.1's, and `prepare` lists all that use a table |
//!    | `table.rs` | A table is rehashed only when it has no free node. Only `arg` gets keys without an instruction |
//!    | `vm.rs` | Stack slot 0 is unused, and the collector treats it as a root |
//!    | `memory.rs` | Nothing is collected while `gc_threshold` is at its maximum |
//!    | `strings.rs` | The hash covers every byte of a string that is shorter than 32 bytes |
//!    | `compile.rs` | The error for deep nesting contains `syntax levels`. The caller interns string constants |
//!    | `codegen/` | The VM runs Lua 5.1's bytecode, and its parser checks `break` and `...` |
//!    | `error.rs` | The errors `Memory` and `Io` pass through the VM unchanged, and it never makes them itself. References to freed objects have the listed messages |
//!
//! 3. Run `make test KARMADA=DIR`. It also runs the runaway scripts in the built module, where rilua parses numbers with other code.
//! 4. Run the `lua` fuzz target and the benchmark. If an operation has become slower,
//!    raise its cost in `costs.rs`.
//! 5. Update the differences from Karmada in docs/interpreters.md.

mod call;
mod codegen;
mod compile;
mod error;
mod goto;
mod hook;
mod input;
mod memory;
mod native;
mod strings;
mod table;
#[cfg(test)]
mod tests;
mod vm;

pub use call::Call;
pub use compile::CHUNK_NAME;
pub use error::{Error, Result, VmError, internal_error, runtime_error};
pub use input::{Input, JsonSource};
pub use native::{Library, NativeFunction};
use vm::Context;
pub use vm::Vm;

/// A Lua value. Strings, tables and functions are references, which only their [`Vm`] can follow. Strings are
/// interned, so equal strings have equal references. A script never holds userdata or a thread.
pub type Value = rilua::Val;

/// A table. No other live table has the same `index()`.
pub type TableRef = rilua::vm::gc::arena::GcRef<rilua::vm::table::Table>;
