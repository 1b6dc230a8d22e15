//! What a handler may download. Nothing here touches the network.

use std::{
    error::Error,
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::Duration,
};

use url::{Host, Url};

/// The host that a call came through. Adapters derive it, and nothing in a message can state it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "axum08"), expect(dead_code))]
pub(crate) enum Provenance {
    ActionHost,
    TrustedMcpHost,
    Neither,
}

/// The limits on downloading a [`File`](crate::File) for one call.
///
/// This crate downloads nothing. A handler that does:
///
/// 1. passes the link to [`check_url`](Self::check_url), and goes on with the URL it gets back;
/// 2. resolves the host, passes each address to [`check_address`](Self::check_address), and
///    connects to those very addresses, with no second look-up;
/// 3. uses no proxy and follows no redirect;
/// 4. stops at [`max_bytes`](Self::max_bytes) or [`timeout`](Self::timeout).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DownloadPolicy(pub(crate) Provenance);

/// Why a [`DownloadPolicy`] forbids a download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DownloadRefusal {
    /// The call came through no host whose files are trusted.
    UntrustedHost,
    /// The link is not an `https` URL on port 443 without a user name or password.
    BadUrl,
    /// The link does not point to the Action host's file store.
    ForeignDomain,
    /// The link or the address is not on the public internet.
    NotPublic,
}

impl DownloadPolicy {
    /// The most bytes to read of one file: 10 MiB, or 0 if nothing may be downloaded.
    pub fn max_bytes(&self) -> u64 {
        match self.0 {
            Provenance::ActionHost | Provenance::TrustedMcpHost => 10 << 20,
            Provenance::Neither => 0,
        }
    }

    /// The most time to spend on one file: 30 seconds.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(30)
    }

    /// Judges a link by its text alone.
    ///
    /// # Errors
    ///
    /// The first [`DownloadRefusal`] that applies, in the order of its variants.
    pub fn check_url(&self, link: &str) -> Result<Url, DownloadRefusal> {
        self.check_trusted()?;
        let url = Url::parse(link).map_err(|_| DownloadRefusal::BadUrl)?;
        // `port` is `None` for the scheme's own, even if the link spells it out.
        let plain = url.port().is_none() && url.username().is_empty() && url.password().is_none();
        let host = url.host().filter(|_| url.scheme() == "https" && plain);
        match (self.0, host.ok_or(DownloadRefusal::BadUrl)?) {
            (Provenance::ActionHost, Host::Domain(name)) if is_action_store(name) => {}
            (Provenance::ActionHost, _) => return Err(DownloadRefusal::ForeignDomain),
            (_, Host::Domain(name)) if is_local_name(name) => {
                return Err(DownloadRefusal::NotPublic);
            }
            (_, Host::Domain(_)) => {}
            (_, Host::Ipv4(address)) => self.check_address(address.into())?,
            (_, Host::Ipv6(address)) => self.check_address(address.into())?,
        }
        Ok(url)
    }

    /// Judges an address that a link's host resolved to.
    ///
    /// # Errors
    ///
    /// [`DownloadRefusal::UntrustedHost`] or [`DownloadRefusal::NotPublic`].
    pub fn check_address(&self, address: IpAddr) -> Result<(), DownloadRefusal> {
        self.check_trusted()?;
        let public = match address.to_canonical() {
            IpAddr::V4(address) => is_public_v4(address),
            IpAddr::V6(address) => is_public_v6(address),
        };
        public.then_some(()).ok_or(DownloadRefusal::NotPublic)
    }

    fn check_trusted(&self) -> Result<(), DownloadRefusal> {
        match self.0 {
            Provenance::ActionHost | Provenance::TrustedMcpHost => Ok(()),
            Provenance::Neither => Err(DownloadRefusal::UntrustedHost),
        }
    }
}

fn is_action_store(name: &str) -> bool {
    name.strip_suffix(".oaiusercontent.com")
        .is_some_and(|labels| labels.split('.').all(|label| !label.is_empty()))
}

/// Only an early answer: what counts for other names is the address they resolve to.
fn is_local_name(name: &str) -> bool {
    let last = name.trim_end_matches('.').rsplit_once('.');
    last.is_none_or(|(_, last)| matches!(last, "localhost" | "local" | "internal" | "arpa"))
}

// `IpAddr::is_global` is not stable. These two refuse every special-purpose block whole.
fn is_public_v4(address: Ipv4Addr) -> bool {
    let reserved = matches!(
        address.octets(),
        [0, ..]                    // this network
            | [100, 64..=127, ..]  // carrier-grade NAT
            | [192, 0, 0, _]       // protocol assignments
            | [192, 88, 99, _]     // 6to4 relays
            | [198, 18..=19, ..]   // benchmarking
            | [224..=255, ..] // multicast, future use, broadcast
    );
    !(reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // Protocol assignments and 6to4, which can both wrap any IPv4 address.
        [0x2001, 0..0x200, ..] | [0x2002, ..] => false,
        // Documentation.
        [0x2001, 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

impl fmt::Debug for DownloadPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DownloadPolicy")
            .field("max_bytes", &self.max_bytes())
            .finish_non_exhaustive()
    }
}

impl fmt::Display for DownloadRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UntrustedHost => "files cannot be downloaded for a call from this host",
            Self::BadUrl => "a file's link must be https, on port 443, with no user or password",
            Self::ForeignDomain => "a file's link must be on a subdomain of oaiusercontent.com",
            Self::NotPublic => "a file's link must point to the public internet",
        })
    }
}

impl Error for DownloadRefusal {}
