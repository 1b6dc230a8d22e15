//! What `pattern` and `format` name, if the feature that runs them is on, and what they publish.

#[cfg(feature = "pattern")]
pub(crate) use gpt_form::pattern::translate;

use crate::format::Format;
use crate::ir::Pattern;
use crate::json;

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

/// What follows `"pattern":` in the form, if anything does. A format that is enforced in part has the
/// form say which part, with a second pattern unless the user's does that job.
pub(crate) fn published(own: Option<&Pattern>, format: Option<Format>) -> String {
    let partial = format.filter(|it| it.omission().is_some());
    match (own, partial) {
        (Some(own), Some(format)) if !implies(own, format) => {
            let [own, more] = [&own.source, &format.pattern()].map(|it| json::string(it));
            format!(r#"{own},"allOf":[{{"pattern":{more}}}]"#)
        }
        (Some(own), _) => json::string(&own.source),
        (None, Some(format)) => json::string(&format.pattern()),
        (None, None) => String::new(),
    }
}

#[cfg(feature = "pattern")]
fn implies(own: &Pattern, format: Format) -> bool {
    use gpt_form::pattern::Language;

    let own = Language::translated(&own.source, own.translated.clone());
    !own.overlap(&Language::of(format)).0.first_only
}

#[cfg(not(feature = "pattern"))]
fn implies(_: &Pattern, _: Format) -> bool {
    false
}

/// Whether a translated pattern refuses the empty string.
#[cfg(feature = "pattern")]
pub(crate) fn needs_text(translated: &str) -> bool {
    let hir = regex_automata::util::syntax::parse(translated);
    hir.is_ok_and(|it| it.properties().minimum_len() != Some(0))
}

#[cfg(not(feature = "pattern"))]
pub(crate) fn needs_text(_: &str) -> bool {
    false
}
