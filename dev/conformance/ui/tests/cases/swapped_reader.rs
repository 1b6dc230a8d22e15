// A reader borrows its caller's stack, so it cannot change places with one that outlives that.
use gpt_runtime::__private::*;

fn swap<'de>(outer: &mut Reader<'de, '_>, inner: &mut Reader<'de, '_>) {
    std::mem::swap(outer, inner);
}

fn main() {}
