//! What `pattern` and `format` name, if the feature that runs them is on.

#[cfg(feature = "pattern")]
pub(crate) use gpt_schema::pattern::translate;

use crate::format::Format;

const NEEDS_FEATURE: &str =
    r#"needs a feature; add `features = ["pattern"]` to the `gpt-runtime` dependency"#;

#[cfg(not(feature = "pattern"))]
pub(crate) fn translate(_: &str) -> Result<String, String> {
    Err(format!("`pattern` {NEEDS_FEATURE}"))
}

pub(crate) fn format(name: &str) -> Result<Format, String> {
    if !cfg!(feature = "pattern") {
        return Err(format!("`format` {NEEDS_FEATURE}"));
    }
    let names = Vec::from_iter(Format::all().map(Format::name)).join(", ");
    Format::named(name).ok_or(format!("unknown format; write one of {names}"))
}
