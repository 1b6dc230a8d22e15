//! `()`, tuples and arrays: the sequences whose length is in their type.

use super::is_large;
use crate::limits::{Count, Limits};
use crate::read::{Levels, Mode, Reader, Step};
use crate::shape::Shape;
use crate::{Decode, Form};

form! { [] () = Shape::Null;
    |'de, M, reader, _, _| reader.null().map(|()| M::make(|_| ()))
}

#[diagnostic::do_not_recommend]
impl<T: Form, const N: usize> Form for [T; N] {
    const SHAPE: &'static Shape = &Shape::Array(T::SHAPE, N);
}

#[diagnostic::do_not_recommend]
impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for [T; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __read<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        if const { is_large::<Self>() } {
            let array = Self::__boxed::<M>(reader, limits, levels)?;
            return Ok(M::make(|proof| *M::take::<Box<Self>>(proof, array)));
        }
        let mut slots = M::make(|_| [const { None::<T> }; N]);
        let mut index = 0;
        reader.list(Count::exactly(N), |reader| {
            let element = T::__read::<M>(reader, limits.of_array_elements(), levels)?;
            M::update::<[Option<T>; N]>(&mut slots, |proof, slots| {
                slots[index] = Some(M::take(proof, element))
            });
            index += 1;
            Ok(())
        })?;
        Ok(M::map(slots, |slots: [Option<T>; N]| {
            slots.map(|slot| slot.expect("the list has N elements"))
        }))
    }

    fn __boxed<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Box<Self>>> {
        let mut list = M::make(|_| Vec::<T>::new());
        reader.list(Count::exactly(N), |reader| {
            let element = T::__read::<M>(reader, limits.of_array_elements(), levels)?;
            M::update::<Vec<T>>(&mut list, |proof, list| list.push(M::take(proof, element)));
            Ok(())
        })?;
        Ok(M::map(list, |list: Vec<T>| {
            list.try_into().ok().expect("the list has N elements")
        }))
    }
}

macro_rules! tuples {
    ([$($done:ident $at:tt)*]) => {};
    ([$($done:ident $at:tt)*] $next:ident $index:tt $($rest:tt)*) => {
        tuples!(@one $index + 1; $($done $at)* $next $index);
        tuples!([$($done $at)* $next $index] $($rest)*);
    };
    (@one $len:expr; $($part:ident $index:tt)*) => {
        form! { <$($part),*> [] ($($part,)*) = Shape::Tuple(&[$($part::SHAPE),*]);
            |'de, M, reader, limits, levels| {
                let parts = ($({
                    reader.tuple($index, $len)?;
                    $part::__read::<M>(reader, limits, levels)?
                },)*);
                reader.tuple($len, $len)?;
                Ok(M::make(|proof| ($(M::take::<$part>(proof, parts.$index),)*)))
            }
        }
    };
}

tuples!([] T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11);
