use rig_agent::AgentBuilder;
use rig_agent::extractor::ExtractorBuilder;
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use serde_json::json;

use crate::Stay;

#[tokio::test]
async fn an_extractor_sends_the_form_and_retries_what_breaks_it() {
    let submit = |nights: u8| {
        MockTurn::tool_call("call", "submit", json!({"guest": "Ada", "nights": nights}))
    };
    let model = MockCompletionModel::from_turns([submit(200), submit(2)]);
    let extractor = ExtractorBuilder::<Stay>::new(model.clone())
        .retries(1)
        .build();
    assert_eq!(
        extractor
            .extract("Ada, two nights")
            .await
            .unwrap()
            .output
            .nights,
        2
    );

    let requests = model.requests();
    assert_eq!(requests.len(), 2);
    assert_eq!(
        requests[0].tools[0].parameters["properties"]["nights"]["maximum"],
        14
    );
}

#[tokio::test]
async fn a_typed_prompt_fails_with_the_rejection() {
    let agent = AgentBuilder::new(MockCompletionModel::text(
        r#"{"guest": "Ada", "nights": 200}"#,
    ))
    .build();
    let error = agent
        .prompt_typed::<Stay>("Ada, for most of a year")
        .await
        .unwrap_err();
    assert!(error.to_string().contains("the maximum is 14"), "{error}");
}
