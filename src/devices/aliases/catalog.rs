//! Which entry of `deviceAliases` serves a name in the request's namespace.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::settings::{self, DeviceAlias};
use crate::admission::{Context, Failure};
use crate::devices::{Meaning, Target};
use crate::host::{Place, View};
use crate::json::{Embedded, Error, Node};
use crate::k8s::claims::TEMPLATE;
use crate::k8s::names;
use crate::k8s::pod_resources::Claim;

pub struct Catalog<'a> {
    pub(super) cx: Context<'a>,
    pub section: Node<'a>,
    /// The entries of each alias, in the order of the settings. Most workloads have no device, and never need this.
    by_name: OnceCell<FxHashMap<String, Vec<Embedded>>>,
    /// The targets of the `exclusive` entries, whichever namespaces those serve.
    pub exclusive: Vec<Target>,
    /// What [`Self::class_of`] has found for each claim template.
    classes: RefCell<BTreeMap<String, Option<(String, i64)>>>,
    /// Why one of those could not be read.
    pub unread: OnceCell<String>,
    /// The resources that any entry gives.
    real: OnceCell<BTreeSet<String>>,
}

impl<'a> Catalog<'a> {
    pub fn new(cx: Context<'a>) -> Result<Self, Error> {
        let section = cx.settings.section(super::RULE);
        let mut exclusive = Vec::new();
        for entry in section.items()? {
            let [name, is_exclusive] = entry.fields(["name", "exclusive"])?;
            name.text()?;
            if is_exclusive.bool()? == Some(true) {
                exclusive.push(target_of(entry)?);
            }
        }
        let (by_name, classes, unread, real) = Default::default();
        Ok(Self { cx, section, by_name, exclusive, classes, unread, real })
    }

