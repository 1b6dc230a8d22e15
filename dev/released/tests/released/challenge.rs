//! Both sides of a challenge.

use std::time::Duration;

use axum::{Router, routing::any, routing::get};
use gpt_challenge::client::{Client, Error, Prompt};
use gpt_challenge::ed25519::{Signer, TrustedKeys};
use gpt_challenge::server::{
    Answers, Descriptor, Draft, Issuer, IssuerBuilder, Keyring, MemoryStore, RedisStore,
    SUBMISSION_ROUTE, SetupError, Unavailable, Verdict, Verifier, Visit,
};
use gpt_challenge::wire::{EvidenceClass::Delegated, Receipt};
use gpt_runtime::Form;

use crate::{Outcome, request::send};

const TASK: &str = "https://atlas.example/tasks/terrain/v1";

#[derive(Debug, PartialEq, Form)]
#[form(root, rename_all = "snake_case")]
enum Use {
    Study,
    Resale,
}

fn site(issuer: &Issuer) -> Result<Router, SetupError> {
    let purpose = Draft::<Use>::declaration("use", "What for?");
    let purpose = issuer.question(purpose.reason("Resale is not licensed.").retention("P30D"))?;
    let guard = issuer.guard(async move |visit: Visit| {
        Ok(match visit.answers().get(purpose).await? {
            None => Verdict::ask(purpose),
            Some(answer) if answer.value == Use::Resale => Verdict::Refuse,
            Some(_) => Verdict::Allow,
        })
    });
    let maps = get(async move |answers: Answers| {
        let value = answers.get(purpose).await?.map(|answer| answer.value);
        Ok::<_, Unavailable>(format!("{} {value:?}", answers.has(purpose)))
    });
    let acts = any(async || "open").layer(issuer.require(purpose).acts::<Use>());
    Ok(Router::new()
        .route("/maps", maps.route_layer(guard))
        .route("/acts", acts)
        .route_service(SUBMISSION_ROUTE, issuer.submissions()))
}

#[tokio::test]
async fn a_client_answers() -> Outcome {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let origin = format!("http://{}", listener.local_addr()?);
    let app = site(&Issuer::builder(&origin).build()?)?;
    assert_eq!(send(&app, "GET /acts", &[], "").await.text, "open");
    assert_eq!(send(&app, "POST /acts", &[], "1").await.status, 204);
    assert_eq!(
        send(&app, "POST /acts", &[], r#""study""#).await.status,
        403
    );

    tokio::spawn(async { axum::serve(listener, app).await });
    let fetch = async |client: Client| {
        let request = client.http().get(format!("{origin}/maps")).build()?;
        client.execute(request).await
    };
    let willing = Client::builder()
        .review(|challenge| challenge.issuer.starts_with("http://127.0.0.1"))
        .answer("use", "study")
        .approvals(async |prompt: Prompt| prompt.request().url.as_ref().and(None::<Receipt>))
        .task(TASK, async |_| Some("dry".into()))
        .task_budget(Duration::from_secs(1))
        .never_disclose("hunter2");
    assert_eq!(
        fetch(willing.build()?).await?.text().await?,
        "true Some(Study)"
    );
    let resale = Client::builder().answer("use", "resale").build()?;
    assert_eq!(fetch(resale).await?.status(), 403);
    let silent = fetch(Client::builder().build()?).await;
    assert!(matches!(silent, Err(Error::Declined { .. })));
    Ok(())
}

#[expect(dead_code, reason = "it has only to compile")]
async fn settings_and_questions(
    builder: IssuerBuilder,
    keys: Keyring,
    verifier: impl Verifier,
    _: (MemoryStore, RedisStore),
) -> Outcome {
    let issuer = builder
        .signed_proofs(keys)
        .principal(|_| Some("ada".into()))
        .max_rounds(2)
        .max_body(1000)
        .max_submission(10_000)
        .read_timeout(Duration::from_secs(60))
        .submission_rate(0)
        .build()?;
    let public_key = Signer::new(&[1; 32]).public_key();
    issuer.question(
        Draft::approval("consent", "May it?", [Delegated])
            .out_of_band("https://atlas.example/consent/{challenge_id}")
            .verifier(TrustedKeys::new().trust(public_key, Descriptor::new(Delegated))?),
    )?;
    issuer.question(Draft::evidence("stamp", "Show it.", [Delegated]).verifier(verifier))?;
    let task = issuer.question(Draft::<Use>::task(
        "sort",
        "Sort it.",
        TASK,
        Duration::from_secs(30),
    ))?;
    let _ = (Draft::<Use>::sensitivity, |input| task.with_input(input));
    issuer.challenge("id").await?;
    Ok(())
}
