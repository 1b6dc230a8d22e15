//! The benchmark's workloads, read by other libraries, each in its fastest documented way.
//!
//! Nothing here depends on gpt-runtime, so it is compiled once.

mod types;

use std::cell::RefCell;
use std::hint::black_box;

use garde::Validate;
use jsonschema::json::JsonText;
use jsony::FromJson;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use kit::{Contender, Workload};

/// The other libraries, set up for one workload.
pub struct Peers {
    /// From bytes to a verdict, by JSON Schema.
    pub validators: Vec<Contender>,
    /// From bytes to a typed value, which garde then checks.
    pub parsers: Vec<Contender>,
    /// From bytes to a `Value`, which jsonschema checks, and from there to a typed value.
    pub value_stack: Contender,
    /// A serde derive, with no check.
    pub deserializing: Deserializing,
}

/// serde_json, with one implementation of `Deserialize`.
pub struct Deserializing {
    /// From bytes to a typed value.
    pub text: Contender,
    /// From a `Value` to a typed value.
    pub value: fn(&Value) -> bool,
}

impl Deserializing {
    /// With that of `T`.
    pub fn of<T: DeserializeOwned>() -> Self {
        Self {
            text: Contender::new("`Deserialize`", |body| {
                text(body).is_some_and(|text| black_box(&serde_json::from_str::<T>(text)).is_ok())
            }),
            value: |value| black_box(&T::deserialize(value)).is_ok(),
        }
    }
}

impl Peers {
    /// Compiles the validators of `workload`.
    pub fn new(workload: Workload) -> Self {
        match workload {
            Workload::ToolCall => Self::of::<types::ToolCall>(workload, ToolCallForm::is_valid),
            Workload::Message => Self::of::<types::Message>(workload, MessageForm::is_valid),
            Workload::DomEdit => Self::of::<types::DomEdit>(workload, DomEditForm::is_valid),
            Workload::Records => Self::of::<types::Records>(workload, RecordsForm::is_valid),
            Workload::Trace => Self::of::<types::Trace>(workload, TraceForm::is_valid),
            Workload::Strings => Self::of::<types::Strings>(workload, StringsForm::is_valid),
        }
    }

    fn of<T>(workload: Workload, is_valid: fn(&Value) -> bool) -> Self
    where
        T: DeserializeOwned + for<'a> FromJson<'a> + Validate<Context = ()>,
    {
        let form = workload.form();
        Self {
            validators: vec![corvus(&form), json_text(&form)],
            parsers: vec![
                serde_json::<T>(),
                sonic::<T>(),
                simd_json::<T>(),
                jsony::<T>(),
                jiter::<T>(),
            ],
            deserializing: Deserializing::of::<T>(),
            value_stack: Contender::new("`Value` + jsonschema + `from_value`", move |body| {
                through_value::<T>(body, is_valid)
            }),
        }
    }
}

/// The `Value` stack on a `message` body, for a server's handler to call.
pub fn message_through_value(body: &[u8]) -> bool {
    through_value::<types::Message>(body, MessageForm::is_valid)
}

macro_rules! compiled_forms {
    ($($name:ident = $path:tt;)*) => {$(
        #[jsonschema065::validator(
            path = $path,
            methods = { validate = false, iter_errors = false, evaluate = false }
        )]
        struct $name;
    )*};
}

compiled_forms! {
    ToolCallForm = "forms/tool_call.json";
    MessageForm = "forms/message.json";
    DomEditForm = "forms/dom_edit.json";
    RecordsForm = "forms/records.json";
    TraceForm = "forms/trace.json";
    StringsForm = "forms/strings.json";
}

/// Libraries that take a `&str`, or are faster with one, get the same UTF-8 check as gpt-runtime.
fn text(body: &[u8]) -> Option<&str> {
    simdutf8::basic::from_utf8(body).ok()
}

fn corvus(form: &Value) -> Contender {
    let validator = corvus_json_schema::compile(form).expect("corvus compiles the form");
    Contender::new("corvus-json-schema", move |body| {
        text(body).is_some_and(|text| matches!(validator.validate_json(text), Ok(true)))
    })
}

fn json_text(form: &Value) -> Contender {
    let validator = jsonschema::options_for::<JsonText>()
        .build(form)
        .expect("jsonschema compiles the form");
    Contender::new("jsonschema, `json-text`", move |body| {
        JsonText::parse(body).is_ok_and(|document| validator.is_valid(document.root()))
    })
}

fn passes_garde<T: Validate<Context = ()>, E>(parsed: Result<T, E>) -> bool {
    black_box(&parsed)
        .as_ref()
        .is_ok_and(|value| value.validate().is_ok())
}

fn serde_json<T: DeserializeOwned + Validate<Context = ()>>() -> Contender {
    Contender::new("serde_json + garde", |body| {
        text(body).is_some_and(|text| passes_garde(serde_json::from_str::<T>(text)))
    })
}

fn sonic<T: DeserializeOwned + Validate<Context = ()>>() -> Contender {
    Contender::new("sonic-rs + garde", |body| {
        passes_garde(sonic_rs::from_slice::<T>(body))
    })
}

/// simd-json overwrites its input, so it reads a copy. The copy and its buffers are reused.
fn simd_json<T: DeserializeOwned + Validate<Context = ()>>() -> Contender {
    let scratch = RefCell::new((Vec::new(), simd_json::Buffers::default()));
    Contender::new("simd-json + garde", move |body| {
        let (copy, buffers) = &mut *scratch.borrow_mut();
        body.clone_into(copy);
        let parsed = simd_json::serde::from_slice_with_buffers::<T>(copy, buffers);
        passes_garde(parsed)
    })
}

fn jsony<T: for<'a> FromJson<'a> + Validate<Context = ()>>() -> Contender {
    Contender::new("jsony + garde", |body| {
        text(body).is_some_and(|text| passes_garde(jsony::from_json::<T>(text)))
    })
}

fn jiter<T: DeserializeOwned + Validate<Context = ()>>() -> Contender {
    Contender::new("jiter + garde", |body| {
        passes_garde(jiter::serde::from_slice::<T>(body))
    })
}

fn through_value<T: DeserializeOwned>(body: &[u8], is_valid: fn(&Value) -> bool) -> bool {
    text(body)
        .and_then(|text| serde_json::from_str(text).ok())
        .filter(is_valid)
        .is_some_and(|value| black_box(&serde_json::from_value::<T>(value)).is_ok())
}
