//! `workloadKinds`: kinds that the settings describe by paths.

use std::cell::OnceCell;

use serde::Deserialize;

use super::custom_size;
use super::ending::deadline;
use super::paths::{Paths, PodSetPaths, PodSets, pods};
use super::row::{Kind, of};
use super::template::Shape;
use crate::json::{Error, Node};
#[cfg(feature = "offline")]
use crate::k8s::schema;
use crate::k8s::{ApiResource, names, split_api_version};

/// A workload kind of your own, described without Lua.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CustomKind {
    /// Such as `media.example.com/v1`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(format_args!(r"{0}\.{0}/{1}", schema::DNS_SUBDOMAIN, schema::DNS_LABEL)))))]
    pub api_version: String,
    /// Such as `Renderer`.
    #[cfg_attr(
        feature = "offline",
        schemars(pattern(schema::whole("[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?")))
    )]
    pub kind: String,
    /// The plural name, such as `renderers`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::whole(schema::DNS_LABEL))))]
    resource: String,
    /// The path of the count that its scale subresource sets. With `true`, that is guessed.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(schema_with = "scale_schema", extend("default" = false)))]
    scale: Option<Scale>,
    /// For a kind that ends: the path of the seconds after which its operator stops it. Rules on run time skip a kind with none.
    #[serde(default)]
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    deadline: String,
    /// Where it describes its Pods.
    #[cfg_attr(feature = "offline", schemars(length(min = 1)))]
    pod_sets: Vec<CustomPodSet>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a path, true or false")]
enum Scale {
    Has(bool),
    Sets(String),
}

#[cfg(feature = "offline")]
fn scale_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": ["string", "boolean", "null"], "pattern": schema::whole(PATH)})
}

#[cfg(feature = "offline")]
const PATH: &str = r"[^.\[\]*${} ]+(\.[^.\[\]*${} ]+)*";

/// A number of identical Pods. Paths are dotted, such as `spec.template`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema), schemars(extend("oneOf" = SHAPES.map(|(key, _)| schema::has_text(key)))))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CustomPodSet {
    /// A list or a map with one Pod set in each item. The other paths, except `copies`, then start at the item.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    each: String,
    /// A Pod template, which has `metadata` and `spec`.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    template: String,
    /// In place of `template`: a bare PodSpec.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    pod_spec: String,
    /// In place of `template`: the Pod's one container.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    container: String,
    /// In place of `template`: the `limits` and `requests` of the Pod's one container.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    resources: String,
    /// The number of Pods, or a list of numbers that multiply. With no path it is 1.
    #[serde(deserialize_with = "one_or_more")]
    #[cfg_attr(feature = "offline", schemars(schema_with = "paths_schema"))]
    count: Vec<String>,
    /// Stands for a count that the object leaves out. The default is 1.
    #[cfg_attr(feature = "offline", schemars(range(max = u32::MAX)))]
    default_count: Option<u32>,
    /// An autoscaler's ceiling, which takes the place of the first count if it is higher.
    #[cfg_attr(feature = "offline", schemars(pattern(schema::optional(PATH))))]
    max_count: String,
    /// The number of copies of the whole set, or a list of such numbers. It starts at the object, also with `each`.
    #[serde(deserialize_with = "one_or_more")]
    #[cfg_attr(feature = "offline", schemars(schema_with = "paths_schema"))]
    copies: Vec<String>,
}

/// The keys of which a Pod set has exactly one.
const SHAPES: [(&str, Shape); 4] = [
    ("template", Shape::Template),
    ("podSpec", Shape::PodSpec),
    ("container", Shape::Container),
    ("resources", Shape::Resources),
];

fn one_or_more<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Path {
        Text(String),
        /// YAML reads `n` and `y` as booleans.
        Word(bool),
    }
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a path or a list of paths")]
    enum Written {
        One(Path),
        More(Vec<Path>),
    }
    let text = |path| match path {
        Path::Text(text) => text,
        Path::Word(word) => word.to_string(),
    };
    Ok(match Written::deserialize(value)? {
        Written::One(path) => Vec::from_iter(Some(text(path)).filter(|path| !path.is_empty())),
        Written::More(paths) => paths.into_iter().map(text).collect(),
    })
}

#[cfg(feature = "offline")]
fn paths_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let items = serde_json::json!({"type": ["string", "boolean"], "pattern": schema::whole(PATH)});
    schemars::json_schema!({"type": ["string", "boolean", "array", "null"], "pattern": schema::optional(PATH), "items": items})
}

/// The workload kinds that one request knows: those of the settings, then the built-in ones.
pub struct Kinds<'a> {
    section: Node<'a>,
    /// Decoded when a kind that Kubernetes does not serve itself is first looked for.
    custom: OnceCell<Result<Vec<CustomKind>, Error>>,
}

impl<'a> Kinds<'a> {
    /// The key of the section in the settings.
    pub const SECTION: &'static str = "workloadKinds";

    pub fn new(section: Node<'a>) -> Self {
        Self { section, custom: OnceCell::new() }
    }

    fn custom(&self) -> Result<&[CustomKind], Error> {
        let decode = || Ok(self.section.decode::<Option<_>>()?.unwrap_or_default());
        self.custom.get_or_init(decode).as_deref().map_err(Clone::clone)
    }

