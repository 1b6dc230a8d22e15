//! Serves a form over HTTP: an [`Address`] publishes it on `GET` and enforces it on `POST`.
//!
//! ```no_run
//! use gpt_runtime::Form;
//! use gpt_runtime::http::{Act, Address};
//!
//! #[derive(Form)]
//! #[form(root)]
//! struct Greeting {
//!     #[form(len = 1..=40)]
//!     name: String,
//! }
//!
//! #[tokio::main]
//! async fn main() -> std::io::Result<()> {
//!     Address::new("Say who you are.", async |act: Act<Greeting>| {
//!         Ok(format!("Hello, {}!", act.value.name))
//!     })
//!     .serve("127.0.0.1:8080")
//!     .await
//! }
//! ```
//!
//! An address is a tower service, so it also mounts in axum (`Router::route_service`) or hyper.
//! It needs a Tokio runtime with timers enabled.

mod act;
mod address;
mod arrival;
#[cfg(feature = "axum08")]
mod extract;
#[cfg(feature = "page")]
mod form_page;
mod headers;
mod intake;
mod largest;
mod page;
mod refusal;
mod reply;
mod server;

pub use act::{Act, Failure};
pub use address::Address;
pub use arrival::{Message, Role};
#[cfg(feature = "axum08")]
pub use extract::{Strict, StrictRejection};
pub use headers::{GPT_ACTOR, GPT_FORM};
pub use page::Page;
pub use reply::Body;
pub use server::Server;

type BoxError = Box<dyn std::error::Error + Send + Sync>;
type BoxFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;
