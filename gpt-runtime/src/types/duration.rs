//! `Duration`, as serde writes it.

use std::time::Duration;

use crate::Form;
use crate::limits::Limits;
use crate::read::{Join, Names, Table};
use crate::shape::{Definition, Depth, Field, Id, Layout, Link, Presence, Shape, Style, Variant};

const ID: Id = Id::new("core::time::Duration", None);
const NAMES: &Names = &Names::new(&Table::new(["secs", "nanos"]));

const FIELDS: &[Field] = &[
    Field {
        label: "secs",
        key: "secs",
        name: r#""secs""#,
        doc: "Whole seconds.",
        presence: Presence::Required,
        shape: u64::SHAPE,
        limits: &Limits::NONE,
    },
    Field {
        label: "nanos",
        key: "nanos",
        name: r#""nanos""#,
        doc: "Nanoseconds on top of them.",
        presence: Presence::Required,
        shape: u32::SHAPE,
        limits: &Limits::NONE,
    },
];

const DEFINITION: &Definition = &Definition {
    label: "Duration",
    name: "Duration",
    doc: "",
    default: "Default: no time",
    depth: Depth::None,
    ruled: false,
    generic: false,
    layout: Layout::Struct,
    variants: &[Variant {
        label: "Duration",
        name: "",
        doc: "",
        style: Style::Object,
        fields: FIELDS,
    }],
    digest: ID,
};

form! { [] Duration = Shape::Named(Link::new(ID, DEFINITION));
    |'de, M, reader, _, levels| {
        let (mut secs, mut nanos) = (None, None);
        reader.open_object()?.run(reader, |reader| {
            let key = reader.first_key(r#""secs":"#);
            let key = reader.look_up::<M>(key, NAMES);
            let key = u64::__member::<M>(reader, key, 0, &mut secs, r#","nanos":"#, &Limits::NONE, levels);
            let key = u32::__member::<M>(reader, key, 1, &mut nanos, "", &Limits::NONE, levels);
            key.end().unwrap_or(Ok(()))
        })?;
        let (Some(secs), Some(nanos)) = (secs, nanos) else {
            return Err(reader.lacks(FIELDS));
        };
        // The seconds end at 2^53, so carrying into them cannot overflow.
        Ok(M::make(|proof| Self::new(M::take(proof, secs), M::take(proof, nanos))))
    }
}
