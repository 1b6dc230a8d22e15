//! Streams against the reader's verdict, and against themselves under other cuts.

#![no_main]

mod matching;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((matching, body)) = matching::split(input) {
        matching.stream(body, input.len() as u64);
    }
});
