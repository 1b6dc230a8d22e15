//! Compares an Action call with a bare axum handler, in one run.
//!
//! `cargo run --release -p gpt-tools --example action_throughput`

use std::{
    error::Error,
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    thread,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    body::{Body, Bytes},
    routing::post,
};
use gpt_runtime::Form;
use gpt_tools::{BearerTokens, Call, Caller, Tool, Toolbox};
use serde::{Deserialize, Serialize};
use tokio::{net::TcpListener, runtime};
use tower::ServiceExt;

const ROUNDS: usize = 15;
const ROUND: Duration = Duration::from_millis(400);
const CONNECTIONS: usize = 32;

const PATH: &str = "/api/actions/find_notes";
const TOKEN: &str = "0123456789abcdef0123456789abcdef";
const BODY: &str = r#"{"word":"green tea","tags":["kitchen","shopping"],"limit":3}"#;
const REPLY: &str = r#"{"success":true,"output":{"ids":[9,10,11]}}"#;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Form, Deserialize)]
#[form(root)]
struct Search {
    #[form(len = 1..=40)]
    word: String,
    #[form(items = ..=8, len = 1..=24)]
    tags: Vec<String>,
    #[form(range = 1..=50)]
    limit: u8,
}

#[derive(Serialize)]
struct Found {
    ids: Vec<usize>,
}

#[derive(Serialize)]
struct Envelope {
    success: bool,
    output: Found,
}

fn find(search: &Search) -> Found {
    let count = search.tags.len().max(search.limit.into());
    let ids = (search.word.len()..).take(count).collect();
    Found { ids }
}

fn contenders() -> Result<[(&'static str, Router); 3]> {
    let bare = async |_: Bytes| ([("content-type", "application/json")], REPLY);
    let json = async |Json(search): Json<Search>| {
        let output = find(&search);
        Json(Envelope {
            success: true,
            output,
        })
    };
    let handler = async |_: Call, search: Search| Ok(find(&search));
    let toolbox = Toolbox::builder("Notes", "1.0.0")
        .tool(
            Tool::new("find_notes", "Search.", handler)
                .read_only()
                .scope("read")
                .rank(1),
        )
        // Every call is still counted; the limit is only out of reach.
        .rate_limit(100_000_000, Duration::from_secs(1))
        .build()?;
    let tokens = BearerTokens::new().token(TOKEN, Caller::new("me").with_scope("read"));
    Ok([
        (
            "bare: reads the body, sends fixed bytes",
            Router::new().route(PATH, post(bare)).with_state(()),
        ),
        (
            "axum's `Json` in and out, no checks",
            Router::new().route(PATH, post(json)).with_state(()),
        ),
        (
            "Action call",
            toolbox.http("http://localhost", tokens)?.router()?,
        ),
    ])
}

/// Serves `router` on loopback from one thread, until the process ends.
fn start(router: Router) -> Result<SocketAddr> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
    let address = listener.local_addr()?;
    thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
    Ok(address)
}

/// Calls a second over TCP. Each connection always has one request waiting, to keep the server busy.
fn over_loopback(address: SocketAddr) -> io::Result<f64> {
    let request = format!(
        "POST {PATH} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {TOKEN}\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{BODY}",
        BODY.len()
    );
    let mut connections = Vec::new();
    for _ in 0..CONNECTIONS {
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.write_all(request.as_bytes())?;
        connections.push(BufReader::new(stream));
    }
    let (start, mut calls) = (Instant::now(), 0);
    let (mut head, mut body) = (Vec::new(), [0; REPLY.len()]);
    while start.elapsed() < ROUND {
        for connection in &mut connections {
            head.clear();
            while !head.ends_with(b"\r\n\r\n") && connection.read_until(b'\n', &mut head)? > 0 {}
            connection.read_exact(&mut body)?;
            assert!(head.starts_with(b"HTTP/1.1 200") && body == REPLY.as_bytes());
            connection.get_mut().write_all(request.as_bytes())?;
            calls += 1;
        }
    }
    Ok(f64::from(calls) / start.elapsed().as_secs_f64())
}

/// Calls a second through the router alone, with no socket and no HTTP parser.
async fn in_process(router: &Router) -> Result<f64> {
    let bearer = http::HeaderValue::try_from(format!("Bearer {TOKEN}"))?;
    let (start, mut calls) = (Instant::now(), 0);
    while start.elapsed() < ROUND / 4 {
        let request = http::Request::post(PATH)
            .header("authorization", &bearer)
            .header("content-type", "application/json")
            .body(Body::from(BODY))?;
        let reply = router.clone().oneshot(request).await?.into_body();
        assert_eq!(axum::body::to_bytes(reply, usize::MAX).await?, REPLY);
        calls += 1;
    }
    Ok(f64::from(calls) / start.elapsed().as_secs_f64())
}

/// The least, the median and the greatest.
fn spread(samples: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut samples: Vec<_> = samples.collect();
    samples.sort_by(f64::total_cmp);
    [0, samples.len() / 2, samples.len() - 1].map(|at| samples[at])
}

fn main() -> Result<()> {
    let contenders = contenders()?;
    let servers = contenders.iter().map(|(_, router)| start(router.clone()));
    let servers = servers.collect::<Result<Vec<_>>>()?;
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;

    let mut served = [[0.0; 3]; ROUNDS];
    let mut routed = served;
    for round in 0..ROUNDS {
        for turn in 0..contenders.len() {
            let which = (round + turn) % contenders.len();
            served[round][which] = over_loopback(servers[which])?;
            routed[round][which] = runtime.block_on(in_process(&contenders[which].1))?;
        }
    }

    println!("| Handler | Calls a second | Of bare (range over rounds) | Router alone |");
    println!("| --- | --- | --- | --- |");
    for (which, (name, _)) in contenders.iter().enumerate() {
        let [_, rate, _] = spread(served.iter().map(|round| round[which]));
        let [low, share, high] = spread(served.iter().map(|r| 100.0 * r[which] / r[0]));
        let [_, micros, _] = spread(routed.iter().map(|round| 1e6 / round[which]));
        println!("| {name} | {rate:.0} | {share:.0}% ({low:.0} to {high:.0}) | {micros:.2} µs |");
    }
    Ok(())
}
