//! The random names and digests that both sides need.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    // There is no safe way to go on without it; `HashMap` panics in the same case.
    getrandom::fill(&mut bytes).expect("the operating system has no source of randomness");
    bytes
}

/// `prefix`, then 144 random bits as 24 URL-safe characters.
pub(crate) fn random_name(prefix: &str) -> String {
    let mut name = prefix.to_owned();
    BASE64_URL_SAFE_NO_PAD.encode_string(random::<18>(), &mut name);
    name
}

/// The RFC 9530 `Content-Digest` of a body; `None` for an empty one, which is no content.
pub(crate) fn content_digest(body: &[u8]) -> Option<String> {
    (!body.is_empty())
        .then(|| format!("sha-256=:{}:", BASE64_STANDARD.encode(Sha256::digest(body))))
}
