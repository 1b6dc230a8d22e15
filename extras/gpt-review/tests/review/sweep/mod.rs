//! Holds the review to the real consumers. `dev/scripts/live/consumers.sh` runs those that need
//! more than Rust. Each tries a seeded sample of the forms, or with `SWEEP=all` every one.

pub mod corpus;
mod programs;

use std::collections::HashSet;

use fastrand::Rng;
use gpt_extract::Extractor;
use gpt_review::{Consumer, PublishedForm, Verdict};
use serde_json::{Value, json};

use self::programs::{Answer, Library, Program, Script};
use crate::form;

/// The forms that the review can read: `count` of them, or all.
pub fn sample(count: usize) -> Vec<PublishedForm> {
    let mut forms = corpus::FORMS.clone();
    if std::env::var("SWEEP").as_deref() != Ok("all") {
        Rng::with_seed(1).shuffle(&mut forms);
        forms.truncate(count);
    }
    forms
        .into_iter()
        .filter_map(|it| it.try_into().ok())
        .collect()
}

struct Sweep<P> {
    consumer: Consumer,
    program: P,
    asked: HashSet<String>,
    refused: usize,
    bodies: usize,
    /// Forms that the review fails, and the program takes.
    spared: Vec<Value>,
    wrong: Vec<String>,
}

impl<P: Program> Sweep<P> {
    fn judge(&mut self, form: &PublishedForm) {
        let schema = form.schema();
        if !self.asked.insert(schema.to_string()) {
            return;
        }
        let verdict = form.review().verdict(self.consumer);
        // A busy machine must not pass for a refusal, where that would fail the test.
        let patience = if verdict == Verdict::Fails { 5 } else { 60 };
        let mut contradict = |what| {
            self.wrong
                .push(format!("{verdict}: {schema}\n    but {what}"))
        };
        match self.program.ask(schema, patience) {
            Answer::Refused(_) if verdict == Verdict::Fails => self.refused += 1,
            Answer::Refused(reason) => contradict(format!("it refused: {reason:.200}")),
            Answer::Rewrote(sent) if verdict == Verdict::Ok => {
                contradict(format!("it sends {sent}"))
            }
            Answer::Rewrote(_) => {}
            Answer::Took(_) if verdict == Verdict::Fails => self.spared.push(schema.clone()),
            Answer::Took(bodies) if verdict == Verdict::Ok && form.ensure_checkable().is_ok() => {
                // Text that is JSON but for a lone surrogate or a huge number is no form's doing.
                let is_wrong = |body: &&String| match body.parse() {
                    Ok(body) => form.check(&body).is_err() && !is_rounded(&body),
                    Err(_) => {
                        serde_json::from_str::<Box<serde_json::value::RawValue>>(body).is_err()
                    }
                };
                if let Some(body) = bodies.iter().find(is_wrong) {
                    contradict(format!("it wrote {body:?}"));
                }
                self.bodies += bodies.len();
            }
            Answer::Took(_) => {}
        }
    }
}

/// Whether a number in it is too large for the judge to read exactly.
fn is_rounded(body: &Value) -> bool {
    let members = body.as_object().into_iter().flat_map(|it| it.values());
    let mut inner = body.as_array().into_iter().flatten().chain(members);
    body.is_f64() && body.as_f64().is_some_and(|it| it.abs() > 1e18) || inner.any(is_rounded)
}

