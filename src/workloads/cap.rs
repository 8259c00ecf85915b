//! A limit on one resource, and `combinedResources`, which lets it cover several resources.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::usage::{Amount, Demand};
use crate::admission::{Settings, settings};
use crate::json::{Embedded, Error, Node};
use crate::k8s::pod_resources::{Container, read_amount};
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::k8s::{Format, Quantity, names};
use crate::suggest::quoted;

pub const SECTION: &str = "combinedResources";

/// One budget over several resources. A workload rule may name it wherever it names a resource.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CombinedResource {
    /// Such as `example.com/gpu-slices`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(schema::resource_name()))))]
    name: String,
    /// What one unit of each resource counts as. A name may end in `*`, and the longest match counts.
    #[cfg_attr(feature = "offline", schemars(schema_with = "weights_schema"))]
    weights: Embedded,
}

#[cfg(feature = "offline")]
pub fn pattern_schema() -> serde_json::Value {
    let name = schema::whole(format_args!(r"{}|[-_./A-Za-z0-9]*\*", schema::qualified_name()));
    let is_requestable =
        serde_json::json!({"pattern": schema::REQUESTABLE, "not": {"pattern": schema::QUOTA_SPELLING}});
    serde_json::json!({"type": "string", "pattern": name, "anyOf": [{"pattern": r"\*$"}, is_requestable]})
}

#[cfg(feature = "offline")]
fn weights_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let mut weights = schema::quantities(generator);
    weights.insert("propertyNames".into(), pattern_schema());
    weights.insert("minProperties".into(), 1.into());
    weights
}

/// The `weights` of each combined resource, by its name.
pub struct Combined<'a>(FxHashMap<Cow<'a, str>, Node<'a>>);

impl<'a> Combined<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        let mut by_name = FxHashMap::default();
        for entry in settings.section(SECTION).items_or_empty() {
            by_name.entry(entry.get("name").text_or_empty()).or_insert(entry.get("weights"));
        }
        Self(by_name)
    }

    #[cfg(feature = "offline")]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }
}

/// The most that a workload may request of one resource, or of a combined one.
#[derive(Debug, Clone)]
pub struct Cap {
    pub name: String,
    pub limit: Quantity,
    /// The weights of a combined resource, in billionths, by the resource's name.
    named: FxHashMap<String, i128>,
    /// The same for the patterns that end in `*`, by what comes before that.
    prefixes: Vec<(String, i128)>,
    is_on_devices: bool,
}

/// What one unit of a resource counts as.
struct Weight {
    /// The higher rank wins. A name beats any prefix, and a longer prefix a shorter one.
    rank: usize,
    nanos: i128,
}

impl Cap {
    pub fn new(name: &str, limit: Quantity, combined: &Combined<'_>) -> Result<Self, Error> {
        let (mut named, mut prefixes, mut is_on_devices) =
            (FxHashMap::default(), Vec::new(), is_device(name));
        prefixes.extend(name.strip_suffix('*').map(|prefix| (prefix.to_owned(), Quantity::ONE)));
        if let Some(listed) = combined.0.get(name) {
            is_on_devices = false;
            // The last value of a repeated key wins.
            for (pattern, weight) in
                FxHashMap::from_iter(listed.entries()?).into_iter().filter(|(_, weight)| !weight.is_null())
            {
                is_on_devices |= is_device(&pattern);
                match (pattern.strip_suffix('*'), read_amount(weight)?.nanos()) {
                    (Some(prefix), nanos) => prefixes.push((prefix.into(), nanos)),
                    (None, nanos) => _ = named.insert(pattern.into(), nanos),
                }
            }
        }
        Ok(Self { name: name.into(), limit, named, prefixes, is_on_devices })
    }

    fn best_match(&self, resource: &str) -> Option<Weight> {
        if let Some(nanos) =
            self.named.get(resource).copied().or((resource == self.name).then_some(Quantity::ONE))
        {
            return Some(Weight { rank: usize::MAX, nanos });
        }
        let matching = self.prefixes.iter().filter(|(prefix, _)| resource.starts_with(prefix));
        matching
            .map(|(prefix, nanos)| Weight { rank: prefix.len(), nanos: *nanos })
            .max_by_key(|weight| weight.rank)
    }

    /// Each name that has a weight and then each prefix, with whether it is a prefix.
    fn patterns(&self) -> impl Iterator<Item = (&str, bool)> {
        let names = self.named.keys().chain(Some(&self.name).filter(|name| !name.ends_with('*')));
        names.map(|name| (&**name, false)).chain(self.prefixes.iter().map(|(prefix, _)| (&**prefix, true)))
    }

    /// Whether the cap gives `resource` a weight, even one of 0.
    pub fn names(&self, resource: &str) -> bool {
        self.best_match(resource).is_some()
    }

    /// Whether it gives a weight to a resource that `pattern` stands for. A pattern may end in `*`.
    pub fn overlaps(&self, pattern: &str) -> bool {
        let Some(prefix) = pattern.strip_suffix('*') else { return self.names(pattern) };
        self.patterns()
            .any(|(text, is_prefix)| text.starts_with(prefix) || is_prefix && prefix.starts_with(text))
    }

    /// Whether it covers CPU, memory or the like.
    pub fn is_on_basics(&self) -> bool {
        self.patterns().any(|(text, _)| !text.contains('/'))
    }

    /// Whether it covers something other than those.
    pub fn is_on_devices(&self) -> bool {
        self.is_on_devices
    }

    /// Whether it covers a resource that `container` does not name.
    pub fn covers_more_than(&self, container: &Container) -> bool {
        self.patterns().any(|(text, is_prefix)| is_prefix || !container.names(text))
    }

