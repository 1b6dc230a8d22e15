//! The benchmark's command: gpt-runtime's readers, handed to the harness.

mod forms;

use std::hint::black_box;

use gpt_runtime::{Checked, Root};
use harness::{Product, Readers};
use peers::{Contender, Deserializing, Workload};

use crate::forms::{Roomy, Snug, borrowed, owned};

/// The whole result is kept from the optimizer, be it a value or a rejection, and then dropped.
macro_rules! contender {
    ($name:literal, $read:expr) => {
        Contender::new($name, |body| black_box(&$read(body)).is_ok())
    };
}

macro_rules! readers {
    ($root:ident) => {
        Readers {
            schema: owned::$root::SCHEMA,
            check: contender!("**`check`**", owned::$root::check),
            decode: contender!("**`decode`**", owned::$root::decode),
            decode_and_clone: Contender::new("`decode` and a clone", |body| {
                owned::$root::decode(body)
                    .inspect(|value| drop(black_box(black_box(value).clone())))
                    .is_ok()
            }),
            deserializing: Deserializing::of::<Checked<owned::$root>>(),
            decode_borrowed: contender!("**`decode` into `Cow`**", borrowed::$root::decode),
            rejected_at: |body| Some(owned::$root::check(body).err()?.offset()),
        }
    };
}

fn main() -> anyhow::Result<()> {
    harness::main(&Product {
        readers: |workload| match workload {
            Workload::ToolCall => readers!(ToolCall),
            Workload::Message => readers!(Message),
            Workload::DomEdit => readers!(DomEdit),
            Workload::Records => readers!(Records),
            Workload::Trace => readers!(Trace),
            Workload::Strings => readers!(Strings),
        },
        snug: contender!("`decode` with small bounds", Snug::decode),
        roomy: contender!("`decode` with large bounds", Roomy::decode),
    })
}
