//! The side that asks.
//!
//! An [`Issuer`] stands for one origin. It turns each [`Draft`] into a [`Question`], makes a
//! [`Guard`] from a policy, and takes the answers at [`SUBMISSION_ROUTE`]. A policy sees a
//! [`Visit`] and gives a [`Verdict`]; the handler behind the guard gets the [`Answers`].

mod answers;
#[cfg(feature = "axum08")]
mod axum08;
mod error;
mod guard;
mod incoming;
mod issuer;
mod policy;
mod proof;
mod question;
mod rate;
mod record;
mod reply;
mod store;
mod submit;
mod subset;
mod verifier;

pub use answers::{Answer, Answers};
pub use error::{SetupError, Unavailable};
pub use guard::{Guard, Guarded};
pub use issuer::{Issuer, IssuerBuilder};
pub use policy::{Ask, Verdict, Visit};
pub use proof::Keyring;
pub use question::{Draft, Question};
#[cfg(feature = "redis")]
pub use store::RedisStore;
pub use store::{MemoryStore, Record, Store};
pub use submit::{SUBMISSION_ROUTE, Submissions};
pub use verifier::{Claim, Descriptor, Verifier};

type BoxFuture<'a, T> = std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>>;
type BoxError = Box<dyn std::error::Error + Send + Sync>;
