//! The server of the `http` section: an address, beside the handlers that it is compared with.
//!
//! It prints its URL, and serves on one thread until its standard input is closed.

#[path = "../forms.rs"]
mod forms;

use std::hint::black_box;
use std::{io, process, thread};

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderValue, Request, StatusCode};
use axum::routing::{get, post};
use gpt_runtime::http::{Act, Address};
use tokio::net::TcpListener;
use tower_service::Service;

use crate::forms::owned::Message;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let address = Address::new("Leave a message.", async |act: Act<Message>| {
        black_box(&act.value);
        Ok(())
    });
    // A refusal would be a 204, which wrk takes for a success.
    let mut address = address.explain(true);

    let arrival = address.call(Request::new(Body::empty())).await?;
    let arrival = to_bytes(Body::new(arrival.into_body()), usize::MAX).await?;
    let arrival: &'static [u8] = arrival.to_vec().leak();
    let json = HeaderValue::from_static("application/json");

    let routes = Router::new()
        .route_service("/address", address)
        .route("/nothing", post(nothing))
        .route("/value", post(value_stack))
        .route(
            "/static",
            get(async move || ([(CONTENT_TYPE, json)], arrival)),
        );

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}", listener.local_addr()?);
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    Ok(axum::serve(listener, routes).await?)
}

async fn nothing(body: Bytes) {
    black_box(&body);
}

async fn value_stack(body: Bytes) -> StatusCode {
    if peers::message_through_value(&body) {
        StatusCode::OK
    } else {
        StatusCode::UNPROCESSABLE_ENTITY
    }
}
