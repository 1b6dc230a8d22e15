//! Both sides of a challenge, with every kind of question.

use std::time::Duration;

use axum::{Router, routing::get};
use gpt_challenge::client::{Client, ClientBuilder, Error, Prompt};
use gpt_challenge::ed25519::{PROOF_TYPE, Signer, TrustedKeys};
use gpt_challenge::server::{
    Answer, Answers, Ask, Claim, Descriptor, Draft, Guard, Issuer, IssuerBuilder, Keyring,
    MemoryStore, Question, RedisStore, SUBMISSION_ROUTE, SetupError, Submissions, Unavailable,
    Verdict, Verifier, Visit,
};
use gpt_challenge::wire::{
    self, Actor, Binding, Challenge, Continuation, DeclineCode, EvidenceClass, InputData,
    Interaction, Kind, Receipt, Sensitivity,
};
use gpt_runtime::Form;

use crate::request::send;

const TASK: &str = "https://atlas.example/tasks/count/v1";

#[derive(Debug, PartialEq, Form)]
#[form(root, rename_all = "snake_case")]
enum Use {
    Study,
    Resale,
}

#[derive(Debug, Form)]
#[form(root)]
struct Count(#[form(range = ..=99)] u8);

struct Stamps;

impl Verifier for Stamps {
    fn proof_types(&self) -> Vec<String> {
        vec!["stamp".into()]
    }

    async fn verify(&self, claim: Claim<'_>) -> Result<Option<Descriptor>, Unavailable> {
        let mut descriptor = Descriptor::new(EvidenceClass::ThirdPartyAttested);
        descriptor.claimant = Some(claim.request.id.clone());
        Ok((claim.receipt.proof == claim.challenge.id).then_some(descriptor))
    }
}

fn site(issuer: &Issuer) -> Result<Router, SetupError> {
    let purpose: Question<Use> = issuer.question(
        Draft::declaration("use", "What for?")
            .reason("Resale is not licensed.")
            .sensitivity(Sensitivity::Public)
            .retention("P30D")
            .actor(Actor::Client)
            .binding(Binding::None),
    )?;
    let age = issuer.question(Draft::<Count>::declaration("age", "How old?").optional())?;
    let count = issuer.question(Draft::<Count>::task(
        "count",
        "Count.",
        TASK,
        Duration::from_secs(30),
    ))?;
    let stamp = Draft::evidence("stamp", "Show it.", [EvidenceClass::ThirdPartyAttested]);
    let stamp = issuer.question(stamp.verifier(Stamps))?;
    let delegated = Descriptor::new(EvidenceClass::Delegated);
    let consent = issuer.question(
        Draft::approval("consent", "May it?", [EvidenceClass::Delegated])
            .out_of_band("https://atlas.example/consent/{challenge_id}")
            .verifier(TrustedKeys::new().trust(Signer::new(&[1; 32]).public_key(), delegated)?),
    )?;

    let guard: Guard = issuer.guard(async move |visit: Visit| {
        assert!(visit.body().is_empty() && visit.principal() == Some("ada"));
        if visit.request().uri.query().is_some() {
            return Ok(Verdict::Reply(axum::http::Response::new(
                "elsewhere".into(),
            )));
        }
        Ok(match visit.answers().get(purpose).await? {
            None => Verdict::ask(purpose.and(age).detail("Say why.")),
            Some(answer) if answer.value == Use::Resale => Verdict::Refuse,
            Some(_) if visit.answers().has(count) => Verdict::Allow,
            Some(_) => {
                let task = count.with_input(InputData::new("text/plain", "abc"));
                Verdict::Ask(Ask::from(stamp).and(consent).and(task))
            }
        })
    });
    let maps = get(async move |answers: Answers| {
        let Answer {
            value,
            descriptor,
            input,
            ..
        } = answers.get(count).await?.unwrap();
        assert_eq!(descriptor.class, EvidenceClass::SelfAsserted);
        let claimant = answers.get(stamp).await?.unwrap().descriptor.claimant;
        let told = (
            value.0,
            input.unwrap().content,
            claimant,
            answers.declined(age),
            answers.rounds(),
        );
        Ok::<_, Unavailable>(format!("{told:?}"))
    });
    let submissions: Submissions = issuer.submissions();
    let acts = axum::routing::any(async || "open").layer(issuer.require(purpose).acts::<Count>());
    Ok(Router::new()
        .route("/maps", maps.route_layer(guard))
        .route("/acts", acts)
        .route_service(SUBMISSION_ROUTE, submissions))
}

fn issuer(origin: &str) -> IssuerBuilder {
    let keys = Keyring::new(&[2; 32]);
    keys.accept(&[3; 32]);
    keys.sign_with(&[3; 32]);
    assert!(keys.retire(&[2; 32]));
    Issuer::builder(origin)
        .store(MemoryStore::new(1 << 20))
        .signed_proofs(keys)
        .principal(|_| Some("ada".into()))
        .status_430(false)
        .challenge_lifetime(Duration::from_secs(600))
        .proof_lifetime(Duration::from_secs(600))
        .max_rounds(2)
        .max_body(1000)
        .max_submission(10_000)
        .read_timeout(Duration::from_secs(60))
        .submission_rate(0)
        .policy_version("v1")
}

#[tokio::test]
async fn a_client_answers_two_rounds() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let app = site(&issuer(&origin).build().unwrap()).unwrap();
    tokio::spawn(async { axum::serve(listener, app).await });
    let fetch = async |policy: ClientBuilder| {
        let client = policy.http(reqwest::Client::builder().no_proxy()).build()?;
        let request = client.http().get(format!("{origin}/maps")).build()?;
        client.execute(request).await
    };

    let willing = Client::builder()
        .review(|challenge| challenge.max_rounds == 2)
        .answer("use", "study")
        .declarations(async |_: Prompt| None)
        .evidence(async |prompt: Prompt| Some(Receipt::new("stamp", &prompt.challenge().id)))
        .approvals(async |prompt: Prompt| {
            let receipt = Signer::new(&[1; 32]).sign(prompt.challenge(), &prompt.request().id);
            (receipt.proof_type == PROOF_TYPE).then_some(receipt)
        })
        .task(TASK, async |prompt: Prompt| {
            Some(prompt.request().input_data.as_ref()?.content.len().into())
        })
        .task_budget(Duration::from_secs(60))
        .never_disclose("hunter2")
        .max_rounds(2);
    let told = fetch(willing).await.unwrap().text().await.unwrap();
    assert_eq!(told, r#"(3, "abc", Some("stamp"), true, 2)"#);

    let resale = fetch(Client::builder().answer("use", "resale")).await;
    assert_eq!(resale.unwrap().status(), 403);
    let wrong = fetch(Client::builder().answer("use", "fun")).await;
    assert!(matches!(wrong, Err(Error::BadAnswer { errors, .. }) if errors[0].path == "/use"));
    let hasty = fetch(Client::builder().answer("use", "study").max_rounds(1)).await;
    assert!(matches!(hasty, Err(Error::TooManyRounds(1))));
    let silent = fetch(Client::builder()).await;
    assert!(matches!(silent, Err(Error::Declined { inputs, .. }) if inputs[0].0 == "use"));
}

#[tokio::test]
async fn a_challenge_on_the_wire() {
    let issuer = issuer("https://atlas.example").build().unwrap();
    let app = site(&issuer).unwrap();
    assert_eq!(send(&app, "GET /maps?old", &[], "").await.text, "elsewhere");
    assert_eq!(send(&app, "GET /acts", &[], "").await.text, "open");
    assert_eq!(send(&app, "POST /acts", &[], "100").await.status, 204);
    let reply = send(&app, "POST /acts", &[], "1").await;
    assert!(reply.status == 403 && reply.json()["type"] == wire::PROBLEM_TYPE);

    let challenge = Challenge::from_problem(reply.text.as_bytes())
        .unwrap()
        .unwrap();
    assert_eq!(
        issuer.challenge(&challenge.id).await.unwrap().as_ref(),
        Some(&challenge)
    );
    assert!(challenge.issuer == issuer.origin() && challenge.issued_at < challenge.expires_at);
    assert_eq!(
        (challenge.round, challenge.policy_version.as_deref()),
        (1, Some("v1"))
    );
    assert_eq!(challenge.continuation, Continuation::RetryOriginalRequest);
    assert_eq!(
        challenge.submission.content_type,
        wire::SUBMISSION_MEDIA_TYPE
    );
    let wire::Scope {
        method,
        target,
        has_content,
        ..
    } = &challenge.scope;
    assert!(method == "POST" && target == "https://atlas.example/acts" && *has_content);
    let request: &wire::InputRequest = &challenge.input_requests[0];
    assert_eq!(
        (request.kind, request.interaction),
        (Kind::Declaration, Interaction::Inline)
    );
    let schema: &wire::Schema = request.answer_schema().unwrap();
    assert_eq!(schema.as_value()["enum"][1], "resale");
    let headers = [
        wire::ACCEPT_INPUT_REQUIRED,
        wire::INPUT_PROOF,
        wire::CHALLENGE_ID,
    ];
    assert_eq!(
        headers,
        ["accept-input-required", "input-proof", "challenge-id"]
    );
    assert_eq!(
        serde_json::to_value(DeclineCode::OverBudget).unwrap(),
        "over-budget"
    );
}

#[test]
fn a_redis_store_connects_only_when_it_is_used() {
    assert!(RedisStore::new("not a URL").is_err());
    let store = RedisStore::new("redis://127.0.0.1:1/0")
        .unwrap()
        .prefix("atlas")
        .capacity(1 << 20);
    Issuer::builder("https://atlas.example")
        .store(store.clone())
        .build()
        .unwrap();
}
