//! What is sent, and where.

use clients::{End, whole};
use gpt_extract::Consumer;
use gpt_extract::ask::genai::{ModelIden, adapter::AdapterKind};
use gpt_extract::ask::{Attachment, FailureKind, SchemaMode};
use serde_json::{Value, json};

use crate::*;

fn serving(api: Api) -> Server {
    Server::giving([api.says(HI, End::Finished)])
}

#[tokio::test]
async fn only_a_documented_name_leads_away_from_ollama() {
    let server = serving(Api::Ollama);
    for name in [
        "deepseek-r1:8b",
        "glm4",
        "command-r",
        "grok-2",
        "o1-local",
        "gpt-oss",
        "claude-ish:7b",
        "me/fireworks",
        "qwen-max",
    ] {
        once(named(name, &server)).await.unwrap();
        let seen = server.seen().pop().unwrap();
        assert!(
            seen.head.starts_with("post /api/chat ") && seen.body["model"] == name,
            "{name}"
        );
    }
    let error = once(named("gpt::4o", &server)).await.unwrap_err();
    assert_eq!(error.failure().unwrap().kind, FailureKind::NoSuchModel);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    for api in Api::ALL {
        let other = serving(api);
        let server = Server::giving([whole(
            &format!("307 Temporary Redirect\r\nlocation: {}", other.url),
            json!({}),
        )]);
        let error = once(named(api.model(), &server)).await.unwrap_err();
        assert!(error.failure().unwrap().status == Some(307) && other.seen().is_empty());
    }
}

#[tokio::test]
async fn each_provider_gets_the_schema_in_a_way_that_it_takes() {
    use Consumer::*;
    for (name, api, consumer, place) in [
        (
            "gpt-4o",
            Api::Chat,
            Some(OpenAi),
            "/response_format/json_schema/schema",
        ),
        (
            "gpt-5-mini",
            Api::Responses,
            Some(OpenAi),
            "/text/format/schema",
        ),
        (
            "claude-sonnet-4-5",
            Api::Anthropic,
            Some(Anthropic),
            "/output_config/format/schema",
        ),
        (
            "gemini-2.5-flash",
            Api::Gemini,
            Some(Gemini),
            "/generationConfig/responseJsonSchema",
        ),
        ("llama3.2", Api::Ollama, Some(Ollama), "/format"),
        (
            "openai::qwen3",
            Api::Chat,
            Some(LlamaCpp),
            "/response_format/json_schema/schema",
        ),
        ("deepseek::deepseek-chat", Api::Chat, Some(Mcp), ""),
        ("groq::llama-3.3-70b-versatile", Api::Chat, None, ""),
        ("minimax::MiniMax-M2", Api::Anthropic, None, ""),
        ("vertex::claude-sonnet-4-6", Api::Anthropic, None, ""),
        ("ollama_cloud::gpt-oss:120b", Api::Ollama, None, ""),
    ] {
        let (server, notes) = (serving(api), Extractor::<Note>::new());
        let model = named(name, &server);
        assert_eq!(model.consumer(), consumer, "{name}");
        notes
            .ask(&model, Ask::new("A note.").show_schema(false))
            .await
            .unwrap();
        let body = server.seen().remove(0).body;
        assert_eq!(
            body.to_string().contains("one JSON value of this type"),
            place.is_empty(),
            "{name}"
        );
        match consumer.filter(|_| !place.is_empty()) {
            Some(it) => assert_eq!(
                body.pointer(place),
                Some(&notes.consumer(it).schema().parse().unwrap()),
                "{name}"
            ),
            None => assert_eq!(
                body["response_format"]["type"].as_str(),
                consumer.map(|_| "json_object"),
                "{name}"
            ),
        }
    }
}

#[tokio::test]
async fn a_local_server_gets_the_name_and_the_schema_as_they_are() {
    #[derive(Debug, Form)]
    #[form(root)]
    #[expect(dead_code, reason = "only its form is used")]
    struct Loose {
        #[form(optional, len = ..=9)]
        text: Option<String>,
    }

    for make in [named, through_genai] {
        let server = serving(Api::Chat);
        Extractor::<Loose>::new()
            .ask(make("openai::qwen3-max", &server), "A note.")
            .await
            .unwrap();
        let body = server.seen().remove(0).body;
        assert!(
            body["model"] == "qwen3-max" && body.get("reasoning_effort").is_none(),
            "{body}"
        );
        let format = &body["response_format"]["json_schema"];
        assert!(
            format["schema"]["required"] == json!([]) && format["strict"] == false,
            "{body}"
        );
    }
}

#[tokio::test]
async fn an_alias_gets_the_view_of_what_answers() {
    let server = serving(Api::Anthropic);
    let alias = |_| Ok(ModelIden::new(AdapterKind::Anthropic, "claude-sonnet-4-5"));
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let client = Client::builder()
        .with_reqwest(http)
        .with_model_mapper_fn(alias)
        .build()
        .unwrap();
    let model = at(&server, Genai::with_client(client, "fast"));
    assert_eq!(model.consumer(), Some(Consumer::Anthropic));
    once(model).await.unwrap();
    assert!(
        !server.seen()[0].body["output_config"]
            .to_string()
            .contains("maxLength")
    );
}

#[tokio::test]
async fn the_answer_can_come_as_a_tool_call() {
    for (api, make) in routes() {
        let server = Server::giving([api.calls(HI)]);
        let answer = once(make(api.model(), &server).schema_mode(SchemaMode::Tool))
            .await
            .unwrap();
        assert_eq!(
            (answer.json.trim(), answer.changes),
            (HI, vec![]),
            "{api:?}"
        );
        assert!(
            server.seen()[0].body["tools"]
                .to_string()
                .contains("Must have 1 to 40 characters"),
            "{api:?}"
        );
    }
}

