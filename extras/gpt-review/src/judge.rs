//! Verdicts, all of them from the `jsonschema` crate: the analysis proposes values, and this
//! independent validator decides.

use gpt_schema::judge::options;
use jsonschema::{Draft, Registry, ValidationError, Validator, error::ValidationErrorKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Error;

const BASE: &str = "urn:gpt:form";
const FRAGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'$');

pub struct Judge {
    whole: Validator,
    registry: Registry<'static>,
}

impl Judge {
    pub fn new(schema: &Value) -> Result<Self, Error> {
        let mut schema = schema.clone();
        if let Some(root) = schema.as_object_mut() {
            root.shift_remove("$schema");
            root.shift_remove("$id");
        }
        let whole = options().build(&schema).map_err(|error| {
            let message = format!("not valid JSON Schema 2020-12: {}", brief(&error));
            Error::at(error.instance_path().as_str(), message)
        })?;
        let registry = Registry::new()
            .draft(Draft::Draft202012)
            .retriever(Offline)
            .add(BASE, schema)
            .and_then(|registry| registry.prepare())
            .map_err(|error| Error::at("", error))?;
        Ok(Self { whole, registry })
    }

    pub fn accepts(&self, body: &Value) -> bool {
        self.whole.is_valid(body)
    }

    pub fn check(&self, body: &Value) -> Result<(), Error> {
        self.whole.validate(body).map_err(|error| {
            let cause = cause(&error);
            Error::at(cause.instance_path().as_str(), brief(cause))
        })
    }

    /// A validator for the values that all the schemas at `pointers` accept.
    pub fn part(&self, pointers: &[String]) -> Option<Validator> {
        let references = pointers.iter().map(|pointer| {
            json!({ "$ref": format!("{BASE}#{}", utf8_percent_encode(pointer, FRAGMENT)) })
        });
        let schema = json!({ "allOf": references.collect::<Vec<_>>() });
        options().with_registry(&self.registry).build(&schema).ok()
    }
}

pub fn has_format(name: &str) -> bool {
    options().is_known_format(Draft::Draft202012, name)
}

/// Another crate in the build may have turned on the features with which `jsonschema` fetches.
struct Offline;

impl jsonschema::Retrieve for Offline {
    fn retrieve(
        &self,
        uri: &jsonschema::Uri<String>,
    ) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        Err(format!("{uri} is outside the form, and nothing is fetched").into())
    }
}

/// Follows a failed union into the branch that was meant, since "no branch fits" helps nobody.
fn cause<'e, 'v>(error: &'e ValidationError<'v>) -> &'e ValidationError<'v> {
    use ValidationErrorKind::{AnyOf, Constant, Enum, OneOfNotValid, Type};
    let (AnyOf { context } | OneOfNotValid { context }) = error.kind() else {
        return error;
    };
    let depth = |error: &ValidationError<'_>| error.instance_path().as_str().matches('/').count();
    // A wrong type or tag shows that another branch was meant.
    let is_telling = |inner: &ValidationError<'_>| match inner.kind() {
        Type { .. } => depth(inner) == depth(error),
        Constant { .. } => depth(inner) <= depth(error) + 1,
        Enum { options } => {
            depth(inner) <= depth(error) + 1 && options.as_array().is_some_and(|all| all.len() == 1)
        }
        _ => false,
    };
    let meant = context
        .iter()
        .filter(|branch| !branch.iter().any(is_telling))
        .min_by_key(|branch| branch.len());
    meant.and_then(|branch| branch.first()).map_or(error, cause)
}

/// The message, with the value left out unless it is short.
fn brief(error: &ValidationError<'_>) -> String {
    match error.instance().to_string().len() {
        ..=60 => error.to_string(),
        _ => error.masked_with("the value").to_string(),
    }
}
