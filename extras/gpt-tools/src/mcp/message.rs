//! Taking the arguments out of a message before rmcp parses it.
//!
//! rmcp's parser keeps the last of two members with one name, and fails the whole message on
//! arguments that the form could have explained. So it gets `{}` in their place.

use std::sync::Arc;

use gpt_runtime::check_json;
use rmcp::{
    ErrorData,
    model::{RequestId, ServerJsonRpcMessage},
};

use crate::members::{Members, quote};

/// Below the limit of serde_json, which reads the envelope next.
const MAX_DEPTH: usize = 100;

pub(crate) struct Message {
    /// Strict JSON, so that no two readers can disagree about the method or the tool.
    pub(crate) envelope: Vec<u8>,
    pub(crate) arguments: Option<Arc<str>>,
}

pub(crate) fn split(message: &[u8]) -> Result<Message, ErrorData> {
    let arguments = find_arguments(message);
    let mut envelope = message.to_vec();
    if let Some(arguments) = arguments {
        let start = arguments.as_ptr().addr() - message.as_ptr().addr();
        envelope.splice(start..start + arguments.len(), *b"{}");
    }
    if let Err(fault) = check_json(&envelope, MAX_DEPTH) {
        // Offsets after the arguments have moved, so the pointer is the better guide.
        let why = match arguments {
            None => fault.to_string(),
            Some(_) => format!("at {}: {}", quote(fault.pointer()), fault.rule()),
        };
        let text = format!("the message is not strict JSON: {why}");
        return Err(ErrorData::parse_error(text, None));
    }
    Ok(Message {
        envelope,
        arguments: arguments.map(Arc::from),
    })
}

fn find_arguments(message: &[u8]) -> Option<&str> {
    let message = Members::read(message).ok()?;
    let method: String = serde_json::from_str(message.get("method")?).ok()?;
    let params = message.get("params").filter(|_| method == "tools/call")?;
    Members::read(params.as_bytes()).ok()?.get("arguments")
}

/// The reply to a message that cannot be served. It carries the message's id if that can be found,
/// since a client would otherwise go on waiting.
pub(crate) fn refusal(message: &[u8], error: ErrorData) -> ServerJsonRpcMessage {
    let id = Members::salvage(message).get("id");
    let id = id.and_then(|id| serde_json::from_str::<RequestId>(id).ok());
    ServerJsonRpcMessage::error(error, id)
}

pub(crate) fn too_long(limit: usize) -> ErrorData {
    let text = format!("the message is over the limit of {limit} bytes; send less");
    ErrorData::invalid_request(text, None)
}
