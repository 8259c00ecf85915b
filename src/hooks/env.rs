//! The variables that a hook sees.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::fields::{member, members, text};
use super::shell;
use super::warnings::Warnings;
use crate::json::{Error, Node};
use crate::suggest::quoted;

const DEFAULT_PATH: &str = "/sbin:/bin:/usr/sbin:/usr/bin:/usr/local/bin";

/// sealer sets these itself, after it removes the cluster's entries that start with one of them.
const RESERVED: [&str; 12] = [
    "RegistryDomain",
    "RegistryPort",
    "RegistryURL",
    "LocalRegistryDomain",
    "LocalRegistryPort",
    "LocalRegistryURL",
    "ExternalRegistryDomain",
    "ExternalRegistryPort",
    "ExternalRegistryURL",
    "ContainerRuntime",
    "KubeSvcIP",
    "DNSSvcIP",
];

/// `KEY=VALUE` entries from outside the Clusterfile.
#[derive(Debug, Clone, Default)]
pub struct ExtraEnv {
    /// The image's env, which everything else overrides.
    pub image: Vec<String>,
    /// sealer's `--env`, which overrides the cluster's env. A host's own env overrides it.
    pub command_line: Vec<String>,
}

/// Variables by name.
#[derive(Debug, Default)]
pub struct Env(BTreeMap<String, String>);

impl Env {
    /// The variables that all hosts share, from a Cluster's `spec`.
    pub fn of_cluster(spec: Node<'_>, extra: &ExtraEnv, warnings: &mut Warnings) -> Result<Self, Error> {
        let [entries, registry, runtime] = members(spec, ["env", "registry", "containerRuntime"])?;
        let mut env = Self::read(entries, "spec.env", warnings)?;
        let reserved_prefix = |name: &str| RESERVED.into_iter().find(|prefix| name.starts_with(prefix));
        for name in env.0.keys() {
            if let Some(reserved) = reserved_prefix(name) {
                let name = quoted(name);
                warnings.add(format!(
                    "spec.env: sealer drops {name}, as it does all that starts with {reserved}"
                ));
            }
        }
        env.0.retain(|name, _| reserved_prefix(name).is_none());
        env.set_service_addresses().map_err(|fault| entries.error(fault))?;
        env.set_registry(registry)?;
        let runtime = text(member(runtime, "type")?)?;
        if !runtime.is_empty() {
            env.set("ContainerRuntime", &runtime);
        }

        let mut all = Self::default();
        for (position, entry) in extra.image.iter().enumerate() {
            all.add(entry, "imageEnv", position, warnings);
        }
        all.0.extend(env.0);
        for (position, entry) in extra.command_line.iter().enumerate() {
            all.add(entry, "env", position, warnings);
        }
        Ok(all)
    }

