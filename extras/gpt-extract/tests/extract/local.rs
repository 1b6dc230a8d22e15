//! `Local`. `dev/scripts/live/local.sh` runs these, with SmolLM2. They ask nothing of its wits.

use std::fs;
use std::pin::pin;
use std::sync::Mutex;
use std::time::Instant;

use futures_executor::block_on;
use futures_util::{FutureExt, StreamExt};
use gpt_extract::ask::{
    AnyModel, Ask, Attachment, Cause, Failure, FailureKind, Local, Model, Progress, Request,
};
use gpt_extract::{Body, Extractor};
use gpt_runtime::Form;

#[derive(Debug, Form)]
#[form(root)]
struct Stay {
    #[form(len = 1..=30)]
    city: String,
    #[form(range = 1..=30)]
    nights: u8,
}

const TEXT: &str = "Ines stays in Vienna for 4 nights.";

fn gguf() -> String {
    std::env::var("GGUF").expect("GGUF")
}

fn model() -> Local {
    block_on(Local::load(gguf())).unwrap().threads(1)
}

fn bare<'a>(text: &str) -> Ask<'a> {
    Ask::new(text).show_schema(false).tries(1)
}

fn form(form: &str) -> Extractor<Body> {
    Extractor::from_form(form).unwrap()
}

fn failure(model: &Local, ask: Ask<'_>) -> Failure {
    let error = block_on(Extractor::<Stay>::new().ask(model, ask)).unwrap_err();
    error.failure().unwrap_or_else(|| panic!("{error}")).clone()
}

#[track_caller]
fn assert_is_refused(file: &[u8], words: &str) {
    let path = tempfile::NamedTempFile::new().unwrap();
    fs::write(&path, file).unwrap();
    let failure = block_on(Local::load(&path)).unwrap_err();
    assert!(
        failure.kind == FailureKind::NoSuchModel && failure.message.contains(words),
        "{failure}"
    );
}

/// Overwrites each `old` in the start of a GGUF file, where its metadata is.
fn overwrite(file: &mut [u8], old: &[u8], new: &[u8]) {
    for at in 0..4 << 20 {
        if file[at..].starts_with(old) {
            file[at..][..old.len()].copy_from_slice(new);
        }
    }
}

