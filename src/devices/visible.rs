//! `NVIDIA_VISIBLE_DEVICES`, by which a container gets GPUs that no request shows.

use std::cell::LazyCell;

use crate::json::Node;
use crate::k8s::vendors::{NO_VISIBLE_DEVICES, Share, VISIBLE_DEVICES};
use crate::kinds::{Shape, Template};

/// A container whose variable names GPUs.
#[derive(Debug, Clone)]
pub struct Visible {
    /// The path of its `env`.
    pub field: String,
    /// Whether it requests GPUs too, so that the variable may only repeat the request.
    pub has_request: bool,
}

impl Visible {
    /// Those of the Pods that `templates` describe together, with these maps of `annotations`. `requests_gpus` knows a
    /// container by its name. A privileged container and a Pod with a `hostPath` are left out: NVIDIA's own agents are
    /// such, and Pod Security governs both.
    pub fn find(
        templates: &[Template<'_>],
        annotations: &[Node<'_>],
        requests_gpus: &dyn Fn(&str) -> bool,
    ) -> Vec<Self> {
        let has_share =
            LazyCell::new(|| matches!(Share::read(annotations), Ok(Some(share)) if !share.is_zero()));
        let mut found = Vec::new();
        let mut check = |container: Node<'_>, field: &dyn Fn() -> String| {
            // Of two entries with one name, the last counts.
            let variables =
                container.get("env").items_or_empty().filter(|entry| entry.get("name").is(VISIBLE_DEVICES));
            let Some(variable) = variables.last() else { return };
            let (Ok(value), source) = (variable.get("value").text(), variable.get("valueFrom")) else {
                return;
            };
            let is_from_kai = *has_share && !source.get("configMapKeyRef").is_null();
            let names_none = source.is_null() && NO_VISIBLE_DEVICES.contains(&value.trim());
            let is_privileged = container.get("securityContext").get("privileged").is_true();
            if !names_none && !is_from_kai && !is_privileged {
                let name = container.get("name").text_or_empty();
                let has_claims = !container.get("resources").get("claims").is_empty();
                found.push(Self {
                    field: field(),
                    has_request: *has_share || has_claims || requests_gpus(&name),
                });
            }
        };
        for template in templates {
            let Ok(spec) = template.spec() else { continue };
            for list in ["initContainers", "containers"] {
                for (position, container) in spec.get(list).items_or_empty().enumerate() {
                    check(container, &|| template.spec_path(&format!("{list}[{position}].env")));
                }
            }
            if template.shape == Shape::Container {
                check(template.node, &|| template.spec_path("env"));
            }
        }
        let specs = templates.iter().flat_map(Template::spec);
        let mut volumes = specs.flat_map(|spec| spec.get("volumes").items_or_empty());
        if !found.is_empty() && volumes.any(|volume| !volume.get("hostPath").is_null()) {
            found.clear();
        }
        found
    }

    /// What is wrong and what to do. `whose` says who does not see these GPUs.
    pub fn message(&self, whose: &str) -> String {
        match self.has_request {
            true => format!(
                "{VISIBLE_DEVICES} may give the container more GPUs than it requests, past {whose}; remove the variable"
            ),
            false => format!(
                "{VISIBLE_DEVICES} gives the container GPUs that it does not request, past {whose}; request the GPUs and remove the variable, or set it to void"
            ),
        }
    }
}
