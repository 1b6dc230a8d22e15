//! Ask an agent for typed input before serving it.
//!
//! This crate has both sides of CRAP v0.2, the Conditional Resource Access Protocol. A server
//! answers a request with a *challenge*; the client posts *answers*, gets a *proof*, and repeats
//! its request. The schema that a question publishes and the check that its answer meets come
//! from one Rust type.
//!
//! ```
//! use axum::{Router, routing::get};
//! use gpt_challenge::client::Client;
//! use gpt_challenge::server::{Answers, Draft, Issuer, SUBMISSION_ROUTE, Unavailable};
//! use gpt_runtime::Form;
//!
//! #[derive(Debug, Form)]
//! #[form(root, rename_all = "snake_case")]
//! enum Use {
//!     Study,
//!     Resale,
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
//! let origin = format!("http://{}", listener.local_addr()?);
//!
//! let issuer = Issuer::builder(&origin).build()?;
//! let purpose = issuer.question(Draft::<Use>::declaration("use", "How will the map be used?"))?;
//! let maps = get(async move |answers: Answers| {
//!     let purpose = answers.get(purpose).await?.map(|answer| answer.value);
//!     Ok::<_, Unavailable>(format!("a map for {purpose:?}"))
//! });
//! let app = Router::new()
//!     .route("/maps", maps.route_layer(issuer.require(purpose)))
//!     .route_service(SUBMISSION_ROUTE, issuer.submissions());
//! tokio::spawn(async { axum::serve(listener, app).await });
//!
//! let client = Client::builder().answer("use", "study").build()?;
//! let request = client.http().get(format!("{origin}/maps")).build()?;
//! assert_eq!(client.execute(request).await?.text().await?, "a map for Some(Study)");
//! # Ok(())
//! # }
//! ```
//!
//! | Feature | Default | Gives |
//! | --- | --- | --- |
//! | `server` | yes | `server`: a tower layer, and a store in memory |
//! | `axum08` | yes | `server`, an extractor, and the true target inside nested routers |
//! | `reqwest013` | yes | `client`. Turn on one of reqwest's TLS features to reach `https` |
//! | `ed25519` | no | `ed25519`: signed receipts for evidence and approvals |
//! | `redis` | no | `server::RedisStore`, for replicas |
//!
//! The crate turns on serde_json's `preserve_order`, so that a schema's members keep their order.

#[cfg(feature = "reqwest013")]
pub mod client;
#[cfg(any(feature = "server", feature = "reqwest013"))]
mod crypto;
#[cfg(feature = "ed25519")]
pub mod ed25519;
#[cfg(any(feature = "server", feature = "reqwest013"))]
mod secrets;
#[cfg(feature = "server")]
pub mod server;
pub mod wire;