    /// A kind in a version that its description lists.
    pub fn find(&self, api_version: &str, kind: &str) -> Result<Option<Kind<'_>>, Error> {
        let custom = if self.section.is_null() || !api_version.contains('.') { &[] } else { self.custom()? };
        let custom = custom.iter().find(|custom| custom.kind == kind && custom.api_version == api_version);
        let built_in = || {
            crate::kinds::all().find(|row| row.resource.kind == kind && row.resource.has_version(api_version))
        };
        Ok(custom.map(CustomKind::row).or_else(|| built_in().copied()))
    }

    /// The workload kind that has this resource name.
    pub fn by_plural(&self, api_version: &str, plural: &str) -> Option<Kind<'_>> {
        self.workloads().find(|kind| kind.resource.plural == plural && kind.resource.has_version(api_version))
    }

    /// Those that run Pods. Settings that cannot be read add none.
    pub fn workloads(&self) -> impl Iterator<Item = Kind<'_>> {
        let custom = self.custom().unwrap_or_default().iter().map(CustomKind::row);
        custom.chain(crate::kinds::workloads().map(|row| *row as Kind<'_>))
    }
}

impl CustomKind {
    fn row(&self) -> Kind<'_> {
        Kind {
            pod_sets: PodSets::Custom(&self.pod_sets),
            reader: Some(custom_size::size),
            ending: (!self.deadline.is_empty()).then(|| deadline(&self.deadline)),
            scale: match &self.scale {
                Some(Scale::Sets(path)) => Some(path),
                scale => matches!(scale, Some(Scale::Has(true))).then_some(""),
            },
            ..of(ApiResource::new(&self.api_version, &self.kind, &self.resource), &[])
        }
    }

    /// Adds what is wrong with the entry, which lies at `source` in the settings.
    pub fn check(&self, source: Node<'_>, problems: &mut Vec<Error>) {
        let (group, version) = split_api_version(&self.api_version);
        let is_kind = self.kind.starts_with(char::is_alphabetic)
            && names::is_dns_label(&self.kind.to_ascii_lowercase());
        let checks = [
            (
                "apiVersion",
                group.contains('.') && names::is_dns_subdomain(group) && names::is_dns_label(version),
                "expected the group and version of a custom resource, such as media.example.com/v1",
            ),
            ("kind", is_kind, "expected a kind, such as Renderer"),
            (
                "resource",
                names::is_dns_label(&self.resource),
                "expected the plural name in lower case, such as renderers",
            ),
            (
                "deadline",
                self.deadline.is_empty() || is_path(&self.deadline),
                "expected keys joined by dots, such as spec.timeoutSeconds",
            ),
            (
                "scale",
                !matches!(&self.scale, Some(Scale::Sets(path)) if !self.pod_sets.iter().any(|set| set.counts(path))),
                "expected the path of a count in podSets, such as spec.replicas",
            ),
            (
                "podSets",
                !self.pod_sets.is_empty(),
                "list at least one Pod set, such as {template: spec.template}",
            ),
        ];
        problems.extend(
            checks.iter().filter(|(_, holds, _)| !holds).map(|(key, _, advice)| source.error_at(key, advice)),
        );
        for (source, set) in source.get("podSets").items_or_empty().zip(&self.pod_sets) {
            set.check(source, problems);
        }
    }
}

impl CustomPodSet {
    /// Each of [`SHAPES`] that is set, with its path.
    fn templates(&self) -> impl Iterator<Item = ((&'static str, Shape), &str)> {
        let paths = [&self.template, &self.pod_spec, &self.container, &self.resources];
        SHAPES.into_iter().zip(paths.map(String::as_str)).filter(|(_, path)| !path.is_empty())
    }

    pub(super) fn paths(&self) -> PodSetPaths<'_> {
        let (shape, path) =
            self.templates().next().map_or((Shape::Template, ""), |((_, shape), path)| (shape, path));
        PodSetPaths {
            label: if self.each.is_empty() { path } else { self.each.rsplit('.').next().unwrap_or_default() },
            count: Paths::Custom(&self.count),
            default_count: self.default_count.map_or(1, i64::from),
            max_count: &self.max_count,
            copies: Paths::Custom(&self.copies),
            ..pods(path).shaped(shape).each_member(&self.each)
        }
    }

    /// Whether one of its counts is at `path`, which starts at the object.
    fn counts(&self, path: &String) -> bool {
        let own = match &*self.each {
            "" => Some(&**path),
            each => path.strip_prefix(each).and_then(|rest| rest.splitn(3, '.').nth(2)),
        };
        let mut counts = self.count.iter().chain([&self.max_count]).filter(|count| !count.is_empty());
        self.copies.contains(path) || counts.any(|count| Some(&**count) == own)
    }

    fn check(&self, source: Node<'_>, problems: &mut Vec<Error>) {
        if self.default_count.is_some() && self.count.is_empty() {
            problems.push(source.error_at("defaultCount", "this stands for a missing count; set count too"));
        }
        if self.templates().count() != 1 {
            problems.push(
                source.error_at("template", "set exactly one of template, podSpec, container and resources"),
            );
        }
        let optional = [("each", &*self.each), ("maxCount", &self.max_count)]
            .into_iter()
            .filter(|(_, path)| !path.is_empty());
        let lists = [("count", &self.count), ("copies", &self.copies)];
        let listed = lists.into_iter().flat_map(|(key, paths)| paths.iter().map(move |path| (key, &**path)));
        for (key, path) in optional.chain(self.templates().map(|((key, _), path)| (key, path))).chain(listed)
        {
            if !is_path(path) {
                let advice =
                    "expected keys joined by dots, such as spec.template; for a list or a map, use `each`";
                problems.push(source.error_at(key, advice));
            }
        }
    }
}

fn is_path(path: &str) -> bool {
    path.split('.').all(|key| !key.is_empty() && !key.contains(['[', ']', '*', '$', '{', '}', ' ']))
}
