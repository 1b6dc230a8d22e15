//! A chat server's reply, as the parts of a model's. Both APIs are read alike, whole or streamed.

use std::io;

use anyhow::{Context, Result, bail};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use gpt_extract::ask::{Part, Reply};
use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use sse_stream::SseStream;
use tokio_util::{
    codec::{FramedRead, LinesCodec},
    io::StreamReader,
};

use super::deadline::Deadline;
use crate::{http, source::MAX_BYTES};

/// A server may answer whole although it was asked to stream, so its media type decides.
pub async fn reply(response: Response, deadline: Deadline) -> Result<Reply> {
    let media_type = response.headers().get(CONTENT_TYPE);
    let is = |name: &str| media_type.is_some_and(|it| it.as_bytes().starts_with(name.as_bytes()));
    let frames = if is("text/event-stream") {
        let events = SseStream::from_bytes_stream(chunks(response));
        events
            .map(|event| Ok(event?.data.unwrap_or_default()))
            .boxed()
    } else if is("application/x-ndjson") {
        let lines = FramedRead::new(StreamReader::new(chunks(response)), LinesCodec::new());
        lines.map_err(anyhow::Error::from).boxed()
    } else {
        let whole = http::Reply::read(response).await?.body;
        return Ok(Reply::from_iter(parts(&whole)?));
    };
    let frames = stream::try_unfold(frames, move |mut frames| async move {
        let frame = deadline.bound(frames.try_next()).await?;
        anyhow::Ok(frame.map(|frame| (frame, frames)))
    });
    let parts = frames.and_then(async |frame| match frame.trim() {
        "" | "[DONE]" => Ok(Vec::new()),
        frame => parts(frame.as_bytes()),
    });
    let parts = parts.map_ok(|parts| stream::iter(parts).map(anyhow::Ok));
    Ok(Reply::stream(parts.try_flatten()))
}

fn chunks(response: Response) -> impl Stream<Item = io::Result<bytes::Bytes>> {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(error.without_url()))?;
        total += chunk.len();
        if total > MAX_BYTES {
            return Err(io::Error::other(format!(
                "the reply is larger than {} MiB",
                MAX_BYTES >> 20
            )));
        }
        Ok(chunk)
    })
}

fn parts(frame: &[u8]) -> Result<Vec<Part>> {
    let frame: Value =
        serde_json::from_slice(frame).context("the model's server did not answer with JSON")?;
    let choice = &frame["choices"][0];
    let mut places = [&frame["message"], &choice["delta"], &choice["message"]].into_iter();
    let message = places.find(|it| it.is_object());
    // A frame with no choices counts tokens.
    if !frame["error"].is_null() || message.is_none() && !frame["choices"].is_array() {
        bail!("the model's server answered {:.400}", frame.to_string());
    }
    let said = |member: &str| {
        message
            .and_then(|it| it[member].as_str())
            .unwrap_or_default()
            .to_owned()
    };
    // A frame of thought has no text, but it shows that the model is at work.
    let mut parts = vec![Part::Text(said("content"))];
    parts.extend(
        Some(said("refusal"))
            .filter(|it| !it.is_empty())
            .map(Part::Refusal),
    );
    parts.extend(
        match frame["done_reason"]
            .as_str()
            .or(choice["finish_reason"].as_str())
        {
            Some("length") => Some(Part::CutOff),
            Some("content_filter") => Some(Part::Refusal(
                "a content filter stopped the reply".to_owned(),
            )),
            _ => None,
        },
    );
    Ok(parts)
}
