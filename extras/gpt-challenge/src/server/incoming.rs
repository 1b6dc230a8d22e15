//! Reads what the protocol needs from a request.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use bytes::Bytes;
use http::request::Parts;
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body::Body;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use sfv::{BareItem, Dictionary, ListEntry, Parser};

use super::BoxError;
use super::reply::Refusal;
use crate::wire::{ACCEPT_INPUT_REQUIRED, INPUT_PROOF, VERSION};

/// The whole body, counted as it arrives.
pub(super) async fn body<B>(body: B, limit: usize, time: Duration) -> Result<Bytes, Refusal>
where
    B: Body<Error: Into<BoxError>>,
{
    let too_large = || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is over {limit} bytes"),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(time, Limited::new(body, limit).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            "the body could not be read",
        )),
        Err(_) => Err(Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "the body came too slowly",
        )),
    }
}

/// The path and query as the client wrote them.
pub(super) fn path_and_query(request: &Parts) -> &str {
    let uri = &request.uri;
    // A nested router strips its prefix, which would let one proof open two routes.
    #[cfg(feature = "axum08")]
    let uri = request
        .extensions
        .get::<axum::extract::OriginalUri>()
        .map_or(uri, |whole| &whole.0);
    uri.path_and_query().map_or("", |target| target.as_str())
}

/// The peer's address, where the server has recorded it.
pub(super) fn peer(request: &Parts) -> Option<IpAddr> {
    let peer = request.extensions.get::<SocketAddr>();
    #[cfg(feature = "axum08")]
    let peer = peer.or_else(|| {
        request
            .extensions
            .get::<axum::extract::ConnectInfo<SocketAddr>>()
            .map(|info| &info.0)
    });
    peer.map(SocketAddr::ip)
}

/// The proof, unless there are none or several.
pub(super) fn proof(headers: &HeaderMap) -> Option<&[u8]> {
    let mut proofs = headers.get_all(INPUT_PROOF).into_iter();
    proofs
        .next()
        .filter(|_| proofs.next().is_none())
        .map(HeaderValue::as_bytes)
}

/// Whether the client opted in to status 430.
pub(super) fn opted_in(headers: &HeaderMap) -> bool {
    let lines = headers
        .get_all(ACCEPT_INPUT_REQUIRED)
        .into_iter()
        .map(HeaderValue::as_bytes);
    let field = lines.collect::<Vec<_>>().join(&b", "[..]);
    Parser::new(&field).parse::<Dictionary>().is_ok_and(|dictionary| {
        matches!(dictionary.get("v"), Some(ListEntry::Item(v)) if v.bare_item == BareItem::from(VERSION))
    })
}
