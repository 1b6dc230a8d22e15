//! The wall under load and abuse, on loopback, for a bounded time.
//!
//! `ulimit -n 4096; cargo test --release -p wall --test wall -- --ignored --nocapture --test-threads 1 stress`

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::process::{Client, Wall, note, scratch, stored_bodies};

/// `VmRSS` or `VmHWM` (its peak), in MiB.
fn memory(wall: &Wall, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", wall.child.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace()
        .nth(1)
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 1024.0
}

async fn connect(client: &Client) -> TcpStream {
    let at = client
        .url
        .trim_start_matches("http://")
        .trim_end_matches('/');
    TcpStream::connect(at).await.unwrap()
}

fn assert_all_stored(db: &std::path::Path, accepted: &[String]) -> usize {
    let stored: HashSet<_> = stored_bodies(db).into_iter().collect();
    assert!(!accepted.is_empty());
    assert_eq!(
        accepted
            .iter()
            .filter(|body| !stored.contains(*body))
            .count(),
        0
    );
    stored.len()
}

/// Holds a connection in one of five ways, until the server drops it.
async fn misbehave(client: Client, way: usize) {
    let post = "POST / HTTP/1.1\r\nhost: x\r\ncontent-length: 100000\r\n\r\n";
    let get = "GET / HTTP/1.1\r\nhost: x\r\n\r\n";
    let mut stream = connect(&client).await;
    let (opening, drip) = match way % 5 {
        0 => (String::new(), ""),
        1 => ("GET / HTTP/1.1\r\nx-slow: ".into(), "x"),
        2 => (post.into(), ""),
        3 => (post.into(), " "),
        // Asks for far more than its socket can hold, and reads none of it.
        _ => (get.repeat(2000), get),
    };
    stream.write_all(opening.as_bytes()).await.unwrap();
    if drip.is_empty() {
        let _ = stream.read_to_end(&mut Vec::new()).await;
    } else {
        while stream.write_all(drip.as_bytes()).await.is_ok() {
            sleep(Duration::from_millis(500)).await;
        }
    }
}

#[tokio::test]
#[ignore = "a stress test: see the top of this file"]
async fn stress_a_thousand_connections_half_of_them_slow() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    let (mut slow, mut honest) = (JoinSet::new(), JoinSet::new());
    for number in 0..500 {
        // If the listener's queue overflows, a silent client can wait on a connection that the server never got.
        sleep(Duration::from_millis(2)).await;
        slow.spawn(timeout(
            Duration::from_secs(30),
            misbehave(wall.client.clone(), number),
        ));
        let client = Client::new(wall.client.url.clone());
        honest.spawn(async move {
            let mut acts = Vec::new();
            for round in 0..40 {
                let (body, began) = (note(&format!("{number} {round}")), Instant::now());
                assert_eq!(client.post(&body).await, 200);
                acts.push((body, began.elapsed()));
                sleep(Duration::from_millis(250)).await;
            }
            acts
        });
    }
    let (accepted, mut times): (Vec<_>, Vec<_>) =
        honest.join_all().await.concat().into_iter().unzip();
    assert!(
        slow.join_all().await.iter().all(Result::is_ok),
        "a slow client was never dropped"
    );
    assert_all_stored(&db, &accepted);
    times.sort();
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    let peak = memory(&wall, "VmHWM");
    println!(
        "{} acts, median {median:.1?}, 99th percentile {p99:.1?}, peak {peak:.0} MiB",
        times.len()
    );
}

