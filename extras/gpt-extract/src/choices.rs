//! Values that are known only at run time.

use std::collections::HashSet;
use std::mem::discriminant;

use gpt_form::decimal::Decimal;
use gpt_form::machine::Machine;
use gpt_form::plan::Plan;
use gpt_form::{Form, Id, Kind, Literal};

use crate::narrow::{End, narrow};
use crate::{Error, Extractor, phrase, route};

/// A value for [`Extractor::choices`](crate::Extractor::choices): any string or integer converts to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice(Literal);

macro_rules! choices {
    ($literal:expr; $($ty:ty),*) => {$(
        impl From<$ty> for Choice {
            fn from(value: $ty) -> Self {
                Self($literal(value.to_string()))
            }
        }

        impl From<&$ty> for Choice {
            fn from(value: &$ty) -> Self {
                Self($literal(value.to_string()))
            }
        }
    )*};
}

choices!(Literal::String; &str, String, std::borrow::Cow<'_, str>);
choices!(
    |text: String| Literal::Number(Decimal::new(&text));
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

impl<T> Extractor<T> {
    /// Allows only `values` at `path`, in the schema and in every verdict.
    ///
    /// `path` is a JSON Pointer to a string or an integer, in which `*` is any item of a list or value
    /// of a map. Where `null` was allowed, it still is.
    ///
    /// # Errors
    ///
    /// If the form has no such place, if there are no values, or if the form does not admit one of them there.
    /// Also if the values pass a size limit of the [`consumer`](Self::consumer).
    pub fn choices(
        self,
        path: &str,
        values: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, Error> {
        let mut seen = HashSet::new();
        let values = values.into_iter().map(|choice| choice.into().0);
        let values = Vec::from_iter(values.filter(|value| seen.insert(value.to_string())));
        let form = with_choices(&self.prepared.form, path, &values);
        self.narrowed(form.map_err(|why| Error::at(path, why))?)
    }
}

/// The form of `plan`, with only `values` at `path`.
fn with_choices(plan: &Plan, path: &str, values: &[Literal]) -> Result<Form, String> {
    if values.is_empty() {
        return Err("there must be at least one choice".into());
    }
    let route = route::to_place(&plan.form, path)?;
    let mut used = vec![false; values.len()];
    let form = narrow(&plan.form, &route, &mut |id| {
        Ok(list(plan, id, values, &mut used))
    })?;
    if let Some((value, _)) = values.iter().zip(used).find(|(_, used)| !used) {
        let due = phrase::expected(&plan.form, &Vec::from_iter(route.ends));
        return Err(format!(
            "the form does not admit {value} here, but only {due}"
        ));
    }
    form.ok_or_else(|| "no body could have these choices".into())
}

/// Replaces a node with those of `values` that it admits, and notes which are `used`.
fn list(plan: &Plan, id: Id, values: &[Literal], used: &mut [bool]) -> End {
    // `null` stays, and so does a value of a type that there are no choices for.
    let is_chosen = |like: &Literal| {
        values
            .iter()
            .any(|it| discriminant(it) == discriminant(like))
    };
    let kind = &plan.form[id].kind;
    let mut left = match kind {
        Kind::String(_) if is_chosen(&Literal::String(String::new())) => Vec::new(),
        Kind::Number(_) if is_chosen(&Literal::Number(Decimal::new("0"))) => Vec::new(),
        Kind::Enum(own) => own.iter().filter(|it| !is_chosen(it)).cloned().collect(),
        _ => return End::Kept,
    };
    for (value, used) in values.iter().zip(used) {
        if Machine::admits(plan, id, value.to_string().as_bytes()) {
            left.push(value.clone());
            *used = true;
        } else if let (Kind::String(text), Literal::String(word)) = (kind, value) {
            // That a quoted text lacks a choice is no mistake of the caller's.
            *used |= text.passages.as_ref().is_some_and(|it| !it.contains(word));
        }
    }
    End::listing(left)
}
