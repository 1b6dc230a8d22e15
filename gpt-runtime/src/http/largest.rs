//! How large a compact body of a form can be.

use gpt_form::{Count, Form, Kind, Quoted};

/// A control character's escape. With no other escape than JSON demands, no character takes more.
const CHARACTER: usize = 6;
/// Any integer of 128 bits, and any float in its shortest spelling.
const SCALAR: usize = 40;

/// A number of bytes that no compact body of `form` passes.
pub(super) fn body(form: &str) -> usize {
    let times = |count: Count, each: usize| each.saturating_mul(count.max.unwrap_or(usize::MAX));
    // Each size has room for its brackets or quotes, and for the comma or the colon after it.
    let size = |kind: &Kind, of: &dyn Fn(_) -> usize| {
        let within = match kind {
            Kind::Null | Kind::Bool | Kind::Number(_) => SCALAR,
            Kind::String(text) => times(text.len, CHARACTER),
            Kind::Enum(values) => values
                .iter()
                .map(|it| it.to_string().len())
                .fold(0, usize::max),
            Kind::List(list) => times(list.count, of(list.item)),
            Kind::Map(map) => times(map.count, of(map.key).saturating_add(of(map.value))),
            Kind::Tuple(_) | Kind::Struct(_) => {
                let names = kind
                    .members()
                    .iter()
                    .map(|it| Quoted(&it.name).to_string().len() + 1);
                kind.children()
                    .into_iter()
                    .map(of)
                    .chain(names)
                    .fold(0, usize::saturating_add)
            }
            Kind::Union(_) | Kind::Ref { .. } => {
                return kind.children().into_iter().map(of).fold(0, usize::max);
            }
        };
        within.saturating_add(3)
    };
    Form::read(form).map_or(usize::MAX, |it| it.measure(size))
}
