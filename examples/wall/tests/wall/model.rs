//! Bodies that a real language model wrote. `dev/scripts/live/ollama.sh` runs these.

use std::path::PathBuf;
use std::{env, fs};

use gpt_runtime::http::{Act, Address, Server};
use gpt_runtime::{DecodeOwned, Form, Root};
use serde_json::{Value, json};
use wall::Style;

use crate::process::{Client, Wall, scratch, stored_bodies};

/// The wall's shape under other bounds.
macro_rules! form {
    ($root:ident, $node:ident, text = $text:literal, items = $items:literal, depth = $depth:literal) => {
        #[derive(Form)]
        #[form(root)]
        #[allow(dead_code)]
        struct $root {
            #[form(len = ..=24)]
            speaker: String,
            #[form(items = 1..=$items)]
            content: Vec<$node>,
        }

        #[derive(Form)]
        #[form(tag = "type", rename_all = "snake_case", depth = $depth)]
        #[allow(dead_code)]
        enum $node {
            Text {
                #[form(len = ..=$text)]
                text: String,
            },
            Span {
                style: Style,
                #[form(items = 1..=$items)]
                content: Vec<$node>,
            },
        }
    };
}

form!(Short, ShortNode, text = 40, items = 2, depth = 2);
form!(Recorded, RecordedNode, text = 200, items = 8, depth = 5);

async fn serve<T: Root + DecodeOwned + Send + 'static>() -> Client {
    let address = Address::new("A wall. Leave one short note.", async |_: Act<T>| Ok(()));
    let server = Server::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(format!("http://{}/", server.local_addr()));
    tokio::spawn(server.serve_until(address, std::future::pending()));
    client
}

/// Has the model write under the address's form. `None` if it ran out of tokens first.
async fn generate(address: &Client) -> Option<String> {
    let ollama = env::var("OLLAMA_URL").expect("OLLAMA_URL is not set");
    let arrival = address.arrive().await;
    let mut messages = vec![json!({"role": "system", "content": arrival["p"]})];
    messages.extend(arrival["m"].as_array().unwrap().iter().cloned());
    messages.push(json!({"role": "user", "content": "Say hello in five words, as JSON."}));
    let chat = json!({
        "model": "smol",
        "stream": false,
        "messages": messages,
        "format": arrival["s"],
        // With a thread for each core, one busy core stalls them all.
        "options": {"num_predict": 200, "num_thread": 1},
    });

    let ollama = Client::new(format!("{ollama}/api/chat"));
    let (status, reply) = ollama.try_post(&chat.to_string()).await.unwrap();
    assert_eq!(status, 200, "{reply}");
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let body = reply["message"]["content"].as_str().unwrap();
    println!("{}: {body:?}", reply["done_reason"]);
    (reply["done_reason"] == "stop").then(|| body.to_owned())
}

/// Posts `count` finished bodies unchanged, and returns them.
async fn act(address: &Client, count: usize) -> Vec<String> {
    let mut finished = Vec::new();
    for _ in 0..30 {
        if let Some(body) = generate(address).await {
            assert_eq!(address.post(&body).await, 200, "{body}");
            finished.push(body);
        }
        if finished.len() == count {
            return finished;
        }
    }
    panic!("the model finished only {} bodies", finished.len());
}

#[tokio::test]
#[ignore = "needs Ollama: run dev/scripts/live/ollama.sh"]
async fn ollama_every_finished_body_gets_200() {
    act(&serve::<Short>().await, 6).await;
}

#[tokio::test]
#[ignore = "needs Ollama: run dev/scripts/live/ollama.sh"]
async fn ollama_writes_on_the_real_wall() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    // The second note is written with the first one in `m`.
    let bodies = act(&wall.client, 2).await;
    assert_eq!(stored_bodies(&db), bodies);
}

#[tokio::test]
#[ignore = "needs the test data folder in GPT_TEST_DATA"]
async fn recorded_bodies_get_their_labelled_verdicts() {
    let data = PathBuf::from(env::var_os("GPT_TEST_DATA").expect("GPT_TEST_DATA is not set"));
    let lines = fs::read_to_string(data.join("model-output/bodies.jsonl")).unwrap();
    let address = serve::<Recorded>().await;
    let (mut accepted, mut refused) = (0, 0);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (status, count) = match case["valid"].as_bool().unwrap() {
            true => (200, &mut accepted),
            false => (204, &mut refused),
        };
        assert_eq!(
            address.post(case["body"].as_str().unwrap()).await,
            status,
            "{line}"
        );
        *count += 1;
    }
    println!("{accepted} accepted and {refused} refused, as labelled");
    assert!(accepted > 0 && refused > 0);
}
