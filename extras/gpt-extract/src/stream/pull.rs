//! Feeds a stream from any async source of chunks.

use std::error::Error;
use std::fmt::{self, Display, Formatter};
use std::future::poll_fn;
use std::pin::Pin;

use super::Stream;
use crate::Fault;

/// Why [`Stream::pull`] failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PullError<E> {
    /// The source failed.
    Source(E),
    /// No valid body can follow. Drop the source, to stop the model.
    Refused(Fault),
}

impl<T> Stream<T> {
    /// Waits for the next chunk of `source`, and pushes it. It is false once the source has ended.
    ///
    /// It needs no particular runtime, and loses nothing if it is cancelled.
    ///
    /// ```
    /// # use gpt_extract::Extractor;
    /// # async fn read(
    /// #     replies: Extractor<gpt_extract::Body>,
    /// #     mut chunks: impl futures_core::Stream<Item = std::io::Result<String>> + Unpin,
    /// # ) -> Result<(), Box<dyn std::error::Error>> {
    /// let mut stream = replies.stream();
    /// while stream.pull(&mut chunks).await? {
    ///     println!("{}", stream.partial());
    /// }
    /// let reply = stream.finish()?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// If the source gives an error, or [`push`](Self::push) refuses the chunk.
    pub async fn pull<C: AsRef<[u8]>, E>(
        &mut self,
        source: &mut (impl futures_core::Stream<Item = Result<C, E>> + Unpin + ?Sized),
    ) -> Result<bool, PullError<E>> {
        let Some(chunk) = poll_fn(|context| Pin::new(&mut *source).poll_next(context)).await else {
            return Ok(false);
        };
        self.push(chunk.map_err(PullError::Source)?)
            .map_err(PullError::Refused)?;
        Ok(true)
    }
}

impl<E: Display> Display for PullError<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(error) => error.fmt(f),
            Self::Refused(fault) => fault.fmt(f),
        }
    }
}

impl<E: Error> Error for PullError<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Source(error) => error.source(),
            Self::Refused(_) => None,
        }
    }
}
