//! The workload rules that apply to one request.

use super::SECTION;
use super::cap::{self, Cap};
use super::settings::WorkloadRule;
use crate::admission::{Context, Failure, Findings, Mode, Operation};
use crate::json::Error;
use crate::k8s::split_api_version;

/// A rule that applies to the request's user.
pub struct Rule {
    /// Its name in the audit annotations.
    pub id: String,
    pub spec: WorkloadRule,
    pub caps: Vec<Cap>,
    /// Whether this is an update by someone in `retainFor`.
    pub retains: bool,
}

/// One reason to deny a request: a field, and what is wrong with it.
pub type Denial = (String, String);

impl Rule {
    /// The rules that bind the request's user and may cover a kind of the group of `api_version`.
    pub fn all_for(cx: Context<'_>, api_version: &str) -> Result<Vec<Self>, Error> {
        let (group, mut rules) = (split_api_version(api_version).0, Vec::new());
        for source in cx.settings.section(SECTION).items()? {
            let kinds = source.field("kinds")?;
            let mut listed = kinds.items()?.filter_map(|kind| kind.get("apiVersion").text().ok());
            if !kinds.is_empty() && !listed.any(|listed| split_api_version(&listed).0 == group) {
                continue;
            }
            let mut spec: WorkloadRule = source.decode()?;
            if spec.mode == Mode::Ignore || spec.exempt.include(cx.request.user_info)? {
                continue;
            }
            spec.read_limits(source)?;
            let combined = cx.settings.section(cap::SECTION);
            rules.push(Self {
                id: [SECTION, "/", &spec.name].concat(),
                caps: spec
                    .limits
                    .iter()
                    .map(|(name, limit)| Cap::new(name, *limit, combined))
                    .collect::<Result<_, _>>()?,
                retains: cx.request.operation == Operation::Update
                    && spec.retain_for.include(cx.request.user_info)?,
                spec,
            });
        }
        Ok(rules)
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
        out.warn(field, format!("{message} (rule \"{}\")", self.spec.name));
    }
}
