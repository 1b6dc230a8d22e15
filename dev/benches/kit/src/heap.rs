//! The system's allocator, with a meter that is off while anything is timed.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anyhow::Result;

use crate::Contender;
use crate::bodies::Body;
use crate::timing::Entry;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

thread_local! {
    static METER: Cell<Option<Usage>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, Default)]
struct Usage {
    held: isize,
    peak: isize,
}

/// The most bytes that `work` held at once, beside its result.
fn peak<T>(work: impl FnOnce() -> T) -> (usize, T) {
    METER.set(Some(Usage::default()));
    let result = work();
    let usage = METER.take().unwrap_or_default();
    (usage.peak.unsigned_abs(), result)
}

/// The most heap that reading one body takes, in bytes, on average.
pub fn mean_peak(reader: &Contender, bodies: &[Body]) -> Result<f64> {
    let mut total = 0;
    for body in bodies.chunks(1) {
        let (bytes, verdict) = peak(|| Entry::accepting(reader, body).read_all());
        verdict?;
        total += bytes;
    }
    Ok(total as f64 / bodies.len() as f64)
}

#[inline]
fn record(freed: usize, taken: usize) {
    if let Some(Usage { held, peak }) = METER.get() {
        let held = held - freed.cast_signed() + taken.cast_signed();
        let peak = peak.max(held);
        METER.set(Some(Usage { held, peak }));
    }
}

struct Metered;

// SAFETY: every call goes to `System` unchanged, and `record` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(layout.size(), size);
        // SAFETY: as in `alloc`, and `block` came from `System`.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
