//! What an OAuth client is told.

use crate::{
    client::Reply,
    fixture::{Service, TEA, Word, builder, echo},
};

const METADATA: &str = "https://tools.example/.well-known/oauth-protected-resource";

fn challenge(reply: &Reply) -> (u16, Option<&str>) {
    let header = reply.headers.get("www-authenticate");
    (reply.status, header.map(|it| it.to_str().unwrap()))
}

#[tokio::test]
async fn a_401_says_where_to_sign_in_and_for_what() {
    let mut service = Service::new();
    assert_eq!(
        challenge(&service.mcp("stranger", "read", TEA).await),
        (401, Some("Bearer"))
    );

    service.http = service.http.oauth(METADATA, &["read", "write"]).unwrap();
    let expected = format!(r#"Bearer scope="read write", resource_metadata="{METADATA}""#);
    for reply in [
        service.mcp("stranger", "read", TEA).await,
        service.action("stranger", "read", TEA).await,
    ] {
        assert_eq!(challenge(&reply), (401, Some(&*expected)));
    }
    assert_eq!(
        challenge(&service.mcp("guest", "read", TEA).await),
        (200, None)
    );
}

#[tokio::test]
async fn a_missing_scope_can_be_a_403_that_names_all_the_tools_scopes() {
    let tool = echo::<Word>("both").scope("read").scope("write").rank(1);
    let mut service = Service::of(builder([tool]));
    service.http = service
        .http
        .oauth(METADATA, &[])
        .unwrap()
        .step_up()
        .unwrap();
    let expected = format!(
        r#"Bearer error="insufficient_scope", scope="read write", resource_metadata="{METADATA}""#
    );
    let legacy = format!(r#""name":"both","arguments":{TEA}"#);
    for reply in [
        service.mcp("reader", "both", TEA).await,
        service.legacy("reader", "tools/call", &legacy).await,
        service.action("reader", "both", TEA).await,
    ] {
        assert_eq!(challenge(&reply), (403, Some(&*expected)));
    }
    assert_eq!(service.runs.take(), 0);
    assert_eq!(
        challenge(&service.mcp("writer", "both", "{}").await),
        (200, None)
    );
}

#[test]
fn what_a_header_cannot_hold_is_an_error_at_the_start() {
    let http = Service::of(builder([echo::<Word>("odd").scope("a\"b")])).http;
    assert!(http.clone().oauth("nowhere", &[]).is_err());
    assert!(http.clone().oauth(METADATA, &["a b"]).is_err());
    assert!(http.step_up().unwrap_err().to_string().contains("a\\\"b"));
}
