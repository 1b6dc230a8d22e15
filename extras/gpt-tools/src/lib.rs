//! Define a tool once, and serve it over MCP, as an OpenAPI operation and as a GPT address.
//!
//! ```
//! use gpt_runtime::Form;
//! use gpt_tools::{Call, Caller, Tool, ToolError, Toolbox};
//!
//! #[derive(Form)]
//! #[form(root)]
//! struct Greet {
//!     /// Who to greet.
//!     #[form(len = 1..=40)]
//!     name: String,
//! }
//!
//! async fn greet(_: Call, input: Greet) -> Result<String, ToolError> {
//!     Ok(format!("Hello, {}!", input.name))
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let toolbox = Toolbox::builder("Greeter", "1.0.0")
//!     .tool(Tool::new("greet", "Greet someone by name.", greet).read_only().rank(1))
//!     .build()?;
//!
//! let me = Caller::new("me");
//! assert_eq!(toolbox.call(&me, "greet", r#"{"name":"Ada"}"#).await?, r#""Hello, Ada!""#);
//! assert!(toolbox.call(&me, "greet", r#"{"name":""}"#).await.is_err());
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | serve MCP over stdio | [`Toolbox::serve_stdio`] |
//! | serve MCP, Actions and addresses over HTTP | `Toolbox::http` (feature `axum08`, on by default) |
//! | export the OpenAPI 3.1 document | [`Toolbox::openapi`] |
//! | call a tool from Rust | [`Toolbox::call`] |
//!
//! Every one of these ends in the same kernel, which checks the caller's rate, scopes and approval,
//! then the arguments against the tool's form, and only then runs the handler.
//!
//! This crate turns on `serde_json`'s `preserve_order` feature, so that a form's fields reach the
//! model in the order they were declared.

#![forbid(unsafe_code)]

mod actions;
mod call;
mod caller;
mod check;
mod definition;
mod download;
mod explain;
mod file;
#[cfg(feature = "axum08")]
mod http;
mod kernel;
mod mcp;
mod members;
mod rate;
mod schema;
mod tool;
mod toolbox;

#[cfg(feature = "axum08")]
pub use self::http::{AuthError, Authenticator, BearerTokens, Credentials, Http};
pub use call::{ApprovalRequest, Call, ToolError};
pub use caller::Caller;
pub use check::SetupError;
pub use definition::{ActionException, Approval, Definition, Effect};
pub use download::{DownloadPolicy, DownloadRefusal};
pub use file::File;
pub use kernel::CallError;
pub use tool::Tool;
pub use toolbox::{Toolbox, ToolboxBuilder};