/// Puts `count` forms to the program, and their views, reshaped or not.
/// Gives those that the review fails needlessly.
fn sweep(consumer: Consumer, program: impl Program, count: usize) -> Vec<Value> {
    let mut sweep = Sweep {
        consumer,
        program,
        asked: HashSet::new(),
        refused: 0,
        bodies: 0,
        spared: Vec::new(),
        wrong: Vec::new(),
    };
    let mut forms = sample(count);
    let swept = forms.len();
    forms.extend(corpus::edges().iter().map(|it| form(&corpus::member(it))));
    for original in &forms {
        sweep.judge(original);
        let view = form(&original.view(consumer));
        if view.review().suits(consumer) {
            sweep.judge(&view);
        }
        if let Ok(plain) = Extractor::from_form(&original.schema().to_string())
            && original.samples(0).next().is_some()
        {
            let reshaped = form(&plain.consumer(consumer).schema().parse().unwrap());
            assert!(reshaped.review().suits(consumer), "{}", reshaped.schema());
            sweep.judge(&reshaped);
        }
    }
    let Sweep {
        asked,
        refused,
        bodies,
        spared,
        wrong,
        ..
    } = sweep;
    println!(
        "{consumer}: {swept} forms, {} with their views; {refused} refused; {bodies} bodies checked; \
         {} failed but taken; {} wrong",
        asked.len(),
        spared.len(),
        wrong.len(),
    );
    if std::env::var_os("SPARED").is_some() {
        spared
            .iter()
            .for_each(|it| println!("failed but taken: {it}"));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(
        refused > 0,
        "the program refuses nothing, so it cannot have been asked"
    );
    spared
}

/// The same for a program that is run, so that its limits are known exactly.
fn sweep_exactly(consumer: Consumer, program: impl Program, count: usize) {
    let edges: Vec<_> = corpus::edges().iter().map(corpus::member).collect();
    let mut spared = sweep(consumer, program, count);
    spared.retain(|it| edges.contains(it));
    assert_eq!(
        spared,
        [] as [Value; 0],
        "these review as failing, and work"
    );
}

#[test]
fn llguidance() {
    sweep_exactly(Consumer::Llguidance, Library::new(), 150);
}

#[test]
#[ignore = "needs llama.cpp: dev/scripts/live/consumers.sh"]
fn llama_cpp() {
    let server = Script::new(
        "python3",
        "grammars.py",
        "llama.cpp",
        &["LLAMA_SERVER", "DICE"],
    );
    sweep_exactly(Consumer::LlamaCpp, server, 100);
}

#[test]
#[ignore = "needs Ollama: dev/scripts/live/consumers.sh"]
fn ollama() {
    let server = Script::new("python3", "grammars.py", "ollama", &["OLLAMA", "DICE"]);
    sweep_exactly(Consumer::Ollama, server, 50);
}

#[test]
#[ignore = "needs OpenAI's client: dev/scripts/live/consumers.sh"]
fn openai() {
    sweep(
        Consumer::OpenAi,
        Script::new("node", "sdks.cjs", "openai", &[]),
        300,
    );
}

#[test]
#[ignore = "needs Anthropic's client: dev/scripts/live/consumers.sh"]
fn anthropic() {
    sweep(
        Consumer::Anthropic,
        Script::new("node", "sdks.cjs", "anthropic", &[]),
        300,
    );
}

#[test]
fn llguidance_writes_the_largest_integer_unless_the_review_warns() {
    for max in [
        (1 << 53) - 1,
        i64::MAX as u64,
        i64::MAX as u64 + 1,
        u64::MAX,
    ] {
        let schema = json!({"type": "integer", "minimum": 0, "maximum": max});
        let mut matcher = Library::new().matcher(&schema);
        let tokens: Vec<_> = max.to_string().bytes().map(u32::from).collect();
        let can_write = matcher.consume_tokens(&tokens).is_ok() && matcher.is_accepting().unwrap();
        let verdict = form(&schema).review().verdict(Consumer::Llguidance);
        assert_eq!(can_write, verdict == Verdict::Ok, "{max}");
    }
}

#[test]
fn the_forms_use_every_keyword() {
    let text = json!(*corpus::FORMS).to_string();
    let unused = gpt_schema::keyword::all().filter(|it| !text.contains(&format!("\"{it}\":")));
    assert_eq!(unused.collect::<Vec<_>>(), [""; 0]);
}

/// What no looser schema mends. Reshaping does, where a form is of our dialect.
const FIRM: [&str; 12] = [
    "an empty name",
    "admits no body",
    "a root that is not one object",
    "at the root",
    "that may be absent",
    "refuses maps",
    "refuses open objects",
    "refuses a schema with no type",
    "refuses a list with no `items`",
    "refuses a `$ref` cycle",
    "refuses a name",
    "a field called `$ref`",
];

#[test]
fn a_view_loses_no_body_and_mends_all_that_a_looser_schema_can() {
    let mut wrong = Vec::new();
    for original in sample(300) {
        let bodies: Vec<_> = original.samples(1).take(8).collect();
        for &consumer in Consumer::ALL {
            let view = original.view(consumer);
            let context = format!("{consumer}: {}\n    as {view}", original.schema());
            let view = form(&view);
            let review = view.review();
            let failures = review
                .findings_for(consumer)
                .filter(|it| it.verdict == Verdict::Fails);
            let mendable = failures.filter(|it| !FIRM.iter().any(|firm| it.effect.contains(firm)));
            wrong.extend(mendable.map(|it| format!("{context}\n    {}", it.effect)));
            let lost = bodies
                .iter()
                .find(|it| view.ensure_checkable().is_ok() && view.check(it).is_err());
            wrong.extend(lost.map(|it| format!("{context}\n    loses {it}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
