//! `check` allocates nothing on an accepted body, but for sets, maps and patterns.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::{
    alloc::{self, GlobalAlloc, System},
    cell::Cell,
};

use conformance::{Layout, Trial, zoo};
use fastrand::Rng;

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: alloc::Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: alloc::Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn counting<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = ALLOCATIONS.get();
    (work(), ALLOCATIONS.get() - before)
}

#[test]
fn check_allocates_nothing_on_accepted_bodies() {
    assert_eq!(counting(|| std::hint::black_box(Box::new(1))).1, 1);

    let rng = &mut Rng::with_seed(1);
    let mut accepted = 0;
    for subject in zoo::subjects() {
        let trial = Trial::new(subject);
        for layout in Layout::ALL.repeat(10) {
            let body = trial.sample(layout, rng);
            let exempt = ["uniqueItems", "propertyNames", "pattern"]
                .iter()
                .any(|word| subject.form.contains(word));
            if !exempt && let (Ok(()), allocations) = counting(|| (subject.check)(body.as_bytes()))
            {
                assert_eq!(allocations, 0, "{}: {body}", subject.name);
                accepted += 1;
            }
        }
    }
    assert!(accepted > 2000, "only {accepted} bodies were tried");
}

#[test]
fn a_stream_allocates_only_as_its_buffers_grow() {
    let form = r#"{"type":"array","items":{"type":"object","propertyNames":{"type":"string"},
        "additionalProperties":{"type":"string","pattern":"^a"}}}"#;
    let mut stream = gpt_extract::Extractor::from_form(form).unwrap().stream();
    let item = br#"{"k\n": "a\u00e9 and more", "l": "a"}, "#;
    stream.push([b"[", &item[..]].concat()).unwrap();
    let mut events = 0;
    let ((), allocations) = counting(|| {
        for chunk in std::iter::repeat_n(item.chunks(5), 2000).flatten() {
            stream.push(chunk).unwrap();
            events += stream.events().count();
        }
    });
    assert!(events > 10_000 && allocations < 40, "{allocations}");
}

#[test]
fn a_rule_costs_no_memory_for_each_union_that_fits_at_once() {
    use gpt_runtime::Root;

    crate::forms! {
        #[form(auto)]
        #[serde(untagged)]
        enum Item { Text(String), Number(u8) }
        #[form(root, auto)]
        struct Ruled(Option<url::Url>, Vec<Item>);
    }
    let body = format!("[null, [{}0]]", "0,".repeat(10_000));
    let (decoded, allocations) = counting(|| Ruled::decode(&body));
    assert_eq!(decoded.unwrap().1.len(), 10_001);
    assert!(allocations < 50, "{allocations}");
}
