//! MCP over a pair of byte streams, one message to a line.

use std::{io, mem};

use rmcp::{
    ErrorData, RoleServer,
    model::{ClientJsonRpcMessage, GetExtensions, ServerJsonRpcMessage},
    service::{QuitReason, ServerInitializeError},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader, Empty},
    task::JoinHandle,
};

use super::{Handler, Ticket, message};
use crate::{Caller, Toolbox, download::Provenance, members::Members};

impl Toolbox {
    /// Serves MCP on standard input and output until the input ends. Whoever started the process
    /// acts as `caller`. Nothing else may print to standard output meanwhile.
    ///
    /// # Errors
    ///
    /// If the client's opening breaks the protocol, or cannot be answered.
    pub async fn serve_stdio(&self, caller: Caller) -> io::Result<()> {
        self.serve_streams(caller, tokio::io::stdin(), tokio::io::stdout())
            .await
    }

    /// Like [`Toolbox::serve_stdio`], on any pair of streams.
    ///
    /// # Errors
    ///
    /// If the client's opening breaks the protocol, or cannot be answered.
    pub async fn serve_streams(
        &self,
        caller: Caller,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<()> {
        let transport = Lines {
            input: BufReader::new(input),
            output: AsyncRwTransport::new(tokio::io::empty(), output),
            line: Vec::new(),
            limit: self.max_message(),
            refusal: None,
            caller,
        };
        match rmcp::serve_server(Handler::new(self), transport).await {
            Ok(session) => match session.waiting().await? {
                QuitReason::JoinError(error) => Err(error.into()),
                _ => Ok(()),
            },
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

/// rmcp's transport for writing, with a reader that sees each message's bytes.
///
/// rmcp drops `receive`'s future whenever it has something else to do, so all progress is kept here.
struct Lines<R, W: AsyncWrite> {
    input: BufReader<R>,
    output: AsyncRwTransport<RoleServer, Empty, W>,
    line: Vec<u8>,
    limit: usize,
    /// The reply to a bad line, while it is being written.
    refusal: Option<JoinHandle<io::Result<()>>>,
    caller: Caller,
}

impl<R: AsyncRead + Unpin, W: AsyncWrite> Lines<R, W> {
    /// The next line. Of one that is over the limit, only enough is kept to show that it is.
    async fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let ready = self.input.fill_buf().await?;
            if ready.is_empty() {
                return Ok(Some(mem::take(&mut self.line)).filter(|rest| !rest.is_empty()));
            }
            let end = ready.iter().position(|&byte| byte == b'\n');
            let length = end.unwrap_or(ready.len());
            if self.line.len() <= self.limit {
                self.line.extend_from_slice(&ready[..length]);
            }
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(mem::take(&mut self.line)));
            }
        }
    }

    /// The message on a line, unless it is one that gets neither service nor a reply.
    fn parse(&self, line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, ErrorData> {
        if line.len() > self.limit {
            return Err(message::too_long(self.limit));
        }
        if line.trim_ascii().is_empty() {
            return Ok(None);
        }
        let split = message::split(line)?;
        let mut message = match serde_json::from_slice(&split.envelope) {
            Ok(message) => message,
            Err(_) if is_notification(line) => return Ok(None),
            Err(error) => return Err(ErrorData::invalid_request(error.to_string(), None)),
        };
        if let ClientJsonRpcMessage::Request(request) = &mut message {
            request.request.extensions_mut().insert(Ticket {
                caller: self.caller.clone(),
                provenance: Provenance::Neither,
                arguments: split.arguments,
                out_of_scope: Default::default(),
            });
        }
        Ok(Some(message))
    }
}

fn is_notification(message: &[u8]) -> bool {
    let members = Members::salvage(message);
    members.get("method").is_some() && members.get("id").is_none()
}

impl<R, W> Transport<RoleServer> for Lines<R, W>
where
    R: AsyncRead + Send + Unpin,
    W: AsyncWrite + Send + Unpin + 'static,
{
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusal) = &mut self.refusal {
                let written = refusal.await;
                self.refusal = None;
                written.ok()?.ok()?;
            }
            let line = self.next_line().await.unwrap_or_else(|error| {
                tracing::error!(%error, "the MCP client's stream cannot be read");
                None
            })?;
            // Windows shells begin a pipe with a byte-order mark.
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            match self.parse(line) {
                Ok(Some(message)) => return Some(message),
                Ok(None) => {}
                Err(error) => {
                    let reply = self.output.send(message::refusal(line, error));
                    self.refusal = Some(tokio::spawn(reply));
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}
