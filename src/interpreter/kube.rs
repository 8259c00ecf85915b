//! Karmada's `kube` library, which scripts load with `require("kube")`.
//!
//! A new function needs a row in `LIBRARY`. If its work grows with its input, it charges a cost from `lua/costs.rs`.

use super::Dependency;
use super::references::dependencies_of_pod;
use super::results::{Replicas, resources};
use crate::json::{self, Document, Node};
use crate::k8s::pod_resources::{PodResources, ResourceList, usual_format};
use crate::k8s::{Quantity, QuantityError, names};
use crate::lua::{Call, Library, Result, Value, costs, runtime_error};

/// To add a function, add its row here and its description to docs/interpreters.md.
pub const LIBRARY: Library = Library {
    name: "kube",
    functions: &[
        ("accuratePodRequirements", accurate_pod_requirements),
        ("getPodDependencies", get_pod_dependencies),
        ("getResourceQuantity", get_resource_quantity),
        ("podRequirements", pod_requirements),
        ("resourceAdd", resource_add),
    ],
};

const MAX_NAMESPACE_BYTES: usize = 253;

fn resource_add(call: &mut Call<'_>) -> Result<()> {
    let mut sum = Quantity::default();
    for position in 1..=call.argument_count {
        let added = sum.checked_add(quantity(call, position)?);
        sum = added.ok_or_else(|| call.argument_error(position, &QuantityError::TooLarge.to_string()))?;
    }
    call.vm.charge(costs::PRINT_EXACT_DECIMAL)?;
    call.push_string(sum.to_string())
}

fn get_resource_quantity(call: &mut Call<'_>) -> Result<()> {
    expect_arguments(call, 1, "one argument, a quantity")?;
    let quantity = quantity(call, 1)?;
    if quantity.nanos() < 0 {
        return Err(call.argument_error(1, "the quantity is negative"));
    }
    call.push_number(quantity.whole().map_or(quantity.nanos() as f64 / 1e9, |units| units as f64))
}

/// Karmada knows neither sidecars nor Pod-level resources.
fn accurate_pod_requirements(call: &mut Call<'_>) -> Result<()> {
    expect_arguments(call, 1, "one argument, a Pod template")?;
    push_for_pod_spec(call, &|spec| {
        let mut pod = PodResources::read_with(spec, karmada_list)?;
        pod.init_containers.iter_mut().for_each(|container| container.is_sidecar = false);
        pod.pod_level = Default::default();
        Ok(Replicas::of_pod(1, &pod, spec)?.requirements)
    })
}

/// Karmada rounds all but CPU up to whole units, and drops plain names that it does not know.
fn karmada_list(list: Node<'_>) -> Result<ResourceList, json::Error> {
    let mut amounts = resources(list)?;
    amounts.retain(|name, _| known_to_karmada(name));
    for (name, amount) in &mut amounts {
        let step = if name == "cpu" { Quantity::ONE / 1000 } else { Quantity::ONE };
        *amount =
            Quantity::from_nanos(amount.nanos().saturating_add(step - 1) / step * step, usual_format(name));
    }
    Ok(amounts)
}

fn known_to_karmada(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "pods" | "ephemeral-storage")
        || name.starts_with("hugepages-")
        || name.starts_with("attachable-volumes-")
        || name.contains("kubernetes.io/")
        || names::is_extended_resource(name)
}

/// Not in Karmada. It has the result of `accuratePodRequirements`, counted as the scheduler does.
fn pod_requirements(call: &mut Call<'_>) -> Result<()> {
    expect_arguments(call, 1, "one argument, a Pod template")?;
    push_for_pod_spec(call, &|spec| Ok(Replicas::of_pod(1, &PodResources::read(spec)?, spec)?.requirements))
}

fn get_pod_dependencies(call: &mut Call<'_>) -> Result<()> {
    expect_arguments(call, 2, "two arguments, a Pod template and a namespace")?;
    let namespace = if call.argument(2).is_nil() { b"default".into() } else { call.scanned_string(2)? };
    let namespace = String::from_utf8_lossy(&namespace);
    // Every dependency has a copy of the namespace, so a long one would multiply the size of the result.
    if namespace.len() > MAX_NAMESPACE_BYTES {
        return Err(call.argument_error(
            2,
            &format!("the namespace is too long: the limit is {MAX_NAMESPACE_BYTES} bytes"),
        ));
    }
    push_for_pod_spec(call, &|spec| {
        let found = dependencies_of_pod(spec, &namespace)?;
        Ok((!found.is_empty()).then(|| json::list(found.iter().map(Dependency::to_json))))
    })
}

fn expect_arguments(call: &Call<'_>, count: usize, expected: &str) -> Result<()> {
    if call.argument_count == count {
        Ok(())
    } else {
        Err(runtime_error(format!("{} takes {expected}", call.name)))
    }
}

/// Reads an argument that is a quantity string. Nil is zero.
fn quantity(call: &Call<'_>, position: usize) -> Result<Quantity> {
    match call.argument(position) {
        Value::Nil => Ok(Quantity::default()),
        string @ Value::Str(_) => {
            let text = call.vm.bytes(string);
            call.vm.charge(costs::parse_exact_decimal(text.len()))?;
            String::from_utf8_lossy(text)
                .parse()
                .map_err(|error: QuantityError| call.argument_error(position, &error.to_string()))
        }
        _ => Err(call.type_error(position, "string")),
    }
}

/// Calls `answer` with the `spec` of the Pod template in the first argument, and returns its JSON to the
/// script. `None` becomes nil.
fn push_for_pod_spec(
    call: &mut Call<'_>,
    answer: &dyn Fn(Node<'_>) -> Result<Option<String>, json::Error>,
) -> Result<()> {
    let template = call.json_argument(1, "the Pod template")?;
    let answer = Document::parse(template).and_then(|template| answer(template.root().field("spec")?));
    match answer.map_err(|error| call.argument_error(1, &error.to_string()))? {
        Some(json) => call.push_json(&json),
        None => call.push(Value::Nil),
    }
}
