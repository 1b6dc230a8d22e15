//! Two archives on one real Redis or Valkey server.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use tokio::task::JoinSet;

use crate::{Archive, Process, document, proof};

const PROFILES: [&[&str]; 2] = [&[], &["--signed-proofs"]];

fn from_script(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("dev/scripts/live/redis.sh sets {name}"))
}

fn replicas(redis: &str, profile: &[&str]) -> [Archive; 2] {
    let flags = [
        "--origin",
        "https://archive.example",
        "--rate-limit",
        "0",
        "--redis",
        redis,
    ];
    [(); 2].map(|()| Archive::start(&[&flags, profile].concat()))
}

#[tokio::test]
#[ignore = "needs a Redis server: run dev/scripts/live/redis.sh"]
async fn a_challenge_is_answered_elsewhere_and_its_proof_outlives_a_replica() {
    for profile in PROFILES {
        let [first, second] = replicas(&from_script("REDIS_URL"), profile);
        let accepted = second.answer(&first.challenge().await).await;
        drop(second);
        let reply = first.get("/records", Some(proof(&accepted))).await;
        assert_eq!(document(reply).await["purpose"], "teaching");
    }
}

#[tokio::test]
#[ignore = "needs a Redis server: run dev/scripts/live/redis.sh"]
async fn of_100_racing_submissions_exactly_one_wins() {
    let replicas = replicas(&from_script("REDIS_URL"), &[]);
    for _ in 0..5 {
        let challenge = replicas[0].challenge().await;
        let race: JoinSet<_> = (0..100)
            .map(|racer| replicas[racer % 2].answer(&challenge))
            .collect();
        let mut statuses: Vec<_> = race
            .join_all()
            .await
            .iter()
            .map(|reply| reply.status().as_u16())
            .collect();
        statuses.sort();
        assert_eq!(statuses, [&[204][..], &[403; 99]].concat());
    }
}

/// A server of this test's own, since it is going to be killed.
fn start_redis(port: u16) -> Process {
    let mut command = Command::new(from_script("REDIS_SERVER"));
    command.args([
        "--bind",
        "127.0.0.1",
        "--port",
        &port.to_string(),
        "--save",
        "",
    ]);
    let mut server = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("Ready to accept connections")));
    server
}

#[tokio::test]
#[ignore = "needs a Redis server: run dev/scripts/live/redis.sh"]
async fn an_outage_gives_503_and_then_recovers() {
    for profile in PROFILES {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let redis = start_redis(port);
        let [first, second] = replicas(&format!("redis://127.0.0.1:{port}"), profile);
        let accepted = second.answer(&first.challenge().await).await;
        let pending = first.challenge().await;

        drop(redis);
        assert_eq!(first.get("/records", None).await.status(), 503);
        assert_eq!(
            first.get("/records", Some(proof(&accepted))).await.status(),
            503
        );
        assert_eq!(first.answer(&pending).await.status(), 503);

        // One replica saw the outage, and the other still holds a dead connection.
        let _redis = start_redis(port);
        let accepted = second.answer(&first.challenge().await).await;
        assert_eq!(
            first.get("/records", Some(proof(&accepted))).await.status(),
            200
        );
    }
}