    /// Reads a list of `KEY=VALUE` entries. `field` is its name in warnings.
    pub fn read(entries: Node<'_>, field: &str, warnings: &mut Warnings) -> Result<Self, Error> {
        let mut env = Self::default();
        for (position, entry) in entries.items()?.enumerate() {
            env.add(&text(entry)?, field, position, warnings);
        }
        Ok(env)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.into(), value.into());
    }

    /// Warns of the values that sealer's shell would have changed.
    pub fn warn_about_expansion(&self, warnings: &mut Warnings) {
        for (name, _) in self.0.iter().filter(|(_, value)| shell::changes_in_double_quotes(value)) {
            warnings.add(format!(
                "env {}: sealer would let the shell expand the $, backtick, backslash or double quote in its \
                 value; here the value stays text",
                quoted(name)
            ));
        }
    }

    /// The `export` statements for the host at `address`, whose own variables are `host`.
    pub fn exports(&self, host: &Self, address: IpAddr) -> String {
        let address = address.to_string();
        let mut all = BTreeMap::new();
        all.insert("HostIP", address.as_str());
        all.extend(self.0.iter().chain(&host.0).map(|(name, value)| (name.as_str(), value.as_str())));
        if all.get("PATH").is_none_or(|path| path.is_empty()) {
            all.insert("PATH", DEFAULT_PATH);
        }
        // sealer sorts whole statements, which puts A1 before A.
        let mut statements = BTreeSet::new();
        statements.extend(all.iter().map(|(name, value)| shell::export(name, value)));
        statements.into_iter().collect()
    }

    /// For each of `hosts`, a lower bound on the length of [`Self::exports`].
    pub fn min_export_lengths<'a>(&self, hosts: impl Iterator<Item = &'a Self>) -> Vec<usize> {
        let length = |(name, value): (&String, &String)| r#"export =""; "#.len() + name.len() + value.len();
        let shared: usize = self.0.iter().map(length).sum();
        let with_own = |host: &Self| {
            let overridden: usize =
                host.0.keys().filter_map(|name| self.0.get_key_value(name)).map(length).sum();
            shared - overridden + host.0.iter().map(length).sum::<usize>()
        };
        hosts.map(with_own).collect()
    }

    /// Adds one entry. A warning gives only its position, because a malformed entry may contain a secret.
    fn add(&mut self, entry: &str, field: &str, position: usize, warnings: &mut Warnings) {
        let fault = match entry.split_once('=') {
            Some((name, value)) if shell::is_name(name) => return self.set(name, value),
            Some(_) => {
                "left out, because its name is not that of a shell variable, and sealer would hand it to the \
                 shell as code; use letters, digits and _"
            }
            None => "sealer drops an entry without \"=\"; write KEY=VALUE",
        };
        if !warnings.is_full() {
            warnings.add(format!("{field}[{position}]: {fault}"));
        }
    }

    fn set_service_addresses(&mut self) -> Result<(), &'static str> {
        let Some(networks) = self.0.get("SvcCIDR").filter(|networks| !networks.is_empty()) else {
            return Ok(());
        };
        let first = networks.split(',').next().unwrap_or_default();
        let (Some(api), Some(dns)) = (nth_address(first, 1), nth_address(first, 10)) else {
            return Err("SvcCIDR must start with a network of 16 addresses or more, such as 10.96.0.0/22");
        };
        self.set("KubeSvcIP", &api.to_string());
        self.set("DNSSvcIP", &dns.to_string());
        Ok(())
    }

    fn set_registry(&mut self, registry: Node<'_>) -> Result<(), Error> {
        let [local, external] = members(registry, ["localRegistry", "externalRegistry"])?;
        if !local.is_null() || external.is_null() {
            let [domain, port] = members(local, ["domain", "port"])?;
            let domain = text(domain)?;
            let domain = if domain.is_empty() { "sea.hub" } else { &domain };
            self.set_registry_as("Local", domain, port.int()?.filter(|port| *port != 0).unwrap_or(5000));
        }
        if !external.is_null() {
            let [domain, port] = members(external, ["domain", "port"])?;
            let domain = text(domain)?;
            if domain.is_empty() {
                return Err(external.error("the key \"domain\" is required"));
            }
            self.set_registry_as("External", &domain, port.int()?.unwrap_or(0));
        }
        Ok(())
    }

    fn set_registry_as(&mut self, prefix: &str, domain: &str, port: i64) {
        let url = match port {
            0 => domain.into(),
            _ if domain.contains(':') => format!("[{domain}]:{port}"),
            _ => format!("{domain}:{port}"),
        };
        for prefix in [prefix, ""] {
            let port = if port == 0 && prefix.is_empty() { String::new() } else { port.to_string() };
            for (name, value) in [("RegistryDomain", domain), ("RegistryPort", &port), ("RegistryURL", &url)]
            {
                self.set(&[prefix, name].concat(), value);
            }
        }
    }
}

/// Address number `n` of `network`, or `None` if that is not a CIDR or is too small.
fn nth_address(network: &str, n: u8) -> Option<IpAddr> {
    let (address, prefix) = network.split_once('/')?;
    let prefix: u32 = prefix.parse().ok().filter(|_| !prefix.starts_with('+'))?;
    let offset = |bits: u128, width: u32| {
        let host_mask = u128::MAX.checked_shr(128 - width.checked_sub(prefix)?)?;
        (u128::from(n) <= host_mask).then_some(bits & !host_mask | u128::from(n))
    };
    Some(match address.parse().ok()? {
        IpAddr::V4(v4) => Ipv4Addr::from_bits(offset(v4.to_bits().into(), 32)?.try_into().ok()?).into(),
        IpAddr::V6(v6) => Ipv6Addr::from_bits(offset(v6.to_bits(), 128)?).into(),
    })
}
