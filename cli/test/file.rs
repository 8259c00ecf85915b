//! The format of a file of test cases.

use std::path::Path;

use serde::Deserialize;
use tidewaiter::json::{Error, Kind, Node};
use tidewaiter::offline::{Inputs, Options, Problem, Status, parse_namespace};

use crate::input;
use crate::skips::Skips;

/// A path from the folder of the test file, or what such a file would hold.
#[derive(Clone, Copy)]
pub struct Source<'a>(Node<'a>);

pub struct Case<'a> {
    pub name: String,
    pub node: Node<'a>,
    pub input: Vec<Source<'a>>,
    pub old: Vec<Source<'a>>,
    pub cluster: Vec<Source<'a>>,
    pub options: Options,
    pub sets_time: bool,
    pub expect: Expectation<'a>,
}

/// At least one of these is set.
pub struct Expectation<'a> {
    pub status: Option<Status>,
    pub rule: Option<String>,
    pub message: Option<String>,
    pub object: Vec<Source<'a>>,
}

/// The values of `keys`. Any other key is an error, and so is one with no value, since it would assert nothing.
fn only<'a, const N: usize>(object: Node<'a>, keys: [&str; N]) -> Result<[Node<'a>; N], Error> {
    for (key, value) in object.entries()? {
        if !keys.contains(&&*key) {
            return Err(value.error(format_args!("unknown key (valid: {})", keys.join(", "))));
        }
        if value.is_null() {
            return Err(value.error("has no value; give it one, or leave the key out"));
        }
    }
    object.fields(keys)
}

/// One source, a list of them, or none.
fn sources(value: Node<'_>) -> Result<Vec<Source<'_>>, Error> {
    match value.kind() {
        Kind::List | Kind::Null => {
            value.items()?.map(sources).collect::<Result<Vec<_>, _>>().map(|all| all.concat())
        }
        Kind::String | Kind::Object => Ok(vec![Source(value)]),
        _ => Err(value.error("expected a path or an object")),
    }
}

fn text(value: Node<'_>) -> Result<Option<String>, Error> {
    match &*value.text()? {
        "" if !value.is_null() => Err(value.error("must not be empty")),
        text => Ok((!text.is_empty()).then(|| text.into())),
    }
}

fn parsed<T, E: std::fmt::Display>(
    value: Node<'_>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, Error> {
    text(value)?.map(|text| parse(&text).map_err(|error| value.error(error))).transpose()
}

/// The settings and the cases of a file. `now` is the time of the cases that set none.
pub fn read(root: Node<'_>, now: i64) -> Result<(Vec<Source<'_>>, Vec<Case<'_>>), Error> {
    let [settings, cases] = only(root, ["settings", "cases"])?;
    if cases.is_empty() {
        return Err(root.error("list at least one case under `cases`"));
    }
    Ok((sources(settings)?, cases.items()?.map(|case| read_case(case, now)).collect::<Result<_, _>>()?))
}

fn read_case(node: Node<'_>, default_now: i64) -> Result<Case<'_>, Error> {
    let [_, _, old, cluster, operation, namespace, user, groups, now, _] = only(
        node,
        ["name", "input", "old", "cluster", "operation", "namespace", "user", "groups", "now", "expect"],
    )?;
    let now = parsed(now, str::parse::<jiff::Timestamp>)?;
    Ok(Case {
        name: node.require("name")?.text()?.into(),
        node,
        input: sources(node.require("input")?)?,
        old: sources(old)?,
        cluster: sources(cluster)?,
        sets_time: now.is_some(),
        options: Options {
            namespace: parsed(namespace, parse_namespace)?,
            operation: parsed(operation, str::parse)?.unwrap_or_default(),
            user: text(user)?,
            groups: groups.decode::<Option<_>>()?.unwrap_or_default(),
            now: now.map_or(default_now, jiff::Timestamp::as_second),
        },
        expect: read_expectation(node.require("expect")?)?,
    })
}

fn read_expectation(node: Node<'_>) -> Result<Expectation<'_>, Error> {
    #[derive(Deserialize)]
    #[serde(remote = "Status", rename_all = "lowercase")]
    enum Name {
        Accepted,
        Changed,
        Denied,
    }
    #[derive(Deserialize)]
    struct Named(#[serde(with = "Name")] Status);

    let [status, rule, message, object] = only(node, ["status", "rule", "message", "object"])?;
    let object = sources(object)?;
    if object.is_empty() && [status, rule, message].into_iter().all(Node::is_empty) {
        return Err(node.error("the case asserts nothing; set status, rule, message or object"));
    }
    let status = status.decode::<Option<Named>>()?.map(|Named(status)| status);
    Ok(Expectation { status, rule: text(rule)?, message: text(message)?, object })
}

impl Source<'_> {
    /// The name and the bytes of each file that it stands for.
    pub fn files(self, test_file: &Path) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let Ok(path) = self.0.text() else {
            return Ok(vec![(format!("{}, {}", input::name(test_file), self.0.path()), self.0.raw().into())]);
        };
        let path = test_file.with_file_name(&*path);
        let mut files = input::files(std::slice::from_ref(&path));
        let skips = Skips::new(&files);
        files.retain(|file| *file == path || !skips.is_no_manifest(file));
        if files.is_empty() {
            return Err(Problem::new(
                &input::name(&path),
                None,
                "the folder has no YAML or JSON file to read",
            ));
        }
        files.iter().map(|file| Ok((input::name(file), input::bytes(file)?))).collect()
    }
}

/// The objects of all `sources`.
pub fn inputs(sources: &[Source<'_>], test_file: &Path) -> Inputs {
    let read = |source: &Source<'_>| match source.files(test_file) {
        Ok(files) => files.iter().map(|(name, bytes)| Inputs::read((name, bytes))).collect(),
        Err(problem) => Inputs::from(problem),
    };
    sources.iter().map(read).collect()
}
