//! Takes a tool call, or an object of one member, off the value within it. Only names and kinds count.

use super::{Answer, Doubt, words};
use crate::ChangeKind;
use crate::json::{self, Entry, Json, Value, holds_json};
use crate::problem::Problem;
use gpt_form::plan::Plan;

/// The members of a tool call that hold its value.
const ARGUMENTS: &[&str] = &[
    "arguments",
    "args",
    "parameters",
    "input",
    "action_input",
    "function",
    "tool_calls",
];
/// Those that only name it.
const NAMES: &[&str] = &[
    "name",
    "type",
    "id",
    "call_id",
    "tool",
    "tool_name",
    "action",
    "function",
];

pub(super) fn take_off(plan: &Plan, answer: &mut Answer) -> Result<(), Doubt> {
    let Some(outer) = answer
        .value
        .clone()
        .filter(|_| answer.parsed.broken.is_none())
    else {
        return Ok(());
    };
    let mut changes = vec![(outer.at, ChangeKind::Unwrapped)];
    let (mut inner, mut names, mut is_call) = (outer.clone(), Vec::new(), false);
    let mut is_announced = true;
    while let Some((held, beside)) = holder(plan, &inner) {
        is_call |= !beside.is_empty();
        is_announced &= !beside.is_empty() || words::announces(&held.name, &plan.form.title);
        names.extend(beside.into_iter().map(|it| it.name.clone()));
        inner = match held.value.as_str().filter(|it| is_call && holds_json(it)) {
            Some(text) if let Some((json, liberties)) = json::parse_all(text, 0) => {
                changes.push((held.value.at, ChangeKind::Unquoted));
                changes.extend(liberties.into_iter().map(|kind| (held.value.at, kind)));
                json.placed_at(&held.value)
            }
            _ => held.value.clone(),
        };
    }
    // A `name` beside the arguments may be the tool's or the value's.
    if names
        .iter()
        .any(|it| super::names::is_member_name(plan, plan.root, it) && inner.get(it).is_none())
    {
        return Err((outer.at, Problem::Ambiguous));
    }
    let root = plan.slot(plan.root);
    let has_known_name = |json: &Json| {
        json.entries()
            .unwrap_or_default()
            .iter()
            .any(|it| super::names::knows_name(plan, plan.root, &it.name))
    };
    let is_due = match &inner.value {
        Value::Object(_) => has_known_name(&inner) || is_call && root.takes(b'{'),
        // Other values have no names of their own to show that they are what is due.
        Value::Array(items) => {
            root.takes(b'[') && (is_announced || items.first().is_some_and(has_known_name))
        }
        Value::Null => false,
        _ => is_announced && root.takes(inner.first_byte()) && !root.takes(b'{'),
    };
    if is_due && inner.at != outer.at {
        answer.value = Some(inner);
        answer.around.extend(changes);
    }
    Ok(())
}

/// The member of `json` that holds the value if `json` is a wrapper, and the members that name the call.
fn holder<'a>(plan: &Plan, json: &'a Json) -> Option<(&'a Entry, Vec<&'a Entry>)> {
    // Calls come in a list, too.
    let (object, is_listed) = match json.items() {
        Some([only]) => (only, true),
        _ => (json, false),
    };
    let is_name = |it: &&Entry| NAMES.contains(&&*it.name) && it.value.as_str().is_some();
    let entries = object.entries()?;
    let (beside, held): (Vec<_>, Vec<_>) = entries
        .iter()
        .partition(|it| entries.len() > 1 && is_name(it));
    let [held] = held[..] else { return None };
    let is_wrapper = match beside.is_empty() {
        true => {
            !is_listed
                && !words::denies(&held.name)
                && !super::names::has_named_variants(plan, plan.root)
        }
        false => ARGUMENTS.contains(&&*held.name),
    };
    (is_wrapper && !super::names::knows_name(plan, plan.root, &held.name)).then_some((held, beside))
}
