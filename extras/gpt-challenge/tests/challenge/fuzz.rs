//! Seeded mutation of headers, proofs, submissions and challenges. For a longer run, set
//! `FUZZ_CASES` (for each test) and `FUZZ_SEED`.

use std::collections::BTreeMap;

use axum::Router;
use axum::body::{Body, to_bytes};
use fastrand::Rng;
use gpt_challenge::wire::Challenge;
use http::{HeaderValue, Request, Response};
use serde_json::{Value, json};
use tower_service::Service;

use crate::mock::{self, Mock};
use crate::raw::{PROBLEM, submission, submission_path};
use crate::site::{self, study};

const PIECES: &[&str] = &[
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    ";",
    "=",
    " ",
    "\t",
    "(",
    ")",
    ".",
    "-",
    "2",
    "v",
    "é",
    "\\u0000",
    "\\ud800",
    "null",
    "1e999",
    "\"use\":1,",
    "\"declined\":[\"use\"],",
    "ip1.",
    "ip2.",
];

fn cases() -> (usize, Rng) {
    let number =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    (
        number("FUZZ_CASES", 2_000) as usize,
        Rng::with_seed(number("FUZZ_SEED", 1)),
    )
}

fn mutate(rng: &mut Rng, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..=3) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..4));
        let new = match rng.u8(..10) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[start..end].repeat(rng.usize(..200)),
            3 | 4 => bytes[start..end]
                .iter()
                .map(|byte| byte ^ (1 << rng.u8(..7)))
                .collect(),
            _ => PIECES[rng.usize(..PIECES.len())].into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Puts an odd value somewhere in `json`. Unlike most changes of bytes, this leaves it JSON.
