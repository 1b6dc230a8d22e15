//! The Action surface: which tools it offers, and how it describes them.

mod discovery;
mod document;
pub(crate) mod files;

use url::Url;

use crate::{ActionException, Definition, SetupError, Toolbox, schema};

/// The one generic operation, through which long-tail tools are called.
pub(crate) const GATEWAY: &str = "call_runtime_tool";
/// Each operation's path is this and its name.
pub(crate) const PATH: &str = "/api/actions/";

/// Where a tool stands among the Actions. The document and the routes both go by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Direct,
    Gateway,
}

impl Place {
    pub(crate) fn of(tool: &Definition) -> Option<Self> {
        match (&tool.exception, tool.rank) {
            _ if tool.hidden => None,
            (Some(ActionException::Unsupported(_)), _) => None,
            (Some(ActionException::GatewayOnly), _) | (None, None) => Some(Self::Gateway),
            (None, Some(_)) => Some(Self::Direct),
        }
    }

    fn tools(self, toolbox: &Toolbox) -> impl Iterator<Item = &Definition> {
        let tools = toolbox.definitions();
        tools.filter(move |tool| Self::of(tool) == Some(self))
    }
}

/// A tool's form, with its files member as the Action host writes it.
fn request_schema(tool: &Definition) -> gpt_form::Form {
    let mut form = schema::typed(tool.input_schema);
    if let Some(member) = &tool.files {
        files::overlay(&mut form, member);
    }
    form
}

/// Reads the URL at which clients reach the service.
pub(crate) fn server_url(text: &str) -> Result<Url, SetupError> {
    let is_base = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().or(url.query()).or(url.fragment()).is_none()
    };
    Url::parse(text).ok().filter(is_base).ok_or_else(|| {
        SetupError::new(format!(
            "{text:?} is not a server's URL; write it as `https://host`, \
             with a port or a path if need be, but no user or query"
        ))
    })
}
