//! Every public Rust item of release 0.1.0, named with its released type. The test is that this compiles.
//!
//! Nothing here runs. If a change breaks the build of these files, it also breaks a user's build: keep a
//! re-export, an alias or a wrapper in the library, and leave these files as they are.
//!
//! | Name | Shows that |
//! |---|---|
//! | `type_method` | The method takes and returns the released types |
//! | `type_literal` | The struct can be built by a literal, so it has gained no field |
//! | `type_public_fields` | The fields of a struct that only the library can build are still there |
//! | `type_variants` | The variants are still there, and an exhaustive enum has gained none |
#![allow(dead_code, deprecated, unused_imports, reason = "these items only have to compile")]
#![allow(clippy::type_complexity, reason = "the signatures are spelled out")]

use std::panic::{RefUnwindSafe, UnwindSafe};

/// Compiles only if the type implements the traits.
macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {
        const _: () = {
            const fn check<T: $($traits)+>() {}
            check::<$type>();
        };
    };
}

mod hooks;
mod host;
mod interpreter;
mod json;
mod k8s;
mod offline;
mod pods;
mod root;

/// The traits that the compiler implements by itself. A new private field can take them away.
trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}
