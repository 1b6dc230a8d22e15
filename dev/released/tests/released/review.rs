//! Reviews, diffs, views and samples, by their released path.

use gpt_review::{
    BodySize, Change, Consumer, Diff, Error, Evidence, Exposure, ExposureKind, Finding, Path,
    PublishedForm, Relation, Review, Undecided, Verdict, assert_suits,
};
use serde_json::{Value, json};

fn note(max: u64) -> Value {
    json!({
        "type": "object",
        "properties": {"text": {"type": "string", "description": "What to say.", "maxLength": max}},
        "required": ["text"],
        "additionalProperties": false,
    })
}

fn form(schema: Value) -> PublishedForm {
    PublishedForm::try_from(schema).unwrap()
}

#[test]
fn consumers_keep_their_names() {
    let names = [
        (Consumer::OpenAi, "openai"),
        (Consumer::Anthropic, "anthropic"),
        (Consumer::Claude, "claude"),
        (Consumer::Gemini, "gemini"),
        (Consumer::LlamaCpp, "llama.cpp"),
        (Consumer::Ollama, "ollama"),
        (Consumer::Llguidance, "llguidance"),
        (Consumer::Xgrammar, "xgrammar"),
        (Consumer::Mcp, "mcp"),
    ];
    for (consumer, name) in names {
        assert!(Consumer::ALL.contains(&consumer));
        assert!(consumer.name() == name && consumer.to_string() == name);
        let parsed: Result<Consumer, Error> = name.parse();
        assert_eq!(parsed, Ok(consumer));
    }
    let marks = [
        Evidence::Run,
        Evidence::Doc,
        Evidence::Source,
        Evidence::Report,
    ];
    assert_eq!(marks.map(|it| it.to_string()), ["run", "doc", "src", "rep"]);
}

#[test]
fn a_review() {
    assert_suits(&note(9).to_string(), [Consumer::Llguidance, Consumer::Mcp]);
    let review: Review = form(note(9)).review();
    assert!(review.outline.contains("text") && !Review::RULES_DATE.is_empty());
    assert_eq!(
        (review.form_bytes, review.depth),
        (note(9).to_string().len(), Some(1))
    );
    assert!(matches!(
        review.largest_body,
        Some(BodySize {
            plain: 20,
            escaped: 65,
            ..
        })
    ));
    assert!(review.suits(Consumer::Llguidance) && review.exposures.is_empty());

    let review = form(json!({"type": "string"})).review();
    let Exposure {
        path, kind, what, ..
    } = &review.exposures[0];
    assert!(*path == Path::default() && *kind == ExposureKind::Unbounded && !what.is_empty());
    let _ = [
        ExposureKind::Recursion,
        ExposureKind::Unknown,
        ExposureKind::Unanalysed,
    ];
    // With no wildcard, since a program may have none.
    match review.verdict(Consumer::Mcp) {
        Verdict::Fails => assert!(Verdict::Fails > Verdict::Warns),
        Verdict::Ok | Verdict::Warns => panic!("a tool takes an object"),
    }
    let finding: Finding = review.findings_for(Consumer::Mcp).next().unwrap().clone();
    let _: (Verdict, &Path, &'static str, &'static str, Evidence) = (
        finding.verdict,
        &finding.path,
        finding.effect,
        finding.fix,
        finding.evidence,
    );
    let review = review.only([finding.consumer]);
    assert!(review.findings.contains(&finding) && review.to_string().contains("mcp"));
}

#[test]
fn a_diff() {
    let (old, new) = (form(note(1)), form(note(2)));
    let diff: Diff = old.diff(&new);
    let Change {
        path,
        change,
        witness,
        ..
    } = &diff.wider[0];
    assert!(path.to_string() == "/text" && diff.to_string().contains(change));
    assert!(old.check(witness).is_err() && new.check(witness).is_ok());
    assert!(diff.narrower.is_empty());
    let doubts: Vec<(&Path, &String, bool)> = (diff.undecided.iter())
        .map(|it: &Undecided| (&it.path, &it.change, it.may_widen))
        .collect();
    assert_eq!(doubts, []);
    match diff.relation() {
        Relation::Wider => assert_eq!(new.diff(&old).relation(), Relation::Narrower),
        Relation::Same | Relation::Narrower | Relation::Both | Relation::Undecided => panic!(),
    }
}

#[test]
fn views_samples_and_checks() {
    let form: PublishedForm = note(9).to_string().parse().unwrap();
    assert_eq!(*form.schema(), note(9));
    assert!(form.descriptions().contains("What to say."));
    let view: Value = form.view(Consumer::Anthropic);
    assert_eq!(view["properties"]["text"]["type"], "string");
    assert_eq!(view["properties"]["text"].get("maxLength"), None);
    form.ensure_checkable().unwrap();
    assert_eq!(
        form.samples(7)
            .take(5)
            .filter(|it| form.check(it).is_ok())
            .count(),
        5
    );
    let error: Error = form.check(&json!({"text": 1})).unwrap_err();
    assert_eq!(error.pointer(), "/text");
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}
