//! `probe`, against a real address and against ones that each break a rule.

use std::sync::{Arc, Mutex};

use gpt_runtime::{
    Form, Root,
    http::{Act, Address, Server},
};
use serde_json::{Value, json};

use crate::{
    mock::{Mock, Request, arrival, reply},
    run::Scratch,
};

/// A short note.
#[derive(Form)]
#[form(root)]
pub struct Note {
    /// A few friendly words.
    #[form(len = 1..=30)]
    text: String,
    #[form(range = 1..=5)]
    stars: u8,
}

/// The library's own address, and the bodies that it has accepted.
pub fn real_address() -> (String, Arc<Mutex<Vec<Vec<u8>>>>) {
    let accepted = Arc::new(Mutex::new(Vec::new()));
    let log = accepted.clone();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let server = runtime.block_on(Server::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}/", server.local_addr());
    let address = Address::new("Rate this shop.", async move |act: Act<Note>| {
        log.lock().unwrap().push(act.body.to_vec());
        Ok((act.value.text, act.value.stars))
    });
    std::thread::spawn(move || {
        runtime.block_on(server.serve_until(address, std::future::pending()))
    });
    (url, accepted)
}

/// The exit status, and the ids of the rules with each result.
fn probe(url: &str, more: &[&str], results: &[&str]) -> (i32, String) {
    let ran = Scratch::new().run(&[&["probe", url, "--json"], more].concat());
    let report = ran.json();
    let rules = report["rules"].as_array().unwrap().iter();
    let ids = rules.filter(|rule| results.iter().any(|it| rule["result"] == *it));
    (
        ran.code,
        ids.map(|it| it["id"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" "),
    )
}

#[test]
fn a_real_address_holds_every_rule_and_gets_an_act_only_on_request() {
    let (url, accepted) = real_address();
    let not_held = ["fails", "warns", "skipped"];
    assert_eq!(
        probe(&url, &["--strict"], &not_held),
        (0, "G20 G26".to_owned())
    );
    assert_eq!(accepted.lock().unwrap().len(), 0);
    assert_eq!(probe(&url, &["--act"], &not_held), (0, "G20".to_owned()));
    assert_eq!(accepted.lock().unwrap().len(), 1);
}

/// An address that behaves, but for the requests that `fault` answers.
fn faulty(fault: fn(&Request) -> Option<String>) -> Mock {
    Mock::start(move |request| {
        fault(request).unwrap_or_else(|| match request.is_post() {
            true if Note::check(&request.body).is_ok() => reply("200 OK", "{}"),
            true => reply("204 No Content", ""),
            false => reply(
                "200 OK\r\nset-cookie: seen=1",
                arrival(Note::SCHEMA.parse().unwrap()),
            ),
        })
    })
}

fn accept_if(is_accepted: bool) -> Option<String> {
    is_accepted.then(|| reply("200 OK", "{}"))
}

fn conforms(value: Option<Value>) -> bool {
    value.is_some_and(|it| Note::check(&it.to_string()).is_ok())
}

#[test]
fn each_fault_is_named_by_its_rule() {
    type Fault = fn(&Request) -> Option<String>;
    let faults: [(Fault, i32, &str); 11] = [
        (|_| Some(reply("401 Unauthorized", "")), 1, "G1"),
        (|_| Some(reply("200 OK", r#"{"p":"","m":[]}"#)), 1, "G2"),
        (
            |it| {
                it.head
                    .contains("seen=1")
                    .then(|| reply("200 OK", arrival(json!({}))))
            },
            1,
            "G6",
        ),
        (
            |it| {
                it.head
                    .contains("application/xml")
                    .then(|| reply("406 No", ""))
            },
            1,
            "G8",
        ),
        (
            |_| Some(reply("200 OK", arrival(json!({"type": "text"})))),
            1,
            "G11",
        ),
        (
            |it| {
                let first = serde_json::Deserializer::from_slice(&it.body)
                    .into_iter()
                    .next();
                accept_if(conforms(first.and_then(Result::ok)))
            },
            1,
            "G21 G22",
        ),
        (
            |it| accept_if(conforms(serde_json::from_slice(&it.body).ok())),
            1,
            "G22",
        ),
        (
            |it| accept_if(gpt_runtime::check_json(&it.body, 9).is_ok()),
            1,
            "G23",
        ),
        (
            |it| it.is_post().then(|| reply("400 Bad Request", "why")),
            0,
            "G27",
        ),
        (
            |it| accept_if(it.head.contains("gpt-actor: admin")),
            1,
            "G30",
        ),
        (
            |it| {
                let loose =
                    json!({"oneOf": [{"type": "array", "items": {"$ref": "#"}, "x-max": 3}]});
                Some(if it.is_post() {
                    reply("204 No Content", "")
                } else {
                    reply("200 OK", arrival(loose))
                })
            },
            0,
            "G12 G14 G15 G16",
        ),
    ];
    for (fault, code, ids) in faults {
        assert_eq!(
            probe(&faulty(fault).url, &[], &["fails", "warns"]),
            (code, ids.to_owned())
        );
    }
}

#[test]
fn a_form_whose_unions_nest_deeply_is_probed() {
    let level = |depth: usize| {
        let inner = json!({"$ref": format!("#/$defs/L{}", depth + 1)});
        let branch = |op: &str| {
            json!({
                "type": "object",
                "properties": {"op": {"type": "string", "enum": [op]}, "left": inner},
                "required": ["op", "left"],
                "additionalProperties": false,
            })
        };
        json!({"anyOf": [branch("add"), branch("sub"), branch("mul")]})
    };
    let mut form = level(0);
    for depth in 1..24 {
        form["$defs"][format!("L{depth}")] = level(depth);
    }
    form["$defs"]["L24"] = json!({"type": "boolean"});
    let refusing = Mock::start(move |request| match request.is_post() {
        true => reply("204 No Content", ""),
        false => reply("200 OK", arrival(form.clone())),
    });
    assert_eq!(
        probe(&refusing.url, &[], &["fails", "warns"]),
        (0, String::new())
    );
}

#[test]
fn an_address_elsewhere_needs_a_flag() {
    Scratch::new()
        .run(&["probe", "http://wall.invalid/"])
        .expect(2, "add --remote");
}
