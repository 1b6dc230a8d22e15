//! `Server`, on real loopback connections.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gpt_runtime::http::{Act, Address, Server};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::{Notify, oneshot};
use tokio::time::{sleep, timeout};

use crate::fixture::{Note, VALID, recording, wall};

const BRIEF: Duration = Duration::from_millis(200);
/// Stands for "never", so that a fault fails a test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(8);
const GET: &str = "GET / HTTP/1.1\r\nhost: x\r\n\r\n";

fn act(body: &str) -> String {
    format!(
        "POST / HTTP/1.1\r\nhost: x\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
}

async fn bind() -> Server {
    Server::bind("127.0.0.1:0").await.unwrap()
}

fn start(server: Server, address: Address) -> SocketAddr {
    let at = server.local_addr();
    tokio::spawn(server.serve_until(address, std::future::pending()));
    at
}

struct Client(BufReader<TcpStream>);

impl Client {
    async fn sending(at: SocketAddr, text: &str) -> Self {
        let mut client = Self(BufReader::new(TcpStream::connect(at).await.unwrap()));
        client.send(text).await;
        client
    }

    async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    /// The next reply's head, but for its date.
    async fn head(&mut self) -> String {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            let read = timeout(PATIENCE, self.0.read_line(&mut head)).await;
            assert_ne!(read.unwrap().unwrap(), 0, "closed after {head:?}");
        }
        let lines = head
            .trim_end()
            .lines()
            .filter(|line| !line.starts_with("date:"));
        lines.collect::<Vec<_>>().join("\n")
    }

    async fn status(&mut self) -> u16 {
        self.head().await[9..12].parse().unwrap()
    }

    async fn assert_closed(&mut self) {
        // A reset is as good as an end.
        let rest = timeout(PATIENCE, self.0.read_to_end(&mut Vec::new())).await;
        assert!(rest.is_ok(), "the connection is still open");
    }
}

#[tokio::test]
async fn refusals_are_the_same_on_the_wire_and_keep_the_connection() {
    let mut client = Client::sending(start(bind().await, wall()), "").await;
    let large = " ".repeat(8 << 20);
    let chunked = "POST / HTTP/1.1\r\nhost: x\r\ntransfer-encoding: chunked\r\n\r\n";
    for request in [
        act("{"),
        act("{}"),
        act(&large),
        format!("{chunked}{:x}\r\n{large}\r\n0\r\n\r\n", large.len()),
        act(VALID).replace("host:", "sec-fetch-site: cross-site\r\nhost:"),
    ] {
        client.send(&request).await;
        assert_eq!(client.head().await, "HTTP/1.1 204 No Content");
    }
    client.send(&act(VALID)).await;
    assert_eq!(client.status().await, 200);
}

#[tokio::test]
async fn a_declared_length_over_the_limit_is_refused_before_the_body() {
    let at = start(bind().await, wall().read_timeout(Duration::MAX));
    let head = "POST / HTTP/1.1\r\nhost: x\r\ncontent-length: 99999999999\r\n\r\n";
    assert_eq!(Client::sending(at, head).await.status().await, 204);
}

#[tokio::test]
async fn an_endless_body_loses_its_connection() {
    let at = start(bind().await, wall().read_timeout(Duration::MAX));
    let head = "POST / HTTP/1.1\r\nhost: x\r\ntransfer-encoding: chunked\r\n\r\n";
    let mut client = Client::sending(at, head).await;
    let mebibyte = format!("100000\r\n{}\r\n", " ".repeat(1 << 20));
    for _ in 0..200 {
        if client.0.write_all(mebibyte.as_bytes()).await.is_err() {
            return;
        }
    }
    panic!("the server is still reading");
}

#[tokio::test]
async fn clients_that_stall_are_dropped() {
    let (address, effects) = recording();
    let at = start(
        bind().await.client_timeout(BRIEF),
        address.read_timeout(BRIEF),
    );
    let all_but_a_space = act(&format!("{VALID} "));
    let mut clients = Vec::new();
    for sent in ["", "GET / HT", GET, all_but_a_space.trim_end()] {
        clients.push(Client::sending(at, sent).await);
    }
    for client in &mut clients {
        client.assert_closed().await;
    }
    assert!(effects.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_client_that_never_reads_gives_up_its_place() {
    let address = wall();
    address.set_prompt("x".repeat(100_000));
    let at = start(
        bind().await.client_timeout(BRIEF).max_connections(1),
        address,
    );
    let _deaf = Client::sending(at, &GET.repeat(1000)).await;
    assert_eq!(Client::sending(at, GET).await.status().await, 200);
}

#[tokio::test]
async fn connections_past_the_cap_wait_their_turn() {
    let at = start(bind().await.max_connections(1), wall());
    let first = Client::sending(at, "").await;
    let mut second = Client::sending(at, GET).await;
    assert!(timeout(BRIEF, second.status()).await.is_err());
    drop(first);
    assert_eq!(second.status().await, 200);
}

#[tokio::test]
async fn the_handler_knows_the_peer() {
    let (address, effects) = recording();
    let mut client = Client::sending(start(bind().await, address), &act(VALID)).await;
    assert_eq!(client.status().await, 200);
    let parts = effects.lock().unwrap().remove(0).parts;
    let peer = client.0.get_ref().local_addr().unwrap();
    assert_eq!(parts.extensions.get(), Some(&peer));
}

#[tokio::test]
async fn a_client_that_hangs_up_does_not_cancel_its_handler() {
    let finished = Arc::new(Notify::new());
    let finish = finished.clone();
    let address = Address::new("", async move |_: Act<Note>| {
        sleep(BRIEF).await;
        finish.notify_one();
        Ok(())
    });
    drop(Client::sending(start(bind().await, address), &act(VALID)).await);
    timeout(PATIENCE, finished.notified()).await.unwrap();
}

/// Stops a server while an act, whose handler takes `work`, is in hand. Returns that act's client.
async fn stop_during_act(work: Duration, grace: Duration) -> Client {
    let began = Arc::new(Notify::new());
    let begin = began.clone();
    let address = Address::new("", async move |_: Act<Note>| {
        begin.notify_one();
        sleep(work).await;
        Ok(())
    });
    let server = bind().await.grace(grace).client_timeout(PATIENCE * 2);
    let at = server.local_addr();
    let (stop, stopped) = oneshot::channel();
    let serving = tokio::spawn(server.serve_until(address, async { stopped.await.unwrap() }));

    let mut idle = Client::sending(at, "").await;
    let busy = Client::sending(at, &act(VALID)).await;
    began.notified().await;
    stop.send(()).unwrap();
    timeout(PATIENCE, serving).await.unwrap().unwrap();
    idle.assert_closed().await;
    busy
}

#[tokio::test]
async fn shutdown_finishes_the_acts_in_hand_and_waits_for_no_idle_client() {
    assert_eq!(
        stop_during_act(BRIEF, Duration::MAX).await.status().await,
        200
    );
}

#[tokio::test]
async fn shutdown_ends_when_the_grace_does() {
    stop_during_act(Duration::MAX, BRIEF)
        .await
        .assert_closed()
        .await;
}

#[tokio::test]
async fn serve_reports_a_port_in_use() {
    let taken = bind().await;
    let error = wall().serve(taken.local_addr()).await.unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
}
