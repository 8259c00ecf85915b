//! A workload of any kind. Judging and measuring it never panic, and no total is negative.
#![no_main]

use tidewaiter::offline::{self, Options};

const SETTINGS: &[u8] = include_bytes!("../../e2e-tests/cases/every-part.json");
/// The runtimes and claim templates that a workload may name.
const CLUSTER: &[u8] = include_bytes!("../../e2e-tests/cases/every-kind.json");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |name, bytes| offline::Inputs::read((name, bytes));
    let inputs = read("workload", bytes);
    if inputs.manifests.is_empty() {
        return;
    }
    let loaded = offline::Loaded { inputs, cluster: read("cluster", CLUSTER), ..Default::default() };
    let check =
        offline::Check::new(offline::Policy::read(("settings", SETTINGS)), loaded, Options::default());
    check.run(None, &offline::Sequential, |_| (), |_, ()| ());
    for workload in check.sizes(&offline::Sequential).workloads {
        assert!(workload.size.pods >= Some(0) || workload.size.pods.is_none(), "{workload:?}");
        assert!(workload.size.total.values().all(|total| !total.starts_with('-')), "{workload:?}");
    }
});
