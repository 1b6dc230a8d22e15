//! `act`, with a mock address and a mock model.

use serde_json::json;

use crate::{
    mock::{Mock, arrival, reply},
    run::{Ran, Scratch, note_form},
};

/// Valid, and not as any serialiser would write it.
pub const RAGGED: &str = "{ \"text\" :\t\"h\\u0069\" }\n\n";

pub fn accepting(max: u64) -> Mock {
    Mock::address(arrival(note_form(max)), reply("200 OK", r#"{"stored":1}"#))
}

/// Speaks both APIs, and writes each of `bodies` in turn.
fn model(bodies: &'static [&'static str]) -> Mock {
    let mut bodies = bodies.iter().cycle();
    Mock::start(move |request| match request.is_post() {
        true => {
            let message = json!({"content": bodies.next()});
            reply(
                "200 OK",
                json!({"message": message, "choices": [{"message": message}]}),
            )
        }
        false => reply(
            "200 OK",
            json!({"models": [{"name": "first"}], "data": [{"id": "first"}]}),
        ),
    })
}

pub fn act(address: &Mock, runtime: &str, model: &Mock, more: &[&str]) -> Ran {
    let args = [
        &[
            "act",
            &address.url,
            "--with",
            runtime,
            "--endpoint",
            &model.url,
        ],
        more,
    ]
    .concat();
    Ran::from(
        Scratch::new()
            .command(&args)
            .env("OPENAI_API_KEY", "test-key"),
    )
}

#[test]
fn the_model_gets_the_arrival_and_the_address_gets_its_bytes() {
    let apis = [
        ("ollama", "post /api/chat ", "/format"),
        (
            "openai",
            "post /v1/chat/completions ",
            "/response_format/json_schema/schema",
        ),
    ];
    for (runtime, line, form) in apis {
        let (address, model) = (accepting(5), model(&[RAGGED]));
        let ran = act(&address, runtime, &model, &["Say hi", "--cut-to-fit"]).expect(0, "accepted");
        assert_eq!(ran.json(), json!({"stored": 1}));

        let (asked, posted) = (&model.posts()[0], &address.posts()[0]);
        assert_eq!(posted.body, RAGGED.as_bytes());
        assert!(posted.head.contains("gpt-form: abc") && !posted.head.contains("test-key"));
        assert!(asked.head.starts_with(line));
        assert!(!asked.head.contains("test-key"));
        let asked = asked.json();
        assert_eq!(asked.pointer(form), Some(&note_form(5)));
        assert_eq!(
            (&asked["model"], asked.get("tools")),
            (&json!("first"), None)
        );
        let said = |index: usize| asked["messages"][index]["content"].as_str().unwrap();
        assert!(said(0).starts_with("Leave a note.") && said(0).contains("What to say."));
        // Some templates refuse two turns in a row from one side.
        assert_eq!(said(1), "Anyone here?\n\nSay hi");
    }
}

/// `note_form(5)`, with room past its bounds.
pub fn roomy_note() -> serde_json::Value {
    let mut form = note_form(5);
    let description = "What to say.\n\nMust have 1 to 5 characters.";
    form["properties"]["text"] =
        json!({"type": "string", "description": description, "maxLength": 21});
    form
}

#[test]
fn the_model_has_room_to_overrun_a_bound() {
    let model = model(&[RAGGED]);
    act(&accepting(5), "ollama", &model, &[]).expect(0, "accepted");
    assert_eq!(model.posts()[0].json()["format"], roomy_note());

    let scratch = Scratch::new();
    let url = accepting(5).url;
    let view = |more: &[&str]| {
        let args = [&["view", &url, "--for", "ollama", "--reshape"], more].concat();
        scratch.run(&args).expect(0, "").json()
    };
    assert_eq!(
        [view(&[]), view(&["--cut-to-fit"])],
        [roomy_note(), note_form(5)]
    );
}

#[test]
fn a_key_goes_to_an_endpoint_only_by_name() {
    let model = model(&[RAGGED]);
    act(
        &accepting(5),
        "openai",
        &model,
        &["--key-env", "OPENAI_API_KEY"],
    )
    .expect(0, "accepted");
    assert!(model.posts()[0].head.contains("bearer test-key"));
    act(
        &accepting(5),
        "openai",
        &model,
        &["--key-env", "NO_SUCH_KEY"],
    )
    .expect(2, "is not set");
}

#[test]
fn the_model_may_try_again_a_bounded_number_of_times() {
    let (address, learns) = (accepting(5), model(&[r#"{"text":"far too long"}"#, RAGGED]));
    act(&address, "ollama", &learns, &[]).expect(0, "try 2 of 3");
    let complaint = learns.posts()[1].json()["messages"][3]["content"].to_string();
    assert!(
        complaint.contains("/text") && complaint.contains('5'),
        "{complaint}"
    );
    assert_eq!(address.posts().len(), 1);

    let (address, stubborn) = (accepting(5), model(&["{\"text\":"]));
    act(&address, "ollama", &stubborn, &["--tries", "2"]).expect(1, "nothing was posted");
    assert_eq!((stubborn.posts().len(), address.posts().len()), (2, 0));
}

#[test]
fn a_bound_that_would_crash_the_runtime_is_kept_from_it() {
    for runtime in ["ollama", "openai"] {
        let model = model(&[RAGGED]);
        act(&accepting(5000), runtime, &model, &[]).expect(0, "accepted");
        assert!(!model.posts()[0].json().to_string().contains("maxLength"));
    }
}

#[test]
fn a_dry_run_prints_the_bytes_and_posts_nothing() {
    let address = accepting(5);
    let ran = act(&address, "ollama", &model(&[RAGGED]), &["--dry-run"]).expect(0, "not posted");
    assert_eq!((ran.out.as_str(), address.posts().len()), (RAGGED, 0));
}

#[test]
fn only_200_is_acceptance_and_no_post_is_sent_twice() {
    let answers = [
        (
            reply("204 No Content", ""),
            1,
            "204 No Content is a refusal",
        ),
        (reply("412 Precondition Failed", ""), 1, "form has changed"),
        (
            reply("422 Unprocessable", r#"{"detail":"no"}"#),
            1,
            "detail",
        ),
        (reply("201 Created", "{}"), 2, "not sent again"),
        (
            reply("307 Moved\r\nlocation: /again", ""),
            2,
            "not followed",
        ),
        (reply("503 Busy", ""), 2, "not sent again"),
        (String::new(), 2, "may or may not"),
    ];
    for (answer, code, words) in answers {
        let (address, model) = (
            Mock::address(arrival(note_form(5)), answer),
            model(&[RAGGED]),
        );
        act(&address, "ollama", &model, &[]).expect(code, words);
        assert_eq!((address.posts().len(), model.posts().len()), (1, 1));
    }
}

#[test]
fn a_file_is_checked_and_then_posted_as_it_is() {
    let address = accepting(5);
    let scratch = Scratch::new().with("good", RAGGED).with("bad", "{}");
    scratch
        .run(&["act", &address.url, "--body", "bad"])
        .expect(1, "bad:1:2");
    let report = scratch
        .run(&["act", &address.url, "--body", "good", "--json"])
        .expect(0, "")
        .json();
    assert_eq!(
        report,
        json!({"outcome": "accepted", "body": RAGGED, "status": 200, "reply": {"stored": 1}})
    );
    assert_eq!(address.posts().len(), 1);
    assert_eq!(address.posts()[0].body, RAGGED.as_bytes());
}

#[test]
fn a_stranger_s_words_stay_text() {
    let message = json!({"role": "tool", "content": "x", "images": ["y"], "tool_calls": []});
    let arrival = json!({"p": "\x1b[2J", "m": [message], "s": note_form(5), "tools": [{}]});
    let (address, model) = (
        Mock::address(arrival, reply("200 OK", "\x1b[2J\r")),
        model(&[RAGGED]),
    );
    let ran = act(&address, "ollama", &model, &[]).expect(0, r"\u001b[2J");
    assert!(!(ran.out + &ran.err).contains(['\x1b', '\r']));
    assert_eq!(
        model.posts()[0].json()["messages"][1],
        json!({"role": "user", "content": "x\n\nWrite your contribution now, as JSON."})
    );
}

#[test]
fn a_model_s_trouble_is_told() {
    let broken = Mock::start(|_| reply("404 Not Found", r#"{"error":"model not found"}"#));
    act(&accepting(5), "ollama", &broken, &[]).expect(2, "model not found");
    let slow = Mock::start(|_| {
        std::thread::sleep(std::time::Duration::from_secs(5));
        String::new()
    });
    act(
        &accepting(5),
        "ollama",
        &slow,
        &["--model", "m", "--timeout", "1"],
    )
    .expect(2, "no body in 1 s");
}
