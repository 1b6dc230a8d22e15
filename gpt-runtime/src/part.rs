//! Decodes a part of a body, whose bounds are stated where it stands and not in its type.

use crate::limits::Limits;
use crate::read::{Build, FirstPass, Levels, Mode, Reader, Step, first_pass, run};
use crate::shape::Shape;
use crate::{Decode, DecodeOwned, Form, Rejection};

/// Decodes `json` with no bounds from outside its type, since the caller has judged those.
pub fn part<T: DecodeOwned>(json: &[u8]) -> Result<T, Rejection> {
    let first: FirstPass = |reader| first_pass::<Unbounded<T>>(reader);
    run::<Build, Unbounded<T>>(json, Some(first)).map(|part| part.0)
}

struct Unbounded<T>(T);

impl<T: Form> Form for Unbounded<T> {
    const SHAPE: &'static Shape = T::SHAPE;
}

impl<'de, T: Decode<'de>> Decode<'de> for Unbounded<T> {
    fn __read<M: Mode>(
        reader: &mut Reader<'de, '_>,
        _: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        T::__read::<M>(reader, &Limits::OPEN, levels).map(|value| M::map(value, Self))
    }
}
