//! `Form` and `Decode` for the types of the standard library and of other crates.

/// Implements `Form` and `Decode` for a type. Each parameter in `<...>` needs both, and those in `[...]` neither.
///
/// A type with no such parts is kept out of rustc's suggestions. One with parts is not, so that rustc blames the part.
macro_rules! form {
    ([$($params:tt)*] $($rest:tt)*) => {
        form! { #[diagnostic::do_not_recommend] [$($params)*] $($rest)* }
    };
    (
        $(#[$attr:meta])? $(<$($part:ident),*>)? [$($params:tt)*] $ty:ty $(where [$($bounds:tt)*])? = $shape:expr;
        |$de:lifetime, $mode:ident, $reader:pat_param, $limits:pat_param, $levels:pat_param| $read:expr
    ) => {
        $(#[$attr])?
        impl<$($($part: $crate::Form,)*)? $($params)*> $crate::Form for $ty {
            const SHAPE: &'static $crate::shape::Shape = &$shape;
        }

        $(#[$attr])?
        impl<$de, $($($part: $crate::Decode<$de>,)*)? $($params)*> $crate::Decode<$de> for $ty $(where $($bounds)*)? {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __read<$mode: $crate::read::Mode>(
                $reader: &mut $crate::read::Reader<$de, '_>,
                $limits: &$crate::limits::Limits,
                $levels: $crate::read::Levels<'_>,
            ) -> $crate::read::Step<$mode::Out<Self>> {
                $read
            }
        }
    };
}

#[cfg(any(feature = "jiff", feature = "chrono04"))]
mod calendar;
mod collection;
#[cfg(feature = "rust_decimal")]
mod decimal;
mod duration;
mod formats;
mod formatted;
#[cfg(feature = "serde_json")]
mod free;
mod number;
mod string;
mod tuple;
mod wrapper;

pub use self::formats::pattern_in_words;
pub use self::wrapper::Optional;

/// Whether a `T` is better built on the heap. A debug build copies a value many times on its way up the stack.
const fn is_large<T>() -> bool {
    size_of::<T>() > 4096
}
