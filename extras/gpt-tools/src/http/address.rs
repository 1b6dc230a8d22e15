//! A tool as a GPT address.

use std::sync::Arc;

use gpt_runtime::{
    Rejection,
    http::{Address, Failure},
};
use http::HeaderMap;
use serde_json::value::RawValue;

use super::Http;
use crate::{CallError, Definition, SetupError, members::quote};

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
        let (http, tool) = (Arc::new(self.clone()), Arc::clone(&tool.definition));
        let (form, prompt) = (tool.input_schema(), tool.description().to_owned());
        // Only the kernel decodes, so that no rule of the user's runs for a stranger.
        let address = Address::__judged_by(form, &prompt, async move |parts, body| {
            http.perform(tool.name(), &parts.headers, &body).await
        });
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
    ) -> Result<Result<Box<RawValue>, Rejection>, Failure> {
        let caller = self.identify(headers).await.map_err(|refusal| {
            if refusal.status.is_server_error() {
                refusal.error.into()
            } else {
                Failure::refuse(refusal.error)
            }
        })?;
        match self.toolbox.call(&caller, name, body).await {
            Ok(output) => Ok(Ok(RawValue::from_string(output)?)),
            Err(CallError::Rejected(why)) => Ok(Err(why)),
            // A refusal would tell the actor that nothing happened.
            Err(error @ (CallError::TimedOut(_) | CallError::BadOutput | CallError::Internal)) => {
                Err(error.into())
            }
            Err(error) => Err(Failure::refuse(error.to_string())),
        }
    }
}
