//! An HTTP/1.1 server that no client can hold for long.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use http::{Request, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream, ToSocketAddrs};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tower_service::Service;

use super::BoxError;

/// The most that a connection buffers, and so the largest request head.
const MAX_BUFFER: usize = 64 << 10;

/// The pause after the system runs out of something that a connection needs.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// Serves an [`Address`](super::Address), or any tower service around one, over HTTP/1.1.
///
/// It drops clients that stall, caps its connections, and finishes the requests in hand before it
/// stops. Each request carries the peer's [`SocketAddr`] in its extensions. For TLS and HTTP/2,
/// put a proxy in front, or mount the address in a server of your own.
///
/// ```no_run
/// # use gpt_runtime::http::{Address, Server};
/// # async fn run(address: Address) -> std::io::Result<()> {
/// let server = Server::bind("127.0.0.1:0").await?.max_connections(500);
/// println!("http://{}/", server.local_addr());
/// server.serve(address).await
/// # }
/// ```
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    local_addr: SocketAddr,
    client_timeout: Duration,
    max_connections: usize,
    grace: Duration,
}

impl Server {
    /// Starts to listen. Port 0 picks a free one.
    ///
    /// # Errors
    ///
    /// If `listen` does not resolve, or cannot be bound.
    pub async fn bind(listen: impl ToSocketAddrs) -> io::Result<Self> {
        let listener = TcpListener::bind(listen).await?;
        Ok(Self {
            local_addr: listener.local_addr()?,
            listener,
            client_timeout: Duration::from_secs(10),
            max_connections: 4096,
            grace: Duration::from_secs(5),
        })
    }

    /// Where the server listens.
    pub fn local_addr(&self) -> SocketAddr {
        self.local_addr
    }

    /// Closes a connection that takes this long to send a request's head, idle time included, or
    /// that reads nothing of a reply for this long. The default is 10 seconds.
    ///
    /// The time for a body is the service's to limit, as
    /// [`Address::read_timeout`](super::Address::read_timeout) does.
    #[must_use]
    pub fn client_timeout(mut self, time: Duration) -> Self {
        self.client_timeout = time;
        self
    }

    /// Holds at most this many connections, and at least one; more wait their turn. The default is
    /// 4,096.
    #[must_use]
    pub fn max_connections(mut self, count: usize) -> Self {
        self.max_connections = count.max(1);
        self
    }

    /// Gives the requests in hand this long to finish at shutdown. The default is 5 seconds.
    #[must_use]
    pub fn grace(mut self, time: Duration) -> Self {
        self.grace = time;
        self
    }

    /// Serves until Ctrl-C or `SIGTERM`.
    ///
    /// # Errors
    ///
    /// If the signals cannot be watched.
    pub async fn serve<S, B>(self, service: S) -> io::Result<()>
    where
        S: Service<Request<Incoming>, Response = Response<B>> + Clone + Send + 'static,
        S::Future: Send,
        S::Error: Into<BoxError>,
        B: http_body::Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    {
        self.serve_until(service, termination()?).await;
        Ok(())
    }

    /// Serves until `stop` completes, and leaves signals alone.
    pub async fn serve_until<S, B>(self, service: S, stop: impl Future<Output = ()>)
    where
        S: Service<Request<Incoming>, Response = Response<B>> + Clone + Send + 'static,
        S::Future: Send,
        S::Error: Into<BoxError>,
        B: http_body::Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    {
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(self.client_timeout)
            .max_buf_size(MAX_BUFFER)
            // Otherwise a client that hangs up would cancel its handler halfway through an effect.
            .half_close(true);

        let shutdown = GracefulShutdown::new();
        let mut connections = JoinSet::new();
        let mut stop = pin!(stop);
        loop {
            let has_room = connections.len() < self.max_connections;
            let (stream, peer) = tokio::select! {
                biased;
                () = &mut stop => break,
                Some(_) = connections.join_next() => continue,
                accepted = accept(&self.listener), if has_room => accepted,
            };
            let service = TowerToHyperService::new(service.clone());
            let service = service_fn(move |mut request: Request<Incoming>| {
                request.extensions_mut().insert(peer);
                service.call(request)
            });
            let mut stream = TimeoutWriter::new(stream);
            stream.set_timeout(Some(self.client_timeout));
            let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service);
            let connection = shutdown.watch(connection);
            connections.spawn(async move {
                if let Err(error) = connection.await {
                    tracing::debug!(%peer, %error, "dropped a connection");
                }
            });
        }

        drop(self.listener);
        if timeout(self.grace, shutdown.shutdown()).await.is_err() {
            tracing::warn!("shut down with requests unfinished");
        }
        connections.shutdown().await;
    }
}

/// Waits for a connection. No error is fatal: file descriptors come back as others close.
async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                // This fails only on a connection that is already gone, as its first read will show.
                let _ = stream.set_nodelay(true);
                return (stream, peer);
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}

#[cfg(unix)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
