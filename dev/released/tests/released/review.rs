//! Reviews, diffs, views and samples.

use gpt_review::{Consumer, Error, PublishedForm, Relation, assert_suits};

const NOTE: &str = r#"{"type":"object","properties":{"text":{"type":"string","maxLength":40}},"required":["text"],"additionalProperties":false}"#;

#[test]
fn a_review_a_view_and_samples() -> Result<(), Error> {
    assert_suits(NOTE, [Consumer::Ollama, Consumer::OpenAi]);
    let form: PublishedForm = NOTE.parse()?;
    assert!(format!("{:#}", form.schema()).contains(r#""maxLength": 40"#));
    assert!(form.review().to_string().contains("text: string"));
    let view = form.view(Consumer::Anthropic);
    assert!(view["properties"]["text"]["description"].is_string());
    assert_eq!(
        form.samples(7)
            .take(5)
            .filter(|body| form.check(body).is_ok())
            .count(),
        5
    );
    Ok(())
}

#[test]
fn a_diff() -> Result<(), Error> {
    let old: PublishedForm = r#"{"enum":[1,2,3]}"#.parse()?;
    let new: PublishedForm = r#"{"type":"integer","minimum":1,"maximum":4}"#.parse()?;
    let diff = old.diff(&new);
    assert_eq!(diff.relation(), Relation::Wider);
    assert_eq!(diff.wider[0].witness, 4);
    Ok(())
}
