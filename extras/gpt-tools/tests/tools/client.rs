//! Raw requests to each surface. Bodies are text, so that they can be wrong in any way.

use axum::{Router, body::Body};
use gpt_tools::Caller;
use http::{HeaderMap, Request, request::Builder};
use serde_json::Value;
use tokio::io::AsyncReadExt;
use tower::ServiceExt;

use crate::fixture::{Service, parse};

pub const META: &str = r#""_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}"#;
pub const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}"#;

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A string, if the body is not JSON.
    pub body: Value,
}

impl Reply {
    pub fn error(&self) -> &str {
        self.body["error"].as_str().unwrap()
    }
}

pub async fn send(router: Router, head: Builder, body: impl Into<Body>) -> Reply {
    let response = router.oneshot(head.body(body.into()).unwrap()).await;
    let (head, body) = response.unwrap().into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap();
    let text = String::from_utf8(bytes.into()).unwrap();
    Reply {
        status: head.status.as_u16(),
        headers: head.headers,
        body: serde_json::from_str(&text).unwrap_or(Value::String(text)),
    }
}

pub fn post(path: &str, token: &str) -> Builder {
    Request::post(path)
        .header("host", "tools.example")
        .header("authorization", format!("Bearer {token}"))
        .header("content-type", "application/json")
        .header("accept", "application/json, text/event-stream")
}

/// The head of a request in revision 2026-07-28.
pub fn mcp_head(token: &str, method: &str) -> Builder {
    post("/mcp", token)
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", method)
}

pub fn rpc(method: &str, params: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{{{params}}}}}"#)
}

pub fn call_message(tool: &str, arguments: &str) -> String {
    rpc(
        "tools/call",
        &format!(r#""name":"{tool}","arguments":{arguments},{META}"#),
    )
}

impl Service {
    pub async fn send(&self, head: Builder, body: &str) -> Reply {
        send(self.http.router().unwrap(), head, body.to_owned()).await
    }

    pub async fn action(&self, token: &str, name: &str, body: &str) -> Reply {
        self.send(post(&format!("/api/actions/{name}"), token), body)
            .await
    }

    pub async fn gateway(&self, token: &str, tool: &str, arguments: &str) -> Reply {
        let body = format!(r#"{{"tool":"{tool}","arguments":{arguments}}}"#);
        self.action(token, "call_runtime_tool", &body).await
    }

    pub async fn address(&self, tool: &str, head: Builder, body: &str) -> Reply {
        let router = Router::new().route_service("/", self.http.address(tool).unwrap());
        send(router, head, body.to_owned()).await
    }

    pub async fn mcp(&self, token: &str, tool: &str, arguments: &str) -> Reply {
        let head = mcp_head(token, "tools/call").header("mcp-name", tool);
        send(self.http.mcp(), head, call_message(tool, arguments)).await
    }

    /// A request in revision 2025-11-25.
    pub async fn legacy(&self, token: &str, method: &str, params: &str) -> Reply {
        let head = post("/mcp", token).header("mcp-protocol-version", "2025-11-25");
        send(self.http.mcp(), head, rpc(method, params)).await
    }

    pub async fn list(&self, token: &str) -> Value {
        let head = mcp_head(token, "tools/list");
        let mut reply = send(self.http.mcp(), head, rpc("tools/list", META)).await;
        reply.body["result"].take()
    }

    /// Every reply to a stream that holds `input` and then ends.
    pub async fn stdio(&self, caller: &Caller, input: impl Into<Vec<u8>>) -> Vec<Value> {
        let input = std::io::Cursor::new(input.into());
        let (output, mut replies) = tokio::io::duplex(256);
        let mut text = String::new();
        let (served, read) = tokio::join!(
            self.toolbox.serve_streams(caller.clone(), input, output),
            replies.read_to_string(&mut text),
        );
        served.and(read).unwrap();
        text.lines().map(parse).collect()
    }
}
