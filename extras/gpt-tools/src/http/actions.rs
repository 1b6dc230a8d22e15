//! The Action routes.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{Request, State},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use http::{
    StatusCode,
    header::{RETRY_AFTER, WWW_AUTHENTICATE},
};
use serde_json::json;

use super::{
    Http,
    wire::{self, Refusal, json_reply},
};
use crate::{
    CallError, Caller, SetupError,
    actions::{GATEWAY, PATH, Place, files},
    download::Provenance,
    kernel::whole_seconds,
    members::{Members, quote},
    toolbox::Entry,
};

impl Http {
    /// `GET /openapi.json`, which is open to all, and `POST /api/actions/<name>` for each operation
    /// in that document.
    ///
    /// # Errors
    ///
    /// As for [`Toolbox::openapi`](crate::Toolbox::openapi).
    pub fn actions(&self) -> Result<Router, SetupError> {
        let document = Bytes::from(self.toolbox.openapi(self.url.as_str())?);
        let publish = move || async move { json_reply(StatusCode::OK, document) };
        Ok(Router::new()
            .route("/openapi.json", get(publish))
            .route(&format!("{PATH}{{name}}"), post(serve))
            .with_state(Arc::new(self.clone())))
    }

    /// The tool of this name, if it stands at `place`. Tools that Actions do not offer look unknown.
    fn admit(&self, name: &str, place: Place) -> Result<&Entry, Refusal> {
        let tool = self.toolbox.entry(name);
        let found = tool.and_then(|tool| Some((tool, Place::of(&tool.definition)?)));
        Err(Refusal::bad_request(match found {
            Some((tool, found)) if found == place => return Ok(tool),
            Some((_, Place::Direct)) => {
                format!("`{name}` has an operation of its own: POST {PATH}{name}")
            }
            Some((_, Place::Gateway)) => format!(
                "`{name}` has no operation of its own: \
                 POST {PATH}{GATEWAY} with {{\"tool\":\"{name}\",\"arguments\":{{...}}}}"
            ),
            None => CallError::UnknownTool(name.to_owned()).to_string(),
        }))
    }

    async fn act(
        &self,
        tool: &Entry,
        caller: &Caller,
        arguments: Result<&[u8], String>,
    ) -> Result<String, CallError> {
        let run = |arguments| (self.toolbox).run(tool, caller, Provenance::ActionHost, arguments);
        let Some(member) = tool.definition.files_member() else {
            let written = arguments.clone().unwrap_or_default();
            return (run(arguments).await).map_err(|error| tool.explainer.widen(written, error));
        };
        let translated = arguments.and_then(|arguments| files::translate(arguments, member));
        let arguments = translated.as_ref().map(String::as_bytes);
        match run(arguments.map_err(String::clone)).await {
            // An offset counts bytes that the caller never saw, and the names may be new to it.
            Err(CallError::Rejected(first)) => {
                let faults = tool.explainer.faults(arguments.unwrap_or_default(), first);
                let lines = faults
                    .iter()
                    .map(|it| format!("at {}: {}\n", quote(it.pointer()), it.reason()));
                let glossary = files::glossary(member);
                Err(CallError::Unreadable(format!(
                    "{}({glossary})",
                    String::from_iter(lines)
                )))
            }
            outcome => outcome,
        }
    }

    fn succeed(&self, output: &str) -> Response {
        let reply = [r#"{"success":true,"output":"#, output, "}"].concat();
        let limit = self.max_action_reply;
        if reply.len() >= limit && reply.chars().count() >= limit {
            return fail(&format!(
                "the tool ran, but its result is over the limit of {limit} characters; ask for less"
            ));
        }
        json_reply(StatusCode::OK, reply)
    }
}

async fn serve(State(http): State<Arc<Http>>, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let caller = http.identify(&head.headers).await?;
    let body = wire::read(body, http.toolbox.max_message()).await?;
    let body = body.as_deref().ok_or_else(|| http.toolbox.too_large());
    let (tool, arguments) = match head.uri.path().rsplit('/').next().unwrap_or_default() {
        GATEWAY => {
            let body = body.map_err(|why| Refusal::bad_request(CallError::Unreadable(why)))?;
            let (name, arguments) = open_gateway_request(body).map_err(|why| {
                Refusal::bad_request(format!(
                    "{why}; send {{\"tool\":\"<name>\",\"arguments\":{{...}}}}"
                ))
            })?;
            (http.admit(&name, Place::Gateway)?, Ok(arguments.as_bytes()))
        }
        name => (http.admit(name, Place::Direct)?, body),
    };
    Ok(match http.act(tool, &caller, arguments).await {
        Ok(output) => http.succeed(&output),
        Err(error @ CallError::MissingScope(_)) => {
            let challenge = http.oauth.step_up(&tool.definition);
            (challenge.map(|it| [(WWW_AUTHENTICATE, it)]), refuse(&error)).into_response()
        }
        Err(error) => refuse(&error),
    })
}

/// The tool's name and its arguments. That these are an object is for the tool's form to say.
fn open_gateway_request(body: &[u8]) -> Result<(String, &str), String> {
    let members = Members::read(body).map_err(|error| format!("bad JSON: {error}"))?;
    let (mut tool, mut arguments) = (None, None);
    for (name, value) in members.0 {
        let slot = match name.as_str() {
            "tool" => &mut tool,
            "arguments" => &mut arguments,
            _ => return Err(format!("unknown field {}", quote(&name))),
        };
        if slot.replace(value).is_some() {
            return Err(format!("`{name}` is repeated"));
        }
    }
    let tool = serde_json::from_str(tool.ok_or("`tool` is missing")?);
    let tool = tool.map_err(|_| "`tool` is not a string")?;
    Ok((tool, arguments.ok_or("`arguments` is missing")?))
}

fn fail(error: &str) -> Response {
    let reply = json!({"success": false, "output": null, "error": error});
    json_reply(StatusCode::BAD_REQUEST, reply.to_string())
}

fn refuse(error: &CallError) -> Response {
    use CallError::*;
    let status = match error {
        Failed(_) => return fail(&error.to_string()),
        TimedOut(_) => StatusCode::GATEWAY_TIMEOUT,
        RateLimited(wait) => {
            let refusal = Refusal::new(StatusCode::TOO_MANY_REQUESTS, error);
            return ([(RETRY_AFTER, whole_seconds(*wait).to_string())], refusal).into_response();
        }
        UnknownTool(_) | Unreadable(_) | Rejected(_) => StatusCode::BAD_REQUEST,
        MissingScope(_) | NotApproved | Denied(_) => StatusCode::FORBIDDEN,
        BadOutput | Internal => StatusCode::INTERNAL_SERVER_ERROR,
    };
    Refusal::new(status, error).into_response()
}
