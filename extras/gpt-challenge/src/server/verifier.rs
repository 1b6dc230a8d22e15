//! How evidence and approvals are checked, and what is known of them then.

use serde::{Deserialize, Serialize};

use super::{BoxFuture, Unavailable};
use crate::wire::{Challenge, EvidenceClass, InputRequest, Receipt};

/// Checks the receipts offered for a question. A question with no verifier refuses them all, and
/// so does a verifier that does not override [`verify`](Self::verify).
pub trait Verifier: Send + Sync + 'static {
    /// The mechanisms it can check, published as `accepted_proof_types`. Receipts of other types
    /// never reach it. With none listed, nothing is published and every type reaches it.
    fn proof_types(&self) -> Vec<String> {
        Vec::new()
    }

    /// Says what a receipt proves, or `None` to refuse it. A receipt should count only for the
    /// challenge and the input request in `claim`, or it can be replayed.
    ///
    /// # Errors
    ///
    /// If there is no telling now. The client gets 503, and may submit again.
    fn verify(
        &self,
        claim: Claim<'_>,
    ) -> impl Future<Output = Result<Option<Descriptor>, Unavailable>> + Send {
        let _ = claim;
        async { Ok(None) }
    }
}

/// A receipt, and what it is offered for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Claim<'a> {
    /// The challenge, as it was issued.
    pub challenge: &'a Challenge,
    /// The input request being answered.
    pub request: &'a InputRequest,
    /// What the client sent. Untrusted.
    pub receipt: &'a Receipt,
}

/// What stands behind an accepted answer. It stays on the server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// The class that verification gave it.
    pub class: EvidenceClass,
    /// Who claims.
    pub claimant: Option<String>,
    /// The claim's source.
    pub authority: Option<String>,
    /// How it was checked.
    pub verification: Option<String>,
    /// Who vouched.
    pub attester: Option<String>,
    /// The URI of the rules that apply.
    pub trust_framework: Option<String>,
}

impl Descriptor {
    /// A descriptor with only a class. Set the other members as they are known.
    pub fn new(class: EvidenceClass) -> Self {
        Self {
            class,
            claimant: None,
            authority: None,
            verification: None,
            attester: None,
            trust_framework: None,
        }
    }
}

type Verified = Result<Option<Descriptor>, Unavailable>;

/// [`Verifier`] as a trait object.
pub(super) trait DynVerifier: Send + Sync {
    fn verify_boxed<'a>(&'a self, claim: Claim<'a>) -> BoxFuture<'a, Verified>;
}

impl<V: Verifier> DynVerifier for V {
    fn verify_boxed<'a>(&'a self, claim: Claim<'a>) -> BoxFuture<'a, Verified> {
        Box::pin(self.verify(claim))
    }
}
