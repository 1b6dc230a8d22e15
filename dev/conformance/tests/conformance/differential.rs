//! `check`, `decode` and the oracle agree on seeded bodies, for every type in the zoo.

use conformance::{Subject, Trial, subject, zoo};

use crate::forms;

const BODIES: usize = 1000;

/// Set `SEED` to try other bodies.
fn agree(subjects: Vec<Subject>) {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    for subject in subjects {
        let tally = Trial::new(subject).run(seed, BODIES);
        let balanced = (BODIES / 10..BODIES * 9 / 10).contains(&tally.accepted);
        assert!(
            balanced,
            "{} was hardly tested in one direction: {tally}",
            subject.name
        );
    }
}

#[test]
fn scalars() {
    agree(zoo::scalars::subjects());
}

#[test]
fn strings() {
    agree(zoo::strings::subjects());
}

#[test]
fn collections() {
    agree(zoo::collections::subjects());
}

#[test]
fn structs() {
    agree(zoo::structs::subjects());
}

#[test]
fn enums() {
    agree(zoo::enums::subjects());
}

#[test]
fn recursion() {
    agree(zoo::recursion::subjects());
}

#[test]
fn auto() {
    agree(zoo::auto::subjects());
}

#[test]
fn rules_beyond_the_form_change_no_verdict_of_the_form() {
    for subject in zoo::ruled::subjects() {
        let tally = Trial::new(subject).with_rules().run(1, BODIES);
        assert!(tally.accepted > BODIES / 10, "{}: {tally}", subject.name);
    }
}

#[test]
fn lookalikes() {
    agree(zoo::lookalikes::subjects());
}

#[test]
fn recursion_across_crates() {
    use zoo::recursion::{Node, Tree};

    /// Its cycle passes through the other crate's generic type, which has a cycle of its own.
    #[derive(gpt_runtime::Form, serde::Serialize)]
    #[form(root, depth = 2)]
    enum Section {
        Text(Node),
        Outline(Box<Tree<Section>>),
    }

    agree(vec![subject!(Section)]);
}

#[test]
fn types_of_one_name_stay_apart() {
    mod narrow {
        crate::forms! { #[form(depth = 2)] pub struct Item { n: u8, next: Option<Box<Item>> } }
    }
    mod wide {
        crate::forms! { #[form(depth = 3)] pub struct Item { n: i16, next: Option<Box<Item>> } }
    }
    forms! {
        struct Item1 { flag: bool }
        struct Größe { flag: bool }

        #[form(root)]
        struct All(narrow::Item, wide::Item, Item1, Item1, Größe, Größe);
    }

    agree(vec![subject!(All)]);
}

#[test]
fn quotes_lists_and_schemas_compose_under_every_consumer() {
    let tallies = zoo::subjects()
        .into_iter()
        .map(|it| conformance::composed::agree(it, 1, 12));
    let (taken, refused) = tallies.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    assert!(taken > 1000 && refused > 100, "{taken} {refused}");
}

#[test]
fn a_guide_ends_every_text_validly_and_refuses_nothing_good() {
    use conformance::guided::Tokens;

    let (bytes, rng, mut offered) = (Tokens::bytes(), &mut fastrand::Rng::with_seed(1), 0);
    for subject in zoo::subjects() {
        for tokens in [&bytes, &Tokens::pieces(subject, rng)] {
            tokens.end_validly(subject, 1, 4);
            offered += tokens.refuse_nothing_good(subject, 1, 3);
        }
    }
    assert!(offered > 200, "{offered}");
}

#[test]
fn every_value_survives_every_consumer() {
    for subject in zoo::subjects() {
        conformance::views::survive(subject, 1, 30);
    }
}
