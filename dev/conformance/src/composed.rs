//! `optional`, `list`, `quotes`, `choices`, `validate` and `from_schema` together, under every consumer.
//!
//! The expected verdict is worked out here, from the strings of each sample.

use fastrand::Rng;
use gpt_extract::{Body, Consumer, Extractor, FaultKind};

use crate::{Json, Layout, Subject, sample};

/// Tries `count` values of `subject`. Gives how many verdicts were to accept, and how many to refuse.
///
/// # Panics
///
/// At a wrong verdict or a wrong range, or where repair or a stream differs from `decode`.
pub fn agree(subject: Subject, seed: u64, count: usize) -> (usize, usize) {
    let rng = &mut Rng::with_seed(seed);
    let form = Json::parse(subject.form.as_bytes()).unwrap();
    let samples = std::iter::repeat_with(|| sample::valid(&form, rng)).take(100 * count);
    let valid = samples.filter(|it| (subject.check)(it.to_string().as_bytes()).is_ok());
    let values = Vec::from_iter(valid.take(count));
    let Some(depth) = (0..6).find(|&it| !strings(&values[0], it).is_empty()) else {
        return (0, 0);
    };
    let known = Vec::from_iter(values[..count / 2].iter().flat_map(|it| strings(it, depth)));
    let (text, path) = (known.join("\n"), "/*".repeat(depth));
    let plain = Extractor::from_form(subject.form).unwrap();
    let tightened = Extractor::from_schema(subject.form).ok();
    let mut tally = (0, 0);
    for &consumer in Consumer::ALL {
        let base = tightened.iter().find(|_| rng.bool()).unwrap_or(&plain);
        let (mut one, has_choices) = (base.clone().quotes(&path, &text).unwrap(), rng.bool());
        if has_choices {
            one = one.choices(&path, &known).unwrap();
        }
        let rule = |it: &Body| {
            Json::parse(it.as_str().as_bytes())
                .map(drop)
                .ok_or("it is not JSON")
        };
        let composed = one.validate(rule).optional().list(2).consumer(consumer);
        let unquoted = base.clone().optional().list(2).consumer(consumer);
        for value in &values {
            let (own, body) = (strings(value, depth), format!("[null,{value}]"));
            let context = format!("{} for {consumer} at {path:?}: {value}", subject.name);
            // Tightening may leave a value out, and a consumer's shapes for the two forms may differ.
            let Ok(written) = composed.example(&body).or_else(|_| unquoted.example(&body)) else {
                continue;
            };
            let reply = rng
                .choice(Layout::ALL)
                .unwrap()
                .write(&Json::parse(written.as_bytes()).unwrap(), rng);
            let (decoded, mut stream) = (composed.decode(&reply), composed.stream());
            let pushed = reply
                .as_bytes()
                .chunks(rng.usize(1..40))
                .try_for_each(|it| stream.push(it));
            assert_eq!(
                pushed.and_then(|()| stream.finish()).ok(),
                decoded.clone().ok(),
                "{context}"
            );

            let is_invented = |it: &&str| it.is_ascii() && !spaced(&text).contains(&spaced(it));
            if own.iter().all(|it| known.contains(it)) {
                let repaired = composed.repair(&format!("```json\n{reply}\n```"));
                let repaired = repaired.unwrap_or_else(|why| panic!("{why}: {context}"));
                assert!(repaired.value[0].is_none(), "{context}");
                let last = |it: &[Option<Body>]| Json::parse(it[1].as_ref()?.as_str().as_bytes());
                assert_eq!(
                    last(&repaired.value),
                    last(&decoded.expect(&context)),
                    "{context}"
                );
                let mut found = Vec::from_iter(
                    repaired
                        .quotes
                        .iter()
                        .map(|it| spaced(&text[it.range.clone()])),
                );
                let mut due =
                    Vec::from_iter(own.iter().filter(|it| !it.is_empty()).map(|it| spaced(it)));
                for strings in [&mut found, &mut due] {
                    strings
                        .iter_mut()
                        .filter(|it| !it.is_ascii())
                        .for_each(String::clear);
                    strings.sort();
                }
                assert_eq!(found, due, "{context}");
                tally.0 += 1;
            } else if own.iter().any(is_invented) {
                let faults = decoded.expect_err(&context);
                assert!(
                    !has_choices || faults.iter().all(|it| it.kind() != FaultKind::Quote),
                    "{context}"
                );
                tally.1 += 1;
            }
        }
    }
    tally
}

/// The strings that stand `depth` steps within `json`.
fn strings(json: &Json, depth: usize) -> Vec<&str> {
    match depth {
        0 => Vec::from_iter(json.as_str()),
        _ => json
            .children()
            .flat_map(|it| strings(it, depth - 1))
            .collect(),
    }
}

/// With each run of whitespace as one space.
fn spaced(text: &str) -> String {
    let mut chars = Vec::from_iter(
        text.chars()
            .map(|c| if c.is_whitespace() { ' ' } else { c }),
    );
    chars.dedup_by(|a, b| (*a, *b) == (' ', ' '));
    chars.into_iter().collect()
}