    /// How much of the cap one Pod uses, in billionths and rounded up.
    pub fn amount(&self, demand: &Demand) -> i128 {
        let claims = demand.claims.iter().map(|claim| {
            // A Pod gets one alternative of each request, and it may be the heaviest.
            let heaviest =
                |request: &Vec<Amount>| request.iter().map(|one| self.weigh(one)).max().unwrap_or(0);
            let devices = claim.requests.iter().flatten().map(heaviest).fold(0, i128::saturating_add);
            devices.max(self.weigh(&claim.whole))
        });
        demand.resources.iter().map(|amount| self.weigh(amount)).chain(claims).fold(0, i128::saturating_add)
    }

    /// An amount counts once, however many of its names have a weight: by the closest match, and then by the heaviest.
    fn weigh(&self, amount: &Amount) -> i128 {
        let weights = amount
            .names
            .iter()
            .filter_map(|name| Some((self.best_match(&name.text)?, i128::from(name.factor))));
        match weights.max_by_key(|(weight, factor)| (weight.rank, weight.nanos / factor)) {
            None => 0,
            Some((Weight { nanos: Quantity::ONE, .. }, 1)) => amount.quantity.nanos(),
            Some((weight, factor)) => product(amount.quantity.nanos(), weight.nanos, factor),
        }
    }

    /// An amount in billionths, for a message.
    pub fn shown(&self, nanos: i128) -> String {
        match self.quantity(nanos) {
            _ if nanos == i128::MAX => "too much to count".into(),
            amount if self.is_on_devices && amount.format() != Format::Binary => amount.plain(),
            amount => amount.readable(),
        }
    }

    /// The limit is never rounded.
    pub fn shown_limit(&self) -> String {
        let (shown, exact) = (self.shown(self.limit.nanos()), self.limit);
        if shown.parse() == Ok(exact) { shown } else { exact.to_string() }
    }

    /// An amount in billionths, written like the limit.
    pub fn quantity(&self, nanos: i128) -> Quantity {
        Quantity::from_nanos(nanos, self.limit.format())
    }
}

fn is_device(pattern: &str) -> bool {
    pattern.contains(['/', '*']) && !pattern.starts_with("hugepages-")
}

/// A name, or a prefix with which some name starts and then `*`.
fn is_pattern(pattern: &str) -> bool {
    names::is_qualified_name(
        &pattern.strip_suffix('*').map_or(pattern.into(), |prefix| [prefix, "x"].concat()),
    )
}

const EXPECTED_PATTERN: &str = "expected a resource name such as nvidia.com/gpu; it may end in *";

/// `a × b / divisor` for two amounts in billionths, rounded up. It saturates.
pub fn product(a: i128, b: i128, divisor: i128) -> i128 {
    let divisor = Quantity::ONE * divisor;
    a.checked_mul(b).map_or(i128::MAX, |product| product / divisor + i128::from(product % divisor > 0))
}

/// The caps in a map from resource names to amounts.
pub fn read_all(map: Node<'_>, combined: &Combined<'_>) -> Result<Vec<Cap>, Error> {
    let read = |(name, amount): (Cow<'_, str>, Node<'_>)| match Quantity::read(amount)? {
        limit if names::is_qualified_name(&name) && limit.nanos() >= 0 => Cap::new(&name, limit, combined),
        _ => Err(amount
            .error("expected a resource name, such as cpu or example.com/gpu, with an amount of 0 or more")),
    };
    map.sorted()?.into_iter().map(read).collect()
}

/// A cap of 0, which only counts the resources that `pattern` stands for. `place` is where the settings name it.
pub fn named(pattern: &str, place: Node<'_>, combined: &Combined<'_>) -> Result<Cap, Error> {
    if is_pattern(pattern) {
        Cap::new(pattern, Quantity::default(), combined)
    } else {
        Err(place.error(EXPECTED_PATTERN))
    }
}

/// The same, for each item of a list.
pub fn read_names(list: Node<'_>, combined: &Combined<'_>) -> Result<Vec<Cap>, Error> {
    list.items()?.map(|name| named(&name.text()?, name, combined)).collect()
}

pub fn check_settings(section: Node<'_>, _: Settings<'_>, problems: &mut Vec<Error>) {
    let entries = settings::decode_each::<CombinedResource>(section, problems);
    let (mut all_names, mut seen) = (BTreeSet::new(), BTreeSet::new());
    all_names.extend(entries.iter().map(|(_, entry)| &*entry.name));
    for (node, CombinedResource { name, weights }) in &entries {
        if !name.contains('/') || !names::is_qualified_name(name) {
            problems
                .push(node.error_at("name", "expected a name with a domain, such as example.com/gpu-slices"));
        } else if !seen.insert(name) {
            problems.push(node.error_at(
                "name",
                format_args!("duplicate name: an earlier entry is called {}", quoted(name)),
            ));
        }
        let weights = weights.node(section);
        if weights.is_empty() {
            problems.push(node.error_at("weights", "list at least one resource, such as nvidia.com/gpu: 1"));
        }
        for (pattern, weight) in weights.sorted().map_err(|error| problems.push(error)).unwrap_or_default() {
            problems.extend(read_amount(weight).err());
            let problem = match super::validation::unrequestable(&pattern) {
                _ if !is_pattern(&pattern) => EXPECTED_PATTERN.into(),
                _ if pattern != *name && all_names.contains(&*pattern) => {
                    "this is a combined resource itself; list its resources".into()
                }
                Some(why) if !pattern.ends_with('*') => why,
                _ => continue,
            };
            problems.push(weight.error(problem));
        }
    }
}
