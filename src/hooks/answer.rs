//! The `hookPlan` query, and a plan as JSON.
//!
//! The JSON of a step is joined from pieces that depend only on its hook or only on its host. Each piece
//! is escaped and measured before it is used, so the size of the answer is known before it is allocated.

use super::cluster::read_address;
use super::fields::{error, text};
use super::{Cluster, ExtraEnv, Operation, Plan, Plugin, Selection};
use crate::json::{Error, Node, quote, to_text};

/// The module has 256 MiB for the request, the answer, and the quoted copy of the answer in the response.
const MAX_ANSWER_MIB: usize = 80;

const MAX_PLUGINS: usize = 10_000;

/// The most bytes in `env` or `imageEnv`.
const MAX_EXTRA_ENV: usize = 256 << 10;

pub(crate) fn query(request: Node<'_>) -> Result<String, Error> {
    let operation = request.require("operation")?;
    let operation: Operation = operation.text()?.parse().map_err(|fault| operation.error(fault))?;
    let [plugins, hosts, env, image_env] = request.fields(["plugins", "hosts", "env", "imageEnv"])?;
    let extra = ExtraEnv { image: entries(image_env)?, command_line: entries(env)? };
    let cluster = Cluster::read(request.require("cluster")?, &extra)?;

    // The key is required, but it may be null.
    if plugins.is_absent() {
        request.require("plugins")?;
    }
    if plugins.items()?.count() > MAX_PLUGINS {
        return Err(plugins.error(format_args!("the plan is too large: the limit is {MAX_PLUGINS} plugins")));
    }
    let plugins = plugins.items()?.map(Plugin::read).collect::<Result<Vec<_>, _>>()?;

    let hosts = hosts.items()?.map(read_address).collect::<Result<Vec<_>, _>>()?;
    let name = operation.name();
    if operation.scales() && hosts.is_empty() {
        return Err(request.error(format_args!("{name} needs \"hosts\": the IPs that are added or removed")));
    }
    let selection = Selection { phases: operation.phases(), hosts: operation.scales().then_some(&hosts) };
    let mut plan = Plan::new(&cluster, &plugins, selection)?;
    if !operation.scales() && !hosts.is_empty() {
        plan.warn(format!("\"hosts\" is ignored: {name} concerns the whole cluster"));
    }
    plan.to_json(MAX_ANSWER_MIB)
}

fn entries(list: Node<'_>) -> Result<Vec<String>, Error> {
    if list.raw().len() > MAX_EXTRA_ENV {
        return Err(list.error("the list is too large to plan; the limit is 256 KiB"));
    }
    list.items()?.map(|entry| Ok(text(entry)?.into_owned())).collect()
}

impl Plan<'_> {
    /// `{"steps": [{phase, hook, host, command}], "warnings": []}`, or an error if that would take more
    /// than `limit_mib` as a JSON string.
    pub fn to_json(&self, limit_mib: usize) -> Result<String, Error> {
        self.check_env_size(limit_mib)?;
        const START: &str = r#"{"steps":["#;
        let end = Piece::new(format!(r#"],"warnings":{}}}"#, to_text(self.warnings())));
        let mut of_hosts = vec![None; self.cluster.hosts.len()];

        let (mut length, mut quoted_length) = (START.len() + end.text.len(), START.len() + end.quoted_length);
        self.each_piece(&mut of_hosts, |piece| {
            length += piece.text.len();
            quoted_length += piece.quoted_length;
            self.ensure_fits(quoted_length, limit_mib)
        })?;

        let mut json = String::with_capacity(length);
        json.push_str(START);
        self.each_piece(&mut of_hosts, |piece| {
            json.push_str(&piece.text);
            Ok(())
        })?;
        if json.ends_with(',') {
            json.pop();
        }
        Ok(json + &end.text)
    }

    /// Visits the three pieces of each step in turn. `of_hosts` keeps each host's piece once it has been made.
    fn each_piece(
        &self,
        of_hosts: &mut [Option<Piece>],
        mut visit: impl FnMut(&Piece) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let cluster = self.cluster;
        for run in &self.runs {
            let head =
                Piece::new(format!(r#"{{"phase":"{}","hook":{},"#, run.phase, quote(run.plugin.name())));
            // Without sudo, and with it.
            let mut tails = [None, None];
            for &host in &run.hosts {
                let middle = of_hosts[host].get_or_insert_with(|| {
                    let (address, exports) = (cluster.hosts[host].address, escaped(&cluster.exports(host)));
                    Piece::new(format!(r#""host":"{address}","command":"{exports}"#))
                });
                let needs_sudo = cluster.login(host).user != "root";
                let tail = tails[usize::from(needs_sudo)].get_or_insert_with(|| {
                    Piece::new(escaped(&run.body(&cluster.rootfs, needs_sudo, "")) + "\"},")
                });
                [&head, middle, tail].into_iter().try_for_each(&mut visit)?;
            }
        }
        Ok(())
    }

    /// Refuses a plan early if its env variables alone are over the limit. This only adds up their lengths.
    fn check_env_size(&self, limit_mib: usize) -> Result<(), Error> {
        let cluster = self.cluster;
        let min_lengths = cluster.env.min_export_lengths(cluster.groups.iter().map(|group| &group.env));
        let lengths = self.used_hosts().map(|host| min_lengths[cluster.hosts[host].group]);
        self.ensure_fits(lengths.fold(0, usize::saturating_add), limit_mib)
    }

    fn ensure_fits(&self, length: usize, limit_mib: usize) -> Result<(), Error> {
        if length / (1 << 20) < limit_mib {
            return Ok(());
        }
        Err(error(format_args!(
            "the plan is too large: its {} steps pass the limit of {limit_mib} MiB that fits in memory; \
             plan fewer hooks or hosts at a time, or use the table of `tidewaiter hooks plan`",
            self.used_hosts().count()
        )))
    }
}

/// A part of the answer's JSON text.
#[derive(Clone)]
struct Piece {
    text: String,
    /// The length of `text` after the response has quoted the whole answer as a JSON string.
    quoted_length: usize,
}

impl Piece {
    fn new(mut text: String) -> Self {
        text.shrink_to_fit();
        let quoted_length = text.len() + text.bytes().filter(|byte| matches!(byte, b'"' | b'\\')).count();
        Self { text, quoted_length }
    }
}

/// `text` escaped for a JSON string, without the surrounding quotes.
fn escaped(text: &str) -> String {
    let mut quoted = quote(text);
    quoted.pop();
    quoted.remove(0);
    quoted
}