    fn by_name(&self) -> &FxHashMap<String, Vec<Embedded>> {
        self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for entry in self.section.items_or_empty() {
                let name = entry.get("name").text_or_empty();
                by_name.entry(name.into()).or_default().push(Embedded::of(entry));
            }
            by_name
        })
    }

    fn entries(&self, name: &str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.by_name().get(name).into_iter().flatten().map(|entry| entry.node(self.section))
    }

    /// The aliases that give a resource which `pattern` stands for, and those that give a claim.
    pub fn may_give(&self, pattern: &str) -> impl Iterator<Item = Cow<'a, str>> {
        let entries = self.section.items_or_empty().filter(|entry| {
            entry.get("resource").text().is_ok_and(|real| real.is_empty() || names::matches(pattern, &real))
        });
        entries.filter_map(|entry| entry.get("name").text().ok())
    }

    /// The aliases of all namespaces, in any order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name().keys().map(|name| &**name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name().contains_key(name)
    }

    /// The entry for the request's namespace. One that lists it wins, then the first whose selector matches it, and then
    /// one for all. The Namespace is read only if a selector has to decide.
    pub fn entry(&self, name: &str) -> Result<Option<Node<'a>>, Failure> {
        let entries = self.entries(name);
        for rank in [(true, true), (true, false), (false, true), (false, false)] {
            for entry in entries.clone() {
                let scope = settings::scope(entry);
                if (scope.has_names(), scope.has_selector()) == rank && scope.includes(self.cx)? {
                    return Ok(Some(entry));
                }
            }
        }
        Ok(None)
    }

    /// Whether `name` is a real resource to which its alias only adds things. All entries of one name agree on that.
    pub fn keeps_name(&self, name: &str) -> bool {
        self.entries(name).next().is_some_and(|entry| entry.get("resource").is(name))
    }

    /// The entries that apply to a container because it gets the resources of `meaning`: those that keep their name, and
    /// then those for their extra resources. `applied` has the names that need no second look.
    pub(super) fn brought_by(
        &self,
        meaning: &Meaning,
        applied: &mut BTreeSet<String>,
    ) -> Result<Vec<(DeviceAlias, Meaning)>, Failure> {
        let kept = |meaning: &Meaning| {
            Vec::from_iter(meaning.resources().filter(|name| self.keeps_name(name)).map(String::from))
        };
        let (mut found, mut names) = (Vec::new(), kept(meaning));
        while let Some(name) = names.pop() {
            if let Some(entry) = self.entry(&name)?.filter(|_| applied.insert(name)) {
                let (alias, meaning) = read(entry)?;
                names.append(&mut kept(&meaning));
                found.push((alias, meaning));
            }
        }
        Ok(found)
    }

    /// All that an alias gives in the request's namespace, if it is available there.
    pub fn meaning(&self, name: &str) -> Result<Option<Meaning>, Failure> {
        let Some(entry) = self.entry(name)? else { return Ok(None) };
        let (_, mut meaning) = read(entry)?;
        for (_, mut more) in self.brought_by(&meaning, &mut BTreeSet::new())? {
            meaning.extras.append(&mut more.extras);
            meaning.annotations.append(&mut more.annotations);
            if meaning.runtime_class.is_empty() {
                meaning.runtime_class = more.runtime_class;
            }
        }
        Ok(Some(meaning))
    }

    /// What each entry of an alias gives, in any namespace, with its factor. A claim template also gives its class.
    pub fn targets_with_classes(&self, name: &str) -> Result<Vec<(Target, i64)>, Error> {
        let mut targets = Vec::new();
        for entry in self.entries(name) {
            let (target, factor) = (target_of(entry)?, entry.field("factor")?.int()?.unwrap_or(1).max(1));
            let class = self.class_of(&target);
            targets
                .extend(class.map(|(class, count)| (Target::Resource(class), factor.saturating_mul(count))));
            targets.push((target, factor));
        }
        Ok(targets)
    }

    /// The class and the count of a claim template that asks for one sort of device. A namespace that may not use the
    /// alias has no such template, so that of a namespace which the alias lists stands in for it.
    pub fn class_of(&self, target: &Target) -> Option<(String, i64)> {
        let Target::ClaimTemplate(name) = target else { return None };
        let read = |namespace: Cow<'_, str>| {
            let template = Place::of(TEMPLATE, Some(&namespace)).get(self.cx.host, name, View::SPEC);
            if let Some(error) = template.as_ref().err().filter(|error| !error.is_not_served()) {
                _ = self.unread.set(format!("the device class behind an alias was not checked: {error}"));
            }
            let template = template.ok()??;
            let mut alternatives = Claim::Template(name.clone()).requests(template.root()).ok()?.concat();
            alternatives.pop().filter(|_| alternatives.is_empty())
        };
        let entries = self.section.items_or_empty().filter(|entry| gives(*entry, target));
        let mut listed =
            entries.filter_map(|entry| entry.get("namespaces").items().ok()?.next()?.text().ok());
        let find = || read(crate::devices::namespace(self.cx).ok()?).or_else(|| read(listed.next()?));
        self.classes.borrow_mut().entry(name.clone()).or_insert_with(find).clone()
    }

    /// The resources that `exclusive` entries give, by name or as the class of a claim template.
    pub(super) fn reserved(&self) -> Vec<String> {
        let name =
            |target: &Target| target.resource().map(String::from).or_else(|| Some(self.class_of(target)?.0));
        self.exclusive.iter().filter_map(name).collect()
    }

    /// The namespace's aliases that can give `real`, as their own resource or as an extra one.
    pub(super) fn giving(&self, real: &Target) -> Result<Vec<DeviceAlias>, Failure> {
        let (mut names, mut found) = (BTreeSet::new(), Vec::new());
        names.extend(self.names().filter(|name| self.entries(name).any(|entry| gives(entry, real))));
        for name in names {
            if let Some(entry) = self.entry(name)?.filter(|entry| gives(*entry, real)) {
                found.push(entry.decode()?);
            }
        }
        Ok(found)
    }

    /// Whether an alias of any namespace gives this resource.
    pub fn is_real(&self, name: &str) -> bool {
        let index = || {
            let mut real = BTreeSet::new();
            for entry in self.section.items_or_empty() {
                real.extend(entry.get("resource").text().map(String::from));
                let extras = entry.get("extraResources").sorted().unwrap_or_default();
                real.extend(extras.into_keys().map(String::from));
            }
            real
        };
        self.real.get_or_init(index).contains(name)
    }
}

fn read(entry: Node<'_>) -> Result<(DeviceAlias, Meaning), Error> {
    let alias: DeviceAlias = entry.decode()?;
    let annotations = Some(entry.get("annotations")).filter(|map| !map.is_empty()).map(Embedded::of);
    let meaning = Meaning { annotations: Vec::from_iter(annotations), ..alias.meaning(entry)? };
    Ok((alias, meaning))
}

fn target_of(entry: Node<'_>) -> Result<Target, Error> {
    let [resource, claim_template] = entry.fields(["resource", "claimTemplate"])?;
    Ok(settings::target(&resource.text()?, &claim_template.text()?))
}

fn gives(entry: Node<'_>, real: &Target) -> bool {
    target_of(entry).is_ok_and(|target| target == *real)
        || matches!(real, Target::Resource(name) if !entry.get("extraResources").get(name).is_null())
}
