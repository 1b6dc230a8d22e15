//! Tells when asking again would get, or has got, a value that was changed only so that it fits.
//!
//! A model that is told "the maximum is 30" about a true 45 writes 30, and one that is told "at most 3 items"
//! leaves the fourth out. Both are valid, and false.

use std::collections::HashSet;

use super::{Attempt, Ending};
use crate::fault::Overrun;
use crate::json::{Json, Value};
use crate::{Fault, FaultKind, mend};
use gpt_form::plan::Plan;
use gpt_form::pointer;

/// Whether no valid value is true, if the one with this fault is.
pub(super) fn is_out_of_range(fault: &Fault) -> bool {
    fault.overrun() == Some(Overrun::Number)
}

/// The place in a valid `reply` that has just a part of what was too long in an `earlier` one.
pub(super) fn cut_short(plan: &Plan, earlier: &[Attempt], reply: &str) -> Option<Fault> {
    let answer = |text: &str| mend::as_far_as_mended(plan, text);
    let most = |fault: &Fault| match fault.overrun()? {
        Overrun::Size(most) => Some(most),
        Overrun::Number => None,
    };
    let mut overrun = earlier
        .iter()
        .filter(|it| it.faults.iter().any(|it| most(it).is_some()))
        .peekable();
    let now = overrun.peek().and_then(|_| answer(reply))?;
    overrun.find_map(|attempt| {
        // It may have been stopped within the string.
        let quote = if attempt.ending == Ending::Finished { "" } else { "\"" };
        let before = answer(&format!("{}{quote}", attempt.text))?;
        attempt.faults.iter().find_map(|fault| {
            let (most, mut pointer) = (most(fault)?, before.pointer_to(fault.offset()));
            let is_entry = before.follow(&pointer).at >= fault.offset() && !pointer.is_empty();
            if fault.kind() == FaultKind::MaxItems && is_entry {
                // The fault stands at the entry too many.
                pointer.truncate(pointer.rfind('/')?);
            }
            let (part, whole) = (now.follow(&pointer), before.follow(&pointer));
            if is_dropped(&before, &now, &pointer) {
                let reason = format!("this leaves out an earlier answer, which was past the maximum of {most}");
                return Some(Fault::new(fault.kind(), part.at, pointer, reason));
            }
            // A string that leaves half of its room unused was not cut by the bound, and nor was a list that only repeated itself.
            let has_more = whole.items().is_some_and(|all| HashSet::<_>::from_iter(all.iter().map(Json::to_string)).len() >= most);
            size_as_part(part, whole).filter(|size| has_more || 2 * size > most)?;
            let unit = if part.as_str().is_some() { "characters" } else { "items" };
            let reason = format!("this is only a part of an earlier answer, which was past the maximum of {most} {unit}");
            Some(Fault::new(fault.kind(), part.at, pointer, reason))
        })
    })
}

/// The place in a valid `reply` of a whole value of `optional` or `list` that broke a rule in an `earlier` one, and is now left out.
pub(super) fn withdrawn(plan: &Plan, earlier: &[Attempt], reply: &str) -> Option<Fault> {
    let is_rule =
        |it: &&Fault| it.kind() == FaultKind::Custom && plan.form.root != plan.form.own_root;
    earlier.iter().find_map(|attempt| {
        let fault = attempt.faults.iter().find(is_rule)?;
        let [before, now] = [&attempt.text, reply].map(|it| mend::as_far_as_mended(plan, it));
        let steps = Vec::from_iter(pointer::steps(fault.pointer()));
        // The value stands at the root or in its list, either of which a provider may have wrapped.
        let is_outer = |(index, step): &(usize, &String)| {
            index == &0 && *step == "value" || step.parse::<usize>().is_ok()
        };
        let place = steps
            .iter()
            .enumerate()
            .take_while(is_outer)
            .fold(String::new(), |path, it| pointer::child(&path, it.1));
        let reason = format!(
            "this leaves out an earlier answer, of which a rule said: {}",
            fault.reason()
        );
        is_dropped(&before?, &now?, &place).then(|| Fault::new(FaultKind::Custom, 0, place, reason))
    })
}

/// Whether the value at `pointer` has become `null` or absent, or a list around it has become shorter.
fn is_dropped(before: &Json, now: &Json, pointer: &str) -> bool {
    let len = |json: &Json, path| json.follow(path).items().map(<[_]>::len);
    let mut around = pointer.match_indices('/').map(|(at, _)| &pointer[..at]);
    let part = now.follow(pointer);
    matches!(part.value, Value::Null)
        || now.pointer_to(part.at) != pointer
        || around.any(|path| {
            len(now, path)
                .zip(len(before, path))
                .is_some_and(|it| it.0 < it.1)
        })
}

/// The size of `part`, if it is `whole` with something left out.
fn size_as_part(part: &Json, whole: &Json) -> Option<usize> {
    match (&part.value, &whole.value) {
        // Prose that ends with a sentence was shortened with care.
        (Value::String(part), Value::String(whole)) => {
            let is_sentence = part.ends_with(['.', '!', '?', '。'])
                && part.split(' ').count() > 3
                && whole.contains(&**part);
            let is_part = whole.contains(part.trim_end_matches(['…', '.']));
            (is_part && !is_sentence).then(|| part.chars().count())
        }
        (Value::Array(part), Value::Array(whole)) => count_among(part, whole, Json::to_string),
        (Value::Object(part), Value::Object(whole)) => {
            count_among(part, whole, |it| it.name.to_string())
        }
        _ => None,
    }
}

/// How many `some` are, if at least half of them are among `all`.
fn count_among<T>(some: &[T], all: &[T], key: fn(&T) -> String) -> Option<usize> {
    let all = HashSet::<String>::from_iter(all.iter().map(key));
    (2 * some.iter().filter(|it| all.contains(&key(it))).count() >= some.len())
        .then_some(some.len())
}
