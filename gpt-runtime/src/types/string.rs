//! Strings, paths, URLs and `char`.

use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crate::limits::{Count, Limits};
use crate::read::{Levels, Mode, Reader, Step};
use crate::shape::Shape;
use crate::{Decode, Form};

macro_rules! strings {
    ($($ty:ty),*) => {$(
        form! { [] $ty = Shape::String;
            |'de, M, reader, limits, _| reader.bounded_text(limits).map(|text| M::make(|_| text.owned()))
        }
    )*};
}

strings!(String, Box<str>, Rc<str>, Arc<str>, PathBuf);
#[cfg(feature = "compact_str010")]
strings!(compact_str::CompactString);

#[diagnostic::do_not_recommend]
impl Form for Cow<'_, str> {
    const SHAPE: &'static Shape = &Shape::String;
}

#[diagnostic::do_not_recommend]
impl<'de: 'a, 'a> Decode<'de> for Cow<'a, str> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __read<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        _: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        reader
            .bounded_text(limits)
            .map(|text| M::make::<Self>(|_| text.unescape()))
    }

    /// It seldom allocates.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __field<M: Mode>(
        reader: &mut Reader<'de, '_>,
        limits: &Limits,
        levels: Levels<'_>,
    ) -> Step<M::Out<Self>> {
        Self::__read::<M>(reader, limits, levels)
    }
}

#[cfg(feature = "url")]
form! { [] url::Url = Shape::Url;
    |'de, M, reader, limits, _| reader.convert::<M, _, Self, _>(
        false,
        |reader| reader.bounded_text(limits).map(|text| M::make(|_| text)),
        |text: crate::read::RawString<'de>, _| Self::parse(&text.unescape()).map_err(|error| format!("not a URL: {error}")),
    )
}

form! { [] char = Shape::Char;
    |'de, M, reader, _, _| {
        let text = reader.counted_text(Count::exactly(1))?;
        Ok(M::make(|_| text.chars().next().expect("the text has one character")))
    }
}
