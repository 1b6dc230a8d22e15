use serde_json::{Value, json};

use crate::process::{Wall, note, scratch, stored_bodies};

#[tokio::test]
async fn the_printed_example_is_accepted() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    assert!(wall.hint.contains(&format!("curl {} -d", wall.client.url)));
    let reply = wall
        .client
        .try_post(wall.hint.split('\'').nth(1).unwrap())
        .await;
    assert_eq!(reply.unwrap(), (200, r#"{"stored":1}"#.into()));
}

#[tokio::test]
async fn m_holds_the_latest_notes_in_order_and_cut_short() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    for number in 1..=21 {
        assert_eq!(wall.client.post(&note(&number.to_string())).await, 200);
    }
    let text = json!({"type": "text", "text": "é".repeat(280)});
    let span = json!({"type": "span", "style": "bold", "content": [text, text]});
    let long = json!({"author": "Bo", "content": [span]});
    assert_eq!(wall.client.post(&long.to_string()).await, 200);

    let mut expected: Vec<_> = (3..=21).map(|number| format!("Ada: {number}")).collect();
    expected.push(format!("Bo: {}", "é".repeat(496)));
    let expected = expected
        .iter()
        .map(|text| json!({"role": "user", "content": text}));
    assert_eq!(wall.client.arrive().await["m"], expected.collect::<Value>());
}

#[tokio::test]
async fn the_page_shows_styles_and_escapes_all_that_users_wrote() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    assert!(wall.client.page().await.contains("Nothing here yet"));

    let text = json!({"type": "text", "text": "<script>'); DROP TABLE posts;&"});
    let span = json!({"type": "span", "style": "italic", "content": [text]});
    let body = json!({"author": "\"><img src=x>", "content": [span]});
    let request = wall
        .client
        .http
        .post(&wall.client.url)
        .header("gpt-actor", "<svg onload=x>");
    assert_eq!(
        request
            .body(body.to_string())
            .send()
            .await
            .unwrap()
            .status(),
        200
    );

    let page = wall.client.page().await;
    assert!(page.contains("<em>&lt;script&gt;'); DROP TABLE posts;&amp;</em>"));
    assert!(page.contains("&quot;&gt;&lt;img src=x&gt;"));
    assert!(page.contains("&lt;svg onload=x&gt;"));
    // The one script is the wall's own.
    let tags = ["<script", "<img", "<svg"].map(|tag| page.matches(tag).count());
    assert_eq!(tags, [1, 0, 0]);
}

#[tokio::test]
async fn a_refusal_stores_nothing_and_is_explained_only_on_request() {
    let (db, _folder) = scratch();
    assert_eq!(Wall::start(&db).client.post(&note("")).await, 204);
    let wall = Wall::start_with(&db, &["--explain"]);
    let (status, problem) = wall.client.try_post(&note("")).await.unwrap();
    assert_eq!(status, 422);
    assert!(problem.contains("/content/0/text"), "{problem}");
    assert!(stored_bodies(&db).is_empty());
}

#[tokio::test]
async fn a_client_past_the_rate_limit_gets_429_until_it_has_waited() {
    let (db, _folder) = scratch();
    let wall = Wall::start_with(&db, &["--rate-limit", "2"]);
    let mut statuses = Vec::new();
    for _ in 0..20 {
        statuses.push(wall.client.post("{}").await);
    }
    assert_eq!(statuses[..2], [204, 204]);
    assert!(statuses.contains(&429), "{statuses:?}");
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    assert_eq!(wall.client.post(&note("again")).await, 200);
}

#[tokio::test]
async fn a_signal_shuts_it_down_with_everything_in_the_one_file() {
    for signal in ["INT", "TERM"] {
        let (db, folder) = scratch();
        let wall = Wall::start(&db);
        assert_eq!(wall.client.post(&note("bye")).await, 200);
        assert!(wall.signal(signal).success());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        assert_eq!(stored_bodies(&db), [note("bye")]);
    }
}

#[tokio::test]
async fn two_replicas_publish_identical_bytes() {
    let mut arrivals = Vec::new();
    for _ in 0..2 {
        let (db, _folder) = scratch();
        let wall = Wall::start(&db);
        let reply = wall.client.http.get(&wall.client.url).send().await.unwrap();
        let hashes = ["etag", "gpt-form"].map(|name| reply.headers()[name].clone());
        arrivals.push((hashes, reply.bytes().await.unwrap()));
    }
    assert_eq!(arrivals[0], arrivals[1]);
}

#[tokio::test]
async fn the_largest_notes_are_taken_and_a_page_holds_few_of_them() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    let mut node = json!({"type": "text", "text": "x".repeat(280)});
    for _ in 0..4 {
        node = json!({"type": "span", "style": "bold", "content": vec![node; 8]});
    }
    for author in ["Oldest", "Newer", "Newest"] {
        let body = json!({"author": author, "content": vec![&node; 8]}).to_string();
        assert!(body.len() > 10_000_000);
        assert_eq!(wall.client.post(&body).await, 200);
    }
    let page = wall.client.page().await;
    assert!(page.contains("Newer") && !page.contains("Oldest") && page.contains("?before=2"));
    assert_eq!(stored_bodies(&db).len(), 3);
}
