//! What an issuer keeps in its store: pending challenges, and decisions.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Descriptor;
use super::question::Key;
use crate::wire::{InputData, Scope};

/// The first byte of every record. One of another format counts as absent.
const FORMAT: u8 = b'1';

pub(super) type Hash = [u8; 32];

/// A challenge that awaits its answers.
#[derive(Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) issuer: String,
    pub(super) issued_at: Timestamp,
    pub(super) expires_at: Timestamp,
    pub(super) request_state: String,
    pub(super) scope: Scope,
    pub(super) round: u32,
    pub(super) asked: Vec<Asked>,
    /// The outcomes of earlier rounds.
    pub(super) earlier: Vec<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Asked {
    pub(super) key: Key,
    pub(super) input: Option<InputData>,
}

/// What came of asking one question.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) asked: Asked,
    /// `None` if it was declined.
    pub(super) accepted: Option<Accepted>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Accepted {
    /// The very text that was judged.
    pub(super) json: String,
    pub(super) descriptor: Descriptor,
}

/// An answered challenge: what a proof stands for.
#[derive(Serialize, Deserialize)]
pub(super) struct Decision {
    /// Keeps a guess at the answers from being tested against this record's digest.
    pub(super) salt: String,
    pub(super) scope: Hash,
    pub(super) round: u32,
    pub(super) expires_at: Timestamp,
    pub(super) outcomes: Vec<Outcome>,
}

pub(super) fn encode(record: &impl Serialize) -> Vec<u8> {
    [&[FORMAT][..], &to_json(record)].concat()
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes.strip_prefix(&[FORMAT])?).ok()
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("this crate's messages have only string keys")
}

/// All that a proof is bound to. The target starts with the issuer's origin.
pub(super) fn scope_hash(scope: &Scope) -> Hash {
    let mut hash = Sha256::new();
    let parts = [
        Some(&scope.method),
        Some(&scope.target),
        scope.content_digest.as_ref(),
        scope.principal.as_ref(),
    ];
    for part in parts {
        // Lengths keep the parts apart, and an absent one apart from an empty one.
        hash.update(
            part.map_or(u64::MAX, |part| part.len() as u64)
                .to_be_bytes(),
        );
        hash.update(part.map_or("", String::as_str));
    }
    hash.finalize().into()
}
