use std::sync::{Arc, Mutex};

use axum::{Json, Router, routing::post};
use ollama_rs::Ollama;
use ollama_rs::coordinator::Coordinator;
use ollama_rs::generation::chat::ChatMessage;
use ollama_rs::generation::parameters::FormatType;
use ollama_rs::generation::parameters::JsonStructure;
use ollama_rs::generation::tools::{Result, Tool};
use serde_json::{Value, json};

use crate::Stay;

struct Book(Arc<Mutex<Vec<Stay>>>);

impl Tool for Book {
    type Params = Stay;

    fn name() -> &'static str {
        "book"
    }

    fn description() -> &'static str {
        "Books a room."
    }

    async fn call(&mut self, stay: Stay) -> Result<String> {
        self.0.lock().unwrap().push(stay);
        Ok("Booked.".to_owned())
    }
}

/// Stands in for Ollama: it calls the tool with the user's message as its arguments, and then echoes the result.
async fn chat(Json(request): Json<Value>) -> Json<Value> {
    assert_eq!(
        request["tools"][0]["function"]["parameters"]["properties"]["nights"]["maximum"],
        14
    );
    let last = request["messages"].as_array().unwrap().last().unwrap();
    let mut message = json!({"role": "assistant", "content": last["content"]});
    if last["role"] == "user" {
        let arguments: Value = serde_json::from_str(last["content"].as_str().unwrap()).unwrap();
        message["tool_calls"] = json!([{"function": {"name": "book", "arguments": arguments}}]);
    }
    Json(json!({"model": "any", "created_at": "", "message": message, "done": true}))
}

#[tokio::test]
async fn a_tool_runs_only_on_arguments_that_fit() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let ollama = Ollama::try_new(format!("http://{}", listener.local_addr().unwrap())).unwrap();
    tokio::spawn(axum::serve(listener, Router::new().route("/api/chat", post(chat))).into_future());

    let booked = Arc::default();
    let mut coordinator =
        Coordinator::new(ollama, "any".to_owned(), Vec::new()).add_tool(Book(Arc::clone(&booked)));
    let mut say = async |text: &str| {
        coordinator
            .chat(vec![ChatMessage::user(text.to_owned())])
            .await
    };
    let error = say(r#"{"guest": "Ada", "nights": 200}"#).await.unwrap_err();
    assert!(
        format!("{error:?}").contains("the maximum is 14"),
        "{error:?}"
    );
    assert_eq!(
        say(r#"{"guest": "Ada", "nights": 2}"#)
            .await
            .unwrap()
            .message
            .content,
        "Booked."
    );
    assert_eq!(
        *booked.lock().unwrap(),
        [Stay {
            guest: "Ada".to_owned(),
            nights: 2
        }]
    );
}

#[test]
fn a_structured_format_is_the_form() {
    let format = FormatType::StructuredJson(Box::new(JsonStructure::new::<Stay>()));
    assert_eq!(
        serde_json::to_value(format).unwrap()["properties"]["nights"]["maximum"],
        14
    );
}

#[tokio::test]
#[ignore = "needs Ollama; dev/scripts/live/ollama.sh runs it"]
async fn real_ollama_takes_a_type_with_bare_auto() {
    use garde::Validate;
    use ollama_rs::generation::chat::request::ChatMessageRequest;

    #[derive(gpt_runtime::Form, Validate)]
    #[form(root, auto, schemars, deserialize)]
    struct Booking {
        #[garde(length(min = 1, max = 40))]
        guest: String,
        #[garde(range(min = 1, max = 14))]
        nights: u64,
        #[garde(skip)]
        city: String,
    }

    let ollama =
        Ollama::try_new(std::env::var("OLLAMA_URL").expect("OLLAMA_URL is not set")).unwrap();
    let prompt = "Give the booking as JSON: Ada stays for 3 nights in Paris.";
    let request = ChatMessageRequest::new(
        "smol".to_owned(),
        vec![ChatMessage::user(prompt.to_owned())],
    );
    let request = request.options(
        ollama_rs::models::ModelOptions::default()
            .temperature(0.0)
            .num_predict(200),
    );
    let format = FormatType::StructuredJson(Box::new(JsonStructure::new::<Booking>()));
    let reply = ollama
        .send_chat_messages(request.format(format))
        .await
        .unwrap()
        .message
        .content;
    let booking: Booking = serde_json::from_str(&reply).expect(&reply);
    assert!(
        booking.validate().is_ok() && !booking.city.is_empty(),
        "{reply}"
    );
}
