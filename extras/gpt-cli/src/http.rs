//! One HTTP peer. No redirect is followed and no request is sent twice.

use std::{net::IpAddr, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use reqwest::{
    Client, RequestBuilder, StatusCode, Url,
    header::{ACCEPT, HeaderMap, LOCATION},
    redirect,
};

use crate::source::MAX_BYTES;

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Peer {
    pub client: Client,
    pub url: Url,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Peer {
    pub fn new(url: &Url) -> Result<Self> {
        Ok(Self {
            client: Self::builder(url).build().context("cannot set up TLS")?,
            url: url.clone(),
        })
    }

    /// The settings of every client here.
    pub fn builder(url: &Url) -> reqwest::ClientBuilder {
        let builder = Client::builder()
            .user_agent(concat!("gptform/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .retry(reqwest::retry::never())
            // A connection left idle while a model writes may be closing as the post goes out.
            .pool_max_idle_per_host(0)
            .timeout(TIMEOUT);
        // Plain HTTP must work on a machine that has no trusted roots.
        let builder = match url.scheme() {
            "http" => builder.tls_certs_only([]),
            _ => builder,
        };
        if is_loopback(url) {
            builder.no_proxy()
        } else {
            builder
        }
    }

    pub fn get(&self) -> RequestBuilder {
        self.client.get(self.url.clone())
    }

    pub fn post(&self, body: Vec<u8>) -> RequestBuilder {
        self.client.post(self.url.clone()).body(body)
    }

    /// Fetches an address's arrival.
    pub async fn arrive(&self) -> Result<Reply> {
        let reply = send(self.get().header(ACCEPT, "application/json")).await;
        let reply = reply.with_context(|| format!("cannot reach {}", shown(&self.url)))?;
        if reply.status != StatusCode::OK {
            bail!("{} answered {}", shown(&self.url), reply.summary());
        }
        Ok(reply)
    }
}

pub async fn send(request: RequestBuilder) -> Result<Reply> {
    Reply::read(request.send().await.map_err(reqwest::Error::without_url)?).await
}

impl Reply {
    pub async fn read(mut response: reqwest::Response) -> Result<Self> {
        let mut body = Vec::new();
        while let Some(chunk) = response
            .chunk()
            .await
            .map_err(reqwest::Error::without_url)?
        {
            body.extend(chunk);
            ensure!(
                body.len() <= MAX_BYTES,
                "the reply is larger than {} MiB",
                MAX_BYTES >> 20
            );
        }
        Ok(Self {
            status: response.status(),
            headers: response.headers().clone(),
            body,
        })
    }

    pub fn header(&self, name: impl reqwest::header::AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The status, with where it points or how its body starts, on one line.
    pub fn summary(&self) -> String {
        if let Some(location) = self
            .header(LOCATION)
            .filter(|_| self.status.is_redirection())
        {
            return format!(
                "{}, which is not followed: it points to {location}",
                self.status
            );
        }
        let text = String::from_utf8_lossy(&self.body[..self.body.len().min(400)]);
        match text.split_whitespace().collect::<Vec<_>>().join(" ") {
            none if none.is_empty() => self.status.to_string(),
            start => format!("{}: {start}", self.status),
        }
    }
}

pub fn parse_url(text: &str) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Err(error) if text.contains("://") => Err(error.to_string()),
        _ => Err("a URL starts with http:// or https://".to_owned()),
    }
}

/// A URL without its password, for messages.
pub fn shown(url: &Url) -> String {
    let mut url = url.clone();
    let _ = url.set_password(None);
    url.into()
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
