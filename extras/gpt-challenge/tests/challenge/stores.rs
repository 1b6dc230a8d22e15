//! One suite, for every store.

use std::time::Duration;

use gpt_challenge::server::{MemoryStore, Record, RedisStore, Store};
use tokio::task::JoinSet;

const CAPACITY: usize = 10_000;
const LONG: Duration = Duration::from_secs(60);

fn memory(_: &str) -> MemoryStore {
    MemoryStore::new(CAPACITY)
}

fn redis(test: &str) -> RedisStore {
    let url = std::env::var("REDIS_URL").expect("dev/scripts/live/redis.sh sets REDIS_URL");
    let prefix = format!("{test}-{}", fastrand::u64(..));
    RedisStore::new(&url)
        .unwrap()
        .prefix(prefix)
        .capacity(CAPACITY)
}

macro_rules! suite {
    ($($test:ident),*) => {
        mod in_memory {$(
            #[tokio::test(flavor = "multi_thread")]
            async fn $test() {
                super::$test(super::memory(stringify!($test))).await;
            }
        )*}
        mod on_redis {$(
            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs a Redis server: run dev/scripts/live/redis.sh"]
            async fn $test() {
                super::$test(super::redis(stringify!($test))).await;
            }
        )*}
    };
}

suite!(
    a_challenge_becomes_a_decision_once,
    one_racer_wins,
    records_expire,
    the_oldest_challenge_makes_room,
    redeeming_frees_its_room
);

async fn a_challenge_becomes_a_decision_once(store: impl Store) {
    let bytes = b"\0\xff\r\n";
    store.issue(Record::new("a", bytes, LONG)).await.unwrap();
    assert_eq!(store.challenge("a").await.unwrap().unwrap(), bytes);
    assert_eq!(store.decision("a").await.unwrap(), None);

    assert!(
        store
            .redeem("a", Record::new("first", b"1", LONG))
            .await
            .unwrap()
    );
    assert!(
        !store
            .redeem("a", Record::new("second", b"2", LONG))
            .await
            .unwrap()
    );
    assert_eq!(store.challenge("a").await.unwrap(), None);
    assert_eq!(store.challenge("first").await.unwrap(), None);
    assert_eq!(store.decision("first").await.unwrap().unwrap(), b"1");
    assert_eq!(store.decision("second").await.unwrap(), None);
}

async fn one_racer_wins(store: impl Store + Clone) {
    store.issue(Record::new("a", b"", LONG)).await.unwrap();
    let mut race = JoinSet::new();
    for racer in 0..100 {
        let (store, id) = (store.clone(), racer.to_string());
        race.spawn(async move {
            store
                .redeem("a", Record::new(&id, b"", LONG))
                .await
                .unwrap()
        });
    }
    assert_eq!(
        race.join_all().await.into_iter().filter(|won| *won).count(),
        1
    );
}

async fn records_expire(store: impl Store) {
    let brief = Duration::from_millis(20);
    for (id, lifetime) in [("lasting", LONG), ("brief", brief), ("answered", LONG)] {
        store.issue(Record::new(id, b"x", lifetime)).await.unwrap();
    }
    assert!(
        store
            .redeem("answered", Record::new("d", b"x", brief))
            .await
            .unwrap()
    );
    tokio::time::sleep(brief * 2).await;
    assert_eq!(store.challenge("brief").await.unwrap(), None);
    assert_eq!(store.decision("d").await.unwrap(), None);
    assert!(
        !store
            .redeem("brief", Record::new("e", b"x", LONG))
            .await
            .unwrap()
    );
    assert!(store.challenge("lasting").await.unwrap().is_some());
}

async fn the_oldest_challenge_makes_room(store: impl Store) {
    store
        .issue(Record::new("answered", b"", LONG))
        .await
        .unwrap();
    assert!(
        store
            .redeem("answered", Record::new("d", b"x", LONG))
            .await
            .unwrap()
    );
    for id in 0..50 {
        store
            .issue(Record::new(&id.to_string(), &[0; 2_000], LONG))
            .await
            .unwrap();
    }
    for id in 0..50 {
        assert_eq!(
            store.challenge(&id.to_string()).await.unwrap().is_some(),
            id >= 46,
            "{id}"
        );
    }
    assert!(store.decision("d").await.unwrap().is_some());

    let huge = Record::new("huge", &[0; CAPACITY], LONG);
    assert!(store.issue(huge).await.is_err() && store.redeem("49", huge).await.is_err());
    assert!(store.challenge("49").await.unwrap().is_some());
}

async fn redeeming_frees_its_room(store: impl Store) {
    store
        .issue(Record::new("patient", b"", LONG))
        .await
        .unwrap();
    for id in (0..50).map(|id| id.to_string()) {
        store
            .issue(Record::new(&id, &[0; 2_000], LONG))
            .await
            .unwrap();
        assert!(
            store
                .redeem(&id, Record::new(&id, &[0; 2_000], LONG))
                .await
                .unwrap()
        );
    }
    assert!(store.challenge("patient").await.unwrap().is_some());
    assert_eq!(store.decision("45").await.unwrap(), None);
}

#[tokio::test]
async fn memory_is_given_back_as_records_expire() {
    let store = MemoryStore::default();
    store
        .issue(Record::new("a", b"x", Duration::from_millis(1)))
        .await
        .unwrap();
    tokio::time::sleep(Duration::from_millis(5)).await;
    assert_eq!(store.used(), 0);
}

#[test]
fn a_bad_redis_url_is_an_error_that_keeps_its_password() {
    let error = RedisStore::new("http://user:hunter2@localhost")
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("bad Redis URL") && !error.contains("hunter2"),
        "{error}"
    );
}
