//! The request headers that an address reads.

use http::header::{ACCEPT, IF_NONE_MATCH};
use http::{HeaderMap, HeaderName, HeaderValue};
use mediatype::names::{HTML, Q, TEXT};
use mediatype::{MediaTypeList, ReadParams};

/// `GPT-Actor`: a client's unauthenticated note on how it made a body.
pub const GPT_ACTOR: HeaderName = HeaderName::from_static("gpt-actor");

/// `GPT-Form`: the first 32 hex digits of the form's SHA-256, sent with each arrival.
///
/// A client may echo it in an act, and then gets 412 if the form has changed in between.
pub const GPT_FORM: HeaderName = HeaderName::from_static("gpt-form");

const SEC_FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");

/// Lossy, because no value of this header may change a verdict.
pub(super) fn actor(headers: &HeaderMap) -> Option<String> {
    let claim = headers.get(GPT_ACTOR)?;
    Some(String::from_utf8_lossy(claim.as_bytes()).into_owned())
}

pub(super) fn is_cross_site(headers: &HeaderMap) -> bool {
    texts(headers, SEC_FETCH_SITE).any(|site| site.eq_ignore_ascii_case("cross-site"))
}

/// Only `text/html` itself counts: a program that sends `*/*` or `text/*` must get the form.
pub(super) fn accepts_html(headers: &HeaderMap) -> bool {
    texts(headers, ACCEPT)
        .flat_map(MediaTypeList::new)
        .flatten()
        .filter(|range| range.ty == TEXT && range.subty == HTML && range.suffix.is_none())
        .any(|range| {
            let weight = range.get_param(Q);
            weight.is_none_or(|q| q.as_str().parse().is_ok_and(|q: f32| q > 0.0))
        })
}

/// `If-None-Match` compares weakly, since a proxy that compresses the reply adds `W/`.
pub(super) fn has_cached(headers: &HeaderMap, etag: &HeaderValue) -> bool {
    texts(headers, IF_NONE_MATCH)
        .flat_map(|list| list.split(','))
        .map(str::trim)
        .any(|tag| tag == "*" || etag == tag.strip_prefix("W/").unwrap_or(tag))
}

fn texts(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let values = headers.get_all(name).into_iter();
    values.filter_map(|value| value.to_str().ok())
}
