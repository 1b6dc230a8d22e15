//! An image or a PDF in a prompt.

use std::fmt::{self, Debug, Formatter};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A PNG, JPEG, GIF or WebP image, or a PDF, for [`Ask::attach`](super::Ask::attach). It is cheap to clone.
#[derive(Clone)]
pub struct Attachment {
    media_type: &'static str,
    bytes: Arc<[u8]>,
    /// Whether the client has taken the bytes. A client that knows nothing of attachments must not answer without them.
    is_taken: Arc<AtomicBool>,
}

impl Attachment {
    /// Takes a file's contents, which tell its type.
    ///
    /// # Errors
    ///
    /// Of the kind `InvalidData`, if it is of no such type.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> io::Result<Self> {
        const TYPES: [&str; 5] = [
            "image/png",
            "image/jpeg",
            "image/gif",
            "image/webp",
            "application/pdf",
        ];
        let bytes = bytes.into();
        let media_type = infer::get(&bytes).map(|it| it.mime_type());
        let Some(media_type) = media_type.filter(|it| TYPES.contains(it)) else {
            let why = "an attachment must be a PNG, JPEG, GIF or WebP image, or a PDF; text belongs in the prompt";
            return Err(io::Error::new(io::ErrorKind::InvalidData, why));
        };
        Ok(Self {
            media_type,
            bytes,
            is_taken: Arc::default(),
        })
    }

    /// Its type, such as `image/png` or `application/pdf`.
    #[must_use]
    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// Its contents. If a client never calls this, the loop ends with an error and does not take its reply.
    #[must_use]
    pub fn bytes(&self) -> &[u8] {
        self.is_taken.store(true, Relaxed);
        &self.bytes
    }

    /// A copy for one request.
    pub(super) fn untaken(&self) -> Self {
        Self {
            is_taken: Arc::default(),
            ..self.clone()
        }
    }

    pub(super) fn is_taken(&self) -> bool {
        self.is_taken.load(Relaxed)
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Attachment {}

impl Debug for Attachment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Attachment({}, {} bytes)",
            self.media_type,
            self.bytes.len()
        )
    }
}
