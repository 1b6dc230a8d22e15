//! Looks at the start of a reply, and leaves it whole for the caller.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http_body::{Body, Frame};
use reqwest::{Response, ResponseBuilderExt};

/// No problem document is read past this.
const LIMIT: usize = 1 << 20;

/// The reply as it was, and its body unless that is over the limit.
pub(super) async fn peek(mut response: Response) -> reqwest::Result<(Response, Option<Bytes>)> {
    let mut start = Vec::new();
    while start.len() <= LIMIT
        && let Some(chunk) = response.chunk().await?
    {
        start.extend_from_slice(&chunk);
    }
    let start = Bytes::from(start);
    let whole = (start.len() <= LIMIT).then(|| start.clone());

    // reqwest carries the URL through this conversion only in an extension of its own.
    let mut carrier = http::Response::builder().url(response.url().clone());
    let (mut parts, rest) = http::Response::from(response).into_parts();
    parts.extensions.extend(
        carrier
            .extensions_mut()
            .map(std::mem::take)
            .unwrap_or_default(),
    );
    let body = match whole {
        Some(_) => reqwest::Body::from(start),
        None => reqwest::Body::wrap(Resumed {
            start: Some(start),
            rest,
        }),
    };
    Ok((http::Response::from_parts(parts, body).into(), whole))
}

struct Resumed {
    start: Option<Bytes>,
    rest: reqwest::Body,
}

impl Body for Resumed {
    type Data = Bytes;
    type Error = reqwest::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<reqwest::Result<Frame<Bytes>>>> {
        match self.start.take() {
            Some(start) => Poll::Ready(Some(Ok(Frame::data(start)))),
            None => Pin::new(&mut self.rest).poll_frame(context),
        }
    }
}
