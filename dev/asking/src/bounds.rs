//! What comes of an answer that is past a bound.

use anyhow::{Result, bail, ensure};
use gpt_extract::ask::{Ask, Cause};
use gpt_extract::{Body, Extractor};

use crate::ollama::Ollama;
use crate::texts;

type Way = for<'a> fn(Extractor<Body>, Ask<'a>) -> (Extractor<Body>, Ask<'a>);

/// The first is the default.
const WAYS: [(&str, Way); 3] = [
    ("`ask`", |form, ask| (form, ask)),
    ("`ask` with `retry_to_fit`", |form, ask| {
        (form, ask.retry_to_fit(true))
    }),
    ("The plain form as `format`", |form, ask| {
        (form.cut_to_fit(), ask.tries(1).repair(false))
    }),
];

#[derive(Clone, Copy, Default)]
struct Counts {
    right: usize,
    errors: usize,
    wrong: usize,
    cut_short: usize,
    requests: usize,
}

pub async fn table(mut ollama: Ollama) -> Result<()> {
    // For each way: the texts whose answer is within the bounds, and the others.
    let mut table = [[Counts::default(); 2]; WAYS.len()];
    for (index, text) in texts::all().into_iter().enumerate() {
        eprint!("\r{index} texts");
        for ((_, way), row) in WAYS.iter().zip(&mut table) {
            let (form, ask) = way(Extractor::from_form(text.form)?, Ask::new(&text.words));
            let counts = &mut row[usize::from(text.is_past_bound)];
            match form.ask(&mut ollama, ask).await {
                Ok(answer) => {
                    let value = answer.json.parse()?;
                    let is_right = texts::is_right(&value, &text.answer);
                    counts.right += usize::from(is_right);
                    counts.wrong += usize::from(!is_right);
                    counts.cut_short += usize::from(
                        text.is_past_bound && texts::is_cut_short(&value, &text.answer),
                    );
                    counts.requests += answer.attempts.len();
                }
                Err(error) if matches!(error.cause, Cause::Client(_)) => bail!(error),
                Err(error) => {
                    (counts.errors, counts.requests) =
                        (counts.errors + 1, counts.requests + error.attempts.len())
                }
            }
        }
    }

    println!(
        "\n| The answer is | Asked with | Right | Error | Wrong `Ok` | Of those, cut short | Requests |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (group, name) in ["Within the bounds", "Past a bound"]
        .into_iter()
        .enumerate()
    {
        for ((way, _), row) in WAYS.iter().zip(&table) {
            let Counts {
                right,
                errors,
                wrong,
                cut_short,
                requests,
            } = row[group];
            println!(
                "| {name} | {way} | {right} | {errors} | {wrong} | {cut_short} | {requests} |"
            );
        }
    }
    ensure!(
        table[0][1].cut_short == 0,
        "`ask` gave a value that stops short of the answer"
    );
    Ok(())
}
