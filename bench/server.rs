//! Kubewarden's policy-server on loopback, and a client that keeps one connection to it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A module to serve, by the name in its URL.
pub struct Policy<'a> {
    pub name: &'a str,
    pub module: &'a Path,
    /// `kubewarden-wapc` or `opa`.
    pub execution_mode: &'a str,
    pub settings: Value,
}

/// A running policy-server. Dropping it stops it.
pub struct Server {
    process: Child,
    port: u16,
    folder: TempDir,
}

/// Whether `programs` are all on PATH. If not, it prints that `what` is skipped.
pub fn available(what: &str, programs: &[&str]) -> bool {
    let is_missing = |program: &&&str| Command::new(program).arg("--help").output().is_err();
    programs
        .iter()
        .find(is_missing)
        .inspect(|program| println!("\n*** SKIPPED: {what}, because {program} is not on PATH ***"))
        .is_none()
}

/// Runs a program to its end.
pub fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

impl Server {
    pub fn start(policies: &[Policy<'_>]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let file = |name: &str| folder.path().join(name);
        let mut config = json!({});
        for Policy { name, module, execution_mode, settings } in policies {
            let (mutating, annotated) = (*execution_mode != "opa", file(&format!("{name}.wasm")));
            fs::write(
                file("metadata.yml"),
                json!({"rules": [], "mutating": mutating, "executionMode": execution_mode}).to_string(),
            )?;
            run(Command::new("kwctl")
                .arg("annotate")
                .arg("-m")
                .arg(file("metadata.yml"))
                .arg("-o")
                .arg(&annotated)
                .arg(module))?;
            config[name] = json!({"module": format!("file://{}", annotated.display()), "allowedToMutate": mutating, "settings": settings});
        }
        fs::write(file("policies.yml"), config.to_string())?;
        // Without a trust file of its own it contacts Sigstore, and without --addr it listens everywhere.
        fs::write(file("trust.json"), "{}")?;
        let free_port = || anyhow::Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port());
        let (port, readiness_port) = (free_port()?, free_port()?);
        let process = Command::new("policy-server")
            .current_dir(&folder)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", folder.path())
            .args([
                "--addr",
                "127.0.0.1",
                "--port",
                &port.to_string(),
                "--readiness-probe-port",
                &readiness_port.to_string(),
            ])
            .args([
                "--policies",
                "policies.yml",
                "--sigstore-trust-config",
                "trust.json",
                "--log-level",
                "warn",
            ])
            .arg("--ignore-kubernetes-connection-failure")
            .stdout(Stdio::null())
            .stderr(File::create(file("log"))?)
            .spawn()?;
        let mut server = Self { process, port, folder };
        for _ in 0..1200 {
            if server.connect().is_ok() {
                return Ok(server);
            }
            if server.process.try_wait()?.is_some() {
                break;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        bail!("policy-server did not start: {}", fs::read_to_string(server.folder.path().join("log"))?)
    }

    pub fn connect(&self) -> Result<Client> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(30)))?;
        Ok(Client(BufReader::new(stream)))
    }

    /// The server's resident memory in MiB.
    pub fn memory(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
        Ok(kib.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub struct Client(BufReader<TcpStream>);

impl Client {
    /// Posts JSON and returns the body of a 200 response.
    pub fn post(&mut self, path: &str, body: &str) -> Result<String> {
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        self.0.get_mut().write_all([&head, "\r\n\r\n", body].concat().as_bytes())?;
        let head: Vec<_> =
            (&mut self.0).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head
            .iter()
            .find_map(|line| line.strip_prefix("content-length: "))
            .context("the response has no length")?;
        let mut response = String::new();
        (&mut self.0).take(length.parse()?).read_to_string(&mut response)?;
        ensure!(head[0].contains(" 200 "), "{}: {response}", head[0]);
        Ok(response)
    }
}
