//! Limits each client's submissions, in fixed memory.

use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

/// Clients are spread over this many allowances by a keyed hash, so no number of clients can grow
/// the table, and none can choose whose allowance it shares.
const ALLOWANCES: usize = 4096;

pub(super) struct Rate {
    allowances: Vec<DefaultDirectRateLimiter>,
    hasher: RandomState,
}

impl Rate {
    pub(super) fn per_second(rate: NonZeroU32) -> Self {
        let allowance = |_| RateLimiter::direct(Quota::per_second(rate));
        Self {
            allowances: (0..ALLOWANCES).map(allowance).collect(),
            hasher: RandomState::new(),
        }
    }

    /// A client is its principal, or failing that its address. Those with neither count as one.
    pub(super) fn admits(&self, principal: Option<&str>, peer: Option<IpAddr>) -> bool {
        let hash = match principal {
            Some(principal) => self.hasher.hash_one(principal),
            None => self.hasher.hash_one(peer.map(network)),
        };
        self.allowances[hash as usize % ALLOWANCES].check().is_ok()
    }
}

/// One IPv6 subscriber has a whole /64.
fn network(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}
