//! The `interpret` query: one operation on one object, answered with Karmada's result names.

use serde::de::Error as _;

use super::results::Component;
use super::{Dependency, Interpreter, Interpreters, Operation};
use crate::admission::{Failure, Settings};
use crate::host::NoCluster;
use crate::json::{self, Node};
use crate::kinds::Kinds;

/// The JSON text that answers `request`.
pub fn query(request: Node<'_>, settings: Settings<'_>, now: i64) -> Result<String, json::Error> {
    let name = request.require("operation")?;
    let operation: Operation = name.text()?.parse().map_err(|message: String| name.error(message))?;
    let object = subject(request, operation)?;
    let (api_version, kind) = (object.require("apiVersion")?.text()?, object.require("kind")?.text()?);

    let (host, kinds) = (NoCluster { now }, Kinds::new(settings.section(Kinds::SECTION)));
    let interpreters =
        Interpreters::new(settings, &kinds, &host)?.for_query(request.field("customizations")?)?;
    let interpreter = interpreters.for_kind(&api_version, &kind).map_err(json::Error::custom)?;
    let enabled = interpreter.supports(operation);
    let mut answer = vec![("enabled", enabled.to_string())];
    if enabled {
        let results = run(&interpreter, operation, object, request).map_err(|error| match error {
            Failure::Unreadable(error) => error,
            other => json::Error::custom(other),
        })?;
        answer.extend(operation.results().iter().copied().zip(results));
    }
    Ok(json::object(answer))
}

/// The object to interpret. Retain takes both, and every other operation exactly one.
fn subject(request: Node<'_>, operation: Operation) -> Result<Node<'_>, json::Error> {
    let [desired, observed] = request.fields(["desiredObj", "observedObj"])?;
    match (operation, desired.is_null(), observed.is_null()) {
        (Operation::Retain, false, false) => observed.require("kind").and(Ok(desired)),
        (Operation::Retain, ..) => Err(request.error("Retain needs both desiredObj and observedObj")),
        (_, false, true) => Ok(desired),
        (_, true, false) => Ok(observed),
        _ => Err(request.error(format_args!("{operation} needs exactly one of desiredObj and observedObj"))),
    }
}

/// The JSON text of each of the operation's results.
fn run(
    interpreter: &Interpreter<'_>,
    operation: Operation,
    object: Node<'_>,
    request: Node<'_>,
) -> Result<Vec<String>, Failure> {
    Ok(vec![match operation {
        Operation::InterpretReplica => {
            let replicas = interpreter.replicas(object)?;
            return Ok(vec![
                replicas.count.to_string(),
                replicas.requirements.unwrap_or_else(|| "null".into()),
            ]);
        }
        Operation::Retain => interpreter.retain(object, request.field("observedObj")?)?,
        Operation::InterpretComponent => {
            json::list(interpreter.components(object)?.iter().map(Component::to_json))
        }
        Operation::ReviseReplica => {
            interpreter.revise_replica(object, request.field("inputReplicas")?.int()?.unwrap_or(0))?
        }
        Operation::InterpretStatus => interpreter.status(object)?,
        Operation::AggregateStatus => interpreter.aggregate_status(object, request.field("statusItems")?)?,
        Operation::InterpretHealth => interpreter.healthy(object)?.to_string(),
        Operation::InterpretDependency => {
            json::list(interpreter.dependencies(object, false)?.iter().map(Dependency::to_json))
        }
    }])
}
