//! Before anything is timed: do all contenders enforce the same form?

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::{Field, bodies};

/// A contender that skipped a bound would look faster than it is.
pub fn verify(field: &Field) -> Result<()> {
    let Field { ours, peers, .. } = field;
    let workload = field.workload;
    let name = workload.name();

    let (given, derived) = (workload.form(), serde_json::from_str(ours.schema)?);
    ensure!(
        inlined(&given, &given) == inlined(&derived, &derived),
        "the derived form of {name} differs from peers/forms/{name}.json:\n{derived}"
    );

    let contenders = [
        &ours.check,
        &ours.decode,
        &ours.decode_borrowed,
        &ours.deserializing.text,
        &peers.value_stack,
    ];
    let contenders = (contenders.into_iter().chain(&peers.validators)).chain(&peers.parsers);
    let bodies = bodies::out_of_bounds(workload, bodies::count(workload) / 5);
    for contender in contenders {
        for body in &bodies {
            ensure!(
                !(contender.read)(body),
                "{} accepted a body that is out of bounds:\n{}",
                contender.name,
                String::from_utf8_lossy(body)
            );
        }
    }
    Ok(())
}

/// A schema without its references, since what stands in `$defs` changes no verdict.
fn inlined(schema: &Value, form: &Value) -> Value {
    let pointer = schema["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
    match pointer.and_then(|to| form.pointer(to)).unwrap_or(schema) {
        Value::Array(items) => items.iter().map(|item| inlined(item, form)).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(name, _)| *name != "$defs")
            .map(|(name, member)| (name.clone(), inlined(member, form)))
            .collect(),
        scalar => scalar.clone(),
    }
}
