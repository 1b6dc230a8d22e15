//! Rewrites a form in the protocol's subset, or says which member stands in the way.

use gpt_form::{Form, Id, Kind, Node};

use crate::wire::Schema;
use crate::wire::schema::Outside;

/// Inlining can multiply a recursive form. These keep a challenge within what clients will read.
const MAX_SCHEMAS: usize = 2_000;
const MAX_NESTING: usize = 40;

/// The same set of values as `form`, with its references inlined.
pub(super) fn from_form(form: &str) -> Result<Schema, String> {
    let mut form = Form::read(form).map_err(|error| error.to_string())?;
    for id in form.bottom_up() {
        if let (Kind::Ref { .. } | Kind::Union(_), &[same]) =
            (&form[id].kind, &form[id].kind.children()[..])
        {
            let Node { description, kind } = form[same].clone();
            let description = form[id].description.clone().or(description);
            form.nodes[id.0] = Node { description, kind };
        }
    }
    let (schemas, nesting) = form.measure(|kind, of: &dyn Fn(Id) -> (usize, usize)| {
        let inner = kind.children().into_iter().map(of);
        inner.fold((1_usize, 0), |sum, it| {
            (sum.0.saturating_add(it.0), sum.1.max(it.1 + 1))
        })
    });
    if schemas > MAX_SCHEMAS || nesting > MAX_NESTING {
        return Err(format!(
            "with its references inlined, the form has over {MAX_SCHEMAS} schemas or \
             {MAX_NESTING} levels; lower its `depth`"
        ));
    }
    let inlined = form.to_string().parse().expect("a form prints as JSON");
    Schema::new(inlined).map_err(|outside| format!("{outside}; {}", remedy(&outside)))
}

fn remedy(outside: &Outside) -> &'static str {
    match outside.keyword.as_deref().unwrap_or_default() {
        "anyOf" => "give an `Option` #[form(optional)], and an enum only unit variants",
        "pattern" | "format" => "use a plain string with a `len`",
        "propertyNames" | "minProperties" | "maxProperties" => "use a struct or a list, not a map",
        "prefixItems" => "use a struct, not a tuple",
        "uniqueItems" => "use a plain list",
        _ => "use a simpler type",
    }
}
