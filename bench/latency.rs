//! Latency and throughput under the real policy-server, beside the peers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::loads::{self, Load};
use crate::meter::Meter;
use crate::server::{self, Policy, Server};
use crate::target;

/// The last two only know FPGA aliases.
const NAMES: [&str; 5] = ["empty", "floor", "tidewaiter", "typed", "rego"];
const REQUESTS: usize = 3_000;

pub fn run(module: &Path, peers: &Path) -> Result<()> {
    if !server::available("latency and throughput", &["policy-server", "kwctl", "opa"]) {
        return Ok(());
    }
    let (folder, meter) = (tempfile::tempdir()?, Meter::load(&crate::read(module)?)?);
    let floor = folder.path().join("floor.wasm");
    let modules = [
        peers.join("empty.wasm"),
        floor.clone(),
        module.into(),
        peers.join("typed.wasm"),
        build_rego(folder.path())?,
    ];

    println!("\n{:<36}{}", "Under policy-server", NAMES.map(|name| format!("{name:>16}")).concat());
    let mut ratios = Vec::new();
    for (name, load) in loads::pods().into_iter().chain(loads::capped()) {
        let answer = meter.validate(&load.payload())?.response;
        fs::write(&floor, with_answer(crate::read(&peers.join("floor.wasm"))?, &answer)?)?;
        let names = if load.settings["fpga"].is_null() { &NAMES[..3] } else { &NAMES };
        let server = serve(names, &modules, &load)?;
        let medians = median_latencies(&server, names, &load.review())?;
        let cells = medians.iter().map(|median| format!("{median:>9.0} ({:.2})", median / medians[0]));
        println!("{:<36}{}", format!("{name}: median µs"), String::from_iter(cells));
        let cells =
            throughputs(&server, names, &load.review())?.into_iter().map(|rate| format!("{rate:>16.0}"));
        println!("{:<36}{}", "  requests a second", String::from_iter(cells));
        ratios.push(match load.request["kind"]["kind"] == "RayCluster" {
            true => (format!("{name}: times the empty policy"), medians[2] / medians[0], 1.3),
            false => (format!("{name}: times the floor"), medians[2] / medians[1], 1.1),
        });
    }
    println!();
    ratios.into_iter().for_each(|(what, ratio, most)| target(&what, ratio, most));
    Ok(())
}

fn build_rego(folder: &Path) -> Result<PathBuf> {
    let rego = Path::new(env!("CARGO_MANIFEST_DIR")).join("bench/peers/aliases.rego");
    server::run(
        Command::new("opa").current_dir(folder).args(["build", "-t", "wasm", "-e", "aliases/main"]).arg(rego),
    )?;
    server::run(Command::new("tar").current_dir(folder).args(["-xf", "bundle.tar.gz"]))?;
    Ok(folder.join("policy.wasm"))
}

/// The floor policy's module, with `answer` written over its run of question marks.
fn with_answer(mut wasm: Vec<u8>, answer: &str) -> Result<Vec<u8>> {
    let content = [&u32::try_from(answer.len())?.to_le_bytes(), answer.as_bytes()].concat();
    let slot = memchr::memmem::find(&wasm, &vec![b'?'; content.len().max(1_000)])
        .context("the answer does not fit")?;
    wasm[slot..slot + content.len()].copy_from_slice(&content);
    Ok(wasm)
}

/// Starts a server with the policies, and checks that they do the work that is compared.
fn serve(names: &[&str], modules: &[PathBuf], load: &Load) -> Result<Server> {
    let policies = names.iter().zip(modules).map(|(&name, module)| Policy {
        name,
        module,
        execution_mode: if name == "rego" { "opa" } else { "kubewarden-wapc" },
        settings: if name == "empty" { json!({}) } else { load.settings.clone() },
    });
    let server = Server::start(&Vec::from_iter(policies))?;
    let ask = |name: &str, review: &str| {
        let text = server.connect()?.post(&format!("/validate/{name}"), review)?;
        anyhow::Ok(serde_json::from_str::<Value>(&text)?["response"].take())
    };
    ensure!(
        ask("floor", &load.review())? == ask("tidewaiter", &load.review())?,
        "the floor answers differently"
    );
    let typo = loads::device_pod(1, 0).review().replace("function0", "typo");
    for name in &names[2..] {
        ensure!(ask(name, &typo)?["allowed"] == false, "{name} admits an unknown alias");
    }
    Ok(server)
}

/// One request to each policy in turn, in shuffled order, so that noise affects all of them equally.
fn median_latencies(server: &Server, names: &[&str], review: &str) -> Result<Vec<f64>> {
    let (mut client, mut random) = (server.connect()?, fastrand::Rng::with_seed(1));
    let (mut times, mut order) = (vec![Vec::new(); names.len()], Vec::from_iter(0..names.len()));
    for _ in 0..REQUESTS {
        random.shuffle(&mut order);
        for &policy in &order {
            let (path, start) = (format!("/validate/{}", names[policy]), Instant::now());
            let response = client.post(&path, review)?;
            times[policy].push(start.elapsed());
            ensure!(response.contains(r#""allowed":true"#), "{path}: {response}");
        }
    }
    Ok(times.iter_mut().map(|times| times.select_nth_unstable(REQUESTS / 2).1.as_secs_f64() * 1e6).collect())
}

/// Requests a second over four connections, in five interleaved rounds.
fn throughputs(server: &Server, names: &[&str], review: &str) -> Result<Vec<f64>> {
    const ROUND: Duration = Duration::from_millis(400);
    let mut rates = vec![0.0; names.len()];
    for (policy, name) in names.iter().enumerate().cycle().take(5 * names.len()) {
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
