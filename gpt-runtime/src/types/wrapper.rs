//! `Option`, and the pointers that JSON does not see.

use std::rc::Rc;
use std::sync::Arc;

use crate::limits::Limits;
use crate::read::{Join, Levels, Members, Mode, Reader, Step};
use crate::shape::Shape;
use crate::{Decode, Form};

impl<T: Form> Form for Option<T> {
    const SHAPE: &'static Shape = &Shape::Option(T::SHAPE);
}

impl<'de, T: Decode<'de>> Decode<'de> for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __read<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        if reader.take_null() {
            return Ok(M::make(|_| None));
        }
        let start = reader.offset();
        match T::__read::<M>(reader, limits, levels) {
            Ok(value) => Ok(M::map(value, Some)),
            Err(stop) => {
                reader.was_nullable(start);
                Err(stop)
            }
        }
    }

    fn __none() -> Self {
        None
    }
}

/// An `Option`, under any alias.
#[diagnostic::on_unimplemented(
    message = "this field may be absent, but `{Self}` has no value for that",
    label = "not an `Option`",
    note = "`optional` needs an `Option`; `skip_serializing_if` needs an `Option` or `default`"
)]
pub trait Optional {
    type Inner;
    const NONE: Self;

    fn some(inner: Self::Inner) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> Optional for Option<T> {
    type Inner = T;
    const NONE: Self = None;

    #[inline]
    fn some(inner: T) -> Self {
        Some(inner)
    }
}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Form> Form for $pointer<T> {
            const SHAPE: &'static Shape = T::SHAPE;
        }

        #[diagnostic::do_not_recommend]
        impl<'de, T: Decode<'de>> Decode<'de> for $pointer<T> {
            #[inline]
            fn __read<M: Mode>(reader: &mut Reader<'de, '_>, limits: &Limits, levels: Levels<'_>) -> Step<M::Out<Self>> {
                if const { super::is_large::<T>() } {
                    return T::__boxed::<M>(reader, limits, levels).map(|value| M::map::<Box<T>, Self>(value, Self::from));
                }
                T::__read::<M>(reader, limits, levels).map(|value| M::map(value, Self::new))
            }

            fn __none() -> Self {
                Self::new(T::__none())
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'de, T: Members<'de>> Members<'de> for $pointer<T> {
            #[inline]
            fn __members<M: Mode, J: Join<'de>>(reader: &mut Reader<'de, '_>, levels: Levels<'_>, join: J) -> Step<M::Out<Self>> {
                T::__members::<M, J>(reader, levels, join).map(|value| M::map(value, Self::new))
            }
        }

        form! { <T> [] $pointer<[T]> = Shape::List(T::SHAPE);
            |'de, M, reader, limits, levels| {
                Vec::<T>::__read::<M>(reader, limits, levels).map(|list| M::map::<Vec<T>, Self>(list, Self::from))
            }
        }
    )*};
}

pointers!(Box Rc Arc);
