//! What a definition owns, and the errors at start-up.

use std::time::Duration;

use gpt_runtime::{Form, Root};
use gpt_tools::{ActionException, Approval, Effect, File, Tool, Toolbox};
use serde::Serialize;

use crate::fixture::{Runs, Service, TEA, Upload, Word, builder, described, echo, tools};

fn error(tools: impl IntoIterator<Item = Tool<Runs>>) -> String {
    let built = builder(tools).build_with(Runs::default());
    built.unwrap_err().to_string()
}

#[track_caller]
pub fn assert_says(error: &str, tool: &str, fix: &str) {
    assert!(error.starts_with(&format!("tool `{tool}`: ")), "{error}");
    assert!(error.contains(fix), "{error}");
}

#[test]
fn one_definition_owns_every_fact() {
    let tool = described::<Word>("t", "Full.")
        .additive()
        .idempotent()
        .open_world();
    let tool = tool.scope("a").scope("b").hidden().rank(3);
    let service = Service::of(builder([tool.short_description("Short.").gateway_only()]));
    let tool = service.toolbox.definition("t").unwrap();
    assert_eq!((tool.name(), tool.description()), ("t", "Full."));
    assert_eq!(tool.input_schema(), Word::SCHEMA);
    assert_eq!(tool.output_schema(), Some(Word::SCHEMA));
    assert_eq!(
        (tool.effect(), tool.approval()),
        (Effect::Additive, Approval::Required)
    );
    assert!(tool.is_idempotent() && tool.is_open_world() && tool.is_hidden());
    assert!(tool.scopes().eq(["a", "b"]));
    assert_eq!(
        (tool.rank(), tool.short_description()),
        (Some(3), Some("Short."))
    );
    assert_eq!(tool.action_exception(), Some(&ActionException::GatewayOnly));
}

#[tokio::test]
async fn adding_or_ranking_a_tool_moves_every_surface() {
    let with = |tool| Service::of(builder(tools().into_iter().chain([tool])));

    let long_tail = with(echo::<Word>("added"));
    assert!(
        long_tail
            .list("guest")
            .await
            .to_string()
            .contains(r#""name":"added""#)
    );
    assert!(
        long_tail.document()["paths"]
            .get("/api/actions/added")
            .is_none()
    );
    assert_eq!(long_tail.gateway("guest", "added", TEA).await.status, 200);
    assert_eq!(long_tail.action("guest", "added", TEA).await.status, 400);
    let found = long_tail.action("guest", "describe_runtime_tools", r#"{"tool":"added"}"#);
    assert_eq!(found.await.status, 200);

    let ranked = with(echo::<Word>("added").rank(0));
    assert_eq!(ranked.list("guest").await["tools"][0]["name"], "added");
    let document = ranked.document();
    let first = document["paths"].as_object().unwrap().keys().next();
    assert_eq!(first.unwrap(), "/api/actions/added");
    assert_eq!(ranked.gateway("guest", "added", TEA).await.status, 400);
    assert_eq!(ranked.action("guest", "added", TEA).await.status, 200);
}

#[tokio::test]
async fn action_settings_leave_mcp_alone() {
    let altered = tools()
        .into_iter()
        .map(|t| t.gateway_only().short_description("Other."));
    let altered = Service::of(builder(altered));
    assert_eq!(
        altered.list("guest").await,
        Service::new().list("guest").await
    );
}

#[test]
fn unsupported_carries_its_reason() {
    let tool = echo::<Word>("t").unsupported_in_actions(" ");
    assert_says(&error([tool]), "t", "the reason");
}

#[test]
fn names_are_snake_case_and_unique() {
    for name in [
        "",
        "findNotes",
        "1st",
        "_a",
        "a-b",
        "a b",
        "é",
        &"a".repeat(65),
    ] {
        assert_says(&error([echo::<Word>(name)]), name, "snake_case");
    }
    let gateway = "call_runtime_tool";
    assert_says(&error([echo::<Word>(gateway)]), gateway, "choose another");
    let twins = [
        echo::<Word>("a"),
        echo::<Word>("b"),
        echo::<Word>("a").rank(1),
    ];
    assert_says(&error(twins), "a", "rename one");
    let good = [echo::<Word>("a_1"), echo::<Word>(&"a".repeat(64))];
    assert_eq!(Service::of(builder(good)).toolbox.definitions().count(), 2);
}

#[test]
fn the_input_is_an_object() {
    #[derive(Form, Serialize)]
    #[form(root)]
    struct Text(#[form(len = ..=8)] String);

    #[derive(Form, Serialize)]
    #[serde(tag = "type")]
    #[form(root)]
    enum Either {
        This { a: bool },
        That { b: bool },
    }

    assert_says(&error([echo::<Text>("t")]), "t", "make the input a struct");
    assert_says(
        &error([echo::<Either>("t")]),
        "t",
        "make the input a struct",
    );
}

#[test]
fn mcp_has_a_budget_of_its_own() {
    let of = |length| described::<Word>("t", &"é".repeat(length));
    assert!(builder([of(4000)]).build_with(Runs::default()).is_ok());
    assert_says(&error([of(4001)]), "t", "cut it to 4000");
    assert_says(&error([of(0)]), "t", "say what the tool does");
}

#[test]
fn the_files_member_holds_at_most_ten_files() {
    #[derive(Form, Serialize)]
    #[form(root)]
    struct Lists {
        #[form(items = ..=11)]
        many: Vec<File>,
        #[form(items = ..=1, len = ..=8)]
        names: Vec<String>,
        #[form(optional, items = ..=10)]
        #[serde(rename = "goodOnes")]
        good: Option<Vec<File>>,
    }

    let tool = |member| [echo::<Lists>("t").files(member)];
    assert!(
        builder(tool("goodOnes"))
            .build_with(Runs::default())
            .is_ok()
    );
    assert_says(&error(tool("good")), "t", "no field `good`");
    assert_says(&error(tool("many")), "t", "#[form(items = ..=10)]");
    assert_says(&error(tool("names")), "t", "Vec<gpt_tools::File>");
    assert_says(
        &error([echo::<Upload>("t").files("count")]),
        "t",
        "not a list",
    );
}

#[test]
fn a_tool_that_could_never_be_approved_is_an_error() {
    let builder = Toolbox::builder("T", "1").tool(echo::<Word>("t").additive());
    let error = builder.build_with(Runs::default()).unwrap_err();
    assert_says(&error.to_string(), "t", ".approver(..)");
}

#[test]
fn every_problem_is_reported_at_once() {
    let tools = [echo::<Word>("A").scope("read write"), echo::<Word>("B")];
    let built = builder(tools).rate_limit(0, Duration::from_secs(1));
    let error = built.build_with(Runs::default()).unwrap_err();
    assert_eq!(format!("{error:?}").lines().count(), 4, "{error}");
}
