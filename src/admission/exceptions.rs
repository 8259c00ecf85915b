//! `exceptions`: until its end, what some rules would deny is a warning.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Code, Context, Failure, Finding, Findings, Scope, settings};
use crate::json::{Embedded, Error, Node};
use crate::k8s::names;
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::suggest;

pub const SECTION: &str = "exceptions";

/// The key of an exception's ceiling.
pub const CEILING: &str = "maxResources";

/// Lifts some rules for some objects, for a time.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(extend(
    "if" = {"required": [CEILING], "properties": {CEILING: {"type": "object", "minProperties": 1}}},
    "then" = {"properties": {"rules": {"items": {"pattern": "^workloadRules(/|$)"}}}},
)))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Exception {
    /// Sections such as `deviceAliases`, or single rules such as `workloadRules/gpu-budget`.
    #[cfg_attr(feature = "offline", schemars(length(min = 1)))]
    pub rules: Vec<String>,
    /// Which objects. A key that is left out matches all.
    #[serde(default, rename = "match")]
    pub matcher: Match,
    /// The exception's own ceiling: it holds only for a workload that requests at most this much. Only for workload rules.
    #[serde(default)]
    #[allow(dead_code, reason = "the workload rules read it from the settings")]
    #[cfg_attr(feature = "offline", schemars(schema_with = "schema::quantities"))]
    max_resources: Embedded,
    /// When it ends, such as `2027-01-31T00:00:00Z`. A date alone is its start in UTC.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(schema::DATE_OR_TIME))))]
    pub until: String,
    /// Shown in the warning.
    #[cfg_attr(feature = "offline", schemars(pattern(r"\S")))]
    pub reason: String,
}

/// All keys must match. A list means any of its values.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(rename = "ExceptionMatch"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Match {
    /// The object's namespace.
    #[allow(dead_code, reason = "`Scope` reads it from the settings")]
    #[cfg_attr(feature = "offline", schemars(inner(pattern(schema::whole(schema::DNS_LABEL)))))]
    namespace: Vec<String>,
    /// A selector on the labels of its Namespace.
    #[allow(dead_code, reason = "`Scope` reads it from the settings")]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::selector())))]
    namespace_selector: String,
    /// Its kind, such as `RayJob`. For a subresource, the kind that it belongs to.
    pub kind: Vec<String>,
    /// Its name. A final `*` stands for any rest, and then also matches `generateName`.
    pub name: Vec<String>,
}

impl Exception {
    /// Seconds since the Unix epoch. `None` if `until` is no time.
    pub fn end(&self) -> Option<i64> {
        let time = if self.until.len() == "2027-01-31".len() { "T00:00:00Z" } else { "" };
        crate::k8s::time::parse_timestamp(&[&self.until, time].concat())
    }

    pub fn is_in_force(&self, now: i64) -> bool {
        self.end().is_some_and(|end| now < end)
    }

    /// It fails if the Namespace's labels decide, and cannot be read.
    fn matches(&self, source: Node<'_>, cx: Context<'_>, (kind, name): Subject<'_>) -> Result<bool, Failure> {
        let Match { kind: kinds, name: patterns, .. } = &self.matcher;
        Ok((kinds.is_empty() || kinds.iter().any(|listed| listed == kind))
            && (patterns.is_empty() || patterns.iter().any(|pattern| names::matches(pattern, name)))
            && Scope::of_match(source).surely_includes(cx)?)
    }
}

/// The kind and the name of an object that an exception may be for.
pub type Subject<'a> = (&'a str, &'a str);

/// What the exceptions mean for a denial.
pub enum Outcome {
    Ended(Exception),
    /// The workload is past its ceiling, as this says.
    Exceeded(Exception, String),
    /// One may lift it, but this read failed.
    Unknown(Failure),
    InForce(Exception),
}

impl Outcome {
    pub fn is_in_force(&self) -> bool {
        matches!(self, Self::InForce(_))
    }

    /// Lifts a denial, or adds why it stands.
    pub(super) fn revise(&self, finding: &mut Finding) {
        let note = match self {
            Self::InForce(Exception { until, reason, .. }) => {
                (finding.denial, finding.lifted_by) = (None, Some((until.clone(), reason.clone()).into()));
                // The API server may cut a warning short, so this part comes first.
                return finding.message.insert_str(0, &format!("excepted until {until} ({reason}): "));
            }
            Self::Ended(exception) => format!(" (an exception ended at {})", exception.until),
            Self::Exceeded(exception, how) => format!(" (the exception until {} {how})", exception.until),
            Self::Unknown(failure) => {
                finding.denial = finding.denial.map(|code| code.min(Code::ClusterRead));
                format!(" (an exception may lift this, but was not checked: {failure})")
            }
        };
        if !finding.message.contains(&note) {
            finding.message += &note;
        }
    }
}

