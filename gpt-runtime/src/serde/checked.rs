//! A root whose own `Deserialize` is passed over for its form.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{DecodeOwned, Root};

/// A root that serde reads by its form, whatever `Deserialize` it has itself.
///
/// Use it where a type must keep its serde derive, for a file or a database, and a model's input must
/// keep to the form. With the feature `schemars`, its `JsonSchema` is the form too.
///
/// ```
/// use gpt_runtime::{Checked, Form};
///
/// #[derive(Form, serde::Deserialize, Debug)]
/// #[form(root)]
/// struct Stay {
///     #[form(range = 1..=14)]
///     nights: u8,
/// }
///
/// let Checked(stay) = serde_json::from_str::<Checked<Stay>>(r#"{"nights": 2}"#)?;
/// assert_eq!(stay.nights, 2);
///
/// let error = serde_json::from_str::<Checked<Stay>>(r#"{"nights": 200}"#).unwrap_err();
/// assert_eq!(error.to_string(), "at /nights (byte 11): too large: the maximum is 14");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Checked<T>(pub T);

impl<'de, T: Root + DecodeOwned> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::deserialize(deserializer).map(Self)
    }
}

/// Writes the value as it is, with no check.
impl<T: Serialize> Serialize for Checked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Checked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[cfg(feature = "schemars")]
const _: () = {
    use crate::schemars::{Cow, JsonSchema, Schema, SchemaGenerator, json_schema, name, schema_id};

    impl<T: Root> JsonSchema for Checked<T> {
        fn schema_name() -> Cow<'static, str> {
            name::<T>().into()
        }

        fn schema_id() -> Cow<'static, str> {
            schema_id::<T>()
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            json_schema::<T>(generator)
        }
    }
};
