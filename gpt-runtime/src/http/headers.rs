//! The request headers that an address reads.

use http::header::{ACCEPT, IF_MATCH, IF_NONE_MATCH};
use http::{HeaderMap, HeaderName, HeaderValue};
use mediatype::names::Q;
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

/// Only `text/html` itself counts: a program that sends `*/*` or `text/*` must get the form. It must
/// weigh no less than JSON, whose weight is that of the narrowest range that has it.
pub(super) fn prefers_html(headers: &HeaderMap) -> bool {
    let weight = |ty: &str, subty: &str| {
        let ranges = texts(headers, ACCEPT)
            .flat_map(MediaTypeList::new)
            .flatten();
        ranges
            .filter(|range| range.ty == ty && range.subty == subty && range.suffix.is_none())
            .filter_map(|range| {
                range
                    .get_param(Q)
                    .map_or(Some(1.0), |q| q.as_str().parse().ok())
            })
            .reduce(f32::max)
    };
    weight("text", "html").is_some_and(|html| {
        let json = [("application", "json"), ("application", "*"), ("*", "*")];
        let json = json.into_iter().find_map(|(ty, subty)| weight(ty, subty));
        html > 0.0 && html >= json.unwrap_or(0.0)
    })
}

/// `If-None-Match` compares weakly, since a proxy that compresses the reply adds `W/`.
pub(super) fn has_cached(headers: &HeaderMap, etag: &HeaderValue) -> bool {
    tags(headers, IF_NONE_MATCH)
        .any(|tag| tag == "*" || etag == tag.strip_prefix("W/").unwrap_or(tag))
}

/// `If-Match` compares strongly. A page has no tag, so only `*` matches it.
pub(super) fn expects_another(headers: &HeaderMap, etag: Option<&HeaderValue>) -> bool {
    let is_current = |tag: &str| tag == "*" || etag.is_some_and(|etag| etag == tag);
    headers.contains_key(IF_MATCH) && !tags(headers, IF_MATCH).any(is_current)
}

pub(super) fn is_conditional(headers: &HeaderMap) -> bool {
    headers.contains_key(IF_MATCH) || headers.contains_key(IF_NONE_MATCH)
}

fn tags(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    texts(headers, name)
        .flat_map(|list| list.split(','))
        .map(str::trim)
}

fn texts(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let values = headers.get_all(name).into_iter();
    values.filter_map(|value| value.to_str().ok())
}