/// Says how a workload is past the ceiling of an exception. `None` if it is not.
pub type Excess<'e> = &'e dyn Fn(Node<'_>) -> Result<Option<String>, Failure>;

/// Of the exceptions to `rule` for any of `subjects`, the one that does most for them. With no `excess`, those that have
/// a ceiling lift nothing.
pub fn find(
    cx: Context<'_>,
    subjects: &[Subject<'_>],
    rule: &str,
    excess: Option<Excess<'_>>,
) -> Option<Outcome> {
    let outcome = |source: Node<'_>| {
        let exception = source.decode::<Exception>().ok()?;
        let mut matches = subjects.iter().map(|subject| exception.matches(source, cx, *subject));
        let (matched, end) = (matches.find(|found| !matches!(found, Ok(false)))?, exception.end());
        if !exception.is_in_force(cx.host.now()) {
            return matched.ok().map(|_| ((0, end), Outcome::Ended(exception)));
        }
        let ceiling = source.get(CEILING);
        let past =
            if ceiling.is_empty() || matched.is_err() { matched.map(|_| None) } else { excess?(ceiling) };
        Some(match past {
            Ok(Some(how)) => ((1, end), Outcome::Exceeded(exception, how)),
            Err(failure) => ((2, None), Outcome::Unknown(failure)),
            Ok(None) => ((3, end), Outcome::InForce(exception)),
        })
    };
    for_request(cx, rule).filter_map(outcome).max_by_key(|(rank, _)| *rank).map(|(_, outcome)| outcome)
}

/// The entries that name `rule` or its section, and that may cover the request's namespace.
pub fn for_request<'a>(cx: Context<'a>, rule: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let section = cx.settings.section(SECTION);
    let by_rule = cx.request.exceptions.get_or_init(|| {
        let mut by_rule = BTreeMap::<String, Vec<_>>::new();
        for source in Scope::candidates(cx, section).into_iter().flatten() {
            for listed in source.get("rules").items_or_empty().filter_map(|listed| listed.text().ok()) {
                by_rule.entry(listed.into()).or_default().push(Embedded::of(source));
            }
        }
        by_rule
    });
    let lists = [by_rule.get(rule), rule.split_once('/').and_then(|(section, _)| by_rule.get(section))];
    lists.into_iter().flatten().flatten().map(move |source| source.node(section))
}

/// The same, in all namespaces.
#[cfg(feature = "offline")]
pub fn naming<'a>(settings: super::Settings<'a>, rule: &str) -> impl Iterator<Item = Node<'a>> {
    let section = rule.split('/').next().unwrap_or_default();
    let is_named = move |listed: Node<'_>| listed.is(rule) || listed.is(section);
    let all = settings.section(SECTION).items_or_empty();
    all.filter(move |source| source.get("rules").items_or_empty().any(is_named))
}

/// Turns each denial that an exception lifts into a warning.
pub fn apply(cx: Context<'_>, out: &mut Findings) {
    if cx.settings.section(SECTION).is_empty() {
        return;
    }
    let (kind, name) = (out.parent_kind.take(), cx.request.name_or_start().unwrap_or_default());
    let subject = (kind.as_deref().unwrap_or(cx.request.parent_kind()), &*name);
    // Findings come in the order of their rules, so the last rule's exception is usually the one to use again.
    let (mut last, mut excepted) = (None::<(String, Option<Outcome>)>, BTreeSet::new());
    out.revise_denials(|finding| {
        last.take_if(|(rule, _)| *rule != finding.rule);
        let find = || (finding.rule.clone(), find(cx, &[subject], &finding.rule, None));
        if let (rule, Some(outcome)) = last.get_or_insert_with(find) {
            outcome.revise(finding);
            excepted.extend(outcome.is_in_force().then(|| rule.clone()));
        }
    });
    excepted.iter().for_each(|rule| out.annotate("excepted", rule));
}

/// `rules` are the names that `denied-by` can hold. An exception that has ended is valid, since an error
/// would stop the policy server.
pub fn check_settings(section: Node<'_>, rules: &[&str], problems: &mut Vec<Error>) {
    for (node, exception) in settings::decode_each::<Exception>(section, problems) {
        if exception.rules.is_empty() {
            problems.push(node.error_at("rules", "list at least one rule, such as workloadRules/gpu-budget"));
        }
        for (place, name) in node.get("rules").items_or_empty().zip(&exception.rules) {
            if !rules.contains(&name.as_str()) {
                let in_section =
                    rules.iter().find(|rule| rule.split_once('/').is_some_and(|(_, own)| own == name));
                let nearest = in_section
                    .map_or_else(|| suggest::nearest(name, rules, 1).concat(), |rule| (*rule).into());
                let name = suggest::quoted(name);
                problems
                    .push(place.error(format_args!("there is no rule {name}; did you mean \"{nearest}\"?")));
            }
        }
        if exception.end().is_none() {
            problems.push(node.error_at("until", "expected a time such as 2027-01-31T12:00:00Z, or a date"));
        }
        if exception.reason.trim().is_empty() {
            problems.push(node.error_at("reason", "say why the exception is made"));
        }
        Scope::of_match(node).check(problems);
    }
}
