//! A form without its bounds. What this admits and the form does not, a bound has refused.

use gpt_form::machine::Endings;
use gpt_form::plan::Plan;
use gpt_form::{Count, Form, Id, Kind, Number, Text, Unique};

/// The same names, types, listed values and quotes. A recursive type has room for more levels.
pub(crate) fn shape(plan: &Plan) -> Plan {
    let (mut form, mut endings) = (plan.form.clone(), None);
    for (index, node) in form.nodes.iter_mut().enumerate() {
        let mut has_value = || {
            endings
                .get_or_insert_with(|| Endings::new(plan, |_| true))
                .least(plan, Id(index))
                .is_some()
        };
        match &mut node.kind {
            Kind::Number(number) => *number = Number::default(),
            // Where the text has no passage that fits, it is the quotes that leave no string.
            Kind::String(text) if text.is_quoted() && !has_value() => {}
            Kind::String(text) => {
                *text = Text {
                    passages: text.passages.take(),
                    ..Text::default()
                };
            }
            Kind::List(list) => (list.count, list.unique) = (Count::default(), Unique::Nothing),
            Kind::Map(map) => map.count = Count::default(),
            _ => {}
        }
    }
    deepen(&mut form, &plan.form);
    form.has_bare_integers = false;
    Plan::new(form).expect("it has no new pattern")
}

/// Lets the last level of a recursive type in `original` be a copy of its first, too.
fn deepen(form: &mut Form, original: &Form) {
    let (levels, count) = (original.levels(), form.nodes.len());
    if levels.is_empty() {
        return;
    }
    form.nodes.extend_from_within(..);
    for node in &mut form.nodes[count..] {
        node.kind
            .children_mut()
            .into_iter()
            .for_each(|id| id.0 += count);
    }
    for levels in &levels {
        for &(_, Id(last)) in levels.ids.iter().filter(|it| it.0 == levels.depth()) {
            form.nodes[last].kind =
                Kind::Union(vec![Id(last + count), Id(levels.first().0 + count)]);
        }
    }
}
