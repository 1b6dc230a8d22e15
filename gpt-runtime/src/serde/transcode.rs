//! Gets the JSON text of whatever a deserializer holds.
//!
//! serde_json hands over its own text. Anything else is written out as it comes, so that a repeated name is
//! still there to be refused. (serde_json's serializer would turn a NaN into `null`.)

use std::any::type_name;
use std::fmt::{self, Formatter};

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::Value;

use crate::read::needs_no_escape;

/// Asked for a newtype of this name, serde_json gives a map from the name to its text. Others give the value.
const RAW: &str = "$serde_json::private::RawValue";

/// With `arbitrary_precision`, serde_json gives a number as a map from this name to its digits.
const NUMBER: &str = "$serde_json::private::Number";

/// Whether some crate of the build has turned that feature on. Without it, the name is one like any other.
fn numbers_are_maps() -> bool {
    "1.10"
        .parse::<serde_json::Number>()
        .is_ok_and(|it| it.to_string() == "1.10")
}

pub(super) fn json<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    // Most bodies need no more room.
    let mut json = Vec::with_capacity(1024);
    let writer = Writer {
        json: &mut json,
        before: None,
        asked_raw: !is_value::<D>(),
    };
    match writer.asked_raw {
        true => deserializer.deserialize_newtype_struct(RAW, writer)?,
        false => deserializer.deserialize_any(writer)?,
    }
    Ok(json)
}

/// Asked for its text, a `Value` prints itself, which is slow. A wrong answer here costs only time.
fn is_value<D>() -> bool {
    [type_name::<Value>(), type_name::<&Value>()].contains(&type_name::<D>())
}

struct Writer<'a> {
    json: &'a mut Vec<u8>,
    /// The punctuation that comes first, if there is a value.
    before: Option<u8>,
    asked_raw: bool,
}

impl Writer<'_> {
    fn after(&mut self, before: Option<u8>) -> Writer<'_> {
        Writer {
            json: self.json,
            before,
            asked_raw: false,
        }
    }

    fn scalar<E: Error>(self, value: impl Serialize) -> Result<(), E> {
        serde_json::to_writer(self.json, &value).map_err(E::custom)
    }

    fn float<E: Error>(self, value: impl Serialize + Into<f64> + Copy) -> Result<(), E> {
        match value.into() {
            float if float.is_finite() => self.scalar(value),
            float => Err(E::custom(format_args!("{float} is no number in JSON"))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Writer<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.json.extend(self.before);
        deserializer.deserialize_any(self)
    }
}

macro_rules! visits {
    ($write:ident: $($visit:ident $ty:ty),*) => {$(
        fn $visit<E: Error>(self, value: $ty) -> Result<(), E> {
            self.$write(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Writer<'_> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    visits!(scalar: visit_bool bool, visit_i64 i64, visit_i128 i128, visit_u64 u64, visit_u128 u128, visit_bytes &[u8]);
    visits!(float: visit_f32 f32, visit_f64 f64);

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        if !needs_no_escape(text.as_bytes()) {
            return self.scalar(text);
        }
        self.json.reserve(text.len() + 2);
        self.json.push(b'"');
        self.json.extend_from_slice(text.as_bytes());
        self.json.push(b'"');
        Ok(())
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.scalar(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.scalar(())
    }

    fn visit_some<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<(), D::Error> {
        self.after(None).deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.visit_some(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        self.json.push(b'[');
        let mut comma = None;
        while elements.next_element_seed(self.after(comma))?.is_some() {
            comma = Some(b',');
        }
        self.json.push(b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
        // serde_json's `Map` passes the request on too, with the body's own names. But it knows their number.
        let may_be_raw = self.asked_raw && members.size_hint().is_none();
        self.json.push(b'{');
        let (mut comma, mut start) = (None, self.json.len());
        while members.next_key_seed(self.after(comma))?.is_some() {
            match &self.json[start..] {
                [b'"', name @ .., b'"']
                    if may_be_raw && comma.is_none() && name == RAW.as_bytes() =>
                {
                    self.json.clear();
                    return members.next_value_seed(Verbatim(self.json));
                }
                [b'"', name @ .., b'"']
                    if comma.is_none() && name == NUMBER.as_bytes() && numbers_are_maps() =>
                {
                    let number = members
                        .next_value::<String>()?
                        .parse::<serde_json::Number>();
                    self.json.truncate(start - 1);
                    return self.scalar(number.map_err(A::Error::custom)?);
                }
                [b'"', ..] => {}
                // Other formats read a name such as `404` or `true` as what it looks like.
                [b'-' | b'0'..=b'9' | b't' | b'f', ..] => {
                    self.json.insert(start, b'"');
                    self.json.push(b'"');
                }
                _ => return Err(A::Error::custom("a field's name must be a string")),
            }
            members.next_value_seed(self.after(Some(b':')))?;
            (comma, start) = (Some(b','), self.json.len() + 1);
        }
        self.json.push(b'}');
        Ok(())
    }
}

/// Copies serde_json's own text.
struct Verbatim<'a>(&'a mut Vec<u8>);

impl<'de> DeserializeSeed<'de> for Verbatim<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Verbatim<'_> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the text of a JSON value")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}
