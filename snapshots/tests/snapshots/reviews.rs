//! The review of every form of every example.

use gpt_review::{Consumer, PublishedForm, assert_suits};
use gpt_runtime::Root;

fn published(form: &str) -> PublishedForm {
    form.parse().unwrap()
}

macro_rules! reviews {
    ($($name:ident: $root:ty,)*) => {$(
        #[test]
        fn $name() {
            let form = published(<$root>::SCHEMA);
            let review = form.review();
            assert_eq!(review.exposures, []);
            insta::assert_snapshot!(review);
            for sample in form.samples(0).take(20) {
                assert!(<$root>::check(&sample.to_string()).is_ok(), "{sample}");
            }
        }
    )*};
}

reviews! {
    wall: wall::Post,
    dom_edit: dom_edit::Change,
    archive_order: archive::Order,
    archive_purpose: archive::Purpose,
    archive_credit: archive::Credit,
    archive_language: archive::Language,
    generated_order: generated::Order,
    generated_poll: generated::Poll,
    generated_reading: generated::Reading,
}

#[test]
fn notes() {
    let toolbox = notes::toolbox(Vec::new()).unwrap();
    let reviews = toolbox.definitions().map(|tool| {
        let review = published(tool.input_schema()).review();
        assert_eq!(review.exposures, []);
        format!("# {}\n\n{review}\n", tool.name())
    });
    insta::assert_snapshot!(reviews.collect::<String>());
}

#[test]
fn the_wall_suits_the_runtimes_that_it_is_shown_with() {
    assert_suits(
        wall::Post::SCHEMA,
        [
            Consumer::Ollama,
            Consumer::LlamaCpp,
            Consumer::OpenAi,
            Consumer::Claude,
        ],
    );
}

#[test]
fn the_guide_shows_the_real_diff() {
    let widened = wall::Post::SCHEMA.replace(r#""maxLength":40"#, r#""maxLength":2000"#);
    let diff = published(wall::Post::SCHEMA)
        .diff(&published(&widened))
        .to_string();
    assert!(
        include_str!("../../../docs/review.md").contains(&diff),
        "{diff}"
    );
}
