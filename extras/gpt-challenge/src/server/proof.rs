//! The two profiles of proof. After its prefix, each is unpadded base64url.
//!
//! `ip1.` is a random handle of 16 bytes. `ip2.` is a token, with numbers big-endian:
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 1 | format |
//! | 4 | key id |
//! | 16 | decision id |
//! | 4 | round |
//! | 8 | expiry, in Unix milliseconds |
//! | 32 | scope hash |
//! | 32 | digest of the stored decision, which is salted |
//! | 9 each | a question that was asked, and whether it was answered |
//! | 32 | HMAC-SHA-256 of the rest |

use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::answers::{self, Stored};
use super::record::{self, Decision, Hash};
use super::store::DynStore;
use super::{Answers, Unavailable};
use crate::crypto::random;

const TOKEN_FORMAT: u8 = 1;

/// The secret keys of signed (`ip2`) proofs: one that signs, and others that are still accepted.
/// Each is 32 random bytes. Clones share their keys, so a running server's can change.
///
/// To rotate across replicas: [`accept`](Self::accept) the new key on all of them, then
/// [`sign_with`](Self::sign_with) it, and once a proof's lifetime has passed
/// [`retire`](Self::retire) the old one.
#[derive(Clone)]
pub struct Keyring(Arc<RwLock<Keys>>);

struct Keys {
    signing: ProofKey,
    accepted: Vec<ProofKey>,
}

#[derive(Clone)]
struct ProofKey {
    id: [u8; 4],
    mac: Hmac<Sha256>,
}

impl ProofKey {
    fn new(secret: &[u8; 32]) -> Self {
        let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
        let tag = mac.clone().chain_update(b"key id").finalize().into_bytes();
        Self {
            id: std::array::from_fn(|index| tag[index]),
            mac,
        }
    }
}

impl Keyring {
    /// A keyring that signs with `key`.
    pub fn new(key: &[u8; 32]) -> Self {
        Self(Arc::new(RwLock::new(Keys {
            signing: ProofKey::new(key),
            accepted: Vec::new(),
        })))
    }

    /// Accepts proofs signed with `key` too.
    pub fn accept(&self, key: &[u8; 32]) {
        self.change(|keys| keys.accepted.push(ProofKey::new(key)));
    }

    /// Signs with `key` from now on. The key that did so until now is still accepted.
    pub fn sign_with(&self, key: &[u8; 32]) {
        self.change(|keys| {
            let former = std::mem::replace(&mut keys.signing, ProofKey::new(key));
            keys.accepted.push(former);
        });
    }

    /// Stops accepting proofs signed with `key`. Returns `false`, and they stay valid, if it is
    /// the key that signs: [`sign_with`](Self::sign_with) another first.
    #[must_use = "the signing key cannot be retired"]
    pub fn retire(&self, key: &[u8; 32]) -> bool {
        let id = ProofKey::new(key).id;
        self.change(|keys| {
            keys.accepted.retain(|key| key.id != id);
            keys.signing.id != id
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Keys) -> T) -> T {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))
    }

    fn seal(&self, claims: &[u8]) -> Vec<u8> {
        let key = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .signing
            .clone();
        let mut token = [&[TOKEN_FORMAT][..], &key.id, claims].concat();
        let tag = key.mac.chain_update(&token).finalize().into_bytes();
        token.extend_from_slice(&tag);
        token
    }

    /// The claims of a token that one of these keys sealed.
    fn open<'a>(&self, token: &'a [u8]) -> Option<&'a [u8]> {
        let (signed, tag) = token.split_last_chunk::<32>()?;
        let (id, claims) = signed
            .strip_prefix(&[TOKEN_FORMAT])?
            .split_first_chunk::<4>()?;
        let keys = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let key = [&keys.signing]
            .into_iter()
            .chain(&keys.accepted)
            .find(|key| key.id == *id)?;
        key.mac
            .clone()
            .chain_update(signed)
            .verify_slice(tag)
            .ok()?;
        Some(claims)
    }
}

