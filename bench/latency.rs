//! Latency and throughput under the real policy-server, beside the peers.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::server::{self, Policy, Server};
use crate::{loads, target};

const NAMES: [&str; 4] = ["empty", "tidewaiter", "typed", "rego"];
const REQUESTS: usize = 3_000;

pub fn run(module: &Path, peers: &Path) -> Result<()> {
    if !server::available("latency and throughput", &["policy-server", "kwctl", "opa"]) {
        return Ok(());
    }
    let bundle = tempfile::tempdir()?;
    let rego = Path::new(env!("CARGO_MANIFEST_DIR")).join("bench/peers/aliases.rego");
    server::run(
        Command::new("opa")
            .current_dir(&bundle)
            .args(["build", "-t", "wasm", "-e", "aliases/main"])
            .arg(rego),
    )?;
    server::run(Command::new("tar").current_dir(&bundle).args(["-xf", "bundle.tar.gz"]))?;
    let modules = [
        peers.join("empty.wasm"),
        module.into(),
        peers.join("typed.wasm"),
        bundle.path().join("policy.wasm"),
    ];
    let policies = NAMES.into_iter().zip(&modules).map(|(name, module)| Policy {
        name,
        module,
        execution_mode: if name == "rego" { "opa" } else { "kubewarden-wapc" },
        settings: loads::mappings(21),
    });
    let server = Server::start(&policies.collect::<Vec<_>>())?;
    let typo = loads::device_pod(1, 0).review().replace("function0", "typo");
    for name in &NAMES[1..] {
        ensure!(
            server.connect()?.post(&format!("/validate/{name}"), &typo)?.contains(r#""allowed":false"#),
            "{name} admits an unknown alias"
        );
    }

    println!("\n{:<36}{}", "Under policy-server", NAMES.map(|name| format!("{name:>16}")).concat());
    let mut ratios = Vec::new();
    for (name, pod) in loads::pods() {
        let medians = median_latencies(&server, &pod.review())?;
        println!(
            "{:<36}{}",
            format!("{name}: median µs"),
            medians.map(|median| format!("{median:>9.0} ({:.2})", median / medians[0])).concat()
        );
        println!(
            "{:<36}{}",
            "  requests a second",
            throughputs(&server, &pod.review())?.map(|rate| format!("{rate:>16.0}")).concat()
        );
        ratios.push((name, medians[1] / medians[0], medians[1] / medians[3]));
    }
    println!();
    for ((name, ratio, _), most) in ratios.iter().zip([1.1, 1.2, 1.5]) {
        target(&format!("{name}: times the empty policy's latency"), *ratio, most);
    }
    target(&format!("{}: times Rego's latency", ratios[0].0), ratios[0].2, 1.0);
    Ok(())
}

/// One request to each policy in turn, in shuffled order, so that noise affects all of them equally.
fn median_latencies(server: &Server, review: &str) -> Result<[f64; 4]> {
    let (mut client, mut random) = (server.connect()?, fastrand::Rng::with_seed(1));
    let (mut times, mut order) = (NAMES.map(|_| Vec::new()), [0, 1, 2, 3]);
    for _ in 0..REQUESTS {
        random.shuffle(&mut order);
        for policy in order {
            let (path, start) = (format!("/validate/{}", NAMES[policy]), Instant::now());
            let response = client.post(&path, review)?;
            times[policy].push(start.elapsed());
            ensure!(response.contains(r#""allowed":true"#), "{path}: {response}");
        }
    }
    Ok(times.map(|mut times| times.select_nth_unstable(REQUESTS / 2).1.as_secs_f64() * 1e6))
}

/// Requests a second over four connections, in five interleaved rounds.
fn throughputs(server: &Server, review: &str) -> Result<[f64; 4]> {
    const ROUND: Duration = Duration::from_millis(400);
    let mut rates = [0.0; 4];
    for (policy, name) in NAMES.iter().enumerate().cycle().take(5 * NAMES.len()) {
        let counts = crate::in_parallel(4, |_| {
            let (mut client, start, mut count) = (server.connect()?, Instant::now(), 0);
            while start.elapsed() < ROUND {
                client.post(&format!("/validate/{name}"), review)?;
                count += 1;
            }
            Ok(f64::from(count))
        })?;
        rates[policy] += counts.iter().sum::<f64>() / (5.0 * ROUND.as_secs_f64());
    }
    Ok(rates)
}