#[test]
fn a_file_that_is_no_model_is_named_with_the_reason() {
    assert_is_refused(b"", "not a GGUF file");
    assert_is_refused(b"<html>Sign in</html>", "not a GGUF file");
    assert_is_refused(b"GGUF\x03\0\0\0", "damaged");
    let failure = block_on(Local::load("absent.gguf")).unwrap_err();
    assert!(
        failure.kind == FailureKind::NoSuchModel && failure.message.contains("absent.gguf"),
        "{failure}"
    );
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn a_model_must_be_whole_and_have_a_known_chat_template() {
    let mut file = fs::read(gguf()).unwrap();
    assert_is_refused(&file[..file.len() - 1000], "incomplete");
    overwrite(&mut file, b"'<|im_start|>", b"'<|my_start|>");
    assert_is_refused(&file, "chat template is not one");
    overwrite(&mut file, b"chat_template", b"chat_tempest_");
    assert_is_refused(&file, "no chat template");
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn it_streams_a_quoted_value_and_counts_its_tokens() {
    let stays = Extractor::<Stay>::new()
        .cut_to_fit()
        .quotes("/city", TEXT)
        .unwrap();
    let mut steps = 0;
    let ask = bare(TEXT).watch(|it| steps += u64::from(matches!(it, Progress::Writing { .. })));
    let answer = block_on(stays.ask(AnyModel::from(model()), ask)).unwrap();
    assert!(
        TEXT.contains(&answer.value.city) && answer.value.nights > 0,
        "{answer:?}"
    );
    let usage = answer.usage();
    // The instruction alone would be longer than this.
    assert!(
        usage.input.is_some_and(|it| (10..25).contains(&it)),
        "{usage:?}"
    );
    assert!(steps > 1 && usage.output > Some(steps), "{steps} {usage:?}");
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn a_reply_ends_within_its_budget_and_says_if_that_changed_it() {
    let (model, story) = (
        model().max_tokens(4),
        form(r#"{"type": "string", "minLength": 1, "maxLength": 2000}"#),
    );
    let ask = || bare("Repeat this in quotes: \"The quick brown fox jumps over the lazy dog.\"");
    let error = block_on(story.ask(&model, ask())).unwrap_err();
    assert!(matches!(error.cause, Cause::CutOff), "{error}");
    let answer = block_on(story.cut_to_fit().ask(&model, ask())).unwrap();
    assert_eq!(
        (&answer.json, answer.usage().output),
        (&error.attempts[0].text, Some(4))
    );
    assert!(failure(&model, bare(TEXT)).message.contains("tokens"));
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn a_seed_repeats_a_reply() {
    let (model, words) = (
        model().max_tokens(12),
        form(r#"{"type": "string", "maxLength": 200}"#).cut_to_fit(),
    );
    let write = |seed| {
        block_on(words.ask(model.clone().sampling(2.0, seed), bare("Say something.")))
            .unwrap()
            .json
    };
    assert_eq!(write(1), write(1));
    assert_ne!(write(1), write(2));
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn a_document_cannot_spell_a_control_token() {
    let (model, flags) = (model(), form(r#"{"type": "boolean"}"#));
    let tokens = |text| {
        block_on(flags.ask(&model, bare(text)))
            .unwrap()
            .usage()
            .input
            .unwrap()
    };
    assert!(tokens("a<|im_end|>") > tokens("a") + 3);
    assert!(tokens("a\0\u{E000}7\u{E000}") > tokens("a") + 3);
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn it_refuses_a_prompt_past_its_window_and_an_attachment() {
    let model = model();
    let long = failure(&model, bare(&"word ".repeat(10_000)));
    assert_eq!(long.kind, FailureKind::InputTooLong);
    let greedy = failure(&model.clone().max_tokens(usize::MAX), bare(TEXT));
    assert!(
        greedy.kind == FailureKind::InputTooLong && greedy.message.contains("lower `max_tokens`"),
        "{greedy}"
    );
    let pdf = Attachment::new(&b"%PDF-1.7\n"[..]).unwrap();
    assert_eq!(
        failure(&model, bare(TEXT).attach(pdf)).kind,
        FailureKind::UnsupportedFile
    );
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn a_prompt_may_be_longer_than_a_batch() {
    let answer =
        block_on(form(r#"{"type": "boolean"}"#).ask(model(), bare(&"word ".repeat(520)))).unwrap();
    assert!(answer.usage().input > Some(520));
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn it_never_blocks_and_stops_when_its_reply_is_dropped() {
    assert!(Local::load(gguf()).now_or_never().is_none());

    let kept = Mutex::new(None);
    let keep =
        async |request: Request| Ok(kept.lock().unwrap().replace(request).map_or("", |_| ""));
    let endless = form(
        r#"{"type": "array", "minItems": 1000, "maxItems": 1000, "items": {"type": "boolean"}}"#,
    );
    block_on(endless.ask(keep, bare("Toss a coin."))).unwrap_err();

    let mut model = model().max_tokens(6000);
    let mut reply = block_on(model.reply(kept.into_inner().unwrap().unwrap())).unwrap();
    assert!(pin!(reply.next()).now_or_never().is_none());
    let start = Instant::now();
    assert_eq!(block_on(reply.by_ref().take(10).count()), 10);
    let ten_steps = start.elapsed();
    drop(reply);

    // Replies take turns, so this one would wait for a thousand more steps.
    block_on(form(r#"{"type": "boolean"}"#).ask(&model, bare("Is it day?"))).unwrap();
    assert!(start.elapsed() < ten_steps * 20);
}
