//! The Redis store through a failover and a silent connection, on servers of these tests' own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use gpt_challenge::server::{Record, RedisStore, Store};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

struct Redis {
    process: Child,
    port: u16,
    _folder: tempfile::TempDir,
}

impl Redis {
    fn start() -> Self {
        let server = std::env::var("REDIS_SERVER").expect("dev/scripts/live/redis.sh sets it");
        let free = std::net::TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr();
        let (port, folder) = (free.unwrap().port(), tempfile::tempdir().unwrap());
        let mut process = Command::new(server)
            .args([
                "--bind",
                "127.0.0.1",
                "--port",
                &port.to_string(),
                "--save",
                "",
            ])
            .args(["--repl-diskless-sync-delay", "0"])
            .current_dir(&folder)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        assert!(log.any(|line| line.unwrap().contains("Ready to accept connections")));
        Self {
            process,
            port,
            _folder: folder,
        }
    }

    /// Repeats a command, for ten seconds at most, until its reply has `words`.
    async fn until(&self, command: &str, words: &str) {
        for _ in 0..100 {
            let mut socket = TcpStream::connect(("127.0.0.1", self.port)).await.unwrap();
            socket
                .write_all(format!("{command}\r\nQUIT\r\n").as_bytes())
                .await
                .unwrap();
            let mut reply = String::new();
            socket.read_to_string(&mut reply).await.unwrap();
            if reply.contains(words) {
                return;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("{command} never gave {words}");
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// Stands for the name that a failover moves: open connections stay where they are.
#[derive(Default)]
struct Route {
    port: AtomicU16,
    opened: AtomicUsize,
    /// So many of the first connections carry nothing any more, and are not closed.
    silenced: AtomicUsize,
}

async fn store_behind(route: Arc<Route>) -> RedisStore {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("redis://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (route, number) = (route.clone(), route.opened.fetch_add(1, SeqCst));
            let server = TcpStream::connect(("127.0.0.1", route.port.load(SeqCst))).await;
            let (mut from_client, mut to_client) = client.into_split();
            let (mut from_server, mut to_server) = server.unwrap().into_split();
            tokio::spawn(async move { tokio::io::copy(&mut from_server, &mut to_client).await });
            tokio::spawn(async move {
                let mut buffer = [0; 4096];
                while let Ok(count @ 1..) = from_client.read(&mut buffer).await {
                    if number >= route.silenced.load(SeqCst) {
                        to_server.write_all(&buffer[..count]).await.unwrap();
                    }
                }
            });
        }
    });
    RedisStore::new(&url).unwrap()
}

fn record(id: &str) -> Record<'_> {
    Record::new(id, b"x", Duration::from_secs(600))
}

#[tokio::test]
#[ignore = "needs a Redis server: run dev/scripts/live/redis.sh"]
async fn a_failover_fails_no_request_and_loses_no_record() {
    let (old, new, route) = (Redis::start(), Redis::start(), Arc::<Route>::default());
    new.until(&format!("REPLICAOF 127.0.0.1 {}", old.port), "OK")
        .await;
    new.until("INFO replication", "master_link_status:up").await;
    route.port.store(old.port, SeqCst);
    let (issuing, redeeming) = (
        store_behind(route.clone()).await,
        store_behind(route.clone()).await,
    );
    issuing.issue(record("before")).await.unwrap();
    assert!(redeeming.challenge("before").await.unwrap().is_some());

    old.until("FAILOVER", "OK").await;
    old.until("INFO replication", "master_failover_state:no-failover")
        .await;
    new.until("ROLE", "master").await;
    route.port.store(new.port, SeqCst);

    issuing.issue(record("after")).await.unwrap();
    for id in ["before", "after"] {
        assert!(redeeming.redeem(id, record(id)).await.unwrap());
        assert!(!issuing.redeem(id, record(id)).await.unwrap());
    }
}

#[tokio::test]
#[ignore = "needs a Redis server: run dev/scripts/live/redis.sh"]
async fn a_silent_connection_fails_one_request_and_is_replaced() {
    let (server, route) = (Redis::start(), Arc::<Route>::default());
    route.port.store(server.port, SeqCst);
    let store = store_behind(route.clone()).await;
    store.issue(record("before")).await.unwrap();

    route.silenced.store(route.opened.load(SeqCst), SeqCst);
    assert!(store.challenge("before").await.is_err());
    assert!(store.redeem("before", record("decision")).await.unwrap());
}
