//! The workload rules that apply to one request.

use std::fmt;

use super::SECTION;
use super::cap::{self, Cap, Combined};
use super::checks::{Check, max_run_time};
use super::cluster::Cluster;
use super::counter::Counter;
use super::keys::{DEFAULT_RUN_TIME, KEYS, Key, MAX_RESOURCES};
use super::settings::WorkloadRule;
use crate::admission::exceptions::Outcome;
use crate::admission::{Context, Failure, Findings, Mode, Operation, Scope};
use crate::json::{Embedded, Error, Node};
use crate::k8s::{Selector, split_api_version};

/// A workload rule, with its values read.
pub struct Rule {
    /// Its name in the audit annotations.
    pub id: String,
    pub spec: WorkloadRule,
    /// The keys that it sets.
    pub keys: Vec<&'static Key>,
    /// `maxResources`.
    pub caps: Vec<Cap>,
    pub checks: Vec<(&'static Key, Box<dyn Check>)>,
    /// The resources that those need counted.
    pub checked: Vec<Cap>,
    /// `defaultRunTime`.
    pub default_seconds: Option<i64>,
    /// `match.labelSelector`.
    pub labels: Selector,
    /// `match.requests`.
    pub wanted: Vec<Cap>,
    /// Whether this is an update by someone in `retainFor`.
    pub retains: bool,
    /// Whether it leaves this request alone, as for an exempt user, and still overrides other rules.
    pub only_overrides: bool,
    /// Its entry in the settings.
    source: Embedded,
}

/// Keeps the rules that pass `judges`, and those that override others. If none passes, none is left.
pub fn keep_judging(rules: &mut Vec<Rule>, mut judges: impl FnMut(&Rule) -> bool) {
    rules.retain_mut(|rule| {
        rule.only_overrides = rule.only_overrides || !judges(rule);
        !rule.only_overrides || !rule.spec.overrides.is_empty()
    });
    if rules.iter().all(|rule| rule.only_overrides) {
        rules.clear();
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rule \"{}\"", self.spec.name)
    }
}

/// One reason to deny a request: a field, and what is wrong with it.
pub type Denial = (String, String);

impl Rule {
    /// `spec` is what `source` decodes to. A value that cannot be read is left out, and goes into `problems`.
    pub fn new(
        spec: WorkloadRule,
        source: Node<'_>,
        combined: &Combined<'_>,
        problems: &mut Vec<Error>,
    ) -> Self {
        let mut rule = Self {
            id: [SECTION, "/", &spec.name].concat(),
            spec,
            keys: Vec::new(),
            caps: Vec::new(),
            checks: Vec::new(),
            checked: Vec::new(),
            default_seconds: None,
            labels: Selector::default(),
            wanted: Vec::new(),
            retains: false,
            only_overrides: false,
            source: Embedded::of(source),
        };
        for (name, value) in source.entries_or_empty() {
            if let Some(key) = KEYS.iter().find(|key| key.name == name).filter(|_| Key::is_set(value)) {
                problems.extend(rule.read_key(key, value, combined).err());
            } else if name == "match" {
                let labels = Selector::read_text(value.get("labelSelector"));
                problems.extend(labels.map(|labels| rule.labels = labels).err());
                let wanted = cap::read_names(value.get("requests"), combined);
                problems.extend(wanted.map(|caps| rule.wanted = caps).err());
            }
        }
        rule
    }

    fn read_key(&mut self, key: &'static Key, value: Node<'_>, combined: &Combined<'_>) -> Result<(), Error> {
        self.keys.push(key);
        if let Some(read) = key.read {
            let check = read(value, combined)?;
            self.checked.append(&mut check.caps());
            self.checks.push((key, check));
        } else if key.name == MAX_RESOURCES.name {
            self.caps = cap::read_all(value, combined)?;
        } else if key.name == DEFAULT_RUN_TIME.name {
            self.default_seconds = Some(max_run_time::seconds(value)?);
        }
        Ok(())
    }

