//! Reads a request's body within a size and a time.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use http_body_util::BodyExt;
use tokio::time::timeout;

use super::BoxError;
use super::refusal::Refusal;

/// How much of an unwanted body is read and thrown away before its connection is given up.
const MAX_DISCARDED: usize = 64 << 20;

/// How much of each body is outside the [`Budget`], so that large ones cannot crowd out ordinary ones.
const UNCOUNTED: usize = 64 << 10;

/// The bytes that all of an address's bodies may take at once.
#[derive(Clone)]
pub(super) struct Budget {
    most: usize,
    taken: Arc<AtomicUsize>,
}

/// One body's part of a budget, which it gives back when it is dropped.
pub(super) struct Share<'a> {
    budget: &'a Budget,
    taken: usize,
}

impl Budget {
    pub(super) fn new(most: usize) -> Self {
        Self {
            most,
            taken: Arc::default(),
        }
    }

    pub(super) fn share(&self) -> Share<'_> {
        Share {
            budget: self,
            taken: 0,
        }
    }
}

impl Share<'_> {
    /// Grows to cover a body of `size` bytes, and says whether there was room.
    fn covers(&mut self, size: usize) -> bool {
        let more = size.saturating_sub(UNCOUNTED + self.taken);
        self.taken += more;
        more == 0
            || self.budget.taken.fetch_add(more, Relaxed) + more <= self.budget.most.max(self.taken)
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        if self.taken > 0 {
            self.budget.taken.fetch_sub(self.taken, Relaxed);
        }
    }
}

pub(super) struct Intake<B> {
    body: Pin<Box<B>>,
    time: Duration,
}

impl<B> Intake<B>
where
    B: http_body::Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    pub(super) fn new(body: B, time: Duration) -> Self {
        let body = Box::pin(body);
        Self { body, time }
    }

    pub(super) async fn read(
        mut self,
        limit: usize,
        share: &mut Share<'_>,
    ) -> Result<Bytes, Refusal> {
        match timeout(self.time, self.collect(limit, share)).await {
            Ok(Err(refusal @ (Refusal::TooLarge(_) | Refusal::Busy))) => {
                self.discard();
                Err(refusal)
            }
            Ok(read) => read,
            Err(_) => Err(Refusal::TooSlow(self.time)),
        }
    }

    /// Throws the rest of the body away in the background, so that the reply need not wait.
    ///
    /// Dropping it would make the server close the connection. That marks this refusal out from
    /// the others, and resets a client that is still writing before it can read the reply.
    pub(super) fn discard(mut self) {
        tokio::spawn(timeout(self.time, async move {
            let mut discarded = 0;
            while discarded <= MAX_DISCARDED
                && let Ok(Some(chunk)) = self.next_chunk().await
            {
                discarded += chunk.remaining();
            }
        }));
    }

    async fn collect(&mut self, limit: usize, share: &mut Share<'_>) -> Result<Bytes, Refusal> {
        if self.body.size_hint().lower() > limit as u64 {
            return Err(Refusal::TooLarge(limit));
        }
        // The buffer grows with what has arrived: a declared length costs its sender nothing.
        let mut buffer = Vec::new();
        while let Some(mut chunk) = self.next_chunk().await? {
            if chunk.remaining() > limit - buffer.len() {
                return Err(Refusal::TooLarge(limit));
            }
            if !share.covers(buffer.len() + chunk.remaining()) {
                return Err(Refusal::Busy);
            }
            if buffer.is_empty() && self.body.is_end_stream() {
                // Most bodies come in one piece, which is handed on without a copy.
                return Ok(chunk.copy_to_bytes(chunk.remaining()));
            }
            buffer.put(chunk);
        }
        Ok(buffer.into())
    }

    async fn next_chunk(&mut self) -> Result<Option<B::Data>, Refusal> {
        while let Some(frame) = self.body.frame().await {
            let frame = frame.map_err(|error| Refusal::Broken(error.into()))?;
            if let Ok(chunk) = frame.into_data() {
                return Ok(Some(chunk));
            }
        }
        Ok(None)
    }
}
