//! `gptform review` on a list of tools or components: a line for each, each finding once, and a summary.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use gpt_review::{Consumer, Finding, Review, Verdict};
use gpt_schema::load::NamedSchema;
use serde_json::{Value, json};

use super::{Status, review::to_json};
use crate::{form::File, terminal};

/// One schema that cannot be read does not keep the others from being judged.
pub fn run(
    file: &mut File,
    parts: &[NamedSchema],
    required: &[Consumer],
    shown: &[Consumer],
    json: bool,
) -> Result<Status> {
    let (mut entries, mut reviews, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        let name = part.name.escape_debug().to_string();
        let mut entry = json!({"name": part.name, "pointer": part.pointer});
        match file
            .form(part)
            .map(|form| form.review().only(shown.iter().copied()))
        {
            Ok(review) => {
                match json {
                    true => entry["review"] = to_json(&review, shown),
                    false => terminal::print(format_args!("{name}: {}", verdicts(&review, shown)))?,
                }
                reviews.push((part.name.as_str(), review));
            }
            Err(error) => {
                terminal::note(format_args!("error: {name}: {error:#}"));
                entry["error"] = error.to_string().into();
                unread.push(name);
            }
        }
        entries.push(entry);
    }

    let (mut summary, mut lines) = (
        Vec::new(),
        format!(
            "{}\nsummary of {} schemas",
            findings(&reviews, shown),
            parts.len()
        ),
    );
    for &consumer in shown {
        let [ok, warns, fails] = [Verdict::Ok, Verdict::Warns, Verdict::Fails].map(|verdict| {
            let judged = reviews
                .iter()
                .filter(|it| it.1.verdict(consumer) == verdict);
            Vec::from_iter(judged.map(|it| it.0))
        });
        lines += &format!(
            "\n  {consumer}: {} ok, {} warn, {} fail",
            ok.len(),
            warns.len(),
            fails.len()
        );
        summary.push(json!({"name": consumer.name(), "ok": ok, "warns": warns, "fails": fails}));
    }
    match json {
        true => terminal::print(json!({"schemas": Value::from(entries), "summary": summary}))?,
        false => terminal::print(lines)?,
    }
    ensure!(
        unread.is_empty(),
        "these could not be reviewed: {}",
        unread.join(", ")
    );
    let suits = |&consumer| reviews.iter().all(|it| it.1.suits(consumer));
    Ok(Status::fine_if(required.iter().all(suits)))
}

/// Those of the consumers that do not simply take it.
fn verdicts(review: &Review, shown: &[Consumer]) -> String {
    let groups = [Verdict::Fails, Verdict::Warns]
        .into_iter()
        .filter_map(|verdict| {
            let consumers = shown.iter().filter(|it| review.verdict(**it) == verdict);
            let names = Vec::from_iter(consumers.map(|it| it.name()));
            (!names.is_empty()).then(|| format!("{verdict} for {}", names.join(", ")))
        });
    let groups = Vec::from_iter(groups);
    if groups.is_empty() {
        "ok".to_owned()
    } else {
        groups.join("; ")
    }
}

/// Each finding once, with its consumers and its first places.
fn findings(reviews: &[(&str, Review)], shown: &[Consumer]) -> String {
    const SHOWN_PLACES: usize = 4;
    let mut found = BTreeMap::<_, (Vec<String>, Vec<String>)>::new();
    for (name, review) in reviews {
        let mut seen = HashSet::new();
        for finding in review
            .findings
            .iter()
            .filter(|it| shown.contains(&it.consumer))
        {
            let Finding {
                consumer,
                verdict,
                effect,
                fix,
                evidence,
                path,
                unknown,
                ..
            } = finding;
            let kind = (Reverse(*verdict), *effect, *fix);
            let (consumers, places) = found.entry(kind).or_default();
            let consumer = format!("{consumer} ({evidence})");
            consumers.extend(Some(consumer).filter(|it| !consumers.contains(it)));
            if seen.insert((kind, path, unknown)) {
                let unknown = unknown
                    .as_ref()
                    .map_or(String::new(), |it| format!(" ({it:?})"));
                places.push(format!("{} {path}{unknown}", name.escape_debug()));
            }
        }
    }
    let mut text = String::new();
    for ((Reverse(verdict), effect, fix), (consumers, places)) in found {
        let more = match places.len().saturating_sub(SHOWN_PLACES) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let (consumers, places) = (
            consumers.join(", "),
            places[..places.len().min(SHOWN_PLACES)].join(", "),
        );
        text += &format!(
            "\n{verdict}: {effect}\n  for: {consumers}\n  at: {places}{more}\n  fix: {fix}\n"
        );
    }
    text
}
