//! Reading files of settings, of the chart's values and of policy resources, with each problem at its line.

use super::policy::{Policy, PolicyResource};
use super::{File, Inputs, Problem, values, yaml};
use crate::json::{self, Document, Node};

/// A document, with the name of its file.
type Source<'a> = (&'a str, &'a yaml::Document);

impl Policy {
    /// Reads several files. Those with the chart's values are merged as by Helm, and each of the others is a policy of its own.
    pub fn read_all(files: &[File<'_>]) -> Result<Self, Vec<Problem>> {
        let documents = Vec::from_iter(files.iter().map(|(_, bytes)| yaml::read_one(bytes).ok().flatten()));
        let has_values = documents.iter().flatten().any(|document| passes(document, values::are_values));
        let (mut layers, mut reader) = (Vec::new(), Reader::default());
        for (&file, document) in files.iter().zip(&documents) {
            match document {
                Some(document) if has_values && passes(document, values::may_be_values) => {
                    layers.push((file.0, document))
                }
                _ => reader.add_file(file),
            }
        }
        if has_values {
            let merged = Document::parse(values::merged(layers.iter().map(|(_, document)| document.json())));
            reader.add(&layers, "settings", merged.and_then(|all| PolicyResource::of_values(all.root())));
        }
        let Reader { mut resources, problems } = reader;
        resources.sort_by_key(|resource| !resource.mutating);
        if problems.is_empty() { Ok(Self { resources }) } else { Err(problems) }
    }

    /// Reads a file of settings, of the chart's values, or with policy resources such as `helm template` prints.
    pub fn read(file: File<'_>) -> Result<Self, Vec<Problem>> {
        Self::read_all(&[file])
    }
}

fn passes(document: &yaml::Document, test: fn(Node<'_>) -> bool) -> bool {
    document.parse().is_ok_and(|parsed| test(parsed.root()))
}

#[derive(Default)]
struct Reader {
    resources: Vec<PolicyResource>,
    problems: Vec<Problem>,
}

impl Reader {
    /// Adds plain settings or policy resources.
    fn add_file(&mut self, (file, bytes): File<'_>) {
        let has_kind = |root: Node<'_>| {
            [root].into_iter().chain(root.items_or_empty()).any(|node| !node.get("kind").is_null())
        };
        match yaml::read(bytes).as_deref() {
            Err(error) => self.problems.push(Problem::unreadable(file, error.clone())),
            Ok(all) if all.iter().any(|document| passes(document, has_kind)) => {
                self.add_resources(file, Inputs::read((file, bytes)))
            }
            Ok([]) => {}
            Ok([settings]) => {
                let plain = settings.parse().and_then(|parsed| PolicyResource::plain(parsed.root()));
                self.add(&[(file, settings)], "", plain.map(|plain| vec![plain]));
            }
            Ok([_, second, ..]) => {
                let message = "settings are one document, and here is a second";
                self.problems.push(Problem::new(file, Some(second.line()), message));
            }
        }
    }

    /// Adds the policy resources among the inputs. If any names this module, those of other modules are left out.
    fn add_resources(&mut self, file: &str, Inputs { manifests, problems }: Inputs) {
        let is_policy =
            |kind| matches!(kind, ("policies.kubewarden.io", "ClusterAdmissionPolicy" | "AdmissionPolicy"));
        let names_us = |root: Node<'_>| {
            root.get("spec").get("module").text().is_ok_and(|name| name.contains("tidewaiter"))
        };
        let policies = manifests.iter().filter(|manifest| is_policy(manifest.group_kind()));
        let mut documents: Vec<_> = policies.map(|manifest| &manifest.document).collect();
        if documents.iter().any(|document| passes(document, names_us)) {
            documents.retain(|document| passes(document, names_us));
        }
        if documents.is_empty() && problems.is_empty() {
            let message = "expected settings, a ClusterAdmissionPolicy or an AdmissionPolicy; other objects, \
                           such as mappings, go among the inputs";
            self.problems.push(Problem::new(file, manifests.first().map(|one| one.document.line()), message));
        }
        self.problems.extend(problems);
        for document in documents {
            let resource = document.parse().and_then(|parsed| PolicyResource::read(parsed.root()));
            self.add(&[(file, document)], "spec.settings", resource.map(|resource| vec![resource]));
        }
    }

    /// Validates and adds what was read from `sources`, which have the settings for all of it at `path`.
    fn add(&mut self, sources: &[Source<'_>], path: &str, read: Result<Vec<PolicyResource>, json::Error>) {
        let mut resources = match read {
            Ok(resources) => resources,
            Err(error) => return self.problems.push(locate(sources, error.path(), error.to_string())),
        };
        for (file, document) in sources.iter().rev() {
            resources.iter_mut().for_each(|resource| resource.scripts.add(file, document));
            self.problems.extend(document.repeated_keys().iter().map(|key| Problem::repeated_key(file, key)));
        }
        let Some(PolicyResource { settings, scripts, .. }) = resources.first() else { return };
        for error in crate::validate_settings(settings.root().raw().as_bytes()).err().unwrap_or_default() {
            let dot = if path.is_empty() || error.path().starts_with('[') { "" } else { "." };
            let mut message = error.to_string();
            self.problems.push(match scripts.locate(&mut message) {
                Some(script) => Problem::new(&script.file, Some(script.line), message),
                None => locate(sources, &[path, dot, error.path()].concat(), message),
            });
        }
        self.resources.extend(resources);
    }
}

/// A problem at `path`, in the last of `sources` that has the most of that path. Lists are never merged.
fn locate(sources: &[Source<'_>], path: &str, message: String) -> Problem {
    let depth = |(_, document): &&Source<'_>| {
        let parsed = document.parse().ok()?;
        let keys = path.split('[').next()?.split('.');
        let nodes = keys.scan(parsed.root(), |node, key| {
            *node = node.get(key);
            (!node.is_absent()).then_some(())
        });
        Some(nodes.count())
    };
    match sources.iter().max_by_key(depth) {
        Some((file, document)) => Problem::new(file, Some(document.line_of(path)), message),
        None => Problem::general(message),
    }
}
