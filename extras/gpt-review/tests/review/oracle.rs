//! Random forms against a validator of the tests' own. `REVIEW_SEEDS=20000..40000` runs other seeds.

use std::ops::Range;

use fastrand::Rng;
use gpt_review::{Consumer, PublishedForm, Relation};
use serde_json::Value;

use crate::reference::accepts;
use crate::{form, random};

fn seeds(quick: u64) -> Range<u64> {
    let Ok(range) = std::env::var("REVIEW_SEEDS") else {
        return 0..quick;
    };
    let (start, end) = range.split_once("..").expect("a range such as 0..100");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Bodies that know nothing of the forms, samples of them, and samples with one part redrawn.
fn bodies(rng: &mut Rng, forms: &[&PublishedForm]) -> Vec<Value> {
    let mut all: Vec<_> = (0..300).map(|_| random::value(rng, 2)).collect();
    for sample in forms.iter().flat_map(|form| form.samples(1).take(20)) {
        all.extend((0..6).map(|_| redraw(rng, sample.clone())));
        all.push(sample);
    }
    all
}

fn redraw(rng: &mut Rng, mut body: Value) -> Value {
    let parts: Vec<&mut Value> = match &mut body {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    match rng.choice(parts) {
        Some(part) => *part = redraw(rng, part.take()),
        None => return random::value(rng, 1),
    }
    body
}

#[test]
fn no_claim_of_a_diff_has_a_counterexample() {
    let mut relations = Vec::new();
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let old = random::form(rng);
        let mut new = if rng.u8(..8) == 0 {
            random::form(rng)
        } else {
            old.clone()
        };
        for _ in 0..rng.u8(1..4) {
            new = random::mutate(rng, &new);
        }
        let forms = [&form(&old), &form(&new)];
        let diff = forms[0].diff(forms[1]);
        let context = format!("seed {seed}\nold {old}\nnew {new}\n{diff}");

        let bodies = bodies(rng, &forms);
        for (changes, accepting, rejecting, widens) in [
            (&diff.wider, &new, &old, true),
            (&diff.narrower, &old, &new, false),
        ] {
            let separates = |body: &Value| accepts(accepting, body) && !accepts(rejecting, body);
            assert!(changes.iter().all(|it| separates(&it.witness)), "{context}");
            if changes.is_empty() && diff.undecided.iter().all(|it| it.may_widen != widens) {
                assert_eq!(bodies.iter().find(|it| separates(it)), None, "{context}");
            }
        }
        relations.push(diff.relation());
    }
    // "Undecided" is never wrong, so the test means something only if it is rare.
    let share =
        |wanted| relations.iter().filter(|it| **it == wanted).count() * 100 / relations.len();
    let decided = [
        Relation::Same,
        Relation::Narrower,
        Relation::Wider,
        Relation::Both,
    ]
    .map(share);
    println!(
        "same, narrower, wider, both: {decided:?}%; undecided: {}%",
        share(Relation::Undecided)
    );
    assert!(decided.iter().all(|&share| share >= 4), "{decided:?}");
    assert!(share(Relation::Undecided) <= 8);
}

#[test]
fn samples_views_and_measures_agree_with_the_form() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let schema = random::form(rng);
        let form = form(&schema);
        assert!(
            form.samples(seed).take(10).all(|it| accepts(&schema, &it)),
            "{schema}"
        );
        assert!(form.samples(seed).take(3).eq(form.samples(seed).take(3)));

        let mut valid = bodies(rng, &[&form]);
        valid.retain(|body| {
            let verdict = accepts(&schema, body);
            assert_eq!(form.check(body).is_ok(), verdict, "{schema}\n{body}");
            verdict
        });
        // Every sample of none would be right too.
        let has_samples = form.samples(seed).next().is_some();
        assert!(has_samples || valid.is_empty(), "{schema}\n{}", valid[0]);
        for view in Consumer::ALL
            .iter()
            .map(|&it| form.view(it))
            .filter(|it| *it != schema)
        {
            assert_eq!(
                valid.iter().find(|it| !accepts(&view, it)),
                None,
                "{schema}\n{view}"
            );
        }
        if let Some(largest) = form.review().largest_body {
            let size = |body: &&Value| body.to_string().replace(".0", "").len() as u128;
            assert_eq!(
                valid.iter().find(|it| size(it) > largest.escaped),
                None,
                "{schema}"
            );
        }
    }
}
