//! What a guard costs: memory under a flood of challenges, and throughput with a valid proof.
//!
//! Run it with `cargo bench -p gpt-challenge`.

use std::error::Error;
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::routing::get;
use gpt_challenge::server::{Draft, Issuer, IssuerBuilder, Keyring, MemoryStore, SUBMISSION_ROUTE};
use gpt_challenge::wire::{Challenge, INPUT_PROOF, SUBMISSION_MEDIA_TYPE};
use gpt_runtime::Form;
use http::Request;
use serde_json::json;
use tower_service::Service;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ORIGIN: &str = "https://atlas.example";
const CONNECTIONS: usize = 32;
const ROUNDS: usize = 101;
const SPELL: Duration = Duration::from_millis(50);

#[derive(Form)]
#[form(root, rename_all = "snake_case")]
enum Use {
    Study,
    Resale,
}

/// The handler does nothing, which is the worst case for the guard's share.
fn site(issuer: IssuerBuilder) -> Result<Router> {
    let issuer = issuer.build()?;
    let purpose = issuer.question(Draft::<Use>::declaration("use", "How will it be used?"))?;
    Ok(Router::new()
        .route("/open", get(async || "map"))
        .route("/maps", get(async || "map").layer(issuer.require(purpose)))
        .route_service(SUBMISSION_ROUTE, issuer.submissions()))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    flood().await?;
    println!("\n| Proof | Unguarded, requests/s | Guarded | Ratio (quartiles) |");
    println!("| --- | --- | --- | --- |");
    throughput(
        "ip2",
        Issuer::builder(ORIGIN).signed_proofs(Keyring::new(&[7; 32])),
    )
    .await?;
    throughput("ip1", Issuer::builder(ORIGIN)).await
}

async fn flood() -> Result<()> {
    let store = MemoryStore::default();
    let mut site = site(Issuer::builder(ORIGIN).store(store.clone()))?;
    println!("| Unanswered challenges | Store, MiB | Process, MiB resident |\n| --- | --- | --- |");
    for sent in 0..=1_000_000 {
        if [0, 10_000, 100_000, 500_000, 1_000_000].contains(&sent) {
            let used = store.used() as f64 / f64::from(1 << 20);
            let resident = resident_mib().map_or("unknown".into(), |mib| format!("{mib:.1}"));
            println!("| {sent} | {used:.1} | {resident} |");
        }
        let request = Request::get(format!("/maps?sheet={sent}")).body(Body::empty())?;
        assert!(
            site.call(request)
                .await?
                .headers()
                .contains_key("challenge-id")
        );
    }
    Ok(())
}

/// Known only on Linux.
fn resident_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    Some(kib.parse::<f64>().ok()? / 1024.0)
}

async fn throughput(profile: &str, issuer: IssuerBuilder) -> Result<()> {
    let mut site = site(issuer)?;
    let proof = earn(&mut site).await?;
    let server = serve(site)?;
    let open = "GET /open HTTP/1.1\r\nHost: atlas.example\r\n\r\n";
    let guarded =
        format!("GET /maps HTTP/1.1\r\nHost: atlas.example\r\nInput-Proof: {proof}\r\n\r\n");

    // The two take turns, so that the machine's drift falls on both alike.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push((load(server, open)?, load(server, &guarded)?));
    }
    let ratio = |(open, guarded): (f64, f64)| guarded / open;
    rounds.sort_by(|a, b| ratio(*a).total_cmp(&ratio(*b)));
    let [low, median, high] = [1, 2, 3].map(|quarter| ratio(rounds[ROUNDS * quarter / 4]));
    let (open, guarded) = rounds[ROUNDS / 2];
    println!("| `{profile}` | {open:.0} | {guarded:.0} | {median:.2} ({low:.2} to {high:.2}) |");
    Ok(())
}

async fn earn(site: &mut Router) -> Result<String> {
    let reply = site
        .call(Request::get("/maps").body(Body::empty())?)
        .await?;
    let problem = to_bytes(reply.into_body(), usize::MAX).await?;
    let challenge = Challenge::from_problem(&problem)?.ok_or("no challenge")?;
    let submission = json!({
        "challenge_id": challenge.id,
        "request_state": challenge.request_state,
        "response_id": "rsp_01",
        "input_responses": {"use": "study"},
    });
    let request =
        Request::post(challenge.submission.target).header("content-type", SUBMISSION_MEDIA_TYPE);
    let reply = site.call(request.body(submission.to_string())?).await?;
    Ok(reply
        .headers()
        .get(INPUT_PROOF)
        .ok_or("no proof")?
        .to_str()?
        .to_owned())
}

/// Serves on loopback, from one thread of its own.
fn serve(site: Router) -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let server = async { axum::serve(tokio::net::TcpListener::from_std(listener)?, site).await };
    std::thread::spawn(move || runtime.block_on(server));
    Ok(address)
}

/// Requests a second, with one in flight on each connection. The client only writes and reads, so
/// that the server sets the pace. It never sleeps, or the server would pay for waking it.
fn load(server: SocketAddr, request: &str) -> Result<f64> {
    let mut streams = Vec::new();
    for _ in 0..CONNECTIONS {
        let mut stream = TcpStream::connect(server)?;
        stream.write_all(request.as_bytes())?;
        stream.set_nonblocking(true)?;
        streams.push(stream);
    }
    let (start, mut served, mut reply) = (Instant::now(), 0, [0; 4096]);
    while start.elapsed() < SPELL {
        for stream in &mut streams {
            let length = match stream.read(&mut reply) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                read => read?,
            };
            assert!(
                reply.starts_with(b"HTTP/1.1 200") && reply[..length].ends_with(b"\r\n\r\nmap")
            );
            stream.write_all(request.as_bytes())?;
            served += 1;
        }
    }
    Ok(f64::from(served) / start.elapsed().as_secs_f64())
}