fn graft(rng: &mut Rng, json: &mut Value) {
    let children: Vec<_> = match json {
        Value::Object(members) => members.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = rng.choice(children).filter(|_| rng.u8(..8) > 0) {
        return graft(rng, child);
    }
    let odd = json!([null, true, 0, -1, 1e300, u64::MAX, "", "\u{1b}", "resale", [], [[]], {}, {"type": 1}]);
    *json = rng.choice(odd.as_array().unwrap()).unwrap().clone();
}

fn mutate_json(rng: &mut Rng, mut json: Value) -> Vec<u8> {
    if rng.bool() {
        return mutate(rng, json.to_string().as_bytes());
    }
    graft(rng, &mut json);
    json.to_string().into()
}

/// The site without sockets, which would take most of the time.
struct Direct(Router);

impl Direct {
    fn new(profile: usize) -> Self {
        let builder = site::profiles()[profile](site::builder("https://atlas.example"));
        Self(site::router(&builder.status_430(true).build().unwrap()))
    }

    async fn call(&mut self, request: http::request::Builder, body: Vec<u8>) -> Response<Value> {
        let reply = self
            .0
            .call(request.body(Body::from(body)).unwrap())
            .await
            .unwrap();
        let (parts, body) = reply.into_parts();
        let body = serde_json::from_slice(&to_bytes(body, usize::MAX).await.unwrap());
        Response::from_parts(parts, body.unwrap_or_default())
    }

    async fn challenge(&mut self, target: &str) -> Value {
        self.call(Request::get(target), Vec::new()).await.body()["challenge"].clone()
    }

    async fn submit(&mut self, challenge: &Value, body: Vec<u8>) -> Response<Value> {
        let request = Request::post(submission_path(challenge));
        self.call(
            request.header("content-type", "application/crap-response+json"),
            body,
        )
        .await
    }
}

#[tokio::test]
async fn a_changed_proof_or_header_gets_a_challenge() {
    let (cases, mut rng) = cases();
    for profile in 0..2 {
        let mut site = Direct::new(profile);
        let challenge = site.challenge("/maps").await;
        let accepted = site
            .submit(
                &challenge,
                submission(&challenge, study()).to_string().into(),
            )
            .await;
        let proof = &accepted.headers()["input-proof"];
        for _ in 0..cases / 2 {
            let mut header = |original| HeaderValue::from_bytes(&mutate(&mut rng, original));
            let (Ok(changed), Ok(opt_in)) =
                (header(proof.as_bytes()), header(b"x=(1 :YQ==:), v=2;a"))
            else {
                continue;
            };
            let request = Request::get("/maps").header("input-proof", &changed);
            let reply = site
                .call(request.header("accept-input-required", &opt_in), Vec::new())
                .await;
            if changed == proof {
                continue;
            }
            assert_eq!(reply.body()["type"], PROBLEM, "{changed:?}");
            assert_eq!(reply.body()["challenge"]["round"], 1);
            let says_v = opt_in.as_bytes().windows(2).any(|pair| pair == b"v=");
            assert!(
                reply.status() == 403 || (reply.status() == 430 && says_v),
                "{opt_in:?}"
            );
        }
    }
}

/// The status that a submission for `/tags` is due, worked out from a JSON tree.
fn expected_status(challenge: &Value, body: &[u8]) -> Option<u16> {
    if gpt_runtime::check_json(body, 100).is_err() {
        return Some(400);
    }
    // A number beyond `f64` is JSON, but has no tree.
    let body: Value = serde_json::from_slice(body).ok()?;
    let declined = body["declined"].as_array().cloned();
    let declined = declined.or(body["declined"].is_null().then(Vec::new));
    let has_strings = ["challenge_id", "request_state", "response_id"]
        .iter()
        .all(|name| body[name].is_string());
    let (true, Some(answers), Some(declined)) = (
        has_strings,
        body["input_responses"].as_object(),
        declined.filter(|ids| ids.iter().all(Value::is_string)),
    ) else {
        return Some(400);
    };
    let answer = |id: &str| answers.get(id).filter(|_| !declined.contains(&json!(id)));
    let is_ours = body["challenge_id"] == challenge["id"]
        && body["request_state"] == challenge["request_state"];
    if !is_ours || answer("use").is_none() {
        return Some(403);
    }
    let fits = challenge["input_requests"]
        .as_array()?
        .iter()
        .all(|request| {
            let answer = answer(request["id"].as_str().unwrap());
            answer
                .is_none_or(|answer| jsonschema::draft202012::is_valid(&request["schema"], answer))
        });
    Some(if fits { 204 } else { 422 })
}

#[tokio::test]
async fn a_changed_submission_gets_the_specified_status() {
    let (cases, mut rng) = cases();
    let mut site = Direct::new(0);
    let mut challenge = site.challenge("/tags").await;
    let mut counts = BTreeMap::new();
    for _ in 0..cases {
        let mut body = submission(&challenge, json!({"use": "study", "tags": ["ab", "c"]}));
        body["declined"] = json!(["other"]);
        let body = mutate_json(&mut rng, body);
        let status = site
            .submit(&challenge, body.clone())
            .await
            .status()
            .as_u16();
        let expected = expected_status(&challenge, &body);
        let expected = if body.len() > 64 << 10 {
            Some(413)
        } else {
            expected
        };
        assert_eq!(
            status,
            expected.unwrap_or(status),
            "{}",
            String::from_utf8_lossy(&body)
        );
        *counts.entry(status).or_insert(0) += 1;
        if status == 204 {
            challenge = site.challenge("/tags").await;
        }
    }
    counts.remove(&413);
    assert!(counts.keys().eq(&[204, 400, 403, 422]), "{counts:?}");
}

#[tokio::test]
async fn a_changed_receipt_is_refused() {
    let (cases, mut rng) = cases();
    let mut site = Direct::new(0);
    let challenge = site.challenge("/evidence").await;
    let signer = site::signer(gpt_challenge::wire::EvidenceClass::Delegated);
    let receipt = signer.sign(
        &serde_json::from_str(&challenge.to_string()).unwrap(),
        "mandate",
    );
    // Fewer, as checking a signature is slow in a debug build.
    for _ in 0..cases / 10 {
        let proof =
            String::from_utf8_lossy(&mutate(&mut rng, receipt.proof.as_bytes())).into_owned();
        if proof != receipt.proof && proof.len() < 10_000 {
            let answers = json!({"mandate": {"proof_type": receipt.proof_type, "proof": proof}});
            let body = submission(&challenge, answers).to_string();
            assert_eq!(
                site.submit(&challenge, body.into()).await.status(),
                403,
                "{proof}"
            );
        }
    }
}

fn with_every_kind(problem: &mut Value) {
    let requests = ["evidence", "approval", "task"].map(|kind| {
        let mut request = mock::request(kind);
        (request["id"], request["required"]) = (json!(kind), json!(false));
        request
    });
    problem["challenge"]["input_requests"]
        .as_array_mut()
        .unwrap()
        .extend(requests);
}

#[test]
fn a_changed_challenge_is_read_or_rejected_in_one_line() {
    let (cases, mut rng) = cases();
    let mut problem = mock::problem("https://atlas.example");
    with_every_kind(&mut problem);
    let mut read = 0;
    for _ in 0..cases {
        match Challenge::from_problem(&mutate_json(&mut rng, problem.clone())) {
            Ok(None) => {}
            Ok(Some(challenge)) => {
                let again = json!({"type": PROBLEM, "challenge": challenge}).to_string();
                assert_eq!(
                    Challenge::from_problem(again.as_bytes()),
                    Ok(Some(challenge))
                );
                read += 1;
            }
            Err(fault) => assert!(!fault.to_string().contains(char::is_control), "{fault:?}"),
        }
    }
    assert!(0 < read && read < cases);
}

#[tokio::test]
async fn the_client_survives_a_changed_challenge() {
    let (cases, mut rng) = cases();
    // Each case has a server of its own, which lasts until the test ends.
    for _ in 0..(cases / 20).min(200) {
        let mock = Mock::start(|script| {
            with_every_kind(&mut script.problem);
            graft(&mut rng, &mut script.problem["challenge"]["input_requests"]);
        })
        .await;
        match mock.visit(mock::student()).await {
            Ok(reply) => assert_eq!((reply.status().as_u16(), mock.hits()), (200, 3)),
            Err(error) => assert_eq!(mock.hits(), 1, "{error}"),
        }
    }
}
