//! llguidance compiles each example's form, and whatever it lets a model write is accepted.

use std::collections::BTreeSet;

use fastrand::Rng;
use gpt_runtime::{DecodeOwned, Root};
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::ApproximateTokEnv;
use llguidance::{Matcher, ParserFactory};

const SAMPLES: u64 = 40;

/// Past this length a sample closes whatever it can, since a form may admit megabytes.
const WIND_UP: usize = 1500;

#[test]
fn wall() {
    assert_samples_are_accepted::<wall::Post>();
}

#[test]
fn archive() {
    assert_samples_are_accepted::<archive::Order>();
    assert_samples_are_accepted::<archive::Purpose>();
    assert_samples_are_accepted::<archive::Credit>();
    assert_samples_are_accepted::<archive::Language>();
}

#[test]
fn dom_edit() {
    assert_samples_are_accepted::<dom_edit::Change>();
}

#[test]
fn generated() {
    assert_samples_are_accepted::<generated::Order>();
    assert_samples_are_accepted::<generated::Poll>();
    assert_samples_are_accepted::<generated::Reading>();
}

#[test]
fn notes() {
    assert_samples_are_accepted::<notes::NoteId>();
    assert_samples_are_accepted::<notes::Search>();
    assert_samples_are_accepted::<notes::Found>();
    assert_samples_are_accepted::<notes::Draft>();
    assert_samples_are_accepted::<notes::Attachment>();
}

fn assert_samples_are_accepted<T: Root + DecodeOwned>() {
    let mut factory = ParserFactory::new_simple(&ApproximateTokEnv::single_byte_env()).unwrap();
    let grammar = TopLevelGrammar::from_json_schema(serde_json::from_str(T::SCHEMA).unwrap());
    let mut start = Matcher::new(factory.quiet().create_parser(grammar));
    assert_eq!(start.get_error(), None);
    assert_eq!(start.grammar_warnings(), [""; 0]);

    let bodies: BTreeSet<_> = (0..SAMPLES)
        .map(|seed| sample(start.clone(), seed))
        .collect();
    assert!(bodies.len() > 1, "every sample is the same");
    for body in bodies {
        let verdicts = (T::check(&body).err(), T::decode(&body).err());
        assert!(matches!(verdicts, (None, None)), "{verdicts:?}\n{body}");
    }
}

/// Plays a model whose tokens are single bytes, and which picks among the allowed ones at random.
fn sample(mut matcher: Matcher, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    // Some samples close early and get to vary their structure; others run up against the bounds.
    let closes_one_in = [3, 8, 400][seed as usize % 3];
    let mut body = Vec::new();
    while !matcher.is_accepting().unwrap() {
        let mask = matcher.compute_mask().unwrap();
        let allowed = || (0..=u8::MAX).filter(|&byte| mask.is_allowed(byte.into()));
        let is_closing = body.len() > WIND_UP || rng.u32(..closes_one_in) == 0;
        let closer = allowed().rfind(|byte| is_closing && b"\"]}".contains(byte));
        let escape = allowed().find(|&byte| byte == b'\\' && rng.u32(..10) == 0);
        let byte = closer.or(escape).or_else(|| {
            // Whitespace is allowed nearly everywhere, and would crowd out the rest.
            let takes_space = rng.u32(..8) == 0;
            let choices: Vec<_> = allowed()
                .filter(|byte| takes_space || !byte.is_ascii_whitespace())
                .collect();
            rng.choice(choices).or_else(|| allowed().next())
        });
        let byte = byte.expect("the grammar has a dead end");
        matcher.consume_token(byte.into()).unwrap();
        body.push(byte);
    }
    String::from_utf8(body).unwrap()
}
