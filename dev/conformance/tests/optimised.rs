//! The differential test again, for `dev/scripts/optimised.sh` to run.

use conformance::guided::Tokens;
use conformance::{Trial, zoo};

#[test]
fn the_optimised_reader_agrees_with_the_oracle() {
    for subject in zoo::subjects() {
        let tally = Trial::new(subject).run(2, 1000);
        assert!(
            (1..1000).contains(&tally.accepted),
            "{}: {tally}",
            subject.name
        );
    }
}

#[test]
fn the_optimised_guide_ends_every_text_validly() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for subject in zoo::subjects() {
        Tokens::pieces(subject, rng).end_validly(subject, 2, 128);
    }
}