impl fmt::Debug for Keyring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyring").finish_non_exhaustive()
    }
}

pub(super) enum Profile {
    Handle,
    Signed(Keyring),
}

/// Where a decision is stored. It is a hash, so that reading the store yields no proof.
pub(super) fn store_id(id: &[u8; 16]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(id))
}

impl Profile {
    /// A proof of `decision`, and the id under which to store `record`, its encoding.
    pub(super) fn issue(&self, decision: &Decision, record: &[u8]) -> (String, String) {
        let id = random::<16>();
        let proof = match self {
            Self::Handle => format!("ip1.{}", BASE64_URL_SAFE_NO_PAD.encode(id)),
            Self::Signed(keys) => {
                let mut claims = id.to_vec();
                claims.extend(decision.round.to_be_bytes());
                claims.extend(decision.expires_at.as_millisecond().to_be_bytes());
                claims.extend(decision.scope);
                claims.extend(Sha256::digest(record));
                for (key, answered) in answers::marks(&decision.outcomes) {
                    claims.extend(key.to_be_bytes());
                    claims.push(answered.into());
                }
                format!("ip2.{}", BASE64_URL_SAFE_NO_PAD.encode(keys.seal(&claims)))
            }
        };
        (proof, store_id(&id))
    }

    /// The answers that `proof` stands for, if it is valid now for the request with this `scope`.
    pub(super) async fn verify(
        &self,
        proof: &[u8],
        scope: &Hash,
        store: &Arc<dyn DynStore>,
    ) -> Result<Option<Answers>, Unavailable> {
        let payload = |prefix| {
            let (text, mut bytes) = (proof.strip_prefix(prefix)?, Vec::with_capacity(proof.len()));
            BASE64_URL_SAFE_NO_PAD.decode_vec(text, &mut bytes).ok()?;
            Some(bytes)
        };
        match self {
            Self::Handle => {
                let Some(Ok(id)) = payload(b"ip1.").map(<[u8; 16]>::try_from) else {
                    return Ok(None);
                };
                let bytes = store.get_decision(&store_id(&id)).await?;
                Ok(bytes
                    .and_then(|bytes| record::decode::<Decision>(&bytes))
                    .filter(|decision| holds(&decision.scope, decision.expires_at, scope))
                    .map(Answers::loaded))
            }
            Self::Signed(keys) => Ok(
                payload(b"ip2.").and_then(|token| read_claims(keys.open(&token)?, scope, store))
            ),
        }
    }
}

fn read_claims(claims: &[u8], scope: &Hash, store: &Arc<dyn DynStore>) -> Option<Answers> {
    let (&id, claims) = claims.split_first_chunk()?;
    let (&round, claims) = claims.split_first_chunk()?;
    let (&expiry, claims) = claims.split_first_chunk()?;
    let (bound_to, claims) = claims.split_first_chunk()?;
    let (&digest, marks) = claims.split_first_chunk()?;
    let expires_at = Timestamp::from_millisecond(i64::from_be_bytes(expiry)).ok()?;
    holds(bound_to, expires_at, scope).then(|| {
        let mark = |&[key @ .., answered]: &[u8; 9]| (u64::from_be_bytes(key), answered == 1);
        let marks = marks.as_chunks().0.iter().map(mark).collect();
        let stored = Stored {
            store: Arc::clone(store),
            id,
            digest,
        };
        Answers::deferred(u32::from_be_bytes(round), marks, stored)
    })
}

fn holds(bound_to: &Hash, expires_at: Timestamp, scope: &Hash) -> bool {
    // By words, since each comparison has its own barrier to the optimiser.
    let words = |hash: &Hash| -> [u64; 4] {
        std::array::from_fn(|index| u64::from_ne_bytes(hash.as_chunks().0[index]))
    };
    bool::from(words(bound_to).ct_eq(&words(scope))) && Timestamp::now() < expires_at
}
