//! Karmada's `kube` library.

use rilua::{LuaResult, Val, runtime_error};

use crate::interpreter::Dependency;
use crate::interpreter::pod::{self, Counting};
use crate::interpreter::schema::list;
use crate::json::{self, Document, Node};
use crate::k8s::{Quantity, QuantityError};
use crate::lua::{Call, Empties, Library, Writer};

pub static LIBRARY: Library = Library {
    name: "kube",
    functions: &[
        ("accuratePodRequirements", accurate_pod_requirements),
        ("getPodDependencies", get_pod_dependencies),
        ("getResourceQuantity", get_resource_quantity),
        ("resourceAdd", resource_add),
    ],
};

const LONGEST_NAMESPACE: usize = 253;

fn resource_add(call: &mut Call<'_>) -> LuaResult<()> {
    let mut sum = Quantity::default();
    for position in 1..=call.count {
        let added = sum.checked_add(quantity(call, position)?);
        sum = added.ok_or_else(|| call.bad(position, &QuantityError::TooLarge.to_string()))?;
    }
    call.vm.charge(16)?;
    call.give_string(sum.to_string())
}

fn get_resource_quantity(call: &mut Call<'_>) -> LuaResult<()> {
    expect_arguments(call, 1, "one argument, a quantity")?;
    let quantity = quantity(call, 1)?;
    if quantity.nanos() < 0 {
        return Err(call.bad(1, "the quantity is negative"));
    }
    call.give_number(quantity.whole().map_or(quantity.nanos() as f64 / 1e9, |units| units as f64))
}

fn accurate_pod_requirements(call: &mut Call<'_>) -> LuaResult<()> {
    expect_arguments(call, 1, "one argument, a Pod template")?;
    give_for_template(call, &|spec| Ok(pod::replicas(1, spec, Counting::Karmada)?.requirements))
}

fn get_pod_dependencies(call: &mut Call<'_>) -> LuaResult<()> {
    expect_arguments(call, 2, "two arguments, a Pod template and a namespace")?;
    let namespace = if call.get(2).is_nil() { b"default".into() } else { call.scanned(2)? };
    let namespace = String::from_utf8_lossy(&namespace);
    // Every entry repeats it.
    if namespace.len() > LONGEST_NAMESPACE {
        return Err(
            call.bad(2, &format!("the namespace is too long: the limit is {LONGEST_NAMESPACE} bytes"))
        );
    }
    give_for_template(call, &|spec| {
        let found = pod::dependencies(spec, &namespace)?;
        Ok((!found.is_empty()).then(|| list(found.iter().map(Dependency::to_json).collect())))
    })
}

fn expect_arguments(call: &Call<'_>, count: usize, expected: &str) -> LuaResult<()> {
    if call.count == count { Ok(()) } else { Err(runtime_error(format!("{} takes {expected}", call.name))) }
}

/// A quantity string. Nil is zero.
fn quantity(call: &Call<'_>, position: usize) -> LuaResult<Quantity> {
    match call.get(position) {
        Val::Nil => Ok(Quantity::default()),
        string @ Val::Str(_) => {
            let text = call.vm.bytes(string);
            call.vm.charge(4 + text.len() * 2)?;
            String::from_utf8_lossy(text)
                .parse()
                .map_err(|error: QuantityError| call.bad(position, &error.to_string()))
        }
        _ => Err(call.mistyped(position, "string")),
    }
}

/// Gives the JSON that `answer` makes of the `spec` of the first argument, or nil if it makes none.
fn give_for_template(
    call: &mut Call<'_>,
    answer: &dyn Fn(Node<'_>) -> Result<Option<String>, json::Error>,
) -> LuaResult<()> {
    let (template, steps) = (call.table(1)?, call.vm.run.budget.steps_left());
    let template = Writer::new(&mut call.vm, Empties::Drop, &[], "the Pod template").write(template)?;
    let template = template.unwrap_or_else(|| "{}".into());
    // Reading the template takes about twice as long as writing it.
    call.vm.charge(32 + 2 * (steps - call.vm.run.budget.steps_left()))?;
    let answer = Document::parse(template).and_then(|template| answer(template.root().field("spec")?));
    match answer.map_err(|error| call.bad(1, &error.to_string()))? {
        Some(json) => {
            let (value, _) = call.vm.load_json(&json)?;
            call.give(value)
        }
        None => call.give(Val::Nil),
    }
}
