use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;

use crate::Stay;

#[tokio::test]
async fn json_enforces_the_form() {
    let post = |body: &'static str| {
        let request = Request::post("/").header("content-type", "application/json");
        Json::<Stay>::from_request(request.body(Body::from(body)).unwrap(), &())
    };
    assert_eq!(
        post(r#"{"guest": "Ada", "nights": 2}"#)
            .await
            .unwrap()
            .nights,
        2
    );
    for (body, why) in [
        (
            r#"{"guest": "Ada", "nights": 200}"#,
            "at /nights (byte 27): too large: the maximum is 14",
        ),
        (
            r#"{"guest": "Ada", "nights": 2.0000000000000000001}"#,
            "not whole",
        ),
    ] {
        let refusal = post(body).await.unwrap_err();
        assert_eq!(refusal.status(), StatusCode::UNPROCESSABLE_ENTITY);
        assert!(refusal.body_text().contains(why), "{}", refusal.body_text());
    }
}