    /// The entries that may cover the request's namespace. With an `api_version`, only those that may cover a kind of its group.
    pub fn sources<'a>(
        cx: Context<'a>,
        api_version: Option<&'a str>,
    ) -> Result<impl Iterator<Item = Node<'a>>, Error> {
        let group = api_version.map(|version| split_api_version(version).0);
        Ok(Scope::candidates(cx, cx.settings.section(SECTION))?.filter(move |source| {
            let kinds = source.get("kinds");
            let mut listed = kinds.items_or_empty().filter_map(|kind| kind.get("apiVersion").text().ok());
            kinds.is_empty()
                || group.is_none_or(|group| listed.any(|listed| split_api_version(&listed).0 == group))
        }))
    }

    /// The rules of those entries that bind the request's user. The first one that surely `judges` the request has the
    /// Namespace read if it has a selector, so that the rules of other teams need not be decoded.
    pub fn all(
        cx: Context<'_>,
        api_version: Option<&str>,
        judges: &dyn Fn(&Self) -> bool,
    ) -> Result<Vec<Self>, Error> {
        let (combined, mut rules) = (Combined::new(cx.settings), Vec::new());
        for source in Self::sources(cx, api_version)? {
            let (spec, mut problems): (WorkloadRule, _) = (source.decode()?, Vec::new());
            let only_overrides = spec.exempt.include(cx.request.user_info)?;
            if spec.mode == Mode::Ignore || only_overrides && spec.overrides.is_empty() {
                continue;
            }
            let retains =
                cx.request.operation == Operation::Update && spec.retain_for.include(cx.request.user_info)?;
            let rule = Self { retains, only_overrides, ..Self::new(spec, source, &combined, &mut problems) };
            problems.pop().map_or(Ok(()), Err)?;
            let scope = Scope::of_match(source);
            if only_overrides || !scope.has_selector() || !judges(&rule) || scope.includes(cx).unwrap_or(true)
            {
                rules.push(rule);
            }
        }
        Ok(rules)
    }

    pub fn scope<'a>(&self, cx: Context<'a>) -> Scope<'a> {
        Scope::of_match(self.source.node(cx.settings.section(SECTION)))
    }

    /// Whether the request's namespace is in the rule's scope. If its labels cannot be read, the rule denies
    /// any change but a `harmless` one.
    pub fn is_in_scope(&self, cx: Context<'_>, harmless: &dyn Fn() -> bool, out: &mut Findings) -> bool {
        self.scope(cx).includes(cx).unwrap_or_else(|failure| {
            if !self.only_overrides {
                self.run(out, |out| self.fail(failure, harmless(), out));
            }
            false
        })
    }

    /// A check that failed denies the request, unless the change `is_harmless`.
    pub fn fail(&self, failure: Failure, is_harmless: bool, out: &mut Findings) -> Result<(), Failure> {
        if !is_harmless {
            return Err(failure);
        }
        out.warn("", format!("{self} was not checked: {failure}"));
        Ok(())
    }

    /// Denies the request, with the rule's own `message` added, unless the `exception` for an owner lifts that.
    pub fn deny_unless(&self, exception: Option<&Outcome>, out: &mut Findings, (field, problem): Denial) {
        match self.spec.message.as_str() {
            "" => out.deny_unless(exception, &field, problem),
            message => out.deny_unless(exception, &field, format!("{problem}. {message}")),
        }
    }

    /// Counts workloads for its caps.
    pub fn counter<'a>(&'a self, cluster: &'a Cluster<'a>) -> Counter<'a> {
        Counter::new(cluster, Some(&self.caps))
    }

    /// Counts workloads for its [checks](Self::checks).
    pub fn check_counter<'a>(&'a self, cluster: &'a Cluster<'a>) -> Counter<'a> {
        Counter::new(cluster, Some(&self.checked))
    }

    /// Whether its `match` looks at the workload, and not only at the namespace.
    pub fn matches_workloads(&self) -> bool {
        !self.labels.is_empty() || !self.wanted.is_empty()
    }

    /// Whether the check on running Pods can do all that it asks, so that it needs to know no kind.
    pub fn caps_only_devices(&self) -> bool {
        self.keys.len() == 1 && !self.caps.is_empty() && self.caps.iter().all(|cap| cap.name.contains('/'))
    }

    /// Such as `the 8 that rule "gpus" allows (maxResources)`.
    pub fn limit(&self, cap: &Cap) -> String {
        format!("the {} that {self} allows (maxResources)", cap.shown_limit())
    }

    /// Whether it has `maxReplicas` or `maxResources`.
    pub fn limits_size(&self) -> bool {
        self.spec.max_replicas.is_some() || !self.caps.is_empty()
    }

    /// Runs a check of this rule in its mode.
    pub fn run(&self, out: &mut Findings, check: impl FnOnce(&mut Findings) -> Result<(), Failure>) {
        out.run_rule(&self.id, self.spec.mode, check);
    }

    /// Warns, and says which rule the warning is from.
    pub fn warn(&self, out: &mut Findings, field: &str, message: &str) {
        self.run(out, |out| {
            out.warn(field, format!("{message} ({self})"));
            Ok(())
        });
    }
}
