//! A tool as a GPT address.

use std::sync::Arc;

use gpt_runtime::{
    DecodeOwned, Root,
    http::{Act, Address, Failure},
};
use http::HeaderMap;
use serde_json::value::RawValue;

use super::Http;
use crate::{CallError, Definition, SetupError, members::quote};

/// Makes a tool's address. It is picked where the tool's input type is still known.
pub(crate) type Mount = fn(Arc<Http>, &Definition) -> Address;

pub(crate) fn mount<I>(http: Arc<Http>, tool: &Definition) -> Address
where
    I: Root + DecodeOwned + Send + 'static,
{
    let name: Arc<str> = tool.name().into();
    // The kernel gets the act's bytes and not its value, so that it has no second way in.
    Address::new(tool.description(), move |act: Act<I>| async move {
        http.perform(&name, &act.parts.headers, &act.body).await
    })
}

impl Http {
    /// The tool of this name as a GPT address, to be routed wherever you like.
    ///
    /// An act needs the same credentials as any call, and every refusal is the protocol's bare
    /// `204`. But GET is open to all and shows the tool's description and form, even if the tool
    /// is hidden.
    ///
    /// # Errors
    ///
    /// If no tool has this name.
    pub fn address(&self, name: &str) -> Result<Address, SetupError> {
        let tool = self.toolbox.entry(name).ok_or_else(|| {
            let names: Vec<_> = self.toolbox.definitions().map(Definition::name).collect();
            let (name, names) = (quote(name), names.join(", "));
            SetupError::new(format!("no tool {name} to mount; choose one of: {names}"))
        })?;
        let address = (tool.mount)(Arc::new(self.clone()), &tool.definition);
        // `identify` judges origins, by the same list as on the other surfaces.
        Ok(address
            .allow_cross_site(true)
            .max_body(self.toolbox.settings().max_arguments))
    }

    async fn perform(
        &self,
        name: &str,
        headers: &HeaderMap,
        body: &[u8],
    ) -> Result<Box<RawValue>, Failure> {
        let caller = self.identify(headers).await.map_err(|refusal| {
            if refusal.status.is_server_error() {
                refusal.error.into()
            } else {
                Failure::refuse(refusal.error)
            }
        })?;
        match self.toolbox.call(&caller, name, body).await {
            Ok(output) => Ok(RawValue::from_string(output)?),
            // A refusal would tell the actor that nothing happened.
            Err(error @ (CallError::TimedOut(_) | CallError::BadOutput | CallError::Internal)) => {
                Err(error.into())
            }
            Err(error) => Err(Failure::refuse(error.to_string())),
        }
    }
}
