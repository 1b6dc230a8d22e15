//! Says in words what a form expects. None of the words come from a body.

use std::collections::HashSet;
use std::hash::Hash;

use gpt_runtime::__extract::pattern_in_words;

use gpt_form::{Count, Form, Id, Kind, Literal, Number};

/// A list of values or names shows this many.
const SHOWN: usize = 30;

/// What may stand in any of the places `ids`: "a string of 1 to 40 characters, or null".
pub(crate) fn expected(form: &Form, ids: &[Id]) -> String {
    within(form, ids, true)
}

fn within(form: &Form, ids: &[Id], outermost: bool) -> String {
    let branches = distinct(ids.iter().flat_map(|&id| form.branches(id)));
    let objects = branches
        .iter()
        .filter(|&&id| matches!(form[id].kind, Kind::Struct(_)));
    let only_object = objects.count() == 1;
    let (mut phrases, mut lists) = (Vec::new(), Vec::new());
    for id in branches {
        phrases.push(match &form[id].kind {
            Kind::Null => "null".to_owned(),
            Kind::Bool => "a boolean".to_owned(),
            Kind::Number(number) => range(number),
            Kind::String(text) => match (text.format, text.patterns.first()) {
                (Some(format), _) => format.expected().to_owned(),
                (_, Some(pattern)) if let Some(words) = pattern_in_words(pattern) => {
                    words.to_owned()
                }
                (_, Some(pattern)) => {
                    format!(
                        "a string{} that matches {pattern:?}",
                        of(text.len, "character")
                    )
                }
                _ if text.is_quoted() => {
                    format!("a string{} from the input", of(text.len, "character"))
                }
                _ => format!("a string{}", of(text.len, "character")),
            },
            Kind::Enum(values) => {
                // Choices give each branch of a union the same list.
                if values.len() <= SHOWN || !lists.contains(&values) {
                    lists.push(values);
                }
                continue;
            }
            Kind::List(list) if outermost && list.count.max != Some(0) => {
                let item = within(form, &[list.item], false);
                format!("an array{} (each {item})", of(list.count, "item"))
            }
            Kind::List(list) => format!("an array{}", of(list.count, "item")),
            Kind::Tuple(parts) => {
                let (min, max) = (parts.len(), Some(parts.len()));
                format!("an array{}", of(Count { min, max }, "item"))
            }
            Kind::Struct(members) if only_object && !members.is_empty() => {
                let names = Vec::from_iter(members.iter().map(|member| member.name.as_str()));
                format!("an object with {}", listed(&names))
            }
            _ => "an object".to_owned(),
        });
    }
    // There may be very many, so only those that are shown are put into words.
    let shown = lists.iter().flat_map(|it| it.iter().take(SHOWN));
    let unshown: usize = lists.iter().map(|it| it.len().saturating_sub(SHOWN)).sum();
    match &distinct(shown.map(Literal::to_string))[..] {
        [] => {}
        [only] => phrases.insert(0, only.clone()),
        all => phrases.insert(0, format!("one of {}", first(all, unshown))),
    }
    let mut phrases = distinct(phrases);
    phrases.truncate(SHOWN);
    phrases.join(", or ")
}

fn range(number: &Number) -> String {
    let mut phrase = String::from(if number.integer {
        "an integer"
    } else {
        "a number"
    });
    match (&number.min, &number.max) {
        (Some(min), Some(max)) if !min.exclusive && !max.exclusive => {
            phrase += &format!(" from {} to {}", min.value, max.value);
        }
        (min, max) => {
            let ends = [(min, ["at least", "above"]), (max, ["at most", "below"])];
            let ends = ends.into_iter().filter_map(|(bound, words)| {
                let bound = bound.as_ref()?;
                Some(format!(
                    " {} {}",
                    words[usize::from(bound.exclusive)],
                    bound.value
                ))
            });
            phrase += &Vec::from_iter(ends).join(" and");
        }
    }
    if let Some(factor) = &number.multiple_of {
        phrase += &format!(" that is a multiple of {factor}");
    }
    phrase
}

fn of(Count { min, max }: Count, noun: &str) -> String {
    let plural = if max.unwrap_or(min) == 1 { "" } else { "s" };
    match (min, max) {
        (0, None) => String::new(),
        (_, None) => format!(" of at least {min} {noun}{plural}"),
        (_, Some(max)) if min == max => format!(" of {max} {noun}{plural}"),
        (0, Some(max)) => format!(" of at most {max} {noun}{plural}"),
        (_, Some(max)) => format!(" of {min} to {max} {noun}{plural}"),
    }
}

pub(crate) fn listed(names: &[&str]) -> String {
    first(&distinct(names.iter().map(|name| format!("{name:?}"))), 0)
}

/// The first of `some`, and how many more there are with the `others`.
fn first(some: &[String], others: usize) -> String {
    let (shown, rest) = some.split_at(some.len().min(SHOWN));
    match rest.len() + others {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A question about the one of `known` that `written` is most likely a slip for.
pub(crate) fn nearest(written: Option<&str>, known: &[&str]) -> Option<String> {
    let meant = gpt_runtime::__extract::nearest(written?, known)?;
    Some(format!("did you mean {meant:?}?"))
}

fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}
