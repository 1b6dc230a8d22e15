//! MCP over streamable HTTP.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Router,
    body::Body,
    extract::{ConnectInfo, Request, State},
    response::Response,
    routing::post,
};
use http::{
    Extensions, StatusCode,
    header::{CONTENT_LENGTH, WWW_AUTHENTICATE},
};
use rmcp::{
    ErrorData,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};

use super::{
    Http,
    wire::{self, Refusal, json_reply},
};
use crate::{
    Caller,
    download::Provenance,
    mcp::{Handler, Ticket, message},
};

struct Endpoint {
    http: Http,
    rmcp: StreamableHttpService<Handler, NeverSessionManager>,
}

impl Http {
    /// `POST /mcp`: MCP over streamable HTTP. It keeps no sessions, for clients of any revision, so
    /// that any replica can answer any request.
    pub fn mcp(&self) -> Router {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(self.hosts.clone())
            .with_max_request_body_bytes(self.toolbox.max_message());
        let handler = Handler::new(&self.toolbox);
        let endpoint = Endpoint {
            http: self.clone(),
            rmcp: StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config),
        };
        Router::new()
            .route("/mcp", post(serve))
            .with_state(Arc::new(endpoint))
    }

    fn mcp_provenance(&self, caller: &Caller, extensions: &Extensions) -> Provenance {
        let peer = (extensions.get::<SocketAddr>())
            .or_else(|| Some(&extensions.get::<ConnectInfo<SocketAddr>>()?.0));
        let is_local = peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback());
        let mut clients = self.trusted_clients.iter();
        if clients.any(|client| caller.oauth_client() == Some(client))
            || (self.trust_loopback_tokens && caller.is_via_api_token() && is_local)
        {
            Provenance::TrustedMcpHost
        } else {
            Provenance::Neither
        }
    }
}

async fn serve(
    State(endpoint): State<Arc<Endpoint>>,
    request: Request,
) -> Result<Response, Refusal> {
    let Endpoint { http, rmcp } = &*endpoint;
    let (mut head, body) = request.into_parts();
    let caller = http.identify(&head.headers).await?;
    let limit = http.toolbox.max_message();
    let Some(body) = wire::read(body, limit).await? else {
        let error = message::too_long(limit);
        return Ok(refuse(StatusCode::PAYLOAD_TOO_LARGE, b"", error));
    };
    let message = match message::split(&body) {
        Ok(message) => message,
        Err(error) => return Ok(refuse(StatusCode::BAD_REQUEST, &body, error)),
    };
    let ticket = Ticket {
        provenance: http.mcp_provenance(&caller, &head.extensions),
        caller,
        arguments: message.arguments,
        out_of_scope: Arc::default(),
    };
    let out_of_scope = Arc::clone(&ticket.out_of_scope);
    head.extensions.insert(ticket);
    head.headers.remove(CONTENT_LENGTH);
    let request = Request::from_parts(head, Body::from(message.envelope));
    let mut response = rmcp.handle(request).await.map(Body::new);
    if let Some(challenge) = out_of_scope.get().and_then(|tool| http.oauth.step_up(tool)) {
        *response.status_mut() = StatusCode::FORBIDDEN;
        response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
    }
    Ok(response)
}

fn refuse(status: StatusCode, message: &[u8], error: ErrorData) -> Response {
    let reply = serde_json::json!(message::refusal(message, error));
    json_reply(status, reply.to_string())
}