#[tokio::test]
async fn a_file_is_sent_or_is_an_error() {
    for ((api, make), (file, start)) in
        routes().flat_map(|it| [(it, (PNG, "iVBORw0KGgo")), (it, (PDF, "JVBERi0xLjcK"))])
    {
        let server = Server::answering(move |seen| match seen.head.contains("/api/show") {
            true => whole("200 OK", json!({"capabilities": ["completion", "vision"]})),
            false => api.says(HI, End::Finished),
        });
        let ask = Ask::new("").attach(Attachment::new(file).unwrap());
        match Extractor::<Note>::new()
            .ask(make(api.model(), &server), ask)
            .await
        {
            Ok(_) => assert!(
                server
                    .seen()
                    .iter()
                    .any(|it| Value::to_string(&it.body).contains(start)),
                "{api:?}"
            ),
            Err(error) => assert!(
                (api, file, error.failure().unwrap().kind)
                    == (Api::Ollama, PDF, FailureKind::UnsupportedFile),
                "{error}"
            ),
        }
    }
    let blind = Server::giving([whole("200 OK", json!({"capabilities": ["completion"]}))]);
    for name in ["llama3.2", "cohere::command-r", "deepseek::deepseek-chat"] {
        let ask = Ask::new("A note.").attach(Attachment::new(PNG).unwrap());
        let error = Extractor::<Note>::new()
            .ask(named(name, &blind), ask)
            .await
            .unwrap_err();
        assert_eq!(
            error.failure().unwrap().kind,
            FailureKind::UnsupportedFile,
            "{error}"
        );
    }
    assert_eq!(blind.seen().len(), 1);
    assert!(Attachment::new(&b"plain text"[..]).is_err());
}

#[tokio::test]
async fn a_span_has_the_counts_and_none_of_the_text() {
    let log = std::env::temp_dir().join(format!("gpt-spans-{}", std::process::id()));
    let subscriber = tracing_subscriber::fmt().with_writer(std::fs::File::create(&log).unwrap());
    let subscriber = subscriber.with_span_events(tracing_subscriber::fmt::format::FmtSpan::CLOSE);
    // A subscriber for one thread can miss a span that another thread has met first.
    tracing::subscriber::set_global_default(subscriber.finish()).unwrap();
    once(named("claude-traced", &serving(Api::Anthropic)))
        .await
        .unwrap();
    let written = std::fs::read_to_string(&log).unwrap();
    std::fs::remove_file(log).unwrap();
    let span = written
        .lines()
        .find(|it| it.contains(r#"gen_ai.request.model="claude-traced""#))
        .unwrap();
    for field in [
        r#"gen_ai.provider.name="anthropic""#,
        "gen_ai.usage.input_tokens=11",
        "gen_ai.usage.output_tokens=7",
    ] {
        assert!(span.contains(field), "{span}");
    }
    assert!(
        !span.contains("A note") && !span.contains("hi\"") && !span.contains("test-key"),
        "{span}"
    );
}

#[tokio::test]
async fn every_provider_goes_to_the_endpoint_with_the_name_as_written() {
    // Whatever is meant for another host ends here.
    let trap = Server::giving([whole("403 Forbidden", json!({}))]);
    let proxy = reqwest::Proxy::all(&trap.url)
        .unwrap()
        .no_proxy(reqwest::NoProxy::from_string("127.0.0.1"));
    let http = reqwest::Client::builder().proxy(proxy).build().unwrap();
    let prefixes = AdapterKind::all().iter().map(|it| it.as_lower_str());
    for prefix in prefixes.chain(["zai_coding"]) {
        let server = Server::giving([whole("400 Bad Request", json!({}))]);
        let model = named(&format!("{prefix}::gemini-x"), &server).http(http.clone());
        once(model).await.unwrap_err();
        assert!(
            server.seen().len() == 1 && trap.seen().is_empty(),
            "{prefix}"
        );
    }
    for (name, api) in [
        ("aliyun::qwen3-max", Api::Chat),
        ("mistral::mistral-medium", Api::Chat),
        ("gpt-5.1-codex-max", Api::Responses),
    ] {
        let server = serving(api);
        once(named(name, &server).http(http.clone())).await.unwrap();
        assert_eq!(
            server.seen()[0].body["model"],
            name.rsplit("::").next().unwrap()
        );
    }
}

#[tokio::test]
async fn a_genai_client_that_would_send_it_elsewhere_is_refused() {
    use gpt_extract::ask::genai::{ServiceTarget, resolver::Endpoint};
    let (server, other) = (serving(Api::Chat), serving(Api::Chat));
    let builder =
        || Client::builder().with_reqwest(reqwest::Client::builder().no_proxy().build().unwrap());
    let endpoint = Endpoint::from_owned(format!("{}/", other.url));
    let moved = builder().with_service_target_resolver_fn(move |target| {
        Ok(ServiceTarget {
            endpoint: endpoint.clone(),
            ..target
        })
    });
    for (client, name) in [
        (moved, "gpt-4o"),
        (
            builder().with_adapter_kind(AdapterKind::OpenAI),
            "ollama::x",
        ),
    ] {
        let error = once(at(
            &server,
            Genai::with_client(client.build().unwrap(), name),
        ))
        .await
        .unwrap_err();
        assert_eq!(error.failure().unwrap().kind, FailureKind::Request);
        assert!(server.seen().is_empty() && other.seen().is_empty());
    }
}
