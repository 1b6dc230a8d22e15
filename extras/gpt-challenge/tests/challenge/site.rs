//! The guarded site that the server's tests visit.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::routing::{any, get};
use gpt_challenge::ed25519::{Signer, TrustedKeys};
use gpt_challenge::server::*;
use gpt_challenge::wire::{EvidenceClass, InputData, Receipt, Sensitivity};
use gpt_runtime::Form;
use serde_json::{Value, json};

use crate::raw::{Peer, listen};

pub const TERRAIN: &str = "https://atlas.example/tasks/terrain/v1";

#[derive(Debug, PartialEq, Form)]
#[form(root, rename_all = "snake_case")]
pub enum Use {
    Study,
    Resale,
}

#[derive(Debug, Form)]
#[form(root)]
#[expect(dead_code, reason = "it is only printed")]
struct Tags(#[form(items = 1..=3, len = 1..=4)] Vec<String>);

#[derive(Debug, Form)]
#[form(root, rename_all = "snake_case")]
enum Terrain {
    Wet,
    Dry,
}

pub fn study() -> Value {
    json!({"use": "study"})
}

/// The key that the site trusts for `class`.
pub fn signer(class: EvidenceClass) -> Signer {
    Signer::new(&[class as u8; 32])
}

fn trusted() -> TrustedKeys {
    use EvidenceClass::*;
    let classes = [
        SelfAsserted,
        ClientSigned,
        Delegated,
        IndependentlyVerified,
        ThirdPartyAttested,
    ];
    classes.into_iter().fold(TrustedKeys::new(), |keys, class| {
        let mut descriptor = Descriptor::new(class);
        descriptor.claimant = Some("ada".into());
        keys.trust(signer(class).public_key(), descriptor).unwrap()
    })
}

/// A verifier whose authority cannot be reached.
struct Offline;

impl Verifier for Offline {
    async fn verify(&self, _: Claim<'_>) -> Result<Option<Descriptor>, Unavailable> {
        Err(Unavailable::new("offline"))
    }
}

/// Makes a setting for each profile of proof.
pub fn profiles() -> [fn(IssuerBuilder) -> IssuerBuilder; 2] {
    [
        |issuer| issuer,
        |issuer| issuer.signed_proofs(Keyring::new(&[7; 32])),
    ]
}

pub async fn start() -> Peer {
    start_with(|issuer| issuer).await
}

pub async fn start_with(configure: impl FnOnce(IssuerBuilder) -> IssuerBuilder) -> Peer {
    let (listener, peer) = listen().await;
    let app = router(&configure(builder(&peer.origin)).build().unwrap());
    let app = app.into_make_service_with_connect_info::<SocketAddr>();
    tokio::spawn(async { axum::serve(listener, app).await });
    peer
}

pub fn builder(origin: &str) -> IssuerBuilder {
    Issuer::builder(origin)
        .submission_rate(0)
        .principal(|request| {
            let credentials = request.headers.get("authorization")?.to_str().ok()?;
            credentials.strip_prefix("Bearer ").map(str::to_owned)
        })
}

pub fn router(issuer: &Issuer) -> Router {
    let purpose = Draft::<Use>::declaration("use", "How will the map be used?")
        .reason("Resale needs a licence.")
        .sensitivity(Sensitivity::Internal)
        .retention("P30D");
    let purpose = issuer.question(purpose).unwrap();
    let tags = issuer
        .question(Draft::<Tags>::declaration("tags", "Tags?").optional())
        .unwrap();
    let label = Draft::<Terrain>::task("label", "Label it.", TERRAIN, Duration::from_millis(200));
    let label = issuer.question(label).unwrap();
    let delegated = [EvidenceClass::Delegated];
    let mandate = |message| Draft::evidence("mandate", message, delegated);
    let consent = Draft::approval("consent", "May it?", delegated)
        .out_of_band("https://atlas.example/consent/{challenge_id}")
        .verifier(trusted());
    let consent = issuer.question(consent).unwrap();
    let checked = issuer
        .question(mandate("Show a mandate.").verifier(trusted()))
        .unwrap();
    let unchecked = issuer.question(mandate("Nobody checks.")).unwrap();
    let offline = issuer
        .question(mandate("Nobody is in.").verifier(Offline))
        .unwrap();
    let dunes = label.with_input(InputData::new("text/plain", "dunes"));

    let licence = issuer.guard(async move |visit: Visit| {
        Ok(match visit.answers().get(purpose).await? {
            None => Verdict::ask(Ask::from(purpose).detail("Say why.")),
            Some(answer) if answer.value == Use::Resale => Verdict::Refuse,
            Some(_) if visit.answers().has(tags) => Verdict::Allow,
            Some(_) => Verdict::ask(tags),
        })
    });
    let members = issuer.guard(async move |visit: Visit| {
        let sign_in = http::Response::builder()
            .status(401)
            .header("www-authenticate", "Bearer");
        Ok(match visit.principal() {
            None => Verdict::Reply(sign_in.body("sign in".into()).unwrap()),
            Some("mallory") => Verdict::Refuse,
            Some("root") => Verdict::Allow,
            Some(_) => Verdict::ask(purpose),
        })
    });

    let echo = any(async |body: String| ([("cache-control", "max-age=60")], format!("map{body}")));
    let guarded = |guard: Guard| echo.clone().layer(guard);
    let receipt = |question: Question<Receipt>| show(question).layer(issuer.require(question));
    let nested = Router::new().route("/maps", guarded(issuer.require(purpose)));
    Router::new()
        .route("/maps", guarded(issuer.require(purpose)))
        .route("/purpose", show(purpose).layer(issuer.require(purpose)))
        .route("/tags", show(tags).layer(issuer.require(purpose.and(tags))))
        .route("/task", show(label).layer(issuer.require(dunes.clone())))
        .route("/evidence", receipt(checked))
        .route("/unchecked", receipt(unchecked))
        .route("/offline", receipt(offline))
        .route("/approval", receipt(consent))
        .route(
            "/all",
            guarded(issuer.require(purpose.and(tags).and(checked).and(consent).and(dunes))),
        )
        .route("/licence", show(purpose).layer(licence))
        .route("/members", guarded(members))
        .route("/clash", guarded(issuer.require(checked.and(unchecked))))
        .route("/unguarded", show(purpose))
        .route("/act", guarded(issuer.require(purpose).acts::<Tags>()))
        .nest("/old", nested.clone())
        .nest("/new", nested)
        .route_service(SUBMISSION_ROUTE, issuer.submissions())
}

/// A handler that tells what it was given.
fn show<T: std::fmt::Debug + 'static>(question: Question<T>) -> axum::routing::MethodRouter {
    get(async move |answers: Answers| {
        let answer = answers.get(question).await?.map(
            |Answer {
                 value,
                 descriptor,
                 input,
                 ..
             }| {
                json!({"value": format!("{value:?}"), "descriptor": descriptor, "input": input})
            },
        );
        let told = json!({"answer": answer, "declined": answers.declined(question)});
        Ok::<_, Unavailable>(told.to_string())
    })
}

/// A store that can be switched off, and that yields before it redeems so that races are close.
#[derive(Clone, Default)]
pub struct Flaky {
    inner: MemoryStore,
    down: Arc<AtomicBool>,
}

impl Flaky {
    pub fn set_down(&self, down: bool) {
        self.down.store(down, Ordering::SeqCst);
    }

    fn up(&self) -> Result<&MemoryStore, Unavailable> {
        if self.down.load(Ordering::SeqCst) {
            Err(Unavailable::new("down"))
        } else {
            Ok(&self.inner)
        }
    }
}

impl Store for Flaky {
    async fn issue(&self, challenge: Record<'_>) -> Result<(), Unavailable> {
        self.up()?.issue(challenge).await
    }

    async fn challenge(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        self.up()?.challenge(id).await
    }

    async fn redeem(&self, id: &str, decision: Record<'_>) -> Result<bool, Unavailable> {
        tokio::time::sleep(Duration::from_millis(20)).await;
        self.up()?.redeem(id, decision).await
    }

    async fn decision(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        self.up()?.decision(id).await
    }
}
