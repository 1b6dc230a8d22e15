//! The strict one-pass reader that generated code calls.
//!
//! A reading step returns only whether it failed. The reason waits in the [`Reader`], and becomes a
//! [`Rejection`] on a cold path. Each step takes the compact spelling first, and whitespace second.

mod array;
mod attempts;
mod choice;
mod cursor;
mod custom;
mod detail;
mod digits;
mod explain;
mod fault;
mod levels;
mod member;
mod mode;
mod names;
mod number;
mod numeral;
mod object;
mod openings;
mod scan;
mod seen;
mod skim;
mod space;
mod tag;
mod text;
mod walk;

pub use self::choice::Scalar;
pub use self::cursor::Reader;
pub use self::custom::{FirstPass, first_pass};
pub use self::detail::nearest;
pub use self::fault::Step;
pub use self::levels::{Levels, Nesting};
pub use self::member::Key;
pub use self::mode::{Build, Check, Mode};
pub use self::names::{Names, Table};
pub use self::object::{Join, Members, object};
#[cfg(feature = "serde")]
pub(crate) use self::scan::needs_no_escape;
pub(crate) use self::seen::Seen;
pub use self::tag::Tagging;
pub(crate) use self::text::RawString;
use crate::limits::Limits;
use crate::{Decode, Rejection};

/// Reads a whole body as a `T`, after the `first` pass if there is one.
#[inline]
pub fn run<'de, M: Mode, T: Decode<'de>>(
    body: &'de [u8],
    first: Option<FirstPass>,
) -> Result<M::Out<T>, Rejection> {
    Reader::with(utf8(body)?, |reader| {
        if let Some(first) = first
            && first(reader).is_err()
        {
            return Err(explain::fault(reader));
        }
        match T::__read::<M>(reader, &Limits::NONE, Levels::TOP) {
            Ok(value) if reader.end().is_ok() && (!M::BUILDS || reader.nothing_lost().is_ok()) => {
                Ok(value)
            }
            _ => Err(explain::fault(reader)),
        }
    })
}

/// Checks that a body is strict JSON, with no form.
///
/// Strict means UTF-8 with no byte-order mark, no lone surrogate, no repeated member name, and only
/// whitespace around the value. Arrays and objects may nest `max_depth` times.
///
/// ```
/// use gpt_runtime::{Rule, check_json};
///
/// check_json(r#"{"a": [1, 2]}"#, 2)?;
/// assert_eq!(*check_json(r#"{"a": 1, "a": 2}"#, 2).unwrap_err().rule(), Rule::RepeatedName);
/// # Ok::<(), gpt_runtime::Rejection>(())
/// ```
///
/// # Errors
///
/// If the body is not strict JSON, or nests deeper.
pub fn check_json(body: &(impl AsRef<[u8]> + ?Sized), max_depth: usize) -> Result<(), Rejection> {
    Reader::with(utf8(body.as_ref())?, |reader| {
        walk::strictly(reader, max_depth).map_err(|_| explain::fault(reader))
    })
}

#[inline]
fn utf8(body: &[u8]) -> Result<&str, Rejection> {
    simdutf8::basic::from_utf8(body).or_else(|_| explain::encoding(body))
}
