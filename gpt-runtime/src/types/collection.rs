//! Lists, sets and maps. They grow as entries arrive: nothing is reserved on a bound's word.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::limits::{Limits, word};
use crate::read::{Levels, Mode, Reader, Seen, Step};
use crate::shape::Shape;
use crate::{Decode, Rule};

/// Reads an array into a `C`, adding each element with `add`, which says whether it was kept.
#[cfg_attr(not(debug_assertions), inline(always))]
fn elements<'de, M: Mode, C: Default, T: Decode<'de>>(
    reader: &mut Reader<'de, '_>,
    limits: &Limits,
    levels: Levels<'_>,
    unique: bool,
    add: impl Fn(&mut C, T) -> bool,
) -> Step<M::Out<C>> {
    let mut collection = M::make(|_| C::default());
    let mut seen = None;
    reader.list(
        limits.items,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |reader| {
            let start = reader.offset();
            let element = T::__read::<M>(reader, limits.of_elements(), levels)?;
            if unique {
                seen.get_or_insert_with(Seen::default)
                    .note(reader, start, Rule::UniqueItems)?;
            }
            M::update(&mut collection, |proof, collection| {
                if !add(collection, M::take(proof, element)) {
                    reader.lose(start);
                }
            });
            Ok(())
        },
    )?;
    Ok(collection)
}

/// Reads an object into a `C`, adding each member with `add`.
#[inline]
fn entries<'de, M: Mode, C: Default, K: Decode<'de>, V: Decode<'de>>(
    reader: &mut Reader<'de, '_>,
    limits: &Limits,
    levels: Levels<'_>,
    add: impl Fn(&mut C, K, V) -> Option<V>,
) -> Step<M::Out<C>> {
    let mut map = M::make(|_| C::default());
    reader.map(
        limits.items,
        |reader| {
            Ok((
                reader.offset(),
                K::__read::<M>(reader, limits.of_keys(), levels)?,
            ))
        },
        |reader, (start, key)| {
            let value = V::__read::<M>(reader, limits.of_elements(), levels)?;
            M::update(&mut map, |proof, map| {
                if add(map, M::take(proof, key), M::take(proof, value)).is_some() {
                    reader.lose(start);
                }
            });
            Ok(())
        },
    )?;
    Ok(map)
}

macro_rules! list {
    ([$($params:tt)*] $ty:ty $(where $bounds:tt)?, $add:ident) => {
        form! { <T> [$($params)*] $ty $(where $bounds)? = Shape::List(T::SHAPE);
            |'de, M, reader, limits, levels| {
                elements::<M, Self, T>(reader, limits, levels, limits.has(word::UNIQUE), |list, element| {
                    list.$add(element);
                    true
                })
            }
        }
    };
}

macro_rules! set {
    ([$($params:tt)*] $ty:ty where $bounds:tt) => {
        form! { <T> [$($params)*] $ty where $bounds = Shape::Set(T::SHAPE);
            |'de, M, reader, limits, levels| elements::<M, Self, T>(reader, limits, levels, true, Self::insert)
        }
    };
}

macro_rules! map {
    ([$($params:tt)*] $ty:ty where $bounds:tt) => {
        form! { <K, V> [$($params)*] $ty where $bounds = Shape::Map(K::SHAPE, V::SHAPE);
            |'de, M, reader, limits, levels| entries::<M, Self, K, V>(reader, limits, levels, Self::insert)
        }
    };
}

list!([] Vec<T>, push);
list!([] VecDeque<T>, push_back);
#[cfg(feature = "smallvec")]
list!([A: smallvec::Array<Item = T>] smallvec::SmallVec<A>, push);

set!([] BTreeSet<T> where [T: Ord]);
set!([S] HashSet<T, S> where [T: Eq + Hash, S: BuildHasher + Default]);
#[cfg(feature = "indexmap")]
set!([S] indexmap::IndexSet<T, S> where [T: Eq + Hash, S: BuildHasher + Default]);

map!([] BTreeMap<K, V> where [K: Ord]);
map!([S] HashMap<K, V, S> where [K: Eq + Hash, S: BuildHasher + Default]);
#[cfg(feature = "indexmap")]
map!([S] indexmap::IndexMap<K, V, S> where [K: Eq + Hash, S: BuildHasher + Default]);

#[cfg(feature = "serde_json")]
form! { [] serde_json::Map<String, serde_json::Value> = Shape::Map(&Shape::String, &Shape::Free);
    |'de, M, reader, limits, levels| entries::<M, Self, _, _>(reader, limits, levels, Self::insert)
}