#[tokio::test]
#[ignore = "a stress test: see the top of this file"]
async fn stress_endless_chunked_bodies() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    let mut endless = JoinSet::new();
    for _ in 0..100 {
        let mut stream = connect(&wall.client).await;
        endless.spawn(timeout(Duration::from_secs(30), async move {
            let head = b"POST / HTTP/1.1\r\nhost: x\r\ntransfer-encoding: chunked\r\n\r\n";
            stream.write_all(head).await.unwrap();
            let chunk = format!("10000\r\n{}\r\n", "[".repeat(0x10000));
            let mut sent = 0;
            while stream.write_all(chunk.as_bytes()).await.is_ok() {
                sent += chunk.len();
            }
            sent
        }));
    }
    let (mut sent, mut acts) = (0, 0);
    while !endless.is_empty() {
        assert_eq!(wall.client.post(&note("still here")).await, 200);
        acts += 1;
        while let Some(ended) = endless.try_join_next() {
            sent += ended.unwrap().expect("an endless body was never cut off");
        }
    }
    let peak = memory(&wall, "VmHWM");
    println!(
        "{} MiB sent, {acts} honest acts, peak {peak:.0} MiB",
        sent >> 20
    );
    assert!(
        peak < 2.0 * 256.0,
        "the bodies share 256 MiB, and a buffer that grows is copied"
    );
}

#[tokio::test]
#[ignore = "a stress test: see the top of this file"]
async fn stress_a_million_mixed_acts() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    let (began, next) = (Instant::now(), Arc::new(AtomicUsize::new(0)));
    let (mut accepted, mut sizes) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        let mut clients = JoinSet::new();
        for _ in 0..100 {
            let (client, next) = (wall.client.clone(), next.clone());
            clients.spawn(async move {
                let mut accepted = Vec::new();
                for _ in 0..1000 {
                    let number = next.fetch_add(1, Relaxed);
                    let valid = note(&number.to_string());
                    let refused = match number % 8 {
                        0 => valid[..valid.len() - 3].to_owned(),
                        1 => valid.repeat(2),
                        2 => valid.replacen('{', r#"{"author":"twice","#, 1),
                        3 => note(&"x".repeat(281)),
                        _ => {
                            assert_eq!(client.post(&valid).await, 200);
                            accepted.push(valid);
                            continue;
                        }
                    };
                    assert_eq!(client.post(&refused).await, 204);
                }
                accepted
            });
        }
        accepted.extend(clients.join_all().await.concat());
        sizes.push(memory(&wall, "VmRSS"));
    }
    let time = began.elapsed();
    println!(
        "{time:.0?}, {} accepted, MiB after each 100,000: {sizes:.1?}",
        accepted.len()
    );
    drop(wall);
    assert_eq!(assert_all_stored(&db, &accepted), accepted.len());
    assert!(sizes[9] < sizes[1] + 4.0, "memory grows");
}

#[tokio::test]
#[ignore = "a stress test: see the top of this file"]
async fn stress_sigkill_under_load() {
    let (db, _folder) = scratch();
    let mut accepted = Vec::new();
    for life in 0..20 {
        let wall = Wall::start(&db);
        let mut clients = JoinSet::new();
        for number in 0..64 {
            let client = wall.client.clone();
            clients.spawn(async move {
                let mut accepted = Vec::new();
                loop {
                    let body = note(&format!("{life} {number} {}", accepted.len()));
                    let Ok((status, _)) = client.try_post(&body).await else {
                        return accepted;
                    };
                    assert_eq!(status, 200);
                    accepted.push(body);
                }
            });
        }
        sleep(Duration::from_millis(200 + 17 * life)).await;
        drop(wall);
        accepted.extend(clients.join_all().await.concat());
    }
    let stored = assert_all_stored(&db, &accepted);
    println!("{} acts got 200, and {stored} are stored", accepted.len());
}

#[tokio::test]
#[ignore = "a stress test: see the top of this file"]
async fn stress_running_out_of_file_descriptors() {
    let (db, _folder) = scratch();
    let wall = Wall::start_limited(&db, "-n 64");
    let mut silent = Vec::new();
    for _ in 0..80 {
        silent.push(connect(&wall.client).await);
    }
    let began = Instant::now();
    let status = timeout(Duration::from_secs(30), wall.client.post(&note("my turn"))).await;
    assert_eq!(status.unwrap(), 200);
    println!("served after {:.1?}", began.elapsed());
}
