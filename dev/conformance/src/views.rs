//! Every form on every consumer: the review fails no view, and every valid value survives the way
//! there and back.

use fastrand::Rng;
use gpt_extract::{Body, Consumer, Extractor};
use gpt_review::{PublishedForm, Verdict};

use crate::{Json, Layout, Oracle, Subject, decimal::Decimal, sample};

/// The findings that may leave a form with no view.
const SIZE_LIMIT: &str = "refuses more than";

/// Puts `count` valid values of `subject` through the view of each consumer.
///
/// # Panics
///
/// At a view that fails, or a value that it loses or changes. Also if no sample decodes, since nothing would be tested.
pub fn survive(subject: Subject, seed: u64, count: usize) {
    let rng = &mut Rng::with_seed(seed);
    let form = Json::parse(subject.form.as_bytes()).unwrap();
    let values = (0..count).map(|_| sample::valid(&form, rng));
    let values: Vec<_> = values
        .filter(|it| (subject.decode)(it.to_string().as_bytes()).is_ok())
        .collect();
    assert!(
        !values.is_empty(),
        "none of {count} samples of {} decodes, with seed {seed}\nform: {}",
        subject.name,
        subject.form
    );
    let plain = Extractor::from_form(subject.form).unwrap();
    let mut seen = Vec::new();
    let both = [plain.clone(), plain.cut_to_fit()];
    for (plain, &consumer) in both
        .iter()
        .flat_map(|it| std::iter::repeat(it).zip(Consumer::ALL))
    {
        let extractor = plain.clone().consumer(consumer);
        let view = extractor.schema();
        let context = format!(
            "{} for {consumer}\nform: {}\nview: {view}",
            subject.name, subject.form
        );
        let review = view
            .parse::<PublishedForm>()
            .unwrap_or_else(|it| panic!("{it}: {context}"))
            .review();
        let failure = review
            .findings_for(consumer)
            .find(|it| it.verdict == Verdict::Fails);
        assert_eq!(failure.is_some(), extractor.fits().is_err(), "{context}");
        assert!(
            failure.is_none_or(|it| it.effect.starts_with(SIZE_LIMIT)),
            "{failure:?}: {context}"
        );
        if !seen.iter().any(|it| it == view) {
            seen.push(view.to_owned());
            let oracle = Oracle::new(view);
            for value in &values {
                let context = format!("{context}\nvalue: {value}");
                let back = round_trip(&extractor, &oracle, value, rng, &context);
                assert_eq!(
                    (subject.check)(back.as_str().as_bytes())
                        .err()
                        .map(|it| it.to_string()),
                    None,
                    "{context}"
                );
            }
        }
    }
}

fn round_trip(
    extractor: &Extractor<Body>,
    view: &Oracle,
    value: &Json,
    rng: &mut Rng,
    context: &str,
) -> Body {
    let written = extractor
        .example(&value.to_string())
        .unwrap_or_else(|it| panic!("{it}: {context}"));
    let written = Json::parse(written.as_bytes()).unwrap();
    assert!(
        view.admits(&written),
        "the view refuses {written}: {context}"
    );

    let reply = rng.choice(Layout::ALL).unwrap().write(&written, rng);
    let back = extractor
        .decode(&reply)
        .unwrap_or_else(|it| panic!("{it} in {reply}: {context}"));
    let json = Json::parse(back.as_str().as_bytes()).unwrap();
    assert!(
        is_kept(value, &json),
        "{reply} came back as {json}: {context}"
    );

    let mut stream = extractor.stream();
    let mut shown = Json::Null;
    for chunk in reply
        .as_bytes()
        .chunks(rng.usize(1..=reply.len().div_ceil(8)).max(reply.len() / 64))
    {
        stream
            .push(chunk)
            .unwrap_or_else(|it| panic!("{it} in {reply}: {context}"));
        if !stream.partial().is_empty() {
            let next = Json::parse(stream.partial().to_string().as_bytes()).unwrap();
            let is_steady =
                (shown == Json::Null || is_start(&shown, &next)) && is_start(&next, &json);
            assert!(is_steady, "{reply} showed {shown}, then {next}: {context}");
            shown = next;
        }
    }
    assert_eq!(stream.finish().as_ref(), Ok(&back), "{context}");
    back
}

/// Whether `whole` has all that `start` does.
fn is_start(start: &Json, whole: &Json) -> bool {
    match (start, whole) {
        (Json::Object(some), Json::Object(_)) => some
            .iter()
            .all(|(name, start)| whole.get(name).is_some_and(|it| is_start(start, it))),
        (Json::Array(some), Json::Array(all)) => {
            some.len() <= all.len() && some.iter().zip(all).all(|(start, it)| is_start(start, it))
        }
        (Json::String(start), Json::String(whole)) => whole.starts_with(start),
        _ => is_kept(start, whole),
    }
}

/// Whether the two are equal, however their numbers are spelled.
fn is_kept(before: &Json, after: &Json) -> bool {
    match (before, after) {
        (Json::Object(old), Json::Object(new)) => {
            old.iter()
                .all(|(name, old)| after.get(name).is_some_and(|new| is_kept(old, new)))
                && old.len() == new.len()
        }
        (Json::Array(old), Json::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        (Json::Number(old), Json::Number(new)) => Decimal::new(old) == Decimal::new(new),
        _ => before == after,
    }
}
