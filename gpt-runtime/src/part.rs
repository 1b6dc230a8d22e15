//! Decodes a part of a body, whose bounds are stated where it stands and not in its type.

use crate::int::Int;
use crate::limits::{Limits, Span};
use crate::read::{Build, Levels, Mode, Reader, Step, first_pass, run};
use crate::shape::Shape;
use crate::{Decode, DecodeOwned, Form, Rejection};

const ANY: Span = Span {
    low: None,
    high: Some(Int::new(false, u32::MAX as u128)),
    inclusive: true,
};
const WIDE: Limits = Limits::AUTO.len(ANY).items(ANY).depth(1024).fallbacks();

/// Decodes `json` with no bound on a length or a count, since the caller has judged those.
pub fn part<T: DecodeOwned>(json: &[u8]) -> Result<T, Rejection> {
    run::<Build, Part<T>>(json, Some(|reader| first_pass::<Part<T>>(reader))).map(|part| part.0)
}

struct Part<T>(T);

impl<T: Form> Form for Part<T> {
    const SHAPE: &'static Shape = T::SHAPE;
}

impl<'de, T: Decode<'de>> Decode<'de> for Part<T> {
    fn __read<M: Mode>(
        reader: &mut Reader<'de>,
        _: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        T::__read::<M>(reader, &WIDE, levels).map(|value| M::map(value, Self))
    }
}
