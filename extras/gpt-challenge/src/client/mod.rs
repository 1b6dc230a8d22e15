//! The side that answers.
//!
//! A [`Client`] sends a request, and answers its challenges from a policy that you give to the
//! [`ClientBuilder`]. With no policy it declines everything: it has no answers, no task budget,
//! and nobody to ask for an approval.

mod binding;
mod builder;
mod error;
mod exchange;
mod peek;
mod policy;

pub use builder::ClientBuilder;
pub use error::Error;
pub use exchange::Client;
pub use policy::Prompt;
