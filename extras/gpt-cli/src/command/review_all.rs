//! `gptform review` on a list of tools or components: each review, and then a summary.

use anyhow::{Result, ensure};
use gpt_review::{Consumer, Verdict};
use gpt_schema::load::Part;
use serde_json::{Value, json};

use super::{Status, review::to_json};
use crate::{form::File, terminal};

/// One schema that cannot be read does not keep the others from being judged.
pub fn run(
    file: &mut File,
    parts: &[Part],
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
                    false => terminal::print(format_args!(
                        "== {name} ==\n{}\n",
                        review.to_string().trim_end()
                    ))?,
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

    let (mut summary, mut lines) = (Vec::new(), format!("summary of {} schemas", parts.len()));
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
        if !fails.is_empty() {
            lines += &format!(": {}", fails.join(", ").escape_debug());
        }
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
