//! Ed25519-signed receipts, each good for one question of one challenge.
//!
//! Whoever may approve or attest holds a [`Signer`]. The server lists their public keys in a
//! `TrustedKeys`, each with what its signature stands for.
//!
//! A receipt's `proof` is the public key (32 bytes) and the signature (64), in unpadded base64url.
//! The signed message is these strings in UTF-8, each after its length as a big-endian `u64`:
//! [`PROOF_TYPE`], the challenge's `issuer` and `id`, the input request's `id`, and the scope's
//! `method`, `target`, `content_digest` and `principal`. An absent member is the empty string.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ed25519_dalek::{Signer as _, SigningKey};

use crate::wire::{Challenge, Receipt};
#[cfg(feature = "server")]
pub use verifier::TrustedKeys;

/// The `proof_type` of these receipts.
pub const PROOF_TYPE: &str = "ed25519-receipt-v1";

/// A private key that signs receipts.
#[derive(Clone)]
pub struct Signer(SigningKey);

impl Signer {
    /// The signer with this RFC 8032 private key: 32 random bytes, kept secret.
    pub fn new(private_key: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(private_key))
    }

    /// The key for the server to trust.
    pub fn public_key(&self) -> [u8; 32] {
        self.0.verifying_key().to_bytes()
    }

    /// Signs for the input request `id` of `challenge`.
    pub fn sign(&self, challenge: &Challenge, id: &str) -> Receipt {
        let signature = self.0.sign(&message(challenge, id)).to_bytes();
        let proof = [&self.public_key()[..], &signature].concat();
        Receipt::new(PROOF_TYPE, BASE64_URL_SAFE_NO_PAD.encode(proof))
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").finish_non_exhaustive()
    }
}

/// The scope is signed too, so that an agent cannot show a signer one request and make another.
fn message(challenge: &Challenge, id: &str) -> Vec<u8> {
    let scope = &challenge.scope;
    let parts = [
        PROOF_TYPE,
        &challenge.issuer,
        &challenge.id,
        id,
        &scope.method,
        &scope.target,
        scope.content_digest.as_deref().unwrap_or_default(),
        scope.principal.as_deref().unwrap_or_default(),
    ];
    let framed = |part: &'_ str| [&(part.len() as u64).to_be_bytes(), part.as_bytes()].concat();
    parts.map(framed).concat()
}

#[cfg(feature = "server")]
mod verifier {
    use std::collections::HashMap;

    use ed25519_dalek::{Signature, VerifyingKey};

    use super::*;
    use crate::server::{Claim, Descriptor, SetupError, Unavailable, Verifier};

    /// A [`Verifier`] that takes receipts from the signers it lists. It starts with none.
    #[derive(Clone, Debug, Default)]
    pub struct TrustedKeys(HashMap<[u8; 32], (VerifyingKey, Descriptor)>);

    impl TrustedKeys {
        /// Trusts nobody yet.
        pub fn new() -> Self {
            Self::default()
        }

        /// Takes receipts signed by `public_key`, and gives them `descriptor`.
        ///
        /// # Errors
        ///
        /// If the bytes are no Ed25519 public key, or a weak one that anybody could sign for.
        pub fn trust(
            mut self,
            public_key: [u8; 32],
            mut descriptor: Descriptor,
        ) -> Result<Self, SetupError> {
            let key = VerifyingKey::from_bytes(&public_key)
                .ok()
                .filter(|key| !key.is_weak());
            let key = key.ok_or_else(|| SetupError::new("not a sound Ed25519 public key"))?;
            descriptor
                .verification
                .get_or_insert_with(|| PROOF_TYPE.to_owned());
            self.0.insert(public_key, (key, descriptor));
            Ok(self)
        }

        fn signer(&self, claim: Claim<'_>) -> Option<&Descriptor> {
            let proof = BASE64_URL_SAFE_NO_PAD.decode(&claim.receipt.proof).ok()?;
            let (public_key, signature) = proof.split_first_chunk::<32>()?;
            let (key, descriptor) = self.0.get(public_key)?;
            let message = message(claim.challenge, &claim.request.id);
            key.verify_strict(&message, &Signature::from_slice(signature).ok()?)
                .ok()?;
            (claim.receipt.proof_type == PROOF_TYPE).then_some(descriptor)
        }
    }

    impl Verifier for TrustedKeys {
        fn proof_types(&self) -> Vec<String> {
            vec![PROOF_TYPE.to_owned()]
        }

        async fn verify(&self, claim: Claim<'_>) -> Result<Option<Descriptor>, Unavailable> {
            Ok(self.signer(claim).cloned())
        }
    }
}
