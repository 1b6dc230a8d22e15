//! `serde_json::Value`, as a bounded free-form value.

use serde_json::{Map, Number, Value};

use crate::Types;
use crate::limits::Limits;
use crate::read::{Mode, Reader, Step};
use crate::shape::Shape;

form! { [] Value = Shape::Free;
    |'de, M, reader, limits, _| value::<M>(reader, limits, 1)
}

/// Reads a value at `level`. The last level has only scalars.
fn value<M: Mode>(reader: &mut Reader<'_, '_>, limits: &Limits, level: u32) -> Step<M::Out<Value>> {
    match reader.next_type()? {
        Types::ARRAY | Types::OBJECT if level == limits.depth => {
            Err(reader.too_deep(limits.depth, false))
        }
        Types::ARRAY => {
            let mut list = M::make(|_| Vec::<Value>::new());
            reader.list(limits.items, |reader| {
                let element = value::<M>(reader, limits, level + 1)?;
                M::update::<Vec<Value>>(&mut list, |proof, list| {
                    list.push(M::take(proof, element))
                });
                Ok(())
            })?;
            Ok(M::map(list, Value::Array))
        }
        Types::OBJECT => {
            let mut map = M::make(|_| Map::new());
            reader.map(
                limits.items,
                |reader| reader.counted_text(limits.len),
                |reader, name| {
                    let member = value::<M>(reader, limits, level + 1)?;
                    M::update::<Map<_, _>>(&mut map, |proof, map| {
                        map.insert(name.unescape().into_owned(), M::take(proof, member));
                    });
                    Ok(())
                },
            )?;
            Ok(M::map(map, Value::Object))
        }
        Types::STRING => reader
            .counted_text(limits.len)
            .map(|text| M::make(|_| Value::from(text.unescape()))),
        Types::NUMBER => {
            let (float, numeral) = reader.float(f64::MAX, limits.of_free_numbers())?;
            Ok(M::make(|_| {
                let whole = numeral
                    .text
                    .parse::<i128>()
                    .ok()
                    .and_then(Number::from_i128);
                whole.map_or(Value::from(float), Value::from)
            }))
        }
        Types::BOOLEAN => reader
            .boolean()
            .map(|value| M::make(|_| Value::Bool(value))),
        _ => reader.null().map(|()| M::make(|_| Value::Null)),
    }
}
