//! A stream gives the reader's verdict and the same fault for any cuts, and shows only what is there.

use std::collections::HashMap;

use fastrand::Rng;
use gpt_extract::{Body, Event, Fault};

use super::Matching;
use crate::Json;

/// All that one cutting of a body shows.
#[derive(Debug, PartialEq)]
struct Outcome {
    result: Result<Body, Fault>,
    partial: String,
    /// Each complete value's place and JSON, in order.
    values: Vec<(String, String)>,
    texts: HashMap<String, String>,
}

impl Matching {
    /// Pushes a body whole, and then in pieces that `seed` picks.
    pub fn stream(&self, body: &[u8], seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let longest = rng.choice([1, 3, 20]).unwrap();
        let whole = self.push(body, false, || usize::MAX);
        let cut = self.push(body, false, || rng.usize(1..=longest));
        self.require(
            whole == cut,
            body,
            format_args!("whole: {whole:?}\ncut: {cut:?}"),
        );
        let agrees = whole.result.is_ok() == self.accepts(body);
        self.require(
            agrees,
            body,
            format_args!("a stream gives {:?}", whole.result),
        );
        if let (Ok(_), Some(value)) = (&whole.result, Json::parse(body)) {
            let told = is_told(
                &value,
                String::new(),
                &mut whole.values.iter(),
                &whole.texts,
            );
            // Only the end of the reply ends a number.
            let is_number = matches!(value, Json::Number(_));
            self.require(
                told || is_number,
                body,
                format_args!("the events are {whole:?}"),
            );
        }

        let reply = [b"<think>{\"a\"</think>Use {x}:\n```json\n", body, b"\n```"].concat();
        let whole = self.push(&reply, true, || usize::MAX);
        let cut = self.push(&reply, true, || rng.usize(1..=longest));
        self.require(
            whole == cut,
            &reply,
            format_args!("whole: {whole:?}\ncut: {cut:?}"),
        );
        let found = whole
            .result
            .as_ref()
            .is_ok_and(|it| it.as_str().as_bytes() == body.trim_ascii());
        self.require(
            found || !self.accepts(body),
            &reply,
            format_args!("a stream gives {whole:?}"),
        );
    }

    fn push(&self, body: &[u8], embedded: bool, mut cut: impl FnMut() -> usize) -> Outcome {
        let stream = self.extractor.stream();
        let mut stream = if embedded {
            stream.skip_preamble()
        } else {
            stream
        };
        let (mut values, mut texts) = (Vec::new(), HashMap::<_, String>::new());
        let (mut rest, mut shown, mut pushes) = (body, Json::Null, 0_usize);
        while !rest.is_empty() {
            let (chunk, later) = rest.split_at(cut().min(rest.len()));
            rest = if stream.push(chunk).is_ok() {
                later
            } else {
                &[]
            };
            for event in stream.events().filter(|_| !embedded) {
                match event {
                    Event::Text { place, text } => {
                        texts.entry(place.to_string()).or_default().push_str(text)
                    }
                    Event::Value { place, json } => {
                        values.push((place.to_string(), json.to_string()))
                    }
                    _ => {}
                }
            }
            // Parsing after every push would take the square of the body's size.
            pushes += 1;
            if !embedded
                && (pushes.is_power_of_two() || pushes % 37 == 0 && pushes < 400 || rest.is_empty())
            {
                let partial = stream.partial().to_string();
                let now = Json::parse(partial.as_bytes()).filter(|now| has_grown(&shown, now));
                self.require(
                    now.is_some(),
                    body,
                    format_args!("{shown} became {partial}"),
                );
                shown = now.unwrap();
            }
        }
        let partial = stream.partial().to_string();
        let result = stream.finish();
        Outcome {
            result,
            partial,
            values,
            texts,
        }
    }
}

fn has_grown(before: &Json, after: &Json) -> bool {
    match (before, after) {
        (Json::Null, _) => true,
        (Json::String(before), Json::String(after)) => after.starts_with(before),
        (Json::Array(before), Json::Array(after)) => {
            before.len() <= after.len() && before.iter().zip(after).all(|(a, b)| has_grown(a, b))
        }
        (Json::Object(before), Json::Object(after)) => {
            let grows =
                |(a, b): (&(String, Json), &(String, Json))| a.0 == b.0 && has_grown(&a.1, &b.1);
            before.len() <= after.len() && before.iter().zip(after).all(grows)
        }
        _ => before == after,
    }
}

/// Whether the events tell of each value once, after all that it holds, and of each string's text.
fn is_told<'a>(
    value: &Json,
    place: String,
    values: &mut impl Iterator<Item = &'a (String, String)>,
    texts: &HashMap<String, String>,
) -> bool {
    let members = value
        .members()
        .iter()
        .map(|(name, value)| (name.replace('~', "~0").replace('/', "~1"), value));
    let elements = value
        .elements()
        .iter()
        .enumerate()
        .map(|(index, value)| (index.to_string(), value));
    members
        .chain(elements)
        .all(|(step, inner)| is_told(inner, format!("{place}/{step}"), values, texts))
        && value.as_str().unwrap_or_default() == texts.get(&place).map_or("", String::as_str)
        && values
            .next()
            .is_some_and(|it| it.0 == place && Json::parse(it.1.as_bytes()).as_ref() == Some(value))
}
