//! Repair takes a small multiple of its text's size, and a watcher does not make a stream read again.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::future::ready;

use futures_executor::block_on;
use futures_util::stream;
use gpt_extract::ask::{Ask, ClientError, Reply, Request};
use gpt_extract::{Consumer, Extractor};
use gpt_runtime::Form;
use serde_json::{Value, json};

use crate::types::form;

struct Measuring;

/// Bytes that this thread holds, has held at most, and has asked for in all.
#[derive(Clone, Copy, Default)]
struct Heap {
    now: isize,
    peak: isize,
    total: usize,
}

thread_local! {
    static HEAP: Cell<Heap> = const { Cell::new(Heap { now: 0, peak: 0, total: 0 }) };
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Heap { now, peak, total } = HEAP.get();
        let (now, total) = (now + layout.size() as isize, total + layout.size());
        HEAP.set(Heap {
            now,
            peak: peak.max(now),
            total,
        });
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.set(Heap {
            now: HEAP.get().now - layout.size() as isize,
            ..HEAP.get()
        });
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

fn measured(work: impl FnOnce()) -> Heap {
    HEAP.set(Heap::default());
    work();
    HEAP.get()
}

/// Repairs a list of `item` that has some `bytes`, and a tenth of that.
#[track_caller]
fn stays_small<T>(extractor: &Extractor<T>, item: &str, bytes: usize) {
    for bytes in [bytes / 10, bytes] {
        let text = format!("[{}]", format!("{item},").repeat(bytes / (item.len() + 1)));
        let peak = measured(|| assert!(extractor.repair(&text).is_err())).peak as usize;
        println!("{} bytes: {} times", text.len(), peak / text.len());
        assert!(peak < 50 * text.len(), "{peak} for {}", text.len());
    }
}

fn rows(members: usize, most: usize) -> Extractor<gpt_extract::Body> {
    let names = Vec::from_iter((0..members).map(|n| format!("m{n}")));
    let option = json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]});
    let members: Value = names
        .iter()
        .map(|it| (it.clone(), option.clone()))
        .collect();
    let row = json!({"type": "object", "properties": members, "required": names, "additionalProperties": false});
    form(&json!({"type": "array", "items": row, "maxItems": most}).to_string())
}

#[test]
fn nothing_past_a_bound_is_repaired() {
    stays_small(&rows(20, 10), "{}", 597_000);
    stays_small(&rows(100, 10), "{}", 597_000);
}

#[test]
fn deep_lists_are_not_kept_once_for_each_level() {
    #[derive(Form)]
    #[form(root, auto)]
    #[expect(dead_code, reason = "only its form is used")]
    struct Free(Value);

    stays_small(
        &Extractor::<Free>::new(),
        &format!("{}{}", "[".repeat(30), "]".repeat(30)),
        397_000,
    );
}

#[test]
fn values_that_are_added_or_stand_in_strings_count_towards_the_limit() {
    let lists = form(r#"{"type":"array","items":{"type":"array","items":{"type":"integer"}}}"#);
    let quoted = format!("\"[{}1]\",", "1,".repeat(1000)).repeat(1000);
    for (extractor, items) in [(lists, quoted), (rows(100, 1 << 20), "{},".repeat(199_000))] {
        let text = format!("[{items}]");
        let heap = measured(|| {
            assert_eq!(
                extractor.repair(&text).unwrap_err()[0].kind().name(),
                "limit"
            )
        });
        assert!(heap.peak < 64 << 20, "{}", heap.peak);
    }
}

#[test]
fn a_watcher_that_prints_nothing_costs_the_same_for_each_chunk() {
    let pairs = form(
        r#"{"type":"array","items":{"type":"array","prefixItems":[{"type":"string"}],"minItems":1,"maxItems":1}}"#,
    );
    let pairs = pairs.consumer(Consumer::OpenAi);
    let [_, small, large] = [1, 100, 1000].map(|count| {
        let reply = pairs
            .example(&json!(vec![["some words"]; count]).to_string())
            .unwrap();
        let chunks = Vec::from_iter(
            reply
                .as_bytes()
                .chunks(4)
                .map(|it| String::from_utf8(it.into())),
        );
        let mut reply = Some(Reply::stream(stream::iter(chunks)));
        let model = |_: Request| ready(reply.take().ok_or(ClientError::from("one try")));
        measured(|| assert!(block_on(pairs.ask(model, Ask::new("Go.").watch(|_| {}))).is_ok()))
            .total
    });
    assert!(large < 15 * small, "{small}, {large}");
}
