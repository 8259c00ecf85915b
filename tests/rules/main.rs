//! The rules' tests, run on the library. `make quick-test` runs them in seconds.
//!
//! `e2e-tests/module` runs the same `cases` on the built module.
#![cfg(feature = "offline")]
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a test fails by panicking")]

mod cases;
mod runner;
mod support;
