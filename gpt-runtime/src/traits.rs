//! The traits that `#[derive(Form)]` implements.

use crate::Rejection;
use crate::limits::Limits;
use crate::read::{Build, FirstPass, Key, Levels, Mode, Reader, Step, run};
use crate::shape::Shape;

/// A type that can be part of a form.
///
/// Derive it. Implementations by hand are not supported: they could publish one thing and accept another.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a form",
    label = "not a `Form`",
    note = "for a type of your own, add `#[derive(Form)]` to it",
    note = "for another crate's type, say what its JSON is and serde will build it: put `#[form(as = \"String\")]` or the like on the field, or `as = \"Option<String>\"` on an `Option` (feature `serde`)",
    note = "the types of uuid, jiff, chrono, url, rust_decimal, indexmap, smallvec, compact_str and serde_json only need their feature of `gpt-runtime`"
)]
pub trait Form {
    #[doc(hidden)]
    const SHAPE: &'static Shape;
}

/// A type that is a whole form: one marked `#[form(root)]`.
///
/// ```
/// use gpt_runtime::{Form, Root};
///
/// #[derive(Form)]
/// #[form(root)]
/// struct Dice(#[form(range = 1..=6)] u8);
///
/// assert_eq!(Dice::SCHEMA, r#"{"type":"integer","minimum":1,"maximum":6}"#);
/// assert_eq!(Dice::decode("4")?.0, 4);
/// assert!(Dice::check("7").is_err());
/// # Ok::<(), gpt_runtime::Rejection>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the root of a form",
    label = "not a `Root`",
    note = "add `#[derive(Form)]` and `#[form(root)]` to it"
)]
pub trait Root: Form {
    /// The form: a bounded JSON Schema, as compact JSON.
    const SCHEMA: &'static str;

    /// Judges a body by the form. It builds nothing, and runs no code of yours.
    ///
    /// # Errors
    ///
    /// If the body is not strict JSON, or [`SCHEMA`](Self::SCHEMA) does not admit it.
    #[inline]
    fn check(body: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Rejection> {
        Self::__check(body.as_ref())
    }

    /// Judges a body and builds its value.
    ///
    /// # Errors
    ///
    /// Those of [`check`](Self::check). If there is none, a conversion or a `validate` may still
    /// refuse a value, with [`Rule::Custom`](crate::Rule::Custom).
    #[inline]
    fn decode<'de>(body: &'de (impl AsRef<[u8]> + ?Sized)) -> Result<Self, Rejection>
    where
        Self: Decode<'de>,
    {
        run::<Build, Self>(body.as_ref(), Self::__FIRST_PASS)
    }

    /// For a form with rules beyond it.
    #[doc(hidden)]
    const __FIRST_PASS: Option<FirstPass> = None;

    #[doc(hidden)]
    fn __check(body: &[u8]) -> Result<(), Rejection>;
}

/// A [`Form`] that can be built from a body that lives for `'de`, and may borrow from it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a form",
    label = "not a `Form`",
    note = "for a type of your own, add `#[derive(Form)]` to it",
    note = "for another crate's type, say what its JSON is and serde will build it: put `#[form(as = \"String\")]` or the like on the field, or `as = \"Option<String>\"` on an `Option` (feature `serde`)",
    note = "the types of uuid, jiff, chrono, url, rust_decimal, indexmap, smallvec, compact_str and serde_json only need their feature of `gpt-runtime`"
)]
pub trait Decode<'de>: Form + Sized {
    /// Derived code names a field's shape and its reader through one trait, so that rustc reports
    /// a type with neither just once.
    #[doc(hidden)]
    const __SHAPE: &'static Shape = Self::SHAPE;

    #[doc(hidden)]
    fn __read<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>>;

    /// The same, in a box. An array is built there.
    #[doc(hidden)]
    fn __boxed<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Box<Self>>> {
        Self::__read::<M>(reader, limits, levels).map(|value| M::map(value, Box::new))
    }

    /// The value of a type whose shape is an `Option`, when it has none.
    #[doc(hidden)]
    fn __none() -> Self {
        unreachable!("the shape is no `Option`")
    }

    /// Under `auto`, fills the empty slot of an `Option`.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __or_none<M: Mode>(slot: &mut Option<M::Out<Self>>) {
        if const { Self::SHAPE.is_option() } && slot.is_none() {
            *slot = Some(M::make(|_| Self::__none()));
        }
    }

    /// [`Reader::member`], for a field of this type. Calling that would compile two more functions for each type.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __member<M: Mode>(
        reader: &mut Reader<'de, '_>,
        key: Key,
        position: usize,
        slot: &mut Option<M::Out<Self>>,
        next: &str,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Key {
        if let Some(key) = reader.refuses(key, position, slot.is_some()) {
            return key;
        }
        *slot = match Self::__field::<M>(reader, limits, levels) {
            Ok(value) => Some(value),
            Err(_) => return Key::FAILED,
        };
        reader.follow(position + 1, next)
    }

    /// What `__read` gives, as a field. All fields of a type that allocates share one copy of its reader: beside
    /// the allocation a call costs little, and a copy for each would double the time to compile.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __field<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        if const { std::mem::needs_drop::<M::Out<Self>>() } {
            shared::<M, Self>(reader, limits, levels)
        } else {
            Self::__read::<M>(reader, limits, levels)
        }
    }
}

#[inline(never)]
fn shared<'de, M: Mode, T: Decode<'de>>(
    reader: &mut Reader<'de, '_>,
    limits: &Limits,
    levels: Levels<'_>,
) -> Step<M::Out<T>> {
    T::__read::<M>(reader, limits, levels)
}

/// A [`Form`] that borrows nothing from the body. Use it as the bound where a value outlives its bytes.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> DecodeOwned for T {}
